#include "pipeline/detail_bands.hpp"

#include <chrono>

#include "core/parallel.hpp"
#include "detail/wave.hpp"

namespace thalweg {
namespace {

using Clock = std::chrono::steady_clock;

/// The size that a band keeps under, unless that would leave threads idle.
constexpr double kBandBytes = 128e6;
/// In smaller windows, the halo would be most of the work.
constexpr int kLeastWindow = 256;
/// In a wider one, the rows in hand would take too much memory.
constexpr int kWidestWindow = 8200;

int x_of(const BandCut& cut, int column) {
    return cut.area.x + static_cast<int>(std::int64_t{cut.area.width} * column / cut.columns);
}

int y_of(const BandCut& cut, int row) {
    return cut.area.y + static_cast<int>(std::int64_t{cut.area.height} * std::min(row, cut.rows) / cut.rows);
}

}  // namespace

bool BandCut::one_column_serves(int width, int threads) {
    return width <= kWidestWindow && threads <= Wave::kMostThreads;
}

BandCut BandCut::of(const SampleWindow& area, std::size_t sample_bytes, int threads) {
    const auto parts = [](int length, int side) { return std::max(1, (length + side * 3 / 4) / side); };
    const double band_rows = kBandBytes / (static_cast<double>(sample_bytes) * area.width);
    // Larger windows waste less on halos, but leave a thread longer with nothing to do.
    const int side = threads == 1 ? 2 * kDetailWindow : kDetailWindow;
    BandCut cut{area, parts(area.width, side),
                parts(area.height, static_cast<int>(std::clamp<double>(band_rows, kLeastWindow, side)))};
    if (one_column_serves(area.width, threads)) return {area, 1, cut.rows, 1, threads > 1};
    while (cut.columns * cut.rows < threads) {
        const int width = area.width / (cut.columns + 1);
        const int height = area.height / (cut.rows + 1);
        if (std::max(width, height) < kLeastWindow) break;
        ++(width > height ? cut.columns : cut.rows);
    }
    cut.rows_per_band = threads == 1 ? 1 : std::min(cut.rows, band_count(2 * threads, cut.columns));
    return cut;
}

int BandCut::bands() const {
    return band_count(rows, rows_per_band);
}

int BandCut::most_band_height() const {
    return std::min(area.height, band_count(area.height, rows) * rows_per_band);
}

SampleWindow BandCut::band(int index) const {
    return area.rows(y_of(*this, index * rows_per_band), y_of(*this, (index + 1) * rows_per_band));
}

int BandCut::windows_in(int band) const {
    return columns * std::min(rows_per_band, rows - band * rows_per_band);
}

SampleWindow BandCut::window(int band, int index) const {
    const int column = index % columns;
    const int row = band * rows_per_band + index / columns;
    const int x = x_of(*this, column);
    const int y = y_of(*this, row);
    return {x, y, x_of(*this, column + 1) - x, y_of(*this, row + 1) - y};
}

DetailBands::DetailBands(const Frame& frame, int margin, DetailerFor detailer_for)
    : frame_(frame), margin_(margin), detailer_for_(std::move(detailer_for)) {}

void DetailBands::run(const Context& ctx, const BandCut& cut, const BandWork& work) {
    const Context own{cut.shared ? ctx.executor : nullptr, ctx.simd};
    std::mutex reporting;
    int windows_done = 0;
    for (int step = 0; step <= cut.bands(); ++step) {
        std::shared_ptr<const Detailer> detailer;
        if (step < cut.bands()) {
            work.begin(step);
            detailer = detailer_for_(needed_for(cut.band(step)));
        }
        const int extras = step == 0 && work.alongside ? 1 : 0;
        const int windows = detailer ? cut.windows_in(step) : 0;
        const int drains = step > 0 ? work.drain_jobs : 0;
        // The long jobs start first, and short ones fill the gaps between them. A lone drain is a long one.
        const int first_window = extras + (drains == 1 ? 1 : 0);
        std::atomic<int> next{0};
        parallel_for(ctx, extras + windows + drains, [&](int /*any*/) {
            const int job = next++;
            if (job < extras) {
                work.alongside();
            } else if (job < first_window || job >= first_window + windows) {
                work.drain(step - 1, job < first_window ? 0 : job - windows);
            } else {
                compute(
                    own, *detailer, cut.window(step, job - first_window),
                    [&](const SampleWindow& strip, const DetailMaps& maps) { work.fill(step, strip, maps); });
                const std::scoped_lock lock(reporting);
                ctx.progress(++windows_done / (cut.columns * cut.rows + 1.0));
            }
        });
    }
}

void DetailBands::run(const Context& ctx, const SampleWindow& window, const Detailer::TakeStrip& take) {
    compute(ctx, *detailer_for_(needed_for(window)), window, take);
}

double DetailBands::thread_seconds() const {
    return std::chrono::duration<double>(Clock::duration(ticks_)).count();
}

SampleWindow DetailBands::needed_for(const SampleWindow& window) const {
    const SampleWindow all = window.grown(margin_).rows(0, frame_.height);
    if (frame_.wraps) return all;
    const int x = std::max(all.x, 0);
    return {x, all.y, std::min(all.end_x(), frame_.width) - x, all.height};
}

DetailScratch DetailBands::borrow_scratch() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return {};
    DetailScratch scratch = std::move(idle_.back());
    idle_.pop_back();
    return scratch;
}

void DetailBands::compute(const Context& ctx, const Detailer& detailer, const SampleWindow& window,
                          const Detailer::TakeStrip& take) {
    DetailScratch scratch = borrow_scratch();
    const auto start = Clock::now();
    Clock::duration taking{};
    detailer.stream(ctx, needed_for(window), scratch, [&](const SampleWindow& made, const DetailMaps& maps) {
        const auto taken = Clock::now();
        if (const SampleWindow strip = window.rows(made.y, made.end_y()); strip.height > 0) take(strip, maps);
        taking += Clock::now() - taken;
    });
    ticks_ += ((Clock::now() - start) * ctx.threads() - taking).count();
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(scratch));
}

}  // namespace thalweg
