#pragma once

#include "detail/loops.hpp"

namespace thalweg {

/// `wide_for` that also brings each `next[i]` into the cache, for a later loop. A long body has few loads
/// under way at once, so it would wait on memory for each in turn.
template <class Body, class... Next>
void fetching_for(Simd simd, Index first, Index end, const Body& body, const Next*... next) {
    if constexpr (sizeof...(Next) == 0) {
        wide_for(simd, first, end, body);
    } else {
        wide_for(simd, 0, 1, [=](Index /*once*/) {
            constexpr Index kStep = 32;
            constexpr std::size_t kLineBytes = 64;
            const auto fetch = [](const auto* values) __attribute__((always_inline)) {
                for (Index i = 0; i < kStep; i += kLineBytes / sizeof(*values))
                    __builtin_prefetch(values + i);
            };
            Index done = first;
            for (; done + kStep <= end; done += kStep) {
                (fetch(next + done), ...);
                loops::plain(done, done + kStep, body);
            }
            loops::plain(done, end, body);
        });
    }
}

}  // namespace thalweg
