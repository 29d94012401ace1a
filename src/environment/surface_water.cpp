#include "environment/surface_water.hpp"

#include <bit>

#include "core/next_id.hpp"

namespace thalweg::environment {
namespace {

constexpr int kTile = GroundCells::kTile;
/// How long the land upstream takes to shed its runoff.
constexpr double kCatchmentS = 2 * 3600;
/// Steps beyond the fewest are taken only while they come to no more tiles than this.
constexpr int kTileSteps = 512;

bool possible(Vec2 place, double m3_s) {
    return place.length() < 1e9 && std::abs(m3_s) <= 1e4;
}

template <class Chosen, class Visit>
void for_runs(int first, int end, int y, const Chosen& chosen, const Visit& visit) {
    for (int x = first; x < end; ++x) {
        if (!chosen(x, y)) continue;
        const int start = x;
        while (x < end && chosen(x, y)) ++x;
        visit(TileRun{start, x, y});
    }
}

/// Where a river enters the window, the flood upstream keeps water from falling out. For row `y` of tiles.
void dam_inlets(GroundCells& cells, Wants& wants, int y) {
    const auto dam = [&](float& want, float& speed, std::ptrdiff_t cell, int east, int south) {
        if (want != 0 && cells.own[cell].current_x * east + cells.own[cell].current_y * south > 0)
            speed = want = 0;
    };
    const int last = cells.side - 1;
    for (int j = y * kTile; y >= 0 && j < (y + 1) * kTile; ++j) {
        dam(wants.row(j).east[-1], cells.speed_x[cells.at(-1, j)], cells.at(0, j), 1, 0);
        dam(wants.row(j).east[last], cells.speed_x[cells.at(last, j)], cells.at(last, j), -1, 0);
    }
    if (y >= 0 && y < cells.across - 1) return;
    const int j = y < 0 ? -1 : last;
    float* south = wants.row(j).south;
    for (int i = 0; i <= last; ++i)
        dam(south[i], cells.speed_y[cells.at(i, j)], cells.at(i, std::max(j, 0)), 0, y < 0 ? 1 : -1);
}

}  // namespace

template <class Gain, class Lose>
void SurfaceWater::for_sources(const GroundCells& cells, double seconds, const Gain& gain, const Lose& lose) {
    for (Source& source : sources_) {
        const Vec2 cell = cells.cell_of(source.place);
        const auto i = static_cast<int>(std::floor(cell.x + 0.5));
        const auto j = static_cast<int>(std::floor(cell.y + 0.5));
        if (!cells.has(i, j)) continue;
        source.owed += std::abs(source.m3_s) * seconds / kM3PerDrop;
        const auto drops = static_cast<std::int64_t>(source.owed);
        source.owed -= static_cast<double>(drops);
        if (source.m3_s < 0) {
            lose(i, j, drops);
        } else {
            gain(i, j, drops);
            sourced_ += drops;
        }
    }

    // A river's usual flow is the world's own. After runoff it brings up to half as much again, which is laid
    // a few cells inside the edge.
    const double swell = 0.5 * runoff_mm_ / (runoff_mm_ + 10);
    runoff_mm_ = runoff_mm_ < 1e-6 ? 0 : runoff_mm_ * math::exp(-seconds / kCatchmentS);
    if (!cells.open_edges || swell < 1e-3) return;
    const auto bring = [&](int i, int j, int east, int south) {
        if (!cells.has(i, j)) return;
        const std::ptrdiff_t cell = cells.at(i, j);
        const OwnWater own = cells.own[cell];
        const int inward = own.current_x * east + own.current_y * south;
        if (inward <= 0) return;
        const double m2 = GroundMaps::kCellM * cells.own_depth_m[cell] * std::popcount(own.wet) / 16;
        const auto drops =
            static_cast<std::int64_t>(swell * m2 * inward * OwnWater::kSpeedStep * seconds / kM3PerDrop);
        gain(i, j, drops);
        inflow_ += drops;
    };
    constexpr int kInside = 3;
    for (int k = kInside; k < cells.side - kInside; ++k) {
        bring(kInside, k, 1, 0);
        bring(cells.side - 1 - kInside, k, -1, 0);
        bring(k, kInside, 0, 1);
        bring(k, cells.side - 1 - kInside, 0, -1);
    }
}

void SurfaceWater::set(GroundCells& cells, int i, int j, std::int64_t drops) {
    const auto kept = static_cast<std::int32_t>(std::min<std::int64_t>(drops, kMostDrops));
    outflow_ += drops - kept;
    if (std::exchange(cells.drops[cells.at(i, j)], kept) != kept) cells.wake(i, j);
}

void SurfaceWater::raise(GroundCells& cells, int i, int j, std::int32_t drops) {
    sourced_ += drops - cells.drops[cells.at(i, j)];
    set(cells, i, j, drops);
}

void SurfaceWater::book_edges(const GroundCells& cells, int x, int y) {
    const bool west = !cells.tile(x - 1, y).loaded;
    const bool east = !cells.tile(x + 1, y).loaded;
    const bool north = !cells.tile(x, y - 1).loaded;
    const bool south = !cells.tile(x, y + 1).loaded;
    if (!west && !east && !north && !south) return;
    const auto book = [&](float want, float share) {
        outflow_ += std::abs(static_cast<std::int32_t>(want * share));
    };
    const int i = x * kTile;
    const int j = y * kTile;
    const float* above = wants_.row(j - 1).south;
    const Wants::Row first = wants_.row(j);
    const Wants::Row last = wants_.row(j + kTile - 1);
    for (int k = 0; k < kTile; ++k) {
        const Wants::Row row = wants_.row(j + k);
        if (west) book(row.east[i - 1], row.share[i]);
        if (east) book(row.east[i + kTile - 1], row.share[i + kTile - 1]);
        if (north) book(above[i + k], first.share[i + k]);
        if (south) book(last.south[i + k], last.share[i + k]);
    }
}

// A tile owns the faces on its east and south sides.
void SurfaceWater::push_row(GroundCells& cells, int y, double seconds) {
    const int across = cells.across;
    const auto pushed = [&](int x, int /*y*/) {
        return cells.tile(x, y).awake || (x + 1 < across && cells.tile(x + 1, y).awake) ||
               cells.tile(x, y + 1).awake;
    };
    wanting_.resize(static_cast<std::size_t>(across + 1) * Wants::kTileRows);
    for (int x = -1; x < across; ++x) {
        std::uint8_t& wanting = wanting_[(y + 1) % Wants::kTileRows * (across + 1) + x + 1];
        if (std::exchange(wanting, pushed(x, y) ? 1 : 0) == 0 || wanting != 0) continue;
        for (int j = y * kTile; j < (y + 1) * kTile; ++j) {
            for (float* row : {wants_.row(j).east, wants_.row(j).south})
                std::fill_n(row + x * kTile, kTile, 0.0F);
        }
    }
    for_runs(-1, across, y, pushed,
             [&](TileRun run) { push_faces(simd_, cells, wants_, run, static_cast<float>(seconds)); });
    dam_inlets(cells, wants_, y);
}

// The three parts follow one another down the window, a row of tiles apart, while it is still in the cache.
void SurfaceWater::step(GroundCells& cells, double seconds) {
    const auto add = [&](int i, int j, std::int64_t drops) {
        set(cells, i, j, cells.drops[cells.at(i, j)] + drops);
    };
    for_sources(cells, seconds, add, [&](int i, int j, std::int64_t wanted) {
        const std::int64_t taken = std::min<std::int64_t>(wanted, cells.drops[cells.at(i, j)]);
        add(i, j, -taken);
        sunk_ += taken;
    });

    const int across = cells.across;
    const auto moved = [&](int x, int y) { return chosen_[cells.slot(x, y)] != 0; };
    chosen_.assign(cells.tiles.size(), 0);
    ++cells.revision;
    for (int y = -1; y <= across; ++y) {
        if (y < across) push_row(cells, y, seconds);
        if (y >= 0 && y < across) {
            for (int x = 0; x < across; ++x) {
                chosen_[cells.slot(x, y)] = static_cast<std::uint8_t>(
                    cells.tile(x, y).loaded &&
                    (cells.tile(x, y).awake || cells.tile(x - 1, y).awake || cells.tile(x, y - 1).awake));
            }
            for_runs(0, across, y, moved, [&](TileRun run) { share_out(simd_, cells, wants_, run); });
        }
        if (y <= 0) continue;
        for_runs(0, across, y - 1, moved, [&](TileRun run) {
            move_water(simd_, cells, wants_, run);
            for (int x = run.first; x < run.end; ++x) book_edges(cells, x, run.y);
        });
    }
    cells.for_loaded_tiles([&](int x, int y) {
        if (!moved(x, y)) return;
        GroundTile& tile = cells.tile(x, y);
        tile.awake |= tile.deepest > kFilmDrops;
        tile.marked = true;
        tile.revision = cells.revision;
        if (tile.deepest <= kMostDrops) return;
        for (int k = 0; k < kTile * kTile; ++k) add(x * kTile + k % kTile, y * kTile + k / kTile, 0);
    });
}

void SurfaceWater::flow(GroundCells& cells, double seconds, int most_steps) {
    int awake = 1;
    std::int32_t deepest = 0;
    for (const GroundTile& tile : cells.tiles) {
        awake += tile.awake ? 1 : 0;
        deepest = std::max(deepest, tile.deepest);
    }
    const double wave_steps = seconds * std::sqrt(9.81 * deepest / kDropsPerM) / (0.45 * GroundMaps::kCellM);
    const int steps =
        std::max(static_cast<int>(std::ceil(seconds / kLongestStepS)),
                 std::min({static_cast<int>(std::ceil(wave_steps)), most_steps, kTileSteps / awake}));
    for (int k = 0; k < steps; ++k) step(cells, seconds / steps);
}

std::int32_t* SurfaceWater::thirst(const GroundCells& cells) {
    thirst_.resize(cells.size);
    return thirst_.data();
}

// Lowers the pond that cell (i, j) lies in, but not below that cell's bed.
std::int64_t SurfaceWater::drain_pond(GroundCells& cells, int i, int j, std::int64_t wanted) {
    constexpr int kRounds = 8;
    const auto level_m = [&](int x, int y) {
        return cells.bed_m[cells.at(x, y)] + cells.drops[cells.at(x, y)] / kDropsPerM;
    };
    std::int64_t taken = 0;
    for (int round = 0; round < kRounds && taken < wanted && cells.drops[cells.at(i, j)] > kFilmDrops;
         ++round) {
        std::vector<std::array<int, 2>> pond{{i, j}};
        std::vector<bool> seen(cells.size);
        seen[cells.at(i, j)] = true;
        for (std::size_t k = 0; k < pond.size(); ++k) {
            const auto [x, y] = pond[k];
            for (const auto& [u, v] : {std::array{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
                if (!cells.has(u, v) || seen[cells.at(u, v)] || cells.drops[cells.at(u, v)] <= kFilmDrops ||
                    std::abs(level_m(u, v) - level_m(i, j)) > 0.02)
                    continue;
                seen[cells.at(u, v)] = true;
                pond.push_back({u, v});
            }
        }
        const std::int64_t fall =
            std::min<std::int64_t>((wanted - taken - 1) / std::ssize(pond) + 1, cells.drops[cells.at(i, j)]);
        for (const auto& [x, y] : pond) {
            const std::int64_t has = cells.drops[cells.at(x, y)];
            const std::int64_t given = std::min({has, fall, wanted - taken});
            set(cells, x, y, has - given);
            taken += given;
        }
    }
    return taken;
}

void SurfaceWater::route(GroundCells& cells, double seconds) {
    struct Drain {
        int i;
        int j;
        std::int64_t wanted;
        /// How much of that the route may take, as thirst.
        std::int32_t offered;
    };
    std::vector<Drain> drains;
    std::vector<std::pair<std::ptrdiff_t, std::int64_t>> gains;
    for_sources(
        cells, seconds, [&](int i, int j, std::int64_t drops) { gains.emplace_back(cells.at(i, j), drops); },
        [&](int i, int j, std::int64_t drops) {
            drains.push_back({i, j, drops, 0});
        });
    if (gains.empty() &&
        std::ranges::none_of(cells.tiles, [](const GroundTile& tile) { return tile.deepest > kFilmDrops; }))
        return;

    routed_.assign(cells.drops.data(), cells.drops.data() + cells.size);
    for (const auto& [cell, drops] : gains) routed_[cell] += drops;
    thirst_before_ = thirst_;
    for (Drain& drain : drains) {
        std::int32_t& thirst = thirst_[cells.at(drain.i, drain.j)];
        drain.offered = static_cast<std::int32_t>(
            std::min<std::int64_t>(drain.wanted, std::numeric_limits<std::int32_t>::max() - thirst));
        thirst += drain.offered;
    }
    outflow_ += drainage_.route(cells, seconds, routed_.data(), thirst_.data());
    // The soil drinks first.
    for (Drain& drain : drains) {
        std::int32_t& thirst = thirst_[cells.at(drain.i, drain.j)];
        const std::int32_t unmet = std::min(thirst, drain.offered);
        thirst -= unmet;
        drain.wanted -= drain.offered - unmet;
        sunk_ += drain.offered - unmet;
    }
    ++cells.revision;
    cells.for_loaded_tiles([&](int x, int y) {
        GroundTile& tile = cells.tile(x, y);
        std::int32_t deepest = 0;
        std::int64_t soaked = 0;
        std::int64_t lost = 0;
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) {
            const auto kept = static_cast<std::int32_t>(std::min<std::int64_t>(routed_[cell], kMostDrops));
            const std::int32_t drunk = thirst_before_[cell] - thirst_[cell];
            lost += routed_[cell] - kept;
            soaked += drunk;
            deepest = std::max(deepest, kept);
            cells.drops[cell] = kept;
            cells.soil[cell] += drunk;
        });
        outflow_ += lost;
        weather_.infiltration += soaked;
        if (deepest > 0 || tile.deepest > 0) tile = {true, true, true, deepest, cells.revision};
    });
    for (const Drain& drain : drains) sunk_ += drain_pond(cells, drain.i, drain.j, drain.wanted);

    // A little flow with no sources gives the water its speeds.
    std::vector<Source> sources = std::exchange(sources_, {});
    const double runoff_mm = std::exchange(runoff_mm_, 0);
    for (int k = 0; k < 2; ++k) step(cells, 0.5);
    sources_ = std::move(sources);
    runoff_mm_ = runoff_mm;
}

void SurfaceWater::book(const GroundCells& cells, const TileTotals& totals) {
    weather_.rain += totals.rain;
    weather_.melt += totals.melt;
    weather_.infiltration += totals.infiltration;
    weather_.evaporation += totals.evaporation;
    outflow_ += totals.to_sea;
    const auto spare =
        static_cast<double>(totals.rain + totals.melt - totals.infiltration - totals.evaporation);
    runoff_mm_ += std::max(0.0, spare) * 1000 / kDropsPerM / math::square(cells.side);
}

WaterLedger SurfaceWater::ledger() const {
    const auto m3 = [](std::int64_t drops) { return static_cast<double>(drops) * kM3PerDrop; };
    return {m3(weather_.rain), m3(weather_.melt),        m3(sourced_), m3(inflow_),
            m3(sunk_),         m3(weather_.evaporation), m3(outflow_), m3(weather_.infiltration)};
}

std::uint32_t SurfaceWater::add_source(Vec2 place, double m3_s) {
    if (!possible(place, m3_s))
        throw InputError(
            "a source needs a finite place, and a flow from -10 000 to 10 000 cubic metres a second.");
    sources_.push_back({next_id(last_id_), place, m3_s});
    return last_id_;
}

bool SurfaceWater::remove_source(std::uint32_t id) {
    return std::erase_if(sources_, [&](const Source& source) { return source.id == id; }) > 0;
}

void SurfaceWater::keep(Keeper& keeper) {
    keeper(sources_, last_id_, runoff_mm_);
    keeper.require(runoff_mm_ >= 0);
    for (std::int64_t* total : {&weather_.rain, &weather_.melt, &weather_.infiltration, &weather_.evaporation,
                                &sourced_, &inflow_, &sunk_, &outflow_}) {
        keeper(*total);
        keeper.require(*total >= 0 && *total < std::int64_t{1} << 62);
    }
    for (const Source& source : sources_)
        keeper.require(possible(source.place, source.m3_s) && source.owed >= 0 && source.owed <= 1);
}

}  // namespace thalweg::environment
