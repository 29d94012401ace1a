#include "pipeline/layout.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/map_stream.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

constexpr double kBytesPerGeologyCell = 100;
/// While the finished geology is drawn, stored and detailed.
constexpr double kBytesPerStoredCell = 70;
/// The program, its libraries and the pictures, whatever the world's size.
constexpr double kFixedBytes = 64e6;
/// Cells are numbered in 31 bits.
constexpr std::size_t kMostGeologyCells = std::size_t{46340} * 46340;

int coarsen(int side, int factor) {
    return std::max(kLeastSide, (side - 1 + factor / 2) / factor + 1);
}

Frame canvas(const Manifest& manifest, int side) {
    const double extent_m = (manifest.vertices_per_side - 1) * manifest.quad_cm / 100;
    return {side, side, extent_m / (side - 1)};
}

/// The same ground with `side` samples along its longer side.
Frame with_side(const Frame& frame, int side) {
    if (side == std::max(frame.width, frame.height)) return frame;
    return frame.with_cell(std::max(frame.extent_x_m(), frame.extent_y_m()) / (side - 1));
}

}  // namespace

int requested_geology_side(const Manifest& manifest) {
    if (manifest.size == 0 || !manifest.runs_detail_stage()) return manifest.size;
    return coarsen(manifest.size, manifest.geology_factor);
}

Layout lay_out(const Manifest& manifest, int threads) {
    const bool full_size = manifest.size == 0;
    const int side = full_size ? coarsen(manifest.vertices_per_side, manifest.geology_factor)
                               : requested_geology_side(manifest);
    Layout layout{.geology = canvas(manifest, side)};
    bool on_canvas = true;
    if (manifest.source.kind == "file") {
        const FileHeader header = inspect_source_file(manifest, layout.geology);
        on_canvas = !header.georeferenced;
        layout.peak_bytes = header.peak_bytes;
        layout.geology = header.frame;
        // Stretching an image over more samples than it has would add nothing to the geology.
        if (on_canvas && full_size) {
            layout.geology = canvas(manifest, std::clamp(header.square_side, kLeastSide, side));
        }
    }

    const int longer_side = std::max(layout.geology.width, layout.geology.height);
    if (full_size && on_canvas) {
        layout.final_grid = canvas(manifest, manifest.vertices_per_side);
    } else if (!full_size && manifest.runs_detail_stage()) {
        layout.final_grid = with_side(layout.geology, manifest.size);
    } else {
        layout.final_grid = with_side(layout.geology, (longer_side - 1) * manifest.geology_factor + 1);
    }
    const auto cells = static_cast<double>(layout.geology.size());
    double grids_bytes = kBytesPerGeologyCell * cells;
    if (manifest.runs_detail_stage()) {
        const auto layers = static_cast<int>(stacked_layers(manifest.layers).size());
        grids_bytes = std::max(
            grids_bytes, kBytesPerStoredCell * cells + map_stream_bytes(layout.final_grid, layers, threads));
    }
    layout.peak_bytes = kFixedBytes + std::max(layout.peak_bytes, grids_bytes);
    return layout;
}

Layout lay_out_within(const Manifest& manifest, const MemoryLimit& limit, int threads) {
    const auto fits = [&](const Layout& layout) {
        return layout.peak_bytes <= limit.bytes && layout.geology.size() <= kMostGeologyCells;
    };
    const Layout layout = lay_out(manifest, threads);
    if (manifest.runs_detail_stage() &&
        std::max(layout.final_grid.width, layout.final_grid.height) > kMostPngSide) {
        throw InputError(fmt::format(
            "a heightmap of {} x {} is past the limit of {} samples a side for one height.png. Store the "
            "world "
            "with --stage coast, where --size counts the geology grid, and then run `thalweg tiles`.",
            layout.final_grid.width, layout.final_grid.height, kMostPngSide));
    }
    if (fits(layout)) return layout;

    const Frame& counted = manifest.runs_detail_stage() ? layout.final_grid : layout.geology;
    int fitting = kLeastSide - 1;
    Manifest trial = manifest;
    for (int too_large = std::max(counted.width, counted.height); too_large - fitting > 1;) {
        trial.size = (fitting + too_large) / 2;
        (fits(lay_out(trial, threads)) ? fitting : too_large) = trial.size;
    }
    const std::string cure =
        fitting >= kLeastSide            ? fmt::format("--size {} covers the same ground and fits.", fitting)
        : manifest.source.kind == "file" ? "No --size fits: allow more memory, or crop the file."
                                         : "No --size fits: allow more memory.";
    const std::string grid =
        fmt::format("a geology grid of {} x {}", layout.geology.width, layout.geology.height);
    if (layout.peak_bytes <= limit.bytes) {
        throw InputError(fmt::format("{} is past the limit of {} cells. {}", grid, kMostGeologyCells, cure));
    }
    throw RunError(fmt::format("too little memory: {} needs about {}, and {} allows {}. {}", grid,
                               bytes_text(layout.peak_bytes), limit.set_by, bytes_text(limit.bytes), cure));
}

}  // namespace thalweg
