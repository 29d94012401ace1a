#include "tectonics/belts.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// Plates that close or part at this speed give the fastest rate and the widest belt.
constexpr double kFullSpeedCmYr = 6.0;

using math::bump;

/// A long collision breaks into massifs that overlap and step sideways, each with a strength of its own.
void add_range(const Boundary& boundary, double vigour, const PlateParams& params, Seed seed,
               std::vector<Belt>& belts) {
    const double width_m = 1000 * params.band_km.at(0.5 * vigour + 0.5 * seed["width"].unit());
    const Vec2 along = boundary.along() * seed["front"].sign();
    const int segments =
        std::clamp(static_cast<int>(std::lround(boundary.length_m() / (1.2 * width_m))), 1, 12);
    const double arc_m = seed["arc"].uniform(0.04, 0.16) * boundary.length_m();
    for (int i = 0; i < segments; ++i) {
        const double share = (i + 0.5) / segments;
        const double aside_m =
            arc_m * 4 * share * (1 - share) + seed[i]["step"].uniform(-0.18, 0.18) * width_m;
        const double half_length_m = 0.8 * boundary.length_m() / segments + 0.55 * width_m;
        belts.push_back(
            {.centre_m = boundary.at(share) + along.right() * aside_m,
             .along = (along + along.right() * seed[i]["turn"].uniform(-0.3, 0.3)).unit(),
             .half_length_m = half_length_m,
             .width_m = width_m * seed[i]["width"].uniform(0.85, 1.15),
             .bow_m = half_length_m * seed[i]["bow"].uniform(-0.3, 0.05),
             .rate_mm_yr = params.convergent_mm_yr.at(vigour * seed[i]["rate"].uniform(0.6, 1.0))});
    }
}

}  // namespace

std::vector<Belt> lay_belts(const std::vector<Boundary>& boundaries, const PlateParams& params, Seed seed) {
    std::vector<Belt> belts;
    for (std::size_t i = 0; i < boundaries.size(); ++i) {
        const Boundary& boundary = boundaries[i];
        const Seed own = seed[static_cast<std::int64_t>(i)];
        const double vigour = std::min(1.0, std::abs(boundary.closing_cm_yr) / kFullSpeedCmYr);
        if (boundary.kind() == BoundaryKind::convergent) {
            add_range(boundary, vigour, params, own, belts);
        } else if (boundary.kind() == BoundaryKind::divergent) {
            const double width_m = 1000 * params.rift_km.at(own["width"].unit());
            belts.push_back({.centre_m = boundary.at(0.5),
                             .along = boundary.along() * own["side"].sign(),
                             .half_length_m = 0.6 * boundary.length_m() + 0.3 * width_m,
                             .width_m = width_m,
                             .bow_m = boundary.length_m() * own["bow"].uniform(-0.12, 0.12),
                             .rate_mm_yr = params.divergent_mm_yr.at(1 - vigour)});
        }
    }
    return belts;
}

BeltFields draw_belts(const Context& ctx, const Positions& positions, const std::vector<Belt>& belts) {
    const Frame& frame = positions.frame;
    BeltFields fields{Grid<float>(frame), Grid<float>(frame), Grid<float>(frame), Grid<float>(frame)};
    parallel_rows(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) {
            double range_fourth = 0;
            double unarched = 1;
            double unbent = 1;
            double rift = 0;
            for (const Belt& belt : belts) {
                const Vec2 offset = positions.at(x, y) - belt.centre_m;
                const double s = offset.dot(belt.along) / belt.half_length_m;
                if (std::abs(s) >= 1.5) continue;
                const double across = (offset.dot(belt.along.right()) - belt.bow_m * s * s) / belt.width_m;
                if (belt.rate_mm_yr >= 0) {
                    const double profile = bump(across / (across > 0 ? 0.6 : 1.0));
                    range_fourth +=
                        math::square(math::square(belt.rate_mm_yr * profile * bump(s * std::abs(s))));
                    unarched *= 1 - 0.8 * bump(s / 1.5) * bump(across / (across > 0 ? 0.9 : 1.8));
                    unbent *= 1 - bump(s) * bump((across - 0.85) / 0.5);
                } else {
                    // One shoulder stands higher, as in a half-graben.
                    const double shoulder = bump((std::abs(across) - 0.5) / 0.35) * (across > 0 ? 1.0 : 0.5);
                    rift += belt.rate_mm_yr * bump(s) * (bump(across / 0.35) - 0.5 * shoulder);
                    unarched *= 1 - 0.4 * bump(s) * shoulder;
                }
            }
            // Where ranges meet, the stronger all but wins: a fourth-power mean is a maximum without a
            // crease.
            fields.range_mm_yr(x, y) = static_cast<float>(std::sqrt(std::sqrt(range_fourth)));
            fields.arch(x, y) = static_cast<float>(1 - unarched);
            fields.foreland(x, y) = static_cast<float>(1 - unbent);
            fields.rift_mm_yr(x, y) = static_cast<float>(rift);
        }
    });
    return fields;
}

}  // namespace thalweg
