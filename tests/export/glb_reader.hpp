// Reads a .glb by the specification alone, and rasterises it. It shares no code with the writer or the
// mesher.
#pragma once

#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "core/grid.hpp"
#include "pipeline/lenient_json.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg::test {

using Point = std::array<double, 3>;

struct GlbMesh {
    std::vector<Point> positions, normals, uvs, tangents;
    std::vector<std::array<std::size_t, 3>> triangles;
    int material = 0;
};

class Glb {
public:
    Json json;

    explicit Glb(const std::filesystem::path& path) : bytes_(read_bytes(path)) {
        const std::size_t json_bytes = word(12);
        data_at_ = 28 + json_bytes;
        if (word(0) != 0x46546C67 || word(4) != 2 || word(8) != bytes_.size() || word(16) != 0x4E4F534A ||
            word(data_at_ - 4) != 0x004E4942 || data_at_ + word(data_at_ - 8) != bytes_.size()) {
            throw std::runtime_error("not a GLB");
        }
        json = parse_lenient_json(bytes_.substr(20, json_bytes), "world.glb");
    }

    static int number(const Json& object, std::string_view key) {
        const Json* member = object.find(key);
        return member != nullptr ? static_cast<int>(member->integer) : 0;
    }
    const Json& item(std::string_view list, int index) const { return json.find(list)->items.at(index); }

    /// Those that have a mesh, whether or not they are in the scene.
    std::vector<Json> nodes(std::string_view prefix) const {
        std::vector<Json> found;
        for (const Json& node : json.find("nodes")->items) {
            if (node.find("mesh") != nullptr && node.find("name")->text.starts_with(prefix))
                found.push_back(node);
        }
        return found;
    }

    GlbMesh mesh(int index) const {
        const Json& primitive = item("meshes", index).find("primitives")->items.at(0);
        const auto attribute = [&](std::string_view name) {
            const Json* accessor = primitive.find("attributes")->find(name);
            return accessor != nullptr ? values(static_cast<int>(accessor->integer)) : std::vector<Point>();
        };
        GlbMesh result{attribute("POSITION"), attribute("NORMAL"), attribute("TEXCOORD_0"),
                       attribute("TANGENT")};
        result.material = number(primitive, "material");
        const std::vector<Point> indices = values(number(primitive, "indices"));
        result.triangles.resize(indices.size() / 3);
        for (std::size_t i = 0; i < indices.size(); ++i)
            result.triangles.at(i / 3)[i % 3] = static_cast<std::size_t>(indices[i][0]);
        return result;
    }

    std::vector<GlbMesh> meshes(std::string_view prefix) const {
        std::vector<GlbMesh> found;
        for (const Json& node : nodes(prefix)) found.push_back(mesh(number(node, "mesh")));
        return found;
    }

    std::string image(const Json& texture_reference) const {
        const Json& source =
            item("images", number(item("textures", number(texture_reference, "index")), "source"));
        const Json& view = item("bufferViews", number(source, "bufferView"));
        return bytes_.substr(data_at_ + number(view, "byteOffset"), number(view, "byteLength"));
    }

    /// The first three components, at most, of each element.
    std::vector<Point> values(int index) const {
        const Json& accessor = item("accessors", index);
        const Json& view = item("bufferViews", number(accessor, "bufferView"));
        const std::string& type = accessor.find("type")->text;
        const int component = number(accessor, "componentType");
        const int count = type == "SCALAR" ? 1 : type.back() - '0';
        const int size = component == 5123 ? 2 : 4;
        const int stride = std::max(number(view, "byteStride"), count * size);
        std::size_t at = data_at_ + number(view, "byteOffset") + number(accessor, "byteOffset");
        std::vector<Point> result(number(accessor, "count"));
        for (Point& element : result) {
            for (int i = 0; i < std::min(count, 3); ++i) {
                if (component == 5126) {
                    element[i] = read<float>(at + 4 * i);
                } else {
                    element[i] = size == 2 ? read<std::uint16_t>(at) : word(at);
                }
            }
            at += stride;
        }
        return result;
    }

private:
    template <class T>
    T read(std::size_t at) const {
        T value;
        std::memcpy(&value, &bytes_.at(at + sizeof value - 1) + 1 - sizeof value, sizeof value);
        return value;
    }
    std::uint32_t word(std::size_t at) const { return read<std::uint32_t>(at); }

    std::string bytes_;
    std::size_t data_at_ = 0;
};

/// Twice the area that a triangle shows from above; negative if it shows its back.
inline double twice_area(const Point& a, const Point& b, const Point& c) {
    return (b[2] - a[2]) * (c[0] - a[0]) - (b[0] - a[0]) * (c[2] - a[2]);
}

inline double area_m2(const std::vector<GlbMesh>& meshes) {
    double sum = 0;
    for (const GlbMesh& mesh : meshes) {
        for (const auto& [a, b, c] : mesh.triangles)
            sum += twice_area(mesh.positions[a], mesh.positions[b], mesh.positions[c]) / 2;
    }
    return sum;
}

constexpr double kUncovered = -std::numeric_limits<double>::infinity();

/// The top of the meshes at each sample, or `kUncovered`. A sample's place is rounded to a float, as a
/// vertex's is.
inline Grid<double> rasterise(const std::vector<GlbMesh>& meshes, const Frame& frame) {
    Grid<double> top(frame, kUncovered);
    const auto place = [&](int sample) { return static_cast<float>(sample * frame.cell_m); };
    for (const GlbMesh& mesh : meshes) {
        for (const auto& [i, j, k] : mesh.triangles) {
            const Point &a = mesh.positions.at(i), &b = mesh.positions.at(j), &c = mesh.positions.at(k);
            const auto range = [&](int axis, int samples) {
                const auto [least, most] = std::minmax({a[axis], b[axis], c[axis]});
                return std::pair(std::max(static_cast<int>(least / frame.cell_m), 0),
                                 std::min(static_cast<int>(most / frame.cell_m) + 2, samples));
            };
            const auto [west, east] = range(0, frame.width);
            const auto [north, south] = range(2, frame.height);
            const double whole = twice_area(a, b, c);
            for (int y = north; y < south; ++y) {
                for (int x = west; x < east; ++x) {
                    const Point p{place(x), 0, place(y)};
                    const double u = twice_area(p, b, c) / whole;
                    const double v = twice_area(a, p, c) / whole;
                    if (std::min({u, v, 1 - u - v}) < -1e-9) continue;
                    top(x, y) = std::max(top(x, y), u * a[1] + v * b[1] + (1 - u - v) * c[1]);
                }
            }
        }
    }
    return top;
}

}  // namespace thalweg::test
