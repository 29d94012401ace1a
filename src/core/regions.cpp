#include "core/regions.hpp"

#include <numeric>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

using Runs = std::vector<Regions::Run>;

Runs find_runs(const Context& ctx, const Mask& mask, std::uint8_t value) {
    const auto band_runs = [&](int first, int end) {
        Runs runs;
        for (int y = first; y < end; ++y) {
            const std::uint8_t* row = mask.row(y);
            const std::uint8_t* row_end = row + mask.width();
            for (const std::uint8_t* at = std::find(row, row_end, value); at != row_end;) {
                const std::uint8_t* stop =
                    std::find_if(at, row_end, [&](std::uint8_t cell) { return cell != value; });
                runs.push_back({y, static_cast<int>(at - row), static_cast<int>(stop - row), 0});
                at = std::find(stop, row_end, value);
            }
        }
        return runs;
    };
    return parallel_reduce(ctx, mask.height(), Runs(), band_runs, [](Runs& all, const Runs& part) {
        all.insert(all.end(), part.begin(), part.end());
    });
}

}  // namespace

Regions find_regions(const Context& ctx, const Frame& frame, const Mask& mask, std::uint8_t value) {
    Regions found{find_runs(ctx, mask, value), {}};
    Runs& runs = found.runs;
    std::vector<std::size_t> parent(runs.size());
    std::iota(parent.begin(), parent.end(), std::size_t{0});
    const auto root = [&](std::size_t run) {
        while (parent[run] != run) run = parent[run] = parent[parent[run]];
        return run;
    };
    const auto join = [&](std::size_t a, std::size_t b) {
        a = root(a);
        b = root(b);
        parent[std::max(a, b)] = std::min(a, b);
    };
    const auto join_across_seam = [&](std::size_t west, std::size_t east) {
        if (frame.wraps && runs[west].first == 0 && runs[east].end == frame.width) join(west, east);
    };

    for (std::size_t above = 0, first = 0, end = 0; first < runs.size(); above = first, first = end) {
        while (end < runs.size() && runs[end].y == runs[first].y) ++end;
        join_across_seam(first, end - 1);
        if (runs[above].y + 1 != runs[first].y) continue;
        join_across_seam(first, first - 1);
        join_across_seam(above, end - 1);
        for (std::size_t a = above, b = first; a < first && b < end;) {
            if (runs[a].first <= runs[b].end && runs[b].first <= runs[a].end) join(a, b);
            ++(runs[a].end < runs[b].end ? a : b);
        }
    }

    for (std::size_t i = 0; i < runs.size(); ++i) {
        Regions::Run& run = runs[i];
        if (root(i) == i) {
            run.region = static_cast<int>(found.regions.size());
            found.regions.emplace_back();
        } else {
            run.region = runs[root(i)].region;
        }
        Regions::Region& region = found.regions[run.region];
        region.cells += run.end - run.first;
        region.on_edge =
            region.on_edge || frame.on_edge(run.first, run.y) || frame.on_edge(run.end - 1, run.y);
    }
    return found;
}

void remove_small_regions(const Context& ctx, const Frame& frame, std::uint8_t value, double least_m2,
                          Mask& mask) {
    const Regions found = find_regions(ctx, frame, mask, value);
    for (const Regions::Run& run : found.runs) {
        const Regions::Region& region = found.regions[run.region];
        if (region.on_edge || static_cast<double>(region.cells) * frame.cell_m * frame.cell_m >= least_m2)
            continue;
        std::fill(mask.row(run.y) + run.first, mask.row(run.y) + run.end, value == 0 ? 1 : 0);
    }
}

}  // namespace thalweg
