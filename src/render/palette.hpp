#pragma once

#include <optional>
#include <vector>

#include "core/colour.hpp"

namespace thalweg {

struct ColourStop {
    /// From 0 to 1.
    double at = 0.0;
    Colour colour;
};

/// At least one stop, in rising order.
using Ramp = std::vector<ColourStop>;

struct Light {
    /// Clockwise from north.
    double azimuth_deg = 315.0;
    double altitude_deg = 45.0;
    /// Multiplies slopes before they are lit. Unset, gentle worlds get more, and the key says how much.
    std::optional<double> exaggeration;
};

/// The colours of `preview.png`.
struct Palette {
    /// From the lowest land to `land_top_m`.
    Ramp ramp{{0.00, rgb(0x86b084)}, {0.04, rgb(0x9bbd88)}, {0.12, rgb(0xb3c78f)}, {0.25, rgb(0xcbce95)},
              {0.42, rgb(0xd8ca96)}, {0.62, rgb(0xcfb58c)}, {0.82, rgb(0xbfad97)}, {1.00, rgb(0xdad5cb)}};
    /// From the shore to the deepest sea.
    Ramp water{{0.00, rgb(0xc2e2e8)}, {0.10, rgb(0xa3cfe0)}, {0.45, rgb(0x7fb4d2)}, {1.00, rgb(0x6399c0)}};
    Colour rivers = rgb(0x3878ac);
    Colour ice = rgb(0xf8fbff);
    /// Land whitens towards `ice` above this height over the sea, however high the ramp reaches.
    double ice_from_m = 3500.0;
    Light light;
    /// The height above the sea at which the ramp ends. Unset, it follows the world's highest ground, but
    /// spans some hundreds of metres at least, so that low hills stay green.
    std::optional<double> land_top_m;
};

}  // namespace thalweg
