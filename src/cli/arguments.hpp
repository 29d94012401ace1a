// The command line's grammar. CLI11 is slow to compile, so it stays behind this header.
#pragma once

#include <string>
#include <vector>

#include "pipeline/load_manifest.hpp"

namespace thalweg {

class Console;
struct Arguments;

/// Does a command's work and prints its result.
using Command = void (*)(const Arguments& arguments, Console& console);

struct Arguments {
    Command command = nullptr;
    /// The positional argument: a manifest, a folder, an elevation file.
    std::string input;
    std::string out;
    std::string preset = "default";
    bool preset_given = false;
    /// `--set`, then the flags that stand for a key, such as `--seed`.
    std::vector<Assignment> assignments;
    int threads = 0;
    std::string simd = "best";
    /// Of `init`: the painting to draft a legend from.
    std::string from;
    /// Of `tiles` and `bake`, as typed.
    std::vector<std::string> only;
    std::string tile_cells;
    std::string shard;
    /// Of `live`, as typed.
    struct Live {
        std::string beats, strength, rain, waves, at, radius, frame_budget;
    } live;
    /// Of `weather`, as typed.
    struct Weather {
        std::string climate, days, start, seed, at;
    } weather;
    /// Of `export`, as typed.
    std::string target;
    std::vector<std::string> window;
    std::string export_size;
    std::string max_error;
    std::string scatter;
    /// Of `studio`, as typed.
    std::string port;
    bool no_open = false;
    bool no_detail = false;
    bool resume = false;
    bool markdown = false;
    bool quiet = false;
    /// What `--help` has to say.
    std::string help;
};

/// Throws InputError for a mistake in usage.
Arguments parse_arguments(int argc, const char* const* argv);

}  // namespace thalweg
