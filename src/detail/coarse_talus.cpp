#include "detail/coarse_talus.hpp"

#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "detail/shedding.hpp"

namespace thalweg {
namespace {

/// Over a whole cell of the geology, jointed rock stands this much steeper than its rubble.
constexpr double kBedrockOverTalus = 1.9;
/// Ground gentler than this share of that slope at the start takes no part, which spares nearly all of it.
constexpr float kTakesPart = 0.9F;

struct Cell {
    int x, y;
    float change_m;
};

struct Slopes {
    const Frame& frame;
    const Mask& land;
    const Grid<float>& height_m;

    float at(int x, int y) const { return height_m(frame.column(x), frame.row(y)); }

    Shed shed_at(int x, int y, float stands_m) const {
        const float h = at(x, y);
        if (x > 0 && y > 0 && x + 1 < frame.width && y + 1 < frame.height) {
            // Nearly all ground stands, and is quickly seen to.
            const float* own = &height_m(x, y);
            const float across = greater(h - lesser(own[-1], own[1]), 0.0F);
            const float down = greater(h - lesser(own[-frame.width], own[frame.width]), 0.0F);
            if (across * across + down * down <= stands_m * stands_m) return {};
        }
        const auto drop = [&](int to_x, int to_y) {
            return land(frame.column(to_x), frame.row(to_y)) != 0 ? h - at(to_x, to_y) : 0.0F;
        };
        return shed(drop(x - 1, y), drop(x + 1, y), drop(x, y - 1), drop(x, y + 1), stands_m);
    }

    /// How far, up to `room`, a sample may rise and still lie below each neighbour that has no lower way out.
    /// None of them sheds as much as half of its drop.
    float headroom_m(int x, int y, float room) const {
        constexpr float kShare = 0.3F;
        const float h = at(x, y);
        for (int k = 0; k < 9; ++k) {
            const int from_x = x + k % 3 - 1;
            const int from_y = y + k / 3 - 1;
            const float gap = at(from_x, from_y) - h;
            bool drains_here = gap > 0 && kShare * gap < room;
            for (int j = 0; j < 9 && drains_here; ++j)
                drains_here = at(from_x + j % 3 - 1, from_y + j / 3 - 1) >= h;
            if (drains_here) room = kShare * gap;
        }
        return room;
    }
};

}  // namespace

void shed_coarse_talus(const Context& ctx, const Frame& frame, const ThermalParams& params, const Mask& land,
                       Grid<float>& height_m) {
    if (params.coarse_passes <= 0) return;
    const auto stands_m =
        static_cast<float>(kBedrockOverTalus * math::tan(math::radians(params.talus_deg)) * frame.cell_m);
    const Slopes slopes{frame, land, height_m};
    const Mask steep = make_grid(ctx, frame, [&](int x, int y) -> std::uint8_t {
        if (land(x, y) == 0) return 0;
        const Shed out = slopes.shed_at(x, y, kTakesPart * stands_m);
        return out.x != 0 || out.y != 0 ? 1 : 0;
    });
    const auto is_steep = [&](int x, int y) {
        return y >= 0 && y < frame.height && (frame.wraps || (x >= 0 && x < frame.width)) &&
               steep(frame.column(x), y) != 0;
    };

    std::vector<std::vector<Cell>> bands(band_count(frame.height));
    parallel_rows(ctx, frame.height, [&](int y) {
        const std::uint8_t* own = steep.row(y);
        const std::uint8_t* north = steep.row(frame.row(y - 1));
        const std::uint8_t* south = steep.row(frame.row(y + 1));
        for (int x = 0; x < frame.width; ++x) {
            if (land(x, y) != 0 &&
                (own[x] | own[frame.column(x - 1)] | own[frame.column(x + 1)] | north[x] | south[x]) != 0) {
                bands[y / kBandRows].push_back({x, y, 0.0F});
            }
        }
    });

    const auto sheds = [&](int x, int y) { return is_steep(x, y) ? slopes.shed_at(x, y, stands_m) : Shed{}; };
    for (int pass = 0; pass < params.coarse_passes; ++pass) {
        parallel_for(ctx, band_count(frame.height), [&](int band) {
            for (auto& [x, y, change_m] : bands[band]) {
                change_m = gain(sheds(x, y), sheds(x - 1, y).x, sheds(x + 1, y).x, sheds(x, y - 1).y,
                                sheds(x, y + 1).y);
                if (change_m > 0) change_m = slopes.headroom_m(x, y, change_m);
            }
        });
        parallel_for(ctx, band_count(frame.height), [&](int band) {
            for (const Cell& cell : bands[band]) height_m(cell.x, cell.y) += cell.change_m;
        });
    }
}

}  // namespace thalweg
