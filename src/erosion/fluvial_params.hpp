#pragma once

#include <optional>

#include "core/params.hpp"

namespace thalweg {

/// dh/dt = U - K (A + A0)^m S^n + D laplacian(h) + G Qs / A. `declare` documents each member.
struct FluvialParams {
    double k = 5e-5;
    double m = 0.5;
    double n = 1.0;
    double dt_yr = 1500.0;
    int steps = 1000;
    double diffusion_m2_yr = 0.02;
    int receivers = 2;
    double hillslope_area_m2 = 2e4;
    double max_slope_deg = 55.0;
    double deposition = 0.25;
    double grade = 0.02;
    double gullying = 1.0;
    int levels = 0;
    std::optional<double> peak_m;
    double hypsometry = 0.2;
};

void declare(const ParamGroup& group, FluvialParams& params);

}  // namespace thalweg
