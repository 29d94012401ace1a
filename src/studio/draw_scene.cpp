// Any window of a scene, in the colours of preview.png and of maps/. The cost follows the pixels drawn,
// whatever the size of the world.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/error.hpp"
#include "core/filters.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "paint/land.hpp"
#include "render/maps.hpp"
#include "render/numbers.hpp"
#include "render/preview.hpp"
#include "render/rivers.hpp"
#include "render/shading.hpp"
#include "stats/terrain.hpp"
#include "studio/project.hpp"
#include "studio/scene.hpp"

namespace thalweg::studio {
namespace {

constexpr double kMostPixelsPerCell = 4;
constexpr int kLeastSidePx = 8;
constexpr int kLeastLongSidePx = 1024;

/// Where a frame falls on the picture. On a cylinder it may fall twice.
struct Spot {
    int x = 0;
    int y = 0;
    /// Those pixels, placed as the frame counts its metres.
    Frame pixels;
};

enum class Sampling : std::uint8_t {
    smooth,
    /// For 0 and 1: the steps between cells are rounded off.
    outline,
    /// For what must not overshoot.
    linear
};

class Painter {
public:
    Painter(const Context& ctx, const Scene& scene, const Frame& pixels, float least_top_m)
        : ctx_(ctx), scene_(scene), pixels_(pixels), extremes_m_(scene.extremes_m()) {
        extremes_m_.hi = std::max(extremes_m_.hi, least_top_m);
        lay_patches();
        Light light = scene.palette.light;
        // From the whole world, so that every window of it is lit alike.
        if (!light.exaggeration) light.exaggeration = extremes_m_.hi - extremes_m_.lo < 350 ? 3.0 : 1.5;
        shade_ = shade_relief(ctx, pixels, surface_m_, light);
    }

    Grid<float> heights_m() const {
        return make_grid(ctx_, pixels_, [&](int x, int y) {
            return cover_(x, y) < 0.5F ? std::numeric_limits<float>::quiet_NaN()
                                       : surface_m_(x, y) + static_cast<float>(scene_.sea_level_m);
        });
    }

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
        return layer == "class" ? classes() : landmasses();
    }

private:
    std::vector<Spot> spots(const Frame& frame) const {
        std::vector<Spot> found;
        const double period_m = scene_.world.period_m();
        const auto span = [&](double first_m, double extent_m, int size) {
            const auto at = [&](double metres) {
                return static_cast<int>(std::clamp(std::ceil(metres / pixels_.cell_m), 0.0, 1.0 * size));
            };
            return Range<int>{at(first_m), at(first_m + extent_m)};
        };
        const Range<int> rows =
            span(frame.origin_y_m - pixels_.origin_y_m, frame.extent_y_m(), pixels_.height);
        const int turns = period_m > 0 && !frame.wraps ? 4 : 0;
        for (int turn = -turns; turn <= turns; ++turn) {
            const double west_m = pixels_.origin_x_m + turn * period_m;
            const Range<int> columns =
                frame.wraps ? Range<int>{0, pixels_.width}
                            : span(frame.origin_x_m - west_m, frame.extent_x_m(), pixels_.width);
            if (columns.lo == columns.hi || rows.lo == rows.hi) continue;
            found.push_back({columns.lo,
                             rows.lo,
                             {columns.hi - columns.lo, rows.hi - rows.lo, pixels_.cell_m, false,
                              west_m + columns.lo * pixels_.cell_m, pixels_.y_m(rows.lo)}});
        }
        return found;
    }

    std::vector<Spot> spots(const Patch& patch) const {
        return patch.whole() ? std::vector<Spot>{{0, 0, pixels_}} : spots(patch.frame);
    }

    /// `value(x, y)` of `frame`'s samples, on `to`. Of many samples to a pixel it reads about two each way.
    template <class Value>
    Grid<float> sample(const Frame& frame, const Frame& to, Sampling sampling, const Value& value) const {
        constexpr int kHalo = 4;
        const int stride = std::max(1, static_cast<int>(std::lround(to.cell_m / frame.cell_m / 1.4)));
        const double cell_m = frame.cell_m * stride;
        const auto first_of = [&](double offset_m) {
            return (static_cast<int>(std::floor(offset_m / cell_m)) - kHalo) * stride;
        };
        const int first_x = first_of(to.origin_x_m - frame.origin_x_m);
        const int first_y = first_of(to.origin_y_m - frame.origin_y_m);
        const auto count = [&](int size) {
            return static_cast<int>(size * to.cell_m / cell_m) + 2 * kHalo + 2;
        };
        const Frame part{count(to.width), count(to.height),   cell_m,
                         false,           frame.x_m(first_x), frame.y_m(first_y)};
        std::vector<int> columns(part.width);
        for (int x = 0; x < part.width; ++x) columns[x] = frame.column(first_x + x * stride);
        Grid<float> values = make_grid(ctx_, part, [&](int x, int y) {
            return static_cast<float>(value(columns[x], frame.row(first_y + y * stride)));
        });
        const bool enlarges = to.cell_m < cell_m;
        if (sampling == Sampling::outline && enlarges)
            values = gaussian_blur(ctx_, part, values, 0.75 * cell_m);
        return resample(
            ctx_, part, values, to,
            enlarges && sampling != Sampling::linear ? Interpolation::cubic : Interpolation::linear);
    }

    Grid<float> field(const Frame& frame, const Grid<float>& values) const {
        return sample(frame, pixels_, Sampling::linear, [&](int x, int y) { return values(x, y); });
    }

    /// `by_class` at each pixel.
    template <class Table>
    Grid<float> class_cover(const Table& by_class) const {
        const Placed<std::uint8_t>& classes = *scene_.classes;
        return sample(classes.frame, pixels_, Sampling::outline,
                      [&](int x, int y) { return by_class[classes.values(x, y)]; });
    }

    /// Calls `visit(index in the picture, index in the spot)`.
    template <class Visit>
    void for_each_pixel(const Spot& spot, const Visit& visit) const {
        const std::size_t width = spot.pixels.width;
        parallel_rows(ctx_, spot.pixels.height, [&](int y) {
            const std::size_t first = owner_.index(spot.x, spot.y + y);
            for (std::size_t x = 0; x < width; ++x) visit(first + x, y * width + x);
        });
    }

    void lay_patches() {
        surface_m_ = Grid<float>(pixels_);
        depth_m_ = Grid<float>(pixels_);
        owner_ = Grid<std::uint32_t>(pixels_);
        const bool laid_shore = scene_.patches.front().patch->land.empty();
        cover_ = laid_shore ? class_cover(land_table(scene_.legend)) : Grid<float>(pixels_);
        std::map<const Placed<float>*, Grid<float>> fades;
        for (std::uint32_t number = 0; number < scene_.patches.size(); ++number) {
            const Shown& shown = scene_.patches[number];
            const Patch& patch = *shown.patch;
            Grid<float>& fade = fades[shown.kept.get()];
            if (shown.kept && fade.empty()) fade = field(shown.kept->frame, shown.kept->values);
            const auto share = [&](std::size_t i) { return fade.empty() ? 1.0F : fade[i]; };
            for (const Spot& spot : spots(patch)) {
                const Grid<float> height_m = sample(patch.frame, spot.pixels, Sampling::smooth,
                                                    [&](int x, int y) { return patch.height_m(x, y); });
                const bool whole = patch.whole();
                for_each_pixel(spot, [&](std::size_t i, std::size_t own) {
                    if (!whole && height_m[own] == 0) return;
                    surface_m_[i] = math::lerp(surface_m_[i], height_m[own], share(i));
                    if (share(i) >= 0.5F) owner_[i] = number;
                });
            }
            const auto lay = [&](Grid<float>& under, Grid<float> over) {
                if (!fade.empty())
                    parallel_cells(ctx_, pixels_,
                                   [&](std::size_t i) { over[i] = math::lerp(under[i], over[i], fade[i]); });
                under = std::move(over);
            };
            if (patch.whole()) lay(depth_m_, field(patch.depth_m->frame, patch.depth_m->values));
            if (!patch.land.empty())
                lay(cover_, sample(patch.frame, pixels_, Sampling::outline,
                                   [&](int x, int y) { return patch.land(x, y); }));
        }
    }

    /// At each pixel, what `read(patch, spot)` gives for the patch that shows there.
    template <class T, class Read>
    Grid<T> from_owners(const Read& read) const {
        Grid<T> all(pixels_);
        for (std::uint32_t number = 0; number < scene_.patches.size(); ++number) {
            const Patch& patch = *scene_.patches[number].patch;
            for (const Spot& spot : spots(patch)) {
                const Grid<T> values = read(patch, spot.pixels);
                for_each_pixel(spot, [&](std::size_t i, std::size_t own) {
                    if (owner_[i] == number) all[i] = values[own];
                });
            }
        }
        return all;
    }

    /// The rivers and lakes of each patch, where it shows.
    Waters visible_waters(double least_km2) const {
        Waters visible;
        for (std::uint32_t number = 0; number < scene_.patches.size(); ++number) {
            const Patch& patch = *scene_.patches[number].patch;
            if (spots(patch).empty()) continue;
            const int turns = scene_.world.wraps ? 3 : 0;
            for (int turn = -turns; turn <= turns; ++turn) {
                const Vec2 shift_m{turn * scene_.world.period_m(), 0};
                const double west_m = patch.frame.origin_x_m + shift_m.x;
                if (west_m < pixels_.x_m(pixels_.width) &&
                    west_m + patch.frame.extent_x_m() > pixels_.origin_x_m)
                    add_waters(patch.waters, number, shift_m, least_km2, visible);
            }
        }
        return visible;
    }

    void add_waters(const Waters& waters, std::uint32_t number, Vec2 shift_m, double least_km2,
                    Waters& visible) const {
        const auto shows = [&](Vec2 at_m) {
            const double x = (at_m.x + shift_m.x - pixels_.origin_x_m) / pixels_.cell_m;
            const double y = (at_m.y - pixels_.origin_y_m) / pixels_.cell_m;
            constexpr double kMarginPx = 32;
            return x > -kMarginPx && y > -kMarginPx && x < pixels_.width + kMarginPx &&
                   y < pixels_.height + kMarginPx &&
                   owner_(pixels_.column(static_cast<int>(x)), pixels_.row(static_cast<int>(y))) == number;
        };
        for (const Reach& reach : waters.reaches) {
            if (reach.drainage_km2 < least_km2) continue;
            bool drawing = false;
            for (std::size_t i = 1; i < reach.points.size(); ++i) {
                const bool goes_on =
                    std::exchange(drawing, shows(reach.points[i - 1].at_m) || shows(reach.points[i].at_m));
                if (!drawing) continue;
                if (!goes_on)
                    visible.reaches.push_back({.drainage_km2 = reach.drainage_km2, .width_m = reach.width_m});
                for (std::size_t k = goes_on ? i : i - 1; k <= i; ++k)
                    visible.reaches.back().points.push_back(
                        {.at_m = reach.points[k].at_m + shift_m, .width_m = reach.points[k].width_m});
            }
        }
        for (const Lake& lake : waters.lakes) {
            if (lake.shore.rings.empty() || std::ranges::none_of(lake.shore.rings.front(), shows)) continue;
            for (Ring& ring : visible.lakes.emplace_back(lake).shore.rings) {
                for (Vec2& point : ring) point = point + shift_m;
            }
        }
    }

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

    const Context& ctx_;
    const Scene& scene_;
    Frame pixels_;
    Range<float> extremes_m_;
    Grid<float> surface_m_, depth_m_, shade_;
    /// The share of each pixel that is land.
    Grid<float> cover_;
    /// The number of the patch that shows most.
    Grid<std::uint32_t> owner_;
};

Frame pixels_over(const Scene& scene, const Area& area, int side) {
    const Vec2 world_m{scene.world.extent_x_m(), scene.world.extent_y_m()};
    const Vec2 size_m{area.width * world_m.x, area.height * world_m.y};
    const double longer_m = std::max({size_m.x, size_m.y, scene.world.cell_m});
    // Enough for a smooth shore, however coarse the ground is.
    const double useful_px = std::max(
        kMostPixelsPerCell * longer_m / scene.patches.back().patch->frame.cell_m, 1.0 * kLeastLongSidePx);
    const double wanted_m = longer_m / std::min<double>(side, useful_px);
    const int width = std::max(kLeastSidePx, static_cast<int>(std::lround(size_m.x / wanted_m)));
    const double pixel_m = width > kLeastSidePx ? size_m.x / width : wanted_m;
    const int height = std::clamp(static_cast<int>(std::lround(size_m.y / pixel_m)), kLeastSidePx,
                                  std::max(side, kLeastSidePx));
    return {
        width, height, pixel_m, false, area.x * world_m.x + pixel_m / 2, area.y * world_m.y + pixel_m / 2};
}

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
    return layers;
}

Picture draw_scene(const Context& ctx, const Scene& scene, std::string_view layer, const Area& area, int side,
                   float least_top_m) {
    if (std::ranges::none_of(layers_of(scene), [&](const Layer& each) { return each.name == layer; }))
        throw InputError("this world has no such layer. Choose one that the preview lists.");
    const Frame pixels = pixels_over(scene, area, side);
    Picture picture = Painter(ctx, scene, pixels, least_top_m).draw(layer);
    picture.area = {area.x, area.y, pixels.width * pixels.cell_m / scene.world.extent_x_m(),
                    pixels.height * pixels.cell_m / scene.world.extent_y_m()};
    return picture;
}

Grid<float> scene_heights(const Context& ctx, const Scene& scene, const Area& area, int side) {
    return Painter(ctx, scene, pixels_over(scene, area, side), 0).heights_m();
}

}  // namespace thalweg::studio
