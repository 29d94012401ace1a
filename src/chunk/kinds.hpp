// Landform families and materials. Their numbers are stored in files and seen by games: add at the end only.
#pragma once

#include <cstdint>
#include <string_view>

#include "core/colour.hpp"

namespace thalweg {

enum class Family : std::uint8_t {
    /// The floor of the sea or of a lake.
    open_water,
    plain,
    wetland,
    dune_field,
    scree,
    alpine_rock,
    beach,
    cliff_coast,
    fjord_wall,
    mountain_stream,
    /// With deltas.
    braided_river,
    meandering_river,
};
constexpr int kFamilies = 12;

enum class Material : std::uint8_t {
    air,
    water,
    grass,
    dry_grass,
    heath,
    reeds,
    snow,
    soil,
    peat,
    clay,
    mud,
    sand,
    dune_sand,
    gravel,
    cobbles,
    scree,
    boulder,
    shale,
    sandstone,
    limestone,
    granite,
};
constexpr int kMaterials = 21;

/// As spelled above. It is a literal, so a null follows it.
std::string_view name_of(Family family);
std::string_view name_of(Material material);
Colour colour_of(Family family);
Colour colour_of(Material material);

/// The compatibility table: whether columns of these two families may touch, at a side or a corner.
bool may_meet(Family one, Family other);

}  // namespace thalweg
