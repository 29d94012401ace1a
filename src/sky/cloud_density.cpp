#include "sky/cloud_density.hpp"

#include <algorithm>

namespace thalweg::sky {
namespace {

float saturate(float x) {
    return std::clamp(x, 0.0F, 1.0F);
}

/// As a GPU samples it: `at` is in tiles, and a texel's value stands at its centre.
float sample(const std::vector<std::uint8_t>& tile, int side, int layers, Point3 at) {
    const Point3 texel = at * side - Point3{0.5, 0.5, 0.5};
    const Point3 low{std::floor(texel.x), std::floor(texel.y), std::floor(texel.z)};
    const auto index = [](double line, int count) { return static_cast<std::int64_t>(line) & (count - 1); };
    const auto along = [&](int dy, int dz) {
        const std::uint8_t* row = &tile[(index(low.z + dz, layers) * side + index(low.y + dy, side)) * side];
        return math::lerp<double>(row[index(low.x, side)], row[index(low.x + 1, side)], texel.x - low.x);
    };
    const auto level = [&](int dz) { return math::lerp(along(0, dz), along(1, dz), texel.y - low.y); };
    return static_cast<float>((layers > 1 ? math::lerp(level(0), level(1), texel.z - low.z) : level(0)) /
                              255);
}

/// By `CloudType`. Here `base_m` is above the ground, and `lift` is the envelope at the rim of a shadow.
constexpr std::array<CloudShape, 5> kTypes{{
    // base  thick  lift  cells towers taper anvil billow detail zero  fade   ragged extinction
    {1500, 2500, 0.46F, 4.2F, 0, 4.4F, 0, 1, 0.36F, 0.5F, 0.02F, 0.012F, 0.045F},
    {700, 700, 0.42F, 1.6F, 0.3F, 0.9F, 0, 0.6F, 0.15F, 1, 0.18F, 0.3F, 0.04F},
    {600, 2600, 0.42F, 1.6F, 0.6F, 1.3F, 0, 0.7F, 0.2F, 1, 0.07F, 0.16F, 0.025F},
    {900, 8000, 0.46F, 3.5F, 9, 11, 3.5F, 1, 0.3F, 0.6F, 0.012F, 0.05F, 0.04F},
    {3400, 500, 0.3F, 1.6F, 0, 0.5F, 0, 0.8F, 0.3F, 1, 0.3F, 0.2F, 0.002F},
}};

}  // namespace

CloudShape cloud_shape(double cover, const std::array<double, 5>& shares, double ground_m) {
    cover = std::clamp(cover, 0.0, 1.0);
    CloudShape shape;
    for (float CloudShape::*member : kCloudShapeNumbers) {
        double sum = 0;
        for (std::size_t type = 0; type < kTypes.size(); ++type) sum += shares[type] * kTypes[type].*member;
        shape.*member = static_cast<float>(sum);
    }
    shape.base_m += static_cast<float>(ground_m);

    // The gaps between cells close as the fourth power of the cover.
    const double closed = math::square(cover * cover);
    shape.cells *= static_cast<float>(1 - 0.45 * closed);
    shape.towers *= static_cast<float>(closed);

    // The rim of the shadows goes to the level that leaves `cover` of the map above it.
    const auto& levels = cloud_tiles().cell_levels;
    const double rank = (1 - cover) * static_cast<double>(levels.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(rank), levels.size() - 2);
    const double level =
        math::lerp<double>(levels[below], levels[below + 1], rank - static_cast<double>(below));
    const double sealed = 0.7 * math::smoothstep(0.85, 1.0, cover) - math::smoothstep(0.02, 0.0, cover);
    shape.lift += static_cast<float>(sealed - shape.cells * level);
    return shape;
}

// The viewer's shader and `march_row` of cloud_shadow.cpp follow this line for line.
float cloud_density(const CloudField& field, Point3 point, float sharpness) {
    using Tiles = CloudTiles;
    const Tiles& tiles = cloud_tiles();
    const CloudShape& shape = field.shape;
    const auto h = static_cast<float>((point.z - shape.base_m) / shape.thickness_m);
    if (h <= 0 || h >= 1) return 0;

    const Point3 at{point.x - field.drift_m.x, point.y - field.drift_m.y,
                    point.z - shape.base_m - field.boil_m};
    const float cells = sample(tiles.cells, Tiles::kMapSide, 1, at * (1 / Tiles::kMapM));
    const float towers = sample(tiles.towers, Tiles::kMapSide, 1, at * (1 / Tiles::kMapM));
    const float profile = shape.lift - shape.taper * h + shape.anvil * math::smoothstep(0.62F, 0.85F, h);
    const float cap = 1 - math::smoothstep(0.8F, 1.0F, h);
    const float envelope = saturate(profile + shape.cells * cells + shape.towers * towers) * cap;
    if (envelope <= 0) return 0;

    const float base = sample(tiles.base, Tiles::kBaseSide, Tiles::kBaseSide, at * (1 / Tiles::kBaseM));
    float detail = 0.5F;
    if (sharpness > 0) {
        const Point3 fine = at * (1 / Tiles::kDetailM);
        detail =
            math::lerp(0.5F, sample(tiles.detail, Tiles::kDetailSide, Tiles::kDetailSide, fine), sharpness);
    }
    const float noise = 1 - shape.billow * (1 - base) + shape.detail * (detail - shape.detail_zero);
    const float body = std::sqrt(saturate((noise - (1 - envelope)) / envelope));
    return body * math::smoothstep(0.0F, shape.base_fade, h - shape.ragged * (1 - base));
}

double cloud_opacity(const CloudField& field, Point3 point) {
    const CloudShape& shape = field.shape;
    const double h = std::max((point.z - shape.base_m) / shape.thickness_m, 0.0);
    // Clouds are widest just above their bases.
    const double low = std::min<double>(shape.base_fade + shape.ragged / 2, 0.5);
    const double widest = std::max(h, low);
    const double density =
        cloud_density(field, {point.x, point.y, shape.base_m + widest * shape.thickness_m}, 0);
    const double deep = std::min(density / std::max<double>(shape.taper, 1), 1 - widest);
    return 1 - math::exp(-density * deep * shape.thickness_m * shape.extinction);
}

}  // namespace thalweg::sky
