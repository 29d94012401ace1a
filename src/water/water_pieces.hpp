#pragma once

#include <cstdint>

#include "core/frame.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// Samples [x, x + width) by [y, y + height).
struct SampleBox {
    int x, y, width, height;
};

/// A short straight piece of a river's centre line or of a lake's shore. Lengths across the map are in cells.
struct WaterPiece {
    /// It starts at (x + start_x, y + start_y). The whole parts keep floats exact far from the origin.
    int x, y;
    float start_x, start_y;
    float step_x, step_y;
    /// The bed at its start, or the lake's level.
    float height_m;
    float fall_m;
    /// The bed's range over this piece and those beside it.
    float lowest_m, highest_m;
    float depth_m;
    /// Of the water; 0 for a shore.
    float half_width;
    /// Out to here the ground is all river bed, and beyond `reach` it is not touched.
    float channel, reach;

    bool is_shore() const { return half_width == 0; }
};

/// All the pieces of a world, filed by place.
class WaterPieces {
public:
    /// The bed is level across for this many cells each side of the line: more than a cell's diagonal.
    static constexpr float kLevelCells = 1.5F;

    WaterPieces(const Waters& waters, const Frame& frame);

    /// At least those whose reach comes within `margin` cells of `box`, always in the same order. On a
    /// cylinder they are moved round to lie beside it.
    std::vector<WaterPiece> near(const SampleBox& box, int margin) const;

private:
    void add(const RiverPoint& from, const RiverPoint& to, double lowest_m, double highest_m);

    Frame frame_;
    std::vector<WaterPiece> pieces_;
    /// The furthest that any piece reaches from its whole-numbered start.
    int extent_ = 0;
    int tiles_across_;
    /// Where each tile's pieces begin, and the last one's end.
    std::vector<std::uint32_t> tile_starts_;
};

}  // namespace thalweg
