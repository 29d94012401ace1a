// Times the environment on one thread, through the C API, in the world that it is given.
#include <cstdio>
#include <ctime>
#include <numeric>
#include <vector>

#include "support/busy_shore.hpp"

namespace {

using thalweg::test::BusyShore;
using thalweg::test::Env;
using thalweg::test::make_env;
using thalweg::test::must;
using Point = std::array<double, 3>;

constexpr int kUpdates = 3600;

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
    std::ranges::sort(times);
    const double mean = std::accumulate(times.begin(), times.end(), 0.0) / static_cast<double>(times.size());
    std::printf("%-34s mean %.4f ms, p99 %.3f, most %.3f\n", name, mean, times[times.size() * 99 / 100],
                times.back());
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
    std::printf("  texels with waves %ld, %ld and %ld, with trails %ld; %.0f m3 of runoff on the maps\n",
                stirred(THALWEG_AT_WAVE_HEIGHT, 0), stirred(THALWEG_AT_WAVE_HEIGHT, 1),
                stirred(THALWEG_AT_WAVE_HEIGHT, 2), stirred(THALWEG_AT_TRAIL_DEPTH, 0), ledger.stored);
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

template <class Query>
void time_query(const char* name, const std::vector<Point>& points, const Query& query) {
    const auto all = [&] {
        for (const Point& point : points) query(point);
    };
    all();
    std::printf("%-34s %.0f ns\n", name, 1e6 * milliseconds(all) / static_cast<double>(points.size()));
}

void time_queries(const Env& env, Point focus) {
    constexpr std::array kNames{"illuminance", "cloud shadow",  "cloud cover",    "cloud density",
                                "temperature", "precipitation", "snow fraction",  "exposure",
                                "visibility",  "dust",          "terrain height", "triangle height",
                                "snow depth",  "wetness",       "puddle",         "water depth",
                                "water level", "trail depth",   "wave height",    "foam"};
    const std::vector<Point> wide = points_round(focus, 400);
    const std::vector<Point> close = points_round(focus, 12);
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
            line.insert(line.end(), {wide[number][0] + 10 * k, wide[number][1] + (k * k % 17)});
        const thalweg_path path{sizeof(path), THALWEG_PATH_EARTH, line.data(), line.size() / 2, 2.5, 0.06};
        std::uint32_t id = 0;
        must(thalweg_env_add_path, env.get(), &path, &id);
    }
    thalweg_path_point found = THALWEG_PATH_POINT_INIT;
    time_query("nearest of 40 paths", wide,
               [&](const Point& at) { must(thalweg_env_nearest_path, env.get(), at[0], at[1], &found); });
}

void time_shore(const thalweg_world* world, const char* name, double speed_m_s, bool with_queries) {
    BusyShore shore(world, speed_m_s);
    const Env env = shore.start();
    std::vector<double> times(kUpdates);
    for (double& time : times) {
        shore.move();
        time = milliseconds([&] { shore.update(env); });
    }
    report(name, times);
    describe(env);
    if (with_queries) time_queries(env, shore.focus());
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
    if (argc != 2) throw std::runtime_error("Usage: thalweg_bench_environment WORLD");
    thalweg_world* world = nullptr;
    must(thalweg_world_open, argv[1], nullptr, &world);
    time_shore(world, "update, everything on, at 2 m/s", 2, true);
    time_shore(world, "update, everything on, at 20 m/s", 20, false);
    time_bare(world);
    thalweg_world_close(world);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
