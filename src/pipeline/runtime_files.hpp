// Writes what a game reads of a world. See docs/runtime-files.md.
#pragma once

#include "pipeline/world.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

/// A fingerprint of what the world's final heights are made from.
std::uint64_t runtime_identity(const Context& ctx, const World& world);

/// Writes all of runtime/ but the final heights, into a folder that already has the geology's grids.
void write_runtime_files(const Context& ctx, const World& world, std::uint64_t identity,
                         const StagedFolder& folder);

/// That of the world stored in `folder`. Nothing if the runtime cannot open it, or if `manifest` would not
/// give the heights that the runtime makes.
std::optional<std::uint64_t> stored_identity(const std::filesystem::path& folder, const Manifest& manifest);

}  // namespace thalweg
