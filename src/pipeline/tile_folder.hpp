// A folder of tiles that many runs may add to at once. docs/stored-world.md describes the protocol.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "pipeline/json.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

constexpr const char* kTilesFolder = "tiles";
constexpr const char* kTileIndexFile = "tiles.json";

std::string tile_file_name(const std::string& map, int x, int y);

/// Changes whenever a stored world's settings or figures do.
std::string world_fingerprint(const std::filesystem::path& world);

/// Whether a world's own folder of tiles was made from another world.
bool holds_stale_tiles(const std::filesystem::path& world);

/// Every tile in the folder always belongs to the index that is there.
class TileFolder {
public:
    /// `index` has "world", "maps", "columns" and "rows", and all else that tells one set of tiles from
    /// another. Only a `whole` set may replace another; otherwise that is an InputError, as is a folder of
    /// other things.
    TileFolder(std::filesystem::path folder, const Json& index, bool whole);

    /// Where to write the file `name`, out of sight.
    std::filesystem::path draft(const std::string& name) const { return staged_.file(name); }
    /// Moves finished drafts into place, unless they must wait to replace another set. Thread-safe.
    void publish(const std::vector<std::filesystem::path>& drafts) const;
    /// Replaces the other set, if there is one. Returns notes for the user.
    std::vector<std::string> finish();

private:
    void open(const Json& index, bool whole);

    std::filesystem::path folder_;
    std::string index_text_;
    StagedFolder staged_;
    /// How the set that is to be replaced differs; empty if there is none.
    std::string replacing_;
};

}  // namespace thalweg
