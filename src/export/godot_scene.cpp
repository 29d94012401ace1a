// The scene that needs no add-on. Each tile is a HeightMapShape3D, which integrations/godot/ground.gd also
// draws, so the heights are stored once and what is seen is what is walked on. No text of the user's is in
// these files.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <map>

#include "export/godot.hpp"
#include "export/mesh_textures.hpp"
#include "pipeline/json.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

static_assert(std::endian::native == std::endian::little);

// Godot's binary resources, in the version that 4.0 brought. As text the tiles would be several times as
// large and as slow to load.
constexpr std::uint32_t kResourceVersion = 4;
constexpr std::uint32_t kIntegerType = 3;
constexpr std::uint32_t kTextType = 5;
constexpr std::uint32_t kByteArrayType = 31;
constexpr std::uint32_t kFloatArrayType = 33;
constexpr std::string_view kMagic = "RSRC";

std::string words(std::initializer_list<std::size_t> values) {
    std::string bytes;
    for (const std::size_t value : values) bytes.append(reinterpret_cast<const char*>(&value), 4);
    return bytes;
}

std::string counted(std::string_view text) {
    return words({text.size() + 1}).append(text) + '\0';
}

/// Everything before the first property of a file's one resource.
std::string resource_header(std::string_view type, const std::vector<std::string>& properties) {
    // Little-endian, 32-bit reals, the engine's version, the format's.
    std::string bytes = std::string(kMagic) + words({0, 0, 4, 0, kResourceVersion}) + counted(type);
    // No import data (8 bytes), no flags, no id (8), and eleven reserved words.
    bytes.append(8 + 4 + 8 + 11 * 4, '\0');
    bytes += words({properties.size()});
    for (const std::string& property : properties) bytes += counted(property);
    // It needs no other file, and holds one resource, which starts after this 64-bit offset.
    bytes += words({0, 1}) + counted("local://1");
    bytes += words({bytes.size() + 8, 0});
    return bytes + counted(type) + words({properties.size()});
}

/// Everything before the heights.
std::string shape_header(std::size_t side) {
    return resource_header("HeightMapShape3D", {"map_width", "map_depth", "map_data", "metadata/colours"}) +
           words({0, kIntegerType, side, 1, kIntegerType, side, 2, kFloatArrayType, side * side});
}

/// For each square of the ground: a count, a place, and that many transforms as a MultiMesh's buffer has
/// them.
std::vector<float> squares_of(const GodotLayout& layout, std::span<const Instance> instances,
                              std::size_t kind) {
    constexpr float kSquareM = 512;
    std::map<std::pair<int, int>, std::vector<const Instance*>> squares;
    for (const Instance& instance : instances) {
        if (instance.kind != kind) continue;
        squares[{static_cast<int>(instance.foot_m[1] / kSquareM),
                 static_cast<int>(instance.foot_m[0] / kSquareM)}]
            .push_back(&instance);
    }
    std::vector<float> values;
    for (const auto& [place, members] : squares) {
        const std::array<float, 3>& first_m = members.front()->foot_m;
        values.insert(values.end(),
                      {static_cast<float>(members.size()), static_cast<float>(layout.origin_m.x + first_m[0]),
                       first_m[2], static_cast<float>(layout.origin_m.y + first_m[1])});
        for (const Instance* member : members) {
            const auto [x, y, z, w] = member->rotation();
            const auto off_m = [&](int axis) { return member->foot_m[axis] - first_m[axis]; };
            const auto row = [&, scale = member->scale()](float i, float j, float k, float shift_m) {
                values.insert(values.end(), {i * scale[0], j * scale[1], k * scale[2], shift_m});
            };
            row(1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w), off_m(0));
            row(2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w), off_m(2));
            row(2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y), off_m(1));
        }
    }
    return values;
}

/// Heights are in cells, because a shape's samples are one unit apart and it may only be scaled evenly. NaN
/// is a hole. The colours are those of every second sample.
class ShapeTile {
public:
    ShapeTile(const std::filesystem::path& path, int side, double cell_m, const std::vector<Colour>& palette)
        : file_(path), side_(side), cell_m_(static_cast<float>(cell_m)), palette_(palette) {
        const std::string header = shape_header(side);
        file_.write(header.data(), header.size());
    }

    void take(const TileRow& row) {
        const std::size_t start = held_.size();
        held_.resize(start + side_, std::numeric_limits<float>::quiet_NaN());
        if (!row.beyond) {
            std::ranges::transform(row.height_m, &held_[start],
                                   [cell_m = cell_m_](float m) { return m / cell_m; });
        }
        if (row.index % 2 == 0) add_colours(row);

        const bool last = row.index == side_ - 1;
        if (last || held_.size() >= kHeldSamples) {
            file_.write(held_.data(), held_.size() * sizeof(float));
            held_.clear();
        }
        if (!last) return;
        const std::string start_of_colours = words({3, kByteArrayType, colours_.size()});
        colours_.resize((colours_.size() + 3) / 4 * 4);
        colours_.insert(colours_.end(), kMagic.begin(), kMagic.end());
        file_.write(start_of_colours.data(), start_of_colours.size());
        file_.write(colours_.data(), colours_.size());
        file_.close();
    }

private:
    static constexpr std::size_t kHeldSamples = 1 << 15;

    void add_colours(const TileRow& row) {
        const std::size_t count = side_ / 2 + 1;
        const std::size_t ground = (row.height_m.size() + 1) / 2;
        const std::size_t start = colours_.size();
        colours_.resize(start + 3 * count, kBareGrey);
        if (row.layers.empty()) return;
        // The weights sum to 255, so a channel's sum fits.
        sums_.assign(3 * ground, 127);
        std::uint16_t* red = sums_.data();
        std::uint16_t* green = red + ground;
        std::uint16_t* blue = green + ground;
        for (std::size_t layer = 0; layer < row.layers.size(); ++layer) {
            const std::uint8_t* weights = row.layers[layer];
            const Colour colour = palette_[layer];
            for (std::size_t x = 0; x < ground; ++x) {
                const std::uint16_t weight = weights[2 * x];
                red[x] += weight * colour.r;
                green[x] += weight * colour.g;
                blue[x] += weight * colour.b;
            }
        }
        std::uint8_t* out = &colours_[start];
        for (std::size_t x = 0; x < count; ++x) {
            const std::size_t from = std::min(x, ground - 1);
            out[3 * x] = red[from] / 255;
            out[3 * x + 1] = green[from] / 255;
            out[3 * x + 2] = blue[from] / 255;
        }
    }

    static constexpr std::uint8_t kBareGrey = 140;

    OutputFile file_;
    int side_;
    float cell_m_;
    std::vector<Colour> palette_;
    std::vector<float> held_;
    std::vector<std::uint16_t> sums_;
    std::vector<std::uint8_t> colours_;
};

std::string placed(double x, double y, double z, double scale = 1) {
    return fmt::format("transform = Transform3D({0}, 0, 0, 0, {0}, 0, 0, 0, {0}, {1}, {2}, {3})\n", scale, x,
                       y, z);
}

Vec2 middle_m(const ExportFacts& facts, const GodotLayout& layout) {
    return layout.origin_m + Vec2{facts.frame.extent_x_m(), facts.frame.extent_y_m()} * 0.5;
}

}  // namespace

TileFiles plain_tile_files(const ExportFacts& facts, const GodotLayout& layout, const StagedFolder& folder) {
    std::vector<Colour> palette(facts.layers.size());
    std::ranges::transform(facts.layers, palette.begin(), natural_colour);
    return {layout.plain, [&, palette](int column, int row) {
                return tile_writer<ShapeTile>(folder.file(plain_tile_name(column, row)), layout.plain.side,
                                              layout.grid.cell_x_m, palette);
            }};
}

void write_scatter_resource(const GodotLayout& layout, std::span<const Instance> instances,
                            const StagedFolder& folder) {
    std::vector<std::string> properties{"metadata/about"};
    for (const InstanceKind& kind : instance_kinds())
        properties.push_back(fmt::format("metadata/{}", kind.name));
    OutputFile file(folder.file("scene/scatter.res"));
    const auto put = [&](std::string_view bytes) { file.write(bytes.data(), bytes.size()); };
    put(resource_header("Resource", properties) + words({0, kTextType}) +
        counted(to_line(instance_list_json(instances))));
    for (std::size_t kind = 0; kind < instance_kinds().size(); ++kind) {
        const std::vector<float> values = squares_of(layout, instances, kind);
        put(words({kind + 1, kFloatArrayType, values.size()}));
        file.write(values.data(), values.size() * sizeof(float));
    }
    put(kMagic);
    file.close();
}

std::string world_scene(const ExportFacts& facts, const GodotLayout& layout, bool with_scatter) {
    const Tiling& tiling = layout.plain;
    const double cell_m = layout.grid.cell_x_m;
    const double tile_m = tiling.step * cell_m;
    // Paths are relative, so that the folder may go anywhere in a project.
    std::string resources = "[ext_resource type=\"Script\" path=\"scene/ground.gd\" id=\"ground\"]\n";
    if (with_scatter) {
        resources +=
            "[ext_resource type=\"Script\" path=\"scene/scatter.gd\" id=\"scatter\"]\n"
            "[ext_resource type=\"Resource\" path=\"scene/scatter.res\" id=\"lists\"]\n";
    }
    std::string tiles;
    for (int row = 0; row < tiling.rows; ++row) {
        for (int column = 0; column < tiling.columns; ++column) {
            const std::string id = fmt::format("x{}_z{}", column, row);
            resources += fmt::format("[ext_resource type=\"Shape3D\" path=\"{}\" id=\"{}\"]\n",
                                     plain_tile_name(column, row), id);
            tiles += fmt::format(
                "\n[node name=\"{0}\" type=\"CollisionShape3D\" parent=\"Ground\"]\n{1}visible = false\n"
                "shape = ExtResource(\"{0}\")\n",
                id,
                placed(layout.origin_m.x + (column + 0.5) * tile_m, 0,
                       layout.origin_m.y + (row + 0.5) * tile_m, cell_m));
        }
    }

    const Vec2 middle = middle_m(facts, layout);
    std::string scene = fmt::format(
        R"([gd_scene format=3]

{}
[sub_resource type="StandardMaterial3D" id="water"]
transparency = 1
albedo_color = Color(0.13, 0.32, 0.46, 0.85)
roughness = 0.4

[sub_resource type="PlaneMesh" id="sea"]
material = SubResource("water")
size = Vector2({}, {})

[node name="World" type="Node3D"]

[node name="Ground" type="StaticBody3D" parent="."]
script = ExtResource("ground")
samples = Vector2i({}, {})
{}
[node name="Sea" type="MeshInstance3D" parent="."]
{}visible = {}
cast_shadow = 0
mesh = SubResource("sea")
)",
        resources, facts.frame.extent_x_m(), facts.frame.extent_y_m(), layout.grid.width, layout.grid.height,
        tiles, placed(middle.x, facts.sea_level_m, middle.y), facts.elevation_m.lo < facts.sea_level_m);
    if (with_scatter) {
        scene +=
            "\n[node name=\"Scatter\" type=\"Node3D\" parent=\".\"]\n"
            "script = ExtResource(\"scatter\")\nlists = ExtResource(\"lists\")\n";
    }
    if (const auto& pad = facts.spawn_pad) {
        scene += "\n[node name=\"Spawn\" type=\"Marker3D\" parent=\".\"]\n" +
                 placed(layout.origin_m.x + pad->x_m, pad->level_m, layout.origin_m.y + pad->y_m);
    }
    return scene;
}

std::string preview_scene(const ExportFacts& facts, const GodotLayout& layout) {
    const Vec2 middle = middle_m(facts, layout);
    const double reach_m = std::max(facts.frame.extent_x_m(), facts.frame.extent_y_m());
    // The camera looks north and down, along the slope of a 3-4-5 triangle.
    return fmt::format(R"([gd_scene format=3]

[ext_resource type="PackedScene" path="world.tscn" id="world"]

[sub_resource type="Environment" id="air"]
background_mode = 1
background_color = Color(0.62, 0.72, 0.82, 1)
ambient_light_source = 2
ambient_light_color = Color(0.8, 0.87, 1, 1)
ambient_light_energy = 0.3

[node name="Preview" type="Node3D"]

[node name="World" parent="." instance=ExtResource("world")]

[node name="Sun" type="DirectionalLight3D" parent="."]
rotation = Vector3(-0.6, -1.1, 0)

[node name="Camera" type="Camera3D" parent="."]
transform = Transform3D(1, 0, 0, 0, 0.8, 0.6, 0, -0.6, 0.8, {}, {}, {})
environment = SubResource("air")
fov = 45.0
near = {}
far = {}
)",
                       middle.x, std::max(facts.elevation_m.hi, facts.sea_level_m + 0.6 * reach_m),
                       middle.y + 0.9 * reach_m, reach_m / 50,
                       reach_m * 4 + facts.elevation_m.hi - facts.elevation_m.lo);
}

}  // namespace thalweg
