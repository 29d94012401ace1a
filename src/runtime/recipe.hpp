// What is in runtime/ and how it is cut, for its writers and its readers. See docs/runtime-files.md.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "detail/detailer.hpp"
#include "runtime/open_world.hpp"
#include "runtime/record_file.hpp"

namespace thalweg {

constexpr const char* kRecipeFile = "runtime/world.bin";
constexpr const char* kSitesFile = "runtime/sites.bin";
constexpr const char* kRiverNodesFile = "runtime/rivers.bin";
constexpr const char* kWaterPatchesFile = "runtime/waters.bin";
constexpr const char* kPyramidFile = "runtime/pyramid.bin";
constexpr const char* kHeightsFile = "runtime/heights.bin";
/// The heights of one tile of `thalweg tiles`, beside its PNGs.
std::string tile_heights_name(int x, int y);

// The sides of stored tiles, in samples.
constexpr int kHeightTileSide = 128;
constexpr int kSiteTileSide = 64;
constexpr int kWaterTileSide = 512;

/// The grids that the heights are made from.
enum class GeologyGrid : std::uint8_t { height, land, sediment, erodibility, drainage_area, classes };
constexpr std::array kGeologyGridFiles{"geology.tif",
                                       "fields/land.tif",
                                       "fields/sediment.tif",
                                       "fields/erodibility.tif",
                                       "fields/drainage_area.tif",
                                       "fields/class.tif"};

/// What a `Detailer` takes from the manifest. `classes` has no groups, since they change no height.
struct DetailRecipe {
    DetailMode mode = DetailMode::full;
    DetailParams params;
    ClassRules classes;
    double usual_erodibility = 0;
};

/// The first record of `kRecipeFile`. The second holds the regions' profiles.
struct Recipe {
    WorldFacts facts;
    DetailRecipe detail;
    /// For each `GeologyGrid`: its `TiffGrid::seal`, or 0 where it is not to be read.
    std::array<std::uint32_t, kGeologyGridFiles.size()> seals{};
};

Bytes pack_recipe(Recipe recipe);
Recipe read_recipe(const RecordFile& file);

/// The `RecordHead::label` of one of the files named above, but for `kRecipeFile`, whose own is 0.
std::uint64_t label_of(std::uint64_t identity, std::string_view file);
/// That of a file of the heights in `window`.
std::uint64_t label_of(std::uint64_t identity, const SampleWindow& window);

/// The levels of the pyramid, each about half as fine as the one before. The geology itself is not one.
std::vector<Frame> pyramid_frames(const Frame& geology);

}  // namespace thalweg
