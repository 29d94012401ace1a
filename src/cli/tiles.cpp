#include "pipeline/tiles.hpp"

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "cli/world_summary.hpp"
#include "core/error.hpp"
#include "pipeline/map_stream.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

TileRequest read_request(const Arguments& arguments) {
    TileRequest request{.world = arguments.input,
                        .out = arguments.out,
                        .detail = !arguments.no_detail,
                        .assignments = arguments.assignments};
    if (!arguments.tile_cells.empty()) {
        request.tile_cells = parse_count(arguments.tile_cells);
        if (request.tile_cells < 1 || request.tile_cells >= kMostPngSide) {
            throw InputError(fmt::format("--tile-cells must be a whole number from 1 to {}, not {}.",
                                         kMostPngSide - 1, abridge(arguments.tile_cells)));
        }
    }
    for (const std::string& place : arguments.only) {
        const auto [x, y] = parse_pair(place, ',');
        if (x < 0 || y < 0) {
            throw InputError(fmt::format(
                "--only: \"{}\" is not X,Y. Count tiles from 0,0 in the north-west, as in --only 3,2.",
                abridge(place)));
        }
        request.only.push_back({x, y});
    }
    if (!arguments.shard.empty()) std::tie(request.shard, request.shards) = parse_shard(arguments.shard);
    return request;
}

}  // namespace

void run_tiles(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const TileRequest request = read_request(arguments);
    defer_interrupts();
    const TileResult result = write_tiles(ctx, request, log);

    console.say(fmt::format("Wrote {} of {} tiles to {} in {}\n", result.tiles, result.tiles_in_world,
                            result.folder.string(), run_text(ctx, log)));
    console.result({}, Json::object({{"ok", true},
                                     {"out", result.folder.string()},
                                     {"tiles", result.tiles},
                                     {"index", result.index},
                                     {"run", run_record(ctx, log)}}));
}

}  // namespace thalweg
