#include "core/noise.hpp"

#include <array>

#include "core/dispatch.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/noise.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// The first half of a lattice point's hash.
template <class D, class Key>
HWY_INLINE Key scramble(D d, Key key) {
    return hn::Xor(key, hn::ShiftRight<15>(key)) * hn::Set(d, 0x2c1b3c6dU);
}

/// What the lattice point with the scrambled `key` adds at an offset of (du, dv) from it.
template <class D, class V, class Key>
HWY_INLINE V lattice_point(D d, Key key, V du, V dv) {
    const hn::RebindToUnsigned<D> dk;
    const hn::RebindToSigned<D> di;
    key = hn::Xor(key, hn::ShiftRight<14>(key)) * hn::Set(dk, 0x297a2d39U);
    const V gradient_x = hn::ConvertTo(d, hn::BitCast(di, key));
    const V gradient_y = hn::ConvertTo(d, hn::BitCast(di, hn::ShiftLeft<12>(key)));
    const V dx = du + dv * hn::Set(d, 0.5F);
    const V dy = dv * hn::Set(d, 0.866025404F);
    // Reaches zero at the far side of the triangle, so three points are all that matter.
    const V fade = hn::Max(hn::Set(d, 0.75F) - dx * dx - dy * dy, hn::Zero(d));
    return fade * fade * fade * (gradient_x * dx + gradient_y * dy);
}

/// Where some points lie on one octave's lattice: the offset within a rhombus, and the keys of the three
/// corners that matter.
struct Places {
    static constexpr std::size_t kMost = 256;

    HWY_ALIGN std::array<float, kMost> du, dv;
    HWY_ALIGN std::array<std::uint32_t, kMost> corner, along_u, along_v;
};

template <bool kWraps, class D, class V>
HWY_INLINE void place(D d, const Noise::Octave& octave, V x, V y, Places& places, std::size_t i) {
    const hn::RebindToUnsigned<D> dk;
    const hn::RebindToSigned<D> di;
    const V one = hn::Set(d, 1.0F);
    const V u = x * hn::Set(d, octave.u_x) + y * hn::Set(d, octave.u_y) + hn::Set(d, octave.u_0);
    const V v = x * hn::Set(d, octave.v_x) + y * hn::Set(d, octave.v_y) + hn::Set(d, octave.v_0);
    V u0 = hn::Floor(u);
    const V v0 = hn::Floor(v);
    const V du = u - u0;
    const V dv = v - v0;
    const auto step_u = hn::Set(dk, 0x9e3779b1U);
    const auto step_v = hn::Set(dk, 0x85ebca77U);
    const V period = hn::Set(d, octave.period);
    if (kWraps) u0 = u0 - period * hn::Floor((u0 + hn::Set(d, 0.5F)) / period);
    const auto whole = [&](V value) HWY_ATTR { return hn::BitCast(dk, hn::ConvertTo(di, value)); };
    const auto key_u0 = whole(u0) * step_u;
    const auto key_u1 = whole(kWraps ? hn::IfThenZeroElse(u0 + one == period, u0 + one) : u0 + one) * step_u;
    const auto key_v0 = whole(v0) * step_v + hn::Set(dk, octave.seed);
    const auto key_v1 = key_v0 + step_v;

    const auto far = hn::RebindMask(dk, du + dv > one);
    hn::Store(du, d, &places.du[i]);
    hn::Store(dv, d, &places.dv[i]);
    hn::Store(scramble(dk, hn::IfThenElse(far, key_u1 + key_v1, key_u0 + key_v0)), dk, &places.corner[i]);
    hn::Store(scramble(dk, key_u1 + key_v0), dk, &places.along_u[i]);
    hn::Store(scramble(dk, key_u0 + key_v1), dk, &places.along_v[i]);
}

template <class D>
HWY_INLINE auto value_at(D d, const Places& places, std::size_t i) {
    const hn::RebindToUnsigned<D> dk;
    const auto one = hn::Set(d, 1.0F);
    const auto du = hn::Load(d, &places.du[i]);
    const auto dv = hn::Load(d, &places.dv[i]);
    const auto corner = hn::IfThenElseZero(du + dv > one, one);
    return lattice_point(d, hn::Load(dk, &places.corner[i]), du - corner, dv - corner) +
           lattice_point(d, hn::Load(dk, &places.along_u[i]), du - one, dv) +
           lattice_point(d, hn::Load(dk, &places.along_v[i]), du, dv - one);
}

/// An octave goes in two short loops. In one long one, too few vectors would be under way at once to keep the
/// processor busy. `out` may be `x` or `y`.
void noise_kernel(std::span<const Noise::Octave> octaves, const float* x, const float* y, float* out,
                  std::size_t count) {
    // NOLINTBEGIN(*-member-init): each is written before it is read.
    Places places;
    HWY_ALIGN std::array<float, Places::kMost> sums;
    // NOLINTEND(*-member-init)
    if (octaves.empty()) std::fill_n(out, count, 0.0F);
    for (std::size_t done = 0; done < count; done += Places::kMost) {
        const std::size_t batch = std::min(Places::kMost, count - done);
        for (std::size_t number = 0; number < octaves.size(); ++number) {
            const Noise::Octave octave = octaves[number];
            const auto place_all = [&](auto wraps) HWY_ATTR {
                for_lanes<float>(0, batch, [&](auto d, std::size_t i) HWY_ATTR {
                    place<decltype(wraps)::value>(d, octave, hn::LoadU(d, x + done + i),
                                                  hn::LoadU(d, y + done + i), places, i);
                });
            };
            octave.period > 0 ? place_all(std::true_type()) : place_all(std::false_type());
            float* to = number + 1 == octaves.size() ? out + done : sums.data();
            for_lanes<float>(0, batch, [&](auto d, std::size_t i) HWY_ATTR {
                const auto before = number == 0 ? hn::Zero(d) : hn::Load(d, &sums[i]);
                hn::StoreU(before + value_at(d, places, i) * hn::Set(d, octave.amplitude), d, to + i);
            });
        }
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {
namespace {

/// Measured: the spacing of an octave's crests in lattice steps, and its standard deviation.
constexpr double kStepsPerWave = 1.75;
constexpr double kOctaveDeviation = 0.0464 * 0x1p31;

}  // namespace

Noise::Noise(Seed seed, const NoiseParams& params) {
    double variance = 0.0;
    double height = 1.0;
    for (int i = 0; i < params.octaves; ++i, height *= params.gain) variance += height * height;

    height = 1.0 / (kOctaveDeviation * std::sqrt(variance));
    double steps_per_m = kStepsPerWave / params.wavelength_m;
    for (int i = 0; i < params.octaves; ++i, height *= params.gain, steps_per_m *= 2.0) {
        const bool wraps = params.period_m > 0.0;
        const double period = wraps ? std::max(1.0, std::round(params.period_m * steps_per_m)) : 0.0;
        const double scale = wraps ? period / params.period_m : steps_per_m;
        const double angle = wraps ? 0.0 : seed[i]["angle"].uniform(0.0, 2.0 * math::kPi);
        const double c = scale * math::cos(angle);
        const double s = scale * math::sin(angle);
        const double skew = std::numbers::inv_sqrt3;
        octaves_.push_back({.u_x = static_cast<float>(c + s * skew),
                            .u_y = static_cast<float>(s - c * skew),
                            .u_0 = static_cast<float>(seed[i]["u"].unit()),
                            .v_x = static_cast<float>(-2.0 * s * skew),
                            .v_y = static_cast<float>(2.0 * c * skew),
                            .v_0 = static_cast<float>(seed[i]["v"].unit()),
                            .period = static_cast<float>(period),
                            .amplitude = static_cast<float>(height),
                            .seed = static_cast<std::uint32_t>(seed[i].bits())});
    }
}

float Noise::at(double x_m, double y_m) const {
    const auto x = static_cast<float>(x_m);
    const auto y = static_cast<float>(y_m);
    float value = 0.0F;
    at(Simd::scalar, {&x, 1}, {&y, 1}, {&value, 1});
    return value;
}

void Noise::at(Simd simd, std::span<const float> x_m, std::span<const float> y_m,
               std::span<float> out) const {
    assert(x_m.size() >= out.size() && y_m.size() >= out.size());
    THALWEG_DISPATCH(simd, noise_kernel)(octaves_, x_m.data(), y_m.data(), out.data(), out.size());
}

void Noise::row(Simd simd, const Frame& frame, int first_x, int y, std::span<float> out) const {
    constexpr int kBatch = 256;
    std::array<float, kBatch> x_m{};
    std::array<float, kBatch> y_m{};
    y_m.fill(static_cast<float>(frame.y_m(y)));
    const auto count = static_cast<int>(out.size());
    for (int done = 0; done < count; done += kBatch) {
        for (int i = 0; i < kBatch; ++i) x_m[i] = static_cast<float>(frame.x_m(first_x + done + i));
        at(simd, x_m, y_m, out.subspan(done, std::min(kBatch, count - done)));
    }
}

Grid<float> Noise::grid(const Context& ctx, const Frame& frame) const {
    Grid<float> values(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        row(ctx.simd, frame, 0, y, {values.row(y), static_cast<std::size_t>(frame.width)});
    });
    return values;
}

}  // namespace thalweg
#endif
