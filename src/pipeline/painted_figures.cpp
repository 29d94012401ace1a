#include "pipeline/painted_figures.hpp"

#include "core/parallel.hpp"
#include "core/resample.hpp"

namespace thalweg {
namespace {

bool has_plains(const LegendClass& kind) {
    return kind.land() && (kind.massif || kind.coastal_plain_km > 0);
}

}  // namespace

Mask raised_ground(const Context& ctx, const Legend& legend, const Survey& survey, const Geology& geology) {
    if (survey.raised.empty() || std::ranges::none_of(legend.classes, has_plains)) return {};
    const auto scale = static_cast<float>(geology.frame.cell_m / survey.frame.cell_m);
    return make_grid(ctx, geology.frame, [&](int x, int y) -> std::uint8_t {
        if (geology.land(x, y) == 0) return 0;
        if (!has_plains(legend.classes[geology.classes(x, y)])) return 1;
        return sample_linear(survey.frame, survey.raised, static_cast<float>(x) * scale,
                             static_cast<float>(y) * scale) >= 0.5F
                   ? 1
                   : 0;
    });
}

void note_plan(const Survey& survey, PaintingFigures& painting) {
    for (std::size_t i = 0; i < std::min(survey.reach.size(), painting.classes.size()); ++i) {
        LegendClassFigures& figures = painting.classes[i];
        const ClassReach& reach = survey.reach[i];
        if (!figures.sea && !figures.crater && reach.peak_m > 0)
            figures.expected = {reach.peak_m, reach.slope_deg};
    }
}

}  // namespace thalweg
