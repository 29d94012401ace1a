#include "environment/ground_maps.hpp"

#include <hwy/cache_control.h>

#include "core/hash.hpp"
#include "environment/surface_water.hpp"

namespace thalweg::environment {
namespace {

constexpr int kTile = GroundCells::kTile;
constexpr double kTileM = kTile * GroundMaps::kCellM;
constexpr float kMetresPerDrop = 1 / kDropsPerM;

/// Nothing happens until this much game time has gathered.
constexpr double kTickS = 0.25;
/// Nor, when steps of flow cannot keep up, until this much has.
constexpr double kRouteS = 120;
/// Rows of tiles take turns to be weathered, in this many bands.
constexpr int kBands = 16;
/// Point packs from the world's lowest ground to its highest, from which new tiles are filled.
constexpr int kRungs = 64;

bool possible(const GroundSettings& settings) {
    return settings.side >= kTile && settings.side <= 2048 && settings.side % kTile == 0 &&
           settings.most_steps >= 1 && settings.most_steps <= 1000;
}

bool possible(const sky::Conditions& weather) {
    const auto share = [](double value) { return value >= -1e-6 && value <= 1 + 1e-6; };
    return std::abs(weather.temperature_c) < 1000 && std::abs(weather.reference_m) < 1e6 &&
           std::abs(weather.lapse_k_m) < 1 && weather.precipitation_mm_h >= 0 &&
           weather.precipitation_mm_h <= 1e4 && share(weather.snow_season) && share(weather.forced_snow) &&
           std::isfinite(weather.humidity) && weather.wind_m_s.length() < 1e4 && weather.sunlight_w_m2 >= 0 &&
           weather.sunlight_w_m2 < 1e5;
}

/// Times a slope, this is what `drifted` takes. Snow starts to blow at about 4 m/s.
Vec2 drift_of(const sky::Conditions& weather) {
    return weather.wind_m_s.unit() * (2 * math::smoothstep(4.0, 15.0, weather.wind_m_s.length()));
}

/// Weather that has passed and has not yet been applied.
struct Spell {
    double seconds = 0;
    sky::Conditions mean;

    void add(const sky::Conditions& weather, double more_s) {
        seconds += more_s;
        const double weight = more_s / seconds;
        const sky::Conditions before = std::exchange(mean, weather);
        if (weight == 1) return;
        mean.temperature_c =
            math::lerp(before.temperature_at(weather.reference_m), weather.temperature_c, weight);
        mean.wind_m_s = before.wind_m_s + (weather.wind_m_s - before.wind_m_s) * weight;
        for (const auto member :
             {&sky::Conditions::humidity, &sky::Conditions::precipitation_mm_h, &sky::Conditions::snow_season,
              &sky::Conditions::forced_snow, &sky::Conditions::sunlight_w_m2})
            mean.*member = math::lerp(before.*member, weather.*member, weight);
    }

    void keep(Keeper& keeper) {
        keeper(seconds, mean);
        keeper.require(seconds >= 0 && seconds <= 86400 && possible(mean));
    }
};

struct Rung {
    PointPack pack;
    /// In loam.
    double soil_mm = 0;
    /// The mean over the snow that lies.
    Vec2 drift;

    void keep(Keeper& keeper) {
        keeper(pack, soil_mm, drift);
        keeper.require(soil_mm >= 0 && soil_mm <= 100 && drift.length() < 3);
    }
};

/// The four cells round a place.
struct Stencil {
    std::array<std::ptrdiff_t, 4> cells;
    /// 0 for one that is absent.
    std::array<float, 4> weights;
    std::ptrdiff_t nearest;
    /// Of the nearest cell's 16.
    int column;
};

}  // namespace

struct GroundMaps::State {
    State(const Footing& its_footing, const GroundSettings& its_settings, Simd its_simd)
        : footing(its_footing),
          settings(its_settings),
          simd(its_simd),
          cells(settings),
          water(simd, settings.side) {}

    const Footing& footing;
    GroundSettings settings;
    Simd simd;
    GroundCells cells;
    SurfaceWater water;
    bool placed = false;
    /// Tiles of the window that are still to be read, nearest to its middle last.
    std::vector<std::array<int, 2>> waiting;

    Spell tick;
    std::array<Spell, kBands> bands;
    Spell ladder_spell;
    std::array<Rung, kRungs> ladder;
    std::uint64_t turns = 0;
    double unrouted_s = 0;

    double lowest_m = footing.settings().elevation_m.lo;
    double rungs_per_m = (kRungs - 1) / std::max(footing.settings().elevation_m.hi - lowest_m, 1.0);

    /// The rung below `height_m`, and how far that is towards the next.
    std::pair<const Rung*, double> rung_at(double height_m) const {
        const double up = std::min(kRungs - 1.001, std::max(0.0, (height_m - lowest_m) * rungs_per_m));
        return {&ladder[static_cast<int>(up)], up - static_cast<int>(up)};
    }

    /// Null where the whole tile is in the open.
    const float* exposure(const Shelter* shelter, const sky::Conditions& weather, int x, int y,
                          std::array<float, std::size_t{kTile} * kTile>& out) const {
        const Vec2 first = cells.place_of(x * kTile, y * kTile);
        if (shelter == nullptr ||
            !shelter->may_cover(first - Vec2{1, 1}, first + Vec2{kTileM - 3, kTileM - 3}))
            return nullptr;
        const Vec2 slant =
            fall_slant(weather, cells.bed_m[cells.at(x * kTile + kTile / 2, y * kTile + kTile / 2)]);
        for (int k = 0; k < kTile * kTile; ++k) {
            const int i = x * kTile + k % kTile;
            const int j = y * kTile + k / kTile;
            const Vec2 middle = cells.place_of(i, j);
            out[k] = 0;
            for (const Vec2 off : {Vec2{-1, -1}, Vec2{1, -1}, Vec2{-1, 1}, Vec2{1, 1}})
                out[k] += shelter->exposure({middle.x + off.x, middle.y + off.y, cells.bed_m[cells.at(i, j)]},
                                            slant) /
                          4;
        }
        return out.data();
    }

    void lay_pack(int x, int y, const Shelter* shelter, bool with_soil) {
        std::array<float, std::size_t{kTile} * kTile> buffer;
        const float* open = exposure(shelter, tick.mean, x, y, buffer);
        int k = 0;
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) {
            const auto [rung, up] = rung_at(cells.bed_m[cell]);
            const Rung& below = rung[0];
            const Rung& above = rung[1];
            const auto between = [t = up](double a, double b) {
                return static_cast<float>(math::lerp(a, b, t));
            };
            const float exposed = open == nullptr ? 1 : open[k++];
            const auto rise = static_cast<float>(above.drift.dot({cells.rise_x[cell], cells.rise_y[cell]}));
            const float caught = exposed * cells.held[cell] * drifted(rise);
            cells.snow_m[cell] = caught * between(below.pack.depth_m, above.pack.depth_m);
            cells.snow_mm[cell] = caught * between(below.pack.water_mm, above.pack.water_mm);
            cells.wetness[cell] = exposed * between(below.pack.wetness, above.pack.wetness);
            if (with_soil)
                cells.soil[cell] = static_cast<std::int32_t>(exposed * between(below.soil_mm, above.soil_mm) /
                                                             100 * kSoilDrops);
        });
        cells.tile(x, y).marked = true;
        cells.tile(x, y).revision = ++cells.revision;
    }

    void list_waiting() {
        waiting.clear();
        for (int y = 0; placed && y < cells.across; ++y) {
            for (int x = 0; x < cells.across; ++x) {
                if (!cells.tile(x, y).loaded) waiting.push_back({x, y});
            }
        }
        std::ranges::sort(waiting, std::greater{}, [&](const std::array<int, 2>& tile) {
            return std::pair(
                math::square(2 * tile[0] + 1 - cells.across) + math::square(2 * tile[1] + 1 - cells.across),
                tile);
        });
    }

    void take_in(std::size_t count, const Shelter* shelter) {
        for (; count > 0 && !waiting.empty(); --count) {
            const auto [x, y] = waiting.back();
            cells.load(footing, x, y);
            lay_pack(x, y, shelter, true);
            waiting.pop_back();
        }
    }

    void climb_ladder() {
        const auto [seconds, weather] = ladder_spell;
        ladder_spell.seconds = 0;
        if (seconds == 0) return;
        const double undrained = math::exp(-seconds / kSoilDrainS);
        for (int k = 0; k < kRungs; ++k) {
            Rung& rung = ladder[k];
            const double fallen_mm = rung.pack.fallen_mm;
            const double liquid_mm = rung.pack.advance(weather, seconds, lowest_m + k / rungs_per_m);
            rung.soil_mm = std::min(rung.soil_mm * undrained + std::min(liquid_mm, seconds / 360), 100.0);
            if (rung.soil_mm < 1e-6) rung.soil_mm = 0;
            const double fresh =
                std::min((rung.pack.fallen_mm - fallen_mm) / std::max(rung.pack.water_mm, 1e-9), 1.0);
            rung.drift = rung.drift + (drift_of(weather) - rung.drift) * fresh;
        }
    }

    void weather_next_band(const Shelter* shelter, std::int32_t* thirst) {
        const auto band = static_cast<int>(turns % kBands);
        const auto [seconds, mean] = bands[band];
        bands[band].seconds = 0;
        if (band == 0) climb_ladder();
        const auto number = [](double value) {
            return std::abs(value) < 1e-12 ? 0 : static_cast<float>(value);
        };
        const Vec2 drift = drift_of(mean);
        const TileWeather weather{
            .seconds = number(seconds),
            .air_c = number(mean.temperature_at(0)),
            .lapse_k_m = number(mean.lapse_k_m),
            .precipitation_mm = number(mean.precipitation_mm_h * seconds / 3600),
            .snow_season = number(mean.snow_season),
            .forced_snow = number(mean.forced_snow),
            .drift_x = number(drift.x),
            .drift_y = number(drift.y),
            .settling = number(1 - math::exp(-seconds / kSettlingS)),
            .sun_melt_mm = number(sun_melt_mm_s(mean) * seconds),
            .drying = number(drying_per_s(mean) * seconds),
            .water = settings.water,
            .evaporation_drops = number(evaporation_mm_s(mean) * seconds * kDropsPerM / 1000),
            .draining = number(1 - math::exp(-seconds / kSoilDrainS)),
            .dither = number(static_cast<double>(mix(turns / kBands) >> 56U) / 256)};
        ++turns;
        ++cells.revision;
        TileTotals totals;
        std::array<float, std::size_t{kTile} * kTile> buffer;
        for (int y = (band - cells.first_y) & (kBands - 1); y < cells.across; y += kBands) {
            for (int x = 0; x < cells.across; ++x) {
                GroundTile& tile = cells.tile(x, y);
                if (!tile.loaded) continue;
                const bool was_marked = tile.marked;
                const float* open =
                    weather.precipitation_mm > 0 ? exposure(shelter, mean, x, y, buffer) : nullptr;
                weather_tile(simd, cells, x, y, weather, open, thirst, totals);
                tile.awake |= tile.deepest > kFilmDrops;
                if (was_marked || tile.marked) tile.revision = cells.revision;
            }
        }
        water.book(cells, totals);
    }

    void advance(const sky::Conditions& weather, double more_s, const Shelter* shelter) {
        tick.add(weather, more_s);
        if (tick.seconds < kTickS) return;
        const double seconds = std::exchange(tick.seconds, 0);
        for (Spell& band : bands) band.add(tick.mean, seconds);
        ladder_spell.add(tick.mean, seconds);

        if (const double spare_s = SurfaceWater::kLongestStepS * settings.most_steps - seconds;
            spare_s >= 0) {
            // The water makes up for a slow frame over the next few.
            const double late_s = std::min({unrouted_s, seconds, spare_s});
            unrouted_s -= late_s;
            const int due = std::clamp(static_cast<int>(std::round(seconds)), 1, kBands);
            for (int k = 0; k < due; ++k) weather_next_band(shelter, nullptr);
            if (settings.water) water.flow(cells, seconds + late_s, settings.most_steps);
            return;
        }
        unrouted_s += seconds;
        if (unrouted_s < kRouteS) return;
        // A hole in the window would swallow the rivers that cross it.
        take_in(waiting.size(), shelter);
        for (int k = 0; k < kBands; ++k)
            weather_next_band(shelter, settings.water ? water.thirst(cells) : nullptr);
        if (settings.water) water.route(cells, unrouted_s);
        unrouted_s = 0;
    }

    std::optional<Stencil> stencil(Vec2 place) const {
        const Vec2 at = cells.cell_of(place);
        if (!(at.x >= -0.5 && at.y >= -0.5 && at.x < cells.side - 0.5 && at.y < cells.side - 0.5))
            return std::nullopt;
        const auto column_x = static_cast<int>(4 * at.x + 2);
        const auto column_y = static_cast<int>(4 * at.y + 2);
        if (!cells.has(column_x / 4, column_y / 4)) return std::nullopt;
        const int i = static_cast<int>(at.x + 1) - 1;
        const int j = static_cast<int>(at.y + 1) - 1;
        const auto u = static_cast<float>(at.x - i);
        const auto v = static_cast<float>(at.y - j);
        Stencil found{{},
                      {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v},
                      cells.at(column_x / 4, column_y / 4),
                      column_y % 4 * 4 + column_x % 4};
        for (int k = 0; k < 4; ++k) {
            const bool present = cells.has(i + k % 2, j + k / 2);
            found.cells[k] = present ? cells.at(i + k % 2, j + k / 2) : found.nearest;
            if (!present) found.weights[k] = 0;
        }
        return found;
    }

    /// About the nearest cell, so that equal values come back exactly.
    template <class Value>
    static float blend(const Stencil& round, const Value& value) {
        const float nearest = value(round.nearest);
        float sum = 0;
        float weight = 0;
        for (int k = 0; k < 4; ++k) {
            sum += round.weights[k] * (value(round.cells[k]) - nearest);
            weight += round.weights[k];
        }
        return nearest + sum / weight;
    }

    std::optional<float> sample(const Sliding<float>& plane, Vec2 place) const {
        const std::optional<Stencil> round = stencil(place);
        if (!round) return std::nullopt;
        return std::max(0.0F, blend(*round, [&](std::ptrdiff_t cell) { return plane[cell]; }));
    }

    float added_m(std::ptrdiff_t cell) const {
        return static_cast<float>(cells.drops[cell]) * kMetresPerDrop;
    }

    /// `axis` is 0 for east and 1 for south.
    float velocity(std::ptrdiff_t cell, int axis) const {
        const OwnWater own = cells.own[cell];
        const float current =
            OwnWater::kSpeedStep * static_cast<float>(axis == 0 ? own.current_x : own.current_y);
        if (cells.drops[cell] <= kFilmDrops) return current;
        const Sliding<float>& speed = axis == 0 ? cells.speed_x : cells.speed_y;
        const std::ptrdiff_t step = axis == 0 ? 1 : cells.stride;
        const float share = added_m(cell) / (added_m(cell) + cells.own_depth_m[cell]);
        const auto through = [&](std::ptrdiff_t face, std::ptrdiff_t other) {
            const bool in_lake = cells.bed_m[other] == cells.bed_m[cell] && cells.own_depth_m[other] > 0;
            return in_lake ? current + speed[face] : math::lerp(current, speed[face], share);
        };
        return (through(cell, cell + step) + through(cell - step, cell - step)) / 2;
    }

    /// What there is of a puddle: none on the world's water, and none in a sheet that runs.
    float standing_m(std::ptrdiff_t cell) const {
        if (cells.drops[cell] <= kFilmDrops || cells.own[cell].wet != 0) return 0;
        const float depth_m = added_m(cell);
        // Manning's speed on a slope of 1 % is near enough 8 times the depth, for depths of a few
        // centimetres.
        const float running = math::hypot(velocity(cell, 0), velocity(cell, 1)) / (0.02F + 8 * depth_m);
        return depth_m * math::smoothstep(1.5F, 0.75F, running);
    }

    float value(GroundLayer layer, std::ptrdiff_t cell) const {
        switch (layer) {
            case GroundLayer::snow_depth:
                return cells.snow_m[cell];
            case GroundLayer::wetness:
                return cells.wetness[cell];
            case GroundLayer::water_level:
                return cells.bed_m[cell] + added_m(cell);
            case GroundLayer::water_depth:
                return cells.own_depth_m[cell] + added_m(cell);
            case GroundLayer::added_depth:
                return added_m(cell);
            case GroundLayer::puddle:
                return puddle_cover(standing_m(cell));
            case GroundLayer::velocity_x:
                return velocity(cell, 0);
            case GroundLayer::velocity_y:
                return velocity(cell, 1);
        }
        return 0;
    }

    /// A part of a plane that is all 0 takes one byte.
    template <class T>
    void keep_part(Keeper& keeper, Sliding<T>& plane, int x, int y, T low, T high) {
        std::array<T, std::size_t{kTile} * kTile> values{};
        std::size_t k = 0;
        if (!keeper.restoring())
            cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) { values[k++] = plane[cell]; });
        bool any = std::ranges::any_of(values, [](T value) { return value != 0; });
        keeper(any);
        if (any) keeper(values);
        if (!keeper.restoring()) return;
        keeper.require(std::ranges::all_of(values, [&](T value) { return value >= low && value <= high; }));
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) { plane[cell] = values[k++]; });
    }

    void keep(Keeper& keeper) {
        keeper(placed, cells.first_x, cells.first_y, tick, bands, ladder_spell, ladder, turns, unrouted_s,
               water);
        constexpr int kFurthest = 1 << 24;
        keeper.require(std::min(cells.first_x, cells.first_y) > -kFurthest &&
                       std::max(cells.first_x, cells.first_y) < kFurthest && unrouted_s >= 0 &&
                       unrouted_s < kRouteS);
        for (int y = -1; y < cells.across; ++y) {
            for (int x = -1; x < cells.across; ++x) {
                GroundTile tile = cells.tile(x, y);
                keeper(tile.loaded, tile.awake, tile.marked, tile.deepest, tile.revision);
                keeper.require(tile.deepest >= 0 && (!tile.loaded || std::min(x, y) >= 0));
                if (keeper.restoring() && tile.loaded) cells.load(footing, x, y);
                cells.tile(x, y) = tile;
                keep_part(keeper, cells.speed_x, x, y, -100.0F, 100.0F);
                keep_part(keeper, cells.speed_y, x, y, -100.0F, 100.0F);
                if (!tile.loaded) continue;
                keep_part(keeper, cells.snow_m, x, y, 0.0F, 1e7F);
                keep_part(keeper, cells.snow_mm, x, y, 0.0F, 1e10F);
                keep_part(keeper, cells.wetness, x, y, 0.0F, 1.0F);
                keep_part(keeper, cells.soil, x, y, 0, kSoilDrops);
                keep_part(keeper, cells.drops, x, y, 0, kMostDrops + (1 << 28));
            }
        }
        keeper(cells.revision);
        if (keeper.restoring()) list_waiting();
    }
};

GroundMaps::GroundMaps(const Footing& footing, const GroundSettings& settings, Simd simd) {
    if (!possible(settings))
        throw InputError(
            "the ground maps need a side from 16 to 2048 that is a multiple of 16, and from 1 to 1000 "
            "steps.");
    state_ = std::make_unique<State>(footing, settings, simd);
}

GroundMaps::GroundMaps(GroundMaps&&) noexcept = default;
GroundMaps& GroundMaps::operator=(GroundMaps&&) noexcept = default;
GroundMaps::~GroundMaps() = default;

const GroundSettings& GroundMaps::settings() const {
    return state_->settings;
}

void GroundMaps::follow(Vec2 focus, const Shelter* shelter) {
    if (!(focus.length() < 1e9))
        throw InputError("the focus must be a finite place, within a million kilometres.");
    State& state = *state_;
    GroundCells& cells = state.cells;
    // It lags by a quarter of a tile, so that a focus which paces up and down does not move it.
    const auto first = [&](double metres, int now) {
        const double wanted = metres / kTileM - cells.across / 2.0;
        return state.placed && std::abs(wanted - now) <= 0.75 ? now
                                                              : static_cast<int>(std::floor(wanted + 0.5));
    };
    const int first_x = first(focus.x, cells.first_x);
    const int first_y = first(focus.y, cells.first_y);
    if (!state.placed || first_x != cells.first_x || first_y != cells.first_y) {
        state.water.book_left_behind(cells.move_to(first_x, first_y));
        state.placed = true;
        state.list_waiting();
    }
    const std::size_t waiting = state.waiting.size();
    const auto across = static_cast<std::size_t>(cells.across);
    state.take_in(4 * waiting > across * across ? waiting : 1 + waiting / (2 * across), shelter);
}

void GroundMaps::advance(const sky::Conditions& weather, double seconds, const Shelter* shelter) {
    if (!(seconds >= 0 && seconds <= 86400))
        throw InputError("a step of the ground maps must be from 0 to 24 hours.");
    if (!possible(weather))
        throw InputError("the ground maps were given weather that cannot be. Check it for NaN.");
    const auto pieces = static_cast<int>(std::ceil(seconds / 3600));
    for (int k = 0; k < pieces; ++k) state_->advance(weather, seconds / pieces, shelter);
}

void GroundMaps::refill(const PointPack& pack, const Shelter* shelter) {
    if (!(pack.depth_m >= 0 && pack.depth_m <= 1e6 && pack.water_mm >= 0 && pack.water_mm <= 1e9 &&
          pack.wetness >= 0 && pack.wetness <= 1))
        throw InputError(
            "no snowpack is like that. Give a depth and water of 0 or more, and a wetness from 0 to 1.");
    State& state = *state_;
    for (Rung& rung : state.ladder) rung = {{pack.depth_m, pack.water_mm, pack.wetness}, rung.soil_mm, {}};
    state.cells.for_loaded_tiles([&](int x, int y) { state.lay_pack(x, y, shelter, false); });
}

std::uint32_t GroundMaps::add_source(Vec2 place, double m3_s) {
    if (!state_->settings.water) throw InputError("surface water is off. Turn it on to add a source.");
    return state_->water.add_source(place, m3_s);
}

bool GroundMaps::remove_source(std::uint32_t id) {
    return state_->water.remove_source(id);
}

void GroundMaps::flood(Vec2 centre, double radius_m, double level_m) {
    if (!state_->settings.water) throw InputError("surface water is off. Turn it on to flood the ground.");
    if (!std::isfinite(centre.x + centre.y + radius_m + level_m) || radius_m < 0)
        throw InputError("a flood needs a finite place and level, and a radius of 0 or more.");
    GroundCells& cells = state_->cells;
    for (int j = 0; j < cells.side; ++j) {
        for (int i = 0; i < cells.side; ++i) {
            if (!cells.has(i, j) || (cells.place_of(i, j) - centre).length() > radius_m) continue;
            const double drops =
                std::min<double>((level_m - cells.bed_m[cells.at(i, j)]) * kDropsPerM, kMostDrops);
            if (drops > cells.drops[cells.at(i, j)])
                state_->water.raise(cells, i, j, static_cast<std::int32_t>(drops));
        }
    }
}

std::optional<float> GroundMaps::snow_depth_m(Vec2 place) const {
    return state_->sample(state_->cells.snow_m, place);
}

std::optional<float> GroundMaps::snow_water_mm(Vec2 place) const {
    return state_->sample(state_->cells.snow_mm, place);
}

std::optional<float> GroundMaps::wetness(Vec2 place) const {
    return state_->sample(state_->cells.wetness, place);
}

std::optional<float> GroundMaps::puddle(Vec2 place) const {
    const std::optional<Stencil> round = state_->stencil(place);
    if (!round) return std::nullopt;
    const auto deep = [&](std::ptrdiff_t cell) { return puddle_cover(state_->added_m(cell)) > 0; };
    if (std::ranges::none_of(round->cells, deep)) return 0.0F;
    return puddle_cover(State::blend(*round, [&](std::ptrdiff_t cell) { return state_->standing_m(cell); }));
}

std::optional<WaterPoint> GroundMaps::water_at(Vec2 place) const {
    const State& state = *state_;
    const GroundCells& cells = state.cells;
    std::optional<Stencil> round = state.stencil(place);
    if (!round) return std::nullopt;
    const std::ptrdiff_t nearest = round->nearest;
    // Or else each read would wait for the last.
    for (const std::ptrdiff_t cell : {round->cells[0], round->cells[2]}) {
        hwy::Prefetch(&cells.bed_m[cell]);
        hwy::Prefetch(&cells.drops[cell]);
        hwy::Prefetch(&cells.own_depth_m[cell]);
    }
    for (const float* speed :
         {&cells.speed_x[nearest], &cells.speed_y[nearest], &cells.speed_y[nearest - cells.stride]})
        hwy::Prefetch(speed);
    const std::uint16_t wet = cells.own[nearest].wet;
    // A bank must not lift the edge of its river.
    for (int k = 0; k < 4; ++k) {
        if ((cells.own[round->cells[k]].wet == 0) != (wet == 0)) round->weights[k] = 0;
    }
    const float bed_m = State::blend(*round, [&](std::ptrdiff_t cell) { return cells.bed_m[cell]; });
    const float added_m =
        std::max(0.0F, State::blend(*round, [&](std::ptrdiff_t cell) { return state.added_m(cell); }));
    WaterPoint found{bed_m + added_m, added_m};
    if ((wet >> round->column & 1U) != 0) {
        found.depth_m += State::blend(*round, [&](std::ptrdiff_t cell) { return cells.own_depth_m[cell]; });
    } else if (wet != 0) {
        constexpr float kBankM = 0.15F;
        found = {bed_m + std::max(added_m, kBankM), std::max(added_m - kBankM, 0.0F)};
    }
    if (found.depth_m > 0) {
        found.velocity_x_m_s = state.velocity(nearest, 0);
        found.velocity_y_m_s = state.velocity(nearest, 1);
    }
    return found;
}

float GroundMaps::snow_beyond_m(double height_m) const {
    const auto [rung, up] = state_->rung_at(height_m);
    return static_cast<float>(math::lerp(rung[0].pack.depth_m, rung[1].pack.depth_m, up));
}

float GroundMaps::wetness_beyond(double height_m) const {
    const auto [rung, up] = state_->rung_at(height_m);
    return static_cast<float>(math::lerp(rung[0].pack.wetness, rung[1].pack.wetness, up));
}

WaterLedger GroundMaps::ledger() const {
    return state_->water.ledger();
}

double GroundMaps::stored_m3() const {
    const GroundCells& cells = state_->cells;
    std::int64_t drops = 0;
    cells.for_loaded_tiles([&](int x, int y) {
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) { drops += cells.drops[cell]; });
    });
    return static_cast<double>(drops) * kM3PerDrop;
}

SampleWindow GroundMaps::window() const {
    const GroundCells& cells = state_->cells;
    if (!state_->placed) return {};
    return {cells.first_x * kTile, cells.first_y * kTile, cells.side, cells.side};
}

void GroundMaps::read(GroundLayer layer, const SampleWindow& cells, float* out, std::size_t stride) const {
    const GroundCells& held = state_->cells;
    const auto within = [&](int start, int step, int first_tile) {
        return static_cast<int>(
            std::clamp<std::int64_t>(std::int64_t{start} + step - first_tile * kTile, -1, held.side));
    };
    for (int row = 0; row < cells.height; ++row) {
        const int j = within(cells.y, row, held.first_y);
        for (int column = 0; column < cells.width; ++column) {
            const int i = within(cells.x, column, held.first_x);
            out[row * stride + column] = held.has(i, j) ? state_->value(layer, held.at(i, j))
                                                        : std::numeric_limits<float>::quiet_NaN();
        }
    }
}

std::uint64_t GroundMaps::revision(int tile_x, int tile_y) const {
    const GroundCells& cells = state_->cells;
    const std::int64_t x = std::int64_t{tile_x} - cells.first_x;
    const std::int64_t y = std::int64_t{tile_y} - cells.first_y;
    if (std::min(x, y) < 0 || std::max(x, y) >= cells.across) return 0;
    const GroundTile& tile = cells.tile(static_cast<int>(x), static_cast<int>(y));
    return tile.loaded ? tile.revision : 0;
}

void GroundMaps::keep(Keeper& keeper) {
    GroundSettings settings = state_->settings;
    keeper(settings.side, settings.water, settings.open_edges, settings.most_steps);
    keeper.require(possible(settings));
    if (!keeper.restoring()) {
        state_->keep(keeper);
        return;
    }
    auto restored = std::make_unique<State>(state_->footing, settings, state_->simd);
    restored->keep(keeper);
    state_ = std::move(restored);
}

}  // namespace thalweg::environment
