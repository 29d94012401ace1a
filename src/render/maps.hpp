// The preview shows whether the ground looks right; these maps show why.
#pragma once

#include <functional>
#include <string>

#include "render/canvas.hpp"
#include "render/scale.hpp"
#include "render/sheet.hpp"
#include "render/shore.hpp"
#include "stats/ground.hpp"

namespace thalweg {

struct DataMap {
    /// Its file's stem: "flow".
    std::string name;
    /// A sentence on how to read it.
    std::string description;
    Canvas sheet;
};

constexpr Colour kMapSea = rgb(0xdfe7ec);
constexpr Colour kMapCoast = rgb(0x55636e);
constexpr Colour kSmallBasin = rgb(0xe9e6dd);

// The maps' colours. They take a gradient, metres, the logarithm of square metres, mm a year, and K.
Scale slope_scale();
Scale relief_scale();
Scale flow_scale();
Scale uplift_scale(bool painted);
Scale erodibility_scale(const Grid<float>& k, const Mask& land);
Ramp basin_hues();
/// A swatch for each of the classes that the statistics divide the land into.
Key uplift_class_key();

/// What all the maps of one ground share.
struct MapBase {
    const Context& ctx;
    const Ground& ground;
    View view;
    Grid<float> surface_m;
    Grid<float> shade;
    Shore shore;

    MapBase(const Context& context, const Ground& subject, const View& where, const Light& light);

    /// `field` at each pixel. A painted world's is 0 at sea, and that does not dilute the shore's pixels.
    Grid<float> over_land(const Grid<float>& field) const;
    /// Lays the relief, as strongly as `shading` says, and then the sea over `map`.
    Canvas finish(Canvas map, float shading, const Lettering& lettering) const;
};

// The ground must have the field.
DataMap uplift_map(const MapBase& base);
DataMap erodibility_map(const MapBase& base);
/// `classes` lies on the view's pixels.
DataMap legend_map(const MapBase& base, const Legend& legend, const Grid<std::uint8_t>& classes);

/// Hands `take` each map that `ground` has the fields for, one at a time.
void draw_maps(const Context& ctx, const Ground& ground, const Light& light,
               const std::function<void(const DataMap&)>& take);

}  // namespace thalweg
