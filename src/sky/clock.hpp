// Game time and the place on the planet. The date and the hour both come from one count of milliseconds, so
// they cannot disagree.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace thalweg {
class Keeper;
}

namespace thalweg::sky {

/// Milliseconds of local time since 1970-01-01 00:00.
using GameTime = std::int64_t;

constexpr GameTime kHourMs = 3'600'000;
constexpr GameTime kDayMs = 24 * kHourMs;

/// Of the Gregorian calendar, in the years 1 to 9999.
struct Date {
    std::int32_t year = 2025;
    std::int32_t month = 6;
    std::int32_t day = 21;

    bool valid() const;
    /// "2025-06-21".
    std::string text() const;
    static std::optional<Date> parse(std::string_view text);
    bool operator==(const Date&) const = default;
};

/// Rounds down, also before 1970.
constexpr std::int64_t whole(GameTime time, GameTime unit) {
    return time / unit - (time % unit < 0 ? 1 : 0);
}

/// Throws InputError for a date that does not exist, or an hour outside 0 to 24.
GameTime time_of(Date date, double hour = 0);
Date date_of(GameTime time);
double hour_of(GameTime time);
/// Whether it lies in the years 1 to 9999.
bool in_calendar(GameTime time);
/// The share of the tropical year that has passed since about 1 January.
double year_share(GameTime time);

struct Location {
    double latitude_deg = 45;
    /// East is positive.
    double longitude_deg = 0;
    /// Local time less UT. By default, the longitude's own zone.
    std::optional<double> utc_offset_h;
    /// The absolute height that the climate's temperatures hold for.
    double reference_m = 0;
    /// Where true north lies, clockwise from the top of the map.
    double north_deg = 0;

    double offset_h() const;
    /// Throws InputError for a member out of range.
    void check() const;
    void keep(Keeper& keeper);
    bool operator==(const Location&) const = default;
};

double julian_day(GameTime time, const Location& location);

struct Clock {
    static constexpr double kMostScale = 1e6;

    GameTime time = 0;
    /// Game seconds in a real one.
    double scale = 1;
    bool paused = false;
    /// What is left of a millisecond, so that short frames lose no time.
    double carried_ms = 0;

    Date date() const { return date_of(time); }
    double hour() const { return hour_of(time); }

    void keep(Keeper& keeper);
    bool operator==(const Clock&) const = default;
};

}  // namespace thalweg::sky
