// An overlay's marks: as a raster, and as features in world metres. See docs/overlay.md.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/vec2.hpp"
#include "paint/marks.hpp"
#include "paint/swatches.hpp"

namespace thalweg {

struct MarkSheet {
    /// For each pixel: 0 is blank, and `i + 1` is mark i.
    Grid<std::uint8_t> marks;
    /// Opaque pixels that match no mark.
    std::uint64_t dropped = 0;
    /// The commonest of their colours.
    std::vector<Stray> dropped_colours;
};

MarkSheet classify_marks(const Context& ctx, const Grid<Pixel>& pixels, const MarkLegend& legend);

/// What the author should know, a line each; nothing for a clean overlay. They do not name the file.
std::vector<std::string> describe(const MarkSheet& sheet, const MarkLegend& legend);

/// The mark at each sample of `window`, from the pixel that it lies in. `marks` covers the extent of `world`.
Grid<std::uint8_t> sample_marks(const Grid<std::uint8_t>& marks, const Frame& world, const Frame& window);

/// A line through the middle of a path, from an end or a fork to the next.
struct CentreLine {
    /// They run on across the seam without a jump, so x may leave the world. The first lies inside it.
    std::vector<Vec2> points_m;
    double length_m = 0;
    double width_m = 0;
    /// The ends and forks of a feature are numbered from 0. A loop ends where it starts.
    int from = 0;
    int to = 0;
};

/// A connected patch of one mark.
struct Feature {
    /// An index into the legend.
    int mark = 0;
    Vec2 centre_m;
    double area_m2 = 0;
    /// Of the disc with that area.
    double radius_m = 0;
    /// The box round it, which holds the centre. Across the seam it reaches out of the world.
    Vec2 north_west_m;
    Vec2 south_east_m;
    /// Only a path has them.
    std::vector<CentreLine> lines;
};

/// By mark, then from north to south. `marks` covers the extent of `world`.
std::vector<Feature> find_features(const Context& ctx, const Frame& world, const Grid<std::uint8_t>& marks,
                                   const MarkLegend& legend);

}  // namespace thalweg
