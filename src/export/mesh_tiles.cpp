#include "export/mesh_tiles.hpp"

#include "core/parallel.hpp"

namespace thalweg {
namespace {

constexpr int kTileCells = kMeshTileSamples - 1;
constexpr int kMargin = MeshTile::kMargin;
constexpr int kHeldRows = kMeshTileSamples + 2 * kMargin;

/// `value(i)` from 0 to `last`, and beyond either end its reflection through that end.
template <class Value>
float carried_on(int i, int last, const Value& value) {
    const int end = std::clamp(i, 0, last);
    return i == end ? value(i) : 2 * value(end) - value(std::clamp(2 * end - i, 0, last));
}

/// The latest rows of the ground, in a ring.
class HeldRows {
public:
    explicit HeldRows(const ExportGrid& grid)
        : grid_(grid),
          height_m_(grid.width, std::min(kHeldRows, grid.height)),
          colour_(grid.width, height_m_.height()) {}

    void keep(const GroundBand& band, int y, std::span<const Colour> layer_colours) {
        const std::size_t offset = static_cast<std::size_t>(y - band.first_row) * grid_.width;
        std::copy_n(&band.height_m[offset], grid_.width, height_m_.row(y % kHeldRows));
        constexpr int kRun = 512;
        for (int first = 0; first < grid_.width; first += kRun) {
            const int count = std::min(kRun, grid_.width - first);
            // The weights sum to 255, so each sum fits.
            std::array<std::uint16_t, kRun> red{}, green{}, blue{};
            for (std::size_t layer = 0; layer < band.layers.size(); ++layer) {
                const std::uint8_t* weights = &band.layers[layer][offset + first];
                const Colour own = layer_colours[layer];
                for (int x = 0; x < count; ++x) {
                    red[x] += weights[x] * own.r;
                    green[x] += weights[x] * own.g;
                    blue[x] += weights[x] * own.b;
                }
            }
            const auto mean = [](int sum) { return static_cast<std::uint8_t>((sum + 255) >> 8); };
            Colour* out = colour_.row(y % kHeldRows) + first;
            for (int x = 0; x < count; ++x) out[x] = {mean(red[x]), mean(green[x]), mean(blue[x])};
        }
    }

    MeshTile cut(int column, int row) const {
        const MeshPoint first{column * kTileCells, row * kTileCells};
        const int width = std::min(kMeshTileSamples, grid_.width - first.x);
        const int height = std::min(kMeshTileSamples, grid_.height - first.y);
        MeshTile tile{
            grid_, first, {width, height}, {width + 2 * kMargin, height + 2 * kMargin}, {width, height}};
        for (int y = -kMargin; y < height + kMargin; ++y) {
            float* padded = tile.padded_m.row(y + kMargin) + kMargin;
            const bool own_row = y >= 0 && y < height;
            for (int x = -kMargin; x < width + kMargin; ++x) {
                if (own_row && x == 0) x = width;
                padded[x] = height_at(first.x + x, first.y + y);
            }
            if (!own_row) continue;
            const int held = (first.y + y) % kHeldRows;
            std::copy_n(height_m_.row(held) + first.x, width, padded);
            std::copy_n(padded, width, tile.height_m.row(y));
            std::copy_n(colour_.row(held) + first.x, width, tile.colour.row(y));
        }
        return tile;
    }

private:
    float height_at(int x, int y) const {
        return carried_on(y, grid_.height - 1, [&](int row) {
            return carried_on(x, grid_.width - 1,
                              [&](int column) { return height_m_(column, row % kHeldRows); });
        });
    }

    ExportGrid grid_;
    Grid<float> height_m_;
    Grid<Colour> colour_;
};

/// Of the plane that best fits the 5 x 5 samples round a point. A vertex shades triangles that span many
/// samples, so the slope at the point alone would streak them.
Float3 smooth_normal(const MeshTile& tile, MeshPoint at) {
    constexpr int kReach = 2;
    constexpr double kSumOfSquares = 50;
    double east = 0;
    double south = 0;
    for (int dy = -kReach; dy <= kReach; ++dy) {
        const float* row = tile.padded_row(at.y + dy) + at.x;
        for (int dx = -kReach; dx <= kReach; ++dx) {
            east += static_cast<double>(row[dx]) * dx;
            south += static_cast<double>(row[dx]) * dy;
        }
    }
    east /= kSumOfSquares * tile.grid.cell_x_m;
    south /= kSumOfSquares * tile.grid.cell_y_m;
    const double up = 1 / std::sqrt(1 + east * east + south * south);
    return {static_cast<float>(-east * up), static_cast<float>(up), static_cast<float>(-south * up)};
}

}  // namespace

double mesh_stream_bytes(const ExportGrid& grid) {
    return static_cast<double>(grid.width) * kHeldRows * (sizeof(float) + sizeof(Colour));
}

void stream_mesh_tiles(const Context& ctx, const ExportSource& source, const ExportGrid& grid,
                       std::span<const Colour> layer_colours,
                       const std::function<void(int, const std::function<MeshTile(int)>&)>& take) {
    HeldRows held(grid);
    int kept = 0;
    int row = 0;
    source.stream(ctx, grid, true, [&](const GroundBand& band) {
        while (row < mesh_tile_count(grid.height)) {
            const int needed = std::min(grid.height, row * kTileCells + kMeshTileSamples + kMargin);
            const int end = std::min(needed, band.first_row + band.rows);
            parallel_rows(ctx, end - kept, [&](int i) { held.keep(band, kept + i, layer_colours); });
            kept = end;
            if (kept < needed) return;
            take(row, [&](int column) { return held.cut(column, row); });
            ++row;
        }
    });
}

SurfaceMesh ground_vertices(const MeshTile& tile, std::span<const MeshPoint> points) {
    SurfaceMesh mesh;
    for (const MeshPoint at : points) {
        mesh.positions.push_back({static_cast<float>((tile.first.x + at.x) * tile.grid.cell_x_m),
                                  tile.height_m(at.x, at.y),
                                  static_cast<float>((tile.first.y + at.y) * tile.grid.cell_y_m)});
        mesh.normals.push_back(smooth_normal(tile, at));
        mesh.uvs.push_back({static_cast<float>((at.x + 0.5) / tile.width()),
                            static_cast<float>((at.y + 0.5) / tile.height())});
    }
    return mesh;
}

}  // namespace thalweg
