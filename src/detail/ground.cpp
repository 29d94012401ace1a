#include "detail/ground.hpp"

#include <cmath>

namespace thalweg {

void lay_base(const Patch& patch, bool through_samples, const SampleWindow& part, Sheet& sheet) {
    const Index first = sheet.index(part.x, part.y);
    if (through_samples) {
        patch.interpolate(patch.height_m(), part, &sheet.base_m[first], sheet.stride());
    } else {
        patch.spline(patch.sharpened_height_m(), part, &sheet.base_m[first], sheet.stride());
    }

    const Patch::Values sunken = patch.sunken_land();
    if (any_positive(sunken.data(), std::ssize(sunken))) {
        patch.interpolate(sunken, part, &sheet.dry[first], sheet.stride());
    } else {
        sheet.set(part, sheet.dry, 0.0F);
    }
    sheet.sweep(part, [base = sheet.base_m.data(), height = sheet.height_m.data(), dry = sheet.dry.data(),
                       sea_m = sheet.sea_level_m](Index i) {
        height[i] = base[i];
        dry[i] = greater(base[i] - sea_m, dry[i] - 0.01F) > 0.0F ? 1.0F : 0.0F;
    });
}

void describe_ground(const Patch& patch, const DetailSource& source, const SampleWindow& part, Sheet& sheet) {
    const auto cell_m = static_cast<float>(source.frame.cell_m);
    const auto usual = static_cast<float>(source.usual_erodibility);
    const Patch::Values slope = patch.slope();
    Patch::Values channel_m = patch.read(source.drainage_area_m2, 0.0F);
    Patch::Values hardness = patch.read(source.erodibility, usual);
    Patch::Values hillside = patch.read(source.sediment_m, 0.0F);
    vector_for(sheet.simd, 0, std::ssize(slope),
               [=, channel = channel_m.data(), hard = hardness.data(), side = hillside.data()](Index i) {
                   channel[i] = std::sqrt(greater(channel[i], 0.0F));
                   hard[i] = usual / greater(usual + hard[i], 1e-30F);
                   side[i] = ramp(4.0F, 0.3F, side[i]) * ramp(24.0F, 6.0F, channel[i] / cell_m);
               });

    const auto spread = [&](const Patch::Values& values, std::vector<float>& plane) {
        patch.spline(values, part, &plane[sheet.index(part.x, part.y)], sheet.stride());
    };
    spread(slope, sheet.base_slope);
    spread(channel_m, sheet.channel_m);
    spread(hardness, sheet.hardness);
    spread(hillside, sheet.hillside);

    sheet.sweep(part,
                [base = sheet.base_m.data(), steep = sheet.base_slope.data(), hard = sheet.hardness.data(),
                 side = sheet.hillside.data(), bare = sheet.bare.data(), sea_m = sheet.sea_level_m](Index i) {
                    const float uncovered = greater(side[i], 0.0F);
                    side[i] = uncovered * ramp(0.5F, 6.0F, base[i] - sea_m);
                    // Soil slides off at about 35 degrees, and sooner from hard rock, which makes less of it.
                    bare[i] = uncovered * ramp(0.62F, 1.1F, steep[i] + 0.3F * (hard[i] - 0.5F));
                });
}

}  // namespace thalweg
