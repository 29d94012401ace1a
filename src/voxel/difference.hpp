// What live erosion has done, as a sparse difference from the base ground on squares of 8 m.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "core/frame.hpp"
#include "core/rounding.hpp"
#include "core/vec2.hpp"
#include "detail/window.hpp"

namespace thalweg::voxel {

constexpr double kSquareM = 8;
/// Ground moves in whole grains, so that none is lost to rounding.
constexpr float kGrainM = 0x1p-16F;
/// Squares along a tile.
constexpr int kTileSide = 32;

/// Orders by row, then by column, where neither is negative.
constexpr std::uint64_t key_of(int x, int y) {
    return std::uint64_t{static_cast<std::uint32_t>(y)} << 32U | static_cast<std::uint32_t>(x);
}

template <class Visit>
void for_each_in(const SampleWindow& window, const Visit& visit) {
    for (int y = window.y; y < window.y + window.height; ++y) {
        for (int x = window.x; x < window.x + window.width; ++x) visit(x, y);
    }
}

/// Where a place lies along one axis: its square, and the weights of that and its two neighbours. They are
/// those of a quadratic B-spline, so the ground has no crease, and errs by no more than the squares do.
struct Blend {
    int square = 0;
    std::array<float, 3> weights{};

    Blend() = default;
    explicit Blend(double squares) : square(floor_int(squares + 0.5)) {
        const auto t = static_cast<float>(squares - square);
        weights = {0.5F * (0.5F - t) * (0.5F - t), 0.75F - t * t, 0.5F * (0.5F + t) * (0.5F + t)};
    }
};

/// In metres. `middle` is the place's own square, among rows that are `stride` apart.
inline float blended_m(const std::int32_t* middle, std::ptrdiff_t stride, const Blend& x, const Blend& y) {
    const auto down = [&](int i) {
        return y.weights[0] * static_cast<float>(middle[i - stride]) +
               y.weights[1] * static_cast<float>(middle[i]) +
               y.weights[2] * static_cast<float>(middle[i + stride]);
    };
    return kGrainM * (x.weights[0] * down(-1) + x.weights[1] * down(0) + x.weights[2] * down(1));
}

/// Square (i, j) is centred on (8 i, 8 j) metres. A cylinder has a whole number of them, a hair off 8 m.
struct Squares {
    int across = 1;
    int down = 1;
    double period_m = 0;
    double per_metre_x = 1 / kSquareM;

    Squares() = default;
    explicit Squares(const Frame& world);

    bool wraps() const { return period_m > 0; }
    int wrapped(int x) const { return wraps() ? x - floor_div(x, across) * across : x; }
    /// For an `x` that is wrapped.
    bool holds(int x, int y) const { return x >= 0 && y >= 0 && x < across && y < down; }
    Blend along_x(double x_m) const { return Blend(x_m * per_metre_x); }
    static Blend along_y(double y_m) { return Blend(y_m / kSquareM); }
    Vec2 middle_m(int x, int y) const { return {x / per_metre_x, y * kSquareM}; }
    /// The squares that the places of a rectangle lie in, and `margin` more all round.
    SampleWindow under(Vec2 least_m, Vec2 most_m, int margin) const;
};

/// It never changes once it is shared, and shares its unchanged tiles with the one before.
struct Difference {
    using Tile = std::array<std::int32_t, std::size_t{kTileSide} * kTileSide>;
    using Index = std::unordered_map<std::uint64_t, std::uint32_t>;

    Squares squares;
    /// From the `key_of` a tile to its place in `tiles`.
    std::shared_ptr<const Index> index = std::make_shared<Index>();
    /// Null where nothing has moved.
    std::vector<std::shared_ptr<const Tile>> tiles;

    /// In grains, row by row. On a cylinder x repeats; past any other edge the last squares go on.
    void read(const SampleWindow& window, std::int32_t* out) const;
    float at_m(Vec2 place) const;
    /// `out[j * stride + i]` is `at_m` of `first_m` plus (i, j) times `step_m`.
    void sample(Vec2 first_m, double step_m, int width, int height, float* out, std::size_t stride) const;

    /// A copy in which each square of `window` that is in the world has risen by its item of `grains`.
    Difference raised(const SampleWindow& window, const std::vector<std::int32_t>& grains) const;
};

}  // namespace thalweg::voxel
