// A small world in memory, with no symmetry: whatever a target mirrors, turns or rescales will show.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "export/source.hpp"
#include "store/staged_folder.hpp"

namespace thalweg {

/// The kind of folder for a test to hand to a target.
inline constexpr FolderKind kFixtureFolder{"export", "IMPORT.md"};

class ExportFixture : public ExportSource {
public:
    /// Tests may change these. There may be any number of layers.
    ExportFacts settings;
    /// It divides no size that a target is likely to want.
    int band_rows = 37;
    /// Whether it has `instances`.
    bool scattered = false;

    explicit ExportFixture(int width = 301, int height = 201, double cell_m = 4.0) {
        settings.frame = {width, height, cell_m};
        settings.place = {.northing_m = settings.frame.extent_y_m()};
        settings.elevation_m = {-100, 400};
        settings.seed = 7;
        settings.level = "Fixture";
        settings.layers = {"grass", "rock", "sand"};
        const Vec2 pad = at(0.45, 0.2);
        settings.spawn_pad = SpawnPad{pad.x, pad.y, height_m(pad.x, pad.y), 5 * cell_m};
    }

    /// The corners are about 120 m (north-west), 260 (north-east), -40 (south-west, in the sea) and 60.
    double height_m(double x_m, double y_m) const {
        const auto [u, v] = shares(x_m, y_m);
        const double tilt = (120 * (1 - u) + 260 * u) * (1 - v) + (-40 * (1 - u) + 60 * u) * v;
        const double hill = 90 * std::exp(-((u - 0.3) * (u - 0.3) + 2 * (v - 0.25) * (v - 0.25)) / 0.015);
        const double waves = 160 * u * (1 - u) * v * (1 - v) * std::sin(14 * u + 1) * std::cos(9 * v);
        return tilt + hill + waves;
    }

    /// The first layer rules the north-west and the second the north-east. The rest share the south.
    std::vector<std::uint8_t> weights(double x_m, double y_m) const {
        const auto [u, v] = shares(x_m, y_m);
        const int count = static_cast<int>(settings.layers.size());
        std::vector<std::uint8_t> result(count);
        int left = 255;
        for (int layer = count - 1; layer > 0; --layer) {
            const double share =
                layer == 1 ? u * (1 - v) : v * 2 * (layer - 1) / ((count - 1.0) * (count - 2));
            result[layer] = static_cast<std::uint8_t>(255 * share);
            left -= result[layer];
        }
        if (count > 0) result[0] = static_cast<std::uint8_t>(left);
        return result;
    }

    const ExportFacts& facts() const override { return settings; }

    void stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                const TakeBand& take) const override {
        for (int first = 0; first < grid.height; first += band_rows) {
            const int rows = std::min(band_rows, grid.height - first);
            std::vector<float> heights;
            std::vector<std::vector<std::uint8_t>> layers(with_layers ? settings.layers.size() : 0);
            for (int row = first; row < first + rows; ++row) {
                for (int column = 0; column < grid.width; ++column) {
                    const Vec2 place{column * grid.cell_x_m, row * grid.cell_y_m};
                    heights.push_back(static_cast<float>(height_m(place.x, place.y)));
                    if (layers.empty()) continue;
                    const std::vector<std::uint8_t> here = weights(place.x, place.y);
                    for (std::size_t layer = 0; layer < layers.size(); ++layer)
                        layers[layer].push_back(here[layer]);
                }
            }
            take({first, rows, heights, {layers.begin(), layers.end()}});
            ctx.progress(static_cast<double>(first + rows) / grid.height);
        }
    }

    /// An oak of half its full height, and a rock whose length of 2 m points south and which leans east.
    std::vector<Instance> instances(const Context& /*ctx*/) const override {
        if (!scattered) return {};
        const auto foot = [&](float x_m, float y_m) {
            return std::array{x_m, y_m, static_cast<float>(height_m(x_m, y_m))};
        };
        return {
            {.foot_m = foot(900, 100), .size_cm = {720, 720, 1200}, .variation = 64, .kind = 2},
            {.foot_m = foot(300, 500), .size_cm = {200, 150, 80}, .yaw = 16384, .lean = {64, 0}, .kind = 13}};
    }

    /// Two streams that join and run to the sea, a lake with an island, and a build zone.
    ExportVectors vectors() const override {
        ExportVectors result;
        result.waters.reaches = {reach(0, {0.55, 0.6}, {0.2, 0.9}), reach(1, {0.9, 0.15}, {0.55, 0.6}),
                                 reach(2, {0.6, 0.1}, {0.55, 0.6})};
        Ring island = box({0.78, 0.74}, {0.82, 0.78});
        std::ranges::reverse(island);
        const Polygon shore{{box({0.7, 0.68}, {0.9, 0.85}), island}};
        const Vec2 middle = at(0.8, 0.76);
        result.waters.lakes = {{.level_m = whole_cm(height_m(middle.x, middle.y) + 2),
                                .area_m2 = std::round(area_m2(shore)),
                                .depth_m = 6,
                                .shore = shore}};
        const Polygon outline{
            {{at(0.08, 0.4), at(0.1, 0.56), at(0.27, 0.55), at(0.18, 0.48), at(0.22, 0.42)}}};
        const Vec2 inside = at(0.14, 0.48);
        result.build_zones = {{outline, std::round(area_m2(outline)), 3.5, height_m(inside.x, inside.y)}};
        return result;
    }

private:
    std::array<double, 2> shares(double x_m, double y_m) const {
        return {std::clamp(x_m / settings.frame.extent_x_m(), 0.0, 1.0),
                std::clamp(y_m / settings.frame.extent_y_m(), 0.0, 1.0)};
    }
    Vec2 at(double u, double v) const {
        return whole_cm(Vec2{u * settings.frame.extent_x_m(), v * settings.frame.extent_y_m()});
    }
    /// Anticlockwise on the map.
    Ring box(Vec2 from, Vec2 to) const {
        return {at(from.x, from.y), at(from.x, to.y), at(to.x, to.y), at(to.x, from.y)};
    }

    /// Reach 0 is the trunk.
    Reach reach(int id, Vec2 from, Vec2 to) const {
        constexpr int kSteps = 24;
        const bool trunk = id == 0;
        Reach result{.id = id,
                     .downstream = trunk ? kNoId : 0,
                     .ends = trunk ? ReachEnd::sea : ReachEnd::river,
                     .order = trunk ? 2 : 1,
                     .drainage_km2 = trunk ? 0.6 : 0.2,
                     .discharge_m3_s = trunk ? 3.0 : 1.0,
                     .width_m = trunk ? 12.0 : 6.0,
                     .depth_m = 1};
        double bed_m = settings.elevation_m.hi;
        for (int step = 0; step <= kSteps; ++step) {
            const double along = static_cast<double>(step) / kSteps;
            const Vec2 share = from * (1 - along) + to * along;
            const Vec2 place = at(share.x + 0.08 * along * (1 - along) * std::sin(9 * along), share.y);
            bed_m = std::min(bed_m, whole_cm(height_m(place.x, place.y) - 0.5));
            result.points.push_back({place, bed_m, whole_cm(result.width_m * (0.5 + along / 2)), 1});
        }
        return result;
    }
};

}  // namespace thalweg
