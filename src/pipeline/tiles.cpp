#include "pipeline/tiles.hpp"

#include <fmt/core.h>

#include <atomic>
#include <mutex>
#include <set>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "pipeline/detail_stage.hpp"
#include "pipeline/runtime_files.hpp"
#include "pipeline/stored_world.hpp"
#include "pipeline/tile_folder.hpp"
#include "pipeline/version.hpp"
#include "runtime/recipe.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// Neighbouring tiles are made together, in blocks of up to this many cells a side, to share their halos and
/// their reading of the geology.
constexpr int kBlockCells = 2 * kDetailWindow;
constexpr int kMostTilesAlongBlock = 32;
/// What the halo adds to a window's side, roughly. It only weighs one way of cutting against another.
constexpr int kHaloWeight = 64;
/// A planet is too large for small tiles: these are 5 km at 2 m.
constexpr int kPlanetTileCells = 2500;
constexpr int kUsualTileCells = 1024;
/// For more blocks than this, picking out their rivers would save little.
constexpr std::size_t kMostBlocksToPickFor = 256;

/// The world's tiles, and those of them that a request chooses, block by block.
class Tiling {
public:
    Tiling(const Frame& frame, const TileRequest& request)
        : frame_(frame),
          request_(request),
          columns_(band_count(frame.cells_across(), request.tile_cells)),
          rows_(band_count(frame.height - 1, request.tile_cells)),
          per_block_(std::clamp(kBlockCells / request.tile_cells, 1, kMostTilesAlongBlock)),
          only_(request.only.begin(), request.only.end()) {
        for (const TilePlace& tile : only_) {
            if (tile.x >= 0 && tile.y >= 0 && tile.x < columns_ && tile.y < rows_) continue;
            throw InputError(
                fmt::format("--only {},{}: with {} cells a tile, this world's tiles run from 0,0 to {},{}.",
                            tile.x, tile.y, request.tile_cells, columns_ - 1, rows_ - 1));
        }
        std::set<TilePlace> blocks;
        for (const TilePlace& tile : only_) blocks.insert({tile.x / per_block_, tile.y / per_block_});
        only_blocks_.assign(blocks.begin(), blocks.end());
    }

    int columns() const { return columns_; }
    int rows() const { return rows_; }
    std::int64_t blocks() const {
        if (!only_.empty()) return std::ssize(only_blocks_);
        return std::int64_t{band_count(columns_, per_block_)} * band_count(rows_, per_block_);
    }

    std::vector<TilePlace> chosen_in(std::int64_t index) const {
        const int across = band_count(columns_, per_block_);
        const TilePlace block =
            only_.empty() ? TilePlace{static_cast<int>(index % across), static_cast<int>(index / across)}
                          : only_blocks_[index];
        std::vector<TilePlace> tiles;
        for (int y = block.y * per_block_; y < std::min(rows_, (block.y + 1) * per_block_); ++y) {
            for (int x = block.x * per_block_; x < std::min(columns_, (block.x + 1) * per_block_); ++x) {
                if (in_shard({x, y}) && (only_.empty() || only_.contains({x, y}))) tiles.push_back({x, y});
            }
        }
        return tiles;
    }

    SampleWindow window(const TilePlace& tile) const {
        const int cells = request_.tile_cells;
        const int x = tile.x * cells;
        const int y = tile.y * cells;
        return {x, y, std::min(cells, frame_.cells_across() - x) + 1,
                std::min(cells, frame_.height - 1 - y) + 1};
    }

    /// A box round the chosen tiles of each block; nothing if they are all the world, or very many.
    std::optional<std::vector<SampleBox>> boxes() const {
        if (only_.empty() && request_.shards == 1) return std::nullopt;
        std::vector<SampleBox> boxes;
        for (std::int64_t block = 0; block < blocks(); ++block) {
            const std::vector<TilePlace> tiles = chosen_in(block);
            if (tiles.empty()) continue;
            if (boxes.size() == kMostBlocksToPickFor) return std::nullopt;
            SampleWindow all = window(tiles.front());
            for (const TilePlace& tile : tiles) all = all.joined(window(tile));
            boxes.push_back({all.x, all.y, all.width, all.height});
        }
        return boxes;
    }

    /// Says which of the tiles that were named are left to other shards.
    std::vector<std::string> notes() const {
        std::vector<std::string> notes;
        for (const TilePlace& tile : only_) {
            if (in_shard(tile)) continue;
            notes.push_back(fmt::format("--only {},{} is left to shard {}/{}.", tile.x, tile.y,
                                        shard_of(tile), request_.shards));
        }
        return notes;
    }

private:
    std::int64_t shard_of(const TilePlace& tile) const {
        return (std::int64_t{tile.y} * columns_ + tile.x) % request_.shards;
    }
    bool in_shard(const TilePlace& tile) const { return shard_of(tile) == request_.shard; }

    Frame frame_;
    const TileRequest& request_;
    int columns_;
    int rows_;
    int per_block_;
    std::set<TilePlace> only_;
    std::vector<TilePlace> only_blocks_;
};

Json index_of(const StoredWorld& world, const TileRequest& request, const Tiling& tiling,
              const MapStream& stream) {
    const WorldMeta& meta = world.header.meta;
    return Json::object({{"world", world.fingerprint},
                         {"version", kSameGroundSince},
                         {"seed", meta.seed},
                         {"tile_cells", request.tile_cells},
                         {"detail", request.detail},
                         {"columns", tiling.columns()},
                         {"rows", tiling.rows()},
                         {"cell_m", meta.frame.cell_m},
                         {"width", meta.frame.width},
                         {"height", meta.frame.height},
                         {"wraps", meta.frame.wraps},
                         {"elevation_m", meta.elevation_m},
                         {"sea_level_m", world.header.sea_level_m},
                         {"maps", stream.names()},
                         {"layers", stacked_layers(world.manifest.layers)}});
}

/// Makes the tiles together, unless they lie so far apart that each is better made alone.
HeightTally write_block(const Context& ctx, const MapStream& stream, const TileFolder& folder,
                        const Tiling& tiling, const std::vector<TilePlace>& tiles, bool for_runtime,
                        int threads) {
    const std::vector<std::string> maps = stream.names();
    std::vector<Cutout> cutouts;
    std::vector<fs::path> files;
    SampleWindow all = tiling.window(tiles.front());
    std::size_t cost_apart = 0;
    for (const TilePlace& tile : tiles) {
        Cutout& cutout = cutouts.emplace_back(Cutout{tiling.window(tile)});
        for (const std::string& map : maps)
            cutout.files.push_back(folder.draft(tile_file_name(map, tile.x, tile.y)));
        files.insert(files.end(), cutout.files.begin(), cutout.files.end());
        if (for_runtime) {
            cutout.runtime_file = folder.draft(tile_heights_name(tile.x, tile.y));
            files.push_back(cutout.runtime_file);
        }
        const SampleWindow& one = cutout.window;
        const int x = std::min(all.x, one.x);
        all = {x, all.y, std::max(all.end_x(), one.end_x()) - x, one.end_y() - all.y};
        cost_apart += one.grown(kHaloWeight).size();
    }
    HeightTally tally;
    if (all.grown(kHaloWeight).size() <= cost_apart) {
        tally = stream.write(ctx, all, cutouts, threads);
    } else {
        for (const Cutout& cutout : cutouts) tally.merge(stream.write(ctx, cutout.window, {cutout}, threads));
    }
    folder.publish(files);
    return tally;
}

}  // namespace

TileResult write_tiles(const Context& ctx, TileRequest request, RunLog& log) {
    log.begin("source");
    const StoredWorld world = open_world(request.world, request.assignments);
    const WorldMeta& meta = world.header.meta;
    if (request.tile_cells == 0)
        request.tile_cells = world.manifest.painted() ? kPlanetTileCells : kUsualTileCells;
    const Tiling tiling(meta.frame, request);
    log.note(tiling.notes());
    const Context silent{ctx.executor, ctx.simd};
    const DetailMode mode =
        request.detail || !world.manifest.adds_detail() ? detail_mode(world.manifest) : DetailMode::upsampled;
    const std::optional<std::vector<SampleBox>> boxes = tiling.boxes();
    std::optional<Detailers> detailers;
    const std::optional<std::uint64_t> identity =
        mode == DetailMode::upsampled ? std::nullopt : stored_identity(world.folder, world.manifest);
    MapSettings settings{meta.frame, meta.elevation_m, true, "layer_", {}, identity.value_or(0)};
    parallel_for(ctx, 2, [&](int job) {
        if (job == 0) {
            settings.marks = read_marks(silent, world.manifest, world.header.geology_frame, meta.frame);
        } else {
            detailers.emplace(world, mode, boxes);
        }
    });
    const MapStream stream(settings, world.surface(),
                           [&](const SampleWindow& window) { return detailers->read(silent, window); });

    TileResult result{.folder = request.out.empty() ? request.world / kTilesFolder : request.out,
                      .tiles_in_world = std::int64_t{tiling.columns()} * tiling.rows(),
                      .index = index_of(world, request, tiling, stream)};
    TileFolder folder(result.folder, result.index, request.only.empty() && request.shards == 1);

    // One block a worker, so that memory follows the number of threads and nothing else.
    StageRecord& stage = log.begin("tiles");
    const auto workers = static_cast<int>(
        std::clamp<std::int64_t>(boxes ? std::ssize(*boxes) : tiling.blocks(), 1, ctx.threads()));
    std::atomic<std::int64_t> next{0};
    std::atomic<bool> failed{false};
    std::mutex mutex;
    std::int64_t blocks_done = 0;
    HeightTally tally;
    const Context reporting{
        ctx.executor, ctx.simd, [&](double of_block) {
            const std::scoped_lock lock(mutex);
            ctx.progress((static_cast<double>(blocks_done) + (workers == 1 ? of_block : 0)) /
                         static_cast<double>(tiling.blocks()));
        }};
    std::atomic<bool> indexing{false};
    parallel_for(ctx, 1 + workers, [&](int /*any*/) {
        // The first to come indexes the waters, which no tile needs until its erosion is under way.
        if (!indexing.exchange(true)) return static_cast<void>(detailers->waters());
        try {
            for (std::int64_t block = next++; block < tiling.blocks() && !failed; block = next++) {
                const std::vector<TilePlace> tiles = tiling.chosen_in(block);
                HeightTally part;
                if (!tiles.empty())
                    part = write_block(reporting, stream, folder, tiling, tiles, identity.has_value(),
                                       band_count(ctx.threads(), workers));
                const std::scoped_lock lock(mutex);
                tally.merge(part);
                result.tiles += std::ssize(tiles);
                ++blocks_done;
            }
        } catch (...) {
            failed = true;
            throw;
        }
    });
    stage.parts = stream.thread_seconds();
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(folder.finish());
    if (tally.clipped > 0) {
        log.note({fmt::format(
            "The world's elevation_m {} clips these tiles, whose heights run from {:.1f} to {:.1f} m.",
            to_line(meta.elevation_m), tally.lowest_m, tally.highest_m)});
    }
    log.end();
    return result;
}

}  // namespace thalweg
