// The river families. So far each has a channel, water and a bed, and no relief.
#include "chunk/landforms.hpp"

namespace thalweg {
namespace {

template <Family kFamily>
bool claim(Workbench& bench, float* claim) {
    if (!bench.has_river(kFamily)) return false;
    const std::int32_t* family =
        bench.river_integers([](const RiverPiece& piece) { return piece.from.family; });
    bench.sweep([=, bank_m = bench.rivers().bank_m, fray = bench.fray()](Index i) {
        const float near = (4 + 0.5F * held(fray[i], -2, 2) - bank_m[i]) * 0.5F;
        claim[i] = pick(family[i] == static_cast<int>(kFamily), near, kNoClaim);
    });
    return true;
}

template <Material kBed>
Shape shape(Workbench& bench, const float* /*strength*/) {
    const float* bank_m = bench.rivers().bank_m;
    const float* level_m = bench.river(&RiverNode::level_m);
    return {.coat = bench.plane_of([=](Index i) {
                return pick(bank_m[i] < 1, coat(kBed, Material::gravel, 2), coat(kTurf, Material::soil, 2));
            }),
            .water_m = bench.plane_of([=](Index i) { return pick(bank_m[i] < 0.5F, level_m[i], kNoWater); })};
}

}  // namespace

const Landform kMeanderingRiver{Family::meandering_river, claim<Family::meandering_river>,
                                shape<Material::mud>};
const Landform kBraidedRiver{Family::braided_river, claim<Family::braided_river>, shape<Material::gravel>};
const Landform kMountainStream{Family::mountain_stream, claim<Family::mountain_stream>,
                               shape<Material::cobbles>};

}  // namespace thalweg
