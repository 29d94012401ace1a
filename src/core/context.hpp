#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "core/simd.hpp"

namespace thalweg {

/// Runs tasks, on threads of ours or of the host's.
class Executor {
public:
    virtual ~Executor() = default;
    virtual int threads() const = 0;
    /// Calls `task(0)` to `task(count - 1)` in any order, returns when all are done, and passes on an
    /// exception from any of them. A task may call `run` itself.
    virtual void run(int count, const std::function<void(int)>& task) = 0;
};

/// An executor on oneTBB. With `threads` 0 it takes every core that the process may use.
std::shared_ptr<Executor> make_thread_pool(int threads = 0);

/// What a stage borrows from its caller. Nothing in it changes a result.
struct Context {
    /// Null runs everything on the calling thread.
    std::shared_ptr<Executor> executor;
    Simd simd = best_simd_level();
    /// Hears how much of the current stage is done, 0 to 1, on the calling thread. It may throw, to cancel.
    std::function<void(double)> on_progress;

    int threads() const { return executor ? executor->threads() : 1; }
    void progress(double fraction) const {
        if (on_progress) on_progress(fraction);
    }
};

}  // namespace thalweg
