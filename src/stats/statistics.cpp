#include "stats/statistics.hpp"

#include "stats/accumulator.hpp"

namespace thalweg {

Statistics measure(const Context& ctx, const Ground& ground, const StatisticsParams& params) {
    Accumulator accumulator(params);
    accumulator.add_extent(ctx, ground.height_m, ground.land);
    accumulator.add_ground(ctx, ground);
    return accumulator.finish();
}

}  // namespace thalweg
