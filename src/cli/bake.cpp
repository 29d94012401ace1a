#include "pipeline/bake.hpp"

#include <fmt/format.h>

#include <sstream>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "cli/world_summary.hpp"
#include "core/error.hpp"
#include "pipeline/statistics_json.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// "3,7,10-20"
void parse_landmasses(const std::string& list, std::vector<Range<int>>& ranges) {
    std::istringstream items(list + ',');
    for (std::string item; std::getline(items, item, ',');) {
        const int single = parse_count(item);
        const auto [first, last] = single >= 0 ? std::pair(single, single) : parse_pair(item, '-');
        if (first < 0 || last < first) {
            throw InputError(
                fmt::format("--only: \"{}\" is not a list of landmasses. Number them as `thalweg plan` does, "
                            "as in --only "
                            "3,7,10-20.",
                            abridge(list)));
        }
        ranges.push_back({first, last});
    }
}

BakeRequest read_request(const Arguments& arguments) {
    BakeRequest request{.out = arguments.out, .resume = arguments.resume};
    for (const std::string& list : arguments.only) parse_landmasses(list, request.only);
    if (arguments.shard.empty()) return request;
    std::tie(request.shard, request.shards) = parse_shard(arguments.shard);
    if (!request.only.empty())
        throw InputError("--only and --shard both choose landmasses. Give one of them.");
    if (request.out.empty())
        throw InputError("--shard needs the folder that the jobs share. Name it with --out.");
    return request;
}

/// As --only takes them, and no longer than a line.
std::string numbers_text(const std::vector<int>& numbers) {
    std::vector<std::string> items;
    for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        items.push_back(first == last ? std::to_string(numbers[first])
                                      : fmt::format("{}-{}", numbers[first], numbers[last]));
    }
    return items.empty() ? "none" : abridge(fmt::format("{}", fmt::join(items, ",")));
}

std::string partial_summary(const Context& ctx, const PartialBake& partial, const fs::path& folder,
                            const RunLog& log) {
    std::string text = fmt::format("The bake in {} is partial: {} of {} landmasses are solved, after {}\n",
                                   folder.string(), partial.solved.size(),
                                   partial.solved.size() + partial.missing.size(), run_text(ctx, log));
    text += fmt::format("  This job {}\n", numbers_text(partial.chosen));
    if (const auto& statistics = partial.statistics) {
        text +=
            fmt::format("  Its land {:.1f} km², up to {:.0f} m, median slope {:.1f}°\n", statistics->land_km2,
                        statistics->land_height_m.hi, statistics->slopes.median_deg);
    }
    text += fmt::format("  Missing  {}\n", numbers_text(partial.missing));
    return text + fmt::format("  Finish   with the same manifest and settings, and --resume --out {}\n",
                              folder.string());
}

/// Without the figures that only a whole world has.
Json pooled_json(const Statistics& statistics) {
    Json figures = statistics_json(statistics);
    for (const char* key : {"verdict", "cells", "land_share", "height_m", "elevation_m",
                            "fitting_elevation_m", "clipped_share", "ramp_used_share"}) {
        std::erase_if(figures.items, [&](const Json& member) { return member.key == key; });
    }
    figures.set("partial", true);
    return figures;
}

void report(const Context& ctx, const BakeResult& result, const RunLog& log, Console& console) {
    const fs::path& folder = result.folder;
    Json json = Json::object({{"ok", true}, {"out", folder.string()}, {"run", run_record(ctx, log)}});
    if (result.world) {
        console.say(world_summary(ctx, *result.world, folder, log));
        json = world_result(ctx, *result.world, folder, log);
    } else if (const auto& partial = result.partial) {
        console.say(partial_summary(ctx, *partial, folder, log));
        json.set("chosen", partial->chosen);
        json.set("solved", partial->solved);
        json.set("missing", partial->missing);
        json.set("stats", partial->statistics ? pooled_json(*partial->statistics) : Json());
    } else {
        console.say(fmt::format("{} is finished already, so there is nothing to do.\n", folder.string()));
    }
    json.set("partial", result.partial.has_value());
    console.result({}, json);
}

}  // namespace

void run_bake(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    BakeRequest request = read_request(arguments);
    const Manifest manifest = read_bake_settings(arguments, log);

    // Until the world is stored, Ctrl-C acts at once: checkpoints are whole or absent at every moment.
    request.on_storing = defer_interrupts;
    request.on_begun = [&](const fs::path& folder) {
        if (request.partial() || !manifest.painted()) return;
        console.say(fmt::format("Baking into {}. If this stops, --resume goes on from the last landmass.\n",
                                folder.string()));
    };
    report_write_errors();
    report(ctx, bake(ctx, manifest, request, log), log, console);
}

}  // namespace thalweg
