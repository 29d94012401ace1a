#include "pipeline/solve_landmasses.hpp"

#include <atomic>
#include <mutex>
#include <numeric>

#include "core/parallel.hpp"
#include "pipeline/costs.hpp"
#include "pipeline/make_geology.hpp"

namespace thalweg {
namespace {

/// A larger frame keeps every thread busy by itself.
constexpr std::size_t kMostCellsSideBySide = 1 << 20;

struct Schedule {
    std::vector<int> in_turn;
    /// Longest first.
    std::vector<int> side_by_side;
    double seconds = 0;
};

Schedule make_schedule(const std::vector<Landmass>& landmasses, std::vector<int> numbers, int threads) {
    // The largest frame goes first, while no result is held yet.
    std::ranges::stable_sort(numbers, std::greater(), [&](int i) { return landmasses[i].frame.size(); });
    Schedule schedule;
    for (const int number : numbers) schedule.seconds += solving_seconds(landmasses[number]);
    double left_s = schedule.seconds;
    for (const int number : numbers) {
        const double own_s = solving_seconds(landmasses[number]);
        const bool outlasts_the_rest = own_s * threads > left_s;
        if (outlasts_the_rest || landmasses[number].frame.size() > kMostCellsSideBySide) {
            schedule.in_turn.push_back(number);
            left_s -= own_s;
        } else {
            schedule.side_by_side.push_back(number);
        }
    }
    return schedule;
}

SolvedLandmass solve_one(const Context& ctx, const Manifest& manifest, const PlanetSettings& settings,
                         const Survey& survey, const Landmass& landmass) {
    Landscape landscape = solve_landmass(ctx, settings, survey, landmass);
    landscape.forcing.hillslope_area = {};
    landscape.forcing.soil = {};
    landscape.forcing.rainfall = {};
    add_alluvium({ctx.executor, ctx.simd}, manifest, landmass.frame, landscape);
    return pack_landmass(ctx, settings.frame, landmass, landscape, manifest.fluvial.k);
}

}  // namespace

void solve_landmasses(const Context& ctx, const Manifest& manifest, const PlanetSettings& settings,
                      const Survey& survey, const std::vector<Landmass>& landmasses,
                      const std::vector<int>& numbers, const LandmassSink& sink) {
    const Schedule schedule = make_schedule(landmasses, numbers, ctx.threads());
    double done = 0;
    for (const int number : schedule.in_turn) {
        const double share = solving_seconds(landmasses[number]) / schedule.seconds;
        const Context own{ctx.executor, ctx.simd, [&](double part) { ctx.progress(done + share * part); }};
        sink({ctx.executor, ctx.simd}, number,
             solve_one(own, manifest, settings, survey, landmasses[number]));
        done += share;
    }

    const Context serial{nullptr, ctx.simd};
    const std::size_t count = schedule.side_by_side.size();
    std::atomic<std::size_t> next = 0;
    std::mutex progress;
    parallel_for(ctx, ctx.threads(), [&](int /*worker*/) {
        try {
            for (std::size_t i = next++; i < count; i = next++) {
                const int number = schedule.side_by_side[i];
                sink(serial, number, solve_one(serial, manifest, settings, survey, landmasses[number]));
                const std::lock_guard lock(progress);
                done += solving_seconds(landmasses[number]) / schedule.seconds;
                ctx.progress(done);
            }
        } catch (...) {
            next = count;
            throw;
        }
    });
}

double solving_bytes(const Frame& planet, const std::vector<Landmass>& landmasses,
                     const std::vector<int>& numbers, int threads, bool keeps) {
    const Schedule schedule = make_schedule(landmasses, numbers, threads);
    const auto working = [&](int number) {
        return cost::kBytesPerLandmassCell * static_cast<double>(landmasses[number].frame.size());
    };
    const auto kept = [&](int number) {
        return keeps ? static_cast<double>(SolvedLandmass::kBytesPerCell * landmasses[number].cells) : 0.0;
    };
    double held = 0;
    double most = 0;
    for (const int number : schedule.in_turn) {
        most = std::max(most, held + working(number));
        held += kept(number);
    }
    for (int i = 0; i < std::ssize(schedule.side_by_side); ++i) {
        held += i < threads ? working(schedule.side_by_side[i]) : kept(schedule.side_by_side[i]);
    }
    return cost::kFixedBytes + static_cast<double>(planet.size()) + std::max(most, held);
}

double solving_seconds(const Landmass& landmass) {
    return cost::kSolveSecondsPerLandCell * static_cast<double>(landmass.cells) +
           cost::kSolveSecondsPerFrameCell * static_cast<double>(landmass.frame.size());
}

std::vector<int> landmass_shard(const std::vector<Landmass>& landmasses, int shard, int shards) {
    // Each landmass, largest first, goes to the share that has the least so far.
    std::vector<double> loads_s(std::min(landmasses.size(), static_cast<std::size_t>(shards)));
    std::vector<int> numbers;
    for (const int number : all_numbers(landmasses)) {
        const auto lightest = std::ranges::min_element(loads_s);
        *lightest += solving_seconds(landmasses[number]);
        if (lightest - loads_s.begin() == shard) numbers.push_back(number);
    }
    return numbers;
}

std::vector<int> all_numbers(const std::vector<Landmass>& landmasses) {
    std::vector<int> numbers(landmasses.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
}

}  // namespace thalweg
