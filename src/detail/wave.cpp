#include "detail/wave.hpp"

#include <atomic>
#include <condition_variable>
#include <limits>
#include <mutex>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

/// Lets the strips through each stage in their order.
class Turns {
public:
    explicit Turns(std::size_t stages) : passed_(stages) {}

    /// False if the turn will never come.
    bool wait(std::size_t stage, int strip) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return abandoned_ || passed_[stage] == strip; });
        return !abandoned_;
    }
    void pass(std::size_t stage) {
        const std::scoped_lock lock(mutex_);
        ++passed_[stage];
        changed_.notify_all();
    }
    void abandon() {
        const std::scoped_lock lock(mutex_);
        abandoned_ = true;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<int> passed_;
    bool abandoned_ = false;
};

thread_local Wave::Watcher* watcher = nullptr;

}  // namespace

Wave::Watcher::Watcher() {
    watcher = this;
}

Wave::Watcher::~Watcher() {
    watcher = nullptr;
}

void Wave::add(std::string_view name, const SampleWindow& part, Reach reach, Work work) {
    if (part.size() == 0) return;
    if (stages_.empty()) begin_stage(kStripRows);
    stages_.back().passes.push_back({name, part, std::move(work), trail_ + reach.south});
    trail_ += reach.south + reach.north;
}

void Wave::Stage::run(int front) const {
    for (int y = front; y < front + kStripRows; y += rows) {
        for (const Pass& pass : passes) {
            const SampleWindow strip = pass.part.rows(y - pass.lag, y - pass.lag + rows);
            if (strip.height == 0) continue;
            watcher != nullptr ? watcher->run(pass.name, pass.work, strip) : pass.work(strip);
        }
    }
}

void Wave::run() const {
    int first = std::numeric_limits<int>::max();
    int end = std::numeric_limits<int>::min();
    for (const Stage& stage : stages_) {
        for (const Pass& pass : stage.passes) {
            first = std::min(first, pass.part.y + pass.lag);
            end = std::max(end, pass.part.end_y() + pass.lag);
        }
    }
    Turns turns(stages_.size());
    std::atomic<int> next{0};
    parallel_for(ctx_, threads(), [&](int /*thread*/) {
        try {
            for (int strip = next++; first + strip * kStripRows < end; strip = next++) {
                for (std::size_t stage = 0; stage < stages_.size(); ++stage) {
                    if (!turns.wait(stage, strip)) return;
                    stages_[stage].run(first + strip * kStripRows);
                    turns.pass(stage);
                }
            }
        } catch (...) {
            turns.abandon();
            throw;
        }
    });
}

}  // namespace thalweg
