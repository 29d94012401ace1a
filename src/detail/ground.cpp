#include "detail/ground.hpp"

#include <cmath>

namespace thalweg {

BaseGround::BaseGround(const Patch& patch, bool through_samples)
    : patch_(&patch), sunken_(patch.sunken_land()) {
    if (!through_samples) sharpened_m_ = patch.sharpened_height_m();
    if (!any_positive(sunken_.data(), std::ssize(sunken_))) sunken_ = Patch::Values();
}

void BaseGround::lay(const SampleWindow& part, Sheet& sheet) const {
    if (sharpened_m_.empty()) {
        patch_->interpolate(patch_->height_m(), part, rows_of(sheet, sheet.base_m, part));
    } else {
        patch_->spline(sharpened_m_, part, rows_of(sheet, sheet.base_m, part));
    }
    if (sunken_.empty()) {
        sheet.set(part, sheet.dry, 0.0F);
    } else {
        patch_->interpolate(sunken_, part, rows_of(sheet, sheet.dry, part));
    }
    sheet.sweep(part, [base = sheet.base_m.data(), height = sheet.height_m.data(), dry = sheet.dry.data(),
                       sea_m = sheet.sea_level_m](Index i) {
        height[i] = base[i];
        dry[i] = greater(base[i] - sea_m, dry[i] - 0.01F) > 0.0F ? 1.0F : 0.0F;
    });
}

GroundTraits::GroundTraits(Simd simd, const Patch& patch, const DetailSource& source, const ClassRules& rules,
                           ClassPatch& classes)
    : patch_(&patch) {
    const auto cell_m = static_cast<float>(source.frame.cell_m);
    const auto usual = static_cast<float>(source.usual_erodibility);
    Patch::Values channel_m = patch.read(source.drainage_area_m2, 0.0F);
    Patch::Values hardness = patch.read(source.erodibility, usual);
    Patch::Values hillside = patch.read(source.sediment_m, 0.0F);
    vector_for(simd, 0, std::ssize(hillside),
               [=, channel = channel_m.data(), hard = hardness.data(), side = hillside.data()](Index i) {
                   channel[i] = std::sqrt(greater(channel[i], 0.0F));
                   hard[i] = usual / greater(usual + hard[i], 1e-30F);
                   side[i] = ramp(4.0F, 0.3F, side[i]) * ramp(24.0F, 6.0F, channel[i] / cell_m);
               });
    fields_.emplace_back(&Sheet::base_slope, patch.slope());
    fields_.emplace_back(&Sheet::channel_m, std::move(channel_m));
    fields_.emplace_back(&Sheet::hardness, std::move(hardness));
    fields_.emplace_back(&Sheet::hillside, std::move(hillside));
    fields_.emplace_back(&Sheet::more_droplets, classes.blend(rules.more_droplets));
    fields_.emplace_back(&Sheet::more_contrast, classes.blend(rules.more_contrast));
    fields_.emplace_back(&Sheet::more_soil_m, classes.blend(rules.more_soil_m));
    fields_.emplace_back(&Sheet::more_rock_m, classes.blend(rules.more_rock_m));
}

void GroundTraits::drop_idle_planes(Sheet& sheet) const {
    for (const auto& [plane, values] : fields_) {
        if (values.empty()) sheet.*plane = {};
    }
}

void GroundTraits::lay(const SampleWindow& part, Sheet& sheet) const {
    for (const auto& [plane, values] : fields_) {
        if (!values.empty()) patch_->spline(values, part, rows_of(sheet, sheet.*plane, part));
    }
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
