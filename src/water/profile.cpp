// Cutting through every bump would leave a slot below each pit, and filling every pit a bank above each
// bridge. The surface here is the one that never rises and moves the least earth: a least-deviation isotonic
// regression over the river tree, by the breakpoints of its convex cost (Rote 2019).
#include "water/profile.hpp"

#include <functional>
#include <limits>
#include <queue>

namespace thalweg {
namespace {

/// How many times worse it is to raise a river than to lower it.
constexpr int kRaiseCost = 2;
constexpr int kSmoothingPasses = 2;

using Breakpoints = std::priority_queue<double, std::vector<double>, std::greater<>>;

/// Moves each point to the height that is best for it and all above it, were nothing below it.
void fit_from_above(std::vector<Reach>& reaches) {
    std::vector<Breakpoints> above(reaches.size());
    for (auto reach = reaches.rbegin(); reach != reaches.rend(); ++reach) {
        Breakpoints own = std::move(above[reach->id]);
        for (RiverPoint& point : reach->points) {
            for (int i = 0; i <= kRaiseCost; ++i) own.push(point.bed_m);
            point.bed_m = own.top();
            own.pop();
        }
        if (reach->downstream == kNoId) continue;
        Breakpoints& below = above[reach->downstream];
        if (below.size() < own.size()) below.swap(own);
        for (; !own.empty(); own.pop()) below.push(own.top());
    }
}

/// Lifts each point to the one below it, and the last to the water that it runs into.
void lift_from_below(double sea_level_m, Waters& waters) {
    for (Reach& reach : waters.reaches) {
        double& last_m = reach.points.back().bed_m;
        if (reach.ends == ReachEnd::river) last_m = waters.reaches[reach.downstream].points.front().bed_m;
        if (reach.ends == ReachEnd::lake) last_m = waters.lakes[reach.lake].level_m;
        if (reach.ends == ReachEnd::sea) last_m = sea_level_m;
        for (std::size_t i = reach.points.size() - 1; i > 0; --i)
            reach.points[i - 1].bed_m = std::max(reach.points[i - 1].bed_m, reach.points[i].bed_m);
    }
    for (const Lake& lake : waters.lakes) {
        if (lake.outlet != kNoId) waters.reaches[lake.outlet].points.front().bed_m = lake.level_m;
    }
}

void smooth(std::vector<RiverPoint>& points) {
    for (int pass = 0; pass < kSmoothingPasses; ++pass) {
        double before_m = points.front().bed_m;
        for (std::size_t i = 1; i + 1 < points.size(); ++i) {
            const double here_m = points[i].bed_m;
            points[i].bed_m = 0.25 * (before_m + points[i + 1].bed_m) + 0.5 * here_m;
            before_m = here_m;
        }
    }
}

/// From the surface to the bed, which no lake, rounding or change of depth may leave rising.
void sink_beds(std::vector<Reach>& reaches) {
    std::vector<double> ceiling_m(reaches.size(), std::numeric_limits<double>::infinity());
    for (auto reach = reaches.rbegin(); reach != reaches.rend(); ++reach) {
        double lowest_m = ceiling_m[reach->id];
        for (RiverPoint& point : reach->points) {
            lowest_m = std::min(lowest_m, whole_cm(point.bed_m - point.depth_m));
            point.bed_m = lowest_m;
        }
        if (reach->downstream != kNoId)
            ceiling_m[reach->downstream] = std::min(ceiling_m[reach->downstream], lowest_m);
    }
}

/// A tributary is down to the main river's bed by the time that it passes the bank.
void meet_trunk(const RiverPoint& trunk, std::vector<RiverPoint>& points) {
    double along_m = 0;
    for (std::size_t i = points.size() - 1; i > 0 && along_m <= trunk.width_m / 2; --i) {
        points[i].depth_m =
            whole_cm(points[i].depth_m + std::min(points[i].bed_m - trunk.bed_m, trunk.depth_m));
        points[i].bed_m = trunk.bed_m;
        along_m += (points[i].at_m - points[i - 1].at_m).length();
    }
}

}  // namespace

void fit_beds(double sea_level_m, Waters& waters) {
    fit_from_above(waters.reaches);
    lift_from_below(sea_level_m, waters);
    for (Reach& reach : waters.reaches) smooth(reach.points);
    sink_beds(waters.reaches);
    for (Reach& reach : waters.reaches) {
        if (reach.downstream != kNoId)
            meet_trunk(waters.reaches[reach.downstream].points.front(), reach.points);
    }
}

}  // namespace thalweg
