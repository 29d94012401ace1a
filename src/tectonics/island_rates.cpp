#include "tectonics/island_rates.hpp"

#include <array>

#include "core/array_math.hpp"
#include "core/filters.hpp"
#include "core/parallel.hpp"
#include "tectonics/lithology.hpp"
#include "tectonics/quantiles.hpp"

namespace thalweg {
namespace {

/// Faults raise their throw over this time, which makes a throw a rate.
constexpr float kFaultLifeYr = 4e5F;

/// Between the ranges and the plains lies hill country, on a swell: 0 on the plains, rising to 1.
Grid<float> swell(const Context& ctx, const IslandStructure& island, double plain_share, Seed seed) {
    const Frame& frame = island.positions.frame;
    const BeltFields& belts = island.belts;
    Grid<float> standing = island.positions.read(ctx, Noise(seed, {0.45 * frame.extent_x_m(), 4, 0.5}));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        standing[i] = 0.25F * standing[i] + belts.arch[i] - 0.5F * belts.foreland[i] +
                      0.4F * std::max(belts.rift_mm_yr[i], -1.0F) +
                      0.5F * std::clamp(island.shore[i], -0.5F, 0.5F);
    });
    const float plain = Quantiles(standing, &island.shore).at(plain_share);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        standing[i] = math::smoothstep(plain - 0.1F, plain + 0.35F, standing[i]);
    });
    return standing;
}

/// Sediment keeps pace with most of a basin's subsidence, so below `knee` the surface's rate levels off, at
/// just under zero.
float buried_rate(float rock_mm_yr, float knee) {
    return rock_mm_yr >= knee ? rock_mm_yr : knee * (1.2F / (2 - rock_mm_yr / knee) - 0.2F);
}

/// Steepness, U / K, decides what kind of country a place is. This re-grades it, keeping its order, so that
/// plains, hills and mountains take set shares of the land. `mountain` is the steepness of those.
void share_out(const Context& ctx, const IslandStructure& island, double plain_share, double hill_share,
               float mountain, Grid<float>& steepness) {
    const Quantiles was(steepness, &island.shore);
    const auto above_plain = [&](double share) { return was.at(math::lerp(plain_share, 1.0, share)); };
    const float basin = was.at(0.12 * plain_share);
    if (mountain <= basin) return;

    const std::array<float, 6> from{basin,
                                    was.at(0.35 * plain_share),
                                    above_plain(0),
                                    above_plain(hill_share),
                                    above_plain(0.9),
                                    above_plain(0.999)};
    const auto part = [&](float share) { return math::lerp(basin, mountain, share); };
    // Even plains need some steepness, or rivers have nothing to cut and leave them as facets.
    const std::array<float, 6> to{basin, part(0.085F), part(0.125F), part(0.235F), mountain, 1.1F * mountain};
    parallel_cells(ctx, island.positions.frame, [&](std::size_t i) {
        const float value = steepness[i];
        float graded = std::min(value, basin);
        for (std::size_t k = 1; k < from.size(); ++k) {
            if (value > from[k - 1])
                graded = value >= from[k]
                             ? to[k]
                             : math::lerp(to[k - 1], to[k], (value - from[k - 1]) / (from[k] - from[k - 1]));
        }
        steepness[i] = graded;
    });
    steepness = gaussian_blur(ctx, island.positions.frame, steepness, 130);
}

}  // namespace

IslandRates island_rates(const Context& ctx, const IslandStructure& island, const TectonicParams& params,
                         Seed seed) {
    const Frame& frame = island.positions.frame;
    const BeltFields& belts = island.belts;
    const double plain_share = params.plates.low_uplift_fraction.at(seed["plains"].unit());
    const auto plain_mm_yr = static_cast<float>(params.plates.intraplate_mm_yr);
    const auto range_mm_yr = static_cast<float>(std::max(params.plates.convergent_mm_yr.at(0.5), 1e-3));
    const Grid<float> hills = swell(ctx, island, plain_share, seed["swell"]);

    IslandRates rates;
    rates.rank = make_grid(
        ctx, frame, [&](int x, int y) { return std::min(1.0F, belts.range_mm_yr(x, y) / range_mm_yr); });
    const Grid<float> exhumed = make_grid(
        ctx, frame, [&](int x, int y) { return 0.8F * rates.rank(x, y) + 0.6F * hills(x, y) - 0.5F; });
    rates.erodibility =
        log_erodibility(ctx, island.positions, 0, exhumed, params.lithology, seed["lithology"]);
    exp_each(ctx.simd, rates.erodibility);

    rates.uplift_mm_yr = make_grid(ctx, frame, [&](int x, int y) {
        const float raised =
            plain_mm_yr + belts.range_mm_yr(x, y) + 0.4F * range_mm_yr * hills(x, y) * (1 - rates.rank(x, y));
        const float faulted =
            island.faults.throw_m(x, y) * (1000 / kFaultLifeYr) * (0.3F + 0.7F * hills(x, y));
        return buried_rate(raised + 0.6F * belts.rift_mm_yr(x, y) + faulted, std::max(plain_mm_yr, 0.01F)) /
               rates.erodibility(x, y);
    });
    Grid<float>& steepness = rates.uplift_mm_yr;
    const float mountain = 2.0F * range_mm_yr;
    // It is mostly gentle country that drowns, so the mountains take their share of what stays dry.
    const double hills_share =
        math::lerp(params.plates.hill_fraction, 1.0, std::min(params.continent.drowned, 0.12));
    share_out(ctx, island, plain_share, hills_share, mountain, steepness);

    // Single beds and crushed rock come after the sharing out, which would have evened them away. They give
    // ridges their knobs and saddles. Gentle country keeps a thicker soil, which rounds it.
    Grid<float> beds = island.positions.read(ctx, Noise(seed["beds"], {1200, 3, 0.8}));
    rates.hillslope_area = island.positions.read(ctx, Noise(seed["texture"], {5000, 2}));
    rates.soil = island.positions.read(ctx, Noise(seed["cover"], {3000, 3, 0.6}));
    parallel_cells(ctx, frame, [&](std::size_t i) {
        const float gentle = math::smoothstep(0.7F * mountain, 0.2F * mountain, steepness[i]);
        rates.hillslope_area[i] = 0.3F * rates.hillslope_area[i] + 0.55F * gentle;
        rates.soil[i] =
            (1 + 0.5F * rates.soil[i] / math::hypot(1.0F, rates.soil[i])) * math::lerp(0.42F, 1.1F, gentle);
        beds[i] = 0.12F * beds[i] + 0.5F * island.faults.damage[i];
        rates.uplift_mm_yr[i] = steepness[i] * rates.erodibility[i];
    });
    exp_each(ctx.simd, beds);
    exp_each(ctx.simd, rates.hillslope_area);
    parallel_cells(ctx, frame, [&](std::size_t i) { rates.erodibility[i] *= beds[i]; });
    return rates;
}

}  // namespace thalweg
