// Rosenfeld's (1975) thinning: from each side in turn, every border pixel goes that neither ends a line nor
// holds two parts together.
#include <array>

#include "paint/overlay_paths.hpp"

namespace thalweg {
namespace {

struct Cell {
    int x, y;

    bool operator==(const Cell&) const = default;
};

/// Round a pixel; the even ones share a side with it.
constexpr std::array<Cell, 8> kRing{{{1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}, {1, 1}}};
constexpr std::uint8_t kInside = 1;
constexpr std::uint8_t kOnBorder = 2;

bool is_spare(const Frame& frame, const Mask& mask, Cell at) {
    std::array<bool, 8> set{};
    for (int i = 0; i < 8; ++i) set[i] = is_set(frame, mask, at.x + kRing[i].x, at.y + kRing[i].y);
    int parts = 0;  // Yokoi's connectivity number.
    for (int i = 0; i < 8; i += 2) parts += !set[i] && (set[i + 1] || set[(i + 2) % 8]) ? 1 : 0;
    return parts == 1 && std::count(set.begin(), set.end(), true) > 1;
}

class Peeler {
public:
    Peeler(const Frame& frame, const Mask& strokes) : frame_(frame), left_(strokes.clone()) {
        for (int y = 0; y < frame.height; ++y) {
            for (int x = 0; x < frame.width; ++x) {
                if (left_(x, y) == 0) continue;
                if (open({x, y}, 0) || open({x, y}, 2) || open({x, y}, 4) || open({x, y}, 6)) expose(x, y);
            }
        }
    }

    Mask peel() && {
        while (!border_.empty()) {
            for (const int side : {2, 6, 0, 4}) peel_side(side);
            // One that must stay is looked at again only when a neighbour goes.
            std::erase_if(border_, [&](Cell at) {
                if (left_(at.x, at.y) != 0 && !is_spare(frame_, left_, at)) left_(at.x, at.y) = kInside;
                return left_(at.x, at.y) != kOnBorder;
            });
        }
        return std::move(left_);
    }

private:
    bool open(Cell at, int side) const {
        return !is_set(frame_, left_, at.x + kRing[side].x, at.y + kRing[side].y);
    }

    void expose(int x, int y) {
        if (!is_set(frame_, left_, x, y) || left_(frame_.column(x), y) == kOnBorder) return;
        left_(frame_.column(x), y) = kOnBorder;
        border_.push_back({frame_.column(x), y});
    }

    void peel_side(int side) {
        std::vector<Cell> going;
        for (const Cell at : border_) {
            if (left_(at.x, at.y) != 0 && open(at, side) && is_spare(frame_, left_, at)) going.push_back(at);
        }
        for (const Cell at : going) left_(at.x, at.y) = 0;
        for (const Cell at : going) {
            for (const Cell step : kRing) expose(at.x + step.x, at.y + step.y);
        }
    }

    Frame frame_;
    Mask left_;
    std::vector<Cell> border_;
};

/// The blank pixels joined to `start` by their sides, if they are few and enclosed; else none.
std::vector<Cell> pinhole_at(const Frame& frame, const Mask& strokes, Cell start) {
    constexpr std::size_t kLargestPinhole = 24;
    std::vector<Cell> hole{start};
    for (std::size_t i = 0; i < hole.size(); ++i) {
        if (hole.size() > kLargestPinhole || frame.on_edge(hole[i].x, hole[i].y)) return {};
        for (int side = 0; side < 8; side += 2) {
            const Cell next{frame.column(hole[i].x + kRing[side].x), hole[i].y + kRing[side].y};
            if (strokes(next.x, next.y) == 0 && std::find(hole.begin(), hole.end(), next) == hole.end())
                hole.push_back(next);
        }
    }
    return hole;
}

}  // namespace

void fill_pinholes(const Frame& frame, Mask& strokes) {
    for (int y = 1; y < frame.height; ++y) {
        for (int x = 0; x < frame.width; ++x) {
            if (strokes(x, y - 1) == 0 || strokes(x, y) != 0 || strokes(frame.column(x - 1), y) == 0)
                continue;
            for (const Cell at : pinhole_at(frame, strokes, {x, y})) strokes(at.x, at.y) = 1;
        }
    }
}

Mask thin(const Frame& frame, const Mask& strokes) {
    return Peeler(frame, strokes).peel();
}

}  // namespace thalweg
