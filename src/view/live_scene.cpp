#include "view/live_scene.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/math.hpp"
#include "view/live_meshes.hpp"
#include "view/scene.hpp"

namespace thalweg::view {
namespace {

using Names = std::array<std::string_view, 3>;
constexpr Names kErosions{"off", "weather", "downpour"};
/// In the order of `voxel::Policy`.
constexpr Names kPolicies{"protected", "weathering", "natural"};

constexpr voxel::Forces kDownpour{20, 2};
constexpr double kBeatS = 0.25;
/// On a machine that cannot keep up, erosion slows down.
constexpr int kMostBeatsAtOnce = 2;
constexpr int kMostBeatsInAddress = 2000;
constexpr std::uint64_t kGraceBeats = 80;

constexpr double kLeastRadiusM = 0.5;
constexpr double kMostRadiusM = 60;
constexpr double kMostRayM = 4096;
constexpr std::size_t kMostEditsInAddress = 64;
constexpr std::size_t kMostWatchers = 3;

/// Up to `most` groups of numbers, each of which is written as `form` is.
std::vector<Vec2> pairs_of(const Query& query, std::string_view name, std::string_view form,
                           std::size_t most) {
    const auto count = [](std::string_view list) {
        return static_cast<std::size_t>(std::ranges::count(list, ',')) + 1;
    };
    const std::size_t numbers = count(query.text(name));
    if (numbers % count(form) != 0 || numbers > most * count(form)) {
        throw InputError(fmt::format("{} has {} numbers. Write {} for each, and give at most {}.", name,
                                     numbers, form, most));
    }
    return query.places(name, 1, numbers / 2);
}

std::uint64_t revision_of(const voxel::Ground& ground) {
    return ground.beats + ground.solids->size();
}

/// West, north, east and south of all the edits' centres, or null.
Json edited_area(const voxel::Solids& solids) {
    if (solids.empty()) return {};
    Vec2 least = solids[0].edit.centre_m.flat();
    Vec2 most = least;
    for (const voxel::Solid& solid : solids) {
        const Point3 centre = solid.edit.centre_m;
        least = {std::min(least.x, centre.x), std::min(least.y, centre.y)};
        most = {std::max(most.x, centre.x), std::max(most.y, centre.y)};
    }
    return Json::array({least.x, least.y, most.x, most.y});
}

}  // namespace

LiveScene::Moment::Moment(const sky::Sky& sky) : seconds(sky.real_s()) {
    const double rain_mm_h = sky.precipitation_at(sky.focus()) * (1 - sky.snow_fraction_at(sky.focus()));
    const Vec2 wind_m_s = sky.conditions().wind_m_s;
    // A sea that is fully grown (Pierson & Moskowitz 1964).
    const double waves_m = 0.021 * wind_m_s.dot(wind_m_s);
    forces = {std::clamp(rain_mm_h, 0.0, voxel::Forces::kMostRainMmH),
              std::min(waves_m, voxel::Forces::kMostWavesM)};
}

LiveScene::LiveScene(const Footing& footing, const Query& address)
    : footing_(footing), land_(footing, {.cover_all = false}) {
    set(address);
    for (const auto& [name, action] : {std::pair{"fill", voxel::Action::fill}, {"dig", voxel::Action::dig}}) {
        if (!address.has(name)) continue;
        const std::vector<Vec2> pairs = pairs_of(address, name, "east,south,up,radius", kMostEditsInAddress);
        for (std::size_t k = 0; k < pairs.size(); k += 2) {
            const auto [up_m, radius_m] = pairs[k + 1];
            if (radius_m < kLeastRadiusM || radius_m > kMostRadiusM) {
                throw InputError(fmt::format("{} has a radius of {}. Give one from {} to {}.", name, radius_m,
                                             kLeastRadiusM, kMostRadiusM));
            }
            edit(action, {pairs[k].x, pairs[k].y, footing.height_m(pairs[k]) + up_m}, radius_m);
        }
    }
    if (address.has("beats"))
        erode(place_of(address), address.whole("beats", 0, kMostBeatsInAddress), kDownpour);
}

void LiveScene::set(const Query& query) {
    if (query.has("erosion")) erosion_ = query.choice("erosion", kErosions);
    if (query.has("policy")) policy_ = query.choice("policy", kPolicies);
    if (query.has("strength")) strength_ = query.number("strength", 0, voxel::LandSettings::kMostStrength);
    if (query.has("brush")) brush_m_ = query.number("brush", kLeastRadiusM, kMostRadiusM);
    for (const auto& [name, action] :
         {std::pair{"fill_along", voxel::Action::fill}, {"dig_along", voxel::Action::dig}}) {
        if (!query.has(name)) continue;
        const std::vector<Vec2> pairs = pairs_of(query, name, "east,south,up,east,south,up", 1);
        const Point3 eye{pairs[0].x, pairs[0].y, pairs[1].x};
        const Point3 towards{pairs[1].y, pairs[2].x, pairs[2].y};
        const std::optional<voxel::Hit> hit = land_.ground().cast_ray(eye, (towards - eye).unit(), kMostRayM);
        if (!hit) throw InputError("There is no ground that way. Aim at some that is nearer.");
        edit(action, hit->place_m, brush_m_);
    }
}

Json LiveScene::state() const {
    const voxel::Ground ground = land_.ground();
    return Json::object({{"revision", revision_of(ground)},
                         {"beats", ground.beats},
                         {"edits", ground.solids->size()},
                         {"edited_m", edited_area(*ground.solids)},
                         {"erosion", kErosions[erosion_]},
                         {"strength", strength_.load()},
                         {"brush_m", brush_m_.load()},
                         {"policy", kPolicies[policy_]}});
}

double LiveScene::top_m(Vec2 place) const {
    const voxel::Ground ground = land_.ground();
    const double land_m = ground.height_m(place);
    if (ground.solids->empty()) return land_m;
    const auto hit = ground.cast_ray({place.x, place.y, land_m + kMostRayM / 2}, {0, 0, -1}, kMostRayM);
    return hit ? hit->place_m.z : land_m;
}

void LiveScene::edit(voxel::Action action, Point3 centre_m, double radius_m) {
    land_.edit({.action = action,
                .policy = static_cast<voxel::Policy>(policy_.load()),
                .centre_m = centre_m,
                .radius_m = radius_m,
                .grace_beats = kGraceBeats});
}

void LiveScene::erode(Vec2 focus, int beats, const voxel::Forces& forces) {
    if (beats == 0) return;
    // Only the landmasses in sight, since a planet has more than could keep time.
    voxel::for_each_in({-3, -3, 7, 7}, [&](int i, int j) {
        const Vec2 place = focus + Vec2{1.0 * i, 1.0 * j} * 160;
        if (footing_.height_m(place) > footing_.settings().sea_level_m) land_.cover(place);
    });
    land_.set_strength(strength_);
    for (int beat = 0; beat < beats; ++beat) land_.beat(forces);
}

Reply LiveScene::meshes(const Query& query, const Moment& now) {
    const Vec2 focus = place_of(query);
    const int page = query.whole("page", 0, INT32_MAX);
    const voxel::VoxelSettings settings{.radius_m = voxel::VoxelSettings::kLeastRadiusM,
                                        .levels = query.whole("levels", 1, voxel::kMostLevels)};
    const std::scoped_lock lock(mutex_);
    if (const std::string_view erosion = kErosions[erosion_]; query.has("erode") && erosion != "off") {
        eroded_to_s_ = std::max(eroded_to_s_, now.seconds - (kMostBeatsAtOnce + 0.5) * kBeatS);
        const int due = std::max(0, floor_int((now.seconds - eroded_to_s_) / kBeatS));
        eroded_to_s_ += due * kBeatS;
        erode(focus, due, erosion == "weather" ? now.forces : kDownpour);
    }

    // It is out of the list until its page has all been told, so that after a failure the page starts afresh.
    const voxel::Ground ground = land_.ground();
    std::list<Watcher> asking;
    if (const auto found = std::ranges::find(watchers_, page, &Watcher::page); found != watchers_.end())
        asking.splice(asking.end(), watchers_, found);
    const bool afresh = asking.empty() || query.has("afresh");
    if (afresh) asking.emplace_front(page, ground, settings);
    voxel::VoxelWorld& voxels = asking.front().voxels;
    voxels.set_focus(focus);
    voxels.settle(ground);
    Reply reply = encode_meshes(ground, voxels.take_changes(), voxels.settings().voxel_m,
                                Json::object({{"revision", revision_of(ground)},
                                              {"afresh", afresh},
                                              {"reach_m", voxels.settings().reach_m()}}));
    watchers_.splice(watchers_.begin(), asking, asking.begin());
    if (watchers_.size() > kMostWatchers) watchers_.pop_back();
    return reply;
}

}  // namespace thalweg::view
