#include "globe/sphere_noise.hpp"

#include <array>

#include "core/dispatch.hpp"
#include "globe/globe_params.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "globe/sphere_noise.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// What the lattice point whose coordinates hash to `key` adds at an offset of (x, y, z) from it.
template <class D, class V, class Key>
HWY_INLINE V simplex_corner(D d, Key key, V x, V y, V z) {
    const hn::RebindToUnsigned<D> dk;
    const hn::RebindToSigned<D> di;
    key = hn::Xor(key, hn::ShiftRight<15>(key)) * hn::Set(dk, 0x2c1b3c6dU);
    key = hn::Xor(key, hn::ShiftRight<16>(key));
    const V slope = hn::ConvertTo(d, hn::BitCast(di, key)) * x +
                    hn::ConvertTo(d, hn::BitCast(di, hn::ShiftLeft<10>(key))) * y +
                    hn::ConvertTo(d, hn::BitCast(di, hn::ShiftLeft<20>(key))) * z;
    const V fade = hn::Max(hn::Set(d, 0.5F) - x * x - y * y - z * z, hn::Zero(d));
    return fade * fade * fade * slope;
}

/// With a standard deviation near 1.
template <class D, class V>
HWY_INLINE V simplex_at(D d, const SphereNoise::Octave& octave, V px, V py, V pz) {
    const hn::RebindToUnsigned<D> dk;
    const hn::RebindToSigned<D> di;
    const auto lattice = [&](Vec3 axis, float offset) HWY_ATTR {
        return px * hn::Set(d, axis.x) + py * hn::Set(d, axis.y) + pz * hn::Set(d, axis.z) +
               hn::Set(d, offset);
    };
    const V u = lattice(octave.x, octave.offset.x);
    const V v = lattice(octave.y, octave.offset.y);
    const V w = lattice(octave.z, octave.offset.z);
    const V du = u - hn::Floor(u);
    const V dv = v - hn::Floor(v);
    const V dw = w - hn::Floor(w);
    const V unskew = (du + dv + dw) * hn::Set(d, 1.0F / 6);
    const V x = du - unskew;
    const V y = dv - unskew;
    const V z = dw - unskew;

    const auto step_u = hn::Set(dk, 0x9e3779b1U);
    const auto step_v = hn::Set(dk, 0x85ebca77U);
    const auto step_w = hn::Set(dk, 0xc2b2ae3dU);
    const auto whole = [&](V value) HWY_ATTR { return hn::BitCast(dk, hn::ConvertTo(di, hn::Floor(value))); };
    const auto key = whole(u) * step_u + whole(v) * step_v + whole(w) * step_w + hn::Set(dk, octave.seed);
    const auto corner = [&](auto on_u, auto on_v, auto on_w, float back) HWY_ATTR {
        const auto moved = [&](V from, auto on) HWY_ATTR {
            return from + hn::IfThenElse(on, hn::Set(d, back - 1.0F), hn::Set(d, back));
        };
        return simplex_corner(d,
                              key + hn::IfThenElseZero(hn::RebindMask(dk, on_u), step_u) +
                                  hn::IfThenElseZero(hn::RebindMask(dk, on_v), step_v) +
                                  hn::IfThenElseZero(hn::RebindMask(dk, on_w), step_w),
                              moved(x, on_u), moved(y, on_v), moved(z, on_w));
    };
    // The simplex steps first along the largest coordinate and last along the smallest.
    const auto v_over_u = dv > du;
    const auto w_over_u = dw > du;
    const auto w_over_v = dw > dv;
    const V half = hn::Set(d, 0.5F);
    const V sum = simplex_corner(d, key, x, y, z) +
                  corner(hn::Not(hn::Or(v_over_u, w_over_u)), hn::AndNot(w_over_v, v_over_u),
                         hn::And(w_over_u, w_over_v), 1.0F / 6) +
                  corner(hn::Not(hn::And(v_over_u, w_over_u)), hn::Or(v_over_u, hn::Not(w_over_v)),
                         hn::Or(w_over_u, w_over_v), 1.0F / 3) +
                  simplex_corner(d, key + step_u + step_v + step_w, x - half, y - half, z - half);
    return sum * hn::Set(d, 0x1p-31F / 0.00964F);
}

/// `count` is a whole number of vectors of any width.
void sphere_noise_kernel(std::span<const SphereNoise::Octave> octaves, bool ridged, const float* x,
                         const float* y, const float* z, float* out, std::size_t count) {
    const hn::ScalableTag<float> d;
    std::fill_n(out, count, 0.0F);
    for (const SphereNoise::Octave octave : octaves) {
        for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
            auto value = simplex_at(d, octave, hn::LoadU(d, x + i), hn::LoadU(d, y + i), hn::LoadU(d, z + i));
            if (ridged) value = hn::Set(d, 1.2F) - hn::Abs(value) * hn::Set(d, 1.5F);
            hn::StoreU(hn::LoadU(d, out + i) + value * hn::Set(d, octave.amplitude), d, out + i);
        }
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

Vec3 random_direction(Seed seed) {
    const double z = seed["z"].uniform(-1, 1);
    const double angle = seed["angle"].uniform(0, 2 * math::kPi);
    const double radius = std::sqrt(1 - z * z);
    return {static_cast<float>(radius * math::cos(angle)), static_cast<float>(radius * math::sin(angle)),
            static_cast<float>(z)};
}

SphereNoise::SphereNoise(Seed seed, const Params& params) : ridged_(params.ridged) {
    constexpr double kStepsPerWave = 1.2;
    constexpr int kMostOctaves = 12;
    double height = 1.0;
    double wavelength_km = params.wavelength_km;
    for (int i = 0; i < kMostOctaves && wavelength_km > params.finest_km; ++i) {
        const Vec3 x = random_direction(seed[i]["x"]);
        const Vec3 y = x.cross(random_direction(seed[i]["y"])).unit();
        const Vec3 z = x.cross(y);
        const Vec3 skew = (x + y + z) * (1.0F / 3);
        const auto scale = static_cast<float>(kStepsPerWave * kEarthRadiusKm / wavelength_km);
        const double fade = std::min(1.0, 2.0 * (1.0 - params.finest_km / wavelength_km));
        octaves_.push_back({(x + skew) * scale, (y + skew) * scale, (z + skew) * scale,
                            random_direction(seed[i]["offset"]), static_cast<float>(height * fade),
                            static_cast<std::uint32_t>(seed[i].bits())});
        height *= params.gain;
        wavelength_km *= 0.5;
    }
}

void SphereNoise::at(Simd simd, std::span<const Vec3> points, float* out) const {
    constexpr std::size_t kBatch = 128;
    constexpr std::size_t kWidestVector = 16;
    std::array<float, kBatch> x{}, y{}, z{}, values;
    for (std::size_t first = 0; first < points.size(); first += kBatch) {
        const std::size_t count = std::min(kBatch, points.size() - first);
        for (std::size_t i = 0; i < count; ++i) {
            x[i] = points[first + i].x;
            y[i] = points[first + i].y;
            z[i] = points[first + i].z;
        }
        const std::size_t padded = (count + kWidestVector - 1) / kWidestVector * kWidestVector;
        const auto kernel = THALWEG_DISPATCH(simd, sphere_noise_kernel);
        kernel(octaves_, ridged_, x.data(), y.data(), z.data(), values.data(), padded);
        std::copy_n(values.begin(), count, out + first);
    }
}

}  // namespace thalweg
#endif
