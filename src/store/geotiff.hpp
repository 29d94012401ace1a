// The GeoTIFFs that a world holds: deflated tiles of bytes, or of float32 after the floating-point predictor.
#pragma once

#include <filesystem>
#include <string_view>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "detail/window.hpp"
#include "store/world.hpp"

namespace thalweg {

/// The name of the system of a world that lies on no map.
constexpr std::string_view kLocalGridName = "Thalweg local grid";

/// Lossless, and the same bytes at any thread count. A mask is written as 0.0 and 1.0.
void write_geotiff(const Context& ctx, const std::filesystem::path& path, const Frame& frame,
                   const Georeference& place, const Grid<float>& values);
void write_geotiff(const Context& ctx, const std::filesystem::path& path, const Frame& frame,
                   const Georeference& place, const Mask& values);
/// With eight bits to a sample.
void write_byte_geotiff(const Context& ctx, const std::filesystem::path& path, const Frame& frame,
                        const Georeference& place, const Grid<std::uint8_t>& values);

/// An equirectangular map of a whole sphere, in degrees, with its left edge at 180 degrees west. A sphere of
/// the Earth's mean radius is given WGS 84, so that it lines up with other maps.
void write_globe_geotiff(const Context& ctx, const std::filesystem::path& path, double radius_m,
                         const Grid<float>& values);

/// The two halves of `write_geotiff`, which give the same file.
PackedField pack_field(const Context& ctx, const Frame& frame, const Grid<float>& values);
void write_geotiff(const std::filesystem::path& path, const Frame& frame, const Georeference& place,
                   const PackedField& field);

/// Reads what `write_geotiff` wrote. Throws InputError if the file is damaged, or is not of `frame`'s size.
Grid<float> read_geotiff(const Context& ctx, const std::filesystem::path& path, const Frame& frame);
/// Decodes only the tiles under `window`, whose columns may run past a cylinder's seam.
Grid<float> read_geotiff(const Context& ctx, const std::filesystem::path& path, const Frame& frame,
                         const SampleWindow& window);
Grid<std::uint8_t> read_byte_geotiff(const Context& ctx, const std::filesystem::path& path,
                                     const Frame& frame, const SampleWindow& window);

}  // namespace thalweg
