// Polygons are cut as by Weiler and Atherton (1977): the stretches of their rings that lie inside are joined
// along the window's edge. Unlike cutting by one side at a time, that leaves no threads between separate
// parts.
#include "export/cut_vectors.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

#include "water/outlines.hpp"

namespace thalweg {
namespace {

/// Points are whole centimetres, so none lies on an edge drawn this far in, and a cut rounds back to the true
/// one.
constexpr double kInsetM = 0.002;

/// The window in its own coordinates.
class Box {
public:
    explicit Box(const WindowCut& window) : far_(whole_cm(window.extent_m)) {}

    Vec2 middle() const { return far_ * 0.5; }
    bool holds(Vec2 at) const {
        return at.x > kInsetM && at.y > kInsetM && at.x < far_.x - kInsetM && at.y < far_.y - kInsetM;
    }
    /// Anticlockwise on the map.
    std::array<Vec2, 4> corners() const { return {{{0, 0}, {0, far_.y}, far_, {far_.x, 0}}}; }

    /// How far round the edge a point on it lies: corner k is at k.
    double round_edge(Vec2 at) const {
        const std::array gaps{at.x, far_.y - at.y, far_.x - at.x, at.y};
        const std::array shares{at.y / far_.y, at.x / far_.x, 1 - at.y / far_.y, 1 - at.x / far_.x};
        const auto side = std::ranges::min_element(gaps) - gaps.begin();
        return static_cast<double>(side) + shares[side];
    }

    /// The shares of the way from `a` to `b` between which that line is inside (Liang and Barsky 1984).
    std::optional<Range<double>> inside(Vec2 a, Vec2 b) const {
        Range<double> part{0, 1};
        for (const auto axis : {&Vec2::x, &Vec2::y}) {
            const double run = b.*axis - a.*axis;
            const double to_near = kInsetM - a.*axis;
            const double to_far = far_.*axis - kInsetM - a.*axis;
            if (run == 0 && (to_near > 0 || to_far < 0)) return std::nullopt;
            if (run == 0) continue;
            part = {std::max(part.lo, (run > 0 ? to_near : to_far) / run),
                    std::min(part.hi, (run > 0 ? to_far : to_near) / run)};
        }
        return part.lo < part.hi ? std::optional(part) : std::nullopt;
    }

private:
    Vec2 far_;
};

Vec2& place_of(Vec2& point) {
    return point;
}
Vec2& place_of(RiverPoint& point) {
    return point.at_m;
}

Vec2 between(Vec2 a, Vec2 b, double share) {
    return a + (b - a) * share;
}
RiverPoint between(const RiverPoint& a, const RiverPoint& b, double share) {
    const auto mix = [&](double from, double to) { return whole_cm(from + (to - from) * share); };
    return {between(a.at_m, b.at_m, share), mix(a.bed_m, b.bed_m), mix(a.width_m, b.width_m),
            mix(a.depth_m, b.depth_m)};
}

/// Where the window's corner lies, on each turn of the world in which the window may meet `points`.
template <class Point>
std::vector<Vec2> origins_near(const WindowCut& window, const std::vector<Point>& points) {
    Point head = points.front();
    Vec2 least = place_of(head);
    Vec2 most = least;
    for (Point point : points) {
        const Vec2 at = place_of(point);
        least = {std::min(least.x, at.x), std::min(least.y, at.y)};
        most = {std::max(most.x, at.x), std::max(most.y, at.y)};
    }
    Vec2 origin = window.north_west_m;
    if (most.y < origin.y || least.y > origin.y + window.extent_m.y) return {};
    if (window.period_m > 0)
        origin.x += window.period_m * std::ceil((least.x - window.extent_m.x - origin.x) / window.period_m);
    std::vector<Vec2> origins;
    while (origin.x <= most.x && origin.x + window.extent_m.x >= least.x) {
        origins.push_back(whole_cm(origin));
        if (window.period_m == 0) break;
        origin.x += window.period_m;
    }
    return origins;
}

template <class Point>
std::vector<Point> seen_from(Vec2 origin, std::vector<Point> points) {
    for (Point& point : points) place_of(point) = whole_cm(place_of(point) - origin);
    return points;
}

/// The stretches of a line that lie inside. Their ends are not yet rounded.
template <class Point>
std::vector<std::vector<Point>> stretches_inside(const Box& box, std::vector<Point> line) {
    std::vector<std::vector<Point>> stretches;
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
        const Vec2 a = place_of(line[i]);
        const Vec2 b = place_of(line[i + 1]);
        const auto part = box.inside(a, b);
        if (!part) continue;
        if (stretches.empty() || !box.holds(a))
            stretches.push_back({between(line[i], line[i + 1], part->lo)});
        stretches.back().push_back(box.holds(b) ? line[i + 1] : between(line[i], line[i + 1], part->hi));
    }
    return stretches;
}

/// In whole centimetres, with no place twice running.
template <class Point>
std::vector<Point> rounded(const std::vector<Point>& line) {
    std::vector<Point> points;
    for (Point point : line) {
        place_of(point) = whole_cm(place_of(point));
        if (points.empty() || place_of(points.back()) != place_of(point)) points.push_back(point);
    }
    return points;
}

/// From where each stretch leaves, the edge leads anticlockwise to where the next comes in.
std::vector<Polygon> join_along_edge(const Box& box, const std::vector<Ring>& stretches) {
    std::multimap<double, const Ring*> by_entry;
    for (const Ring& stretch : stretches) by_entry.emplace(box.round_edge(stretch.front()), &stretch);
    std::vector<Polygon> parts;
    while (!by_entry.empty()) {
        Ring ring;
        const auto start = by_entry.begin();
        auto next = start;
        do {
            const Ring& stretch = *next->second;
            if (next != start) by_entry.erase(next);
            ring.insert(ring.end(), stretch.begin(), stretch.end());
            const double leaves = box.round_edge(stretch.back());
            next = by_entry.lower_bound(leaves);
            const double enters = next == by_entry.end() ? start->first + 4 : next->first;
            if (next == by_entry.end()) next = start;
            for (int corner = static_cast<int>(leaves) + 1; corner < enters; ++corner)
                ring.push_back(box.corners()[corner % 4]);
        } while (next != start);
        by_entry.erase(start);
        ring = rounded(ring);
        if (ring.front() == ring.back()) ring.pop_back();
        if (signed_area_m2(ring) > 0) parts.push_back({{std::move(ring)}});
    }
    return parts;
}

std::vector<Polygon> parts_inside(const Box& box, Vec2 origin, const Polygon& polygon) {
    std::vector<Ring> stretches;
    std::vector<Ring> whole_rings;
    bool outline_is_whole = false;
    bool covers_middle = false;
    for (const Ring& in_world : polygon.rings) {
        Ring ring = seen_from(origin, in_world);
        const auto outside = std::ranges::find_if_not(ring, [&](Vec2 at) { return box.holds(at); });
        if (outside == ring.end()) {
            outline_is_whole = outline_is_whole || &in_world == polygon.rings.data();
            whole_rings.push_back(std::move(ring));
            continue;
        }
        covers_middle = covers_middle != encloses(ring, box.middle());
        std::rotate(ring.begin(), outside, ring.end());
        ring.push_back(ring.front());
        for (Ring& stretch : stretches_inside(box, std::move(ring))) stretches.push_back(std::move(stretch));
    }
    if (outline_is_whole) return {{std::move(whole_rings)}};
    std::vector<Polygon> parts = join_along_edge(box, stretches);
    if (stretches.empty() && covers_middle) {
        const std::array<Vec2, 4> corners = box.corners();
        parts.push_back({{Ring(corners.begin(), corners.end())}});
    }
    for (Ring& hole : whole_rings) {
        const auto part =
            std::ranges::find_if(parts, [&](const Polygon& p) { return encloses(p.rings[0], hole[0]); });
        if (part != parts.end()) part->rings.push_back(std::move(hole));
    }
    return parts;
}

/// Of the reaches or lakes that one was cut into: from `lo` to before `hi`.
using Ids = Range<int>;

/// The one of `ids` for which `gap_m` is least, and under `within_m`.
template <class Gap>
int nearest(Ids ids, double within_m, const Gap& gap_m) {
    int found = kNoId;
    for (int id = ids.lo; id < ids.hi; ++id) {
        const double gap = gap_m(id);
        if (gap >= within_m) continue;
        within_m = gap;
        found = id;
    }
    return found;
}

double gap_to_shore_m(const Lake& lake, Vec2 at) {
    double gap_m = HUGE_VAL;
    for (const Vec2 point : lake.shore.rings[0]) gap_m = std::min(gap_m, (point - at).length());
    return gap_m;
}

/// Finds what `part` of `whole` runs into, among the parts that `result` already has.
void connect(const Box& box, const Reach& whole, Ids downstream, Ids lake, const Waters& result,
             Reach& part) {
    const Vec2 end = part.points.back().at_m;
    part.downstream = part.lake = kNoId;
    if (box.holds(end)) {
        // Across the seam, the two ends were rounded apart.
        constexpr double kSamePlaceM = 0.05;
        part.downstream = nearest(downstream, kSamePlaceM,
                                  [&](int id) { return (result.reaches[id].points[0].at_m - end).length(); });
        part.lake = nearest(lake, HUGE_VAL, [&](int id) { return gap_to_shore_m(result.lakes[id], end); });
        if (whole.ends == ReachEnd::sea || part.downstream != kNoId || part.lake != kNoId) return;
    }
    part.ends = ReachEnd::edge;
    part.width_m = part.points.back().width_m;
    part.depth_m = part.points.back().depth_m;
}

}  // namespace

std::vector<Polygon> cut_polygon(const WindowCut& window, const Polygon& polygon) {
    std::vector<Polygon> parts;
    for (const Vec2 origin : origins_near(window, polygon.rings[0])) {
        for (Polygon& part : parts_inside(Box(window), origin, polygon)) parts.push_back(std::move(part));
    }
    return parts;
}

Waters cut_waters(const WindowCut& window, const Waters& waters) {
    const Box box(window);
    Waters result;
    std::vector<Ids> lakes;
    for (const Lake& lake : waters.lakes) {
        const auto first = static_cast<int>(result.lakes.size());
        for (Polygon& shore : cut_polygon(window, lake.shore)) {
            Lake& part = result.lakes.emplace_back(lake);
            part.id = static_cast<int>(result.lakes.size()) - 1;
            part.area_m2 = std::round(lake.area_m2 * area_m2(shore) / area_m2(lake.shore));
            part.shore = std::move(shore);
        }
        lakes.push_back({first, static_cast<int>(result.lakes.size())});
    }

    std::vector<Ids> reaches;
    const auto parts_of = [](const std::vector<Ids>& all, int id) { return id == kNoId ? Ids{} : all[id]; };
    for (const Reach& reach : waters.reaches) {
        const auto first = static_cast<int>(result.reaches.size());
        for (const Vec2 origin : origins_near(window, reach.points)) {
            for (const auto& stretch : stretches_inside(box, seen_from(origin, reach.points))) {
                Reach part = reach;
                part.id = static_cast<int>(result.reaches.size());
                part.points = rounded(stretch);
                if (part.points.size() < 2) continue;
                connect(box, reach, parts_of(reaches, reach.downstream), parts_of(lakes, reach.lake), result,
                        part);
                result.reaches.push_back(std::move(part));
            }
        }
        reaches.push_back({first, static_cast<int>(result.reaches.size())});
    }

    for (Lake& lake : result.lakes) {
        lake.outlet = nearest(parts_of(reaches, lake.outlet), HUGE_VAL, [&](int id) {
            const Vec2 head = result.reaches[id].points[0].at_m;
            return box.holds(head) ? gap_to_shore_m(lake, head) : HUGE_VAL;
        });
    }
    return result;
}

void cut_build_zone(const WindowCut& window, const BuildZone& zone, std::vector<BuildZone>& zones) {
    for (Polygon& outline : cut_polygon(window, zone.outline)) {
        const double area = std::round(area_m2(outline));
        zones.push_back({std::move(outline), area, zone.mean_slope_deg, zone.mean_height_m});
    }
}

}  // namespace thalweg
