#include "globe/landforms.hpp"

namespace thalweg {
namespace {

/// Follows one plume's volcanoes from the youngest, until the plate ends or they have sunk.
void trace_chain(const Skeleton& skeleton, Seed seed, const PlateMap& map, int chain,
                 std::vector<HotspotVolcano>& volcanoes) {
    Vec3 at = random_direction(seed["plume"]);
    const auto plate_at = [&](Vec3 direction) { return map.plate[skeleton.mesh().region_at(direction)]; };
    const int plate = plate_at(at);
    const Vec3 spin = map.plates[plate].spin;
    // Plates change course, so a chain has a bend, like Hawaii's.
    const Vec3 old_spin = spin + random_direction(seed["old course"]) * (0.8F * spin.length());
    const double bend_myr = seed["bend"].uniform(25, 50);
    const double life_myr = seed["life"].uniform(25, 85);
    const double flux = seed["flux"].uniform(0.65, 1.1);
    double age_myr = 0;
    for (int k = 0; age_myr < life_myr && plate_at(at) == plate; ++k) {
        const Seed own = seed[k];
        const double size = flux * (k == 0 ? 1.0 : own["size"].uniform(0.45, 1.0));
        const double left = 0.42 + 0.58 * math::exp(-age_myr / 22);
        volcanoes.push_back({stepped(at, random_direction(own["aside"]), k == 0 ? 0.0F : 60.0F), chain,
                             static_cast<float>(age_myr), static_cast<float>(7400 * size * left),
                             static_cast<float>(35 + 65 * size)});
        const Vec3 turn = age_myr < bend_myr ? spin : old_spin;
        const double step_myr =
            own["gap"].uniform(50, 210) / std::max(turn.cross(at).length() * kKmPerRadian, 1.0F);
        at = Rotation(turn, step_myr)(at);
        age_myr += step_myr;
    }
}

}  // namespace

void raise_hotspots(const Skeleton& skeleton, Seed seed, const GlobeParams& params, const PlateMap& map,
                    Globe& globe) {
    for (int chain = 0; chain < params.hotspots; ++chain)
        trace_chain(skeleton, seed[chain], map, chain, globe.volcanoes);

    const SphereMesh& mesh = globe.mesh;
    RegionField<float>& added_m = globe.parts.hotspots_m;
    const auto each_within = [&](Vec3 at, float radius_km, const auto& visit) {
        for (const int region : mesh.within(at, radius_km / kKmPerRadian))
            visit(region, km_between(mesh.centre(region), at) / radius_km);
    };
    const float blur_km = 0.8F * static_cast<float>(mesh.spacing()) * kKmPerRadian;
    for (const HotspotVolcano& volcano : globe.volcanoes) {
        // A cone too small for the mesh is spread out, with the same volume.
        const float radius_km = math::hypot(volcano.radius_km, blur_km);
        const float height_m = volcano.height_m * math::square(volcano.radius_km / radius_km);
        const float apron_m = 0.25F * volcano.height_m * std::min(1.0F, 2 * volcano.radius_km / radius_km);
        each_within(volcano.at, 2 * radius_km, [&](int region, float out) {
            const float cone_m =
                0.78F * height_m * math::square(std::max(0.0F, 1 - 1.6F * out)) * (1 + 2.2F * out);
            added_m[region] = std::max(added_m[region], cone_m + apron_m * math::bump(out));
        });
    }
    for (const HotspotVolcano& volcano : globe.volcanoes) {
        if (volcano.age_myr > 0) continue;
        each_within(volcano.at, 650, [&](int region, float out) {
            added_m[region] += 0.13F * volcano.height_m * math::bump(out);
            globe.activity[region] = std::max(globe.activity[region], 0.6F * math::bump(2.5F * out));
            globe.uplift_mm_yr[region] += 0.5F * math::bump(2.5F * out);
        });
    }
    const SphereNoise flanks(seed["flanks"], {220, 2.0 * blur_km, 0.75, true});
    const auto settle = [&](int first, int end) {
        std::vector<int> regions;
        std::vector<Vec3> points;
        for (int region = first; region < end; ++region) {
            if (added_m[region] == 0) continue;
            regions.push_back(region);
            points.push_back(mesh.centre(region));
        }
        std::vector<float> rough(points.size());
        flanks.at(skeleton.ctx().simd, points, rough.data());
        for (std::size_t i = 0; i < regions.size(); ++i) {
            const int region = regions[i];
            added_m[region] *= 1 + 0.1F * rough[i];
            // Less lava gets through shallow, thick crust.
            added_m[region] *=
                math::lerp(0.13F, 1.0F, math::smoothstep(0.0F, -4800.0F, globe.elevation_m[region]));
            globe.elevation_m[region] += added_m[region];
            if (added_m[region] > 1000 && globe.crust[region] == static_cast<std::uint8_t>(Crust::oceanic))
                globe.crust[region] = static_cast<std::uint8_t>(Crust::hotspot);
        }
    };
    parallel_bands(skeleton.ctx(), mesh.size(), settle, 16384);
}

}  // namespace thalweg
