// `thalweg globe`: a manifest becomes an atlas in memory, and an atlas becomes a folder. See docs/globe.md.
#pragma once

#include <filesystem>

#include "atlas/atlas.hpp"
#include "atlas/places.hpp"
#include "pipeline/manifest.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

struct MadeGlobe {
    Manifest manifest;
    Atlas atlas;
    AtlasFigures figures;
    /// None where the relief was given.
    std::vector<GlobePlace> places;
};

/// Throws InputError for a folder that `store_globe` would refuse, and leaves nothing in it. Call it first.
void check_globe_folder(const std::filesystem::path& folder);

/// From the seed, or from the relief that a file source names. It refuses at once what cannot fit in memory.
MadeGlobe make_atlas(const Context& ctx, const Manifest& manifest, RunLog& log);

/// Writes every file, whole or not at all.
void store_globe(const Context& ctx, const MadeGlobe& made, const std::filesystem::path& folder, RunLog& log);

/// The content of meta.json.
Json globe_meta(const MadeGlobe& made);
/// Of the stages that make the planet and its climate, without those that read, draw or write maps.
double compute_seconds(const RunLog& log);
/// The content of run.json.
Json globe_run_record(const Context& ctx, const RunLog& log);

}  // namespace thalweg
