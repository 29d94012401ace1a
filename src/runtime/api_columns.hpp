// A chunk as the C API hands it out.
#pragma once

#include <thalweg/thalweg.h>

#include "chunk/chunk.hpp"

namespace thalweg {

/// Fills those of the buffers that are not null.
void copy_chunk(Simd simd, const Chunk& chunk, const thalweg_chunk_buffers& out);
/// As `to_c` of each column.
void copy_columns(Simd simd, const Chunk& chunk, thalweg_column* out);

}  // namespace thalweg
