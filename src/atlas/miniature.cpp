#include "atlas/miniature.hpp"

#include "core/distance.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/regions.hpp"

namespace thalweg {
namespace {

using Kind = MiniatureClass::Kind;

enum Paint : std::uint8_t {
    kOcean,
    kShelf,
    kGrassland,
    kForest,
    kDesert,
    kTundra,
    kIce,
    kHills,
    kDryHills,
    kMountains,
    kHighMountains,
};

/// By `Paint`. The colours lie far enough apart to survive a soft brush or a JPEG.
constexpr std::array<MiniatureClass, 11> kClasses{{
    {"ocean", rgb(0x28508c), Kind::sea, 400},
    {"shelf", rgb(0x8cc8e6), Kind::sea, 60},
    {"grassland", rgb(0xaad25a), Kind::plain, 60, 4},
    {"forest", rgb(0x28823c), Kind::plain, 80, 6},
    {"desert", rgb(0xf5dc8c), Kind::plain, 60, 4, false, true},
    {"tundra", rgb(0xa0a596), Kind::plain, 60, 4},
    {"ice", rgb(0xffffff), Kind::hills, 150, 4, true},
    {"hills", rgb(0x788228), Kind::hills, 0, 13},
    {"dry hills", rgb(0xdc963c), Kind::hills, 0, 13, false, true},
    {"mountains", rgb(0x96502d), Kind::mountains, 0, 24},
    {"high mountains", rgb(0x50283c), Kind::mountains, 0, 30},
}};

// On the planet itself.
constexpr float kShelfM = -700;
constexpr float kHillsM = 700;
constexpr float kMountainsM = 1600;
constexpr float kHighMountainsM = 3000;

Paint land_paint(float height_m, Biome biome) {
    if (height_m > kHighMountainsM && biome != Biome::ice) return kHighMountains;
    if (height_m > kMountainsM && biome != Biome::ice) return kMountains;
    switch (biome) {
        case Biome::ice:
            return kIce;
        case Biome::cold_desert:
        case Biome::hot_desert:
            return height_m > kHillsM ? kDryHills : kDesert;
        case Biome::tundra:
            return height_m > kHillsM ? kHills : kTundra;
        case Biome::sea:
        case Biome::grassland:
        case Biome::shrubland:
        case Biome::savanna:
            return height_m > kHillsM ? kHills : kGrassland;
        default:
            return height_m > kHillsM ? kHills : kForest;
    }
}

/// The map stretches whatever lies near a pole into streaks, so each pole becomes all land or all sea, as
/// most of its surroundings are.
Mask land_with_caps(const Context& ctx, const Frame& frame, const Grid<float>& height_m) {
    const int cap_rows = std::max(1, frame.height / 18);
    const auto pull = [&](int first_row) {
        const std::span cap(height_m.row(first_row), static_cast<std::size_t>(cap_rows) * frame.width);
        return 2 * std::ranges::count_if(cap, [](float value) { return value > 0; }) > std::ssize(cap)
                   ? 1.0F
                   : -1.0F;
    };
    const float north = pull(0);
    const float south = pull(frame.height - cap_rows);
    Mask land = make_grid(ctx, frame, [&](int x, int y) -> std::uint8_t {
        const auto latitude_deg = static_cast<float>(row_latitude_deg(y, frame.height));
        const float near = math::smoothstep(78.0F, 87.0F, std::abs(latitude_deg));
        const float own = height_m(x, y) / (std::abs(height_m(x, y)) + 500);
        return math::lerp(own, latitude_deg > 0 ? north : south, near * near) > 0 ? 1 : 0;
    });
    // Smaller than this is a speck of a few cells when baked.
    constexpr double kLeastM2 = 200 * 200;
    remove_small_regions(ctx, frame, 0, kLeastM2, land);
    remove_small_regions(ctx, frame, 1, kLeastM2, land);
    return land;
}

/// The height that ground of `paint` or higher has room for: its slope, over half of its widest patch.
double room_m(const Context& ctx, const Frame& frame, const Grid<std::uint8_t>& painting, Paint paint) {
    const Mask lower = make_mask(ctx, frame, [&](std::size_t i) { return painting[i] < paint; });
    const double half_width_m =
        std::min(largest(ctx, distance_transform(ctx, frame, lower).distance_m), 5000.0F);
    return 120 + 0.4 * half_width_m * math::tan(math::radians(kClasses[paint].slope_deg));
}

}  // namespace

Miniature make_miniature(const Context& ctx, const Atlas& atlas) {
    Frame frame = atlas.frame();
    frame.cell_m = 1000 * kMiniatureKm / frame.width;
    const Mask land = land_with_caps(ctx, frame, atlas.elevation_m);
    // A class needs a few hundred metres to show what it is.
    const Grid<float> above_m = gaussian_blur(
        ctx, frame,
        make_grid(ctx, frame, [&](int x, int y) { return std::max(atlas.elevation_m(x, y), 0.0F); }), 110);
    const Grid<float> floor_m = gaussian_blur(ctx, frame, atlas.elevation_m, 80);

    Miniature miniature{{kClasses.begin(), kClasses.end()}};
    miniature.painting = make_grid(ctx, frame, [&](int x, int y) -> std::uint8_t {
        if (land(x, y) == 0) return floor_m(x, y) > kShelfM ? kShelf : kOcean;
        if (!atlas.climate) return land_paint(above_m(x, y), Biome::grassland);
        const auto biome = static_cast<Biome>(atlas.climate_maps.biome(x, y));
        const bool frozen_sea = biome == Biome::sea && atlas.climate_maps.temperature_c(x, y) < -8;
        return land_paint(above_m(x, y), frozen_sea ? Biome::ice : biome);
    });

    // The two edges meet, and a bake checks that they agree.
    for (int y = 0; y < frame.height; ++y) miniature.painting(frame.width - 1, y) = miniature.painting(0, y);

    // One scale for all the high ground, so that it keeps its proportions.
    const double summit_m = std::max(largest(ctx, above_m), 1.5F * kHighMountainsM);
    miniature.height_scale =
        std::min(room_m(ctx, frame, miniature.painting, kMountains) / kHighMountainsM, 1200 / summit_m);
    const auto scaled = [&](double height_m) {
        return 10 * std::round(height_m * miniature.height_scale / 10);
    };
    miniature.classes[kHighMountains].height_m = scaled(summit_m);
    miniature.classes[kMountains].height_m = scaled(kHighMountainsM);
    miniature.classes[kHills].height_m = miniature.classes[kDryHills].height_m = scaled(kMountainsM);
    return miniature;
}

}  // namespace thalweg
