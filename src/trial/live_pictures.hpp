// The pictures of `thalweg live`.
#pragma once

#include "core/context.hpp"
#include "store/staged_folder.hpp"
#include "voxel/ground.hpp"

namespace thalweg {

/// Writes before.png, after.png and difference.png of a window of chunks, and overview.png of all that
/// eroded. Returns the change at which the colours are full.
double draw_live_pictures(const Context& ctx, const voxel::Ground& ground, const SampleWindow& chunks,
                          const StagedFolder& folder);

}  // namespace thalweg
