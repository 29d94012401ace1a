#include "detail/talus.hpp"

#include <array>
#include <bit>
#include <memory>
#include <utility>

#include "core/math.hpp"
#include "detail/shedding.hpp"

namespace thalweg {
namespace {

/// A sample's gain depends on its neighbours' slopes.
constexpr int kPassReach = 2;
/// Rows are cut into runs of this length, and a run at rest is passed over.
constexpr int kRun = 16;

/// Sets `spare_a` to the drop over one cell at which each sample stands.
void set_standing_drops(const ThermalParams& params, const SampleWindow& part, Sheet& sheet) {
    const auto loose = static_cast<float>(math::tan(math::radians(params.talus_deg)));
    sheet.sweep(part,
                [=, stands = sheet.spare_a.data(), slope = sheet.base_slope.data(), dry = sheet.dry.data(),
                 hard = sheet.hardness.data(), bare = sheet.bare.data(), cell_m = sheet.cell_m()](Index i) {
                    // The geology's own faces, sea cliffs among them, are bedrock and have stood so far.
                    const float rests = greater(loose, 1.2F * slope[i]) * (1.0F + 2.2F * bare[i] * hard[i]);
                    stands[i] = dry[i] > 0.0F ? rests * cell_m : 1e30F;
                });
}

/// A set of the runs of one row.
class Runs {
public:
    Runs() = default;
    explicit Runs(int count) : words_(count / 64 + 1) {}

    void clear() { std::ranges::fill(words_, 0); }
    void add(int run) { words_[run / 64] |= std::uint64_t{1} << (run % 64); }
    void add(const Runs& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    }
    /// Calls `visit(first, end)` for each series of neighbours.
    template <class Visit>
    void for_each(const Visit& visit) const {
        for (int i = 0; i < std::ssize(words_); ++i) {
            for (std::uint64_t bits = words_[i]; bits != 0; bits &= bits + (bits & -bits)) {
                const int first = std::countr_zero(bits);
                visit(64 * i + first, 64 * i + first + std::countr_one(bits >> first));
            }
        }
    }

private:
    std::vector<std::uint64_t> words_;
};

/// One pass over a rectangle, a row at a time. It looks only at the runs near one that the last pass moved.
class Slide {
public:
    /// Leaves `ground` exact but for `margin` samples at its rim.
    Slide(const SampleWindow& ground, int margin, Sheet& sheet)
        : ground_(ground),
          margin_(margin),
          sheet_(&sheet),
          runs_((ground.width + kRun - 1) / kRun),
          chosen_(runs_) {
        for (Row& row : rows_)
            row = {std::vector<float>(Index{runs_} * kRun), std::vector<float>(Index{runs_} * kRun),
                   Runs(runs_)};
        stirred_.fill(Runs(runs_));
    }

    /// Weighs row `y` of the ground, and then moves the row above, whose heights it had to read. The `last`
    /// pass, if there is one, must be `kPassReach` rows ahead.
    void step(int y, const Slide* last) {
        if (y < margin_ - 1 || y > ground_.height - margin_) return;
        chosen_.clear();
        if (last == nullptr) {
            for (int run = 0; run < runs_; ++run) chosen_.add(run);
        } else {
            for (int near = y - kPassReach; near <= y + kPassReach; ++near)
                chosen_.add(last->stirred_[near % kFlagRows]);
        }
        weigh(y);
        if (y > margin_) move(y - 1);
    }

private:
    static constexpr int kRows = 3;
    static constexpr int kFlagRows = 2 * kPassReach + 1;

    /// What a row sheds, which is 0 outside the runs that are `shedding`.
    struct Row {
        std::vector<float> x, y;
        Runs shedding;
    };

    template <class Body>
    void sweep_chosen(int margin, const Body& body) const {
        chosen_.for_each([&](int first, int end) {
            vector_for(sheet_->simd, std::max(first * kRun, margin),
                       std::min(end * kRun, ground_.width - margin), body);
        });
    }

    void weigh(int y) {
        Row& row = rows_[y % kRows];
        row.shedding.for_each([&](Index first, Index end) {
            for (auto* shed : {&row.x, &row.y})
                std::fill_n(&(*shed)[first * kRun], (end - first) * kRun, 0.0F);
        });
        const int at = ground_.y + y;
        const Index start = sheet_->index(ground_.x, at);
        sweep_chosen(margin_ - 1, [shed_x = row.x.data(), shed_y = row.y.data(), h = &sheet_->height_m[start],
                                   stands = &sheet_->spare_a[start], n = sheet_->down(at, -1),
                                   s = sheet_->down(at, 1)](Index i) {
            const Shed out =
                shed(h[i] - h[i - 1], h[i] - h[i + 1], h[i] - h[i + n], h[i] - h[i + s], stands[i]);
            // Less than this never shows, and would keep the ground awake for ever.
            const float moves = std::abs(out.x) + std::abs(out.y) > 0.002F ? 1.0F : 0.0F;
            shed_x[i] = out.x * moves;
            shed_y[i] = out.y * moves;
        });
        note_shedding(row, stirred_[y % kFlagRows]);
    }

    void note_shedding(Row& row, Runs& stirred) const {
        row.shedding.clear();
        stirred.clear();
        const auto sheds = [&](int first, int count) {
            std::uint32_t bits = 0;
            for (int i = first; i < first + count; ++i)
                bits |= std::bit_cast<std::uint32_t>(row.x[i]) | std::bit_cast<std::uint32_t>(row.y[i]);
            return bits << 1 != 0;  // But for the sign.
        };
        chosen_.for_each([&](int first, int end) {
            for (int run = first; run < end; ++run) {
                if (!sheds(run * kRun, kRun)) continue;
                row.shedding.add(run);
                if (run > 0 && sheds(run * kRun, kPassReach)) stirred.add(run - 1);
                if (run + 1 < runs_ && sheds((run + 1) * kRun - kPassReach, kPassReach)) stirred.add(run + 1);
            }
        });
        stirred.add(row.shedding);
    }

    void move(int y) {
        const Row& north = rows_[(y - 1) % kRows];
        const Row& own = rows_[y % kRows];
        const Row& south = rows_[(y + 1) % kRows];
        chosen_ = stirred_[y % kFlagRows];
        chosen_.add(north.shedding);
        chosen_.add(south.shedding);
        sweep_chosen(margin_, [h = &sheet_->height_m[sheet_->index(ground_.x, ground_.y + y)],
                               x = own.x.data(), from_north = north.y.data(), along = own.y.data(),
                               from_south = south.y.data()](Index i) {
            h[i] += gain({x[i], along[i]}, x[i - 1], x[i + 1], from_north[i], from_south[i]);
        });
    }

    SampleWindow ground_;
    int margin_;
    Sheet* sheet_;
    int runs_;
    Runs chosen_;
    /// Of the last few rows.
    std::array<Row, kRows> rows_;
    /// The runs within `kPassReach` columns of a sample that sheds.
    std::array<Runs, kFlagRows> stirred_;
};

}  // namespace

int talus_reach(const ThermalParams& params) {
    return params.fine_passes * kPassReach;
}

void add_talus(const ThermalParams& params, const SampleWindow& part, Sheet& sheet, Wave& wave) {
    if (params.fine_passes <= 0) return;
    const int reach = talus_reach(params);
    const SampleWindow ground = part.grown(reach);
    wave.begin_task();
    wave.add(ground, {}, [=, &sheet](const SampleWindow& strip) {
        set_standing_drops(params, strip, sheet);
        sheet.copy(part.rows(strip.y, strip.end_y()), sheet.height_m, sheet.spare_b);
    });
    const auto slides = std::make_shared<std::vector<Slide>>();
    for (int pass = 1; pass <= params.fine_passes; ++pass)
        slides->emplace_back(ground, pass * kPassReach, sheet);
    // Each pass ends as many rows sooner as it is behind, so all end together.
    wave.add(ground, {reach, 1}, [=](const SampleWindow& strip) {
        for (int y = strip.y; y < strip.end_y(); ++y) {
            const Slide* last = nullptr;
            int row = y - ground.y;
            for (Slide& slide : *slides) {
                slide.step(row, std::exchange(last, &slide));
                row -= kPassReach;
            }
        }
    });
    wave.add(part, {}, [&sheet](const SampleWindow& strip) {
        sheet.sweep(strip, [h = sheet.height_m.data(), before = sheet.spare_b.data(),
                            deposit = sheet.deposit_m.data()](Index i) {
            deposit[i] += greater(h[i] - before[i], 0.0F);
        });
    });
}

}  // namespace thalweg
