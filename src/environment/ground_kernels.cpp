#include "environment/ground_kernels.hpp"

#include <hwy/cache_control.h>

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "environment/ground_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {
namespace ground {

using environment::GroundCells;
using environment::TileRun;
using environment::Wants;

constexpr int kTile = GroundCells::kTile;
constexpr int kMostSide = 2048;
using Floats = hn::CappedTag<float, kTile>;
using Ints = hn::RebindToSigned<Floats>;
using F = hn::Vec<Floats>;
using I = hn::Vec<Ints>;
constexpr Floats d;
constexpr Ints di;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(d));

HWY_INLINE F all(double value) {
    return hn::Set(d, static_cast<float>(value));
}
HWY_INLINE F clamp(F value, F low, F high) {
    return hn::Min(hn::Max(value, low), high);
}
HWY_INLINE std::int64_t total(I values) {
    std::int32_t lanes[kTile];
    hn::StoreU(values, di, lanes);
    std::int64_t sum = 0;
    for (int k = 0; k < kLanes; ++k) sum += lanes[k];
    return sum;
}

void weather_kernel(GroundCells& cells, int x, int y, const environment::TileWeather& given,
                    const float* exposure, std::int32_t* thirst, environment::TileTotals& totals) {
    const environment::TileWeather weather = given;
    const F zero = hn::Zero(d);
    const F one = all(1);
    const F drops_per_mm = all(environment::kDropsPerM / 1000);
    const auto whole = [&](F drops) HWY_ATTR {
        return hn::ConvertTo(di, hn::Min(drops, all(1 << 26)) + all(weather.dither));
    };
    I deepest = hn::Zero(di);
    F marks = zero;
    for (int i = 0; i < kTile; i += kLanes) {
        I rains = hn::Zero(di);
        I melts = rains;
        I soaks = rains;
        I vapours = rains;
        for (int j = 0; j < kTile; ++j) {
            const std::ptrdiff_t at = cells.at(x * kTile + i, y * kTile + j);
            // For the next tile.
            for (const auto* plane : {&cells.bed_m, &cells.rise_x, &cells.rise_y, &cells.held, &cells.snow_mm,
                                      &cells.snow_m, &cells.wetness, &cells.soak})
                hwy::Prefetch(&(*plane)[at + kTile]);
            hwy::Prefetch(&cells.drops[at + kTile]);
            hwy::Prefetch(&cells.soil[at + kTile]);
            const F air_c = all(weather.air_c) - all(weather.lapse_k_m) * hn::LoadU(d, &cells.bed_m[at]);
            const F by_cold = all(weather.snow_season) * clamp((all(2.5) - air_c) * all(1.0 / 3), zero, one);
            const F frozen = by_cold + (one - by_cold) * all(weather.forced_snow);
            F fallen_mm = all(weather.precipitation_mm);
            if (exposure != nullptr) fallen_mm = fallen_mm * hn::LoadU(d, exposure + j * kTile + i);
            const F rain_mm = hn::Max(fallen_mm * (one - frozen), zero);
            const F rise = hn::LoadU(d, &cells.rise_x[at]) * all(weather.drift_x) +
                           hn::LoadU(d, &cells.rise_y[at]) * all(weather.drift_y);
            const F drifted = one - clamp(rise, all(-environment::kMostDrift), all(environment::kMostDrift));
            const F new_mm = fallen_mm * frozen * hn::LoadU(d, &cells.held[at]) * drifted;

            // As `PointPack::advance`.
            F snow_mm = hn::LoadU(d, &cells.snow_mm[at]);
            F snow_m = hn::LoadU(d, &cells.snow_m[at]);
            F melt_mm = zero;
            if (!hn::AllTrue(d, snow_mm + new_mm == zero)) {
                const F tiny = all(1e-12);
                const F density = hn::Max(snow_mm / hn::Max(snow_m, tiny), all(10));
                const F loose = hn::Max(all(environment::kSettledSnowKgM3) - density, zero);
                const double fresh = math::lerp(environment::kNewSnowKgM3, environment::kSettledSnowKgM3,
                                                weather.settling / 2.0);
                snow_m = snow_mm / (density + loose * all(weather.settling)) + new_mm * all(1 / fresh);
                const F had_mm = snow_mm + new_mm;
                melt_mm = hn::Min(
                    had_mm, all(environment::kMeltMmS * weather.seconds) * hn::Max(air_c, zero) +
                                all(weather.sun_melt_mm) * clamp(one + air_c * all(1.0 / 3), zero, one));
                snow_mm = hn::IfThenElseZero(had_mm - melt_mm > all(1e-9), had_mm - melt_mm);
                snow_m = snow_m * (snow_mm / hn::Max(had_mm, tiny));
                hn::StoreU(snow_mm, d, &cells.snow_mm[at]);
                hn::StoreU(snow_m, d, &cells.snow_m[at]);
            }
            const F liquid_mm = rain_mm + melt_mm;
            const F turnover = liquid_mm + all(weather.drying);
            const F settled = liquid_mm / turnover;
            const F left = exp2(d, hn::Max(turnover * all(-1.44269504), all(-40)));
            F wetness = hn::Min(settled + (hn::LoadU(d, &cells.wetness[at]) - settled) * left, one);
            wetness =
                hn::IfThenElseZero(wetness > hn::IfThenElse(liquid_mm > zero, all(1e-9), all(1e-3)), wetness);

            if (weather.water) {
                const F soak = hn::LoadU(d, &cells.soak[at]);
                const auto sea = hn::RebindMask(di, soak < zero);
                const I rain = hn::IfThenZeroElse(sea, whole(rain_mm * drops_per_mm));
                const I melt = hn::IfThenZeroElse(sea, whole(melt_mm * drops_per_mm));
                I drops = hn::LoadU(di, &cells.drops[at]);
                if (!hn::AllFalse(di, sea)) totals.to_sea += total(hn::IfThenElseZero(sea, drops));
                drops = hn::IfThenZeroElse(sea, drops) + rain + melt;

                // Under a lake the soil stays full, and so takes no more.
                const auto lake = drops > hn::Set(di, static_cast<std::int32_t>(environment::kDropsPerM / 4));
                I soil = hn::LoadU(di, &cells.soil[at]);
                const I drained = hn::Min(whole(hn::ConvertTo(d, soil) * all(weather.draining)), soil);
                soil = soil - hn::IfThenZeroElse(lake, drained);
                const I room = hn::Min(whole(hn::Max(soak, zero) * all(weather.seconds)),
                                       hn::Set(di, environment::kSoilDrops) - soil);
                const I soaked = hn::Min(drops, room);
                const I vapour = hn::Min(drops - soaked, whole(all(weather.evaporation_drops)));
                drops = drops - soaked - vapour;
                hn::StoreU(soil + soaked, di, &cells.soil[at]);
                hn::StoreU(drops, di, &cells.drops[at]);
                if (thirst != nullptr) hn::StoreU(room - soaked, di, thirst + at);
                rains = rains + rain;
                melts = melts + melt;
                soaks = soaks + soaked;
                vapours = vapours + vapour;
                deepest = hn::Max(deepest, drops);
                wetness = hn::IfThenElse(hn::RebindMask(d, drops > hn::Set(di, 2 * environment::kFilmDrops)),
                                         one, wetness);
            }
            hn::StoreU(wetness, d, &cells.wetness[at]);
            marks = hn::Max(marks, wetness + snow_mm);
        }
        totals.rain += total(rains);
        totals.melt += total(melts);
        totals.infiltration += total(soaks);
        totals.evaporation += total(vapours);
    }
    environment::GroundTile& tile = cells.tile(x, y);
    tile.deepest = hn::GetLane(hn::MaxOfLanes(di, deepest));
    tile.marked = tile.deepest > 0 || !hn::AllTrue(d, marks == zero);
}

/// The greatest of each tile's 16 columns.
HWY_INLINE std::int32_t greatest(const std::int32_t* columns) {
    I most = hn::LoadU(di, columns);
    for (int i = kLanes; i < kTile; i += kLanes) most = hn::Max(most, hn::LoadU(di, columns + i));
    return hn::GetLane(hn::MaxOfLanes(di, most));
}

// The pipes of Mei et al. (2007), with the face depth of Bates et al. (2010), and friction solved exactly so
// that thin sheets do not ring. Where the step is too long for a wave in deep water, gravity and friction are
// weakened alike: the wave slows, and no steady flow or level changes.
class Pipes {
public:
    /// A vector of faces, halfway through their step.
    struct Driven {
        // An implicit one lacks the target's attributes, so GCC could not inline NEON's vectors into it.
        Driven() {}  // NOLINT(modernize-use-equals-default)

        /// The new speed is `push / (ease + sqrt(resistance))`.
        F push, ease, resistance;
        /// The depth that moves, if it runs forwards and if it runs back.
        F forth_m, back_m;
    };

    HWY_INLINE Pipes(const GroundCells& cells, float seconds)
        : bed_(cells.bed_m.data()),
          own_(cells.own_depth_m.data()),
          drops_(cells.drops.data()),
          full_kick_(all(kGravity * seconds)),
          most_kick_m_(all(0.25 * kCellM * kCellM / seconds)),
          kept_(all(1 / (1 + seconds / kSloshS))),
          fastest_(all(std::min(0.9 * kCellM / seconds, 50.0))),
          to_drops_(all(seconds / kCellM * environment::kDropsPerM)) {}

    /// The faces between the cells at `at` and those at `next`.
    HWY_INLINE void drive(std::ptrdiff_t at, std::ptrdiff_t next, const float* speed, Driven& out) const {
        const F zero = hn::Zero(d);
        const F metres = all(1 / environment::kDropsPerM);
        const F film_m = all(environment::kFilmDrops / environment::kDropsPerM);
        // So that what crosses a face fits in its integer.
        const F deepest_m = all(16);
        const I here = hn::LoadU(di, drops_ + at);
        const I there = hn::LoadU(di, drops_ + next);
        const F drop_m = hn::LoadU(d, bed_ + at) - hn::LoadU(d, bed_ + next);
        const F head_m = drop_m + hn::ConvertTo(d, here - there) * metres;
        const F from_here_m = hn::ConvertTo(d, here) * metres + hn::Min(drop_m, zero) - film_m;
        const F from_there_m = hn::ConvertTo(d, there) * metres - hn::Max(drop_m, zero) - film_m;
        const F deep_m = hn::Max(from_here_m, from_there_m);
        const F safe_m = hn::Max(deep_m, all(1e-7));
        // Added water rides on the world's own, and feels the bed through both. A level lake moves with it,
        // whereas a river's own flow is not counted.
        const F own_m = hn::Min(hn::LoadU(d, own_ + at), hn::LoadU(d, own_ + next));
        const F lake_m = hn::IfThenElseZero(drop_m == zero, own_m);
        const F inverse =
            hn::BitCast(d, hn::Set(di, 0x7ef311c7) - hn::BitCast(di, hn::Min(safe_m + lake_m, deepest_m)));
        const F kick = hn::Min(full_kick_, most_kick_m_ * inverse);
        const F free = hn::LoadU(d, speed) * kept_ + kick * head_m * all(1 / kCellM);
        const F radius_m = safe_m + own_m;
        const F ease =
            hn::BitCast(d, hn::ConvertTo(di, hn::ConvertTo(d, hn::BitCast(di, radius_m)) * all(2.0 / 3)) +
                               hn::Set(di, environment::rough_power_bias(2.0 / 3)));
        const F drag = kick * all(4 * math::square(environment::kManningN)) * hn::Abs(free);
        out.push = hn::IfThenElseZero(deep_m > zero, (free + free) * ease);
        out.ease = ease;
        out.resistance = ease * ease + drag;
        // With the greater depth in place of the upstream one, a fast sheet breaks into ridges.
        out.forth_m = hn::Min(hn::Max(from_here_m, zero) + lake_m, deepest_m);
        out.back_m = hn::Min(hn::Max(from_there_m, zero) + lake_m, deepest_m);
    }

    /// Sets their speeds and the drops that they would move, and returns bits that are 0 where those are.
    HWY_INLINE I brake(const Driven& faces, float* speed_at, float* want_at) const {
        F speed = clamp(faces.push / (faces.ease + hn::Sqrt(faces.resistance)), hn::Neg(fastest_), fastest_);
        speed = hn::IfThenElseZero(hn::Abs(speed) > all(1e-9), speed);
        const F want = speed * hn::IfThenElse(speed > hn::Zero(d), faces.forth_m, faces.back_m) * to_drops_;
        const F moving = hn::IfThenElseZero(hn::Abs(want) >= all(1), want);
        hn::StoreU(speed, d, speed_at);
        hn::StoreU(moving, d, want_at);
        return hn::BitCast(di, hn::Abs(moving));
    }

private:
    static constexpr double kGravity = 9.81;
    static constexpr double kCellM = environment::GroundMaps::kCellM;
    static constexpr double kSloshS = 300;

    const float *bed_, *own_;
    const std::int32_t* drops_;
    F full_kick_, most_kick_m_, kept_, fastest_, to_drops_;
};

// Faces are driven in one loop and braked in the next. In one long loop, too few vectors would be under way
// at once to keep the processor busy.
void push_kernel(GroundCells& cells, Wants& wants, TileRun run, float seconds) {
    constexpr int kBatch = 16;
    const Pipes pipes(cells, seconds);
    const std::ptrdiff_t stride = cells.stride;
    const float* bed = cells.bed_m.data();
    const float* own = cells.own_depth_m.data();
    const std::int32_t* drops = cells.drops.data();
    float* speed_x = cells.speed_x.data();
    float* speed_y = cells.speed_y.data();

    const int width = (run.end - run.first) * kTile;
    std::int32_t wanted[kMostSide + kTile];
    std::fill_n(wanted, width, 0);
    for (int j = 0; j < kTile; ++j) {
        const std::ptrdiff_t row = cells.at(run.first * kTile, run.y * kTile + j);
        float* want_x = wants.row(run.y * kTile + j).east + run.first * kTile;
        float* want_y = wants.row(run.y * kTile + j).south + run.first * kTile;
        for (int first = 0; first < width; first += kBatch * kLanes) {
            Pipes::Driven east[kBatch];
            Pipes::Driven south[kBatch];
            int wet[kBatch];
            int count = 0;
            for (int i = first; i < std::min(first + kBatch * kLanes, width); i += kLanes) {
                const std::ptrdiff_t at = row + i;
                // Runs are too short for the processor to see what comes next.
                hwy::Prefetch(drops + at + 3 * stride);
                hwy::Prefetch(speed_x + at + 2 * stride);
                hwy::Prefetch(speed_y + at + 2 * stride);
                const I most =
                    hn::Max(hn::LoadU(di, drops + at),
                            hn::Max(hn::LoadU(di, drops + at + 1), hn::LoadU(di, drops + at + stride)));
                if (hn::AllFalse(di, most > hn::Set(di, environment::kFilmDrops))) {
                    for (float* still : {speed_x + at, speed_y + at, want_x + i, want_y + i})
                        hn::StoreU(hn::Zero(d), d, still);
                    continue;
                }
                hwy::Prefetch(bed + at + 3 * stride);
                hwy::Prefetch(own + at + 3 * stride);
                pipes.drive(at, at + 1, speed_x + at, east[count]);
                pipes.drive(at, at + stride, speed_y + at, south[count]);
                wet[count++] = i;
            }
            for (int k = 0; k < count; ++k) {
                const int i = wet[k];
                const I moving = hn::Or(pipes.brake(east[k], speed_x + row + i, want_x + i),
                                        pipes.brake(south[k], speed_y + row + i, want_y + i));
                hn::StoreU(hn::Or(moving, hn::LoadU(di, wanted + i)), di, wanted + i);
            }
        }
    }
    for (int x = run.first; x < run.end; ++x)
        cells.tile(x, run.y).awake = greatest(wanted + (x - run.first) * kTile) != 0;
}

void share_kernel(const GroundCells& cells, Wants& wants, TileRun run) {
    const F zero = hn::Zero(d);
    for (int j = run.y * kTile; j < (run.y + 1) * kTile; ++j) {
        const Wants::Row row = wants.row(j);
        const float* north = wants.row(j - 1).south;
        const std::int32_t* drops = &cells.drops[cells.at(0, j)];
        for (int i = run.first * kTile; i < run.end * kTile; i += kLanes) {
            const F out =
                (hn::Max(hn::LoadU(d, row.east + i), zero) - hn::Min(hn::LoadU(d, row.east + i - 1), zero)) +
                (hn::Max(hn::LoadU(d, row.south + i), zero) - hn::Min(hn::LoadU(d, north + i), zero));
            // Cells that could empty in one step would fill and empty by turns down a gully.
            const F has = hn::ConvertTo(d, hn::LoadU(di, drops + i)) * all(0.7);
            hn::StoreU(hn::Min(has / hn::Max(out, all(1)), all(1)), d, row.share + i);
        }
    }
}

void move_kernel(GroundCells& cells, Wants& wants, TileRun run) {
    const auto crossing = [](const float* face, const float* from, const float* to) HWY_ATTR {
        const F want = hn::LoadU(d, face);
        return hn::ConvertTo(di,
                             want * hn::IfThenElse(want > hn::Zero(d), hn::LoadU(d, from), hn::LoadU(d, to)));
    };
    const int width = (run.end - run.first) * kTile;
    std::int32_t deepest[kMostSide];
    std::fill_n(deepest, width, 0);
    for (int j = run.y * kTile; j < (run.y + 1) * kTile; ++j) {
        const Wants::Row north = wants.row(j - 1);
        const Wants::Row row = wants.row(j);
        const Wants::Row south = wants.row(j + 1);
        std::int32_t* drops = &cells.drops[cells.at(0, j)];
        for (int i = 0; i < width; i += kLanes) {
            const int at = run.first * kTile + i;
            const float* share = row.share + at;
            const I now = hn::LoadU(di, drops + at) + crossing(row.east + at - 1, share - 1, share) -
                          crossing(row.east + at, share, share + 1) +
                          crossing(north.south + at, north.share + at, share) -
                          crossing(row.south + at, share, south.share + at);
            hn::StoreU(now, di, drops + at);
            hn::StoreU(hn::Max(now, hn::LoadU(di, deepest + i)), di, deepest + i);
        }
    }
    for (int x = run.first; x < run.end; ++x)
        cells.tile(x, run.y).deepest = greatest(deepest + (x - run.first) * kTile);
}

}  // namespace ground

using ground::move_kernel;
using ground::push_kernel;
using ground::share_kernel;
using ground::weather_kernel;

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::environment {

void weather_tile(Simd simd, GroundCells& cells, int x, int y, const TileWeather& weather,
                  const float* exposure, std::int32_t* thirst, TileTotals& totals) {
    THALWEG_DISPATCH(simd, weather_kernel)(cells, x, y, weather, exposure, thirst, totals);
}

void push_faces(Simd simd, GroundCells& cells, Wants& wants, TileRun run, float seconds) {
    THALWEG_DISPATCH(simd, push_kernel)(cells, wants, run, seconds);
}

void share_out(Simd simd, const GroundCells& cells, Wants& wants, TileRun run) {
    THALWEG_DISPATCH(simd, share_kernel)(cells, wants, run);
}

void move_water(Simd simd, GroundCells& cells, Wants& wants, TileRun run) {
    THALWEG_DISPATCH(simd, move_kernel)(cells, wants, run);
}

}  // namespace thalweg::environment
#endif
