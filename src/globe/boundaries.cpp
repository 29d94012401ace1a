#include "globe/boundaries.hpp"

#include <tuple>

namespace thalweg {
namespace {

using math::smoothstep;
using Points = std::vector<BoundaryPoint>;

float weight_within(const BoundaryPoint& a, const BoundaryPoint& b, float km) {
    const Vec3 apart = a.at - b.at;
    return math::square(std::max(0.0F, 1.0F - apart.dot(apart) * math::square(kKmPerRadian / km)));
}

/// The stretch of `line`, which runs from north to south by its cells, that may lie within `km` of `point`.
std::span<const BoundaryPoint> in_reach(const Points& line, const BoundaryPoint& point, float km) {
    const float reach = (km + Skeleton::kSpacingKm) / kKmPerRadian;
    auto first = line.begin();
    auto end = line.end();
    while (first->at.z > point.at.z + reach) ++first;
    while (std::prev(end)->at.z < point.at.z - reach) --end;
    return {first, end};
}

/// A point between each two cells of different plates, grouped by their plates.
std::vector<Points> find_edges(const Skeleton& skeleton, const PlateMap& map) {
    const std::size_t count = map.plates.size();
    std::vector<Points> by_pair(count * count);
    for (int cell = 0; cell < Skeleton::kCells; ++cell) {
        for (const int other : skeleton.around(cell)) {
            if (map.plate[cell] >= map.plate[other]) continue;
            const Vec3 here = skeleton.at(cell);
            const Vec3 there = skeleton.at(other);
            by_pair[map.plate[cell] * count + map.plate[other]].push_back(
                {(here + there).unit(), (here - there).unit(), map.plate[cell], map.plate[other]});
        }
    }
    std::erase_if(by_pair, [](const Points& points) { return points.empty(); });
    return by_pair;
}

/// Moves the points of one boundary onto a smooth line, square to which they then face.
void smooth_line(Points& line, float reach_km) {
    Points smooth = line;
    for (BoundaryPoint& point : smooth) {
        Vec3 middle;
        Vec3 across;
        for (const BoundaryPoint& other : in_reach(line, point, reach_km)) {
            const float weight = weight_within(point, other, reach_km);
            middle = middle + other.at * (weight * weight);
            across = across + other.across * weight;
        }
        point.across = across.level_at(point.at).unit();
        point.at = (point.at + point.across * (middle.unit() - point.at).dot(point.across)).unit();
    }
    line = smooth;
}

/// `buoyancy` is how much likelier `upper` is to stay on top than `lower`, where both are alike.
void classify_line(const Skeleton& skeleton, const PlateMap& map, float buoyancy, Points& line) {
    const auto continent = [&](const BoundaryPoint& point, float km) {
        return smoothstep(-220.0F, 120.0F,
                          skeleton.sample(map.inland_km, stepped(point.at, point.across, km)));
    };
    for (BoundaryPoint& point : line) {
        const Vec3 motion = map.motion_mm_yr(point.lower, point.upper, point.at);
        point.closing_mm_yr = motion.dot(point.across);
        point.sliding_mm_yr = motion.cross(point.across).length();
        point.upper_continent = continent(point, 300);
        point.lower_continent = continent(point, -300);
    }
    const Points unturned = line;
    for (BoundaryPoint& point : line) {
        const float continents = std::min(point.upper_continent, point.lower_continent);
        if (std::abs(point.closing_mm_yr) < 0.17F * point.sliding_mm_yr) {
            point.kind = PlateBoundary::transform;
        } else if (point.closing_mm_yr < 0) {
            point.kind = continents > 0.5F ? PlateBoundary::rift : PlateBoundary::ridge;
        } else {
            point.kind = continents > 0.5F ? PlateBoundary::collision : PlateBoundary::subduction;
        }
        if (point.closing_mm_yr <= 0) continue;
        // A slab is thousands of kilometres wide, so the whole stretch decides which side sinks.
        float vote = 0;
        for (const BoundaryPoint& other : unturned) {
            vote += weight_within(point, other, 3500) * std::max(other.closing_mm_yr, 0.0F) *
                    (other.upper_continent - other.lower_continent + buoyancy);
        }
        if (vote < 0) {
            std::swap(point.upper, point.lower);
            std::swap(point.upper_continent, point.lower_continent);
            point.across = point.across * -1.0F;
        }
        // An arc just off a continent is welded to it.
        point.upper_continent = std::max(point.upper_continent, continent(point, 650));
    }
}

Points trace(const Skeleton& skeleton, const PlateMap& map, float smoothing_km) {
    // Sea floor sinks before continent. Between equals, the plate that carries more continent stays on top.
    std::vector<float> continent(map.plates.size());
    std::vector<float> cells(map.plates.size());
    for (int cell = 0; cell < Skeleton::kCells; ++cell) {
        continent[map.plate[cell]] += map.inland_km[cell] > 0 ? 1.0F : 0.0F;
        ++cells[map.plate[cell]];
    }
    const auto rank = [&](int plate) { return std::pair(continent[plate], -cells[plate]); };
    std::vector<Points> lines = find_edges(skeleton, map);
    parallel_for(skeleton.ctx(), static_cast<int>(lines.size()), [&](int k) {
        smooth_line(lines[k], smoothing_km);
        classify_line(skeleton, map, rank(lines[k][0].upper) > rank(lines[k][0].lower) ? 0.15F : -0.15F,
                      lines[k]);
    });
    Points all;
    for (const Points& line : lines) all.insert(all.end(), line.begin(), line.end());
    return all;
}

/// A sinking slab rolls back, and the plate above follows it in arcs that meet at cusps (Frank 1968). Folded
/// noise has that shape.
void bow_trenches(const Skeleton& skeleton, Seed seed, const Points& points, PlateMap& map) {
    const Skeleton::Field swing = skeleton.noise(seed, {7000, 4000});
    std::vector<Vec3> places;
    for (const BoundaryPoint& point : points) places.push_back(point.at);
    const std::vector<int> nearest = skeleton.nearest(places);
    std::vector<std::uint8_t> bowed = map.plate;
    for (int cell = 0; cell < Skeleton::kCells; ++cell) {
        const BoundaryPoint& point = points[nearest[cell]];
        const float behind_km = (skeleton.at(cell) - point.at).dot(point.across) * kKmPerRadian;
        if ((map.plate[cell] != point.lower && map.plate[cell] != point.upper) || point.closing_mm_yr < -12 ||
            km_between(skeleton.at(cell), point.at) > std::min(1500.0F, 200 + 1.3F * std::abs(behind_km)))
            continue;
        const float folded = std::abs(skeleton.sample(swing, point.at));
        const float reach_km = 1050 * folded / (1 + 0.5F * folded) *
                               smoothstep(5.0F, 35.0F, point.closing_mm_yr) *
                               (1 - 0.8F * point.upper_continent * (1 - 0.5F * point.lower_continent));
        bowed[cell] = behind_km > -reach_km ? point.upper : point.lower;
    }
    // A plate that this would swallow whole is spared.
    std::vector<int> left(map.plates.size());
    for (int cell = 0; cell < Skeleton::kCells; ++cell)
        left[map.plate[cell]] += bowed[cell] == map.plate[cell] ? 1 : 0;
    for (int cell = 0; cell < Skeleton::kCells; ++cell) {
        if (left[map.plate[cell]] >= 12) map.plate[cell] = bowed[cell];
    }
    mend_plates(skeleton, map.plate);
}

}  // namespace

std::vector<BoundaryPoint> settle_boundaries(const Skeleton& skeleton, Seed seed, PlateMap& map) {
    bow_trenches(skeleton, seed, trace(skeleton, map, 2200), map);
    for (const std::uint8_t plate : map.plate) map.plates[plate].area_share += 1.0 / Skeleton::kCells;
    return trace(skeleton, map, 750);
}

}  // namespace thalweg
