// The head says what the body is:
//
//     live, cylinder   the state of live ground on a flat world, or on one that wraps
//     environment N    that of an environment with the systems N, which is sealed here
//     sealed N         a whole save of one, whose checksum is repaired here
//     unsaved          the studio's unsaved work, which is sealed here
#include <fmt/core.h>
#include <thalweg/environment.h>
#include <thalweg/live.h>  // Only to show that one file can have both.

#include <cmath>
#include <cstring>

#include "fuzz/targets.hpp"
#include "runtime/record_file.hpp"
#include "runtime/save_file.hpp"
#include "studio/project.hpp"
#include "support/scratch_folder.hpp"
#include "voxel/terrains.hpp"

namespace thalweg::fuzz {
namespace {

constexpr SaveLabel kEnvironmentLabel{"environment"};
constexpr SaveLabel kUnsavedLabel{"studio's unsaved work"};

std::string input_of(std::string_view head, const Bytes& body) {
    return fmt::format("{}\n{}", head, std::string(body.begin(), body.end()));
}

// Live ground.

const Footing& terrain(bool wraps) {
    using voxel::test::hills;
    static const voxel::test::Terrain flat(64, hills);
    static const voxel::test::Terrain cylinder(
        64, [](double x, double y) { return hills(x, y) - y; }, true);
    return wraps ? cylinder : flat;
}

bool load_land(bool wraps, const Bytes& saved) {
    voxel::LiveLand land(terrain(wraps), {.cover_all = false});
    land.edit(voxel::test::sphere(voxel::Action::dig, {9, 9, 40}, 2));
    const std::uint64_t before = land.hash();
    try {
        land.restore(saved);
    } catch (const SaveError&) {
        expect(land.hash() == before, "a refused save changes nothing");
        return false;
    }
    const double error_m3 = land.ledger().error_m3;
    voxel::test::run(land, 2, {50, 3});
    expect(land.ledger().error_m3 == error_m3, "beats lose no ground");
    const voxel::Ground ground = land.ground();
    for (const double at_m : {4, 20, 32, 50}) {
        expect(std::isfinite(ground.height_m({at_m, at_m}) + ground.distance_m({at_m, 30, 40})),
               "the ground is finite");
        ground.cast_ray({at_m, 30, 90}, {0, 0, -1}, 100);
    }
    voxel::LiveLand other(terrain(wraps), {.cover_all = false});
    other.restore(land.save());
    expect(other.hash() == land.hash(), "what is saved loads the same");
    return true;
}

Bytes land_of_cylinder() {
    using namespace voxel;  // NOLINT(google-build-using-namespace)
    LiveLand land(terrain(true), {.strength = 10});
    land.cover({20, 10});
    for (const Policy policy : {Policy::protect, Policy::weathering, Policy::natural}) {
        const auto order = static_cast<int>(policy);
        land.edit({.action = static_cast<Action>(order),
                   .form = static_cast<Form>(order),
                   .policy = policy,
                   .centre_m = voxel::test::on(land.ground(), 10 + 25 * order, 20),
                   .radius_m = 3,
                   .half_m = {2, 1, 1.5},
                   .yaw_deg = 30,
                   .grace_beats = 4});
    }
    voxel::test::run(land, 3, {30, 2});
    return land.save();
}

// The environment.

template <class Call, class... Arguments>
void must(Call call, Arguments... arguments) {
    thalweg_error error{};
    const thalweg_status status = call(arguments..., &error);
    expect(status == THALWEG_OK || status == THALWEG_NO_VALUE, error.message);
}

using Env = std::unique_ptr<thalweg_env, decltype(&thalweg_env_destroy)>;

/// Small, on ground that falls to the east.
Env make_env(std::uint32_t systems) {
    thalweg_env_desc desc = THALWEG_ENV_DESC_INIT;
    desc.systems_off = ~systems & THALWEG_SYSTEM_ALL;
    desc.height = [](void*, double x, double) { return 1 - std::clamp(0.05 * x, -5.0, 5.0); };
    desc.ground_side = 16;
    desc.trail_side = desc.wave_side = 64;
    desc.wave_texel = 0.3;
    thalweg_env* env = nullptr;
    must(thalweg_env_create, nullptr, &desc, &env);
    return {env, thalweg_env_destroy};
}

std::uint64_t hash_of(const Env& env) {
    std::uint64_t hash = 0;
    must(thalweg_env_hash, env.get(), &hash);
    return hash;
}

Bytes save_of(const Env& env) {
    std::size_t size = 0;
    thalweg_env_save_bytes(env.get(), nullptr, 0, &size, nullptr);
    Bytes sealed(size);
    must(thalweg_env_save_bytes, env.get(), sealed.data(), sealed.size(), &size);
    return sealed;
}

/// All that can be put into one. A system that is off refuses its part.
void furnish(const Env& env) {
    const std::array<double, 3> here{8, 8, 1};
    const std::array<double, 4> line{0, 0, 12, 9};
    const thalweg_blocker roof{sizeof(roof), {6, 6, 4}, {2, 2, 0.2}, 0.3, 1};
    const thalweg_path road{sizeof(road), THALWEG_PATH_GRAVEL, line.data(), 2, 1.5, 0.05};
    const thalweg_body ball{sizeof(ball), 0, {8, 8, 2}, {1, 0, 0}, {0.4, 0.4, 0.4}, 0, {}, 450, {}};
    const thalweg_imprint foot{sizeof(foot), 1, {8, 8, 0.5}, 0.2, 0.27, 0.1, 785, 0, 0};
    std::uint32_t id = 0;
    thalweg_env_add_blocker(env.get(), &roof, &id, nullptr);
    thalweg_env_add_path(env.get(), &road, &id, nullptr);
    thalweg_env_add_source(env.get(), 7, 7, 0.01, &id, nullptr);
    thalweg_env_add_body(env.get(), &ball, &id, nullptr);
    thalweg_env_strike(env.get(), here.data(), 2, nullptr);
    thalweg_env_press(env.get(), &foot, nullptr, nullptr);
}

void look_round(const Env& env) {
    const std::array<double, 3> here{8, 8, 1};
    for (int what = 0; what <= THALWEG_AT_FOAM; ++what) {
        double value = 0;
        must(thalweg_env_at, env.get(), what, here.data(), &value);
        expect(std::isfinite(value), fmt::format("value {} is finite", what));
    }
    std::array<double, 3> wind{};
    thalweg_sky sky = THALWEG_SKY_INIT;
    thalweg_pack pack = THALWEG_PACK_INIT;
    thalweg_water_ledger ledger = THALWEG_WATER_LEDGER_INIT;
    thalweg_day days{};
    thalweg_outlook outlook{};
    must(thalweg_env_wind_at, env.get(), here.data(), wind.data());
    must(thalweg_env_sky, env.get(), &sky);
    must(thalweg_env_pack, env.get(), &pack);
    must(thalweg_env_ledger, env.get(), &ledger);
    must(thalweg_env_recent_climate, env.get(), 30, &days);
    must(thalweg_env_forecast, env.get(), &outlook, 1);
    expect(std::isfinite(wind[0] + sky.exposure + pack.density_kg_m3 + ledger.stored + days.mean_c +
                         outlook.temperature_c),
           "the weather is finite");
}

bool load_env(std::uint32_t systems, const Bytes& sealed) {
    const Env env = make_env(systems);
    const std::uint64_t before = hash_of(env);
    thalweg_error error{};
    const thalweg_status status = thalweg_env_load_bytes(env.get(), sealed.data(), sealed.size(), &error);
    if (status != THALWEG_OK) {
        expect(status >= THALWEG_DAMAGED_SAVE && status <= THALWEG_FOREIGN_SAVE, error.message);
        expect(hash_of(env) == before, "a refused save changes nothing");
        return false;
    }
    look_round(env);
    // Only the calendar's end may stop the clock.
    thalweg_clock clock = THALWEG_CLOCK_INIT;
    must(thalweg_env_clock, env.get(), &clock);
    if (std::abs(clock.date.year - 2025) > 1000) return true;
    must(thalweg_env_set_time_scale, env.get(), 60.0);
    must(thalweg_env_update, env.get(), 0.04);
    furnish(env);
    must(thalweg_env_fast_forward, env.get(), 0.1);
    look_round(env);

    const std::uint64_t after = hash_of(env);
    const Bytes again = save_of(env);
    must(thalweg_env_load_bytes, env.get(), again.data(), again.size());
    expect(hash_of(env) == after, "what is saved loads the same");
    return true;
}

Bytes weathered(std::uint32_t systems) {
    const Env env = make_env(systems);
    const std::array<double, 3> eye{8, 8, 2};
    must(thalweg_env_set_eye, env.get(), eye.data());
    must(thalweg_env_update, env.get(), 0.0);
    for (const int preset : {THALWEG_WEATHER_SNOW, THALWEG_WEATHER_THUNDERSTORM}) {
        must(thalweg_env_force, env.get(), preset, 0.7);
        must(thalweg_env_fast_forward, env.get(), 0.6);
    }
    furnish(env);
    must(thalweg_env_update, env.get(), 0.05);
    return save_of(env);
}

Bytes with_true_checksum(Bytes sealed) {
    constexpr std::size_t kChecksumAt = 8, kChecked = 12;
    if (sealed.size() < kChecked) return Bytes(kChecked);
    const std::uint32_t checksum = crc_of(std::as_bytes(std::span(sealed).subspan(kChecked)));
    std::memcpy(&sealed[kChecksumAt], &checksum, sizeof(checksum));
    return sealed;
}

// The studio's unsaved work.

constexpr const char* kUnsavedFile = ".manifest.json.unsaved";

studio::Project open_project(const test::ScratchFolder& folder) {
    std::filesystem::copy(source_path(kPainted) / "source", folder.path());
    return {{}, test::write_bytes(folder / "manifest.json", source_bytes("examples/painted/manifest.json"))};
}

bool recover(const Bytes& plain) {
    const test::ScratchFolder folder;
    const Bytes sealed = seal_save(kUnsavedLabel, plain);
    test::write_bytes(folder / kUnsavedFile, {sealed.begin(), sealed.end()});
    studio::Project project = open_project(folder);
    expect(project.recovered() == project.unsaved(), "work that is not taken up changes nothing");
    if (!project.recovered()) return false;
    passes([&] { project.save(true); });
    return true;
}

Bytes unsaved_work() {
    const test::ScratchFolder folder;
    studio::Project project = open_project(folder);
    project.edit({{studio::kManifest, {"seed"}, 8}});
    project.keep();
    return unseal_save(kUnsavedLabel, read_save(folder / kUnsavedFile));
}

bool run(std::string_view head, std::string_view body) {
    const std::string_view kind = take_until(head, " ");
    const Bytes bytes(body.begin(), body.end());
    if (kind == "environment") return load_env(take_number(head), seal_save(kEnvironmentLabel, bytes));
    if (kind == "sealed") return load_env(take_number(head), with_true_checksum(bytes));
    if (kind == "unsaved") return recover(bytes);
    return load_land(kind == "cylinder", bytes);
}

Texts seeds() {
    constexpr std::uint32_t kGround = THALWEG_SYSTEM_PACK | THALWEG_SYSTEM_GROUND | THALWEG_SYSTEM_WATER;
    Texts all{fmt::format("live\n{}", source_bytes("tests/voxel/land_1.bin")),
              input_of("cylinder", land_of_cylinder()), input_of("unsaved", unsaved_work()),
              fmt::format("sealed {}\n{}", kGround | THALWEG_SYSTEM_TRAILS | THALWEG_SYSTEM_WAVES,
                          source_bytes("tests/library/environment_1.save"))};
    // A few systems at a time, so that the maps of one do not hide the numbers of another.
    for (const std::uint32_t systems : std::initializer_list<std::uint32_t>{
             THALWEG_SYSTEM_DIRECTOR | THALWEG_SYSTEM_HISTORY | THALWEG_SYSTEM_LIGHTNING |
                 THALWEG_SYSTEM_PACK,
             THALWEG_SYSTEM_WIND, THALWEG_SYSTEM_CLOUD_SHADOW, kGround,
             THALWEG_SYSTEM_PACK | THALWEG_SYSTEM_TRAILS, THALWEG_SYSTEM_WAVES}) {
        all.push_back(input_of(fmt::format("environment {}", systems),
                               unseal_save(kEnvironmentLabel, weathered(systems))));
    }
    return all;
}

Texts words() {
    return {"live", "cylinder", "\xff\xff\xff\x7f", "\xff\xff\x7f\x7f", "\xff\xff\xff\xff\xff\xff\xef\x7f"};
}

}  // namespace

const Target kSaves{"saves", run, seeds, words};

}  // namespace thalweg::fuzz
