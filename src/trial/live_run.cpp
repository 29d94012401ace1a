#include "trial/live_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <set>

#include "export/runtime_client.hpp"
#include "pipeline/version.hpp"
#include "runtime/api_checks.hpp"
#include "trial/live_pictures.hpp"
#include "trial/percentile.hpp"
#include "voxel/live_land.hpp"
#include "voxel/voxel_world.hpp"

namespace thalweg {
namespace {

constexpr const char* kIndexFile = "live.json";
constexpr int kPictureChunks = 20;
constexpr int kLevels = 3;
/// A time-lapse: in a game a beat has about 60, most of them idle.
constexpr int kFramesInBeat = 4;
constexpr double kFrameMs = 1000.0 / 60;
/// The focus goes round a circle, at a run.
constexpr double kWalkRadiusM = 200;
constexpr double kWalkMInFrame = 0.25;

class Stopwatch {
public:
    double ms() const { return std::chrono::duration<double, std::milli>(Clock::now() - start_).count(); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point start_ = Clock::now();
};

/// A game with one worker, whose turn comes between frames so that nothing waits for a real clock.
struct Host {
    voxel::VoxelWorld voxels;
    double budget_ms;
    std::vector<double> frames_ms;
    /// The finest patches that it has been given a mesh of.
    std::set<std::pair<int, int>> remeshed;

    void frame(const voxel::Ground& ground) {
        const Stopwatch frame;
        voxels.frame(ground, budget_ms);
        const std::vector<voxel::Change> changes = voxels.take_changes();
        frames_ms.push_back(frame.ms());
        for (const voxel::Change& change : changes) {
            if (change.mesh && change.key.level == 0) remeshed.emplace(change.key.x, change.key.y);
        }
        for (const Stopwatch worker; worker.ms() < kFrameMs && voxels.work();) {
        }
    }
    void settle(const voxel::Ground& ground) {
        do {
            frame(ground);
        } while (!voxels.settled());
    }
};

/// No weather moves every square at once, so this lifts them all by a voxel.
Json weather_a_storm(Host& host, voxel::Ground ground, Vec2 focus) {
    const voxel::VoxelSettings& settings = host.voxels.settings();
    const Vec2 reach{2 * settings.reach_m(), 2 * settings.reach_m()};
    SampleWindow window = ground.difference->squares.under(focus - reach, focus + reach, 0);
    if (ground.difference->squares.wraps())
        window.width = std::min(window.width, ground.difference->squares.across);
    const std::vector grains(window.size(), static_cast<std::int32_t>(settings.voxel_m / voxel::kGrainM));
    ground.difference = std::make_shared<voxel::Difference>(ground.difference->raised(window, grains));

    host.frames_ms.clear();
    host.remeshed.clear();
    const std::uint64_t before = host.voxels.counts().columns_rewritten;
    host.settle(ground);
    const std::vector<double> storm_ms = std::exchange(host.frames_ms, {});
    for (int k = 0; k < 100; ++k) host.frame(ground);
    return Json::object(
        {{"frames", storm_ms.size()},
         {"frame_ms_p99", percentile(storm_ms, 99)},
         {"frame_ms_max", percentile(storm_ms, 100)},
         {"columns_rewritten", host.voxels.counts().columns_rewritten - before},
         {"finest_columns_remeshed", host.remeshed.size() * voxel::kBlockSide * voxel::kBlockSide},
         {"stale_columns", host.voxels.audit(false).stale_columns},
         {"settled_frame_ms", percentile(host.frames_ms, 50)}});
}

Vec2 choose_place(const runtime::World& world, const std::optional<Vec2>& asked) {
    if (!asked) return place_to_start(world);
    const runtime::Facts facts = world.facts();
    if (asked->x <= facts.width_m && asked->y <= facts.height_m) return *asked;
    throw InputError(
        fmt::format("--at {},{} is outside this world. Keep X at most {:.0f} and Y at most {:.0f}.", asked->x,
                    asked->y, std::floor(facts.width_m), std::floor(facts.height_m)));
}

/// Names the nearest land, as the place itself may be just offshore.
void cover_land_near(voxel::LiveLand& land, const Footing& footing, Vec2 place) {
    for (int ring = 0; ring <= 32; ++ring) {
        for (int k = 0; k < 16; ++k) {
            const Vec2 tried = place + Vec2::heading(k * math::kPi / 8) * (16.0 * ring);
            if (footing.height_m(tried) > footing.settings().sea_level_m + 2 && land.cover(tried)) return;
        }
    }
    throw InputError(
        fmt::format("There is no land within 500 m of {:.0f},{:.0f}. On a planet, name a place on a "
                    "landmass with --at X,Y.",
                    place.x, place.y));
}

}  // namespace

Json run_live_erosion(const Context& ctx, const LiveRequest& request, RunLog& log) {
    log.begin("source");
    const runtime::World world = open_runtime(ctx, request.world);
    const runtime::Facts facts = world.facts();
    const Footing& footing = world.get()->footing;
    const Vec2 place = choose_place(world, request.at_m);
    StagedFolder folder(request.out, {"live folder", kIndexFile});
    voxel::LiveLand land(footing, {.strength = request.strength, .simd = ctx.simd});
    if (facts.wraps != 0) cover_land_near(land, footing, place);

    log.begin("load");
    Host host{{land.ground(), {.radius_m = request.radius_m, .levels = kLevels}}, request.frame_budget_ms};
    const auto focus_at = [&](int frame) {
        return place + Vec2::heading(frame * kWalkMInFrame / kWalkRadiusM) * kWalkRadiusM -
               Vec2{kWalkRadiusM, 0};
    };
    host.voxels.set_focus(place);
    host.settle(land.ground());

    log.begin("beats");
    std::vector<double> beats_ms;
    Vec2 focus = place;
    for (int beat = 0; beat < request.beats; ++beat) {
        const Stopwatch one;
        land.beat({request.rain_mm_h, request.waves_m});
        beats_ms.push_back(one.ms());
        for (int k = 1; k <= kFramesInBeat; ++k) {
            focus = focus_at(beat * kFramesInBeat + k);
            host.voxels.set_focus(focus);
            host.frame(land.ground());
        }
        ctx.progress(1.0 * beat / request.beats);
    }
    const voxel::Ground ground = land.ground();
    host.settle(ground);

    log.begin("checks");
    const std::vector<double> frames_ms = host.frames_ms;
    const voxel::SeamCounts counts = host.voxels.counts();
    const voxel::Audit settled = host.voxels.audit(false);
    host.voxels.flush(ground);
    host.voxels.take_changes();
    const voxel::Audit flushed = host.voxels.audit(true);
    const Json storm = weather_a_storm(host, ground, focus);

    log.begin("pictures");
    const int across = std::min(kPictureChunks, facts.chunks_across);
    const int down = std::min(kPictureChunks, facts.chunks_down);
    SampleWindow chunks{first_around(place.x / kChunkSide, across, facts.chunks_across),
                        first_around(place.y / kChunkSide, down, facts.chunks_down), across, down};
    if (facts.wraps != 0) {
        const double west_m = place.x - across * kChunkSide / 2.0;
        chunks.x = floor_int((west_m < 0 ? west_m + facts.width_m : west_m) / kChunkSide);
    }
    const double full_m = draw_live_pictures({ctx.executor, ctx.simd}, ground, chunks, folder);

    const voxel::Ledger ledger = land.ledger();
    Json figures = Json::object({{"version", version()},
                                 {"beats", ground.beats},
                                 {"frames", frames_ms.size()},
                                 {"frame_ms_p99", percentile(frames_ms, 99)},
                                 {"frame_ms_max", percentile(frames_ms, 100)},
                                 {"columns_loaded", counts.columns_loaded},
                                 {"columns_rewritten", counts.columns_rewritten},
                                 {"stale_columns", settled.stale_columns},
                                 {"rebuild_mismatches", flushed.mismatched_blocks},
                                 {"mass_error", ledger.error_m3},
                                 {"hash", fmt::format("{:016x}", land.hash())},
                                 {"squares", ledger.squares},
                                 {"beat_ms_p50", percentile(beats_ms, 50)},
                                 {"beat_ms_max", percentile(beats_ms, 100)},
                                 {"lowered_m3", ledger.lowered_m3},
                                 {"raised_m3", ledger.raised_m3},
                                 {"in_water_m3", ledger.in_water_m3},
                                 {"gone_m3", ledger.gone_m3},
                                 {"storm", storm},
                                 {"window", std::vector{chunks.x, chunks.y, chunks.width, chunks.height}},
                                 {"full_colour_m", full_m}});
    folder.write(kIndexFile, to_document(figures));
    ctx.progress(1.0);  // The last chance to cancel.
    log.note(folder.commit());
    log.end();
    return figures;
}

}  // namespace thalweg
