// The mark of a folder in which a bake has begun and not ended. docs/clusters.md describes the protocol.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace thalweg {

/// Inside the world's folder. Checkpoints have names that start with `kCheckpointPrefix`.
constexpr const char* kCheckpointsFolder = "checkpoints";
constexpr const char* kCheckpointPrefix = "landmass_";
constexpr const char* kCheckpointEnding = ".solved";

/// The fingerprint of the inputs of the bake that is unfinished in `folder`, if there is one.
std::optional<std::string> unfinished_bake(const std::filesystem::path& folder);

/// Throws InputError unless a bake may write to `folder`, and leaves nothing in it.
void check_bake_folder(const std::filesystem::path& folder);

/// Marks `folder`, making it if need be. A world that is there stays as it is. The checkpoints of other
/// inputs are deleted if `replace` is set; otherwise nothing changes, and the answer is false.
bool begin_bake(const std::filesystem::path& folder, const std::string& inputs, bool replace);

/// Deletes the mark and the checkpoints, unless another bake has taken the folder over.
void end_bake(const std::filesystem::path& folder, const std::string& inputs);

}  // namespace thalweg
