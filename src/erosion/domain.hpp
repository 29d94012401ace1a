#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/context.hpp"
#include "core/grid.hpp"
#include "erosion/direction.hpp"

namespace thalweg {

/// A link is a byte that names a cell's receiver: a direction or `kOutlet` in its low four bits, and on a
/// cylinder a flag that says the cell lies beside the seam.
constexpr std::uint8_t kLinkDirection = 15;
constexpr std::uint8_t kLinkFirstColumn = 16;
constexpr std::uint8_t kLinkLastColumn = 32;
constexpr int kLinkCount = 48;

/// The least rise from a receiver at `height_m` that a float is sure to keep, and routing to see.
inline float least_rise(float height_m) {
    return std::abs(height_m) * 0x1p-23F + 0x1p-20F;
}

/// The cells that water flows over: land that is not on the frame's edge. All others are outlets.
class Domain {
public:
    /// Columns [first, end).
    struct Span {
        int first = 0;
        int end = 0;
    };

    Domain(const Context& ctx, const Frame& frame, const Mask& land);

    const Frame& frame() const { return frame_; }
    /// 1 on the cells of the domain.
    const Mask& inside() const { return inside_; }
    /// Holds every cell of row `y` that is inside. Passes skip the rest, which is how they skip the sea.
    Span span(int y) const { return spans_[y]; }
    std::uint64_t cells() const { return cells_before_.back(); }
    /// How many cells are inside and north of row `y`.
    std::uint64_t cells_before(int y) const { return cells_before_[y]; }

    /// What to add, modulo 2^32, to a cell's index to follow each link.
    const std::array<std::uint32_t, kLinkCount>& steps() const { return steps_; }
    /// The link from a cell in column `x` to its neighbour in `direction`.
    std::uint8_t link(int x, int direction) const {
        const int seam = x == 0 ? kLinkFirstColumn : (x == frame_.width - 1 ? kLinkLastColumn : 0);
        return static_cast<std::uint8_t>(direction | (frame_.wraps ? seam : 0));
    }

private:
    Frame frame_;
    Mask inside_;
    std::vector<Span> spans_;
    std::vector<std::uint64_t> cells_before_;
    std::array<std::uint32_t, kLinkCount> steps_{};
};

}  // namespace thalweg
