// Loose rocks, as a pure function of the ground and the seed. See docs/scatter.md.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "chunk/footing.hpp"
#include "core/noise.hpp"
#include "core/point3.hpp"
#include "scatter/area.hpp"

namespace thalweg::scatter {

class Paths;

enum class RockKind : std::uint8_t {
    /// The worn stones of meadows and hillsides.
    rounded,
    /// The blocks of talus.
    angular,
};

/// A rock that fits an ellipsoid.
struct Rock {
    /// Its centre, which lies `rise_m` above the ground.
    Point3 centre_m;
    float rise_m = 0;
    /// Its whole length, breadth and thickness. The first is its diameter.
    std::array<float, 3> size_m{};
    /// Of its length, in radians clockwise from east, before it is tilted.
    float yaw = 0;
    /// The direction of its thickness: east, south and up.
    std::array<float, 3> up{};
    /// From 0 to before 1, for choosing a shape and a tone.
    float variation = 0;
    RockKind kind = RockKind::rounded;

    bool operator==(const Rock&) const = default;
};

/// It has no state to save. Any thread may call any method.
class Rocks {
public:
    static constexpr float kSmallestM = 0.25F;
    static constexpr float kLargestM = 3.6F;

    /// Both must outlast it. `paths` may be null.
    explicit Rocks(const Footing& footing, const Paths* paths = nullptr);

    /// Appends the rocks of `least_diameter_m` or more whose centres lie in `area`, which must be finite.
    /// They are built by chunks of 64 m, so areas on that lattice waste nothing.
    void within(const Area& area, float least_diameter_m, std::vector<Rock>& out) const;
    /// The same for one chunk, of a cylinder's first turn, that the caller has made.
    void on_chunk(const Chunk& chunk, float least_diameter_m, std::vector<Rock>& out) const;

private:
    struct Knots;
    Knots knots_of(const Chunk& chunk) const;

    const Footing& footing_;
    const Paths* paths_;
    Seed seed_;
    Noise patches_, heaps_;
};

}  // namespace thalweg::scatter
