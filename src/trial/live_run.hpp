// Live erosion under a moving focus, timed and drawn: the work of `thalweg live`. See docs/live.md.
#pragma once

#include <filesystem>
#include <optional>

#include "core/context.hpp"
#include "core/vec2.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

struct LiveRequest {
    std::filesystem::path world;
    std::filesystem::path out;
    /// The middle of the pictures and of the focus's walk. Without it, a high coast.
    std::optional<Vec2> at_m;
    int beats = 200;
    double strength = 10;
    double rain_mm_h = 10;
    double waves_m = 2;
    double radius_m = 256;
    double frame_budget_ms = 0.5;
};

/// Returns the figures, which are also in live.json.
Json run_live_erosion(const Context& ctx, const LiveRequest& request, RunLog& log);

}  // namespace thalweg
