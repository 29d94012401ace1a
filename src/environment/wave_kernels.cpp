#include "environment/wave_kernels.hpp"

#include <hwy/cache_control.h>

#include <algorithm>

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "environment/wave_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {
namespace waves {

using environment::kWaveReach;
using environment::WavePlanes;
using environment::WetSpan;

using Floats = hn::CappedTag<float, 16>;
using F = hn::Vec<Floats>;
constexpr Floats d;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(d));

HWY_INLINE F all(float value) {
    return hn::Set(d, value);
}
/// Dying waves would otherwise end as denormal numbers, which are a hundred times as slow.
HWY_INLINE F flushed(F value) {
    return hn::IfThenElseZero(hn::Abs(value) > all(1e-9F), value);
}

// Rows are folded about the middle one, and then weighted for each distance to the side: 49 products, not
// 169.
void accelerate_kernel(const WavePlanes& given, const environment::WaveKernel& weights) {
    constexpr int kMargin = 16;
    constexpr int kBeside = (kWaveReach + kLanes - 1) / kLanes * kLanes;
    constexpr int kWidth = environment::kMostWaveSide + 3 * kMargin;
    const WavePlanes planes = given;
    const environment::WaveKernel kernel = weights;
    alignas(64) float sums[kWaveReach + 1][kWidth];
    for (float* sum : sums) {
        std::fill_n(sum, kMargin, 0.0F);
        std::fill_n(sum + kMargin + planes.side, kMargin, 0.0F);
    }
    for (int y = 0; y < planes.side; ++y) {
        const WetSpan wet = planes.wet_spans[y];
        if (wet.first == wet.end) continue;
        const std::ptrdiff_t row = y * planes.stride;
        for (int x = std::max(wet.first - kBeside, 0); x < std::min(wet.end + kBeside, planes.side);
             x += kLanes) {
            const float* at = planes.height_m + row + x;
            // The ground maps have driven all three from the cache since the last step.
            hwy::Prefetch(at + (kWaveReach + 1) * planes.stride);
            hwy::Prefetch(planes.rate_m_s + row + planes.stride + x);
            hwy::Prefetch(planes.pace + row + planes.stride + x);
            const auto fold = [&](int j) HWY_ATTR {
                return hn::LoadU(d, at - j * planes.stride) + hn::LoadU(d, at + j * planes.stride);
            };
            const F r0 = hn::LoadU(d, at);
            const F r1 = fold(1);
            const F r2 = fold(2);
            const F r3 = fold(3);
            const F r4 = fold(4);
            const F r5 = fold(5);
            const F r6 = fold(6);
            for (int i = 0; i <= kWaveReach; ++i) {
                const auto& k = kernel[i];
                const F inner = (r0 * all(k[0]) + r1 * all(k[1])) + (r2 * all(k[2]) + r3 * all(k[3]));
                const F outer = (r4 * all(k[4]) + r5 * all(k[5])) + r6 * all(k[6]);
                hn::Store(inner + outer, d, &sums[i][kMargin + x]);
            }
        }
        for (int x = wet.first; x < wet.end; x += kLanes) {
            const auto pair = [&](int i) HWY_ATTR {
                return hn::LoadU(d, &sums[i][kMargin + x - i]) + hn::LoadU(d, &sums[i][kMargin + x + i]);
            };
            const F pull = ((hn::Load(d, &sums[0][kMargin + x]) + pair(1)) + (pair(2) + pair(3))) +
                           ((pair(4) + pair(5)) + pair(6));
            float* rate = planes.rate_m_s + row + x;
            hn::StoreU(hn::LoadU(d, rate) - pull * hn::LoadU(d, planes.pace + row + x), d, rate);
        }
    }
}

float integrate_kernel(const WavePlanes& given, float seconds, const float* kept, float undamped) {
    const WavePlanes planes = given;
    F most = hn::Zero(d);
    for (int y = 0; y < planes.side; ++y) {
        const WetSpan wet = planes.wet_spans[y];
        const F row_kept = all(kept[y]);
        for (int x = wet.first; x < wet.end; x += kLanes) {
            const std::ptrdiff_t at = y * planes.stride + x;
            const F keep = hn::IfThenElseZero(hn::LoadU(d, planes.pace + at) > hn::Zero(d),
                                              row_kept * hn::LoadU(d, kept + x));
            const F rate = flushed(hn::LoadU(d, planes.rate_m_s + at) * keep * all(undamped));
            const F height = flushed(hn::LoadU(d, planes.height_m + at) * keep + rate * all(seconds));
            hn::StoreU(rate, d, planes.rate_m_s + at);
            hn::StoreU(height, d, planes.height_m + at);
            most = hn::Max(most, hn::Abs(height) + hn::Abs(rate) * all(0.1F));
        }
    }
    return hn::GetLane(hn::MaxOfLanes(d, most));
}

// A wave breaks when its steepness passes 0.44 (Jeschke & Wojtan 2017).
float break_kernel(const WavePlanes& given, float texel_m, float seconds, float* out) {
    constexpr float kBreaks = 0.44F;
    constexpr float kFoamLifeS = 2.5F;
    const WavePlanes planes = given;
    const std::ptrdiff_t stride = planes.stride;
    const F zero = hn::Zero(d);
    const F spread = all(std::min(0.1F, 0.004F * seconds / (texel_m * texel_m)));
    const F lasting = all(1 / (1 + seconds / kFoamLifeS));
    const F to_slope = all(0.25F / (texel_m * texel_m));
    F most = zero;
    for (int y = 0; y < planes.side; ++y) {
        const WetSpan wet = planes.wet_spans[y];
        for (int x = wet.first; x < wet.end; x += kLanes) {
            const std::ptrdiff_t at = y * stride + x;
            const float* height = planes.height_m + at;
            const float* foam = planes.foam + at;
            const F east = hn::LoadU(d, height + 1) - hn::LoadU(d, height - 1);
            const F south = hn::LoadU(d, height + stride) - hn::LoadU(d, height - stride);
            const F over = (east * east + south * south) * to_slope - all(kBreaks * kBreaks);
            const F breaking = hn::Min(hn::Max(over, zero) * all(5), all(1));
            const F here = hn::LoadU(d, foam);
            const F round = (hn::LoadU(d, foam - 1) + hn::LoadU(d, foam + 1)) +
                            (hn::LoadU(d, foam - stride) + hn::LoadU(d, foam + stride));
            F next = (here + (round - here * all(4)) * spread) * lasting + breaking * all(8 * seconds);
            next = hn::IfThenElseZero(hn::And(next > all(1e-3F), hn::LoadU(d, planes.pace + at) > zero),
                                      hn::Min(next, all(1)));
            hn::StoreU(next, d, out + at);
            hn::StoreU(hn::LoadU(d, planes.rate_m_s + at) * (all(1) - breaking * all(2 * seconds)), d,
                       planes.rate_m_s + at);
            most = hn::Max(most, next);
        }
    }
    return hn::GetLane(hn::MaxOfLanes(d, most));
}

// The quartic through five texels. A linear blend would wipe out the short waves within a metre. Shear
// damps them as fast as it strains them, or else they would feed on it without end.
void carry_kernel(const WavePlanes& given, const float* in, const float* current, float scale,
                  std::ptrdiff_t step, bool share, float* out) {
    const WavePlanes planes = given;
    for (int y = 0; y < planes.side; ++y) {
        const WetSpan wet = planes.wet_spans[y];
        for (int x = wet.first; x < wet.end; x += kLanes) {
            const std::ptrdiff_t at = y * planes.stride + x;
            const F t = hn::Min(hn::Max(hn::LoadU(d, current + at) * all(-scale), all(-0.9F)), all(0.9F));
            const F here = hn::LoadU(d, in + at);
            const F back = hn::LoadU(d, in + at - step);
            const F forth = hn::LoadU(d, in + at + step);
            const F far_back = hn::LoadU(d, in + at - 2 * step);
            const F far_forth = hn::LoadU(d, in + at + 2 * step);
            const F twice = here + here;
            const F first = forth - back;
            const F second = forth + back - twice;
            const F third = far_forth - far_back - (first + first);
            const F fourth = far_forth + far_back - twice - second * all(4);
            const F low = (first + t * second) * all(0.5F);
            const F high = (third + t * fourth * all(0.5F)) * ((t * t - all(1)) * all(1.0F / 12));
            const auto across = [&](std::ptrdiff_t apart) HWY_ATTR {
                return hn::Abs(hn::LoadU(d, current + at + apart) - hn::LoadU(d, current + at - apart));
            };
            const F strain =
                hn::Min((across(1) + across(planes.stride)) * all(share ? 0 : scale / 2), all(0.5F));
            F moved = flushed((here + t * (low + high)) * (all(1) - strain));
            if (share) moved = hn::Min(hn::Max(moved, hn::Zero(d)), all(1));
            hn::StoreU(hn::IfThenElseZero(hn::LoadU(d, planes.pace + at) > hn::Zero(d), moved), d, out + at);
        }
    }
}

}  // namespace waves

using waves::accelerate_kernel;
using waves::break_kernel;
using waves::carry_kernel;
using waves::integrate_kernel;

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::environment {

void accelerate(Simd simd, const WavePlanes& planes, const WaveKernel& kernel) {
    THALWEG_DISPATCH(simd, accelerate_kernel)(planes, kernel);
}

float integrate(Simd simd, const WavePlanes& planes, float seconds, const float* kept, float undamped) {
    return THALWEG_DISPATCH(simd, integrate_kernel)(planes, seconds, kept, undamped);
}

float break_crests(Simd simd, const WavePlanes& planes, float texel_m, float seconds, float* out) {
    return THALWEG_DISPATCH(simd, break_kernel)(planes, texel_m, seconds, out);
}

void carry(Simd simd, const WavePlanes& planes, const float* in, const float* current, float scale,
           std::ptrdiff_t step, bool share, float* out) {
    THALWEG_DISPATCH(simd, carry_kernel)(planes, in, current, scale, step, share, out);
}

}  // namespace thalweg::environment
#endif
