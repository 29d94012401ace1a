#include "runtime/stored_footing.hpp"

#include <cmath>

namespace thalweg {

VoxelColumn StoredFooting::column(int x_m, int y_m) const {
    const Vec2 held = fine_.held_in({1.0 * x_m, 1.0 * y_m});
    return fine_.nearest_column(held.x, held.y);
}

float StoredFooting::height_m(Vec2 place) const {
    const Vec2 held = fine_.held_in(place);
    return fine_.height_m(held.x, held.y);
}

void StoredFooting::chunk(int x, int y, Chunk& out) const {
    fine_.world().chunk(x, y, fine_.borrow()->scratch, out);
}

void StoredFooting::read_heights(const SampleWindow& window, int lod, float* out, std::size_t stride) const {
    fine_.world().read_heights(window, lod, fine_.borrow()->scratch, out, stride);
}

Site StoredFooting::site(Vec2 place) const {
    const Frame& frame = fine_.world().chunk_world().sites;
    const Vec2 held = fine_.held_in(place);
    const auto x = static_cast<int>(std::floor(held.x / frame.cell_m + 0.5));
    const auto y = static_cast<int>(std::floor(held.y / frame.cell_m + 0.5));
    const SampleWindow one{frame.wraps ? x % frame.width : std::min(x, frame.width - 1),
                           std::min(y, frame.height - 1), 1, 1};
    Site found;
    fine_.world().chunk_source().sites(one, &found, 1);
    return found;
}

void StoredFooting::rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const {
    const Frame& base = settings().base;
    out.clear();
    if (tile_x >= 0 && tile_y >= 0 && tile_x < river_tiles_across(base) && tile_y < river_tiles_down(base))
        fine_.world().chunk_source().rivers(tile_x, tile_y, out);
}

}  // namespace thalweg
