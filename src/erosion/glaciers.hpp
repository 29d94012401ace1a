// What ice leaves of river valleys: troughs, hanging valleys, cirques and fjords. See docs/glaciers.md.
#pragma once

#include <optional>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "core/hash.hpp"
#include "core/params.hpp"

namespace thalweg {

/// `declare` documents each member.
struct GlacierParams {
    double grade = 0;
    std::optional<double> snow_line_m;
    double fjord_depth_m = 120;
};

void declare(const ParamGroup& group, GlacierParams& params);

/// The ground that ice carves. It borrows its grids.
struct GlacierGround {
    Frame frame;
    double sea_level_m = 0;
    /// Absolute metres.
    Grid<float>& height_m;
    /// Loses the fjords.
    Mask& land;
    /// Metres of loose cover, which the ice takes first. May be empty.
    Grid<float>& sediment_m;
};

struct Glaciation {
    /// The "glaciation" field: `GlacierParams::grade` where ice lay, fading to 0 where it did not.
    Grid<float> grade;
    /// How far ice cut below sea level; 0 elsewhere.
    Grid<float> fjord_depth_m;
};

/// Leaves no pit on land.
Glaciation carve_with_ice(const Context& ctx, const GlacierGround& ground, const GlacierParams& params,
                          Seed seed);

/// Cuts the fjords again, into a sea floor that has since been laid anew. The waterline stays where it is.
void deepen_fjords(const Context& ctx, const GlacierGround& ground, const Grid<float>& fjord_depth_m);

}  // namespace thalweg
