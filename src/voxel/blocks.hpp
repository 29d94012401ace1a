// Blocks of voxels and their meshes. Loaded or built from nothing, they come from the columns of a patch.
#pragma once

#include <compare>

#include "voxel/ground.hpp"

namespace thalweg::voxel {

/// Voxels along a block.
constexpr int kBlockSide = 32;
/// Its samples are the corners of its voxels, so it shares the last with its neighbour.
constexpr int kBlockSamples = (kBlockSide + 1) * (kBlockSide + 1) * (kBlockSide + 1);
constexpr int kMostLevels = 6;
/// Distances are held within this many of a block's voxels.
constexpr int kDistanceVoxels = 4;

/// Voxels of `level` are 2^level times the finest. Block (x, y, z) starts 32 (x, y, z) of them from the
/// origin.
struct BlockKey {
    std::int32_t level = 0;
    std::int32_t x = 0;
    std::int32_t y = 0;
    std::int32_t z = 0;

    double side_m(double voxel_m) const { return (kBlockSide << level) * voxel_m; }
    Point3 origin_m(double voxel_m) const { return Point3{1.0 * x, 1.0 * y, 1.0 * z} * side_m(voxel_m); }
    bool operator==(const BlockKey&) const = default;
    std::strong_ordering operator<=>(const BlockKey&) const = default;
};

struct Vertex {
    /// From the block's origin: east, south and up.
    std::array<float, 3> place_m;
    /// Out of the ground, in 127ths.
    std::array<std::int8_t, 3> normal;
    Material material;

    bool operator==(const Vertex&) const = default;
};
static_assert(sizeof(Vertex) == 16);

struct Mesh {
    BlockKey key;
    std::vector<Vertex> vertices;
    /// Triangles a, b, c, where (b - a) x (c - a) points out of the ground.
    std::vector<std::uint32_t> indices;
    /// So many of `indices` are the surface, which meets its neighbours' exactly. The rest are a hem inside
    /// the ground: drawn, it hides the slit beside a neighbour whose new mesh is some frames away.
    std::uint32_t surface_indices = 0;

    bool operator==(const Mesh&) const = default;
};

/// The columns under a stack of blocks, and one more all round.
struct Patch {
    static constexpr int kSide = kBlockSide + 3;
    static constexpr std::size_t kColumns = std::size_t{kSide} * kSide;
    using Base = std::array<VoxelColumn, kColumns>;

    /// Its `z` is 0.
    BlockKey key;
    double voxel_m = 0.5;
    std::shared_ptr<const Base> base;
    std::array<float, kColumns> change_m{};

    /// For `i` and `j` from -1 to 33.
    static int at(int i, int j) { return (j + 1) * kSide + i + 1; }
    /// Of sample `i` of block `block` along any axis. A place that levels share is the same in each.
    double metres(int block, int i) const {
        return static_cast<double>((std::int64_t{block} * kBlockSide + i) * (1 << key.level)) * voxel_m;
    }
    double step_m() const { return metres(0, 1); }
    Column column(int index) const { return {(*base)[index], change_m[index]}; }
    float height_m(int index) const { return (*base)[index].height_m + change_m[index]; }
    /// Out of the land, with an upward part of 1.
    Point3 gradient(int index) const {
        const double per_m = 0.5 / step_m();
        return {(height_m(index - 1) - height_m(index + 1)) * per_m,
                (height_m(index - kSide) - height_m(index + kSide)) * per_m, 1};
    }

    /// The squares that its columns lie in, and `margin` more all round.
    SampleWindow squares_under(const Squares& squares, int margin) const;
    void read_base(const Footing& footing);
    /// Rewrites the columns that lie in `which`, from the `grains` of a `window` that has those squares and
    /// their neighbours. Returns how many it wrote, of the patch's own 32 by 32.
    int write(const Squares& squares, const SampleWindow& which, const SampleWindow& window,
              const std::int32_t* grains);
};

/// From nothing.
Patch build_patch(const Ground& ground, BlockKey key, double voxel_m);

enum class Contents : std::uint8_t { air, rock, mixed };

/// Fills those of the spans that are not empty with `kBlockSamples` each: x runs fastest, then y. "Air" and
/// "rock" say that no surface is in the block; the air may be water.
Contents read_block(const Patch& patch, const Ground& ground, int z, std::span<float> distances_m,
                    std::span<Material> materials);

/// The bit of the neighbouring patch at (dx, dy), each from -1 to 1.
constexpr unsigned side_bit(int dx, int dy) {
    return 1U << static_cast<unsigned>(3 * dy + dx + 4);
}

/// Of each block of the stack that has a surface, from the lowest. `coarser` has the `side_bit` of each
/// neighbour that is drawn one level up.
std::vector<std::shared_ptr<const Mesh>> mesh_patch(const Patch& patch, const Ground& ground,
                                                    unsigned coarser);

}  // namespace thalweg::voxel
