#include "stats/statistics.hpp"

#include "stats/accumulator.hpp"
#include "stats/legend_classes.hpp"

namespace thalweg {

Statistics measure(const Context& ctx, const Ground& ground, const StatisticsParams& params) {
    Accumulator accumulator(params);
    accumulator.add_extent(ctx, ground.height_m, ground.land);
    accumulator.add_ground(ctx, ground);
    Statistics statistics = accumulator.finish();
    if (ground.painted) {
        statistics.painting = measure_painting(ctx, ground);
        statistics.uplift_classes.clear();
    }
    return statistics;
}

}  // namespace thalweg
