#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/buffer.hpp"
#include "core/frame.hpp"
#include "detail/loops.hpp"
#include "detail/runs.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// A window and its halo while the passes work on it. Each pass is given the rectangle that it must leave
/// exact, and reads its own reach beyond that; what lies further out is stale.
///
/// Only the rows that a `Wave` is passing over are held, in a ring. So the step from one row to another is
/// `down`, not always the stride.
///
/// Open sea is passed over: only `height_m`, `base_m` and `dry` hold outside the runs of `land`.
struct Sheet {
    using Plane = std::span<float>;

    /// How far from the land a pass may change the sea's samples, or read them for the land's sake.
    static constexpr int kShoreMargin = 4;

    /// The whole final grid. The area may run past its edges, where the geology's last samples repeat.
    Frame frame;
    SampleWindow area;
    int rows = 0;
    Simd simd = Simd::scalar;
    float sea_level_m = 0.0F;
    /// For each `kRun` rows of the area, the runs that hold its land and `kShoreMargin` round that.
    std::vector<Runs> land;
    /// Of each column of the area and some beyond, as noise wants it.
    std::vector<float> x_m;

    Plane height_m;
    /// The upsampled geology, and its slope.
    Plane base_m, base_slope;
    /// 1 out of the sea, 0 in it.
    Plane dry;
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
    /// What the painted classes add to droplets a sample. It is empty where it would be all 0, and never
    /// above the most.
    Plane more_droplets;
    float most_more_droplets = 0.0F;

    // These last only until the droplets begin, whose planes share their memory.

    /// 1 on hillsides, 0 on sediment, in channels and at the waterline: where the ground may be reshaped.
    Plane hillside;
    /// What the classes add to the strata's contrast and to the two amplitudes of the noise, or empty.
    Plane more_contrast, more_soil_m, more_rock_m;

    /// See tally.hpp.
    Buffer<std::uint64_t> tally;
    /// Of all the planes.
    Buffer<float> memory;

    /// Makes room for `most_rows` of the area at a time. The planes' values are then arbitrary.
    void hold(int most_rows);

    int runs() const { return (area.width + kRun - 1) / kRun; }
    /// A spare run leads each row. An odd number of runs keeps a column from crowding one cache set.
    Index stride() const { return Index{(runs() + 1) | 1} * kRun; }
    Index size() const { return rows * stride(); }
    Index index(int x, int y) const { return (y - area.y) % rows * stride() + kRun + (x - area.x); }
    /// From a sample of row `y` to the one `by` rows south of it.
    Index down(int y, int by) const { return index(area.x, y + by) - index(area.x, y); }
    float cell_m() const { return static_cast<float>(frame.cell_m); }
    /// The column that names a sample to hashes and noise: the same on each turn round a cylinder.
    int named_column(int x) const { return frame.wraps ? frame.column(x) : x; }

    const Runs& land_in(int y) const { return land[(y - area.y) / kRun]; }
    /// `part`, widened to the ends of the runs that it touches.
    SampleWindow whole_runs(const SampleWindow& part) const {
        const int x = part.x - (part.x - area.x) % kRun;
        return {x, part.y, (part.end_x() - x + kRun - 1) / kRun * kRun, part.height};
    }

    /// Calls `visit(first, end)` for the columns of each stretch of `land` in row `y` of `part`.
    template <class Visit>
    void for_land(const SampleWindow& part, int y, const Visit& visit) const {
        land_in(y).for_each([&](int first_run, int end_run) {
            const int first = std::max(area.x + first_run * kRun, part.x);
            const int end = std::min(area.x + end_run * kRun, part.end_x());
            if (first < end) visit(first, end);
        });
    }

    /// Calls `body(i)` for the index of each sample of `part`, as `vector_for` does.
    template <class Body>
    void sweep(const SampleWindow& part, const Body& body) const {
        for (int y = part.y; y < part.end_y(); ++y) {
            wide_for(simd, index(part.x, y), index(part.end_x(), y), body);
        }
    }

    /// The same, but for open sea.
    template <class Body>
    void sweep_land(const SampleWindow& part, const Body& body) const {
        for (int y = part.y; y < part.end_y(); ++y) sweep_land_row(part, y, -index(0, y), body);
    }

    /// The same for row `y` alone, where `i` counts the columns from `origin`.
    template <class Body>
    void sweep_land_row(const SampleWindow& part, int y, Index origin, const Body& body) const {
        for_land(part, y, [&](int first, int end) { wide_for(simd, first - origin, end - origin, body); });
    }

    void set(const SampleWindow& part, Plane plane, float value) const;
    void copy_land(const SampleWindow& part, Plane from, Plane to) const;
};

}  // namespace thalweg
