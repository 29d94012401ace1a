#include "view/frame_maps.hpp"

#include <fmt/core.h>

#include "view/frame_state.hpp"
#include "view/scatter_tiles.hpp"

namespace thalweg::view {
namespace {

using environment::GroundLayer;
using environment::GroundMaps;

std::size_t count_of(const MapWindow& map) {
    return static_cast<std::size_t>(map.side) * map.side;
}

MapWindow ground_map(const GroundMaps& ground, std::string name, std::initializer_list<GroundLayer> layers) {
    const SampleWindow cells = ground.window();
    MapWindow map{std::move(name),
                  cells.width,
                  static_cast<int>(layers.size()),
                  GroundMaps::kCellM,
                  {GroundMaps::kFirstCellM, GroundMaps::kFirstCellM},
                  {cells.x, cells.y},
                  0,
                  {}};
    map.samples.resize(cells.size() * layers.size());
    std::vector<float> plane(cells.size());
    std::size_t channel = 0;
    for (const GroundLayer layer : layers) {
        ground.read(layer, cells, plane.data(), cells.width);
        for (std::size_t i = 0; i < plane.size(); ++i)
            map.samples[i * layers.size() + channel] = std::isnan(plane[i]) ? 0 : plane[i];
        ++channel;
    }
    return map;
}

/// The tops of the blockers as far out as rain is drawn.
MapWindow shelter_map(const environment::Shelter& shelter, Point3 focus) {
    constexpr int kSide = 256;
    constexpr double kCellM = environment::Shelter::kCellM;
    const Vec2 first{std::round(focus.x / kCellM) - kSide / 2.0, std::round(focus.y / kCellM) - kSide / 2.0};
    MapWindow map{"shelter",
                  kSide,
                  1,
                  kCellM,
                  {},
                  {static_cast<std::int64_t>(first.x), static_cast<std::int64_t>(first.y)},
                  16 * std::round(focus.z / 16),
                  {}};
    map.samples.resize(count_of(map));
    shelter.read_tops(first * kCellM, kSide, map.samples);
    for (float& top_m : map.samples) top_m -= static_cast<float>(map.bias);
    return map;
}

MapWindow wave_map(const environment::CascadeView& cascade, int number) {
    const Vec2 first{std::floor(cascade.origin.x / cascade.texel_m + 0.25),
                     std::floor(cascade.origin.y / cascade.texel_m + 0.25)};
    MapWindow map{fmt::format("wave{}", number),
                  cascade.side,
                  2,
                  cascade.texel_m,
                  cascade.origin - first * cascade.texel_m,
                  {static_cast<std::int64_t>(first.x), static_cast<std::int64_t>(first.y)},
                  0,
                  {}};
    map.samples.reserve(2 * count_of(map));
    for (int y = 0; y < cascade.side; ++y) {
        for (int x = 0; x < cascade.side; ++x) {
            map.samples.push_back(cascade.height_m[y * cascade.stride + x]);
            map.samples.push_back(cascade.foam[y * cascade.stride + x]);
        }
    }
    return map;
}

}  // namespace

std::vector<MapWindow> FrameMaps::read(const environment::Environment& environment, bool all) {
    if (all) {
        slow_.clear();
        if (const GroundMaps* ground = environment.ground();
            ground != nullptr && ground->window().size() > 0) {
            slow_.push_back(ground_map(*ground, "ground",
                                       {GroundLayer::snow_depth, GroundLayer::wetness,
                                        GroundLayer::added_depth, GroundLayer::puddle}));
            slow_.push_back(ground_map(*ground, "flow", {GroundLayer::velocity_x, GroundLayer::velocity_y}));
        }
        if (environment.shelter().size() > 0)
            slow_.push_back(shelter_map(environment.shelter(), environment.sky().focus()));
    }
    // Until they are read again, only their heads go.
    std::vector<MapWindow> windows;
    for (MapWindow& slow : slow_) {
        std::vector<float> samples = std::exchange(slow.samples, {});
        windows.push_back(slow);
        windows.back().samples = std::move(samples);
    }

    if (const environment::Trails* trails = environment.trails();
        trails != nullptr && trails->marked_tiles() > 0) {
        const SampleWindow texels = trails->window();
        MapWindow map{"trail", texels.width, 1, trails->settings().texel_m, {}, {texels.x, texels.y}, 0, {}};
        if (std::exchange(trails_revision_, trails->revision()) != trails->revision() || all) {
            map.samples.resize(texels.size());
            trails->read(texels, map.samples.data(), texels.width);
        }
        windows.push_back(std::move(map));
    }
    for (int number = 0; number < environment::Waves::kCascades && environment.waves() != nullptr; ++number) {
        const environment::CascadeView cascade = environment.waves()->cascade(number);
        if (!cascade.idle) windows.push_back(wave_map(cascade, number));
    }
    if (const sky::Wind* wind = environment.sky().wind())
        windows.push_back(wind_map(*wind, environment.sky().focus()));
    return windows;
}

Json FrameMaps::encode(const std::vector<MapWindow>& windows, std::string& halves) {
    Json heads = Json::array();
    for (const MapWindow& map : windows) {
        Json rectangles = Json::array();
        for (const Rectangle& changed : feeds_[map.name].changes(map, halves))
            rectangles.items.push_back(Json::array({changed[0], changed[1], changed[2], changed[3]}));
        heads.items.push_back(Json::object({{"name", map.name},
                                            {"side", map.side},
                                            {"channels", map.channels},
                                            {"cell_m", map.cell_m},
                                            {"zero_m", to_json(map.zero_m)},
                                            {"first", Json::array({map.first[0], map.first[1]})},
                                            {"bias", map.bias},
                                            {"rectangles", rectangles}}));
    }
    return heads;
}

}  // namespace thalweg::view
