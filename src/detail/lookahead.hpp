#pragma once

#include <vector>

#include "detail/sheet.hpp"

namespace thalweg {

/// Brings into the cache the ground that droplets are about to reach, as they start further and further east
/// along a strip. No processor foresees that, since they cross its rows at random.
class Lookahead {
public:
    /// Droplets go as far as `range` samples.
    Lookahead(const SampleWindow& strip, int range, const Sheet& sheet)
        : sheet_(&sheet), range_(range), end_(sheet.area.x) {
        const SampleWindow reached = sheet.area.rows(strip.y - range, strip.end_y() + range);
        for (int y = reached.y; y < reached.end_y(); ++y) {
            rows_.push_back(
                {sheet.index(0, y), !sheet.more_droplets.empty() && y >= strip.y && y < strip.end_y()});
        }
    }

    /// A swarm started between these columns, and the next will probably be as wide.
    void follow(int first_column, int last_column) {
        first_ = std::max(end_, last_column);
        const int wanted = std::min(
            {2 * last_column - first_column + range_ + kSpare, first_ + kWidest, sheet_->area.end_x()});
        end_ = first_ + std::max(wanted - first_ + kRun - 1, 0) / kRun * kRun;
        next_row_ = parts_done_ = 0;
    }

    /// Asks for one of `parts` parts of that ground. Only so many loads can wait on memory at once, so the
    /// parts are best asked for between loops that need none.
    void fetch(int parts) {
        const std::size_t end_row = ++parts_done_ * rows_.size() / parts;
        for (; next_row_ < end_row; ++next_row_) {
            const Row row = rows_[next_row_];
            for (Index i = row.start + first_; i < row.start + end_; i += kRun) {
                touch(sheet_->height_m.data() + i);
                touch(sheet_->spare_a.data() + i);
                touch(sheet_->tally.data() + i);
                touch(sheet_->tally.data() + i + kRun / 2);
                if (row.counts_droplets) touch(sheet_->more_droplets.data() + i);
            }
        }
    }

private:
    static constexpr int kWidest = 16 * kRun;
    static constexpr int kSpare = 2 * kRun;

    struct Row {
        /// The index of column 0.
        Index start;
        bool counts_droplets;
    };

    static void touch(const void* place) { __builtin_prefetch(place); }

    const Sheet* sheet_;
    int range_;
    std::vector<Row> rows_;
    /// The columns being fetched.
    int first_ = 0;
    int end_;
    std::size_t next_row_ = 0;
    std::size_t parts_done_ = 0;
};

}  // namespace thalweg
