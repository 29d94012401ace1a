#include "sky/clock.hpp"

#include <fmt/core.h>

#include <charconv>

#include "sky/limits.hpp"

namespace thalweg::sky {
namespace {

// Years start in March here, so that the leap day comes last (Hinnant 2021).
constexpr std::int64_t kEraDays = 146'097;
constexpr std::int64_t kEpochDay = 719'468;

constexpr std::int64_t day_of(Date date) {
    const std::int64_t year = date.year - (date.month <= 2 ? 1 : 0);
    const int month = (date.month + 9) % 12;
    return 365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date.day - 1 - kEpochDay;
}

}  // namespace

void check_within(std::string_view name, double value, double lo, double hi) {
    if (value >= lo && value <= hi) return;
    throw InputError(fmt::format("{} is {}. Give a number from {} to {}.", name, value, lo, hi));
}

bool Date::valid() const {
    return year >= 1 && year <= 9999 && month >= 1 && month <= 12 && day >= 1 && day <= 31 &&
           date_of(day_of(*this) * kDayMs) == *this;
}

std::string Date::text() const {
    return fmt::format("{:04}-{:02}-{:02}", year, month, day);
}

std::optional<Date> Date::parse(std::string_view text) {
    if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
    const auto number = [&](std::size_t first, std::size_t digits) {
        std::int32_t value = 0;
        const char* end = text.data() + first + digits;
        return std::from_chars(text.data() + first, end, value).ptr == end ? value : 0;
    };
    const Date date{number(0, 4), number(5, 2), number(8, 2)};
    return date.valid() ? std::optional(date) : std::nullopt;
}

GameTime time_of(Date date, double hour) {
    if (!date.valid())
        throw InputError(fmt::format("there is no date {}. Give one in the years 1 to 9999.", date.text()));
    check_within("the hour", hour, 0, 24);
    const GameTime time = day_of(date) * kDayMs + std::llround(hour * kHourMs);
    if (!in_calendar(time)) throw InputError("the calendar ends with the year 9999. Give an earlier hour.");
    return time;
}

Date date_of(GameTime time) {
    const std::int64_t days = whole(time, kDayMs) + kEpochDay;
    const std::int64_t era = whole(days, kEraDays);
    const auto in_era = static_cast<int>(days - era * kEraDays);
    const int year = (in_era - in_era / 1460 + in_era / 36524 - in_era / 146096) / 365;
    const int in_year = in_era - (365 * year + year / 4 - year / 100);
    const int month = (5 * in_year + 2) / 153;
    return {static_cast<std::int32_t>(400 * era + year + (month >= 10 ? 1 : 0)), (month + 2) % 12 + 1,
            in_year - (153 * month + 2) / 5 + 1};
}

double hour_of(GameTime time) {
    return static_cast<double>(time - whole(time, kDayMs) * kDayMs) / kHourMs;
}

bool in_calendar(GameTime time) {
    return time >= day_of({1, 1, 1}) * kDayMs && time < day_of({10'000, 1, 1}) * kDayMs;
}

double year_share(GameTime time) {
    const double years = static_cast<double>(time) / (365.2425 * kDayMs);
    return years - std::floor(years);
}

double Location::offset_h() const {
    return utc_offset_h ? *utc_offset_h : std::floor(longitude_deg / 15 + 0.5);
}

void Location::check() const {
    check_within("the latitude", latitude_deg, -90, 90);
    check_within("the longitude", longitude_deg, -180, 180);
    check_within("the UTC offset", offset_h(), -14, 14);
    check_within("the reference height", reference_m, -1e5, 1e5);
    check_within("the bearing of north", north_deg, -360, 360);
}

void Location::keep(Keeper& keeper) {
    keeper(latitude_deg, longitude_deg, utc_offset_h, reference_m, north_deg);
    require_sound(keeper, *this);
}

double julian_day(GameTime time, const Location& location) {
    return 2'440'587.5 + static_cast<double>(time) / kDayMs - location.offset_h() / 24;
}

void Clock::keep(Keeper& keeper) {
    keeper(time, scale, paused, carried_ms);
    keeper.require(in_calendar(time) && scale >= 0 && scale <= kMostScale && std::abs(carried_ms) <= 1);
}

}  // namespace thalweg::sky
