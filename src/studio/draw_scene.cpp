// The layers of a scene, in the colours of preview.png and of maps/.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "render/maps.hpp"
#include "render/numbers.hpp"
#include "render/preview.hpp"
#include "render/rivers.hpp"
#include "render/shading.hpp"
#include "stats/statistics.hpp"
#include "stats/terrain.hpp"
#include "studio/project.hpp"
#include "studio/scene_window.hpp"

namespace thalweg::studio {
namespace {

class Painter : SceneWindow {
public:
    Painter(const Context& ctx, const Scene& scene, const Area& area, int side, float least_top_m)
        : SceneWindow(ctx, scene, area, side), extremes_m_(scene.extremes_m()) {
        extremes_m_.hi = std::max(extremes_m_.hi, least_top_m);
        Light light = scene.palette.light;
        // From the whole world, so that every window of it is lit alike.
        if (!light.exaggeration) light.exaggeration = extremes_m_.hi - extremes_m_.lo < 350 ? 3.0 : 1.5;
        shade_ = shade_relief(ctx, pixels_, surface_m_, light);
    }

    const Frame& pixels() const { return pixels_; }

    Picture draw(std::string_view layer) const {
        const Rates& rates = *scene_.rates;
        if (layer == "relief") return relief();
        if (layer == "slope") return scaled(slope_scale(), gradient(), 0);
        if (layer == "local_relief")
            return scaled(relief_scale(), local_relief_m(ctx_, pixels_, surface_m_), 0.3F);
        if (layer == "flow") return scaled(flow_scale(), log_flow(), 0);
        if (layer == "basins") return basins();
        if (layer == "uplift")
            return scaled(uplift_scale(scene_.classes != nullptr), field(rates.frame, rates.uplift_mm_yr),
                          0.3F);
        if (layer == "erodibility")
            return scaled(erodibility_scale(rates.erodibility, rates.land),
                          field(rates.frame, rates.erodibility), 0.3F);
        if (layer == "landmasses") return landmasses();
        return scene_.classes ? classes() : uplift_classes();
    }

private:
    void draw_water(Colour river, Canvas& canvas) const {
        const View view{pixels_, 1, pixels_, pixels_};
        draw_waters(ctx_, view, visible_waters(least_river_area_m2(view) / 1e6), river,
                    ColourTable(scene_.palette.water)(0.2F), canvas);
    }

    Picture relief() const {
        const Palette& palette = scene_.palette;
        // Heights count from the sea here, and only the labels are absolute.
        Statistics statistics;
        statistics.extent.height_m = {extremes_m_.lo, extremes_m_.hi};
        const std::vector<double> ticks_m = land_ticks_m(statistics, 0, palette);
        const Range<double> heights_m{ticks_m.front(), ticks_m.back()};
        Picture picture{.key = {"Height, metres", land_ramp(palette, heights_m, 0)}};
        for (const double tick_m : ticks_m)
            picture.key.labels.push_back(number_text(tick_m + scene_.sea_level_m));

        const Rates& rates = *scene_.rates;
        Canvas& canvas = picture.canvas =
            paint_land(ctx_, pixels_, surface_m_,
                       rates.moisture.empty() ? Grid<float>() : field(rates.frame, rates.moisture), shade_,
                       picture.key.ramp, heights_m);
        draw_water(palette.rivers, canvas);
        paint_snow(canvas);

        const Placed<float>& floor = *scene_.patches.front().patch->depth_m;
        double deepest_m = scene_.classes ? 0.0 : largest(ctx_, floor.values);
        for (const LegendClass& kind : scene_.legend.classes)
            deepest_m = std::max(deepest_m, kind.sea ? kind.depth_m : 0.0);
        const auto per_metre =
            static_cast<float>(1 / round_ticks({0.0, std::max(deepest_m, 20.0)}, 5).back());
        const ColourTable tints(palette.water);
        const Shore shore(ctx_, pixels_, cover_);
        parallel_rows(ctx_, pixels_.height, [&](int y) {
            for (int x = 0; x < pixels_.width; ++x)
                canvas(x, y) =
                    shore.choose(x, y, canvas(x, y), tints(depth_m_(x, y) * per_metre), palette.rivers);
        });
        return picture;
    }

    void paint_snow(Canvas& canvas) const {
        const std::vector<LegendClass>& kinds = scene_.legend.classes;
        std::array<float, 256> votes{};
        for (std::size_t i = 0; i < kinds.size(); ++i)
            votes[i] = kinds[i].sea ? 0.0F : kinds[i].snow ? 1.0F : -1.0F;
        // A glance first: most legends have snow, and most windows none.
        constexpr int kGlancePx = 3;
        if (!scene_.classes || std::ranges::none_of(kinds, &LegendClass::snow) ||
            std::ranges::none_of(nearest_samples(ctx_, scene_.classes->frame, scene_.classes->values,
                                                 pixels_.with_cell(kGlancePx * pixels_.cell_m)),
                                 [&](std::uint8_t id) { return votes[id] > 0; }))
            return;
        Grid<float> cover = class_cover(votes);
        for (float& value : cover) value = saturate(4 * value);
        paint_ice(ctx_, pixels_, cover, shade_, scene_.palette.ice, canvas);
    }

    Picture finished(Canvas canvas, float shading, Key key) const {
        const Shore shore(ctx_, pixels_, cover_);
        parallel_rows(ctx_, pixels_.height, [&](int y) {
            for (int x = 0; x < pixels_.width; ++x)
                canvas(x, y) =
                    shore.choose(x, y, illuminate(canvas(x, y), shading * shade_(x, y)), kMapSea, kMapCoast);
        });
        return {std::move(canvas), {}, std::move(key)};
    }

    Picture scaled(const Scale& scale, Grid<float> values, float shading) const {
        return finished(scale.paint(ctx_, std::move(values)), shading, scale.key);
    }

    /// From cell to cell, which between pixels would come out too gentle.
    Grid<float> gradient() const {
        return from_owners<float>([&](const Patch& patch, const Frame& to) {
            const Frame& frame = patch.frame;
            const Grid<float>& height_m = patch.height_m;
            return sample(frame, to, Sampling::linear, [&](int x, int y) {
                return math::hypot(height_m(frame.column(x + 1), y) - height_m(frame.column(x - 1), y),
                                   height_m(x, frame.row(y + 1)) - height_m(x, frame.row(y - 1))) /
                       (2 * frame.cell_m);
            });
        });
    }

    Grid<float> log_flow() const {
        return from_owners<float>([&](const Patch& patch, const Frame& to) {
            const Frame& frame = patch.frame;
            const Grid<float>& area_m2 = patch.flow(ctx_).area_m2;
            // The greatest under each pixel, so that no river breaks up.
            const int block = std::max(1, static_cast<int>(std::lround(to.cell_m / frame.cell_m)));
            return sample(frame, to, Sampling::linear, [&](int x, int y) {
                float most_m2 = 1;
                for (int dy = -block / 2; dy < block - block / 2; ++dy) {
                    for (int dx = -block / 2; dx < block - block / 2; ++dx)
                        most_m2 = std::max(most_m2, area_m2(frame.column(x + dx), frame.row(y + dy)));
                }
                return math::log(most_m2);
            });
        });
    }

    Picture basins() const {
        const double least_m2 = round_up(4e-4 * scene_.world.extent_x_m() * scene_.world.extent_y_m() /
                                         (scene_.world.wraps ? 4 : 1));
        const Grid<std::uint32_t> basins =
            from_owners<std::uint32_t>([&](const Patch& patch, const Frame& to) {
                const Patch::Flow& flow = patch.flow(ctx_);
                Grid<std::uint32_t> mouths = nearest_samples(ctx_, patch.frame, flow.mouth, to);
                for (std::uint32_t& mouth : mouths) mouth = flow.area_m2[mouth] < least_m2 ? 0 : mouth + 1;
                return mouths;
            });
        const Ramp hues = basin_hues();
        Canvas canvas = make_grid(ctx_, pixels_, [&](int x, int y) {
            const std::uint32_t basin = basins(x, y);
            const Colour hue = basin == 0 ? kSmallBasin : hues[mix(basin) % hues.size()].colour;
            const bool divide =
                basin != basins(pixels_.column(x + 1), y) || basin != basins(x, pixels_.row(y + 1));
            return divide ? blend(hue, kMapCoast, 0.55F) : hue;
        });
        draw_water(rgb(0x2c5f94), canvas);
        return finished(std::move(canvas), 0.5F,
                        {fmt::format("Each colour drains to one outlet; grey, under {} km²",
                                     number_text(least_m2 / 1e6))});
    }

    Picture classes() const {
        const Grid<std::uint8_t> ids =
            nearest_samples(ctx_, scene_.classes->frame, scene_.classes->values, pixels_);
        std::array<Colour, 256> colours{};
        std::ranges::copy(class_colours(scene_.legend), colours.begin());
        return {make_grid(ctx_, pixels_,
                          [&](int x, int y) {
                              return illuminate(colours[ids(x, y)],
                                                0.3F * shade_(x, y) * saturate(cover_(x, y)));
                          }),
                {},
                {"The painting as it is read, with its shores roughened"}};
    }

    Picture uplift_classes() const {
        const Key key = uplift_class_key();
        const Grid<float> uplift = field(scene_.rates->frame, scene_.rates->uplift_mm_yr);
        return finished(make_grid(ctx_, pixels_,
                                  [&](int x, int y) { return key.ramp[uplift_class(uplift(x, y))].colour; }),
                        0.6F, key);
    }

    Picture landmasses() const {
        const Ramp hues = basin_hues();
        const Frame& frame = scene_.classes->frame;
        Canvas canvas(pixels_, kSmallBasin);
        const std::vector<Landmass> none;
        const std::vector<Landmass>& all = scene_.landmasses ? *scene_.landmasses : none;
        const auto pixel = [&](double offset_m, int size) {
            return static_cast<int>(std::clamp(std::ceil(offset_m / pixels_.cell_m), 0.0, 1.0 * size));
        };
        const int turns = frame.wraps ? 2 : 0;
        for (std::size_t i = 0; i < all.size(); ++i) {
            for (const Regions::Run& run : all[i].runs) {
                // A cell wider all round, for the shore to trim.
                const int top = pixel(frame.y_m(run.y - 1) - pixels_.origin_y_m, pixels_.height);
                const int bottom = pixel(frame.y_m(run.y + 1) - pixels_.origin_y_m, pixels_.height);
                for (int turn = -turns; turn <= turns && top < bottom; ++turn) {
                    const double west_m = pixels_.origin_x_m + turn * frame.period_m();
                    const int left = pixel(frame.x_m(run.first - 1) - west_m, pixels_.width);
                    fill_rectangle(canvas, left, top,
                                   pixel(frame.x_m(run.end) - west_m, pixels_.width) - left, bottom - top,
                                   hues[i % hues.size()].colour);
                }
            }
        }
        return finished(std::move(canvas), 0.4F, {"Each landmass is solved alone"});
    }

    Range<float> extremes_m_;
    Grid<float> shade_;
};

}  // namespace

std::vector<Layer> layers_of(const Scene& scene) {
    std::vector<Layer> layers{{"relief", "Shaded relief"},
                              {"slope", "Slope"},
                              {"local_relief", "Local relief"},
                              {"flow", "Flow"},
                              {"basins", "Basins"}};
    if (!scene.rates->uplift_mm_yr.empty()) layers.push_back({"uplift", "Uplift"});
    if (!scene.rates->erodibility.empty()) layers.push_back({"erodibility", "Erodibility"});
    if (scene.classes) layers.insert(layers.end(), {{"class", "Classes"}, {"landmasses", "Landmasses"}});
    if (!scene.classes && !scene.rates->uplift_mm_yr.empty()) layers.push_back({"class", "Uplift class"});
    return layers;
}

Picture draw_scene(const Context& ctx, const Scene& scene, std::string_view layer, const Area& area, int side,
                   float least_top_m) {
    if (std::ranges::none_of(layers_of(scene), [&](const Layer& each) { return each.name == layer; }))
        throw InputError("this world has no such layer. Choose one that the preview lists.");
    const Painter painter(ctx, scene, area, side, least_top_m);
    const Frame& pixels = painter.pixels();
    Picture picture = painter.draw(layer);
    picture.area = {area.x, area.y, pixels.width * pixels.cell_m / scene.world.extent_x_m(),
                    pixels.height * pixels.cell_m / scene.world.extent_y_m()};
    return picture;
}

}  // namespace thalweg::studio
