// Roofs and canopies, which keep rain and snow off what lies under them.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/keeper.hpp"
#include "sky/conditions.hpp"

namespace thalweg::environment {

/// An upright box. A thin one is a roof, and one that reaches the ground is a house.
struct Blocker {
    Point3 centre;
    Point3 half_size_m{1, 1, 0.1};
    /// Radians clockwise on the map, from east to its own x.
    double heading = 0;
    /// The share that it stops: 1 for a roof, less for a tree.
    double cover = 1;

    void keep(Keeper& keeper) { keeper(centre, half_size_m, heading, cover); }
    bool operator==(const Blocker&) const = default;
};

/// How far what falls at `height_m` drifts for each metre that it drops.
Vec2 fall_slant(const sky::Conditions& weather, double height_m);

class Shelter {
public:
    /// Of the height map.
    static constexpr double kCellM = 0.5;
    /// The height map where nothing stands.
    static constexpr float kOpenSky = -1e9F;
    /// Nothing shelters ground further downwind than this.
    static constexpr double kReachM = 32;

    /// Gives an id, which is never 0 and never used again. Throws InputError and changes nothing.
    std::uint32_t add(const Blocker& blocker);
    /// Whether there was one.
    bool remove(std::uint32_t id);
    std::size_t size() const { return placed_.size(); }
    /// Changes whenever the blockers do.
    std::uint64_t revision() const { return revision_; }

    /// The share of what falls at `slant` that reaches `point`. A blocker's top is in the open.
    float exposure(Point3 point, Vec2 slant) const;
    /// Whether `point` is within a blocker that stops everything.
    bool inside(Point3 point) const;
    /// False if every point of the rectangle is in the open, whatever the wind.
    bool may_cover(Vec2 north_west, Vec2 south_east) const;
    /// The top of the highest blocker at `first` + `kCellM` (i, j), in rows of `width`.
    void read_tops(Vec2 first, int width, std::span<float> out_m) const;

    void keep(Keeper& keeper);

private:
    struct Placed {
        std::uint32_t id = 0;
        Blocker blocker;
        /// Its own x.
        Vec2 axis;

        void keep(Keeper& keeper) { keeper(id, blocker); }
    };

    void index(Placed& placed);

    /// By id.
    std::vector<Placed> placed_;
    /// For each square of the map, the blockers within reach of it, by id.
    std::unordered_map<std::uint64_t, std::vector<Placed>> near_;
    std::uint32_t last_id_ = 0;
    std::uint64_t revision_ = 0;
};

}  // namespace thalweg::environment
