#include "tectonics/volcanoes.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// Of the volcano's radius.
constexpr double kCrater = 0.075;
constexpr int kCinderCones = 9;

/// Calls `visit(offset_m, height_m)` on each sample of the land within `radius_m` of `centre_m`.
template <class Visit>
void for_land_within(const Context& ctx, const Frame& frame, Vec2 centre_m, double radius_m,
                     Grid<float>& height_m, const Visit& visit) {
    parallel_rows(ctx, frame.height, [&](int y) {
        if (std::abs(frame.y_m(y) - centre_m.y) >= radius_m) return;
        for (int x = 0; x < frame.width; ++x) {
            const Vec2 offset_m = Vec2{frame.x_m(x), frame.y_m(y)} - centre_m;
            if (height_m(x, y) > 0 && offset_m.dot(offset_m) < radius_m * radius_m)
                visit(offset_m, height_m(x, y));
        }
    });
}

double summit_m(const Frame& frame, const Volcano& volcano, const Grid<float>& height_m) {
    double highest_m = 0;
    for (int y = 0; y < frame.height; ++y) {
        if (std::abs(frame.y_m(y) - volcano.centre_m.y) > 0.2 * volcano.radius_m) continue;
        for (int x = 0; x < frame.width; ++x) {
            if (std::abs(frame.x_m(x) - volcano.centre_m.x) > 0.2 * volcano.radius_m) continue;
            highest_m = std::max<double>(highest_m, height_m(x, y));
        }
    }
    return highest_m;
}

void lay_cone(const Context& ctx, const Frame& frame, const Volcano& volcano, Seed seed,
              Grid<float>& height_m) {
    const double top_m = 1.15 * summit_m(frame, volcano, height_m);
    const Noise lobes(seed, {0.12 * volcano.radius_m, 4, 0.45});
    for_land_within(
        ctx, frame, volcano.centre_m, volcano.radius_m, height_m, [&](Vec2 offset_m, float& ground_m) {
            const double r = offset_m.length() / volcano.radius_m;
            // Concave, as a stratovolcano is: steep ash above, long flows below.
            const double cone_m = top_m * (1 - r) * (1 - 0.62 * r);
            // Lava planes the ridges everywhere, but has filled the valleys only near the vent.
            const double cover = ground_m > cone_m ? 0.8 : 0.3 + 0.55 * math::smoothstep(0.55, 0.1, r);
            double built_m = math::lerp<double>(ground_m, cone_m,
                                                cover * math::smoothstep(1.0, 0.7, r) *
                                                    math::smoothstep(0.0, 0.1 * top_m + 1, double{ground_m}));
            if (r < 5 * kCrater) {
                // A bowl, drawn out on one side into a chute that drains it.
                const double along = offset_m.dot(volcano.breach) / volcano.radius_m / kCrater;
                const double aside = offset_m.dot(volcano.breach.right()) / volcano.radius_m / kCrater;
                const double wall =
                    math::hypot(std::min(along, 0.0), aside * (1 + 0.6 * math::smoothstep(0.0, 1.2, along))) +
                    0.055 * lobes.at(offset_m.x, offset_m.y);
                const double floor_m = top_m * (1 - 3.3 * kCrater - 0.3 * kCrater * std::max(along, -0.5) +
                                                1.8 * kCrater * wall * wall);
                built_m = std::min(built_m, floor_m);
            }
            ground_m = static_cast<float>(built_m);
        });
}

}  // namespace

std::vector<Volcano> place_volcanoes(double side_m, const VolcanoParams& params, Seed seed) {
    const Seed own = seed["volcanoes"];
    const Vec2 middle_m{side_m / 2, side_m / 2};
    const double radius_m = std::min(1000 * params.radius_km, 0.4 * side_m);
    const double first_angle = own["angle"].uniform(0, 2 * math::kPi);
    std::vector<Volcano> volcanoes;
    for (int i = 0; i < params.count; ++i) {
        // The golden angle keeps any number of them apart.
        const Vec2 outward = Vec2::heading(first_angle + 2.4 * i + own[i]["turn"].uniform(-0.3, 0.3));
        const double away_m = side_m * (i == 0 ? 0.06 : own[i]["away"].uniform(0.24, 0.3));
        volcanoes.push_back({middle_m + outward * away_m,
                             radius_m * (i == 0 ? 1.0 : own[i]["size"].uniform(0.4, 0.6)),
                             Vec2::heading(own[i]["breach"].uniform(0, 2 * math::kPi))});
    }
    return volcanoes;
}

void add_volcanoes(const Context& ctx, const Frame& frame, const std::vector<Volcano>& volcanoes,
                   double rate_mm_yr, BeltFields& fields) {
    parallel_rows(ctx, frame.height, [&](int y) {
        for (const Volcano& volcano : volcanoes) {
            for (int x = 0; x < frame.width; ++x) {
                const double r =
                    (Vec2{frame.x_m(x), frame.y_m(y)} - volcano.centre_m).length() / volcano.radius_m;
                fields.range_mm_yr(x, y) =
                    std::max(fields.range_mm_yr(x, y), static_cast<float>(3 * rate_mm_yr * (1 - r)));
                fields.arch(x, y) = std::max(fields.arch(x, y), static_cast<float>(2 * math::bump(r / 1.4)));
            }
        }
    });
}

void build_cones(const Context& ctx, const Frame& frame, const std::vector<Volcano>& volcanoes, Seed seed,
                 Grid<float>& height_m) {
    // The largest last, so that it overrides its neighbours' flanks.
    for (auto i = static_cast<int>(volcanoes.size()) - 1; i >= 0; --i) {
        const Volcano& volcano = volcanoes[i];
        lay_cone(ctx, frame, volcano, seed[i], height_m);
        for (int k = 0; k < (i == 0 ? kCinderCones : 2); ++k) {
            const Seed own = seed[i][k];
            const Vec2 vent_m = volcano.centre_m + Vec2::heading(own["angle"].uniform(0, 2 * math::kPi)) *
                                                       (volcano.radius_m * own["away"].uniform(0.6, 1.15));
            const double radius_m = own["size"].uniform(120, 280);
            for_land_within(ctx, frame, vent_m, radius_m, height_m, [&](Vec2 offset_m, float& ground_m) {
                const double r = offset_m.length() / radius_m;
                // A rim, rounded off, at a quarter of the radius; the vent inside is too shallow to be a pit.
                const double heap =
                    (1 - math::hypot(std::max(r, 0.22), 0.08)) * math::smoothstep(1.0, 0.75, r);
                ground_m += static_cast<float>(0.45 * radius_m * std::max(heap, 0.0) *
                                               math::smoothstep(0.0F, 20.0F, ground_m));
            });
        }
    }
}

}  // namespace thalweg
