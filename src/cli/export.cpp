#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "cli/commands.hpp"
#include "cli/counts.hpp"
#include "cli/interrupt.hpp"
#include "cli/run_setup.hpp"
#include "cli/world_summary.hpp"
#include "core/error.hpp"
#include "export/export_world.hpp"
#include "pipeline/map_stream.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

int parse_size(const std::string& text) {
    const int size = parse_count(text);
    if (size >= 2 && size <= kMostPngSide) return size;
    throw InputError(
        fmt::format("--size must be a whole number from 2 to {}, not {}.", kMostPngSide, abridge(text)));
}

double parse_max_error_m(const std::string& text) {
    double error_m = 0;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), error_m);
    if (fault == std::errc() && end == text.data() + text.size() && std::isfinite(error_m) && error_m > 0)
        return error_m;
    throw InputError(
        fmt::format("--max-error must be a number of metres above 0, such as 0.5, not {}.", abridge(text)));
}

ScatterLevel parse_scatter(const std::string& text) {
    const std::string word = lower_case(text);
    if (word == "none") return ScatterLevel::none;
    if (word == "trees") return ScatterLevel::trees;
    if (word == "all") return ScatterLevel::all;
    throw InputError(fmt::format("--scatter must be none, trees or all, not {}.", abridge(text)));
}

ExportRequest read_request(const Arguments& arguments) {
    if (arguments.target.empty())
        throw InputError(fmt::format("--to is required. Choose from {}.", export_target_names()));
    ExportRequest request{.world = arguments.input, .target = arguments.target, .out = arguments.out};
    if (!arguments.window.empty())
        request.window = parse_window(arguments.window, "samples", kSampleWindowExample);
    if (!arguments.export_size.empty()) request.size = parse_size(arguments.export_size);
    if (!arguments.max_error.empty()) request.max_error_m = parse_max_error_m(arguments.max_error);
    if (!arguments.scatter.empty()) request.scatter = parse_scatter(arguments.scatter);
    return request;
}

}  // namespace

void run_export(const Arguments& arguments, Console& console) {
    const Context ctx = make_context(arguments, console);
    RunLog log = make_run_log(console);
    const ExportRequest request = read_request(arguments);
    defer_interrupts();
    const FinishedExport result = export_world(ctx, request, log);

    console.say(fmt::format("Wrote {} in {}\nTo import it, see {}\n", result.folder.string(),
                            run_text(ctx, log), (result.folder / "IMPORT.md").string()));
    console.result({}, Json::object({{"ok", true},
                                     {"out", result.folder.string()},
                                     {"index", result.index},
                                     {"run", run_record(ctx, log)}}));
}

}  // namespace thalweg
