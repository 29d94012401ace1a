#include "Logic/layout.hpp"

namespace thalweg::unreal {
namespace {

std::optional<Layout> exact_layout(int width, int height, int quads, int sections) {
    const int side = quads * sections;
    if (width < 2 || height < 2 || (width - 1) % side != 0 || (height - 1) % side != 0) return std::nullopt;
    return Layout{quads, sections, (width - 1) / side, (height - 1) / side};
}

}  // namespace

std::optional<Layout> importer_layout(int width, int height) {
    for (const int quads : kSectionQuads) {
        for (const int sections : {2, 1}) {
            const std::optional<Layout> layout = exact_layout(width, height, quads, sections);
            if (layout && layout->components_x <= kPanelComponents &&
                layout->components_y <= kPanelComponents)
                return layout;
        }
    }
    // What 32 components cannot cover gets the largest kind, as many as it needs.
    return exact_layout(width, height, kSectionQuads[0], 2);
}

Placement centred_placement(double cell_m, double extent_x_m, double extent_y_m, double lowest_m,
                            double highest_m) {
    // Not the range over 512, which leaves the top one step short.
    const double scale_z = 100 * (highest_m - lowest_m) * kSamplesPerUnit / kTopSample;
    return {{100 * cell_m, 100 * cell_m, scale_z},
            {-50 * extent_x_m, -50 * extent_y_m, 100 * lowest_m + kMiddleSample / kSamplesPerUnit * scale_z}};
}

}  // namespace thalweg::unreal
