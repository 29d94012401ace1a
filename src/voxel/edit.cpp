#include "voxel/edit.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace thalweg::voxel {
namespace {

Point3 magnitudes(Point3 p) {
    return {std::abs(p.x), std::abs(p.y), std::abs(p.z)};
}

/// False for a NaN.
bool within(Point3 p, double most) {
    return std::abs(p.x) <= most && std::abs(p.y) <= most && std::abs(p.z) <= most;
}

}  // namespace

const char* fault_of(const Edit& edit) {
    if (edit.action > Action::build) return "An edit's action must be dig, fill or build.";
    if (edit.form > Form::capsule) return "An edit's form must be a sphere, a box or a capsule.";
    if (edit.policy > Policy::natural) return "An edit's policy must be protected, weathering or natural.";
    if (edit.action != Action::dig &&
        (edit.material <= Material::water || static_cast<int>(edit.material) >= kMaterials))
        return "A fill or a build needs a material that is neither air nor water.";
    if (!within(edit.centre_m, 1e8) || std::abs(edit.centre_m.z) > 3e4)
        return "An edit's centre must be finite, within 100 000 km of the origin and 30 km of height 0.";
    if (!(std::abs(edit.yaw_deg) <= 3600)) return "An edit's yaw must be from -3600 to 3600 degrees.";
    if (!within(edit.half_m, Edit::kMostReachM) || !within(Solid(edit).reach_m, Edit::kMostReachM))
        return "An edit must be finite and reach at most 256 m from its centre. Make it of several.";
    if (edit.form == Form::box && std::min({edit.half_m.x, edit.half_m.y, edit.half_m.z}) < 0)
        return "A box's half sides must be 0 or more.";
    if (edit.radius_m < 0 || Solid(edit).gone())
        return "An edit must have a size: a radius above 0, or for a box three half sides above 0.";
    return nullptr;
}

Solid::Solid(const Edit& made) : edit(made) {
    if (edit.form == Form::capsule) reach_m = magnitudes(edit.half_m);
    if (edit.form == Form::box) {
        if (edit.yaw_deg != 0)
            heading = {math::cos(math::radians(edit.yaw_deg)), math::sin(math::radians(edit.yaw_deg))};
        const Point3 half = edit.half_m;
        reach_m = {std::abs(heading.x) * half.x + std::abs(heading.y) * half.y,
                   std::abs(heading.y) * half.x + std::abs(heading.x) * half.y, half.z};
    }
    reach_m = reach_m + Point3{edit.radius_m, edit.radius_m, edit.radius_m};
}

double Solid::thickness_m() const {
    return edit.radius_m +
           (edit.form == Form::box ? std::min({edit.half_m.x, edit.half_m.y, edit.half_m.z}) : 0.0);
}

double Solid::distance_m(Point3 place) const {
    const Point3 p = place - edit.centre_m;
    const Point3 half = edit.half_m;
    const double skin_m = worn_m - edit.radius_m;
    if (edit.form == Form::sphere) return p.length() + skin_m;
    if (edit.form == Form::capsule) {
        const double along = std::clamp(p.dot(half) / std::max(half.dot(half), 1e-18), -1.0, 1.0);
        return (p - half * along).length() + skin_m;
    }
    const Point3 past =
        magnitudes({p.x * heading.x + p.y * heading.y, p.y * heading.x - p.x * heading.y, p.z}) - half;
    const Point3 outside{std::max(past.x, 0.0), std::max(past.y, 0.0), std::max(past.z, 0.0)};
    return outside.length() + std::min(std::max({past.x, past.y, past.z}), 0.0) + skin_m;
}

Point3 Solid::normal(Point3 place) const {
    constexpr double kStepM = 0.02;
    const auto rise = [&](Point3 step) { return distance_m(place + step) - distance_m(place - step); };
    const Point3 out{rise({kStepM, 0, 0}), rise({0, kStepM, 0}), rise({0, 0, kStepM})};
    return out == Point3{} ? Point3{0, 0, 1} : out.unit();
}

}  // namespace thalweg::voxel
