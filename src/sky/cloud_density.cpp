#include "sky/cloud_density.hpp"

#include <algorithm>

namespace thalweg::sky {
namespace {

float saturate(float x) {
    return std::clamp(x, 0.0F, 1.0F);
}

/// The two lines of texels on either side of a place, as a GPU finds them: a texel's value stands at its
/// centre.
template <int Side>
struct Between {
    std::int64_t first;
    std::int64_t second;
    float share;

    explicit Between(double tiles) {
        const double texels = tiles * Side - 0.5;
        auto low = static_cast<std::int64_t>(texels);
        low -= texels < static_cast<double>(low) ? 1 : 0;
        first = low & (Side - 1);
        second = (low + 1) & (Side - 1);
        share = static_cast<float>(texels - static_cast<double>(low));
    }
};

template <int Side>
float sample_layer(const std::uint8_t* layer, const Between<Side>& x, const Between<Side>& y) {
    const auto along = [&](std::int64_t row) {
        return math::lerp<float>(layer[row * Side + x.first], layer[row * Side + x.second], x.share);
    };
    return math::lerp(along(y.first), along(y.second), y.share) * (1.0F / 255);
}

/// `at` is in tiles.
template <int Side>
float sample_cube(const std::vector<std::uint8_t>& cube, Point3 at) {
    const Between<Side> x(at.x);
    const Between<Side> y(at.y);
    const Between<Side> z(at.z);
    return math::lerp(sample_layer(&cube[z.first * Side * Side], x, y),
                      sample_layer(&cube[z.second * Side * Side], x, y), z.share);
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
    // Billows eat into the rims, and further into the low cells of a crowded sky.
    const double eaten =
        0.13 + 0.14 * math::smoothstep(0.45, 0.8, cover) - 1.2 * math::smoothstep(0.02, 0.0, cover);
    // No crease goes right through a closed deck.
    const double sealed = math::smoothstep(0.85, 1.0, cover);
    shape.billow -= static_cast<float>(sealed) * std::max(shape.billow - 0.7F, 0.0F);
    shape.lift += static_cast<float>(eaten + sealed * (0.85 + 0.04 * shape.taper) - shape.cells * level);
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
    const Between<Tiles::kMapSide> column(at.x / Tiles::kMapM);
    const Between<Tiles::kMapSide> row(at.y / Tiles::kMapM);
    const float cells = sample_layer(tiles.cells.data(), column, row);
    const float towers = sample_layer(tiles.towers.data(), column, row);
    const float profile = shape.lift - shape.taper * h + shape.anvil * math::smoothstep(0.62F, 0.85F, h);
    const float cap = 1 - math::smoothstep(0.8F, 1.0F, h);
    const float envelope = saturate(profile + shape.cells * cells + shape.towers * towers) * cap;
    if (envelope <= 0) return 0;

    const float base = sample_cube<Tiles::kBaseSide>(tiles.base, at * (1 / Tiles::kBaseM));
    float detail = 0.5F;
    if (sharpness > 0) {
        const Point3 fine = at * (1 / Tiles::kDetailM);
        detail = math::lerp(0.5F, sample_cube<Tiles::kDetailSide>(tiles.detail, fine), sharpness);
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
