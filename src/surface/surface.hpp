// The 8-bit maps and weight layers of finished ground. Each sample depends on that sample of the detail and
// on its place in the world, and on nothing else. See docs/layers.md.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "core/noise.hpp"
#include "detail/detailer.hpp"
#include "surface/layer_rules.hpp"
#include "surface/surface_kernels.hpp"

namespace thalweg {

constexpr int kNoGroup = -1;

/// The places in `DetailMaps::class_shares` of the classes that a layer's `only_on` and `also_on` name.
struct LayerGroup {
    int only = kNoGroup;
    int also = kNoGroup;
};
using LayerGroups = std::map<std::string, LayerGroup>;

/// How a layer ends at the boundary of its classes.
struct ClassEdges {
    LayerGroup groups;
    float scale = 0.0F;
    float noise_gain = 0.0F;
};

/// Immutable, so any number of threads may paint at once.
class Surface {
public:
    /// `frame` is the whole final grid.
    Surface(const Frame& frame, double sea_level_m, const LayerRules& rules, Seed seed,
            const LayerGroups& groups = {});

    /// Bottom first.
    const std::vector<std::string>& layers() const { return names_; }

    /// Paints `window`, which lies within `maps.window`. `planes` are those of `kMapNames`, then one for each
    /// layer; each points at the window's first sample and has rows `stride` apart. The layers sum to 255.
    void paint(Simd simd, const DetailMaps& maps, const SampleWindow& window,
               std::span<std::uint8_t* const> planes, std::size_t stride) const;

private:
    Frame frame_;
    float sea_level_m_;
    std::vector<std::string> names_;
    std::vector<LayerCover> covers_;
    std::vector<ClassEdges> class_edges_;
    Noise edge_noise_;
    Noise patch_noise_;
};

/// Hill shading of `window`, lit from the north-west; level ground is 180. `maps` must reach one sample
/// further on each side, but past the world's edge.
void shade(Simd simd, const DetailMaps& maps, double cell_m, const SampleWindow& window, std::uint8_t* plane,
           std::size_t stride);

}  // namespace thalweg
