// Joins a run to the terminal. Both results borrow `console`, and stop the run once it is interrupted.
#pragma once

#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "core/context.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

/// Throws InputError for a SIMD level that this machine lacks.
Context make_context(const Arguments& arguments, Console& console);

RunLog make_run_log(Console& console);

}  // namespace thalweg
