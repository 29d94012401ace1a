// A .glb of ground, water or instances, written a piece at a time.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "export/mesh_tiles.hpp"

namespace thalweg {

/// A mesh as the bytes that a graphics card reads.
struct PackedMesh {
    /// One vertex after another: its position and normal, and then what `uvs` and `tangents` say.
    std::vector<float> vertices;
    bool uvs = false;
    bool tangents = false;
    Float3 least{}, most{};
    /// Lists of triangles on those vertices. The first is the one that is drawn.
    std::vector<std::vector<std::uint32_t>> levels;

    /// Orders the triangles for the vertex cache and the vertices for fetching, and drops unused ones. Of
    /// `triangles`, none uses a vertex that the first does not. If that is empty, so is `levels`.
    static PackedMesh of(const SurfaceMesh& mesh, std::span<const std::vector<std::uint32_t>> triangles,
                         bool tangents);
    static PackedMesh of(const SurfaceMesh& mesh) { return of(mesh, {&mesh.indices, 1}, false); }

    std::size_t triangles() const { return levels.empty() ? 0 : levels.front().size() / 3; }
};

enum class WaterKind { sea, lakes, rivers };

/// Where the copies of one mesh stand: three floats each, four for a turn, and one for a variation.
struct MeshCopies {
    std::vector<float> places, turns, scales, variations;
};

/// The format counts its length in 32 bits.
constexpr std::uint64_t kLargestGlbBytes = 0xffffffff;

/// Only the description is held in memory. The data wait in a file beside it until `finish`.
class GlbFile {
public:
    /// `title` names the scene. `errors_m` is the bound of each level of the ground's meshes.
    GlbFile(std::filesystem::path path, const std::string& title, std::vector<double> errors_m);
    ~GlbFile();

    /// `place` ends the names of what is added, as in "Ground_3_7".
    void add_ground(const std::string& place, const PackedMesh& mesh, std::string_view colour_jpeg,
                    std::string_view normal_jpeg);
    /// An empty mesh is left out.
    void add_water(WaterKind kind, const std::string& place, const PackedMesh& mesh);
    /// With EXT_mesh_gpu_instancing.
    void add_copies(const std::string& name, const PackedMesh& mesh, Colour colour, const MeshCopies& copies);

    /// What the file would take if it were finished now, or a little more.
    std::uint64_t bytes() const;
    /// Returns its size. `bytes()` must not be over `kLargestGlbBytes`.
    std::uint64_t finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg
