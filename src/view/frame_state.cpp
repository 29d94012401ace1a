#include "view/frame_state.hpp"

#include "view/air_routes.hpp"
#include "view/live_scene.hpp"

namespace thalweg::view {
namespace {

template <class Number>
Json or_null(std::optional<Number> value) {
    return value ? Json(static_cast<double>(*value)) : Json();
}

Json light_of(const sky::Body& body) {
    return Json::object({{"direction", to_json(body.direction)},
                         {"altitude_deg", body.altitude_deg},
                         {"lux", body.lux},
                         {"direct_lux", body.direct_lux}});
}

Json weather_of(const Scene& scene) {
    const sky::Sky& sky = scene.environment().sky();
    const sky::Conditions& now = sky.conditions();
    return Json::object({{"preset", preset_title(sky.preset())},
                         {"forced", sky.forced().has_value()},
                         {"temperature_c", sky.temperature_at(sky.focus())},
                         {"humidity", now.humidity},
                         {"cloud_cover", now.cloud_cover},
                         {"extinction", now.extinction_per_m - sky::kClearExtinctionPerM},
                         {"visibility_m", sky.visibility_at(sky.focus())},
                         {"precipitation_mm_h", sky.precipitation_at(sky.focus())},
                         {"snow_fraction", sky.snow_fraction_at(sky.focus())},
                         {"dust", now.dust},
                         {"wind_m_s", to_json(now.wind_m_s)},
                         {"wind_drift_m", to_json(scene.wind_drift_m())}});
}

Json flashes_of(const sky::Sky& sky) {
    const std::optional<sky::Strike> strike = sky.flashing();
    if (!strike) return Json::array();
    return Json::array({Json::object({{"id", strike->shape},
                                      {"ground_m", to_json(strike->position)},
                                      {"brightness", strike->flash(sky.real_s())}})});
}

Json bodies_of(const environment::Waves* waves) {
    Json bodies = Json::array();
    if (waves == nullptr) return bodies;
    for (const std::uint32_t id : waves->body_ids()) {
        const environment::Body body = waves->body(id).value_or(environment::Body{});
        bodies.items.push_back(Json::object({{"id", id},
                                             {"position_m", to_json(body.position)},
                                             {"velocity_m_s", to_json(body.velocity_m_s)},
                                             {"radii_m", to_json(body.radii_m)},
                                             {"heading", body.heading},
                                             {"tilt", to_json(body.tilt)}}));
    }
    return bodies;
}

/// What lies on level ground beyond the maps, from the lowest height to the highest.
Json packs_of(const environment::Environment& environment, const environment::PointPack& pack) {
    constexpr int kSteps = 32;
    const environment::GroundMaps* maps = environment.ground();
    const auto heights_m = environment.footing()->settings().elevation_m;
    Json packs = Json::array();
    for (int step = 0; step < kSteps; ++step) {
        const double height_m = heights_m.lo + (heights_m.hi - heights_m.lo) * step / (kSteps - 1);
        for (const double value : {maps != nullptr ? maps->snow_beyond_m(height_m) : pack.depth_m,
                                   maps != nullptr ? maps->wetness_beyond(height_m) : pack.wetness})
            packs.items.emplace_back(std::round(value * 1e4) / 1e4);
    }
    return packs;
}

}  // namespace

Json frame_state(const Scene& scene) {
    const environment::Environment& environment = scene.environment();
    const sky::Sky& sky = environment.sky();
    const environment::PointPack pack =
        environment.pack() != nullptr ? *environment.pack() : environment::PointPack{};
    Json moon = light_of(sky.heavens().moon);
    moon.set("lit_fraction", sky.heavens().moon_lit);
    return Json::object({{"seconds", sky.real_s()},
                         {"running", scene.running()},
                         {"date", sky.clock().date().text()},
                         {"hour", sky.clock().hour()},
                         {"time_scale", sky.clock().scale},
                         {"climate", scene.climate()},
                         {"latitude_deg", sky.location().latitude_deg},
                         {"sun", light_of(sky.heavens().sun)},
                         {"moon", moon},
                         {"exposure", sky.exposure().factor},
                         {"transmittance", sky.mean_transmittance()},
                         {"weather", weather_of(scene)},
                         {"air", air_state(sky)},
                         {"live", scene.live()->state()},
                         {"flashes", flashes_of(sky)},
                         {"pack", Json::object({{"snow_m", pack.depth_m}, {"wetness", pack.wetness}})},
                         {"packs", packs_of(environment, pack)},
                         {"bodies", bodies_of(environment.waves())},
                         {"paths_revision", environment.paths().revision()}});
}

Json forecast(const Scene& scene) {
    const sky::Sky& sky = scene.environment().sky();
    const double colder_k = sky.conditions().temperature_c - sky.temperature_at(sky.focus());
    Json hours = Json::array();
    for (const sky::Outlook& outlook : sky.forecast(24)) {
        hours.items.push_back(Json::object({{"hour", sky::hour_of(outlook.time)},
                                            {"preset", preset_title(outlook.preset)},
                                            {"precipitation_mm_h", outlook.precipitation_mm_h},
                                            {"temperature_c", outlook.temperature_c - colder_k}}));
    }
    return hours;
}

Json place_facts(const environment::Environment& environment, Vec2 place) {
    const Point3 ground{place.x, place.y, environment.footing()->height_m(place)};
    Json facts = Json::object({{"ground_m", ground.z},
                               {"cloud_shadow", or_null(environment.sky().cloud_shadow_at(ground))},
                               {"illuminance_lx", environment.sky().illuminance_at(ground)}});
    if (const environment::GroundMaps* maps = environment.ground()) {
        facts.set("snow_m", or_null(maps->snow_depth_m(place)));
        facts.set("wetness", or_null(maps->wetness(place)));
        facts.set("puddle", or_null(maps->puddle(place)));
    }
    if (const std::optional<environment::WaterPoint> water = environment.water()->water_at(place)) {
        facts.set("water_level_m", water->level_m);
        facts.set("water_depth_m", water->depth_m);
        facts.set("current_m_s", to_json(Vec2{water->velocity_x_m_s, water->velocity_y_m_s}));
    }
    if (environment.waves() != nullptr) facts.set("wave_m", or_null(environment.waves()->height_m(place)));
    if (environment.trails() != nullptr) facts.set("trail_m", or_null(environment.trails()->depth_m(place)));
    const std::optional<scatter::PathPoint> path = environment.paths().surface_at(place);
    facts.set("path_coverage", path ? path->coverage : 0.0);
    return facts;
}

}  // namespace thalweg::view
