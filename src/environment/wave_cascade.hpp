// One height field of the waves, by iWave (Tessendorf 2004).
#pragma once

#include <vector>

#include "core/buffer.hpp"
#include "environment/wave_kernels.hpp"
#include "environment/waves.hpp"

namespace thalweg::environment {

constexpr double kGravityMS2 = 9.81;

/// The square of the angular frequency of a wave with `wavenumber` radians to the metre.
double dispersion(double wavenumber, double depth_m);
/// The kernel whose response is nearest to `dispersion`, for waves of 3 to 12 texels above all (Canabal et
/// al. 2016).
WaveKernel fit_wave_kernel(double texel_m, double depth_m);

/// A rectangle of pressure, as a head of water. Texel n of the world lies at n + 0.5 texels.
struct Patch {
    std::int64_t x = 0;
    std::int64_t y = 0;
    int width = 0;
    int height = 0;
    std::vector<float> head_m;
};

/// Moves the long waves of `fine` to a patch four times as coarse, so that the two still sum to what it was.
Patch split_coarse(Patch& fine);

class Cascade {
public:
    Cascade(int side, double texel_m, Simd simd);

    double texel_m() const { return texel_m_; }
    /// Moves the window, and reads a little of the water again.
    void follow(const WaterSource& water, Vec2 focus, std::uint64_t step);
    /// Until `step`, the surface is as the pressure feels it: level under a body at rest.
    void press(const Patch& patch);
    void step(std::uint64_t number);

    struct Sample {
        float value = 0;
        bool dry = false;
    };
    /// Of the height, or of the foam.
    std::optional<Sample> sample(Vec2 place, bool foam = false) const;
    CascadeView view() const;

    void keep(Keeper& keeper);

private:
    enum Plane { kHeight, kRate, kFoam, kPace, kCurrentX, kCurrentY, kSpare, kPlanes };

    WavePlanes planes() const;
    void read_water(const WaterSource& water, int x0, int x1, int y0, int y1);
    void survey_row(int y);
    void slide(const WaterSource& water, std::int64_t first_x, std::int64_t first_y);
    void refit();
    void lift();
    void rest();

    int side_;
    std::ptrdiff_t stride_;
    double texel_m_;
    double texels_per_m_ = 1 / texel_m_;
    Simd simd_;
    Buffer<float> memory_;
    std::array<float*, kPlanes> plane_{};
    /// What the absorbing border leaves in each step, along either axis.
    std::vector<float> kept_;
    WaveKernel kernel_{};
    std::array<WetSpan, kMostWaveSide> wet_spans_{};
    std::array<bool, kMostWaveSide> running_rows_{};
    /// The start and length of each run of texels that `press` changed, and what they held.
    std::vector<std::pair<std::ptrdiff_t, int>> pressed_;
    std::vector<float> unpressed_m_;

    bool placed_ = false;
    std::int64_t first_x_ = 0;
    std::int64_t first_y_ = 0;
    /// The kernel is fitted to a depth of 2^(this / 4) texels.
    std::int32_t depth_grade_ = 0;
    bool idle_ = true;
    bool foaming_ = false;
};

}  // namespace thalweg::environment
