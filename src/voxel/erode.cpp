// Every rule reads only a square's eight neighbours, so a beat is a few vector passes with no sorting: water
// and its load move one square a beat, and a flood takes time to come down a valley.
#include "voxel/erode.hpp"

#include <algorithm>

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "voxel/erode.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef THALWEG_VOXEL_ERODE_SHARED
#define THALWEG_VOXEL_ERODE_SHARED
namespace thalweg::voxel {
namespace {

constexpr std::array<int, 8> kOffsets{-1,           1,           -kStride,   kStride, -kStride - 1,
                                      -kStride + 1, kStride - 1, kStride + 1};
constexpr float kSideM = 8;
constexpr float kDiagonalM = 11.3137085F;
/// Whole vectors that take in every square of a tile. The halo among them is not live, so it does nothing.
constexpr int kFirst = kStride + 1;
constexpr int kEnd = kFirst + kTileSide * kStride;
constexpr float kGrainsPerM = 1 / kGrainM;
constexpr std::int32_t kMostLoad = kMostGrains / 2;

/// Metres cut in a beat for each unit of stream power, the root of the water times the slope.
constexpr float kCutM = 8e-4F;
/// Below this power the ground holds, so water cuts gullies and leaves the hillsides between them.
constexpr float kLeastPower = 0.8F;
/// What water can carry, against what it cuts.
constexpr float kCarry = 0.35F;
/// The depth at which weathered ground gives way to rock that wears half as fast. A stored river is near its
/// grade already: it cuts less, and its bed rises only so far.
constexpr float kMantleM = 3;
constexpr float kRiverMantleM = 0.35F;
constexpr float kRiverRiseM = 0.3F;
/// The share of a slope's excess that fails in a beat of heavy rain, and that of a fresh step that creeps.
constexpr float kSlide = 4e-4F;
constexpr float kCreep = 0.3e-4F;
constexpr float kSurf = 6e-4F;
/// Waves plane the shore down to this depth.
constexpr float kWaveBaseM = 1.5F;
/// A pond's surface falls this much from square to square, and rises as much in a beat.
constexpr float kPondStepM = 0.004F;

struct Rates {
    float rain, cut_m, slide, creep, surf;
};

struct Scratch {
    Tile::Plane<float> ground_m, surface_m, change_m;
    /// From 0 to 1: how far fresh sediment covers it.
    Tile::Plane<float> loose;
    /// How fast it wears, against ordinary weathered rock.
    Tile::Plane<float> soft;
    /// Among its neighbours.
    Tile::Plane<float> steepest, lowest_surface_m, highest_ground_m;
    /// What each square sends to each neighbour, with a margin of `kFirst` that stays 0.
    std::array<std::array<float, kPlaneSize + 2 * kFirst>, 8> water;
    std::array<std::array<std::int32_t, kPlaneSize + 2 * kFirst>, 8> load;
};

struct Contents {
    bool wet;
    bool spills;
};

}  // namespace
}  // namespace thalweg::voxel
#endif

HWY_BEFORE_NAMESPACE();
namespace thalweg::voxel::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 16>;
using Ints = hn::RebindToSigned<Floats>;
using V = hn::Vec<Floats>;
using Whole = hn::Vec<Ints>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Floats()));

HWY_INLINE V all(float value) {
    return hn::Set(Floats(), value);
}
HWY_INLINE V get(const float& first) {
    return hn::LoadU(Floats(), &first);
}
HWY_INLINE Whole get(const std::int32_t& first) {
    return hn::LoadU(Ints(), &first);
}
HWY_INLINE void put(float& first, V values) {
    hn::StoreU(values, Floats(), &first);
}
HWY_INLINE void put(std::int32_t& first, Whole values) {
    hn::StoreU(values, Ints(), &first);
}
HWY_INLINE V real(Whole values) {
    return hn::ConvertTo(Floats(), values);
}
HWY_INLINE Whole whole(V values) {
    return hn::ConvertTo(Ints(), values);
}
HWY_INLINE V positive(V values) {
    return hn::Max(values, all(0));
}
HWY_INLINE V up_to(V values, float most) {
    return hn::Min(positive(values), all(most));
}
/// 0 or 1.
HWY_INLINE V flag(Whole traits, std::int32_t which) {
    return real(traits & hn::Set(Ints(), which)) * all(1.0F / static_cast<float>(which));
}
HWY_INLINE V hundredths(Whole traits, int shift) {
    return real(traits & hn::Set(Ints(), 255 << shift)) * all(0.01F / static_cast<float>(1 << shift));
}
HWY_INLINE V moves(Whole traits) {
    return flag(traits, trait::kLive) * (all(1) - flag(traits, trait::kHeld));
}
HWY_INLINE V fall_to(const Scratch& s, int i, int k) {
    return (get(s.surface_m[i]) - get(s.surface_m[i + kOffsets[k]])) *
           all(k < 4 ? 1 / kSideM : 1 / kDiagonalM);
}

void prepare(const Tile& tile, Scratch& s) {
    for (int i = 0; i < kPlaneSize; i += kLanes) {
        const Whole traits = get(tile.traits[i]);
        const V change = real(get(tile.grains[i])) * all(kGrainM);
        const V z = get(tile.base_m[i]) + change;
        const V depth =
            hn::Min(change, all(0)) *
            (all(1 / kMantleM) + flag(traits, trait::kRiver) * all(1 / kRiverMantleM - 1 / kMantleM));
        const V loose = up_to(change + change, 1);
        put(s.change_m[i], change);
        put(s.ground_m[i], z);
        put(s.surface_m[i], z + get(tile.pond_m[i]));
        put(s.loose[i], loose);
        put(s.soft[i], moves(traits) * hundredths(traits, trait::kSoftShift) * (all(1) + loose) /
                           (all(1) + depth * depth));
    }
}

/// Slopes past their repose, the banks of fresh cuts and heaps, and what waves undercut. It lands as load.
void slump(Tile& tile, Scratch& s, const Rates& rates) {
    for (int i = kFirst; i < kEnd; i += kLanes) {
        const Whole traits = get(tile.traits[i]);
        const V z = get(s.ground_m[i]);
        const V still = get(tile.still_m[i]);
        const V loose = get(s.loose[i]);
        const V stands = hundredths(traits, trait::kReposeShift);
        const V repose =
            stands + loose * (hn::Min(stands, hn::IfThenElse(z < still, all(0.25F), all(0.7F))) - stands);
        const V slide = hn::Min(all(rates.slide) * get(s.soft[i]), all(0.03F));
        const V creep = moves(traits) * hn::Min(all(rates.creep) * (all(1) + all(20) * loose), all(0.03F));
        const V surf =
            hn::Min(all(rates.surf / 2.55F) * get(s.soft[i]) * hundredths(traits, trait::kSurfShift),
                    all(0.02F)) *
            up_to(z - still + all(kWaveBaseM), 1);
        Whole grains = get(tile.grains[i]);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            const V there = get(s.ground_m[i + kOffsets[k]]);
            const V drop = z - there;
            V fall_m = slide * up_to(drop - repose * all(k < 4 ? kSideM : kDiagonalM), 8) +
                       creep * up_to(hn::Min(drop, get(s.change_m[i]) - get(s.change_m[i + kOffsets[k]])), 8);
            if (tile.has_surf) fall_m = fall_m + surf * up_to(drop, 3) * up_to(still - there, 1);
            const Whole fallen = whole(fall_m * all(k < 4 ? kGrainsPerM : kGrainsPerM / 2));
            put(s.load[k][kFirst + i], fallen);
            grains = grains - fallen;
        }
        put(tile.grains[i], grains);
    }
}

void look_round(Scratch& s) {
    for (int i = kFirst; i < kEnd; i += kLanes) {
        V steepest = all(0);
        V lowest = all(1e9F);
        V highest = get(s.ground_m[i]);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            steepest = hn::Max(steepest, fall_to(s, i, k));
            lowest = hn::Min(lowest, get(s.surface_m[i + kOffsets[k]]));
            highest = hn::Max(highest, get(s.ground_m[i + kOffsets[k]]));
        }
        put(s.steepest[i], steepest);
        put(s.lowest_surface_m[i], lowest);
        put(s.highest_ground_m[i], highest);
    }
}

/// Stream power, which tires as the load nears what the water can carry (Kooi & Beaumont 1994).
void cut_and_settle(Tile& tile, const Scratch& s, const Rates& rates) {
    for (int i = kFirst; i < kEnd; i += kLanes) {
        const Whole traits = get(tile.traits[i]);
        const V live = flag(traits, trait::kLive);
        const V z = get(s.ground_m[i]);
        const V above = z - get(tile.still_m[i]);
        const auto sunk = above < all(0);
        const V pond = get(tile.pond_m[i]);
        const V water =
            hn::Min(get(tile.water[i]) + hn::IfThenZeroElse(sunk, all(rates.rain) * live), all(kMostWater));
        const V root = hn::Sqrt(hn::Min(water, all(4000)));
        // It cannot cut below the still water that it runs into, and gains little past a torrent's slope.
        const V steep = up_to(hn::Min(get(s.steepest[i]), above * all(1 / kSideM)), 2) *
                        up_to(all(1) - all(10) * pond, 1);
        const V slope = steep / (all(1) + steep);

        const Whole load = get(tile.load[i]);
        const V capacity_m = all(kCarry * rates.cut_m) * water * hn::Sqrt(root) * steep;
        const V spare_m = capacity_m - real(load) * all(kGrainM);
        const V cut_m =
            hn::Min(all(rates.cut_m) * get(s.soft[i]) * positive(root * slope - all(kLeastPower)) *
                        positive(spare_m) / (capacity_m + all(1e-9F)),
                    all(0.1F * kSideM) * slope);

        // No more settles than would dam the stream, bury a stored river, or close its mouth. The sea's
        // softness fades with the distance from land, and so does what settles there.
        const V room_m =
            hn::IfThenElse(sunk, positive(all(0.01F) - all(0.5F) * above - all(0.012F) * root),
                           all(0.05F) * (get(s.highest_ground_m[i]) - z) + all(0.25F) * pond + all(0.002F));
        const V most_change_m = all(4000) + flag(traits, trait::kRiver) * all(kRiverRiseM - 4000);
        const V settling = hn::IfThenElse(sunk, all(0.3F) * hn::Min(get(s.soft[i]), all(1)),
                                          all(0.06F) + all(0.8F) / (all(1) + water));
        const V dregs_m = hn::IfThenElseZero(water == all(0), all(32 * kGrainM));
        const V settled_m = hn::Min(hn::Min(settling * positive(all(0) - spare_m), room_m),
                                    positive(most_change_m - get(s.change_m[i]))) +
                            dregs_m;
        const Whole taken = whole(cut_m * all(kGrainsPerM)) -
                            hn::Min(whole(moves(traits) * settled_m * all(kGrainsPerM)), load);
        const Whole grains = get(tile.grains[i]) - taken;
        put(tile.grains[i], grains);
        put(tile.load[i], load + taken);
        // A pond leaks, so that water cannot go round in it for ever.
        const V kept = hn::IfThenElse(sunk, all(0.8F), hn::IfThenElse(pond > all(0.05F), all(0.98F), all(1)));
        put(tile.water[i], hn::IfThenElseZero(water > all(1e-3F), live * kept * water));

        // One sweep of Planchon & Darboux (2002): a hollow fills until it spills. Adding 0 takes the sign off
        // a zero, on which processors' minimums differ.
        const V filled_m = up_to(
            get(s.lowest_surface_m[i]) + all(kPondStepM) - get(tile.base_m[i]) - real(grains) * all(kGrainM),
            100);
        put(tile.pond_m[i],
            hn::Max(hn::IfThenZeroElse(sunk, live * filled_m), all(kWallM) * flag(traits, trait::kWall)) +
                all(0));
    }
}

/// Flow parts among all lower neighbours (Holmgren 1994): widely on fans, and narrowly where it is steep.
void send(Tile& tile, Scratch& s) {
    for (int i = kFirst; i < kEnd; i += kLanes) {
        const V narrow = up_to(all(8) * get(s.steepest[i]), 1) * (all(1) - get(s.loose[i]));
        const V per_slope = all(1) / (get(s.steepest[i]) + all(1e-9F));
        V sum = all(1e-9F);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            const V t = positive(fall_to(s, i, k)) * per_slope;
            const V weight = t * t * (all(1) + narrow * (t * t - all(1))) * all(k < 4 ? 1 : 0.8F);
            put(s.water[k][kFirst + i], weight);
            sum = sum + weight;
        }
        Whole load = get(tile.load[i]);
        const V per_weight = flag(get(tile.traits[i]), trait::kLive) / sum;
        const V water_each = get(tile.water[i]) * per_weight;
        // Short of all, so that rounding never sends more than there is.
        const V load_each = all(0.9999F) * real(hn::Min(load, hn::Set(Ints(), kMostLoad))) * per_weight;
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            const V weight = get(s.water[k][kFirst + i]);
            const Whole carried = whole(load_each * weight);
            put(s.water[k][kFirst + i], water_each * weight);
            put(s.load[k][kFirst + i], get(s.load[k][kFirst + i]) + carried);
            load = load - carried;
        }
        put(tile.load[i], load);
    }
}

void receive(Tile& tile, const Scratch& s) {
    for (int i = 0; i < kPlaneSize; i += kLanes) {
        V water = all(0);
        Whole load = get(tile.load[i]);
#pragma GCC unroll 8
        for (int k = 0; k < 8; ++k) {
            water = water + get(s.water[k][kFirst + i - kOffsets[k]]);
            load = load + get(s.load[k][kFirst + i - kOffsets[k]]);
        }
        put(tile.water[i], water);
        put(tile.load[i], load);
    }
}

void step_kernel(Tile& tile, Scratch& scratch, const Rates& rates) {
    prepare(tile, scratch);
    slump(tile, scratch, rates);
    look_round(scratch);
    cut_and_settle(tile, scratch, rates);
    send(tile, scratch);
    receive(tile, scratch);
}

Contents contents_kernel(const Tile& tile) {
    V most = all(0);
    V excess = all(0);
    for (int i = 0; i < kPlaneSize; i += kLanes) {
        const V load = real(get(tile.load[i]));
        most = hn::Max(most, load + get(tile.water[i]));
        excess = hn::Max(excess, load - flag(get(tile.traits[i]), trait::kLive) * all(kMostLoad));
    }
    return {!hn::AllFalse(Floats(), most > all(0)), !hn::AllFalse(Floats(), excess > all(0))};
}

}  // namespace
}  // namespace thalweg::voxel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::voxel {
namespace {

/// Takes away what lies in squares that are not live, and what no square could hold.
std::int64_t spill(Tile& tile) {
    std::int64_t gone = 0;
    for (int i = 0; i < kPlaneSize; ++i) {
        const std::int32_t kept =
            std::min(tile.load[i], (tile.traits[i] & trait::kLive) != 0 ? kMostLoad : 0);
        gone += tile.load[i] - kept;
        tile.load[i] = kept;
    }
    return gone;
}

/// Hands what reached the halo to the neighbours, and returns the grains that had none to go to.
std::int64_t pass_on(Tile& tile) {
    std::int64_t gone = 0;
    tile.for_halo([&](int at, Tile* other, int there) {
        const std::int32_t load = std::exchange(tile.load[at], 0);
        const float water = std::exchange(tile.water[at], 0.0F);
        if (other == nullptr) {
            gone += load;
        } else if (load != 0 || water != 0) {
            other->load[there] += load;
            other->water[there] += water;
            other->wet = true;
        }
    });
    return gone;
}

}  // namespace

bool holds_water(const Tile& tile) {
    return N_SCALAR::contents_kernel(tile).wet;
}

std::int64_t erode(const Tiles& tiles, const Beat& beat, Simd simd) {
    const float soaked = beat.strength * std::sqrt(beat.rain);
    const Rates rates{beat.rain, kCutM * beat.strength, kSlide * soaked, kCreep * soaked,
                      kSurf * beat.strength * beat.waves_m};
    const auto scratch = std::make_unique<Scratch>();
    const auto step = THALWEG_DISPATCH(simd, step_kernel);
    const auto contents_of = THALWEG_DISPATCH(simd, contents_kernel);
    std::int64_t gone = 0;
    for (const auto& entry : tiles.all()) {
        Tile& tile = *entry.second;
        if (!tile.wet && !(beat.rain > 0 && tile.has_land) && !(rates.surf > 0 && tile.has_surf)) continue;
        tile.for_halo([&](int at, const Tile* other, int there) {
            tile.grains[at] = other != nullptr ? other->grains[there] : 0;
            tile.pond_m[at] = other != nullptr ? other->pond_m[there] : 0;
        });
        step(tile, *scratch, rates);
        gone += pass_on(tile);
        Contents contents = contents_of(tile);
        if (contents.spills) {
            gone += spill(tile);
            contents = contents_of(tile);
        }
        tile.wet = contents.wet;
        tile.changed = true;
    }
    return gone;
}

}  // namespace thalweg::voxel
#endif
