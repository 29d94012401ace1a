// A shoreline, what each stretch of it faces, and where every cell lies against it.
#pragma once

#include "coast/shoreline.hpp"

namespace thalweg::coast {

/// A sea this wide raises all the waves that matter.
constexpr double kOpenFetchM = 4000;

struct Shore {
    Shoreline line;
    /// The cells that are surveyed. The two grids are packed.
    Band band;
    /// The distance to the waterline, negative at sea.
    Grid<float> inland_m;
    /// The point of `line` that each cell belongs to.
    Grid<std::uint32_t> nearest;

    /// Unit vectors, by point.
    std::vector<Vec2> seaward;
    /// From 0 in a closed cove to 1 facing open sea.
    std::vector<float> exposure;
    /// The width of the water straight ahead, up to the `sight_m` that was asked for.
    std::vector<float> sea_width_m;
    /// How far surf and sediment may move the waterline at their usual strength. Empty sets no limit.
    std::vector<float> may_retreat_m;
    std::vector<float> may_advance_m;
};

/// What scales a shift of up to `usual_m` down to the limit at point `i`, if there is one.
inline double restraint(const std::vector<float>& limits_m, std::size_t i, double usual_m) {
    return limits_m.empty() ? 1.0 : std::min(limits_m[i] / usual_m, 1.0);
}

/// `line` must have points. The frame's edge counts as open sea. A painted shore is surveyed to `reach_m` on
/// each side, and any other over the whole frame.
Shore survey_shore(const Context& ctx, const Terrain& terrain, Shoreline line, double sight_m,
                   double reach_m);

/// By point.
std::vector<Vec2> seaward_normals(const Context& ctx, const Shoreline& line, double sigma_m);

/// Radians a kilometre, by point: positive round a headland, and negative in a bay.
std::vector<float> bends_per_km(const Context& ctx, const Shore& shore);

/// The land's mean height above the sea, from `from_m` to `to_m` behind each point.
std::vector<float> backshore_m(const Context& ctx, const Terrain& terrain, const Shoreline& line,
                               const std::vector<Vec2>& seaward, double from_m, double to_m);

}  // namespace thalweg::coast
