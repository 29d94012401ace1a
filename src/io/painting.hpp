// Reads a painting as image editors save it: PNG, JPEG, WebP or TIFF, recognised by content. See
// docs/paintings.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "core/context.hpp"
#include "core/grid.hpp"

namespace thalweg {

struct PaintingSize {
    int width = 0;
    int height = 0;
    /// The most memory that `read_painting` will need, its result included.
    std::uint64_t peak_bytes = 0;
};

struct Painting {
    /// Upright, with the stored values: no profile or gamma is applied.
    Grid<Pixel> pixels;
    /// What the author should know about the file. They do not name it.
    std::vector<std::string> notes;
};

/// Reads the header alone. Both throw InputError if the file is missing, damaged, of another format or past
/// the limits.
PaintingSize inspect_painting(const std::filesystem::path& path);
Painting read_painting(const Context& ctx, const std::filesystem::path& path);

/// Whether it begins as one of these formats does.
bool is_picture(const std::filesystem::path& path);

}  // namespace thalweg
