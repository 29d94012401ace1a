// With a few threads, the whole area is one window with one halo, and each strip of it goes straight to the
// files. With more, two bands are in memory: while the windows of one are computed, the other is compressed,
// and those small jobs fill the gaps between the large ones.
#include "pipeline/map_stream.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "core/height_steps.hpp"
#include "core/parallel.hpp"
#include "detail/loops.hpp"
#include "detail/wave.hpp"
#include "io/png.hpp"
#include "pipeline/file_stems.hpp"
#include "pipeline/record_writer.hpp"

namespace thalweg {
namespace {

using Clock = std::chrono::steady_clock;

/// With more cutouts in one window, too many files would be open at once.
constexpr std::size_t kMostCutoutsInWindow = 4;
/// Estimates of `DetailScratch`: for each of its samples, its rows before those that threads add, and the
/// halo to either side of them.
constexpr double kWorkBytesPerSample = 72;
constexpr int kWorkRows = 400;
constexpr int kUsualHalo = 200;

bool is_one_window(int width, std::size_t cutouts, int threads) {
    return cutouts <= kMostCutoutsInWindow && BandCut::one_column_serves(width, threads);
}

struct Band {
    SampleWindow window;
    Buffer<std::uint16_t> heights;
    std::vector<Buffer<std::uint8_t>> planes;

    Band(std::size_t size, std::size_t plane_count) : heights(size) {
        while (planes.size() < plane_count) planes.emplace_back(size);
    }

    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y - window.y) * window.width + (x - window.x);
    }
    /// `count` samples of one map; map 0 is the heights.
    std::span<const std::byte> bytes(std::size_t map, std::size_t first, std::size_t count) const {
        return map == 0 ? std::as_bytes(std::span(&heights[first], count))
                        : std::as_bytes(std::span(&planes[map - 1][first], count));
    }
};

HeightTally quantise(Simd simd, const DetailMaps& maps, const SampleWindow& window,
                     const Range<double>& elevation_m, Band& band) {
    const HeightSteps steps(elevation_m);
    const int width = window.width;
    // Running figures for each column, which vectorise.
    HeightTally tally;
    std::vector<float> lowest_m(width, tally.lowest_m);
    std::vector<float> highest_m(width, tally.highest_m);
    std::vector<int> clipped(width);
    const auto floor_m = static_cast<float>(elevation_m.lo);
    const auto ceiling_m = static_cast<float>(elevation_m.hi);
    for (int y = window.y; y < window.end_y(); ++y) {
        const float* in = &maps.height_m[static_cast<std::size_t>(y - maps.window.y) * maps.window.width +
                                         (window.x - maps.window.x)];
        wide_for(simd, 0, width,
                 [=, out = &band.heights[band.index(window.x, y)], lowest = lowest_m.data(),
                  highest = highest_m.data(), clips = clipped.data()](Index x) {
                     lowest[x] = lesser(in[x], lowest[x]);
                     highest[x] = greater(in[x], highest[x]);
                     clips[x] += static_cast<int>(in[x] < floor_m) + static_cast<int>(in[x] > ceiling_m);
                     out[x] = steps(in[x]);
                 });
    }
    for (const int count : clipped) tally.clipped += count;
    tally.lowest_m = std::ranges::min(lowest_m);
    tally.highest_m = std::ranges::max(highest_m);
    return tally;
}

/// The files of one cutout. Each is open only while it is unfinished, and they may be added to at once.
class CutoutFiles {
public:
    CutoutFiles(const Cutout& cutout, std::uint64_t identity)
        : cutout_(&cutout), identity_(identity), pictures_(cutout.files.size()) {}

    /// The runtime's file, and then the maps.
    int count() const { return 1 + static_cast<int>(pictures_.size()); }

    /// Adds the rows of `band` that lie in the cutout to one file.
    void append(const Context& ctx, const Band& band, int file) {
        const SampleWindow rows = cutout_->window.rows(band.window.y, band.window.end_y());
        if (rows.height == 0) return;
        if (file > 0) {
            append_picture(ctx, band, rows, file - 1);
        } else if (!cutout_->runtime_file.empty()) {
            append_heights(ctx, band, rows);
        }
    }

private:
    void append_heights(const Context& ctx, const Band& band, const SampleWindow& rows) {
        if (!heights_)
            heights_ = std::make_unique<HeightWriter>(cutout_->runtime_file, identity_, cutout_->window);
        heights_->write_rows(ctx, &band.heights[band.index(rows.x, rows.y)], band.window.width, rows.height);
        if (rows.end_y() == cutout_->window.end_y()) heights_.reset();
    }

    void append_picture(const Context& ctx, const Band& band, const SampleWindow& rows, std::size_t map) {
        const SampleWindow& window = cutout_->window;
        std::optional<PngWriter>& writer = pictures_[map];
        if (!writer) {
            writer.emplace(cutout_->files[map], PngShape{window.width, window.height,
                                                         map == 0 ? PngFormat::grey16 : PngFormat::grey8});
        }
        const int step = window.width == band.window.width ? rows.height : 1;
        for (int y = rows.y; y < rows.end_y(); y += step) {
            writer->write_rows(
                ctx, band.bytes(map, band.index(window.x, y), static_cast<std::size_t>(step) * window.width));
        }
        if (rows.end_y() == window.end_y()) {
            writer->finish();
            writer.reset();
        }
    }

    const Cutout* cutout_;
    std::uint64_t identity_;
    std::vector<std::optional<PngWriter>> pictures_;
    std::unique_ptr<HeightWriter> heights_;
};

}  // namespace

void HeightTally::merge(const HeightTally& other) {
    lowest_m = std::min(lowest_m, other.lowest_m);
    highest_m = std::max(highest_m, other.highest_m);
    clipped += other.clipped;
}

struct MapStream::State {
    MapSettings settings;
    Surface surface;
    DetailerFor detailer_for;
    /// Shading looks at each sample's neighbours.
    DetailBands ground{settings.frame, settings.shaded ? 1 : 0, detailer_for};

    std::atomic<Clock::rep> surface_time{0};
    std::atomic<Clock::rep> png_time{0};

    std::size_t painted_planes() const { return kMapNames.size() + surface.layers().size(); }
    std::size_t planes() const {
        return painted_planes() + (settings.marks ? 1 : 0) + (settings.shaded ? 1 : 0);
    }

    /// Turns `strip` of `maps` into samples of `band`.
    HeightTally paint(Simd simd, const DetailMaps& maps, const SampleWindow& strip, Band& band) {
        const auto start = Clock::now();
        std::vector<std::uint8_t*> corners;
        corners.reserve(band.planes.size());
        for (Buffer<std::uint8_t>& plane : band.planes)
            corners.push_back(&plane[band.index(strip.x, strip.y)]);
        const auto stride = static_cast<std::size_t>(band.window.width);
        surface.paint(simd, maps, strip, std::span(corners).first(painted_planes()), stride);
        if (settings.marks) {
            const Grid<std::uint8_t> marks = settings.marks(strip);
            for (int y = 0; y < strip.height; ++y)
                std::copy_n(marks.row(y), strip.width, corners[painted_planes()] + y * stride);
        }
        if (settings.shaded) shade(simd, maps, settings.frame.cell_m, strip, corners.back(), stride);
        const HeightTally tally = quantise(simd, maps, strip, settings.elevation_m, band);
        surface_time += (Clock::now() - start).count();
        return tally;
    }

    /// Makes `window` with the help of the context's threads if it is `shared`.
    HeightTally write_window(const Context& ctx, const SampleWindow& window,
                             std::vector<CutoutFiles>& writers, bool shared) {
        const Context own{shared ? ctx.executor : nullptr, ctx.simd};
        Band band(0, 0);
        HeightTally tally;
        ground.run(own, window, [&](const SampleWindow& strip, const DetailMaps& maps) {
            if (band.heights.size() < strip.size()) band = Band(strip.size(), planes());
            band.window = strip;
            tally.merge(paint(ctx.simd, maps, strip, band));
            const auto start = Clock::now();
            for (CutoutFiles& files : writers) {
                for (int file = 0; file < files.count(); ++file)
                    files.append({nullptr, ctx.simd}, band, file);
            }
            png_time += (Clock::now() - start).count();
            ctx.progress(static_cast<double>(strip.y - window.y) / window.height);
        });
        return tally;
    }
};

MapStream::MapStream(MapSettings settings, Surface surface, DetailerFor detailer_for)
    : state_(std::make_unique<State>(std::move(settings), std::move(surface), std::move(detailer_for))) {}

MapStream::~MapStream() = default;

std::vector<std::string> MapStream::names() const {
    std::vector<std::string> names{"height"};
    for (const std::string_view name : kMapNames) names.emplace_back(name);
    for (const std::string& layer : file_stems(state_->surface.layers()))
        names.push_back(state_->settings.layer_prefix + layer);
    if (state_->settings.marks) names.emplace_back("overlay");
    if (state_->settings.shaded) names.emplace_back("shade");
    return names;
}

HeightTally MapStream::write(const Context& ctx, const SampleWindow& area, const std::vector<Cutout>& cutouts,
                             int threads, const std::function<void()>& alongside) const {
    State& state = *state_;
    std::vector<CutoutFiles> writers;
    writers.reserve(cutouts.size());
    for (const Cutout& cutout : cutouts) writers.emplace_back(cutout, state.settings.identity);
    if (is_one_window(area.width, cutouts.size(), threads)) {
        HeightTally tally;
        parallel_for(ctx, alongside ? 2 : 1, [&](int job) {
            if (job == 1) return alongside();
            tally = state.write_window(ctx, area, writers, threads > 1);
        });
        return tally;
    }

    const std::size_t maps = state.planes() + 1;
    BandCut cut = BandCut::of(area, maps + 1, threads);
    if (cutouts.size() > 1) cut.rows_per_band = cut.rows;  // Or too many files would be open at once.

    std::vector<Band> bands;
    while (std::ssize(bands) < std::min(2, cut.bands()))
        bands.emplace_back(static_cast<std::size_t>(area.width) * cut.most_band_height(), state.planes());
    // Where other jobs are waiting, a file's compression is better left on one thread.
    const Context serial{nullptr, ctx.simd};
    const Context shared{ctx.executor, ctx.simd};
    std::mutex mutex;
    HeightTally tally;

    const auto fill = [&](int index, const SampleWindow& strip, const DetailMaps& made) {
        const HeightTally part = state.paint(ctx.simd, made, strip, bands[index % 2]);
        const std::scoped_lock lock(mutex);
        tally.merge(part);
    };
    const int each = writers.front().count();
    const int files = each * static_cast<int>(writers.size());
    const auto drain = [&](int index, int file) {
        const auto start = Clock::now();
        writers[file / each].append(files >= 2 * ctx.threads() ? serial : shared, bands[index % 2],
                                    file % each);
        state.png_time += (Clock::now() - start).count();
    };
    const auto begin = [&](int index) { bands[index % 2].window = cut.band(index); };
    state.ground.run(ctx, cut, {begin, fill, drain, files, alongside});
    return tally;
}

std::vector<std::pair<std::string, double>> MapStream::thread_seconds() const {
    const auto seconds = [](Clock::rep ticks) {
        return std::chrono::duration<double>(Clock::duration(ticks)).count();
    };
    return {{"heights", state_->ground.thread_seconds()},
            {"surface", seconds(state_->surface_time)},
            {"png", seconds(state_->png_time)}};
}

double map_stream_bytes(const Frame& frame, int layers, int threads) {
    const auto work_bytes = [](int width, int sharing) {
        return kWorkBytesPerSample * (kWorkRows + sharing * Wave::kStripRows) * (width + 2 * kUsualHalo);
    };
    if (is_one_window(frame.width, 1, threads)) return work_bytes(frame.width, threads);
    const std::size_t sample_bytes = sizeof(std::uint16_t) + kMapNames.size() + layers;
    const BandCut cut = BandCut::of({0, 0, frame.width, frame.height}, sample_bytes, threads);
    const double band_bytes = static_cast<double>(sample_bytes) * frame.width * cut.most_band_height();
    return std::min(2, cut.bands()) * band_bytes +
           std::min(threads, cut.windows_in(0)) * work_bytes(cut.window(0, 0).width, 1);
}

}  // namespace thalweg
