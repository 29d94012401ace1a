#include "tectonics/block.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "erosion/drainage.hpp"
#include "erosion/solver.hpp"
#include "support/forcing.hpp"

namespace thalweg {
namespace {

// What `bench/run peer` prints for fastscapelib-fortran 2.8.4 on the same problem.
constexpr double kPeerMeanM = 48.68;
constexpr double kPeerConcavity = 0.393;
constexpr double kPeerSlopeAtOneHectare = 0.0754;

TEST(Block, AgreesWithThePeerOnMeanHeightAndTheSlopeAreaLine) {
    const Frame frame{1025, 1025, 8};
    const FluvialParams params{.steps = 200,
                               .diffusion_m2_yr = 0.005,
                               .receivers = 1,
                               .hillslope_area_m2 = 0,
                               .max_slope_deg = 90,
                               .deposition = 0,
                               .grade = 0,
                               .levels = 1};
    const Landscape block = erode({}, frame, *make_block(0.25, Seed(7)), params, Seed(7));
    EXPECT_NEAR(test::mean(block.height_m) / kPeerMeanM, 1, 0.05);

    // A least-squares line through log slope against log hectares, over cells that drain one or more.
    const Drainage drainage = trace_drainage({}, frame, block.height_m, block.forcing.land);
    double n = 0;
    double sx = 0;
    double sy = 0;
    double sxx = 0;
    double sxy = 0;
    for (int y = 1; y < 1024; ++y) {
        for (int x = 1; x < 1024; ++x) {
            if (drainage.area_m2(x, y) < 1e4) continue;
            const int d = drainage.direction(x, y);
            const double drop_m = block.height_m(x, y) - block.height_m(x + kStepX[d], y + kStepY[d]);
            const double area = math::log(drainage.area_m2(x, y) / 1e4);
            const double slope = math::log(drop_m / (8 * step_length(d)));
            n += 1;
            sx += area;
            sy += slope;
            sxx += area * area;
            sxy += area * slope;
        }
    }
    const double gradient = (n * sxy - sx * sy) / (n * sxx - sx * sx);
    EXPECT_NEAR(-gradient, kPeerConcavity, 0.04);
    // Ours is 16 % steeper there. The two treat creep into a channel one cell wide differently: the peer
    // after erosion, on five points, and we within the same step, on nine.
    EXPECT_NEAR(math::exp((sy - gradient * sx) / n) / kPeerSlopeAtOneHectare, 1, 0.2);
}

}  // namespace
}  // namespace thalweg
