// Two bands are in memory. While the windows of one are computed, the other is compressed, and those small
// jobs fill the gaps between the large ones. A lone tile needs no band: it is one window, and each strip of
// it goes straight to the files.
#include "pipeline/map_stream.hpp"

#include <atomic>
#include <chrono>
#include <mutex>
#include <optional>

#include "core/parallel.hpp"
#include "io/png.hpp"

namespace thalweg {
namespace {

using Clock = std::chrono::steady_clock;

/// The size that a band keeps under, unless that would leave threads idle.
constexpr double kBandBytes = 128e6;
/// In smaller windows, the halo would be most of the work.
constexpr int kLeastWindow = 256;
/// In a wider window, the rows in hand would outgrow the cache.
constexpr int kWidestWindow = 4200;
/// One window has no work for more.
constexpr int kThreadsToWindow = 4;
/// Estimates of `DetailScratch`: for each of its samples, its rows, and the halo to either side of them.
constexpr double kWorkBytesPerSample = 80;
constexpr int kWorkRows = 500;
constexpr int kUsualHalo = 200;

/// How an area is cut into windows, all nearly of one size, and how their rows are grouped into bands.
struct Cut {
    SampleWindow area;
    int columns = 1;
    int rows = 1;
    int rows_per_band = 1;

    int bands() const { return band_count(rows, rows_per_band); }
    int x(int column) const { return area.x + static_cast<int>(std::int64_t{area.width} * column / columns); }
    int y(int row) const {
        return area.y + static_cast<int>(std::int64_t{area.height} * std::min(row, rows) / rows);
    }
    int windows_in(int band) const { return columns * std::min(rows_per_band, rows - band * rows_per_band); }
    int most_band_height() const {
        return std::min(area.height, band_count(area.height, rows) * rows_per_band);
    }
    SampleWindow band(int index) const {
        const int top = y(index * rows_per_band);
        return {area.x, top, area.width, y((index + 1) * rows_per_band) - top};
    }
    SampleWindow window(int band, int index) const {
        const int column = index % columns;
        const int row = band * rows_per_band + index / columns;
        return {x(column), y(row), x(column + 1) - x(column), y(row + 1) - y(row)};
    }
};

Cut cut_up(const SampleWindow& area, std::size_t sample_bytes, int threads) {
    const auto parts = [](int length, int side) { return std::max(1, (length + side * 3 / 4) / side); };
    const double band_rows = kBandBytes / (static_cast<double>(sample_bytes) * area.width);
    // Larger windows waste less on halos, but leave a thread longer with nothing to do.
    const int side = threads == 1 ? 2 * kDetailWindow : kDetailWindow;
    Cut cut{area, parts(area.width, side),
            parts(area.height, static_cast<int>(std::clamp<double>(band_rows, kLeastWindow, side)))};
    while (cut.columns * cut.rows < threads) {
        const int width = area.width / (cut.columns + 1);
        const int height = area.height / (cut.rows + 1);
        if (std::max(width, height) < kLeastWindow) break;
        ++(width > height ? cut.columns : cut.rows);
    }
    cut.rows_per_band = threads == 1 ? 1 : std::min(cut.rows, band_count(2 * threads, cut.columns));
    return cut;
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

HeightTally quantise(const DetailMaps& maps, const SampleWindow& window, const Range<double>& elevation_m,
                     Band& band) {
    constexpr double kTop = 65535;
    const double lo = elevation_m.lo;
    const double per_m = kTop / (elevation_m.hi - lo);
    const int width = window.width;
    // Running extremes for each column, which vectorise.
    HeightTally tally;
    std::vector<float> lowest_m(width, tally.lowest_m);
    std::vector<float> highest_m(width, tally.highest_m);
    const auto floor_m = static_cast<float>(lo);
    const auto ceiling_m = static_cast<float>(elevation_m.hi);
    for (int y = window.y; y < window.end_y(); ++y) {
        const float* in = &maps.height_m[static_cast<std::size_t>(y - maps.window.y) * maps.window.width +
                                         (window.x - maps.window.x)];
        std::uint16_t* out = &band.heights[band.index(window.x, y)];
        int clipped = 0;
        for (int x = 0; x < width; ++x) {
            const float height_m = in[x];
            lowest_m[x] = height_m < lowest_m[x] ? height_m : lowest_m[x];
            highest_m[x] = height_m > highest_m[x] ? height_m : highest_m[x];
            clipped += static_cast<int>(height_m < floor_m) + static_cast<int>(height_m > ceiling_m);
        }
        for (int x = 0; x < width; ++x) {
            const double half_up = (in[x] - lo) * per_m + 0.5;
            const double above = half_up > 0 ? half_up : 0;
            out[x] = static_cast<std::uint16_t>(static_cast<int>(above < kTop ? above : kTop));
        }
        tally.clipped += clipped;
    }
    tally.lowest_m = std::ranges::min(lowest_m);
    tally.highest_m = std::ranges::max(highest_m);
    return tally;
}

/// Adds the rows of `band` that lie in `window` to the file of one map. It is open only while it is
/// unfinished.
void append(const Context& ctx, const Band& band, std::size_t map, const Cutout& cutout,
            std::optional<PngWriter>& writer) {
    const SampleWindow& window = cutout.window;
    const int first = std::max(window.y, band.window.y);
    const int end = std::min(window.end_y(), band.window.end_y());
    if (first >= end) return;
    if (!writer) {
        writer.emplace(cutout.files[map], PngShape{window.width, window.height,
                                                   map == 0 ? PngFormat::grey16 : PngFormat::grey8});
    }
    const int step = window.width == band.window.width ? end - first : 1;
    for (int y = first; y < end; y += step) {
        writer->write_rows(
            ctx, band.bytes(map, band.index(window.x, y), static_cast<std::size_t>(step) * window.width));
    }
    if (end == window.end_y()) {
        writer->finish();
        writer.reset();
    }
}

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

    std::mutex mutex;
    std::vector<DetailScratch> idle;
    std::atomic<Clock::rep> heights_time{0};
    std::atomic<Clock::rep> surface_time{0};
    std::atomic<Clock::rep> png_time{0};

    std::size_t painted_planes() const { return kMapNames.size() + surface.layers().size(); }
    std::size_t planes() const {
        return painted_planes() + (settings.marks ? 1 : 0) + (settings.shaded ? 1 : 0);
    }

    /// Shading looks at each sample's neighbours.
    SampleWindow needed_for(const SampleWindow& window) const {
        if (!settings.shaded) return window;
        const Frame& frame = settings.frame;
        const int x = frame.wraps ? window.x - 1 : frame.column(window.x - 1);
        const int last_x = frame.wraps ? window.end_x() : frame.column(window.end_x());
        const int y = frame.row(window.y - 1);
        return {x, y, last_x + 1 - x, frame.row(window.end_y()) + 1 - y};
    }

    DetailScratch borrow_scratch() {
        const std::scoped_lock lock(mutex);
        if (idle.empty()) return {};
        DetailScratch scratch = std::move(idle.back());
        idle.pop_back();
        return scratch;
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
        if (settings.shaded) shade(maps, settings.frame.cell_m, strip, corners.back(), stride);
        const HeightTally tally = quantise(maps, strip, settings.elevation_m, band);
        surface_time += (Clock::now() - start).count();
        return tally;
    }

    /// Calls `take(strip, maps)` for each strip of `window`.
    void compute(const Context& ctx, const Detailer& detailer, const SampleWindow& window,
                 const Detailer::TakeStrip& take) {
        DetailScratch scratch = borrow_scratch();
        const auto start = Clock::now();
        Clock::duration taking{};
        detailer.stream(
            ctx, needed_for(window), scratch, [&](const SampleWindow& made, const DetailMaps& maps) {
                const auto taken = Clock::now();
                if (const SampleWindow strip = window.rows(made.y, made.end_y()); strip.height > 0)
                    take(strip, maps);
                taking += Clock::now() - taken;
            });
        heights_time += ((Clock::now() - start) * ctx.threads() - taking).count();
        const std::scoped_lock lock(mutex);
        idle.push_back(std::move(scratch));
    }

    /// Makes `cutout` as one window, with the help of the context's threads if it is `shared`.
    HeightTally write_whole(const Context& ctx, const Cutout& cutout, bool shared) {
        const SampleWindow& window = cutout.window;
        const Context own{shared ? ctx.executor : nullptr, ctx.simd};
        std::vector<std::optional<PngWriter>> writers(planes() + 1);
        Band band(0, 0);
        HeightTally tally;
        compute(own, *detailer_for(needed_for(window)), window,
                [&](const SampleWindow& strip, const DetailMaps& maps) {
                    if (band.heights.size() < strip.size()) band = Band(strip.size(), planes());
                    band.window = strip;
                    tally.merge(paint(ctx.simd, maps, strip, band));
                    const auto start = Clock::now();
                    parallel_for(own, static_cast<int>(writers.size()), [&](int map) {
                        append({nullptr, ctx.simd}, band, map, cutout, writers[map]);
                    });
                    png_time += (Clock::now() - start).count();
                    ctx.progress(static_cast<double>(strip.y - window.y) / window.height);
                });
        return tally;
    }
};

MapStream::MapStream(MapSettings settings, Surface surface, DetailerFor detailer_for)
    : state_(new State{std::move(settings), std::move(surface), std::move(detailer_for)}) {}

MapStream::~MapStream() = default;

std::vector<std::string> MapStream::names() const {
    std::vector<std::string> names{"height"};
    for (const std::string_view name : kMapNames) names.emplace_back(name);
    for (const std::string& layer : state_->surface.layers())
        names.push_back(state_->settings.layer_prefix + layer);
    if (state_->settings.marks) names.emplace_back("overlay");
    if (state_->settings.shaded) names.emplace_back("shade");
    return names;
}

HeightTally MapStream::write(const Context& ctx, const SampleWindow& area, const std::vector<Cutout>& cutouts,
                             int threads, const std::function<void()>& alongside) const {
    State& state = *state_;
    if (cutouts.size() == 1 && !alongside && area.width <= kWidestWindow && threads <= kThreadsToWindow)
        return state.write_whole(ctx, cutouts.front(), threads > 1);

    const std::size_t maps = state.planes() + 1;
    Cut cut = cut_up(area, maps + 1, threads);
    if (cutouts.size() > 1) cut.rows_per_band = cut.rows;  // Or too many files would be open at once.

    std::vector<Band> bands;
    while (std::ssize(bands) < std::min(2, cut.bands()))
        bands.emplace_back(static_cast<std::size_t>(area.width) * cut.most_band_height(), state.planes());
    std::vector<std::optional<PngWriter>> writers(cutouts.size() * maps);
    // Where other jobs are waiting, a file's compression is better left on one thread.
    const Context serial{nullptr, ctx.simd};
    const Context shared{ctx.executor, ctx.simd};
    std::mutex mutex;
    HeightTally tally;
    int windows_done = 0;

    for (int step = 0; step <= cut.bands(); ++step) {
        std::shared_ptr<const Detailer> detailer;
        if (step < cut.bands()) {
            bands[step % 2].window = cut.band(step);
            detailer = state.detailer_for(state.needed_for(cut.band(step)));
        }
        const int extras = step == 0 && alongside ? 1 : 0;
        const int windows = detailer ? cut.windows_in(step) : 0;
        const int files = step > 0 ? static_cast<int>(writers.size()) : 0;
        std::atomic<int> next{-extras};
        parallel_for(ctx, extras + windows + files, [&](int /*any*/) {
            const int job = next++;  // The long jobs start first.
            if (job < 0) {
                alongside();
            } else if (job < windows) {
                HeightTally part;
                state.compute(serial, *detailer, cut.window(step, job),
                              [&](const SampleWindow& strip, const DetailMaps& made) {
                                  part.merge(state.paint(ctx.simd, made, strip, bands[step % 2]));
                              });
                const std::scoped_lock lock(mutex);
                tally.merge(part);
                ctx.progress(++windows_done / (cut.columns * cut.rows + 1.0));
            } else {
                const auto start = Clock::now();
                const std::size_t file = job - windows;
                append(files >= 2 * ctx.threads() ? serial : shared, bands[(step - 1) % 2], file % maps,
                       cutouts[file / maps], writers[file]);
                state.png_time += (Clock::now() - start).count();
            }
        });
    }
    return tally;
}

std::vector<std::pair<std::string, double>> MapStream::thread_seconds() const {
    const auto seconds = [](Clock::rep ticks) {
        return std::chrono::duration<double>(Clock::duration(ticks)).count();
    };
    return {{"heights", seconds(state_->heights_time)},
            {"surface", seconds(state_->surface_time)},
            {"png", seconds(state_->png_time)}};
}

double map_stream_bytes(const Frame& frame, int layers, int threads) {
    const std::size_t sample_bytes = sizeof(std::uint16_t) + kMapNames.size() + layers;
    const Cut cut = cut_up({0, 0, frame.width, frame.height}, sample_bytes, threads);
    const double band_bytes = static_cast<double>(sample_bytes) * frame.width * cut.most_band_height();
    const double work_bytes = kWorkBytesPerSample * kWorkRows * (cut.window(0, 0).width + 2 * kUsualHalo);
    return std::min(2, cut.bands()) * band_bytes + std::min(threads, cut.windows_in(0)) * work_bytes;
}

}  // namespace thalweg
