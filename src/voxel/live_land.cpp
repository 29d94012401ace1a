#include "voxel/live_land.hpp"

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/hash.hpp"
#include "voxel/erode.hpp"

namespace thalweg::voxel {
namespace {

constexpr double kHeavyRainMmH = 10;
/// Off each face of a natural edit, in a beat of heavy rain at strength 1. It shows in steps.
constexpr double kWearM = 4e-4;
constexpr double kWearStepM = 0.125;
/// A protected edit keeps the ground for this far round it, which takes in every voxel that it touches.
constexpr double kKeepsM = 1;

void check(double value, double most, const char* what) {
    if (!(value >= 0 && value <= most))
        throw InputError(std::string(what) + " must be from 0 to " + std::to_string(floor_int(most)) + ".");
}

/// Part of a natural edit. The water sees it in its square's grains, but it is drawn as the edit's own shape,
/// so it is `hidden` from the difference until the edit wears into the land.
struct Lift {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t grains = 0;
    std::int32_t hidden = 0;

    void keep(Keeper& keeper) { keeper(x, y, grains, hidden); }
};

struct Logged {
    Edit edit;
    /// The beats that had started when it was made.
    std::uint64_t beat = 0;
    bool natural = false;
    double wear_m = 0;
    std::vector<Lift> lifts;

    double worn_m() const { return std::floor(wear_m / kWearStepM) * kWearStepM; }
    void keep(Keeper& keeper) {
        keeper(edit.action, edit.form, edit.policy, edit.material, edit.centre_m, edit.radius_m, edit.half_m,
               edit.yaw_deg, edit.grace_beats, beat, natural, wear_m, lifts);
        keeper.require(fault_of(edit) == nullptr && wear_m >= 0);
    }
};

/// A landmass that the host named.
struct Named {
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::uint64_t beat = 0;

    void keep(Keeper& keeper) { keeper(x, y, beat); }
};

/// The mean change that an edit makes to the top of the land over a square.
double lift_m(const Solid& solid, const Ground& ground, Vec2 middle_m) {
    constexpr int kAlong = 8;
    constexpr double kStepM = 0.25;
    const double way = solid.edit.action == Action::dig ? -1 : 1;
    double sum_m = 0;
    for_each_in({0, 0, kAlong, kAlong}, [&](int i, int j) {
        Point3 place{middle_m.x + i - 3.5, middle_m.y + j - 3.5, solid.edit.centre_m.z};
        if (!solid.touches(place, place)) return;
        const double land_m = ground.height_m(place.flat());
        place.z = land_m + way * kStepM / 2;
        while (solid.holds(place)) place.z += way * std::max(kStepM, -solid.distance_m(place));
        sum_m += place.z - land_m - way * kStepM / 2;
    });
    return sum_m / (kAlong * kAlong);
}

/// Keeps the squares of a plane, without its halo. Each byte of theirs has a list of its own, which deflates
/// better, and a plane of zeros has none.
template <class T>
void keep_plane(Keeper& keeper, Tile::Plane<T>& plane, int width, T least, T most) {
    const auto count = static_cast<std::size_t>(width) * kTileSide;
    std::vector<std::uint8_t> bytes(keeper.restoring() ? 0 : 4 * count);
    const auto for_each_square = [&](const auto& visit) {
        for (int j = 0; j < kTileSide; ++j) {
            for (int i = 0; i < width; ++i) visit(plane[Tile::at(i, j)], &bytes[j * width + i]);
        }
    };
    if (!keeper.restoring()) {
        std::uint32_t any = 0;
        for_each_square([&](T value, std::uint8_t* first) {
            std::uint32_t bits = 0;
            std::memcpy(&bits, &value, 4);
            any |= bits;
            for (std::size_t k = 0; k < 4; ++k) first[k * count] = static_cast<std::uint8_t>(bits >> 8 * k);
        });
        if (any == 0) bytes.clear();
    }
    keeper(bytes);
    if (!keeper.restoring() || bytes.empty()) return;
    keeper.require(bytes.size() == 4 * count);
    bool sound = true;
    for_each_square([&](T& value, const std::uint8_t* first) {
        std::uint32_t bits = 0;
        for (std::size_t k = 0; k < 4; ++k) bits |= std::uint32_t{first[k * count]} << 8 * k;
        std::memcpy(&value, &bits, 4);
        sound &= value >= least && value <= most;
    });
    keeper.require(sound);
}

/// All that a beat reads and writes.
struct Land {
    Tiles tiles;
    double strength = 1;
    bool covers_all = false;
    std::uint64_t beats = 0;
    std::int64_t gone = 0;
    std::int64_t placed = 0;
    std::vector<Named> named;
    std::vector<Logged> log;

    void hold(const Edit& edit) const {
        const Solid solid(edit);
        const Squares& squares = tiles.squares();
        const Vec2 keeps{kKeepsM, kKeepsM};
        const auto raise = [&](std::int32_t flag) {
            return [this, flag](int x, int y) {
                const Tiles::Square square = tiles.square(x, y);
                if (square.tile == nullptr) return;
                square.tile->traits[square.index] |= flag;
                if (flag == trait::kWall) square.tile->pond_m[square.index] = kWallM;
            };
        };
        // The ground at a place depends on its square's neighbours too.
        for_each_in(squares.under(solid.least_m().flat() - keeps, solid.most_m().flat() + keeps, 1),
                    raise(trait::kHeld));
        for_each_in(squares.under(solid.least_m().flat(), solid.most_m().flat(), 0), [&](int x, int y) {
            // Water does not go round a tunnel under it, or a bridge over it.
            const Tiles::Square square = tiles.square(x, y);
            if (square.tile == nullptr) return;
            const Vec2 middle_m = squares.middle_m(x, y);
            const float land_m = square.tile->base_m[square.index] +
                                 static_cast<float>(square.tile->grains[square.index]) * kGrainM;
            if (solid.distance_m({middle_m.x, middle_m.y, land_m}) < 0.6 * kSquareM)
                raise(trait::kWall)(x, y);
        });
    }

    /// The flags are a function of the log and of ground that they keep from moving, so they are not saved.
    void hold_anew() const {
        for (const auto& [key, tile] : tiles.all()) {
            for (int at = 0; at < kPlaneSize; ++at) {
                if ((tile->traits[at] & trait::kWall) != 0) tile->pond_m[at] = 0;
                tile->traits[at] &= ~(trait::kHeld | trait::kWall);
            }
        }
        for (const Logged& entry : log) {
            if (!entry.natural && entry.beat < beats) hold(entry.edit);
        }
    }

    std::vector<Lift> measure(const Edit& edit, const Ground& ground) const {
        const Solid solid(edit);
        std::vector<Lift> lifts;
        for_each_in(tiles.squares().under(solid.least_m().flat(), solid.most_m().flat(), 0), [&](int x,
                                                                                                 int y) {
            if (!tiles.square(x, y).is(trait::kLive)) return;
            const auto grains =
                static_cast<std::int32_t>(lift_m(solid, ground, tiles.squares().middle_m(x, y)) / kGrainM);
            if (grains != 0) lifts.push_back({tiles.squares().wrapped(x), y, grains, grains});
        });
        return lifts;
    }

    void release(Logged& entry) {
        std::erase_if(entry.lifts, [&](const Lift& lift) {
            const Tiles::Square square = tiles.square(lift.x, lift.y);
            std::int32_t& grains = square.tile->grains[square.index];
            if (square.is(trait::kHeld) || std::abs(grains + lift.grains) > kMostGrains / 2) return true;
            grains += lift.grains;
            placed += lift.grains;
            return false;
        });
    }

    /// Brings the log up to the beat that starts. Only measuring can throw, and it comes first.
    void start_beat(const Ground& ground) {
        std::vector<std::pair<Logged*, std::vector<Lift>>> due;
        bool was_held = false;
        for (Logged& entry : log) {
            const Edit& edit = entry.edit;
            const std::uint64_t grace = edit.policy == Policy::natural ? 0 : edit.grace_beats;
            if (entry.natural || edit.policy == Policy::protect || beats - entry.beat < grace) continue;
            due.emplace_back(&entry, measure(edit, ground));
            was_held |= entry.beat < beats;
        }
        for (auto& [entry, lifts] : due) {
            entry->natural = true;
            entry->lifts = std::move(lifts);
        }
        if (was_held) hold_anew();
        for (const Logged& entry : log) {
            if (!entry.natural && entry.beat == beats) hold(entry.edit);
        }
        for (const auto& entry : due) release(*entry.first);
        ++beats;
    }

    /// Returns whether any edit shows it.
    bool wear(double by_m) {
        bool shows = false;
        for (Logged& entry : log) {
            if (!entry.natural) continue;
            const double thickness_m = Solid(entry.edit).thickness_m();
            const double before_m = entry.worn_m();
            if (before_m < thickness_m) entry.wear_m += by_m;
            shows |= entry.worn_m() != before_m;
            const double left = std::max(0.0, 1 - entry.worn_m() / thickness_m);
            for (Lift& lift : entry.lifts) {
                const auto hidden = static_cast<std::int32_t>(lift.grains * left * left * left);
                if (hidden == lift.hidden) continue;
                const Tiles::Square square = tiles.square(lift.x, lift.y);
                if (square.is(trait::kHeld)) continue;
                lift.hidden = hidden;
                square.tile->changed = true;
            }
            if (left == 0) std::erase_if(entry.lifts, [](const Lift& lift) { return lift.hidden == 0; });
        }
        return shows;
    }

    std::shared_ptr<const Difference> difference_after(const Difference& last) const {
        const auto next = std::make_shared<Difference>(last);
        const bool grown = last.tiles.size() != tiles.all().size();
        if (grown) {
            const auto index = std::make_shared<Difference::Index>();
            for (const auto& entry : tiles.all()) index->emplace(entry.first, index->size());
            next->index = index;
            next->tiles.assign(index->size(), nullptr);
        }
        std::vector<Difference::Tile*> fresh(next->tiles.size());
        std::size_t slot = 0;
        for (const auto& [key, tile] : tiles.all()) {
            if (std::exchange(tile->changed, false) || grown) {
                const auto copy = std::make_shared<Difference::Tile>();
                for (int j = 0; j < kTileSide; ++j)
                    std::copy_n(&tile->grains[Tile::at(0, j)], tile->width, &(*copy)[j * kTileSide]);
                fresh[slot] = copy.get();
                next->tiles[slot] = copy;
            }
            ++slot;
        }
        for (const Logged& entry : log) {
            for (const Lift& lift : entry.lifts) {
                Difference::Tile* copy =
                    fresh[next->index->at(key_of(lift.x / kTileSide, lift.y / kTileSide))];
                if (copy != nullptr)
                    (*copy)[lift.y % kTileSide * kTileSide + lift.x % kTileSide] -= lift.hidden;
            }
        }
        bool moved = grown;
        for (slot = 0; slot < fresh.size(); ++slot) {
            if (fresh[slot] == nullptr) continue;
            if (std::ranges::all_of(*fresh[slot], std::logical_not())) next->tiles[slot].reset();
            moved |= grown || next->tiles[slot] != last.tiles[slot];
        }
        return moved ? next : nullptr;
    }

    void keep(Keeper& keeper) {
        keeper(strength, covers_all, beats, gone, placed, named, log);
        if (keeper.restoring()) {
            keeper.require(strength >= 0 && strength <= LandSettings::kMostStrength &&
                           !(covers_all && tiles.squares().wraps()));
            // With room to go on counting.
            constexpr std::int64_t kMost = std::int64_t{1} << 60U;
            keeper.require(beats < kMost && std::min(gone, placed) > -kMost &&
                           std::max(gone, placed) < kMost);
            if (covers_all) tiles.cover_all();
            for (const Named& one : named)
                keeper.require(tiles.squares().holds(one.x, one.y) && tiles.cover(one.x, one.y));
            for (const Logged& entry : log) {
                keeper.require(entry.beat <= beats);
                for (const Lift& lift : entry.lifts) {
                    keeper.require(tiles.squares().holds(lift.x, lift.y) &&
                                   tiles.square(lift.x, lift.y).tile != nullptr &&
                                   std::abs(std::int64_t{lift.grains}) <= kMostGrains &&
                                   std::abs(std::int64_t{lift.hidden}) <= kMostGrains);
                }
            }
        }
        for (const auto& [key, tile] : tiles.all()) {
            std::uint64_t saved_key = key;
            keeper(saved_key);
            keeper.require(saved_key == key);
            keep_plane(keeper, tile->grains, tile->width, -2 * kMostGrains, 2 * kMostGrains);
            keep_plane(keeper, tile->load, tile->width, 0, 7 * (kMostGrains / 2));
            keep_plane(keeper, tile->water, tile->width, 0.0F, 16 * kMostWater);
            keep_plane(keeper, tile->pond_m, tile->width, 0.0F, kWallM);
            if (keeper.restoring()) tile->wet = holds_water(*tile);
        }
        if (keeper.restoring()) hold_anew();
    }
};

}  // namespace

struct LiveLand::State {
    Simd simd;
    /// Guards `land`. It is taken before `shown_mutex`.
    std::mutex land_mutex;
    Land land;
    /// Guards the rest, and is never held for long.
    std::mutex shown_mutex;
    Ground shown;

    /// Copies the edits that were made since the last call into the log.
    Ground log_edits() {
        std::unique_lock lock(shown_mutex);
        Ground now = shown;
        lock.unlock();
        for (std::size_t k = land.log.size(); k < now.solids->size(); ++k)
            land.log.push_back({(*now.solids)[k].edit, land.beats});
        return now;
    }

    void publish(const Ground& before, bool worn) {
        std::shared_ptr<const Difference> next = land.difference_after(*before.difference);
        const std::scoped_lock lock(shown_mutex);
        if (next) shown.difference.swap(next);
        shown.beats = land.beats;
        if (!worn) return;
        const auto solids = std::make_shared<Solids>(*shown.solids);
        for (std::size_t k = 0; k < land.log.size(); ++k) (*solids)[k].worn_m = land.log[k].worn_m();
        shown.solids = solids;
    }
};

LiveLand::LiveLand(const Footing& footing, const LandSettings& settings)
    : state_(new State{settings.simd, {}, Land{Tiles(footing)}, {}, {}}) {
    set_strength(settings.strength);
    Land& land = state_->land;
    land.covers_all = settings.cover_all && !land.tiles.squares().wraps();
    if (land.covers_all) land.tiles.cover_all();
    state_->shown = {&footing, std::make_shared<Difference>(Difference{land.tiles.squares()}),
                     std::make_shared<Solids>()};
}

LiveLand::~LiveLand() = default;

bool LiveLand::cover(Vec2 place) {
    if (!(std::abs(place.x) < 1e9 && std::abs(place.y) < 1e9))
        throw InputError("A place that names a landmass must be finite.");
    const std::scoped_lock lock(state_->land_mutex);
    Land& land = state_->land;
    const int x = land.tiles.squares().wrapped(land.tiles.squares().along_x(place.x).square);
    const int y = Squares::along_y(place.y).square;
    if (const Tiles::Square square = land.tiles.square(x, y); square.is(trait::kLive))
        return square.is(trait::kLand);
    if (!land.tiles.cover(x, y)) return false;
    land.named.push_back({x, y, land.beats});
    land.hold_anew();
    return true;
}

void LiveLand::set_strength(double strength) {
    check(strength, LandSettings::kMostStrength, "The strength of erosion");
    const std::scoped_lock lock(state_->land_mutex);
    state_->land.strength = strength;
}

void LiveLand::beat(const Forces& forces) {
    check(forces.rain_mm_h, Forces::kMostRainMmH, "Rain, in millimetres an hour,");
    check(forces.waves_m, Forces::kMostWavesM, "The height of waves, in metres,");
    const std::scoped_lock lock(state_->land_mutex);
    Land& land = state_->land;
    const Ground before = state_->log_edits();
    land.start_beat(before);
    // Less than this would wet nothing.
    const double rain = forces.rain_mm_h < 0.01 ? 0 : forces.rain_mm_h / kHeavyRainMmH;
    const Beat beat{static_cast<float>(rain), static_cast<float>(forces.waves_m),
                    static_cast<float>(land.strength)};
    if (land.strength > 0) land.gone += erode(land.tiles, beat, state_->simd);
    state_->publish(before, land.wear(kWearM * land.strength * rain));
}

std::uint64_t LiveLand::edit(const Edit& edit) {
    if (const char* fault = fault_of(edit)) throw InputError(fault);
    const std::scoped_lock lock(state_->shown_mutex);
    const Solids& before = *state_->shown.solids;
    const auto solids = std::make_shared<Solids>();
    solids->reserve(before.size() + 1);
    solids->assign(before.begin(), before.end());
    solids->emplace_back(edit);
    state_->shown.solids = solids;
    return solids->size() - 1;
}

Ground LiveLand::ground() const {
    const std::scoped_lock lock(state_->shown_mutex);
    return state_->shown;
}

Ledger LiveLand::ledger() const {
    const std::scoped_lock lock(state_->land_mutex);
    const Land& land = state_->land;
    std::int64_t squares = 0;
    std::int64_t lowered = 0;
    std::int64_t raised = 0;
    std::int64_t in_water = 0;
    for (const auto& entry : land.tiles.all()) {
        const Tile& tile = *entry.second;
        for_each_in({0, 0, tile.width, kTileSide}, [&](int i, int j) {
            const int at = Tile::at(i, j);
            squares += (tile.traits[at] & trait::kLive) != 0 ? 1 : 0;
            lowered += std::max(0, -tile.grains[at]);
            raised += std::max(0, tile.grains[at]);
            in_water += tile.load[at];
        });
    }
    const auto m3 = [](std::int64_t grains) {
        return static_cast<double>(grains) * kGrainM * kSquareM * kSquareM;
    };
    return {squares,
            m3(lowered),
            m3(raised),
            m3(in_water),
            m3(land.gone),
            m3(land.placed),
            m3(raised - lowered + in_water + land.gone - land.placed)};
}

std::uint64_t LiveLand::hash() const {
    return fingerprint(save());
}

std::vector<std::uint8_t> LiveLand::save() const {
    const std::scoped_lock lock(state_->land_mutex);
    state_->log_edits();
    Keeper keeper;
    keeper.part("land", [&] { keeper(state_->land); });
    return keeper.take_bytes();
}

void LiveLand::restore(std::span<const std::uint8_t> saved) {
    Ground restored{ground().footing};
    Land land{Tiles(*restored.footing)};
    Keeper keeper(saved);
    keeper.require(keeper.part("land", [&] { keeper(land); }));
    const Difference none{land.tiles.squares()};
    restored.difference = land.difference_after(none);
    if (!restored.difference) restored.difference = std::make_shared<Difference>(none);
    const auto solids = std::make_shared<Solids>();
    for (const Logged& entry : land.log) solids->emplace_back(entry.edit).worn_m = entry.worn_m();
    restored.solids = solids;
    restored.beats = land.beats;

    const std::scoped_lock land_lock(state_->land_mutex);
    const std::scoped_lock shown_lock(state_->shown_mutex);
    std::swap(state_->land, land);
    std::swap(state_->shown, restored);
}

}  // namespace thalweg::voxel
