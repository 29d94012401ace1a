#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/frame.hpp"
#include "detail/loops.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// A window and its halo while the passes work on it. Each pass is given the rectangle that it must leave
/// exact, and reads its own reach beyond that; what lies further out is stale.
///
/// Only the rows that a `Wave` is passing over are held, in a ring. So the step from one row to another is
/// `down`, not always the stride.
struct Sheet {
    using Plane = std::span<float>;

    /// The whole final grid. The area may run past its edges, where the geology's last samples repeat.
    Frame frame;
    SampleWindow area;
    int rows = 0;
    Simd simd = Simd::scalar;
    float sea_level_m = 0.0F;

    Plane height_m;
    /// The upsampled geology, and its slope.
    Plane base_m, base_slope;
    /// 1 out of the sea, 0 in it.
    Plane dry;
    /// 1 on hillsides, 0 on sediment, in channels and at the waterline: where the ground may be reshaped.
    Plane hillside;
    /// The root of the area that the geology drains through the sample.
    Plane channel_m;
    /// From 0, soft, to 1. Ordinary rock is at a half.
    Plane hardness;
    /// From 0, under soil, to 1.
    Plane bare;
    /// Droplets that have passed, and the net height that they cut and that they and rockfall laid down.
    Plane visits, wear_m, deposit_m;
    /// Any pass may overwrite these.
    Plane spare_a, spare_b;
    /// What the painted classes add to droplets a sample, to the strata's contrast and to the two amplitudes
    /// of the noise. One is empty where it would be all 0.
    Plane more_droplets, more_contrast, more_soil_m, more_rock_m;
    /// See tally.hpp.
    Buffer<std::uint64_t> tally;
    /// Of all the planes.
    Buffer<float> memory;

    /// Makes room for `most_rows` of `new_area` at a time. The planes' values are then arbitrary.
    void cover(const SampleWindow& new_area, int most_rows);

    Index stride() const { return area.width; }
    Index size() const { return rows * stride(); }
    Index index(int x, int y) const { return (y - area.y) % rows * stride() + (x - area.x); }
    /// From a sample of row `y` to the one `by` rows south of it.
    Index down(int y, int by) const { return index(area.x, y + by) - index(area.x, y); }
    float cell_m() const { return static_cast<float>(frame.cell_m); }
    /// The column that names a sample to hashes and noise: the same on each turn round a cylinder.
    int named_column(int x) const { return frame.wraps ? frame.column(x) : x; }

    /// Calls `body(i)` for the index of each sample of `part`, as `vector_for` does.
    template <class Body>
    void sweep(const SampleWindow& part, const Body& body) const {
        for (int y = part.y; y < part.end_y(); ++y) {
            vector_for(simd, index(part.x, y), index(part.end_x(), y), body);
        }
    }

    template <class Values, class T>
    void set(const SampleWindow& part, Values& plane, T value) const {
        for (int y = part.y; y < part.end_y(); ++y) std::fill_n(&plane[index(part.x, y)], part.width, value);
    }

    void copy(const SampleWindow& part, Plane from, Plane to) const {
        for (int y = part.y; y < part.end_y(); ++y) {
            std::copy_n(&from[index(part.x, y)], part.width, &to[index(part.x, y)]);
        }
    }
};

}  // namespace thalweg
