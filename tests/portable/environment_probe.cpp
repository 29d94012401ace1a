// Prints, at every SIMD level, the hash of an environment with every system at work, for
// scripts/prove-portable.
#include <bit>
#include <cinttypes>
#include <cstdio>
#include <vector>

#include "support/busy_shore.hpp"

namespace {

using thalweg::test::must;

/// A save holds no rocks, plants or cloud shadows, so they are mixed in, with every query's answer.
std::uint64_t hash_with_answers(const thalweg::test::Env& env, std::array<double, 3> focus) {
    std::uint64_t hash = thalweg::test::hash_of(env);
    const auto add = [&](double value) {
        hash = (hash ^ std::bit_cast<std::uint64_t>(value)) * 0x100000001b3U;
    };
    for (int what = 0; what <= THALWEG_AT_FOAM; ++what) {
        double value = 0;
        thalweg_env_at(env.get(), what, focus.data(), &value, nullptr);
        add(value);
    }
    std::vector<float> shadows(std::size_t{256} * 256);
    thalweg_map map = THALWEG_MAP_INIT;
    must(thalweg_env_read_map, env.get(), THALWEG_AT_CLOUD_SHADOW, 0, &map, shadows.data(), shadows.size());
    for (const float shadow : shadows) add(shadow);

    const std::array area{focus[0], focus[1], focus[0] + 256, focus[1] + 256};
    std::vector<thalweg_rock> rocks(100'000);
    std::vector<thalweg_plant> plants(100'000);
    std::size_t count = 0;
    must(thalweg_env_rocks, env.get(), area.data(), 0, rocks.data(), rocks.size(), &count);
    for (std::size_t k = 0; k < count; ++k) add(rocks[k].centre[2] + rocks[k].size[0]);
    must(thalweg_env_plants, env.get(), area.data(), 1, plants.data(), plants.size(), &count);
    for (std::size_t k = 0; k < count; ++k) add(plants[k].foot[0] + plants[k].height);
    return hash;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("Usage: environment_probe WORLD");
    constexpr std::array kLevels{"best", "scalar", "sse4", "avx2", "avx512", "neon"};
    thalweg_world* world = nullptr;
    must(thalweg_world_open, argv[1], nullptr, &world);
    for (int simd = THALWEG_SIMD_SCALAR; simd <= THALWEG_SIMD_NEON; ++simd) {
        thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
        desc.simd = simd;
        desc.ground_side = desc.wave_side = 64;
        desc.wave_texel = 0.3;
        thalweg_env* probe = nullptr;
        if (thalweg_env_create(nullptr, &desc, &probe, nullptr) == THALWEG_UNSUPPORTED) continue;
        thalweg_env_destroy(probe);

        thalweg::test::BusyShore shore(world, 20);
        const thalweg::test::Env env = shore.start(desc);
        shore.run(env, 30);
        must(thalweg_env_force, env.get(), THALWEG_WEATHER_BLIZZARD, 0.5);
        must(thalweg_env_fast_forward, env.get(), 3);
        shore.run(env, 30);
        must(thalweg_env_release, env.get(), 0);
        must(thalweg_env_fast_forward, env.get(), 20);
        shore.run(env, 31);
        std::printf("%s %016" PRIx64 " %s\n", argv[1], hash_with_answers(env, shore.focus()), kLevels[simd]);
    }
    thalweg_world_close(world);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
