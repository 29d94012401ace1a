#include "environment/wave_cascade.hpp"

#include <bit>
#include <cstring>

namespace thalweg::environment {
namespace {

constexpr int kMargin = 16;
/// The window moves by this many texels.
constexpr int kSlide = 4;
constexpr int kShallowestGrade = -6;
constexpr int kDeepestGrade = 20;
/// Foam is worked out once in this many steps.
constexpr int kFoamSteps = 4;
constexpr float kRestM = 1e-4F;

/// Least squares over fixed wave vectors, solved once, so that a fit to any depth is one product.
class KernelFit {
public:
    static constexpr int kRings = 48;

    KernelFit() {
        std::array<std::array<double, kTerms + kRings>, kTerms> rows{};
        for (int ring = 0; ring < kRings; ++ring) {
            const double k = wavenumber(ring);
            const double texels = 2 * math::kPi / k;
            const double care = texels < 2.9 ? 0.05 : texels < 12.5 ? 1 : texels < 20 ? 0.3 : 0.03;
            for (int spoke = 0; spoke <= 6; ++spoke) {
                const Vec2 wave = Vec2::heading(spoke * math::kPi / 24) * k;
                if (wave.x > math::kPi) continue;
                const std::array<double, kTerms> terms = responses(wave);
                const double weight = math::square(care / k);
                for (int a = 0; a < kTerms; ++a) {
                    for (int b = 0; b < kTerms; ++b) rows[a][b] += weight * terms[a] * terms[b];
                    rows[a][kTerms + ring] += weight * terms[a];
                }
            }
        }
        // Gauss-Jordan. The normal equations are positive definite, and need no pivoting.
        for (int a = 0; a < kTerms; ++a) {
            for (int b = 0; b < kTerms; ++b) {
                const double times = b == a ? 0 : rows[b][a] / rows[a][a];
                for (int c = 0; c < kTerms + kRings; ++c) rows[b][c] -= times * rows[a][c];
            }
        }
        for (int a = 0; a < kTerms; ++a) {
            for (int ring = 0; ring < kRings; ++ring) solved_[a][ring] = rows[a][kTerms + ring] / rows[a][a];
        }
    }

    /// Radians a texel: from waves of 40 texels to the corner of the spectrum.
    static double wavenumber(int ring) { return 0.157 + ring * (4.44 - 0.157) / (kRings - 1); }

    WaveKernel operator()(const std::array<double, kRings>& wanted) const {
        WaveKernel kernel{};
        double sum = 0;
        int term = 0;
        for (int i = 1; i <= kWaveReach; ++i) {
            for (int j = 0; j <= i; ++j, ++term) {
                double weight = 0;
                for (int ring = 0; ring < kRings; ++ring) weight += solved_[term][ring] * wanted[ring];
                kernel[i][j] = kernel[j][i] = static_cast<float>(weight);
                sum += copies(i, j) * kernel[i][j];
            }
        }
        kernel[0][0] = static_cast<float>(-sum);
        return kernel;
    }

private:
    /// An eighth of the kernel, less the middle, which makes the whole sum to 0.
    static constexpr int kTerms = 27;

    static double copies(int i, int j) { return j == 0 || j == i ? 4 : 8; }

    static std::array<double, kTerms> responses(Vec2 wave) {
        std::array<Vec2, kWaveReach + 1> cosine;
        for (int i = 0; i <= kWaveReach; ++i) cosine[i] = {math::cos(i * wave.x), math::cos(i * wave.y)};
        std::array<double, kTerms> terms{};
        int term = 0;
        for (int i = 1; i <= kWaveReach; ++i) {
            for (int j = 0; j <= i; ++j)
                terms[term++] =
                    copies(i, j) * ((cosine[i].x * cosine[j].y + cosine[j].x * cosine[i].y) / 2 - 1);
        }
        return terms;
    }

    std::array<std::array<double, kRings>, kTerms> solved_{};
};

/// Nearly tanh(k H), for the wave of 6 texels that is the middle of a cascade's band.
float pace_of(float depth_texels) {
    const float x = std::min(depth_texels * 1.047F, 3.0F);
    return x * (27 + x * x) / (27 + 9 * x * x);
}

bool all_zero(const float* values, int count) {
    std::uint32_t bits = 0;
    for (int i = 0; i < count; ++i) bits |= std::bit_cast<std::uint32_t>(values[i]);
    return bits == 0;
}

/// Coarse texel n lies at fine texel 4 n + 1.5, and gathers from 4 n - 10 to 4 n + 13.
constexpr int kTaps = 24;

/// A windowed sinc. A binomial would leave a third of a 2.5 m wave in the finest cascade, where it is too
/// slow.
std::array<float, kTaps> low_pass() {
    std::array<double, kTaps> taps{};
    double sum = 0;
    for (int k = 0; k < kTaps; ++k) {
        const double x = k - (kTaps - 1) / 2.0;
        taps[k] = math::sin(2 * math::kPi * x / 11) / x * math::cos(math::kPi * x / (kTaps + 1));
        sum += taps[k];
    }
    std::array<float, kTaps> scaled{};
    for (int k = 0; k < kTaps; ++k) scaled[k] = static_cast<float>(taps[k] / sum);
    return scaled;
}

/// Makes `count` rows from four times as many, and turns the result on its side. Row 0 of `in` is fine row
/// `shift`.
std::vector<float> gather_rows(const std::vector<float>& in, int width, int shift, int count) {
    static const std::array<float, kTaps> taps = low_pass();
    const int height = static_cast<int>(in.size()) / width;
    std::vector<float> out(static_cast<std::size_t>(count) * width);
    std::vector<float> sum(width);
    for (int n = 0; n < count; ++n) {
        std::ranges::fill(sum, 0.0F);
        for (int k = 0; k < kTaps; ++k) {
            const int row = 4 * n - 10 + k - shift;
            if (row < 0 || row >= height) continue;
            for (int x = 0; x < width; ++x) sum[x] += taps[k] * in[row * width + x];
        }
        for (int x = 0; x < width; ++x) out[x * count + n] = sum[x];
    }
    return out;
}

}  // namespace

double dispersion(double wavenumber, double depth_m) {
    constexpr double kTensionM3S2 = 7.4e-5;
    return (kGravityMS2 + kTensionM3S2 * wavenumber * wavenumber) * wavenumber *
           math::tanh(std::min(wavenumber * depth_m, 20.0));
}

WaveKernel fit_wave_kernel(double texel_m, double depth_m) {
    static const KernelFit fit;
    std::array<double, KernelFit::kRings> wanted{};
    for (int ring = 0; ring < KernelFit::kRings; ++ring)
        wanted[ring] = dispersion(KernelFit::wavenumber(ring) / texel_m, depth_m);
    return fit(wanted);
}

Patch split_coarse(Patch& fine) {
    // With a ring of zeros, so that the bilinear surface of the coarse patch ends within it.
    Patch coarse{((fine.x - 10) >> 2) - 1, ((fine.y - 10) >> 2) - 1};
    coarse.width = static_cast<int>(((fine.x + fine.width + 9) >> 2) + 2 - coarse.x);
    coarse.height = static_cast<int>(((fine.y + fine.height + 9) >> 2) + 2 - coarse.y);
    const auto shift_x = static_cast<int>(fine.x - 4 * coarse.x);
    const auto shift_y = static_cast<int>(fine.y - 4 * coarse.y);
    coarse.head_m = gather_rows(gather_rows(fine.head_m, fine.width, shift_y, coarse.height), coarse.height,
                                shift_x, coarse.width);

    Patch rest{4 * coarse.x + 2, 4 * coarse.y + 2, 4 * (coarse.width - 1), 4 * (coarse.height - 1)};
    rest.head_m.resize(static_cast<std::size_t>(rest.width) * rest.height);
    std::vector<float> between(coarse.width);
    constexpr std::array<float, 4> kShares{0.125F, 0.375F, 0.625F, 0.875F};
    for (int y = 0; y < rest.height; ++y) {
        const float* above = &coarse.head_m[y / 4 * coarse.width];
        for (int n = 0; n < coarse.width; ++n)
            between[n] = math::lerp(above[n], above[n + coarse.width], kShares[y % 4]);
        float* out = &rest.head_m[y * rest.width];
        for (int n = 0; n + 1 < coarse.width; ++n) {
            for (int k = 0; k < 4; ++k) out[4 * n + k] = -math::lerp(between[n], between[n + 1], kShares[k]);
        }
    }
    for (int y = 0; y < fine.height; ++y) {
        for (int x = 0; x < fine.width; ++x)
            rest.head_m[(y + shift_y - 2) * rest.width + x + shift_x - 2] += fine.head_m[y * fine.width + x];
    }
    fine = std::move(rest);
    return coarse;
}

Cascade::Cascade(int side, double texel_m, Simd simd)
    : side_(side), stride_(side + kMargin), texel_m_(texel_m), simd_(simd), kept_(side) {
    // The margin at the end of a row is also the one at the start of the next.
    const std::ptrdiff_t size = stride_ * (side + 2 * kWaveReach + 1);
    memory_ = Buffer<float>(static_cast<std::size_t>(size) * kPlanes);
    for (int k = 0; k < kPlanes; ++k) plane_[k] = memory_.data() + k * size + kWaveReach * stride_ + kMargin;
    const double border = side / 10.0;
    const double strongest_per_s = 32 / border / std::sqrt(texel_m);
    for (int k = 0; k < side; ++k) {
        const double into = std::max(0.0, 1 - std::min(k, side - 1 - k) / border);
        kept_[k] = static_cast<float>(1 / (1 + strongest_per_s * into * into * Waves::kStepS));
    }
    refit();
}

WavePlanes Cascade::planes() const {
    return {side_, stride_, plane_[kHeight], plane_[kRate], plane_[kFoam], plane_[kPace], wet_spans_.data()};
}

void Cascade::refit() {
    const double depth_texels = math::pow(2, depth_grade_ / 4.0);
    kernel_ = fit_wave_kernel(texel_m_, depth_texels * texel_m_);
    const auto scale = static_cast<float>(Waves::kStepS / pace_of(static_cast<float>(depth_texels)));
    for (auto& row : kernel_) {
        for (float& weight : row) weight *= scale;
    }
}

void Cascade::survey_row(int y) {
    const std::ptrdiff_t row = y * stride_;
    const auto dry = [&](int x) { return all_zero(plane_[kPace] + row + x, WetSpan::kStep); };
    WetSpan wet{0, side_};
    while (wet.first < wet.end && dry(wet.first)) wet.first += WetSpan::kStep;
    while (wet.first < wet.end && dry(wet.end - WetSpan::kStep)) wet.end -= WetSpan::kStep;
    wet_spans_[y] = wet;
    std::fill(plane_[kSpare] + row, plane_[kSpare] + row + wet.first, 0.0F);
    std::fill(plane_[kSpare] + row + wet.end, plane_[kSpare] + row + side_, 0.0F);
    const auto still = [&](Plane plane) {
        return all_zero(plane_[plane] + row + wet.first, wet.end - wet.first);
    };
    running_rows_[y] = !still(kCurrentX) || !still(kCurrentY);
}

void Cascade::read_water(const WaterSource& water, int x0, int x1, int y0, int y1) {
    // Water is known to the metre at best, so a block of fine texels shares one reading.
    const int block = texel_m_ <= 0.125 ? 4 : texel_m_ <= 0.5 ? 2 : 1;
    const auto texels_per_m = static_cast<float>(texels_per_m_);
    const auto current = [](float m_s) { return std::abs(m_s) > 0.02F && std::abs(m_s) < 100 ? m_s : 0; };
    for (int y = y0; y < y1; y += block) {
        for (int x = x0; x < x1; x += block) {
            const Vec2 texels{static_cast<double>(first_x_ + x) + block / 2.0,
                              static_cast<double>(first_y_ + y) + block / 2.0};
            const WaterPoint found = water.water_at(texels * texel_m_).value_or(WaterPoint{});
            const bool wet = found.depth_m > 0.02F;
            const float pace = wet ? pace_of(found.depth_m * texels_per_m) : 0;
            const auto fill = [&](Plane plane, float value) {
                for (int j = 0; j < block; ++j) {
                    for (int i = 0; i < block; ++i) plane_[plane][(y + j) * stride_ + x + i] = value;
                }
            };
            if (!wet && plane_[kPace][y * stride_ + x] == 0) continue;
            fill(kPace, pace);
            fill(kCurrentX, wet ? current(found.velocity_x_m_s) : 0);
            fill(kCurrentY, wet ? current(found.velocity_y_m_s) : 0);
            if (wet) continue;
            for (const Plane plane : {kHeight, kRate, kFoam}) fill(plane, 0);
        }
    }
}

void Cascade::slide(const WaterSource& water, std::int64_t first_x, std::int64_t first_y) {
    const auto by = [&](std::int64_t texels) {
        return placed_ ? static_cast<int>(std::clamp<std::int64_t>(texels, -side_, side_)) : side_;
    };
    const int by_x = by(first_x - first_x_);
    const int by_y = by(first_y - first_y_);
    const int kept = side_ - std::abs(by_x);
    for (int plane = idle_ ? kPace : kHeight; plane < kSpare; ++plane) {
        for (int k = 0; k < side_; ++k) {
            const int y = by_y >= 0 ? k : side_ - 1 - k;
            float* row = plane_[plane] + y * stride_;
            if (y + by_y < 0 || y + by_y >= side_) {
                std::fill_n(row, side_, 0.0F);
                continue;
            }
            // Where both rows are dry, both hold nothing.
            const WetSpan from = wet_spans_[y + by_y];
            const int first = std::max({std::min(wet_spans_[y].first, from.first - by_x), -by_x, 0});
            const int end = std::min({std::max(wet_spans_[y].end, from.end - by_x), side_ - by_x, side_});
            if (first < end)
                std::memmove(row + first, row + first + by_y * stride_ + by_x, (end - first) * sizeof(float));
            std::fill_n(row + (by_x > 0 ? kept : 0), std::abs(by_x), 0.0F);
        }
    }
    first_x_ = first_x;
    first_y_ = first_y;
    placed_ = true;
    read_water(water, by_x > 0 ? kept : 0, by_x > 0 ? side_ : -by_x, std::max(-by_y, 0),
               side_ - std::max(by_y, 0));
    read_water(water, 0, side_, by_y > 0 ? side_ - by_y : 0, by_y > 0 ? side_ : -by_y);
    for (int y = 0; y < side_; ++y) survey_row(y);
}

void Cascade::follow(const WaterSource& water, Vec2 focus, std::uint64_t step) {
    const auto first = [&](double metres, std::int64_t now) {
        const double wanted = metres / texel_m_ - side_ / 2.0;
        return placed_ && std::abs(wanted - static_cast<double>(now)) <= kSlide
                   ? now
                   : kSlide * static_cast<std::int64_t>(std::floor(wanted / kSlide + 0.5));
    };
    const std::int64_t first_x = first(focus.x, first_x_);
    const std::int64_t first_y = first(focus.y, first_y_);
    const bool jumped =
        !placed_ || std::max(std::abs(first_x - first_x_), std::abs(first_y - first_y_)) > side_ / 4;
    if (jumped || first_x != first_x_ || first_y != first_y_) slide(water, first_x, first_y);

    // The water may rise and fall, so it is all read again every few seconds.
    const auto strips = static_cast<std::uint64_t>(side_ / kSlide);
    const int y = static_cast<int>(step / 4 % strips) * kSlide;
    const int x = static_cast<int>(step % 4) * side_ / 4;
    read_water(water, x, x + side_ / 4, y, y + kSlide);
    for (int k = 0; k < kSlide; ++k) survey_row(y + k);

    if (!jumped && step % 32 != 0) return;
    double depth_m = 0;
    int wet = 0;
    for (int k = 0; k < 49; ++k) {
        const std::div_t place = std::div(k, 7);
        const auto found =
            water.water_at(focus + Vec2{place.rem - 3.0, place.quot - 3.0} * (side_ * texel_m_ / 16));
        if (!found || !(found->depth_m > 0.02F)) continue;
        depth_m += found->depth_m;
        ++wet;
    }
    if (wet == 0) return;
    const double grade = std::clamp<double>(4 * math::log(depth_m / wet / texel_m_) / std::numbers::ln2,
                                            kShallowestGrade, kDeepestGrade);
    if (std::abs(grade - depth_grade_) < 0.75) return;
    depth_grade_ = static_cast<int>(std::floor(grade + 0.5));
    refit();
}

void Cascade::press(const Patch& patch) {
    const auto within = [&](std::int64_t texel) {
        return static_cast<int>(std::clamp<std::int64_t>(texel, 0, side_));
    };
    const std::int64_t left = patch.x - first_x_;
    const std::int64_t top = patch.y - first_y_;
    const int x0 = within(left);
    const int width = within(left + patch.width) - x0;
    if (width == 0) return;
    for (int y = within(top); y < within(top + patch.height); ++y) {
        if (wet_spans_[y].first == wet_spans_[y].end) continue;
        const std::ptrdiff_t at = y * stride_ + x0;
        float* height_m = plane_[kHeight] + at;
        const float* pace = plane_[kPace] + at;
        const float* head_m = &patch.head_m[static_cast<std::size_t>((y - top) * patch.width + x0 - left)];
        pressed_.emplace_back(at, width);
        unpressed_m_.insert(unpressed_m_.end(), height_m, height_m + width);
        for (int x = 0; x < width; ++x) height_m[x] += pace[x] > 0 ? head_m[x] : 0;
        idle_ = false;
    }
}

void Cascade::lift() {
    for (; !pressed_.empty(); pressed_.pop_back()) {
        const auto [at, width] = pressed_.back();
        std::copy(unpressed_m_.end() - width, unpressed_m_.end(), plane_[kHeight] + at);
        unpressed_m_.resize(unpressed_m_.size() - width);
    }
}

void Cascade::rest() {
    for (const Plane plane : {kHeight, kRate, kFoam}) std::fill_n(plane_[plane], side_ * stride_, 0.0F);
    idle_ = true;
}

void Cascade::step(std::uint64_t number) {
    if (idle_) return;
    constexpr auto kStepS = static_cast<float>(Waves::kStepS);
    const bool pressed = !pressed_.empty();
    accelerate(simd_, planes(), kernel_);
    if (number % kFoamSteps == 0) {
        foaming_ = break_crests(simd_, planes(), static_cast<float>(texel_m_), kFoamSteps * kStepS,
                                plane_[kSpare]) > 0;
        std::swap(plane_[kFoam], plane_[kSpare]);
    }
    lift();
    const double damping_per_s = 0.12 / std::sqrt(texel_m_);
    const float unrest_m = integrate(simd_, planes(), kStepS, kept_.data(),
                                     static_cast<float>(1 / (1 + damping_per_s * kStepS)));
    if (unrest_m < kRestM && !pressed && !foaming_) {
        rest();
        return;
    }

    // The axes take turns. A coarse cascade waits longer, as its water has further to go.
    const std::uint64_t every = texel_m_ < 0.3 ? 1 : 4;
    if (number % every != every / 2 || std::ranges::none_of(running_rows_, std::identity{})) return;
    const bool east = number / every % 2 == 0;
    const auto scale = static_cast<float>(2 * static_cast<double>(every) * Waves::kStepS / texel_m_);
    for (const Plane plane : {kHeight, kRate, kFoam}) {
        if (plane == kFoam && !foaming_) continue;
        carry(simd_, planes(), plane_[plane], plane_[east ? kCurrentX : kCurrentY], scale, east ? 1 : stride_,
              plane == kFoam, plane_[kSpare]);
        std::swap(plane_[plane], plane_[kSpare]);
    }
}

std::optional<Cascade::Sample> Cascade::sample(Vec2 place, bool foam) const {
    const Vec2 texels = place * texels_per_m_ -
                        Vec2{static_cast<double>(first_x_) + 0.5, static_cast<double>(first_y_) + 0.5};
    if (!(placed_ && texels.x >= 0 && texels.y >= 0 && texels.x <= side_ - 1 && texels.y <= side_ - 1))
        return std::nullopt;
    const auto x = static_cast<int>(texels.x);
    const auto y = static_cast<int>(texels.y);
    const auto u = static_cast<float>(texels.x - x);
    const auto v = static_cast<float>(texels.y - y);
    const bool dry = plane_[kPace][(y + (v < 0.5F ? 0 : 1)) * stride_ + x + (u < 0.5F ? 0 : 1)] == 0;
    if (idle_ || (foam && !foaming_)) return Sample{0, dry};
    const float* at = plane_[foam ? kFoam : kHeight] + y * stride_ + x;
    float value = math::lerp(math::lerp(at[0], at[1], u), math::lerp(at[stride_], at[stride_ + 1], u), v);
    const double inside = std::min(std::min(texels.x, texels.y), side_ - 1 - std::max(texels.x, texels.y));
    if (inside < Waves::kFadeTexels)
        value *= math::smoothstep<float>(0, Waves::kFadeTexels, static_cast<float>(inside));
    return Sample{value, dry};
}

CascadeView Cascade::view() const {
    return {Vec2{static_cast<double>(first_x_) + 0.5, static_cast<double>(first_y_) + 0.5} * texel_m_,
            texel_m_,
            side_,
            idle_,
            plane_[kHeight],
            plane_[kFoam],
            static_cast<std::size_t>(stride_)};
}

void Cascade::keep(Keeper& keeper) {
    keeper(placed_, first_x_, first_y_, depth_grade_, idle_, foaming_);
    constexpr std::int64_t kFurthest = std::int64_t{1} << 40;
    keeper.require(depth_grade_ >= kShallowestGrade && depth_grade_ <= kDeepestGrade &&
                   std::min(first_x_, first_y_) > -kFurthest && std::max(first_x_, first_y_) < kFurthest);
    for (int y = 0; y < side_; ++y) {
        for (int plane = idle_ ? kPace : kHeight; plane < kSpare; ++plane) {
            const std::span row(plane_[plane] + y * stride_, static_cast<std::size_t>(side_));
            bool any = std::ranges::any_of(row, [](float value) { return value != 0; });
            keeper(any);
            if (!any) continue;
            keeper.numbers(row);
            const float low = plane == kPace || plane == kFoam ? 0 : -1e6F;
            const float high = plane == kPace || plane == kFoam ? 1.001F : 1e6F;
            keeper.require(
                std::ranges::all_of(row, [&](float value) { return value >= low && value <= high; }));
        }
        if (keeper.restoring()) survey_row(y);
    }
    if (keeper.restoring()) refit();
}

}  // namespace thalweg::environment
