#include "detail/talus.hpp"

#include "core/math.hpp"
#include "detail/shedding.hpp"

namespace thalweg {
namespace {

/// A sample's gain depends on its neighbours' slopes.
constexpr int kPassReach = 2;
/// Rows are cut into runs of this length, and a run at rest is passed over.
constexpr int kRun = 32;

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

/// Passes over a rectangle, a row at a time. Only the runs near one that moved are looked at again.
class Slide {
public:
    Slide(const SampleWindow& ground, Sheet& sheet)
        : ground_(ground),
          sheet_(&sheet),
          runs_((ground.width + kRun - 1) / kRun),
          awake_(flag(runs_, ground.height + 2), 1),
          next_awake_(awake_.size()),
          shedding_(awake_.size()),
          shed_x_(kRows * row_length()),
          shed_y_(shed_x_.size()) {}

    /// Leaves the ground exact but for `margin` samples at its rim.
    void pass(int margin) {
        std::ranges::fill(next_awake_, 0);
        std::ranges::fill(shedding_, 0);
        // A row's heights change once the row below it, which reads them, has been weighed.
        for (int y = margin - 1; y <= ground_.height - margin; ++y) {
            weigh(y, margin - 1);
            if (y > margin) move(y - 1, margin);
        }
        awake_.swap(next_awake_);
    }

private:
    static constexpr Index kRows = 4;

    Index row_length() const { return Index{runs_} * kRun; }
    Index ring(int y) const { return y % kRows * row_length(); }
    /// Flags have a border, so that a neighbour is always there.
    Index flag(int run, int y) const { return (y + 2) * Index{runs_ + 2} + run + 1; }
    Index first_of(int run, int margin) const { return std::max(run * kRun, margin); }
    Index end_of(int run, int margin) const { return std::min((run + 1) * kRun, ground_.width - margin); }

    void weigh(int y, int margin) {
        const Index row = sheet_->index(ground_.x, ground_.y + y);
        float* shed_x = &shed_x_[ring(y)];
        float* shed_y = &shed_y_[ring(y)];
        std::fill_n(shed_x, row_length(), 0.0F);
        std::fill_n(shed_y, row_length(), 0.0F);
        const auto body = [=, h = &sheet_->height_m[row], stands = &sheet_->spare_a[row],
                           s = sheet_->stride()](Index i) {
            const Shed out =
                shed(h[i] - h[i - 1], h[i] - h[i + 1], h[i] - h[i - s], h[i] - h[i + s], stands[i]);
            // Less than this never shows, and would keep the ground awake for ever.
            const float moves = std::abs(out.x) + std::abs(out.y) > 0.002F ? 1.0F : 0.0F;
            shed_x[i] = out.x * moves;
            shed_y[i] = out.y * moves;
        };
        for (int run = 0; run < runs_; ++run) {
            if (awake_[flag(run, y)] == 0) continue;
            vector_for(sheet_->simd, first_of(run, margin), end_of(run, margin), body);
            int sheds = 0;
            for (int i = run * kRun; i < (run + 1) * kRun; ++i) {
                sheds |= std::abs(shed_x[i]) + std::abs(shed_y[i]) > 0.0F ? 1 : 0;
            }
            if (sheds == 0) continue;
            shedding_[flag(run, y)] = 1;
            for (int near = y - kPassReach; near <= y + kPassReach; ++near) {
                std::fill_n(&next_awake_[flag(run - 1, near)], 3, 1);
            }
        }
    }

    void move(int y, int margin) {
        const auto body = [h = &sheet_->height_m[sheet_->index(ground_.x, ground_.y + y)],
                           x = &shed_x_[ring(y)], north = &shed_y_[ring(y - 1)], own = &shed_y_[ring(y)],
                           south = &shed_y_[ring(y + 1)]](Index i) {
            h[i] += gain({x[i], own[i]}, x[i - 1], x[i + 1], north[i], south[i]);
        };
        for (int run = 0; run < runs_; ++run) {
            const std::uint8_t* here = &shedding_[flag(run, y)];
            if ((here[-1] | here[0] | here[1] | here[-runs_ - 2] | here[runs_ + 2]) == 0) continue;
            vector_for(sheet_->simd, first_of(run, margin), end_of(run, margin), body);
        }
    }

    SampleWindow ground_;
    Sheet* sheet_;
    int runs_;
    std::vector<std::uint8_t> awake_, next_awake_, shedding_;
    /// Of the last few rows.
    std::vector<float> shed_x_, shed_y_;
};

}  // namespace

int talus_reach(const ThermalParams& params) {
    return params.fine_passes * kPassReach;
}

void shed_talus(const ThermalParams& params, const SampleWindow& part, Sheet& sheet) {
    if (params.fine_passes <= 0) return;
    const SampleWindow ground = part.grown(talus_reach(params));
    set_standing_drops(params, ground, sheet);
    sheet.copy(part, sheet.height_m, sheet.spare_b);
    Slide slide(ground, sheet);
    for (int pass = 1; pass <= params.fine_passes; ++pass) slide.pass(pass * kPassReach);
    sheet.sweep(
        part, [h = sheet.height_m.data(), before = sheet.spare_b.data(),
               deposit = sheet.deposit_m.data()](Index i) { deposit[i] += greater(h[i] - before[i], 0.0F); });
}

}  // namespace thalweg
