// Felzenszwalb & Huttenlocher (2012), in integers: find the nearest mark in each column, then take the lower
// envelope of one parabola a column along each row. Of marks equally near, the westmost wins, then the
// northmost, so a pattern moved round a cylinder keeps its answer.
#include "core/distance.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// The mark row of a column that has none. It is further from every row than any true row is.
constexpr int kNoRow = -(1 << 30);
constexpr int kStripColumns = 256;

/// Leaves in `mark_rows` the row of the nearest mark in each sample's own column.
void search_columns(const Mask& marked, int first, int end, Grid<std::uint32_t>& mark_rows) {
    const int count = end - first;
    std::vector<int> last(count, kNoRow);
    for (int y = 0; y < marked.height(); ++y) {
        const std::uint8_t* marks = marked.row(y) + first;
        std::uint32_t* rows = mark_rows.row(y) + first;
        for (int x = 0; x < count; ++x) {
            last[x] = marks[x] != 0 ? y : last[x];
            rows[x] = static_cast<std::uint32_t>(last[x]);
        }
    }
    for (int y = marked.height() - 1; y >= 0; --y) {
        std::uint32_t* rows = mark_rows.row(y) + first;
        for (int x = 0; x < count; ++x) {
            const auto above = static_cast<int>(rows[x]);
            last[x] = std::abs(last[x] - y) < y - above ? last[x] : above;
            rows[x] = static_cast<std::uint32_t>(last[x]);
        }
    }
}

struct Parabola {
    /// Not wrapped, so it may lie outside the grid.
    std::int64_t column = 0;
    /// The squared distance from column 0 of this row.
    std::int64_t at_zero = 0;
    std::uint32_t mark = 0;

    std::int64_t at(std::int64_t x) const { return at_zero + x * (x - 2 * column); }
};

/// Whether `b` is nowhere lower than both of its neighbours.
bool hidden(const Parabola& a, const Parabola& b, const Parabola& c) {
    return (c.at_zero - b.at_zero) * (b.column - a.column) <= (b.at_zero - a.at_zero) * (c.column - b.column);
}

void build_envelope(const Frame& frame, int y, const std::uint32_t* mark_rows,
                    std::vector<Parabola>& envelope) {
    // Past the seam, no column matters that is further off than the edge column's own mark.
    const auto reach = [&](int x) {
        return frame.wraps ? std::min(frame.width / 2, std::abs(static_cast<int>(mark_rows[x]) - y)) : 0;
    };
    envelope.clear();
    const int end = frame.width + reach(frame.width - 1);
    for (int x = -reach(0); x < end; ++x) {
        const int column = frame.column(x);
        const auto row = static_cast<int>(mark_rows[column]);
        if (row == kNoRow) continue;
        const Parabola next{x, math::square<std::int64_t>(x) + math::square<std::int64_t>(row - y),
                            static_cast<std::uint32_t>(std::int64_t{row} * frame.width + column)};
        while (envelope.size() > 1 && hidden(envelope[envelope.size() - 2], envelope.back(), next)) {
            envelope.pop_back();
        }
        envelope.push_back(next);
    }
}

void search_rows(const Frame& frame, int first, int end, DistanceField& field) {
    std::vector<Parabola> envelope;
    for (int y = first; y < end; ++y) {
        std::uint32_t* nearest = field.nearest.row(y);
        float* distance_m = field.distance_m.row(y);
        build_envelope(frame, y, nearest, envelope);
        if (envelope.empty()) {
            std::fill_n(nearest, frame.width, DistanceField::kNone);
            std::fill_n(distance_m, frame.width, std::numeric_limits<float>::infinity());
            continue;
        }
        std::size_t k = 0;
        for (int x = 0; x < frame.width; ++x) {
            while (k + 1 < envelope.size() && envelope[k + 1].at(x) < envelope[k].at(x)) ++k;
            nearest[x] = envelope[k].mark;
            distance_m[x] =
                static_cast<float>(std::sqrt(static_cast<double>(envelope[k].at(x))) * frame.cell_m);
        }
    }
}

}  // namespace

DistanceField distance_transform(const Context& ctx, const Frame& frame, const Mask& marked) {
    DistanceField field{Grid<float>(frame), Grid<std::uint32_t>(frame)};
    if (frame.size() == 0) return field;
    parallel_bands(
        ctx, frame.width, [&](int first, int end) { search_columns(marked, first, end, field.nearest); },
        kStripColumns);
    parallel_bands(ctx, frame.height, [&](int first, int end) { search_rows(frame, first, end, field); });
    return field;
}

}  // namespace thalweg
