// The clouds' density, which the shadows here and the viewer's shader both evaluate. It is an envelope of
// convective cells that billowy noise erodes (Schneider & Vos 2015; Schneider 2022).
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/point3.hpp"

namespace thalweg::sky {

/// Textures of 8 bits that repeat along every axis, x fastest, then y (south), then z (up). They are sampled
/// as GL_LINEAR with GL_REPEAT samples them, at position / size in metres.
struct CloudTiles {
    static constexpr int kMapSide = 512;
    static constexpr int kBaseSide = 128;
    static constexpr int kDetailSide = 64;
    static constexpr double kMapM = 32768;
    static constexpr double kBaseM = 4096;
    static constexpr double kDetailM = 640;

    /// 2D. Domes of many sizes, each a convective cell.
    std::vector<std::uint8_t> cells;
    /// 2D. A few broad domes, where storms tower and decks thicken.
    std::vector<std::uint8_t> towers;
    /// 3D Worley billows, with a mean of 0.5.
    std::vector<std::uint8_t> base;
    std::vector<std::uint8_t> detail;
    /// The value of `cells` that each 64th of the map lies under.
    std::array<float, 65> cell_levels{};
};

/// The same for every world, whose seed only shifts them. The first call bakes them.
const CloudTiles& cloud_tiles();

/// The uniforms of the formula. Types blend by blending these. `h` runs from 0 at the base to 1 at the top.
struct CloudShape {
    /// An absolute height.
    float base_m = 0;
    float thickness_m = 1;
    /// The envelope at the base is `lift + cells * map.cells + towers * map.towers`.
    float lift = -1;
    float cells = 0;
    float towers = 0;
    /// What the envelope loses from base to top, and what it regains near the top.
    float taper = 0;
    float anvil = 0;
    /// How much of the base noise and of the detail erodes it.
    float billow = 1;
    float detail = 0;
    /// The detail that changes nothing: 0.5 in cumulus, and 1 in stratus, where it only subtracts.
    float detail_zero = 0.5F;
    /// In `h`: the depth over which the base fades in, and how far the noise lifts it.
    float base_fade = 0.05F;
    float ragged = 0;
    /// Per metre, at density 1.
    float extinction = 0;

    bool operator==(const CloudShape&) const = default;
};

/// Every member, in the order of a save.
inline constexpr std::array kCloudShapeNumbers{
    &CloudShape::base_m,    &CloudShape::thickness_m, &CloudShape::lift,      &CloudShape::cells,
    &CloudShape::towers,    &CloudShape::taper,       &CloudShape::anvil,     &CloudShape::billow,
    &CloudShape::detail,    &CloudShape::detail_zero, &CloudShape::base_fade, &CloudShape::ragged,
    &CloudShape::extinction};

struct CloudField {
    CloudShape shape;
    /// How far the wind has carried the clouds, within `kCloudPeriodM`.
    Vec2 drift_m;
    /// How far the billows have risen through them, likewise.
    double boil_m = 0;

    bool operator==(const CloudField&) const = default;
};

/// All three tiles repeat after this.
constexpr double kCloudPeriodM = 163840;

/// `shares` are those of each `CloudType`. Bases stand above `ground_m`. With the light overhead, `cover` is
/// the share of the ground in shadow.
CloudShape cloud_shape(double cover, const std::array<double, 5>& shares, double ground_m);

/// From 0 to 1; times `shape.extinction` it is per metre. `sharpness` fades the detail to its mean: 1 close
/// up, and 0 once steps outgrow it, as they do in the shadows.
float cloud_density(const CloudField& field, Point3 point, float sharpness);

/// About the share of the light from straight above that the clouds keep from `point`, from one sample.
double cloud_opacity(const CloudField& field, Point3 point);

}  // namespace thalweg::sky
