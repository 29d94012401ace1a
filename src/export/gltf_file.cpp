#include "export/gltf_file.hpp"

#include <meshoptimizer.h>
#include <tiny_gltf.h>

#include <bit>
#include <fstream>
#include <sstream>

#include "core/error.hpp"
#include "core/srgb.hpp"
#include "export/mesh_textures.hpp"
#include "pipeline/version.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF is little-endian");

struct WaterLook {
    const char* name;
    Colour colour;
    double opacity;
    double roughness;
};

/// By `WaterKind`. Still water lets its floor show, which is tinted by depth. Ribbons overlap where rivers
/// join, so they are opaque.
constexpr std::array kWaterLooks{WaterLook{"Sea", rgb(0x185878), 0.4, 0.2},
                                 WaterLook{"Lakes", rgb(0x1c5060), 0.6, 0.12},
                                 WaterLook{"Rivers", kRiverColour, 1.0, 0.25}};

std::size_t floats_per_vertex(const PackedMesh& mesh) {
    return 6 + (mesh.uvs ? 2 : 0) + (mesh.tangents ? 4 : 0);
}

tinygltf::Material plain_material(const std::string& name, Colour colour, double opacity, double roughness) {
    tinygltf::Material material;
    material.name = name;
    if (opacity < 1) material.alphaMode = "BLEND";
    material.pbrMetallicRoughness.baseColorFactor = {linear_light(colour.r), linear_light(colour.g),
                                                     linear_light(colour.b), opacity};
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.roughnessFactor = roughness;
    return material;
}

/// Returns its index.
template <class T>
int append(std::vector<T>& list, T item) {
    list.push_back(std::move(item));
    return static_cast<int>(list.size()) - 1;
}

}  // namespace

PackedMesh PackedMesh::of(const SurfaceMesh& mesh, std::span<const std::vector<std::uint32_t>> triangles,
                          bool tangents) {
    PackedMesh packed{.uvs = !mesh.uvs.empty(), .tangents = tangents};
    if (triangles.front().empty()) return packed;
    packed.levels.assign(triangles.begin(), triangles.end());
    const std::size_t count = mesh.positions.size();
    for (auto& level : packed.levels)
        meshopt_optimizeVertexCache(level.data(), level.data(), level.size(), count);
    std::vector<std::uint32_t> places(count);
    const std::size_t used = meshopt_optimizeVertexFetchRemap(places.data(), packed.levels[0].data(),
                                                              packed.levels[0].size(), count);
    for (auto& level : packed.levels)
        meshopt_remapIndexBuffer(level.data(), level.data(), level.size(), places.data());

    const std::size_t stride = floats_per_vertex(packed);
    packed.vertices.resize(used * stride);
    packed.least = packed.most = mesh.positions[triangles.front().front()];
    for (std::size_t i = 0; i < count; ++i) {
        if (places[i] >= used) continue;
        float* out = &packed.vertices[places[i] * stride];
        out = std::ranges::copy(mesh.positions[i], out).out;
        out = std::ranges::copy(mesh.normals[i], out).out;
        if (packed.uvs) out = std::ranges::copy(mesh.uvs[i], out).out;
        if (tangents) *std::ranges::copy(east_tangent(mesh.normals[i]), out).out = 1;
        for (int axis = 0; axis < 3; ++axis) {
            packed.least[axis] = std::min(packed.least[axis], mesh.positions[i][axis]);
            packed.most[axis] = std::max(packed.most[axis], mesh.positions[i][axis]);
        }
    }
    return packed;
}

struct GlbFile::State {
    std::filesystem::path path;
    std::vector<double> errors_m;
    std::filesystem::path data_path = path.string() + ".data";
    OutputFile data{data_path};
    std::uint64_t data_bytes = 0;
    tinygltf::Model model;
    /// The node that holds the tiles of each kind, and each kind of water's material, by name.
    std::map<std::string, int> groups, materials;

    int add_view(std::span<const std::byte> bytes, int target, std::size_t stride = 0) {
        tinygltf::BufferView view;
        view.buffer = 0;
        view.byteOffset = data_bytes;
        view.byteLength = bytes.size();
        view.byteStride = stride;
        view.target = target;
        const std::size_t padding = -bytes.size() % 4;
        data.write(bytes.data(), bytes.size());
        data.write("\0\0\0", padding);
        data_bytes += bytes.size() + padding;
        return append(model.bufferViews, std::move(view));
    }

    int add_accessor(int view, std::size_t offset, std::size_t count, int type, int component) {
        tinygltf::Accessor accessor;
        accessor.bufferView = view;
        accessor.byteOffset = offset;
        accessor.count = count;
        accessor.type = type;
        accessor.componentType = component;
        return append(model.accessors, std::move(accessor));
    }

    int add_indices(const std::vector<std::uint32_t>& indices, std::size_t vertices) {
        const auto add = [&](const auto& values, int component) {
            const int view = add_view(std::as_bytes(std::span(values)), TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
            return add_accessor(view, 0, values.size(), TINYGLTF_TYPE_SCALAR, component);
        };
        if (vertices > 0xffff) return add(indices, TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT);
        return add(std::vector<std::uint16_t>(indices.begin(), indices.end()),
                   TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT);
    }

    int add_texture(const std::string& name, std::string_view jpeg) {
        tinygltf::Image image;
        image.name = name;
        image.mimeType = "image/jpeg";
        image.bufferView = add_view(std::as_bytes(std::span(jpeg)), 0);
        tinygltf::Texture texture;
        texture.sampler = 0;
        texture.source = append(model.images, std::move(image));
        return append(model.textures, std::move(texture));
    }

    int add_node(const std::string& name, int parent) {
        tinygltf::Node node;
        node.name = name;
        const int index = append(model.nodes, std::move(node));
        if (parent >= 0) model.nodes[parent].children.push_back(index);
        return index;
    }

    int group(const std::string& name) {
        if (!groups.contains(name)) groups[name] = add_node(name, 0);
        return groups[name];
    }

    /// The node draws the first level. No node draws the others, since importers would show them all at once:
    /// Blender makes an object even of a node that is in no scene, as those of MSFT_lod are.
    tinygltf::Node& add_mesh(const std::string& name, int parent, const PackedMesh& packed, int material) {
        const std::size_t stride = floats_per_vertex(packed);
        const std::size_t count = packed.vertices.size() / stride;
        const int view = add_view(std::as_bytes(std::span(packed.vertices)), TINYGLTF_TARGET_ARRAY_BUFFER,
                                  stride * sizeof(float));
        tinygltf::Primitive primitive;
        primitive.mode = TINYGLTF_MODE_TRIANGLES;
        primitive.material = material;
        const auto attribute = [&](const char* meaning, std::size_t first_float, int type) {
            primitive.attributes[meaning] =
                add_accessor(view, first_float * sizeof(float), count, type, TINYGLTF_COMPONENT_TYPE_FLOAT);
        };
        attribute("POSITION", 0, TINYGLTF_TYPE_VEC3);
        model.accessors.back().minValues.assign(packed.least.begin(), packed.least.end());
        model.accessors.back().maxValues.assign(packed.most.begin(), packed.most.end());
        attribute("NORMAL", 3, TINYGLTF_TYPE_VEC3);
        if (packed.uvs) attribute("TEXCOORD_0", 6, TINYGLTF_TYPE_VEC2);
        if (packed.tangents) attribute("TANGENT", stride - 4, TINYGLTF_TYPE_VEC4);

        tinygltf::Node& node = model.nodes[add_node(name, parent)];
        node.mesh = static_cast<int>(model.meshes.size());
        tinygltf::Value::Array meshes, errors;
        for (std::size_t level = 0; level < packed.levels.size(); ++level) {
            primitive.indices = add_indices(packed.levels[level], count);
            tinygltf::Mesh mesh;
            mesh.name = level == 0 ? name : name + "_LOD" + std::to_string(level);
            mesh.primitives = {primitive};
            meshes.emplace_back(append(model.meshes, std::move(mesh)));
            if (level < errors_m.size()) errors.emplace_back(errors_m[level]);
        }
        if (meshes.size() > 1) {
            node.extras = tinygltf::Value(tinygltf::Value::Object{{"lod_meshes", tinygltf::Value(meshes)},
                                                                  {"lod_errors_m", tinygltf::Value(errors)}});
        }
        return node;
    }

    /// tinygltf would hold the data twice over, so it describes a model with no buffer, and that is added
    /// here.
    std::string description() const {
        std::ostringstream stream;
        if (!tinygltf::TinyGLTF().WriteGltfSceneToStream(&model, stream, false, false) || !stream)
            throw RunError(path.string() + ": its description cannot be made.");
        std::string json = stream.str();
        json.erase(json.rfind('}'));
        json += R"(,"buffers":[{"byteLength":)" + std::to_string(data_bytes) + "}]}";
        json.append(-json.size() % 4, ' ');
        return json;
    }
};

GlbFile::GlbFile(std::filesystem::path path, const std::string& title, std::vector<double> errors_m)
    : state_(new State{std::move(path), std::move(errors_m)}) {
    tinygltf::Model& model = state_->model;
    model.asset.version = "2.0";
    model.asset.generator = "Thalweg " + std::string(version());
    tinygltf::Scene scene;
    scene.name = title;
    scene.nodes = {state_->add_node(title, -1)};
    model.defaultScene = append(model.scenes, std::move(scene));
    tinygltf::Sampler& sampler = model.samplers.emplace_back();
    sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
    sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
    sampler.wrapS = sampler.wrapT = TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
}

GlbFile::~GlbFile() = default;

void GlbFile::add_ground(const std::string& place, const PackedMesh& mesh, std::string_view colour_jpeg,
                         std::string_view normal_jpeg) {
    tinygltf::Material material;
    material.name = "Ground_" + place;
    material.pbrMetallicRoughness.metallicFactor = 0;
    material.pbrMetallicRoughness.baseColorTexture.index =
        state_->add_texture("Colour_" + place, colour_jpeg);
    material.normalTexture.index = state_->add_texture("Normal_" + place, normal_jpeg);
    state_->add_mesh("Ground_" + place, state_->group("Ground"), mesh,
                     append(state_->model.materials, std::move(material)));
}

void GlbFile::add_water(WaterKind kind, const std::string& place, const PackedMesh& mesh) {
    if (mesh.levels.empty()) return;
    const WaterLook& look = kWaterLooks[static_cast<int>(kind)];
    if (!state_->materials.contains(look.name)) {
        state_->materials[look.name] = append(
            state_->model.materials, plain_material(look.name, look.colour, look.opacity, look.roughness));
    }
    state_->add_mesh(look.name + ("_" + place), state_->group(look.name), mesh, state_->materials[look.name]);
}

void GlbFile::add_copies(const std::string& name, const PackedMesh& mesh, Colour colour,
                         const MeshCopies& copies) {
    constexpr const char* kExtension = "EXT_mesh_gpu_instancing";
    const auto list = [&](const std::vector<float>& values, int type) {
        const int view = state_->add_view(std::as_bytes(std::span(values)), 0);
        return tinygltf::Value(
            state_->add_accessor(view, 0, copies.variations.size(), type, TINYGLTF_COMPONENT_TYPE_FLOAT));
    };
    const tinygltf::Value::Object lists{{"TRANSLATION", list(copies.places, TINYGLTF_TYPE_VEC3)},
                                        {"ROTATION", list(copies.turns, TINYGLTF_TYPE_VEC4)},
                                        {"SCALE", list(copies.scales, TINYGLTF_TYPE_VEC3)},
                                        {"_VARIATION", list(copies.variations, TINYGLTF_TYPE_SCALAR)}};
    const int material = append(state_->model.materials, plain_material(name, colour, 1, 1));
    state_->add_mesh(name, 0, mesh, material).extensions[kExtension] =
        tinygltf::Value(tinygltf::Value::Object{{"attributes", tinygltf::Value(lists)}});
    state_->model.extensionsUsed = {kExtension};
}

std::uint64_t GlbFile::bytes() const {
    // A view, with all that refers to it, takes about 450 bytes to describe, and an escaped letter at most 6.
    const tinygltf::Model& model = state_->model;
    return state_->data_bytes + 1024 * (model.bufferViews.size() + 1) + 12 * model.scenes[0].name.size();
}

std::uint64_t GlbFile::finish() {
    state_->data.close();
    const std::string json = state_->description();
    const std::uint64_t total = 28 + json.size() + state_->data_bytes;
    assert(total <= bytes() && total <= kLargestGlbBytes);

    OutputFile file(state_->path);
    const auto write_head = [&file](std::string_view before, std::uint64_t size, std::string_view after) {
        const auto length = static_cast<std::uint32_t>(size);
        file.write(before.data(), before.size());
        file.write(&length, sizeof length);
        file.write(after.data(), after.size());
    };
    write_head({"glTF\2\0\0\0", 8}, total, "");
    write_head("", json.size(), "JSON");
    file.write(json.data(), json.size());
    write_head("", state_->data_bytes, {"BIN\0", 4});
    std::ifstream data(state_->data_path, std::ios::binary);
    std::string block(std::size_t{1} << 20, '\0');
    while (data.read(block.data(), std::ssize(block)).gcount() > 0) file.write(block.data(), data.gcount());
    if (!data.eof()) throw RunError(state_->data_path.string() + ": cannot be read back.");
    file.close();
    std::filesystem::remove(state_->data_path);
    return total;
}

}  // namespace thalweg
