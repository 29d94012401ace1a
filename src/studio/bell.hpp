#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace thalweg::studio {

/// Wakes the streams of status.
class Bell {
public:
    void ring() {
        {
            const std::lock_guard lock(mutex_);
            ++rings_;
        }
        rung_.notify_all();
    }

    /// Returns once it has rung since `heard`, or after a second.
    void wait(std::uint64_t& heard) {
        std::unique_lock lock(mutex_);
        rung_.wait_for(lock, std::chrono::seconds(1), [&] { return rings_ != heard; });
        heard = rings_;
    }

private:
    std::mutex mutex_;
    std::condition_variable rung_;
    std::uint64_t rings_ = 1;
};

}  // namespace thalweg::studio
