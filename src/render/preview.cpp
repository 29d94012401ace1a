#include "render/preview.hpp"

#include <fmt/format.h>

#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "render/numbers.hpp"
#include "render/rivers.hpp"
#include "render/shading.hpp"
#include "render/sheet.hpp"
#include "render/shore.hpp"
#include "stats/terrain.hpp"

namespace thalweg {
namespace {

constexpr Range<int> kSidePx{1400, 2400};
constexpr int kLongestPx = 4200;
/// A ramp stretched over less would put bare rock on low hills.
constexpr double kLeastRampSpanM = 400.0;
/// From the first ice to full cover.
constexpr double kIceFadeM = 600.0;
constexpr Colour kDryLand = rgb(0xe2cc9c);
constexpr Colour kWetLand = rgb(0x5f9e6e);

bool has_sea(const Statistics& statistics) {
    return statistics.extent.land_cells < statistics.extent.cells;
}

Key make_key(std::string heading, Ramp ramp, const std::vector<double>& ticks) {
    Key key{std::move(heading), std::move(ramp)};
    for (const double tick : ticks) key.labels.push_back(number_text(tick));
    return key;
}

/// Draws a height's tint towards the colour of dry or of lush ground.
Colour with_moisture(Colour tint, float moisture) {
    return blend(blend(tint, kDryLand, 0.9F * math::smoothstep(0.48F, 0.26F, moisture)), kWetLand,
                 0.8F * math::smoothstep(0.42F, 0.66F, moisture));
}

/// The share of each pixel's painted land that is snow. Beaches reach into the painted sea, which therefore
/// takes no part.
Grid<float> snow_cover(const Context& ctx, const View& view, const PaintedClasses& painted) {
    constexpr double kSigmaPx = 1.5;
    const Grid<std::uint8_t> classes = nearest_samples(ctx, view.cells, painted.classes, view.pixels);
    std::vector<float> votes;
    votes.reserve(painted.legend.classes.size());
    for (const LegendClass& kind : painted.legend.classes)
        votes.push_back(kind.sea ? 0.0F : (kind.snow ? 1.0F : -1.0F));
    Grid<float> cover = gaussian_blur(
        ctx, view.pixels, make_grid(ctx, view.pixels, [&](int x, int y) { return votes[classes(x, y)]; }),
        kSigmaPx * view.pixels.cell_m);
    parallel_cells(ctx, view.pixels, [&](std::size_t i) { cover[i] = saturate(4.0F * cover[i]); });
    return cover;
}

void paint_sea(const Context& ctx, const View& view, const Ground& ground, const Palette& palette,
               double deepest_m, Canvas& canvas) {
    const Shore shore(ctx, view, ground.land);
    const Grid<float> floor_m = to_pixels(ctx, view, rows_of(ground.height_m));
    const ColourTable tints(palette.water);
    const auto sea_level_m = static_cast<float>(ground.sea_level_m);
    const auto per_metre = static_cast<float>(1.0 / deepest_m);
    parallel_rows(ctx, canvas.height(), [&](int y) {
        for (int x = 0; x < canvas.width(); ++x) {
            const Colour sea = tints((sea_level_m - floor_m(x, y)) * per_metre);
            canvas(x, y) = shore.choose(x, y, canvas(x, y), sea, palette.rivers);
        }
    });
}

std::string describe_view(const View& view, double exaggeration, bool shows_rivers) {
    const Frame& frame = view.cells;
    std::string remark = fmt::format("{} × {}  ·  cells of {}", length_text(frame.extent_x_m()),
                                     length_text(frame.extent_y_m()), length_text(frame.cell_m));
    if (shows_rivers)
        remark += fmt::format("  ·  rivers from {} km²", number_text(least_river_area_m2(view) / 1e6));
    if (exaggeration != 1.0) remark += fmt::format("  ·  shading exaggerated {}×", number_text(exaggeration));
    return remark;
}

bool has_fixed_top(const Palette& palette) {
    return palette.land_top_m && *palette.land_top_m > 0.0;
}

}  // namespace

Ramp land_ramp(const Palette& palette, Range<double> heights_m, double sea_level_m) {
    constexpr int kStops = 200;
    const ColourTable bare(palette.ramp);
    Ramp ramp;
    for (int i = 0; i <= kStops; ++i) {
        const double at = static_cast<double>(i) / kStops;
        const double ice =
            math::smoothstep(0.0, kIceFadeM, heights_m.at(at) - sea_level_m - palette.ice_from_m);
        ramp.push_back({at, blend(bare(static_cast<float>(at)), palette.ice, static_cast<float>(ice))});
    }
    return ramp;
}

Canvas paint_land(const Context& ctx, const Frame& pixels, const Grid<float>& surface_m,
                  const Grid<float>& moisture, const Grid<float>& shade, const Ramp& ramp,
                  Range<double> heights_m) {
    const ColourTable tints(ramp);
    const auto base_m = static_cast<float>(heights_m.lo);
    const auto per_metre = static_cast<float>(1.0 / (heights_m.hi - heights_m.lo));
    return make_grid(ctx, pixels, [&](int x, int y) {
        const float height = saturate((surface_m(x, y) - base_m) * per_metre);
        Colour tint = tints(height);
        // The summits keep their rock and ice.
        if (!moisture.empty())
            tint = blend(with_moisture(tint, moisture(x, y)), tint, math::smoothstep(0.45F, 0.95F, height));
        // Aerial perspective: low ground is further from the eye, so its contrast is less.
        return illuminate(tint, shade(x, y) * std::min(0.82F + 0.4F * height, 1.0F));
    });
}

void paint_ice(const Context& ctx, const Frame& pixels, const Grid<float>& cover, const Grid<float>& shade,
               Colour ice, Canvas& canvas) {
    constexpr float kOpacity = 0.88F;
    // Level ice is a little shaded, since white cannot brighten where it faces the light.
    constexpr float kLevelShade = 0.1F;
    parallel_cells(ctx, pixels, [&](std::size_t i) {
        if (cover[i] == 0.0F) return;
        const float lit = std::min(0.6F * shade[i] - kLevelShade, 0.0F);
        canvas[i] = blend(canvas[i], illuminate(ice, lit), kOpacity * cover[i]);
    });
}

std::vector<double> land_ticks_m(const Statistics& statistics, double sea_level_m, const Palette& palette) {
    if (palette.land_top_m && has_fixed_top(palette)) {
        const Range<double> heights_m{sea_level_m, sea_level_m + *palette.land_top_m};
        return {heights_m.lo, heights_m.at(0.25), heights_m.at(0.5), heights_m.at(0.75), heights_m.hi};
    }
    const double lowest_m = has_sea(statistics) ? sea_level_m : statistics.extent.height_m.lo;
    return round_ticks({lowest_m, std::max(statistics.extent.height_m.hi, lowest_m + kLeastRampSpanM)}, 7);
}

std::string describe_tints(const Statistics& statistics, double sea_level_m, const Palette& palette) {
    const std::vector<double> ticks_m = land_ticks_m(statistics, sea_level_m, palette);
    const std::string span =
        fmt::format("The land's colours run from {:.6g} to {:.6g} m", ticks_m.front(), ticks_m.back());
    if (has_fixed_top(palette)) return span + ", as the palette's land_top_m fixes them.";
    return span + ", scaled to this world; land_top_m in a palette fixes them.";
}

Canvas draw_preview(const Context& ctx, const Ground& ground, const Statistics& statistics,
                    const std::string& title, const Palette& palette, const Waters* waters) {
    const View view = make_view(ground.frame, kSidePx, kLongestPx);
    const std::vector<double> ticks_m = land_ticks_m(statistics, ground.sea_level_m, palette);
    const Range<double> heights_m{ticks_m.front(), ticks_m.back()};
    const Ramp ramp = land_ramp(palette, heights_m, ground.sea_level_m);

    Grid<float> surface_m = to_pixels(ctx, view, std::bind_front(surface_row, std::cref(ground)));
    Light light = palette.light;
    light.exaggeration = choose_exaggeration(ctx, view.pixels, surface_m, light);
    const Grid<float> shade = shade_relief(ctx, view.pixels, surface_m, light);
    Canvas map = paint_land(ctx, view.pixels, surface_m,
                            ground.moisture ? to_pixels(ctx, view, rows_of(*ground.moisture)) : Grid<float>(),
                            shade, ramp, heights_m);
    surface_m = {};
    const Colour lakes = ColourTable(palette.water)(0.2F);
    if (waters != nullptr) {
        draw_waters(ctx, view, *waters, palette.rivers, lakes, map);
    } else {
        draw_rivers(ctx, view, ground.drainage, palette.rivers, map);
    }

    const char* heading =
        has_fixed_top(palette) ? "Height, metres: a fixed scale" : "Height, metres: scaled to this world";
    Lettering lettering{
        title,
        describe_view(view, *light.exaggeration, waters == nullptr || !waters->reaches.empty()),
        {make_key(heading, ramp, ticks_m)}};
    if (ground.painted && std::ranges::any_of(ground.painted->legend.classes, &LegendClass::snow)) {
        paint_ice(ctx, view.pixels, snow_cover(ctx, view, *ground.painted), shade, palette.ice, map);
        lettering.swatches.push_back({"Ice", palette.ice, palette.rivers});
    }
    if (ground.moisture != nullptr) {
        lettering.swatches.push_back({"Wet", kWetLand, palette.rivers});
        lettering.swatches.push_back({"Dry", kDryLand, palette.rivers});
    }
    if (has_sea(statistics)) {
        const double deepest_m = ground.sea_level_m - statistics.extent.height_m.lo;
        const std::vector<double> depths_m = round_ticks({0.0, std::max(deepest_m, 20.0)}, 5);
        paint_sea(ctx, view, ground, palette, depths_m.back(), map);  // Last, so that it trims the rivers.
        if (deepest_m > 0.0) lettering.keys.push_back(make_key("Depth, metres", palette.water, depths_m));
    }
    if (waters != nullptr && !waters->lakes.empty())
        lettering.swatches.push_back({"Lake", lakes, palette.rivers});
    return make_sheet(map, view.pixels.cell_m, lettering);
}

}  // namespace thalweg
