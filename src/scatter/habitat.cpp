#include "scatter/habitat.hpp"

#include <numeric>

#include "chunk/lattice.hpp"

namespace thalweg::scatter {
namespace {

using enum PlantKind;

/// How far from its bank a river waters the ground, at most.
constexpr float kWateredM = 60;

float share_of(std::uint8_t byte) {
    return static_cast<float>(byte) / 255;
}

}  // namespace

std::vector<float> beyond_rivers_m(const Footing& footing, const SampleWindow& window, int lod) {
    constexpr int kCoarsestLod = 6;
    std::vector<float> beyond_m(window.size(), kWateredM);
    if (lod > kCoarsestLod) return beyond_m;
    const double cell_m = 1 << lod;
    const Frame& base = footing.settings().base;
    const Area area{window.x * cell_m, window.y * cell_m, (window.end_x() - 1) * cell_m,
                    (window.end_y() - 1) * cell_m};
    std::vector<RiverNode> nodes;

    // A tile's rivers water only its own samples, so that no sample depends on the window.
    const auto water = [&](int tile_x, int tile_y, double shift_m) {
        footing.rivers(tile_x, tile_y, nodes);
        const Vec2 corner{shift_m + tile_x * kRiverTileM, 1.0 * tile_y * kRiverTileM};
        const double tile_width_m = std::min<double>(kRiverTileM, base.extent_x_m() - tile_x * kRiverTileM);
        const auto sample = [&](double origin_m, double at_m, double most_m, int first, int end) {
            const double at = std::ceil((origin_m + std::clamp(at_m, 0.0, most_m)) / cell_m);
            return static_cast<int>(std::clamp<double>(at, first, end));
        };
        for (std::size_t n = 0; n + 1 < nodes.size(); ++n) {
            if (nodes[n].joined == 0) continue;
            const Vec2 from{nodes[n].x_m, nodes[n].y_m};
            const Vec2 to{nodes[n + 1].x_m, nodes[n + 1].y_m};
            const double half_m = std::max(nodes[n].half_width_m, 0.0F);
            const double reach_m = half_m + kWateredM;
            if (!std::isfinite(reach_m + from.dot(to))) continue;
            const auto column = [&](double x_m) {
                return sample(corner.x, x_m, tile_width_m, window.x, window.end_x());
            };
            const auto row = [&](double y_m) {
                return sample(corner.y, y_m, kRiverTileM, window.y, window.end_y());
            };
            const int west = column(std::min(from.x, to.x) - reach_m);
            const int east = column(std::max(from.x, to.x) + reach_m);
            if (west == east) continue;
            const int south = row(std::max(from.y, to.y) + reach_m);
            const double strip_m = half_m + std::min(5 + 11 * std::sqrt(half_m), 0.6 * kWateredM);
            const Vec2 along = to - from;
            const double per_length2 = 1 / std::max(along.dot(along), 1e-6);
            for (int y = row(std::min(from.y, to.y) - reach_m); y < south; ++y) {
                for (int x = west; x < east; ++x) {
                    const Vec2 off = Vec2{x * cell_m, y * cell_m} - corner - from;
                    const double t = std::clamp(off.dot(along) * per_length2, 0.0, 1.0);
                    float& least_m = beyond_m[(y - window.y) * window.width + x - window.x];
                    least_m = std::min(least_m, static_cast<float>((off - along * t).length() - strip_m));
                }
            }
        }
    };
    const auto tile_at = [](double at_m, double extent_m) {
        return static_cast<int>(std::clamp(at_m, 0.0, extent_m) / kRiverTileM);
    };
    const auto turn_at = [&](double x_m) { return base.wraps ? floored(x_m / base.period_m()) : 0; };
    for (std::int64_t turn = turn_at(area.west_m); turn <= turn_at(area.east_m); ++turn) {
        const double shift_m = static_cast<double>(turn) * base.period_m();
        for (int y = tile_at(area.north_m, base.extent_y_m()); y <= tile_at(area.south_m, base.extent_y_m());
             ++y) {
            const int last = tile_at(area.east_m - shift_m, base.extent_x_m());
            for (int x = tile_at(area.west_m - shift_m, base.extent_x_m()); x <= last; ++x)
                water(x, y, shift_m);
        }
    }
    return beyond_m;
}

Habitat::Habitat(const Land& land) {
    const Site& site = land.site;
    const float slope = 0.01F * static_cast<float>(site.slope);
    const float hollow = std::clamp(0.01F * static_cast<float>(site.hollow), -0.1F, 0.1F);
    // As for turf, slopes that face south are the sunny ones.
    const float sunny = std::clamp(0.02F * static_cast<float>(site.fall_y), -0.5F, 0.5F);
    const float sea_m = static_cast<float>(site.sea) / Site::kSeaSteps;
    const float aridity = share_of(site.aridity);
    // Where water is short, shade and hollows decide.
    const float thirst = aridity * std::max(1 + 0.9F * sunny - 5 * hollow, 0.3F);
    const float dry = step(0.03F, 0.3F, thirst);
    const float desert = step(0.55F, 0.95F, aridity);
    // Woods climb highest in sheltered gullies.
    const float spare_c = land.spare_c + 7 * hollow + 0.4F * land.edges - 20 * share_of(site.snow);
    const float beyond_water_m = std::min(land.beyond_river_m, static_cast<float>(site.lake_m) - 14);
    const float waterside = step(12, -4, beyond_water_m);

    // The layer forest_floor lies where the same noise is under these values, and so these woods stand on it.
    wood = (land.has_climate ? 0.79F : 0.21F) - land.woods + 0.2F * land.edges + 1.5F * hollow;
    if (!land.has_climate) wood -= 1.5F * step(0.075F, 0.03F, slope);
    wood = std::min({wood, 1.2F, 0.5F * (1.55F - land.glades)});
    wood -=
        6 * thirst + 1.5F * step(11, 4, land.above_sea_m) + 1.2F * step(0.4F, 0.6F, share_of(site.wetness));
    // Gallery woods, which pasture and floods break up. In dry land they are all the wood there is.
    const float gallery = std::min(-beyond_water_m / 25 + 0.15F * land.edges,
                                   0.4F * (0.5F + 0.8F * dry - land.age) - 2 * step(0.25F, 0.6F, slope));
    // Groves of palms stand behind tropical shores, on ground too low for other woods.
    const float strand = std::min((110 - sea_m) / 60 + 0.2F * land.edges, 0.4F * (0.8F - land.age)) -
                         6 * thirst - 4 * step(16, 9, land.warmth.winter_c);
    wood = std::max({wood, gallery, strand, -1.5F});
    wood = std::min({wood, 0.3F * (spare_c - 0.4F), (sea_m - 30) / 40});

    const float clumps = step(-0.3F, 1.6F, land.edges - 0.4F * land.glades);
    const float fringe = math::bump((wood + 0.1F) / 0.35F);
    const float savanna = dry * (1 - 0.8F * desert);
    lone = (0.0006F + 0.006F * clumps * clumps + 0.03F * fringe) * (1 - dry) +
           savanna * (0.004F + 0.035F * clumps) * (1 + 6 * hollow);
    lone *= step(-0.3F, 1, spare_c);
    vigour = (0.3F + 0.7F * step(-0.5F, 4, spare_c)) * (1 - 0.3F * aridity * (1 - waterside)) *
             (0.7F + 0.35F * step(-1.8F, 0.6F, land.age + 0.4F * land.conifers)) *
             (0.8F + 0.2F * step(0, 0.4F, std::abs(wood)));
    rootable = sea_m > 0 && site.lake_m > 0 && land.above_sea_m > 0 ? step(0.9F, 0.6F, slope) : 0;

    const float summer_c = std::min(land.warmth.summer_c, kTreeLineC + 2 * spare_c);
    const float winter_c = land.warmth.winter_c;
    const float tropical = step(9, 16, winter_c + land.conifers);
    const float frostless = step(3, 9, winter_c);
    const float temperate = (1 - tropical) * (1 - frostless * dry);
    const float conifer =
        std::max(step(18, 14.5F, summer_c + 1.5F * land.conifers + 2 * sunny), step(-8, -18, winter_c));
    const float piney = step(0, 1, 0.7F * land.pines + 1.2F * sunny - 5 * hollow + 1.5F * dry);
    const float pioneer =
        0.02F + 1.5F * step(-1.2F, -1.9F, land.pines) + 0.2F * fringe + 0.4F * share_of(site.wetness);
    const auto of = [&](PlantKind kind) -> float& { return mix[static_cast<int>(kind)]; };
    of(spruce) = temperate * (conifer + 0.02F) * (1 - piney);
    of(pine) = temperate * (0.35F + 0.65F * conifer) * (piney + 0.03F);
    of(oak) = temperate * (1 - conifer) * (1 - 0.5F * piney);
    of(birch) =
        temperate * step(24, 18, summer_c) * (pioneer + 1.5F * waterside) * (1 - dry * (1 - waterside));
    of(willow) = (1 - tropical) * (1 - 0.8F * frostless * dry) * step(11, 15, summer_c) * 4 * waterside;
    of(rainforest) = tropical * (1 - dry * (1 - 0.5F * waterside * (1 - desert)));
    of(palm) = step(6, 12, winter_c) *
               ((1 - dry) * (0.08F + 3 * step(110, 40, sea_m)) + waterside * (0.3F + 3 * desert));
    of(acacia) = frostless * dry * (1 - 0.8F * desert);
    of(cactus) = step(0, 6, winter_c) * desert * (1 - waterside);

    const float alive = step(-2.5F, -0.5F, spare_c);
    of(shrub) = alive * (1 - dry * (1 - waterside)) *
                (0.003F + 0.05F * clumps * clumps + 0.22F * fringe + 0.05F * stand_of(wood));
    of(scrub) = alive * dry * (1 - 0.8F * desert) * (0.06F + 0.2F * clumps + 0.3F * waterside);
    of(krummholz) = (1 - dry) * math::bump((spare_c + 0.1F) / 1.4F) * (0.06F + 0.5F * clumps);

    const auto to_shares = [](std::span<float> weights) {
        const float sum = std::accumulate(weights.begin(), weights.end(), 0.0F);
        for (float& weight : weights) weight /= std::max(sum, 1e-9F);
        return sum;
    };
    to_shares(std::span(mix).first(kTreeKinds));
    shrubs = to_shares(std::span(mix).subspan(kTreeKinds));
}

}  // namespace thalweg::scatter
