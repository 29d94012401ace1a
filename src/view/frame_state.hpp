#pragma once

#include "pipeline/json.hpp"
#include "view/scene.hpp"

namespace thalweg::view {

/// The `FrameState` of web/src/view/state.ts, but for the scene's number.
Json frame_state(const Scene& scene);
/// The next day of the schedule.
Json forecast(const Scene& scene);
/// What the runtime's queries say of the ground at a place.
Json place_facts(const environment::Environment& environment, Vec2 place);

inline Json to_json(Point3 point) {
    return Json::array({point.x, point.y, point.z});
}
inline Json to_json(Vec2 place) {
    return Json::array({place.x, place.y});
}

}  // namespace thalweg::view
