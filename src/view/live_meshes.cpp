// The page shades voxels with the ground's own maps. So a vertex says only how it departs from them.
#include "view/live_meshes.hpp"

#include <algorithm>

#include "core/math.hpp"

namespace thalweg::view {
namespace {

using Signed = std::array<std::int8_t, 4>;
using Shares = std::array<std::uint8_t, 4>;

/// A tilt of 127 is this slope.
constexpr double kMostTilt = 2;

std::int8_t signed_byte(double value) {
    return static_cast<std::int8_t>(std::lround(127 * std::clamp(value, -1.0, 1.0)));
}

/// Of rock, scree, sand and soil, by `share`. What grows or lies on top has none, and is left to the maps.
Shares covers_of(Material material, double share) {
    const auto whole = static_cast<std::uint8_t>(255 * share);
    if (material < Material::soil) return {};
    if (material <= Material::mud) return {0, 0, 0, whole};
    if (material <= Material::dune_sand) return {0, 0, whole, 0};
    if (material == Material::gravel) {
        const auto part = [&](double of_whole) { return static_cast<std::uint8_t>(of_whole * whole); };
        return {0, part(0.5), part(0.2), part(0.3)};
    }
    if (material <= Material::scree) return {0, whole, 0, 0};
    return {whole, 0, 0, 0};
}

/// The share of the sky that is seen from a place on an edit's wall.
double openness(const voxel::Ground& ground, const voxel::Solids& solids, Point3 place) {
    constexpr int kRays = 8;
    static const auto kWays = [] {
        std::array<Point3, kRays> ways;
        for (int k = 0; k < kRays; ++k) {
            const Vec2 out = Vec2::heading(2 * math::kPi * k / kRays) * (k % 2 == 0 ? 0.45 : 1.4);
            ways[k] = Point3{out.x, out.y, 1}.unit();
        }
        return ways;
    }();
    double open = 0;
    for (const Point3 way : kWays) {
        double light = 1;
        for (const double along_m : {1.0, 2.5, 6.0, 14.0}) {
            const Point3 probe = place + way * along_m;
            const double clear_m = voxel::carved_m(probe.z - ground.height_m(probe.flat()), solids, probe);
            light = std::min(light, 0.5 + 1.5 * clear_m / along_m);
        }
        open += std::max(light, 0.0) / kRays;
    }
    return open;
}

/// What erosion has done under a block, at its columns and one more all round.
class Erosion {
public:
    Erosion(const voxel::Difference& difference, Vec2 start_m, double step_m) : step_m_(step_m) {
        difference.sample(start_m - Vec2{step_m, step_m}, step_m, kSide, kSide, change_m_.data(), kSide);
    }

    int column_of(const voxel::Vertex& vertex) const {
        const auto along = [&](int axis) { return floor_int(vertex.place_m[axis] / step_m_ + 0.5); };
        return voxel::Patch::at(along(0), along(1));
    }
    float change_m(int column) const { return change_m_[column]; }
    Vec2 slope(int column) const {
        return Vec2{change_m_[column + 1] - change_m_[column - 1],
                    change_m_[column + kSide] - change_m_[column - kSide]} *
               (0.5 / step_m_);
    }

private:
    static constexpr int kSide = voxel::Patch::kSide;
    double step_m_;
    std::array<float, voxel::Patch::kColumns> change_m_{};
};

/// In the scene's axes: east, up and south.
void append_mesh(Reply& reply, const voxel::Ground& ground, const voxel::Mesh& mesh, double voxel_m) {
    const Point3 start_m = mesh.key.origin_m(voxel_m);
    const double side_m = mesh.key.side_m(voxel_m);
    const double step_m = side_m / voxel::kBlockSide;
    const Point3 margin{15, 15, 15};
    const voxel::Solids solids =
        ground.solids_in(start_m - margin, start_m + Point3{side_m, side_m, side_m} + margin);
    const Erosion erosion(*ground.difference, start_m.flat(), step_m);

    std::vector<std::array<float, 3>> places;
    std::vector<Signed> normals;
    std::vector<Shares> covers;
    std::vector<Signed> tilts;
    for (const voxel::Vertex& vertex : mesh.vertices) {
        const auto [east, south, up] = vertex.place_m;
        const Point3 place = start_m + Point3{east, south, up};
        const bool on_edit = std::ranges::any_of(solids, [&](const voxel::Solid& solid) {
            return std::abs(solid.distance_m(place)) < 0.01 * step_m;
        });
        const int column = erosion.column_of(vertex);
        const Vec2 tilt = erosion.slope(column) * (1 / kMostTilt);
        const Point3 out =
            Point3{1.0 * vertex.normal[0], 1.0 * vertex.normal[1], 1.0 * vertex.normal[2]}.unit();
        // An edit's wall is never grown over, even where it is only as deep as the turf.
        const Material material = on_edit ? std::max(vertex.material, Material::soil) : vertex.material;
        places.push_back({east, up, south});
        normals.push_back(
            {vertex.normal[0], vertex.normal[2], vertex.normal[1], signed_byte(on_edit ? 1 : 0)});
        covers.push_back(covers_of(
            material, on_edit ? 1 : math::smoothstep(0.1F, 1.2F, std::abs(erosion.change_m(column)))));
        tilts.push_back({signed_byte(tilt.x), signed_byte(tilt.y),
                         signed_byte(on_edit ? openness(ground, solids, place + out * 0.3) : 1), 0});
    }
    // The blocks are sent once they have settled, so they need no hem. Swapping two axes turns a triangle
    // over.
    std::vector<std::uint32_t> indices(mesh.indices.begin(), mesh.indices.begin() + mesh.surface_indices);
    std::ranges::reverse(indices);
    reply.append(places);
    reply.append(normals);
    reply.append(covers);
    reply.append(tilts);
    reply.append(indices);
}

}  // namespace

Reply encode_meshes(const voxel::Ground& ground, const std::vector<voxel::Change>& changes, double voxel_m,
                    Json head) {
    Json blocks = Json::array();
    for (const auto& [key, mesh] : changes) {
        blocks.items.push_back(Json::array({key.level, key.x, key.y, key.z, mesh ? mesh->vertices.size() : 0,
                                            mesh ? mesh->surface_indices : 0}));
    }
    head.set("voxel_m", voxel_m);
    head.set("blocks", blocks);
    std::string text = to_line(head);
    text.resize((text.size() + 3) / 4 * 4, ' ');

    Reply reply;
    reply.append(std::array{static_cast<std::uint32_t>(text.size())});
    reply.append(text);
    for (const voxel::Change& change : changes) {
        if (change.mesh) append_mesh(reply, ground, *change.mesh, voxel_m);
    }
    return reply;
}

}  // namespace thalweg::view
