// All that the importer asks of an editor. ThalwegLevelEditor.cpp is Unreal's; Thalweg's tests have a fake.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "Logic/import_file.hpp"
#include "Logic/prism.hpp"

namespace thalweg::unreal {

/// Row by row from the north-west.
template <class Sample>
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<Sample> samples;
};

/// What goes into one edit layer.
struct Ground {
    std::vector<std::uint16_t> heights;
    /// One for each of `ImportFile::layers`.
    std::vector<std::vector<std::uint8_t>> weights;
};

struct EditLayer {
    /// It outlasts a change of name.
    std::string id;
    std::string name;
    bool locked = false;
    /// How much of its heights show: 0 while it is hidden.
    double alpha = 1;
};

struct LandscapeState {
    std::string label;
    int width = 0;
    int height = 0;
    Placement placement;
    bool wholly_loaded = true;
    /// Bottom first; none where edit layers are turned off.
    std::vector<EditLayer> edit_layers;
    std::vector<std::string> tags;
};

struct Spline {
    std::string name;
    std::vector<std::string> tags;
    bool closed = false;
    std::vector<Vector> points;
    /// In centimetres, one of each for each point. A shore has none.
    std::vector<double> widths;
    std::vector<double> depths;
};

/// One rock or plant.
struct Placed {
    /// The middle of its underside.
    Vector foot{};
    /// Length, breadth and height, in centimetres.
    std::array<float, 3> size{};
    /// It is turned about Z by this many radians, and then leans until Z points along `up`.
    float yaw = 0;
    std::array<float, 3> up{};
    /// From 0 to 1.
    float variation = 0;
};

/// An actor to put on a landscape. Its points are in the landscape actor's own space, so that they land
/// rightly wherever the user has moved it.
struct Marker {
    enum class Kind { splines, volume, player_start, instances };

    Kind kind = Kind::splines;
    std::string label;
    std::vector<std::string> tags;
    Vector origin{};
    std::vector<Spline> splines;
    std::vector<Face> faces;
    ScatterKind scattered;
    std::vector<Placed> instances;
};

/// Landscapes are numbered from 0, and a new one comes last.
class Editor {
public:
    virtual ~Editor() = default;

    /// `file` is relative to import.json. None unless it is a grey PNG of exactly that depth.
    virtual std::optional<Picture<std::uint16_t>> read_heightmap(const std::string& file) = 0;
    virtual std::optional<Picture<std::uint8_t>> read_weightmap(const std::string& file) = 0;
    /// Empty if it cannot be read.
    virtual std::vector<std::uint8_t> read_bytes(const std::string& file) = 0;

    virtual int landscape_count() = 0;
    virtual LandscapeState landscape(int index) = 0;
    /// Brings in the parts that streaming has left out.
    virtual void load_whole(int index) = 0;
    virtual std::vector<std::uint16_t> layer_heights(int index, const EditLayer& layer) = 0;

    /// With one edit layer of that name, which holds `ground`.
    virtual bool create_landscape(const ImportFile& file, const std::string& label,
                                  const std::string& edit_layer, Ground ground) = 0;
    /// An empty one, on top. It fails where the landscape has all that it may.
    virtual bool add_edit_layer(int index, const std::string& name) = 0;
    /// Replaces the layer's heights and all of its paint.
    virtual void rewrite_layer(int index, const EditLayer& layer, const ImportFile& file,
                               const Ground& ground) = 0;
    virtual void set_tags(int index, const std::vector<std::string>& tags) = 0;
    /// Does nothing in a level without World Partition.
    virtual void split_for_streaming(int index, int components) = 0;

    virtual void remove_actors(const std::string& tag) = 0;
    virtual void add_actor(int index, const Marker& marker) = 0;
};

}  // namespace thalweg::unreal
