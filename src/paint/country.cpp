#include "paint/country.hpp"

#include "core/array_math.hpp"
#include "core/distance.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "paint/class_faults.hpp"
#include "paint/land.hpp"
#include "tectonics/lithology.hpp"
#include "tectonics/plate_fabric.hpp"

namespace thalweg {
namespace {

constexpr double kBlendM = 170;
/// Even ground that does not rise must slope, or it would have no rivers.
constexpr double kLeastSlope = 5e-4;
/// Hard rock stands steeper. A pictured class keeps this much of that, so that it stays like its picture.
constexpr float kPicturedRock = 0.3F;
constexpr std::size_t kMostSamples = 4096;

/// The values at an even sample of `cells`.
std::vector<float> sample_at(const Grid<float>& values, const std::vector<std::uint32_t>& cells) {
    const std::size_t count = std::min(cells.size(), kMostSamples);
    std::vector<float> sample(count);
    for (std::size_t i = 0; i < count; ++i) sample[i] = values[cells[i * cells.size() / count]];
    return sample;
}

/// A grid with `value(class, index)` at each sample.
template <class Value>
Grid<float> by_class(const Context& ctx, const Country& country, const Value& value) {
    return make_grid(ctx, country.frame, [&](int x, int y) {
        const std::size_t i = country.classes.index(x, y);
        return static_cast<float>(value(country.classes[i], i));
    });
}

/// Gives each sample the class of the nearest land in its cell, or else of the nearest sample that has some.
/// Returns those that have.
Mask read_classes(const Context& ctx, const PlanetSettings& settings, const Grid<std::uint8_t>& painted,
                  Country& country) {
    const Frame& fine = settings.frame;
    const Frame& frame = country.frame;
    const std::array<std::uint8_t, 256> is_land = land_table(settings.legend);
    const double step = frame.cell_m / fine.cell_m;
    const auto third = static_cast<int>(std::ceil(step / 3));
    country.classes = make_grid(ctx, frame, [&](int x, int y) {
        const auto column = static_cast<int>(x * step);
        const auto row = static_cast<int>(y * step);
        std::uint8_t id = 0;
        for (const int dy : {0, -third, third}) {
            for (const int dx : {0, -third, third}) {
                id = painted(fine.column(column + dx), fine.row(row + dy));
                if (is_land[id] != 0) return id;
            }
        }
        return id;
    });
    Mask land = land_of(ctx, settings.legend, country.classes);
    const Grid<std::uint32_t> nearest = distance_transform(ctx, frame, land).nearest;
    const auto any =
        static_cast<std::uint8_t>(std::find(is_land.begin(), is_land.end(), 1) - is_land.begin());
    for (std::uint32_t i = 0; i < frame.size(); ++i) {
        if (land[i] != 0) {
            country.by_class[country.classes[i]].cells.push_back(i);
        } else {
            country.classes[i] = nearest[i] == DistanceField::kNone ? any : country.classes[nearest[i]];
        }
    }
    return land;
}

double log_slope_of_rate(const PlanetSettings& settings, const SlopeLaw& law, double uplift_mm_yr,
                         double k_mult) {
    const double steepness = std::max(uplift_mm_yr, 1e-9) / 1000 / (settings.fluvial.k * k_mult);
    const double length_m = law.length_m(settings.fluvial.hillslope_area_m2);
    return std::max(law.log_slope(math::log(steepness), math::log(length_m)), math::log(kLeastSlope));
}

double log_slope_of_angle(double slope_deg) {
    return math::log(std::max(math::tan(math::radians(slope_deg)), kLeastSlope));
}

Hillslope stated_hillslope(const PlanetSettings& settings, const SlopeLaw& law, const LegendClass& kind) {
    if (!kind.pictured) {
        return {log_slope_of_rate(settings, law, kind.uplift_mm_yr, kind.k_mult),
                math::log(law.length_m(settings.fluvial.hillslope_area_m2))};
    }
    const double log_slope = log_slope_of_angle(kind.pictured->slope_deg);
    const double too_low = kind.pictured->peak_m / (math::exp(log_slope) * law.broad_peak_m());
    return {log_slope, math::log(law.least_length_m() * std::max(1.0, too_low))};
}

double log_floor_slope(const PlanetSettings& settings, const SlopeLaw& law, const LegendClass& kind,
                       const Floor& floor, double class_log_slope) {
    const double slope = math::exp(class_log_slope);
    double log_slope = math::log(std::min(std::max(0.12 * slope, 0.018), 0.3 * slope));
    if (floor.slope_deg) log_slope = log_slope_of_angle(*floor.slope_deg);
    if (floor.uplift_mm_yr) log_slope = log_slope_of_rate(settings, law, *floor.uplift_mm_yr, kind.k_mult);
    return std::min(log_slope, class_log_slope);
}

/// Where a class cuts the fabric. Cutting by rank makes `fraction` exact, whatever the noise is like.
struct MassifCut {
    const Grid<float>* fabric = nullptr;
    float foot = 0, middle = 0, top = 0;

    MassifCut() = default;
    MassifCut(const Grid<float>& values, const std::vector<std::uint32_t>& cells, double fraction)
        : fabric(&values) {
        std::vector<float> sample = sample_at(values, cells);
        std::sort(sample.begin(), sample.end());
        const auto above = [&](double share) {
            return sample[static_cast<std::size_t>((1 - share) * static_cast<double>(sample.size() - 1))];
        };
        const double ramp = 0.5 * std::min(fraction, 1 - fraction);
        middle = above(fraction);
        // A ramp too narrow would show as a line round each massif.
        foot = std::min(above(fraction + 1.8 * ramp), middle - 0.5F);
        top = std::max(above(fraction - ramp), middle + 0.3F);
    }

    float raised(std::size_t i) const {
        if (fabric == nullptr) return 1;
        const float value = (*fabric)[i];
        return math::smoothstep(-1.0F, 1.0F,
                                (value - middle) / (value < middle ? middle - foot : top - middle));
    }
};

/// Sets `raised` and `log_floor`.
void cut_floors(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law,
                const Positions& positions, const Grid<float>& fabric, const Mask& land, Country& country) {
    const Frame& frame = country.frame;
    const std::vector<LegendClass>& kinds = settings.legend.classes;
    Grid<float> ranges;
    std::vector<MassifCut> cuts(kinds.size());
    std::vector<float> log_coast_slopes(kinds.size());
    for (std::size_t id = 0; id < kinds.size(); ++id) {
        const LegendClass& kind = kinds[id];
        ClassCountry& own = country.by_class[id];
        const double coast = log_floor_slope(settings, law, kind, kind.coastal_floor, own.stated.log_slope);
        own.log_floor_slope =
            kind.massif ? log_floor_slope(settings, law, kind, kind.massif->floor, own.stated.log_slope)
                        : coast;
        log_coast_slopes[id] = static_cast<float>(coast);
        if (!kind.massif || own.cells.empty() || kind.massif->fraction >= 1) continue;
        const bool belts = kind.massif->pattern == "ranges";
        if (belts && ranges.empty()) {
            const double plate_m =
                std::min(1600 * settings.params.massif_wavelength_km, 0.5 * frame.extent_x_m());
            ranges = plate_fabric(ctx, positions, plate_m, frame.period_m(), settings.seed["plates"]);
            parallel_cells(ctx, frame,
                           [&](std::size_t i) { ranges[i] = 2.4F * ranges[i] + 0.4F * fabric[i]; });
        }
        cuts[id] = MassifCut(belts ? ranges : fabric, own.cells, kind.massif->fraction);
    }

    const Grid<float> inland_m =
        distance_transform(ctx, frame, make_mask(ctx, frame, [&](std::size_t i) { return land[i] == 0; }))
            .distance_m;
    country.raised = Grid<float>(frame);
    country.log_floor = by_class(ctx, country, [&](int id, std::size_t i) {
        // A plain of even width would read as a contour.
        const auto plain_m = static_cast<float>(1000 * kinds[id].coastal_plain_km) *
                             (1 - 0.4F * fabric[i] / math::hypot(1.0F, fabric[i]));
        const float inland =
            plain_m > 0 ? math::smoothstep(0.0F, plain_m, inland_m[i] - static_cast<float>(frame.cell_m))
                        : 1.0F;
        const float massif = cuts[id].raised(i);
        country.raised[i] = massif * inland;
        return inland * (1 - massif) * country.by_class[id].log_floor_slope +
               (1 - inland) * log_coast_slopes[id];
    });
}

/// Sets each class's `raised_cells` and `half_width_m`.
void measure_patches(const Context& ctx, const Mask& land, Country& country) {
    const Frame& frame = country.frame;
    const Mask patch = make_grid(ctx, frame, [&](int x, int y) {
        return land(x, y) != 0 && country.raised(x, y) >= 0.5F ? country.classes(x, y) : std::uint8_t{255};
    });
    const Mask edge = make_grid(ctx, frame, [&](int x, int y) -> std::uint8_t {
        return patch(x, y) != patch(frame.column(x + 1), y) || patch(x, y) != patch(x, frame.row(y + 1)) ? 1
                                                                                                         : 0;
    });
    const Grid<float> inside_m = distance_transform(ctx, frame, edge).distance_m;
    for (ClassCountry& own : country.by_class) {
        for (const std::uint32_t cell : own.cells) {
            if (patch[cell] == 255) continue;
            own.raised_cells.push_back(cell);
            own.half_width_m = std::max(own.half_width_m, inside_m[cell] + 0.5 * frame.cell_m);
        }
        own.half_width_m = std::min(own.half_width_m, 0.5 * frame.extent_y_m());
    }
}

/// Each fault's throw as a share of its class's relief, and the rock that it has crushed.
FaultFields raise_faults(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law,
                         Country& country) {
    std::vector<FaultTrace> relative;
    for (std::size_t id = 0; id < country.by_class.size(); ++id) {
        const LegendClass& kind = settings.legend.classes[id];
        ClassCountry& own = country.by_class[id];
        own.faults = place_class_faults(settings, country.frame, country.classes, static_cast<int>(id),
                                        own.cells, country.faults);
        const double peak_m =
            kind.pictured ? kind.pictured->peak_m : math::exp(own.stated.log_slope) * law.broad_peak_m();
        while (relative.size() < country.faults.size()) {
            relative.push_back(country.faults[relative.size()]);
            relative.back().fault.throw_m *= 1000 / std::max(peak_m, 1.0);
        }
    }
    FaultFields fields = draw_faults(ctx, country.frame, country.frame.period_m(), relative);
    for (float& value : fields.throw_m) value /= 1000;
    return fields;
}

/// Sets `log_variation`, `erodibility` and `soil`.
void vary(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law, const Positions& positions,
          const Grid<float>& fabric, Country& country) {
    const Frame& frame = country.frame;
    const double period_m = frame.period_m();
    const std::vector<LegendClass>& kinds = settings.legend.classes;
    const FaultFields faults = raise_faults(ctx, settings, law, country);
    const Grid<float> beds = positions.read(
        ctx, Noise(settings.seed["beds"], {std::max(1200.0, 9 * frame.cell_m), 3, 0.8, period_m}));
    const Grid<float> rock =
        log_erodibility(ctx, positions, period_m, {}, settings.lithology, settings.seed["lithology"]);

    // A class's own numbers are those of its middling ground, whichever rocks and swells fall to it.
    std::vector<std::pair<float, float>> middles;
    middles.reserve(country.by_class.size());
    for (const ClassCountry& own : country.by_class) {
        middles.emplace_back(median_log_slope(rock, own.cells), median_log_slope(fabric, own.cells));
    }
    const auto blended = [&](const auto& value) {
        return blend_classes(ctx, frame, by_class(ctx, country, value));
    };
    const Grid<float> mix = blended([&](int id, std::size_t /*i*/) { return kinds[id].lithology_mix; });
    const Grid<float> log_k_mult =
        blended([&](int id, std::size_t /*i*/) { return math::log(kinds[id].k_mult); });
    const Grid<float> log_rock =
        blended([&](int id, std::size_t /*i*/) { return -kinds[id].lithology_mix * middles[id].first; });
    const Grid<float> swell = blended([&](int id, std::size_t /*i*/) { return -middles[id].second; });
    const Grid<float> pictured =
        blended([&](int id, std::size_t /*i*/) { return kinds[id].pictured ? 1 : 0; });

    const auto per_n = static_cast<float>(1 / settings.fluvial.n);
    country.erodibility = Grid<float>(frame);
    country.log_variation = by_class(ctx, country, [&](int /*id*/, std::size_t i) {
        const float province = mix[i] * rock[i] + log_rock[i];
        const float crushed = mix[i] * 0.5F * faults.damage[i];
        country.erodibility[i] = log_k_mult[i] + province + crushed;
        const float faulted = faults.throw_m[i] / math::hypot(0.45F, faults.throw_m[i]);
        return math::lerp(0.1F, 0.17F, pictured[i]) * (fabric[i] + swell[i]) + 0.12F * beds[i] + faulted -
               per_n * (math::lerp(1.0F, kPicturedRock, pictured[i]) * province + crushed);
    });
    exp_each(ctx.simd, country.erodibility);
    country.soil = positions.read(ctx, Noise(settings.seed["cover"], {3000, 3, 0.6, period_m}));
    for (float& soil : country.soil) soil = 1 + 0.3F * soil / math::hypot(1.0F, soil);
}

}  // namespace

Grid<float> blend_classes(const Context& ctx, const Frame& frame, const Grid<float>& values) {
    return gaussian_blur(ctx, frame, values, std::max(kBlendM, 0.8 * frame.cell_m));
}

double median_log_slope(const Grid<float>& values, const std::vector<std::uint32_t>& cells) {
    constexpr float kScatter = 0.7F;
    const std::vector<float> sample = sample_at(values, cells);
    if (sample.empty()) return 0;
    auto [low, high] = std::minmax_element(sample.begin(), sample.end());
    Range<float> bounds{*low, *high};
    for (int halving = 0; halving < 14; ++halving) {
        const float middle = 0.5F * (bounds.lo + bounds.hi);
        double below = 0;
        for (const float value : sample) below += math::smoothstep(-kScatter, kScatter, middle - value);
        (2 * below < static_cast<double>(sample.size()) ? bounds.lo : bounds.hi) = middle;
    }
    return bounds.at(0.5);
}

Country lay_out_country(const Context& ctx, const PlanetSettings& settings, const SlopeLaw& law,
                        const Grid<std::uint8_t>& painted, const Frame& frame) {
    Country country{.frame = frame};
    for (const LegendClass& kind : settings.legend.classes)
        country.by_class.push_back({stated_hillslope(settings, law, kind)});
    const Mask land = read_classes(ctx, settings, painted, country);

    // Every class cuts one fabric, so a range and the hills beside it are parts of one structure.
    const double wavelength_m = 1000 * settings.params.massif_wavelength_km;
    Positions positions(ctx, frame);
    positions.warp(ctx, settings.seed["bend"], {wavelength_m, 3, 0.45, frame.period_m()},
                   0.05 * wavelength_m);
    const Grid<float> fabric =
        positions.read(ctx, Noise(settings.seed["massifs"], {wavelength_m, 4, 0.5, frame.period_m()}));

    cut_floors(ctx, settings, law, positions, fabric, land, country);
    measure_patches(ctx, land, country);
    vary(ctx, settings, law, positions, fabric, country);
    return country;
}

}  // namespace thalweg
