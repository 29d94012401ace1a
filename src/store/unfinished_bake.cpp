#include "store/unfinished_bake.hpp"

#include "store/folder_tools.hpp"
#include "store/world_files.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHeading =
    "A partial Thalweg bake. `thalweg bake MANIFEST --resume` finishes it. The fingerprint of its inputs:";

fs::path mark_of(const fs::path& folder) {
    return folder / kCheckpointsFolder / "unfinished.txt";
}

/// A world, or a bake that has lost its hidden list of files in being copied.
FolderKind bake_folder_kind() {
    return {kWorldFolder.name, kWorldFolder.index_file,
            [](const fs::path& folder) { return is_world(folder) || unfinished_bake(folder).has_value(); }};
}

/// With the drafts that kills have left.
void remove_checkpoints(const fs::path& folder) {
    for (const detail::FolderEntry& entry : detail::list_tree(folder / kCheckpointsFolder)) {
        const std::string& name = entry.name;
        const bool draft = name.ends_with(".part") && name.find(kCheckpointEnding) != std::string::npos;
        if (entry.is_file() && name.starts_with(kCheckpointPrefix) &&
            (draft || name.ends_with(kCheckpointEnding))) {
            fs::remove(folder / kCheckpointsFolder / name);
        }
    }
}

}  // namespace

std::optional<std::string> unfinished_bake(const fs::path& folder) {
    try {
        const auto mark = detail::read_names(mark_of(folder));
        if (mark && mark->heading == kHeading && mark->names.size() == 1) return *mark->names.begin();
    } catch (const fs::filesystem_error&) {
        return std::nullopt;  // Whoever goes on to use the folder says what is wrong with it.
    }
    return std::nullopt;
}

void check_bake_folder(const fs::path& folder) {
    const StagedFolder trial(folder, bake_folder_kind());
}

bool begin_bake(const fs::path& folder, const std::string& inputs, bool replace) {
    claim_folder(folder, bake_folder_kind());
    bool begun = true;
    detail::with_lock(folder, [&] {
        const std::optional<std::string> present = unfinished_bake(folder);
        begun = !present || present == inputs || replace;
        if (!begun || present == inputs) return;
        if (present) remove_checkpoints(folder);
        fs::create_directory(folder / kCheckpointsFolder);
        detail::write_names(mark_of(folder), {kHeading, {inputs}});
    });
    return begun;
}

void end_bake(const fs::path& folder, const std::string& inputs) {
    detail::with_lock(folder, [&] {
        if (unfinished_bake(folder) == inputs) {
            remove_checkpoints(folder);
            fs::remove(mark_of(folder));
        }
        detail::remove_if_empty(folder / kCheckpointsFolder);  // Unless the user keeps something there.
    });
}

}  // namespace thalweg
