#include "export/runtime_client.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace thalweg {
namespace {

/// Of a lattice inside a rectangle. Among equals, the first.
template <class Score>
Vec2 best_place(const Vec2& from, const Vec2& to, int steps, const Score& score) {
    Vec2 best = from;
    double most = -HUGE_VAL;
    for (int j = 1; j < steps; ++j) {
        for (int i = 1; i < steps; ++i) {
            const Vec2 at{from.x + (to.x - from.x) * i / steps, from.y + (to.y - from.y) * j / steps};
            const double own = score(at);
            if (own <= most) continue;
            most = own;
            best = at;
        }
    }
    return best;
}

}  // namespace

void require(const runtime::Status& status) {
    if (status) return;
    if (status.code() == THALWEG_OUT_OF_MEMORY || status.code() == THALWEG_FAILED)
        throw RunError(status.message());
    throw InputError(status.message());
}

runtime::World open_runtime(const Context& ctx, const std::filesystem::path& folder) {
    runtime::WorldDesc desc;
    desc.simd = THALWEG_SIMD_SCALAR + static_cast<int>(ctx.simd);
    runtime::World world;
    require(world.open(folder.c_str(), desc));
    return world;
}

Vec2 place_to_start(const runtime::World& world) {
    const runtime::Facts facts = world.facts();
    const Vec2 extent_m{facts.width_m, facts.height_m};
    const Vec2 hills_m = best_place({0, 0}, extent_m, 128, [&](const Vec2& at) {
        runtime::Region region;
        require(world.region(at.x, at.y, region));
        return (region.relief_m + 1) * region.land_share * (1.02F - region.land_share);
    });
    constexpr double kReachM = 500;
    constexpr double kAboveSeaM = 15;
    const Vec2 from_m{std::max(hills_m.x - kReachM, 0.0), std::max(hills_m.y - kReachM, 0.0)};
    const Vec2 to_m{std::min(hills_m.x + kReachM, extent_m.x), std::min(hills_m.y + kReachM, extent_m.y)};
    return best_place(from_m, to_m, 24, [&](const Vec2& at) {
        float ground_m = 0;
        require(world.coarse_height(at.x, at.y, ground_m));
        return -std::abs(ground_m - facts.sea_level_m - kAboveSeaM);
    });
}

int first_around(double middle, int count, int all) {
    return std::clamp(static_cast<int>(std::lround(middle - count / 2.0)), 0, all - count);
}

}  // namespace thalweg
