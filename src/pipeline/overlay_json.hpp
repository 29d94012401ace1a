#pragma once

#include "paint/overlay.hpp"
#include "pipeline/json.hpp"

namespace thalweg {

/// The contents of overlay.json, for an overlay that covers the extent of `world`. See docs/overlay.md.
Json overlay_json(const Frame& world, const MarkLegend& legend, const MarkSheet& sheet,
                  const std::vector<Feature>& features);

}  // namespace thalweg
