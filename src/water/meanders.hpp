#pragma once

#include "core/hash.hpp"
#include "water/streams.hpp"

namespace thalweg {

/// Swings smoothed streams into meanders where their ground is gentle, as far as the valley floor has room.
void meander_streams(const Context& ctx, const Frame& frame, const Grid<float>& height_m, Seed seed,
                     std::vector<Stream>& streams);

}  // namespace thalweg
