#include "view/ground_rivers.hpp"

#include "chunk/lattice.hpp"

namespace thalweg::view {
namespace {

constexpr int kRim = GroundSheet::kRim;
/// In samples. The direction goes on past the banks, since a chunk's water strays from the centre line.
constexpr double kStray = 3;

/// Spreads one straight piece over the samples in dabs, each shared among the four round it. `corner` is that
/// of its river tile, in samples of the sheet.
void lay_piece(const RiverNode& from, const RiverNode& to, Vec2 corner, bool flood, GroundSheet& sheet) {
    const double per_m = 1 / sheet.cell_m();
    const Vec2 start = corner + Vec2{from.x_m, from.y_m} * per_m;
    const Vec2 run = Vec2{to.x_m - from.x_m, to.y_m - from.y_m} * per_m;
    const double width =
        (from.half_width_m + to.half_width_m) * per_m * (flood ? 1 : 1.5) + (flood ? 0 : kStray);
    const double length = run.length();
    const double reach = length + width + kRim;
    // Damaged nodes may hold anything.
    if (!(reach < 4096) || std::min(start.x, start.y) < -reach ||
        std::max(start.x, start.y) > kGroundTileSide + reach)
        return;

    const Vec2 way = run.unit();
    const int steps = 1 + static_cast<int>(1.5 * length);
    const int lanes = 1 + static_cast<int>(1.5 * width);
    const double area = length * width / (steps * lanes);
    for (int step = 0; step < steps; ++step) {
        const double along = (step + 0.5) / steps;
        const float level_m = math::lerp(from.level_m, to.level_m, static_cast<float>(along));
        for (int lane = 0; lane < lanes; ++lane) {
            const Vec2 dab = start + run * along + way.right() * (width * ((lane + 0.5) / lanes - 0.5));
            if (std::min(dab.x, dab.y) < -kRim || std::max(dab.x, dab.y) >= kGroundTileSide + kRim - 1)
                continue;
            const auto west = static_cast<int>(floored(dab.x));
            const auto north = static_cast<int>(floored(dab.y));
            for (int k = 0; k < 4; ++k) {
                const int i = west + k % 2;
                const int j = north + k / 2;
                const double share = area * (1 - std::abs(dab.x - i)) * (1 - std::abs(dab.y - j));
                GroundSample& sample = sheet.at(i, j);
                sample.flow_east += static_cast<float>(share * way.x);
                sample.flow_south += static_cast<float>(share * way.y);
                if (!flood || sample.flooded >= 1) continue;
                sample.flooded += static_cast<float>(share);
                sample.water_m = sample.water_m == kNoWater ? level_m : lesser(sample.water_m, level_m);
            }
        }
    }
}

}  // namespace

void lay_rivers(const Footing& footing, bool flood, GroundSheet& sheet) {
    const Frame& base = footing.settings().base;
    const double period_m = base.period_m();
    const Vec2 margin{2.0 * kRiverReachM, 2.0 * kRiverReachM};
    const Vec2 first = sheet.place(-kRim, -kRim) - margin;
    const Vec2 last = sheet.place(kGroundTileSide + kRim, kGroundTileSide + kRim) + margin;
    const auto turn_of = [&](double x_m) { return period_m > 0 ? floored(x_m / period_m) : 0; };
    const auto tiles = [](double from_m, double to_m, int count) {
        return Range<int>{static_cast<int>(std::max<std::int64_t>(floored(from_m / kRiverTileM), 0)),
                          static_cast<int>(std::min<std::int64_t>(floored(to_m / kRiverTileM), count - 1))};
    };
    const Range<int> down = tiles(first.y, last.y, river_tiles_down(base));
    std::vector<RiverNode> nodes;
    for (std::int64_t turn = turn_of(first.x); turn <= turn_of(last.x); ++turn) {
        const double shift_m = static_cast<double>(turn) * period_m;
        const Range<int> across = tiles(first.x - shift_m, last.x - shift_m, river_tiles_across(base));
        for (int y = down.lo; y <= down.hi; ++y) {
            for (int x = across.lo; x <= across.hi; ++x) {
                footing.rivers(x, y, nodes);
                const Vec2 corner{1.0 * x * kRiverTileM, 1.0 * y * kRiverTileM};
                const Vec2 in_sheet = (corner + Vec2{shift_m, 0} - sheet.place(0, 0)) * (1 / sheet.cell_m());
                const double width_m = std::min<double>(kRiverTileM, base.extent_x_m() - corner.x);
                for (std::size_t k = 0; k + 1 < nodes.size(); ++k) {
                    // Neighbouring tiles repeat a piece. It belongs to the one in which it starts.
                    const RiverNode& node = nodes[k];
                    if (node.joined != 0 && node.x_m >= 0 && node.x_m < width_m && node.y_m >= 0 &&
                        node.y_m < kRiverTileM)
                        lay_piece(node, nodes[k + 1], in_sheet, flood, sheet);
                }
            }
        }
    }
}

}  // namespace thalweg::view
