#pragma once

#include <cmath>
#include <functional>

#include "core/parallel.hpp"
#include "erosion/direction.hpp"
#include "erosion/forcing.hpp"

namespace thalweg::test {

/// Forcing given as functions of world position.
struct FormulaForcing final : Forcing {
    using Field = std::function<double(double x_m, double y_m)>;
    Field land = [](double, double) { return 1.0; };
    Field uplift_mm_yr = [](double, double) { return 1.0; };
    Field erodibility = [](double, double) { return 1.0; };
    Field start_m = [](double, double) { return 0.0; };

    static Grid<float> draw(const Frame& frame, const Field& field) {
        return make_grid({}, frame,
                         [&](int x, int y) { return static_cast<float>(field(frame.x_m(x), frame.y_m(y))); });
    }
    ForcingGrids sample(const Context& ctx, const Frame& frame) const override {
        const Grid<float> shore = draw(frame, land);
        return {make_mask(ctx, frame, [&](std::size_t i) { return shore[i] > 0; }), draw(frame, uplift_mm_yr),
                draw(frame, erodibility)};
    }
    Grid<float> initial_height_m(const Context& /*ctx*/, const Frame& frame) const override {
        return draw(frame, [&](double x, double y) { return land(x, y) > 0 ? start_m(x, y) : 0.0; });
    }
    Grid<float> sea_depth_m(const Context& /*ctx*/, const Frame& frame) const override {
        return Grid<float>(frame);
    }
};

/// Land cells off the edge that have no lower neighbour, or are not a number.
inline int count_pits(const Frame& frame, const Grid<float>& height_m, const Mask& land) {
    int pits = 0;
    for (int y = 0; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (land(x, y) == 0 || frame.on_edge(x, y)) continue;
            bool drains = false;
            for (int d = 0; d < 8; ++d)
                drains |= height_m(frame.column(x + kStepX[d]), y + kStepY[d]) < height_m(x, y);
            pits += drains ? 0 : 1;
        }
    }
    return pits;
}

inline double mean(const Grid<float>& values) {
    double sum = 0;
    for (const float value : values) sum += value;
    return sum / static_cast<double>(values.size());
}

inline double correlation(const Grid<float>& a, const Grid<float>& b) {
    const double mean_a = mean(a);
    const double mean_b = mean(b);
    double ab = 0;
    double aa = 0;
    double bb = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        ab += (a[i] - mean_a) * (b[i] - mean_b);
        aa += (a[i] - mean_a) * (a[i] - mean_a);
        bb += (b[i] - mean_b) * (b[i] - mean_b);
    }
    return ab / std::sqrt(aa * bb);
}

/// `grid` with its columns moved `shift` east, round a cylinder.
template <class T>
Grid<T> rolled(const Grid<T>& grid, int shift) {
    Grid<T> moved(grid.width(), grid.height());
    for (int y = 0; y < grid.height(); ++y) {
        for (int x = 0; x < grid.width(); ++x) moved((x + shift) % grid.width(), y) = grid(x, y);
    }
    return moved;
}

}  // namespace thalweg::test
