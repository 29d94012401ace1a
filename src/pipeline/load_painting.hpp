// Paintings, if they fit in memory. The header tells, so one that does not is refused at once.
#pragma once

#include "io/painting.hpp"
#include "pipeline/memory.hpp"

namespace thalweg {

/// The most that is held while a painting is read and its pixels are given their classes.
double painting_bytes(const PaintingSize& size);

// Both throw RunError for a painting that does not fit.
void check_painting_memory(const std::filesystem::path& path, const MemoryLimit& limit);
Painting load_painting(const Context& ctx, const std::filesystem::path& path);

}  // namespace thalweg
