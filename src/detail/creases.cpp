#include "detail/creases.hpp"

#include <cmath>

namespace thalweg {
namespace {

void sharpen_row(const Frame& geology, const SampleWindow& part, Sheet& sheet) {
    const int reach = crease_reach(geology, sheet.frame);
    const Index x = reach;
    const Index n = sheet.down(part.y, -reach);
    const Index s = sheet.down(part.y, reach);
    // Half the width of the rounding, in steps of the stencil.
    const auto width =
        static_cast<float>(0.75 * geology.cell_m / (static_cast<double>(x) * sheet.frame.cell_m));
    sheet.sweep_land(part, [=, h = sheet.base_m.data(), out = sheet.height_m.data(),
                            side = sheet.hillside.data(), slope = sheet.base_slope.data()](Index i) {
        const auto up = [=](Index to) { return h[i + to] - h[i]; };
        const float falling = up(s + x) + up(n - x);
        const float rising = up(n + x) + up(s - x);
        const float gx =
            (4 * (up(x) - up(-x)) + (up(s + x) - up(s - x)) + (up(n + x) - up(n - x))) * (1.0F / 12);
        const float gy =
            (4 * (up(s) - up(n)) + (up(s + x) - up(n + x)) + (up(s - x) - up(n - x))) * (1.0F / 12);
        const float xx = up(x) + up(-x);
        const float yy = up(s) + up(n);

        // The two principal curvatures, and the square of the slope along each.
        const float mean = (4 * (xx + yy) + falling + rising) * (1.0F / 12);
        const float skew = 0.5F * (xx - yy);
        const float twist = 0.25F * (falling - rising);
        const float spread = std::sqrt(skew * skew + twist * twist) + 1e-9F;
        const float squared = gx * gx + gy * gy;
        const float lean = (skew * (gx * gx - gy * gy) + 2 * twist * gx * gy) / spread;

        // Slope over curvature is the distance to the crease. Within `width` of it, this is what a parabola
        // lacks of the V that its tangents make.
        const auto lack = [=](float bend, float slope_squared) {
            const float near = greater(width * bend - std::sqrt(greater(slope_squared, 0.0F)), 0.0F);
            return 0.5F * near * near / greater(bend, 1e-9F);
        };
        const float gully = lack(mean + spread, 0.5F * (squared + lean));
        const float crest = lack(spread - mean, 0.5F * (squared - lean));
        // Creep rounds gentle crests in truth.
        out[i] +=
            side[i] * (0.8F * crest * ramp(0.25F, 0.6F, slope[i]) - gully * ramp(0.08F, 0.3F, slope[i]));
    });
}

}  // namespace

int crease_reach(const Frame& geology, const Frame& frame) {
    return static_cast<int>(0.55 * geology.cell_m / frame.cell_m);
}

void sharpen_creases(const Frame& geology, const SampleWindow& part, Sheet& sheet) {
    if (crease_reach(geology, sheet.frame) == 0) return;
    for (int y = part.y; y < part.end_y(); ++y) sharpen_row(geology, part.rows(y, y + 1), sheet);
}

}  // namespace thalweg
