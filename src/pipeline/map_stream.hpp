// From detail to PNG files, a band at a time. height.png and every tile come from here, which is why they
// agree.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <memory>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "pipeline/detail_bands.hpp"
#include "surface/surface.hpp"

namespace thalweg {

/// The most samples along one file's side.
constexpr int kMostPngSide = 32769;

/// A rectangle that gets files of its own.
struct Cutout {
    SampleWindow window;
    /// One for each of `MapStream::names()`.
    std::vector<std::filesystem::path> files;
    /// If given, it gets the heights too, as the runtime reads them.
    std::filesystem::path runtime_file;
};

/// Of the heights before they become 16-bit samples.
struct HeightTally {
    float lowest_m = std::numeric_limits<float>::infinity();
    float highest_m = -std::numeric_limits<float>::infinity();
    std::uint64_t clipped = 0;

    void merge(const HeightTally& other);
};

struct MapSettings {
    /// The whole final grid.
    Frame frame;
    Range<double> elevation_m;
    bool shaded = false;
    /// Put before the stem of each layer's file.
    std::string layer_prefix;
    /// Gives the overlay's marks on a window. Empty where there is no overlay.
    std::function<Grid<std::uint8_t>(const SampleWindow&)> marks;
    /// The world's, for a `Cutout::runtime_file`.
    std::uint64_t identity = 0;
};

class MapStream {
public:
    MapStream(MapSettings settings, Surface surface, DetailerFor detailer_for);
    MapStream(const MapStream&) = delete;
    MapStream& operator=(const MapStream&) = delete;
    ~MapStream();

    /// "height", the maps, the layers and last, if asked for, "overlay" and "shade".
    std::vector<std::string> names() const;

    /// Makes `area` and writes the `cutouts`, which lie within it. It is cut for about `threads` threads.
    /// `alongside`, if given, runs meanwhile. Any number of calls may run at once.
    HeightTally write(const Context& ctx, const SampleWindow& area, const std::vector<Cutout>& cutouts,
                      int threads, const std::function<void()>& alongside = {}) const;

    /// The time that threads have spent on each part of the work, by its name.
    std::vector<std::pair<std::string, double>> thread_seconds() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// The memory that `write` takes for the whole of `frame`.
double map_stream_bytes(const Frame& frame, int layers, int threads);

}  // namespace thalweg
