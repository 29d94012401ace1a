#include "tectonics/edifices.hpp"

#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

/// Lavas run this many radii from their vent.
constexpr double kApron = 1.3;
constexpr double kLeastCaldera = 0.13;
/// The lava's surface is drawn on this many cells a side, whatever the size of the run.
constexpr int kLavaCells = 896;

/// Calls `visit(x, y, offset_m)` on each sample within `radius_m` of `centre_m`.
template <class Visit>
void for_disc(const Frame& frame, Vec2 centre_m, double radius_m, const Visit& visit) {
    const auto cell = [&](double at_m) { return static_cast<int>(std::floor(at_m / frame.cell_m)); };
    for (int y = frame.row(cell(centre_m.y - radius_m)); y <= frame.row(cell(centre_m.y + radius_m)); ++y) {
        for (int x = frame.column(cell(centre_m.x - radius_m));
             x <= frame.column(cell(centre_m.x + radius_m)); ++x) {
            const Vec2 offset_m = Vec2{frame.x_m(x), frame.y_m(y)} - centre_m;
            if (offset_m.dot(offset_m) < radius_m * radius_m) visit(x, y, offset_m);
        }
    }
}

double flank(const Edifice& edifice, double r) {
    const double out = r / kApron;
    return (1 - out) / (1 + edifice.concavity * out);
}

/// The floor and walls of the crater, and of the gorge that drains it, in heights of the rim.
/// `offset` is in radii of the volcano.
double crater_floor(const Edifice& edifice, Vec2 offset, double steepness, double scallop) {
    const double depth = std::min(0.62 * edifice.crater * steepness, 0.24);
    const double along = offset.dot(edifice.volcano.breach);
    const double bend = 0.2 * edifice.crater * math::sin(2.5 * along / (edifice.crater + 0.05));
    const double aside = std::abs(offset.dot(edifice.volcano.breach.right()) - bend);
    const double from_rim = offset.length() - edifice.crater * (1 + 0.09 * scallop);
    const double floor = 1 - depth - 0.07 * steepness * along;
    const double wall = std::max(depth + 0.95 * steepness * from_rim, 0.0);
    const double gorge = 0.8 * steepness * math::hypot(aside, std::min(along, 0.0)) * (1 + 0.2 * scallop);
    return floor + std::min(wall, gorge + 1e3 * std::max(-along, 0.0));
}

struct Lava {
    Frame frame;
    Grid<float> top_m;
    /// Of the lava on top, from 0 to 1.
    Grid<float> age;
    /// How much of the older ground it hides, from 0 to 1.
    Grid<float> cover;
};

Lava pile_lava(const Context& ctx, const Frame& frame, const std::vector<Edifice>& edifices, double summit_m,
               Seed seed) {
    const double largest_m = edifices.front().volcano.radius_m;
    const Grid<float> lobes = Noise(seed["lobes"], {0.9 * largest_m, 4, 0.42}).grid(ctx, frame);
    const Grid<float> scallops = Noise(seed["scallops"], {0.16 * largest_m, 3, 0.5}).grid(ctx, frame);
    Lava lava{frame, Grid<float>(frame), Grid<float>(frame), Grid<float>(frame)};
    parallel_rows(ctx, frame.height, [&](int y) {
        for (int x = 0; x < frame.width; ++x) {
            double top_m = 0;
            double age = 0;
            double weights = 1e-12;
            double cover = 0;
            for (const Edifice& edifice : edifices) {
                const Volcano& volcano = edifice.volcano;
                const Vec2 offset =
                    (Vec2{frame.x_m(x), frame.y_m(y)} - volcano.centre_m) * (1 / volcano.radius_m);
                const double r = offset.length() * (1 + 0.06F * lobes(x, y));
                if (r >= kApron) continue;
                const double rim_m =
                    summit_m * (0.15 + 0.85 * volcano.radius_m / largest_m) * (1.05 - 1.1 * edifice.crater);
                double own = flank(edifice, r) / flank(edifice, edifice.crater);
                if (r < 0.8)
                    own = std::min(own,
                                   crater_floor(edifice, offset, volcano.radius_m / rim_m, scallops(x, y)));
                const double weight = math::square(math::square(math::square(own * rim_m / summit_m)));
                // One flank has had the latest flows, and the one that has fallen open the fewest.
                age += weight * (edifice.age + 0.2 * offset.unit().dot(volcano.breach) - 0.1 * lobes(x, y));
                weights += weight;
                top_m = std::max(top_m, own * rim_m);
                cover = std::max(cover, math::smoothstep(1.1, 0.6, r));
            }
            lava.top_m(x, y) = static_cast<float>(top_m);
            lava.age(x, y) = static_cast<float>(age / weights);
            lava.cover(x, y) = static_cast<float>(cover);
        }
    });
    return lava;
}

void heap_cinders(const Frame& frame, Vec2 vent_m, double radius_m, Vec2 breach, Grid<float>& height_m) {
    for_disc(frame, vent_m, radius_m, [&](int x, int y, Vec2 offset_m) {
        const double r = offset_m.length() / radius_m;
        const double vent = (offset_m * (1 / radius_m) - breach * 0.14).length();
        const double heap = std::min((1 - r) * math::smoothstep(1.15, 0.6, r), 0.5 + 1.6 * vent * vent);
        height_m(x, y) +=
            static_cast<float>(0.5 * radius_m * heap * math::smoothstep(0.0F, 30.0F, height_m(x, y)));
    });
}

}  // namespace

std::vector<Edifice> place_edifices(double side_m, const VolcanoParams& params, Seed seed) {
    const Seed chain = seed["edifices"];
    const Vec2 middle_m{side_m / 2, side_m / 2};
    const double largest_m = std::min(1000 * params.radius_km, 0.4 * side_m);
    const double rift = chain["rift"].uniform(0, 2 * math::kPi);
    std::vector<Edifice> edifices;
    for (int i = 0; i < params.count; ++i) {
        const Seed own = chain[i];
        const double radius_m = largest_m * (i == 0 ? 1.0 : own["size"].uniform(0.35, 0.85));
        Vec2 centre_m = middle_m - Vec2::heading(rift) * (side_m * own["away"].uniform(0.04, 0.17));
        // Of a few sites beside the earlier ones, the best is clear of them all and of the map's edge.
        double best = -1e9;
        for (int attempt = 0; attempt < 8 && i > 0; ++attempt) {
            const Seed site = own[attempt];
            const Volcano& beside = edifices[site["beside"].bits() % edifices.size()].volcano;
            const Vec2 at_m = beside.centre_m + Vec2::heading(rift + site["turn"].uniform(-1.2, 1.2)) *
                                                    (site["side"].sign() * site["gap"].uniform(0.45, 0.8) *
                                                     (beside.radius_m + radius_m));
            double room = std::min(0.6, 0.6 + 4 * (0.3 - (at_m - middle_m).length() / side_m));
            for (const Edifice& other : edifices)
                room = std::min(
                    room, (at_m - other.volcano.centre_m).length() / (other.volcano.radius_m + radius_m));
            if (room > best) {
                best = room;
                centre_m = at_m;
            }
        }
        const bool caldera = own["collapse"].unit() < 0.35;
        edifices.push_back(
            {.volcano = {centre_m, radius_m, Vec2::heading(own["breach"].uniform(0, 2 * math::kPi))},
             .age = own["age"].uniform(0.0, 0.8),
             .concavity = own["shape"].uniform(0.8, 2.6),
             .crater =
                 caldera ? own["crater"].uniform(kLeastCaldera, 0.24) : own["crater"].uniform(0.04, 0.08)});
    }
    return edifices;
}

void build_edifices(const Context& ctx, const Frame& frame, const std::vector<Edifice>& edifices, Seed seed,
                    Grid<float>& height_m) {
    if (edifices.empty()) return;
    const float summit_m = largest(ctx, height_m);
    if (summit_m <= 0) return;
    const Lava lava =
        pile_lava(ctx, frame.with_cell(frame.extent_x_m() / kLavaCells), edifices, summit_m, seed);
    const Grid<float> top_m = resample(ctx, lava.frame, lava.top_m, frame, Interpolation::cubic);
    const Grid<float> age = resample(ctx, lava.frame, lava.age, frame, Interpolation::linear);
    const Grid<float> cover = resample(ctx, lava.frame, lava.cover, frame, Interpolation::linear);
    const Grid<float> mean_m = gaussian_blur(ctx, frame, height_m, 220);
    const Grid<float> near_m = gaussian_blur(ctx, frame, height_m, 45);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float old_m = height_m[i];
        const float valley_m = 0.9F * (mean_m[i] - old_m) + (age[i] - 0.35F) * 110;
        const float gully_m = 0.7F * (near_m[i] - old_m);
        const float cut_m =
            std::max(std::max(valley_m * math::smoothstep(1.0F, 0.6F, top_m[i] / summit_m), gully_m), 0.0F);
        // A valley shallows as it nears the sea, where the lava ends in a cliff.
        const float most_m = 2.5F * old_m + 1e-3F;
        const float cut_top_m = top_m[i] * top_m[i] / (top_m[i] + cut_m + 1e-3F);
        const float lava_m =
            cut_top_m / std::sqrt(std::sqrt(1 + math::square(math::square(cut_top_m / most_m))));
        height_m[i] = std::max(lava_m, old_m * (1 - cover[i]));
    });

    for (std::size_t i = 0; i < edifices.size(); ++i) {
        const Edifice& edifice = edifices[i];
        const Volcano& volcano = edifice.volcano;
        const Seed own = seed[static_cast<std::int64_t>(i)];
        if (edifice.crater >= kLeastCaldera) {
            const double radius_m = edifice.crater * volcano.radius_m;
            heap_cinders(frame, volcano.centre_m - volcano.breach * (0.2 * radius_m), 0.5 * radius_m,
                         volcano.breach, height_m);
        }
        // Cinder cones stand in rows, on fissures that run out from the vent.
        for (int fissure = 0; fissure < (edifice.age < 0.6 ? 2 : 1); ++fissure) {
            const Vec2 out = Vec2::heading(own[fissure]["heading"].uniform(0, 2 * math::kPi));
            for (int k = 0; k < 4; ++k) {
                const Seed cone = own[fissure][k];
                const Vec2 site =
                    out * cone["away"].uniform(0.45, 1.1) + out.right() * cone["aside"].uniform(-0.08, 0.08);
                heap_cinders(frame, volcano.centre_m + site * volcano.radius_m,
                             volcano.radius_m * cone["size"].uniform(0.025, 0.06), out, height_m);
            }
        }
    }
}

}  // namespace thalweg
