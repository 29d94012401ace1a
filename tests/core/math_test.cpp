#include "core/math.hpp"

#include <gtest/gtest.h>

#include "core/array_math.hpp"
#include "core/hash.hpp"

namespace thalweg {
namespace {

TEST(Math, AgreesWithTheCLibrary) {
    for (int i = 0; i < 5000; ++i) {
        const double x = Seed(1)[i].uniform(-60, 60);
        const double y = Seed(2)[i].uniform(-3, 3);
        EXPECT_NEAR(math::exp(x) / std::exp(x), 1, 1e-13);
        EXPECT_NEAR(math::log(std::exp(x)), x, 1e-13);
        EXPECT_NEAR(math::pow(std::abs(x), y) / std::pow(std::abs(x), y), 1, 1e-13);
        EXPECT_NEAR(math::sin(x), std::sin(x), 1e-14);
        EXPECT_NEAR(math::cos(x), std::cos(x), 1e-14);
        EXPECT_NEAR(math::tanh(y), std::tanh(y), 1e-14);
        EXPECT_NEAR(math::atan2(y, x), std::atan2(y, x), 1e-14);
    }
}

TEST(Math, HandlesItsEdges) {
    EXPECT_EQ(math::exp(0), 1);
    EXPECT_EQ(math::exp(-1e9), 0);
    EXPECT_EQ(math::log(1), 0);
    EXPECT_EQ(math::pow(0, 2), 0);
    EXPECT_EQ(math::pow(0, 0), 1);
    EXPECT_EQ(math::atan2(0, 0), 0);
}

TEST(ArrayMath, IsAccurateAndTheSameAtEveryWidth) {
    std::vector<float> inputs(1003);
    for (int i = 0; i < 1003; ++i) inputs[i] = static_cast<float>(Seed(3)[i].uniform(0.001, 20));
    std::vector<float> first;
    for (const Simd level : supported_simd_levels()) {
        std::vector<float> values = inputs;
        exp_each(level, values);
        pow_each(level, values, -0.4F);
        for (std::size_t i = 0; i < values.size(); ++i)
            EXPECT_NEAR(values[i] / std::exp(-0.4 * inputs[i]), 1, 5e-6);
        if (first.empty()) first = values;
        EXPECT_EQ(values, first) << simd_name(level);
    }
}

TEST(Seed, SeparatesPurposesAndIds) {
    EXPECT_NE(Seed(7)["a"].bits(), Seed(7)["b"].bits());
    EXPECT_NE(Seed(7)[1][2].bits(), Seed(7)[2][1].bits());
    double sum = 0;
    for (int i = 0; i < 10000; ++i) sum += Seed(-5)[i].unit();
    EXPECT_NEAR(sum / 10000, 0.5, 0.01);
}

}  // namespace
}  // namespace thalweg
