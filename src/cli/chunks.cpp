#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "trial/chunk_maps.hpp"

namespace thalweg {

void run_chunks(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    ChunkMapsRequest request{arguments.input, arguments.out.empty() ? "chunks" : arguments.out};
    if (!arguments.window.empty())
        request.window = parse_window(arguments.window, "chunks", kChunkWindowExample);
    defer_interrupts();
    const FinishedChunkMaps result = write_chunk_maps(ctx, request, log);

    const SampleWindow& window = result.window;
    console.say(
        fmt::format("Wrote {} x {} chunks from {} {} to {} in {:.1f} s\nA chunk took {:.3f} ms at the "
                    "median, and {:.3f} ms at "
                    "the 99th percentile. Hash {}\nTo see them, open {}\n",
                    window.width, window.height, window.x, window.y, request.out.string(), log.seconds(),
                    result.p50_ms, result.p99_ms, result.hash, (request.out / "shaded.png").string()));
    console.result({}, Json::object({{"ok", true},
                                     {"out", request.out.string()},
                                     {"chunks", window.size()},
                                     {"p50_ms", result.p50_ms},
                                     {"p99_ms", result.p99_ms},
                                     {"hash", result.hash},
                                     {"index", result.index},
                                     {"run", run_record(ctx, log)}}));
}

}  // namespace thalweg
