// Every setting of a run. See docs/manifest.md.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "atlas/atlas_params.hpp"
#include "climate/climate_params.hpp"
#include "coast/coast_params.hpp"
#include "detail/detail_params.hpp"
#include "erosion/fluvial_params.hpp"
#include "erosion/glaciers.hpp"
#include "paint/legend.hpp"
#include "paint/marks.hpp"
#include "paint/planet_params.hpp"
#include "pipeline/binding.hpp"
#include "surface/build_zones.hpp"
#include "surface/layer_rules.hpp"
#include "tectonics/plate_params.hpp"
#include "water/alluvium.hpp"
#include "water/water_params.hpp"

namespace thalweg {

/// The fewest samples a side that a grid may have.
constexpr int kLeastSide = 65;

// `declare` documents each member.

struct SourceParams {
    std::string kind = "plates";
    /// Once loaded, relative to the working directory.
    std::string path;
    std::optional<Range<double>> elevation_m;
    bool flip = false;
    bool flip_x = false;
    double smoothing = 0.0;
    std::string height_unit = "auto";
    std::string voids = "auto";
    double erode_yr = 0.0;
    double uplift_mm_yr = 0.0;
    bool coast = false;
    bool detail = false;
    std::optional<double> latitude_deg, longitude_deg, extent_km;
};

/// Each edition is a set of defaults and presets for worlds that plates make.
constexpr int kLatestEdition = 2;

struct Manifest {
    std::int64_t seed = 7;
    int edition = kLatestEdition;
    int vertices_per_side = 7141;
    double quad_cm = 200;
    int size = 0;
    std::string stage = "all";
    std::optional<Range<double>> elevation_m = Range<double>{-512, 1536};
    double sea_level_m = 0.0;
    std::string level = "World";
    int streaming_grid_components = 2;
    SourceParams source;
    PlanetParams planet;
    AtlasParams globe;
    /// Whether a `climate` block was given, even an empty one. Without it `climate` is not read.
    bool has_climate = false;
    LocalClimate climate;
    int geology_factor = 4;
    TectonicParams tectonics;
    FluvialParams fluvial;
    int fill_every = 1;
    AlluviumParams alluvium;
    GlacierParams glaciers;
    CoastParams coast;
    WaterParams water;
    BuildZoneParams build_zones;
    DetailParams detail;
    LayerRules layers = default_layers();

    // Read from the files that `planet` names; empty where it names none.
    Legend legend;
    MarkLegend marks;

    /// Where each key that was given came from.
    Places places;

    bool painted() const { return source.kind == "painting"; }
    bool on_globe() const { return source.kind == "globe"; }
    /// Whether the run goes as far as the solver and has something for it to do.
    bool erodes() const { return stage != "forcing" && (source.kind != "file" || source.erode_yr > 0); }
    bool runs_coast_stage() const { return stage == "coast" || runs_detail_stage(); }
    bool runs_detail_stage() const { return stage == "detail" || stage == "all"; }
    /// Whether those two stages may change the heights. A block has no coast, and a file stays as it is.
    bool shapes_coast() const { return source.kind == "file" ? source.coast : source.kind != "block"; }
    bool adds_detail() const { return source.kind != "file" || source.detail; }
};

/// Every parameter, pointing into `manifest`, in the order of the reference page.
std::vector<Param> declare(Manifest& manifest);

/// The defaults for a `source.kind`.
Manifest default_manifest(std::string_view source_kind, int edition = kLatestEdition);

/// Gives `manifest` this climate, and the default layers that go with it.
void set_climate(Manifest& manifest, const LocalClimate& climate);

/// Every setting. Loading it gives `manifest` again.
Json resolved_settings(Manifest manifest);

/// A key of the planet block that names a file.
struct PlanetFile {
    std::string key;
    std::string& path;
};
std::array<PlanetFile, 5> planet_files(PlanetParams& planet);

}  // namespace thalweg
