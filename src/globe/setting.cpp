#include "globe/setting.hpp"

#include <functional>

namespace thalweg {
namespace {

using Field = Skeleton::Field;
using math::smoothstep;

constexpr int kCells = Skeleton::kCells;

/// Each cell's place beside the nearest of some boundary points.
class Beside {
public:
    Beside(const Skeleton& skeleton, std::span<const BoundaryPoint> all, bool (*wanted)(const BoundaryPoint&))
        : across_km(kCells), beyond_km(kCells), skeleton_(&skeleton) {
        std::copy_if(all.begin(), all.end(), std::back_inserter(points_), wanted);
        // A point that does not move raises nothing.
        if (points_.empty()) points_.push_back({{0, 0, 1}, {1, 0, 0}});
        std::vector<Vec3> places;
        places.reserve(points_.size());
        for (const BoundaryPoint& point : points_) places.push_back(point.at);
        nearest_ = skeleton.nearest(places);
        for (int cell = 0; cell < kCells; ++cell) {
            const Vec3 apart = (skeleton.at(cell) - point(cell).at) * kKmPerRadian;
            const float along_km = std::abs(apart.dot(point(cell).across.cross(point(cell).at)));
            const float off_km = std::sqrt(std::max(0.0F, apart.dot(apart) - along_km * along_km));
            across_km[cell] = std::copysign(off_km, apart.dot(point(cell).across));
            beyond_km[cell] = std::max(0.0F, along_km - 90 - 0.2F * off_km);
        }
    }

    const BoundaryPoint& point(int cell) const { return points_[nearest_[cell]]; }
    float km(int cell) const { return math::hypot(across_km[cell], beyond_km[cell]); }

    /// `value` of the nearest point, blurred.
    Field spread(int passes, const std::function<float(const BoundaryPoint&)>& value) const {
        std::vector<float> values(points_.size());
        std::transform(points_.begin(), points_.end(), values.begin(), value);
        Field field(kCells);
        for (int cell = 0; cell < kCells; ++cell) field[cell] = values[nearest_[cell]];
        skeleton_->blur(field, passes);
        return field;
    }

    /// 0 where `across_km` jumps from one boundary's to another's, or with `by_pair` where their plates
    /// differ.
    Field clearance(bool by_pair) const {
        Field jumps(kCells);
        for (int cell = 0; cell < kCells; ++cell) {
            for (const int other : skeleton_->around(cell)) {
                const bool strangers =
                    point(cell).upper != point(other).upper || point(cell).lower != point(other).lower;
                if (std::abs(across_km[cell] - across_km[other]) > 2.4F * Skeleton::kSpacingKm ||
                    (by_pair && strangers))
                    jumps[cell] = 1;
            }
        }
        Field clear = jumps;
        skeleton_->blur(clear, 2);
        for (int cell = 0; cell < kCells; ++cell)
            clear[cell] = (1 - jumps[cell]) * smoothstep(0.45F, 0.0F, clear[cell]);
        return clear;
    }

    Field across_km, beyond_km;

private:
    const Skeleton* skeleton_;
    std::vector<BoundaryPoint> points_;
    std::vector<int> nearest_;
};

/// Even slow or glancing convergence builds ranges, given time.
float vigour(const BoundaryPoint& point) {
    return std::sqrt(smoothstep(0.0F, 38.0F, point.closing_mm_yr));
}

void survey_closing(const Skeleton& skeleton, Seed seed, const PlateMap& map,
                    std::span<const BoundaryPoint> boundaries, Settings& settings) {
    const Beside beside(skeleton, boundaries, [](const BoundaryPoint& p) { return p.closing_mm_yr > 2; });
    const Field clear = beside.clearance(false);
    const Field strength = beside.spread(3, vigour);
    const Field upper = beside.spread(3, [](const BoundaryPoint& p) { return p.upper_continent; });
    const Field lower = beside.spread(3, [](const BoundaryPoint& p) { return p.lower_continent; });
    const Field rollback = skeleton.noise(seed["rollback"], {11000, 4000});
    const Field thickening = skeleton.noise(seed["thickening"], {5500, 2000});
    for (int cell = 0; cell < kCells; ++cell) {
        Setting& setting = settings.smooth[cell];
        const float behind_km = beside.across_km[cell];
        const float present = clear[cell] * smoothstep(450.0F, 0.0F, beside.beyond_km[cell]);
        const float power = present * strength[cell];
        // A slab that rolls back tears the arc from its continent; one that does not squeezes it (Uyeda &
        // Kanamori 1979).
        const float squeezed =
            upper[cell] * smoothstep(1.0F, 0.5F, skeleton.sample(rollback, beside.point(cell).at));
        const float sinking = 1 - lower[cell];
        setting.behind_km = behind_km;
        setting.collision = power * lower[cell] * (0.45F + 0.55F * upper[cell]);
        setting.cordillera = power * sinking * squeezed;
        setting.island_arc = present * std::sqrt(strength[cell]) * sinking * (1 - squeezed);
        setting.trench = power * sinking;
        setting.plateau = smoothstep(0.4F, 1.45F, strength[cell] + 0.33F * thickening[cell]);
        setting.continental_arc = upper[cell];

        // Ranges stand on continent: it fills the seam of a collision, and reaches out to a cordillera's
        // trench.
        const float seam_km = 520 - 0.7F * std::abs(behind_km - 200);
        const float margin_km = std::min(behind_km - 70, 900 - behind_km);
        float inland_km = map.inland_km[cell];
        inland_km += smoothstep(0.1F, 0.5F, setting.collision) * std::max(0.0F, seam_km - inland_km);
        inland_km += smoothstep(0.1F, 0.5F, setting.cordillera) * std::max(0.0F, margin_km - inland_km);
        setting.inland_km = inland_km;
    }
}

void survey_rifts(const Skeleton& skeleton, std::span<const BoundaryPoint> boundaries, Settings& settings) {
    const Beside beside(skeleton, boundaries,
                        [](const BoundaryPoint& p) { return p.kind == PlateBoundary::rift; });
    const Field clear = beside.clearance(false);
    const Field strength =
        beside.spread(1, [](const BoundaryPoint& p) { return smoothstep(0.0F, -5.0F, p.closing_mm_yr); });
    for (int cell = 0; cell < kCells; ++cell) {
        settings.smooth[cell].rift_km = beside.across_km[cell];
        settings.smooth[cell].rift =
            clear[cell] * strength[cell] * smoothstep(400.0F, 0.0F, beside.beyond_km[cell]);
    }
}

void survey_ridges(const Skeleton& skeleton, const PlateMap& map, std::span<const BoundaryPoint> boundaries,
                   Settings& settings) {
    const Beside beside(skeleton, boundaries, [](const BoundaryPoint& p) {
        return p.closing_mm_yr < -std::max(5.0F, 0.33F * p.sliding_mm_yr) &&
               std::min(p.upper_continent, p.lower_continent) <= 0.5F;
    });
    const auto pole_of = [&](const BoundaryPoint& p) {
        return (map.plates[p.upper].spin - map.plates[p.lower].spin).unit();
    };
    const Field clear = beside.clearance(true);
    const Field half_rate = beside.spread(
        10, [](const BoundaryPoint& p) { return std::clamp(-0.33F * p.closing_mm_yr, 14.0F, 45.0F); });
    const Field obliquity = beside.spread(
        2, [&](const BoundaryPoint& p) { return -p.across.dot(pole_of(p).level_at(p.at).unit()); });
    for (int cell = 0; cell < kCells; ++cell) {
        const BoundaryPoint& point = beside.point(cell);
        const Vec3 pole = pole_of(point);
        const Vec3 from_pole{pole.cross(skeleton.at(cell)).length(), 0, pole.dot(skeleton.at(cell))};
        Setting& setting = settings.smooth[cell];
        setting.ridge_km = beside.km(cell);
        setting.across_ridge_km = beside.across_km[cell];
        setting.beyond_ridge_km = beside.beyond_km[cell];
        setting.lane_km =
            SphereMesh::Place::of(from_pole).colatitude * std::numbers::pi_v<float> * kKmPerRadian;
        setting.obliquity = obliquity[cell];
        setting.one_ridge = clear[cell];
        setting.half_rate_mm_yr = half_rate[cell];
        settings.plates[cell].ridge_sides = {point.upper, point.lower};
    }
}

void survey_plates(const Skeleton& skeleton, Seed seed, const PlateMap& map,
                   std::span<const BoundaryPoint> boundaries, Settings& settings) {
    const Beside beside(skeleton, boundaries, [](const BoundaryPoint&) { return true; });
    const Field stress = beside.spread(
        3, [](const BoundaryPoint& p) { return p.closing_mm_yr / (std::abs(p.closing_mm_yr) + 12); });
    const Field swell = skeleton.noise(seed["swell"], {7000, 1500, 0.6});
    for (int cell = 0; cell < kCells; ++cell) {
        const BoundaryPoint& point = beside.point(cell);
        CellPlates& plates = settings.plates[cell];
        // The smoothed line may pass on the other side of a cell than the cells' own edge did.
        const bool follows = beside.km(cell) < Skeleton::kSpacingKm && beside.beyond_km[cell] == 0 &&
                             (map.plate[cell] == point.upper || map.plate[cell] == point.lower);
        plates.plate = !follows ? map.plate[cell] : beside.across_km[cell] > 0 ? point.upper : point.lower;
        plates.nearest_kind = point.kind;
        plates.boundary_km = beside.km(cell);
        Setting& setting = settings.smooth[cell];
        setting.stress = stress[cell] * math::bump(beside.km(cell) / (stress[cell] > 0 ? 1400.0F : 700.0F));
        setting.swell = swell[cell];
        setting.old_belt = map.old_belt[cell];
    }
}

}  // namespace

Settings survey_settings(const Skeleton& skeleton, Seed seed, const PlateMap& map,
                         std::span<const BoundaryPoint> boundaries) {
    Settings settings{std::vector<Setting>(kCells), std::vector<CellPlates>(kCells)};
    // Each writes members of its own.
    parallel_for(skeleton.ctx(), 4, [&](int task) {
        if (task == 0) survey_closing(skeleton, seed, map, boundaries, settings);
        if (task == 1) survey_rifts(skeleton, boundaries, settings);
        if (task == 2) survey_ridges(skeleton, map, boundaries, settings);
        if (task == 3) survey_plates(skeleton, seed, map, boundaries, settings);
    });
    return settings;
}

}  // namespace thalweg
