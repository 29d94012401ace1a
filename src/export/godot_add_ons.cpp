// The pictures that the add-ons Terrain3D and HTerrain read.
#include <algorithm>

#include "export/godot.hpp"
#include "io/exr_writer.hpp"
#include "io/png.hpp"

namespace thalweg {
namespace {

/// The size of a picture, which may take fewer rows than its tile has.
struct Extent {
    int width = 0;
    int height = 0;
};

class HeightPicture {
public:
    HeightPicture(const std::filesystem::path& path, Extent extent, double scale)
        : exr_(path, extent.width, extent.height),
          height_(extent.height),
          scale_(static_cast<float>(scale)),
          row_(extent.width) {}

    void take(const TileRow& row) {
        if (row.index >= height_) return;
        const float scale = scale_;
        const auto end =
            std::ranges::transform(row.height_m, row_.begin(), [scale](float m) { return m * scale; }).out;
        std::fill(end, row_.end(), end[-1]);
        exr_.write_row(std::as_bytes(std::span(row_)));
    }

private:
    ExrWriter exr_;
    int height_;
    float scale_;
    std::vector<float> row_;
};

/// The bottom layer, with the weights of those from `kept` on added to it.
const std::uint8_t* fold_layers(const TileRow& row, std::size_t kept, std::vector<std::uint8_t>& sum) {
    if (row.layers.size() <= kept) return row.layers.front();
    sum.assign(row.layers.front(), row.layers.front() + row.height_m.size());
    for (std::size_t layer = kept; layer < row.layers.size(); ++layer)
        std::transform(sum.begin(), sum.end(), row.layers[layer], sum.begin(), std::plus());
    return sum.data();
}

/// Terrain3D's word for each sample: its two heaviest layers, and the second's share of the two.
class ControlPicture {
public:
    ControlPicture(const std::filesystem::path& path, Extent extent)
        : exr_(path, extent.width, extent.height), height_(extent.height), words_(extent.width) {}

    void take(const TileRow& row) {
        if (row.index >= height_) return;
        const std::size_t ground = row.beyond ? 0 : row.height_m.size();
        rank_layers(row, ground);
        std::uint32_t* words = words_.data();
        const Rank* first = first_.data();
        const Rank* second = second_.data();
        for (std::size_t x = 0; x < ground; ++x) {
            const int weight = second[x] >> kIdBits;
            const int both = std::max(1, weight + (first[x] >> kIdBits));
            // The nearest 255th. Dividing as floats gives the same whole number, and vectorises.
            const auto blend =
                static_cast<int>(static_cast<float>(510 * weight + both) / static_cast<float>(2 * both));
            const std::uint32_t base = ~first[x] & kIdMask;
            const std::uint32_t overlay = ~(weight > 0 ? second[x] : first[x]) & kIdMask;
            words[x] = base << 27 | overlay << 22 | blend << 14;
        }
        std::fill(words + ground, words + words_.size(), kHole);
        exr_.write_row(std::as_bytes(std::span(words_)));
    }

private:
    /// A weight and then the complement of a layer's id, so that of equal weights the lower layer is greater.
    using Rank = std::int16_t;
    static constexpr int kIdBits = 5;
    static constexpr int kIdMask = kTerrain3dLayers - 1;
    static constexpr std::uint32_t kHole = 1U << 2;

    void rank_layers(const TileRow& row, std::size_t count) {
        first_.assign(count, kIdMask);
        second_.assign(count, 0);
        Rank* first = first_.data();
        Rank* second = second_.data();
        for (int id = 0; id < std::min<int>(kTerrain3dLayers, std::ssize(row.layers)); ++id) {
            const std::uint8_t* weights =
                id == 0 ? fold_layers(row, kTerrain3dLayers, folded_) : row.layers[id];
            for (std::size_t x = 0; x < count; ++x) {
                const auto rank = static_cast<Rank>(weights[x] << kIdBits | (kIdMask - id));
                const Rank best = first[x];
                const Rank loser = rank < best ? rank : best;
                second[x] = loser > second[x] ? loser : second[x];
                first[x] = rank > best ? rank : best;
            }
        }
    }

    ExrWriter exr_;
    int height_;
    std::vector<std::uint32_t> words_;
    std::vector<Rank> first_;
    std::vector<Rank> second_;
    std::vector<std::uint8_t> folded_;
};

class SplatPicture {
public:
    SplatPicture(const std::filesystem::path& path, int side, int first_layer)
        : png_(path, {side, side, PngFormat::rgba8}),
          side_(side),
          first_layer_(first_layer),
          rgba_(4 * side) {}

    void take(const TileRow& row) {
        if (!row.beyond) {
            TileRow kept = row;
            if (first_layer_ == 0) kept.layers.front() = fold_layers(row, kHTerrainLayers, folded_);
            pack_splat(kept, first_layer_, rgba_);
        }
        png_.write_rows({}, std::as_bytes(std::span(rgba_)));
        if (row.index == side_ - 1) png_.finish();
    }

private:
    PngWriter png_;
    int side_;
    int first_layer_;
    std::vector<std::uint8_t> rgba_;
    std::vector<std::uint8_t> folded_;
};

Extent picture_extent(const GodotLayout& layout, int column, int row) {
    const int side = layout.pictures.side;
    return {std::min(side, layout.regions_x * layout.region_size - column * side),
            std::min(side, layout.regions_z * layout.region_size - row * side)};
}

}  // namespace

std::vector<TileFiles> add_on_files(const GodotLayout& layout, const StagedFolder& folder) {
    const auto heights = [&](int column, int row) {
        return tile_writer<HeightPicture>(folder.file(terrain3d_name(layout, "height", column, row)),
                                          picture_extent(layout, column, row), layout.terrain3d_scale);
    };
    const auto control = [&](int column, int row) {
        return tile_writer<ControlPicture>(folder.file(terrain3d_name(layout, "control", column, row)),
                                           picture_extent(layout, column, row));
    };
    const int side = layout.hterrain.side;
    const auto hterrain_heights = [&, side](int column, int row) {
        return tile_writer<HeightPicture>(folder.file(hterrain_height_name(column, row)), Extent{side, side},
                                          1.0);
    };
    std::vector<TileFiles> sets{
        {layout.pictures, heights}, {layout.pictures, control}, {layout.hterrain, hterrain_heights}};
    for (int splat = 0; splat < layout.hterrain_splats; ++splat) {
        sets.push_back({layout.hterrain, [&, side, splat](int column, int row) {
                            return tile_writer<SplatPicture>(
                                folder.file(hterrain_splat_name(splat, column, row)), side, 4 * splat);
                        }});
    }
    return sets;
}

}  // namespace thalweg
