#include "export/mesh_water.hpp"

#include <limits>
#include <map>

#include "core/sea_level.hpp"
#include "water/outlines.hpp"

namespace thalweg {
namespace {

/// How far past its outline, in samples, a lake may look for its shore.
constexpr int kShoreCells = 2;
/// The tolerance at a waterline, as a share of the usual one. It doubles as that quadruples.
constexpr float kShoreTolerance = 0.1F;
/// Water stands this far over its floor at least. Surveys give the sea a floor at its own level, and two
/// surfaces in one plane flicker.
constexpr float kFilmM = 0.02F;
/// In depths of the river: the tolerance in its channel, and how far its ribbon lies under its true surface,
/// so that it slips under a lake or the sea rather than along it.
constexpr double kBedTolerance = 0.35;
constexpr double kRibbonSink = 0.15;
constexpr Float3 kUp{0, 1, 0};

/// Twice the area on the map; positive if the triangle faces up.
double upward_area(const Float3& a, const Float3& b, const Float3& c) {
    const auto on_map = [](const Float3& p) { return Vec2{p[0], p[2]}; };
    return (on_map(c) - on_map(a)).right().dot(on_map(b) - on_map(a));
}

/// Unless it has no area or faces down, as on the inside of a ribbon's tightest bends.
void add_triangle(SurfaceMesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (upward_area(mesh.positions[a], mesh.positions[b], mesh.positions[c]) > 0)
        mesh.indices.insert(mesh.indices.end(), {a, b, c});
}

/// Adds to `out` the water at one level. `wet(vertex)` says whether a vertex of the ground is under it.
template <class Wet>
void flood_to(float level_m, float furthest_m, const SurfaceMesh& ground,
              std::span<const std::uint32_t> triangles, const Wet& wet, SurfaceMesh& out) {
    const auto add = [&out](const Float3& position) {
        out.positions.push_back(position);
        out.normals.push_back(kUp);
        return static_cast<std::uint32_t>(out.positions.size() - 1);
    };
    constexpr std::uint32_t kUnmade = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> raised(ground.positions.size(), kUnmade);
    const auto over = [&](std::uint32_t vertex) {
        const auto [x, y, z] = ground.positions[vertex];
        if (raised[vertex] == kUnmade) raised[vertex] = add({x, std::max(level_m, y + kFilmM), z});
        return raised[vertex];
    };
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> crossings;
    const auto shore = [&](std::uint32_t under, std::uint32_t dry) {
        const auto [found, fresh] = crossings.try_emplace({under, dry});
        if (!fresh) return found->second;
        const Float3 a = ground.positions[under];
        const Float3 b = ground.positions[dry];
        // Past a lake's outlet the ground is dry and yet lower. There the water just ends.
        const float share = b[1] > level_m
                                ? (level_m - a[1]) / (b[1] - a[1])
                                : std::min(1.0F, furthest_m / math::hypot(b[0] - a[0], b[2] - a[2]));
        return found->second = add({math::lerp(a[0], b[0], share), level_m, math::lerp(a[2], b[2], share)});
    };

    for (std::size_t first = 0; first < triangles.size(); first += 3) {
        std::array<std::uint32_t, 4> outline{};
        int count = 0;
        for (std::size_t side = 0; side < 3; ++side) {
            const std::uint32_t from = triangles[first + side];
            const std::uint32_t to = triangles[first + (side + 1) % 3];
            if (wet(from)) outline[count++] = over(from);
            if (wet(from) != wet(to)) outline[count++] = wet(from) ? shore(from, to) : shore(to, from);
        }
        for (int i = 2; i < count; ++i) add_triangle(out, outline[0], outline[i - 1], outline[i]);
    }
}

}  // namespace

Grid<float> ground_tolerances(const MeshTile& tile, const TileWater& water, float max_error_m,
                              float loosening) {
    const float least_m = kShoreTolerance * max_error_m * std::sqrt(loosening);
    Grid<float> tolerance_m(tile.width(), tile.height());
    for (std::size_t i = 0, count = tolerance_m.size(); i < count; ++i) {
        // No further than to the water's surface, so that land stays dry and shallows stay wet.
        const float to_surface_m = std::abs(tile.height_m[i] - water.level_m[i]);
        tolerance_m[i] = std::min(std::max(to_surface_m, least_m),
                                  loosening * std::min(max_error_m, water.bed_tolerance_m[i]));
    }
    return tolerance_m;
}

MeshWaters::MeshWaters(const Waters& waters, const ExportFacts& facts, const ExportGrid& grid)
    : waters_(waters),
      grid_(grid),
      cell_m_(facts.frame.cell_m),
      sea_level_m_(level_of(facts.sea_level_m)),
      pieces_(static_cast<std::size_t>(mesh_tile_count(grid.width)) * mesh_tile_count(grid.height)) {
    for (std::size_t lake = 0; lake < waters.lakes.size(); ++lake) {
        Polygon in_samples = waters.lakes[lake].shore;
        for (Ring& ring : in_samples.rings) {
            for (Vec2& at : ring) at = {at.x / grid.cell_x_m, at.y / grid.cell_y_m};
        }
        const auto runs = runs_inside({grid.width, grid.height}, in_samples, static_cast<int>(lake));
        lake_runs_.insert(lake_runs_.end(), runs.begin(), runs.end());
    }
    std::ranges::stable_sort(lake_runs_, {}, &Regions::Run::y);

    for (const Reach& reach : waters.reaches) {
        for (std::size_t i = 1; i < reach.points.size(); ++i) {
            const Piece piece{&reach.points[i - 1], &reach.points[i]};
            const auto [low, high] = bounds(piece);
            // A sample on an edge belongs to the tile before it too.
            const std::size_t first = tile_index({low.x - 1, low.y - 1});
            const std::size_t last = tile_index(high);
            const std::size_t across = mesh_tile_count(grid.width);
            for (std::size_t row = first / across; row <= last / across; ++row) {
                for (std::size_t column = first % across; column <= last % across; ++column)
                    pieces_[row * across + column].push_back(piece);
            }
        }
    }
}

double MeshWaters::half_width_m(const RiverPoint& point) const {
    // No channel is carved narrower than about four cells. A stream fills it, if that is no great
    // exaggeration.
    return std::max(point.width_m / 2, std::min(2 * cell_m_, point.width_m));
}

std::array<MeshPoint, 2> MeshWaters::bounds(const Piece& piece) const {
    const double reach_m = std::max(half_width_m(*piece.from), half_width_m(*piece.to)) +
                           std::max(grid_.cell_x_m, grid_.cell_y_m);
    const Vec2 a = piece.from->at_m;
    const Vec2 b = piece.to->at_m;
    const auto sample = [&](double x_m, double y_m) {
        return MeshPoint{static_cast<int>(x_m / grid_.cell_x_m), static_cast<int>(y_m / grid_.cell_y_m)};
    };
    return {sample(std::min(a.x, b.x) - reach_m, std::min(a.y, b.y) - reach_m),
            sample(std::max(a.x, b.x) + reach_m, std::max(a.y, b.y) + reach_m)};
}

std::size_t MeshWaters::tile_index(MeshPoint sample) const {
    const auto tile = [](int at, int samples) -> std::size_t {
        return std::clamp(at / (kMeshTileSamples - 1), 0, mesh_tile_count(samples) - 1);
    };
    return tile(sample.y, grid_.height) * mesh_tile_count(grid_.width) + tile(sample.x, grid_.width);
}

void MeshWaters::lay_river(const Piece& piece, const MeshTile& tile, TileWater& water) const {
    const auto [low, high] = bounds(piece);
    const Vec2 step = piece.to->at_m - piece.from->at_m;
    const double per_length_squared = 1 / std::max(step.dot(step), 1e-9);
    const double cell_m = std::max(grid_.cell_x_m, grid_.cell_y_m);
    const double from_half_m = half_width_m(*piece.from);
    const double to_half_m = half_width_m(*piece.to);
    const auto tolerance_m =
        static_cast<float>(std::max(0.02, kBedTolerance * std::min(piece.from->depth_m, piece.to->depth_m)));
    for (int y = std::max(low.y - tile.first.y, 0); y <= std::min(high.y - tile.first.y, tile.height() - 1);
         ++y) {
        for (int x = std::max(low.x - tile.first.x, 0);
             x <= std::min(high.x - tile.first.x, tile.width() - 1); ++x) {
            const Vec2 at = Vec2{(tile.first.x + x) * grid_.cell_x_m, (tile.first.y + y) * grid_.cell_y_m} -
                            piece.from->at_m;
            const double along = std::clamp(at.dot(step) * per_length_squared, 0.0, 1.0);
            const double half_m = math::lerp(from_half_m, to_half_m, along);
            const double outside = ((at - step * along).length() - half_m) / cell_m;
            if (outside >= 1) continue;
            water.bed_tolerance_m(x, y) = std::min(water.bed_tolerance_m(x, y), tolerance_m);
            const double cover = std::clamp(0.5 - outside, 0.0, std::min(1.0, 2 * half_m / cell_m));
            water.river(x, y) = std::max(water.river(x, y), static_cast<std::uint8_t>(255 * cover));
        }
    }
}

TileWater MeshWaters::lay(const MeshTile& tile) const {
    const int width = tile.width();
    const int height = tile.height();
    TileWater water{{width, height, sea_level_m_},
                    {width, height},
                    {width, height, std::numeric_limits<float>::infinity()}};

    auto run = std::ranges::lower_bound(lake_runs_, tile.first.y - kShoreCells, {}, &Regions::Run::y);
    for (; run != lake_runs_.end() && run->y < tile.first.y + height + kShoreCells; ++run) {
        const auto level_m = static_cast<float>(waters_.lakes[run->region].level_m);
        const int first = std::max(run->first - kShoreCells - tile.first.x, 0);
        const int end = std::min(run->end + kShoreCells - tile.first.x, width);
        const int middle = run->y - tile.first.y;
        for (int y = std::max(middle - kShoreCells, 0); y <= std::min(middle + kShoreCells, height - 1);
             ++y) {
            float* levels = water.level_m.row(y);
            for (int x = first; x < end; ++x) levels[x] = std::max(levels[x], level_m);
        }
    }

    for (const Piece& piece : pieces_[tile_index(tile.first)]) lay_river(piece, tile, water);
    return water;
}

StillWater MeshWaters::flood(const TileWater& water, std::span<const MeshPoint> points,
                             const SurfaceMesh& ground, std::span<const std::uint32_t> triangles) const {
    constexpr float kDry = -std::numeric_limits<float>::infinity();
    std::vector<float> under(points.size(), kDry);
    std::vector<float> levels_m;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const float level_m = water.level_m(points[i].x, points[i].y);
        if (ground.positions[i][1] > level_m) continue;
        under[i] = level_m;
        if (std::ranges::find(levels_m, level_m) == levels_m.end()) levels_m.push_back(level_m);
    }
    StillWater still;
    for (const float level_m : levels_m) {
        flood_to(
            level_m, static_cast<float>(grid_.cell_x_m), ground, triangles,
            [&](std::uint32_t vertex) { return under[vertex] == level_m; },
            level_m == sea_level_m_ ? still.sea : still.lakes);
    }
    return still;
}

void MeshWaters::add_ribbon(const Reach& reach, SurfaceMesh& mesh) const {
    const std::vector<RiverPoint>& line = reach.points;
    const Vec2 extent_m{(grid_.width - 1) * grid_.cell_x_m, (grid_.height - 1) * grid_.cell_y_m};
    const auto first_vertex = static_cast<std::uint32_t>(mesh.positions.size());
    // Four vertices across, from left to right. `beyond` is -1 or 1 for the sunken row that closes an end.
    const auto add_row = [&](const RiverPoint& point, Vec2 heading, double run_m, double beyond) {
        const double half_m = half_width_m(point);
        const double lip_m = std::min(cell_m_, half_m);
        const double buried_m = point.bed_m - kBedTolerance * point.depth_m;
        const double surface_m = beyond != 0 ? buried_m : point.bed_m + (1 - kRibbonSink) * point.depth_m;
        for (const double across_m : {-half_m - lip_m, -half_m, half_m, half_m + lip_m}) {
            const Vec2 at = point.at_m + heading.right() * across_m + heading * (beyond * 2 * half_m);
            mesh.positions.push_back({static_cast<float>(std::clamp(at.x, 0.0, extent_m.x)),
                                      static_cast<float>(std::abs(across_m) > half_m ? buried_m : surface_m),
                                      static_cast<float>(std::clamp(at.y, 0.0, extent_m.y))});
            mesh.normals.push_back(kUp);
            mesh.uvs.push_back({static_cast<float>(0.5 + across_m / (2 * (half_m + lip_m))),
                                static_cast<float>((run_m + beyond * 2 * half_m) / 10)});
        }
    };

    double run_m = 0;
    for (std::size_t i = 0; i < line.size(); ++i) {
        const Vec2 in = line[i].at_m - line[std::max<std::size_t>(i, 1) - 1].at_m;
        const Vec2 out = line[std::min(i + 1, line.size() - 1)].at_m - line[i].at_m;
        const Vec2 heading = (in.unit() + out.unit()).unit();
        run_m += in.length();
        if (i == 0) add_row(line[i], heading, run_m, -1);
        add_row(line[i], heading, run_m, 0);
        if (i + 1 == line.size()) add_row(line[i], heading, run_m, 1);
    }
    for (std::uint32_t row = first_vertex; row + 4 < mesh.positions.size(); row += 4) {
        for (std::uint32_t left = row; left < row + 3; ++left) {
            add_triangle(mesh, left, left + 1, left + 4);
            add_triangle(mesh, left + 1, left + 5, left + 4);
        }
    }
}

SurfaceMesh MeshWaters::rivers() const {
    SurfaceMesh mesh;
    for (const Reach& reach : waters_.reaches) add_ribbon(reach, mesh);
    return mesh;
}

}  // namespace thalweg
