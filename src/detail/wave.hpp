#pragma once

#include <functional>
#include <vector>

#include "core/context.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// Passes that go down a sheet together, a strip of rows at a time, each just far enough behind the last that
/// they never meet. The result is that of running them one after another, but only the rows between the first
/// and the last need be in memory.
class Wave {
public:
    using Work = std::function<void(const SampleWindow& strip)>;
    /// The rows that a pass may read or write, north and south of its strip.
    struct Reach {
        int north = 0;
        int south = 0;
    };

    /// With more than one thread, passes run side by side, and so keep a strip further apart.
    explicit Wave(Context ctx) : ctx_(std::move(ctx)) {}

    /// `work` is given each strip of `part` in turn, from the north.
    void add(const SampleWindow& part, Reach reach, Work work);
    /// The passes that are added next may run on another thread than those so far.
    void begin_task() { new_task_ = true; }

    /// The most rows that are in use at once.
    int rows() const;
    void run() const;

private:
    struct Pass {
        SampleWindow part;
        Work work;
        /// Rows behind the front.
        int lag;
    };

    Context ctx_;
    std::vector<std::vector<Pass>> tasks_;
    /// The rows behind the front that the passes so far have not done with.
    int trail_ = 0;
    bool new_task_ = true;
};

}  // namespace thalweg
