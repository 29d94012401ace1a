#include "pipeline/tile_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "pipeline/lenient_json.hpp"
#include "runtime/recipe.hpp"
#include "store/flush.hpp"
#include "store/output_file.hpp"
#include "store/staging.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::with_lock;

std::string read_bytes(const fs::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

/// Null if the folder has no index of ours.
Json read_index(const fs::path& folder) {
    try {
        Json index = read_lenient_json(folder / kTileIndexFile);
        const auto has = [&](const char* key) { return index.find(key) != nullptr; };
        return std::ranges::all_of(std::array{"world", "maps", "columns", "rows"}, has) ? index : Json();
    } catch (const InputError&) {
        return {};
    }
}

/// Whether `name` is one of the tiles that `index` describes.
bool is_tile_of(const Json& index, const std::string& name) {
    const auto number_after = [&](const char* mark) {
        int number = -1;
        const std::size_t at = name.rfind(mark);
        if (at != std::string::npos) std::from_chars(name.data() + at + 2, name.data() + name.size(), number);
        return number;
    };
    const int x = number_after("_x");
    const int y = number_after("_y");
    return x >= 0 && y >= 0 && x < index.find("columns")->integer && y < index.find("rows")->integer &&
           (name == tile_heights_name(x, y) ||
            std::ranges::any_of(index.find("maps")->items,
                                [&](const Json& map) { return tile_file_name(map.text, x, y) == name; }));
}

std::string difference(const Json& theirs, const Json& ours) {
    for (const Json& member : ours.items) {
        const Json* other = theirs.find(member.key);
        if (other && to_line(*other) == to_line(member)) continue;
        if (member.key == "world") return "another world, or this one before it was made again";
        return fmt::format("other settings ({} is {}, not {})", member.key,
                           other ? to_line(*other) : "missing", to_line(member));
    }
    return "other settings";
}

bool has_index(const fs::path& folder) {
    return read_index(folder).kind != Json::Kind::null;
}

std::set<std::string> own_files(const fs::path& folder) {
    const Json index = read_index(folder);
    if (index.kind == Json::Kind::null) return {};
    std::set<std::string> names{kTileIndexFile};
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (const std::string name = entry.path().filename(); is_tile_of(index, name)) names.insert(name);
    }
    return names;
}

constexpr FolderKind kTileFolder{"folder of tiles", kTileIndexFile, has_index, own_files};

}  // namespace

std::string tile_file_name(const std::string& map, int x, int y) {
    return fmt::format("{}_x{}_y{}.png", map, x, y);
}

std::string world_fingerprint(const fs::path& world) {
    std::string bytes = read_bytes(world / "meta.json") + read_bytes(world / "manifest.json");
    std::erase(bytes, '\r');  // Version control on Windows adds them.
    return fmt::format("{:016x}", fingerprint(bytes));
}

bool holds_stale_tiles(const fs::path& world) {
    const Json index = read_index(world / kTilesFolder);
    return index.kind != Json::Kind::null && index.find("world")->text != world_fingerprint(world);
}

TileFolder::TileFolder(fs::path folder, const Json& index, bool whole)
    : folder_(std::move(folder)), index_text_(to_document(index)), staged_(folder_, kTileFolder) {
    std::error_code error;
    fs::create_directory(folder_, error);
    if (error) throw_folder_error(folder_, error.value());
    staged_.write(kTileIndexFile, index_text_);
    with_lock(folder_, [&] { open(index, whole); });
}

void TileFolder::open(const Json& index, bool whole) {
    settle_dead_runs(fs::canonical(folder_));
    const Json present = read_index(folder_);
    if (present.kind == Json::Kind::null) {
        flush(draft(kTileIndexFile));
        fs::rename(draft(kTileIndexFile), folder_ / kTileIndexFile);
        flush(folder_);
    } else if (to_document(present) != index_text_) {
        replacing_ = difference(present, index);
        if (whole) return;
        throw InputError(
            fmt::format("{} holds tiles of {}, so it was left alone. Name another folder with --out, or "
                        "replace them all by leaving out --only and --shard.",
                        folder_.string(), replacing_));
    }
}

void TileFolder::publish(const std::vector<fs::path>& drafts) const {
    if (!replacing_.empty()) return;
    try {
        flush_all(drafts);
    } catch (const fs::filesystem_error& error) {
        throw_write_error(error.path1(), error.code().value());
    }
    with_lock(folder_, [&] {
        if (to_document(read_index(folder_)) != index_text_) {
            throw RunError(
                fmt::format("another run has replaced the tiles in {}. Name another folder with --out.",
                            folder_.string()));
        }
        for (const fs::path& file : drafts) fs::rename(file, folder_ / file.filename());
    });
}

std::vector<std::string> TileFolder::finish() {
    if (replacing_.empty()) {
        with_lock(folder_, [&] { flush(folder_); });
        return {};
    }
    std::vector<std::string> notes = staged_.commit();
    notes.insert(notes.begin(), fmt::format("The tiles in {} were of {}, and have been replaced.",
                                            folder_.string(), replacing_));
    return notes;
}

}  // namespace thalweg
