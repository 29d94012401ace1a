#pragma once

#include <string>
#include <vector>

#include "render/canvas.hpp"

namespace thalweg {

/// A bar that says what colours mean.
struct Key {
    /// With the unit.
    std::string heading;
    Ramp ramp;
    /// At even intervals from one end of the bar to the other; or one under each swatch.
    std::vector<std::string> labels;
    /// Shows each stop of the ramp as a block of its own.
    bool swatches = false;
};

/// One small outlined block in the key.
struct Swatch {
    std::string label;
    Colour fill;
    Colour outline;
};

/// All that is printed under a map.
struct Lettering {
    std::string title;
    /// Small print, across from the title.
    std::string remark;
    std::vector<Key> keys;
    std::vector<Swatch> swatches;
    /// Named colours, as many as there are, in rows under the rest.
    std::vector<Swatch> list;
};

/// `map`, whose pixels are `pixel_m` wide, above its title, keys and scale bar. Nothing covers the map.
Canvas make_sheet(const Canvas& map, double pixel_m, const Lettering& lettering);

}  // namespace thalweg
