// The calls of environment.h for time, light and weather.
#include "runtime/api_environment.hpp"

namespace thalweg {
namespace {

using environment::Environment;

static_assert(THALWEG_WEATHER_DUST_STORM + 1 == sky::kPresetNames.size());
static_assert(THALWEG_CLIMATE_ALPINE + 1 == sky::kClimateNames.size());

thalweg_light light_of(const sky::Body& body) {
    const Point3 towards = body.direction;
    return {
        {towards.x, towards.y, towards.z}, body.altitude_deg, body.azimuth_deg, body.lux, body.direct_lux};
}

thalweg_day day_of(const sky::ClimateSummary& summary) {
    const sky::DayRecord& whole = summary.whole;
    return {to_c(whole.date()), summary.days,   summary.wet_days,       summary.frost_days,
            summary.icing_days, whole.hours,    whole.mean_c,           whole.low_c,
            whole.high_c,       whole.humidity, whole.precipitation_mm, whole.snow_mm};
}

thalweg_strike strike_of(const sky::Strike& strike, Units units) {
    thalweg_strike theirs{strike.time_s, {}, strike.strokes, strike.shape};
    units.write(strike.position, theirs.position);
    return theirs;
}

double positive(double value, const char* name) {
    if (finite(value, name) <= 0) refuse(THALWEG_BAD_ARGUMENT, "{} is {}. It must be above 0.", name, value);
    return value;
}

}  // namespace
}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

thalweg_status thalweg_env_clock(const thalweg_env* env, thalweg_clock* clock, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const sky::Clock& now = ours.sky().clock();
        thalweg_clock theirs{0,
                             now.paused ? 1 : 0,
                             to_c(now.date()),
                             now.hour(),
                             now.scale,
                             sky::julian_day(now.time, ours.sky().location()),
                             ours.sky().real_s()};
        units.write(ours.sky().focus(), theirs.focus);
        write_struct(theirs, clock, "clock");
    });
}

thalweg_status thalweg_env_sky(const thalweg_env* env, thalweg_sky* sky, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        const auto& heavens = ours.sky().heavens();
        const auto exposure = ours.sky().exposure();
        thalweg_sky theirs{0,
                           light_of(heavens.sun),
                           light_of(heavens.moon),
                           heavens.moon_phase,
                           heavens.moon_lit,
                           ours.sky().mean_transmittance(),
                           exposure.factor,
                           exposure.ev100()};
        std::ranges::copy(sky::kNightLightColour, theirs.night_light_colour);
        write_struct(theirs, sky, "sky");
    });
}

thalweg_status thalweg_env_display_value(const thalweg_env* env, double luminance_cd_m2, double* value,
                                         thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        given(value, "value") =
            ours.sky().exposure().display_value(not_negative(luminance_cd_m2, "luminance_cd_m2"));
    });
}

thalweg_status thalweg_env_luminance_for_display(const thalweg_env* env, double value,
                                                 double* luminance_cd_m2, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        given(luminance_cd_m2, "luminance_cd_m2") =
            ours.sky().exposure().luminance_for_display(not_negative(value, "value"));
    });
}

thalweg_status thalweg_env_light_intensity(const thalweg_env* env, double value, double distance,
                                           double albedo, double* intensity, thalweg_error* error) {
    // A distance in the host's units brings their square with it.
    return with_env(env, error, [&](const Environment& ours, Units) {
        given(intensity, "intensity") = ours.sky().exposure().light_intensity_lm(
            not_negative(value, "value"), positive(distance, "distance"), positive(albedo, "albedo"));
    });
}

thalweg_status thalweg_env_light_illuminance(const thalweg_env* env, double intensity, double distance,
                                             double* lux, thalweg_error* error) {
    return with_env(env, error, [&](const Environment&, Units) {
        given(lux, "lux") =
            sky::light_illuminance_lux(not_negative(intensity, "intensity"), positive(distance, "distance"));
    });
}

const char* thalweg_weather_name(int32_t preset) {
    return preset >= 0 && preset < std::ssize(sky::kPresetNames) ? sky::kPresetNames[preset].data() : nullptr;
}

thalweg_status thalweg_env_force(thalweg_env* env, int32_t preset, double blend_hours, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) {
        ours.sky().force(one_of<sky::Preset>(preset, sky::kPresetNames.size(), "preset"), blend_hours);
    });
}

thalweg_status thalweg_env_release(thalweg_env* env, double blend_hours, thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units) { ours.sky().release(blend_hours); });
}

thalweg_status thalweg_env_weather(const thalweg_env* env, thalweg_weather* weather, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        const sky::Sky& sky = ours.sky();
        const sky::Conditions& now = sky.conditions();
        thalweg_weather theirs{
            .preset = static_cast<std::int32_t>(sky.preset()),
            .scheduled = static_cast<std::int32_t>(sky.scheduled()),
            .forced = sky.forced() ? 1 : 0,
            .temperature_c = sky.temperature_at(sky.focus()),
            .humidity = now.humidity,
            .precipitation_mm_h = sky.precipitation_at(sky.focus()),
            .snow_fraction = sky.snow_fraction_at(sky.focus()),
            .cloud_cover = now.cloud_cover,
            .visibility = units.length(sky.visibility_at(sky.focus())),
            .extinction =
                (sky.fog().extinction_per_m(sky.focus().z) - sky::kClearExtinctionPerM) / units.per_metre,
            .dust = now.dust,
            .rainfall_mm_h = sky.rainfall_mm_h()};
        units.write(now.wind_m_s, theirs.wind);
        write_struct(theirs, weather, "weather");
    });
}

thalweg_status thalweg_env_forecast(const thalweg_env* env, thalweg_outlook* outlooks, int32_t hours,
                                    thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        const std::vector<sky::Outlook> ahead = ours.sky().forecast(hours);
        std::size_t count = 0;
        write_list(ahead, outlooks, ahead.size(), &count, [](const sky::Outlook& hour) {
            return thalweg_outlook{to_c(sky::date_of(hour.time)), static_cast<std::int32_t>(hour.preset),
                                   sky::hour_of(hour.time), hour.precipitation_mm_h, hour.temperature_c};
        });
        return ours.sky().systems().director;
    });
}

thalweg_status thalweg_env_recent_days(const thalweg_env* env, int32_t days, thalweg_day* records,
                                       size_t room, size_t* count, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        not_negative(days, "days");
        write_list(ours.sky().recent_days(days), records, room, count, [](const sky::DayRecord& day) {
            return day_of(sky::summarise({&day, 1}).value_or(sky::ClimateSummary{}));
        });
        return ours.sky().systems().history;
    });
}

thalweg_status thalweg_env_recent_climate(const thalweg_env* env, int32_t days, thalweg_day* summary,
                                          thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units) {
        not_negative(days, "days");
        thalweg_day& theirs = given(summary, "summary");
        const std::optional<sky::ClimateSummary> found = ours.sky().recent_climate(days);
        if (found) theirs = day_of(*found);
        return found.has_value();
    });
}

thalweg_status thalweg_env_strike(thalweg_env* env, const double position[3], int32_t strokes,
                                  thalweg_error* error) {
    return with_env(env, error, [&](Environment& ours, Units units) {
        ours.sky().strike(units.point(position, "position"), strokes);
    });
}

thalweg_status thalweg_env_strikes(const thalweg_env* env, thalweg_strike* strikes, size_t room,
                                   size_t* count, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        write_list(ours.sky().strikes(), strikes, room, count,
                   [&](const sky::Strike& strike) { return strike_of(strike, units); });
    });
}

thalweg_status thalweg_env_thunder(const thalweg_env* env, thalweg_thunder* thunder, size_t room,
                                   size_t* count, thalweg_error* error) {
    return with_env(env, error, [&](const Environment& ours, Units units) {
        write_list(ours.sky().thunder(), thunder, room, count, [&](const sky::Thunder& clap) {
            return thalweg_thunder{strike_of(clap.strike, units), clap.time_s, units.length(clap.distance_m),
                                   clap.loudness};
        });
    });
}
