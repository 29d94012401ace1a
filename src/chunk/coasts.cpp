// The coast families. So far each has a strip of the shore and a material, and no relief.
#include "chunk/landforms.hpp"

namespace thalweg {
namespace {

/// Claims a strip along the shore where `suits(knot)` is above 0.
template <class Suits>
bool claim_strip(Workbench& bench, float* claim, const Suits& suits) {
    const float* sea_m = bench.knots(Trait::sea_m);
    const float* knots =
        bench.knots_of([=](Index i) { return lesser(suits(i), (30 - std::abs(sea_m[i])) * 0.2F); });
    if (Workbench::most(knots) <= kNoClaim) return false;
    bench.spread(knots, claim);
    return true;
}

bool claim_fjord(Workbench& bench, float* claim) {
    return claim_strip(
        bench, claim,
        [prevails = bench.prevalence(Family::fjord_wall), high_m = bench.knots(Trait::backshore_m)](Index i) {
            return lesser(30 * (prevails[i] - 0.3F), (high_m[i] - 70) * 0.2F);
        });
}

bool claim_cliff(Workbench& bench, float* claim) {
    return claim_strip(bench, claim,
                       [cliff_m = bench.knots(Trait::cliff_m)](Index i) { return cliff_m[i] - 8; });
}

bool claim_beach(Workbench& bench, float* claim) {
    return claim_strip(bench, claim,
                       [cliff_m = bench.knots(Trait::cliff_m)](Index i) { return 9 - cliff_m[i]; });
}

template <Coat kCoat>
Shape shape(Workbench& bench, const float* /*strength*/) {
    return {.coat = bench.plane_of([](Index) { return kCoat; })};
}

}  // namespace

const Landform kFjordWall{Family::fjord_wall, claim_fjord, shape<kBareRock>};
const Landform kCliffCoast{Family::cliff_coast, claim_cliff, shape<kBareRock>};
const Landform kBeach{Family::beach, claim_beach, shape<coat(Material::sand, Material::sand, 3)>};

}  // namespace thalweg
