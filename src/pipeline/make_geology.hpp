#pragma once

#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"
#include "store/world.hpp"

namespace thalweg {

/// Runs the stages from the manifest's source to absolute heights on `frame`, which `lay_out` gave.
Geology make_geology(const Context& ctx, const Manifest& manifest, const Frame& frame, RunLog& log);

}  // namespace thalweg
