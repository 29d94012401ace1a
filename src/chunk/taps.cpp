#include "chunk/taps.hpp"

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chunk/taps.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// Interpolates along each of `rows` rows. It goes from east to west, so that a vector which runs into the
/// next row of `out` is written over.
void blend_across(const Taps& taps, const float* values, Index stride, Index rows, float* out,
                  Index out_stride) {
    const hn::CappedTag<float, kRunLength> d;
    const hn::RebindToSigned<decltype(d)> di;
    const auto lanes = static_cast<Index>(hn::Lanes(d));
    for (Index i = (taps.count - 1) / lanes * lanes; i >= 0; i -= lanes) {
        const auto before = hn::Load(d, &taps.before[i]);
        const auto next = hn::Load(d, &taps.next[i]);
        const auto beyond = hn::Load(d, &taps.beyond[i]);
        const auto blend = [&](const auto& read) HWY_ATTR {
            const float* from = values + taps.start[i];
            for (Index row = 0; row < rows; ++row, from += stride) {
                const auto own = read(from, 1);
                hn::StoreU(own + (before * (read(from, 0) - own) + next * (read(from, 2) - own) +
                                  beyond * (read(from, 3) - own)),
                           d, out + row * out_stride + i);
            }
        };
        const auto offsets = hn::Load(di, &taps.start[i]) - hn::Set(di, taps.start[i]);
        const int span = taps.start[i + lanes - 1] - taps.start[i];
        if (span + 3 < lanes) {
            blend([&](const float* from, int line) HWY_ATTR {
                return hn::TableLookupLanes(hn::LoadU(d, from),
                                            hn::IndicesFromVec(d, offsets + hn::Set(di, line)));
            });
        } else if (span < lanes) {
            blend([&](const float* from, int line) HWY_ATTR {
                return hn::TableLookupLanes(hn::LoadU(d, from + line), hn::IndicesFromVec(d, offsets));
            });
        } else {
            blend([&](const float* from, int line)
                      HWY_ATTR { return hn::GatherIndex(d, from + line, offsets); });
        }
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {
namespace {

void repeat_last(Places& places) {
    for (int i = places.count; i < in_whole_runs(places.count); ++i) {
        places.at_m[i] = places.at_m[i - 1];
        places.turn[i] = places.turn[i - 1];
    }
}

/// A loop's body that sets `out` to place `row` of `taps`, from four rows of `values`.
auto blend_down(const Taps& taps, Index row, const float* values, Index stride, float* out) {
    return [=, from = values + taps.start[row] * stride,
            weights = Weights{taps.before[row], taps.next[row], taps.beyond[row]}](Index i) {
        out[i] = weights.blend(from + i, stride);
    };
}

}  // namespace

Places Places::of_plane(double origin_m, double period_m) {
    Places places;
    places.count = kPlaneSide;
    for (int i = 0; i < kPlaneSide; ++i) places.at_m[i] = origin_m + (i - kMargin);
    for (int i = 0; i < kPlaneSide && period_m > 0; ++i) {
        if (places.at_m[i] >= 0 && places.at_m[i] < period_m) continue;
        places.turn[i] = static_cast<int>(floored(places.at_m[i] / period_m));
        places.at_m[i] -= places.turn[i] * period_m;
    }
    repeat_last(places);
    return places;
}

Places Places::of_lines(const Spacing& spacing, std::int64_t first, int count) {
    Places places;
    places.count = count;
    for (int i = 0; i < count; ++i) {
        const std::int64_t line = spacing.wrapped(first + i);
        places.turn[i] = line == first + i ? 0 : static_cast<int>((first + i - line) / spacing.round);
        places.at_m[i] = static_cast<double>(line) / spacing.per_m;
    }
    repeat_last(places);
    return places;
}

std::array<float, kMostPlaces> Places::rounded_m() const {
    std::array<float, kMostPlaces> rounded{};
    for (int i = 0; i < kMostPlaces; ++i) rounded[i] = static_cast<float>(at_m[i]);
    return rounded;
}

void Taps::set(Simd simd, const Places& places, const Spacing& spacing, Cubic cubic) {
    count = places.count;
    first = floored(places.at_m[0] * spacing.per_m) + places.turn[0] * spacing.round - 1;
    const auto weigh = [&](auto kind) {
        wide_for(simd, 0, in_whole_runs(count),
                 [this, &places, per_m = spacing.per_m, round = static_cast<double>(spacing.round),
                  second = static_cast<double>(first + 1)](Index i) {
                     const double at = places.at_m[i] * per_m;
                     const double cell = std::floor(at);
                     start[i] = static_cast<int>(cell + places.turn[i] * round - second);
                     const Weights weights =
                         Weights::at(decltype(kind)::value, static_cast<float>(at - cell));
                     before[i] = weights.before;
                     next[i] = weights.next;
                     beyond[i] = weights.beyond;
                 });
    };
    if (cubic == Cubic::near) {
        weigh(std::integral_constant<Cubic, Cubic::near>());
    } else {
        weigh(std::integral_constant<Cubic, Cubic::through>());
    }
    lines = start[count - 1] + 4;
}

void interpolate_plane(Simd simd, const Taps& across, const Taps& down, const float* values, Index stride,
                       Slab<float>& spare, float* plane) {
    float* half = spare.at_least(Index{down.lines} * kMostPlaces);
    THALWEG_DISPATCH(simd, blend_across)(across, values, stride, down.lines, half, kMostPlaces);
    wide_for(simd, 0, kPlaneSide, [&down, half, plane](Index row) {
        // Every other row starts in the middle of a run.
        constexpr Index kHalfRun = kRunLength / 2;
        const auto blend = blend_down(down, row, half, kMostPlaces, plane + row * kPlaneSide);
        loops::exactly<kPlaneSide - kHalfRun>((row & 1) * kHalfRun, blend);
        loops::exactly<kHalfRun>((~row & 1) * (kPlaneSide - kHalfRun), blend);
    });
}

void interpolate_knots(Simd simd, const Taps& across, const Taps& down, const float* values, Index stride,
                       Slab<float>& spare, float* knots) {
    float* half = spare.at_least(kKnotRows * stride);
    wide_for(simd, 0, kKnotRows, [=, &down](Index row) {
        const auto blend = blend_down(down, row, values, stride, half + row * stride);
        for (Index i = 0; i < stride; i += kRunLength) loops::exactly<kRunLength>(i, blend);
    });
    THALWEG_DISPATCH(simd, blend_across)(across, half, stride, kKnotRows, knots, kKnotColumns);
}

// Rows never wrap, so they keep step with the knots.
constinit const Spread::BandWeights Spread::kBandWeights = [] {
    BandWeights band;
    for (int i = 0; i < kBand; ++i) {
        const int row = i / kPlaneSide;
        const Weights weights = Weights::at(Cubic::near, static_cast<float>(row) / kKnotM);
        band.before[i] = weights.before;
        band.next[i] = weights.next;
        band.beyond[i] = weights.beyond;
    }
    return band;
}();

Spread::Spread(Simd simd, const Taps& across, const float* knots, const PlaneRuns& runs, float* lines)
    : lines_(lines) {
    const Index first = runs.first_knot_row();
    const Index end = runs.end_knot_row();
    THALWEG_DISPATCH(simd, blend_across)
    (across, knots + first * kKnotColumns, kKnotColumns, end - first, lines + first * kMostPlaces,
     kMostPlaces);
    for (float* line = lines + first * kMostPlaces; line < lines + end * kMostPlaces; line += kMostPlaces)
        std::memcpy(line + kPlaneSide, line, (kMostPlaces - kPlaneSide) * sizeof(float));
}

}  // namespace thalweg
#endif
