// The hot loops of detail and of writing its maps, against the limits of one thread. What each does for an
// item is counted from its code: an addition, product, comparison, choice, conversion, shift or shuffle is
// one operation. The planes of a sheet count as coming from memory, since it is several times the size of the
// cache.
#include <fmt/core.h>

#include <map>

#include "core/parallel.hpp"
#include "detail/detailer.hpp"
#include "detail/droplets.hpp"
#include "detail/talus.hpp"
#include "erosion/drainage.hpp"
#include "erosion/solver.hpp"
#include "io/png.hpp"
#include "limits.hpp"
#include "surface/surface.hpp"
#include "tectonics/block.hpp"

namespace thalweg {
namespace {

constexpr int kRuns = 3;
/// As wide as a planet's tile, which is what decides how the cache fares.
constexpr SampleWindow kWindow{250, 250, 2501, 1000};
const Context kOneThread{nullptr, best_simd_level()};

/// Eroded mountains, with no sea.
struct Mountains {
    Frame frame{751, 376, 8};
    Grid<float> height_m = erode(kOneThread, frame, *make_block(8.0, Seed(7)), {}, Seed(7)).height_m;
    Mask land{frame, 1};
    Grid<float> area_m2 = trace_drainage(kOneThread, frame, height_m, land).area_m2;
    Frame final_frame = frame.with_cell(2);
    Detailer detailer{{.frame = frame, .height_m = &height_m, .land = &land, .drainage_area_m2 = &area_m2},
                      final_frame,
                      {},
                      Seed(7)};
};

struct Spent {
    double seconds = 0;
    double samples = 0;

    double ns(double items_per_sample = 1) const { return seconds * 1e9 / (samples * items_per_sample); }
};
using Budget = std::map<std::string, Spent, std::less<>>;

/// Times each pass, less what is timed within it.
class Stopwatch : public Wave::Watcher {
public:
    void run(std::string_view pass, const Wave::Work& work, const SampleWindow& strip) override {
        const double others = counted_;
        const double start = thread_seconds();
        work(strip);
        const double seconds = thread_seconds() - start - (counted_ - others);
        counted_ += seconds;
        Spent& spent = budget_[std::string(pass)];
        spent = {spent.seconds + seconds, spent.samples + static_cast<double>(strip.size())};
    }

    /// Keeps in `least` the quicker of each pass.
    void merge_into(Budget& least) const {
        for (const auto& [pass, spent] : budget_) {
            if (!least.contains(pass) || spent.seconds < least[pass].seconds) least[pass] = spent;
        }
    }

private:
    Budget budget_;
    double counted_ = 0;
};

/// Makes the window as `tiles` does, and leaves its 8-bit maps in `planes`.
Budget time_passes(const Mountains& world, std::vector<Grid<std::uint8_t>>& planes) {
    const Surface surface(world.final_frame, 0, default_layers(), Seed(7));
    while (planes.size() < kMapNames.size() + surface.layers().size())
        planes.emplace_back(kWindow.width, kWindow.height);
    DetailScratch scratch;
    Budget least;
    for (int run = 0; run < kRuns; ++run) {
        Stopwatch stopwatch;
        world.detailer.stream(kOneThread, kWindow, scratch,
                              [&](const SampleWindow& made, const DetailMaps& maps) {
                                  const auto paint = [&](const SampleWindow& strip) {
                                      std::vector<std::uint8_t*> rows(planes.size());
                                      for (std::size_t i = 0; i < rows.size(); ++i)
                                          rows[i] = planes[i].row(strip.y - kWindow.y);
                                      surface.paint(kOneThread.simd, maps, strip, rows, kWindow.width);
                                  };
                                  stopwatch.run("layers", paint, made);
                              });
        stopwatch.merge_into(least);
    }
    return least;
}

/// Noise, strata and layers are mostly this, as often as their ground needs it.
double noise_ns() {
    constexpr int kOctaves = 4;
    constexpr int kRows = 10'000;
    const Noise noise(Seed(7), {40, kOctaves});
    std::vector<float> x_m(256), y_m(x_m.size()), out(x_m.size());
    for (std::size_t i = 0; i < x_m.size(); ++i) x_m[i] = 2.0F * static_cast<float>(i);
    const double seconds = least_seconds(kRuns, [&] {
        for (int row = 0; row < kRows; ++row) noise.at(kOneThread.simd, x_m, y_m, out);
    });
    return seconds * 1e9 / (static_cast<double>(out.size()) * kRows * kOctaves);
}

/// On a slope too steep to come to rest, so that no run is passed over.
double talus_ns() {
    const ThermalParams params;
    const SampleWindow part{0, 0, kWindow.width, 200};
    Sheet sheet{.frame = {part.width, part.height, 2},
                .area = part.grown(talus_reach(params)),
                .simd = kOneThread.simd};
    sheet.hold(sheet.area.height);
    sheet.land.assign(sheet.area.height, Runs::all(sheet.runs()));
    sheet.set(sheet.area, sheet.dry, 1);
    Budget least;
    for (int run = 0; run < kRuns; ++run) {
        for (int y = sheet.area.y; y < sheet.area.end_y(); ++y)
            sheet.set(sheet.area.rows(y, y + 1), sheet.height_m, 10.0F * static_cast<float>(y));
        Stopwatch stopwatch;
        Wave wave(kOneThread);
        add_talus(params, part, sheet, wave);
        wave.run();
        stopwatch.merge_into(least);
    }
    // Each pass has fewer rows than the last.
    const double mean_rows = part.height + talus_reach(params);
    return least["talus"].ns(params.fine_passes * mean_rows / sheet.area.height);
}

double png_ns(const Grid<std::uint8_t>& plane) {
    const double seconds = least_seconds(kRuns, [&] {
        encode_png(kOneThread, {plane.width(), plane.height()},
                   std::as_bytes(std::span(plane.data(), plane.size())));
    });
    return seconds * 1e9 / static_cast<double>(plane.size());
}

std::vector<HotLoop> hot_loops(const Budget& budget, const Grid<std::uint8_t>& curvature) {
    const ParticleParams particle;
    const double steps = droplet_density(particle) / particle.rounds * particle.lifetime;
    // Heights, yields and tallies are read and the tallies written, over twice the rows of the strip.
    const double ground_bytes = 2 * (4 + 4 + 8 + 8);
    return {
        // Five splines down the columns, a quarter as many along the rows, and the shore, soil and bare rock.
        {.name = "upsampling, a sample",
         .ns = budget.at("upsampling").ns(),
         .memory_bytes = 2 * 8 * 4,
         .operations = 5 * (9 + 23 / 4.0) + 28,
         .accesses = 5 * 3 / 4.0},
        {.name = "creases, a sample",
         .ns = budget.at("creases").ns(),
         .cache_bytes = 7 * 4,
         .operations = 90,
         .divisions = 3,
         .roots = 3},
        {.name = "noise, an octave", .ns = noise_ns(), .operations = 108},
        {.name = "droplets, a step",
         .ns = budget.at("droplets").ns(steps),
         .memory_bytes = ground_bytes / steps,
         .operations = 122,
         .divisions = 1,
         .roots = 2,
         .accesses = 12},
        // It reads a tally and five planes, and writes the tally and three planes, one of them unread.
        {.name = "settling, a sample in a round",
         .ns = budget.at("settling").ns(),
         .memory_bytes = 2 * 8 + (5 + 3 + 1) * 4,
         .operations = 109,
         .divisions = 1,
         .roots = 1},
        {.name = "talus, a sample in a pass",
         .ns = talus_ns(),
         .cache_bytes = 9 * 4,
         .operations = 43,
         .divisions = 1,
         .roots = 1},
        // From eight planes to nine maps.
        {.name = "maps, a sample",
         .ns = budget.at("maps").ns(),
         .memory_bytes = 8 * 4,
         .shared_cache_bytes = 2 * 9 * 4,
         .operations = 82,
         .divisions = 1,
         .roots = 2},
        // A byte is loaded and counted, then loaded and coded, with one store for four. The filter has whole
        // vectors of bytes.
        {.name = "PNG of curvature, a byte",
         .ns = png_ns(curvature),
         .shared_cache_bytes = 3,
         .operations = 18 / 4.0,
         .accesses = 3 + 3 + 0.25 + 0.25},
    };
}

void report() {
    const Limits limits = measure_limits();
    print_limits(limits);
    std::vector<Grid<std::uint8_t>> planes;
    Budget budget = time_passes(Mountains(), planes);
    const auto samples = static_cast<double>(kWindow.size());
    for (const Grid<std::uint8_t>& plane : planes)
        budget["PNG of each 8-bit map"].seconds += png_ns(plane) * samples * 1e-9;

    fmt::print("\nns for each sample of {} x {} in the mountains, with the halo's share:\n", kWindow.width,
               kWindow.height);
    std::multimap<double, std::string, std::greater<>> longest_first;
    for (const auto& [pass, spent] : budget) longest_first.emplace(spent.seconds * 1e9 / samples, pass);
    for (const auto& [ns, pass] : longest_first) fmt::print("  {:24} {:6.1f}\n", pass, ns);
    fmt::print("\n");
    print_hot_loops(limits, hot_loops(budget, planes[kMapNames.size() - 1]));
}

}  // namespace
}  // namespace thalweg

int main() {
    thalweg::report();
}
