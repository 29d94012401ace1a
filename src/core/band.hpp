#pragma once

#include <span>
#include <vector>

#include "core/parallel.hpp"

namespace thalweg {

/// Part of a frame, made of square blocks, so that work near a line costs nothing far from it. Its cells are
/// numbered row by row, and a packed grid holds a value for each. Where the band is the whole frame, those
/// numbers are the frame's own indices and a packed grid is an ordinary one.
class Band {
public:
    static constexpr int kBlock = 16;
    static constexpr std::size_t kOutside = ~std::size_t{0};

    /// Columns [first, end), of which the first is cell `offset` of its row.
    struct Run {
        int first = 0;
        int end = 0;
        int offset = 0;
    };
    struct Cell {
        int x = 0;
        int y = 0;
        /// In a packed grid, and in a grid of the frame.
        std::size_t packed = 0;
        std::size_t index = 0;
    };

    /// All of `frame`.
    explicit Band(const Frame& frame);
    /// What lies within `reach_m` of the cells with these indices, and up to two blocks more. Across a seam
    /// that cuts a block short, it may lack as much.
    Band(const Context& ctx, const Frame& frame, std::span<const std::size_t> cells, double reach_m);

    const Frame& frame() const { return frame_; }
    std::size_t size() const { return starts_.back(); }
    bool whole() const { return size() == frame_.size(); }
    /// West to east.
    std::span<const Run> runs(int y) const { return runs_[y / kBlock]; }
    /// The number of row `y`'s first cell.
    std::size_t start(int y) const { return starts_[y]; }

    /// The number of a cell of the frame, or `kOutside`.
    std::size_t find(int x, int y) const {
        const int offset = offsets_(x / kBlock, y / kBlock);
        return offset < 0 ? kOutside : starts_[y] + offset + x % kBlock;
    }
    std::size_t find(std::size_t index) const {
        return find(static_cast<int>(index % frame_.width), static_cast<int>(index / frame_.width));
    }

    template <class T>
    Grid<T> packed_grid() const {
        return whole() ? Grid<T>(frame_) : Grid<T>(static_cast<int>(size()), 1);
    }

    /// Calls `task(cell)` on each cell of rows [first, end), in order.
    template <class Task>
    void visit(int first, int end, const Task& task) const {
        for (int y = first; y < end; ++y) {
            const std::size_t row = static_cast<std::size_t>(y) * frame_.width;
            for (const Run run : runs(y)) {
                const std::size_t origin = starts_[y] + run.offset - run.first;
                for (int x = run.first; x < run.end; ++x) task(Cell{x, y, origin + x, row + x});
            }
        }
    }
    /// On every cell, in parallel.
    template <class Task>
    void visit(const Context& ctx, const Task& task) const {
        parallel_bands(ctx, frame_.height, [&](int first, int end) { visit(first, end, task); });
    }

private:
    Band(const Frame& frame, const Mask& blocks);

    Frame frame_;
    /// By block, where it starts in its row; negative outside the band.
    Grid<int> offsets_;
    /// By row of blocks.
    std::vector<std::vector<Run>> runs_;
    std::vector<std::size_t> starts_;
};

}  // namespace thalweg
