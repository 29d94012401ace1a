#include "chunk/patterns.hpp"

namespace thalweg {
namespace {

/// A box with sloping sides and a tilted top, which ends within its radius.
struct Block {
    float x, y;
    /// Along its length and its width, each scaled to reach 1 at a side.
    float long_x, long_y, wide_x, wide_y;
    float height_m, tilt_long, tilt_wide;
};

template <int kSide>
void stamp(const Block& block, int first_row, int end_row, float* plane) {
    const int west =
        std::clamp(static_cast<int>(whole_below(block.x)) - kSide / 2 + 1, 0, kPlaneSide - kSide);
    for (int y = first_row; y < end_row; ++y) {
        const float dy = static_cast<float>(y) - block.y;
        float* row = plane + Index{y} * kPlaneSide + west;
        loops::plain(0, kSide, [=](Index i) {
            const float dx = static_cast<float>(west + static_cast<int>(i)) - block.x;
            const float u = dx * block.long_x + dy * block.long_y;
            const float v = dx * block.wide_x + dy * block.wide_y;
            // Its corners are knocked off.
            const float out = greater(greater(std::abs(u), std::abs(v)), 0.72F * (std::abs(u) + std::abs(v)));
            const float top = 1 + block.tilt_long * u + block.tilt_wide * v;
            row[i] = greater(row[i], block.height_m * lesser(top, 2.6F * (1 - out)));
        });
    }
}

}  // namespace

void mask_rows(const Workbench& bench, const float* plane, std::int32_t* masks) {
    static constexpr auto kBits = [] {
        std::array<std::int32_t, kPlaneSide> bits{};
        for (int i = 0; i < kPlaneSide; ++i) bits[i] = 1 << (i / RiverPlanes::kBlock);
        return bits;
    }();
    vector_for(bench.simd(), bench.first() / kPlaneSide, bench.end() / kPlaneSide, [=](Index row) {
        std::int32_t mask = 0;
        for (Index i = 0; i < kPlaneSide; ++i) mask |= pick(plane[row * kPlaneSide + i] > 0, kBits[i], 0);
        masks[row] = mask;
    });
}

float* lay_blocks(Workbench& bench, const Blocks& blocks) {
    float* plane = bench.spare_plane();
    std::fill(plane + bench.first(), plane + bench.end(), 0.0F);
    const auto joints = static_cast<float>(bench.seed()["joints"].unit());
    const auto lay = [&](const Spot& spot) {
        const float size = spot.unit(1);
        const float radius_m = math::lerp(blocks.radius_m.lo, blocks.radius_m.hi, size * size * size);
        const int first_row =
            static_cast<int>(std::max<Index>(floored(spot.y - radius_m), bench.first() / kPlaneSide));
        const int end_row =
            static_cast<int>(std::min<Index>(floored(spot.y + radius_m) + 1, bench.end() / kPlaneSide));
        if (first_row >= end_row) return;
        if (blocks.wanted != nullptr) {
            const auto run = [](float x) {
                return static_cast<int>(held(x, 0, kPlaneSide - 1)) / RiverPlanes::kBlock;
            };
            std::int32_t wanted = 0;
            for (int row = first_row; row < end_row; ++row) wanted |= blocks.wanted[row];
            if ((wanted & ((2 << run(spot.x + radius_m)) - (1 << run(spot.x - radius_m)))) == 0) return;
        }
        const float turns = joints + 0.25F * blocks.disorder * spot.either(2);
        // The corners reach 1.08 times as far as the ends.
        const float east = 1.1F * sine_of_turns(turns + 0.25F) / radius_m;
        const float south = 1.1F * sine_of_turns(turns) / radius_m;
        const float narrow = 1 + 0.6F * spot.unit(3);
        const Block block{spot.x,
                          spot.y,
                          east,
                          south,
                          -south * narrow,
                          east * narrow,
                          blocks.height * radius_m * (0.6F + 0.8F * spot.unit(4)),
                          0.6F * spot.either(5),
                          0.5F * spot.either(6)};
        if (radius_m < 3.9F) {
            stamp<8>(block, first_row, end_row, plane);
        } else {
            stamp<16>(block, first_row, end_row, plane);
        }
    };
    vector_for(bench.simd(), 0, 1, [&](Index) {
        for_spots(bench, blocks.purpose, blocks.cell_m, blocks.radius_m.hi, blocks.share, lay);
    });
    return plane;
}

// Each column slides along the fall line to a nearby contour, and reads the noise there. Two sets of
// contours, staggered, hide each other's joins.
float* streaks(Workbench& bench, const Texture& texture, float fall_m) {
    const auto run = [&](Trait along) {
        return bench.spread(bench.knots_of([fall_m, own = bench.knots(along), x = bench.knots(Trait::fall_x),
                                            y = bench.knots(Trait::fall_y)](Index i) {
            return fall_m * own[i] / (x[i] * x[i] + y[i] * y[i] + 0.03F);
        }));
    };
    const float* run_x = run(Trait::fall_x);
    const float* run_y = run(Trait::fall_y);
    const float* base = bench.base_m();
    const float per_m = 1 / fall_m;
    float* at_x = bench.spare_plane();
    float* at_y = bench.spare_plane();
    const auto read = [&](float stagger) {
        bench.sweep([=, x = bench.x_m(), y = bench.y_m()](Index i) {
            const float above = fraction(base[i] * per_m + stagger) - 0.5F;
            at_x[i] = x[i] + above * run_x[i];
            at_y[i] = y[i] + above * run_y[i];
        });
        return bench.noise(texture, at_x, at_y);
    };
    float* first = read(0);
    const float* second = read(0.5F);
    bench.sweep([=](Index i) {
        const float share = ramp(0, 0.5F, std::abs(fraction(base[i] * per_m) - 0.5F));
        first[i] = math::lerp(first[i], second[i], share) * (1 + 1.5F * share * (1 - share));
    });
    return first;
}

}  // namespace thalweg
