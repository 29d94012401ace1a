// The mountain stream: level pools, and steps between them that boulders hold up (Chin 1999).
#include "chunk/channel.hpp"

namespace thalweg {
namespace {

bool claim(Workbench& bench, float* claim) {
    if (!focus_on_river(bench, Family::mountain_stream)) return false;
    claim_river(bench, Family::mountain_stream, claim, [](Index) { return 0.0F; });
    return true;
}

/// How far steps reach into the banks.
constexpr float kStepReachM = 4.5F;

/// Each piece of the line has a whole number of steps, and keeps its levels at both ends. So the water never
/// rises, whatever its neighbours do.
struct Flight {
    float steps;
    /// At each step. Where the stream is steeper than that, its pools slope as cascades.
    float drop_m;
    std::uint32_t bits;
};

Flight flight_of(const RiverPiece& piece) {
    constexpr float kHighestM = 1.6F;
    const float length_m = piece.from.along_m - piece.to.along_m;
    const float steps = held(whole_below(length_m / (6 + piece.from.half_width_m) + 0.5F), 1, 1000);
    const float hold = static_cast<float>(std::min(piece.from.hold, piece.to.hold)) / 255;
    return {steps,
            held((piece.from.level_m - piece.to.level_m) / steps, 0, kHighestM) * ramp(0.1F, 0.4F, hold),
            scramble(piece.from.seed ^ std::bit_cast<std::uint32_t>(piece.from.along_m))};
}

/// Spare planes of the flight of each column's piece.
struct Flights {
    float *steps, *drop_m;
    std::int32_t* bits;
};

Flights lay_flights(Workbench& bench, const RiverPlanes& river) {
    const std::vector<RiverPiece>& pieces = bench.context().rivers;
    constexpr int kWords = sizeof(Flight) / sizeof(std::int32_t);
    std::int32_t* table = bench.spare_table(kWords * std::ssize(pieces));
    for (std::size_t k = 0; k < pieces.size(); ++k) {
        const Flight flight = flight_of(pieces[k]);
        std::memcpy(table + kWords * k, &flight, sizeof(flight));
    }
    const Flights flights{bench.spare_plane(), bench.spare_plane(), bench.spare_integers()};
    bench.sweep([=, last = static_cast<std::uint32_t>(pieces.size() - 1)](Column i) {
        const int first = kWords * static_cast<int>(std::min<std::uint32_t>(river.piece[i], last));
        flights.steps[i] = std::bit_cast<float>(table[first]);
        flights.drop_m[i] = std::bit_cast<float>(table[first + 1]);
        flights.bits[i] = table[first + 2];
    });
    return flights;
}

Shape shape(Workbench& bench, const float* /*strength*/) {
    const RiverPlanes& river = bench.rivers();
    const Flights flights = lay_flights(bench, river);
    const float* boulders = lay_blocks(bench, {"stream boulders", 4.5, 0.8F, {1.1F, 2.8F}, 0.6F});
    const Channel channel(bench);
    bench.sweep([=, fray = bench.fray(), hillside = bench.spread(Trait::slope)](Column i) {
        const float half_m = river.half_width_m[i];
        const float free = freedom(river, i);
        const float rough = held(fray[i], -2, 2);
        const float near = ramp(kStepReachM, 1, river.bank_m[i]);
        const float count = river.share[i] * flights.steps[i];
        const float through = fraction(count);
        const std::uint32_t dice = scramble(static_cast<std::uint32_t>(flights.bits[i]) +
                                            static_cast<std::uint32_t>(static_cast<int>(count)));
        const float past_lip = through - (0.2F + 0.6F * unit_of(dice));
        const float stair = through - ramp(-0.09F, 0.09F, past_lip);
        // Both are 0 at the ends of a step's own length.
        const float within = near * free * ramp(0, 0.16F, lesser(through, 1 - through));
        const float stout = ramp(0.2F, 1, unit_of(dice << 7));
        const float lip = within * stout * ramp(0.22F, 0.04F, std::abs(past_lip + 0.05F));
        const float plunge = within * ramp(0.3F, 0, std::abs(past_lip - 0.27F)) * unit_of(dice << 12);

        const float swell = free * wobble(river.across_m[i] < 0 ? 17 : 9001, 0.45F * river.beat[i]);
        const float shifted_m = river.bank_m[i] +
                                (0.4F + 0.25F * half_m) * (0.7F * lip - 1.3F * plunge + 1.2F * swell) +
                                (0.1F + 0.15F * free) * rough;
        const float from_line_m = std::abs(river.across_m[i]) - kLeastWetM;
        const float shore_m = lesser(shifted_m, from_line_m);
        const float section = plain_section(shore_m, river.depth_m[i], half_m);
        const float boulder = boulders[i] * free * ramp(0, 0.7F, from_line_m) *
                              ramp(4.5F, 1.5F, river.bank_m[i] - lip) * (0.9F - 0.6F * swell + 0.5F * lip);
        channel.level_m[i] = river.level_m[i] + near * flights.drop_m[i] * stair;
        channel.out_m[i] = shore_m;
        channel.over_m[i] = section * pick(shore_m < 0, 1 - 0.55F * lip + 1.2F * plunge, 1 + 0.4F * lip);
        channel.relief_m[i] = boulder + 0.04F * rough * free * ramp(0, 1, shore_m);

        const Coat bed = pick(plunge > 0.3F, coat(Material::gravel, Material::cobbles, 1.5F),
                              coat(Material::cobbles, Material::cobbles, 1.5F));
        // In a gorge no turf holds.
        const Coat verge =
            pick(hillside[i] + 0.07F * rough > 0.68F, coat(Material::scree, Material::scree, 1),
                 coat(kTurf, Material::cobbles, 1.2F));
        const Coat ground = pick(shore_m < free * (0.9F + 0.6F * rough - 1.3F * swell), bed, verge);
        channel.coat[i] = pick(boulder + 0.4F * lip * ramp(0.6F, 0, shore_m) > 0.25F,
                               coat(Material::boulder, Material::cobbles, 1.5F), ground);
    });
    return settle(bench, river, channel);
}

}  // namespace

const Landform kMountainStream{Family::mountain_stream, claim, shape};

}  // namespace thalweg
