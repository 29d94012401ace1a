// A planet as a painting, which bakes into a world 100 km round and can be repainted.
#pragma once

#include <string_view>

#include "atlas/atlas.hpp"

namespace thalweg {

constexpr double kMiniatureKm = 100;

struct MiniatureClass {
    enum class Kind { sea, plain, hills, mountains };

    std::string_view name;
    Colour colour;
    Kind kind = Kind::sea;
    /// A sea's depth, or the peak of land.
    double height_m = 0;
    double slope_deg = 0;
    bool snow = false;
    bool dry = false;
};

struct Miniature {
    /// Every class, painted or not, so that a painter has them all.
    std::vector<MiniatureClass> classes;
    /// Indices of `classes`, as large as the atlas's maps.
    Grid<std::uint8_t> painting;
    /// The miniature's highest peak over the planet's.
    double height_scale = 0;
};

Miniature make_miniature(const Context& ctx, const Atlas& atlas);

}  // namespace thalweg
