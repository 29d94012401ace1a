#pragma once

#include <array>

#include "core/noise.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// A short piece of one of a sheet's rows, with the world positions of its samples.
struct SampleRun {
    static constexpr int kMost = 256;
    using Values = std::array<float, kMost>;

    Simd simd = Simd::scalar;
    Index first = 0;
    int count = 0;
    const float* x_m = nullptr;
    alignas(64) Values y_m{};

    /// Its samples of a plane, or zeros if that is empty.
    const float* or_zeros(Sheet::Plane plane) const {
        static constexpr Values kZeros{};
        return plane.empty() ? kZeros.data() : &plane[first];
    }

    void sample(const Noise& noise, Values& out) const {
        // In whole vectors: the noise takes a remainder one lane at a time.
        const std::size_t lanes = (static_cast<std::size_t>(count) + kRun - 1) / kRun * kRun;
        noise.at(simd, {x_m, lanes}, y_m, std::span(out).first(lanes));
    }
};

/// Calls `visit(run)` for the runs of `part` in which some `weight` is above 0. Where a run begins depends on
/// the window, so `visit` must leave a sample of no weight exactly as it is.
template <class Visit>
void for_weighted_runs(const Sheet& sheet, const SampleWindow& part, Sheet::Plane weight,
                       const Visit& visit) {
    SampleRun run{.simd = sheet.simd};
    for (int y = part.y; y < part.end_y(); ++y) {
        const Index row = sheet.index(0, y);
        const auto y_m = static_cast<float>(sheet.frame.y_m(y));
        sheet.for_land(sheet.whole_runs(part), y, [&](int first, int end) {
            // In whole runs of the sheet, but for the ends of the part.
            const auto weighs = [&](int x) {
                const int from = std::max(x, part.x);
                return any_positive(&weight[row + from], std::min(x + kRun, part.end_x()) - from);
            };
            for (int x = first; x < end; x += kRun) {
                if (!weighs(x)) continue;
                const int from = std::max(x, part.x);
                while (x + kRun < std::min(end, from + SampleRun::kMost - kRun + 1) && weighs(x + kRun))
                    x += kRun;
                run.first = row + from;
                run.count = std::min(x + kRun, part.end_x()) - from;
                run.x_m = &sheet.x_m[from - sheet.area.x];
                std::fill_n(run.y_m.begin(), run.count, y_m);
                visit(run);
            }
        });
    }
}

}  // namespace thalweg
