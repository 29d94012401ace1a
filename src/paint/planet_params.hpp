#pragma once

#include <string>

#include "core/params.hpp"

namespace thalweg {

/// `declare` documents each member.
struct PlanetParams {
    // Once loaded, relative to the working directory. Empty names no file.
    std::string painting;  ///< The key "template".
    std::string legend;
    std::string overlay;
    std::string overlay_legend;
    std::string palette;

    /// The world is flat where `width_km` is above 0, and otherwise wraps.
    double circumference_km = 100;
    double width_km = 0;
    double cell_m = 8;
    double massif_wavelength_km = 7;
    double fault_grain_km = 45;
    double coast_jitter_px = 1.5;
};

void declare(const ParamGroup& group, PlanetParams& params);

}  // namespace thalweg
