#pragma once

#include "chunk/footing.hpp"
#include "runtime/api_ground.hpp"

namespace thalweg {

/// An open world as the living systems see it. The world must outlast it.
class StoredFooting final : public Footing {
public:
    explicit StoredFooting(const FineGround& fine) : fine_(fine) {}

    const FineGround& fine() const { return fine_; }

    const ChunkSettings& settings() const override { return fine_.settings(); }
    VoxelColumn column(int x_m, int y_m) const override;
    float height_m(Vec2 place) const override;
    void chunk(int x, int y, Chunk& out) const override;
    void read_heights(const SampleWindow& window, int lod, float* out, std::size_t stride) const override;
    Site site(Vec2 place) const override;
    void rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const override;

private:
    const FineGround& fine_;
};

}  // namespace thalweg
