// Footprints and ruts in snow, sand and mud, in a window that follows the focus. See docs/trails.md.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/keeper.hpp"
#include "detail/window.hpp"
#include "environment/sinkage.hpp"

namespace thalweg::environment {

/// What the wind carries along the ground, in kilograms a second through each metre of width.
struct Blown {
    float snow = 0;
    float sand = 0;
};

/// Trails ask this for all that they know of the world. It may be the terrain, or a surface of the host's.
class TrailGround {
public:
    virtual ~TrailGround() = default;
    /// Asked once or twice for each press.
    virtual Underfoot underfoot(Vec2 place) const = 0;
    /// Asked some forty times in an update. Trails fill by what it gains, and melt with what it loses.
    virtual float snow_m(Vec2 /*place*/) const { return 0; }
    /// Asked some eight times in an update.
    virtual Blown blown(Vec2 /*place*/) const { return {}; }
};

struct TrailSettings {
    /// Texels along a side: a power of two from 64 to 4096.
    std::int32_t side = 1024;
    /// From 0.01 to 1.
    double texel_m = 0.05;
};

/// Texel (i, j) stands at (i, j) times `texel_m` in the world. Only tiles that hold marks take memory or
/// time.
class Trails {
public:
    static constexpr int kTile = 32;

    /// Throws InputError for settings out of range.
    explicit Trails(const TrailSettings& settings = {});

    /// Centres the window, to the nearest tile. Marks that leave it are lost.
    void follow(Vec2 focus_m);
    /// Whether it touched the ground. Throws InputError for an imprint that is not sound, and changes
    /// nothing.
    bool press(const Imprint& imprint, const TrailGround& ground);
    /// The next press of `id` starts afresh.
    void lift(std::uint32_t id);
    /// Fills, melts, drifts and slumps. Each tile has its turn at least once in a minute of game time.
    void advance(double game_s, const TrailGround& ground);

    /// Below the undisturbed surface, so a rim is negative. Nothing outside the window.
    std::optional<float> depth_m(Vec2 place) const;

    const TrailSettings& settings() const { return settings_; }
    /// In the world's texels.
    SampleWindow window() const { return {west_ * kTile, north_ * kTile, settings_.side, settings_.side}; }
    /// Grows with each change.
    std::uint64_t revision() const { return revision_; }
    /// The tiles of the window that changed after `revision`. It serves a copy that keeps each texel at its
    /// place modulo the side: where the window has moved, tiles that need wiping count as changed. After a
    /// restore, read the whole window.
    std::vector<SampleWindow> changed_since(std::uint64_t revision) const;
    /// Depths, in rows that are `stride` apart. They are 0 outside the window.
    void read(const SampleWindow& texels, float* out, std::size_t stride) const;
    std::size_t marked_tiles() const { return marked_.size(); }

    void keep(Keeper& keeper);

private:
    using Plane = std::array<float, std::size_t{kTile} * kTile>;
    struct Tile {
        std::int32_t x = 0;
        std::int32_t y = 0;
        /// The whole mark, and the part of it that is in the ground and outlasts the snow.
        Plane depth_m{};
        Plane ground_m{};
        /// When it last had its turn, and the snow at its corners then.
        double aged_s = 0;
        std::array<float, 4> snow_m{};
        /// The steepest wall that its ground holds, while it may yet slump; else 0.
        float repose = 0;
    };
    struct Contact {
        std::uint32_t id = 0;
        Vec2 place_m;
        /// Since it touched down.
        double travelled_m = 0;

        void keep(Keeper& keeper) { keeper(id, place_m, travelled_m); }
    };
    struct Stroke;
    struct Turn;

    bool inside(int tile_x, int tile_y) const;
    std::size_t slot(int tile_x, int tile_y) const;
    /// Null where there is no mark.
    Tile* find(int tile_x, int tile_y) const;
    /// It must be inside.
    Tile& open(int tile_x, int tile_y, const TrailGround& ground);
    void drop(std::uint32_t slot);
    void touch(const Tile& tile);
    std::array<float, 4> corner_snow_m(const Tile& tile, const TrailGround& ground) const;

    void stamp(const Stroke& stroke, const TrailGround& ground);
    void follow_snow(Tile& tile, const TrailGround& ground);
    void spread(const Turn& turn, const TrailGround& ground);

    TrailSettings settings_;
    int tiles_across_;
    /// The window's first tile.
    std::int32_t west_;
    std::int32_t north_;
    double now_s_ = 0;
    std::vector<std::unique_ptr<Tile>> slots_;
    /// The slots that hold tiles, in the order of their next turns.
    std::vector<std::uint32_t> marked_;
    /// The most recent last.
    std::vector<Contact> contacts_;
    std::uint64_t revision_ = 0;
    std::vector<std::uint64_t> revisions_;
};

}  // namespace thalweg::environment
