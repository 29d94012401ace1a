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

/// What the lattice point whose coordinates hash to `key` adds at an offset of (du, dv) from it.
template <class D, class V, class Key>
HWY_INLINE V lattice_point(D d, Key key, V du, V dv) {
    const hn::RebindToUnsigned<D> dk;
    const hn::RebindToSigned<D> di;
    key = hn::Xor(key, hn::ShiftRight<15>(key)) * hn::Set(dk, 0x2c1b3c6dU);
    key = hn::Xor(key, hn::ShiftRight<14>(key)) * hn::Set(dk, 0x297a2d39U);
    const V gradient_x = hn::ConvertTo(d, hn::BitCast(di, key));
    const V gradient_y = hn::ConvertTo(d, hn::BitCast(di, hn::ShiftLeft<12>(key)));
    const V dx = du + dv * hn::Set(d, 0.5F);
    const V dy = dv * hn::Set(d, 0.866025404F);
    // Reaches zero at the far side of the triangle, so three points are all that matter.
    const V fade = hn::Max(hn::Set(d, 0.75F) - dx * dx - dy * dy, hn::Zero(d));
    return fade * fade * fade * (gradient_x * dx + gradient_y * dy);
}

template <class D, class V>
HWY_INLINE V octave_at(D d, const Noise::Octave& octave, V x, V y) {
    const hn::RebindToUnsigned<D> dk;
    const hn::RebindToSigned<D> di;
    const V one = hn::Set(d, 1.0F);
    const V u = x * hn::Set(d, octave.u_x) + y * hn::Set(d, octave.u_y) + hn::Set(d, octave.u_0);
    const V v = x * hn::Set(d, octave.v_x) + y * hn::Set(d, octave.v_y) + hn::Set(d, octave.v_0);
    V u0 = hn::Floor(u);
    const V v0 = hn::Floor(v);
    const V du = u - u0;
    const V dv = v - v0;
    V u1 = u0 + one;
    if (octave.period > 0) {
        const V period = hn::Set(d, octave.period);
        u0 = u0 - period * hn::Floor((u0 + hn::Set(d, 0.5F)) / period);
        u1 = hn::IfThenZeroElse(u0 + one == period, u0 + one);
    }
    const auto whole = [&](V value) HWY_ATTR { return hn::BitCast(dk, hn::ConvertTo(di, value)); };
    const auto key_u0 = whole(u0) * hn::Set(dk, 0x9e3779b1U);
    const auto key_u1 = whole(u1) * hn::Set(dk, 0x9e3779b1U);
    const auto key_v0 = whole(v0) * hn::Set(dk, 0x85ebca77U) + hn::Set(dk, octave.seed);
    const auto key_v1 = key_v0 + hn::Set(dk, 0x85ebca77U);

    const auto far = du + dv > one;
    const V corner = hn::IfThenElseZero(far, one);
    const auto key_corner = hn::IfThenElse(hn::RebindMask(dk, far), key_u1 + key_v1, key_u0 + key_v0);
    return (lattice_point(d, key_corner, du - corner, dv - corner) +
            lattice_point(d, key_u1 + key_v0, du - one, dv) +
            lattice_point(d, key_u0 + key_v1, du, dv - one)) *
           hn::Set(d, octave.amplitude);
}

void noise_kernel(std::span<const Noise::Octave> octaves, const float* x, const float* y, float* out,
                  std::size_t count) {
    for_lanes<float>(0, count, [&](auto d, std::size_t i) HWY_ATTR {
        auto sum = hn::Zero(d);
        for (const Noise::Octave& octave : octaves) {
            sum = sum + octave_at(d, octave, hn::LoadU(d, x + i), hn::LoadU(d, y + i));
        }
        hn::StoreU(sum, d, out + i);
    });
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
