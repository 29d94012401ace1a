#pragma once

#include <array>
#include <cstdint>

#include "detail/detail_params.hpp"
#include "detail/lookahead.hpp"
#include "detail/sheet.hpp"

namespace thalweg {

/// A step's length in cells. A droplet's range is its lifetime of these.
constexpr float kDropletStep = 0.8F;

/// Droplets that step together, one to a vector lane. They read the sheet's heights and add to its `tally`.
/// `spare_a` says how readily each sample gives way, and is negative where a droplet must stop.
/// A position is a cell and a place within it, so its rounding does not depend on where the window begins.
class Swarm {
public:
    /// They start within `strip`.
    Swarm(const ParticleParams& params, const SampleWindow& strip, Sheet& sheet)
        : physics_(params, sheet.cell_m()),
          lifetime_(params.lifetime),
          lookahead_(strip, static_cast<int>(static_cast<float>(params.lifetime) * kDropletStep), sheet),
          sheet_(&sheet) {}

    /// Droplets should come from west to east. `column` is near that of the cell.
    void add(int column, Index cell, float x, float y) {
        if (count_ == 0) first_column_ = column;
        last_column_ = column;
        lanes_.cell[count_] = static_cast<std::int32_t>(cell);
        lanes_.x[count_] = x;
        lanes_.y[count_] = y;
        if (++count_ == kLanes) run();
    }

    /// Lets the droplets added so far live out their lives.
    void run();

    /// For an index that has run off the end of the sheet's ring of `size` samples.
    static std::int32_t in_ring(std::int32_t index, std::int32_t size) {
        return index - (index >= size ? size : 0);
    }

private:
    static constexpr std::size_t kLanes = 128;

    /// The parameters as the inner loop wants them. Heights and loads are in cells.
    struct Physics {
        float per_m, max_change, inertia, capacity, max_load, erode_rate, deposit_rate, kept, gravity;

        Physics(const ParticleParams& params, float cell_m)
            : per_m(1.0F / cell_m),
              max_change(static_cast<float>(params.max_change)),
              inertia(static_cast<float>(params.inertia)),
              capacity(static_cast<float>(params.capacity)),
              max_load(static_cast<float>(params.max_load)),
              erode_rate(static_cast<float>(params.erode_rate)),
              deposit_rate(static_cast<float>(params.deposit_rate)),
              kept(static_cast<float>(1.0 - params.evaporation)),
              gravity(static_cast<float>(params.gravity)) {}
    };

    struct Lanes {
        std::array<float, kLanes> x, y, descent, progress, load, alive, yield;
        /// The fall of the ground, with some of the last steps' kept by inertia; and its direction.
        std::array<float, kLanes> push_x, push_y, heading_x, heading_y;
        /// The corners of each droplet's cell: west, then east.
        std::array<float, 2 * kLanes> north, south;
        std::array<std::int32_t, kLanes> cell, below, nearest;
        /// The low half of each droplet's, then the high.
        std::array<std::uint32_t, 2 * kLanes> tally;
    };

    void read_ground();
    void steer();
    void carry(float water);
    void advance();
    void record();

    alignas(64) Lanes lanes_{};
    Physics physics_;
    int lifetime_;
    int count_ = 0;
    int first_column_ = 0;
    int last_column_ = 0;
    Lookahead lookahead_;
    Sheet* sheet_;
};

}  // namespace thalweg
