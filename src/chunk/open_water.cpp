// The floors of the sea and of lakes, which keep their stored heights.
#include "chunk/landforms.hpp"

namespace thalweg {
namespace {

/// Ground below the level is under water up to this far behind the shore that the sites know, which is good
/// to a part of their cell. Further in it is a polder, or the valley below a lake.
float sea_margin_m(const Workbench& bench) {
    return lesser(1.5F * static_cast<float>(bench.context().world->sites.cell_m), Site::kSeaReachM / 2.0F);
}
float lake_margin_m(const Workbench& bench) {
    return lesser(0.25F * static_cast<float>(bench.context().world->sites.cell_m), Site::kLakeReachM / 8.0F);
}

constexpr float kFadeM = 3;

bool near_sea(const Workbench& bench) {
    const float reach = (sea_margin_m(bench) + 32) * Site::kSeaSteps;
    return std::ranges::any_of(bench.context().sites,
                               [=](const Site& site) { return static_cast<float>(site.sea) < reach; });
}

bool claim(Workbench& bench, float* claim) {
    const bool sea = near_sea(bench);
    const float* lake_m = bench.lake_m();
    if (!sea && lake_m == nullptr) return false;
    bench.sweep([=](Column i) { claim[i] = kNoClaim; });
    const auto add = [&](const float* inland_m, float margin_m, auto level_m) {
        bench.sweep([=, base = bench.base_m(), slope = bench.slope()](Column i) {
            const float under = (level_m(i) - base[i]) / (0.15F + kFadeM * slope[i]);
            claim[i] = greater(claim[i], lesser(under, (margin_m - inland_m[i]) * (1 / kFadeM)));
        });
    };
    if (sea) {
        add(bench.inland_m(), sea_margin_m(bench),
            [level_m = static_cast<float>(bench.settings().sea_level_m)](Index) { return level_m; });
    }
    if (lake_m != nullptr)
        add(lake_m, lake_margin_m(bench), [level_m = bench.lake_level_m()](Index i) { return level_m[i]; });
    return true;
}

Shape shape(Workbench& bench, const float* /*strength*/) {
    const float* level_m = lay_standing_water(bench, bench.spare_plane());
    const Spread patches = bench.spread(bench.knot_noise({"sea floor", 70, 3}));
    const auto sea_m = static_cast<float>(bench.settings().sea_level_m);
    return {.coat = bench.plane_of([=, base = bench.base_m(), slope = bench.slope()](Column i) {
        // Waves winnow the mud out of the shallows, to a far greater depth in the sea than in a lake.
        const float stirred_m = pick(level_m[i] == sea_m, 20.0F, 0.7F) * (1 + 0.2F * patches[i]);
        const Coat loose = pick(base[i] > level_m[i] - stirred_m, coat(Material::sand, Material::sand, 3),
                                coat(Material::mud, Material::clay, 5));
        const float steep = slope[i] + 0.08F * patches[i];
        return pick(steep > 0.8F, kBareRock,
                    pick(steep > 0.45F, coat(Material::gravel, Material::gravel, 1), loose));
    })};
}

}  // namespace

const Landform kOpenWater{Family::open_water, claim, shape};

float* lay_standing_water(Workbench& bench, float* water_m) {
    if (near_sea(bench)) {
        bench.sweep([=, inland_m = bench.inland_m(), margin_m = sea_margin_m(bench),
                     level_m = static_cast<float>(bench.settings().sea_level_m)](Column i) {
            water_m[i] = pick(inland_m[i] < margin_m, level_m, kNoWater);
        });
    } else {
        bench.sweep([=](Column i) { water_m[i] = kNoWater; });
    }
    if (const float* lake_m = bench.lake_m()) {
        bench.sweep([=, margin_m = lake_margin_m(bench), level_m = bench.lake_level_m()](Column i) {
            water_m[i] = pick(lake_m[i] < margin_m, level_m[i], water_m[i]);
        });
    }
    return water_m;
}

}  // namespace thalweg
