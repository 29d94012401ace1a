#include "detail/ground.hpp"

#include <cmath>

namespace thalweg {

BaseGround::BaseGround(const Patch& patch, const SampleWindow& area, bool through_samples) {
    if (through_samples) {
        exact_m_.emplace(patch, patch.height_m(), area);
    } else {
        smooth_m_.emplace(patch, patch.sharpened_height_m(), area);
    }
    if (Patch::Values sunken = patch.sunken_land(); any_positive(sunken.data(), std::ssize(sunken)))
        sunken_.emplace(patch, std::move(sunken), area);
}

void BaseGround::lay(const SampleWindow& part, Sheet& sheet) {
    const auto rows_of = [&](Sheet::Plane plane) {
        return [&, plane](int y) { return &plane[sheet.index(part.x, y)]; };
    };
    if (smooth_m_) smooth_m_->rows(part, rows_of(sheet.base_m));
    if (exact_m_) exact_m_->rows(part, rows_of(sheet.base_m));
    if (sunken_) {
        sunken_->rows(part, rows_of(sheet.dry));
    } else {
        sheet.set(part, sheet.dry, 0.0F);
    }
    sheet.sweep(part, [base = sheet.base_m.data(), height = sheet.height_m.data(), dry = sheet.dry.data(),
                       sea_m = sheet.sea_level_m](Index i) {
        height[i] = base[i];
        dry[i] = greater(base[i] - sea_m, dry[i] - 0.01F) > 0.0F ? 1.0F : 0.0F;
    });
}

GroundTraits::GroundTraits(const Patch& patch, const SampleWindow& area, const DetailSource& source,
                           const ClassRules& rules, ClassPatch& classes) {
    const auto cell_m = static_cast<float>(source.frame.cell_m);
    const auto usual = static_cast<float>(source.usual_erodibility);
    Patch::Values channel_m = patch.read(source.drainage_area_m2, 0.0F);
    Patch::Values hardness = patch.read(source.erodibility, usual);
    Patch::Values hillside = patch.read(source.sediment_m, 0.0F);
    wide_for(patch.simd(), 0, std::ssize(hillside),
             [=, channel = channel_m.data(), hard = hardness.data(), side = hillside.data()](Index i) {
                 channel[i] = std::sqrt(greater(channel[i], 0.0F));
                 hard[i] = usual / greater(usual + hard[i], 1e-30F);
                 side[i] = ramp(4.0F, 0.3F, side[i]) * ramp(24.0F, 6.0F, channel[i] / cell_m);
             });
    Patch::Values more_droplets = classes.blend(rules.more_droplets);
    // A spline keeps within its values, but for rounding.
    for (const float more : more_droplets) most_more_droplets_ = greater(most_more_droplets_, more * 1.001F);
    most_more_droplets_ += more_droplets.empty() ? 0.0F : 1e-4F;

    const auto add = [&](Member plane, Patch::Values values) {
        if (values.empty()) return idle_.push_back(plane);
        fields_.emplace_back(plane, Upsampler<Spline>(patch, std::move(values), area));
    };
    add(&Sheet::base_slope, patch.slope());
    add(&Sheet::channel_m, std::move(channel_m));
    add(&Sheet::hardness, std::move(hardness));
    add(&Sheet::hillside, std::move(hillside));
    add(&Sheet::more_droplets, std::move(more_droplets));
    add(&Sheet::more_contrast, classes.blend(rules.more_contrast));
    add(&Sheet::more_soil_m, classes.blend(rules.more_soil_m));
    add(&Sheet::more_rock_m, classes.blend(rules.more_rock_m));
}

void GroundTraits::announce(Sheet& sheet) const {
    for (const Member plane : idle_) sheet.*plane = {};
    sheet.most_more_droplets = most_more_droplets_;
}

void GroundTraits::lay(const SampleWindow& part, Sheet& sheet) {
    for (auto& field : fields_) {
        for (int y = part.y; y < part.end_y(); ++y) {
            sheet.for_land(part, y, [&](int first, int end) {
                field.second.row(y, first, end, &(sheet.*field.first)[sheet.index(first, y)]);
            });
        }
    }
    sheet.sweep_land(
        part, [base = sheet.base_m.data(), steep = sheet.base_slope.data(), hard = sheet.hardness.data(),
               side = sheet.hillside.data(), bare = sheet.bare.data(), sea_m = sheet.sea_level_m](Index i) {
            const float uncovered = greater(side[i], 0.0F);
            side[i] = uncovered * ramp(0.5F, 6.0F, base[i] - sea_m);
            // Soil slides off at about 35 degrees, and sooner from hard rock, which makes less of it.
            bare[i] = uncovered * ramp(0.62F, 1.1F, steep[i] + 0.3F * (hard[i] - 0.5F));
        });
}

}  // namespace thalweg
