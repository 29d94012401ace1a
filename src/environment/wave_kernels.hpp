// The vector loops of the waves.
#pragma once

#include <array>
#include <cstddef>

#include "core/simd.hpp"

namespace thalweg::environment {

/// A kernel spans 13 x 13 texels. It is the same when mirrored, so a quarter of it says all.
constexpr int kWaveReach = 6;
using WaveKernel = std::array<std::array<float, kWaveReach + 1>, kWaveReach + 1>;
constexpr int kMostWaveSide = 1024;

/// The part of a row that has any water, in whole steps of `kStep` texels. It is empty if there is none.
struct WetSpan {
    static constexpr int kStep = 16;

    int first = 0;
    int end = 0;
};

/// The planes of a cascade, each at texel (0, 0). They have `kWaveReach` rows and 16 columns of zeros round
/// them.
struct WavePlanes {
    int side;
    std::ptrdiff_t stride;
    float* height_m;
    float* rate_m_s;
    float* foam;
    /// How the depth weakens the restoring force. 0 on dry land.
    const float* pace;
    /// For each row. The kernels pass over the rest, which must hold nothing.
    const WetSpan* wet_spans;
};

/// Takes `kernel` applied to the height, times the pace, from the rate.
void accelerate(Simd simd, const WavePlanes& planes, const WaveKernel& kernel);
/// Adds the rate to the height. Both are multiplied by `kept` of their row and column, and the rate by
/// `undamped` as well. Gives how far the surface is from rest, in metres.
float integrate(Simd simd, const WavePlanes& planes, float seconds, const float* kept, float undamped);
/// Writes the next foam to `out`, and damps the crests that break. Gives the most foam.
float break_crests(Simd simd, const WavePlanes& planes, float texel_m, float seconds, float* out);
/// Writes `in` to `out`, carried `current` times `scale` texels in the direction in which texels are `step`
/// apart. A `share` is held from 0 to 1.
void carry(Simd simd, const WavePlanes& planes, const float* in, const float* current, float scale,
           std::ptrdiff_t step, bool share, float* out);

}  // namespace thalweg::environment
