// Deltas and beaches. Each is a surface that is pushed seaward until the room under it holds its sediment.
#pragma once

#include "coast/coast_params.hpp"
#include "coast/rivers.hpp"
#include "coast/shore.hpp"

namespace thalweg::coast {

/// A deposit reaches no further than this beyond its waterline.
constexpr float kFrontM = 220;

/// The height above the sea of a deposit, `inland_m` from its own waterline.
inline float deposit_surface_m(float inland_m) {
    constexpr float kFace = 0.03F;
    constexpr float kBermM = 1.2F;
    const float face_m = kFace * inland_m;
    if (inland_m < 0) return face_m - math::square(inland_m * (1.0F / 55));
    return kBermM * face_m / math::hypot(kBermM, face_m) + 0.002F * inland_m;
}

/// How much of it lies on ground that is `above_m` over the sea.
inline float deposit_thickness_m(float inland_m, float above_m) {
    const float room_m = deposit_surface_m(inland_m) - above_m;
    if (room_m <= 0 || inland_m >= 0) return std::max(room_m, 0.0F);
    // Under water it thins out, so that its foot leaves no crease in the floor.
    return room_m * room_m / (room_m + math::square(inland_m / 70)) *
           math::smoothstep(-kFrontM, -0.6F * kFrontM, inland_m);
}

struct Deltas {
    Ticks laid = 0;
    /// By mouth, the cubic metres that are left to drift along the shore.
    std::vector<double> spare_m3;
};

/// Adds the rivers' ways across the deltas to `rivers.channel`.
Deltas build_deltas(const Context& ctx, const Terrain& terrain, const CoastParams& params, const Shore& shore,
                    Rivers& rivers);

/// Drifts `supply_m3`, which is by point, into shelter and lays it there. Returns what was laid.
Ticks build_beaches(const Context& ctx, const Terrain& terrain, const CoastParams& params, const Shore& shore,
                    const Mask& channel, const std::vector<double>& supply_m3);

}  // namespace thalweg::coast
