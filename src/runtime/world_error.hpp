#pragma once

#include <filesystem>
#include <string>

#include "core/error.hpp"

namespace thalweg {

enum class WorldFault {
    /// There is no world, or it lacks a file, or it stopped before the coast stage.
    missing,
    /// A file is cut short, fails its checksum or belongs to another world.
    damaged,
    /// A later version of Thalweg wrote it.
    newer,
};

/// A stored world cannot be read. The message names the file and the cure.
class WorldError : public InputError {
public:
    WorldError(WorldFault fault, const std::filesystem::path& file);

    WorldFault fault() const { return fault_; }

private:
    WorldFault fault_;
};

}  // namespace thalweg
