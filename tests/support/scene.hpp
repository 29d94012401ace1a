#pragma once

#include "core/parallel.hpp"
#include "stats/ground.hpp"

namespace thalweg::test {

/// Ground from a formula, with the sea at 0 m.
struct Scene {
    Frame frame;
    Grid<float> height_m;
    Mask land;
    Drainage drainage;
    Grid<float> uplift_mm_yr;
    Grid<float> erodibility;

    template <class Height>
    Scene(const Frame& where, const Height& height)
        : frame(where),
          height_m(field(height)),
          land(make_grid({}, frame,
                         [&](int x, int y) -> std::uint8_t { return height_m(x, y) > 0.0F ? 1 : 0; })),
          drainage(trace_drainage({}, frame, height_m, land)) {}

    template <class Value>
    Grid<float> field(const Value& value) const {
        return make_grid({}, frame, [&](int x, int y) { return static_cast<float>(value(x, y)); });
    }

    Ground ground() const {
        return {frame,
                height_m,
                land,
                drainage,
                0.0,
                uplift_mm_yr.empty() ? nullptr : &uplift_mm_yr,
                erodibility.empty() ? nullptr : &erodibility};
    }
};

}  // namespace thalweg::test
