#include "water/seam.hpp"

namespace thalweg {
namespace {

using Line = std::vector<RiverPoint>;

RiverPoint crossing(const RiverPoint& from, const RiverPoint& to, double x_m) {
    const double t = std::clamp((x_m - from.at_m.x) / (to.at_m.x - from.at_m.x), 0.0, 1.0);
    const auto between = [t](double a, double b) { return whole_cm(math::lerp(a, b, t)); };
    return {{x_m, between(from.at_m.y, to.at_m.y)},
            between(from.bed_m, to.bed_m),
            between(from.width_m, to.width_m),
            between(from.depth_m, to.depth_m)};
}

/// Upstream first.
std::vector<Line> parts_of(const Frame& frame, const Line& line) {
    const double west_m = frame.x_m(-0.5);
    const auto turns_of = [&](const RiverPoint& point) {
        return std::floor((point.at_m.x - west_m) / frame.period_m());
    };
    std::vector<Line> parts(1);
    const auto add = [&](RiverPoint point, double turns) {
        point.at_m.x = whole_cm(point.at_m.x - turns * frame.period_m());
        parts.back().push_back(point);
    };
    add(line.front(), turns_of(line.front()));
    for (std::size_t i = 1; i < line.size(); ++i) {
        const double before = turns_of(line[i - 1]);
        const double after = turns_of(line[i]);
        if (before != after) {
            const RiverPoint on_seam =
                crossing(line[i - 1], line[i], west_m + std::max(before, after) * frame.period_m());
            add(on_seam, before);
            parts.emplace_back();
            add(on_seam, after);
        }
        add(line[i], after);
    }
    // A line that only touches the seam leaves a part of no length there.
    if (parts.size() > 1) {
        const Line first = parts.front();
        std::erase_if(parts, [](const Line& part) {
            return std::ranges::all_of(part,
                                       [&](const RiverPoint& point) { return point.at_m == part[0].at_m; });
        });
        if (parts.empty()) parts.push_back(first);
    }
    return parts;
}

}  // namespace

void cut_at_seam(const Frame& frame, Waters& waters) {
    std::vector<Reach> cut;
    // By old id: the new id of its highest part, which is where its tributaries and its lake join.
    std::vector<int> heads;
    for (Reach& reach : waters.reaches) {
        std::vector<Line> parts = parts_of(frame, reach.points);
        reach.points.clear();
        if (reach.downstream != kNoId) reach.downstream = heads[reach.downstream];
        for (auto part = parts.rbegin(); part != parts.rend(); ++part) {
            reach.id = static_cast<int>(cut.size());
            if (part != parts.rbegin()) {
                reach.ends = ReachEnd::river;
                reach.downstream = reach.id - 1;
                reach.lake = kNoId;
                // A river's width goes with the root of what it drains.
                const double size = std::min(math::square(part->back().width_m / reach.width_m), 1.0);
                reach.drainage_km2 = quantised(size * reach.drainage_km2, 1e4);
                reach.discharge_m3_s = quantised(size * reach.discharge_m3_s, 1e4);
                reach.width_m = part->back().width_m;
                reach.depth_m = part->back().depth_m;
            }
            cut.push_back(reach);
            cut.back().points = std::move(*part);
        }
        heads.push_back(reach.id);
    }
    waters.reaches = std::move(cut);
    for (Lake& lake : waters.lakes) {
        if (lake.outlet != kNoId) lake.outlet = heads[lake.outlet];
    }
}

}  // namespace thalweg
