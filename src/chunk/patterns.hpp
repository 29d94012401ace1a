// Shapes that several families share.
#pragma once

#include "chunk/workbench.hpp"

namespace thalweg {

/// From 0 to before 1.
inline float fraction(float x) {
    return x - whole_below(x);
}

/// The sine of so many whole turns, to a thousandth.
inline float sine_of_turns(float turns) {
    const float t = 0.5F - fraction(turns);
    const float arch = 8 * t * (1 - 2 * std::abs(t));
    return arch * (0.775F + 0.225F * std::abs(arch));
}

/// One point of a jittered lattice that is fixed in the world.
struct Spot {
    /// In columns and rows of the planes. It is a whole 128th, so a difference from a column is exact.
    float x = 0;
    float y = 0;
    /// In the world, in the first turn of a cylinder, and the turn that it has been moved to.
    Vec2 at_m;
    int turn = 0;
    std::uint32_t bits = 0;

    /// Its `n`th random number, in [0, 1).
    float unit(std::uint32_t n) const { return unit_of(scramble(bits + n * 0x9e3779b9U)); }
    /// In [-1, 1).
    float either(std::uint32_t n) const { return 2 * unit(n) - 1; }
};

/// Calls `visit(spot)`, in the world's order, for those within `reach_m` of the planes. There is one in each
/// cell, with the chance `share`.
template <class Visit>
void for_spots(const Workbench& bench, std::string_view purpose, double cell_m, float reach_m, float share,
               const Visit& visit) {
    const ChunkContext& context = bench.context();
    const Spacing across = Spacing::about(cell_m, context.period_m);
    const auto seed = static_cast<std::uint32_t>(bench.seed()[purpose].bits());
    const Vec2 corner{context.origin_x_m - kMargin, context.origin_y_m - kMargin};
    const double width_m = 1 / across.per_m;
    const auto snapped = [](double m) { return static_cast<double>(floored(m * 128)) / 128; };
    const std::int64_t west = floored((corner.x - reach_m) * across.per_m);
    const std::int64_t east = floored((corner.x + kPlaneSide + reach_m) * across.per_m);
    const std::int64_t south = floored((corner.y + kPlaneSide + reach_m) / cell_m);
    for (std::int64_t row = floored((corner.y - reach_m) / cell_m); row <= south; ++row) {
        const std::uint32_t row_bits = scramble(seed + static_cast<std::uint32_t>(row));
        for (std::int64_t line = west; line <= east; ++line) {
            const std::int64_t column = across.wrapped(line);
            Spot spot{.bits = scramble(row_bits ^ static_cast<std::uint32_t>(column))};
            if (unit_of(spot.bits) >= share) continue;
            const std::uint32_t jitter = scramble(~spot.bits);
            spot.turn = column == line ? 0 : static_cast<int>((line - column) / across.round);
            spot.at_m = {snapped((static_cast<double>(column) + (jitter & 0xffffU) * 0x1p-16) * width_m),
                         snapped((static_cast<double>(row) + (jitter >> 16) * 0x1p-16) * cell_m)};
            spot.x = static_cast<float>(spot.at_m.x + spot.turn * context.period_m - corner.x);
            spot.y = static_cast<float>(spot.at_m.y - corner.y);
            if (lesser(spot.x, spot.y) > -reach_m && greater(spot.x, spot.y) < kPlaneSide + reach_m)
                visit(spot);
        }
    }
}

/// For each row in focus, sets a bit for each run of `RiverPlanes::kBlock` columns in which any of `plane` is
/// above 0.
void mask_rows(const Workbench& bench, const float* plane, std::int32_t* masks);

/// How angular blocks of rock lie about.
struct Blocks {
    std::string_view purpose;
    /// There is one in each square of this side, with the chance `share`.
    double cell_m = 6;
    float share = 1;
    /// Half their length, at most 7.5 m. Small ones are the commoner.
    Range<float> radius_m{1, 3};
    /// Against the radius.
    float height = 0.6F;
    /// How far each is turned from the world's joints, up to 1 for any way at all.
    float disorder = 1;
    /// From `mask_rows`: blocks that touch none of its columns may be left out. Null is all columns.
    const std::int32_t* wanted = nullptr;
};

/// A spare plane of the height of the highest block on each column, or 0.
float* lay_blocks(Workbench& bench, const Blocks& blocks);

/// A spare plane of a noise that is drawn out down the slope, into streaks that fall about `fall_m`.
float* streaks(Workbench& bench, const Texture& texture, float fall_m);

}  // namespace thalweg
