// The window, its steps through time, and its saves. The queries are in ground_queries.cpp.
#include "environment/ground_maps.hpp"

#include "core/hash.hpp"
#include "environment/surface_water.hpp"

namespace thalweg::environment {
namespace {

constexpr int kTile = GroundCells::kTile;
constexpr double kTileM = kTile * GroundMaps::kCellM;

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

const GroundCells& GroundMaps::cells() const {
    return state_->cells;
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

SampleWindow GroundMaps::window() const {
    const GroundCells& cells = state_->cells;
    if (!state_->placed) return {};
    return {cells.first_x * kTile, cells.first_y * kTile, cells.side, cells.side};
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
