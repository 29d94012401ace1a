#pragma once

#include <cstdint>
#include <vector>

#include "core/frame.hpp"
#include "detail/loops.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// A window and its halo while the passes work on it. Each pass is given the rectangle that it must leave
/// exact, and reads its own reach beyond that; what lies further out is stale.
struct Sheet {
    /// The whole final grid. The area may run past its edges, where the geology's last samples repeat.
    Frame frame;
    SampleWindow area;
    Simd simd = Simd::scalar;
    float sea_level_m = 0.0F;

    std::vector<float> height_m;
    /// The upsampled geology, and its slope.
    std::vector<float> base_m, base_slope;
    /// 1 out of the sea, 0 in it.
    std::vector<float> dry;
    /// 1 on hillsides, 0 on sediment, in channels and at the waterline: where the ground may be reshaped.
    std::vector<float> hillside;
    /// The root of the area that the geology drains through the sample.
    std::vector<float> channel_m;
    /// From 0, soft, to 1. Ordinary rock is at a half.
    std::vector<float> hardness;
    /// From 0, under soil, to 1.
    std::vector<float> bare;
    /// Droplets that have passed, and the net height that they cut and that they and rockfall laid down.
    std::vector<float> visits, wear_m, deposit_m;
    /// Any pass may overwrite these.
    std::vector<float> spare_a, spare_b;
    /// See tally.hpp.
    std::vector<std::uint64_t> tally;

    /// Makes room for `new_area`. The planes' values are then arbitrary.
    void cover(const SampleWindow& new_area) {
        area = new_area;
        for (auto* plane : {&height_m, &base_m, &base_slope, &dry, &hillside, &channel_m, &hardness, &bare,
                            &visits, &wear_m, &deposit_m, &spare_a, &spare_b}) {
            fit(*plane);
        }
    }

    template <class T>
    void fit(std::vector<T>& plane) const {
        if (plane.capacity() < area.size()) {
            // With room to spare, since windows vary, and a page costs nothing until it is touched.
            plane = std::vector<T>();
            plane.reserve(2 * area.size());
        }
        if (plane.size() < area.size()) plane.resize(area.size());
    }

    Index stride() const { return area.width; }
    Index index(int x, int y) const { return (y - area.y) * stride() + (x - area.x); }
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

    template <class T>
    void set(const SampleWindow& part, std::vector<T>& plane, T value) const {
        for (int y = part.y; y < part.end_y(); ++y) std::fill_n(&plane[index(part.x, y)], part.width, value);
    }

    void copy(const SampleWindow& part, const std::vector<float>& from, std::vector<float>& to) const {
        for (int y = part.y; y < part.end_y(); ++y) {
            std::copy_n(&from[index(part.x, y)], part.width, &to[index(part.x, y)]);
        }
    }
};

}  // namespace thalweg
