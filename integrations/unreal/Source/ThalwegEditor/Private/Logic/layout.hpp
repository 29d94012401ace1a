// How Unreal cuts a heightmap into components and turns its samples into centimetres.
//
// Nothing in this folder includes Unreal or Thalweg, or throws: the plug-in, `thalweg export` and the tests
// all compile it.
#pragma once

#include <array>
#include <optional>

namespace thalweg::unreal {

/// Epic's advice.
constexpr int kMostComponents = 1024;
/// Where the importer's search stops, as do the New Landscape panel's boxes.
constexpr int kPanelComponents = 32;
constexpr std::array<int, 6> kSectionQuads{255, 127, 63, 31, 15, 7};
constexpr int kLargestComponentQuads = 2 * kSectionQuads[0];

struct Layout {
    int quads_per_section = 0;
    /// Along a component's side: 1 or 2.
    int sections_per_component = 0;
    int components_x = 0;
    int components_y = 0;

    int component_quads() const { return quads_per_section * sections_per_component; }
    int components() const { return components_x * components_y; }
    int width() const { return components_x * component_quads() + 1; }
    int height() const { return components_y * component_quads() + 1; }
    bool operator==(const Layout&) const = default;
};

/// The layout that Unreal's importer chooses for that many samples; none if it would pad them.
std::optional<Layout> importer_layout(int width, int height);

/// The sample that lies at a landscape's own height, and that changes nothing in an edit layer.
constexpr int kMiddleSample = 32768;
constexpr int kTopSample = 65535;
constexpr double kSamplesPerUnit = 128;

/// X is east, Y south and Z up.
using Vector = std::array<double, 3>;

/// A landscape actor's transform, in centimetres. `location` is that of the north-west sample.
struct Placement {
    Vector scale{100, 100, 100};
    Vector location{};

    double z_cm(double sample) const {
        return location[2] + (sample - kMiddleSample) / kSamplesPerUnit * scale[2];
    }
    /// Not rounded, and not held within 16 bits.
    double sample_at(double z_cm) const {
        return (z_cm - location[2]) / scale[2] * kSamplesPerUnit + kMiddleSample;
    }
    bool operator==(const Placement&) const = default;
};

/// Puts the middle of the ground over the origin, and samples 0 and 65535 at exactly the two heights.
Placement centred_placement(double cell_m, double extent_x_m, double extent_y_m, double lowest_m,
                            double highest_m);

}  // namespace thalweg::unreal
