#include "view/marks_paths.hpp"

#include <algorithm>
#include <cmath>

namespace thalweg::view {
namespace {

constexpr int kSide = 512;
constexpr std::size_t kBytes = std::size_t{4} * kSide * kSide;

/// Those that may show in `area`, or on a cylinder in its latitudes.
std::vector<scatter::Path> paths_near(const scatter::Paths& paths, const scatter::Area& area, bool wraps) {
    std::vector<scatter::Path> near;
    for (const auto& [id, path] : paths.all()) {
        const auto spot = [](Vec2 point) { return scatter::Area{point.x, point.y, point.x, point.y}; };
        scatter::Area bounds = spot(path.points_m.front());
        for (const Vec2 point : path.points_m) bounds = bounds.joined(spot(point));
        if (wraps) bounds = bounds.moved_east(area.west_m - bounds.west_m);
        if (bounds.grown(2 * path.half_width_m).meets(area)) near.push_back(path);
    }
    return near;
}

}  // namespace

Reply path_mask(Session& session, const Footing& footing, const Query& query) {
    const double texel_m = query.number("texel_m", 0.01, 100);
    const Vec2 centre = place_of(query);
    const double half_m = 0.5 * kSide * texel_m;
    const scatter::Area area =
        scatter::Area{centre.x, centre.y, centre.x, centre.y}.grown(half_m + 4 * texel_m);
    const double period_m = footing.settings().base.period_m();
    std::vector<scatter::Path> near = session.with_environment(
        [&](const environment::Environment& now) { return paths_near(now.paths(), area, period_m > 0); });
    if (near.empty()) return {};

    // The rasteriser writes no width, so a second drawing carries it in the ruts' six bits.
    constexpr double kRutStepM = 0.004;
    scatter::Paths widened(period_m);
    scatter::Paths widths(period_m);
    for (scatter::Path& path : near) {
        const double code = std::clamp(std::round(8 * std::log2(8 * path.half_width_m)), 0.0, 62.0);
        path.half_width_m = std::max(path.half_width_m, 2 * texel_m);
        widened.add(path);
        path.rut_depth_m = code * kRutStepM;
        widths.add(std::move(path));
    }
    const scatter::PathMaskWindow window{centre - Vec2{half_m, half_m}, texel_m, kSide, kSide};
    std::vector<std::uint8_t> mask(kBytes);
    if (!widened.draw_mask(window, mask.data())) return {};
    std::vector<std::uint8_t> coded(kBytes);
    widths.draw_mask(window, coded.data());
    for (std::size_t at = 0; at < kBytes; at += 4) mask[at + 3] = coded[at + 1] & 63U;
    Reply reply;
    reply.append(mask);
    return reply;
}

}  // namespace thalweg::view
