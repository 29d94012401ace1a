// The vector loops behind `Surface`, each over one run of samples.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "core/params.hpp"
#include "core/simd.hpp"

namespace thalweg {

struct DetailMaps;

constexpr std::array<std::string_view, 4> kMapNames{"flow", "wear", "deposit", "curvature"};

/// What a rule can test, in the rule's own units.
enum class Channel {
    height,
    slope,
    curvature,
    flow,
    wear,
    deposit,
    water_distance,
    sea_distance,
    bare_rock,
    patch,
    moisture
};
constexpr std::size_t kChannels = 11;

/// That of a world with no climate.
constexpr float kUsualMoisture = 0.6F;

/// Noise is held within this many deviations, so that an edge has a bounded reach.
constexpr float kMostEdgeNoise = 2.5F;

/// One end of a range: it lets through the smooth step of `value * scale + noise * noise_gain + offset`.
struct SoftEdge {
    Channel channel;
    float scale;
    float noise_gain;
    float offset;
};

struct LayerCover {
    float weight = 1.0F;
    std::vector<SoftEdge> edges;
    /// Each is null, or has a share for each sample of the run. `only` multiplies the cover. `also` stands
    /// in for the first `lifted_edges` where it lets more through.
    const float* only = nullptr;
    const float* also = nullptr;
    std::size_t lifted_edges = 0;
};

/// A stretch of one row, short enough to stay in the nearest cache.
struct SurfaceRun {
    static constexpr std::size_t kMost = 256;
    std::size_t count = 0;
    std::array<std::array<float, kMost>, kChannels> channels{};
    std::array<float, kMost> noise{};

    float* operator[](Channel channel) { return channels[static_cast<std::size_t>(channel)].data(); }
};

/// Fills the channels but for the patch from the samples of `maps` that start at `first`, and writes the
/// planes of `kMapNames`.
void measure_run(Simd simd, const DetailMaps& maps, std::size_t first, float sea_level_m, SurfaceRun& run,
                 std::uint8_t* const* planes);

/// The least and the most of one value or more.
Range<float> range_of(Simd simd, const float* values, std::size_t count);

/// Writes one plane for each cover, bottom first. The patch channel comes in as raw noise.
void stack_run(Simd simd, std::span<const LayerCover> covers, SurfaceRun& run, std::uint8_t* const* planes);

}  // namespace thalweg
