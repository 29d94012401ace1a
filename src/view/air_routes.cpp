#include "view/air_routes.hpp"

#include <cmath>

#include "chunk/footing.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "sky/sky.hpp"

namespace thalweg::view {
namespace {

constexpr int kValleyStride = 4;
/// A valley's floor is the lowest ground within about this distance.
constexpr double kValleyReachM = 500;

Reply cloud_reply() {
    using Tiles = sky::CloudTiles;
    const Tiles& tiles = sky::cloud_tiles();
    Reply reply;
    reply.append(std::array<float, 7>{Tiles::kMapSide, Tiles::kBaseSide, Tiles::kDetailSide, Tiles::kMapM,
                                      Tiles::kBaseM, Tiles::kDetailM, sky::kCloudPeriodM});
    for (std::size_t i = 0; i < tiles.cells.size(); ++i)
        reply.append(std::array{tiles.cells[i], tiles.towers[i]});
    reply.append(tiles.base);
    reply.append(tiles.detail);
    return reply;
}

/// One less the mean sine of the horizon. Opposite horizons are taken together, so
/// that an even slope is wholly open: the surface's own normal accounts for that.
Grid<float> open_sky(const Context& ctx, const Frame& frame, const Grid<float>& heights) {
    constexpr std::array<std::array<int, 2>, 4> kWays{{{1, 0}, {1, 1}, {0, 1}, {-1, 1}}};
    const int side = frame.width;
    Grid<float> open(frame, 1.0F);
    parallel_rows(ctx, side, [&](int y) {
        const float* here = heights.row(y);
        std::vector<float> slopes(2 * static_cast<std::size_t>(side));
        const auto raise = [&](int dx, int dy, float* horizon) {
            const float* there = heights.row(frame.row(y + dy));
            const auto per_m = static_cast<float>(1 / (frame.cell_m * std::sqrt(dx * dx + dy * dy)));
            const int end = std::min(side, side - dx);
            for (int x = std::max(0, -dx); x < end; ++x)
                horizon[x] = std::max(horizon[x], (there[x + dx] - here[x]) * per_m);
        };
        for (const auto [dx, dy] : kWays) {
            std::ranges::fill(slopes, -10.0F);
            for (int reach = 1; reach <= 64; reach *= 2) {
                raise(dx * reach, dy * reach, slopes.data());
                raise(-dx * reach, -dy * reach, slopes.data() + side);
            }
            float* out = open.row(y);
            for (int x = 0; x < side; ++x) {
                const float wall = std::max(0.5F * (slopes[x] + slopes[side + x]), 0.0F);
                out[x] -= 0.25F * wall / std::sqrt(1 + wall * wall);
            }
        }
    });
    return open;
}

Reply relief_reply(const Context& ctx, const Footing& footing, const Query& query) {
    constexpr int kFarthest = 1 << 22;
    const int side = query.whole("side", 64, 1024) / kValleyStride * kValleyStride;
    const int lod = query.whole("lod", 2, 8);
    const int x = query.whole("x", -kFarthest, kFarthest);
    const int y = query.whole("y", -kFarthest, kFarthest);
    const Frame frame{side, side, 1.0 * (1 << lod)};

    Grid<float> heights(frame);
    parallel_bands(
        ctx, side,
        [&](int first, int end) {
            footing.read_heights({x, y + first, side, end - first}, lod, heights.row(first), side);
        },
        128);
    const auto sea_m = static_cast<float>(footing.settings().sea_level_m);
    for (float& height : heights) height = std::max(height, sea_m);

    const Frame coarse{side / kValleyStride, side / kValleyStride, frame.cell_m * kValleyStride};
    const Grid<float> ground = make_grid(ctx, coarse, [&](int column, int row) {
        return heights(kValleyStride * column + kValleyStride / 2, kValleyStride * row + kValleyStride / 2);
    });
    const Grid<float> lowest =
        sliding_min(ctx, coarse, ground, static_cast<int>(kValleyReachM / coarse.cell_m));
    const Grid<float> floors = gaussian_blur(ctx, coarse, lowest, kValleyReachM);
    const Grid<float> means = gaussian_blur(ctx, coarse, ground, 1.4 * kValleyReachM);

    Reply reply;
    reply.append(heights);
    reply.append(open_sky(ctx, frame, heights));
    for (std::size_t i = 0; i < floors.size(); ++i) reply.append(std::array{floors[i], means[i]});
    return reply;
}

/// The mean of Eddington's transmittance over columns that keep their places in the cloud, so it holds still.
double diffuse_share(const sky::CloudShape& shape) {
    constexpr int kAcross = 9;
    constexpr int kLayers = 12;
    constexpr double kTwoSkins = 6.66;
    constexpr double kApartM = 0.97 * sky::CloudTiles::kMapM / kAcross;
    const sky::CloudField field{shape, {}, 0};
    const double layer_m = shape.thickness_m / kLayers;
    double sum = 0;
    for (int row = 0; row < kAcross; ++row) {
        for (int column = 0; column < kAcross; ++column) {
            double depth = 0;
            for (int layer = 0; layer < kLayers; ++layer) {
                const Point3 point{column * kApartM, row * kApartM, shape.base_m + (layer + 0.5) * layer_m};
                depth += sky::cloud_density(field, point, 0) * shape.extinction * layer_m;
            }
            sum += kTwoSkins / (depth + kTwoSkins);
        }
    }
    return sum / (kAcross * kAcross);
}

/// Where the tallest envelope ends, so that the page marches through no empty air above it.
double top_m(const sky::CloudShape& shape) {
    const double tallest = shape.lift + shape.cells + shape.towers + shape.anvil;
    return shape.base_m + shape.thickness_m * std::clamp(tallest / (shape.taper + 1e-3), 0.1, 1.0);
}

Json clouds_of(const sky::CloudField& field) {
    const sky::CloudShape& shape = field.shape;
    return Json::object({{"base_m", shape.base_m},
                         {"thickness_m", shape.thickness_m},
                         {"lift", shape.lift},
                         {"cells", shape.cells},
                         {"towers", shape.towers},
                         {"taper", shape.taper},
                         {"anvil", shape.anvil},
                         {"billow", shape.billow},
                         {"detail", shape.detail},
                         {"detail_zero", shape.detail_zero},
                         {"base_fade", shape.base_fade},
                         {"ragged", shape.ragged},
                         {"extinction", shape.extinction},
                         {"top_m", top_m(shape)},
                         {"diffuse", diffuse_share(shape)},
                         {"drift_m", Json::array({field.drift_m.x, field.drift_m.y})},
                         {"boil_m", field.boil_m}});
}

}  // namespace

Json air_state(const sky::Sky& sky) {
    const sky::Fog fog = sky.fog();
    return Json::object({{"clouds", clouds_of(sky.clouds().value_or(sky::CloudField{}))},
                         {"fog", Json::object({{"haze_per_m", fog.haze_per_m},
                                               {"ground_per_m", fog.ground_per_m},
                                               {"floor_m", fog.floor_m}})},
                         {"sidereal_deg", sky.heavens().sidereal_deg}});
}

std::optional<Reply> answer_air(const Context& ctx, const Footing& footing, std::string_view route,
                                const Query& query) {
    if (route == "air/clouds") return cloud_reply();
    if (route == "air/relief") return relief_reply(ctx, footing, query);
    return std::nullopt;
}

}  // namespace thalweg::view
