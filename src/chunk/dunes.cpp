// Transverse dunes. Their crests are the lines of one phase of a sum of wave packets (phasor noise: Tricard
// et al. 2019), so they wander, fork and end as real ones do, and their spacing and heading can vary freely.
#include "chunk/landforms.hpp"
#include "chunk/patterns.hpp"

namespace thalweg {
namespace {

constexpr double kPacketCellM = 105;
constexpr float kPacketReachM = 170;
/// Dunes have no claim in a wetter climate.
constexpr float kLeastAridity = 0.3F;
/// Dry sand stands at about 32 degrees.
constexpr float kRepose = 0.62F;

bool claim(Workbench& bench, float* claim) {
    const float* arid = bench.knots(Trait::aridity);
    if (bench.most(arid) < kLeastAridity) return false;
    const float* seas = bench.knot_noise({"sand seas", 520, 3});
    const float* margin = bench.knots_of(
        [=, prevails = bench.prevalence(Family::dune_field), hillside = bench.knots(Trait::slope),
         sea_m = bench.knots(Trait::sea_m), lake_m = bench.knots(Trait::lake_m)](Index i) {
            const float supply = lesser(9 * (prevails[i] + 0.1F * seas[i] - 0.3F), 14 * (arid[i] - 0.46F));
            const float dry = (lesser(sea_m[i], lake_m[i]) - 30) * (1 / 30.0F);
            return lesser(lesser(supply, dry), 10 * (0.17F - hillside[i]));
        });
    if (bench.most(margin) < kNoClaim - 0.1F) return false;
    bench.sweep([=, margin = bench.spread(margin)](Column i) { claim[i] = margin[i]; });
    if (bench.context().rivers.empty()) return true;
    // A river sweeps the sand from its floor. Dunes need more room to die away than its own claim leaves.
    const float* bays = bench.knot_noise({"dune bays", 150});
    const Spread swept_m =
        bench.spread(bench.knots_of([=](Index i) { return 22 + 8 * held(bays[i], -2, 2); }));
    bench.sweep([=, bank_m = bench.far_bank_m()](Column i) {
        const float room = lesser((bank_m[i] - swept_m[i]) / (kRiverReachM - swept_m[i]), 1);
        claim[i] = lesser(claim[i], room);
    });
    return true;
}

/// At knots: the sum of the packets as a complex number, and their mean wavelength.
struct Waves {
    float* real;
    float* imaginary;
    float* length_m;
};

/// The world's wind, turned a little along the basin that it blows through.
Vec2 wind_in(const RegionProfile& region, float world_turns, float gust) {
    const float basin = static_cast<float>(region.basin) / 256;
    const float turns = world_turns + 0.035F * sine_of_turns(2 * (basin - world_turns)) + 0.04F * gust;
    return {sine_of_turns(turns + 0.25F), sine_of_turns(turns)};
}

Waves sum_packets(Workbench& bench) {
    const ChunkContext& context = bench.context();
    const auto zeros = [&] { return bench.knots_of([](Index) { return 0.0F; }); };
    const Waves waves{zeros(), zeros(), zeros()};
    float* weights = zeros();
    float* dx = bench.spare_knots();
    float* dy = bench.spare_knots();
    const auto world_turns = static_cast<float>(bench.seed()["wind"].unit());
    const double regions_per_m = 1 / context.world->regions.cell_m;
    const auto add = [&](const Vec2& at_m, int turn, const Dice& dice) {
        const RegionProfile& region = context.profile(floored(at_m.x * regions_per_m + dice.unit(1)),
                                                      floored(at_m.y * regions_per_m + dice.unit(2)));
        const Vec2 wind = wind_in(region, world_turns, dice.either(3));
        const float length_m = (34 + 42 * static_cast<float>(region.aridity) / 255) *
                               (1 + 0.12F * dice.either(4)) *
                               (1 - 0.004F * static_cast<float>(std::min<int>(region.slope, 50)));
        std::array<float, in_whole_runs(kKnotColumns)> xs{};
        std::array<float, in_whole_runs(kKnotRows)> ys{};
        for (Index i = 0; i < std::ssize(xs); ++i) {
            const double turns_m = (context.knot_columns.turn[i] - turn) * context.period_m;
            xs[i] = static_cast<float>(context.knot_columns.at_m[i] - at_m.x + turns_m);
            ys[i] = static_cast<float>(context.knot_rows.at_m[i] - at_m.y);
        }
        lay_crossings(bench.simd(), xs.data(), ys.data(), dx, dy);
        bench.sweep_knots([=, east = static_cast<float>(wind.x) / length_m,
                           south = static_cast<float>(wind.y) / length_m, start = dice.unit(5)](Index i) {
            const float near =
                greater(1 - (dx[i] * dx[i] + dy[i] * dy[i]) * (1 / (kPacketReachM * kPacketReachM)), 0);
            const float weight = near * near;
            const float turns = start + east * dx[i] + south * dy[i];
            waves.real[i] += weight * sine_of_turns(turns + 0.25F);
            waves.imaginary[i] += weight * sine_of_turns(turns);
            waves.length_m[i] += weight * length_m;
            weights[i] += weight;
        });
    };
    // Knots that columns read lie up to two of their steps outside the planes.
    SpotLattice(bench, "dunes", kPacketCellM, kPacketReachM + 3 * kKnotM, 1)
        .for_batches(bench.simd(), [&](const Spots& spots) {
            for (int k = 0; k < Spots::kCount; ++k) {
                if (spots.stands[k] != 0) add({spots.x_m[k], spots.y_m[k]}, spots.turn[k], {spots.bits[k]});
            }
        });
    bench.sweep_knots(
        [=](Index i) { waves.length_m[i] = (waves.length_m[i] + 0.05F) / (weights[i] + 0.001F); });
    return waves;
}

/// The angle of (x, y) in turns, from 0 to 1, to a thousandth.
float turns_of(float x, float y) {
    const float r = (std::abs(x) - std::abs(y)) / (std::abs(x) + std::abs(y) + 1e-12F);
    const float quarter = 0.125F - r * (0.15625F - 0.03125F * r * r);
    const float half = pick(x < 0, 0.5F - quarter, quarter);
    return pick(y < 0, 1 - half, half);
}

Shape shape(Workbench& bench, const float* strength) {
    const Waves waves = sum_packets(bench);
    const Spread real = bench.spread(waves.real);
    const Spread imaginary = bench.spread(waves.imaginary);
    const Spread length_m = bench.spread(waves.length_m);
    const Spread lobes = bench.spread(bench.knot_noise({"dune lobes", 74}));
    const Spread riders = bench.spread(bench.knot_noise({"riding dunes", 36}));
    float* rise = bench.spare_plane();
    Coat* coats = bench.spare_integers();
    bench.sweep([=, fray = bench.fray()](Column i) {
        // Low saddles travel faster than high peaks, which scallops a crest into horns that point downwind.
        const float downwind = fraction(turns_of(real[i], imaginary[i]) + 0.06F * lobes[i]);
        const float size = ramp(0, 0.75F, math::hypot(real[i], imaginary[i])) * (0.85F + 0.08F * lobes[i]);
        const float height_m = 0.1F * length_m[i] * size;
        // The slip face is as long as its height needs.
        const float lee = greater(0.1F * size * strength[i] / kRepose, 0.03F);
        const float up = held((downwind - 0.08F) / (0.92F - lee), 0, 1);
        const float back = up * up * (2.3F - 1.3F * up);
        // Small dunes ride up the back of a large one.
        const float small = fraction(6 * downwind + 0.13F * riders[i]);
        const float rider =
            (lesser(1.3F * small, 4.35F * (1 - small)) - 0.5F) * ramp(-1, 1, riders[i] - lobes[i]);
        const float sand_m = height_m * lesser(back + 0.3F * up * (1 - up) * rider, (1 - downwind) / lee);
        rise[i] = sand_m + 0.012F * fray[i] * ramp(0.5F, 0, sand_m);

        const float depth_m = held(sand_m * strength[i], 0, 20);
        const bool swept = depth_m + 0.01F * fray[i] + 0.04F * lobes[i] < 0.2F - 0.22F * strength[i];
        coats[i] = pick(swept, coat(kTurf, Material::sand, 2),
                        coat(Material::dune_sand, Material::dune_sand, depth_m + 2));
    });
    return {rise, coats};
}

}  // namespace

const Landform kDuneField{Family::dune_field, claim, shape};

}  // namespace thalweg
