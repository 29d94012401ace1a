#pragma once

#include "core/params.hpp"

namespace thalweg {

// `declare` documents each member.

struct ThermalParams {
    int coarse_passes = 12;
    int fine_passes = 24;
    double talus_deg = 35;
};

struct StrataParams {
    double period_m = 160;
    double contrast = 0.6;
    double dip_deg = 14;
};

struct RoughnessParams {
    int octaves = 4;
    Range<double> amplitude_m{2, 8};
};

struct ParticleParams {
    int droplets = 9'000'000;
    int lifetime = 40;
    int rounds = 4;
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

struct DetailParams {
    double spawn_pad_m = 150;
    ThermalParams thermal;
    StrataParams strata;
    RoughnessParams roughness;
    ParticleParams particle;
};

/// Declares `spawn_pad_m` and `pipeline.{thermal,strata,detail,particle}` under the manifest's root.
void declare(const ParamGroup& root, DetailParams& params);

}  // namespace thalweg
