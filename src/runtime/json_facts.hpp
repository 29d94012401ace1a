// The little that the runtime reads of a world's JSON.
#pragma once

#include <filesystem>

namespace thalweg {

/// Throws `WorldError` unless `world` has a whole meta.json, of a format that is known.
void check_meta(const std::filesystem::path& world);

/// The `tile_cells` of a folder of tiles, or 0 if there is no such folder.
int stored_tile_cells(const std::filesystem::path& tiles);

}  // namespace thalweg
