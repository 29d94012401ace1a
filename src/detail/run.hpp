#pragma once

#include <array>

#include "core/noise.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// A short piece of one of a sheet's rows, with the world positions of its samples.
struct SampleRun {
    static constexpr int kMost = 64;
    using Values = std::array<float, kMost>;

    Simd simd = Simd::scalar;
    Index first = 0;
    int count = 0;
    Values x_m{}, y_m{};

    /// Its samples of a plane, or zeros if that is empty.
    const float* or_zeros(Sheet::Plane plane) const {
        static constexpr Values kZeros{};
        return plane.empty() ? kZeros.data() : &plane[first];
    }

    void sample(const Noise& noise, Values& out) const {
        // In whole vectors: the noise takes a remainder one lane at a time.
        noise.at(simd, x_m, y_m, std::span(out).first((static_cast<std::size_t>(count) + 15) / 16 * 16));
    }
};

/// Calls `visit(run)` for the runs of `part` in which some `weight` is above 0. Where a run begins depends on
/// the window, so `visit` must leave a sample of no weight exactly as it is.
template <class Visit>
void for_weighted_runs(const Sheet& sheet, const SampleWindow& part, Sheet::Plane weight,
                       const Visit& visit) {
    std::vector<float> x_m;
    for (int x = part.x; x < part.end_x() + SampleRun::kMost; ++x) {
        x_m.push_back(static_cast<float>(sheet.frame.x_m(sheet.named_column(x))));
    }
    SampleRun run{.simd = sheet.simd};
    for (int y = part.y; y < part.end_y(); ++y) {
        for (int x = part.x; x < part.end_x(); x += SampleRun::kMost) {
            run.first = sheet.index(x, y);
            run.count = std::min(SampleRun::kMost, part.end_x() - x);
            if (!any_positive(&weight[run.first], run.count)) continue;
            std::copy_n(&x_m[x - part.x], SampleRun::kMost, run.x_m.begin());
            run.y_m.fill(static_cast<float>(sheet.frame.y_m(y)));
            visit(run);
        }
    }
}

}  // namespace thalweg
