// What a tile of the ground's mesh wears.
#pragma once

#include <string_view>

#include "export/mesh_water.hpp"

namespace thalweg {

/// Shared by a river's ribbon and the bed under it, which stands in for it from afar.
constexpr Colour kRiverColour = rgb(0x28525e);

/// What such ground looks like, by the words in its name: "red_sand", "PineForest". A name with no known word
/// gets an earthy colour of its own.
Colour natural_colour(std::string_view layer);

/// A pixel for each sample, with no sunlight in it: the layers' colours, varied as real ground is, and tinted
/// by the water over them.
Grid<Colour> paint_tile(Simd simd, const MeshTile& tile, const TileWater& water, std::int64_t seed);

/// With about a pixel for every `step` each way. Its outermost pixels come from the outermost alone, so
/// neighbours still agree.
Grid<Colour> thin_out(const Grid<Colour>& picture, int step);

/// The direction in which a vertex's first texture coordinate grows.
Float3 east_tangent(const Float3& normal);

/// Turns the normals that `triangles` interpolate into those of the samples, which puts back the relief that
/// the mesh leaves out. Red is along `east_tangent`, and green to the north. It has the size that `thin_out`
/// gives, for a `step` of at most `MeshTile::kMargin`.
Grid<Colour> bake_normals(const MeshTile& tile, std::span<const MeshPoint> points,
                          std::span<const Float3> normals, std::span<const std::uint32_t> triangles,
                          int step);

}  // namespace thalweg
