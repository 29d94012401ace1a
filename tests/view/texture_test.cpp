#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/math.hpp"
#include "io/png.hpp"
#include "view/texture_shelf.hpp"

namespace thalweg::view {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr int kSide = 128;
enum Channel : std::uint8_t { kRed, kGreen, kBlue, kHeight, kRiseRight, kRiseDown, kRoughness, kOcclusion };

template <class Shade>
Grid<Pixel> picture(int width, int height, const Shade& shade) {
    Grid<Pixel> pixels(width, height);
    const auto byte = [](double level) {
        return static_cast<std::uint8_t>(std::clamp(level + 0.5, 0.0, 255.0));
    };
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const std::array<double, 3> levels = shade(x, y);
            pixels(x, y) = {{byte(levels[0]), byte(levels[1]), byte(levels[2])}};
        }
    }
    return pixels;
}

std::array<double, 3> grey(double level) {
    return {level, level, level};
}

double speck(int x, int y) {
    return Seed(1)[x][y].unit();
}

/// Blotches of five pixels, four times as well lit on the right as on the left.
Grid<Pixel> photograph() {
    return picture(400, 300, [](int x, int y) {
        double blotch = 0;
        for (int k = 0; k < 25; ++k) blotch += speck(x + k % 5, y + k / 5) - 0.5;
        const double level = (70 + 0.2 * x) * (1 + 0.1 * blotch);
        return std::array{0.8 * level, level, 0.5 * level};
    });
}

/// One channel of one mip, as bytes.
struct Texels {
    Texels(const PackedTexture& packed, Channel channel, int mip_side = kSide) : side(mip_side) {
        std::size_t start = std::size_t{4} * side * side * (channel / 4) + channel % 4;
        for (int larger = kSide; larger > side; larger /= 2) start += std::size_t{8} * larger * larger;
        first = &packed.bytes.at(start);
    }
    double operator()(int x, int y) const {
        return first[std::ptrdiff_t{4} * ((y & (side - 1)) * side + (x & (side - 1)))];
    }

    int side;
    const std::uint8_t* first;
};

template <class Value>
double mean(int west, int east, int rows, const Value& value) {
    double sum = 0;
    for (int y = 0; y < rows; ++y) {
        for (int x = west; x < east; ++x) sum += value(x, y);
    }
    return sum / ((east - west) * rows);
}

/// Between the packed rise along one axis and the slope of the packed height.
double agreement(const PackedTexture& packed, int dx, int dy) {
    const Texels height(packed, kHeight);
    const Texels rises(packed, dx != 0 ? kRiseRight : kRiseDown);
    const auto slope = [&](int x, int y) { return height(x + dx, y + dy) - height(x - dx, y - dy); };
    const auto rise = [&](int x, int y) { return rises(x, y) - 128; };
    const auto product = [](const auto& a, const auto& b) {
        return mean(0, kSide, kSide, [&](int x, int y) { return a(x, y) * b(x, y); });
    };
    return product(slope, rise) / std::sqrt(product(slope, slope) * product(rise, rise));
}

/// Hummocks with their true normals, whose green points up the picture, under a colour with bright specks.
TextureMaps hummocks() {
    constexpr double kTurn = 2 * math::kPi / 50;
    TextureMaps maps;
    maps.colour = picture(256, 256, [](int x, int y) { return grey(speck(x / 4, y / 4) < 0.05 ? 255 : 40); });
    maps.height = picture(
        200, 200, [](int x, int y) { return grey(128 + 50 * (std::sin(kTurn * x) + std::sin(kTurn * y))); });
    maps.normal = picture(200, 200, [](int x, int y) {
        const double right = -0.4 * std::cos(kTurn * x);
        const double up = 0.4 * std::cos(kTurn * y);
        const double scale = 127.5 / std::sqrt(1 + right * right + up * up);
        return std::array{127.5 + scale * right, 127.5 + scale * up, 127.5 + scale};
    });
    maps.roughness = picture(64, 64, [](int x, int) { return std::array{0.0, x < 32 ? 100.0 : 200.0, 0.0}; });
    maps.occlusion = picture(64, 64, [](int, int y) { return std::array{y < 32 ? 50.0 : 200.0, 0.0, 0.0}; });
    return maps;
}

TEST(TexturePack, EveryMipAveragesOne) {
    const auto black = [](int, int) { return grey(0); };
    for (const TextureMaps& maps :
         {hummocks(), TextureMaps{photograph()}, TextureMaps{picture(16, 16, black)}}) {
        const PackedTexture packed = pack_texture(maps, kSide);
        ASSERT_EQ(packed.bytes.size(), 8 * (4 * kSide * kSide - 1) / 3);
        for (int side = kSide; side >= 1; side /= 2) {
            for (const Channel channel : {kRed, kGreen, kBlue, kRoughness, kOcclusion})
                EXPECT_NEAR(mean(0, side, side, Texels(packed, channel, side)) / 64, 1, 0.002)
                    << side << ", " << +channel;
            for (const Channel channel : {kHeight, kRiseRight, kRiseDown})
                EXPECT_NEAR(mean(0, side, side, Texels(packed, channel, side)), 128, 0.2)
                    << side << ", " << +channel;
        }
    }
}

TEST(TexturePack, KeepsBrightSpecksAndReadsEachMapsOwnChannel) {
    const PackedTexture packed = pack_texture(hummocks(), kSide);
    const Texels red(packed, kRed);
    EXPECT_NEAR(mean(0, kSide, kSide, [&](int x, int y) { return red(x, y) > 3 * 64; }), 0.12, 0.08);
    EXPECT_NEAR(packed.albedo[1], 0.05 + 0.95 * 0.0212, 0.01);
    EXPECT_NEAR(Texels(packed, kRoughness)(96, 5), 64 * 200 / 150.0, 1);
    EXPECT_NEAR(Texels(packed, kOcclusion)(5, 32), 64 * 50 / 125.0, 1);
}

TEST(TexturePack, SuppliedNormalsAgreeWithTheHeightsUnlessFlipped) {
    TextureMaps maps = hummocks();
    const PackedTexture upright = pack_texture(maps, kSide);
    EXPECT_GT(agreement(upright, 1, 0), 0.99);
    EXPECT_GT(agreement(upright, 0, 1), 0.99);
    EXPECT_NEAR(Texels(upright, kRiseRight)(0, 0), 128 + 64 * 0.4, 1.5);
    maps.flipped = true;
    const PackedTexture flipped = pack_texture(maps, kSide);
    EXPECT_GT(agreement(flipped, 1, 0), 0.99);
    EXPECT_LT(agreement(flipped, 0, 1), -0.99);
}

TEST(TexturePack, APhotographTilesWithEvenLightAndContrast) {
    const PackedTexture packed = pack_texture({photograph()}, kSide);
    const Texels green(packed, kGreen);
    const auto step = [&](int x, int y) { return std::abs(green(x, y) - green(x - 1, y)); };
    const auto step_down = [&](int y, int x) { return std::abs(green(x, y) - green(x, y - 1)); };
    const auto variance = [&](int x, int y) { return math::square(green(x, y) - 64); };
    EXPECT_NEAR(mean(0, 1, kSide, step) / mean(1, kSide, kSide, step), 1, 0.3);
    EXPECT_NEAR(mean(0, 1, kSide, step_down) / mean(1, kSide, kSide, step_down), 1, 0.3);
    EXPECT_NEAR(mean(4, 12, kSide, variance) / mean(16, kSide, kSide, variance), 1, 0.2);
    for (int west = 0; west < kSide; west += 32)
        EXPECT_NEAR(mean(west, west + 32, kSide, green) / 64, 1, 0.03);
    EXPECT_EQ(mean(0, kSide, kSide, [&](int x, int y) { return Texels(packed, kRoughness)(x, y) != 64; }), 0);
}

TEST(TexturePack, DerivedNormalsHaveTheMeanTilt) {
    for (const double tilt_deg : {4.0, 10.0, 14.0}) {
        const PackedTexture packed = pack_texture({.colour = photograph(), .tilt_deg = tilt_deg}, kSide);
        const Texels right(packed, kRiseRight);
        const Texels down(packed, kRiseDown);
        const auto tilt = [&](int x, int y) {
            return std::atan(std::hypot(right(x, y) - 128, down(x, y) - 128) / 64);
        };
        EXPECT_NEAR(math::degrees(mean(0, kSide, kSide, tilt)), tilt_deg, 0.3);
        EXPECT_GT(std::min(agreement(packed, 1, 0), agreement(packed, 0, 1)), 0.95);
    }
}

std::string png_of(const Grid<Pixel>& pixels) {
    return encode_png({}, {pixels.width(), pixels.height(), PngFormat::rgba8},
                      std::as_bytes(std::span(pixels.data(), pixels.size())));
}

TEST(TextureShelf, RefusesBadSetsAndKeepsTheOneThatItHas) {
    TextureShelf shelf({});
    using Names = std::map<std::string, std::string, std::less<>>;
    const auto ask = [&](std::string_view route, Names names, std::string_view body = {}) {
        names.emplace("layer", "soil");
        return shelf.answer(route, Query(std::move(names)), body).value_or(Reply()).body;
    };
    const std::string good = png_of(photograph());
    const std::string size = std::to_string(good.size());
    const std::string held = ask("textures/set", {{"colour", size}, {"tile_m", "3"}}, good);
    EXPECT_THAT(held, HasSubstr("soil"));
    EXPECT_EQ(ask("textures/pixels", {}).size(), 8 * (4 * 1024 * 1024 - 1) / 3);

    const auto refused = [&](const Names& names, const std::string& body, const char* words) {
        EXPECT_THAT([&] { ask("textures/set", names, body); }, ThrowsMessage<InputError>(HasSubstr(words)));
    };
    const std::string tiny = png_of(picture(4, 40, [](int, int) { return grey(9); }));
    refused({{"colour", "6"}}, "GIF89a", "the colour map: this is a GIF picture");
    refused({{"colour", "0"}}, "", "the colour map: the file is empty");
    refused({{"colour", size}, {"height", "200"}}, good + good.substr(0, 200),
            "the height map: this PNG file is cut short");
    refused({{"colour", std::to_string(tiny.size())}}, tiny, "the colour map: it is 4 x 40 pixels");
    refused({{"colour", size}, {"normal", size}}, good + good, "the normal map does not face upwards");
    refused({{"normal", size}}, good, "no colour map");
    refused({{"colour", size}}, good + "more", "but the body has");
    refused({{"tile_m", "5"}, {"own", "2"}}, "", "own is \"2\"");
    refused({{"layer", "rock"}}, "", "Choose from sand, soil or grass");
    refused({{"layer", "sand"}, {"own", "1"}}, "", "sand has no set");
    EXPECT_EQ(ask("textures/list", {}), held);
    EXPECT_EQ(ask("textures/clear", {}), "{}");
}

}  // namespace
}  // namespace thalweg::view
