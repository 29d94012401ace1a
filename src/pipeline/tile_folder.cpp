#include "pipeline/tile_folder.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "pipeline/lenient_json.hpp"
#include "runtime/recipe.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::FileLock;

constexpr std::string_view kDraftsPrefix = ".thalweg-drafts-";
constexpr const char* kLock = "lock";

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

std::vector<fs::path> entries_of(const fs::path& folder) {
    std::vector<fs::path> entries{fs::directory_iterator(folder), {}};
    std::ranges::sort(entries);
    return entries;
}

bool is_drafts_folder(const fs::path& path) {
    return path.filename().string().starts_with(kDraftsPrefix) && fs::is_directory(fs::symlink_status(path));
}

/// Runs `work` while no other run changes `folder`.
template <class Work>
void with_lock(const fs::path& folder, const Work& work) {
    try {
        const auto lock = FileLock::wait_for_folder(folder);
        work();
    } catch (const fs::filesystem_error& error) {
        throw_write_error(folder, error.code().value());
    }
}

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
    : folder_(std::move(folder)), index_text_(to_document(index)) {
    std::error_code error;
    fs::create_directories(folder_, error);
    if (!error && ::access(folder_.c_str(), R_OK | W_OK | X_OK) != 0)
        error.assign(errno, std::generic_category());
    if (error == std::errc::no_space_on_device) throw_write_error(folder_, error.value());
    if (error) {
        throw InputError(
            fmt::format("cannot write to {}: {}. Choose a folder that you can write to with --out.",
                        folder_.string(), error.message()));
    }
    with_lock(folder_, [&] { open(index, whole); });
}

TileFolder::~TileFolder() {
    std::error_code left_for_the_next_run;
    fs::remove_all(drafts_, left_for_the_next_run);
}

void TileFolder::open(const Json& index, bool whole) {
    const Json present = read_index(folder_);
    const bool fresh = present.kind == Json::Kind::null;
    replacing_ = !fresh && to_document(present) != index_text_;
    if (replacing_ && !whole) {
        throw InputError(
            fmt::format("{} holds tiles of {}, so it was left alone. Name another folder with --out, or "
                        "replace them all by "
                        "leaving out --only and --shard.",
                        folder_.string(), difference(present, index)));
    }
    for (const fs::path& entry : entries_of(folder_)) {
        if (is_drafts_folder(entry)) {
            std::error_code in_use;
            if (const auto dead = FileLock::try_file(entry / kLock)) fs::remove_all(entry, in_use);
        } else if (fresh && !detail::is_litter(entry.filename().string())) {
            throw InputError(
                fmt::format("{} is not a folder of Thalweg's tiles and is not empty (it holds {}), so it was "
                            "left alone. Name a "
                            "new or empty folder with --out.",
                            folder_.string(), entry.filename().string()));
        }
    }
    make_drafts_folder();
    if (fresh) write_index();
}

void TileFolder::make_drafts_folder() {
    std::string name = (folder_ / kDraftsPrefix).string() + "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw_write_error(folder_, errno);
    drafts_ = name;
    drafts_lock_ = FileLock::try_file(drafts_ / kLock);
    if (!drafts_lock_) throw_write_error(drafts_, errno);
}

void TileFolder::write_index() const {
    write_file(draft(kTileIndexFile), index_text_);
    fs::rename(draft(kTileIndexFile), folder_ / kTileIndexFile);
}

void TileFolder::publish(const std::vector<fs::path>& drafts) const {
    if (replacing_) return;
    with_lock(folder_, [&] {
        if (to_document(read_index(folder_)) != index_text_) {
            throw RunError(
                fmt::format("another run has replaced the tiles in {}. Name another folder with --out.",
                            folder_.string()));
        }
        for (const fs::path& file : drafts) fs::rename(file, folder_ / file.filename());
    });
}

std::vector<std::string> TileFolder::finish() const {
    if (!replacing_) return {};
    std::vector<std::string> notes;
    // In this order, a kill leaves part of one set under its own index, and never a mixture.
    with_lock(folder_, [&] {
        if (const Json old = read_index(folder_); old.kind != Json::Kind::null) {
            for (const fs::path& entry : entries_of(folder_)) {
                if (is_tile_of(old, entry.filename().string()) && fs::is_regular_file(entry))
                    fs::remove(entry);
            }
            notes.push_back(fmt::format("The tiles in {} were of {}, and have been replaced.",
                                        folder_.string(),
                                        difference(old, parse_lenient_json(index_text_, kTileIndexFile))));
        }
        std::vector<fs::path> files = entries_of(drafts_);
        std::erase(files, drafts_ / kLock);
        for (const fs::path& file : files) {
            const fs::path target = folder_ / file.filename();
            if (!detail::occupied(target)) continue;
            const fs::path spare = detail::spare_name(target);
            fs::rename(target, spare);
            notes.push_back(fmt::format("Your {} has a name that Thalweg needs, and is now {}.",
                                        target.string(), spare.filename().string()));
        }
        write_index();
        for (const fs::path& file : files) fs::rename(file, folder_ / file.filename());
    });
    return notes;
}

}  // namespace thalweg
