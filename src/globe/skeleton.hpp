#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "globe/globe_params.hpp"
#include "globe/sphere_mesh.hpp"
#include "globe/sphere_noise.hpp"

namespace thalweg {

/// Geography is laid out on a sphere of the Earth's size, and stretches with the planet's radius.
constexpr auto kKmPerRadian = static_cast<float>(kEarthRadiusKm);

inline float km_between(Vec3 a, Vec3 b) {
    return (a - b).length() * kKmPerRadian;
}

/// The direction about `km` from `from`, along the unit vector `way`.
inline Vec3 stepped(Vec3 from, Vec3 way, float km) {
    return (from + way * (km / kKmPerRadian)).unit();
}

/// A turn about the axis of `spin`, for `myr` million years.
class Rotation {
public:
    Rotation(Vec3 spin, double myr);

    Vec3 operator()(Vec3 v) const {
        return v * cos_ + axis_.cross(v) * sin_ + axis_ * (axis_.dot(v) * (1.0F - cos_));
    }

private:
    Vec3 axis_;
    float cos_, sin_;
};

/// The value that `share` of `values` exceed.
float exceeded_by(std::span<const float> values, double share);

/// The coarse mesh on which the tectonics are worked out. It is the same for any number of regions, and so
/// the planet is.
class Skeleton {
public:
    static constexpr int kCells = 16'000;
    static constexpr float kSpacingKm = 178.5F;
    using Field = std::vector<float>;

    explicit Skeleton(const Context& ctx);

    const Context& ctx() const { return ctx_; }
    const SphereMesh& mesh() const { return mesh_; }
    Vec3 at(int cell) const { return mesh_.centre(cell); }
    /// Padded with the cell itself.
    const std::array<int, 8>& around(int cell) const { return around_[cell]; }
    float sample(const Field& field, Vec3 direction) const {
        return mesh_.sample_linear(field, SphereMesh::Place::of(direction));
    }

    /// Calls `task(cell)` for each cell, in parallel.
    template <class Task>
    void each(const Task& task) const {
        const auto band = [&](int first, int end) {
            for (int cell = first; cell < end; ++cell) task(cell);
        };
        parallel_bands(ctx_, kCells, band, kBand);
    }
    /// At `points`, one for each cell, or else at the centres.
    Field noise(Seed seed, const SphereNoise::Params& params, std::span<const Vec3> points = {}) const;
    /// The centres, each moved about `km` by noise.
    std::vector<Vec3> warped(Seed seed, const SphereNoise::Params& params, float km) const;
    /// Each pass spreads a value by about 120 km.
    void blur(Field& field, int passes) const;
    /// The index of the site nearest each cell. There must be one.
    std::vector<int> nearest(std::span<const Vec3> sites) const;
    /// In km, to where `field` crosses 0, with the field's sign.
    Field signed_distance(const Field& field) const;

private:
    static constexpr int kBand = 1024;

    Context ctx_;
    SphereMesh mesh_;
    std::vector<std::array<int, 8>> around_;
    /// The outermost two neighbours in the ring to the north, then in that to the south.
    std::vector<std::array<std::array<int, 2>, 2>> poleward_;
};

}  // namespace thalweg
