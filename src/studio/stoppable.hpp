#pragma once

#include <algorithm>
#include <functional>
#include <utility>

#include "core/context.hpp"

namespace thalweg::studio {

/// Unwinds work that is no longer wanted. Not a std::exception, so that no handler takes it for a failure.
struct Stopped {};

/// `ctx`, but it calls `check`, which may throw or wait, before every parallel loop and at every report of
/// progress. Stages that report none can then be stopped too, within milliseconds.
inline Context stoppable(const Context& ctx, const std::function<void()>& check) {
    class Checked final : public Executor {
    public:
        Checked(Context inner, std::function<void()> check)
            : inner_(std::move(inner)), check_(std::move(check)) {}
        /// With one, loops would not come here.
        int threads() const override { return std::max(inner_.threads(), 2); }
        void run(int count, const std::function<void(int)>& task) override {
            check_();
            if (inner_.executor) {
                inner_.executor->run(count, task);
            } else {
                for (int i = 0; i < count; ++i) task(i);
            }
        }

    private:
        Context inner_;
        std::function<void()> check_;
    };
    return {std::make_shared<Checked>(ctx, check), ctx.simd, [check](double /*fraction*/) { check(); }};
}

}  // namespace thalweg::studio
