// The pipeline: a manifest becomes a world in memory, and a world becomes a folder.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "coast/coast.hpp"
#include "detail/source.hpp"
#include "erosion/drainage.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"
#include "render/palette.hpp"
#include "stats/statistics.hpp"
#include "store/world.hpp"

namespace thalweg {

struct Survey;

struct World {
    Manifest manifest;
    Geology geology;
    /// The heightmap's grid.
    Frame final_grid;
    /// Where its `area_m2` is empty, the field "drainage_area" holds that.
    Drainage drainage;
    Statistics statistics;
    Palette palette;

    // From the coast stage.
    std::optional<CoastFigures> coast;
    Waters waters;
    std::vector<BuildZone> build_zones;
    std::optional<SpawnPad> spawn_pad;

    /// A view of the grids above, for measuring and drawing.
    Ground ground() const;
};

/// Runs the stages up to the manifest's, but for detail, which `store_world` streams to disk. It refuses at
/// once a world that cannot fit in memory.
World make_world(const Context& ctx, const Manifest& manifest, RunLog& log);

/// The part of `make_world` that follows the geology: the coast stage, then drainage and statistics. For a
/// painted world, `survey` says which ground is raised and what each class should reach; only its `frame`,
/// `raised` and `reach` are read. Without it all ground counts as raised.
World finish_world(const Context& ctx, const Manifest& manifest, Geology geology, const Frame& final_grid,
                   RunLog& log, const Survey* survey = nullptr);

/// Throws InputError for a folder that `store_world` would refuse, and leaves nothing in it. Call it first.
void check_world_folder(const std::filesystem::path& folder);

/// Writes every file of a stored world, whole or not at all. It fails if `elevation_m` clips too much.
/// `ctx.on_progress` may be called from any one thread at a time.
void store_world(const Context& ctx, const World& world, const std::filesystem::path& folder, RunLog& log);

/// A stored world, with its drainage and statistics computed afresh. It has only the fields that they need.
World read_world(const Context& ctx, const std::filesystem::path& folder, RunLog& log);

}  // namespace thalweg
