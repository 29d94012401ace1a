#include <fmt/core.h>

#include <charconv>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "pipeline/text.hpp"
#include "trial/live_run.hpp"
#include "voxel/live_land.hpp"
#include "voxel/voxel_world.hpp"

namespace thalweg {
namespace {

constexpr int kMostBeats = 1000000;

/// `value` stays if the flag was not given.
template <class Number>
void parse_into(Number& value, const std::string& text, const char* flag, double least, double most) {
    if (text.empty()) return;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (fault == std::errc() && end == text.data() + text.size() && value >= least && value <= most) return;
    throw InputError(fmt::format("{} must be a {}number from {} to {}, not {}.", flag,
                                 std::is_integral_v<Number> ? "whole " : "", least, most, abridge(text)));
}

LiveRequest parse_request(const Arguments& arguments) {
    const Arguments::Live& typed = arguments.live;
    LiveRequest request{arguments.input, arguments.out.empty() ? "live" : arguments.out};
    parse_into(request.beats, typed.beats, "--beats", 0, kMostBeats);
    parse_into(request.strength, typed.strength, "--strength", 0, voxel::LandSettings::kMostStrength);
    parse_into(request.rain_mm_h, typed.rain, "--rain", 0, voxel::Forces::kMostRainMmH);
    parse_into(request.waves_m, typed.waves, "--waves", 0, voxel::Forces::kMostWavesM);
    parse_into(request.radius_m, typed.radius, "--radius", voxel::VoxelSettings::kLeastRadiusM,
               voxel::VoxelSettings::kMostRadiusM);
    parse_into(request.frame_budget_ms, typed.frame_budget, "--frame-budget-ms", 0.01, 1000);
    if (!typed.at.empty()) request.at_m = parse_place(typed.at);
    return request;
}

}  // namespace

void run_live(const Arguments& arguments, Console& console) {
    const LiveRequest request = parse_request(arguments);
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    defer_interrupts();
    Json figures = run_live_erosion(ctx, request, log);

    const auto number = [&](const char* key) { return figures.find(key)->real; };
    console.say(fmt::format(
        "{} beats moved {:.0f} m3 of ground, and took {:.1f} ms each at the median. Mass error {} m3\n"
        "{} frames rewrote {} columns, in {:.2f} ms at the 99th percentile and {:.2f} ms at most\n"
        "{} stale columns, {} blocks unlike their rebuilds. Hash {}\nTo see it, open {}\n",
        number("beats"), number("lowered_m3"), number("beat_ms_p50"), number("mass_error"), number("frames"),
        number("columns_rewritten"), number("frame_ms_p99"), number("frame_ms_max"), number("stale_columns"),
        number("rebuild_mismatches"), figures.find("hash")->text, (request.out / "difference.png").string()));
    Json result = Json::object({{"ok", true}, {"out", request.out.string()}});
    for (const Json& figure : figures.items) result.set(figure.key, figure);
    result.set("run", run_record(ctx, log));
    console.result({}, result);
}

}  // namespace thalweg
