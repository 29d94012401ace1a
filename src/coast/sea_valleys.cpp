#include "coast/sea_valleys.hpp"

namespace thalweg::coast {
namespace {

constexpr double kLeastValleyKm2 = 0.5;
/// Valleys that run together deepen no further than this.
constexpr float kDeepest = 0.3F;
/// Between one hollow and the next, as a share of their radius.
constexpr double kStride = 0.4;
constexpr float kSteps = 0x1p22F;

/// A valley is a row of round hollows that add up. Lengths are in cells.
struct Hollow {
    Anchor mouth;
    Vec2 place;
    double radius = 0;
    double depth = 0;
};

/// Wanders down the margin, widening as it goes. It starts shallow, since its river has silted up that end.
std::vector<Hollow> trace_valley(const Shore& shore, const Mouth& mouth, const Grid<float>& margin) {
    const Frame& frame = shore.line.frame;
    const double size = std::sqrt(std::sqrt(std::min(mouth.area_km2, 200.0)));
    const double length_m = 1700 * size * size;
    Vec2 heading = shore.seaward[shore.nearest[mouth.at.cell(frame)]];
    std::vector<Hollow> hollows;
    Vec2 place;
    double turn = mouth.phase;
    double strength = 1;
    for (double gone_m = 0; gone_m < length_m && strength > 0.05 && mouth.at.reaches(frame, place * 0.8);) {
        const auto at = [&](Vec2 step) { return margin[mouth.at.cell(frame, place + step)]; };
        const Vec2 downhill = Vec2{at({2, 0}) - at({-2, 0}), at({0, 2}) - at({0, -2})}.unit();
        // On the floor of a basin it dies out, rather than climb the other side.
        if (gone_m > 300 && downhill.dot(heading) < 0.1) strength *= 0.6;
        const double radius = std::max(size * (120 + 0.05 * std::min(gone_m, 4000.0)) / frame.cell_m, 1.5);
        heading = (heading + downhill * 0.4).unit();
        turn += 0.5;
        place = place +
                veer(heading, 0.25 * math::sin(turn) + 0.25 * math::sin(0.43 * turn)) * (kStride * radius);
        gone_m += kStride * radius * frame.cell_m;
        const double depth = 0.055 * size * strength * math::smoothstep(50 * size, 550 * size, gone_m) *
                             math::smoothstep(length_m, 0.4 * length_m, gone_m);
        hollows.push_back({mouth.at, place, radius, depth * kStride});
    }
    return hollows;
}

}  // namespace

void cut_sea_valleys(const Context& ctx, const Shore& shore, const std::vector<Mouth>& mouths,
                     Grid<float>& margin) {
    const Frame& frame = shore.line.frame;
    std::vector<std::vector<Hollow>> bands(band_count(frame.height));
    for (const Mouth& mouth : mouths) {
        if (mouth.area_km2 < kLeastValleyKm2) continue;
        for (const Hollow& hollow : trace_valley(shore, mouth, margin)) {
            const int row = mouth.at.y + nearest_whole(hollow.place.y);
            const int reach = static_cast<int>(hollow.radius) + 1;
            const int last = frame.row(row + reach) / kBandRows;
            for (int band = frame.row(row - reach) / kBandRows; band <= last; ++band)
                bands[band].push_back(hollow);
        }
    }
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        const std::vector<Hollow>& hollows = bands[first / kBandRows];
        if (hollows.empty()) return;
        const std::size_t origin = margin.index(0, first);
        std::vector<std::int32_t> steps(static_cast<std::size_t>(end - first) * frame.width);
        for (const Hollow& hollow : hollows) {
            const double per_area = 1 / math::square(hollow.radius);
            const double depth = hollow.depth * kSteps;
            hollow.mouth.around(frame, hollow.place, hollow.radius, first, end, [&](std::size_t i, Vec2 p) {
                const double inside = std::max(1 - (p - hollow.place).dot(p - hollow.place) * per_area, 0.0);
                steps[i - origin] += static_cast<std::int32_t>(depth * inside * inside * inside);
            });
        }
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const float depth = static_cast<float>(steps[i]) / kSteps;
            margin[origin + i] += kDeepest * depth / (kDeepest + depth);
        }
    });
}

}  // namespace thalweg::coast
