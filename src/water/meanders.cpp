#include "water/meanders.hpp"

#include "core/noise.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

/// How far a floodplain may stand above its river.
constexpr double kBankM = 2.5;

double wavelength_m(float area_km2) {
    return 90 + 15 * channel_width_m(area_km2);
}

/// A running mean over `radius` entries each way, narrowed at the ends.
std::vector<double> smoothed(const std::vector<double>& values, const std::vector<int>& radius) {
    std::vector<double> sums(values.size() + 1);
    for (std::size_t i = 0; i < values.size(); ++i) sums[i + 1] = sums[i] + values[i];
    std::vector<double> means(values.size());
    const int last = static_cast<int>(values.size()) - 1;
    for (int i = 0; i <= last; ++i) {
        const int reach = std::min({radius[i], i, last - i});
        means[i] = (sums[i + reach + 1] - sums[i - reach]) / (2 * reach + 1);
    }
    return means;
}

void meander(const Frame& frame, const Grid<float>& height_m, const Noise& pace, const Noise& swing,
             double phase, std::vector<StreamPoint>& line) {
    const auto ground_m = [&](Vec2 at) -> double {
        return sample_linear(frame, height_m, static_cast<float>((at.x - frame.origin_x_m) / frame.cell_m),
                             static_cast<float>((at.y - frame.origin_y_m) / frame.cell_m));
    };
    const int last = static_cast<int>(line.size()) - 1;
    std::vector<int> quarter_wave(line.size());
    std::vector<Vec2> along(line.size());
    std::vector<double> amplitude_m(line.size());
    for (int i = 0; i <= last; ++i) {
        const double wave_m = wavelength_m(line[i].area_km2);
        quarter_wave[i] = static_cast<int>(0.25 * wave_m / frame.cell_m);
        const Vec2 below = line[std::max(0, i - 2 * quarter_wave[i] - 1)].at_m;
        const Vec2 above = line[std::min(last, i + 2 * quarter_wave[i] + 1)].at_m;
        along[i] = (above - below).unit();
        if (i == 0 || i == last || quarter_wave[i] < 2) continue;

        const double slope =
            std::abs(ground_m(above) - ground_m(below)) / std::max((above - below).length(), 1.0);
        const double wanted_m =
            wave_m * math::smoothstep(0.08, 0.012, slope) *
            (0.03 + 0.27 * math::smoothstep(-1.5F, 1.5F, swing.at(line[i].at_m.x, line[i].at_m.y)));
        const double bank_m = ground_m(line[i].at_m) + kBankM;
        double room_m = 0;
        while (room_m < wanted_m) {
            const Vec2 aside = along[i].right() * (room_m + frame.cell_m);
            if (std::max(ground_m(line[i].at_m + aside), ground_m(line[i].at_m - aside)) > bank_m) break;
            room_m += frame.cell_m;
        }
        amplitude_m[i] =
            std::min(room_m, wanted_m) * std::min(1.0, std::min(i, last - i) / (2.0 * quarter_wave[i]));
    }
    amplitude_m = smoothed(smoothed(amplitude_m, quarter_wave), quarter_wave);

    Vec2 before = line.front().at_m;
    for (int i = 1; i < last; ++i) {
        const Vec2 here = line[i].at_m;
        const double wave_m = wavelength_m(line[i].area_km2);
        phase += 2 * math::kPi * (here - before).length() / wave_m *
                 std::max(0.3, 1 + 0.45 * pace.at(here.x, here.y));
        before = here;
        if (amplitude_m[i] == 0) continue;
        // The second harmonic, along the valley, rounds each bend into a loop as in a sine-generated curve.
        const double swell = std::min(1.0, amplitude_m[i] / (0.25 * wave_m));
        line[i].at_m =
            here +
            along[i].right() * (amplitude_m[i] * (0.8 * math::sin(phase) + 0.5 * math::sin(0.41 * phase))) -
            along[i] * (0.07 * wave_m * swell * swell * math::sin(2 * phase + 0.4));
    }
}

}  // namespace

void meander_streams(const Context& ctx, const Frame& frame, const Grid<float>& height_m, Seed seed,
                     std::vector<Stream>& streams) {
    const Noise pace(seed["pace"], {260, 1, 0.5, frame.period_m()});
    const Noise swing(seed["swing"], {500, 2, 0.8, frame.period_m()});
    parallel_rows(ctx, static_cast<int>(streams.size()), [&](int index) {
        std::vector<StreamPoint>& line = streams[index].points;
        meander(frame, height_m, pace, swing, 3.0 * pace.at(line[1].at_m.x, line[1].at_m.y), line);
    });
    rejoin_streams(2 * frame.cell_m, streams);
}

}  // namespace thalweg
