#include "paint/class_fit.hpp"

#include "core/array_math.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// A peak grows as this power of the hillslopes' length.
constexpr double kPeakByLength = 0.7;
/// And a coarse solve's heights as this one.
constexpr float kCoarseByLength = 0.85F;
/// Hillslopes longer than this share of a patch's half-width would leave it a smooth dome.
constexpr double kLongestShare = 0.35;
/// The longest hillslope of a floor: a plain is drained as finely whatever stands beside it.
constexpr double kFloorLengthM = 70;
/// A narrow patch is steepened to make up for its gentler neighbours, or eased beside steeper ones, by this
/// at most.
constexpr double kMostLogOffset = 0.4;
/// A class's summits stand on slopes this much above its median. Where it is steeper still, at the foot of a
/// neighbour or on a fault, the slope does not last long enough to add height.
constexpr float kSummitLogSlope = 0.36F;
/// The trunk rivers run on the plain between massifs, so a massif's cells drain less ground than those of
/// unbroken country, and stand this much steeper at the same rates.
constexpr double kMassifLogSlope = 0.18;
/// Where little of a class is raised, its peak's percentile lies on the massifs' shoulders, to which the
/// finer levels add this share of what they add to summits.
constexpr double kShoulderShare = 0.55;

double plain_share(const LegendClass& kind) {
    return kind.massif ? 1 - kind.massif->fraction : 0;
}

/// The median slope that the ground gets, since landslides cap the steepest.
double capped_deg(double log_slope, const FluvialParams& params) {
    const double slope = math::exp(log_slope);
    if (params.max_slope_deg >= 90) return math::degrees(math::atan(slope));
    return math::degrees(math::atan(std::min(slope, 0.52 * math::tan(math::radians(params.max_slope_deg)))));
}

}  // namespace

ClassFit::ClassFit(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law,
                   const Country& country)
    : ctx_(&ctx), settings_(&settings), law_(&law), country_(&country), given_up_(country.by_class.size()) {
    const std::vector<LegendClass>& kinds = settings.legend.classes;
    for (std::size_t id = 0; id < kinds.size(); ++id) {
        Hillslope& hillslope = hillslopes_.emplace_back(country.by_class[id].stated);
        if (kinds[id].pictured)
            hillslope.log_length_m = std::min(hillslope.log_length_m, greatest_log_length_m(id));
    }
    blend();
    for (int round = 0; round < 2; ++round) {
        for (std::size_t id = 0; id < kinds.size(); ++id) {
            const ClassCountry& own = country.by_class[id];
            if (!kinds[id].pictured || own.raised_cells.empty()) continue;
            double& log_slope = hillslopes_[id].log_slope;
            const double wanted = own.stated.log_slope;
            log_slope = std::clamp(log_slope + wanted - typical_log_slope(id), wanted - kMostLogOffset,
                                   wanted + kMostLogOffset);
        }
        blend();
    }
}

double ClassFit::greatest_log_length_m(std::size_t id) const {
    return math::log(
        std::max(kLongestShare * country_->by_class[id].half_width_m, 2 * law_->least_length_m()));
}

double ClassFit::typical_log_slope(std::size_t id) const {
    const ClassCountry& own = country_->by_class[id];
    if (own.raised_cells.empty()) return median_log_slope(log_slope_, own.cells);
    return median_log_slope(log_slope_, own.raised_cells) +
           kMassifLogSlope * plain_share(settings_->legend.classes[id]);
}

void ClassFit::blend() {
    const Country& country = *country_;
    const auto blended = [&](const auto& value) {
        return blend_classes(*ctx_, country.frame, make_grid(*ctx_, country.frame, [&](int x, int y) {
            return static_cast<float>(value(hillslopes_[country.classes(x, y)], x, y));
        }));
    };
    log_slope_ = blended([&](const Hillslope& own, int x, int y) {
        return country.raised(x, y) * own.log_slope + country.log_floor(x, y);
    });
    parallel_cells(*ctx_, country.frame, [&](std::size_t i) { log_slope_[i] += country.log_variation[i]; });
    const double floor_log_length_m = math::log(std::max(kFloorLengthM, law_->least_length_m()));
    log_length_m_ = blended([&](const Hillslope& own, int x, int y) {
        return math::lerp(std::min(own.log_length_m, floor_log_length_m), own.log_length_m,
                          1.0 * country.raised(x, y));
    });
}

void ClassFit::set_rates(Survey& survey) const {
    const Frame& frame = country_->frame;
    const auto k_mm = static_cast<float>(1000 * settings_->fluvial.k);
    survey.uplift_mm_yr = Grid<float>(frame);
    survey.soil = make_grid(*ctx_, frame, [&](int x, int y) {
        return country_->soil(x, y) * law_->soil(log_slope_(x, y), log_length_m_(x, y));
    });
    survey.hillslope_area_m2 = log_length_m_.clone();
    parallel_rows(*ctx_, frame.height, [&](int y) {
        const std::span<float> uplift(survey.uplift_mm_yr.row(y), frame.width);
        const std::span<float> area(survey.hillslope_area_m2.row(y), frame.width);
        for (int x = 0; x < frame.width; ++x)
            uplift[x] = law_->log_steepness(log_slope_(x, y), log_length_m_(x, y));
        exp_each(ctx_->simd, uplift);
        exp_each(ctx_->simd, area);
        for (int x = 0; x < frame.width; ++x) {
            uplift[x] *= k_mm * country_->erodibility(x, y);
            area[x] = static_cast<float>(law_->hillslope_area_m2(area[x]));
        }
    });
}

Grid<std::uint32_t> ClassFit::nearest_samples(const Frame& frame) const {
    const Frame& own = country_->frame;
    const double step = frame.cell_m / own.cell_m;
    return make_grid(*ctx_, frame, [&](int x, int y) {
        return static_cast<std::uint32_t>(
            log_slope_.index(own.column(static_cast<int>(std::floor(x * step + 0.5))),
                             own.row(static_cast<int>(std::floor(y * step + 0.5)))));
    });
}

std::vector<double> ClassFit::peaks_m(const SolvedGround& ground) const {
    // What the finer levels will add, by the logarithm of the length, in even steps.
    constexpr int kSteps = 32;
    const double first = math::log(law_->least_length_m());
    std::array<SlopeLaw::Unresolved, 256> unresolved;
    for (std::size_t i = 0; i < unresolved.size(); ++i) {
        unresolved[i] =
            law_->unresolved(math::exp(first + static_cast<double>(i) / kSteps), ground.frame.cell_m);
    }
    const Grid<std::uint32_t> nearest = nearest_samples(ground.frame);
    std::vector<float> steepest(hillslopes_.size());
    for (std::size_t id = 0; id < steepest.size(); ++id)
        steepest[id] = static_cast<float>(typical_log_slope(id)) + kSummitLogSlope;
    Grid<float> slope = make_grid(*ctx_, ground.frame, [&](int x, int y) {
        return std::min(log_slope_[nearest(x, y)], steepest[country_->classes[nearest(x, y)]]);
    });
    exp_each(ctx_->simd, slope);

    std::vector<std::vector<float>> heights_m(hillslopes_.size());
    for (std::size_t i = 0; i < nearest.size(); ++i) {
        if (ground.height_m[i] <= 0) continue;
        const float log_length_m = log_length_m_[nearest[i]];
        const auto step = static_cast<std::size_t>(std::clamp((log_length_m - first) * kSteps, 0.0, 255.0));
        const float added_m = unresolved[step].height_m(law_->soil(log_slope_[nearest[i]], log_length_m));
        const std::uint8_t id = country_->classes[nearest[i]];
        const auto share =
            static_cast<float>(math::lerp(1.0, kShoulderShare, plain_share(settings_->legend.classes[id])));
        heights_m[id].push_back(ground.height_m[i] + share * slope[i] * added_m);
    }
    std::vector<double> peaks(hillslopes_.size());
    for (std::size_t id = 0; id < peaks.size(); ++id) {
        std::vector<float>& own = heights_m[id];
        if (own.empty()) continue;
        // The shore's cells, which this frame takes for sea, count towards the percentile too.
        const double cells = static_cast<double>(country_->by_class[id].cells.size() * nearest.size()) /
                             static_cast<double>(country_->frame.size());
        const auto higher = std::min(static_cast<std::ptrdiff_t>(0.005 * cells), std::ssize(own) - 1);
        std::nth_element(own.begin(), own.begin() + higher, own.end(), std::greater<>());
        peaks[id] = own[higher];
    }
    return peaks;
}

void ClassFit::correct(SolvedGround& ground) {
    const std::vector<double> peaks = peaks_m(ground);
    const double least_log_length_m = math::log(law_->least_length_m());
    for (std::size_t id = 0; id < peaks.size(); ++id) {
        const std::optional<Pictured>& pictured = settings_->legend.classes[id].pictured;
        if (!pictured || peaks[id] <= 0) continue;
        Hillslope& own = hillslopes_[id];
        const double wanted = math::log(std::max(pictured->peak_m, 0.1));
        double missing = wanted - math::log(peaks[id]);
        // Slope that was given up comes back first.
        const double regained = std::clamp(missing, 0.0, given_up_[id]);
        missing -= regained;
        const double log_length_m = std::clamp(own.log_length_m + missing / kPeakByLength, least_log_length_m,
                                               greatest_log_length_m(id));
        missing -= (log_length_m - own.log_length_m) * kPeakByLength;
        // Below this slope the class could not overtop its peak alone: the height is a neighbour's.
        const double least_log_slope = wanted - math::log(2 * law_->broad_peak_m());
        const double eased = std::clamp(-missing, 0.0, std::max(own.log_slope - least_log_slope, 0.0));
        own = {own.log_slope + regained - eased, log_length_m};
        given_up_[id] += eased - regained;
    }

    const Grid<float> was_log_slope = std::move(log_slope_);
    const Grid<float> was_log_length_m = std::move(log_length_m_);
    blend();
    const Grid<std::uint32_t> nearest = nearest_samples(ground.frame);
    Grid<float> gain = make_grid(*ctx_, ground.frame, [&](int x, int y) {
        const std::uint32_t i = nearest(x, y);
        return log_slope_[i] - was_log_slope[i] + kCoarseByLength * (log_length_m_[i] - was_log_length_m[i]);
    });
    exp_each(ctx_->simd, gain);
    for (std::size_t i = 0; i < gain.size(); ++i) ground.height_m[i] *= gain[i];
}

std::vector<ClassReach> ClassFit::reach(const SolvedGround& ground) const {
    const std::vector<double> peaks = peaks_m(ground);
    std::vector<ClassReach> reaches(peaks.size());
    for (std::size_t id = 0; id < peaks.size(); ++id) {
        const ClassCountry& own = country_->by_class[id];
        if (own.cells.empty()) continue;
        const double log_slope = typical_log_slope(id);
        reaches[id] = {.peak_m = peaks[id] > 0 ? peaks[id] : math::exp(log_slope) * own.half_width_m,
                       .slope_deg = capped_deg(log_slope, settings_->fluvial),
                       .raised_share = static_cast<double>(own.raised_cells.size()) /
                                       static_cast<double>(own.cells.size()),
                       .floor_slope_deg = capped_deg(own.log_floor_slope, settings_->fluvial),
                       .faults = own.faults};
    }
    return reaches;
}

}  // namespace thalweg
