// The waterline as chains of points. Whatever belongs to a stretch of shore is a vector over these points.
#pragma once

#include "coast/terrain.hpp"

namespace thalweg::coast {

/// Where the waterline passes between a land cell and the sea cell beside it.
struct ShorePoint {
    /// The land cell.
    Anchor at;
    /// From it to the waterline, in cells.
    Vec2 offset;
    /// Along the chain. At an open end, the point itself.
    int before = 0;
    int after = 0;
    /// The shore that it stands for.
    float length_m = 0;
    /// Whether it is the one of its cell's points that stands for the cell.
    bool leads = false;
};

struct Shoreline {
    /// Points [first, end), with the sea on the left. It is open where it runs off the frame.
    struct Chain {
        int first = 0;
        int end = 0;
        bool closed = false;
    };

    Frame frame;
    std::vector<ShorePoint> points;
    std::vector<Chain> chains;

    std::size_t size() const { return points.size(); }
    /// Where point `i` lies, in cells from `origin`.
    Vec2 place(int i, Anchor origin) const { return points[i].at.from(frame, origin) + points[i].offset; }
    double length_m() const;
};

Shoreline trace_shoreline(const Context& ctx, const Terrain& terrain);

/// Close to a Gaussian along each chain, but no wider than suits a small island. It keeps the sum of value
/// times length, takes linear time, and resolves values to 1e-5.
std::vector<float> smooth_along(const Context& ctx, const Shoreline& line, std::vector<float> values,
                                double sigma_m);

/// The value that `share` of the shore's length lies below; 0 without a shore.
double shore_quantile(const Shoreline& line, const std::vector<float>& values, double share);

}  // namespace thalweg::coast
