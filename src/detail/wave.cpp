#include "detail/wave.hpp"

#include <atomic>
#include <limits>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr int kStripRows = 32;

}  // namespace

void Wave::add(const SampleWindow& part, Reach reach, Work work) {
    if (part.size() == 0) return;
    if (std::exchange(new_task_, false) && (tasks_.empty() || ctx_.threads() > 1)) {
        if (!tasks_.empty()) trail_ += kStripRows;
        tasks_.emplace_back();
    }
    tasks_.back().push_back({part, std::move(work), trail_ + reach.south});
    trail_ += reach.south + reach.north;
}

int Wave::rows() const {
    return trail_ + kStripRows;
}

void Wave::run() const {
    int first = std::numeric_limits<int>::max();
    int end = std::numeric_limits<int>::min();
    for (const std::vector<Pass>& task : tasks_) {
        for (const Pass& pass : task) {
            first = std::min(first, pass.part.y + pass.lag);
            end = std::max(end, pass.part.end_y() + pass.lag);
        }
    }
    const auto count = static_cast<int>(tasks_.size());
    for (int front = first; front < end; front += kStripRows) {
        std::atomic<int> next{count - 1};
        parallel_for(ctx_, count, [&](int /*any*/) {
            // The last task and the first are the longest, so they start first.
            for (const Pass& pass : tasks_[next++ % count]) {
                const SampleWindow strip = pass.part.rows(front - pass.lag, front - pass.lag + kStripRows);
                if (strip.height > 0) pass.work(strip);
            }
        });
    }
}

}  // namespace thalweg
