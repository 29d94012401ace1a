#include "pipeline/presets.hpp"

#include <fmt/core.h>

#include <array>

#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr std::array kPresets{
    Preset{"default", "A 14 km island of ranges, rifts and plains.", "{}"},
    Preset{"alpine", "High, snowy ranges from shore to shore, with deep, flat-floored valleys.", R"({
        "layers": {"snow": {"height_m": [850, 9000], "slope_deg": [0, 58]}},
        "pipeline": {
            "plates": {"convergent_mm_yr": [3, 6], "band_km": [4, 6], "low_uplift_fraction": [0.06, 0.12],
                       "hill_fraction": 0.15},
            "continent": {"land_fraction": [0.57, 0.62]},
            "fluvial": {"peak_m": 1420, "hypsometry": 0, "grade": 0.006, "gullying": 0.7},
            "alluvium": {"depth_m": 110, "sea_rise_m": 90}}})",
           R"({"pipeline": {
            "continent": {"land_fraction": [0.54, 0.59], "drowned": 0.06},
            "hillslopes": {"bedding": 1.8}}})"},
    Preset{"lowlands", "Wide plains, meandering rivers and low, rounded hills.", R"({
        "pipeline": {
            "plates": {"low_uplift_fraction": [0.35, 0.45], "hill_fraction": 0.7},
            "fluvial": {"peak_m": 260, "hypsometry": 0, "grade": 0.008, "diffusion_m2_yr": 0.035},
            "alluvium": {"depth_m": 25, "sea_rise_m": 12}}})",
           R"({"pipeline": {
            "continent": {"drowned": 0.08},
            "hillslopes": {"bedding": 1, "rounding": 1.4}}})"},
    Preset{"archipelago", "A drowned land: many hilly islands, sounds and coves.", R"({
        "pipeline": {
            "plates": {"low_uplift_fraction": [0.08, 0.15], "hill_fraction": 0.5},
            "continent": {"land_fraction": [0.23, 0.27], "breakup": 0.95},
            "fluvial": {"peak_m": 420, "hypsometry": 0, "grade": 0.008},
            "alluvium": {"depth_m": 20, "sea_rise_m": 70}}})",
           R"({"pipeline": {
            "plates": {"band_km": [4, 6], "hill_fraction": 0.1},
            "continent": {"land_fraction": [0.24, 0.28], "breakup": 0.6, "drowned": 0.55},
            "hillslopes": {"bedding": 1},
            "fluvial": {"peak_m": 500},
            "alluvium": {"depth_m": 12, "sea_rise_m": 0}}})"},
    Preset{"canyons", "A plateau, cut by canyons through flat-lying cliffs and benches.", R"({
        "layers": {"forest_floor": {"weight": 0.3}},
        "pipeline": {
            "plates": {"convergent_mm_yr": [3, 4], "divergent_mm_yr": [-0.3, 0], "intraplate_mm_yr": 4,
                       "low_uplift_fraction": [0, 0.02], "hill_fraction": 0},
            "lithology": {"types": 1},
            "plateau": {"height_m": 420, "benches": 3},
            "fluvial": {"k": 7e-6, "m": 0.7, "hillslope_area_m2": 4e4, "diffusion_m2_yr": 0.06, "peak_m": 950,
                        "hypsometry": 0, "grade": 0, "deposition": 0, "gullying": 0.45},
            "alluvium": {"depth_m": 25, "sea_rise_m": 8},
            "thermal": {"coarse_passes": 0},
            "strata": {"period_m": 120, "contrast": 0.6, "dip_deg": 0}}})",
           R"({"pipeline": {
            "continent": {"drowned": 0},
            "hillslopes": {"bedding": 0, "rounding": 0},
            "fluvial": {"max_slope_deg": 46}}})"},
    Preset{"volcanic", "Three volcanoes, young and old, with craters, radial valleys and cinder cones.", R"({
        "layers": {"snow": {"height_m": [1050, 9000]}},
        "pipeline": {
            "plates": {"velocity_cm_yr": [0, 0], "low_uplift_fraction": [0.1, 0.15], "hill_fraction": 0.3},
            "faults": {"major": [0, 1], "minor": [2, 5]},
            "lithology": {"types": 1},
            "volcanoes": {"count": 3, "radius_km": 4.8},
            "fluvial": {"peak_m": 1320, "hypsometry": 0, "grade": 0.01, "gullying": 0.6},
            "alluvium": {"depth_m": 25, "sea_rise_m": 15},
            "strata": {"contrast": 0.3}}})",
           R"({"pipeline": {
            "continent": {"drowned": 0.03},
            "hillslopes": {"bedding": 0, "rounding": 0.4},
            "fluvial": {"k": 1.6e-4, "m": 0.4, "grade": 0.03}}})"},
    Preset{"fjords", "A coast that ice has carved: fjords, U-shaped troughs, hanging valleys and cirques.",
           R"({
        "layers": {"snow": {"height_m": [620, 9000], "slope_deg": [0, 52]}},
        "pipeline": {
            "plates": {"convergent_mm_yr": [3, 6], "band_km": [5, 7], "low_uplift_fraction": [0.03, 0.06],
                       "hill_fraction": 0.1},
            "continent": {"land_fraction": [0.6, 0.65]},
            "fluvial": {"peak_m": 1020, "hypsometry": 0, "grade": 0.006, "gullying": 0.4},
            "alluvium": {"depth_m": 0, "sea_rise_m": 0},
            "glaciers": {"grade": 1},
            "coast": {"surf_reach_m": 25, "deposit_reach_m": 120, "river_m3_per_km2": 3e4},
            "thermal": {"coarse_passes": 0},
            "strata": {"contrast": 0.25}}})",
           R"({"pipeline": {
            "continent": {"land_fraction": [0.56, 0.62], "drowned": 0},
            "hillslopes": {"bedding": 1}}})"},
    Preset{"desert", "Bare ranges, half buried in their own fans, above basins of dunes.", R"({
        "climate": {"latitude_deg": 25, "rain_mm_yr": 70, "temperature_c": 24},
        "pipeline": {
            "plates": {"low_uplift_fraction": [0.5, 0.58], "hill_fraction": 0.25},
            "fluvial": {"peak_m": 620, "hypsometry": 0, "grade": 0.01, "diffusion_m2_yr": 0.008, "gullying": 0.8},
            "alluvium": {"depth_m": 110, "sea_rise_m": 8},
            "water": {"lakes": 0, "least_river_km2": 1.5},
            "strata": {"contrast": 0.8}}})",
           R"({"pipeline": {
            "continent": {"drowned": 0},
            "hillslopes": {"bedding": 1.3, "rounding": 0.3}}})"},
};

}  // namespace

std::span<const Preset> presets() {
    return kPresets;
}

const Preset& find_preset(std::string_view name) {
    std::string known;
    for (const Preset& preset : kPresets) {
        if (preset.name == name) return preset;
        known += fmt::format("\n  {}: {}", preset.name, preset.summary);
    }
    throw InputError(
        fmt::format("--preset: there is no preset \"{}\". Choose from:{}", abridge(name), known));
}

}  // namespace thalweg
