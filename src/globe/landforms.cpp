#include "globe/landforms.hpp"

#include <bit>

namespace thalweg {
namespace {

using math::bump;
using math::lerp;
using math::square;

constexpr int kBatch = 256;
/// Of sea floor that has cooled right through (Stein & Stein 1992).
constexpr float kOldFloorM = -5650;

float ramp(float from, float to, float x) {
    return math::smoothstep(from, to, x);
}

float positive(float x) {
    return std::max(x, 0.0F);
}

/// About exp(-x), for x >= 0.
float decay(float x) {
    return 1 / square(square(1 + 0.25F * x * (1 + 0.125F * x)));
}

/// The noise at a region. Each has a deviation near 1.
struct Texture {
    float shore, relief, wiggle;
    /// Ridged: `crags` has no direction, and `folds` runs along the nearest range.
    float crags, folds;
};

/// What stands at one region.
struct Ground {
    float crust_m = 0, sea_floor_m = 0, ranges_m = 0, plateaus_m = 0, forelands_m = 0, old_ranges_m = 0;
    float rifts_m = 0, trenches_m = 0, arcs_m = 0, back_arcs_m = 0;
    /// 1 on a continent and its shelf, 0 beyond the foot of the slope.
    float continent = 0;
    float platform = 0;
    float floor_age_myr = 0;
    /// Across the ridge's axis, with its offsets.
    float axis_km = 0;
    /// To the fault that joins two of its segments.
    float transform_km = 1e9F;
    float activity = 0;

    float base_m() const { return crust_m + sea_floor_m; }
    float height_m() const {
        return base_m() + ranges_m + plateaus_m + forelands_m + old_ranges_m + rifts_m + trenches_m + arcs_m +
               back_arcs_m;
    }
};

/// Cross-sections of the landforms, in km and m.
class Sculptor {
public:
    Sculptor(Seed seed, float spacing_km, float mountains)
        : blur_km_(0.9F * spacing_km), mountains_(mountains) {
        for (int i = 0; i < std::ssize(lanes_); ++i) {
            lanes_[i] = {
                kLaneKm * (static_cast<float>(i) + static_cast<float>(seed[i]["edge"].uniform(-0.42, 0.42))),
                static_cast<float>(seed[i]["offset"].uniform(-170, 170)),
                static_cast<float>(150 + 900 * square(seed[i]["depth"].unit()))};
        }
    }

    Ground at(const Setting& setting, const Texture& texture) const {
        Ground ground;
        const float behind_km = setting.behind_km + 16 * texture.wiggle;
        lay_crust(setting, texture, behind_km, ground);
        if (ground.continent < 1) spread_sea_floor(setting, texture, ground);
        if (behind_km > -900 && behind_km < 2600) {
            if (setting.collision + setting.cordillera > 0) fold_ranges(setting, texture, behind_km, ground);
            if (setting.trench > 0 && behind_km < 1300) sink_slab(setting, texture, behind_km, ground);
        }
        if (setting.rift > 0 && std::abs(setting.rift_km) < 900) open_rift(setting, texture, ground);
        return ground;
    }

private:
    static constexpr float kLaneKm = 430;
    /// A stretch of ridge between two transform faults, and the sea floor that it has made.
    struct Lane {
        float start_km, offset_km, fracture_m;
    };

    /// A bump of a half-width. One too narrow for the mesh is made wider and lower, with the same volume.
    float narrow(float km, float half_width_km) const {
        const float share = half_width_km / math::hypot(half_width_km, blur_km_);
        return share * bump(km * share / half_width_km);
    }

    void lay_crust(const Setting& setting, const Texture& texture, float behind_km, Ground& ground) const {
        const float active = ramp(0.05F, 0.4F, setting.trench) * ramp(900, 400, std::abs(behind_km));
        const float held = ramp(0.1F, 0.5F, setting.collision) * ramp(900, 400, std::abs(behind_km));
        float inland_km = setting.inland_km + (40 + 60 * ramp(0.8F, -1.0F, setting.swell)) *
                                                  (1 - 0.6F * std::max(active, held)) * texture.shore;
        // No continent reaches past a trench.
        inland_km -= active * positive(inland_km - (behind_km - 95)) * ramp(-330, -120, behind_km);

        // Passive margins sag as they cool, and drown. Farther in, the craton has swells and basins.
        const float shelf_km = lerp(110 + 650 * ramp(0.7F, -1.5F, setting.swell), 60.0F, active);
        const float rise = positive(inland_km) / (positive(inland_km) + shelf_km);
        const float upland =
            ramp(0.35F, 2.0F, setting.swell + 0.35F * texture.relief) * ramp(30, 330, inland_km);
        const float craton_m = -270 + 700 * rise + (45 + 60 * rise) * texture.relief + 55 * setting.swell +
                               14 * texture.crags + upland * (620 + 75 * texture.crags);

        const float slope_km = math::hypot(lerp(230.0F + 35 * texture.relief, 90.0F, active), blur_km_);
        // The slope is steepest at the top.
        ground.continent = square(ramp(-1.35F * slope_km, 0.05F * slope_km, inland_km));
        ground.platform = ramp(-0.25F * slope_km, 0.05F * slope_km, inland_km);
        // Sediment from the land builds a continental rise, unless a trench swallows it.
        const float apron_m = 1900 * (1 - active) * decay(positive(-inland_km) / 380);
        ground.crust_m = lerp(kOldFloorM + apron_m, craton_m, ground.continent);
        ground.old_ranges_m = mountains_ * ground.continent * ramp(-40, 200, inland_km) * setting.old_belt *
                              positive(950 + 400 * texture.folds + 150 * texture.crags);
    }

    /// A ridge is a staircase of segments square to the spreading, joined by transform faults on small
    /// circles about the Euler pole (Morgan 1968). Their scars run on as fracture zones. Returns the scar's
    /// depth.
    float offset_ridge(const Setting& setting, const Texture& texture, Ground& ground) const {
        const float lane_km = std::clamp(setting.lane_km + 11 * texture.wiggle, 0.0F, 20100.0F) + 2 * kLaneKm;
        const auto fault = static_cast<std::size_t>((lane_km + 0.5F * kLaneKm) / kLaneKm);
        const auto offset_km = [&](std::size_t lane) {
            const float middle_km = 0.5F * (lanes_[lane].start_km + lanes_[lane + 1].start_km);
            return lanes_[lane].offset_km - setting.obliquity * (lane_km - middle_km);
        };
        const float from_fault_km = lane_km - lanes_[fault].start_km;
        const float step_km = 10 + 0.6F * blur_km_;
        const float before_km = setting.across_ridge_km + offset_km(fault - 1);
        const float after_km = setting.across_ridge_km + offset_km(fault);
        const float stretch = 1 / std::sqrt(std::max(0.4F, 1 - square(setting.obliquity)));
        ground.axis_km = stretch * lerp(before_km, after_km, ramp(-step_km, step_km, from_fault_km));
        if (before_km * after_km < 0) ground.transform_km = std::abs(from_fault_km);
        return lanes_[fault].fracture_m * positive(1 + 0.35F * texture.shore) * narrow(from_fault_km, 32);
    }

    void spread_sea_floor(const Setting& setting, const Texture& texture, Ground& ground) const {
        const float fracture_m = offset_ridge(setting, texture, ground);
        const float clear = square(setting.one_ridge);
        const float ridge_km =
            lerp(setting.ridge_km, math::hypot(ground.axis_km, setting.beyond_ridge_km), clear);
        const float age_myr = std::min(ridge_km / setting.half_rate_mm_yr, 180.0F);
        // The plate model of Stein & Stein (1992).
        const float depth_m =
            age_myr < 20 ? 2600 + 365 * std::sqrt(age_myr) : 5650 - 2473 * decay(0.0278F * age_myr);
        // Slow ridges are rough, and have a valley along the axis. Sediment buries the hills of old floor.
        const float slow = ramp(40, 14, setting.half_rate_mm_yr);
        const float bare = 0.3F + 0.7F * decay(age_myr / 55);
        const float hills_m = bare * ((80 + 90 * slow) * texture.crags - 1.1F * clear * fracture_m) +
                              380 * bump(age_myr / 22) - 700 * slow * narrow(ridge_km, 22);
        const float plateau = ramp(1.35F, 3.0F, 0.75F * setting.swell + 0.55F * texture.relief);
        const float seamounts = ramp(2.3F, 4.6F, 0.4F * texture.shore - texture.crags);
        const float above_m = -kOldFloorM - depth_m + hills_m + 210 * setting.swell + 110 * texture.relief +
                              270 + 0.9F * age_myr;
        // Floods of basalt and seamounts stop well short of the surface.
        const float room_m = positive(-1300 - ground.crust_m - above_m);
        const float deep = 1 - ground.continent;
        const float beside_apron = ramp(-1500, kOldFloorM, ground.crust_m);
        ground.sea_floor_m =
            deep * (above_m * beside_apron + room_m * std::max(0.62F * plateau, 0.55F * seamounts));
        ground.floor_age_myr = age_myr;
        ground.activity = 0.6F * deep * bump(ridge_km / 260);
    }

    /// Both kinds of range are wedges, steep towards the sinking plate. A plateau grows behind the crest, and
    /// the load bends the crust beside it down into a foreland basin.
    void fold_ranges(const Setting& setting, const Texture& texture, float behind_km, Ground& ground) const {
        const float strength = setting.collision + setting.cordillera;
        const float collided = setting.collision / strength;
        const float km = behind_km - lerp(125.0F, -50.0F, collided);
        const float soft_km = 0.35F * blur_km_;
        const float front =
            ramp(-soft_km - 15, 165 + soft_km, km + (8 + 14 * collided) * (texture.folds + texture.crags));
        const float back_km = 260 + setting.plateau * lerp(330.0F, 900.0F, collided);
        const float past_back_km = km - back_km - (25 + 60 * collided * setting.plateau) * texture.shore;
        const float lift_m = mountains_ * strength * ramp(0.0F, 0.8F, ground.continent);

        const float table = front * ramp(130 + soft_km, -110 - soft_km, past_back_km) * setting.plateau;
        ground.plateaus_m = lift_m * table * (lerp(2900.0F, 3900.0F, collided) + 150 * texture.relief);

        const float peaks =
            positive(1 + 0.21F * texture.folds + 0.11F * texture.crags + 0.1F * texture.relief);
        const float crest_m = lerp(3300.0F, 4400.0F, collided) * front * square(ramp(680, 40, km)) * peaks;
        const float rim_m = 900 * setting.plateau * front * bump((past_back_km + 70) / 170) * peaks;
        // Far behind, the squeeze breaks the crust into ranges and basins, like the Tian Shan.
        const float broken =
            front * ramp(lerp(650.0F, 1150.0F, collided), 0, past_back_km) * ramp(2600, 2000, behind_km);
        const float blocks_m =
            broken * (1 - 0.6F * table) * (280 + 820 * positive(texture.folds + 0.3F * texture.crags));
        ground.ranges_m = lift_m * (crest_m * (1 - 0.62F * table) + rim_m + blocks_m * ramp(100, 400, km));

        const float basin = lerp(bump((past_back_km - 330) / 300), bump((km + 150) / 340), collided);
        const float sunk = std::min(1.0F, 1.5F * strength) * basin * ground.platform;
        ground.forelands_m = -sunk * (40 + 0.85F * positive(ground.crust_m + ground.old_ranges_m - 90));
        ground.activity =
            std::max(ground.activity, std::min(1.0F, strength * std::max(broken, basin * 0.3F)));
    }

    void sink_slab(const Setting& setting, const Texture& texture, float behind_km, Ground& ground) const {
        // The plate bulges before it bends down.
        const float trench = narrow(behind_km, 72);
        ground.trenches_m =
            setting.trench * (1 - ground.platform) *
            (280 * bump((behind_km + 230) / 190) - trench * (8300 + 520 * texture.relief + ground.base_m()));

        const float opened = ramp(0.2F, 0.75F, setting.island_arc);
        const float basin = opened * ramp(250, 400, behind_km - 22 * texture.shore) *
                            ramp(930, 640, behind_km + 85 * texture.shore);
        const float basin_floor_m = -3700 + 160 * texture.crags + 170 * texture.relief;
        ground.back_arcs_m = basin * (basin_floor_m - ground.height_m());
        ground.platform *= 1 - ramp(0.0F, 0.3F, basin);

        // Volcanoes stand where the slab is about 100 km down.
        const float summit_m = lerp(-650.0F, 560.0F, setting.continental_arc) + 560 * texture.crags +
                               480 * texture.relief + 420 * texture.shore;
        const float arc =
            opened *
            std::min(1.0F, 1.1F * bump((behind_km - 205) / (160 + 22 * texture.wiggle + 0.3F * blur_km_)));
        const float cones_m = 520 * narrow(behind_km - 260, 70) * positive(0.7F + texture.crags);
        ground.arcs_m =
            arc * positive(summit_m - ground.height_m()) + mountains_ * setting.cordillera * cones_m;
        ground.activity = std::max(ground.activity, setting.trench * bump((behind_km - 150) / 520));
    }

    /// A sunken floor between raised shoulders, on a broad dome.
    void open_rift(const Setting& setting, const Texture& texture, Ground& ground) const {
        // It is a string of half-grabens: wide and deep or pinched out, with the higher shoulder on alternate
        // sides.
        const float open = ramp(-1.3F, 0.9F, texture.shore);
        const float across_km = setting.rift_km + 24 * texture.wiggle + 7 * texture.crags;
        const float km = std::abs(across_km);
        const float lean =
            1 + 0.6F * std::clamp(texture.wiggle, -1.0F, 1.0F) * std::clamp(across_km / 60, -1.0F, 1.0F);
        const float shoulders_m =
            lean * (250 + 400 * open) * (1 + 0.35F * texture.crags) * narrow(km - 95, 115) +
            (480 + 70 * texture.crags + 130 * texture.relief) * bump(km / 650);
        const float floor_m = (550 + 900 * open) * narrow(km, 45 + 45 * open);
        ground.rifts_m = setting.rift * ground.continent * (shoulders_m - floor_m);
        ground.activity = std::max(ground.activity, 0.7F * setting.rift * bump(km / 350));
    }

    float blur_km_;
    float mountains_;
    std::array<Lane, 52> lanes_{};
};

Setting interpolate(const Settings& settings, const SphereMesh::Stencil& taps) {
    using Members = std::array<float, sizeof(Setting) / sizeof(float)>;
    Members sum{};
    for (std::size_t tap = 0; tap < taps.regions.size(); ++tap) {
        const auto members = std::bit_cast<Members>(settings.smooth[taps.regions[tap]]);
        for (std::size_t k = 0; k < sum.size(); ++k) sum[k] += taps.weights[tap] * members[k];
    }
    return std::bit_cast<Setting>(sum);
}

struct Membership {
    const CellPlates* cell;
    float boundary_km;
};

/// Cells vote by their distance from the boundary, which places it between them.
Membership find_plate(const Settings& settings, const SphereMesh::Stencil& taps) {
    Membership best{nullptr, -1e9F};
    for (const int corner : {5, 6, 9, 10}) {
        const CellPlates& candidate = settings.plates[taps.regions[corner]];
        if (best.cell != nullptr && candidate.plate == best.cell->plate) continue;
        if (candidate.boundary_km > 3 * Skeleton::kSpacingKm) return {&candidate, candidate.boundary_km};
        float km = 0;
        for (std::size_t tap = 0; tap < taps.regions.size(); ++tap) {
            const CellPlates& voter = settings.plates[taps.regions[tap]];
            km +=
                taps.weights[tap] * (voter.plate == candidate.plate ? voter.boundary_km : -voter.boundary_km);
        }
        if (km > best.boundary_km) best = {&candidate, km};
    }
    return best;
}

void record_plate(Membership member, const Setting& setting, const Ground& ground, float band_km, int region,
                  Globe& globe) {
    std::uint8_t plate = member.cell->plate;
    PlateBoundary kind = member.boundary_km < band_km ? member.cell->nearest_kind : PlateBoundary::none;
    const auto& sides = member.cell->ridge_sides;
    if (member.cell->nearest_kind == PlateBoundary::ridge && ground.continent < 1 &&
        setting.one_ridge > 0.5F && setting.beyond_ridge_km < 20 && std::abs(setting.across_ridge_km) < 450 &&
        (plate == sides[0] || plate == sides[1])) {
        plate = sides[ground.axis_km > 0 ? 0 : 1];
        kind = std::abs(ground.axis_km) < band_km ? PlateBoundary::ridge : PlateBoundary::none;
        if (ground.transform_km < 0.8F * band_km) kind = PlateBoundary::transform;
    }
    globe.plate[region] = plate;
    globe.boundary[region] = static_cast<std::uint8_t>(kind);
}

void record_ground(const Setting& setting, const Ground& ground, int region, Globe& globe) {
    GlobeContributions& parts = globe.parts;
    parts.crust_m[region] = ground.crust_m;
    parts.sea_floor_m[region] = ground.sea_floor_m;
    parts.ranges_m[region] = ground.ranges_m;
    parts.plateaus_m[region] = ground.plateaus_m;
    parts.forelands_m[region] = ground.forelands_m;
    parts.old_ranges_m[region] = ground.old_ranges_m;
    parts.rifts_m[region] = ground.rifts_m;
    parts.trenches_m[region] = ground.trenches_m;
    parts.arcs_m[region] = ground.arcs_m;
    parts.back_arcs_m[region] = ground.back_arcs_m;
    globe.elevation_m[region] = ground.height_m();

    const bool continental = ground.continent > 0.5F && ground.back_arcs_m > -1500;
    const Crust crust = continental ? Crust::continental : ground.arcs_m > 500 ? Crust::arc : Crust::oceanic;
    globe.crust[region] = static_cast<std::uint8_t>(crust);
    globe.stress[region] = setting.stress;
    globe.activity[region] = std::min(ground.activity, 1.0F);
    // What would hold each landform at its height against erosion: about 1 mm a year for 3 km of young range.
    globe.uplift_mm_yr[region] = (ground.ranges_m + 0.15F * (ground.plateaus_m + ground.old_ranges_m) +
                                  0.4F * (ground.rifts_m + ground.arcs_m) + ground.forelands_m) /
                                 3000;
    const float craton_myr =
        lerp(600 + 2400 * ramp(0, 1600, setting.inland_km), 350.0F, ramp(0, 0.5F, setting.old_belt));
    const float reworked = ramp(0, 0.5F, ground.activity);
    globe.age_myr[region] =
        continental ? lerp(craton_myr, 20.0F, reworked)
                    : lerp(ground.floor_age_myr, 15.0F, ramp(0, 1000, std::abs(ground.back_arcs_m)));
}

}  // namespace

RegionField<float> raise_landforms(const Skeleton& skeleton, Seed seed, const GlobeParams& params,
                                   const Settings& settings, Globe& globe) {
    const SphereMesh& mesh = globe.mesh;
    const float spacing_km = static_cast<float>(mesh.spacing()) * kKmPerRadian;
    const double finest_km = 1.7 * spacing_km;
    const SphereNoise shore(seed["shore"], {1300, finest_km, 0.62});
    const SphereNoise relief(seed["relief"], {2100, finest_km, 0.62});
    const SphereNoise wiggle(seed["wiggle"], {800, std::max(finest_km, 60.0), 0.5});
    const SphereNoise crags(seed["crags"], {520, finest_km, 0.66, true});
    const SphereNoise folds(seed["folds"], {1700, 2 * finest_km, 0.62, true});
    const Sculptor sculptor(seed["lanes"], spacing_km, static_cast<float>(params.mountains));

    RegionField<float> platform(mesh.size());
    const auto batch = [&](int first, int end) {
        const std::span<const Vec3> points = mesh.centres().subspan(first, end - first);
        std::array<Setting, kBatch> local;
        std::array<Membership, kBatch> members;
        std::array<Vec3, kBatch> sheared;
        for (int i = 0; i < end - first; ++i) {
            const auto taps = skeleton.mesh().stencil(mesh.place(first + i), SphereMesh::Curve::smooth);
            local[i] = interpolate(settings, taps);
            members[i] = find_plate(settings, taps);
            // Rising through the noise with the distance from a range draws its crests out along the range.
            const float across_km = 2.4F * std::clamp(local[i].behind_km, -200.0F, 2200.0F);
            sheared[i] = points[i] * (1 + (across_km + 500 * local[i].old_belt) / kKmPerRadian);
        }
        std::array<std::array<float, kBatch>, 5> noise;
        const Simd simd = skeleton.ctx().simd;
        shore.at(simd, points, noise[0].data());
        relief.at(simd, points, noise[1].data());
        wiggle.at(simd, points, noise[2].data());
        crags.at(simd, points, noise[3].data());
        folds.at(simd, std::span(sheared).first(points.size()), noise[4].data());
        for (int i = 0; i < end - first; ++i) {
            const Ground ground =
                sculptor.at(local[i], {noise[0][i], noise[1][i], noise[2][i], noise[3][i], noise[4][i]});
            record_ground(local[i], ground, first + i, globe);
            record_plate(members[i], local[i], ground, std::max(60.0F, 0.6F * spacing_km), first + i, globe);
            platform[first + i] = ground.platform;
        }
    };
    parallel_bands(skeleton.ctx(), mesh.size(), batch, kBatch);
    return platform;
}

}  // namespace thalweg
