// Times libthalweg on one thread, as a game calls it. chunks.py makes the worlds and runs each mode.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <map>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <thalweg/thalweg.hpp>
#include <vector>

namespace {

using thalweg::runtime::Chunk;
using thalweg::runtime::Facts;
using thalweg::runtime::World;

constexpr int kSide = THALWEG_CHUNK_SIDE;

void require(const thalweg::runtime::Status& status) {
    if (!status) throw std::runtime_error(status.message());
}

World open(const char* folder) {
    World world;
    require(world.open(folder));
    return world;
}

/// The processor's time is what a busy machine leaves nearly unchanged.
struct Time {
    double wall_ms;
    double processor_ms;
};

Time now() {
    timespec own{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
    return {std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
                .count(),
            1e3 * static_cast<double>(own.tv_sec) + 1e-6 * static_cast<double>(own.tv_nsec)};
}

template <class Work>
Time time_of(const Work& work) {
    const Time start = now();
    work();
    const Time end = now();
    return {end.wall_ms - start.wall_ms, end.processor_ms - start.processor_ms};
}

void report(const std::string& name, std::vector<Time> times) {
    std::printf("%-24s %6zu", name.c_str(), times.size());
    for (const auto clock : {&Time::wall_ms, &Time::processor_ms}) {
        if (times.empty()) break;
        std::ranges::sort(times, {}, clock);
        const auto rank = [&](std::size_t percent) {
            return times[(times.size() * percent + 99) / 100 - 1].*clock;
        };
        std::printf("  %s p50 %.3f, p99 %.3f, most %.3f ms", clock == &Time::wall_ms ? "wall" : "processor",
                    rank(50), rank(99), rank(100));
    }
    std::printf("\n");
}

/// Unlike getrusage, this leaves out the process that started ours.
double peak_mb() {
    std::ifstream status("/proc/self/status");
    double peak_kb = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:") status >> peak_kb;
    }
    return peak_kb * 1024 / 1e6;
}

bool is_land(const World& world, double x_m, double y_m) {
    float height_m = 0;
    require(world.coarse_height(x_m, y_m, height_m));
    return height_m > world.facts().sea_level_m;
}

/// Whether a ray through the chunk's highest column would miss it, because the margin above the geology is
/// too thin there.
bool passes_margin(const World& world, int x, int y, const Chunk& chunk) {
    const auto top = std::ranges::max_element(chunk.columns, {}, &thalweg_column::height_m);
    const auto at = static_cast<int>(top - chunk.columns.begin());
    const int row = y * kSide + at / kSide;
    thalweg::runtime::Ray ray;
    std::ranges::copy(std::array{1.0 * (x * kSide + at % kSide), 1.0 * row, top->height_m - 0.01},
                      ray.origin_m);
    ray.direction[2] = 1;
    thalweg::runtime::Hit hit;
    return world.cast_ray(ray, hit) && hit.found == 0;
}

/// Every chunk with a dry column, once. It counts under each family that has a row's worth of it.
void time_chunks(std::span<char*> folders) {
    const auto chunk = std::make_unique<Chunk>();
    std::vector<Time> all;
    std::map<int, std::vector<Time>> by_family;
    int too_high = 0;
    for (const char* folder : folders) {
        const World world = open(folder);
        const Facts facts = world.facts();
        require(world.read_chunk(0, 0, *chunk));
        for (int y = 0; y < facts.chunks_down; ++y) {
            for (int x = 0; x < facts.chunks_across; ++x) {
                require(world.prefetch(x * kSide, y * kSide, 0));
                const Time time = time_of([&] { require(world.read_chunk(x, y, *chunk)); });
                std::array<int, 256> columns{};
                bool dry = false;
                for (const thalweg_column& column : chunk->columns) {
                    ++columns[column.family];
                    dry |= column.water_m == THALWEG_NO_WATER;
                }
                too_high += passes_margin(world, x, y, *chunk) ? 1 : 0;
                if (!dry) continue;
                all.push_back(time);
                for (int family = 0; family < 256; ++family) {
                    if (columns[family] >= kSide) by_family[family].push_back(time);
                }
            }
        }
        if (folder != folders.front()) continue;
        report("the first world alone", all);
        std::printf("  It has %.0f square km, and took %.0f MB at the peak\n",
                    facts.width_m * facts.height_m / 1e6, peak_mb());
    }
    report("land chunks", all);
    for (thalweg_family family = 0; thalweg_family_name(family) != nullptr; ++family)
        report(std::string("  ") + thalweg_family_name(family), by_family[family]);
    std::printf("%d chunks rise above the margin that rays allow\n", too_high);
}

std::vector<std::array<double, 2>> places_on_land(const World& world, std::size_t count) {
    const Facts facts = world.facts();
    std::mt19937 random(1);
    std::vector<std::array<double, 2>> places;
    for (int tries = 0; tries < 100'000 && places.size() < count; ++tries) {
        const double x_m = facts.width_m * 0x1p-32 * static_cast<double>(random());
        const double y_m = facts.height_m * 0x1p-32 * static_cast<double>(random());
        if (is_land(world, x_m, y_m)) places.push_back({x_m, y_m});
    }
    return places;
}

/// Each in a world that has just been opened. The files are in the system's cache.
void time_first_answers(const char* folder) {
    const auto chunk = std::make_unique<Chunk>();
    std::vector<Time> opening;
    std::vector<Time> coarse;
    std::vector<Time> first;
    for (const std::array<double, 2>& at_m : places_on_land(open(folder), 50)) {
        World world;
        opening.push_back(time_of([&] { world = open(folder); }));
        first.push_back(time_of([&] {
            require(world.read_chunk(static_cast<int>(at_m[0]) / kSide, static_cast<int>(at_m[1]) / kSide,
                                     *chunk));
        }));
        world = open(folder);
        coarse.push_back(time_of([&] { is_land(world, at_m[0], at_m[1]); }));
    }
    report("open", opening);
    report("first coarse height", coarse);
    report("first chunk", first);
}

/// Rays from 300 m above the land, which fall by 1 in 10. Each is cast again through every chunk on its way,
/// to count those that the margin sent astray.
void time_rays(const char* folder) {
    const World world = open(folder);
    std::vector<Time> first;
    std::vector<Time> again;
    double total_m = 0;
    int hits = 0;
    int astray = 0;
    for (const std::array<double, 2>& at_m : places_on_land(world, 300)) {
        const World fresh = open(folder);
        thalweg::runtime::Ray ray;
        float ground_m = 0;
        require(world.coarse_height(at_m[0], at_m[1], ground_m));
        std::ranges::copy(std::array{at_m[0], at_m[1], ground_m + 300.0}, ray.origin_m);
        std::ranges::copy(std::array{std::cos(at_m[0]), std::sin(at_m[0]), -0.1}, ray.direction);
        thalweg::runtime::Hit hit;
        first.push_back(time_of([&] { require(fresh.cast_ray(ray, hit)); }));
        again.push_back(time_of([&] { require(fresh.cast_ray(ray, hit)); }));
        const double distance_m = hit.distance_m;
        ray.extra_margin_m = 1e6F;
        require(world.cast_ray(ray, hit));
        astray += hit.distance_m != distance_m ? 1 : 0;
        hits += hit.found;
        total_m += distance_m;
    }
    report("ray, cold", first);
    report("ray, again", again);
    std::printf("%d hit, %.0f m away on average; %d differ without the margin\n", hits, total_m / hits,
                astray);
}

/// From west to east where there is most land, making the five chunks abreast of the player.
void cross(const char* folder) {
    const World world = open(folder);
    const Facts facts = world.facts();
    int best_row = 0;
    float most_land = -1;
    for (int y = 0; y < facts.chunks_down; y += 8) {
        float land = 0;
        for (int x = 0; x < facts.chunks_across; x += 8) {
            thalweg::runtime::Region region;
            require(world.region(x * kSide, y * kSide, region));
            land += region.land_share;
        }
        if (land > most_land) best_row = y;
        most_land = std::max(land, most_land);
    }
    const auto chunk = std::make_unique<Chunk>();
    const Time time = time_of([&] {
        for (int x = 0; x < facts.chunks_across; ++x) {
            for (int y = std::max(0, best_row - 2); y < std::min(best_row + 3, facts.chunks_down); ++y)
                require(world.read_chunk(x, y, *chunk));
            float ground_m = 0;
            require(world.height(x * kSide, best_row * kSide, ground_m));
        }
    });
    std::printf("crossed %.1f km in %.2f s (processor %.2f s), with %.0f MB at the peak\n",
                facts.width_m / 1000, time.wall_ms / 1000, time.processor_ms / 1000, peak_mb());
}

}  // namespace

int main(int argc, char** argv) {
    const std::string mode = argc > 2 ? argv[1] : "";
    try {
        if (mode == "chunks") {
            time_chunks({argv + 2, argv + argc});
        } else if (mode == "first") {
            time_first_answers(argv[2]);
        } else if (mode == "rays") {
            time_rays(argv[2]);
        } else if (mode == "cross") {
            cross(argv[2]);
        } else {
            throw std::runtime_error(
                "usage: thalweg_bench_chunks chunks WORLD... | first WORLD | rays WORLD | cross WORLD");
        }
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
