#include "chunk/workbench.hpp"

#include "chunk/warp.hpp"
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

float* at_least(std::vector<float>& values, Index size) {
    if (std::ssize(values) < size) values.resize(static_cast<std::size_t>(size));
    return values.data();
}

void differentiate(Simd simd, const float* values, float* along_x, float* along_y) {
    wide_for(simd, kPlaneSide, kPlaneSize - kPlaneSide, [=](Index i) {
        along_x[i] = 0.5F * (values[i + 1] - values[i - 1]);
        along_y[i] = 0.5F * (values[i + kPlaneSide] - values[i - kPlaneSide]);
    });
    for (float* plane : {along_x, along_y}) {
        std::copy_n(plane + kPlaneSide, kPlaneSide, plane);
        std::copy_n(plane + kPlaneSize - Index{2} * kPlaneSide, kPlaneSide, plane + kPlaneSize - kPlaneSide);
    }
    for (float* row = along_x; row < along_x + kPlaneSize; row += kPlaneSide) {
        row[0] = row[1];
        row[kPlaneSide - 1] = row[kPlaneSide - 2];
    }
}

template <class Choose>
float extreme(const float* knots, const Choose& choose) {
    std::array<float, kKnotSide> lanes{};
    std::copy_n(knots, kKnotSide, lanes.begin());
    for (int first = kKnotSide; first < kKnots; first += kKnotSide) {
        loops::plain(0, kKnotSide, [&](Index k) { lanes[k] = choose(lanes[k], knots[first + k]); });
    }
    for (const float lane : lanes) lanes[0] = choose(lanes[0], lane);
    return lanes[0];
}

}  // namespace

void Workbench::begin(const ChunkWorld& world, const ChunkSource& source, int x, int y) {
    const Seed seed = chunk_seed(world.settings.seed);
    if (seed.bits() != seed_.bits()) noises_.clear();
    seed_ = seed;
    context_.gather(world, source, x, y);
    made_ = {};
    focus();
    kept_planes_.clear();
    kept_integers_.clear();
    clear_spares();
    lay_base();
    read_sites();
}

void Workbench::clear_spares() {
    spare_planes_.clear();
    spare_integers_.clear();
    spare_knots_.clear();
}

void Workbench::lay_base() {
    const Index across = context_.base_x.lines;
    const int stride = padded(context_.base_y.lines);
    float* values = at_least(values_, across * stride);
    const auto lowest_m = static_cast<float>(settings().elevation_m.lo);
    const auto step_m = static_cast<float>((settings().elevation_m.hi - settings().elevation_m.lo) / 65535);
    const std::uint16_t* samples = context_.samples.data();
    for (Index x = 0; x < across; ++x) {
        for (Index y = 0; y < context_.base_y.lines; ++y)
            values[x * stride + y] = lowest_m + step_m * static_cast<float>(samples[y * across + x]);
    }
    for (float** plane : {&base_m_, &rise_x_, &rise_y_, &slope_}) *plane = kept_plane();
    interpolate(simd_, context_.base_x, context_.base_y, values, stride, between_, base_m_);
    differentiate(simd_, base_m_, rise_x_, rise_y_);
    sweep([slope = slope_, x = rise_x_, y = rise_y_](Index i) { slope[i] = math::hypot(x[i], y[i]); });
}

void Workbench::read_sites() {
    const Places& columns = context_.knot_columns;
    const Places& rows = context_.knot_rows;
    Warp(settings().seed, context_.period_m)
        .at({columns.at_m.data(), kKnotSide}, {rows.at_m.data(), kKnotSide}, warp_m_);

    float* decoded = at_least(values_, std::ssize(context_.sites) * kTraitStride);
    for (std::size_t i = 0; i < context_.sites.size(); ++i)
        decode(context_.sites[i], decoded + i * kTraitStride);

    const Spacing spacing = Spacing::columns_of(context_.world->sites);
    const SampleWindow window = context_.site_window;
    const Index down = Index{window.width} * kTraitStride;
    wide_for(simd_, 0, kKnotSide, [&](Index i) {
        for (Index j = 0; j < kKnotSide; ++j) {
            const Index knot = i * kKnotSide + j;
            knot_x_m_[knot] = static_cast<float>(columns.at_m[i]);
            knot_y_m_[knot] = static_cast<float>(rows.at_m[j]);
            const double u = (columns.at_m[i] + warp_m_[knot].x) * spacing.per_m;
            const double v = (rows.at_m[j] + warp_m_[knot].y) * spacing.per_m;
            const std::int64_t column = floored(u);
            const std::int64_t row = floored(v);
            const auto east = static_cast<float>(u - static_cast<double>(column));
            const auto south = static_cast<float>(v - static_cast<double>(row));
            // Only knots that no column reads can lie outside the window.
            const auto x = std::clamp<std::int64_t>(column + columns.turn[i] * spacing.round - window.x, 0,
                                                    window.width - 2);
            const float* from = decoded + (row - window.y) * down + x * kTraitStride;
            std::array<float, kTraitStride> blend{};
            loops::plain(0, kTraitStride, [=, to = blend.data()](Index k) {
                to[k] = math::lerp(math::lerp(from[k], from[kTraitStride + k], east),
                                   math::lerp(from[down + k], from[down + kTraitStride + k], east), south);
            });
            for (int k = 0; k < kTraits; ++k) traits_[k][knot] = blend[k];
        }
    });
}

const float* Workbench::x_m() {
    if (made_.x_m == nullptr) {
        float* out = kept_plane();
        for (int i = 0; i < kPlaneSide; ++i) out[i] = static_cast<float>(context_.columns.at_m[i]);
        for (Index row = 1; row < kPlaneSide; ++row) std::copy_n(out, kPlaneSide, out + row * kPlaneSide);
        made_.x_m = out;
    }
    return made_.x_m;
}

const float* Workbench::y_m() {
    if (made_.y_m == nullptr) {
        float* out = kept_plane();
        for (Index row = 0; row < kPlaneSide; ++row)
            std::fill_n(out + row * kPlaneSide, kPlaneSide, static_cast<float>(context_.rows.at_m[row]));
        made_.y_m = out;
    }
    return made_.y_m;
}

const float* Workbench::plane(Trait trait) {
    const float*& made = made_.traits[static_cast<int>(trait)];
    if (made == nullptr) made = spread(knots(trait), kept_plane());
    return made;
}

template <class Value>
float* Workbench::from_regions(const Value& value) {
    const Taps& across = context_.region_x;
    const Taps& down = context_.region_y;
    const int stride = padded(across.lines);
    float* values = at_least(values_, Index{down.lines} * stride);
    for (int y = 0; y < down.lines; ++y) {
        for (int x = 0; x < across.lines; ++x)
            values[y * stride + x] = value(context_.profile(across.first + x, down.first + y));
    }
    float* out = spare_knots();
    interpolate(simd_, down, across, values, stride, between_, out);
    return out;
}

float* Workbench::prevalence(Family family) {
    return from_regions([family](const RegionProfile& region) {
        const bool plays = region.river == family || region.coast == family || region.flat == family ||
                           region.steep == family;
        return plays ? 1.0F : 0.0F;
    });
}

float* Workbench::regional(std::uint8_t RegionProfile::*member) {
    return from_regions([member](const RegionProfile& region) { return static_cast<float>(region.*member); });
}

float* Workbench::spread(const float* knots) {
    float* out = spare_plane();
    interpolate(simd_, context_.knot_x, context_.knot_y, knots, kKnotSide, between_, out,
                {static_cast<int>(first_ / kPlaneSide), static_cast<int>(end_ / kPlaneSide)});
    return out;
}

float* Workbench::spread(const float* knots, float* out) {
    interpolate(simd_, context_.knot_x, context_.knot_y, knots, kKnotSide, between_, out);
    return out;
}

float Workbench::least(const float* knots) {
    return extreme(knots, [](float a, float b) { return lesser(a, b); });
}

float Workbench::most(const float* knots) {
    return extreme(knots, [](float a, float b) { return greater(a, b); });
}

const Noise& Workbench::known_noise(Seed seed, const Texture& texture) {
    const NoiseParams params{texture.wavelength_m, texture.octaves, texture.gain, settings().base.period_m()};
    const Seed own = seed[texture.purpose];
    for (const KnownNoise& known : noises_) {
        if (known.seed == own.bits() && known.params.wavelength_m == params.wavelength_m &&
            known.params.octaves == params.octaves && known.params.gain == params.gain &&
            known.params.period_m == params.period_m) {
            return known.noise;
        }
    }
    return noises_.emplace_back(KnownNoise{own.bits(), params, Noise(own, params)}).noise;
}

float* Workbench::noise(const Texture& texture, const float* x_m, const float* y_m) {
    float* out = spare_plane();
    known_noise(seed_, texture)
        .at(simd_, {x_m + first_, x_m + end_}, {y_m + first_, y_m + end_}, {out + first_, out + end_});
    return out;
}

float* Workbench::knot_noise(const Texture& texture, const float* x_m, const float* y_m) {
    float* out = spare_knots();
    known_noise(seed_, texture).at(simd_, {x_m, kKnots}, {y_m, kKnots}, {out, kKnots});
    return out;
}

const float* Workbench::fray() {
    if (made_.fray == nullptr) {
        float* out = kept_plane();
        // One octave would show its lattice. A slower noise, which costs little, bends it and adds to it.
        const float* slow = spread(knot_noise({"fray bends", 16}), spare_plane());
        float* bent_x = spare_plane();
        wide_for(simd_, 0, kPlaneSize, [=, x = x_m()](Index i) { bent_x[i] = x[i] + 1.5F * slow[i]; });
        known_noise(seed_, {"fray", 5})
            .at(simd_, {bent_x, kPlaneSize}, {y_m(), kPlaneSize}, {out, kPlaneSize});
        wide_for(simd_, 0, kPlaneSize, [=](Index i) { out[i] = 0.8F * out[i] + 0.75F * slow[i]; });
        made_.fray = out;
    }
    return made_.fray;
}

const float* Workbench::bed_lift_m() {
    if (made_.bed_lift_m == nullptr) {
        const auto wave = [&](const Texture& texture) {
            float* out = spare_knots();
            known_noise(Seed(settings().seed)["strata"], texture)
                .at(simd_, knot_x_m_, knot_y_m_, {out, kKnots});
            return out;
        };
        const float* tilt = wave({"tilt", BedLie::kTiltWaveM});
        const float* folds = wave({"folds", BedLie::kFoldWaveM});
        const BedLie lie(settings().dip_deg);
        made_.bed_lift_m = spread(
            knots_of([=](Index i) { return lie.tilt_m * tilt[i] + lie.folds_m * folds[i]; }), kept_plane());
    }
    return made_.bed_lift_m;
}

template <class Value>
float* Workbench::from_sites(const Value& value) {
    const Taps across(context_.columns, Spacing::columns_of(context_.world->sites), Cubic::through);
    const Taps down(context_.rows, Spacing::rows_of(context_.world->sites), Cubic::through);
    const int stride = padded(down.lines);
    float* values = at_least(values_, Index{across.lines} * stride);
    for (int x = 0; x < across.lines; ++x) {
        for (int y = 0; y < down.lines; ++y)
            values[x * stride + y] = value(context_.site(across.first + x, down.first + y));
    }
    float* out = kept_plane();
    interpolate(simd_, across, down, values, stride, between_, out);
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

const ShorePlanes& Workbench::shore() {
    if (made_.shore.inland_m == nullptr) {
        const float* inland =
            from_sites([](const Site& site) { return static_cast<float>(site.sea) / Site::kSeaSteps; });
        float* east = kept_plane();
        float* south = kept_plane();
        float* foot_x = kept_plane();
        float* foot_y = kept_plane();
        differentiate(simd_, inland, east, south);
        wide_for(simd_, 0, kPlaneSize, [=, x = x_m(), y = y_m()](Index i) {
            foot_x[i] = x[i] - inland[i] * east[i];
            foot_y[i] = y[i] - inland[i] * south[i];
        });
        made_.shore = {inland, east, south, foot_x, foot_y};
    }
    return made_.shore;
}

const RiverPlanes& Workbench::rivers() {
    if (made_.rivers.bank_m == nullptr) made_.rivers = find_nearest_rivers(*this, between_);
    return made_.rivers;
}

}  // namespace thalweg
