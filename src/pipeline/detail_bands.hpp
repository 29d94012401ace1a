// Makes a large area of final ground as many windows at once, and hands it on a band at a time.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>

#include "core/context.hpp"
#include "detail/detailer.hpp"

namespace thalweg {

/// How an area is cut into windows, all nearly of one size, and how their rows are grouped into bands.
struct BandCut {
    SampleWindow area;
    int columns = 1;
    int rows = 1;
    int rows_per_band = 1;
    /// Whether the threads work on each window together.
    bool shared = false;

    /// Whether one window as wide as `width` has work for the threads, and is small enough.
    static bool one_column_serves(int width, int threads);

    /// For about `threads` threads, and bands that keep `sample_bytes` for each sample.
    static BandCut of(const SampleWindow& area, std::size_t sample_bytes, int threads);

    int bands() const;
    int most_band_height() const;
    SampleWindow band(int index) const;
    int windows_in(int band) const;
    SampleWindow window(int band, int index) const;
};

/// Gives a detailer that can fill any window within its argument.
using DetailerFor = std::function<std::shared_ptr<const Detailer>(const SampleWindow&)>;

/// What is done with the bands. Two are in hand at a time: one is filled while the one before it is drained.
struct BandWork {
    /// Called before a band is filled, while nothing else runs.
    std::function<void(int band)> begin;
    /// Called on many threads at once, for strips that together cover the band.
    std::function<void(int band, const SampleWindow& strip, const DetailMaps& maps)> fill;
    /// Called once for each of `drain_jobs`, which may run at once.
    std::function<void(int band, int job)> drain;
    int drain_jobs = 1;
    /// If given, it runs while the first band is made.
    std::function<void()> alongside;
};

/// Any number of calls may run at once. They share their working memory.
class DetailBands {
public:
    /// `frame` is the whole final grid. Each strip's maps reach `margin` samples past it, where the world
    /// does.
    DetailBands(const Frame& frame, int margin, DetailerFor detailer_for);

    void run(const Context& ctx, const BandCut& cut, const BandWork& work);
    /// Makes one window, with no bands.
    void run(const Context& ctx, const SampleWindow& window, const Detailer::TakeStrip& take);

    /// The time that all threads together have spent on the heights.
    double thread_seconds() const;

private:
    SampleWindow needed_for(const SampleWindow& window) const;
    DetailScratch borrow_scratch();
    void compute(const Context& ctx, const Detailer& detailer, const SampleWindow& window,
                 const Detailer::TakeStrip& take);

    Frame frame_;
    int margin_;
    DetailerFor detailer_for_;
    std::mutex mutex_;
    std::vector<DetailScratch> idle_;
    std::atomic<std::int64_t> ticks_{0};
};

}  // namespace thalweg
