#include "limits.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdint>
#include <ctime>

#include "core/buffer.hpp"
#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "limits.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Adds the second half of `values` to the first: two floats read for each one written.
void stream(float* values, std::size_t half) {
    const hn::ScalableTag<float> d;
    for (std::size_t i = 0; i < half; i += hn::Lanes(d))
        hn::Store(hn::Load(d, values + i) + hn::Load(d, values + half + i), d, values + i);
}

/// Lanes a nanosecond, over enough separate chains of `even` and `odd` that none waits for its last result.
template <class Even, class Odd>
double lane_rate(int rounds, const Even& even, const Odd& odd) {
    constexpr int kPairs = 7;
    const hn::ScalableTag<float> d;
    volatile float unknown = 1.5F;
    const double seconds = least_seconds(9, [&]() HWY_ATTR {
        const auto operand = hn::Set(d, unknown / 1.4999999F);
        hn::Vec<decltype(d)> chains[2 * kPairs];
        for (auto& chain : chains) chain = hn::Set(d, unknown);
        for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 7
            for (int i = 0; i < kPairs; ++i) {
                chains[i] = even(chains[i], operand);
                chains[kPairs + i] = odd(chains[kPairs + i], operand);
            }
        }
        auto sum = hn::Zero(d);
        for (const auto& chain : chains) sum = sum + chain;
        volatile const float kept = hn::GetLane(hn::SumOfLanes(d, sum));
        static_cast<void>(kept);
    });
    return 2.0 * kPairs * rounds * static_cast<double>(hn::Lanes(d)) / (seconds * 1e9);
}

void measure_arithmetic(Limits& limits) {
    const auto multiply = [](auto a, auto b) HWY_ATTR { return a * b; };
    const auto add = [](auto a, auto b) HWY_ATTR { return a + b; };
    const auto divide = [](auto a, auto b) HWY_ATTR { return a / b; };
    const auto root = [](auto a, auto /*b*/) HWY_ATTR { return hn::Sqrt(a); };
    limits.operations_ns = lane_rate(500'000, multiply, add);
    limits.divisions_ns = lane_rate(50'000, divide, divide);
    limits.roots_ns = lane_rate(50'000, root, root);
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {
namespace {

constexpr std::size_t kMemoryBytes = 256 << 20;
constexpr std::size_t kSharedCacheBytes = 4 << 20;
constexpr std::size_t kCacheBytes = 256 << 10;

/// Visits every number below `count`, a power of two, in an order that no prefetcher guesses.
std::uint32_t scrambled_after(std::size_t i, std::size_t count) {
    return static_cast<std::uint32_t>((i * 1664525 + 1013904223) & (count - 1));
}

double stream_bytes_ns(Simd simd, std::size_t bytes) {
    Buffer<float> values(bytes / sizeof(float));
    const std::size_t passes = std::max<std::size_t>(1, (32 << 20) / bytes);
    const double seconds = least_seconds(passes == 1 ? 5 : 20, [&] {
        for (std::size_t pass = 0; pass < passes; ++pass)
            THALWEG_DISPATCH(simd, stream)(values.data(), values.size() / 2);
    });
    return 1.5 * static_cast<double>(bytes * passes) / (seconds * 1e9);
}

double wait_ns(std::size_t bytes) {
    constexpr int kLoads = 200'000;
    struct alignas(64) Line {
        std::uint32_t next;
    };
    Buffer<Line> lines(bytes / sizeof(Line));
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i].next = scrambled_after(i, lines.size());
    volatile std::uint32_t reached = 0;
    const double seconds = least_seconds(9, [&] {
        std::uint32_t at = reached;
        for (int i = 0; i < kLoads; ++i) at = lines[at].next;
        reached = at;
    });
    return seconds * 1e9 / kLoads;
}

double accesses_ns() {
    constexpr std::size_t kCount = 2048;
    constexpr int kPasses = 1000;
    std::array<std::uint32_t, kCount> places{};
    std::array<std::uint32_t, kCount> counts{};
    for (std::size_t i = 0; i < kCount; ++i) places[i] = scrambled_after(i, kCount);
    volatile std::uint32_t* count = counts.data();
    const double seconds = least_seconds(9, [&] {
        for (int pass = 0; pass < kPasses; ++pass) {
#pragma GCC unroll 8
            for (const std::uint32_t place : places) count[place] = count[place] + 1;
        }
    });
    return 3.0 * kCount * kPasses / (seconds * 1e9);
}

}  // namespace

double thread_seconds() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

Limits measure_limits(Simd simd) {
    Limits limits{.simd = simd,
                  .memory_bytes_ns = stream_bytes_ns(simd, kMemoryBytes),
                  .shared_cache_bytes_ns = stream_bytes_ns(simd, kSharedCacheBytes),
                  .cache_bytes_ns = stream_bytes_ns(simd, kCacheBytes),
                  .memory_wait_ns = wait_ns(kMemoryBytes),
                  .shared_cache_wait_ns = wait_ns(kSharedCacheBytes),
                  .cache_wait_ns = wait_ns(kCacheBytes),
                  .accesses_ns = accesses_ns()};
    THALWEG_DISPATCH(simd, measure_arithmetic)(limits);
    return limits;
}

void print_limits(const Limits& limits) {
    fmt::print("One thread with {}:\n", simd_name(limits.simd));
    fmt::print("  GB/s streamed: {:.0f} from memory, {:.0f} from the shared cache, {:.0f} from its own\n",
               limits.memory_bytes_ns, limits.shared_cache_bytes_ns, limits.cache_bytes_ns);
    fmt::print("  ns for a dependent load from each: {:.0f}, {:.1f}, {:.1f}\n", limits.memory_wait_ns,
               limits.shared_cache_wait_ns, limits.cache_wait_ns);
    fmt::print("  in one ns: {:.0f} operations, {:.1f} divisions, {:.1f} roots, {:.1f} single accesses\n",
               limits.operations_ns, limits.divisions_ns, limits.roots_ns, limits.accesses_ns);
}

void print_hot_loops(const Limits& limits, const std::vector<HotLoop>& loops) {
    fmt::print("{:40} {:>8} {:>7} {:>7} {:>9} {:>8}  {:12} {:>7}\n", "", "ns", "bytes", "ops", "div, root",
               "accesses", "bound by", "reached");
    for (const HotLoop& loop : loops) {
        const auto [least_ns, limit] = std::max<std::pair<double, std::string_view>>({
            {loop.memory_bytes / limits.memory_bytes_ns, "memory"},
            {loop.shared_cache_bytes / limits.shared_cache_bytes_ns, "shared cache"},
            {loop.cache_bytes / limits.cache_bytes_ns, "cache"},
            {loop.operations / limits.operations_ns, "arithmetic"},
            {loop.divisions / limits.divisions_ns + loop.roots / limits.roots_ns, "division"},
            {loop.accesses / limits.accesses_ns, "accesses"},
        });
        fmt::print("{:40} {:8.2f} {:7.1f} {:7.1f} {:9.1f} {:8.1f}  {:12} {:5.0f} %\n", loop.name, loop.ns,
                   loop.memory_bytes + loop.shared_cache_bytes + loop.cache_bytes, loop.operations,
                   loop.divisions + loop.roots, loop.accesses, limit, 100 * least_ns / loop.ns);
    }
}

}  // namespace thalweg
#endif
