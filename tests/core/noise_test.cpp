#include "core/noise.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/contexts.hpp"

namespace thalweg {
namespace {

TEST(Noise, HasUnitDeviationAndItsStatedWavelength) {
    const Frame frame{600, 600, 10};
    const Grid<float> values = Noise(Seed(3), {.wavelength_m = 200}).grid({}, frame);
    double sum = 0;
    double squares = 0;
    int crossings = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        sum += values[i];
        squares += values[i] * values[i];
        crossings += (values[i] > 0) != (values[i - 1] > 0) ? 1 : 0;
    }
    const auto count = static_cast<double>(values.size());
    EXPECT_NEAR(sum / count, 0, 0.02);
    EXPECT_NEAR(std::sqrt(squares / count), 1, 0.05);
    EXPECT_NEAR(2 * count * frame.cell_m / crossings, 200, 15);
}

TEST(Noise, RepeatsRoundACylinderAndNowhereElse) {
    const Noise wrapped(Seed(3), {700, 4, 0.5, 10000});
    const Noise flat(Seed(3), {700, 4, 0.5});
    double flat_difference = 0;
    for (int i = 0; i < 200; ++i) {
        const double x = 37.0 * i - 2000;
        const double y = 91.0 * i - 5000;
        EXPECT_NEAR(wrapped.at(x, y), wrapped.at(x + 10000, y), 1e-3);
        flat_difference += std::abs(flat.at(x, y) - flat.at(x + 10000, y));
    }
    EXPECT_GT(flat_difference / 200, 0.7);
}

TEST(Noise, IsTheSameInEveryContextAndWindow) {
    const Noise noise(Seed(9), {90, 3});
    const Frame frame{77, 70, 8};
    const Grid<float> whole = noise.grid({nullptr, Simd::scalar}, frame);
    for (const Context& ctx : test::every_context())
        EXPECT_TRUE(noise.grid(ctx, frame) == whole) << test::describe(ctx);
    const Grid<float> window = noise.grid({}, {20, 5, 8, false, 13 * 8, 40 * 8});
    for (int x = 0; x < 20; ++x) EXPECT_EQ(window(x, 3), whole(13 + x, 43));
}

}  // namespace
}  // namespace thalweg
