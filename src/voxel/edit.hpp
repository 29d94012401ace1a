// What a player does to the ground. The numbers of the enums are stored and seen by games.
#pragma once

#include <cstdint>

#include "chunk/kinds.hpp"
#include "core/point3.hpp"

namespace thalweg::voxel {

enum class Action : std::uint8_t {
    dig,
    /// Adds ground where there is none, and leaves the material of what is there.
    fill,
    /// Replaces all within it.
    build,
};

enum class Form : std::uint8_t { sphere, box, capsule };

/// Whether the player or the water wins.
enum class Policy : std::uint8_t {
    /// It and the ground round it never change, and water goes round.
    protect,
    /// Protected for `grace_beats`, and natural from then on.
    weathering,
    /// Part of the land at once: water meets it, and rain wears it away.
    natural,
};

struct Edit {
    /// No edit reaches further from its centre along any axis.
    static constexpr double kMostReachM = 256;

    Action action = Action::dig;
    Form form = Form::sphere;
    Policy policy = Policy::protect;
    /// Of a fill or a build.
    Material material = Material::soil;
    Point3 centre_m;
    /// Of a sphere or a capsule. It rounds the edges of a box, and adds to its size.
    double radius_m = 0;
    /// A box's half sides; or from the centre of a capsule to one end of its axis.
    Point3 half_m;
    /// Turns a box clockwise, as seen from above.
    double yaw_deg = 0;
    std::uint64_t grace_beats = 0;

    bool operator==(const Edit&) const = default;
};

/// What is wrong with an edit and the cure, or null.
const char* fault_of(const Edit& edit);

/// An edit as it stands now.
struct Solid {
    Edit edit;
    /// How far the weather has shrunk it.
    double worn_m = 0;
    /// From the centre to the sides of a box that holds it.
    Point3 reach_m;
    /// Of a box's own x axis.
    Vec2 heading{1, 0};

    Solid() = default;
    explicit Solid(const Edit& made);

    Point3 least_m() const { return edit.centre_m - reach_m; }
    Point3 most_m() const { return edit.centre_m + reach_m; }
    bool touches(Point3 least, Point3 most) const {
        const Point3 lo = least_m();
        const Point3 hi = most_m();
        return lo.x <= most.x && hi.x >= least.x && lo.y <= most.y && hi.y >= least.y && lo.z <= most.z &&
               hi.z >= least.z;
    }
    /// The wear that leaves nothing.
    double thickness_m() const;
    bool gone() const { return worn_m >= thickness_m(); }
    /// Negative inside.
    double distance_m(Point3 place) const;
    bool holds(Point3 place) const { return touches(place, place) && distance_m(place) < 0; }
    /// Out of it, of length 1.
    Point3 normal(Point3 place) const;
};

}  // namespace thalweg::voxel
