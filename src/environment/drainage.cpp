#include "environment/drainage.hpp"

#include <bit>

namespace thalweg::environment {
namespace {

constexpr int kOutside = 0;
constexpr int kUnseen = -1;
/// Level ground still drains, as if it had this slope.
constexpr float kLeastSlope = 1e-4F;
/// This many passes of `spread_floods` level a flood across about so many cells.
constexpr int kSpreadPasses = 12;
constexpr float kSpreadCells = 9;

/// The loaded cells, lowest first, and in the order of their tiles where they are level. A radix sort.
std::vector<int> by_height(const GroundCells& cells) {
    constexpr int kBits = 11;
    std::vector<std::uint64_t> keys;
    keys.reserve(static_cast<std::size_t>(cells.side) * cells.side);
    cells.for_loaded_tiles([&](int x, int y) {
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) {
            const auto bits = std::bit_cast<std::uint32_t>(cells.bed_m[cell]);
            const std::uint32_t rank = bits >> 31U != 0 ? ~bits : bits | 1U << 31U;
            keys.push_back(std::uint64_t{rank} << 32U | static_cast<std::uint64_t>(cell));
        });
    });
    std::vector<std::uint64_t> sorted(keys.size());
    for (int shift = 32; shift < 64; shift += kBits) {
        const auto digit = [&](std::uint64_t key) { return key >> shift & ((1U << kBits) - 1); };
        std::array<int, (1 << kBits) + 1> starts{};
        for (const std::uint64_t key : keys) ++starts[digit(key) + 1];
        for (std::size_t k = 1; k < starts.size(); ++k) starts[k] += starts[k - 1];
        for (const std::uint64_t key : keys) sorted[starts[digit(key)]++] = key;
        keys.swap(sorted);
    }
    std::vector<int> order(keys.size());
    for (std::size_t k = 0; k < keys.size(); ++k) order[k] = static_cast<int>(keys[k] & 0xffffffffU);
    return order;
}

float rough_power(float x, double power) {
    const auto scaled = static_cast<std::int32_t>(std::bit_cast<std::int32_t>(x) * power);
    return std::bit_cast<float>(scaled + rough_power_bias(power));
}

}  // namespace

/// Raises a level through the terrain, cell by cell, and notes how the flooded parts join.
struct Drainage::Survey {
    Drainage& drainage;
    const GroundCells& cells;
    std::vector<Basin>& basins = drainage.basins_;
    std::vector<int>& basin_of = drainage.basin_of_;
    /// Of each cell: the pit that it drains to.
    std::vector<int> pit_of;
    /// Of each basin: one that it has become part of, and its highest step.
    std::vector<int> joined{kOutside};
    std::vector<int> highest{-1};
    /// Lowest first, each with the next lower step of its basin.
    std::vector<Step> steps;
    std::vector<int> lower;
    /// Steps that drain freely, each followed by minus the basins that spill over it.
    std::vector<int> events;

    int top_of(int basin) {
        while (joined[basin] != basin) basin = joined[basin] = joined[joined[basin]];
        return basin;
    }

    int add_basin() {
        const auto added = static_cast<int>(basins.size());
        basins.emplace_back();
        joined.push_back(added);
        highest.push_back(-1);
        return added;
    }

    void close(int basin, std::int64_t level, int into) {
        basins[basin].capacity = basins[basin].cells * level - basins[basin].bed_sum;
        joined[basin] = into;
    }

    void add(int cell) {
        const auto stride = static_cast<int>(cells.stride);
        const std::array<int, 4> next{cell - 1, cell + 1, cell - stride, cell + stride};
        const bool sea = cells.soak[cell] == GroundCells::kSea;
        std::array<int, 4> tops{};
        bool free = sea;
        for (int k = 0; k < 4; ++k) {
            tops[k] = basin_of[next[k]] == kUnseen ? kUnseen : top_of(basin_of[next[k]]);
            free |= tops[k] == kOutside;
        }
        std::array<float, 4> slopes{};
        for (int k = 0; k < 4; ++k) {
            if (sea || tops[k] == kUnseen || (free && tops[k] != kOutside)) continue;
            slopes[k] = std::clamp((cells.bed_m[cell] - cells.bed_m[next[k]]) / 4, kLeastSlope, 4.0F);
        }
        const float along_x = std::sqrt(std::max(slopes[0], slopes[1]));
        const float along_y = std::sqrt(std::max(slopes[2], slopes[3]));
        const auto way = [](float back, float forth) {
            return static_cast<std::int8_t>(forth > back ? 1 : back > 0 ? -1 : 0);
        };
        const auto index = static_cast<int>(steps.size());
        steps.push_back({cell, along_y > 0 ? along_x / (along_x + along_y) : 1, along_x + along_y,
                         way(slopes[0], slopes[1]), way(slopes[2], slopes[3])});
        lower.push_back(-1);

        const std::int64_t level = drainage.bed_of(cells, cell);
        if (free) {
            basin_of[cell] = kOutside;
            events.push_back(index);
            for (const int top : tops) {
                if (top <= kOutside || top_of(top) == kOutside) continue;
                close(top, level, kOutside);
                events.push_back(-top);
            }
            return;
        }
        const auto steepest = std::ranges::max_element(slopes) - slopes.begin();
        int basin = tops[steepest] == kUnseen ? add_basin() : tops[steepest];
        pit_of[cell] = tops[steepest] == kUnseen ? basin : pit_of[next[steepest]];
        if (tops[steepest] == kUnseen) basins[basin].pit = cell;
        steps.back().pit = basins[pit_of[cell]].pit;
        for (int k = 0; k < 4; ++k) {
            if (tops[k] == kUnseen || top_of(tops[k]) == basin) continue;
            const int both = add_basin();
            basins[both].children = {basin, tops[k]};
            basins[both].entries = {pit_of[cell], pit_of[next[k]]};
            for (const int child : basins[both].children) {
                close(child, level, both);
                basins[child].parent = both;
                basins[both].cells += basins[child].cells;
                basins[both].bed_sum += basins[child].bed_sum;
            }
            basin = both;
        }
        basin_of[cell] = basin;
        ++basins[basin].cells;
        basins[basin].bed_sum += level;
        lower[index] = std::exchange(highest[basin], index);
    }

    void list_hollow(int top, int outlet) {
        std::vector<int>& order = drainage.basin_order_;
        const auto first = static_cast<int>(order.size());
        order.push_back(top);
        for (std::size_t k = first; k < order.size(); ++k) {
            Basin& basin = basins[order[k]];
            basin.first = static_cast<int>(drainage.steps_.size());
            for (int step = highest[order[k]]; step >= 0; step = lower[step])
                drainage.steps_.push_back(steps[step]);
            basin.end = static_cast<int>(drainage.steps_.size());
            if (basin.children[0] >= 0)
                order.insert(order.end(), basin.children.begin(), basin.children.end());
        }
        drainage.hollows_.push_back(
            {first, static_cast<int>(order.size()), static_cast<int>(drainage.steps_.size()), outlet});
    }

    void list() {
        for (int basin = 1; basin < std::ssize(basins); ++basin) {
            if (joined[basin] == basin) list_hollow(basin, -1);
        }
        for (std::ptrdiff_t k = std::ssize(events) - 1; k >= 0; --k) {
            if (events[k] >= 0) {
                drainage.steps_.push_back(steps[events[k]]);
                continue;
            }
            std::ptrdiff_t pass = k;
            while (events[pass] < 0) --pass;
            list_hollow(-events[k], steps[events[pass]].cell);
        }
    }
};

std::int64_t Drainage::bed_of(const GroundCells& cells, int cell) const {
    return static_cast<std::int64_t>((cells.bed_m[cell] - lowest_m_) * kDropsPerM);
}

void Drainage::survey(const GroundCells& cells) {
    const std::vector<int> order = by_height(cells);
    lowest_m_ = order.empty() ? 0 : cells.bed_m[order.front()];
    steps_.clear();
    hollows_.clear();
    basin_order_.clear();
    basins_.assign(1, {});
    basin_of_.assign(cells.size, cells.open_edges ? kOutside : kUnseen);
    for (const int cell : order) basin_of_[cell] = kUnseen;

    Survey survey{*this, cells};
    survey.pit_of.resize(cells.size);
    survey.steps.reserve(order.size());
    survey.lower.reserve(order.size());
    for (const int cell : order) survey.add(cell);
    survey.list();

    river_faces_.clear();
    cells.for_loaded_tiles([&](int x, int y) {
        const auto in_river = [&](std::ptrdiff_t cell) {
            return cells.own_depth_m[cell] > 0 && cells.own[cell].river_cells > 0;
        };
        cells.for_cells_of(x, y, [&](std::ptrdiff_t cell) {
            for (const std::ptrdiff_t next : {cell + 1, cell + cells.stride}) {
                if (in_river(cell) && in_river(next))
                    river_faces_.push_back({static_cast<int>(cell), static_cast<int>(next)});
            }
        });
    });
    surveyed_ = cells.terrain_revision;
}

void Drainage::find_level(const GroundCells& cells, Basin& basin) const {
    std::int64_t count = 0;
    std::int64_t bed_sum = 0;
    for (const int child : basin.children) {
        if (child < 0) continue;
        count += basins_[child].cells;
        bed_sum += basins_[child].bed_sum;
    }
    for (int step = basin.end - 1; step >= basin.first; --step) {
        const std::int64_t bed = bed_of(cells, steps_[step].cell);
        if (count > 0 && count * bed - bed_sum >= basin.held) break;
        ++count;
        bed_sum += bed;
    }
    basin.level = (basin.held + bed_sum) / count;
    basin.odd = (basin.held + bed_sum) % count;
}

std::int64_t Drainage::fill(GroundCells& cells, const Hollow& hollow, std::int64_t* water) {
    for (int k = hollow.end - 1; k > hollow.first; --k)
        basins_[basins_[basin_order_[k]].parent].held += basins_[basin_order_[k]].held;
    Basin& top = basins_[basin_order_[hollow.first]];
    if (top.held == 0) return 0;
    const std::int64_t spilt = std::max<std::int64_t>(top.held - top.capacity, 0);
    top.held -= spilt;

    for (int k = hollow.first; k < hollow.end; ++k) {
        const int index = basin_order_[k];
        Basin& basin = basins_[index];
        basin.lake = basin.parent < 0 ? -1 : basins_[basin.parent].lake;
        const auto [one, other] = basin.children;
        if (basin.lake < 0 && (one < 0 || basin.held >= basins_[one].capacity + basins_[other].capacity)) {
            basin.lake = index;
            find_level(cells, basin);
        }
        if (basin.lake >= 0) {
            Basin& lake = basins_[basin.lake];
            for (int step = basin.end - 1; step >= basin.first; --step) {
                const std::int64_t depth = lake.level - bed_of(cells, steps_[step].cell);
                if (depth < 0) break;
                const int odd = lake.odd > 0 ? 1 : 0;
                lake.odd -= odd;
                const int cell = steps_[step].cell;
                water[cell] += depth + odd;
                cells.speed_x[cell] = cells.speed_x[cell - 1] = 0;
                cells.speed_y[cell] = cells.speed_y[cell - cells.stride] = 0;
            }
            continue;
        }
        // The two are not both full, but one may overflow into the other.
        for (int side = 0; side < 2; ++side) {
            Basin& child = basins_[basin.children[side]];
            const std::int64_t over = child.held - child.capacity;
            if (over <= 0) continue;
            child.held -= over;
            for (int into = basin.entries[1 - side]; into != index; into = basins_[into].parent)
                basins_[into].held += over;
        }
    }
    return spilt;
}

// The steepest way down gathers a flood into one line of cells, but it lies over the river's whole width.
void Drainage::spread_floods(GroundCells& cells, std::int64_t* water) const {
    for (const auto& [cell, next] : river_faces_) {
        const OwnWater own = cells.own[cell];
        // In a level pool a speed counts beside the current, and not in place of it.
        (next == cell + 1 ? cells.speed_x : cells.speed_y)[cell] =
            cells.bed_m[cell] == cells.bed_m[next]
                ? 0
                : OwnWater::kSpeedStep * static_cast<float>(next == cell + 1 ? own.current_x : own.current_y);
    }
    const auto share = [&](const std::array<int, 2>& face) {
        const std::int64_t moved = (water[face[0]] - water[face[1]]) * 3 / 8;
        water[face[0]] -= moved;
        water[face[1]] += moved;
    };
    for (int pass = 0; pass < kSpreadPasses; pass += 2) {
        std::for_each(river_faces_.begin(), river_faces_.end(), share);
        std::for_each(river_faces_.rbegin(), river_faces_.rend(), share);
    }
}

std::int64_t Drainage::route(GroundCells& cells, double seconds, std::int64_t* water, std::int32_t* thirst) {
    if (surveyed_ != cells.terrain_revision) survey(cells);
    for (Basin& basin : basins_) basin.held = 0;
    const auto cells_per_m_s = static_cast<float>(seconds / GroundMaps::kCellM);
    constexpr auto kMetres = static_cast<float>(1 / kDropsPerM);

    // What stays of `given`, by a backward Euler step of the kinematic wave.
    const auto staying = [&](const Step& step, std::int64_t given) -> std::int64_t {
        const int cell = step.cell;
        if (step.steepness == 0) return 0;
        // Under a pond, all belongs to the pond.
        if (step.pit >= 0 &&
            cells.drops[step.pit] > bed_of(cells, cell) - bed_of(cells, step.pit) + kFilmDrops)
            return 0;
        if (cells.own_depth_m[cell] > 0) {
            const OwnWater own = cells.own[cell];
            if (own.river_cells == 0) return 0;
            const float speed =
                std::max(0.3F, OwnWater::kSpeedStep * math::hypot<float>(own.current_x, own.current_y));
            const float wider = std::max(1.0F, static_cast<float>(own.river_cells) / kSpreadCells);
            return static_cast<std::int64_t>(static_cast<double>(given) /
                                             (1 + cells_per_m_s * speed * wider));
        }
        if (given <= kFilmDrops) return given;
        const float given_m = static_cast<float>(given - kFilmDrops) * kMetres;
        const float steady_m = rough_power(given_m * kManningN / (cells_per_m_s * step.steepness), 0.6);
        return std::min(given, kFilmDrops + static_cast<std::int64_t>(given_m * steady_m /
                                                                      (given_m + steady_m) * kDropsPerM));
    };

    std::int64_t gone = 0;
    auto hollow = hollows_.begin();
    for (int k = 0; k < std::ssize(steps_); ++k) {
        const Step& step = steps_[k];
        if (std::int64_t given = water[step.cell]; given > 0) {
            const auto drunk = static_cast<std::int32_t>(std::min<std::int64_t>(given, thirst[step.cell]));
            thirst[step.cell] -= drunk;
            given -= drunk;
            water[step.cell] = staying(step, given);
            given -= water[step.cell];
            if (step.steepness == 0) {
                (basin_of_[step.cell] == kOutside ? gone : basins_[basin_of_[step.cell]].held) += given;
            } else if (given > 0) {
                const auto along_x =
                    step.to_y == 0 ? given
                                   : static_cast<std::int64_t>(static_cast<double>(given) * step.share_x);
                const auto give = [&](std::ptrdiff_t to, std::int64_t drops) {
                    (cells.bed_m[to] == -GroundCells::kAbsentM ? gone : water[to]) += drops;
                };
                give(step.cell + step.to_x, along_x);
                give(step.cell + step.to_y * cells.stride, given - along_x);
            }
        }
        for (; hollow != hollows_.end() && hollow->steps == k + 1; ++hollow) {
            if (const std::int64_t spilt = fill(cells, *hollow, water); spilt > 0)
                water[hollow->outlet] += spilt;
        }
    }
    spread_floods(cells, water);
    return gone;
}

}  // namespace thalweg::environment
