#include <fmt/core.h>

#include <charconv>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/run_setup.hpp"
#include "core/error.hpp"
#include "core/table.hpp"
#include "pipeline/text.hpp"
#include "store/staged_folder.hpp"
#include "trial/weather_chart.hpp"

namespace thalweg {
namespace {

constexpr const char* kChartFile = "weather.png";
constexpr const char* kDaysFile = "weather.csv";
/// A season by the day.
constexpr int kMostRows = 92;

WeatherRequest parse_request(const Arguments& arguments) {
    const Arguments::Weather& typed = arguments.weather;
    WeatherRequest request{arguments.input};
    if (!typed.climate.empty()) {
        if (!arguments.input.empty())
            throw InputError("a world brings its own climate. Give either WORLD or --climate.");
        const std::optional<sky::ClimateKind> kind = sky::parse_climate(typed.climate);
        if (!kind) {
            throw InputError(
                fmt::format("--climate must be temperate, desert, tundra, tropical or alpine, not {}.",
                            abridge(typed.climate)));
        }
        request.climate = *kind;
    }
    if (!typed.days.empty()) request.days = parse_count(typed.days);
    if (request.days < 1 || request.days > WeatherRequest::kMostDays) {
        throw InputError(fmt::format("--days must be a whole number from 1 to {}, not {}.",
                                     WeatherRequest::kMostDays, abridge(typed.days)));
    }
    if (!typed.start.empty()) {
        const std::optional<sky::Date> start = sky::Date::parse(typed.start);
        if (!start) {
            throw InputError(
                fmt::format("--start takes a date, as in --start 2025-07-01, not {}.", abridge(typed.start)));
        }
        request.start = *start;
    }
    if (!typed.seed.empty()) {
        const char* last = typed.seed.data() + typed.seed.size();
        const auto [end, fault] = std::from_chars(typed.seed.data(), last, request.seed);
        if (fault != std::errc() || end != last)
            throw InputError(
                fmt::format("--seed must be a 64-bit whole number, not {}.", abridge(typed.seed)));
    }
    if (typed.at.empty()) return request;
    if (arguments.input.empty()) throw InputError("--at is a place in a world. Give its folder as well.");
    request.at_m = parse_place(typed.at);
    return request;
}

/// To a thousandth, and never minus zero.
double rounded(double value) {
    return std::round(1000 * value) / 1000 + 0.0;
}

Json figures_of(const sky::DayRecord& record) {
    return Json::object({{"date", record.date().text()},
                         {"temp_mean_c", rounded(record.mean_c)},
                         {"temp_min_c", rounded(record.low_c)},
                         {"temp_max_c", rounded(record.high_c)},
                         {"precip_mm", rounded(record.precipitation_mm)},
                         {"snow_mm", rounded(record.snow_mm)},
                         {"humidity", rounded(record.humidity)}});
}

std::string csv_of(const std::vector<Json>& days) {
    const auto line = [](const Json& day, const auto& cell) {
        std::string text;
        for (const Json& figure : day.items) text.append(cell(figure)).push_back(',');
        text.back() = '\n';
        return text;
    };
    std::string text = line(days.front(), [](const Json& figure) { return figure.key; });
    for (const Json& day : days)
        text +=
            line(day, [](const Json& figure) { return figure.is_number() ? to_line(figure) : figure.text; });
    return text;
}

std::string table_of(const WeatherRun& run) {
    const Period period = period_for(run.days, kMostRows);
    std::vector<TableRow> rows{{std::array{"Date", "Month", "Year"}[static_cast<std::size_t>(period)],
                                "Mean C", "Low C", "High C", "Humidity %", "Precip mm", "Snow mm"}};
    if (period != Period::day) rows[0].insert(rows[0].end(), {"Wet days", "Frost days"});
    const auto add = [&](std::string name, const sky::ClimateSummary& summary) {
        const auto tenths = [](double value) {
            return fmt::format("{:.1f}", std::round(10 * value) / 10 + 0.0);
        };
        const sky::DayRecord& whole = summary.whole;
        rows.push_back({std::move(name), tenths(whole.mean_c), tenths(whole.low_c), tenths(whole.high_c),
                        fmt::format("{:.0f}", 100 * whole.humidity), tenths(whole.precipitation_mm),
                        tenths(whole.snow_mm), std::to_string(summary.wet_days),
                        std::to_string(summary.frost_days)});
        rows.back().resize(rows[0].size());
    };
    for (const sky::ClimateSummary& each : summarise_by(period, run.days))
        add(period_text(period, each.whole.date()), each);
    add("All", run.summary);
    return table_text(rows, std::string_view("<>>>>>>>>").substr(0, rows[0].size()));
}

std::string title_of(const WeatherRequest& request, const WeatherRun& run) {
    const double latitude_deg = run.location.latitude_deg;
    return fmt::format("The {} climate at {:.0f}° {}{}: {} day{} from {}",
                       run.climate == "world" ? "world's own" : run.climate, std::abs(latitude_deg),
                       latitude_deg < 0 ? 'S' : 'N',
                       request.world.empty() ? "" : fmt::format(" and {:.0f} m", run.location.reference_m),
                       request.days, request.days == 1 ? "" : "s", request.start.text());
}

/// A run of two years or more is told by the year.
std::string totals_of(const sky::ClimateSummary& summary) {
    const bool yearly = summary.days >= 730;
    const double share = yearly ? 365.2425 / summary.days : 1;
    return fmt::format(
        "{}{:.0f} mm of precipitation, {:.0f} mm of it as snow. Wet days {:.0f}, frost days {:.0f}, "
        "icing days {:.0f}.",
        yearly ? "In the mean year, " : "", share * summary.whole.precipitation_mm,
        share * summary.whole.snow_mm, share * summary.wet_days, share * summary.frost_days,
        share * summary.icing_days);
}

}  // namespace

void run_weather(const Arguments& arguments, Console& console) {
    const WeatherRequest request = parse_request(arguments);
    const Context ctx = make_context(arguments, console);
    const std::filesystem::path out = arguments.out.empty() ? "weather" : arguments.out;
    StagedFolder folder(out, {"weather folder", kChartFile});
    const WeatherRun run = simulate_weather(ctx, request);

    std::vector<Json> days(run.days.size());
    std::ranges::transform(run.days, days.begin(), figures_of);
    const std::string title = title_of(request, run);
    const std::string totals = totals_of(run.summary);
    folder.write(kDaysFile, csv_of(days));
    folder.write(kChartFile, to_png(ctx, draw_weather_chart(ctx, run.days, title, totals)));
    for (const std::string& note : folder.commit()) console.note(note);

    Json summary = figures_of(run.summary.whole);
    summary.set("wet_days", run.summary.wet_days);
    summary.set("frost_days", run.summary.frost_days);
    summary.set("icing_days", run.summary.icing_days);
    Json result = Json::object({{"ok", true},
                                {"out", out.string()},
                                {"climate", run.climate},
                                {"seed", request.seed},
                                {"latitude_deg", run.location.latitude_deg},
                                {"height_m", rounded(run.location.reference_m)},
                                {"summary", summary}});
    result.set("days", Json::array(std::move(days)));
    console.result(fmt::format("{}\n\n{}\n{}\n", title, table_of(run), totals), result);
    console.say(fmt::format("To see the chart, open {}\n", (out / kChartFile).string()));
}

}  // namespace thalweg
