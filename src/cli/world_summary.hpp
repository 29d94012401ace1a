// What the commands say about a world that they have made.
#pragma once

#include <filesystem>
#include <string>

#include "pipeline/world.hpp"

namespace thalweg {

/// "3.1 s (2 threads, avx2, 310 MB)"
std::string run_text(const Context& ctx, const RunLog& log);
/// "14.28 x 14.28 km, 1786 x 1786 samples 8 m apart"
std::string ground_text(const Frame& frame);
Json frame_json(const Frame& frame);

std::string world_summary(const Context& ctx, const World& world, const std::filesystem::path& folder,
                          const RunLog& log);
/// The same for --json.
Json world_result(const Context& ctx, const World& world, const std::filesystem::path& folder,
                  const RunLog& log);

}  // namespace thalweg
