// The files of a stored world: meta.json, geology.tif and fields/*.tif. See docs/stored-world.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/params.hpp"
#include "detail/source.hpp"
#include "detail/window.hpp"
#include "store/staged_folder.hpp"
#include "store/world.hpp"

namespace thalweg {

constexpr int kFormatVersion = 1;

/// `StagedFolder out(path, kWorldFolder);`
extern const FolderKind kWorldFolder;

/// What meta.json says beyond the geology.
struct WorldMeta {
    std::int64_t seed = 0;
    /// The final grid.
    Frame frame;
    /// The heights that 0 and 65535 stand for.
    Range<double> elevation_m;
    /// The `stats` object, as JSON text.
    std::string stats_json = "{}";
    /// The last stage that ran: "forcing", "fluvial", "coast" or "detail".
    std::string stage = "fluvial";
    std::optional<SpawnPad> spawn_pad;
    /// The figures of the stages from the coast on, as the text of a JSON object. They are not read back.
    std::string figures_json = "{}";
};

/// Moves the field `name`, if the geology has it, to its `packed_fields`.
void pack_field(const Context& ctx, const std::string& name, Geology& geology);

/// Writes geology.tif and fields/*.tif.
void write_geology(const Context& ctx, const StagedFolder& folder, const Geology& geology);
/// Writes meta.json.
void write_meta(const StagedFolder& folder, const WorldMeta& meta, const Geology& geology);

/// All of meta.json.
struct WorldHeader {
    WorldMeta meta;
    Frame geology_frame;
    Georeference place;
    double sea_level_m = 0.0;
    /// Whether the land differs from the ground above sea level, and so is stored.
    bool has_land_mask = false;
    /// Whether it is painted, and so has the field "class", which `field_names` leaves out.
    bool has_classes = false;
    std::vector<std::string> field_names;
};

/// Whether `folder` has a world's meta.json, of any version.
bool is_world(const std::filesystem::path& folder);

// These throw InputError for a folder that is no world, a damaged one, or one of a newer format.
WorldHeader read_world_header(const std::filesystem::path& folder);
/// Heights, land, classes and the fields in `header.field_names`; drop names from it to read less.
Geology read_geology(const Context& ctx, const std::filesystem::path& folder, const WorldHeader& header);
/// The same for a window, whose grids are all that is read. `frame` is still the whole world's.
Geology read_geology(const Context& ctx, const std::filesystem::path& folder, const WorldHeader& header,
                     const SampleWindow& window);

}  // namespace thalweg
