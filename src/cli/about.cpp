#include <fmt/core.h>

#include "cli/commands.hpp"
#include "pipeline/version.hpp"

namespace thalweg {

void run_help(const Arguments& arguments, Console& console) {
    console.result(arguments.help, Json::object({{"help", arguments.help}}));
}

void run_version(const Arguments& /*arguments*/, Console& console) {
    console.result(fmt::format("thalweg {}\n", version()), Json::object({{"version", version()}}));
}

}  // namespace thalweg
