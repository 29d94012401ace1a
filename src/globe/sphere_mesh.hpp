#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "globe/vec3.hpp"

namespace thalweg {

/// Any number of regions of exactly equal area, nearly square, in rings of latitude with a cap at each pole
/// (Leopardi 2006). They are numbered ring by ring from the north, eastwards. Each ring starts at a longitude
/// of its own, so no meridian is special. Neighbours and the region at a point follow from arithmetic.
class SphereMesh {
public:
    struct Ring {
        int first, count;
        /// The first region's western edge, in 65 536ths of a region east of 180 degrees west.
        int shift;
        /// Of the regions' centres: the angle from the north pole in half turns, its cosine and its sine.
        float colatitude, z, radius;
        /// The colatitude of the southern edge.
        float south;
    };
    /// Regions that share an edge with one region: about six.
    struct Neighbours {
        std::array<int, 12> regions;
        int count = 0;

        const int* begin() const { return regions.data(); }
        const int* end() const { return regions.data() + count; }
    };
    /// A smooth field at a point is the sum of its values at `regions`, each times its weight.
    struct Stencil {
        std::array<int, 16> regions;
        std::array<float, 16> weights;
    };
    /// A point: half turns from the north pole, and turns east of 180 degrees west. Both run from 0 to 1.
    struct Place {
        float colatitude, east;

        static Place of(Vec3 direction);
    };
    /// Cubics: Catmull and Rom's passes through the values; the B-spline is smoother and never overshoots.
    enum class Curve { through, smooth };

    SphereMesh() = default;
    /// For 100 regions or more.
    SphereMesh(const Context& ctx, int regions);

    int size() const { return static_cast<int>(centres_.size()); }
    /// The side of a region, in radians.
    double spacing() const { return std::sqrt(4.0 * math::kPi / size()); }
    std::span<const Ring> rings() const { return rings_; }
    Vec3 centre(int region) const { return centres_[region]; }
    std::span<const Vec3> centres() const { return {centres_.data(), centres_.size()}; }

    int ring_of(int region) const { return ring_of_[region]; }
    Place place(int region) const;
    Neighbours neighbours(int region) const;
    /// The regions whose centres lie within `radians` of `direction`.
    std::vector<int> within(Vec3 direction, double radians) const;

    int region_at(Place place) const;
    int region_at(Vec3 direction) const { return region_at(Place::of(direction)); }
    Stencil stencil(Place place, Curve curve = Curve::through) const;
    /// A field, which holds a value for each region, between the centres.
    float sample(std::span<const float> field, Vec3 direction) const;
    /// The same, linear and several times as fast.
    float sample_linear(std::span<const float> field, Place place) const;

private:
    int ring_above(float colatitude) const;

    std::vector<Ring> rings_;
    Buffer<Vec3> centres_;
    Buffer<std::uint16_t> ring_of_;
};

// Equirectangular maps: north first, the left edge at 180 degrees west, sampled at the pixels' centres.

/// Smooth, and within the range of the nearest regions. A pixel that covers many regions shows their mean.
Grid<float> rasterise(const Context& ctx, const SphereMesh& mesh, std::span<const float> field, int width,
                      int height);
/// For categories: the one that holds most of the ground round the pixel, which hides the regions' corners.
Grid<std::uint8_t> rasterise_classes(const Context& ctx, const SphereMesh& mesh,
                                     std::span<const std::uint8_t> field, int width, int height);

}  // namespace thalweg
