#include "water/water_pieces.hpp"

#include <numeric>

namespace thalweg {
namespace {

constexpr int kTileCells = 64;
constexpr double kLongestCells = 8;
/// Just over half a cell's diagonal, so that a thread of water always covers samples that touch.
constexpr float kLeastHalfWidth = 0.71F;

int extent_of(const WaterPiece& piece) {
    return static_cast<int>(std::max(std::abs(piece.step_x), std::abs(piece.step_y)) + piece.reach) + 2;
}

}  // namespace

WaterPieces::WaterPieces(const Waters& waters, const Frame& frame)
    : frame_(frame), tiles_across_(frame.width / kTileCells + 1) {
    for (const Reach& reach : waters.reaches) {
        const std::vector<RiverPoint>& line = reach.points;
        for (std::size_t i = 1; i < line.size(); ++i) {
            add(line[i - 1], line[i], line[std::min(i + 1, line.size() - 1)].bed_m,
                line[std::max<std::size_t>(i, 2) - 2].bed_m);
        }
    }
    for (const Lake& lake : waters.lakes) {
        for (const Ring& ring : lake.shore.rings) {
            for (std::size_t i = 0; i < ring.size(); ++i)
                add({ring[i], lake.level_m}, {ring[(i + 1) % ring.size()], lake.level_m}, lake.level_m,
                    lake.level_m);
        }
    }

    const auto tile_of = [&](const WaterPiece& piece) {
        return frame.row(piece.y) / kTileCells * tiles_across_ + frame.column(piece.x) / kTileCells;
    };
    tile_starts_.resize(static_cast<std::size_t>(frame.height / kTileCells + 1) * tiles_across_ + 1);
    for (const WaterPiece& piece : pieces_) ++tile_starts_[tile_of(piece) + 1];
    std::partial_sum(tile_starts_.begin(), tile_starts_.end(), tile_starts_.begin());
    std::vector<std::uint32_t> next = tile_starts_;
    std::vector<WaterPiece> filed(pieces_.size());
    for (const WaterPiece& piece : pieces_) filed[next[tile_of(piece)]++] = piece;
    pieces_ = std::move(filed);
}

void WaterPieces::add(const RiverPoint& from, const RiverPoint& to, double lowest_m, double highest_m) {
    const double per_cell = 1 / frame_.cell_m;
    const Vec2 first = (from.at_m - Vec2{frame_.origin_x_m, frame_.origin_y_m}) * per_cell;
    const Vec2 whole = (to.at_m - from.at_m) * per_cell;
    const int parts = static_cast<int>(whole.length() / kLongestCells) + 1;
    const double share = 1.0 / parts;
    for (int part = 0; part < parts; ++part) {
        const Vec2 start = first + whole * (part * share);
        const auto x = static_cast<int>(std::floor(start.x));
        const auto y = static_cast<int>(std::floor(start.y));
        const double middle = (part + 0.5) * share;
        const auto width = static_cast<float>(math::lerp(from.width_m, to.width_m, middle) * per_cell);
        const bool shore = width == 0;
        const float channel = std::max(width / 2, kLevelCells);
        const float bank = std::max({2.5F, 0.5F * width, static_cast<float>((shore ? 8 : 4) * per_cell)});
        pieces_.push_back({.x = frame_.wraps ? frame_.column(x) : x,
                           .y = y,
                           .start_x = static_cast<float>(start.x - x),
                           .start_y = static_cast<float>(start.y - y),
                           .step_x = static_cast<float>(whole.x * share),
                           .step_y = static_cast<float>(whole.y * share),
                           .height_m = static_cast<float>(math::lerp(from.bed_m, to.bed_m, part * share)),
                           .fall_m = static_cast<float>((from.bed_m - to.bed_m) * share),
                           .lowest_m = static_cast<float>(lowest_m),
                           .highest_m = static_cast<float>(highest_m),
                           .depth_m = static_cast<float>(math::lerp(from.depth_m, to.depth_m, middle)),
                           .half_width = shore ? 0 : std::max(width / 2, kLeastHalfWidth),
                           .channel = shore ? 0 : channel,
                           .reach = shore ? bank : channel + bank});
        extent_ = std::max(extent_, extent_of(pieces_.back()));
    }
}

std::vector<WaterPiece> WaterPieces::near(const SampleBox& box, int margin) const {
    const int west = box.x - margin - extent_;
    const int east = box.x + box.width + margin + extent_;
    const int north = frame_.row(box.y - margin - extent_) / kTileCells;
    const int south = frame_.row(box.y + box.height + margin + extent_) / kTileCells;
    std::vector<WaterPiece> found;
    // Once for each turn of a cylinder that the search covers.
    const int first_shift = frame_.wraps ? west - frame_.column(west) : 0;
    for (int shift = first_shift; shift == first_shift || (frame_.wraps && shift <= east);
         shift += frame_.width) {
        const int first = std::clamp(west - shift, 0, frame_.width - 1) / kTileCells;
        const int last = std::clamp(east - shift, 0, frame_.width - 1) / kTileCells;
        for (int row = north; row <= south; ++row) {
            const std::uint32_t end = tile_starts_[row * tiles_across_ + last + 1];
            for (std::uint32_t i = tile_starts_[row * tiles_across_ + first]; i < end; ++i) {
                WaterPiece piece = pieces_[i];
                piece.x += shift;
                const int extent = extent_of(piece) + margin;
                if (piece.x + extent >= box.x && piece.x - extent < box.x + box.width &&
                    piece.y + extent >= box.y && piece.y - extent < box.y + box.height) {
                    found.push_back(piece);
                }
            }
        }
    }
    return found;
}

}  // namespace thalweg
