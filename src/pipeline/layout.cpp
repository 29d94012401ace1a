#include "pipeline/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "pipeline/costs.hpp"
#include "pipeline/file_source.hpp"
#include "pipeline/load_painting.hpp"
#include "pipeline/map_stream.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

/// Cells are numbered in 31 bits.
constexpr std::size_t kMostGeologyCells = std::size_t{46340} * 46340;
/// As meta.json takes it.
constexpr int kMostFinalSide = 1 << 22;
/// The shorter side of a long, thin painting is stretched to this many cells.
constexpr int kLeastShortSide = 8;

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

/// Held where an int can count it. Anything near that size is refused.
int whole_cells(double count) {
    return static_cast<int>(std::clamp(std::round(count), double{kLeastShortSide}, 1e9));
}

/// A painting's ground, on which grids of any size are laid.
class PaintedCanvas {
public:
    explicit PaintedCanvas(const PlanetParams& planet)
        : size_(inspect_painting(planet.painting)),
          wraps_(planet.width_km <= 0),
          across_m_(1000 * (wraps_ ? planet.circumference_km : planet.width_km)) {}

    double reading_bytes() const { return painting_bytes(size_); }

    Frame with_cell(double cell_m) const {
        const Frame frame = with_cells_across(whole_cells(across_m_ / cell_m));
        return std::max(frame.width, frame.height) < kLeastSide ? with_side(kLeastSide) : frame;
    }

    /// With `side` samples along the longer side.
    Frame with_side(int side) const {
        const int cells = side - ends();
        if (size_.width >= size_.height) return with_cells_across(cells);
        Frame frame = with_cells_across(whole_cells(static_cast<double>(cells) * size_.width / size_.height));
        frame.height = side;
        return frame;
    }

private:
    /// A flat world has a sample at both ends of its cells.
    int ends() const { return wraps_ ? 0 : 1; }

    Frame with_cells_across(int cells) const {
        const int rows = whole_cells(static_cast<double>(cells) * size_.height / size_.width);
        return {cells + ends(), rows + ends(), across_m_ / cells, wraps_};
    }

    PaintingSize size_;
    bool wraps_;
    double across_m_;
};

/// `geology` on cells of about `cell_m`, or as it is if they would be coarser.
Frame refine(const Frame& geology, double cell_m) {
    if (cell_m >= geology.cell_m) return geology;
    const double longer_m = std::max(geology.extent_x_m(), geology.extent_y_m());
    return geology.with_cell(std::max(cell_m, longer_m / 1e9));
}

double stream_bytes(const Manifest& manifest, const Frame& final_grid, int threads) {
    if (!manifest.runs_detail_stage()) return 0;
    return map_stream_bytes(final_grid, static_cast<int>(stacked_layers(manifest.layers).size()), threads);
}

Layout lay_out_painting(const Manifest& manifest, int threads, double bytes_per_cell) {
    const PaintedCanvas canvas(manifest.planet);
    Layout layout{.geology = canvas.with_cell(manifest.planet.cell_m)};
    layout.final_grid = refine(layout.geology, manifest.quad_cm / 100);
    if (manifest.size != 0) {
        const double factor = layout.geology.cell_m / layout.final_grid.cell_m;
        if (manifest.runs_detail_stage()) {
            const Frame wanted = canvas.with_side(manifest.size);
            layout.geology = canvas.with_cell(wanted.cell_m * factor);
            layout.final_grid = refine(layout.geology, wanted.cell_m);
            if (wanted.height > wanted.width) layout.final_grid.height = wanted.height;
        } else {
            layout.geology = canvas.with_side(manifest.size);
            layout.final_grid = refine(layout.geology, layout.geology.cell_m / factor);
        }
    }
    const auto cells = static_cast<double>(layout.geology.size());
    layout.peak_bytes = cost::kFixedBytes +
                        std::max(canvas.reading_bytes() + cells,
                                 bytes_per_cell * cells + stream_bytes(manifest, layout.final_grid, threads));
    return layout;
}

void refuse_large_final_grid(const Manifest& manifest, const Frame& grid) {
    const int side = std::max(grid.width, grid.height);
    if (manifest.runs_detail_stage() && side > kMostPngSide) {
        throw InputError(fmt::format(
            "a heightmap of {} x {} is past the limit of {} samples a side for one height.png. {}",
            grid.width, grid.height, kMostPngSide,
            manifest.painted() ? "Use `thalweg bake` and then `thalweg tiles`, or preview it with --size."
                               : "Store the world with --stage coast, where --size counts the geology grid, "
                                 "and then run `thalweg tiles`."));
    }
    if (manifest.painted() && side > kMostFinalSide) {
        throw InputError(
            fmt::format("a final grid of {} x {} is past the limit of {} samples a side. Raise quad_cm, and "
                        "planet.cell_m with it.",
                        grid.width, grid.height, kMostFinalSide));
    }
}

/// `lay(manifest)`, if that fits in `limit`.
template <class Lay>
Layout within(const Manifest& manifest, const MemoryLimit& limit, const Lay& lay) {
    const auto fits = [&](const Layout& layout) {
        return layout.peak_bytes <= limit.bytes && layout.geology.size() <= kMostGeologyCells;
    };
    if (manifest.painted()) {
        check_painting_memory(manifest.planet.painting, limit);
        if (!manifest.planet.overlay.empty()) check_painting_memory(manifest.planet.overlay, limit);
    }
    const Layout layout = lay(manifest);
    refuse_large_final_grid(manifest, layout.final_grid);
    if (fits(layout)) return layout;

    const Frame& counted = manifest.runs_detail_stage() ? layout.final_grid : layout.geology;
    int fitting = kLeastSide - 1;
    Manifest trial = manifest;
    for (int too_large = std::max(counted.width, counted.height); too_large - fitting > 1;) {
        trial.size = (fitting + too_large) / 2;
        (fits(lay(trial)) ? fitting : too_large) = trial.size;
    }
    std::string cure = fmt::format("--size {} covers the same ground and fits.", fitting);
    if (fitting < kLeastSide) {
        cure = manifest.source.kind == "file" ? "No --size fits: allow more memory, or crop the file."
               : manifest.painted()           ? "No --size fits: allow more memory, or shrink the painting."
                                              : "No --size fits: allow more memory.";
    } else if (manifest.painted() && manifest.size == 0) {
        trial.size = fitting;
        cure += fmt::format(" So does a planet.cell_m of {}.", std::ceil(lay(trial).geology.cell_m));
    }
    const std::string grid =
        fmt::format("a geology grid of {} x {}", layout.geology.width, layout.geology.height);
    if (layout.peak_bytes <= limit.bytes) {
        throw InputError(fmt::format("{} is past the limit of {} cells. {}", grid, kMostGeologyCells, cure));
    }
    throw RunError(fmt::format("too little memory: {} needs about {}, and {} allows {}. {}", grid,
                               bytes_text(layout.peak_bytes), limit.set_by, bytes_text(limit.bytes), cure));
}

}  // namespace

int requested_geology_side(const Manifest& manifest) {
    if (manifest.size == 0 || !manifest.runs_detail_stage()) return manifest.size;
    return coarsen(manifest.size, manifest.geology_factor);
}

Layout lay_out(const Manifest& manifest, int threads) {
    const double climate_bytes = manifest.has_climate ? cost::kBytesPerClimateCell : 0;
    if (manifest.painted())
        return lay_out_painting(manifest, threads, cost::kBytesPerPlanetCell + climate_bytes);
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
    const double grids_bytes =
        std::max(cost::kBytesPerGeologyCell * cells * (manifest.on_globe() ? cost::kPlaceMargin : 1),
                 (cost::kBytesPerStoredCell + climate_bytes) * cells +
                     stream_bytes(manifest, layout.final_grid, threads));
    layout.peak_bytes = cost::kFixedBytes + std::max(layout.peak_bytes, grids_bytes);
    return layout;
}

Layout lay_out_within(const Manifest& manifest, const MemoryLimit& limit, int threads) {
    return within(manifest, limit, [&](const Manifest& each) { return lay_out(each, threads); });
}

Layout lay_out_for_landmasses(const Manifest& manifest, const MemoryLimit& limit) {
    return within(manifest, limit,
                  [](const Manifest& each) { return lay_out_painting(each, 1, cost::kBytesPerLaidCell); });
}

}  // namespace thalweg
