// A scene's patches, laid on the pixels of one picture. The cost follows the pixels, whatever the size of the
// world.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "studio/scene.hpp"

namespace thalweg::studio {

enum class Sampling : std::uint8_t {
    smooth,
    /// For 0 and 1: the steps between cells are rounded off.
    outline,
    /// For what must not overshoot.
    linear
};

class SceneWindow {
public:
    /// At most `side` pixels along the longer side.
    SceneWindow(const Context& ctx, const Scene& scene, const Area& area, int side);

    /// Absolute, and NaN at sea.
    Grid<float> heights_m() const;

protected:
    /// `value(x, y)` of `frame`'s samples, on `to`. Of many samples to a pixel it reads about two each way.
    template <class Value>
    Grid<float> sample(const Frame& frame, const Frame& to, Sampling sampling, const Value& value) const {
        constexpr int kHalo = 4;
        const int stride = std::max(1, static_cast<int>(std::lround(to.cell_m / frame.cell_m / 1.4)));
        const double cell_m = frame.cell_m * stride;
        const auto first_of = [&](double offset_m) {
            return (static_cast<int>(std::floor(offset_m / cell_m)) - kHalo) * stride;
        };
        const int first_x = first_of(to.origin_x_m - frame.origin_x_m);
        const int first_y = first_of(to.origin_y_m - frame.origin_y_m);
        const auto count = [&](int size) {
            return static_cast<int>(size * to.cell_m / cell_m) + 2 * kHalo + 2;
        };
        const Frame part{count(to.width), count(to.height),   cell_m,
                         false,           frame.x_m(first_x), frame.y_m(first_y)};
        std::vector<int> columns(part.width);
        for (int x = 0; x < part.width; ++x) columns[x] = frame.column(first_x + x * stride);
        Grid<float> values = make_grid(ctx_, part, [&](int x, int y) {
            return static_cast<float>(value(columns[x], frame.row(first_y + y * stride)));
        });
        const bool enlarges = to.cell_m < cell_m;
        if (sampling == Sampling::outline && enlarges)
            values = gaussian_blur(ctx_, part, values, 0.75 * cell_m);
        return resample(
            ctx_, part, values, to,
            enlarges && sampling != Sampling::linear ? Interpolation::cubic : Interpolation::linear);
    }

    Grid<float> field(const Frame& frame, const Grid<float>& values) const {
        return sample(frame, pixels_, Sampling::linear, [&](int x, int y) { return values(x, y); });
    }

    /// `by_class` at each pixel.
    template <class Table>
    Grid<float> class_cover(const Table& by_class) const {
        const Placed<std::uint8_t>& classes = *scene_.classes;
        return sample(classes.frame, pixels_, Sampling::outline,
                      [&](int x, int y) { return by_class[classes.values(x, y)]; });
    }

    /// At each pixel, what `read(patch, spot)` gives for the patch that shows there.
    template <class T, class Read>
    Grid<T> from_owners(const Read& read) const {
        Grid<T> all(pixels_);
        for (std::uint32_t number = 0; number < scene_.patches.size(); ++number) {
            const Patch& patch = *scene_.patches[number].patch;
            for (const Spot& spot : spots(patch)) {
                const Grid<T> values = read(patch, spot.pixels);
                for_each_pixel(spot, [&](std::size_t i, std::size_t own) {
                    if (owner_[i] == number) all[i] = values[own];
                });
            }
        }
        return all;
    }

    /// The rivers and lakes of each patch, where it shows.
    Waters visible_waters(double least_km2) const;

    const Context& ctx_;
    const Scene& scene_;
    Frame pixels_;
    Grid<float> surface_m_, depth_m_;
    /// The share of each pixel that is land.
    Grid<float> cover_;

private:
    /// Where a frame falls on the picture. On a cylinder it may fall twice.
    struct Spot {
        int x = 0;
        int y = 0;
        /// Those pixels, placed as the frame counts its metres.
        Frame pixels;
    };

    std::vector<Spot> spots(const Frame& frame) const;
    std::vector<Spot> spots(const Patch& patch) const;

    /// Calls `visit(index in the picture, index in the spot)`.
    template <class Visit>
    void for_each_pixel(const Spot& spot, const Visit& visit) const {
        const std::size_t width = spot.pixels.width;
        parallel_rows(ctx_, spot.pixels.height, [&](int y) {
            const std::size_t first = owner_.index(spot.x, spot.y + y);
            for (std::size_t x = 0; x < width; ++x) visit(first + x, y * width + x);
        });
    }

    void lay_patches();
    void add_waters(const Waters& waters, std::uint32_t number, Vec2 shift_m, double least_km2,
                    Waters& visible) const;

    /// The number of the patch that shows most.
    Grid<std::uint32_t> owner_;
};

}  // namespace thalweg::studio
