// Triangles that stay within a vertical distance of every sample of a height field.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/grid.hpp"

namespace thalweg {

/// A sample's column and row.
struct MeshPoint {
    int x = 0;
    int y = 0;

    bool operator==(const MeshPoint&) const = default;
};

struct Triangulation {
    /// A coarser level uses the first of the points that a finer one uses.
    std::vector<MeshPoint> points;
    /// Finest first. Three indices a triangle, anticlockwise from above with row 0 to the north.
    std::vector<std::vector<std::uint32_t>> levels;
};

/// The most samples along a side of what is triangulated at once.
constexpr int kLargestMeshSide = 1024;

/// One level for each of `tolerances_m`, finest first. In it no sample lies further above or below the
/// triangles than its own tolerance, which is positive, give or take a float's rounding.
///
/// The points along a side depend on that side's samples alone and are the same in every level, so tiles that
/// share their edge samples meet without a crack, whatever the level of each.
Triangulation triangulate(const Grid<float>& height_m, std::span<const Grid<float>> tolerances_m);

/// A value that varies linearly over a triangle.
struct MeshPlane {
    MeshPoint origin;
    double value, per_x, per_y;

    MeshPlane(const std::array<MeshPoint, 3>& corners, double at_a, double at_b, double at_c)
        : origin(corners[0]), value(at_a) {
        const auto [a, b, c] = corners;
        const double per_area = 1.0 / ((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
        per_x = ((at_b - at_a) * (c.y - a.y) - (at_c - at_a) * (b.y - a.y)) * per_area;
        per_y = ((at_c - at_a) * (b.x - a.x) - (at_b - at_a) * (c.x - a.x)) * per_area;
    }
    double at(int x, int y) const { return value + per_x * (x - origin.x) + per_y * (y - origin.y); }
};

/// Calls `visit(y, first_x, end_x)` for the samples of each row in or on a triangle. Some rows may have none.
template <class Visit>
void for_each_span(std::array<MeshPoint, 3> corners, const Visit& visit) {
    auto& [top, middle, bottom] = corners;
    if (middle.y < top.y) std::swap(top, middle);
    if (bottom.y < middle.y) std::swap(middle, bottom);
    if (middle.y < top.y) std::swap(top, middle);
    const auto slant = [](MeshPoint from, MeshPoint to) {
        return static_cast<double>(to.x - from.x) / std::max(to.y - from.y, 1);
    };
    const double whole = slant(top, bottom);
    const double upper = slant(top, middle);
    const double lower = slant(middle, bottom);
    // An edge that misses a sample misses it by 1 / kLargestMeshSide or more, so this nudge is exact.
    constexpr double kNudge = 1e-6;
    for (int y = top.y; y <= bottom.y; ++y) {
        const double one = top.x + whole * (y - top.y);
        const double other = middle.x + (y < middle.y ? upper : lower) * (y - middle.y);
        visit(y, static_cast<int>(std::min(one, other) + (1 - kNudge)),
              static_cast<int>(std::max(one, other) + (1 + kNudge)));
    }
}

}  // namespace thalweg
