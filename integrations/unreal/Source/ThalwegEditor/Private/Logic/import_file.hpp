// What import.json says, checked. Thalweg's docs/export-unreal.md describes the file.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "Logic/layout.hpp"

namespace thalweg::unreal {

constexpr std::string_view kFormat = "thalweg-unreal";
constexpr int kFormatVersion = 1;

/// A JSON value, from whichever parser the host has. Text is UTF-8 throughout this folder.
struct Node {
    enum class Kind { other, number, text, array, object };

    Kind kind = Kind::other;
    double number = 0;
    std::string text;
    /// Its name in the object that holds it.
    std::string key;
    std::vector<Node> items;
};

struct PaintLayer {
    std::string name;
    std::string file;
};

struct River {
    int id = 0;
    int order = 1;
    /// On the water's surface, running downstream.
    std::vector<Vector> points;
    /// One of each for each point.
    std::vector<double> widths;
    std::vector<double> depths;
};

/// X and Y. The last point joins the first.
using Ring = std::vector<std::array<double, 2>>;

struct Lake {
    int id = 0;
    double level = 0;
    /// The shore, then the islands.
    std::vector<Ring> rings;
};

struct ScatterKind {
    std::string name;
    bool cone = false;
    /// From how far it is worth drawing.
    int seen_m = 0;
};

/// The rocks and plants. Thalweg's docs/export-scatter.md describes their file.
struct ScatterList {
    std::string file;
    int count = 0;
    std::vector<ScatterKind> kinds;
};

/// Every length is in Unreal's world, in centimetres.
struct ImportFile {
    std::string level;
    std::string heightmap;
    Layout layout;
    Placement placement;
    int streaming_grid_components = 2;
    std::vector<PaintLayer> layers;
    std::optional<Vector> spawn;
    std::vector<River> rivers;
    std::vector<Lake> lakes;
    /// Each one's outline, then its holes.
    std::vector<std::vector<Ring>> build_zones;
    ScatterList scatter;
};

/// None, and a sentence in `error`, if anything is missing or wrong.
std::optional<ImportFile> read_import_file(const Node& root, std::string& error);

/// Whether Unreal takes them for one name.
bool same_name(std::string_view a, std::string_view b);
/// Why Unreal cannot have paint layers of these names; empty if it can.
std::string layer_names_problem(const std::vector<std::string>& names);

/// As much of `text` as an asset's name can hold.
std::string asset_name(std::string_view text);
/// `level` itself if it is a path such as "/Game/Maps/Isle", and otherwise that name in /Game/Maps.
std::string map_package(std::string_view level);
/// Where to keep a paint layer's Layer Info asset.
std::string layer_info_package(std::string_view level, const PaintLayer& layer);

/// At most `bytes` of `text`, cut between characters.
std::string_view shortened(std::string_view text, std::size_t bytes);

}  // namespace thalweg::unreal
