// A window of a world as voxels of 1 m, for MagicaVoxel. Unlike the other targets, it is made from chunks.
#pragma once

#include <filesystem>
#include <optional>

#include "detail/window.hpp"
#include "export/targets.hpp"

namespace thalweg {

/// What is exported without `--window`: 256 m of a high coast, in the samples of the final grid `frame`.
SampleWindow usual_vox_window(const Context& ctx, const std::filesystem::path& world, const Frame& frame);

/// As an `ExportTarget`. Throws InputError for a window that is too wide or too high for the editor.
ExportResult export_vox(const Context& ctx, const std::filesystem::path& world, const SampleWindow& window,
                        const ExportFacts& facts, const StagedFolder& folder);

}  // namespace thalweg
