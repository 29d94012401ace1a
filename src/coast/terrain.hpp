// What the steps of the coast share. None of them may depend on a column's number: places are a cell and an
// offset from it, and sums are integers, so that ground moved round a cylinder keeps every bit. A painted
// world gives that up for speed, since its band is made of blocks.
#pragma once

#include <atomic>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/band.hpp"
#include "core/vec2.hpp"

namespace thalweg::coast {

/// A volume, as a thickness over one cell in steps of a micrometre or so.
using Ticks = std::int64_t;
constexpr double kTicksPerM = 0x1p20;

inline Ticks to_ticks(double thickness_m) {
    return static_cast<Ticks>(thickness_m * kTicksPerM);
}

/// Safe from many threads.
inline void add_ticks(Ticks& total, Ticks more) {
    std::atomic_ref(total).fetch_add(more, std::memory_order_relaxed);
}

inline int nearest_whole(double value) {
    return static_cast<int>(value + (value < 0 ? -0.5 : 0.5));
}

inline double area_m2(const Frame& frame) {
    return static_cast<double>(frame.size()) * frame.cell_m * frame.cell_m;
}

/// The ground while it is being shaped.
struct Terrain {
    Frame frame;
    /// The greatest height that is not land.
    float level_m = 0;
    Grid<float>& height_m;
    Mask& land;
    /// May be null.
    Grid<float>* sediment_m = nullptr;
    /// The land as it was painted; null where it was not.
    const Mask* painted = nullptr;

    float above_m(std::size_t i) const { return height_m[i] - level_m; }
    double m3(Ticks ticks) const {
        return static_cast<double>(ticks) / kTicksPerM * frame.cell_m * frame.cell_m;
    }

    /// Gives a cell an absolute height, keeps its land and sediment in step, and returns what it gained.
    Ticks move_to(std::size_t i, float to_m) const {
        const double gain_m = static_cast<double>(to_m) - height_m[i];
        height_m[i] = to_m;
        land[i] = to_m > level_m ? 1 : 0;
        if (sediment_m != nullptr) {
            (*sediment_m)[i] = std::max(0.0F, (*sediment_m)[i] + static_cast<float>(gain_m));
        }
        return to_ticks(gain_m);
    }
};

/// What a step took from the ground and added to it. Neither is negative.
struct Moved {
    Ticks cut = 0;
    Ticks laid = 0;

    void count(Ticks gain) { (gain < 0 ? cut : laid) += std::abs(gain); }
    void add(const Moved& other) {
        cut += other.cut;
        laid += other.laid;
    }
};

/// Sums `gain(cell)` over a band.
template <class Gain>
Moved move_cells(const Context& ctx, const Band& band, const Gain& gain) {
    const auto rows = [&](int first, int end) {
        Moved moved;
        band.visit(first, end, [&](Band::Cell cell) {
            if (const Ticks ticks = gain(cell); ticks != 0) moved.count(ticks);
        });
        return moved;
    };
    return parallel_reduce(ctx, band.frame().height, Moved{}, rows,
                           [](Moved& total, const Moved& part) { total.add(part); });
}

/// A cell, from which other places are measured.
struct Anchor {
    int x = 0;
    int y = 0;

    /// The cell nearest to a point `offset` cells away; held at the frame's edge.
    std::size_t cell(const Frame& frame, Vec2 offset = {}) const {
        return static_cast<std::size_t>(frame.row(y + nearest_whole(offset.y))) * frame.width +
               frame.column(x + nearest_whole(offset.x));
    }
    /// The same cell's number in a band.
    std::size_t packed(const Band& band, Vec2 offset = {}) const {
        return band.find(band.frame().column(x + nearest_whole(offset.x)),
                         band.frame().row(y + nearest_whole(offset.y)));
    }
    bool reaches(const Frame& frame, Vec2 offset) const {
        const int column = x + nearest_whole(offset.x);
        const int row = y + nearest_whole(offset.y);
        return row >= 0 && row < frame.height && (frame.wraps || (column >= 0 && column < frame.width));
    }
    /// In cells, the short way round.
    Vec2 from(const Frame& frame, Anchor other) const {
        int east = x - other.x;
        if (frame.wraps && 2 * east > frame.width) east -= frame.width;
        if (frame.wraps && 2 * east <= -frame.width) east += frame.width;
        return {static_cast<double>(east), static_cast<double>(y - other.y)};
    }

    /// Calls `visit(index, offset)` once on each cell in rows [first, end) of the square that reaches
    /// `radius` cells from `centre`; or on every `stride`th each way.
    template <class Visit>
    void around(const Frame& frame, Vec2 centre, double radius, int first, int end, const Visit& visit,
                int stride = 1) const {
        const int reach = static_cast<int>(std::min<double>(radius, frame.width + frame.height)) + 1;
        const int across = frame.wraps ? std::min(reach, (frame.width - 1) / 2) : reach;
        const int column = x + nearest_whole(centre.x);
        const int row = y + nearest_whole(centre.y);
        const int west = frame.wraps ? column - across : std::max(column - across, 0);
        const int east = frame.wraps ? column + across : std::min(column + across, frame.width - 1);
        for (int v = std::max(row - reach, first); v < std::min(row + reach + 1, end); v += stride) {
            for (int u = west; u <= east; u += stride) {
                visit(static_cast<std::size_t>(v) * frame.width + frame.column(u),
                      Vec2{static_cast<double>(u - x), static_cast<double>(v - y)});
            }
        }
    }
};

/// How far along the segment from `a` to `b`, 0 to 1, the point nearest to `p` lies.
inline double nearest_share(Vec2 p, Vec2 a, Vec2 b) {
    const Vec2 along = b - a;
    return std::clamp((p - a).dot(along) / std::max(along.dot(along), 1e-12), 0.0, 1.0);
}

/// Near enough a turn by a small angle, and cheap.
inline Vec2 veer(Vec2 heading, double tangent) {
    return (heading + heading.right() * tangent).unit();
}

/// `value(i)` for each i in [0, count).
template <class Value>
auto tabulate(const Context& ctx, std::size_t count, const Value& value) {
    std::vector<decltype(value(0))> values(count);
    parallel_bands(
        ctx, static_cast<int>(count),
        [&](int first, int end) {
            for (int i = first; i < end; ++i) values[i] = value(i);
        },
        512);
    return values;
}

}  // namespace thalweg::coast
