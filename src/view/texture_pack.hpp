// Packs a user's pictures of sand, soil or grass for the page. See docs/viewer-marks.md.
#pragma once

#include <array>
#include <vector>

#include "core/colour.hpp"
#include "core/grid.hpp"

namespace thalweg::view {

/// All but the colour may be empty, and their sizes may differ. A colour alone is taken for a photograph.
struct TextureMaps {
    Grid<Pixel> colour, normal, roughness, occlusion, height;
    /// Whether the normal map's green points down the picture.
    bool flipped = false;
    /// The mean tilt of normals that have to be derived.
    double tilt_deg = 10;
};

/// Each mip, from the largest, as two slices of RGBA8:
///
/// - the albedo's multiplier, and the height;
/// - the rise towards the picture's right and its bottom, and the multipliers of roughness and occlusion.
///
/// A multiplier is its byte / 64, and averages 1. A rise is (byte - 128) / 64, and averages 0. The height is
/// its byte / 256, and averages a half.
struct PackedTexture {
    static constexpr int kSide = 1024;

    std::vector<std::uint8_t> bytes;
    /// The colour map's own mean, in linear light.
    std::array<double, 3> albedo{};
};

/// `side` is a power of two, from 16.
PackedTexture pack_texture(const TextureMaps& maps, int side = PackedTexture::kSide);

}  // namespace thalweg::view
