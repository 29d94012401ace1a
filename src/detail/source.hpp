#pragma once

#include <optional>

#include "core/grid.hpp"

namespace thalweg {

struct Waters;

/// A level disc, in world coordinates. The ground round it blends into it.
struct SpawnPad {
    double x_m = 0.0;
    double y_m = 0.0;
    double level_m = 0.0;
    double radius_m = 0.0;

    bool operator==(const SpawnPad&) const = default;
};

/// What detail reads of a stored world. It owns none of it.
struct DetailSource {
    /// The geology grid of the whole world.
    Frame frame;
    /// The grids below share one size, and may be a window of the world that starts at this column and row.
    int first_x = 0;
    int first_y = 0;
    double sea_level_m = 0.0;
    /// Absolute, with the sea floor.
    const Grid<float>* height_m = nullptr;
    const Mask* land = nullptr;

    // Each of these may be null.
    const Grid<float>* sediment_m = nullptr;
    const Grid<float>* erodibility = nullptr;
    const Grid<float>* drainage_area_m2 = nullptr;
    const Grid<float>* moisture = nullptr;
    const Waters* waters = nullptr;
    /// Of a painted world.
    const Grid<std::uint8_t>* classes = nullptr;

    /// The `erodibility` of ordinary rock: the solver's K.
    double usual_erodibility = 5e-5;
    /// From `find_spawn_pad`.
    std::optional<SpawnPad> spawn_pad;

    /// Where a column and a row of the world lie in the grids.
    int column(int x) const { return frame.wraps ? frame.column(x - first_x) : frame.column(x) - first_x; }
    int row(int y) const { return frame.row(y) - first_y; }
};

}  // namespace thalweg
