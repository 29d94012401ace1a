// What families work with: planes of the ground round one chunk, each made when it is first asked for.
#pragma once

#include "chunk/context.hpp"
#include "chunk/nearest_rivers.hpp"
#include "chunk/warp.hpp"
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

/// A noise of mean 0 and deviation near 1. Its purpose, a literal, seeds it, so two of one purpose are
/// related.
struct Texture {
    std::string_view purpose;
    double wavelength_m = 10;
    int octaves = 1;
    double gain = 0.5;

    bool operator==(const Texture&) const = default;
};

/// A place in the world. On a cylinder x jumps back at the seam, so use it only to read a noise.
struct Whereabouts {
    float x_m, y_m;
};

class Workbench {
public:
    explicit Workbench(Simd simd) : simd_(simd) {}

    void begin(const ChunkWorld& world, const ChunkSource& source, int x, int y);

    Simd simd() const { return simd_; }
    const ChunkContext& context() const { return context_; }
    const ChunkSettings& settings() const { return context_.world->settings; }
    Seed seed() const { return seed_; }

    /// Until the next call, spare planes are made only in these runs, and spare knots only in the rows that
    /// they read. The maker narrows them to those in which a family has columns.
    void focus_on(const PlaneRuns& runs);
    const PlaneRuns& focus() const { return focus_; }

    /// Calls `body` for each `Column` in focus, or with the index of each knot, as `vector_for` does.
    template <class Body>
    void sweep(const Body& body) const {
        focus_.sweep(simd_, body);
    }
    template <class Body>
    void sweep_knots(const Body& body) const {
        wide_for(simd_, first_knot_ / kRunLength, in_whole_runs(end_knot_) / kRunLength,
                 [body](Index n) { loops::exactly<kRunLength>(n * kRunLength, body); });
    }
    /// A spare plane of `value(i)`, or spare knots.
    template <class Value>
    auto* plane_of(const Value& value) {
        auto* out = spare(decltype(value(Column{})){});
        sweep([out, value](Column i) { out[i] = value(i); });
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
    /// Takes back all but the planes that are held.
    void clear_spares();
    /// Holds the first `count` spare planes, and no others.
    void hold_spares(std::size_t count) { held_spares_ = count; }
    /// Room for any number, until the next call.
    std::int32_t* spare_table(Index size) { return table_.at_least(size); }
    // What is kept lasts for the chunk.
    float* kept_plane() { return kept_planes_.take(); }
    std::int32_t* kept_integers() { return kept_integers_.take(); }

    /// The stored heights, upsampled, and their slope.
    const float* base_m() const { return base_m_; }
    const float* slope() const { return slope_; }
    /// `base_m`, for the maker to raise. A family sees its own columns before they are raised.
    float* height_m() { return base_m_; }
    Whereabouts whereabouts(Column column) const {
        const Index row = column.run_row();
        // In 32 bits, as the lanes are.
        const bool own =
            static_cast<int>(column.lane) < static_cast<int>((row + 1) * kPlaneSide - column.run_first);
        return {x_m_[column.along()], pick(own, y_m_[row], y_m_[row + 1])};
    }
    /// Those of the knots.
    const float* knot_x_m() const { return knot_x_m_; }
    const float* knot_y_m() const { return knot_y_m_; }

    const float* knots(Trait trait) const { return traits_ + static_cast<Index>(trait) * kKnots; }
    /// Spare knots: from 0 to 1, how far `family` prevails in the regions round about.
    float* prevalence(Family family);

    /// Spare, and only for the columns in focus.
    Spread spread(const float* knots) { return {simd_, context_.knot_x, knots, focus_, spare_lines_.take()}; }
    Spread spread(Trait trait) { return spread(knots(trait)); }
    /// Bounds of the knots in focus, and so of their plane. They differ from chunk to chunk: use them only to
    /// skip work that would change nothing.
    float least(const float* knots) const {
        return least_of(simd_, {knots + first_knot_, knots + end_knot_});
    }
    float most(const float* knots) const { return most_of(simd_, {knots + first_knot_, knots + end_knot_}); }

    /// A spare plane of a noise, which each column reads at `where(i, its own whereabouts)`.
    template <class Where>
    float* noise(const Texture& texture, const Where& where) {
        return noise(texture, where, spare_plane());
    }
    /// Spare. At knots an octave costs a tenth as much, and should be at least 14 m long.
    float* knot_noise(const Texture& texture) { return knot_noise(texture, knot_x_m(), knot_y_m()); }
    float* knot_noise(const Texture& texture, const float* x_m, const float* y_m);
    /// A noise of 5 to 16 m that any family may use to fray an edge.
    const float* fray() const { return fray_; }

    /// Added to a height, its place among the beds of rock.
    const float* bed_lift_m() const { return bed_lift_m_; }
    /// To the nearest lake's shore, unwarped, and that lake's level. Null if none is near.
    const float* lake_m();
    const float* lake_level_m();
    /// From the sea's shore, unwarped: positive on land. It is known up to `Site::kSeaReachM`, to a metre or
    /// two.
    const float* inland_m();

    /// Only where `context().rivers` is not empty.
    const RiverPlanes& rivers();
    /// Their `bank_m`, at every column.
    const float* far_bank_m();

private:
    struct KnownNoise {
        Texture texture;
        Noise noise;
    };
    /// What has been made for this chunk so far.
    struct Made {
        const float* lake_m = nullptr;
        const float* lake_level_m = nullptr;
        const float* inland_m = nullptr;
        RiverPlanes rivers;
    };

    float* spare(float /*type*/) { return spare_plane(); }
    std::int32_t* spare(std::int32_t /*type*/) { return spare_integers(); }
    void lay_base();
    void lay_places();
    void read_sites();
    void lay_fray();
    void lay_beds();
    float* knot_noise(const Noise& noise, const float* x_m, const float* y_m);
    template <class Where>
    float* noise(const Texture& texture, const Where& where, float* out) {
        // A few runs at a time are brought together, which keeps their places in the nearest cache.
        constexpr Index kBatch = 32;
        float* x_m = values_.at_least(2 * kBatch * kRunLength);
        float* y_m = x_m + kBatch * kRunLength;
        const Noise& known = known_noise(texture);
        for (Index first = 0; first < focus_.size(); first += kBatch) {
            const Index end = std::min(first + kBatch, focus_.size());
            focus_.sweep(simd_, first, end, [=, this](Column i, Index k) {
                const Whereabouts at = where(i, whereabouts(i));
                x_m[k] = at.x_m;
                y_m[k] = at.y_m;
            });
            read_noise(known, first, end, x_m, y_m, out);
        }
        return out;
    }
    void read_noise(const Noise& noise, Index first, Index end, float* x_m, const float* y_m,
                    float* out) const;
    /// The reference lasts until the next call.
    const Noise& known_noise(const Texture& texture) { return known_noise(seed_, texture); }
    const Noise& known_noise(Seed root, const Texture& texture);
    template <class Value>
    float* from_sites(const Value& value);

    ChunkContext context_;
    Simd simd_;
    Seed seed_;
    double noise_period_m_ = 0;
    Made made_;
    PlaneRuns focus_;
    int first_knot_ = 0;
    int end_knot_ = 0;
    std::size_t held_spares_ = 0;
    /// Of the columns, which start again after the last, and of the rows.
    std::array<float, kMostPlaces> x_m_{}, y_m_{};
    float *base_m_ = nullptr, *slope_ = nullptr, *fray_ = nullptr, *bed_lift_m_ = nullptr;
    float *knot_x_m_ = nullptr, *knot_y_m_ = nullptr;
    float* traits_ = nullptr;

    Pool<float, kPlaneSize> kept_planes_, spare_planes_;
    Pool<std::int32_t, kPlaneSize> kept_integers_, spare_integers_;
    Pool<float, kKnots> kept_knots_, spare_knots_;
    Pool<float, Spread::kLinesSize> spare_lines_;
    Slab<float> trait_room_, values_, between_;
    Slab<std::int32_t> table_;
    std::array<Vec2, kKnotRows * Warp::kAcross> warp_m_{};
    RiverFinder river_finder_;
    /// For `seed_` and `noise_period_m_`.
    std::vector<KnownNoise> noises_;
};

}  // namespace thalweg
