#include "water/near_waters.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace thalweg {
namespace {

/// Rivers count as touching where they come into one block of this many samples a side.
constexpr int kBlock = 16;
/// More than a bank, a shore or the lattice of distances adds to the reach of a river.
constexpr double kSpareCells = 16;

Vec2 in_cells(const Frame& frame, Vec2 at_m) {
    return {(at_m.x - frame.origin_x_m) / frame.cell_m, (at_m.y - frame.origin_y_m) / frame.cell_m};
}

/// In cells.
struct Bounds {
    static constexpr double kFar = std::numeric_limits<double>::infinity();
    Vec2 least{kFar, kFar}, most{-kFar, -kFar};

    void add(Vec2 at, double margin) {
        least = {std::min(least.x, at.x - margin), std::min(least.y, at.y - margin)};
        most = {std::max(most.x, at.x + margin), std::max(most.y, at.y + margin)};
    }
    bool meets(const Frame& frame, std::span<const SampleBox> boxes) const {
        return std::ranges::any_of(boxes, [&](const SampleBox& box) {
            // The first turn of a cylinder on which the box's east side is not to the west.
            const double shift =
                frame.wraps ? frame.width * std::ceil((least.x - (box.x + box.width)) / frame.width) : 0;
            return least.y <= box.y + box.height && most.y >= box.y && least.x <= box.x + box.width + shift &&
                   most.x >= box.x + shift;
        });
    }
};

/// Each block in which a reach has samples of its bed, with that reach.
std::vector<std::pair<std::int64_t, int>> blocks_of(const Frame& frame, const std::vector<Reach>& reaches) {
    std::vector<std::pair<std::int64_t, int>> blocks;
    const auto whole = [](double at) { return static_cast<int>(std::floor(at)); };
    for (int reach = 0; reach < std::ssize(reaches); ++reach) {
        const std::vector<RiverPoint>& points = reaches[reach].points;
        for (std::size_t i = 1; i < points.size(); ++i) {
            Bounds step;
            step.add(in_cells(frame, points[i - 1].at_m), 0);
            step.add(in_cells(frame, points[i].at_m), 0);
            const int last_x = whole(step.most.x) + 1;
            const int last_row = frame.row(whole(step.most.y) + 1) / kBlock;
            for (int row = frame.row(whole(step.least.y)) / kBlock; row <= last_row; ++row) {
                for (int x = whole(step.least.x); x <= last_x; ++x) {
                    const std::pair block{std::int64_t{row} * frame.width + frame.column(x) / kBlock, reach};
                    if (blocks.empty() || blocks.back() != block) blocks.push_back(block);
                }
            }
        }
    }
    return blocks;
}

/// For each reach, one that stands for all those to which it is joined.
std::vector<int> join_touching(const Frame& frame, const std::vector<Reach>& reaches) {
    std::vector<int> leader(reaches.size());
    std::iota(leader.begin(), leader.end(), 0);
    const auto find = [&](int reach) {
        while (leader[reach] != reach) reach = leader[reach] = leader[leader[reach]];
        return reach;
    };
    std::vector<std::pair<std::int64_t, int>> blocks = blocks_of(frame, reaches);
    std::ranges::sort(blocks);
    for (std::size_t i = 1; i < blocks.size(); ++i) {
        if (blocks[i].first == blocks[i - 1].first)
            leader[find(blocks[i].second)] = find(blocks[i - 1].second);
    }
    for (int reach = 0; reach < std::ssize(leader); ++reach) leader[reach] = find(reach);
    return leader;
}

}  // namespace

void keep_waters_near(const Frame& frame, std::span<const SampleBox> boxes, double cap_m, Waters& waters) {
    const double margin = 2 * cap_m / frame.cell_m + kSpareCells;
    std::erase_if(waters.lakes, [&](const Lake& lake) {
        Bounds bounds;
        for (const Ring& ring : lake.shore.rings) {
            for (const Vec2 at_m : ring) bounds.add(in_cells(frame, at_m), margin);
        }
        return !bounds.meets(frame, boxes);
    });

    const std::vector<int> leader = join_touching(frame, waters.reaches);
    std::vector<bool> needed(leader.size());
    for (std::size_t i = 0; i < leader.size(); ++i) {
        Bounds bounds;
        for (const RiverPoint& point : waters.reaches[i].points)
            bounds.add(in_cells(frame, point.at_m), margin + point.width_m / frame.cell_m);
        if (bounds.meets(frame, boxes)) needed[leader[i]] = true;
    }
    std::vector<Reach> kept;
    for (std::size_t i = 0; i < leader.size(); ++i) {
        if (needed[leader[i]]) kept.push_back(std::move(waters.reaches[i]));
    }
    waters.reaches = std::move(kept);
}

}  // namespace thalweg
