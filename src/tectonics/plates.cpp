#include "tectonics/plates.hpp"

#include <optional>

namespace thalweg {
namespace {

/// Of the map's side.
constexpr double kDiscRadius = 0.47;
constexpr int kArrangements = 24;

struct Plate {
    Vec2 site_m;
    Vec2 velocity_cm_yr;
};

/// Each site is the roomiest of a few tries, which gives plates of unequal but never tiny size.
std::vector<Plate> scatter_plates(double side_m, const PlateParams& params, Seed seed) {
    std::vector<Plate> plates;
    for (int i = 0; i < params.count; ++i) {
        Plate plate{{},
                    Vec2::heading(seed[i]["heading"].uniform(0, 2 * math::kPi)) *
                        params.velocity_cm_yr.at(seed[i]["speed"].unit())};
        double most_room = -1;
        for (int attempt = 0; attempt < 3; ++attempt) {
            const Vec2 site = Vec2{seed[i][attempt]["x"].unit(), seed[i][attempt]["y"].unit()} * side_m;
            double room = side_m;
            for (const Plate& other : plates) room = std::min(room, (other.site_m - site).length());
            if (room > most_room) {
                most_room = room;
                plate.site_m = site;
            }
        }
        plates.push_back(plate);
    }
    return plates;
}

/// The part of the bisector of `a` and `b` that is in the disc and nearer to them than to any other plate.
std::optional<Boundary> shared_edge(const std::vector<Plate>& plates, const Plate& a, const Plate& b,
                                    double side_m) {
    const Vec2 middle = (a.site_m + b.site_m) * 0.5;
    const Vec2 normal = (b.site_m - a.site_m).unit();
    const Vec2 along = normal.right();
    const Vec2 to_centre = Vec2{side_m / 2, side_m / 2} - middle;
    const double half_chord_squared =
        math::square(kDiscRadius * side_m) - math::square(to_centre.dot(normal));
    if (half_chord_squared <= 0) return std::nullopt;
    double first = to_centre.dot(along) - std::sqrt(half_chord_squared);
    double last = to_centre.dot(along) + std::sqrt(half_chord_squared);
    for (const Plate& other : plates) {
        if (&other == &a || &other == &b) continue;
        const Vec2 away = other.site_m - a.site_m;
        const double rate = along.dot(away);
        const double limit = ((a.site_m + other.site_m) * 0.5 - middle).dot(away);
        if (rate > 0) last = std::min(last, limit / rate);
        if (rate < 0) first = std::max(first, limit / rate);
    }
    if (last - first < 0.04 * side_m) return std::nullopt;
    const Vec2 relative = b.velocity_cm_yr - a.velocity_cm_yr;
    return Boundary{middle + along * first, middle + along * last, -relative.dot(normal),
                    relative.dot(along)};
}

std::vector<Boundary> all_edges(const std::vector<Plate>& plates, double side_m) {
    std::vector<Boundary> boundaries;
    for (std::size_t i = 0; i < plates.size(); ++i) {
        for (std::size_t j = i + 1; j < plates.size(); ++j) {
            if (const auto edge = shared_edge(plates, plates[i], plates[j], side_m))
                boundaries.push_back(*edge);
        }
    }
    return boundaries;
}

/// Highest where collisions run `wanted` map sides in all, well inland, and the other two kinds are present.
double interest(const std::vector<Boundary>& boundaries, double side_m, double wanted) {
    double colliding = 0;
    double inland = 0;
    bool parting = false;
    bool sliding = false;
    for (const Boundary& boundary : boundaries) {
        const double length = boundary.length_m() / side_m;
        const double from_centre = (boundary.at(0.5) * (1 / side_m) - Vec2{0.5, 0.5}).length();
        if (boundary.kind() == BoundaryKind::convergent) {
            colliding += length;
            if (from_centre < 0.28) inland += length;
        }
        parting = parting || boundary.kind() == BoundaryKind::divergent;
        sliding = sliding || boundary.kind() == BoundaryKind::transform;
    }
    return 2 * std::min(inland, 0.6) - std::abs(colliding - wanted) + (parting ? 0.1 : 0) +
           (sliding ? 0.1 : 0);
}

}  // namespace

BoundaryKind Boundary::kind() const {
    if (2 * std::abs(closing_cm_yr) <= std::abs(sliding_cm_yr)) return BoundaryKind::transform;
    return closing_cm_yr > 0 ? BoundaryKind::convergent : BoundaryKind::divergent;
}

std::vector<Boundary> plate_boundaries(double side_m, const PlateParams& params, Seed seed) {
    const double wanted = seed["wanted"].uniform(0.36, 0.52) * std::sqrt(params.count);
    std::vector<Boundary> best;
    double best_interest = 0;
    for (int i = 0; i < kArrangements; ++i) {
        std::vector<Boundary> boundaries = all_edges(scatter_plates(side_m, params, seed[i]), side_m);
        const double score = interest(boundaries, side_m, wanted);
        if (i == 0 || score > best_interest) {
            best = std::move(boundaries);
            best_interest = score;
        }
    }
    return best;
}

}  // namespace thalweg
