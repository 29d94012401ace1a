// What one thread of this machine can do, and how near a hot loop comes to it.
#pragma once

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "core/simd.hpp"

namespace thalweg {

/// The processor time that the calling thread has used, which other programs disturb less than the clock.
double thread_seconds();

/// The least processor time that `work()` takes in `runs` runs.
template <class Work>
double least_seconds(int runs, const Work& work) {
    double least = std::numeric_limits<double>::infinity();
    for (int run = 0; run < runs; ++run) {
        const double start = thread_seconds();
        work();
        least = std::min(least, thread_seconds() - start);
    }
    return least;
}

/// Operations are counted by the 32-bit lane, and bytes as those read plus those written.
struct Limits {
    Simd simd = Simd::scalar;
    /// Streaming through 256 MB, 4 MB and 256 kB: memory, the shared cache and the core's own.
    double memory_bytes_ns = 0;
    double shared_cache_bytes_ns = 0;
    double cache_bytes_ns = 0;
    /// A load whose address the load before gave, at random within the same three sizes.
    double memory_wait_ns = 0;
    double shared_cache_wait_ns = 0;
    double cache_wait_ns = 0;
    /// Half multiplications and half additions, never fused.
    double operations_ns = 0;
    double divisions_ns = 0;
    double roots_ns = 0;
    /// Loads and stores of one value each, two to one, at unrelated places in the nearest cache.
    double accesses_ns = 0;
};

/// Takes about a second.
Limits measure_limits(Simd simd = best_simd_level());

/// A loop's time for one item, such as a cell, and what its code does for that item.
struct HotLoop {
    std::string name;
    double ns = 0;
    /// Each byte counts once, under the farthest place that it comes from or goes to.
    double memory_bytes = 0;
    double shared_cache_bytes = 0;
    double cache_bytes = 0;
    /// Arithmetic, logic, comparisons and shuffles.
    double operations = 0;
    double divisions = 0;
    double roots = 0;
    /// Loads and stores that cannot be vectors. A gather counts one for each lane.
    double accesses = 0;
};

void print_limits(const Limits& limits);

/// A table of the loops, each with the limit that would take longest over its work and the share of it
/// reached.
void print_hot_loops(const Limits& limits, const std::vector<HotLoop>& loops);

}  // namespace thalweg
