#include "runtime/open_world.hpp"

#include <cmath>

#include "chunk/context.hpp"
#include "core/math.hpp"
#include "runtime/base_heights.hpp"
#include "runtime/json_facts.hpp"
#include "runtime/packing.hpp"
#include "runtime/sampling.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kMostChunk = 1 << 24;
/// Cells are only near their nominal size, so one this much wider than a spacing still counts as fitting it.
constexpr double kCellSlack = 1.05;
/// Prefetching works on squares of this many chunks.
constexpr int kPrefetchSide = 16;

constexpr std::size_t kHeightTileSize = std::size_t{kHeightTileSide} * kHeightTileSide;
constexpr std::size_t kSiteTileSize = std::size_t{kSiteTileSide} * kSiteTileSide;

RecordFile open_recipe(const fs::path& folder) {
    check_meta(folder);
    return {folder / kRecipeFile, 0};
}

ChunkWorld read_chunk_world(const RecordFile& file, const WorldFacts& facts) {
    ChunkWorld world{facts.settings, site_frame(facts.geology), region_frame(facts.geology)};
    file.check(unpack_list(file.record(1), world.profiles) && world.profiles.size() == world.regions.size());
    return world;
}

/// The tiles that some chunks read, by their numbers.
struct Needs {
    std::set<std::size_t> heights, sites;
    std::set<std::int64_t> rivers;

    void add(const ChunkWorld& world, int x, int y) {
        const Frame& base = world.settings.base;
        add_window(base, kHeightTileSide, base_window(world, x, y), heights);
        add_window(world.sites, kSiteTileSide, site_window(world, x, y), sites);
        const auto river_tile = [](int chunk, double period_m, int tiles) {
            const double at_m = static_cast<double>(chunk) * kChunkSide;
            const double turned_m = period_m > 0 ? at_m - period_m * std::floor(at_m / period_m) : at_m;
            return static_cast<std::int64_t>(std::clamp(turned_m / kRiverTileM, 0.0, tiles - 1.0));
        };
        rivers.insert(river_tile(y, 0, river_tiles_down(base)) * river_tiles_across(base) +
                      river_tile(x, chunk_period_m(base), river_tiles_across(base)));
    }

    static void add_window(const Frame& frame, int side, const SampleWindow& window,
                           std::set<std::size_t>& numbers) {
        const TileCut cut(frame, side);
        for (int y = frame.row(window.y) / side; y <= frame.row(window.end_y() - 1) / side; ++y) {
            for (int x = window.x, last = -1; x < window.end_x(); ++x) {
                const int column = frame.column(x) / side;
                if (column != last) numbers.insert(cut.number_at(column * side, y * side));
                last = column;
            }
        }
    }

    std::size_t bytes() const {
        return heights.size() * kHeightTileSize * sizeof(std::uint16_t) +
               sites.size() * kSiteTileSize * sizeof(Site);
    }
};

/// The first and the last chunk along one side of an area. Chunks further out would need nothing more.
Range<int> chunks_along(double from_m, double length_m, double extent_m, bool wraps) {
    const double first_m = wraps ? std::fmod(from_m, extent_m) : from_m;
    const double last_m = first_m + std::clamp(length_m, 0.0, wraps ? extent_m : HUGE_VAL);
    const auto chunk_at = [&](double at_m) {
        return static_cast<int>(std::floor((wraps ? at_m : std::clamp(at_m, 0.0, extent_m)) / kChunkSide));
    };
    return {chunk_at(first_m), chunk_at(last_m)};
}

template <class T, class TileOf>
auto one_by_one(TileOf tile) {
    return [tile](std::span<const std::size_t> numbers) {
        std::vector<Tile<T>> tiles(numbers.size());
        std::ranges::transform(numbers, tiles.begin(), tile);
        return tiles;
    };
}

}  // namespace

struct OpenWorld::State final : ChunkSource {
    Recipe recipe;
    ChunkWorld world;
    mutable TileCache cache;
    RecordFile site_file, river_file, pyramid_file;
    HeightMaker maker;
    BaseHeights base;
    std::vector<Frame> pyramid;
    /// The numbers of the tiles that have rivers, in order. Their records follow that of this list.
    std::vector<std::int64_t> river_tiles;

    State(const fs::path& folder, const RecordFile& recipe_file, std::size_t cache_bytes)
        : recipe(read_recipe(recipe_file)),
          world(read_chunk_world(recipe_file, recipe.facts)),
          cache(cache_bytes),
          site_file(folder / kSitesFile, label_of(recipe.facts.identity, kSitesFile)),
          river_file(folder / kRiverNodesFile, label_of(recipe.facts.identity, kRiverNodesFile)),
          pyramid_file(folder / kPyramidFile, label_of(recipe.facts.identity, kPyramidFile)),
          maker(folder, recipe, cache),
          base(folder, recipe, maker, cache),
          pyramid(pyramid_frames(recipe.facts.geology)) {
        river_file.check(unpack_list(river_file.record(0), river_tiles));
    }

    void heights(const SampleWindow& window, std::uint16_t* out, int stride) const override {
        const Frame& frame = world.settings.base;
        const auto tile = [&](std::size_t number) {
            if (auto cached = cache.find<std::uint16_t>(tile_key(TileLayer::heights, number))) return cached;
            // The window's other tiles will be wanted next, and cost little more now.
            std::set<std::size_t> others;
            Needs::add_window(frame, kHeightTileSide, window, others);
            others.erase(number);
            std::vector<std::size_t> numbers(others.begin(), others.end());
            numbers.push_back(number);
            return Tile<std::uint16_t>(base.tiles(numbers).back());
        };
        copy_from_tiles(frame, kHeightTileSide, tile, window, out, stride);
    }

    void sites(const SampleWindow& window, Site* out, int stride) const override {
        const auto tile = [&](std::size_t number) { return site_tile(number); };
        copy_from_tiles(world.sites, kSiteTileSide, tile, window, out, stride);
    }

    void rivers(int tile_x, int tile_y, std::vector<RiverNode>& out) const override {
        out.clear();
        const std::size_t record =
            river_record(std::int64_t{tile_y} * river_tiles_across(world.settings.base) + tile_x);
        if (record != 0) out = *river_nodes(record);
    }

    /// 0 for a tile with no river.
    std::size_t river_record(std::int64_t tile) const {
        const auto found = std::ranges::lower_bound(river_tiles, tile);
        return found != river_tiles.end() && *found == tile
                   ? static_cast<std::size_t>(found - river_tiles.begin()) + 1
                   : 0;
    }

    Tile<Site> site_tile(std::size_t number) const {
        return cache.get<Site>(tile_key(TileLayer::sites, number), [&] {
            std::vector<Site> tile;
            site_file.check(unpack_list(site_file.record(number), tile) &&
                            (tile.empty() || tile.size() == kSiteTileSize));
            return tile;
        });
    }

    Tile<RiverNode> river_nodes(std::size_t record) const {
        return cache.get<RiverNode>(tile_key(TileLayer::rivers, record), [&] {
            std::vector<RiverNode> nodes;
            river_file.check(unpack_list(river_file.record(record), nodes));
            return nodes;
        });
    }

    Tile<std::uint16_t> pyramid_tile(std::size_t level, std::size_t number) const {
        std::size_t record = number;
        for (std::size_t finer = 0; finer < level; ++finer)
            record += TileCut(pyramid[finer], kHeightTileSide).count();
        return cache.get<std::uint16_t>(tile_key(TileLayer::pyramid, record), [&] {
            const SampleWindow window = TileCut(pyramid[level], kHeightTileSide).window(number);
            std::vector<std::uint16_t> tile(kHeightTileSize);
            pyramid_file.check(unpack_heights(pyramid_file.record(record), tile.data(), kHeightTileSide,
                                              window.width, window.height));
            return tile;
        });
    }

    void read_chunk_heights(const SampleWindow& window, ChunkScratch& scratch, float* out,
                            std::size_t stride) const {
        const auto within_reach = [](std::int64_t first, int count) {
            return first >= -kMostChunk * kChunkSide && first + count <= kMostChunk * kChunkSide;
        };
        if (!within_reach(window.x, window.width) || !within_reach(window.y, window.height))
            throw InputError("a window of heights at level 0 must lie within 2^30 m of the world's origin.");
        const auto chunk = std::make_unique<Chunk>();
        const auto inside = [](int at) { return (at % kChunkSide + kChunkSide) % kChunkSide; };
        for (int y = window.y, rows = 0; y < window.end_y(); y += rows) {
            rows = std::min(kChunkSide - inside(y), window.end_y() - y);
            for (int x = window.x, columns = 0; x < window.end_x(); x += columns) {
                columns = std::min(kChunkSide - inside(x), window.end_x() - x);
                make_chunk(world, *this, (x - inside(x)) / kChunkSide, (y - inside(y)) / kChunkSide, scratch,
                           *chunk);
                for (int j = 0; j < rows; ++j) {
                    float* row = out + (y - window.y + j) * stride + (x - window.x);
                    for (int i = 0; i < columns; ++i) row[i] = chunk->height_m(inside(x) + i, inside(y) + j);
                }
            }
        }
    }

    void read_spaced_heights(const SampleWindow& window, double spacing_m, float* out,
                             std::size_t stride) const {
        const auto fits = [&](const Frame& frame) { return frame.cell_m <= kCellSlack * spacing_m; };
        const auto levels = static_cast<std::size_t>(std::ranges::count_if(pyramid, fits));
        const Range<double>& range_m = world.settings.elevation_m;
        TiledHeights<std::uint16_t> steps{
            world.settings.base, kHeightTileSide,
            [&](std::span<const std::size_t> numbers) { return base.tiles(numbers); }, range_m.lo,
            (range_m.hi - range_m.lo) / 65535};
        if (levels > 0) {
            steps.frame = pyramid[levels - 1];
            steps.tiles = one_by_one<std::uint16_t>(
                [&](std::size_t number) { return pyramid_tile(levels - 1, number); });
        } else if (fits(recipe.facts.geology)) {
            const auto tile = [&](std::size_t number) {
                return maker.geology_tile(GeologyGrid::height, number);
            };
            const TiledHeights<float> geology{recipe.facts.geology, TiffGrid::kTileSide,
                                              one_by_one<float>(tile)};
            sample_heights(geology, window, spacing_m, out, stride);
            return;
        }
        sample_heights(steps, window, spacing_m, out, stride);
    }
};

OpenWorld::OpenWorld(const fs::path& folder, std::size_t cache_bytes)
    : state_(std::make_unique<State>(fs::absolute(folder.empty() ? "." : folder), open_recipe(folder),
                                     cache_bytes)) {}

OpenWorld::~OpenWorld() = default;

const WorldFacts& OpenWorld::facts() const {
    return state_->recipe.facts;
}

const ChunkWorld& OpenWorld::chunk_world() const {
    return state_->world;
}

const ChunkSource& OpenWorld::chunk_source() const {
    return *state_;
}

void OpenWorld::chunk(int x, int y, ChunkScratch& scratch, Chunk& out) const {
    make_chunk(state_->world, *state_, x, y, scratch, out);
}

void OpenWorld::read_heights(const SampleWindow& window, int lod, ChunkScratch& scratch, float* out,
                             std::size_t stride) const {
    if (lod < 0 || lod > kMostLod) throw InputError("a level of detail must be from 0 to 30.");
    if (window.width <= 0 || window.height <= 0) return;
    if (lod == 0) {
        state_->read_chunk_heights(window, scratch, out, stride);
    } else {
        state_->read_spaced_heights(window, std::ldexp(1.0, lod), out, stride);
    }
}

float OpenWorld::coarse_height_m(double x_m, double y_m) const {
    const Frame& frame = facts().geology;
    const double x = place_among(x_m, frame.width, frame.cell_m, frame.wraps);
    const double y = place_among(y_m, frame.height, frame.cell_m, false);
    const SampleWindow cell{std::min(static_cast<int>(x), frame.cells_across() - 1),
                            std::min(static_cast<int>(y), frame.height - 2), 2, 2};
    std::array<float, 4> corners_m{};
    const auto tile = [&](std::size_t number) {
        return state_->maker.geology_tile(GeologyGrid::height, number);
    };
    copy_from_tiles(frame, TiffGrid::kTileSide, tile, cell, corners_m.data(), 2);
    const auto east = static_cast<float>(x - cell.x);
    return math::lerp(math::lerp(corners_m[0], corners_m[1], east),
                      math::lerp(corners_m[2], corners_m[3], east), static_cast<float>(y - cell.y));
}

bool OpenWorld::prefetch(const WorldArea& area) const {
    const Frame& base = facts().settings.base;
    const Range<int> across = chunks_along(area.x_m, area.width_m, base.extent_x_m(), base.wraps);
    const Range<int> down = chunks_along(area.y_m, area.height_m, base.extent_y_m(), false);
    Needs all;
    for (int north = down.lo; north <= down.hi; north += kPrefetchSide) {
        for (int west = across.lo; west <= across.hi; west += kPrefetchSide) {
            Needs needs;
            for (int y = north; y <= std::min(north + kPrefetchSide - 1, down.hi); ++y) {
                for (int x = west; x <= std::min(west + kPrefetchSide - 1, across.hi); ++x)
                    needs.add(state_->world, x, y);
            }
            all.heights.insert(needs.heights.begin(), needs.heights.end());
            all.sites.insert(needs.sites.begin(), needs.sites.end());
            // The other half is for rivers, and for the geology that heights are made from.
            if (all.bytes() > cache_use().budget_bytes / 2) return false;
            state_->base.tiles(std::vector(needs.heights.begin(), needs.heights.end()));
            for (const std::size_t number : needs.sites) state_->site_tile(number);
            for (const std::int64_t tile : needs.rivers) {
                if (const std::size_t record = state_->river_record(tile)) state_->river_nodes(record);
            }
        }
    }
    return true;
}

bool OpenWorld::ready(int x, int y) const {
    Needs needs;
    needs.add(state_->world, x, y);
    const auto held = [&](TileLayer layer, const std::set<std::size_t>& numbers) {
        return std::ranges::all_of(
            numbers, [&](std::size_t number) { return state_->cache.holds(tile_key(layer, number)); });
    };
    const std::size_t rivers = state_->river_record(*needs.rivers.begin());
    return held(TileLayer::heights, needs.heights) && held(TileLayer::sites, needs.sites) &&
           (rivers == 0 || held(TileLayer::rivers, {rivers}));
}

CacheUse OpenWorld::cache_use() const {
    return state_->cache.use();
}

void OpenWorld::set_cache_budget(std::size_t bytes) {
    state_->cache.set_budget(bytes);
}

}  // namespace thalweg
