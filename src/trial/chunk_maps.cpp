#include "trial/chunk_maps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>

#include "core/colour.hpp"
#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/parallel.hpp"
#include "export/runtime_client.hpp"
#include "io/png.hpp"
#include "pipeline/version.hpp"
#include "store/cloud_geotiff.hpp"
#include "store/staged_folder.hpp"
#include "trial/percentile.hpp"

namespace thalweg {
namespace {

constexpr int kSide = THALWEG_CHUNK_SIDE;
constexpr const char* kIndexFile = "chunks.json";
/// 32 768 pixels, past which few programs open a picture.
constexpr int kMostChunksAlong = 512;
constexpr int kUsualChunksAlong = 16;
constexpr int kBandChunks = 256;

SampleWindow choose_window(const runtime::World& world, const std::optional<SampleWindow>& asked) {
    const runtime::Facts facts = world.facts();
    if (!asked) {
        const Vec2 middle_m = place_to_start(world);
        const int width = std::min(kUsualChunksAlong, facts.chunks_across);
        const int height = std::min(kUsualChunksAlong, facts.chunks_down);
        return {first_around(middle_m.x / kSide, width, facts.chunks_across),
                first_around(middle_m.y / kSide, height, facts.chunks_down), width, height};
    }
    const SampleWindow& window = *asked;
    const std::string typed =
        fmt::format("--window {} {} {} {}", window.x, window.y, window.width, window.height);
    if (std::min(window.width, window.height) < 1 ||
        std::max(window.width, window.height) > kMostChunksAlong) {
        throw InputError(fmt::format("{}: W and H count chunks of {} m, and each must be from 1 to {}.",
                                     typed, kSide, kMostChunksAlong));
    }
    const bool columns_fit = facts.wraps != 0
                                 ? window.x < facts.chunks_across && window.width <= facts.chunks_across
                                 : window.width <= facts.chunks_across - window.x;
    if (columns_fit && window.height <= facts.chunks_down - window.y) return window;
    throw InputError(fmt::format(
        "{} reaches outside this world of {} x {} chunks. Keep {} and Y + H at most {}.", typed,
        facts.chunks_across, facts.chunks_down,
        fmt::format(fmt::runtime(facts.wraps != 0 ? "X under {0}, W at most {0}" : "X + W at most {0}"),
                    facts.chunks_across),
        facts.chunks_down));
}

std::uint64_t hash_of(const runtime::Chunk& chunk) {
    const auto bits = [](float high, float low) {
        return std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32U | std::bit_cast<std::uint32_t>(low);
    };
    std::uint64_t hash = 0;
    for (const runtime::Column& column : chunk.columns) {
        const std::uint64_t kinds = column.family << 16U | column.cover << 8U | column.soil;
        hash = mix(hash ^ mix(bits(column.height_m, column.water_m) ^
                              mix(bits(column.soil_m, column.bed_lift_m) ^ mix(kinds))));
    }
    return hash;
}

using Palette = std::array<Colour, 256>;

Palette palette_of(std::uint32_t (*colour)(std::uint8_t)) {
    Palette palette;
    for (int i = 0; i < 256; ++i) palette[i] = rgb(colour(static_cast<std::uint8_t>(i)));
    return palette;
}

Json key_of(const char* (*name)(std::uint8_t), std::uint32_t (*colour)(std::uint8_t)) {
    Json key = Json::array();
    for (std::uint8_t i = 0; name(i) != nullptr; ++i) {
        key.items.push_back(
            Json::object({{"index", i}, {"name", name(i)}, {"color", fmt::format("#{:06x}", colour(i))}}));
    }
    return key;
}

/// Some rows of chunks, as each map has them.
struct Band {
    std::vector<float> height_m;
    std::vector<std::uint8_t> material;
    std::vector<std::uint8_t> family;
    std::vector<Colour> material_colours;
    std::vector<Colour> family_colours;
    std::vector<Colour> shaded;
    Palette materials = palette_of(thalweg_material_colour);
    Palette families = palette_of(thalweg_family_colour);

    void resize(std::size_t size) {
        height_m.resize(size);
        for (auto* map : {&material, &family}) map->resize(size);
        for (auto* map : {&material_colours, &family_colours, &shaded}) map->resize(size);
    }

    void draw(const runtime::Chunk& chunk, std::size_t first, std::size_t stride) {
        for (int j = 0; j < kSide; ++j) {
            for (int i = 0; i < kSide; ++i) {
                const runtime::Column& column = chunk.column(i, j);
                const std::size_t at = first + j * stride + i;
                height_m[at] = column.height_m;
                material[at] = column.cover;
                family[at] = column.family;
                material_colours[at] = materials[column.cover];
                family_colours[at] = families[column.family];
                shaded[at] = shade_column(chunk, i, j, materials[column.cover]);
            }
        }
    }
};

class MapFiles {
public:
    MapFiles(const StagedFolder& folder, const Frame& frame, const Georeference& place)
        : heights_(folder.file("height.tif"), frame, place) {
        for (const char* name : {"shaded.png", "material_colours.png", "family_colours.png"})
            pictures_.emplace_back(folder.file(name), PngShape{frame.width, frame.height, PngFormat::rgb8});
        for (const char* name : {"material.png", "family.png"})
            pictures_.emplace_back(folder.file(name), PngShape{frame.width, frame.height, PngFormat::grey8});
    }

    void write(const Context& ctx, const Band& band) {
        const auto bytes = [](const auto& map) { return std::as_bytes(std::span(map)); };
        const std::array pixels{bytes(band.shaded), bytes(band.material_colours), bytes(band.family_colours),
                                bytes(band.material), bytes(band.family)};
        parallel_for(ctx, static_cast<int>(pixels.size()) + 1, [&](int file) {
            if (file == 0) return heights_.write_rows(ctx, band.height_m);
            pictures_[file - 1].write_rows(ctx, pixels[file - 1]);
        });
    }

    void finish() {
        heights_.finish();
        for (PngWriter& picture : pictures_) picture.finish();
    }

private:
    CloudGeotiffWriter<float> heights_;
    std::vector<PngWriter> pictures_;
};

/// Returns the milliseconds that it took, once its data was in the cache.
double make_timed(const runtime::World& world, int x, int y, runtime::Chunk& chunk) {
    if (!world.chunk_ready(x, y)) require(world.read_chunk(x, y, chunk));
    const auto start = std::chrono::steady_clock::now();
    require(world.read_chunk(x, y, chunk));
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

// A warm sun in the north-west and a cool sky, which hollows see less of. Water takes red light first, so
// the bed shows through the shallows.
Colour shade_column(const runtime::Chunk& chunk, int i, int j, Colour cover) {
    const runtime::Column& column = chunk.column(i, j);
    const float west_m = chunk.height_m(i - 1, j);
    const float east_m = chunk.height_m(i + 1, j);
    const float north_m = chunk.height_m(i, j - 1);
    const float south_m = chunk.height_m(i, j + 1);
    const float rise_x = (east_m - west_m) / 2;
    const float rise_y = (south_m - north_m) / 2;
    const float slope = std::sqrt(rise_x * rise_x + rise_y * rise_y);
    // Gentle ground is drawn steeper, so that a levee shows beside a mountain.
    const float boost = 0.8F + 1.8F / (1 + 6 * slope);
    const float up = 1 / std::sqrt(1 + boost * boost * slope * slope);
    const float sun = std::max(0.0F, up * (0.68F + boost * (0.58F * rise_x + 0.45F * rise_y)));
    const float hollow_m = (west_m + east_m + north_m + south_m) / 4 - column.height_m;
    const float sky = (0.55F + 0.45F * up) * (1 - std::clamp(0.7F * hollow_m, -0.2F, 0.35F));

    const float depth_m = column.water_m == THALWEG_NO_WATER ? 0 : column.water_m - column.height_m;
    const auto channel = [&](std::uint8_t own, float from_sun, float from_sky, float shallow, float deep) {
        float value = static_cast<float>(own) * (from_sun * sun + from_sky * sky);
        if (depth_m > 0) {
            const float water = deep + (shallow - deep) / (1 + depth_m / 7);
            value = water + (value - water) * 0.5F / (1 + depth_m / 1.2F);
        }
        // A shoulder, so that snow in the sun keeps its form.
        if (value > 205) value = 205 + (value - 205) / (1 + (value - 205) / 60);
        return static_cast<std::uint8_t>(std::min(value, 255.0F));
    };
    return {channel(cover.r, 0.80F, 0.40F, 56, 20), channel(cover.g, 0.76F, 0.43F, 142, 58),
            channel(cover.b, 0.66F, 0.50F, 178, 104)};
}

FinishedChunkMaps write_chunk_maps(const Context& ctx, const ChunkMapsRequest& request, RunLog& log) {
    log.begin("source");
    const runtime::World world = open_runtime(ctx, request.world);
    const runtime::Facts facts = world.facts();
    const SampleWindow window = choose_window(world, request.window);
    StagedFolder folder(request.out, {"chunks folder", kIndexFile});

    log.begin("chunks");
    const Context silent{ctx.executor, ctx.simd};
    const Frame frame{kSide * window.width, kSide * window.height};
    const Georeference place{static_cast<int>(facts.epsg), facts.wkt,
                             facts.easting_m + 1.0 * kSide * window.x,
                             facts.northing_m - 1.0 * kSide * window.y};
    MapFiles files(folder, frame, place);
    std::vector<double> times_ms(window.size());
    std::vector<std::uint64_t> hashes(window.size());
    Band band;
    const int band_rows = std::max(1, kBandChunks / window.width);
    for (int top = 0; top < window.height; top += band_rows) {
        const int count = window.width * std::min(band_rows, window.height - top);
        band.resize(static_cast<std::size_t>(count) * THALWEG_CHUNK_COLUMNS);
        parallel_for(ctx, count, [&](int k) {
            const int column = k % window.width;
            const int row = k / window.width;
            const auto chunk = std::make_unique<runtime::Chunk>();
            times_ms[top * window.width + k] =
                make_timed(world, window.x + column, window.y + top + row, *chunk);
            hashes[top * window.width + k] = hash_of(*chunk);
            band.draw(*chunk, kSide * (static_cast<std::size_t>(row) * frame.width + column), frame.width);
        });
        files.write(silent, band);
        ctx.progress(1.0 * top / window.height);
    }
    files.finish();

    FinishedChunkMaps result{window, percentile(times_ms, 50), percentile(times_ms, 99),
                             fmt::format("{:016x}", fingerprint(hashes))};
    result.index = Json::object({{"version", version()},
                                 {"seed", facts.seed},
                                 {"window", std::vector{window.x, window.y, window.width, window.height}},
                                 {"width", frame.width},
                                 {"height", frame.height},
                                 {"cell_m", frame.cell_m},
                                 {"sea_level_m", facts.sea_level_m},
                                 {"hash", result.hash},
                                 {"families", key_of(thalweg_family_name, thalweg_family_colour)},
                                 {"materials", key_of(thalweg_material_name, thalweg_material_colour)}});
    folder.write(kIndexFile, to_document(result.index));
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(folder.commit());
    log.end();
    return result;
}

}  // namespace thalweg
