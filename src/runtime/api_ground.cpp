#include "runtime/api_ground.hpp"

#include <algorithm>
#include <cmath>

#include "core/rounding.hpp"

namespace thalweg {
namespace {

constexpr double kFar = 1e30;

int chunks_over(double extent_m) {
    return std::max(1, static_cast<int>(std::ceil(extent_m / kChunkSide - 1e-9)));
}

/// How far a ray goes before it leaves [lo, hi] on one axis.
double distance_out(double origin, double direction, double lo, double hi) {
    return direction == 0 ? kFar : std::min(((direction > 0 ? hi : lo) - origin) / direction, kFar);
}

/// A block of `across` by `down` squares, whose first corner is at (x_m, y_m).
struct Squares {
    double x_m;
    double y_m;
    double side_m;
    int across;
    int down;
};

/// Calls `visit(i, j, enter_m, leave_m)` for each square that a ray crosses between two distances, in order,
/// and returns the first distance that it gives (Amanatides & Woo 1987).
template <class Visit>
std::optional<double> walk(const Squares& squares, const Triple& origin, const Triple& direction,
                           double from_m, double to_m, const Visit& visit) {
    const double x = origin[0] - squares.x_m;
    const double y = origin[1] - squares.y_m;
    const double side = squares.side_m;
    int i = std::clamp(floor_int((x + from_m * direction[0]) / side), 0, squares.across - 1);
    int j = std::clamp(floor_int((y + from_m * direction[1]) / side), 0, squares.down - 1);
    while (i >= 0 && i < squares.across && j >= 0 && j < squares.down) {
        const double out_x = distance_out(x, direction[0], i * side, (i + 1) * side);
        const double out_y = distance_out(y, direction[1], j * side, (j + 1) * side);
        const double leave_m = std::max(from_m, std::min({out_x, out_y, to_m}));
        if (const std::optional<double> found = visit(i, j, from_m, leave_m)) return found;
        if (leave_m >= to_m) break;
        if (out_x <= out_y) {
            i += direction[0] > 0 ? 1 : -1;
        } else {
            j += direction[1] > 0 ? 1 : -1;
        }
        from_m = leave_m;
    }
    return std::nullopt;
}

/// Along a line, a bilinear patch is a parabola. This is the least s from 0 to `length` at which the ray's
/// clearance, a s^2 + b s + c, is 0 or less.
std::optional<double> first_root(double a, double b, double c, double length) {
    if (c <= 0) return 0.0;
    const double discriminant = b * b - 4 * a * c;
    if (discriminant < 0) return std::nullopt;
    // This form of the root holds as `a` goes to 0.
    const double divisor = std::sqrt(discriminant) - b;
    if (divisor <= 0 || 2 * c > divisor * length) return std::nullopt;
    return 2 * c / divisor;
}

std::optional<double> cast_in_chunk(const Chunk& chunk, const Triple& origin, const Triple& direction,
                                    double from_m, double to_m) {
    const Squares cells{1.0 * kChunkSide * chunk.x, 1.0 * kChunkSide * chunk.y, 1, kChunkSide, kChunkSide};
    const auto meet = [&](int i, int j, double enter_m, double leave_m) -> std::optional<double> {
        const double corner = chunk.height_m(i, j);
        const double east = chunk.height_m(i + 1, j) - corner;
        const double south = chunk.height_m(i, j + 1) - corner;
        const double twist = chunk.height_m(i + 1, j + 1) - corner - east - south;
        const double u = origin[0] + enter_m * direction[0] - (cells.x_m + i);
        const double v = origin[1] + enter_m * direction[1] - (cells.y_m + j);
        const std::optional<double> further =
            first_root(-twist * direction[0] * direction[1],
                       direction[2] - (east + twist * v) * direction[0] - (south + twist * u) * direction[1],
                       origin[2] + enter_m * direction[2] - (corner + east * u + south * v + twist * u * v),
                       leave_m - enter_m);
        if (!further) return std::nullopt;
        return enter_m + *further;
    };
    return walk(cells, origin, direction, from_m, to_m, meet);
}

}  // namespace

/// The square metre round a place: its north-west column, and how far into it the place lies.
struct FineGround::Cell {
    const Chunk& chunk;
    int i;
    int j;
    double u;
    double v;

    /// Of the ground `east` and `south` whole metres away, each from -1 to 1.
    double height_m(int east, int south) const {
        const auto along = [&](int row) {
            return (1 - u) * chunk.height_m(i + east, row) + u * chunk.height_m(i + east + 1, row);
        };
        return (1 - v) * along(j + south) + v * along(j + south + 1);
    }
};

FineGround::FineGround(const std::filesystem::path& folder, std::size_t cache_bytes, Simd simd)
    : folder_(folder.empty() ? folder : std::filesystem::absolute(folder)),
      world_(folder, cache_bytes),
      simd_(simd),
      width_m_(settings().base.extent_x_m()),
      height_m_(settings().base.extent_y_m()),
      chunks_across_(chunks_over(width_m_)),
      chunks_down_(chunks_over(height_m_)) {
    set_cache_budget(cache_bytes);
}

Vec2 FineGround::held_in(Vec2 place) const {
    if (wraps()) place.x -= width_m_ * std::floor(place.x / width_m_);
    return {std::clamp(place.x, 0.0, width_m_), std::clamp(place.y, 0.0, height_m_)};
}

void FineGround::set_cache_budget(std::size_t bytes) {
    const std::size_t for_chunks = bytes / 4;
    const std::size_t for_ceilings = bytes / 64;
    budget_bytes_ = bytes;
    chunks_.set_budget(for_chunks);
    ceilings_.set_budget(for_ceilings);
    world_.set_cache_budget(bytes - for_chunks - for_ceilings);
}

CacheUse FineGround::cache_use() const {
    CacheUse use = world_.cache_use();
    use.budget_bytes = budget_bytes_;
    use.used_bytes += chunks_.used_bytes() + ceilings_.used_bytes();
    return use;
}

std::unique_ptr<FineGround::Workspace, FineGround::GiveBack> FineGround::borrow() const {
    {
        const std::scoped_lock lock(idle_mutex_);
        if (!idle_.empty()) {
            Workspace* workspace = idle_.back().release();
            idle_.pop_back();
            return {workspace, GiveBack{this}};
        }
        // So that giving it back cannot fail.
        idle_.reserve(++workspaces_);
    }
    return {new Workspace{ChunkScratch(simd_), {}}, GiveBack{this}};
}

void FineGround::GiveBack::operator()(Workspace* workspace) const {
    const std::scoped_lock lock(ground->idle_mutex_);
    ground->idle_.emplace_back(workspace);
}

void FineGround::make_kept(int x, int y, KeptChunk& kept) const {
    world_.chunk(x, y, borrow()->scratch, kept.chunk);
    kept.highest_m = std::ranges::max(kept.chunk.skirted_m);
    ++chunks_made_;
}

std::shared_ptr<const FineGround::KeptChunk> FineGround::kept_chunk(int x, int y) const {
    return chunks_.get(x, y, [&](KeptChunk& kept) { make_kept(x, y, kept); });
}

template <class Use>
auto FineGround::with_cell_at(double x_m, double y_m, const Use& use) const {
    const int column = std::min(floor_int(x_m), chunks_across_ * kChunkSide - 1);
    const int row = std::min(floor_int(y_m), chunks_down_ * kChunkSide - 1);
    const int x = column / kChunkSide;
    const int y = row / kChunkSide;
    return chunks_.read(
        x, y, [&](KeptChunk& kept) { make_kept(x, y, kept); },
        [&](const KeptChunk& kept) {
            return use(Cell{kept.chunk, column % kChunkSide, row % kChunkSide, x_m - column, y_m - row});
        });
}

float FineGround::height_m(double x_m, double y_m) const {
    return with_cell_at(x_m, y_m, [](const Cell& cell) { return static_cast<float>(cell.height_m(0, 0)); });
}

std::array<float, 4> FineGround::corners_m(double x_m, double y_m) const {
    return with_cell_at(x_m, y_m, [](const Cell& cell) {
        const auto at = [&](int east, int south) {
            return cell.chunk.height_m(cell.i + east, cell.j + south);
        };
        return std::array{at(0, 0), at(1, 0), at(0, 1), at(1, 1)};
    });
}

std::array<float, 3> FineGround::normal(double x_m, double y_m) const {
    const auto [east, south] = with_cell_at(x_m, y_m, [](const Cell& cell) {
        return Vec2{(cell.height_m(-1, 0) - cell.height_m(1, 0)) / 2,
                    (cell.height_m(0, -1) - cell.height_m(0, 1)) / 2};
    });
    const double up = 1 / std::sqrt(east * east + south * south + 1);
    return {static_cast<float>(east * up), static_cast<float>(south * up), static_cast<float>(up)};
}

VoxelColumn FineGround::nearest_column(double x_m, double y_m) const {
    return with_cell_at(wraps() && x_m + 0.5 >= width_m_ ? 0 : x_m + 0.5, y_m + 0.5,
                        [](const Cell& cell) { return cell.chunk.column(cell.i, cell.j); });
}

/// From the geology alone, so that a ray through the air needs no detail. Landforms cut a cliff as high as
/// the ground some way behind it, and heap dunes on a flat; detail grows with the slope and the geology's
/// cell.
void FineGround::find_ceilings(int block_x, int block_y, Ceilings& ceilings_m) const {
    constexpr double kReachM = 48;
    constexpr double kHeapM = 16;
    constexpr double kShareOfRelief = 0.3;
    int lod = 3;
    while (lod < OpenWorld::kMostLod && (1 << lod) < world_.facts().geology.cell_m) ++lod;
    const double step_m = 1 << lod;
    const auto round_chunks = [&](int x, int y, int chunks) {
        const auto first = [&](int chunk) {
            return floor_int((1.0 * chunk * kChunkSide - kReachM) / step_m);
        };
        const auto end = [&](int chunk) {
            return floor_int((1.0 * chunk * kChunkSide + kReachM) / step_m) + 2;
        };
        return SampleWindow{first(x), first(y), end(x + chunks) - first(x), end(y + chunks) - first(y)};
    };
    const SampleWindow block = round_chunks(block_x * kBlockChunks, block_y * kBlockChunks, kBlockChunks);
    std::vector<float> heights_m(block.size());
    world_.read_heights(block, lod, borrow()->scratch, heights_m.data(), block.width);

    const std::optional<SpawnPad>& pad = settings().spawn_pad;
    for (int k = 0; k < kBlockChunks * kBlockChunks; ++k) {
        const int x = block_x * kBlockChunks + k % kBlockChunks;
        const int y = block_y * kBlockChunks + k / kBlockChunks;
        const SampleWindow near = round_chunks(x, y, 1);
        float lowest_m = HUGE_VALF;
        // height.png holds a deeper sea floor at the foot of its range.
        auto highest_m = static_cast<float>(settings().elevation_m.lo);
        for (int row = near.y; row < near.end_y(); ++row) {
            const float* samples = &heights_m[(row - block.y) * block.width + near.x - block.x];
            for (int i = 0; i < near.width; ++i) {
                lowest_m = std::min(lowest_m, samples[i]);
                highest_m = std::max(highest_m, samples[i]);
            }
        }
        if (pad) {
            const double reach_m = 3 * pad->radius_m + 2 * kChunkSide;
            const double east_m = std::abs(1.0 * x * kChunkSide - pad->x_m);
            if (std::min(east_m, wraps() ? width_m_ - east_m : kFar) < reach_m &&
                std::abs(1.0 * y * kChunkSide - pad->y_m) < reach_m) {
                highest_m = std::max(highest_m, static_cast<float>(pad->level_m));
            }
        }
        ceilings_m[k] =
            static_cast<float>(highest_m + kHeapM + step_m / 4 + kShareOfRelief * (highest_m - lowest_m));
    }
}

std::optional<double> FineGround::cast_within(const Triple& origin_m, const Triple& direction, double most_m,
                                              double extra_margin_m) const {
    const auto meet = [&](int x, int y, double enter_m, double leave_m) -> std::optional<double> {
        const double lowest_m = origin_m[2] + (direction[2] < 0 ? leave_m : enter_m) * direction[2];
        const int block_x = x / kBlockChunks;
        const int block_y = y / kBlockChunks;
        const auto ceilings_m =
            ceilings_.get(block_x, block_y, [&](Ceilings& made) { find_ceilings(block_x, block_y, made); });
        if (lowest_m > (*ceilings_m)[y % kBlockChunks * kBlockChunks + x % kBlockChunks] + extra_margin_m)
            return std::nullopt;
        const std::shared_ptr<const KeptChunk> kept = kept_chunk(x, y);
        if (lowest_m > kept->highest_m) return std::nullopt;
        return cast_in_chunk(kept->chunk, origin_m, direction, enter_m, leave_m);
    };
    return walk({0, 0, kChunkSide, chunks_across_, chunks_down_}, origin_m, direction, 0, most_m, meet);
}

std::optional<double> FineGround::cast_ray(Triple origin_m, const Triple& direction, double most_m,
                                           double extra_margin_m) const {
    most_m = std::min(most_m, distance_out(origin_m[1], direction[1], 0, height_m_));
    const double to_edge_m = distance_out(origin_m[0], direction[0], 0, width_m_);
    const auto found = cast_within(origin_m, direction, std::min(most_m, to_edge_m), extra_margin_m);
    if (found || !wraps() || most_m <= to_edge_m) return found;

    // On from the other side of the seam.
    most_m = std::min(most_m, width_m_ / std::abs(direction[0]));
    origin_m = {direction[0] > 0 ? 0 : width_m_, origin_m[1] + to_edge_m * direction[1],
                origin_m[2] + to_edge_m * direction[2]};
    const auto beyond = cast_within(origin_m, direction, most_m - to_edge_m, extra_margin_m);
    if (!beyond) return std::nullopt;
    return to_edge_m + *beyond;
}

}  // namespace thalweg
