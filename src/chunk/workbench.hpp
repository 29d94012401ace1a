// What families work with: planes of the ground round one chunk, each made when it is first asked for.
#pragma once

#include <memory>

#include "chunk/context.hpp"
#include "chunk/nearest_rivers.hpp"
#include "core/noise.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// The members of a `Site`, interpolated at the warped place: in metres, as rise over run, or from 0 to 1.
enum class Trait {
    sea_m,
    lake_m,
    cliff_m,
    backshore_m,
    exposure,
    slope,
    fall_x,
    fall_y,
    hollow,
    sediment_m,
    hardness,
    wetness,
    aridity,
    glaciation,
    snow,
};
constexpr int kTraits = 15;

/// A noise of mean 0 and deviation near 1. Its purpose seeds it, so two of one purpose are related.
struct Texture {
    std::string_view purpose;
    double wavelength_m = 10;
    int octaves = 1;
    double gain = 0.5;
};

/// The sea's shore, from unwarped places. It is known up to `Site::kSeaReachM`, to a metre or two.
struct ShorePlanes {
    /// Positive on land.
    const float* inland_m = nullptr;
    /// The way inland. It shortens to nothing where two shores are equally near.
    const float* inland_x = nullptr;
    const float* inland_y = nullptr;
    /// The nearest point of the shore, in the world. A noise read there varies only along the shore.
    const float* foot_x_m = nullptr;
    const float* foot_y_m = nullptr;
};

/// Dunes have no claim in a wetter climate.
constexpr float kLeastDuneAridity = 0.3F;

/// Hands out arrays, and takes them all back at once. They hold whatever was left in them.
template <class T, int kSize>
class Pool {
public:
    T* take() {
        if (used_ == arrays_.size()) arrays_.push_back(std::make_unique<Array>());
        return arrays_[used_++]->values.data();
    }
    void clear() { used_ = 0; }

private:
    struct alignas(64) Array {
        std::array<T, kSize> values{};
    };
    std::vector<std::unique_ptr<Array>> arrays_;
    std::size_t used_ = 0;
};

class Workbench {
public:
    explicit Workbench(Simd simd) : simd_(simd) {}

    void begin(const ChunkWorld& world, const ChunkSource& source, int x, int y);

    Simd simd() const { return simd_; }
    const ChunkContext& context() const { return context_; }
    const ChunkSettings& settings() const { return context_.world->settings; }
    Seed seed() const { return seed_; }

    /// Until the next call, spare planes are made only from column `first` to before `end`, counted through
    /// the whole plane. The maker narrows them to the rows that a family has.
    void focus(Index first = 0, Index end = kPlaneSize) {
        first_ = first;
        end_ = end;
    }
    Index first() const { return first_; }
    Index end() const { return end_; }

    /// Calls `body(i)` for each column in focus, or for each knot, as `vector_for` does.
    template <class Body>
    void sweep(const Body& body) const {
        wide_for(simd_, first_, end_, body);
    }
    template <class Body>
    void sweep_knots(const Body& body) const {
        wide_for(simd_, 0, kKnots, body);
    }
    /// A spare plane of `value(i)`, or spare knots.
    template <class Value>
    auto* plane_of(const Value& value) {
        auto* out = spare(decltype(value(Index{})){});
        sweep([out, value](Index i) { out[i] = value(i); });
        return out;
    }
    template <class Value>
    float* knots_of(const Value& value) {
        float* out = spare_knots();
        sweep_knots([out, value](Index i) { out[i] = value(i); });
        return out;
    }

    // What is spare lasts until the claim or the shape that took it has been used.
    float* spare_plane() { return spare_planes_.take(); }
    std::int32_t* spare_integers() { return spare_integers_.take(); }
    float* spare_knots() { return spare_knots_.take(); }
    void clear_spares();
    // What is kept lasts for the chunk.
    float* kept_plane() { return kept_planes_.take(); }
    std::int32_t* kept_integers() { return kept_integers_.take(); }

    /// The stored heights, upsampled; their rise to the east and to the south; and its size.
    const float* base_m() const { return base_m_; }
    const float* rise_x() const { return rise_x_; }
    const float* rise_y() const { return rise_y_; }
    const float* slope() const { return slope_; }
    /// Places in the world. On a cylinder x jumps back at the seam, so use it only to read a noise.
    const float* x_m();
    const float* y_m();
    const float* knot_x_m() const { return knot_x_m_.data(); }
    const float* knot_y_m() const { return knot_y_m_.data(); }

    const float* knots(Trait trait) const { return traits_[static_cast<int>(trait)].data(); }
    const float* plane(Trait trait);
    /// Spare knots: from 0 to 1, how far `family` prevails in the regions round about.
    float* prevalence(Family family);
    /// Spare knots: a number of the regions' profiles, as stored.
    float* regional(std::uint8_t RegionProfile::*member);

    /// A spare plane from knots. It is smooth, and stays within their range.
    float* spread(const float* knots);
    /// All of `out`, whatever the focus.
    float* spread(const float* knots, float* out);
    /// Bounds of knots, and so of their plane. They differ from chunk to chunk: use them only to skip work
    /// that would change nothing.
    static float least(const float* knots);
    static float most(const float* knots);

    /// Spare. At knots an octave costs a ninth as much, and should be at least 14 m long.
    float* noise(const Texture& texture) { return noise(texture, x_m(), y_m()); }
    float* noise(const Texture& texture, const float* x_m, const float* y_m);
    float* knot_noise(const Texture& texture) { return knot_noise(texture, knot_x_m(), knot_y_m()); }
    float* knot_noise(const Texture& texture, const float* x_m, const float* y_m);
    /// A noise of 5 to 16 m that any family may use to fray an edge.
    const float* fray();

    /// Added to a height, its place among the beds of rock.
    const float* bed_lift_m();
    /// To the nearest lake's shore, unwarped, and that lake's level. Null if none is near.
    const float* lake_m();
    const float* lake_level_m();
    const ShorePlanes& shore();

    /// Only where `context().rivers` is not empty.
    const RiverPlanes& rivers();

private:
    struct KnownNoise {
        std::uint64_t seed;
        NoiseParams params;
        Noise noise;
    };
    /// What has been made for this chunk so far.
    struct Made {
        std::array<const float*, kTraits> traits{};
        const float* x_m = nullptr;
        const float* y_m = nullptr;
        const float* fray = nullptr;
        const float* bed_lift_m = nullptr;
        const float* lake_m = nullptr;
        const float* lake_level_m = nullptr;
        ShorePlanes shore;
        RiverPlanes rivers;
    };

    float* spare(float /*type*/) { return spare_plane(); }
    std::int32_t* spare(std::int32_t /*type*/) { return spare_integers(); }
    void lay_base();
    void read_sites();
    /// The reference lasts until the next call.
    const Noise& known_noise(Seed seed, const Texture& texture);
    template <class Value>
    float* from_regions(const Value& value);
    template <class Value>
    float* from_sites(const Value& value);

    Simd simd_;
    ChunkContext context_;
    Seed seed_;
    Made made_;
    Index first_ = 0;
    Index end_ = kPlaneSize;
    float* base_m_ = nullptr;
    float* rise_x_ = nullptr;
    float* rise_y_ = nullptr;
    float* slope_ = nullptr;
    std::array<float, kKnots> knot_x_m_{}, knot_y_m_{};
    std::array<Vec2, kKnots> warp_m_{};
    std::array<std::array<float, kKnots>, kTraits> traits_{};

    Pool<float, kPlaneSize> kept_planes_, spare_planes_;
    Pool<std::int32_t, kPlaneSize> kept_integers_, spare_integers_;
    Pool<float, kKnots> spare_knots_;
    std::vector<float> values_, between_;
    std::vector<KnownNoise> noises_;
};

}  // namespace thalweg
