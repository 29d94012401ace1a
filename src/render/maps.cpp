#include "render/maps.hpp"

#include <fmt/format.h>

#include <limits>

#include "core/hash.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "render/mouths.hpp"
#include "render/numbers.hpp"
#include "render/rivers.hpp"
#include "render/scale.hpp"
#include "render/shading.hpp"
#include "render/sheet.hpp"
#include "render/shore.hpp"
#include "stats/statistics.hpp"
#include "stats/terrain.hpp"

namespace thalweg {
namespace {

constexpr Range<int> kSidePx{880, 1200};
constexpr int kLongestPx = 2100;

Canvas paint(const MapBase& base, Grid<float> values, const Scale& scale) {
    return scale.paint(base.ctx, std::move(values));
}

DataMap uplift_class_map(const MapBase& base) {
    const Key key = uplift_class_key();
    const Grid<float> uplift = to_pixels(base.ctx, base.view, rows_of(*base.ground.uplift_mm_yr));
    Canvas map = make_grid(base.ctx, base.view.pixels,
                           [&](int x, int y) { return key.ramp[uplift_class(uplift(x, y))].colour; });
    return {"class", "The land by its rate of uplift, as the table of classes divides it.",
            base.finish(std::move(map), 0.6F, {"Uplift class", "", {key}})};
}

DataMap slope_map(const MapBase& base) {
    const Scale scale = slope_scale();
    const RowSource gradient = [&](int y, std::span<float> row) {
        squared_gradient_row(base.ground, y, row);
        for (float& value : row) value = std::sqrt(value);
    };
    return {"slope", "Steepness from cell to cell. Loose rock rests at about 35°.",
            base.finish(paint(base, to_pixels(base.ctx, base.view, gradient), scale), 0.0F,
                        {"Slope", "fixed scale", {scale.key}})};
}

DataMap relief_map(const MapBase& base) {
    const Scale scale = relief_scale();
    return {"relief", "Highest less lowest ground nearby: what tells mountains from high plains.",
            base.finish(paint(base, local_relief_m(base.ctx, base.view.pixels, base.surface_m), scale), 0.3F,
                        {"Local relief", "fixed scale", {scale.key}})};
}

DataMap flow_map(const MapBase& base) {
    const Scale scale = flow_scale();
    Grid<float> area = pool(base.ctx, base.view, rows_of(base.ground.drainage.area_m2), Pooling::max);
    parallel_cells(base.ctx, base.view.blocks,
                   [&](std::size_t i) { area[i] = static_cast<float>(math::log(std::max(area[i], 1.0F))); });
    return {"flow",
            "The area that drains through each cell. It should branch like a tree, with no straight runs.",
            base.finish(paint(base, enlarge(base.ctx, base.view, std::move(area)), scale), 0.0F,
                        {"Flow", "fixed scale", {scale.key}})};
}

DataMap basin_map(const MapBase& base) {
    const Ramp hues = basin_hues();
    const DrainageView& drainage = base.ground.drainage;
    // A planet is mostly sea, so its map has room for smaller basins.
    const double least_m2 = round_up(least_river_area_m2(base.view) / (base.ground.painted ? 5 : 1));
    const Frame& pixels = base.view.pixels;
    // 0 stands for every small basin, so the others count from 1.
    Grid<std::uint32_t> basins = find_mouths(base.ctx, base.view, base.ground.land, drainage);
    parallel_cells(base.ctx, pixels, [&](std::size_t i) {
        basins[i] = drainage.area_m2[basins[i]] < least_m2 ? 0 : basins[i] + 1;
    });
    Canvas map = make_grid(base.ctx, pixels, [&](int x, int y) {
        const std::uint32_t basin = basins(x, y);
        const Colour hue = basin == 0 ? kSmallBasin : hues[mix(basin) % hues.size()].colour;
        const bool divide = basin != basins(pixels.column(x + 1), y) || basin != basins(x, pixels.row(y + 1));
        return divide ? blend(hue, kMapCoast, 0.55F) : hue;
    });
    draw_rivers(base.ctx, base.view, drainage, rgb(0x2c5f94), map);
    const Key key{"Land that drains to one outlet",
                  {hues[3], hues[1], {1.0, kSmallBasin}},
                  {"a basin", "another", fmt::format("under {} km²", number_text(least_m2 / 1e6))},
                  true};
    return {"basins",
            "Each colour drains to one outlet. A true network has a few large basins among many small ones.",
            base.finish(std::move(map), 0.5F, {"Basins", "", {key}})};
}

}  // namespace

Scale slope_scale() {
    return Scale("Degrees", even_ramp({0xf4f6ea, 0xd3e5b0, 0xf3dc7d, 0xeea054, 0xd15a47, 0x8c2d5c, 0x2f1a45}),
                 {0.0, 5.0, 15.0, 25.0, 35.0, 45.0, 60.0},
                 [](double degrees) { return math::tan(math::radians(degrees)); });
}

Scale relief_scale() {
    return Scale("Metres, within a 500 m square",
                 even_ramp({0xf5f5e9, 0xd5e8c4, 0x9dd0b5, 0x5fb0b5, 0x3f83ad, 0x3d5295, 0x33245f}),
                 {0.0, 25.0, 50.0, 100.0, 200.0, 300.0, 500.0});
}

Scale flow_scale() {
    return Scale("Drainage area, km²",
                 even_ramp({0xf7f6ef, 0xdbe8e6, 0x8fc1d6, 0x3f8bc0, 0x1d549c, 0x0d1f57}),
                 {0.001, 0.01, 0.1, 1.0, 10.0, 100.0}, [](double km2) { return math::log(km2 * 1e6); });
}

Scale uplift_scale(bool painted) {
    // A painting's plains rise a tenth as fast as an island's.
    return painted ? Scale("Millimetres a year",
                           even_ramp({0xf1f0e2, 0xf6ecc0, 0xf6dc8f, 0xf2b96b, 0xe3834a, 0xbd4a45, 0x6e2350}),
                           {0.0, 0.02, 0.05, 0.2, 0.5, 2.0, 5.0})
                   : Scale("Millimetres a year",
                           even_ramp({0x7fa8c0, 0xf1f0e2, 0xf6e3a1, 0xf2b96b, 0xe3834a, 0xbd4a45, 0x6e2350}),
                           {-0.5, 0.0, 0.25, 0.5, 1.0, 2.0, 5.0});
}

Scale erodibility_scale(const Grid<float>& k, const Mask& land) {
    // K's unit and size depend on the exponents, so no one scale could serve.
    float least = std::numeric_limits<float>::max();
    float most = 0.0F;
    for (std::size_t i = 0; i < k.size(); ++i) {
        if (land[i] == 0 || k[i] <= 0.0F) continue;
        least = std::min(least, k[i]);
        most = std::max(most, k[i]);
    }
    if (most <= 0.0F) least = most = 1.0F;
    const double exponent = std::floor(math::log10(most)) - 1.0;
    const double unit = math::pow(10.0, exponent);
    const double margin = most > 1.01F * least ? 0.0 : 0.5;
    std::vector<double> ticks = round_ticks({(1.0 - margin) * least / unit, (1.0 + margin) * most / unit}, 6);
    if (most > 4.0F * least && most < 100.0F * least) {  // Rocks differ by factors, so go by 1, 2, 5.
        ticks = {round_down(least / unit)};
        while (ticks.back() < most / unit) ticks.push_back(round_up(1.5 * ticks.back()));
    }
    Scale scale(fmt::format("K, in units of 1e{}: hard rock to soft", number_text(exponent)),
                even_ramp({0x5b5f8c, 0x8f9bb8, 0xd9d8d0, 0xecd29a, 0xd9a05b}), ticks);
    for (float& tick : scale.ticks) tick *= static_cast<float>(unit);
    return scale;
}

Key uplift_class_key() {
    const auto [rolling, mountain] = kUpliftClassBoundsMmYr;
    return {fmt::format("Divided at {} and {} mm a year", rolling, mountain),
            even_ramp({0xb5d19b, 0xeed58c, 0xc4876b}),
            {kUpliftClassNames.begin(), kUpliftClassNames.end()},
            true};
}

Ramp basin_hues() {
    return even_ramp({0xe6a598, 0xedc687, 0xe3df94, 0xabcf93, 0x86c4b2, 0x97bfe0, 0xb3a9d9, 0xdba8cb});
}

MapBase::MapBase(const Context& context, const Ground& subject, const View& where, const Light& light)
    : ctx(context),
      ground(subject),
      view(where),
      surface_m(to_pixels(ctx, view, std::bind_front(surface_row, std::cref(ground)))),
      shade(shade_relief(ctx, view.pixels, surface_m, light)),
      shore(ctx, view, ground.land) {}

Grid<float> MapBase::over_land(const Grid<float>& field) const {
    // The land that a coast gains has no rates either.
    const RowSource known = [&](int y, std::span<float> row) {
        std::transform(field.row(y), field.row(y) + row.size(), row.begin(),
                       [](float value) { return value != 0.0F ? 1.0F : 0.0F; });
    };
    Grid<float> values = to_pixels(ctx, view, rows_of(field));
    if (!ground.painted) return values;
    const Grid<float> cover = to_pixels(ctx, view, known);
    parallel_cells(ctx, view.pixels, [&](std::size_t i) { values[i] /= std::max(cover[i], 0.01F); });
    return values;
}

Canvas MapBase::finish(Canvas map, float shading, const Lettering& lettering) const {
    parallel_rows(ctx, map.height(), [&](int y) {
        for (int x = 0; x < map.width(); ++x) {
            map(x, y) = shore.choose(x, y, illuminate(map(x, y), shading * shade(x, y)), kMapSea, kMapCoast);
        }
    });
    return make_sheet(map, view.pixels.cell_m, lettering);
}

DataMap uplift_map(const MapBase& base) {
    const Scale scale = uplift_scale(base.ground.painted.has_value());
    Canvas map = paint(base, base.over_land(*base.ground.uplift_mm_yr), scale);
    return {"uplift", "How fast the rock rises. Ranges, faults and plains all begin here.",
            base.finish(std::move(map), 0.3F, {"Uplift", "fixed scale", {scale.key}})};
}

DataMap erodibility_map(const MapBase& base) {
    const Grid<float>& k = *base.ground.erodibility;
    const Scale scale = erodibility_scale(k, base.ground.land);
    Canvas map = paint(base, base.over_land(k), scale);
    return {"erodibility", "How easily rivers cut the rock. Hard rock stands steeper and higher.",
            base.finish(std::move(map), 0.3F, {"Erodibility", "scaled to this world", {scale.key}})};
}

DataMap legend_map(const MapBase& base, const Legend& legend, const Grid<std::uint8_t>& classes) {
    std::vector<Colour> colours;
    Lettering lettering{"Classes", "in the painting's colours"};
    for (const LegendClass& kind : legend.classes) {
        colours.push_back(kind.colour.value_or(rgb(0xe8eef2)));
        if (!kind.stroke) lettering.list.push_back({kind.name, colours.back(), kMapCoast});
    }
    const Canvas map = make_grid(base.ctx, base.view.pixels, [&](int x, int y) {
        const std::uint8_t id = classes(x, y);
        return legend.classes[id].sea ? colours[id] : illuminate(colours[id], 0.3F * base.shade(x, y));
    });
    return {"class", "The painting as it was read, with its shores roughened.",
            make_sheet(map, base.view.pixels.cell_m, lettering)};
}

void draw_maps(const Context& ctx, const Ground& ground, const Light& light,
               const std::function<void(const DataMap&)>& take) {
    const MapBase base(ctx, ground, make_view(ground.frame, kSidePx, kLongestPx), light);
    if (ground.uplift_mm_yr != nullptr) take(uplift_map(base));
    if (const auto& painted = ground.painted) {
        take(legend_map(base, painted->legend,
                        nearest_samples(ctx, ground.frame, painted->classes, base.view.pixels)));
    } else if (ground.uplift_mm_yr != nullptr) {
        take(uplift_class_map(base));
    }
    if (ground.erodibility != nullptr) take(erodibility_map(base));
    for (const auto draw : {slope_map, relief_map, flow_map, basin_map}) take(draw(base));
}

}  // namespace thalweg
