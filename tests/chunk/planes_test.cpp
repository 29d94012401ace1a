// The vector loops of a chunk against the plain sums that they stand for, at every SIMD level.
#include <gtest/gtest.h>

#include "chunk/nearest_rivers.hpp"
#include "core/hash.hpp"
#include "core/math.hpp"

namespace thalweg {
namespace {

float value_at(Index i) {
    return static_cast<float>(Seed(i).uniform(-9, 9));
}

// Each spacing takes another way through the kernel, at one level or another.
TEST(Planes, AreInterpolatedFromLatticesOfAnySpacing) {
    const Places places = Places::of_plane(-128, 0);
    for (const double cell_m : {0.25, 0.9, 1.0, 2.0, 3.3, 500.0}) {
        for (const Simd simd : supported_simd_levels()) {
            Taps taps;
            taps.set(simd, places, Spacing::about(cell_m), Cubic::through);
            Slab<float> room;
            float* values = room.at_least(Index{taps.lines} * taps.lines);
            for (int i = 0; i < taps.lines * taps.lines; ++i) values[i] = value_at(i);
            Slab<float> spare;
            std::vector<float> plane(kPlaneSize);
            interpolate_plane(simd, taps, taps, values, taps.lines, spare, plane.data());

            const auto weights = [&](int i) { return Weights{taps.before[i], taps.next[i], taps.beyond[i]}; };
            for (int i = 0; i < kPlaneSize; ++i) {
                const int x = i % kPlaneSide;
                const int y = i / kPlaneSide;
                std::array<float, 4> rows{};
                for (Index k = 0; k < 4; ++k)
                    rows[k] = weights(x).blend(values + (taps.start[y] + k) * taps.lines + taps.start[x], 1);
                ASSERT_EQ(plane[i], weights(y).blend(rows.data(), 1))
                    << cell_m << ' ' << simd_name(simd) << ' ' << i;
            }
        }
    }
}

/// Three rivers that cross one another, in more pieces than one word has bits.
std::vector<RiverPiece> tangle() {
    std::vector<RiverPiece> pieces;
    for (int river = 0; river < 3; ++river) {
        const auto node = [&](int k) {
            const auto snapped = [](double m) { return static_cast<float>(std::round(m * 128) / 128); };
            return RiverNode{.x_m = snapped(3.0 * k - 9),
                             .y_m = snapped(8 + 9 * math::sin(0.3 * k + 2 * river)),
                             .level_m = static_cast<float>(100 * river + k),
                             .half_width_m = static_cast<float>(1 + river + 0.1 * (k % 3)),
                             .seed = static_cast<std::uint16_t>(river),
                             .family = Family::meandering_river};
        };
        for (int k = 0; k < 30; ++k) pieces.push_back({node(k), node(k + 1), 1, 0, 1, 0});
    }
    return pieces;
}

float bank_m(const RiverPiece& piece, int column, int row) {
    const float x = static_cast<float>(column) - piece.from.x_m;
    const float y = static_cast<float>(row) - piece.from.y_m;
    const float dx = piece.to.x_m - piece.from.x_m;
    const float dy = piece.to.y_m - piece.from.y_m;
    const float t = std::clamp((x * dx + y * dy) * (1 / (dx * dx + dy * dy)), 0.0F, 1.0F);
    return math::hypot(x - t * dx, y - t * dy) -
           math::lerp(piece.from.half_width_m, piece.to.half_width_m, t);
}

TEST(NearestRivers, AreThoseThatTryingEveryPieceFinds) {
    const std::vector<RiverPiece> pieces = tangle();
    for (const Simd simd : supported_simd_levels()) {
        RiverFinder finder;
        const RiverPlanes river = finder.find(simd, pieces);
        finder.find_far_banks(simd);
        int far = 0;
        for (int i = 0; i < kPlaneSize; ++i) {
            const auto to_bank = [i](const RiverPiece& piece) {
                return bank_m(piece, i % kPlaneSide, i / kPlaneSide);
            };
            const auto nearest = std::ranges::min_element(pieces, {}, to_bank);
            ASSERT_EQ(river.bank_m[i], to_bank(*nearest)) << simd_name(simd) << ' ' << i;
            if (river.family[i] == 0) {
                ASSERT_GT(river.bank_m[i], sway_m(*nearest));
                ++far;
                continue;
            }
            ASSERT_EQ(river.piece[i], nearest - pieces.begin());
            ASSERT_EQ(river.level_m[i],
                      math::lerp(nearest->from.level_m, nearest->to.level_m, river.share[i]));
            float rival_m = kRivalM;
            for (const RiverPiece& piece : pieces) {
                if (piece.from.seed != nearest->from.seed)
                    rival_m = std::min(rival_m, to_bank(piece) - river.bank_m[i]);
            }
            ASSERT_EQ(river.rival_m[i], rival_m);
        }
        EXPECT_GT(far, 500);
        EXPECT_LT(far, kPlaneSize / 2);
    }
}

}  // namespace
}  // namespace thalweg
