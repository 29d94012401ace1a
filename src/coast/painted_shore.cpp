#include "coast/painted_shore.hpp"

#include "coast/deposits.hpp"
#include "core/resample.hpp"

namespace thalweg::coast {
namespace {

/// The share of the world that would change sides if every shore moved as far as it may. Few do.
constexpr double kMostShifted = 0.01;
/// A shore moves no more than this share of the way to the middle of its island or strait.
constexpr double kMostOfRoom = 0.3;

/// How far from any shore it is possible to get, straight ahead of point `i`: inland where `side` is 1, and
/// out to sea where it is -1. It looks no further than `most_m`.
double room_m(const Shore& shore, int i, double side, double most_m) {
    const Frame& frame = shore.line.frame;
    const ShorePoint& point = shore.line.points[i];
    double best_m = 0;
    for (double cells = 0.7; best_m < most_m; cells += 1 + 0.3 * cells) {
        const Vec2 offset = point.offset - shore.seaward[i] * (side * cells);
        const std::size_t packed = point.at.packed(shore.band, offset);
        if (packed == Band::kOutside || !point.at.reaches(frame, offset)) return most_m;
        const double clear_m = side * shore.inland_m[packed];
        if (clear_m <= best_m) break;
        best_m = clear_m;
    }
    return std::min(best_m, most_m);
}

std::vector<float> shift_m(const Context& ctx, const Shore& shore, double side, double most_m) {
    const std::vector<float> own_m = tabulate(ctx, shore.line.size(), [&](int i) {
        return static_cast<float>(kMostOfRoom * room_m(shore, i, side, most_m / kMostOfRoom));
    });
    return smooth_along(ctx, shore.line, own_m, 30);
}

}  // namespace

double shore_reach_m(const Frame& frame, const CoastParams& params) {
    constexpr double kCliffM = 140;
    return std::max(1.3 * params.surf_reach_m + kCliffM, 0.2 * params.deposit_reach_m + kFrontM) +
           4 * frame.cell_m;
}

void limit_shift(const Context& ctx, Shore& shore) {
    const Frame& frame = shore.line.frame;
    const double most_m = std::min(kMostShifted * area_m2(frame) / shore.line.length_m(), 400.0);
    shore.may_retreat_m = shift_m(ctx, shore, 1, most_m);
    shore.may_advance_m = shift_m(ctx, shore, -1, most_m);
}

Grid<float> lay_painted_floor(const Context& ctx, const Terrain& terrain, const PaintedFloor& floor,
                              const Band& band) {
    const Grid<float> depth_m =
        resample(ctx, floor.frame, floor.depth_m, terrain.frame, Interpolation::cubic);
    parallel_cells(ctx, terrain.frame,
                   [height_m = terrain.height_m.data(), land = terrain.land.data(), depth = depth_m.data(),
                    level_m = terrain.level_m](std::size_t i) {
                       const float own_m = height_m[i];
                       const float floor_m = level_m - std::max(depth[i], 0.25F);
                       height_m[i] = land[i] != 0 ? own_m : floor_m;
                   });
    Grid<float> packed_m = band.packed_grid<float>();
    band.visit(ctx, [&](Band::Cell cell) { packed_m[cell.packed] = depth_m[cell.index]; });
    return packed_m;
}

}  // namespace thalweg::coast
