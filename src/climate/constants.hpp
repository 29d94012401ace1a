// The constants of the planet's climate that were fitted to the Earth: see docs/climate.md. Each holds for
// the whole planet.
#pragma once

namespace thalweg {

struct ClimateConstants {
    // Heat. The planet radiates `outgoing + 2 W/m2 * degrees C` (Budyko 1969).
    float outgoing_w_m2 = 209.8F;        // 4
    float polar_albedo = 0.0956F;        // 0.05
    float snow_albedo = 0.343F;          // 0.06
    float heat_mixing_w_m2_k = 0.58F;    // log 0.3
    float hadley_mixing = 1.47F;         // log 0.6
    float air_capacity_mj_m2_k = 1.73F;  // log 0.5
    float land_damping_w_m2_k = 9.66F;   // log 0.4
    float damping_per_c = 0.0218F;       // 0.015
    float sea_damping_w_m2_k = 8.87F;    // log 0.3
    float sea_coupling_w_m2_k = 10.4F;   // log 0.5
    float dry_warming_c = 4.22F;         // 2
    float lapse_c_km = 5.31F;            // 0.6

    // Winds.
    float tropics_deg = 23.9F;        // 3
    float rain_belt_swing = 1.27F;    // 0.3
    float hadley_m_s = 1.42F;         // log 0.5
    float trades_m_s = 1.83F;         // 1.5
    float westerlies_m_s = 4.22F;     // log 0.3
    float storms_deg = 30.3F;         // 4
    float winter_storms = 0.415F;     // 0.4
    float friction_days = 0.822F;     // log 0.5
    float gravity_wave_m_s = 97.1F;   // log 0.5
    float lift_per_mm_day = 0.0238F;  // log 0.7
    float lift_per_km = 0.0189F;      // 0.04
    float lift_over_land = 0.0142F;   // 0.03
    float steering_per_km = 0.78F;    // log 0.7
    float deflection = 0.538F;        // 0.5

    // Sea.
    float upwelling = 0.639F;  // log 0.7
    float gyre_heat = 2.86F;   // log 0.6

    // Rain.
    float fallout_days = 1.98F;         // log 0.6
    float evaporation_days = 5.05F;     // log 0.5
    float vapour_mixing_km2_s = 5.13F;  // log 0.7
    float storm_fallout = 2.27F;        // log 0.8
    float inversion_per_c = 0.306F;     // 0.15
    float sun_fallout = 0.831F;         // 0.5
    float blocking_per_km = 0.615F;     // 0.25
    float ridge_share = 1.17F;          // 0.7
    float monsoon_carry = 2.76F;        // log 0.5
    float shadow_per_km = 0.317F;       // 0.25
};

}  // namespace thalweg
