#pragma once

#include <cstdint>

#include "paint/planet.hpp"
#include "store/world.hpp"

namespace thalweg {

/// What a world keeps of one landmass: its own cells, run after run.
struct SolvedLandmass {
    static constexpr std::size_t kBytesPerCell = 4 * sizeof(float) + 1;

    SolvedLandmass() = default;
    explicit SolvedLandmass(std::size_t cells)
        : height_m(cells), uplift_mm_yr(cells), erodibility(cells), sediment_m(cells), land(cells) {}

    /// Above the sea.
    Buffer<float> height_m;
    Buffer<float> uplift_mm_yr;
    /// K itself.
    Buffer<float> erodibility;
    Buffer<float> sediment_m;
    /// 0 where the sea has drowned a cell.
    Buffer<std::uint8_t> land;
    std::uint64_t cell_steps = 0;
};

/// `landscape` lies on the landmass's frame, and its erodibility multiplies `k`.
SolvedLandmass pack_landmass(const Context& ctx, const Frame& planet, const Landmass& landmass,
                             const Landscape& landscape, double k);

/// All sea, at sea level, with the fields that a landmass fills.
Geology empty_sea(const Context& ctx, const Frame& frame, double sea_level_m);

/// Writes a landmass into `geology`, whose sample (0, 0) is the planet's (`first_x`, `first_y`).
void place_landmass(const Context& ctx, const Frame& planet, const Landmass& landmass,
                    const SolvedLandmass& solved, int first_x, int first_y, Geology& geology);

}  // namespace thalweg
