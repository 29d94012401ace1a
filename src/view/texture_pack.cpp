#include "view/texture_pack.hpp"

#include <cmath>

#include "core/math.hpp"
#include "core/srgb.hpp"
#include "view/texture_plane.hpp"

namespace thalweg::view {
namespace {

constexpr float kBytesInOne = 64;
constexpr float kMostMultiplier = 255 / kBytesInOne;
constexpr float kSteepestRise = 127 / kBytesInOne;
/// Keeps black from dividing by zero.
constexpr float kDarkest = 1e-4F;
constexpr float kDelighting = 0.65F;

using Colours = std::array<Plane, 3>;
using Rises = std::array<Plane, 2>;

/// The left, top, width and height of a part of a picture.
using Crop = std::array<int, 4>;

template <class Value>
Plane channel(const Grid<Pixel>& picture, const Crop& crop, int side, Edges edges, const Value& value) {
    const ReadRow read = [&](int y, float* row) {
        for (int x = 0; x < crop[2]; ++x) row[x] = value(picture(crop[0] + x, crop[1] + y).colour);
    };
    return resized(crop[2], crop[3], read, side, edges);
}

/// Of a map that tiles. Without one, it is 1 everywhere.
template <class Value>
Plane channel(const Grid<Pixel>& picture, int side, const Value& value) {
    if (picture.empty()) return {side, side, 1};
    return channel(picture, {0, 0, picture.width(), picture.height()}, side, Edges::wrap, value);
}

Colours linear_colours(const Grid<Pixel>& picture, const Crop& crop, int side, Edges edges) {
    std::array<float, 256> linear{};
    for (int byte = 0; byte < 256; ++byte)
        linear[byte] = std::max(static_cast<float>(linear_light(static_cast<std::uint8_t>(byte))), kDarkest);
    const auto of = [&](std::uint8_t Colour::*part) {
        return channel(picture, crop, side, edges, [&](Colour colour) { return linear[colour.*part]; });
    };
    return {of(&Colour::r), of(&Colour::g), of(&Colour::b)};
}

Plane luminance(const Colours& colours) {
    Plane light = colours[0].clone();
    for (std::size_t i = 0; i < light.size(); ++i)
        light[i] = 0.2126F * colours[0][i] + 0.7152F * colours[1][i] + 0.0722F * colours[2][i];
    return light;
}

/// What the byte's range cuts off is given back to the rest.
void make_multiplier(Plane& plane) {
    for (float& value : plane) value = std::max(value, kDarkest);
    for (int round = 0; round < 200; ++round) {
        const auto mean = static_cast<float>(mean_of(plane));
        if (round > 0 && mean > 0.9999F) return;
        for (float& value : plane) value = std::min(value / mean, kMostMultiplier);
    }
}

/// Takes out uneven light, makes it tile, and softens the small shadows that are left.
void calm_photograph(Colours& colours, int margin) {
    for (Plane& plane : colours) {
        const Plane broad = resized(resized(plane, 16, Edges::clamp), plane.width(), Edges::clamp);
        for (std::size_t i = 0; i < plane.size(); ++i) plane[i] /= broad[i];
        plane = tiled(plane, margin);
        for (float& value : plane) value = std::max(value, 0.01F);
    }
    const Plane light = luminance(colours);
    for (std::size_t i = 0; i < light.size(); ++i) {
        const float gain = std::pow(light[i], kDelighting - 1);
        for (Plane& plane : colours) plane[i] *= gain;
    }
}

Rises supplied_rises(const TextureMaps& maps, int side) {
    const auto rise = [&](std::uint8_t Colour::*part, float sign) {
        return channel(maps.normal, side, [=](Colour normal) {
            const auto centred = [](std::uint8_t byte) { return static_cast<float>(byte) - 127.5F; };
            return sign * centred(normal.*part) / std::max(centred(normal.b), 32.0F);
        });
    };
    return {rise(&Colour::r, -1), rise(&Colour::g, maps.flipped ? -1 : 1)};
}

Rises derived_rises(const Plane& height, double tilt_deg) {
    const int side = height.width();
    Rises rises{Plane(side, side), Plane(side, side)};
    const auto at = [&](int x, int y) { return height(x & (side - 1), y & (side - 1)); };
    double steepness = 0;
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const float across = at(x + 1, y) - at(x - 1, y);
            const float down = at(x, y + 1) - at(x, y - 1);
            rises[0](x, y) = across;
            rises[1](x, y) = down;
            steepness += std::sqrt(across * across + down * down);
        }
    }
    steepness = std::max(steepness / (side * side), 1e-3);
    const auto gain = static_cast<float>(math::tan(math::radians(tilt_deg)) / steepness);
    for (Plane& plane : rises) {
        for (float& rise : plane) rise *= gain;
    }
    return rises;
}

/// Centres it on 2, which is the middle of a byte, with `reach` to either side at the most.
void centre(Plane& plane, float gain, float reach) {
    for (int round = 0; round < 3; ++round) {
        const auto mean = static_cast<float>(mean_of(plane));
        for (float& value : plane)
            value = 2 + std::clamp((round == 0 ? gain : 1) * (value - mean), -reach, reach);
    }
}

/// Its deviation becomes a fifth of the byte, whatever range the map used.
void make_height(Plane& plane) {
    const double mean = mean_of(plane);
    double variance = 0;
    for (const float value : plane)
        variance += math::square(value - mean) / static_cast<double>(plane.size());
    centre(plane, static_cast<float>(0.8 / std::max(std::sqrt(variance), 1e-2)), kSteepestRise);
}

/// Each rounding's error is carried to the next texel, so that the bytes keep the plane's mean.
void write_channel(const Plane& plane, std::uint8_t* texels) {
    float owed = 0;
    for (std::size_t i = 0; i < plane.size(); ++i) {
        owed += kBytesInOne * plane[i];
        texels[4 * i] = static_cast<std::uint8_t>(std::clamp(owed + 0.5F, 0.0F, 255.0F));
        owed -= static_cast<float>(texels[4 * i]);
    }
}

}  // namespace

PackedTexture pack_texture(const TextureMaps& maps, int side) {
    const bool photograph =
        maps.normal.empty() && maps.roughness.empty() && maps.occlusion.empty() && maps.height.empty();
    const int wide = maps.colour.width();
    const int tall = maps.colour.height();
    const int square = std::min(wide, tall);
    const int margin = side / 8;
    Colours colours =
        photograph ? linear_colours(maps.colour, {(wide - square) / 2, (tall - square) / 2, square, square},
                                    side + margin, Edges::clamp)
                   : linear_colours(maps.colour, {0, 0, wide, tall}, side, Edges::wrap);
    PackedTexture packed;
    for (std::size_t c = 0; c < 3; ++c) packed.albedo[c] = mean_of(colours[c]);
    if (photograph) calm_photograph(colours, margin);
    for (Plane& plane : colours) make_multiplier(plane);

    const auto red = [](Colour colour) { return static_cast<float>(colour.r) / 255; };
    const auto green = [](Colour colour) { return static_cast<float>(colour.g) / 255; };
    // Without a map of it, what is pale stands out.
    Plane height = maps.height.empty() ? resized(halved(luminance(colours)), side, Edges::wrap)
                                       : channel(maps.height, side, red);
    make_height(height);
    Rises rises = maps.normal.empty() ? derived_rises(height, maps.tilt_deg) : supplied_rises(maps, side);
    for (Plane& plane : rises) centre(plane, 1, kSteepestRise);

    std::array planes{std::move(colours[0]),
                      std::move(colours[1]),
                      std::move(colours[2]),
                      std::move(height),
                      std::move(rises[0]),
                      std::move(rises[1]),
                      channel(maps.roughness, side, green),
                      channel(maps.occlusion, side, red)};
    make_multiplier(planes[6]);
    make_multiplier(planes[7]);
    while (!planes[0].empty()) {
        const std::size_t start = packed.bytes.size();
        const std::size_t slice = 4 * planes[0].size();
        packed.bytes.resize(start + 2 * slice);
        for (std::size_t c = 0; c < planes.size(); ++c) {
            write_channel(planes[c], &packed.bytes[start + c / 4 * slice + c % 4]);
            planes[c] = planes[c].width() > 1 ? halved(planes[c]) : Plane();
        }
    }
    return packed;
}

}  // namespace thalweg::view
