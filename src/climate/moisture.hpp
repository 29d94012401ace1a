// Water vapour on its way from where it evaporates to where it falls, on a planet or on flat ground.
#pragma once

#include "climate/transport.hpp"
#include "core/parallel.hpp"

namespace thalweg {

/// The air over one cell. Amounts are in mm of water and rates are per second.
template <class V>
struct AirColumn {
    /// What it holds when saturated: less where it is cold or the ground is high.
    V capacity;
    /// The share of its water that would fall from saturated air: more where the air rises.
    V fallout;
    /// Evaporation is `supply - uptake * water`.
    V supply;
    V uptake;

    /// Rain climbs steeply with the column's humidity (Bretherton et al. 2004): here as its fourth power.
    V rain(const V& water) const { return share_falling(water) * water; }
    V share_falling(const V& water) const {
        const V humidity = water / capacity;
        return fallout * humidity * humidity * humidity;
    }
};

/// One Newton step of `water` towards the balance of transport, evaporation and rain.
template <class V>
void carry_moisture(const Context& ctx, const Frame& frame, Transport<V>& transport,
                    const Grid<AirColumn<V>>& air, Grid<V>& water) {
    constexpr float kMostHumidity = 1.5F;
    const auto exchange = make_grid(ctx, frame, [&](int x, int y) {
        const AirColumn<V>& column = air(x, y);
        const V held = smaller(water(x, y), kMostHumidity * column.capacity);
        const V falling = column.share_falling(held);
        return Exchange<V>{column.uptake + 4.0F * falling, column.supply + 3.0F * falling * held};
    });
    transport.solve(exchange, 1, water);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        water[i] = smaller(larger(water[i], 0.01F * air[i].capacity), kMostHumidity * air[i].capacity);
    });
}

}  // namespace thalweg
