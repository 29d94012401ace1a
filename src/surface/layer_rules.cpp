#include "surface/layer_rules.hpp"

#include <algorithm>

#include "detail/detailer.hpp"

namespace thalweg {
namespace {

using Span = Range<double>;
constexpr double kGreatestHeightM = 1e5;

void declare(const ParamGroup& group, LayerRule& rule) {
    group.add("order", &rule.order,
              {"", -1e6, 1e6, "A layer covers those of lower order. The lowest takes whatever is left."});
    group.add("weight", &rule.weight,
              {"", 0, 1, "How much it covers where all its conditions hold. 0 removes the layer."});
    group.add("height_m", &rule.height_m,
              {"m", -kGreatestHeightM, kGreatestHeightM, "Heights above sea level at which it lies."});
    group.add("slope_deg", &rule.slope_deg, {"deg", 0, 90, "Slopes on which it lies."});
    group.add("curvature", &rule.curvature,
              {"", -1, 1, "From hollows (-1) to crests (1), as in curvature.png."});
    group.add("flow", &rule.flow, {"", 0, 1, "From dry ground to rivers, as in flow.png."});
    group.add("wear", &rule.wear, {"", 0, 1, "From untouched to scoured ground, as in wear.png."});
    group.add("deposit", &rule.deposit, {"", 0, 1, "From bare to buried ground, as in deposit.png."});
    group.add("water_distance_m", &rule.water_distance_m,
              {"m", 0, kWaterDistanceCapM,
               "Distance to a river, a lake or the sea; 0 under water. The most stands for any further."});
    group.add("sea_distance_m", &rule.sea_distance_m,
              {"m", 0, kWaterDistanceCapM, "The same, to the sea alone."});
    group.add("bare_rock", &rule.bare_rock, {"", 0, 1, "From soil and sediment to a face of hard rock."});
    group.add("patch", &rule.patch,
              {"", 0, 1, "A broad random pattern. [0, 0.3] keeps patches on about 30 % of the ground."});
    group.add("moisture", &rule.moisture,
              {"", 0, 1,
               "From desert (under 0.2) to rainforest (over 0.65), as in fields/moisture.tif. It is 0.6 "
               "without a climate block."});
    group.add("only_on", &rule.only_on,
              {.help = "Confines it to these painted classes. Commas divide their names."});
    group.add(
        "also_on", &rule.also_on,
        {.help =
             "Painted classes on which it lies wherever slope_deg holds, whatever its other conditions."});
    group.add("softness", &rule.softness, {"", 0.01, 10, "Multiplies the width of its edges."});
    group.add("roughness", &rule.roughness, {"", 0, 10, "Multiplies how far noise moves its edges."});
}

}  // namespace

LayerRules default_layers(double snow_line_m) {
    return {
        {"grass", {.order = 0}},
        {"forest_floor",
         {.order = 10,
          .height_m = Span{8, 0.75 * snow_line_m},
          .slope_deg = Span{3, 90},
          .patch = Span{0, 0.6}}},
        {"mud", {.order = 20, .water_distance_m = Span{0, 4}}},
        {"sand",
         {.order = 30, .height_m = Span{-20, 3}, .slope_deg = Span{0, 18}, .sea_distance_m = Span{0, 36}}},
        {"scree", {.order = 40, .slope_deg = Span{32, 90}, .softness = 2}},
        {"rock", {.order = 50, .slope_deg = Span{41, 90}, .softness = 2}},
        {"snow",
         {.order = 60,
          .height_m = Span{snow_line_m, kGreatestHeightM},
          .slope_deg = Span{0, 48},
          .softness = 2}},
    };
}

LayerRules climate_layers(double snow_line_m) {
    // Where snow reaches the shore it stops there, and no tree grows.
    LayerRules rules = default_layers(std::max(snow_line_m, 0.0));
    LayerRule& forest = rules.at("forest_floor");
    if (snow_line_m < 100) forest = {.order = forest.order, .weight = 0};
    forest.moisture = Span{0.46, 1};
    forest.patch = Span{0, 0.8};
    forest.slope_deg.reset();
    rules["dry_grass"] = {.order = 3, .moisture = Span{0, 0.4}};
    rules["desert"] = {.order = 6, .moisture = Span{0, 0.2}};
    return rules;
}

void declare(const ParamGroup& layers, LayerRules& rules) {
    for (auto& [name, rule] : rules) declare(layers.group(name), rule);
}

std::vector<std::string> stacked_layers(const LayerRules& rules) {
    std::vector<std::string> names;
    for (const auto& [name, rule] : rules) {
        if (rule.weight > 0) names.push_back(name);
    }
    std::ranges::stable_sort(names, {}, [&](const std::string& name) { return rules.at(name).order; });
    return names;
}

}  // namespace thalweg
