// What grows on the ground and what covers it, from the sites alone.
#pragma once

#include "core/noise.hpp"
#include "runtime/api_ground.hpp"
#include "view/ground_sheet.hpp"

namespace thalweg::view {

/// Chunks are too dear for a distant tile, so this follows their rules and reads their noises at a wider
/// spacing. The tests hold the two together. Any thread may call it. The world must outlast it.
class GroundCountry {
public:
    explicit GroundCountry(const OpenWorld& world);

    /// Gives a sheet that has heights its turf and its hardness. With `estimate` it also gives the cover, the
    /// sea and lakes, which a finer sheet has from its chunks.
    void dress(GroundSheet& sheet, bool estimate) const;

private:
    static constexpr int kBlockSide = 32;
    using Block = std::array<Site, std::size_t{kBlockSide} * kBlockSide>;
    struct Traits;
    class Row;

    /// Of every `stride`th site each way.
    std::shared_ptr<const Block> block(int stride, int x, int y) const;
    /// How far a family prevails, from 0 to 1.
    float prevalence(Family family, Vec2 place) const;
    void estimate_cover(const Traits& site, const Row& row, int at, float slope, GroundSample& sample) const;

    const OpenWorld& world_;
    const ChunkSettings& settings_;
    Noise turf_, drifts_, outcrops_, screes_, sand_seas_;
    mutable RecentValues<Block> near_, far_;
};

}  // namespace thalweg::view
