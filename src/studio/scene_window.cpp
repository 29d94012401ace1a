#include "studio/scene_window.hpp"

#include <limits>
#include <map>

#include "core/math.hpp"
#include "paint/land.hpp"

namespace thalweg::studio {
namespace {

constexpr double kMostPixelsPerCell = 4;
constexpr int kLeastSidePx = 8;
constexpr int kLeastLongSidePx = 1024;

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

SceneWindow::SceneWindow(const Context& ctx, const Scene& scene, const Area& area, int side)
    : ctx_(ctx), scene_(scene), pixels_(pixels_over(scene, area, side)) {
    lay_patches();
}

Grid<float> SceneWindow::heights_m() const {
    return make_grid(ctx_, pixels_, [&](int x, int y) {
        return cover_(x, y) < 0.5F ? std::numeric_limits<float>::quiet_NaN()
                                   : surface_m_(x, y) + static_cast<float>(scene_.sea_level_m);
    });
}

std::vector<SceneWindow::Spot> SceneWindow::spots(const Frame& frame) const {
    std::vector<Spot> found;
    const double period_m = scene_.world.period_m();
    const auto span = [&](double first_m, double extent_m, int size) {
        const auto at = [&](double metres) {
            return static_cast<int>(std::clamp(std::ceil(metres / pixels_.cell_m), 0.0, 1.0 * size));
        };
        return Range<int>{at(first_m), at(first_m + extent_m)};
    };
    const Range<int> rows = span(frame.origin_y_m - pixels_.origin_y_m, frame.extent_y_m(), pixels_.height);
    const int turns = period_m > 0 && !frame.wraps ? 4 : 0;
    for (int turn = -turns; turn <= turns; ++turn) {
        const double west_m = pixels_.origin_x_m + turn * period_m;
        const Range<int> columns = frame.wraps
                                       ? Range<int>{0, pixels_.width}
                                       : span(frame.origin_x_m - west_m, frame.extent_x_m(), pixels_.width);
        if (columns.lo == columns.hi || rows.lo == rows.hi) continue;
        found.push_back({columns.lo,
                         rows.lo,
                         {columns.hi - columns.lo, rows.hi - rows.lo, pixels_.cell_m, false,
                          west_m + columns.lo * pixels_.cell_m, pixels_.y_m(rows.lo)}});
    }
    return found;
}

std::vector<SceneWindow::Spot> SceneWindow::spots(const Patch& patch) const {
    return patch.whole() ? std::vector<Spot>{{0, 0, pixels_}} : spots(patch.frame);
}

void SceneWindow::lay_patches() {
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

Waters SceneWindow::visible_waters(double least_km2) const {
    Waters visible;
    for (std::uint32_t number = 0; number < scene_.patches.size(); ++number) {
        const Patch& patch = *scene_.patches[number].patch;
        if (spots(patch).empty()) continue;
        const int turns = scene_.world.wraps ? 3 : 0;
        for (int turn = -turns; turn <= turns; ++turn) {
            const Vec2 shift_m{turn * scene_.world.period_m(), 0};
            const double west_m = patch.frame.origin_x_m + shift_m.x;
            if (west_m < pixels_.x_m(pixels_.width) && west_m + patch.frame.extent_x_m() > pixels_.origin_x_m)
                add_waters(patch.waters, number, shift_m, least_km2, visible);
        }
    }
    return visible;
}

void SceneWindow::add_waters(const Waters& waters, std::uint32_t number, Vec2 shift_m, double least_km2,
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

Grid<float> scene_heights(const Context& ctx, const Scene& scene, const Area& area, int side) {
    return SceneWindow(ctx, scene, area, side).heights_m();
}

}  // namespace thalweg::studio
