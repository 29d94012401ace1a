// What the two writers of GeoTIFFs share. `T` is float or std::uint8_t.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "core/context.hpp"
#include "store/world.hpp"

struct tiff;

namespace thalweg::detail {

constexpr int kTiffTileSide = 256;

/// The name of the system to which a survey in degrees is projected.
constexpr std::string_view kLocalMercatorName = "Thalweg local Mercator";

using Tiff = std::unique_ptr<::tiff, void (*)(::tiff*)>;

/// Null on failure. libtiff's messages stay off the console, and its process-wide handlers are left alone.
Tiff open_tiff(const std::filesystem::path& path, const char* mode);

template <class T>
void set_tiff_layout(::tiff* tiff, const Frame& frame);

void set_georeference(::tiff* tiff, const Frame& frame, const Georeference& place);

struct WholeSphere {
    double radius_m;
};
void set_georeference(::tiff* tiff, const Frame& frame, WholeSphere sphere);

/// The tiles of the first `rows` rows of `values`, coded, row by row.
template <class T>
std::vector<std::vector<std::uint8_t>> encode_tiff_tiles(const Context& ctx, const Grid<T>& values, int rows);

}  // namespace thalweg::detail
