// Joins a run to the terminal. A context and a log borrow `console`, and stop the run once it is interrupted.
#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "core/context.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

/// Throws InputError for a SIMD level that this machine lacks.
Context make_context(const Arguments& arguments, Console& console);

RunLog make_run_log(Console& console);

/// The manifest that the arguments name, with their overrides. A folder stands for its manifest.json.
Manifest read_settings(const Arguments& arguments, RunLog& log);
/// The same for a run that ends with the coast stage, unless it asks to end sooner.
Manifest read_bake_settings(const Arguments& arguments, RunLog& log);

}  // namespace thalweg
