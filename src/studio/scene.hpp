// What the studio shows of a world: pieces of ground, each as fine as it has been solved, laid coarse to
// fine. Nothing in a scene changes once it is shared, so it is drawn while the next is made.
#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <optional>

#include "paint/planet.hpp"
#include "pipeline/world.hpp"
#include "render/sheet.hpp"

namespace thalweg::studio {

template <class T>
struct Placed {
    Frame frame;
    Grid<T> values;
};

template <class T>
using Shared = std::shared_ptr<const T>;

/// A landmass on one level, or the whole world.
struct Patch {
    Frame frame;
    /// Above the sea, and 0 at sea. A landmass hides what is under it only where it is not 0.
    Grid<float> height_m;
    Range<float> extremes_m;
    /// Empty where the shore is that of the scene's classes.
    Mask land;
    /// Only the whole world has it.
    Shared<Placed<float>> depth_m;
    Waters waters;
    /// A place on a landmass.
    Vec2 anchor_m;

    bool whole() const { return depth_m != nullptr; }

    struct Flow {
        Grid<float> area_m2;
        /// The index of the last land cell that each cell's water passes.
        Grid<std::uint32_t> mouth;
    };
    /// Traced when it is first asked for.
    const Flow& flow(const Context& ctx) const;

private:
    mutable std::once_flag traced_;
    mutable Flow flow_;
};

struct Shown {
    Shared<Patch> patch;
    /// Of a patch from before the last edit: how much of it still shows, from 0 round the edit to 1 far from
    /// it.
    Shared<Placed<float>> kept;
};

/// The rates that made the ground, on coarse cells. They run on under the sea. Any may be empty.
struct Rates {
    Frame frame;
    Mask land;
    Grid<float> uplift_mm_yr;
    Grid<float> erodibility;
    Grid<float> moisture;
};

struct Scene {
    Frame world;
    double sea_level_m = 0;
    Palette palette;
    /// The first is the whole world.
    std::vector<Shown> patches;
    Shared<Rates> rates;
    // Of a painted world.
    Legend legend;
    Shared<Placed<std::uint8_t>> classes;
    Shared<std::vector<Landmass>> landmasses;

    /// Of the land, above the sea.
    Range<float> extremes_m() const;
};

/// A finished world as one patch. A very large one is thinned.
Scene scene_of(const Context& ctx, World world);
Scene read_scene(const Context& ctx, const std::filesystem::path& world_folder);

struct Layer {
    const char* name;
    const char* title;
};
/// The shaded relief first.
std::vector<Layer> layers_of(const Scene& scene);

/// A rectangle of the world, edge to edge, in shares of its width and height.
struct Area {
    double x = 0;
    double y = 0;
    double width = 1;
    double height = 1;
};

struct Picture {
    Canvas canvas;
    /// What was asked for, rounded to square pixels.
    Area area;
    Key key;
};

/// At most `side` pixels along the longer side. Its tints reach `least_top_m` at least, so that two scenes
/// can share them. Throws InputError for a layer that there is not.
Picture draw_scene(const Context& ctx, const Scene& scene, std::string_view layer, const Area& area, int side,
                   float least_top_m = 0);

/// The heights that `draw_scene` shades, in absolute metres, and NaN at sea.
Grid<float> scene_heights(const Context& ctx, const Scene& scene, const Area& area, int side);

struct Probe {
    /// Absolute.
    double height_m = 0;
    double slope_deg = 0;
};
/// `x` and `y` are shares, as in an `Area`.
Probe probe_scene(const Scene& scene, double x, double y);

/// `values` at a place in the world; nothing outside its frame.
std::optional<float> value_at(const Frame& world, const Frame& frame, const Grid<float>& values, Vec2 at_m);

}  // namespace thalweg::studio
