// Every rule reads only a square's eight neighbours, so a beat is one vector pass with no sorting: water and
// its load move one square a beat, and a flood takes time to come down a valley.
#include "voxel/erode.hpp"

#include <bit>

#include "detail/loops.hpp"

namespace thalweg::voxel {
namespace {

constexpr std::array<int, 8> kOffsets{-1,           1,           -kStride,   kStride, -kStride - 1,
                                      -kStride + 1, kStride - 1, kStride + 1};
constexpr float kSideM = 8;
constexpr float kDiagonalM = 11.3137085F;
constexpr int kFirst = kStride + 1;
constexpr float kGrainsPerM = 1 / kGrainM;

/// Metres cut in a beat for each unit of stream power, the root of the water times the slope.
constexpr float kCutM = 5e-4F;
/// Below this power turf holds, so most hillsides stay as they are.
constexpr float kLeastPower = 0.7F;
/// What water can carry, against what it cuts.
constexpr float kCarry = 1.6F;
/// The depth at which weathered ground gives way to rock that wears half as fast; a stored river is near its
/// grade already.
constexpr float kMantleM = 3;
constexpr float kRiverMantleM = 0.35F;
/// The share of a slope's excess that fails in a beat of heavy rain, and that of a fresh step that creeps.
constexpr float kSlide = 4e-4F;
constexpr float kCreep = 1.2e-4F;
constexpr float kSurf = 6e-4F;
/// Waves plane the shore down to this depth.
constexpr float kWaveBaseM = 1.5F;
/// A pond's surface falls this much from square to square, and rises as much in a beat.
constexpr float kPondStepM = 0.004F;

struct Rates {
    float rain, cut_m, slide, creep, surf;
};

/// What each square sends to each neighbour. The planes have a margin, which stays 0.
struct Scratch {
    static constexpr int kSize = kPlaneSize + 2 * kFirst;
    Tile::Plane<float> ground_m, surface_m, change_m, next_pond_m;
    std::array<std::array<float, kSize>, 8> water;
    std::array<std::array<std::int32_t, kSize>, 8> load;
};

float real(std::int32_t whole) {
    return static_cast<float>(whole);
}
float when(bool test, float yes, float no) {
    return test ? yes : no;
}
float flag(std::int32_t traits, std::int32_t which) {
    return real(traits & which) / real(which);
}

void step_square(Tile& tile, Scratch& out, const Rates& rates, Index i) {
    const std::int32_t traits = tile.traits[i];
    const float live = flag(traits, trait::kLive);
    const float moves = live * (1 - flag(traits, trait::kHeld));
    const float river = flag(traits, trait::kRiver);
    const float z = out.ground_m[i];
    const float surface = out.surface_m[i];
    const float change = out.change_m[i];
    const float still = tile.still_m[i];
    const bool sunk = z < still;

    const float depth = greater(0, -change) / (kMantleM + river * (kRiverMantleM - kMantleM));
    const float loose = held(2 * change, 0, 1);
    const float soft =
        moves * 0.01F * real(traits >> trait::kSoftShift & 255) * (1 + loose) / (1 + depth * depth);
    const float stands = 0.01F * real(traits >> trait::kReposeShift & 255);
    const float repose = stands + loose * (lesser(stands, when(sunk, 0.2F, 0.7F)) - stands);
    const float slide = lesser(rates.slide * soft, 0.03F);
    const float creep = moves * lesser(rates.creep * when(sunk, 12, 1 + 5 * loose), 0.03F);
    const float surf = lesser(rates.surf * soft * real(traits >> trait::kSurfShift & 255) / 255, 0.02F) *
                       held(z - still + kWaveBaseM, 0, 1);

    // What falls: slopes past their repose, the banks of fresh cuts and heaps, and what waves undercut.
    std::array<float, 8> slopes;
    std::array<std::int32_t, 8> fallen;
    std::int32_t all_fallen = 0;
    float steepest = 0;
    float lowest = 1e9F;
    float rise = 0;
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) {
        const Index n = i + kOffsets[k];
        const float run_m = k < 4 ? kSideM : kDiagonalM;
        const float drop = z - out.ground_m[n];
        slopes[k] = greater(0, surface - out.surface_m[n]) * (1 / run_m);
        steepest = greater(steepest, slopes[k]);
        lowest = lesser(lowest, out.surface_m[n]);
        rise = greater(rise, -drop);
        const float fall_m = slide * held(drop - repose * run_m, 0, 8) +
                             creep * held(lesser(drop, change - out.change_m[n]), 0, 8) +
                             surf * held(drop, 0, 3) * held(still - out.ground_m[n], 0, 1);
        fallen[k] = static_cast<std::int32_t>(fall_m * (k < 4 ? kGrainsPerM : kGrainsPerM / 2));
        all_fallen += fallen[k];
    }

    // Stream power, which tires as the load nears what the water can carry (Kooi & Beaumont 1994).
    const float water = lesser(tile.water[i] + when(sunk, 0, rates.rain * live), kMostWater);
    const float root = std::sqrt(lesser(water, 4000));
    const float pond = surface - z;
    const float slope = when(sunk, 0, lesser(steepest, (z - still) / kSideM)) * held(1 - 10 * pond, 0, 1);
    const float load_m = real(tile.load[i]) * kGrainM;
    const float capacity_m = kCarry * rates.cut_m * water * std::sqrt(root) * slope;
    const float hunger = greater(0, capacity_m - load_m) / (capacity_m + 1e-9F);
    const float cut_m =
        lesser(rates.cut_m * soft * greater(0, root * slope - kLeastPower) * hunger, 0.1F * kSideM * slope);
    // No more settles than would dam the stream, bury a stored river, or stand out of still water.
    const float room_m = lesser(when(sunk, 0.5F * (still - z) + 0.01F, 0.05F * rise + 0.25F * pond + 0.002F),
                                when(river > 0, greater(0, -change), 1e3F));
    const float settling = when(sunk, 0.15F, 0.06F) + 0.8F / (1 + root * root);
    const float dregs_m = when(water > 0, 0, 32 * kGrainM);
    const float settled_m = moves * (lesser(settling * greater(0, load_m - capacity_m), room_m) + dregs_m);
    const auto settled = static_cast<std::int32_t>(when(change < 4000, settled_m, 0) * kGrainsPerM);
    const std::int32_t taken =
        static_cast<std::int32_t>(cut_m * kGrainsPerM) - (settled < tile.load[i] ? settled : tile.load[i]);
    const std::int32_t load = tile.load[i] + taken;

    // Flow parts among all lower neighbours (Holmgren 1994): widely on fans, and narrowly where it is steep.
    const float narrow = held(4 * steepest, 0, 1) * (1 - loose);
    const float per_slope = 1 / (steepest + 1e-9F);
    float sum = 1e-9F;
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) {
        const float t = slopes[k] * per_slope;
        slopes[k] = t * t * (1 + narrow * (t * t - 1)) * (k < 4 ? 1.0F : 0.8F);
        sum += slopes[k];
    }
    const float kept = when(sunk, 0.8F, when(pond > 0.05F, 0.98F, 1));
    const float water_each = when(water > 1e-3F, live * kept * water, 0) / sum;
    // Short of all, so that rounding never sends more than there is.
    const float load_each = live * 0.9999F * real(load) / sum;
    std::int32_t sent = 0;
#pragma GCC unroll 8
    for (int k = 0; k < 8; ++k) {
        const auto carried = static_cast<std::int32_t>(load_each * slopes[k]);
        out.water[k][kFirst + i] = water_each * slopes[k];
        out.load[k][kFirst + i] = carried + fallen[k];
        sent += carried;
    }
    tile.load[i] = load - sent;
    tile.grains[i] -= taken + all_fallen;

    // One sweep of Planchon & Darboux (2002): a hollow fills until it spills.
    const float filled_m = held(lowest + kPondStepM - (z - real(taken + all_fallen) * kGrainM), 0, 100);
    out.next_pond_m[i] = greater(when(sunk, 0, live * filled_m), kWallM * flag(traits, trait::kWall));
}

void step_tile(Tile* tile, Scratch* scratch, const Rates rates, Simd simd) {
    vector_for(simd, 0, kPlaneSize, [=](Index i) {
        scratch->change_m[i] = real(tile->grains[i]) * kGrainM;
        scratch->ground_m[i] = tile->base_m[i] + scratch->change_m[i];
        scratch->surface_m[i] = scratch->ground_m[i] + tile->pond_m[i];
    });
    vector_for(simd, kFirst, kPlaneSize - kFirst, [=](Index i) { step_square(*tile, *scratch, rates, i); });
    vector_for(simd, 0, kPlaneSize, [=](Index i) {
        float water = 0;
        std::int32_t load = tile->load[i];
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            water += scratch->water[k][kFirst + i - kOffsets[k]];
            load += scratch->load[k][kFirst + i - kOffsets[k]];
        }
        tile->water[i] = water;
        tile->load[i] = load;
        tile->pond_m[i] = scratch->next_pond_m[i];
    });
}

/// Takes away what lies in squares that are not live, and what no square could hold.
std::int64_t spill(Tile& tile) {
    std::int64_t gone = 0;
    for (int i = 0; i < kPlaneSize; ++i) {
        const std::int32_t most = (tile.traits[i] & trait::kLive) != 0 ? kMostGrains / 2 : 0;
        const std::int32_t kept = tile.load[i] < most ? tile.load[i] : most;
        gone += tile.load[i] - kept;
        tile.load[i] = kept;
    }
    return gone;
}

}  // namespace

bool holds_water(const Tile& tile) {
    std::int32_t any = 0;
    for (int i = 0; i < kPlaneSize; ++i) any |= tile.load[i] | std::bit_cast<std::int32_t>(tile.water[i]);
    return any != 0;
}

std::int64_t erode(const Tiles& tiles, const Beat& beat, Simd simd) {
    const float soaked = beat.strength * std::sqrt(beat.rain);
    const Rates rates{beat.rain, kCutM * beat.strength, kSlide * soaked, kCreep * soaked,
                      kSurf * beat.strength * beat.waves_m};
    const auto scratch = std::make_unique<Scratch>();
    std::int64_t gone = 0;
    for (const auto& entry : tiles.all()) {
        Tile& tile = *entry.second;
        if (beat.rain == 0 && !tile.wet && (rates.surf == 0 || !tile.has_surf)) continue;
        gone += spill(tile);
        tile.for_halo([&](int at, const Tile* other, int there) {
            tile.grains[at] = other != nullptr ? other->grains[there] : 0;
            tile.pond_m[at] = other != nullptr ? other->pond_m[there] : 0;
        });
        step_tile(&tile, scratch.get(), rates, simd);
        tile.for_halo([&](int at, Tile* other, int there) {
            if (other == nullptr) {
                gone += tile.load[at];
            } else {
                other->load[there] += tile.load[at];
                other->water[there] += tile.water[at];
                other->wet |= tile.load[at] != 0 || tile.water[at] != 0;
            }
            tile.load[at] = 0;
            tile.water[at] = 0;
        });
        tile.wet = holds_water(tile);
        tile.changed = true;
    }
    return gone;
}

}  // namespace thalweg::voxel
