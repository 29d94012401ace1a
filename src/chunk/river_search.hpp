// The working memory of nearest_rivers.cpp.
#pragma once

#include "chunk/nearest_rivers.hpp"

namespace thalweg {
namespace river_search {

constexpr int kBlock = 8;
constexpr int kBlockSize = kBlock * kBlock;
constexpr int kBlocksAcross = kPlaneSide / kBlock;
constexpr int kBlocks = kBlocksAcross * kBlocksAcross;
constexpr int kBlockSlots = in_whole_runs(kBlocks);
/// From a block's middle to its corners, and a little more.
constexpr float kBlockReachM = 5;

/// The points of a square lattice, row by row.
template <int kCount>
struct alignas(64) Points {
    constexpr Points(int across, float first_m, float step_m) {
        for (int i = 0; i < kCount; ++i) {
            const int row = i / across;
            x[i] = first_m + step_m * static_cast<float>(i % across);
            y[i] = first_m + step_m * static_cast<float>(row);
        }
    }
    std::array<float, kCount> x{}, y{};
};
inline constexpr Points<kBlockSize> kBlockColumns(kBlock, 0, 1);
inline constexpr Points<kBlockSlots> kBlockMiddles(kBlocksAcross, 3.5F, kBlock);

/// The planes of floats. From `kLevel` on they are interpolated between nodes.
enum Member : std::uint8_t {
    kBank,
    kAcross,
    kRival,
    kShare,
    kLevel,
    kDepth,
    kHalfWidth,
    kAlong,
    kBend,
    kBeat,
    kHold,
    kDelta,
    kMembers,
    /// The river's seed, which needs no plane.
    kRiver = kMembers
};

/// What is noted of each piece. Two more facts follow for each member that is interpolated.
enum Fact : std::uint8_t {
    kFromX,
    kFromY,
    kRunX,
    kRunY,
    kPerLength2,
    kFromEast,
    kFromSouth,
    kToEast,
    kToSouth,
    /// One over its length if it ends a delta, else 0.
    kMouth,
    /// Its greater half width.
    kWidest,
    kSway,
    /// How far from its bank its family reads more than `kBank`.
    kEnd,
    kSeed,
    kFamily,
    kToAlong,
    kFirstMember
};
constexpr int from_of(int member) {
    return kFirstMember + 2 * (member - kLevel);
}
constexpr int change_of(int member) {
    return from_of(member) + 1;
}

/// One block's part of the planes.
struct alignas(64) Nearest {
    std::array<std::array<float, kBlockSize>, kMembers + 1> of{};
    std::array<std::int32_t, kBlockSize> piece{}, family{};
};

}  // namespace river_search

struct RiverFinder::Search {
    Search() {
        for (float*& plane : planes) plane = floats.take();
    }

    void make_room(Index pieces) {
        count = pieces;
        first_fact = fact_room.at_least(count * river_search::from_of(river_search::kMembers));
        const Index words = (count + 31) / 32 * river_search::kBlockSlots;
        contenders = list_room.at_least(2 * words);
        rivals = contenders + words;
    }
    /// One for each piece.
    float* facts(int fact) const { return first_fact + fact * count; }
    /// Whether any piece has sway in a block.
    bool feels(Index block) const { return past_sway_m[block] < river_search::kBlockReachM; }

    river_search::Nearest best;
    alignas(64) std::array<float, river_search::kBlockSlots> past_sway_m{};
    Pool<float, kPlaneSize> floats;
    Pool<std::int32_t, kPlaneSize> integers;
    Slab<float> fact_room, measures;
    Slab<std::int32_t> list_room;

    std::array<float*, river_search::kMembers> planes{};
    std::int32_t* piece = integers.take();
    std::int32_t* family = integers.take();
    /// Of the pieces.
    Index count = 0;
    float* first_fact = nullptr;
    /// For each 32 pieces and each block, a bit for those that may be nearest to a column, or its rival.
    std::int32_t *contenders = nullptr, *rivals = nullptr;
};

}  // namespace thalweg
