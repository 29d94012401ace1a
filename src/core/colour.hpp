#pragma once

#include <cstdint>

namespace thalweg {

/// In sRGB.
struct Colour {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;

    bool operator==(const Colour&) const = default;
};

/// From 0xRRGGBB.
constexpr Colour rgb(std::uint32_t hex) {
    return {static_cast<std::uint8_t>(hex >> 16), static_cast<std::uint8_t>(hex >> 8),
            static_cast<std::uint8_t>(hex)};
}

/// A pixel of a painting. Its colour is not premultiplied, and means nothing under an `alpha` of 0.
struct Pixel {
    Colour colour;
    std::uint8_t alpha = 255;

    bool operator==(const Pixel&) const = default;
};

}  // namespace thalweg
