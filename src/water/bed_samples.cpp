#include "water/bed_samples.hpp"

#include <array>
#include <bit>
#include <limits>
#include <numeric>

namespace thalweg {
namespace {

/// A straight stretch of river, in cells.
struct Stretch {
    Vec2 from, step;
    double from_m, to_m;
};

/// Calls `visit(stretch, x, y)` for each cell that each stretch passes through, from the sources down.
template <class Visit>
void walk_cells(const std::vector<Reach>& reaches, const Frame& frame, const Visit& visit) {
    const auto in_cells = [&](Vec2 at_m) {
        return Vec2{(at_m.x - frame.origin_x_m) / frame.cell_m, (at_m.y - frame.origin_y_m) / frame.cell_m};
    };
    const auto cell_of = [](double at) { return static_cast<int>(std::floor(at)); };
    for (auto reach = reaches.rbegin(); reach != reaches.rend(); ++reach) {
        for (std::size_t i = 1; i < reach->points.size(); ++i) {
            const Vec2 from = in_cells(reach->points[i - 1].at_m);
            const Vec2 to = in_cells(reach->points[i].at_m);
            const Stretch stretch{from, to - from, reach->points[i - 1].bed_m, reach->points[i].bed_m};
            const int last_x = cell_of(to.x), last_y = cell_of(to.y);
            const int east = to.x > from.x ? 1 : 0, south = to.y > from.y ? 1 : 0;
            for (int x = cell_of(from.x), y = cell_of(from.y);;) {
                visit(stretch, x, y);
                if (x == last_x && y == last_y) break;
                const bool across = y == last_y || (x != last_x && (x + east - from.x) / stretch.step.x <
                                                                       (y + south - from.y) / stretch.step.y);
                if (across) {
                    x += 2 * east - 1;
                } else {
                    y += 2 * south - 1;
                }
            }
        }
    }
}

/// A river's way through one cell.
struct Passage {
    /// Samples: first the corner that the river runs away from, then across, down, and opposite.
    std::array<std::uint32_t, 4> corners;
    bool moves_x, moves_y;

    bool operator==(const Passage&) const = default;
};

void lower_until_falling(const std::vector<Passage>& passages, std::vector<BedSamples::Sample>& samples) {
    // One sweep settles all but the places where rivers share samples.
    for (bool changed = true; changed;) {
        changed = false;
        for (const Passage& passage : passages) {
            const auto fall = [&](int upper, int lower) {
                const float upper_m = samples[passage.corners[upper]].height_m;
                float& lower_m = samples[passage.corners[lower]].height_m;
                changed |= lower_m > upper_m;
                lower_m = std::min(lower_m, upper_m);
            };
            if (passage.moves_x) fall(0, 1);
            if (passage.moves_y) fall(0, 2);
            if (passage.moves_x) fall(2, 3);
            if (passage.moves_y) fall(1, 3);
        }
    }
}

}  // namespace

BedSamples::BedSamples(const std::vector<Reach>& reaches, const Frame& frame)
    : row_starts_(frame.height + 1) {
    std::vector<std::vector<int>> columns(frame.height);
    walk_cells(reaches, frame, [&](const Stretch&, int x, int y) {
        for (const int row : {frame.row(y), frame.row(y + 1)}) {
            if (columns[row].empty() || columns[row].back() != x) columns[row].push_back(x);
        }
    });
    std::vector<std::uint64_t> marks((frame.width + 63) / 64);
    for (int y = 0; y < frame.height; ++y) {
        const std::vector<int> own = std::move(columns[y]);
        for (const int x : own) {
            for (const int column : {frame.column(x), frame.column(x + 1)})
                marks[column / 64] |= std::uint64_t{1} << column % 64;
        }
        for (std::size_t word = 0; word < marks.size() && !own.empty(); ++word) {
            for (std::uint64_t& bits = marks[word]; bits != 0; bits &= bits - 1)
                samples_.push_back({static_cast<int>(word * 64) + std::countr_zero(bits), 0});
        }
        row_starts_[y + 1] = samples_.size();
    }

    // A river's next sample in a row is mostly its last one there, or beside it.
    std::vector<std::uint32_t> latest(row_starts_.begin(), row_starts_.end());
    const auto index_of = [&](int x, int y) {
        std::uint32_t& i = latest[y];
        if (samples_[i].x < x && i + 1 < row_starts_[y + 1]) ++i;
        if (samples_[i].x > x && i > row_starts_[y]) --i;
        if (samples_[i].x != x) i = static_cast<std::uint32_t>(row(y, x, x).data() - samples_.data());
        return i;
    };
    std::vector<float> nearest(samples_.size(), std::numeric_limits<float>::infinity());
    std::vector<Passage> passages;
    walk_cells(reaches, frame, [&](const Stretch& stretch, int x, int y) {
        Passage passage{{}, stretch.step.x != 0, stretch.step.y != 0};
        const double per_length_squared = 1 / std::max(stretch.step.dot(stretch.step), 1e-12);
        for (int corner = 0; corner < 4; ++corner) {
            const int corner_x = x + ((corner % 2 == 1) != (stretch.step.x < 0) ? 1 : 0);
            const int corner_y = y + ((corner >= 2) != (stretch.step.y < 0) ? 1 : 0);
            const std::uint32_t index = index_of(frame.column(corner_x), frame.row(corner_y));
            passage.corners[corner] = index;

            const Vec2 offset =
                Vec2{static_cast<double>(corner_x), static_cast<double>(corner_y)} - stretch.from;
            const double t = std::clamp(offset.dot(stretch.step) * per_length_squared, 0.0, 1.0);
            const auto away = static_cast<float>((offset - stretch.step * t).length());
            if (away >= nearest[index]) continue;
            nearest[index] = away;
            samples_[index].height_m = static_cast<float>(math::lerp(stretch.from_m, stretch.to_m, t));
        }
        if (passages.empty() || passages.back() != passage) passages.push_back(passage);
    });
    lower_until_falling(passages, samples_);
}

std::span<const BedSamples::Sample> BedSamples::row(int y, int first, int end) const {
    const Sample* last = samples_.data() + row_starts_[y + 1];
    const Sample* from = std::lower_bound(samples_.data() + row_starts_[y], last, first,
                                          [](const Sample& sample, int x) { return sample.x < x; });
    return {from, std::find_if(from, last, [&](const Sample& sample) { return sample.x >= end; })};
}

}  // namespace thalweg
