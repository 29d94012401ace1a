// The solver's hot loops against the machine's limits. The counts for each cell are read off their code.
#include <fmt/core.h>

#include "erosion/flow_tree.hpp"
#include "erosion/routing.hpp"
#include "erosion/stepper.hpp"
#include "limits.hpp"
#include "tectonics/block.hpp"
#include "water/relax.hpp"

namespace thalweg {
namespace {

/// Large enough that no cache holds a step's grids.
const Frame kFrame{2049, 2049, 8};
constexpr int kRuns = 7;

template <class Work>
double ns_a_cell(const Work& work, int runs = kRuns) {
    return least_seconds(runs, work) * 1e9 / static_cast<double>(kFrame.size());
}

template <class Row>
double rows_ns_a_cell(const Row& row, int runs = kRuns) {
    return ns_a_cell([&] { parallel_rows({}, kFrame.height, row); }, runs);
}

/// The block of `bench/peer.py`, once it has valleys.
class Block {
public:
    explicit Block(int receivers)
        : forcing_(make_block(0.25, Seed(7))->sample(ctx_, kFrame)),
          domain_(ctx_, kFrame, forcing_.land),
          height_m_(make_block(0.25, Seed(7))->initial_height_m(ctx_, kFrame)),
          stepper_(ctx_, domain_, forcing_,
                   {.diffusion_m2_yr = 0.005,
                    .receivers = receivers,
                    .hillslope_area_m2 = 0,
                    .max_slope_deg = 90,
                    .deposition = 0,
                    .grade = 0,
                    .gullying = 0},
                   1500) {
        FlowTree(ctx_, domain_, height_m_).fill(height_m_);
        for (int step = 0; step < 30; ++step) stepper_.step(height_m_);
    }

    /// The parts of a step, timed in the order in which they run.
    std::vector<HotLoop> step_loops() {
        const StepTerms& terms = stepper_.terms();
        FlowOrder order(ctx_, domain_);
        FlowList list{Buffer<std::uint32_t>(order.capacity()), Buffer<Way>(order.capacity())};
        StepCells cells{Grid<std::uint64_t>(kFrame)};
        GreatestRises greatest_m{};
        greatest_m.fill(1e12F);
        std::vector<Route> routes(kFrame.width);

        const auto route = [&](int y) {
            route_row(ctx_.simd, domain_, height_m_, y, terms.receivers, routes.data());
        };
        const auto sum = [&](const FlowOrder::Turn& turn) {
            return sum_downstream(ctx_.simd, terms, height_m_, turn, cells, list);
        };
        const auto update = [&](int y) { prepare_update(ctx_.simd, terms, height_m_, height_m_, y, cells); };
        const auto settle = [&](FlowOrder::Run run) {
            solve_upstream(ctx_.simd, terms, greatest_m, cells, list, run, height_m_);
        };
        std::array<double, 4> ns{1e9, 1e9, 1e9, 1e9};
        for (int run = 0; run < kRuns; ++run) {
            ns[0] = std::min(ns[0], rows_ns_a_cell(route, 1));
            ns[1] = std::min(ns[1], ns_a_cell([&] { order.build(sum); }, 1));
            ns[2] = std::min(ns[2], rows_ns_a_cell(update, 1));
            ns[3] = std::min(ns[3], ns_a_cell([&] { order.upstream(settle); }, 1));
        }

        const auto splits =
            std::ranges::count_if(list.ways, [](Way way) { return (way >> kShareShift) % kWholeShare != 0; });
        const double parcels = 1 + static_cast<double>(splits) / static_cast<double>(kFrame.size());
        const bool two = terms.receivers == 2;
        const auto named = [&](const char* name) {
            return fmt::format("{}, {}", name, two ? "two receivers" : "one receiver");
        };
        return {{.name = named("Route"),
                 .ns = ns[0],
                 .memory_bytes = 5,
                 .cache_bytes = 4,
                 .operations = two ? 111. : 51.,
                 .divisions = two ? 1. : 0.},
                // `sum_downstream` routes as it goes.
                {.name = named("Order and sum"),
                 .ns = ns[1] - ns[0],
                 .memory_bytes = 14,
                 .cache_bytes = 20 + 56 * parcels,
                 .operations = (two ? 64 : 39) + 12 * parcels,
                 .accesses = 7 * parcels},
                {.name = named("Coefficients"),
                 .ns = ns[2],
                 .memory_bytes = 24,
                 .operations = two ? 34. : 30.,
                 .divisions = 1,
                 .roots = two ? 2. : 1.},
                {.name = named("Sweep upstream"),
                 .ns = ns[3],
                 .memory_bytes = 22,
                 .operations = two ? 26. : 13.,
                 .accesses = two ? 14. : 11.}};
    }

    /// What the block does not need, but a world does.
    std::vector<HotLoop> other_loops() {
        Grid<float> other_m = height_m_.clone();
        const double creep_ns =
            rows_ns_a_cell([&](int y) { creep_row(ctx_.simd, stepper_.terms(), height_m_, y, other_m); });
        StepCells cells{{}, Grid<std::uint32_t>(kFrame)};
        const double measure_ns =
            rows_ns_a_cell([&](int y) { measure_erosion(ctx_.simd, domain_, height_m_, y, cells, nullptr); });
        constexpr int kPasses = 10;
        const double relax_ns =
            ns_a_cell([&] { relax_sediment(ctx_, domain_, height_m_, 2 * kFrame.cell_m, other_m); }, 3) /
            kPasses;
        const FlowTree tree(ctx_, domain_, height_m_);
        const double fill_ns = ns_a_cell([&] { tree.fill(height_m_); });
        return {
            {.name = "A sub-step of creep", .ns = creep_ns, .memory_bytes = 9, .operations = 17},
            {.name = "Depth eroded", .ns = measure_ns, .memory_bytes = 13, .operations = 11},
            {.name = "A pass of spreading sediment", .ns = relax_ns, .memory_bytes = 13, .operations = 30},
            {.name = "Fill along the flow",
             .ns = fill_ns,
             .memory_bytes = 13,
             .operations = 5,
             .accesses = 9}};
    }

private:
    Context ctx_;
    ForcingGrids forcing_;
    Domain domain_;
    Grid<float> height_m_;
    Stepper stepper_;
};

void report() {
    const Limits limits = measure_limits();
    print_limits(limits);
    std::vector<HotLoop> loops = Block(1).step_loops();
    Block block(2);
    for (const auto& more : {block.step_loops(), block.other_loops()})
        loops.insert(loops.end(), more.begin(), more.end());
    fmt::print("For each of {} x {} cells:\n", kFrame.width, kFrame.height);
    print_hot_loops(limits, loops);
}

}  // namespace
}  // namespace thalweg

int main() {
    thalweg::report();
}
