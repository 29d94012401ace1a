#include "core/filters.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <cmath>
#include <limits>

#include "core/hash.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "support/contexts.hpp"

namespace thalweg {
namespace {

/// Values of very different sizes, which would make a running sum drift.
Grid<float> rough(const Frame& frame, int seed) {
    return make_grid({}, frame, [&](int x, int y) {
        const Seed here = Seed(seed)[x][y];
        return static_cast<float>(std::ldexp(here.uniform(-1.0, 1.0), here["size"].between(-40, 10)));
    });
}

Grid<float> turned(const Frame& frame, const Grid<float>& values, int columns) {
    return make_grid({}, frame, [&](int x, int y) { return values(frame.column(x + columns), y); });
}

Frame any_frame(bool wraps) {
    const auto side = rc::gen::resize(100, rc::gen::inRange(1, 22));
    return {*side, *side, 2.0, wraps};
}

TEST(Filters, EqualAWalkOverEveryWindow) {
    EXPECT_TRUE(rc::check([](bool wraps, int seed) {
        const Frame frame = any_frame(wraps);
        const int radius = *rc::gen::inRange(0, 25);
        const Grid<float> values = rough(frame, seed);
        const Grid<float> lows = sliding_min({}, frame, values, radius);
        const Grid<float> highs = sliding_max({}, frame, values, radius);
        const Grid<float> means = box_blur({}, frame, values, radius);
        for (int y = 0; y < frame.height; ++y) {
            for (int x = 0; x < frame.width; ++x) {
                float low = values(x, y);
                float high = low;
                double sum = 0.0;
                for (int row = y - radius; row <= y + radius; ++row) {
                    for (int column = x - radius; column <= x + radius; ++column) {
                        const float value = values(frame.column(column), frame.row(row));
                        low = std::min(low, value);
                        high = std::max(high, value);
                        sum += value;
                    }
                }
                RC_ASSERT(lows(x, y) == low && highs(x, y) == high);
                RC_ASSERT(std::abs(means(x, y) - sum / math::square(2 * radius + 1)) < 1e-4);
            }
        }
    }));
}

TEST(Filters, BlursKeepTheirBitsWhenTheGroundMovesAcrossTheSeam) {
    EXPECT_TRUE(rc::check([](int seed) {
        const Frame frame = any_frame(true);
        const int radius = *rc::gen::inRange(1, 30);
        const int columns = Seed(seed).between(1, frame.width);
        const Grid<float> values = rough(frame, seed);
        const Grid<float> moved = turned(frame, values, columns);
        RC_ASSERT(fingerprint(box_blur({}, frame, moved, radius)) ==
                  fingerprint(turned(frame, box_blur({}, frame, values, radius), columns)));
        RC_ASSERT(fingerprint(gaussian_blur({}, frame, moved, 0.7 * radius)) ==
                  fingerprint(turned(frame, gaussian_blur({}, frame, values, 0.7 * radius), columns)));
    }));
}

TEST(Filters, GaussianSpreadsAPointByItsSigma) {
    const Frame frame{101, 101, 4.0};
    Grid<float> point(frame);
    point(50, 50) = 1.0F;
    for (const double sigma_m : {0.0, 0.5, 3.0, 5.657, 17.0, 50.0}) {
        const Grid<float> spread = gaussian_blur({}, frame, point, sigma_m);
        double mass = 0.0;
        double variance_x = 0.0;
        double variance_y = 0.0;
        for (int y = 0; y < frame.height; ++y) {
            for (int x = 0; x < frame.width; ++x) {
                mass += spread(x, y);
                variance_x += spread(x, y) * math::square((x - 50) * frame.cell_m);
                variance_y += spread(x, y) * math::square((y - 50) * frame.cell_m);
            }
        }
        EXPECT_NEAR(mass, 1.0, 1e-6);
        EXPECT_NEAR(std::sqrt(variance_x), sigma_m, 1e-4);
        EXPECT_NEAR(std::sqrt(variance_y), sigma_m, 1e-4);
        EXPECT_EQ(spread(0, 0), 0.0F);
    }
}

TEST(Filters, LevelGroundStaysLevelAtAnyRadius) {
    for (const bool wraps : {false, true}) {
        const Frame frame{19, 7, 1.0, wraps};
        const Grid<float> level(frame, 123.456F);
        EXPECT_TRUE(box_blur({}, frame, level, 1000) == level);
        EXPECT_TRUE(gaussian_blur({}, frame, level, 2.3) == level);
        EXPECT_TRUE(sliding_max({}, frame, level, std::numeric_limits<int>::max()) == level);
        EXPECT_NEAR(box_blur({}, frame, level, std::numeric_limits<int>::max())(3, 3), 123.456, 1e-3);
        EXPECT_NEAR(gaussian_blur({}, frame, level, 1e300)(3, 3), 123.456, 1e-3);
    }
}

TEST(Filters, GiveTheSameBitsInEveryContext) {
    const Frame frame{150, 140, 1.0, true};
    const Grid<float> values = rough(frame, 1);
    for (const Context& ctx : test::every_context()) {
        EXPECT_TRUE(gaussian_blur(ctx, frame, values, 4.0) == gaussian_blur({}, frame, values, 4.0));
        EXPECT_TRUE(sliding_min(ctx, frame, values, 9) == sliding_min({}, frame, values, 9));
    }
}

}  // namespace
}  // namespace thalweg
