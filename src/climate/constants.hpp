// The constants of the planet's climate that were fitted to the Earth, by bench/climate_fit.py. Each holds
// for the whole planet.
#pragma once

namespace thalweg {

struct ClimateConstants {
    /// Heat lost to space at 0 degrees C (Budyko 1969).
    float outgoing_w_m2 = 209.8F;
    /// What a low sun and snow add to the albedo.
    float polar_albedo = 0.0951F;
    float snow_albedo = 0.353F;
    /// Diffusion of the year's heat, and the share that the tropics have on top.
    float heat_mixing_w_m2_k = 0.59F;
    float hadley_mixing = 1.35F;
    /// Of the air that the wind carries.
    float air_capacity_mj_m2_k = 1.8F;
    /// How fast land and sea shed a season's excess, and how tightly the sea holds the air.
    float land_damping_w_m2_k = 9.63F;
    float damping_per_c = 0.0205F;
    float sea_damping_w_m2_k = 9.36F;
    float sea_coupling_w_m2_k = 9.84F;
    /// Of dry ground under a tropical sun.
    float dry_warming_c = 4.48F;
    float lapse_c_km = 5.31F;

    /// Where the trade winds end, and how far their meeting follows the warmest latitude.
    float tropics_deg = 24.9F;
    float rain_belt_swing = 1.07F;
    /// The belts' speeds: towards the equator, westward and eastward.
    float hadley_m_s = 1.32F;
    float trades_m_s = 5.2F;
    float westerlies_m_s = 4.98F;
    /// Where storms begin, and their growth for each 100 W/m2 that the sun falls short of its mean.
    float storms_deg = 31.9F;
    float winter_storms = 0.229F;
    float friction_days = 3.78F;
    float gravity_wave_m_s = 54.5F;
    /// Convergence, per day: under rain, and over land and plateaus for each 100 W/m2 of strong sun.
    float lift_per_mm_day = 0.0205F;
    float lift_per_km = 0.0167F;
    float lift_over_land = 0.0277F;
    /// How fast the moving layer thins over ridges, and the share of a belt's wind that they turn aside.
    float steering_per_km = 0.629F;
    float deflection = 0.489F;

    /// Scale the cold of rising water and the heat that currents carry.
    float upwelling = 0.505F;
    float gyre_heat = 1.87F;

    /// To empty saturated air, and to fill dry air over the sea.
    float fallout_days = 1.64F;
    float evaporation_days = 5.83F;
    float vapour_mixing_km2_s = 5.29F;
    /// How much sooner rain comes under storms, over warm water, and for each 100 W/m2 of sun on land.
    float storm_fallout = 3.2F;
    float inversion_per_c = 0.19F;
    float sun_fallout = 0.661F;
    /// How fast ridges bar vapour, and how many deviations they stand above a cell's mean height.
    float blocking_per_km = 0.59F;
    float ridge_share = 1.24F;
    /// Scales the vapour that winds other than the belts' carry.
    float monsoon_carry = 2.68F;
    /// The growth of rain with height above the ground upwind. Set by hand: the fit's 0.2 hides rain shadows.
    float shadow_per_km = 0.5F;
};

}  // namespace thalweg
