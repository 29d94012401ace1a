#include "detail/droplets.hpp"

#include <array>
#include <cmath>

namespace thalweg {
namespace {

constexpr double kStatedSamples = 7141.0 * 7141.0;
/// A step's length in cells. A droplet's range is its lifetime of these.
constexpr float kStep = 0.8F;
/// A droplet stands for this many that take its path.
constexpr float kCrowd = 5.0F;
/// Tallies count this many to a cell's height.
constexpr float kTallyUnits = 16384.0F;
/// Droplets start in blocks of this many samples a side, which lie on the world's grid, not the window's.
constexpr int kBlock = 4;

int range_of(const ParticleParams& params) {
    return static_cast<int>(std::ceil(static_cast<float>(params.lifetime) * kStep));
}

/// A droplet reads the corners of its cell, its cut is spread by the brush, and pits are then undone.
int round_reach(const ParticleParams& params) {
    return range_of(params) + 4;
}

/// The parameters as the inner loop wants them. Heights and loads are in cells.
struct Physics {
    float per_m, max_change, inertia, capacity, max_load, erode_rate, deposit_rate, kept, gravity;

    Physics(const ParticleParams& params, float cell_m)
        : per_m(1.0F / cell_m),
          max_change(static_cast<float>(params.max_change)),
          inertia(static_cast<float>(params.inertia)),
          capacity(static_cast<float>(params.capacity)),
          max_load(static_cast<float>(params.max_load)),
          erode_rate(static_cast<float>(params.erode_rate)),
          deposit_rate(static_cast<float>(params.deposit_rate)),
          kept(static_cast<float>(1.0 - params.evaporation)),
          gravity(static_cast<float>(params.gravity)) {}
};

/// Droplets that step together, one to a vector lane. A position is a cell and a place within it, so its
/// rounding does not depend on where the window begins.
class Swarm {
public:
    Swarm(const ParticleParams& params, const std::vector<float>& yield, Sheet& sheet)
        : physics_(params, sheet.cell_m()),
          lifetime_(params.lifetime),
          yield_(yield.data()),
          sheet_(&sheet) {}

    void add(Index cell, float x, float y) {
        lanes_.cell[count_] = static_cast<std::int32_t>(cell);
        lanes_.x[count_] = x;
        lanes_.y[count_] = y;
        if (++count_ == kLanes) run();
    }

    /// Lets the droplets added so far live out their lives.
    void run() {
        for (auto* zero : {&lanes_.heading_x, &lanes_.heading_y, &lanes_.descent, &lanes_.load})
            zero->fill(0.0F);
        lanes_.alive.fill(1.0F);
        float water = 1.0F;
        for (int step = 0; step < lifetime_; ++step, water *= physics_.kept) {
            read_ground();
            // Each lets go of its load towards the end, so that none is dropped in a heap.
            move(water * lesser(1.0F, static_cast<float>(lifetime_ - 1 - step) / 8));
            record();
        }
        count_ = 0;
    }

private:
    static constexpr int kLanes = 64;
    using Floats = std::array<float, kLanes>;
    using Ints = std::array<std::int32_t, kLanes>;

    struct alignas(64) Lanes {
        Floats x, y, heading_x, heading_y, descent, load, alive;
        Floats north_west, north_east, south_west, south_east, yield;
        Ints cell, nearest, cut, fill, visit;
    };

    void read_ground() {
        const float* height = sheet_->height_m.data();
        const Index stride = sheet_->stride();
        const float* yield = yield_;
        for (int i = 0, count = count_; i < count; ++i) {
            const float* at = height + lanes_.cell[i];
            lanes_.north_west[i] = at[0];
            lanes_.north_east[i] = at[1];
            lanes_.south_west[i] = at[stride];
            lanes_.south_east[i] = at[stride + 1];
            lanes_.yield[i] = yield[lanes_.cell[i]];
        }
    }

    void move(float water) {
        const auto stride = static_cast<std::int32_t>(sheet_->stride());
        vector_for(sheet_->simd, 0, count_, [=, p = physics_, d = &lanes_](Index i) {
            const float x = d->x[i];
            const float y = d->y[i];
            const float north = d->north_west[i] - d->north_east[i];
            const float south = d->south_west[i] - d->south_east[i];
            const float fall_x = (north + (south - north) * y) * p.per_m;
            const float fall_y = (d->north_west[i] - d->south_west[i] + (south - north) * x) * p.per_m;
            const float slope = std::sqrt(fall_x * fall_x + fall_y * fall_y);

            float heading_x = d->heading_x[i] * p.inertia * slope + fall_x * (1.0F - p.inertia);
            float heading_y = d->heading_y[i] * p.inertia * slope + fall_y * (1.0F - p.inertia);
            const float to_unit = 1.0F / std::sqrt(heading_x * heading_x + heading_y * heading_y + 1e-16F);
            heading_x *= to_unit;
            heading_y *= to_unit;
            // Along the mean of this heading and the last: the descent of one that crosses and recrosses a
            // gully is the gully's, not its banks'.
            const float along_x = 0.5F * (heading_x + d->heading_x[i]);
            const float along_y = 0.5F * (heading_y + d->heading_y[i]);
            const float fall = fall_x * along_x + fall_y * along_y;
            // It remembers the last few steps. Cutting by the slope underfoot would turn each bump to a pool.
            const float descent = greater(d->descent[i] + (fall - d->descent[i]) * 0.2F, 0.0F);

            // The sea ends a droplet, and takes its load.
            const float alive = d->yield[i] < 0.0F ? 0.0F : d->alive[i];
            const float speed = std::sqrt(1.0F + descent * p.gravity);
            const float capacity = lesser(descent * speed * p.capacity, p.max_load) * water;
            const float spare = capacity - d->load[i];
            const float cut = held(spare * p.erode_rate * d->yield[i], 0.0F, p.max_change) * alive;
            const float fill = held(-spare * p.deposit_rate, 0.0F, p.max_change) * alive;

            d->nearest[i] = d->cell[i] + (x >= 0.5F ? 1 : 0) + (y >= 0.5F ? stride : 0);
            d->cut[i] = static_cast<std::int32_t>(cut * kTallyUnits);
            d->fill[i] = static_cast<std::int32_t>(fill * kTallyUnits);
            // One that is caught in a pit goes nowhere, and is no flow.
            d->visit[i] = static_cast<std::int32_t>(alive * 16.5F * (along_x * along_x + along_y * along_y));

            const float to_x = x + heading_x * kStep * alive;
            const float to_y = y + heading_y * kStep * alive;
            const std::int32_t cells_x = static_cast<std::int32_t>(to_x + 1.0F) - 1;
            const std::int32_t cells_y = static_cast<std::int32_t>(to_y + 1.0F) - 1;
            d->cell[i] += cells_x + cells_y * stride;
            d->x[i] = to_x - static_cast<float>(cells_x);
            d->y[i] = to_y - static_cast<float>(cells_y);
            d->heading_x[i] = heading_x;
            d->heading_y[i] = heading_y;
            d->descent[i] = descent;
            d->load[i] += cut - fill;
            d->alive[i] = alive;
        });
    }

    void record() {
        std::uint32_t* cut = sheet_->tally.cut.data();
        std::uint32_t* fill = sheet_->tally.fill.data();
        std::uint32_t* visits = sheet_->tally.visits.data();
        for (int i = 0, count = count_; i < count; ++i) {
            const Index at = lanes_.nearest[i];
            cut[at] += static_cast<std::uint32_t>(lanes_.cut[i]);
            fill[at] += static_cast<std::uint32_t>(lanes_.fill[i]);
            visits[at] += static_cast<std::uint32_t>(lanes_.visit[i]);
        }
    }

    Physics physics_;
    int lifetime_;
    const float* yield_;
    Sheet* sheet_;
    int count_ = 0;
    Lanes lanes_{};
};

/// Sets `spare_a` to how readily each sample gives way, and to -1 at sea and on the rim of `ground`, where a
/// droplet must stop.
void set_yield(float min_slope, float usual_visits, const SampleWindow& ground, Sheet& sheet) {
    sheet.sweep(ground, [=, yield = sheet.spare_a.data(), visits = sheet.visits.data(),
                         dry = sheet.dry.data(), hard = sheet.hardness.data(), side = sheet.hillside.data(),
                         slope = sheet.base_slope.data()](Index i) {
        // Sheet wash does little. Water cuts where earlier rounds found it gathered, so gullies grow from
        // hollows and open slopes are not brushed with rills.
        const float gathered = 0.06F + 0.6F * ramp(1.0F, 3.5F, visits[i] / usual_visits);
        const float gate = held((slope[i] - min_slope) * 3.5F, 0.0F, 1.0F);
        const float gives = gate * gathered * (1.6F - 1.2F * hard[i]) * side[i];
        yield[i] = dry[i] > 0.0F ? gives : -1.0F;
    });
    sheet.set({ground.x, ground.y, ground.width, 1}, sheet.spare_a, -1.0F);
    sheet.set({ground.x, ground.y, 1, ground.height}, sheet.spare_a, -1.0F);
    sheet.set({ground.x, ground.end_y() - 2, ground.width, 2}, sheet.spare_a, -1.0F);
    sheet.set({ground.end_x() - 2, ground.y, 2, ground.height}, sheet.spare_a, -1.0F);
}

/// Starts `density` droplets a sample over `ground`, spread evenly: each block has its share, at hashed
/// places.
void spawn(double density, Seed seed, const SampleWindow& ground, const Sheet& sheet, Swarm& swarm) {
    const double share = density * kBlock * kBlock;
    const auto unit = [](std::uint64_t bits) { return static_cast<float>(bits & 0xffffU) * 0x1p-16F; };
    const auto release = [&](int x, int y, int columns) {
        const std::uint64_t key = (std::uint64_t{static_cast<std::uint32_t>(y)} << 32) |
                                  static_cast<std::uint32_t>(sheet.named_column(x));
        std::uint64_t bits = mix(seed.bits() ^ key);
        for (int left = static_cast<int>(share + unit(bits >> 48)); left > 0; --left, bits = mix(bits)) {
            const auto across = static_cast<int>((bits >> 32) % kBlock);
            const int at_x = x + across;
            const int at_y = y + static_cast<int>((bits >> 40) % kBlock);
            if (across >= columns || at_x < ground.x || at_x >= ground.end_x() || at_y < ground.y ||
                at_y >= ground.end_y()) {
                continue;
            }
            const Index cell = sheet.index(at_x, at_y);
            if (sheet.spare_a[cell] >= 0.0F) swarm.add(cell, unit(bits), unit(bits >> 16));
        }
    };

    // In strips, so that a swarm stays within ground that the cache holds.
    constexpr int kStripRows = 16 * kBlock;
    const auto into_block = [](int place) { return (place % kBlock + kBlock) % kBlock; };
    for (int top = ground.y - into_block(ground.y); top < ground.end_y(); top += kStripRows) {
        int x = ground.x - into_block(sheet.named_column(ground.x));
        while (x < ground.end_x()) {
            // The last block before a cylinder's seam may be narrow.
            const int columns =
                sheet.frame.wraps ? std::min(kBlock, sheet.frame.width - sheet.named_column(x)) : kBlock;
            for (int y = top; y < std::min(top + kStripRows, ground.end_y()); y += kBlock)
                release(x, y, columns);
            x += columns;
        }
    }
    swarm.run();
}

/// Turns a round's tallies into heights, within limits that keep every way down open.
void settle(const ParticleParams& params, const SampleWindow& part, Sheet& sheet) {
    // Gullies on a coarse grid are deeper than on a fine one, but not in proportion.
    const float unit_m =
        std::sqrt(2.0F * sheet.cell_m()) * static_cast<float>(params.scale) * kCrowd / kTallyUnits;
    const Index s = sheet.stride();
    const auto brushed = [s](const std::uint32_t* tally, Index i) {
        const auto at = [=](Index to) {
            return static_cast<float>(static_cast<std::int32_t>(tally[i + to]));
        };
        return 0.25F * at(0) + 0.125F * (at(-1) + at(1) + at(-s) + at(s)) +
               0.0625F * (at(-s - 1) + at(1 - s) + at(s - 1) + at(s + 1));
    };
    sheet.sweep(part.grown(1), [=, h = sheet.height_m.data(), next = sheet.spare_a.data(),
                                dry = sheet.dry.data(), cuts = sheet.tally.cut.data(),
                                fills = sheet.tally.fill.data(), slope = sheet.base_slope.data(),
                                channel = sheet.channel_m.data(), cell_m = sheet.cell_m()](Index i) {
        // However large the crowd, a round cuts no deeper than the ground falls in a cell or two.
        const float wanted = brushed(cuts, i) * unit_m;
        const float room = 1.8F * slope[i] * cell_m;
        const float cut = wanted * room / (std::sqrt(wanted * wanted + room * room) + 1e-9F);

        // A deposit fills a hollow but builds no mound, and a stream carries it off rather than be dammed.
        const auto pair = [=](Index to) { return (h[i + to] - h[i]) + (h[i - to] - h[i]); };
        const float hollow = (4 * (pair(1) + pair(s)) + pair(s + 1) + pair(s - 1)) * 0.05F;
        const float dropped = static_cast<float>(static_cast<std::int32_t>(fills[i])) * unit_m;
        const float fill = lesser(dropped, greater(0.5F * hollow + 0.1F * slope[i] * cell_m, 0.0F)) *
                           ramp(500.0F, 150.0F, channel[i]);
        next[i] = h[i] + (fill - cut) * dry[i];
    });
    sheet.sweep(part, [=, h = sheet.height_m.data(), next = sheet.spare_a.data(), wear = sheet.wear_m.data(),
                       deposit = sheet.deposit_m.data(), visits = sheet.visits.data(),
                       passed = sheet.tally.visits.data()](Index i) {
        // A cut stops short of digging a pit.
        const auto low = [=](Index to) { return lesser(next[i + to], next[i - to]); };
        const float lowest = lesser(lesser(low(1), low(s)), lesser(low(s + 1), low(s - 1)));
        const float settled = greater(next[i], lesser(h[i], lowest + 0.01F));
        wear[i] += greater(h[i] - settled, 0.0F);
        deposit[i] += greater(settled - h[i], 0.0F);
        h[i] = settled;
        visits[i] += brushed(passed, i) * (1.0F / 16);
    });
}

}  // namespace

double droplet_density(const ParticleParams& params) {
    return params.droplets / kStatedSamples;
}

int droplet_reach(const ParticleParams& params) {
    return params.droplets > 0 ? params.rounds * round_reach(params) : 0;
}

void run_droplets(const ParticleParams& params, Seed seed, const SampleWindow& part, Sheet& sheet) {
    if (params.droplets <= 0) return;
    const double density = droplet_density(params) / params.rounds;
    for (int round = 0; round < params.rounds; ++round) {
        const SampleWindow ground = part.grown((params.rounds - round) * round_reach(params));
        const SampleWindow settled = ground.grown(-round_reach(params));
        for (auto* plane : {&sheet.tally.cut, &sheet.tally.fill, &sheet.tally.visits}) {
            if (plane->size() < sheet.area.size()) plane->resize(sheet.area.size());
            sheet.set(settled.grown(2), *plane, 0U);
        }
        set_yield(static_cast<float>(params.min_erode_slope),
                  static_cast<float>(density * params.lifetime * std::max(round, 1)), ground, sheet);
        Swarm swarm(params, sheet.spare_a, sheet);
        spawn(density, seed[round], ground, sheet, swarm);
        settle(params, settled, sheet);
    }
}

}  // namespace thalweg
