// Blocks' meshes as web/src/view/voxels/blocks.ts reads them.
#pragma once

#include "pipeline/json.hpp"
#include "view/reply.hpp"
#include "voxel/voxel_world.hpp"

namespace thalweg::view {

/// The length of `head`, then `head` with a list of `blocks` added, then the arrays of each block in turn.
Reply encode_meshes(const voxel::Ground& ground, const std::vector<voxel::Change>& changes, double voxel_m,
                    Json head);

}  // namespace thalweg::view
