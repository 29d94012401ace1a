#include "voxel/blocks.hpp"

#include <algorithm>

namespace thalweg::voxel {

SampleWindow Patch::squares_under(const Squares& squares, int margin) const {
    return squares.under({metres(key.x, -1), metres(key.y, -1)},
                         {metres(key.x, kBlockSide + 1), metres(key.y, kBlockSide + 1)}, margin);
}

void Patch::read_base(const Footing& footing) {
    const auto read = std::make_shared<Base>();
    for (int j = -1; j <= kBlockSide + 1; ++j) {
        for (int i = -1; i <= kBlockSide + 1; ++i)
            (*read)[at(i, j)] = base_column(footing, {metres(key.x, i), metres(key.y, j)});
    }
    base = read;
}

int Patch::write(const Squares& squares, const SampleWindow& which, const SampleWindow& window,
                 const std::int32_t* grains) {
    std::array<Blend, kSide> across;
    int first = 0;
    int end = 0;
    for (int i = 0; i < kSide; ++i) {
        across[i] = squares.along_x(metres(key.x, i - 1));
        if (across[i].square < which.x) first = i + 1;
        if (across[i].square < which.end_x()) end = i + 1;
    }
    int own_rows = 0;
    for (int j = 0; j < kSide; ++j) {
        const Blend down = Squares::along_y(metres(key.y, j - 1));
        if (down.square < which.y || down.square >= which.end_y()) continue;
        const std::int32_t* row = grains + (down.square - window.y) * window.width;
        for (int i = first; i < end; ++i)
            change_m[j * kSide + i] =
                blended_m(row + (across[i].square - window.x), window.width, across[i], down);
        own_rows += j >= 1 && j <= kBlockSide ? 1 : 0;
    }
    return own_rows * std::max(0, std::min(end, kBlockSide + 1) - std::max(first, 1));
}

Patch build_patch(const Ground& ground, BlockKey key, double voxel_m) {
    Patch patch{{key.level, key.x, key.y, 0}, voxel_m};
    patch.read_base(*ground.footing);
    const Squares& squares = ground.difference->squares;
    const SampleWindow window = patch.squares_under(squares, 1);
    std::vector<std::int32_t> grains(window.size());
    ground.difference->read(window, grains.data());
    patch.write(squares, window.grown(-1), window, grains.data());
    return patch;
}

Contents read_block(const Patch& patch, const Ground& ground, int z, std::span<float> distances_m,
                    std::span<Material> materials) {
    constexpr int kAlong = kBlockSide + 1;
    const BlockKey& key = patch.key;
    const double most_m = kDistanceVoxels * patch.step_m();
    const auto place_of = [&](int i, int j, int k) {
        return Point3{patch.metres(key.x, i), patch.metres(key.y, j), patch.metres(z, k)};
    };
    const Point3 least_m = place_of(0, 0, 0);
    const Point3 top_m = place_of(kBlockSide, kBlockSide, kBlockSide);
    const Point3 band{most_m, most_m, most_m};
    const Solids solids = ground.solids_in(least_m - band, top_m + band);

    // The shortcut. The columns have the erosion in them, and it declines wherever an edit comes near.
    bool any_air = false;
    bool any_rock = false;
    const bool plain = solids.empty();
    const bool wanted = !distances_m.empty() || !materials.empty();
    const ChunkSettings& settings = ground.footing->settings();
    Solids near;
    for (int j = 0; j < kAlong; ++j) {
        for (int i = 0; i < kAlong; ++i) {
            const Column column = patch.column(Patch::at(i, j));
            if (plain) {
                any_rock |= least_m.z < column.height_m();
                any_air |= top_m.z >= column.height_m();
                if (!wanted) continue;
            }
            near.clear();
            for (const Solid& solid : solids) {
                if (solid.touches(place_of(i, j, 0) - band, place_of(i, j, kBlockSide) + band))
                    near.push_back(solid);
            }
            const double upright = 1 / patch.gradient(Patch::at(i, j)).length();
            for (int k = 0; k < kAlong; ++k) {
                const Point3 place = place_of(i, j, k);
                const int index = (k * kAlong + j) * kAlong + i;
                (is_solid(column.height_m(), near, place) ? any_rock : any_air) = true;
                if (!distances_m.empty()) {
                    const double distance_m = carved_m((place.z - column.height_m()) * upright, near, place);
                    distances_m[index] = static_cast<float>(std::clamp(distance_m, -most_m, most_m));
                }
                if (!materials.empty()) materials[index] = material_in(settings, column, near, place);
            }
        }
    }
    if (any_air && any_rock) return Contents::mixed;
    return any_rock ? Contents::rock : Contents::air;
}

}  // namespace thalweg::voxel
