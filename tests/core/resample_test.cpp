#include "core/resample.hpp"

#include <gtest/gtest.h>

#include "core/math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

Grid<float> plane(const Frame& frame) {
    return make_grid(
        {}, frame, [&](int x, int y) { return static_cast<float>(0.1 * frame.x_m(x) - 0.3 * frame.y_m(y)); });
}

TEST(Frame, KeepsItsGroundAtAnotherCellSize) {
    const Frame flat = Frame{1786, 1786, 8}.with_cell(256);
    EXPECT_EQ(flat.width, 57);
    EXPECT_DOUBLE_EQ(flat.extent_x_m(), 14280);
    const Frame round = Frame{1000, 401, 10, true}.with_cell(33);
    EXPECT_EQ(round.width, 303);
    EXPECT_DOUBLE_EQ(round.period_m(), 10000);
    EXPECT_EQ(round.column(-1), 302);
}

TEST(Resample, KeepsAPlaneInPlace) {
    const Frame from{41, 31, 10};
    for (const double cell_m : {3.7, 20.0}) {
        for (const Interpolation kind : {Interpolation::linear, Interpolation::cubic}) {
            const Frame to = from.with_cell(cell_m);
            const Grid<float> moved = resample({}, from, plane(from), to, kind);
            const Grid<float> exact = plane(to);
            EXPECT_NEAR(moved(to.width / 2, to.height / 2), exact(to.width / 2, to.height / 2), 1e-3);
        }
    }
    EXPECT_NEAR(sample_cubic(from, plane(from), 7.25F, 9.5F), 7.25 - 28.5, 1e-4);
    EXPECT_NEAR(sample_linear(from, plane(from), 7.25F, 9.5F), 7.25 - 28.5, 1e-4);
}

TEST(Resample, AveragesWhenItShrinks) {
    const Frame from{81, 81, 1};
    const Grid<float> stripes = make_grid({}, from, [](int x, int) { return static_cast<float>(x % 2); });
    EXPECT_NEAR(resample({}, from, stripes, from.with_cell(4), Interpolation::linear)(10, 10), 0.5, 1e-5);
}

TEST(Resample, ReadsAcrossTheSeam) {
    const Frame from{32, 4, 10, true};
    const auto wave = [](double x_m) { return static_cast<float>(math::sin(2 * math::kPi * x_m / 320)); };
    const Grid<float> values = make_grid({}, from, [&](int x, int) { return wave(from.x_m(x)); });
    const Frame to = from.with_cell(2.5);
    const Grid<float> fine = resample({}, from, values, to, Interpolation::cubic);
    for (int x = 0; x < to.width; ++x) EXPECT_NEAR(fine(x, 2), wave(to.x_m(x)), 1e-3);
    EXPECT_NEAR(sample_cubic(from, values, -0.5F, 1), wave(-5), 1e-3);
}

}  // namespace
}  // namespace thalweg
