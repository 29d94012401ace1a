// Keeps the loaded columns within half a voxel of the eroding land.
//
// Each square remembers what it was last written as, and columns of every level blend those values, never the
// land's own. So neighbours agree to the bit once their marks are cleared, and as a blend's weights are
// positive, no column is further off than a square may be.
#pragma once

#include <deque>
#include <functional>

#include "voxel/voxel_world.hpp"

namespace thalweg::voxel {

class Seam {
public:
    explicit Seam(const VoxelSettings& settings);

    /// Writes all of a patch, and keeps it written until it is removed.
    void add(Patch& patch, const Difference& land);
    void remove(const Patch& patch, const Squares& squares);

    /// The land has changed. With `exactly`, the next lap takes any movement at all.
    void hear(bool exactly = false);
    /// The window of the next lap, in squares.
    void look_over(const SampleWindow& squares);

    /// One small piece of work: the cursor looks at some pages, or the marked squares of one are rewritten.
    /// Returns the columns that it wrote, having told `rewrote` of their patches.
    int step(const Difference& land, const std::function<void(const Patch&)>& rewrote);
    bool rewriting() const { return !owed_.empty(); }
    bool idle() const { return !lap_due_ && cursor_ >= lap_.size() && owed_.empty(); }

private:
    static constexpr int kPageSide = 8;
    struct Page {
        std::array<std::int32_t, std::size_t{kPageSide} * kPageSide> written{};
        /// A bit for each square that owes its columns a rewrite. Only that rewrite clears it.
        std::uint64_t marks = 0;
        /// The last news that it was compared with.
        std::uint64_t heard = 0;
        std::vector<Patch*> patches;
    };

    static SampleWindow pages_of(const SampleWindow& squares);
    static SampleWindow squares_of(int x, int y) {
        return {x * kPageSide, y * kPageSide, kPageSide, kPageSide};
    }
    Page* find(int x, int y);
    void gather(const SampleWindow& window);
    std::pair<int, int> under_cursor() const;
    void compare(int x, int y, Page& page, const Difference& land);
    void mark(int x, int y, std::uint64_t squares);
    int rewrite(int x, int y, const Squares& squares, const std::function<void(const Patch&)>& rewrote);

    std::int32_t half_voxel_grains_;
    std::uint32_t order_;
    bool mark_neighbours_;
    std::unordered_map<std::uint64_t, Page> pages_;
    std::vector<std::int32_t> gathered_;

    std::uint64_t news_ = 0;
    bool lap_due_ = false;
    bool exact_lap_due_ = false;
    SampleWindow window_;
    /// In pages.
    SampleWindow lap_;
    std::size_t cursor_ = 0;
    std::int32_t threshold_ = 1;
    std::deque<std::pair<int, int>> owed_;
};

}  // namespace thalweg::voxel
