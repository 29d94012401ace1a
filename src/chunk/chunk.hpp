// 64 m of the world at 1 m, as a pure function of the stored data round it. See docs/chunks.md.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "chunk/records.hpp"
#include "core/simd.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// Columns along a side. Column (i, j) of chunk (x, y) stands at (64 x + i, 64 y + j) world metres.
constexpr int kChunkSide = 64;
constexpr int kChunkColumns = kChunkSide * kChunkSide;

/// The water level of a dry column.
constexpr float kNoWater = std::numeric_limits<float>::lowest();

/// Where chunks get stored data. Windows lie wholly inside their frame, and tiles inside the world: the chunk
/// maker deals with the seam and the edges. An exception passes through it, and spoils only that chunk.
class ChunkSource {
public:
    virtual ~ChunkSource() = default;
    /// The samples of height.png. Rows of `out` are `stride` apart.
    virtual void heights(const SampleWindow& window, std::uint16_t* out, int stride) const = 0;
    virtual void sites(const SampleWindow& window, Site* out, int stride) const = 0;
    /// Replaces the contents of `out`.
    virtual void rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const = 0;
};

/// One square metre, from the sky down. Heights are absolute.
struct VoxelColumn {
    float height_m = 0;
    /// Above `height_m`, or `kNoWater`.
    float water_m = kNoWater;
    Family family = Family::plain;
    /// What one sees and stands on, `kCoverM` thick.
    Material cover = Material::grass;
    /// Loose ground, from there to `soil_m` below the surface. Strata lie under it.
    Material soil = Material::soil;
    float soil_m = 0;
    /// Added to a height, this gives its place among the tilted and folded beds.
    float bed_lift_m = 0;

    static constexpr float kCoverM = 0.5F;
};

/// What fills a column at any height: air, water, cover, soil or a bed of rock. The surface itself is cover.
Material material_at(const ChunkSettings& settings, const VoxelColumn& column, float height_m);

/// Plain data, of 57 kB. Arrays run row by row, north first.
struct Chunk {
    /// Heights run from column -1 to column 65, which is enough to interpolate heights and normals anywhere
    /// in the chunk. Those outside it equal the neighbours' own.
    static constexpr int kSkirtedSide = kChunkSide + 3;

    int x = 0;
    int y = 0;
    std::array<float, std::size_t{kSkirtedSide} * kSkirtedSide> skirted_m;
    std::array<float, kChunkColumns> water_m;
    std::array<Family, kChunkColumns> family;
    std::array<Material, kChunkColumns> cover;
    std::array<Material, kChunkColumns> soil;
    std::array<std::uint8_t, kChunkColumns> soil_dm;
    std::array<std::int16_t, kChunkColumns> bed_lift_dm;

    /// For `i` and `j` from -1 to 65.
    float height_m(int i, int j) const { return skirted_m[(j + 1) * kSkirtedSide + i + 1]; }
    /// For `i` and `j` from 0 to 63.
    VoxelColumn column(int i, int j) const {
        const int at = j * kChunkSide + i;
        return {height_m(i, j),
                water_m[at],
                family[at],
                cover[at],
                soil[at],
                0.1F * static_cast<float>(soil_dm[at]),
                0.1F * static_cast<float>(bed_lift_dm[at])};
    }
};

/// Of all that a chunk holds but its place. It is the same on every machine.
std::uint64_t fingerprint(const Chunk& chunk);

class Workbench;

/// Working memory for one thread, of about 1.5 MB. What it was used for before changes no result.
class ChunkScratch {
public:
    explicit ChunkScratch(Simd simd = best_simd_level());
    ChunkScratch(ChunkScratch&&) noexcept;
    ChunkScratch& operator=(ChunkScratch&&) noexcept;
    ~ChunkScratch();

    Workbench& bench() { return *bench_; }

private:
    std::unique_ptr<Workbench> bench_;
};

/// Makes chunk (x, y), each within 2^24 of 0. On a cylinder the ground repeats with the circumference; past
/// any other edge the last stored samples go on. It allocates only while `scratch` grows to fit.
void make_chunk(const ChunkWorld& world, const ChunkSource& source, int x, int y, ChunkScratch& scratch,
                Chunk& out);

/// The windows that `make_chunk` asks for, before they are wrapped or held to their frames, for prefetching.
SampleWindow base_window(const ChunkWorld& world, int x, int y);
SampleWindow site_window(const ChunkWorld& world, int x, int y);

}  // namespace thalweg
