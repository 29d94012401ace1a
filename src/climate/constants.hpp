// The constants of the planet's climate that were fitted to the Earth: see docs/climate.md. Each holds for
// the whole planet.
#pragma once

namespace thalweg {

struct ClimateConstants {
    // Heat. The planet radiates `outgoing + 2 W/m2 * degrees C` (Budyko 1969).
    float outgoing_w_m2 = 209.7F;          // 4
    float polar_albedo = 0.121F;           // 0.05
    float snow_albedo = 0.277F;            // 0.06
    float heat_mixing_w_m2_k = 0.593F;     // log 0.3
    float hadley_mixing = 0.473F;          // log 0.6
    float season_mixing_w_m2_k = 0.0253F;  // log 0.6
    float air_capacity_mj_m2_k = 1.92F;    // log 0.5
    float land_damping_w_m2_k = 8.79F;     // log 0.4
    float sea_coupling_w_m2_k = 5.9F;      // log 0.5
    float dry_warming_c = 5.69F;           // 2
    float lapse_c_km = 5.31F;              // 0.6

    // Winds.
    float tropics_deg = 25.7F;       // 3
    float rain_belt_swing = 1.29F;   // 0.3
    float westerly_swing = 0.166F;   // 0.3
    float hadley_m_s = 3.09F;        // log 0.5
    float trades_m_s = 3.83F;        // 1.5
    float westerlies_m_s = 4.65F;    // log 0.3
    float friction_days = 2.77F;     // log 0.5
    float adjustment_km = 13100.0F;  // log 0.5
    float low_per_c = 79.9F;         // log 0.6
    float low_per_mm_day = 101.0F;   // log 0.8
    float low_per_km = 422.0F;       // 100
    float low_over_land = 176.0F;    // 100

    // Sea.
    float upwelling = 0.626F;  // log 0.7
    float gyre_heat = 2.34F;   // log 0.6

    // Rain.
    float fallout_days = 2.86F;              // log 0.6
    float evaporation_days = 3.2F;           // log 0.5
    float calm_mixing_km2_s = 2.41F;         // log 0.7
    float storm_mixing_km2_s = 4.51F;        // log 0.7
    float storm_fallout = 1.09F;             // log 0.8
    float ascent_days = -0.0204F;            // 4
    float upslope_s_m = -5.23F;              // 30
    float inversion_per_c = 0.135F;          // 0.15
    float sun_fallout = 0.535F;              // 0.5
    float column_share = 0.532F;             // 0.3
    float thinning_per_km = -0.156F;         // 0.12
    float blocking_per_km = 0.387F;          // 0.25
    float belt_carry = 0.413F;               // log 0.4
    float monsoon_carry = 1.6F;              // log 0.5
    float recycling = 0.745F;                // 0.1
    float highland_rain_per_km = -0.00781F;  // 0.2
};

}  // namespace thalweg
