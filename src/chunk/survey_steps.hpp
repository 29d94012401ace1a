// The surveyor's three jobs.
#pragma once

#include "chunk/surveyor.hpp"

namespace thalweg {

/// Fills `world.profiles`.
void classify_regions(const Context& ctx, const SurveySource& source, ChunkWorld& world);

/// By tile, row by row.
RiverTileMap index_rivers(const SurveySource& source, const ChunkWorld& world);

bool survey_sites(const SurveySource& source, const ChunkWorld& world, int tile_x, int tile_y,
                  std::span<Site> out);

/// A share from 0 to 1 as a byte.
inline std::uint8_t share_byte(float share) {
    return static_cast<std::uint8_t>(share > 0 ? (share < 1 ? share * 255 + 0.5F : 255.0F) : 0.0F);
}

/// From 0 to 1, as in detail.
inline float hardness_at(const DetailSource& ground, std::size_t cell) {
    if (ground.erodibility == nullptr) return 0.5F;
    const auto usual = static_cast<float>(ground.usual_erodibility);
    return usual / std::max(usual + (*ground.erodibility)[cell], 1e-30F);
}

inline float or_zero(const Grid<float>* field, std::size_t cell) {
    return field == nullptr ? 0.0F : (*field)[cell];
}

}  // namespace thalweg
