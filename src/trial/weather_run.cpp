#include "trial/weather_run.hpp"

#include <fmt/core.h>

#include "runtime/stored_climate.hpp"
#include "sky/sky.hpp"

namespace thalweg {
namespace {

/// Gives `settings` the climate of a stored world, as it is at the place asked for, and returns its name.
std::string adopt_world(const Context& ctx, const WeatherRequest& request, sky::SkySettings& settings) {
    const FineGround fine(request.world, OpenWorld::kUsualCacheBytes, ctx.simd);
    const StoredFooting footing(fine);
    sky::WorldClimate world = stored_climate(footing);
    const std::optional<sky::ClimateKind> stand_in = world.stand_in;
    if (request.at_m) {
        const Vec2 place = *request.at_m;
        if (fine.held_in(place) != place) {
            throw InputError(fmt::format("--at {},{} is outside this world, which is {:.0f} by {:.0f} m.",
                                         place.x, place.y, fine.width_m(), fine.height_m()));
        }
        const double height_m = std::max<double>(footing.height_m(place), footing.settings().sea_level_m);
        world.climate.mean_c = world.year_c(height_m);
        world.location.reference_m = height_m;
    } else {
        world.rain = {};
    }
    settings.adopt(std::move(world));
    settings.seed = static_cast<std::int64_t>(static_cast<std::uint64_t>(settings.seed) +
                                              static_cast<std::uint64_t>(footing.settings().seed));
    return std::string(stand_in ? sky::kClimateNames[static_cast<std::size_t>(*stand_in)] : "world");
}

}  // namespace

WeatherRun simulate_weather(const Context& ctx, const WeatherRequest& request) {
    sky::SkySettings settings{.seed = request.seed,
                              .location = {.latitude_deg = sky::usual_latitude_deg(request.climate)},
                              .climate = sky::climate_of(request.climate),
                              .date = request.start,
                              .hour = 0,
                              .history_days = request.days,
                              .systems = {.wind = false, .cloud_shadow = false, .lightning = false},
                              .simd = ctx.simd};
    WeatherRun run;
    run.climate = request.world.empty() ? sky::kClimateNames[static_cast<std::size_t>(request.climate)]
                                        : adopt_world(ctx, request, settings);
    run.location = settings.location;

    sky::Sky sky(std::move(settings));
    if (request.at_m) sky.set_focus({request.at_m->x, request.at_m->y, run.location.reference_m});
    sky.fast_forward(24.0 * request.days);
    const std::span<const sky::DayRecord> days = sky.recent_days(request.days);
    run.days.assign(days.begin(), days.end());
    run.summary = sky::summarise(days).value_or(sky::ClimateSummary{});
    return run;
}

Period period_for(std::span<const sky::DayRecord> days, int most) {
    if (std::ssize(days) <= most) return Period::day;
    const auto month_of = [](const sky::DayRecord& day) { return 12 * day.date().year + day.date().month; };
    return month_of(days.back()) - month_of(days.front()) < most ? Period::month : Period::year;
}

std::vector<sky::ClimateSummary> summarise_by(Period period, std::span<const sky::DayRecord> days) {
    const auto opens = [period](const sky::DayRecord& day) {
        const sky::Date date = day.date();
        return period == Period::day || (date.day == 1 && (period == Period::month || date.month == 1));
    };
    std::vector<sky::ClimateSummary> summaries;
    for (auto first = days.begin(); first != days.end();) {
        const auto end = std::find_if(first + 1, days.end(), opens);
        summaries.push_back(sky::summarise({first, end}).value_or(sky::ClimateSummary{}));
        first = end;
    }
    return summaries;
}

std::string period_text(Period period, sky::Date date) {
    return date.text().substr(0, 10 - 3 * static_cast<std::size_t>(period));
}

}  // namespace thalweg
