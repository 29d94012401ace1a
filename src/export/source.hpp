// What every export target reads: a window of a world, on any grid, a band of rows at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "detail/source.hpp"
#include "export/instances.hpp"
#include "store/world.hpp"
#include "surface/build_zones.hpp"
#include "water/waters.hpp"

namespace thalweg {

/// Every position in this room is in metres east (x) and south (y) of the window's north-west sample.
struct ExportFacts {
    /// The window's own samples, which are those of the world's final grid. It never wraps, and its origin is
    /// 0.
    Frame frame;
    /// Of the window's north-west sample.
    Georeference place;
    /// The heights that 0 and 65535 stand for in the world's height.png.
    Range<double> elevation_m;
    double sea_level_m = 0.0;
    std::int64_t seed = 0;
    /// The user's own text, as are the layers' names.
    std::string level;
    int streaming_grid_components = 2;
    /// Bottom first.
    std::vector<std::string> layers;
    /// Absent if it lies outside the window.
    std::optional<SpawnPad> spawn_pad;
};

/// Where a target wants samples: (c, r) lies at (c * cell_x_m, r * cell_y_m). Any past the window's east or
/// south edge repeat that edge.
struct ExportGrid {
    int width = 0;
    int height = 0;
    double cell_x_m = 1.0;
    double cell_y_m = 1.0;

    /// That many samples over exactly the ground of `frame`.
    static ExportGrid over(const Frame& frame, int width, int height) {
        return {width, height, frame.extent_x_m() / (width - 1), frame.extent_y_m() / (height - 1)};
    }
    /// The frame's own samples, which come through unchanged.
    static ExportGrid of(const Frame& frame) {
        return {frame.width, frame.height, frame.cell_m, frame.cell_m};
    }
};

/// Whole rows of an `ExportGrid`, with no padding.
struct GroundBand {
    int first_row = 0;
    int rows = 0;
    std::span<const float> height_m;
    /// One for each of `ExportFacts::layers`, if they were asked for. At each sample they sum to 255.
    std::vector<std::span<const std::uint8_t>> layers;
};

/// Cut to the window. A reach that leaves it and returns is several, so all are numbered afresh.
struct ExportVectors {
    Waters waters;
    std::vector<BuildZone> build_zones;
};

class ExportSource {
public:
    using TakeBand = std::function<void(const GroundBand&)>;

    virtual ~ExportSource() = default;
    virtual const ExportFacts& facts() const = 0;
    /// Hands `take` every row once, from north to south, one band at a time, and reports progress. Memory
    /// does not grow with the grid's height. Each call makes the ground anew, which is most of an export's
    /// time.
    virtual void stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                        const TakeBand& take) const = 0;
    virtual ExportVectors vectors() const = 0;
    /// The rocks and plants that were asked for. Call it before `stream`.
    virtual std::vector<Instance> instances(const Context& /*ctx*/) const { return {}; }
};

}  // namespace thalweg
