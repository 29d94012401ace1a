// The meandering river: point bars and scrolls inside its bends, cut banks and pools outside them, levees,
// and oxbow lakes on the flood plain (Leopold & Wolman 1960).
#include "chunk/channel.hpp"

namespace thalweg {
namespace {

/// From -1, hard left, to 1. A straight reach has alternate bars, about six widths apart.
inline float turn_at(const RiverPlanes& river, Index i) {
    const float bend = 5.5F * river.bend[i] * (2 + river.half_width_m[i]);
    const float turn = bend + 0.45F * wobble(11, 0.22F * river.beat[i]);
    return turn / std::sqrt(0.45F + turn * turn);
}

struct Oxbows {
    /// Past the edge of the nearest, up to `kOxbowVergeM`.
    float* out_m;
    float* level_m;
};
constexpr float kOxbowVergeM = 9;

/// A horseshoe with its horns to the river, which has silted them up. It hangs on one piece of the line, and
/// keeps that piece's level.
void lay_oxbow(Workbench& bench, const RiverPiece& piece, const Dice& dice, const Oxbows& oxbows) {
    const RiverNode& node = piece.from;
    const float radius_m = lesser(0.1F * std::abs(static_cast<float>(node.oxbow_dm)), kWidestOxbowM);
    const float half_m = lesser(1 + 0.5F * node.half_width_m, 4);
    const float side = node.oxbow_dm < 0 ? -1.0F : 1.0F;
    const float away_x = -side * piece.from_south;
    const float away_y = side * piece.from_east;
    const float offset_m = oxbow_offset_m(node.half_width_m, radius_m);
    const float lean = 0.45F * dice.either(3);
    const float squeeze = 1 + 0.3F * dice.unit(4);
    const float silted = -0.75F + 0.5F * dice.unit(5);
    const float reach_m = 1.3F * (radius_m + half_m + kOxbowVergeM) + 2;
    const auto span = [=](float middle) {
        return std::pair(static_cast<Index>(held(middle - reach_m, 0, kPlaneSide)),
                         static_cast<Index>(held(middle + reach_m, 0, kPlaneSide)));
    };
    const auto columns = span(node.x_m + offset_m * away_x);
    const auto rows = span(node.y_m + offset_m * away_y);
    vector_for(bench.simd(), rows.first, rows.second, [=](Index row) {
        const float y = static_cast<float>(row) - node.y_m;
        loops::plain(columns.first, columns.second, [=](Index column) {
            const float x = static_cast<float>(static_cast<int>(column)) - node.x_m;
            const float u = x * away_x + y * away_y - offset_m;
            const float v = squeeze * (y * away_x - x * away_y + lean * u);
            const float from_middle = math::hypot(u, v);
            const float open = ramp(0, 1.1F, u / (from_middle + 0.01F) - silted);
            const float out_m = std::abs(from_middle - radius_m) + 3 - (half_m + 3) * std::sqrt(open);
            const Index i = row * kPlaneSide + column;
            oxbows.level_m[i] = pick(out_m < oxbows.out_m[i], node.level_m, oxbows.level_m[i]);
            oxbows.out_m[i] = lesser(out_m, oxbows.out_m[i]);
        });
    });
}

bool has_oxbow(const RiverPiece& piece) {
    return piece.from.oxbow_dm != 0 && piece.from.family == Family::meandering_river;
}

Oxbows lay_oxbows(Workbench& bench) {
    const Oxbows oxbows{bench.spare_plane(), bench.spare_plane()};
    bench.sweep([=](Column i) {
        oxbows.out_m[i] = kOxbowVergeM;
        oxbows.level_m[i] = 0;
    });
    for (const RiverPiece& piece : bench.context().rivers) {
        if (has_oxbow(piece))
            lay_oxbow(bench, piece, {.bits = scramble(std::bit_cast<std::uint32_t>(piece.from.beat))},
                      oxbows);
    }
    return oxbows;
}

bool claim(Workbench& bench, float* claim) {
    if (!focus_on_river(bench, Family::meandering_river)) return false;
    const RiverPlanes& river = bench.rivers();
    const float* oxbow_m = lay_oxbows(bench).out_m;
    claim_river(bench, Family::meandering_river, claim, [=, base = bench.base_m()](Index i) {
        const float half_m = river.half_width_m[i];
        const float inner = greater(turn_at(river, i) * held(river.across_m[i], -1, 1), 0);
        const float low = ramp(3.2F, 1.8F, base[i] - river.level_m[i]);
        const float belt_m = 1 + half_m + low * inner * (3 + 2.5F * half_m);
        const float round_oxbow_m = river.bank_m[i] - 2 * oxbow_m[i] + 5;
        return greater(belt_m, round_oxbow_m);
    });
    return true;
}

void add_oxbows(Workbench& bench, const RiverPlanes& river, const float* strength, float* rise_m, Coat* coats,
                float* water_m) {
    if (std::ranges::none_of(bench.context().rivers, has_oxbow)) return;
    const Oxbows oxbows = lay_oxbows(bench);
    bench.sweep([=, base = bench.base_m(), fray = bench.fray()](Column i) {
        // It gives out against the valley's side, and where its rim could not hold it.
        const float over_m = base[i] - oxbows.level_m[i];
        const float room = freedom(river, i) * strength[i] * ramp(3, 7, river.bank_m[i]) *
                           ramp(3.2F, 2.2F, over_m) * ramp(-0.5F, -0.1F, over_m);
        const float out_m = oxbows.out_m[i] + 0.2F * held(fray[i], -2, 2) + 6 * (1 - room);
        const float floor_m = held(0.3F * out_m, -0.7F, 0.2F) - over_m;
        const float weight = pick(floor_m > 0, ramp(5, 2.5F, out_m), ramp(4.5F, 0.3F, out_m));
        rise_m[i] += weight * (floor_m - rise_m[i]);
        water_m[i] = pick(out_m < 0.5F, oxbows.level_m[i], water_m[i]);
        const Coat marsh =
            pick(out_m < 0, coat(Material::mud, Material::clay, 4), coat(Material::reeds, Material::peat, 2));
        coats[i] = pick(out_m + 0.6F * fray[i] < 2, marsh, coats[i]);
    });
}

Shape shape(Workbench& bench, const float* strength) {
    const RiverPlanes& river = bench.rivers();
    const Channel channel(bench);
    bench.sweep([=, base = bench.base_m(), fray = bench.fray()](Column i) {
        const float half_m = river.half_width_m[i];
        const float depth_m = river.depth_m[i];
        const float bank_m = river.bank_m[i];
        const float free = freedom(river, i);
        const float rough = held(fray[i], -2, 2);
        const float side = free * turn_at(river, i) * held(river.across_m[i] / (0.6F * half_m + 0.1F), -1, 1);
        const float inner = greater(side, 0);
        const float outer = greater(-side, 0);

        const float shifted_m =
            bank_m + half_m * (0.62F * inner - 0.3F * outer) + (0.1F + 0.2F * outer) * rough;
        const float shore_m = lesser(shifted_m, std::abs(river.across_m[i]) - kLeastWetM);
        const float bar_m = ramp(0.15F, 0.9F, inner) * (1.5F + 1.3F * half_m);
        const float bar = shore_m * (0.1F + 0.4F * depth_m) / (1 + bar_m);
        const float section = plain_section(shore_m, depth_m, half_m);
        const float slipped = held(bar, section - 0.01F * shore_m, 0.12F + 0.4F * depth_m);
        const float scoured = section * (1 + outer * pick(shore_m < 0, 0.7F, 1.8F));
        channel.level_m[i] = river.level_m[i];
        // The inner bank is a gentle slope.
        channel.out_m[i] = (shore_m - bar_m) * (1 - 0.6F * inner);
        channel.over_m[i] =
            math::lerp(scoured, pick(shore_m < 0, slipped, lesser(bar, section)), ramp(0, 0.4F, inner));

        const float behind_m = shore_m - bar_m;
        const float low = ramp(3, 1.5F, base[i] - river.level_m[i]) * free;
        const float levee = ramp(0, 2, behind_m) * ramp(0, 1, 1.25F - behind_m / (5 + half_m)) * (1 - inner);
        const float scroll = sine_of_turns(bank_m / (4.5F + 0.5F * half_m) - 1.3F * inner + 0.03F * rough) *
                             inner * ramp(1, 5, behind_m);
        channel.relief_m[i] =
            low * ((0.12F + 0.3F * depth_m) * levee + 0.17F * scroll) + 0.025F * rough * ramp(0, 2, behind_m);

        const Coat bed = pick(outer > 0.3F, coat(Material::mud, Material::clay, 3),
                              coat(Material::gravel, Material::gravel, 2));
        const Coat bare =
            pick(shore_m + 0.7F * rough < 0.2F * bar_m, coat(Material::gravel, Material::gravel, 2),
                 coat(Material::sand, Material::sand, 2.5F));
        const Coat green = pick(low * scroll + 0.12F * rough < -0.5F,
                                coat(Material::reeds, Material::clay, 3), coat(kTurf, Material::clay, 3));
        const Coat bank = pick(shore_m < 2.2F * outer - 0.5F, coat(Material::soil, Material::clay, 3), green);
        channel.coat[i] = pick(shore_m < 0, bed, pick(shore_m < bar_m * (0.85F + 0.1F * rough), bare, bank));
    });
    const Shape shape = settle(bench, river, channel);
    add_oxbows(bench, river, strength, channel.relief_m, channel.coat, channel.level_m);
    return shape;
}

}  // namespace

const Landform kMeanderingRiver{Family::meandering_river, claim, shape};

}  // namespace thalweg
