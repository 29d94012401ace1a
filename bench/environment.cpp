// Times the environment on one thread, through the C API, in the world that it is given.
#include <cstdio>
#include <ctime>
#include <numeric>
#include <string_view>
#include <vector>

#include "support/busy_shore.hpp"

namespace {

using thalweg::test::BusyShore;
using thalweg::test::Env;
using thalweg::test::make_env;
using thalweg::test::must;
using Point = std::array<double, 3>;

/// A minute, which is an hour of game time.
constexpr int kUpdates = 3600;
constexpr double kMeanMs = 2;
constexpr double kP99Ms = 4;
constexpr double kQueryNs = 200;

struct Scene {
    const char* name;
    double speed_m_s = 2;
    /// Hours of it fill the soil, so that water runs on all the land.
    bool storm = false;
    int simd = THALWEG_SIMD_BEST;
};

/// Of this thread's processor time, which a busy machine leaves nearly unchanged.
template <class Work>
double milliseconds(const Work& work) {
    const auto now = [] {
        timespec own{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &own);
        return 1e3 * static_cast<double>(own.tv_sec) + 1e-6 * static_cast<double>(own.tv_nsec);
    };
    const double start = now();
    work();
    return now() - start;
}

void report(const char* name, std::vector<double> times) {
    const long slowest = std::ranges::max_element(times) - times.begin();
    std::ranges::sort(times);
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    const double p99 = times[times.size() * 99 / 100];
    std::printf("%-34s mean %.4f ms, p99 %.3f, most %.3f in update %ld%s\n", name, mean, p99, times.back(),
                slowest, mean > kMeanMs || p99 > kP99Ms ? "  MISSED" : "");
}

/// What shows that the scene is as busy as it is said to be.
void describe(const Env& env) {
    const auto stirred = [&](int what, int cascade) {
        thalweg_map map = THALWEG_MAP_INIT;
        std::vector<float> samples(std::size_t{1024} * 1024);
        must(thalweg_env_read_map, env.get(), what, cascade, &map, samples.data(), samples.size());
        return static_cast<long>(
            std::ranges::count_if(samples, [](float sample) { return std::abs(sample) > 1e-5F; }));
    };
    thalweg_ledger ledger = THALWEG_LEDGER_INIT;
    must(thalweg_env_ledger, env.get(), &ledger);
    std::printf(
        "  texels with waves %ld, %ld and %ld, with trails %ld; cells with water %ld; %.0f m3 of runoff\n",
        stirred(THALWEG_AT_WAVE_HEIGHT, 0), stirred(THALWEG_AT_WAVE_HEIGHT, 1),
        stirred(THALWEG_AT_WAVE_HEIGHT, 2), stirred(THALWEG_AT_TRAIL_DEPTH, 0),
        stirred(THALWEG_AT_WATER_DEPTH, 0), ledger.stored);
}

std::vector<Point> points_round(Point focus, double reach_m) {
    std::vector<Point> points(100'000);
    for (std::size_t k = 0; k < points.size(); ++k) {
        const auto aside_m = [&](double step) {
            return reach_m * (2 * std::fmod(step * static_cast<double>(k), 1.0) - 1);
        };
        points[k] = {focus[0] + aside_m(0.7548776662), focus[1] + aside_m(0.5698402910), focus[2] + 300};
    }
    return points;
}

/// Places near the focus, and others so scattered that most miss the processor's caches.
using Places = std::array<std::vector<Point>, 2>;

template <class Query>
void time_query(const char* name, const Places& places, const Query& query, double most_ns = kQueryNs) {
    const auto nanoseconds = [&](const std::vector<Point>& points) {
        const auto all = [&] {
            for (const Point& point : points) query(point);
        };
        all();
        return 1e6 * milliseconds(all) / static_cast<double>(points.size());
    };
    const double near_ns = nanoseconds(places[0]);
    const double far_ns = nanoseconds(places[1]);
    std::printf("%-34s %4.0f ns %9.0f ns%s\n", name, near_ns, far_ns,
                std::max(near_ns, far_ns) > most_ns ? "  MISSED" : "");
}

void time_queries(const Env& env, Point focus) {
    constexpr std::array kNames{"illuminance", "cloud shadow",  "cloud cover",    "cloud density",
                                "temperature", "precipitation", "snow fraction",  "exposure",
                                "visibility",  "dust",          "terrain height", "triangle height",
                                "snow depth",  "wetness",       "puddle",         "water depth",
                                "water level", "trail depth",   "wave height",    "foam"};
    const Places wide{points_round(focus, 100), points_round(focus, 400)};
    // The windows of trails and waves are smaller.
    const Places close{points_round(focus, 12), points_round(focus, 20)};
    std::printf("%-34s %7s %12s\n", "a query, at random within", "100 m", "400 m");
    Point out{};
    for (int what = 0; what < std::ssize(kNames); ++what) {
        time_query(kNames[what], what >= THALWEG_AT_TRAIL_DEPTH ? close : wide,
                   [&](const Point& at) { must(thalweg_env_at, env.get(), what, at.data(), out.data()); });
    }
    time_query("wind", wide,
               [&](const Point& at) { must(thalweg_env_wind_at, env.get(), at.data(), out.data()); });
    time_query("current", wide,
               [&](const Point& at) { must(thalweg_env_current_at, env.get(), at.data(), out.data()); });

    for (int number = 0; number < 40; ++number) {
        std::vector<double> line;
        for (int k = 0; k < 32; ++k)
            line.insert(line.end(), {wide[1][number][0] + 10 * k, wide[1][number][1] + (k * k % 17)});
        const thalweg_path path{sizeof(path), THALWEG_PATH_EARTH, line.data(), line.size() / 2, 2.5, 0.06};
        std::uint32_t id = 0;
        must(thalweg_env_add_path, env.get(), &path, &id);
    }
    thalweg_path_point found = THALWEG_PATH_POINT_INIT;
    time_query(
        "nearest of 40 paths", wide,
        [&](const Point& at) { must(thalweg_env_nearest_path, env.get(), at[0], at[1], &found); }, INFINITY);
}

/// Of all open water, that with the most land within the ground maps round it, since the sea costs them
/// little.
BusyShore::Place inland_water(const thalweg_world* world) {
    constexpr int kApartM = 256;
    constexpr int kReach = 4;
    thalweg_facts facts = THALWEG_FACTS_INIT;
    must(thalweg_world_facts, world, &facts);
    const auto across = static_cast<int>(std::min(facts.width_m / kApartM, 64.0));
    const auto down = static_cast<int>(std::min(facts.height_m / kApartM, 64.0));
    std::vector<thalweg_column> columns(static_cast<std::size_t>(across) * down);
    for (int y = 0; y < down; ++y) {
        for (int x = 0; x < across; ++x)
            must(thalweg_world_column, world, 1.0 * x * kApartM, 1.0 * y * kApartM, &columns[y * across + x]);
    }
    BusyShore::Place best{};
    int most = 0;
    for (int y = kReach; y < down - kReach; ++y) {
        for (int x = kReach; x < across - kReach; ++x) {
            const thalweg_column& here = columns[y * across + x];
            if (here.water_m < here.height_m + 3) continue;
            int land = 0;
            for (int j = y - kReach; j <= y + kReach; ++j) {
                for (int i = x - kReach; i <= x + kReach; ++i)
                    land += columns[j * across + i].water_m == THALWEG_NO_WATER ? 1 : 0;
            }
            if (land > most) best = {1.0 * x * kApartM, 1.0 * y * kApartM};
            most = std::max(most, land);
        }
    }
    if (most == 0)
        throw std::runtime_error("The world has no shore in its first 16 km. Give a small island.");
    return best;
}

void time_shore(const thalweg_world* world, BusyShore::Place afloat, const Scene& scene,
                bool with_queries = false) {
    thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
    desc.simd = scene.simd;
    BusyShore shore(world, scene.speed_m_s, afloat);
    const Env env = shore.start(desc);
    if (scene.storm) {
        must(thalweg_env_force, env.get(), THALWEG_WEATHER_THUNDERSTORM, 0);
        must(thalweg_env_fast_forward, env.get(), 6);
    }
    std::vector<double> times(kUpdates);
    for (double& time : times) {
        shore.move();
        time = milliseconds([&] { shore.update(env); });
    }
    report(scene.name, times);
    describe(env);
    if (with_queries) time_queries(env, shore.focus());
}

bool has(int simd) {
    thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
    desc.simd = simd;
    thalweg_env* made = nullptr;
    const thalweg_status status = thalweg_env_create(nullptr, &desc, &made, nullptr);
    thalweg_env_destroy(made);
    return status == THALWEG_OK;
}

void time_bare(const thalweg_world* world) {
    thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
    desc.systems_off = THALWEG_SYSTEM_ALL;
    const Env off = make_env(world, desc);
    std::vector<double> times(kUpdates);
    for (double& time : times)
        time = milliseconds([&] { must(thalweg_env_update, off.get(), BusyShore::kStepS); });
    report("update, every system off", times);

    const Env weather = make_env(nullptr);
    std::printf("%-34s %.0f ms\n", "twenty years, without terrain",
                milliseconds([&] { must(thalweg_env_fast_forward, weather.get(), 20 * 8766.0); }));
}

}  // namespace

int main(int argc, char** argv) try {
    const bool brief = argc == 3 && std::string_view(argv[2]) == "brief";
    if (argc != 2 && !brief) throw std::runtime_error("Usage: thalweg_bench_environment WORLD [brief]");
    thalweg_world* world = nullptr;
    must(thalweg_world_open, argv[1], nullptr, &world);
    std::printf("Wanted: a mean of %g ms, %g ms at p99, and %g ns for a point query.\n", kMeanMs, kP99Ms,
                kQueryNs);
    const BusyShore::Place afloat = inland_water(world);
    time_shore(world, afloat, {"everything on, in rain, at 2 m/s"}, true);
    if (!brief) {
        time_shore(world, afloat, {"in a storm, at 20 m/s", 20, true});
        if (has(THALWEG_SIMD_AVX2))
            time_shore(world, afloat, {"the same, with AVX2 alone", 20, true, THALWEG_SIMD_AVX2});
        time_bare(world);
    }
    thalweg_world_close(world);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
