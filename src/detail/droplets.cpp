#include "detail/droplets.hpp"

#include <cmath>
#include <memory>

#include "detail/fetching.hpp"
#include "detail/shower.hpp"
#include "detail/swarm.hpp"
#include "detail/tally.hpp"

namespace thalweg {
namespace {

constexpr double kStatedSamples = 7141.0 * 7141.0;
/// A droplet stands for this many that take its path.
constexpr float kCrowd = 4.0F;
/// Few enough that a pass after the last round finds them in the cache.
constexpr int kSettledRows = 4;

/// Beyond its range, a droplet reads the corners of its cell, the brush spreads its cut, and pits are undone.
int round_reach(const ParticleParams& params) {
    return static_cast<int>(std::ceil(static_cast<float>(params.lifetime) * kDropletStep)) + 4;
}

/// Sheet wash does little. Water cuts where earlier rounds found it gathered, so gullies grow from hollows
/// and open slopes are not brushed with rills. `crowding` is visits over their mean.
float yield_to(float crowding, float softness) {
    return softness * (0.06F + 0.6F * ramp(1.0F, 3.5F, crowding));
}

/// Sets `spare_b` to the softness of each sample, negative at sea, and `spare_a` to its yield.
void prepare(const ParticleParams& params, const SampleWindow& ground, Sheet& sheet) {
    sheet.set(ground, sheet.spare_a, -1.0F);
    sheet.sweep_land(
        ground, [sums = sheet.tally.data(), softness = sheet.spare_b.data(), yield = sheet.spare_a.data(),
                 dry = sheet.dry.data(), hard = sheet.hardness.data(), side = sheet.hillside.data(),
                 visits = sheet.visits.data(), slope = sheet.base_slope.data(),
                 gentlest = static_cast<float>(params.min_erode_slope)](Index i) {
            const float gives =
                held((slope[i] - gentlest) * 3.5F, 0.0F, 1.0F) * (1.6F - 1.2F * hard[i]) * side[i];
            softness[i] = dry[i] > 0.0F ? gives : -1.0F;
            yield[i] = yield_to(0.0F, softness[i]);
            visits[i] = 0.0F;
            sums[i] = 0;
        });
}

/// Stops droplets at the rim of `ground`. From there none could have come back to ground that is kept.
void fence(const SampleWindow& ground, const SampleWindow& strip, Sheet& sheet) {
    for (const SampleWindow& side :
         {ground.rows(ground.y, ground.y + 1), ground.rows(ground.end_y() - 2, ground.end_y()),
          SampleWindow{ground.x, ground.y, 1, ground.height},
          SampleWindow{ground.end_x() - 2, ground.y, 2, ground.height}}) {
        sheet.set(side.rows(strip.y, strip.end_y()), sheet.spare_a, -1.0F);
    }
}

/// Turns a round's tallies into heights, within limits that keep every way down open. Its three steps follow
/// one another a row apart, so the sheet is read from memory once.
class Settler {
public:
    Settler(const ParticleParams& params, int round, const SampleWindow& part, Sheet& sheet)
        : part_(part),
          sheet_(&sheet),
          unit_m_(sheet.cell_m() * static_cast<float>(params.scale) * kCrowd),
          density_(static_cast<float>(droplet_density(params))),
          per_visit_(1.0F / static_cast<float>(droplet_density(params) / params.rounds * params.lifetime *
                                               (round + 1))),
          cut_(part.width),
          fill_(part.width),
          visits_(part.width),
          next_m_(part.width) {}

    /// Takes each strip of the part and two rows beyond it. Also clears the tally and sets the next round's
    /// yield.
    void run(const SampleWindow& strip) {
        for (int y = strip.y; y < strip.end_y(); ++y) {
            unpack(y);
            if (y >= part_.y) propose(y - 1);
            if (y >= part_.y + 2) accept(y - 2);
        }
    }

private:
    /// The last four rows of something, each with two samples to spare at both ends.
    class Rows {
    public:
        explicit Rows(Index width) : length_(width + 4), values_(4 * length_) {}
        float* operator[](int y) { return &values_[(y & 3) * length_ + 2]; }

    private:
        Index length_;
        std::vector<float> values_;
    };

    /// The 3x3 brush, round the middle row.
    static auto brush(Rows& rows, int y) {
        return [north = rows[y - 1], own = rows[y], south = rows[y + 1]](Index i) {
            const auto column = [=](Index x) { return north[x] + south[x] + 2 * own[x]; };
            return (column(i - 1) + column(i + 1) + 2 * column(i)) * (1.0F / 16);
        };
    }

    /// Calls `body(i)` for the land in row `y` of the part and `margin` beyond, counting from the part's
    /// side.
    /// Meanwhile it fetches the `cold` rows, for the next turn.
    template <class Body, class... Cold>
    void sweep(int y, int margin, const Body& body, const Cold*... cold) const {
        sheet_->for_land(part_.grown(margin), y, [&](int first, int end) {
            fetching_for(sheet_->simd, first - part_.x, end - part_.x, body, cold...);
        });
    }

    void unpack(int y) {
        sweep(y, 2,
              [sums = &sheet_->tally[sheet_->index(part_.x, y)], cut = cut_[y], fill = fill_[y],
               visits = visits_[y]](Index i) {
                  const std::uint64_t sum = sums[i];
                  cut[i] = tally::cut(sum);
                  fill[i] = tally::fill(sum);
                  visits[i] = tally::visits(sum);
                  sums[i] = 0;
              });
    }

    void propose(int y) {
        const Index below = sheet_->index(part_.x, y + 1);
        const Index row = sheet_->index(part_.x, y);
        sweep(
            y, 1,
            [h = &sheet_->height_m[row], softness = &sheet_->spare_b[row], slope = &sheet_->base_slope[row],
             channel = &sheet_->channel_m[row], cuts = brush(cut_, y), fills = fill_[y], next = next_m_[y],
             n = sheet_->down(y, -1), s = sheet_->down(y, 1), cell_m = sheet_->cell_m(),
             unit_m = unit_m_](Index i) {
                // However large the crowd, a round cuts no deeper than the ground falls in a cell or
                // two.
                const float wanted = cuts(i) * unit_m;
                const float room = 1.5F * slope[i] * cell_m;
                const float cut = wanted * room / (std::sqrt(wanted * wanted + room * room) + 1e-9F);

                // A deposit fills a hollow but builds no mound, and a stream carries it off rather
                // than be dammed.
                const auto pair = [=](Index to, Index from) {
                    return (h[i + to] - h[i]) + (h[i + from] - h[i]);
                };
                const float hollow =
                    (4 * (pair(1, -1) + pair(s, n)) + pair(s + 1, n - 1) + pair(s - 1, n + 1)) * 0.05F;
                const float most = greater(0.5F * hollow + 0.15F * slope[i] * cell_m, 0.0F);
                const float fill = lesser(fills[i] * unit_m, most) * ramp(500.0F, 150.0F, channel[i]);
                const float change = fill - cut;
                next[i] = h[i] + (softness[i] < 0.0F ? 0.0F : change);
            },
            &sheet_->spare_b[below], &sheet_->base_slope[below], &sheet_->channel_m[below],
            &sheet_->tally[sheet_->index(part_.x, y + 2)]);
    }

    /// `dilution(i)` is the usual density of droplets over that of the sample, where that is more.
    template <class Dilution>
    void accept(int y, const Dilution& dilution) {
        const Index below = sheet_->index(part_.x, y + 1);
        const Index row = sheet_->index(part_.x, y);
        sweep(
            y, 0,
            [dilution, per_visit = per_visit_, h = &sheet_->height_m[row], visits = &sheet_->visits[row],
             yield = &sheet_->spare_a[row], softness = &sheet_->spare_b[row], passed = brush(visits_, y),
             north = next_m_[y - 1], next = next_m_[y], south = next_m_[y + 1]](Index i) {
                // A cut stops short of digging a pit.
                const auto lowest_of = [=](const float* at) {
                    return lesser(lesser(at[i - 1], at[i + 1]), at[i]);
                };
                const float lowest =
                    lesser(lesser(lowest_of(north), lowest_of(south)), lesser(next[i - 1], next[i + 1]));
                h[i] = greater(next[i], lesser(lowest + 0.01F, h[i]));
                visits[i] += passed(i);
                yield[i] = yield_to(visits[i] * per_visit * dilution(i), softness[i]);
            },
            &sheet_->visits[below], &sheet_->spare_a[below],
            &sheet_->height_m[sheet_->index(part_.x, y + 3)]);
    }

    void accept(int y) {
        if (sheet_->more_droplets.empty()) return accept(y, [](Index) { return 1.0F; });
        // More droplets raise the mean, or every slope would seem crowded. Fewer leave it, and seldom gather.
        accept(y, [density = density_, more = &sheet_->more_droplets[sheet_->index(part_.x, y)]](Index i) {
            return density / (density + greater(more[i], 0.0F));
        });
    }

    SampleWindow part_;
    Sheet* sheet_;
    float unit_m_, density_;
    /// One over the mean of the visits so far.
    float per_visit_;
    Rows cut_, fill_, visits_, next_m_;
};

}  // namespace

double droplet_density(const ParticleParams& params) {
    return params.droplets / kStatedSamples;
}

int droplet_reach(const ParticleParams& params) {
    return params.droplets > 0 ? params.rounds * round_reach(params) : 0;
}

void add_no_droplets(const SampleWindow& part, Sheet& sheet, Wave& wave) {
    wave.add("no droplets", part, {}, [&sheet](const SampleWindow& strip) {
        for (auto* plane : {&sheet.visits, &sheet.wear_m, &sheet.deposit_m}) sheet.set(strip, *plane, 0.0F);
    });
}

void add_droplets(const ParticleParams& params, Seed seed, const SampleWindow& part, Sheet& sheet,
                  Wave& wave) {
    if (params.droplets <= 0) return add_no_droplets(part, sheet, wave);
    const SampleWindow all = part.grown(droplet_reach(params));
    wave.add("yield", all, {}, [=, &sheet](const SampleWindow& strip) {
        prepare(params, strip, sheet);
        fence(all, strip, sheet);
        // The heights at the start, for now.
        sheet.copy_land(part.rows(strip.y, strip.end_y()), sheet.height_m, sheet.wear_m);
    });
    const int reach = round_reach(params);
    for (int round = 0; round < params.rounds; ++round) {
        const SampleWindow ground = all.grown(-round * reach);
        const SampleWindow kept = ground.grown(-reach);
        wave.begin_stage(Wave::kStripRows);
        wave.add("droplets", ground, {reach, reach}, [=, &sheet](const SampleWindow& strip) {
            shower(params, droplet_density(params), seed[round], strip, sheet);
        });
        wave.begin_stage(kSettledRows);
        wave.add("settling", kept.grown(2), {.north = 2},
                 [settler = std::make_shared<Settler>(params, round, kept, sheet)](
                     const SampleWindow& strip) { settler->run(strip); });
    }
    wave.add("wear", part, {}, [&sheet](const SampleWindow& strip) {
        sheet.sweep_land(strip, [h = sheet.height_m.data(), wear = sheet.wear_m.data(),
                                 deposit = sheet.deposit_m.data()](Index i) {
            deposit[i] = greater(h[i] - wear[i], 0.0F);
            wear[i] = greater(wear[i] - h[i], 0.0F);
        });
    });
}

}  // namespace thalweg
