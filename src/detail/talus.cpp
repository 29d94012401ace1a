#include "detail/talus.hpp"

#include <memory>
#include <utility>

#include "core/math.hpp"
#include "detail/slide.hpp"

namespace thalweg {
namespace {

constexpr float kNeverSlides = 1e30F;

/// Sets `spare_a` to the drop over one cell at which each sample stands.
void set_standing_drops(const ThermalParams& params, const SampleWindow& part, Sheet& sheet) {
    const auto loose = static_cast<float>(math::tan(math::radians(params.talus_deg)));
    sheet.sweep_land(
        part, [=, stands = sheet.spare_a.data(), slope = sheet.base_slope.data(), dry = sheet.dry.data(),
               hard = sheet.hardness.data(), bare = sheet.bare.data(), cell_m = sheet.cell_m()](Index i) {
            // The geology's own faces, sea cliffs among them, are bedrock and have stood so far.
            const float rests = greater(loose, 1.2F * slope[i]) * (1.0F + 2.2F * bare[i] * hard[i]);
            stands[i] = dry[i] > 0.0F ? rests * cell_m : kNeverSlides;
        });
    const SampleWindow wide = sheet.whole_runs(part);
    sheet.set({wide.x, part.y, part.x - wide.x, part.height}, sheet.spare_a, kNeverSlides);
    sheet.set({part.end_x(), part.y, wide.end_x() - part.end_x(), part.height}, sheet.spare_a, kNeverSlides);
}

}  // namespace

int talus_reach(const ThermalParams& params) {
    return params.fine_passes * Slide::kReach;
}

void add_talus(const ThermalParams& params, const SampleWindow& part, Sheet& sheet, Wave& wave) {
    if (params.fine_passes <= 0) return;
    const int reach = talus_reach(params);
    const SampleWindow ground = part.grown(reach);
    wave.begin_stage(Slide::kMostRows);
    wave.add("standing drops", ground, {}, [=, &sheet](const SampleWindow& strip) {
        set_standing_drops(params, strip, sheet);
        sheet.copy_land(part.rows(strip.y, strip.end_y()), sheet.height_m, sheet.spare_b);
    });
    const auto slides = std::make_shared<std::vector<Slide>>();
    for (int pass = 1; pass <= params.fine_passes; ++pass)
        slides->emplace_back(sheet.whole_runs(ground), pass * Slide::kReach, sheet);
    // Each pass ends as many rows sooner as it is behind, so all end together.
    wave.add("talus", ground, {reach, 1}, [=](const SampleWindow& strip) {
        const Slide* last = nullptr;
        int first = strip.y - ground.y;
        for (Slide& slide : *slides) {
            for (int y = first; y < first + strip.height; ++y) slide.step(y, last);
            last = &slide;
            first -= Slide::kReach;
        }
    });
    wave.add("scree", part, {}, [&sheet](const SampleWindow& strip) {
        sheet.sweep_land(strip, [h = sheet.height_m.data(), before = sheet.spare_b.data(),
                                 deposit = sheet.deposit_m.data()](Index i) {
            deposit[i] += greater(h[i] - before[i], 0.0F);
        });
    });
}

}  // namespace thalweg
