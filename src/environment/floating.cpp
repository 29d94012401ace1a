#include "environment/floating.hpp"

namespace thalweg::environment {
namespace {

constexpr double kWaterKgM3 = 1000;
constexpr double kStepS = Waves::kStepS;
constexpr double kFastestMS = 1000;

double volume_m3(const Body& body) {
    return 4 * math::kPi / 3 * body.radii_m.x * body.radii_m.y * body.radii_m.z;
}

/// A velocity along the body's own axes.
Point3 to_body(Point3 velocity, Vec2 forward) {
    return {velocity.flat().dot(forward), velocity.flat().dot(forward.right()), velocity.z};
}

Point3 from_body(Point3 own, Vec2 forward) {
    const Vec2 flat = forward * own.x + forward.right() * own.y;
    return {flat.x, flat.y, own.z};
}

/// Newtons for each m/s along each of the body's axes, at `speed_m_s` through the water.
Point3 drag(const Body& body, const Immersion& immersion, double speed_m_s) {
    const Point3 radii = body.radii_m;
    const double wetted = immersion.volume_m3 / volume_m3(body);
    const auto along = [&](double length_m, double one_m, double other_m) {
        // A sphere's coefficient is about a half. A slender body has less, and a flat one more.
        const double coefficient = std::clamp(0.5 * std::sqrt(one_m * other_m) / length_m, 0.08, 1.2);
        return 0.5 * kWaterKgM3 * coefficient * math::kPi * one_m * other_m * wetted * (speed_m_s + 0.05);
    };
    return {along(radii.x, radii.y, radii.z), along(radii.y, radii.x, radii.z),
            along(radii.z, radii.x, radii.y)};
}

/// Of a unit sphere, the part over a ring of its plan: where its half height runs from `least` to `most`.
struct Ring {
    double least;
    double most;

    /// In areas of the whole plan.
    double area_at(double height) const { return most * most - math::square(cut(height)); }
    double volume_below(double height) const {
        return height < 0 ? beyond(height) : 2 * beyond(0) - beyond(height);
    }

private:
    double cut(double height) const { return std::clamp(std::abs(height), least, most); }
    double beyond(double height) const {
        return 2 * (most * most * most - cut(height) * math::square(cut(height))) / 3 -
               std::abs(height) * area_at(height);
    }
};

}  // namespace

bool possible(const Body& body) {
    const auto sized = [](double radius_m) { return radius_m >= 0.005 && radius_m <= 200; };
    return body.position.length() < 1e9 && body.velocity_m_s.length() <= kFastestMS &&
           sized(body.radii_m.x) && sized(body.radii_m.y) && sized(body.radii_m.z) &&
           std::abs(body.heading) < 1e6 && body.tilt.length() <= 10 &&
           (body.density_kg_m3 == 0 || (body.density_kg_m3 >= 10 && body.density_kg_m3 <= 25'000)) &&
           (!body.drive_m_s || body.drive_m_s->length() <= 100);
}

Patch pressure_of(const Body& body, const WaterPoint& water, double texel_m) {
    const Point3 radii = body.radii_m;
    const double above_m = body.position.z - water.level_m;
    const double reach_m = radii.z + std::abs(body.tilt.x) * radii.x + std::abs(body.tilt.y) * radii.y;
    const double falling_m_s = std::max(0.0, -body.velocity_m_s.z);
    const bool crossing = above_m < radii.z && above_m > -radii.z - falling_m_s * kStepS;
    // The surface ceases to feel a body that is deeper than it is wide.
    const double felt = math::bump(std::max(0.0, -above_m - radii.z) / (2 * std::max(radii.x, radii.y)));
    if (!(water.depth_m > 0) || above_m >= reach_m || above_m + reach_m < -water.depth_m ||
        (felt == 0 && !crossing))
        return {};

    // A body too small for the texels is spread over a few, with its volume kept.
    const Vec2 spread_m{std::max(radii.x, 2 * texel_m), std::max(radii.y, 2 * texel_m)};
    const double thinned = radii.x * radii.y / (spread_m.x * spread_m.y);
    const Vec2 forward = Vec2::heading(body.heading);
    const Vec2 extent = Vec2{math::hypot(forward.x * spread_m.x, forward.y * spread_m.y),
                             math::hypot(forward.y * spread_m.x, forward.x * spread_m.y)} *
                        (1 / texel_m);
    const Vec2 centre = body.position.flat() * (1 / texel_m);
    Patch patch{static_cast<std::int64_t>(std::floor(centre.x - extent.x)),
                static_cast<std::int64_t>(std::floor(centre.y - extent.y)),
                static_cast<int>(2 * extent.x) + 2, static_cast<int>(2 * extent.y) + 2};
    patch.head_m.resize(static_cast<std::size_t>(patch.width) * patch.height);

    const auto number = [](double value) { return static_cast<float>(value); };
    const Vec2 to_u = forward * (texel_m / spread_m.x);
    const Vec2 to_v = forward.right() * (texel_m / spread_m.y);
    const float column_scale = number(thinned * felt);
    const float impact_m =
        crossing ? number(thinned * std::min(falling_m_s * falling_m_s / (2 * kGravityMS2), 3.0)) : 0;
    for (int y = 0; y < patch.height; ++y) {
        const Vec2 first =
            Vec2{static_cast<double>(patch.x) + 0.5, static_cast<double>(patch.y + y) + 0.5} - centre;
        float* row = &patch.head_m[static_cast<std::size_t>(y) * patch.width];
        for (int x = 0; x < patch.width; ++x) {
            const float u = number(first.dot(to_u)) + static_cast<float>(x) * number(to_u.x);
            const float v = number(first.dot(to_v)) + static_cast<float>(x) * number(to_v.x);
            const float inside = std::max(1 - u * u - v * v, 0.0F);
            const float half_m = number(radii.z) * std::sqrt(inside);
            const float middle_m =
                number(above_m) + u * number(body.tilt.x * radii.x) + v * number(body.tilt.y * radii.y);
            const float column_m =
                std::min(middle_m + half_m, 0.0F) - std::max(middle_m - half_m, -water.depth_m);
            row[x] = std::max(column_m, 0.0F) * column_scale + impact_m * inside;
        }
    }
    return patch;
}

Immersion immerse(const Body& body, const WaterSource& water, const std::function<float(Vec2)>& wave_m) {
    // The water is read at eight places on each of three rings of equal area. Where it is level, the sum is
    // exact.
    constexpr int kRings = 3;
    constexpr double kDiagonal = std::numbers::sqrt2 / 2;
    constexpr std::array<Vec2, 8> kSpokes{{{1, 0},
                                           {-1, 0},
                                           {0, 1},
                                           {0, -1},
                                           {kDiagonal, kDiagonal},
                                           {-kDiagonal, -kDiagonal},
                                           {kDiagonal, -kDiagonal},
                                           {-kDiagonal, kDiagonal}}};
    const double area_m2 = math::kPi * body.radii_m.x * body.radii_m.y / kSpokes.size();
    const Vec2 forward = Vec2::heading(body.heading);
    Immersion sum;
    for (int ring = 0; ring < kRings; ++ring) {
        const double out = std::sqrt((ring + 0.5) / kRings);
        const Ring part{std::sqrt(1 - (ring + 1.0) / kRings), std::sqrt(1 - 1.0 * ring / kRings)};
        for (const Vec2 spoke : kSpokes) {
            const Vec2 own{spoke.x * out * body.radii_m.x, spoke.y * out * body.radii_m.y};
            const Vec2 place = body.position.flat() + forward * own.x + forward.right() * own.y;
            const std::optional<WaterPoint> found = water.water_at(place);
            if (!found || !(found->depth_m > 0)) continue;
            const double calm_m = found->level_m - body.position.z - own.dot(body.tilt);
            const double surface = (calm_m + wave_m(place)) / body.radii_m.z;
            const double bed = (calm_m - found->depth_m) / body.radii_m.z;
            const double wet_m = body.radii_m.z * (part.volume_below(surface) - part.volume_below(bed));
            if (!(wet_m > 0)) continue;
            sum.volume_m3 += wet_m * area_m2;
            sum.waterplane_m2 += part.area_at(surface) * area_m2;
            sum.moment_m4 = sum.moment_m4 + own * (wet_m * area_m2);
            sum.current_m_s =
                sum.current_m_s + Vec2{found->velocity_x_m_s, found->velocity_y_m_s} * (wet_m * area_m2);
        }
    }
    if (sum.volume_m3 > 0) sum.current_m_s = sum.current_m_s * (1 / sum.volume_m3);
    return sum;
}

Buoyancy buoyancy_of(const Body& body, const Immersion& immersion) {
    constexpr double kWeightNM3 = kWaterKgM3 * kGravityMS2;
    const Vec2 forward = Vec2::heading(body.heading);
    const Point3 through =
        to_body(body.velocity_m_s - Point3{immersion.current_m_s.x, immersion.current_m_s.y}, forward);
    const Point3 resists = drag(body, immersion, through.length());
    const Point3 own_n{-resists.x * through.x, -resists.y * through.y,
                       kWeightNM3 * immersion.volume_m3 - resists.z * through.z};
    return {from_body(own_n, forward), immersion.moment_m4 * kWeightNM3, immersion.volume_m3};
}

// Drag and the spring of the waterplane are implicit, so that a cork is as steady as a barge.
void float_on(Body& body, const Immersion& immersion, const WaterSource& water) {
    if (!water.water_at(body.position.flat())) return;
    const Point3 radii = body.radii_m;
    const double mass_kg = body.density_kg_m3 * volume_m3(body);
    const double inertia_kg = mass_kg + 0.5 * kWaterKgM3 * immersion.volume_m3;
    const bool driven = body.drive_m_s && immersion.volume_m3 > 0;
    Vec2 forward = Vec2::heading(body.heading);
    if (driven && body.drive_m_s->length() > 0) {
        constexpr double kTurnPerStep = 0.8 * kStepS;
        const double off = math::atan2(body.drive_m_s->dot(forward.right()), body.drive_m_s->dot(forward));
        body.heading =
            std::remainder(body.heading + std::clamp(off, -kTurnPerStep, kTurnPerStep), 2 * math::kPi);
        forward = Vec2::heading(body.heading);
    }
    const Vec2 carried = immersion.current_m_s + forward * (driven ? body.drive_m_s->length() : 0);
    Point3 own = to_body(body.velocity_m_s - Point3{carried.x, carried.y}, forward);
    const Point3 resists = drag(body, immersion, own.length()) * (kStepS / inertia_kg);
    const double thrust = driven ? kStepS : 0;
    const double spring = kWaterKgM3 * kGravityMS2 * immersion.waterplane_m2 / inertia_kg * kStepS * kStepS;
    own.x /= 1 + resists.x + thrust;
    own.y /= 1 + resists.y + thrust;
    own.z += kGravityMS2 * (kWaterKgM3 * immersion.volume_m3 - mass_kg) / inertia_kg * kStepS;
    own.z = std::max(own.z / (1 + resists.z + 0.3 * std::sqrt(spring) + spring), -100.0);
    body.velocity_m_s = from_body(own, forward) + Point3{carried.x, carried.y};
    body.position = body.position + body.velocity_m_s * kStepS;

    // It leans towards the slope of the water within a third of a second.
    const double leaning = kStepS / 0.3 / (math::kPi * radii.x * radii.y / 4);
    body.tilt = {std::clamp(body.tilt.x + leaning * immersion.moment_m4.x / (radii.x * radii.x), -0.7, 0.7),
                 std::clamp(body.tilt.y + leaning * immersion.moment_m4.y / (radii.y * radii.y), -0.7, 0.7)};

    const std::optional<WaterPoint> below = water.water_at(body.position.flat());
    if (!below) return;
    const double lowest_m = below->level_m - below->depth_m + radii.z;
    if (!(body.position.z < lowest_m)) return;
    body.position.z = lowest_m;
    const double speed_m_s = body.velocity_m_s.flat().length();
    const double sliding = std::max(0.0, 1 - 0.6 * kGravityMS2 * kStepS / std::max(speed_m_s, 1e-9));
    body.velocity_m_s = {body.velocity_m_s.x * sliding, body.velocity_m_s.y * sliding,
                         std::max(body.velocity_m_s.z, 0.0)};
}

}  // namespace thalweg::environment
