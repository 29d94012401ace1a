// A window of chunks as maps: the work of `thalweg chunks`. See docs/runtime.md.
#pragma once

#include <filesystem>
#include <optional>
#include <thalweg/thalweg.hpp>

#include "core/colour.hpp"
#include "core/context.hpp"
#include "detail/window.hpp"
#include "pipeline/run_log.hpp"

namespace thalweg {

struct ChunkMapsRequest {
    std::filesystem::path world;
    std::filesystem::path out;
    /// In chunks. Without it, a kilometre of a high coast.
    std::optional<SampleWindow> window;
};

struct FinishedChunkMaps {
    SampleWindow window;
    /// Of making one chunk whose data is in the cache.
    double p50_ms = 0;
    double p99_ms = 0;
    /// Of every column, in 16 hexadecimal digits.
    std::string hash;
    /// The content of chunks.json.
    Json index;
};

/// A pixel of shaded.png.
Colour shade_column(const runtime::Chunk& chunk, int i, int j, Colour cover);

FinishedChunkMaps write_chunk_maps(const Context& ctx, const ChunkMapsRequest& request, RunLog& log);

}  // namespace thalweg
