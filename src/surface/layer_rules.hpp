// Where each weight layer lies. See docs/layers.md.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/params.hpp"

namespace thalweg {

/// `declare` documents each member. A range that is not set does not confine the layer.
struct LayerRule {
    int order = 100;
    double weight = 1.0;
    std::optional<Range<double>> height_m, slope_deg, curvature, flow, wear, deposit;
    std::optional<Range<double>> water_distance_m, sea_distance_m, bare_rock, patch, moisture;
    std::string only_on, also_on;
    double softness = 1.0;
    double roughness = 1.0;
};

using LayerRules = std::map<std::string, LayerRule>;

/// Rock, scree, grass, forest floor, sand, mud and snow. Trees stop at three quarters of the snow line.
LayerRules default_layers(double snow_line_m = 600);

/// The same for a world with a climate: forest only where it is moist, and dry grass and desert where not.
LayerRules climate_layers(double snow_line_m);

void declare(const ParamGroup& layers, LayerRules& rules);

/// The layers that have weight, bottom first: by `order`, then by name.
std::vector<std::string> stacked_layers(const LayerRules& rules);

}  // namespace thalweg
