// thalweg_streaming WORLD [THREADS]: how soon a game gets its ground, and in how much memory.
// Times are the process's CPU time, so they leave out waiting for the disk; the last is wall time.
#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <ctime>
#include <thread>

#include "core/hash.hpp"
#include "runtime/open_world.hpp"

namespace thalweg {
namespace {

constexpr int kPlaces = 40;
constexpr int kFetches = 100'000;

struct Place {
    int x, y;
};

template <class Work>
double cpu_ms(const Work& work) {
    const std::clock_t start = std::clock();
    work();
    return 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

void report(const char* name, std::vector<double> times_ms) {
    std::ranges::sort(times_ms);
    fmt::print("{}: median {:.2f} ms, worst {:.2f} ms\n", name, times_ms[times_ms.size() / 2],
               times_ms.back());
}

std::vector<Place> places_on_land(const OpenWorld& world) {
    const ChunkSettings& settings = world.facts().settings;
    std::vector<Place> places;
    for (int i = 0; places.size() < kPlaces; ++i) {
        const double x_m = Seed(i)["x"].uniform(0, settings.base.extent_x_m());
        const double y_m = Seed(i)["y"].uniform(0, settings.base.extent_y_m());
        if (world.coarse_height_m(x_m, y_m) > settings.sea_level_m || i > 1000 * kPlaces)
            places.push_back({static_cast<int>(x_m / kChunkSide), static_cast<int>(y_m / kChunkSide)});
    }
    return places;
}

/// The reads that one chunk makes, over and over.
void fetch(const OpenWorld& world, Place place) {
    const ChunkSource& source = world.chunk_source();
    const auto within = [](SampleWindow window) {
        window.x = std::max(window.x - window.width, 0);
        window.y = std::max(window.y - window.height, 0);
        return window;
    };
    const SampleWindow base = within(base_window(world.chunk_world(), place.x, place.y));
    const SampleWindow near = within(site_window(world.chunk_world(), place.x, place.y));
    std::vector<std::uint16_t> samples(base.size());
    std::vector<Site> sites(near.size());
    std::vector<RiverNode> nodes;
    for (int i = 0; i < kFetches; ++i) {
        source.heights(base, samples.data(), base.width);
        source.sites(near, sites.data(), near.width);
        source.rivers(place.x * kChunkSide / kRiverTileM, place.y * kChunkSide / kRiverTileM, nodes);
    }
}

void measure(const char* folder, int threads) {
    const std::vector<Place> places = places_on_land(OpenWorld(folder));
    ChunkScratch scratch;
    const auto chunk = std::make_unique<Chunk>();
    std::vector<double> open_ms;
    std::vector<double> first_ms;
    std::vector<double> coarse_ms;
    for (const Place& place : places) {
        std::unique_ptr<OpenWorld> world;
        open_ms.push_back(cpu_ms([&] { world = std::make_unique<OpenWorld>(folder); }));
        first_ms.push_back(cpu_ms([&] { world->chunk(place.x, place.y, scratch, *chunk); }));
        const OpenWorld fresh(folder);
        coarse_ms.push_back(
            cpu_ms([&] { fresh.coarse_height_m(place.x * kChunkSide, place.y * kChunkSide); }));
    }
    report("open", open_ms);
    report("first chunk", first_ms);
    report("first coarse height", coarse_ms);

    const OpenWorld world(folder);
    const int across = static_cast<int>(world.facts().settings.base.extent_x_m() / kChunkSide);
    const double crossing_ms = cpu_ms([&] {
        for (int i = 0; i < 9 * across; ++i) world.chunk(i / 9, places[0].y - 4 + i % 9, scratch, *chunk);
    });
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    fmt::print("crossing, 9 chunks wide: {:.1f} s, {} MB cached, {} MB at the peak\n", crossing_ms / 1000,
               world.cache_use().used_bytes / 1'000'000, usage.ru_maxrss * 1024 / 1'000'000);

    for (const int count : {1, threads}) {
        world.prefetch({(places[0].x - 8.0) * kChunkSide, (places[0].y - 8.0) * kChunkSide, 600, 600});
        const auto start = std::chrono::steady_clock::now();
        const double busy_ms = cpu_ms([&] {
            std::vector<std::jthread> pool(count);
            for (std::jthread& thread : pool) thread = std::jthread([&] { fetch(world, places[0]); });
        });
        const std::chrono::duration<double, std::micro> wall = std::chrono::steady_clock::now() - start;
        fmt::print("a warm chunk's reads, {} threads on one place: {:.2f} us, and {:.2f} us of wall time\n",
                   count, 1000 * busy_ms / kFetches / count, wall.count() / kFetches);
    }
}

}  // namespace
}  // namespace thalweg

int main(int count, char** words) try {
    if (count < 2) throw std::runtime_error("usage: thalweg_streaming WORLD [THREADS]");
    thalweg::measure(words[1], count > 2 ? std::stoi(words[2]) : 8);
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
