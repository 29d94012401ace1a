// Felzenszwalb & Huttenlocher (2012), in integers: find the nearest mark in each column, then take the lower
// envelope of one parabola a column along each row. Of marks equally near, the westmost wins, then the
// northmost, so a pattern moved round a cylinder keeps its answer.
#include "core/distance.hpp"

#include <cmath>
#include <limits>
#include <vector>

#include "core/band.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// The mark row of a column that has none. It is further from every row than any true row is.
constexpr int kNoRow = -(1 << 30);
constexpr int kStripColumns = 256;

/// Leaves in `mark_rows` the row of the nearest mark in each sample's own column.
void search_columns(const Band& band, const Mask& marked, int first, int end,
                    Grid<std::uint32_t>& mark_rows) {
    std::vector<int> lasts(end - first, kNoRow);
    const auto each_run = [&](int y, const auto& task) {
        for (const Band::Run run : band.runs(y)) {
            const int west = std::max(run.first, first);
            const int count = std::min(run.end, end) - west;
            if (count <= 0) continue;
            const std::size_t at = band.find(west, y);
            task(marked.data() + at, mark_rows.data() + at, lasts.data() + (west - first), count);
        }
    };
    for (int y = 0; y < band.frame().height; ++y) {
        each_run(y, [y](const std::uint8_t* marks, std::uint32_t* rows, int* last, int count) {
            for (int x = 0; x < count; ++x) {
                last[x] = marks[x] != 0 ? y : last[x];
                rows[x] = static_cast<std::uint32_t>(last[x]);
            }
        });
    }
    for (int y = band.frame().height - 1; y >= 0; --y) {
        each_run(y, [y](const std::uint8_t* /*marks*/, std::uint32_t* rows, int* last, int count) {
            for (int x = 0; x < count; ++x) {
                const auto above = static_cast<int>(rows[x]);
                last[x] = std::abs(last[x] - y) < y - above ? last[x] : above;
                rows[x] = static_cast<std::uint32_t>(last[x]);
            }
        });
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

void build_envelope(const Band& band, int y, const Grid<std::uint32_t>& mark_rows,
                    std::vector<Parabola>& envelope) {
    const Frame& frame = band.frame();
    // Past the seam, no column matters that is further off than the edge column's own mark.
    const auto reach = [&](int x) {
        const std::size_t at = band.find(x, y);
        if (!frame.wraps || at == Band::kOutside) return 0;
        return std::min(frame.width / 2, std::abs(static_cast<int>(mark_rows[at]) - y));
    };
    envelope.clear();
    const int first = -reach(0);
    const int end = frame.width + reach(frame.width - 1);
    for (const int shift : {-frame.width, 0, frame.width}) {
        for (const Band::Run run : band.runs(y)) {
            const std::uint32_t* rows = mark_rows.data() + band.start(y) + run.offset;
            for (int x = std::max(run.first + shift, first); x < std::min(run.end + shift, end); ++x) {
                const auto row = static_cast<int>(rows[x - shift - run.first]);
                if (row == kNoRow) continue;
                const Parabola next{x, math::square<std::int64_t>(x) + math::square<std::int64_t>(row - y),
                                    static_cast<std::uint32_t>(band.find(x - shift, row))};
                while (envelope.size() > 1 && hidden(envelope[envelope.size() - 2], envelope.back(), next)) {
                    envelope.pop_back();
                }
                envelope.push_back(next);
            }
        }
    }
}

void search_rows(const Band& band, int first, int end, DistanceField& field) {
    const double cell_m = band.frame().cell_m;
    std::vector<Parabola> envelope;
    for (int y = first; y < end; ++y) {
        build_envelope(band, y, field.nearest, envelope);
        if (envelope.empty()) {
            band.visit(y, y + 1, [&](Band::Cell cell) {
                field.nearest[cell.packed] = DistanceField::kNone;
                field.distance_m[cell.packed] = std::numeric_limits<float>::infinity();
            });
            continue;
        }
        std::size_t k = 0;
        band.visit(y, y + 1, [&](Band::Cell cell) {
            while (k + 1 < envelope.size() && envelope[k + 1].at(cell.x) < envelope[k].at(cell.x)) ++k;
            field.nearest[cell.packed] = envelope[k].mark;
            field.distance_m[cell.packed] =
                static_cast<float>(std::sqrt(static_cast<double>(envelope[k].at(cell.x))) * cell_m);
        });
    }
}

}  // namespace

DistanceField distance_transform(const Context& ctx, const Frame& frame, const Mask& marked) {
    return distance_transform(ctx, Band(frame), marked);
}

DistanceField distance_transform(const Context& ctx, const Band& band, const Mask& marked) {
    DistanceField field{band.packed_grid<float>(), band.packed_grid<std::uint32_t>()};
    if (band.size() == 0) return field;
    parallel_bands(
        ctx, band.frame().width,
        [&](int first, int end) { search_columns(band, marked, first, end, field.nearest); }, kStripColumns);
    parallel_bands(ctx, band.frame().height,
                   [&](int first, int end) { search_rows(band, first, end, field); });
    return field;
}

}  // namespace thalweg
