#include "detail/swarm.hpp"

#include <cmath>
#include <cstring>

#include "detail/tally.hpp"

namespace thalweg {

void Swarm::run() {
    const auto stride = static_cast<std::int32_t>(sheet_->stride());
    const auto size = static_cast<std::int32_t>(sheet_->size());
    for (int i = 0; i < count_; ++i) lanes_.below[i] = in_ring(lanes_.cell[i] + stride, size);
    lookahead_.follow(first_column_, last_column_);
    for (auto* zero : {&lanes_.push_x, &lanes_.push_y, &lanes_.heading_x, &lanes_.heading_y, &lanes_.descent,
                       &lanes_.load})
        zero->fill(0.0F);
    lanes_.alive.fill(1.0F);
    float water = 1.0F;
    for (int step = 0; step < lifetime_; ++step, water *= physics_.kept) {
        read_ground();
        lookahead_.fetch(2 * lifetime_);
        steer();
        lookahead_.fetch(2 * lifetime_);
        // Each lets go of its load over its last steps, so that none is dropped in a heap.
        carry(water * lesser(1.0F, static_cast<float>(lifetime_ - 1 - step) / 8));
        advance();
        record();
    }
    count_ = 0;
}

void Swarm::read_ground() {
    const float* height_m = sheet_->height_m.data();
    const float* yield = sheet_->spare_a.data();
#pragma GCC unroll 4
    for (Index i = 0, count = count_; i < count; ++i) {
        const Index cell = lanes_.cell[i];
        std::memcpy(&lanes_.north[2 * i], height_m + cell, 2 * sizeof(float));
        std::memcpy(&lanes_.south[2 * i], height_m + lanes_.below[i], 2 * sizeof(float));
        lanes_.yield[i] = yield[cell];
    }
}

void Swarm::steer() {
    wide_for(sheet_->simd, 0, count_, [p = physics_, d = &lanes_](Index i) {
        const float north = d->north[2 * i] - d->north[2 * i + 1];
        const float twist = (d->south[2 * i] - d->south[2 * i + 1]) - north;
        const float fall_x = (north + twist * d->y[i]) * p.per_m;
        const float fall_y = (d->north[2 * i] - d->south[2 * i] + twist * d->x[i]) * p.per_m;

        const float push_x = fall_x + (d->push_x[i] - fall_x) * p.inertia;
        const float push_y = fall_y + (d->push_y[i] - fall_y) * p.inertia;
        const float to_unit = 1.0F / std::sqrt(push_x * push_x + push_y * push_y + 1e-16F);
        const float heading_x = push_x * to_unit;
        const float heading_y = push_y * to_unit;

        // Along the mean of this heading and the last: the descent of a droplet that crosses and recrosses a
        // gully is the gully's, not its banks', and one that is caught in a pit makes no progress.
        const float along_x = 0.5F * (heading_x + d->heading_x[i]);
        const float along_y = 0.5F * (heading_y + d->heading_y[i]);
        const float fall = fall_x * along_x + fall_y * along_y;
        d->progress[i] = along_x * along_x + along_y * along_y;
        // It remembers the last few steps. Cutting by the slope underfoot would turn each bump into a pool.
        d->descent[i] = greater(d->descent[i] + (fall - d->descent[i]) * 0.2F, 0.0F);
        d->push_x[i] = push_x;
        d->push_y[i] = push_y;
        d->heading_x[i] = heading_x;
        d->heading_y[i] = heading_y;
    });
}

void Swarm::carry(float water) {
    wide_for(sheet_->simd, 0, count_, [water, p = physics_, d = &lanes_](Index i) {
        // The sea ends a droplet, and takes its load.
        const float alive = d->yield[i] < 0.0F ? 0.0F : d->alive[i];
        const float speed = std::sqrt(1.0F + d->descent[i] * p.gravity);
        const float spare = lesser(d->descent[i] * speed * p.capacity, p.max_load) * water - d->load[i];
        const float cut = held(spare * p.erode_rate * d->yield[i], 0.0F, p.max_change) * alive;
        const float fill = held(-spare * p.deposit_rate, 0.0F, p.max_change) * alive;
        const tally::Halves sums = tally::pack(cut, fill, alive * d->progress[i]);
        d->tally[2 * i] = sums.low;
        d->tally[2 * i + 1] = sums.high;
        d->load[i] += cut - fill;
        d->alive[i] = alive;
    });
}

void Swarm::advance() {
    wide_for(sheet_->simd, 0, count_,
             [stride = static_cast<std::int32_t>(sheet_->stride()),
              size = static_cast<std::int32_t>(sheet_->size()), d = &lanes_](Index i) {
                 d->nearest[i] =
                     in_ring(d->cell[i] + (d->x[i] >= 0.5F ? 1 : 0) + (d->y[i] >= 0.5F ? stride : 0), size);
                 const float x = d->x[i] + d->heading_x[i] * kDropletStep * d->alive[i];
                 const float y = d->y[i] + d->heading_y[i] * kDropletStep * d->alive[i];
                 const std::int32_t cells_x = (x >= 1.0F ? 1 : 0) - (x < 0.0F ? 1 : 0);
                 const std::int32_t cells_y = (y >= 1.0F ? 1 : 0) - (y < 0.0F ? 1 : 0);
                 const std::int32_t moves = d->alive[i] > 0.0F ? 1 : 0;
                 const std::int32_t cell = d->cell[i] + ((cells_x + cells_y * stride) & -moves);
                 d->cell[i] = in_ring(cell, size) + (cell < 0 ? size : 0);
                 d->below[i] = in_ring(d->cell[i] + stride, size);
                 d->x[i] = x - static_cast<float>(cells_x);
                 d->y[i] = y - static_cast<float>(cells_y);
             });
}

void Swarm::record() {
    std::uint64_t* sums = sheet_->tally.data();
    // A few places are found before any is added to, or each would wait to learn where the last was stored.
    constexpr Index kAtOnce = 8;
    const Index count = count_;
    Index i = 0;
    for (; i + kAtOnce <= count; i += kAtOnce) {
        std::array<std::uint64_t*, kAtOnce> places{};
        for (Index k = 0; k < kAtOnce; ++k) places[k] = sums + lanes_.nearest[i + k];
        for (Index k = 0; k < kAtOnce; ++k) *places[k] += tally::join(&lanes_.tally[2 * (i + k)]);
    }
    for (; i < count; ++i) sums[lanes_.nearest[i]] += tally::join(&lanes_.tally[2 * i]);
}

}  // namespace thalweg
