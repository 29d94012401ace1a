#include "view/scatter_tiles.hpp"

#include <fmt/core.h>

#include "chunk/lattice.hpp"

namespace thalweg::view {
namespace {

/// Small things are drawn only nearby, so they come in tiles of their own.
enum class Layer { trees, shrubs, boulders, stones };
constexpr std::array<std::string_view, 4> kLayerNames{"trees", "shrubs", "boulders", "stones"};
constexpr std::array<int, 4> kTileSidesM{256, 128, 128, 64};
constexpr float kLeastBoulderM = 1;

/// A size's byte is its square root, which reaches 255 at these.
constexpr float kLargestPlantM = 48;
constexpr float kLargestRockM = 4;

/// One plant or rock. web/src/view/scatter/things.glsl unpacks it.
struct Thing {
    /// The low 24 bits of each are 1024ths of a metre, and so repeat every 16 km.
    std::uint32_t east_and_yaw = 0;
    std::uint32_t south_and_variation = 0;
    /// Sixteenths of a metre above the tile's lowest.
    std::uint16_t above = 0;
    /// A rock has its rise in the top seven bits, as a share of its thickness.
    std::uint8_t kind = 0;
    /// A tile is in this order, so the first of it is what shows from afar.
    std::uint8_t rank = 0;
    /// Of a plant: height, width, and how much of the ground round it is wood. Of a rock, whose rank is its
    /// length from the longest down: breadth, thickness, and the east and south of its `up`.
    std::array<std::uint8_t, 4> form{};
};
static_assert(sizeof(Thing) == 16);

struct Placed {
    Thing thing;
    float height_m = 0;
};

std::uint8_t byte_of(float share) {
    return static_cast<std::uint8_t>(floored(255 * std::clamp(share, 0.0F, 1.0F) + 0.5));
}

std::uint8_t size_byte(float size_m, float largest_m) {
    return byte_of(std::sqrt(size_m / largest_m));
}

Placed placed(Point3 place, float yaw, float variation) {
    const auto word = [](double at_m, double unit) {
        return (static_cast<std::uint32_t>(floored(1024 * at_m)) & 0xffffffU) |
               (static_cast<std::uint32_t>(256 * unit) << 24U);
    };
    return {{.east_and_yaw = word(place.x, yaw / (2 * math::kPi)),
             .south_and_variation = word(place.y, variation)},
            static_cast<float>(place.z)};
}

std::vector<Placed> plants_in(const scatter::Plants& plants, const scatter::Area& area, bool shrubs) {
    std::vector<scatter::Plant> found;
    plants.within(area, shrubs, found);
    std::erase_if(found, [&](const scatter::Plant& plant) { return is_shrub(plant.kind) != shrubs; });
    if (found.empty()) return {};

    constexpr int kLod = 4;
    const auto sample = [](double at_m) { return static_cast<int>(floored(at_m / (1 << kLod) + 0.5)); };
    const int side = sample(area.east_m - area.west_m) + 1;
    const SampleWindow window{sample(area.west_m), sample(area.north_m), side, side};
    std::vector<scatter::Canopy> woods(window.size());
    plants.canopy(window, kLod, woods.data());

    std::vector<Placed> all;
    for (const scatter::Plant& plant : found) {
        const std::uint8_t cover =
            woods[(sample(plant.foot_m.y) - window.y) * side + sample(plant.foot_m.x) - window.x].cover;
        Thing& thing = all.emplace_back(placed(plant.foot_m, plant.yaw, plant.variation)).thing;
        thing.kind = static_cast<std::uint8_t>(plant.kind);
        // Far woods are drawn with fewer trees, but one that stands alone would be missed.
        const float crowded = math::smoothstep(20.0F, 150.0F, static_cast<float>(cover));
        thing.rank = byte_of(crowded * unit_of(scramble(thing.east_and_yaw)));
        thing.form = {size_byte(plant.height_m, kLargestPlantM), size_byte(plant.width_m, kLargestPlantM),
                      cover, 0};
    }
    return all;
}

std::vector<Placed> rocks_in(const scatter::Rocks& rocks, const scatter::Area& area, bool boulders) {
    std::vector<scatter::Rock> found;
    rocks.within(area, boulders ? kLeastBoulderM : 0, found);
    std::vector<Placed> all;
    for (const scatter::Rock& rock : found) {
        const auto [length_m, breadth_m, thickness_m] = rock.size_m;
        if ((length_m >= kLeastBoulderM) != boulders) continue;
        Thing& thing = all.emplace_back(placed(rock.centre_m, rock.yaw, rock.variation)).thing;
        thing.kind = (byte_of(rock.rise_m / thickness_m) & 0xfeU) | static_cast<std::uint8_t>(rock.kind);
        thing.rank = 255 - size_byte(length_m, kLargestRockM);
        thing.form = {size_byte(breadth_m, kLargestRockM), size_byte(thickness_m, kLargestRockM),
                      byte_of(0.5F + 0.5F * rock.up[0]), byte_of(0.5F + 0.5F * rock.up[1])};
    }
    return all;
}

/// Four floats, which are the lowest and highest foot and two zeros, and then the things.
Reply packed(std::vector<Placed> all) {
    std::ranges::stable_sort(all, {}, [](const Placed& each) { return each.thing.rank; });
    float low_m = all.empty() ? 0 : all.front().height_m;
    float high_m = low_m;
    for (const Placed& each : all) {
        low_m = std::min(low_m, each.height_m);
        high_m = std::max(high_m, each.height_m);
    }
    std::vector<Thing> things;
    things.reserve(all.size());
    for (const Placed& each : all) {
        things.push_back(each.thing);
        things.back().above = static_cast<std::uint16_t>(std::min(16 * (each.height_m - low_m), 65535.0F));
    }
    Reply reply;
    reply.append(std::array{low_m, high_m, 0.0F, 0.0F});
    reply.append(things);
    return reply;
}

Reply tile(Session& session, const Footing& footing, const scatter::WarmthAt& warmth, const Query& query) {
    const auto layer = static_cast<Layer>(query.choice("layer", kLayerNames));
    const double side_m = kTileSidesM[static_cast<std::size_t>(layer)];
    const auto most = static_cast<int>(kFarthestM / side_m);
    const Vec2 corner{side_m * query.whole("x", -most, most), side_m * query.whole("y", -most, most)};
    const scatter::Area area{corner.x, corner.y, corner.x + side_m, corner.y + side_m};
    // A copy, so that the world goes on while the tile is made.
    const scatter::Paths paths =
        session.with_environment([](const environment::Environment& now) { return now.paths(); });
    if (layer == Layer::trees || layer == Layer::shrubs)
        return packed(plants_in(scatter::Plants(footing, &paths, warmth), area, layer == Layer::shrubs));
    return packed(rocks_in(scatter::Rocks(footing, &paths), area, layer == Layer::boulders));
}

/// Today's leaves by kind and height, and a name for the paths, which tiles are good for as long as it holds.
Json season(const environment::Environment& environment, Vec2 place) {
    constexpr int kLevels = 24;
    constexpr double kLevelM = 200;
    Json kinds = Json::array();
    for (int kind = 0; kind < scatter::kPlantKinds; ++kind) {
        Json levels = Json::array();
        for (int level = 0; level < kLevels; ++level) {
            const Point3 at{place.x, place.y,
                            environment.footing()->settings().sea_level_m + level * kLevelM};
            const scatter::Leaf leaf =
                environment.leaf_at(static_cast<scatter::PlantKind>(kind), at).value_or(scatter::Leaf{});
            levels.items.push_back(Json::array({leaf.share, leaf.turned}));
        }
        kinds.items.push_back(levels);
    }
    std::uint64_t paths = 0;
    for (const auto& [id, path] : environment.paths().all())
        paths = mix(paths ^ fingerprint(path.points_m)) ^ fingerprint(std::array{path.half_width_m});
    return Json::object({{"leaves", kinds}, {"paths", fmt::format("{:x}", paths)}});
}

}  // namespace

std::optional<Reply> answer_scatter(Session& session, const Footing& footing, const scatter::WarmthAt& warmth,
                                    std::string_view route, const Query& query) {
    if (route == "scatter/tile") return tile(session, footing, warmth, query);
    if (route != "scatter/season") return std::nullopt;
    return json_reply(session.with_environment(
        [place = place_of(query)](const environment::Environment& now) { return season(now, place); }));
}

MapWindow wind_map(const sky::Wind& wind, Point3 focus) {
    constexpr int kSide = 32;
    constexpr double kCellM = 16;
    // Only the height above the ground counts, so the ground is put where nothing stands in the way.
    constexpr double kGroundM = 20'000;
    constexpr double kCrownsM = 10;
    MapWindow map;
    map.name = "wind";
    map.side = kSide;
    map.channels = 2;
    map.cell_m = kCellM;
    map.first = {floored(focus.x / kCellM) - kSide / 2, floored(focus.y / kCellM) - kSide / 2};
    for (std::int64_t y = map.first[1]; y < map.first[1] + kSide; ++y) {
        for (std::int64_t x = map.first[0]; x < map.first[0] + kSide; ++x) {
            const Point3 at{kCellM * static_cast<double>(x), kCellM * static_cast<double>(y),
                            kGroundM + kCrownsM};
            const Point3 speed = wind.at(at, kGroundM).value_or(Point3{});
            map.samples.push_back(static_cast<float>(speed.x));
            map.samples.push_back(static_cast<float>(speed.y));
        }
    }
    return map;
}

}  // namespace thalweg::view
