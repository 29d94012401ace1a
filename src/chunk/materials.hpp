#pragma once

#include "chunk/landforms.hpp"

namespace thalweg {

/// The last step of a chunk: settles turf, bare rock and snow on the finished heights, and fills `out`'s
/// cover, soil and beds. It uses up `coats`.
void dress(Workbench& bench, const float* height_m, const float* water_m, Coat* coats, Chunk& out);

}  // namespace thalweg
