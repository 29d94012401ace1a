// Runs the sky for some days and keeps their records, for `thalweg weather`. See docs/weather.md.
#pragma once

#include <filesystem>
#include <string>

#include "core/context.hpp"
#include "sky/climate.hpp"
#include "sky/history.hpp"

namespace thalweg {

struct WeatherRequest {
    static constexpr int kMostDays = 36'525;

    /// A stored world, whose own climate and seed then count. Empty for none.
    std::filesystem::path world;
    /// On that world's ground. Without it, the mean of its land at the reference height.
    std::optional<Vec2> at_m;
    sky::ClimateKind climate = sky::ClimateKind::temperate;
    /// Added to a world's own.
    std::int64_t seed = 0;
    sky::Date start{2025, 1, 1};
    int days = 365;
};

struct WeatherRun {
    /// A preset's name, or "world" for a world's own.
    std::string climate;
    /// Its reference height is the one that the temperatures hold for.
    sky::Location location;
    std::vector<sky::DayRecord> days;
    sky::ClimateSummary summary;
};

/// Throws InputError for a place outside the world, or days beyond the calendar.
WeatherRun simulate_weather(const Context& ctx, const WeatherRequest& request);

enum class Period : std::uint8_t { day, month, year };

/// The shortest by which `days` come to `most` or fewer, or else years.
Period period_for(std::span<const sky::DayRecord> days, int most);
std::vector<sky::ClimateSummary> summarise_by(Period period, std::span<const sky::DayRecord> days);
/// "2025-06-21", "2025-06" or "2025".
std::string period_text(Period period, sky::Date date);

}  // namespace thalweg
