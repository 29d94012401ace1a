// Roads and footpaths, as polylines that queries walk exactly. See docs/scatter.md.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "core/keeper.hpp"
#include "scatter/area.hpp"

namespace thalweg::scatter {

enum class PathKind : std::uint8_t { earth, gravel, stone, snow };

struct Path {
    static constexpr double kWidestHalfM = 500;
    static constexpr double kDeepestRutM = 0.25;

    /// Two or more. Across a cylinder's seam x runs on.
    std::vector<Vec2> points_m;
    double half_width_m = 2.5;
    PathKind kind = PathKind::earth;
    double rut_depth_m = 0.06;

    /// What is wrong with it, or null.
    const char* fault() const;
    void keep(Keeper& keeper) { keeper(points_m, half_width_m, kind, rut_depth_m); }
    bool operator==(const Path&) const = default;
};

/// How a place lies against one path.
struct PathPoint {
    std::uint32_t id = 0;
    PathKind kind = PathKind::earth;
    double half_width_m = 0;
    double rut_depth_m = 0;
    /// 0 at the edge and beyond, and 1 from a third of the half width inside it.
    double coverage = 0;
    /// 1 on the floor of either rut, whatever its depth.
    double rut_weight = 0;
    /// To the edge: negative inside.
    double edge_m = 0;
    /// From the centre line: positive on the right.
    double lateral_m = 0;
    /// The closest point of the centre line.
    Vec2 centre_m;
};

/// RGBA8 texels, row by row. Texel (i, j) stands at `north_west_m` + (i, j) `texel_m`.
///
/// - R is 127.5 (1 - edge distance / half width): 255 on the centre line, and 0 far from any path.
///   With r = R / 255, coverage is smoothstep(0, 1/3, 2 r - 1).
/// - G has the kind in its top two bits, and the ruts' depth in steps of 4 mm below. Read it unfiltered.
/// - B is 127.5 (1 + lateral offset / (2 half widths)). Ruts lie at offsets of plus and minus 0.5.
/// - A is grain that is fixed in the world. It is 0, like G and B, where R is 0.
struct PathMaskWindow {
    Vec2 north_west_m;
    double texel_m = 0.175;
    int width = 0;
    int height = 0;
};

/// Any number of threads may query while none changes it.
class Paths {
public:
    /// On a cylinder, `period_m` is the circumference.
    explicit Paths(double period_m = 0) : period_m_(period_m) {}

    /// Gives its id, from 1. Throws InputError for a path that is not sound, and changes nothing.
    std::uint32_t add(Path path);
    /// Whether there was one.
    bool remove(std::uint32_t id);
    const std::map<std::uint32_t, Path>& all() const { return paths_; }
    /// Grows with each change, so that what was built round the paths can tell that it is stale.
    std::uint64_t revision() const { return revision_; }

    /// Nothing off every path. At a crossing it is the path whose centre is nearest for its width, and then
    /// the earliest.
    std::optional<PathPoint> surface_at(Vec2 place) const;
    /// The path with the nearest edge, if one is within `reach_m`.
    std::optional<PathPoint> nearest_path(Vec2 place, double reach_m = HUGE_VAL) const;
    bool on_path(Vec2 place) const { return surface_at(place).has_value(); }

    /// The half width of the narrowest path that may show in `area`, or nothing if none does. A mask needs
    /// texels of half this or less.
    std::optional<double> narrowest_half_width_m(const Area& area) const;
    /// Fills `rgba`, four bytes a texel. Gives whether any path shows.
    bool draw_mask(const PathMaskWindow& window, std::uint8_t* rgba) const;

    void keep(Keeper& keeper);

private:
    struct Segment {
        Vec2 from, along;
        double per_length2 = 0;
        double half_width_m = 0;
        std::uint32_t id = 0;
        /// Along its path, from 0.
        std::uint32_t number = 0;
        bool last = false;

        Area bounds() const;
        /// How far along it, from 0 to 1, `place` is nearest.
        double share(Vec2 place) const {
            return std::clamp((place - from).dot(along) * per_length2, 0.0, 1.0);
        }
        double lateral_m(Vec2 place) const;
    };
    /// A tree of boxes over a run of `segments_`, halved at each level. Node n has children 2n and 2n + 1.
    struct Tree {
        struct Node {
            Area bounds;
            double half_width_m = 0;
        };
        std::size_t first = 0;
        std::size_t end = 0;
        std::vector<Node> nodes;
    };
    struct Search;

    void append(std::uint32_t id, const Path& path);
    void index_from(std::size_t first);
    void reindex();
    void build(Tree& tree, std::size_t node, std::size_t first, std::size_t end);
    void descend(const Tree& tree, std::size_t node, std::size_t first, std::size_t end,
                 Search& search) const;
    std::optional<PathPoint> find(Vec2 place, double reach_m, bool by_width) const;
    /// Those within a half width of `area`, moved to its turn of a cylinder, in the order of their paths.
    std::vector<Segment> segments_in(const Area& area) const;

    double period_m_;
    std::map<std::uint32_t, Path> paths_;
    std::uint32_t last_id_ = 0;
    std::uint64_t revision_ = 0;
    std::vector<Segment> segments_;
    /// Each is under half the size of the one before, so adding a path seldom rebuilds much (Bentley & Saxe
    /// 1980).
    std::vector<Tree> trees_;
};

/// Rounds the corners of a line (Chaikin 1974), and keeps its ends.
std::vector<Vec2> rounded_line(std::vector<Vec2> points_m, int rounds);

}  // namespace thalweg::scatter
