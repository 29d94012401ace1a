#include "chunk/channel.hpp"

namespace thalweg {
namespace {

/// By the sea, a river's verge is as bare as the beach beside it.
void bare_strand(Workbench& bench, Coat* coats) {
    if (bench.least(bench.knots(Trait::sea_m)) > 50) return;
    bench.sweep([=, base = bench.base_m(), inland_m = bench.inland_m(), fray = bench.fray(),
                 sea_m = static_cast<float>(bench.settings().sea_level_m)](Column i) {
        const float reach_m = greater(inland_m[i], 9 * (base[i] - sea_m)) + 2 * held(fray[i], -2, 2);
        const bool green = (coats[i] & 0xff) == static_cast<Coat>(kTurf);
        coats[i] =
            pick(reach_m < pick(green, 21.0F, -2.0F), coat(Material::sand, Material::sand, 3), coats[i]);
    });
}

/// A spare plane: 1 where a river needs banks, and 0 where it has come level with the sea or a lake.
const float* banking(Workbench& bench, const RiverPlanes& river) {
    const auto sea_m = static_cast<float>(bench.settings().sea_level_m);
    const auto upstream = [=](Index i, float over_lake_m) {
        const float over_m = lesser(std::abs(river.level_m[i] - sea_m), over_lake_m);
        return ramp(1, 12, river.along_m[i] + 14 * ramp(0.2F, 0.8F, over_m));
    };
    float* banked = bench.spare_plane();
    const float* lake_m = bench.lake_m();
    if (lake_m == nullptr) {
        bench.sweep([=](Column i) { banked[i] = upstream(i, 1); });
        return banked;
    }
    bench.sweep([=, lake_level_m = bench.lake_level_m()](Column i) {
        const float over_m = std::abs(river.level_m[i] - lake_level_m[i]);
        // The sites know a narrow lake only roughly, so a river at its level leaves it more room.
        const float room_m = 14 * ramp(0.25F, 0.05F, over_m);
        banked[i] = upstream(i, over_m + ramp(30, 40, lake_m[i])) * ramp(-2, 4, lake_m[i] - room_m);
    });
    return banked;
}

/// Whether a piece of `family` has sway over any column.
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

}  // namespace

bool focus_on_river(Workbench& bench, Family family) {
    if (!has_river(bench, family)) return false;
    bench.focus_on(bench.focus().with(bench.simd(), bench.rivers().family, static_cast<int>(family)));
    return !bench.focus().empty();
}

Shape settle(Workbench& bench, const RiverPlanes& river, const Channel& channel) {
    const auto sea_m = static_cast<float>(bench.settings().sea_level_m);
    const float* banked = banking(bench, river);
    bench.sweep([=, base = bench.base_m()](Column i) {
        const float out_m = channel.out_m[i];
        const float rise_m = channel.level_m[i] + channel.over_m[i] - base[i];
        // No bank runs out into a lake or the sea.
        const float flooded =
            ramp(0.1F, -0.2F, base[i] - sea_m) * ramp(3, 6, river.bank_m[i]) * ramp(0, 0.1F, river.delta[i]);
        const float upstream = banked[i];
        const float ashore = upstream * (1 - flooded);
        const float filled_m = greater(rise_m, 0) * ashore * ramp(kVergeM, 3.5F, out_m);
        // And a sill at the mouth is washed out.
        const float over_m = base[i] - channel.level_m[i];
        const float washed_m =
            (over_m + 0.15F) * ramp(0.6F, 0.25F, over_m) * (1 - upstream) * ramp(12, 6, river.bank_m[i]);
        const float cut_m = lesser(lesser(rise_m, 0) * ramp(2.2F, 0.2F, out_m), -washed_m);
        // Between two rivers the stored trough is left, and makes a pool at their confluence.
        channel.relief_m[i] =
            (filled_m + cut_m + ashore * channel.relief_m[i]) * ramp(0, 1.5F, river.rival_m[i]);
        const float dry_m = pick(flooded > 0.5F, kVergeM, out_m - 4 * ramp(1, 0.5F, ashore));
        channel.level_m[i] = pick(dry_m < 4, channel.level_m[i], kNoWater);
    });
    bare_strand(bench, channel.coat);
    return {channel.relief_m, channel.coat, channel.level_m};
}

}  // namespace thalweg
