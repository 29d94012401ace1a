#include "chunk/channel.hpp"

namespace thalweg {

bool has_river(const Workbench& bench, Family family) {
    return std::ranges::any_of(bench.context().rivers, [family](const RiverPiece& piece) {
        const auto gap_m = [](float one, float other) {
            return greater(greater(lesser(one, other) - kPlaneSide, -greater(one, other)), 0);
        };
        return piece.from.family == family &&
               math::hypot(gap_m(piece.from.x_m, piece.to.x_m), gap_m(piece.from.y_m, piece.to.y_m)) <
                   sway_m(piece) + greater(piece.from.half_width_m, piece.to.half_width_m);
    });
}

RiverPlanes claimed_river(Workbench& bench, Family family) {
    RiverPlanes river = bench.rivers();
    river.masks = river.masks_of(family);
    std::fill(river.masks, river.masks + bench.first() / kPlaneSide, 0);
    std::fill(river.masks + bench.end() / kPlaneSide, river.masks + kPlaneSide, 0);
    return river;
}

Shape settle(Workbench& bench, const RiverPlanes& river, const Channel& channel) {
    const float* lake_m = bench.lake_m();
    if (lake_m == nullptr) lake_m = bench.plane_of([](Index) { return float{Site::kLakeReachM}; });
    const auto sea_m = static_cast<float>(bench.settings().sea_level_m);
    river.sweep([=, base = bench.base_m()](Index i) {
        const float out_m = channel.out_m[i];
        const float rise_m = channel.level_m[i] + channel.over_m[i] - base[i];
        // No bank runs out into a lake or the sea.
        const float flooded =
            ramp(0.1F, -0.2F, base[i] - sea_m) * ramp(3, 6, river.bank_m[i]) * ramp(0, 0.1F, river.delta[i]);
        const float ashore = ramp(1, 12, river.along_m[i]) * ramp(-2, 4, lake_m[i]) * (1 - flooded);
        const float filled_m = greater(rise_m, 0) * ashore * ramp(kVergeM, 3.5F, out_m);
        const float cut_m = lesser(rise_m, 0) * ramp(2.2F, 0.2F, out_m);
        // Between two rivers the stored trough is left, and makes a pool at their confluence.
        channel.relief_m[i] = (filled_m + cut_m + channel.relief_m[i]) * ramp(0, 1.5F, river.rival_m[i]);
        const float dry_m = pick(flooded > 0.5F, kVergeM, out_m - 4 * ramp(1, 0.5F, ashore));
        channel.level_m[i] = pick(dry_m < 4, channel.level_m[i], kNoWater);
    });
    return {channel.relief_m, channel.coat, channel.level_m};
}

}  // namespace thalweg
