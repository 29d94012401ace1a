#include "chunk/footing.hpp"

#include <cmath>

namespace thalweg {

float Footing::height_m(Vec2 place) const {
    const auto x = static_cast<int>(std::floor(place.x));
    const auto y = static_cast<int>(std::floor(place.y));
    const double u = place.x - x;
    const double v = place.y - y;
    const auto along = [&](int row) {
        return (1 - u) * column(x, row).height_m + u * column(x + 1, row).height_m;
    };
    return static_cast<float>((1 - v) * along(y) + v * along(y + 1));
}

void Footing::chunk(int x, int y, Chunk& out) const {
    out.x = x;
    out.y = y;
    for (int j = -1; j <= kChunkSide + 1; ++j) {
        for (int i = -1; i <= kChunkSide + 1; ++i) {
            const VoxelColumn found = column(x * kChunkSide + i, y * kChunkSide + j);
            out.skirted_m[(j + 1) * Chunk::kSkirtedSide + i + 1] = found.height_m;
            if (i < 0 || j < 0 || i >= kChunkSide || j >= kChunkSide) continue;
            const int at = j * kChunkSide + i;
            out.water_m[at] = found.water_m;
            out.family[at] = found.family;
            out.cover[at] = found.cover;
            out.soil[at] = found.soil;
            out.soil_dm[at] =
                static_cast<std::uint8_t>(std::clamp(std::round(found.soil_m * 10), 0.0F, 255.0F));
            out.bed_lift_dm[at] =
                static_cast<std::int16_t>(std::clamp(std::round(found.bed_lift_m * 10), -32767.0F, 32767.0F));
        }
    }
}

void Footing::read_heights(const SampleWindow& window, int lod, float* out, std::size_t stride) const {
    const int step = 1 << lod;
    for (int j = 0; j < window.height; ++j) {
        for (int i = 0; i < window.width; ++i)
            out[j * stride + i] = column((window.x + i) * step, (window.y + j) * step).height_m;
    }
}

Site Footing::site(Vec2 /*place*/) const {
    Site inland;
    inland.sea = Site::kSeaReachM * Site::kSeaSteps;
    inland.wetness = 64;
    return inland;
}

void Footing::rivers(int /*tile_x*/, int /*tile_y*/, std::vector<RiverNode>& out) const {
    out.clear();
}

}  // namespace thalweg
