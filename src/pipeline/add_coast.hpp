#pragma once

#include "coast/coast.hpp"
#include "pipeline/manifest.hpp"
#include "store/world.hpp"

namespace thalweg {

/// Lays the sea floor and shapes the shore. `sediment_m` is the geology's field, and may be empty.
CoastFigures add_coast(const Context& ctx, const Manifest& manifest, Geology& geology,
                       Grid<float>& sediment_m);

}  // namespace thalweg
