#include "chunk/workbench.hpp"

#include "detail/strata.hpp"

namespace thalweg {
namespace {

/// A site's traits side by side, so that all are interpolated at once.
constexpr int kTraitStride = 16;

void decode(const Site& site, float* out) {
    constexpr float kShare = 1.0F / 255;
    const auto set = [out](Trait trait, int stored, float unit) {
        out[static_cast<int>(trait)] = static_cast<float>(stored) * unit;
    };
    set(Trait::sea_m, site.sea, 1.0F / Site::kSeaSteps);
    set(Trait::lake_m, site.lake_m, 1);
    set(Trait::cliff_m, site.cliff, 0.5F);
    set(Trait::backshore_m, site.backshore, 2);
    set(Trait::exposure, site.exposure, kShare);
    set(Trait::slope, site.slope, 0.01F);
    set(Trait::fall_x, site.fall_x, 0.02F);
    set(Trait::fall_y, site.fall_y, 0.02F);
    set(Trait::hollow, site.hollow, 0.01F);
    set(Trait::sediment_m, site.sediment, 0.1F);
    set(Trait::hardness, site.hardness, kShare);
    set(Trait::wetness, site.wetness, kShare);
    set(Trait::aridity, site.aridity, kShare);
    set(Trait::glaciation, site.glaciation, kShare);
    set(Trait::snow, site.snow, kShare);
    out[kTraits] = 0;
}

/// Sets the traits of `kRunLength` knots, of which each lies some way east and south of the site at
/// `corners`.
void blend_traits(const float* sites, Index down, const std::int32_t* corners, const float* east,
                  const float* south, float* traits) {
    alignas(64) std::array<std::array<float, kTraitStride>, kRunLength> blends;  // NOLINT(*-member-init)
    for (Index k = 0; k < kRunLength; ++k) {
        loops::exactly<kTraitStride>(
            0, [down, from = sites + corners[k], to = blends[k].data(), u = east[k], v = south[k]](Index i) {
                to[i] = math::lerp(math::lerp(from[i], from[kTraitStride + i], u),
                                   math::lerp(from[down + i], from[down + kTraitStride + i], u), v);
            });
    }
    for (Index i = 0; i < kTraitStride; i += 4) {
        for (Index k = 0; k < kRunLength; k += 4) {
            turn_square({&blends[k][i], &blends[k + 1][i], &blends[k + 2][i], &blends[k + 3][i]},
                        traits + i * kKnots + k, kKnots * sizeof(float));
        }
    }
}

}  // namespace

void Workbench::begin(const ChunkWorld& world, const ChunkSource& source, int x, int y) {
    const Seed seed = chunk_seed(world.settings.seed);
    if (seed.bits() != seed_.bits() || world.settings.base.period_m() != noise_period_m_) noises_.clear();
    seed_ = seed;
    noise_period_m_ = world.settings.base.period_m();
    context_.gather(simd_, world, source, x, y);
    made_ = {};
    focus_on(kWorkedRows);
    kept_planes_.clear();
    kept_integers_.clear();
    kept_knots_.clear();
    hold_spares(0);
    clear_spares();
    read_sites();
    lay_places();
    lay_beds();
    lay_fray();
    lay_base();
}

void Workbench::focus_on(const PlaneRuns& runs) {
    focus_ = runs;
    if (runs.empty()) return;
    first_knot_ = runs.first_knot_row() * kKnotColumns;
    end_knot_ = runs.end_knot_row() * kKnotColumns;
}

void Workbench::clear_spares() {
    spare_planes_.clear(held_spares_);
    spare_integers_.clear();
    spare_knots_.clear();
    spare_lines_.clear();
}

void Workbench::lay_base() {
    const Range<double>& range_m = settings().elevation_m;
    float* values = values_.at_least(std::ssize(context_.samples));
    wide_for(simd_, 0, std::ssize(context_.samples),
             [values, samples = context_.samples.data(), lowest_m = static_cast<float>(range_m.lo),
              step_m = static_cast<float>((range_m.hi - range_m.lo) / 65535)](Index i) {
                 values[i] = lowest_m + step_m * static_cast<float>(samples[i]);
             });
    base_m_ = kept_plane();
    slope_ = kept_plane();
    interpolate_plane(simd_, context_.base_x, context_.base_y, values, context_.base_x.lines, between_,
                      base_m_);
    sweep([slope = slope_, base = base_m_](Index i) {
        slope[i] = math::hypot(rise_x(base, i), rise_y(base, i));
    });
}

void Workbench::lay_places() {
    x_m_ = context_.columns.rounded_m();
    y_m_ = context_.rows.rounded_m();
    std::copy_n(x_m_.begin(), kMostPlaces - kPlaneSide, x_m_.begin() + kPlaneSide);
    knot_x_m_ = kept_knots_.take();
    knot_y_m_ = kept_knots_.take();
    lay_crossings(simd_, context_.knot_columns.rounded_m().data(), context_.knot_rows.rounded_m().data(),
                  knot_x_m_, knot_y_m_);
}

void Workbench::read_sites() {
    const Places& columns = context_.knot_columns;
    const Places& rows = context_.knot_rows;
    Warp(settings().seed, context_.period_m)
        .at(simd_, std::span(columns.at_m).first<Warp::kAcross>(), {rows.at_m.data(), kKnotRows},
            warp_m_.data());

    float* decoded = values_.at_least(std::ssize(context_.sites) * kTraitStride);
    for (std::size_t i = 0; i < context_.sites.size(); ++i)
        decode(context_.sites[i], decoded + i * kTraitStride);

    const Spacing spacing = Spacing::columns_of(context_.world->sites);
    const SampleWindow window = context_.site_window;
    std::int32_t* corners = spare_table(kKnots);
    float* east = spare_knots();
    float* south = spare_knots();
    traits_ = trait_room_.at_least(Index{kTraitStride} * kKnots);
    widely(simd_, [&, window, corners, east, south, per_m = spacing.per_m,
                   round = static_cast<double>(spacing.round)] {
        // Each row runs on into the next, and the last to the end of the knots.
        static_assert((kKnotRows - 1) * kKnotColumns + Warp::kAcross == kKnots);
        for (Index j = 0; j < kKnotRows; ++j) {
            loops::exactly<Warp::kAcross>(0, [&, y_m = rows.at_m[j], warp_m = &warp_m_[j * Warp::kAcross],
                                              first = j * kKnotColumns](Index i) {
                const double u = (columns.at_m[i] + warp_m[i].x) * per_m;
                const double v = (y_m + warp_m[i].y) * per_m;
                east[first + i] = static_cast<float>(u - std::floor(u));
                south[first + i] = static_cast<float>(v - std::floor(v));
                // Only knots that no column reads can lie outside the window.
                const auto x = static_cast<int>(std::floor(u) + columns.turn[i] * round - window.x);
                const auto y = static_cast<int>(std::floor(v) - window.y);
                corners[first + i] =
                    (y * window.width + std::min(std::max(x, 0), window.width - 2)) * kTraitStride;
            });
        }
        for (Index i = 0; i < kKnots; i += kRunLength)
            blend_traits(decoded, Index{window.width} * kTraitStride, corners + i, east + i, south + i,
                         traits_ + i);
    });
}

float* Workbench::prevalence(Family family) {
    const Taps& across = context_.region_x;
    const Taps& down = context_.region_y;
    const Index stride = in_whole_runs(across.lines);
    float* values = values_.at_least(down.lines * stride);
    for (int y = 0; y < down.lines; ++y) {
        for (int x = 0; x < across.lines; ++x) {
            const RegionProfile& region = context_.profile(across.first + x, down.first + y);
            const bool plays = region.river == family || region.coast == family || region.flat == family ||
                               region.steep == family;
            values[y * stride + x] = plays ? 1.0F : 0.0F;
        }
    }
    float* out = spare_knots();
    interpolate_knots(simd_, across, down, values, stride, between_, out);
    return out;
}

const Noise& Workbench::known_noise(Seed root, const Texture& texture) {
    for (const KnownNoise& known : noises_) {
        if (known.texture.wavelength_m == texture.wavelength_m && known.texture == texture)
            return known.noise;
    }
    const NoiseParams params{texture.wavelength_m, texture.octaves, texture.gain, noise_period_m_};
    return noises_.emplace_back(KnownNoise{texture, Noise(root[texture.purpose], params)}).noise;
}

void Workbench::read_noise(const Noise& noise, Index first, Index end, float* x_m, const float* y_m,
                           float* out) const {
    const auto count = static_cast<std::size_t>((end - first) * kRunLength);
    const bool joined = focus_[end - 1] - focus_[first] == (end - 1 - first) * kRunLength;
    noise.at(simd_, {x_m, count}, {y_m, count}, {joined ? out + focus_[first] : x_m, count});
    if (joined) return;
    wide_for(simd_, first, end, [this, first, x_m, out](Index n) {
        std::memcpy(out + focus_[n], x_m + (n - first) * kRunLength, kRunLength * sizeof(float));
    });
}

float* Workbench::knot_noise(const Texture& texture, const float* x_m, const float* y_m) {
    return knot_noise(known_noise(texture), x_m, y_m);
}

float* Workbench::knot_noise(const Noise& noise, const float* x_m, const float* y_m) {
    float* out = spare_knots();
    const int first = first_knot_ / kRunLength * kRunLength;
    const auto count = static_cast<std::size_t>(in_whole_runs(end_knot_) - first);
    noise.at(simd_, {x_m + first, count}, {y_m + first, count}, {out + first, count});
    return out;
}

void Workbench::lay_fray() {
    // One octave would show its lattice. A slower noise, which costs little, bends it and adds to it.
    const Spread bends = spread(knot_noise({"fray bends", 16}));
    float* slow = spare_plane();
    const auto bent = [=](Column i, Whereabouts own) {
        slow[i] = bends[i];
        return Whereabouts{own.x_m + 1.5F * slow[i], own.y_m};
    };
    fray_ = noise({"fray", 5}, bent, kept_plane());
    sweep([slow, fray = fray_](Index i) { fray[i] = 0.8F * fray[i] + 0.75F * slow[i]; });
}

void Workbench::lay_beds() {
    const auto wave = [&](const Texture& texture) {
        return knot_noise(known_noise(Seed(settings().seed)["strata"], texture), knot_x_m_, knot_y_m_);
    };
    const float* tilt = wave({"tilt", BedLie::kTiltWaveM});
    const float* folds = wave({"folds", BedLie::kFoldWaveM});
    const BedLie lie(settings().dip_deg);
    const Spread lift_m =
        spread(knots_of([=](Index i) { return lie.tilt_m * tilt[i] + lie.folds_m * folds[i]; }));
    bed_lift_m_ = kept_plane();
    sweep([lift_m, out = bed_lift_m_](Column i) { out[i] = lift_m[i]; });
}

template <class Value>
float* Workbench::from_sites(const Value& value) {
    Taps across;
    Taps down;
    across.set(simd_, context_.columns, Spacing::columns_of(context_.world->sites), Cubic::through);
    down.set(simd_, context_.rows, Spacing::rows_of(context_.world->sites), Cubic::through);
    float* values = values_.at_least(Index{across.lines} * down.lines);
    for (int y = 0; y < down.lines; ++y) {
        for (int x = 0; x < across.lines; ++x)
            values[y * across.lines + x] = value(context_.site(across.first + x, down.first + y));
    }
    float* out = kept_plane();
    interpolate_plane(simd_, across, down, values, across.lines, between_, out);
    return out;
}

const float* Workbench::lake_m() {
    const auto is_near = [](const Site& site) { return site.lake_m < Site::kLakeReachM / 2; };
    if (made_.lake_m == nullptr && std::ranges::any_of(context_.sites, is_near))
        made_.lake_m = from_sites([](const Site& site) { return static_cast<float>(site.lake_m); });
    return made_.lake_m;
}

const float* Workbench::lake_level_m() {
    if (made_.lake_level_m == nullptr && lake_m() != nullptr) {
        const Spacing spacing = Spacing::columns_of(context_.world->sites);
        std::array<std::int64_t, kPlaneSide> columns{};
        for (int i = 0; i < kPlaneSide; ++i) {
            columns[i] =
                floored(context_.columns.at_m[i] * spacing.per_m) + context_.columns.turn[i] * spacing.round;
        }
        float* out = kept_plane();
        made_.lake_level_m = out;
        std::int64_t last_row = 0;
        for (int j = 0; j < kPlaneSide; ++j, out += kPlaneSide) {
            const std::int64_t row = floored(context_.rows.at_m[j] * spacing.per_m);
            if (j > 0 && row == last_row) {
                std::copy_n(out - kPlaneSide, kPlaneSide, out);
                continue;
            }
            last_row = row;
            for (int i = 0; i < kPlaneSide; ++i) {
                if (i > 0 && columns[i] == columns[i - 1]) {
                    out[i] = out[i - 1];
                    continue;
                }
                const Site* nearest = &context_.site(columns[i], row);
                for (int corner = 1; corner < 4; ++corner) {
                    const Site& site = context_.site(columns[i] + corner % 2, row + corner / 2);
                    if (site.lake_m < nearest->lake_m) nearest = &site;
                }
                out[i] = static_cast<float>(nearest->lake_level_cm * 0.01);
            }
        }
    }
    return made_.lake_level_m;
}

const float* Workbench::inland_m() {
    if (made_.inland_m == nullptr)
        made_.inland_m =
            from_sites([](const Site& site) { return static_cast<float>(site.sea) / Site::kSeaSteps; });
    return made_.inland_m;
}

const RiverPlanes& Workbench::rivers() {
    if (made_.rivers.bank_m == nullptr) made_.rivers = river_finder_.find(simd_, context_.rivers);
    return made_.rivers;
}

const float* Workbench::far_bank_m() {
    const float* bank_m = rivers().bank_m;
    river_finder_.find_far_banks(simd_);
    return bank_m;
}

}  // namespace thalweg
