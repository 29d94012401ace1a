// Each command has a file of its own. See docs/commands.md.
#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"

namespace thalweg {

void run_init(const Arguments& arguments, Console& console);
void run_generate(const Arguments& arguments, Console& console);
void run_plan(const Arguments& arguments, Console& console);
void run_bake(const Arguments& arguments, Console& console);
void run_tiles(const Arguments& arguments, Console& console);
void run_export(const Arguments& arguments, Console& console);
void run_chunks(const Arguments& arguments, Console& console);
void run_live(const Arguments& arguments, Console& console);
void run_weather(const Arguments& arguments, Console& console);
void run_stats(const Arguments& arguments, Console& console);
void run_globe(const Arguments& arguments, Console& console);
void run_studio(const Arguments& arguments, Console& console);
void run_palette(const Arguments& arguments, Console& console);
void run_schema(const Arguments& arguments, Console& console);
void run_manual(const Arguments& arguments, Console& console);
void run_completion(const Arguments& arguments, Console& console);
void run_help(const Arguments& arguments, Console& console);
void run_version(const Arguments& arguments, Console& console);

}  // namespace thalweg
