#include "export/world_source.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/error.hpp"
#include "export/cut_vectors.hpp"
#include "export/resampler.hpp"
#include "pipeline/detail_bands.hpp"
#include "pipeline/detail_stage.hpp"
#include "store/geojson.hpp"

namespace thalweg {
namespace {

SampleWindow checked_window(const Frame& frame, const std::optional<SampleWindow>& asked) {
    const int most_width = frame.cells_across() + 1;
    if (!asked) return {0, 0, most_width, frame.height};
    const SampleWindow& window = *asked;
    const std::string typed =
        fmt::format("--window {} {} {} {}", window.x, window.y, window.width, window.height);
    if (window.width < 2 || window.height < 2)
        throw InputError(typed + ": W and H count samples, and each must be 2 or more.");
    const bool columns_fit = frame.wraps ? window.x < frame.width && window.width <= most_width
                                         : window.width <= frame.width - window.x;
    if (window.x >= 0 && window.y >= 0 && columns_fit && window.height <= frame.height - window.y)
        return window;
    throw InputError(
        fmt::format("{} reaches outside this world of {} x {} samples. Keep {} and Y + H at most {}.", typed,
                    frame.width, frame.height,
                    frame.wraps ? fmt::format("X under {}, W at most {}", frame.width, most_width)
                                : fmt::format("X + W at most {}", frame.width),
                    frame.height));
}

WindowCut cut_of(const Frame& frame, const SampleWindow& window) {
    return {{frame.x_m(window.x), frame.y_m(window.y)},
            Vec2{window.width - 1.0, window.height - 1.0} * frame.cell_m,
            frame.period_m()};
}

std::optional<SpawnPad> pad_within(const WindowCut& window, std::optional<SpawnPad> pad) {
    if (!pad) return pad;
    pad->x_m -= window.north_west_m.x;
    pad->y_m -= window.north_west_m.y;
    if (pad->x_m < 0) pad->x_m += window.period_m;
    const bool inside =
        pad->x_m >= 0 && pad->y_m >= 0 && pad->x_m <= window.extent_m.x && pad->y_m <= window.extent_m.y;
    return inside ? pad : std::nullopt;
}

struct Band {
    SampleWindow window;
    Buffer<float> height_m;
    std::vector<Buffer<std::uint8_t>> layers;

    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y - window.y) * window.width + (x - window.x);
    }

    /// Returns the lowest and highest of them.
    Range<float> copy_heights(const SampleWindow& strip, const DetailMaps& maps) {
        // Running extremes for each column, which vectorise.
        std::vector<float> lowest_m(strip.width, HUGE_VALF);
        std::vector<float> highest_m(strip.width, -HUGE_VALF);
        const int width = strip.width;
        for (int y = strip.y; y < strip.end_y(); ++y) {
            const float* in = &maps.height_m[static_cast<std::size_t>(y - maps.window.y) * maps.window.width +
                                             (strip.x - maps.window.x)];
            std::copy_n(in, width, &height_m[index(strip.x, y)]);
            for (int x = 0; x < width; ++x) {
                lowest_m[x] = in[x] < lowest_m[x] ? in[x] : lowest_m[x];
                highest_m[x] = in[x] > highest_m[x] ? in[x] : highest_m[x];
            }
        }
        return {std::ranges::min(lowest_m), std::ranges::max(highest_m)};
    }

    void paint_layers(Simd simd, const Surface& surface, const SampleWindow& strip, const DetailMaps& maps) {
        // No target takes the maps that are painted with the layers.
        std::vector<std::uint8_t> painted((kMapNames.size() + layers.size()) * strip.size());
        std::vector<std::uint8_t*> planes(kMapNames.size() + layers.size());
        for (std::size_t plane = 0; plane < planes.size(); ++plane)
            planes[plane] = &painted[plane * strip.size()];
        surface.paint(simd, maps, strip, planes, strip.width);
        for (std::size_t layer = 0; layer < layers.size(); ++layer) {
            const std::uint8_t* row = planes[kMapNames.size() + layer];
            for (int y = strip.y; y < strip.end_y(); ++y, row += strip.width)
                std::copy_n(row, strip.width, &layers[layer][index(strip.x, y)]);
        }
    }
};

}  // namespace

WorldSource::WorldSource(const StoredWorld& world, const std::optional<SampleWindow>& window)
    : world_(world), window_(checked_window(world.header.meta.frame, window)) {
    const WorldMeta& meta = world.header.meta;
    const WindowCut cut = cut_of(meta.frame, window_);
    facts_ = {.frame = {window_.width, window_.height, meta.frame.cell_m},
              .place = world.header.place,
              .elevation_m = meta.elevation_m,
              .sea_level_m = world.header.sea_level_m,
              .seed = meta.seed,
              .level = world.manifest.level,
              .streaming_grid_components = world.manifest.streaming_grid_components,
              .layers = stacked_layers(world.manifest.layers),
              .spawn_pad = pad_within(cut, meta.spawn_pad)};
    facts_.place.easting_m += cut.north_west_m.x;
    facts_.place.northing_m -= cut.north_west_m.y;
}

void WorldSource::stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                         const TakeBand& take) const {
    const Frame& own = facts_.frame;
    const auto same_ground = [&](double cell_m) { return std::abs(cell_m / own.cell_m - 1) < 1e-13; };
    if (grid.width == own.width && grid.height == own.height && same_ground(grid.cell_x_m) &&
        same_ground(grid.cell_y_m)) {
        stream_own_samples(ctx, with_layers, take);
    } else {
        const int layers = with_layers ? static_cast<int>(facts_.layers.size()) : 0;
        GroundResampler resampler(own, grid, layers, facts_.elevation_m, take);
        stream_own_samples(ctx, with_layers, [&](const GroundBand& band) { resampler.add(ctx, band); });
    }
}

void WorldSource::stream_own_samples(const Context& ctx, bool with_layers, const TakeBand& take) const {
    const Context silent{ctx.executor, ctx.simd};
    const Surface surface = world_.surface();
    Detailers detailers(world_, detail_mode(world_.manifest),
                        std::vector<SampleBox>{{window_.x, window_.y, window_.width, window_.height}});
    DetailBands ground(world_.header.meta.frame, 0,
                       [&](const SampleWindow& window) { return detailers.read(silent, window); });

    const std::size_t layers = with_layers ? facts_.layers.size() : 0;
    const BandCut cut = BandCut::of(window_, sizeof(float) + layers, ctx.threads());
    const std::size_t most_samples = static_cast<std::size_t>(window_.width) * cut.most_band_height();
    std::array<Band, 2> bands;
    std::mutex mutex;
    Range<float> all_m{HUGE_VALF, -HUGE_VALF};

    const auto begin = [&](int index) {
        Band& band = bands[index % 2];
        band.window = cut.band(index);
        if (band.height_m.empty()) band.height_m = Buffer<float>(most_samples);
        while (band.layers.size() < layers) band.layers.emplace_back(most_samples);
    };
    const auto fill = [&](int index, const SampleWindow& strip, const DetailMaps& maps) {
        Band& band = bands[index % 2];
        if (with_layers) band.paint_layers(ctx.simd, surface, strip, maps);
        const Range<float> part_m = band.copy_heights(strip, maps);
        const std::scoped_lock lock(mutex);
        all_m = {std::min(all_m.lo, part_m.lo), std::max(all_m.hi, part_m.hi)};
    };
    const auto drain = [&](int index, int /*job*/) {
        const Band& band = bands[index % 2];
        const std::size_t size = band.window.size();
        GroundBand rows{band.window.y - window_.y, band.window.height, {band.height_m.data(), size}};
        for (const Buffer<std::uint8_t>& layer : band.layers) rows.layers.emplace_back(layer.data(), size);
        take(rows);
    };
    ground.run(ctx, cut, {begin, fill, drain});
    heights_m_ = all_m;
    ctx.progress(1.0);
}

std::vector<Instance> WorldSource::instances(const Context& ctx) const {
    if (scatter_ == ScatterLevel::none) return {};
    const WindowCut cut = cut_of(world_.header.meta.frame, window_);
    const Vec2 far_m = cut.north_west_m + cut.extent_m;
    return find_instances(ctx, world_.folder, {cut.north_west_m.x, cut.north_west_m.y, far_m.x, far_m.y},
                          scatter_);
}

ExportVectors WorldSource::vectors() const {
    const WorldHeader& header = world_.header;
    const WindowCut cut = cut_of(header.meta.frame, window_);
    ExportVectors result{cut_waters(cut, read_waters(world_.folder / kRiversFile, world_.folder / kLakesFile,
                                                     header.geology_frame, header.place))};
    read_build_zones(world_.folder / kBuildZonesFile, header.geology_frame, header.place,
                     [&](const BuildZone& zone) { cut_build_zone(cut, zone, result.build_zones); });
    std::ranges::stable_sort(result.build_zones, std::greater(), &BuildZone::area_m2);
    world_.check_unchanged();
    return result;
}

}  // namespace thalweg
