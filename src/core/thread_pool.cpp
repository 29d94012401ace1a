#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

#include "core/context.hpp"

namespace thalweg {
namespace {

class ThreadPool final : public Executor {
public:
    explicit ThreadPool(int threads) : threads_(threads), arena_(threads) {
        // oneTBB starts no more threads than there are cores unless it is told to.
        if (threads > tbb::info::default_concurrency()) {
            allowance_.emplace(tbb::global_control::max_allowed_parallelism, threads);
        }
    }

    int threads() const override { return threads_; }

    void run(int count, const std::function<void(int)>& task) override {
        arena_.execute([&] { tbb::parallel_for(0, count, task, tbb::simple_partitioner()); });
    }

private:
    int threads_;
    std::optional<tbb::global_control> allowance_;
    tbb::task_arena arena_;
};

}  // namespace

std::shared_ptr<Executor> make_thread_pool(int threads) {
    return std::make_shared<ThreadPool>(threads > 0 ? threads : tbb::info::default_concurrency());
}

}  // namespace thalweg
