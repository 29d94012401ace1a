// The container of a game's saves. See docs/runtime-files.md.
#pragma once

#include <filesystem>
#include <span>
#include <string_view>

#include "core/keeper.hpp"
#include "runtime/input_file.hpp"

namespace thalweg {

struct SaveLabel {
    /// What is saved, as a message would name it: "live ground", "environment".
    std::string_view kind;
    /// Raise it only for a change that `Keeper::part` cannot absorb, and go on reading the older ones.
    std::uint32_t format = 1;
    /// The identity of the world that it belongs to, or 0 for none.
    std::uint64_t world = 0;
};

/// Deflates what a `Keeper` saved, and adds a head with a checksum.
Bytes seal_save(const SaveLabel& label, const Bytes& plain);
/// What was sealed. Throws SaveError if it is damaged, newer than `label`, or of another kind or world.
Bytes unseal_save(const SaveLabel& label, std::span<const std::uint8_t> sealed);

/// The file is replaced whole or not at all, and is on the disk when this returns. Throws RunError.
void write_save(const std::filesystem::path& file, const Bytes& sealed);
/// Throws SaveError.
Bytes read_save(const std::filesystem::path& file);

}  // namespace thalweg
