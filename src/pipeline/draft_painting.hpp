#pragma once

#include <filesystem>

#include "paint/draft.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

/// Reads a painting and guesses what it shows. Throws InputError if it cannot be read or shows nothing.
Draft draft_painting(const Context& ctx, const std::filesystem::path& path, RunLog& log);

}  // namespace thalweg
