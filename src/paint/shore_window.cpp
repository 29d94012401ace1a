#include "paint/shore_window.hpp"

#include <cmath>
#include <vector>

namespace thalweg {
namespace {

/// The least of value + cost[|dx|] + cost[|dy|] round each pixel. Over a few pixels these plain vector loops
/// are ten times as fast as the filters whose cost is free of the radius.
Shorts least_around(const Shorts& values, const std::vector<std::int16_t>& cost) {
    const auto lower = [](std::int16_t* out, const std::int16_t* in, int count, std::int16_t added) {
        for (int i = 0; i < count; ++i) out[i] = std::min(out[i], static_cast<std::int16_t>(in[i] + added));
    };
    const int width = values.width();
    const int height = values.height();
    const auto reach = static_cast<int>(cost.size()) - 1;
    Shorts across = values.clone();
    for (int y = 0; y < height; ++y) {
        for (int k = 1; k <= std::min(reach, width - 1); ++k) {
            lower(across.row(y), values.row(y) + k, width - k, cost[k]);
            lower(across.row(y) + k, values.row(y), width - k, cost[k]);
        }
    }
    Shorts least = across.clone();
    for (int k = 1; k <= std::min(reach, height - 1); ++k) {
        lower(least.data(), across.row(k), (height - k) * width, cost[k]);
        lower(least.row(k), across.data(), (height - k) * width, cost[k]);
    }
    return least;
}

Shorts negated(const Shorts& values) {
    Shorts result(values.width(), values.height());
    std::transform(values.begin(), values.end(), result.begin(),
                   [](std::int16_t value) { return static_cast<std::int16_t>(-value); });
    return result;
}

/// Nothing up to `reach_px`, then a ramp to `span` over as much again.
std::vector<std::int16_t> fading_cost(int reach_px, int span) {
    std::vector<std::int16_t> cost(2 * reach_px + 1);
    for (int k = 1; k <= reach_px; ++k) cost[reach_px + k] = static_cast<std::int16_t>(span * k / reach_px);
    return cost;
}

}  // namespace

int shore_reach_px(float shift_px) {
    return static_cast<int>(std::ceil(1.5F * std::min(shift_px, kMostShiftPx))) + 1;
}

Shorts squared_distance(const Mask& land, std::uint8_t value, int reach_px) {
    const auto far = static_cast<std::int16_t>(reach_px * reach_px);
    Shorts distance(land.width(), land.height());
    std::transform(land.begin(), land.end(), distance.begin(),
                   [=](std::uint8_t is_land) { return is_land == value ? std::int16_t{0} : far; });
    std::vector<std::int16_t> cost(reach_px);
    for (int k = 0; k < reach_px; ++k) cost[k] = static_cast<std::int16_t>(k * k);
    return least_around(distance, cost);
}

Shorts widest_within(const Shorts& values, int reach_px) {
    return negated(least_around(negated(values), std::vector<std::int16_t>(reach_px + 1)));
}

Shorts spread_marks(const Shorts& parts, int pin_reach_px, int rough_reach_px) {
    const Shorts calmest = least_around(parts, fading_cost(pin_reach_px, kJitterParts));
    Shorts spread = negated(least_around(negated(parts), fading_cost(rough_reach_px, 8 * kJitterParts)));
    for (std::size_t i = 0; i < spread.size(); ++i) {
        if (calmest[i] < kJitterParts) spread[i] = calmest[i];
    }
    return spread;
}

}  // namespace thalweg
