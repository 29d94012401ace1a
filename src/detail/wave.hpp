#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "core/context.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// Passes that go down a sheet together, a strip of rows at a time, each just far enough behind the last that
/// they never meet. The result is that of running them one after another, but only the rows between the first
/// and the last need be in memory.
///
/// Threads take turns with the strips. Each takes its own through every stage, and enters a stage once the
/// strip before has left it. So a pass sees its strips in order, and must start no parallel work of its own.
class Wave {
public:
    /// Droplets range as far again beyond their strip, so a lower one would fetch the same ground more often.
    static constexpr int kStripRows = 64;
    /// The longest stage leaves no work for more.
    static constexpr int kMostThreads = 4;

    using Work = std::function<void(const SampleWindow& strip)>;
    /// The rows that a pass may read or write, north and south of its strip.
    struct Reach {
        int north = 0;
        int south = 0;
    };

    /// While one lasts, each strip that its thread works on goes through it, so that a benchmark can time the
    /// passes.
    class Watcher {
    public:
        Watcher();
        Watcher(const Watcher&) = delete;
        Watcher& operator=(const Watcher&) = delete;
        virtual ~Watcher();
        virtual void run(std::string_view pass, const Work& work, const SampleWindow& strip) = 0;
    };

    explicit Wave(Context ctx) : ctx_(std::move(ctx)) {}

    /// The passes that are added next take turns every `rows`, which divides `kStripRows`. With few, each
    /// finds in the cache what the last one left.
    void begin_stage(int rows) { stages_.push_back({rows}); }
    /// `work` is given the rows of `part` in order, from the north.
    void add(std::string_view name, const SampleWindow& part, Reach reach, Work work);

    /// The most rows that are in use at once.
    int rows() const { return trail_ + kStripRows * threads(); }
    void run() const;

private:
    struct Pass {
        std::string_view name;
        SampleWindow part;
        Work work;
        /// Rows behind the front.
        int lag;
    };
    struct Stage {
        int rows;
        std::vector<Pass> passes;

        void run(int front) const;
    };

    int threads() const { return std::min(ctx_.threads(), kMostThreads); }

    Context ctx_;
    std::vector<Stage> stages_;
    /// The rows behind the front that the passes so far have not done with.
    int trail_ = 0;
};

}  // namespace thalweg
