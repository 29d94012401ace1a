// Everything that a globe's folder shows to people.
#pragma once

#include "atlas/atlas.hpp"
#include "atlas/places.hpp"
#include "render/pictures.hpp"

namespace thalweg {

/// Of those in maps/.
constexpr int kWidestGlobeMapPx = 1080;

/// The arguments that make a place's ground: "--at 12.5 -40.25 --extent 40".
std::string place_flags(const GlobePlace& place);

/// Makes `preview.png`, `globe.png`, the PNGs of `maps/` and `report.html`. `sink` is called from many
/// threads at once.
void draw_atlas(const Context& ctx, const Atlas& atlas, const AtlasFigures& figures,
                const std::vector<GlobePlace>& places, const Caption& caption, Seed seed,
                const FileSink& sink);

}  // namespace thalweg
