#include "view/tools.hpp"

#include <fmt/core.h>

#include "core/hash.hpp"

namespace thalweg::view {
namespace {

using environment::Body;
using environment::Environment;
using environment::Imprint;

constexpr std::size_t kMostPoints = 256;
/// The oldest goes when there would be more.
constexpr std::size_t kMostBodies = 12;
/// In the order of `scatter::PathKind`.
constexpr std::array<std::string_view, 4> kPathKinds{"earth", "gravel", "stone", "snow"};
constexpr std::array<std::string_view, 2> kTrackKinds{"feet", "wheels"};

Point3 on_ground(const Environment& environment, Vec2 place) {
    return {place.x, place.y, environment.footing()->height_m(place)};
}

void lay_path(Environment& environment, const Query& query) {
    scatter::Path path{.points_m = scatter::rounded_line(query.places("path", 2, kMostPoints), 3)};
    path.kind =
        static_cast<scatter::PathKind>(query.has("path_kind") ? query.choice("path_kind", kPathKinds) : 0);
    if (query.has("path_width")) path.half_width_m = query.number("path_width", 0.3, 40) / 2;
    if (path.half_width_m < 1 || path.kind == scatter::PathKind::stone) path.rut_depth_m = 0;
    environment.paths().add(std::move(path));
}

/// A boot, whose heel scuffs the ground as it lands. No two steps are quite alike.
void tread(Environment& environment, std::uint32_t id, Vec2 place, double heading) {
    const Seed dice = Seed(std::llround(100 * place.x))[std::llround(100 * place.y)];
    const Vec2 ahead = Vec2::heading(heading);
    place = place + ahead * dice[0].uniform(-0.05, 0.05) + ahead.right() * dice[1].uniform(-0.025, 0.025);
    const double scuff_m = dice[2].uniform(0.15, 0.4);
    const Point3 behind = on_ground(environment, place - ahead * (0.05 + scuff_m / 2));
    environment.press({id, behind, heading, Imprint::Shape::ellipse, scuff_m, 0.07, 60 * scuff_m});
    environment.trails()->lift(id);
    heading += dice[3].uniform(-0.08, 0.08);
    environment.press({id, on_ground(environment, place), heading, Imprint::Shape::ellipse, 0.31, 0.11, 850});
    environment.trails()->lift(id);
}

/// Footprints, or a cart's two ruts, along the part of a line that the trails' window can hold.
void leave_tracks(Environment& environment, const Query& query) {
    const std::vector<Vec2> line = query.places("tracks", 2, kMostPoints);
    const bool wheels = query.has("tracks_kind") && query.choice("tracks_kind", kTrackKinds) == 1;
    environment::Trails* trails = environment.trails();
    if (trails == nullptr) return;
    const double stride_m = wheels ? 0.25 : 0.72;
    const double apart_m = wheels ? 0.75 : 0.11;
    constexpr int kMostSteps = 2000;

    int steps = 0;
    double along_m = 0;
    const std::vector<Vec2> smooth = scatter::rounded_line(line, 3);
    for (std::size_t i = 1; i < smooth.size(); ++i) {
        const Vec2 piece = smooth[i] - smooth[i - 1];
        const Vec2 ahead = piece.unit();
        for (; along_m <= piece.length() && steps < kMostSteps; along_m += stride_m, ++steps) {
            for (const int side : {0, 1}) {
                if (!wheels && side != steps % 2) continue;
                const double right = side == 0 ? -1 : 1;
                const Vec2 place = smooth[i - 1] + ahead * along_m + ahead.right() * (right * apart_m);
                const auto id = static_cast<std::uint32_t>(side);
                const double heading = math::atan2(ahead.y, ahead.x);
                if (wheels)
                    environment.press(
                        {id, on_ground(environment, place), heading, Imprint::Shape::box, 0.27, 0.2, 3500});
                else
                    tread(environment, id, place, heading + 0.12 * right);
            }
        }
        along_m -= piece.length();
    }
    for (const std::uint32_t id : {0, 1}) trails->lift(id);
}

void launch(Environment& environment, Body body, Vec2 place, double above_m) {
    environment::Waves* waves = environment.waves();
    if (waves == nullptr) return;
    body.position = on_ground(environment, place);
    if (const auto water = environment.water()->water_at(place))
        body.position.z = std::max<double>(body.position.z, water->level_m);
    body.position.z += above_m;
    waves->add_body(body);
    if (const std::vector<std::uint32_t> ids = waves->body_ids(); ids.size() > kMostBodies)
        waves->remove_body(ids[0]);
}

void drop_ball(Environment& environment, Vec2 place) {
    Body ball;
    ball.radii_m = {0.4, 0.4, 0.4};
    ball.density_kg_m3 = 450;
    launch(environment, ball, place, 2.5);
}

/// From the first place towards the second.
void drive_hull(Environment& environment, const std::vector<Vec2>& course) {
    constexpr double kSpeedMS = 2;
    const Vec2 velocity = (course[1] - course[0]).unit() * kSpeedMS;
    Body hull;
    hull.radii_m = {1.9, 0.7, 0.4};
    hull.density_kg_m3 = 290;
    hull.heading = math::atan2(velocity.y, velocity.x);
    hull.velocity_m_s = {velocity.x, velocity.y, 0};
    hull.drive_m_s = velocity;
    launch(environment, hull, course[0], 0.1);
}

}  // namespace

void use_tools(Environment& environment, const Query& query) {
    if (query.has("path")) lay_path(environment, query);
    if (query.has("tracks")) leave_tracks(environment, query);
    if (query.has("hull")) drive_hull(environment, query.places("hull", 2, 2));
    if (!query.has("drop")) return;
    for (const Vec2 place : query.places("drop", 1, kMostBodies)) drop_ball(environment, place);
}

void strike(Environment& environment, Vec2 place) {
    environment.sky().strike(on_ground(environment, place));
}

}  // namespace thalweg::view
