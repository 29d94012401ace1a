// Settings of the stages below the fluvial one. They are read, checked and stored with a world, but nothing
// acts on them. Each struct moves to its stage's room when that room is built.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/params.hpp"

namespace thalweg {

// `declare` documents each member.

struct ThermalParams {
    int coarse_passes = 12;
    int fine_passes = 24;
    double talus_deg = 35;
};

struct CoastParams {
    Range<double> shelf_km{0.6, 3.0};
    std::optional<double> break_m;
    double steep_coast_m = 300;
    double slope_km = 1.6;
    double surf_reach_m = 110;
    double platform_grade = 0.02;
    double cut_fraction = 0.85;
    double deposit_reach_m = 350;
    double drift_m = 300;
    double river_m3_per_km2 = 1.2e5;
};

struct StrataParams {
    double period_m = 160;
    double contrast = 0.6;
};

struct DetailParams {
    int octaves = 4;
    Range<double> amplitude_m{2, 8};
};

struct ParticleParams {
    int droplets = 9'000'000;
    int lifetime = 40;
    double scale = 0.5;
    double min_erode_slope = 0.25;
    double max_change = 0.2;
    double inertia = 0.1;
    double capacity = 2.0;
    double max_load = 2.0;
    double erode_rate = 0.2;
    double deposit_rate = 0.2;
    double evaporation = 0.02;
    double gravity = 4.0;
};

/// Where a weight layer lies. A range that is not set does not confine it.
struct LayerRule {
    double weight = 1.0;
    std::optional<Range<double>> height_m, slope_deg, curvature, flow, wear, deposit, water_distance_m;
};

struct ReservedParams {
    double spawn_pad_m = 150;
    std::map<std::string, LayerRule> layers;
    ThermalParams thermal;
    CoastParams coast;
    StrataParams strata;
    DetailParams detail;
    ParticleParams particle;
};

void declare(const ParamGroup& root, ReservedParams& params);

}  // namespace thalweg
