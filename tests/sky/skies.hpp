// Skies to test, and the figures measured in them. `--gtest_output=xml` lists those.
#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "sky/sky.hpp"

namespace thalweg::sky {

inline void expect_between(const std::string& name, double value, double lo, double hi) {
    testing::Test::RecordProperty(name, fmt::format("{:.6g}", value));
    EXPECT_TRUE(value >= lo && value <= hi) << name << " is " << value << ", not " << lo << " to " << hi;
}

inline void expect_near(const std::string& name, double value, double wanted, double slack) {
    expect_between(name, value, wanted - slack, wanted + slack);
}

/// For a figure that another program measured.
inline void expect_about(const std::string& name, double value, double wanted) {
    expect_near(name, value, wanted, 0.1 * std::abs(wanted));
}

/// The schedule and its history alone, from midnight.
inline SkySettings weather_only(ClimateKind kind, std::int64_t seed, Date date = {2025, 1, 1}) {
    return {.seed = seed,
            .location = {.latitude_deg = usual_latitude_deg(kind)},
            .climate = climate_of(kind),
            .date = date,
            .hour = 0,
            .systems = {.wind = false, .cloud_shadow = false, .lightning = false}};
}

/// Under one preset, with its clock latched.
inline Sky sky_under(Preset preset, SkySettings settings = {}, const Footing* footing = nullptr,
                     const Solids* solids = nullptr) {
    Sky sky(std::move(settings), footing, solids);
    sky.force(preset, 0);
    sky.update(0);
    return sky;
}

}  // namespace thalweg::sky
