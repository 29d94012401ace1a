#include "paint/legend_keys.hpp"

#include "core/math.hpp"

namespace thalweg {
namespace {

constexpr double kGreatestHeightM = 2e4;
constexpr double kMostUpliftMmYr = 20;
constexpr double kLeastSlopeDeg = 0.05;
constexpr double kMostSlopeDeg = 60;
/// From black to white.
constexpr double kWidestColourDistance = 442;

void declare(const ParamGroup& group, const std::string& prefix, const std::string& what, Floor& floor) {
    group.add(prefix + "_mm_yr", &floor.uplift_mm_yr,
              {"mm/yr", 0, kMostUpliftMmYr, "Uplift of " + what + ". Give this or its slope."});
    group.add(prefix + "_slope_deg", &floor.slope_deg,
              {"deg", kLeastSlopeDeg, kMostSlopeDeg,
               "Median slope of " + what + ". With neither, it is a plain that suits the class."});
}

void declare(const ParamGroup& group, Massif& massif) {
    group.add("fraction", &massif.fraction, {"", 0, 1, "The share of the class that is raised."});
    group.add("pattern", &massif.pattern,
              {.help = "Hill masses cut from one planet-wide fabric, or belts raised by moving plates.",
               .choices = {"blocks", "ranges"}});
    declare(group, "floor", "the ground between them", massif.floor);
}

void declare(const ParamGroup& group, ClassFaults& faults) {
    group.add("per_1000km2", &faults.per_1000km2, {"", 0, 1e4, "Faults on each 1000 km² of the class."});
    group.add("throw_m", &faults.throw_m, {"m", 0, 1e4, "How far one side stands above the other."});
    group.add("length_km", &faults.length_km, {"km", 0.05, 1e4, "Length of a fault."});
}

void declare(const ParamGroup& group, Crater& crater) {
    group.add("rim_m", &crater.rim_m,
              {"m", 0, kGreatestHeightM, "Height of the rim above the ground or the sea round the patch."});
    group.add("floor_m", &crater.floor_m,
              {"m", -kGreatestHeightM, kGreatestHeightM, "Height of the floor, measured likewise."});
    group.add("rim_at", &crater.rim_at,
              {"", 0.01, 0.99, "Where the rim stands, from 0 at the patch's edge to 1 at its centre."});
    group.add("wall_at", &crater.wall_at, {"", 0.02, 1, "Where the inner wall meets the floor."});
}

void declare(const ParamGroup& group, ClassDetail& detail) {
    group.add("droplets_per_cell", &detail.droplets_per_cell,
              {"", 0, 40, "Rain that cuts gullies in the tiles. \"auto\" follows the manifest."});
    group.add("strata_contrast", &detail.strata_contrast,
              {"", 0, 1, "How strongly beds of rock stand out as ledges."});
    group.add("amplitude_m", &detail.amplitude_m,
              {"m", 0, 500, "Roughness on gentle hillsides and on steep rock. One number sets both."});
}

void declare_land(const ParamGroup& root, ClassKeys& keys) {
    LegendClass& entry = keys.entry;
    root.add("peak_m", &keys.peak_m,
             {"m", 1, kGreatestHeightM, "The height that its summits reach. Alone, it sets the slope too."});
    root.add("slope_deg", &keys.slope_deg,
             {"deg", kLeastSlopeDeg, kMostSlopeDeg,
              "The median slope of its raised ground. Alone, it sets the peak too."});
    root.add("uplift_mm_yr", &entry.uplift_mm_yr,
             {"mm/yr", 0, kMostUpliftMmYr, "How fast it rises, for a class with no peak or slope."});
    root.add("k_mult", &entry.k_mult,
             {"", 0.01, 100, "How fast rivers cut it, for such a class. Less is steeper. 1 is K = 5e-5."});
    root.add("coastal_plain_km", &entry.coastal_plain_km,
             {"km", 0, 1e4, "How far from the sea it reaches its full steepness."});
    declare(root, "coastal_floor", "that plain at the shore", entry.coastal_floor);
    root.add("lithology_mix", &entry.lithology_mix,
             {"", 0, 1, "How much the planet's hard and soft rocks show in it."});
    root.add("snow", &entry.snow, {.help = "It lies under snow or ice at any height."});
    declare(root.group("massif"), keys.massif);
    declare(root.group("faults"), keys.faults);
    declare(root.group("crater"), keys.crater);
    declare(root.group("detail"), entry.detail);
}

}  // namespace

std::vector<Param> declare(ClassKeys& keys) {
    std::vector<Param> params;
    const ParamGroup root(params);
    LegendClass& entry = keys.entry;
    root.add("name", &entry.name, {.help = "What tables and maps call it."});
    root.add("color", &keys.colour, {.help = "Its colour in the painting. A derived class needs none."});
    root.add("stroke", &entry.stroke,
             {.help = "An outline or lettering: it dissolves into the nearest class, or at a pole into the "
                      "derived one."});
    root.add("derived", &entry.derived, {.help = "It takes the strokes that touch a pole."});
    root.add("sea", &entry.sea, {.help = "It is water."});
    root.add("depth_m", &entry.depth_m, {"m", 0.1, kGreatestHeightM, "Depth of a sea, away from the shore."});
    declare_land(root, keys);
    return params;
}

std::vector<Param> declare(MarkKeys& keys) {
    std::vector<Param> params;
    const ParamGroup root(params);
    root.add("name", &keys.entry.name, {.help = "What overlay.json calls it."});
    root.add("color", &keys.colour, {.help = "Its colour in the overlay."});
    root.add("kind", &keys.entry.kind,
             {.help = "Whether it comes out as patches or as centre lines.", .choices = {"area", "path"}});
    root.add(
        "coast_jitter", &keys.entry.coast_jitter,
        {"", 0, 20,
         "Multiplies the roughening of a shore under it: 0 pins the shore. \"auto\" changes no height."});
    root.add("surface", &keys.entry.surface,
             {.help = "What a path is made of in a game. Give \"none\" for a line that is no road.",
              .choices = {"earth", "gravel", "stone", "snow", "none"}});
    root.add("road_width_m", &keys.entry.road_width_m,
             {"m", 0.1, 1000, "A path's width in a game. \"auto\" is its stroke's, from 0.7 to 5 m."});
    return params;
}

std::vector<Param> declare(Legend& legend) {
    return {{"match_distance",
             &legend.match_distance,
             {"RGB", 0, kWidestColourDistance,
              "A pixel further than this from every colour still takes a class, but is reported."}}};
}

std::vector<Param> declare(MarkLegend& legend) {
    return {{"match_distance",
             &legend.match_distance,
             {"RGB", 0, kWidestColourDistance,
              "An opaque pixel further than this from every mark is dropped and counted."}}};
}

std::optional<Pictured> picture(std::optional<double> peak_m, std::optional<double> slope_deg) {
    // How far the ground climbs at its median slope, from a trunk river to a summit.
    constexpr double kRunM = 1400;
    // Steeper ground slides.
    constexpr double kSteepestDeg = 35;
    if (peak_m && slope_deg) return Pictured{*peak_m, *slope_deg};
    if (peak_m) return Pictured{*peak_m, std::min(kSteepestDeg, math::degrees(math::atan(*peak_m / kRunM)))};
    if (slope_deg) return Pictured{kRunM * math::tan(math::radians(*slope_deg)), *slope_deg};
    return std::nullopt;
}

}  // namespace thalweg
