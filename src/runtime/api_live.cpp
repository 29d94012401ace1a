// The calls of live.h.
#include <thalweg/live.h>

#include "runtime/api_places.hpp"
#include "runtime/save_file.hpp"
#include "voxel/live_land.hpp"
#include "voxel/voxel_world.hpp"

struct thalweg_live {
    const thalweg_world* world;
    thalweg::voxel::LiveLand land;
};

struct thalweg_voxels {
    const thalweg_live* live;
    thalweg::voxel::VoxelWorld voxels;
    /// What the last frame's meshes point into.
    std::vector<thalweg::voxel::Change> changes;
    std::vector<thalweg_mesh> meshes;
};

namespace thalweg {
namespace {

static_assert(THALWEG_BLOCK_SIDE == voxel::kBlockSide && THALWEG_BLOCK_SAMPLES == voxel::kBlockSamples);
static_assert(THALWEG_BLOCK_MIXED == static_cast<int>(voxel::Contents::mixed));
static_assert(THALWEG_EDIT_BUILD == static_cast<int>(voxel::Action::build) &&
              THALWEG_FORM_CAPSULE == static_cast<int>(voxel::Form::capsule) &&
              THALWEG_POLICY_NATURAL == static_cast<int>(voxel::Policy::natural));
static_assert(sizeof(thalweg_vertex) == sizeof(voxel::Vertex) &&
              offsetof(thalweg_vertex, material) == offsetof(voxel::Vertex, material));

constexpr double kMostRayM = 4096;

Point3 point_of(const double* parts) {
    return {parts[0], parts[1], parts[2]};
}

SaveLabel label_of(const thalweg_live* live) {
    return {"live ground", 1, given(live, "live").world->world().facts().identity};
}

Bytes sealed(const thalweg_live* live) {
    const SaveLabel label = label_of(live);
    return seal_save(label, live->land.save());
}

std::filesystem::path path_of(const char* file) {
    if (given(file, "file") == '\0') refuse(THALWEG_BAD_ARGUMENT, "file is empty. Name a save.");
    return std::u8string(file, file + std::strlen(file));
}

thalweg_hit cast_live(const thalweg_live& live, const thalweg_ray& ray) {
    const Triple direction = check_ray(live.world, ray);
    const voxel::Ground ground = live.land.ground();
    const std::optional<voxel::Hit> found =
        ground.cast_ray(point_of(ray.origin_m), point_of(direction.data()),
                        ray.max_distance_m == 0 ? kMostRayM : std::min(ray.max_distance_m, kMostRayM));
    if (!found) return {};
    const voxel::Column column = ground.column(found->place_m.flat());
    const float water_m = column.water_m(live.world->settings());
    thalweg_hit hit{0,
                    1,
                    found->distance_m,
                    {found->place_m.x, found->place_m.y, found->place_m.z},
                    {static_cast<float>(found->normal.x), static_cast<float>(found->normal.y),
                     static_cast<float>(found->normal.z)},
                    to_c(column.base)};
    hit.column.height_m = column.height_m();
    hit.column.water_m = water_m > column.height_m() ? water_m : kNoWater;
    hit.column.soil_m = std::max(0.0F, column.base.soil_m + column.change_m);
    hit.column.cover = static_cast<thalweg_material>(found->material);
    return hit;
}

void hand_over(thalweg_voxels& own, thalweg_frame* frame) {
    own.changes = own.voxels.take_changes();
    own.meshes.clear();
    for (const auto& [key, mesh] : own.changes) {
        const Point3 start_m = key.origin_m(own.voxels.settings().voxel_m);
        thalweg_mesh told{{key.level, key.x, key.y, key.z}, {start_m.x, start_m.y, start_m.z}};
        if (mesh) {
            told.vertices = reinterpret_cast<const thalweg_vertex*>(mesh->vertices.data());
            told.indices = mesh->indices.data();
            told.vertex_count = static_cast<std::uint32_t>(mesh->vertices.size());
            told.index_count = static_cast<std::uint32_t>(mesh->indices.size());
            told.surface_index_count = mesh->surface_indices;
        }
        own.meshes.push_back(told);
    }
    const voxel::SeamCounts counts = own.voxels.counts();
    write_struct({0, own.voxels.settled() ? 1 : 0, own.meshes.data(), own.meshes.size(), counts.jobs,
                  counts.columns_loaded, counts.columns_rewritten},
                 frame, "frame");
}

voxel::BlockKey key_of(const thalweg_block& block, const voxel::VoxelSettings& settings) {
    if (block.level < 0 || block.level >= voxel::kMostLevels)
        refuse(THALWEG_BAD_ARGUMENT, "block.level is {}. Choose from 0 to {}.", block.level,
               voxel::kMostLevels - 1);
    const voxel::BlockKey key{block.level, block.x, block.y, block.z};
    if (key.origin_m(settings.voxel_m).length() > 2e8) {
        refuse(THALWEG_OUTSIDE_WORLD,
               "block ({}, {}, {}) is beyond any world. Count in blocks, not in metres.", block.x, block.y,
               block.z);
    }
    return key;
}

}  // namespace
}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

thalweg_status thalweg_live_open(const thalweg_world* world, const thalweg_live_desc* desc,
                                 thalweg_live** live, thalweg_error* error) {
    return guarded(error, [&] {
        given(live, "live") = nullptr;
        const thalweg_live_desc asked =
            desc == nullptr ? thalweg_live_desc THALWEG_LIVE_DESC_INIT : read_struct(desc, "desc");
        const voxel::LandSettings settings{asked.strength, asked.named_only == 0, choose_simd(asked.simd)};
        *live = new thalweg_live{world, voxel::LiveLand(given(world, "world").footing, settings)};
    });
}

void thalweg_live_close(thalweg_live* live) {
    delete live;
}

thalweg_status thalweg_live_cover(thalweg_live* live, double x_m, double y_m, int32_t* found,
                                  thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 place = place_in(given(live, "live").world, x_m, y_m);
        const bool is_land = live->land.cover(place);
        if (found != nullptr) *found = is_land ? 1 : 0;
    });
}

thalweg_status thalweg_live_set_strength(thalweg_live* live, double strength, thalweg_error* error) {
    return guarded(error, [&] { given(live, "live").land.set_strength(strength); });
}

thalweg_status thalweg_live_beat(thalweg_live* live, const thalweg_beat* beat, thalweg_error* error) {
    return guarded(error, [&] {
        const thalweg_beat asked = read_struct(beat, "beat");
        given(live, "live").land.beat({asked.rain_mm_h, asked.waves_m});
    });
}

thalweg_status thalweg_live_ledger(const thalweg_live* live, thalweg_ledger* ledger, thalweg_error* error) {
    return guarded(error, [&] {
        const voxel::Ledger sums = given(live, "live").land.ledger();
        const voxel::Ground ground = live->land.ground();
        write_struct(
            {0, 0, ground.beats, ground.solids->size(), static_cast<std::uint64_t>(sums.squares),
             sums.lowered_m3, sums.raised_m3, sums.in_water_m3, sums.gone_m3, sums.placed_m3, sums.error_m3},
            ledger, "ledger");
    });
}

thalweg_status thalweg_live_hash(const thalweg_live* live, uint64_t* hash, thalweg_error* error) {
    return guarded(error, [&] { given(hash, "hash") = given(live, "live").land.hash(); });
}

thalweg_status thalweg_live_edit(thalweg_live* live, const thalweg_edit* edit, thalweg_error* error) {
    return guarded(error, [&] {
        const thalweg_edit asked = read_struct(edit, "edit");
        place_in(given(live, "live").world, asked.centre_m[0], asked.centre_m[1]);
        live->land.edit({static_cast<voxel::Action>(asked.action), static_cast<voxel::Form>(asked.form),
                         static_cast<voxel::Policy>(asked.policy), static_cast<Material>(asked.material),
                         point_of(asked.centre_m), asked.radius_m, point_of(asked.half_m), asked.yaw_deg,
                         asked.grace_beats});
    });
}

thalweg_status thalweg_live_read_change(const thalweg_live* live, const thalweg_window* window,
                                        float* change_m, size_t count, thalweg_error* error) {
    return guarded(error, [&] {
        const thalweg_window asked = read_struct(window, "window");
        const std::size_t stride = check_window(*given(live, "live").world, asked, count);
        const double step_m = 1 << asked.lod;
        const double furthest =
            std::max(std::abs(1.0 * asked.x) + asked.width, std::abs(1.0 * asked.y) + asked.height);
        if (furthest * step_m > 8 * kMostM)
            refuse(THALWEG_OUTSIDE_WORLD, "the window reaches {} m from the origin. Use a finer lod.",
                   furthest * step_m);
        live->land.ground().difference->sample(Vec2{1.0 * asked.x, 1.0 * asked.y} * step_m, step_m,
                                               asked.width, asked.height, &given(change_m, "change_m"),
                                               stride);
    });
}

thalweg_status thalweg_live_height(const thalweg_live* live, double x_m, double y_m, float* height_m,
                                   thalweg_error* error) {
    return guarded(error, [&] {
        place_in(given(live, "live").world, x_m, y_m);
        given(height_m, "height_m") = live->land.ground().height_m({x_m, y_m});
    });
}

thalweg_status thalweg_live_sample(const thalweg_live* live, double x_m, double y_m, double z_m,
                                   float* distance_m, thalweg_material* material, thalweg_error* error) {
    return guarded(error, [&] {
        place_in(given(live, "live").world, x_m, y_m);
        const Point3 place{x_m, y_m, std::clamp(finite(z_m, "z"), -kMostM, kMostM)};
        const voxel::Ground ground = live->land.ground();
        if (distance_m != nullptr) *distance_m = static_cast<float>(ground.distance_m(place));
        if (material != nullptr) *material = static_cast<thalweg_material>(ground.material(place));
    });
}

thalweg_status thalweg_live_cast_ray(const thalweg_live* live, const thalweg_ray* ray, thalweg_hit* hit,
                                     thalweg_error* error) {
    return guarded(
        error, [&] { write_struct(cast_live(given(live, "live"), read_struct(ray, "ray")), hit, "hit"); });
}

thalweg_status thalweg_live_save(const thalweg_live* live, const char* file, thalweg_error* error) {
    return guarded(error, [&] {
        const std::filesystem::path path = path_of(file);
        write_save(path, sealed(live));
    });
}

thalweg_status thalweg_live_load(thalweg_live* live, const char* file, thalweg_error* error) {
    return guarded(error, [&] {
        const SaveLabel label = label_of(live);
        live->land.restore(unseal_save(label, read_save(path_of(file))));
    });
}

thalweg_status thalweg_live_save_bytes(const thalweg_live* live, void* bytes, size_t room, size_t* size,
                                       thalweg_error* error) {
    return guarded(error, [&] {
        given(size, "size");
        const Bytes saved = sealed(live);
        *size = saved.size();
        check_room(room, saved.size(), "room");
        std::memcpy(&given(static_cast<std::uint8_t*>(bytes), "bytes"), saved.data(), saved.size());
    });
}

thalweg_status thalweg_live_load_bytes(thalweg_live* live, const void* bytes, size_t size,
                                       thalweg_error* error) {
    return guarded(error, [&] {
        const SaveLabel label = label_of(live);
        live->land.restore(
            unseal_save(label, {&given(static_cast<const std::uint8_t*>(bytes), "bytes"), size}));
    });
}

thalweg_status thalweg_voxels_open(const thalweg_live* live, const thalweg_voxels_desc* desc,
                                   thalweg_voxels** voxels, thalweg_error* error) {
    return guarded(error, [&] {
        given(voxels, "voxels") = nullptr;
        const thalweg_voxels_desc asked =
            desc == nullptr ? thalweg_voxels_desc THALWEG_VOXELS_DESC_INIT : read_struct(desc, "desc");
        *voxels = new thalweg_voxels{
            live, {given(live, "live").land.ground(), {asked.voxel_m, asked.radius_m, asked.levels}}};
    });
}

void thalweg_voxels_close(thalweg_voxels* voxels) {
    delete voxels;
}

thalweg_status thalweg_voxels_set_focus(thalweg_voxels* voxels, double x_m, double y_m,
                                        thalweg_error* error) {
    return guarded(error, [&] { given(voxels, "voxels").voxels.set_focus({x_m, y_m}); });
}

thalweg_status thalweg_voxels_frame(thalweg_voxels* voxels, double budget_ms, thalweg_frame* frame,
                                    thalweg_error* error) {
    return guarded(error, [&] {
        thalweg_voxels& own = given(voxels, "voxels");
        size_of(frame, "frame");  // Before any change is taken, or it would be lost.
        own.voxels.frame(own.live->land.ground(), not_negative(budget_ms, "budget_ms"));
        hand_over(own, frame);
    });
}

thalweg_status thalweg_voxels_work(thalweg_voxels* voxels, int32_t* worked, thalweg_error* error) {
    return guarded(error, [&] {
        const bool any = given(voxels, "voxels").voxels.work();
        if (worked != nullptr) *worked = any ? 1 : 0;
    });
}

thalweg_status thalweg_voxels_flush(thalweg_voxels* voxels, thalweg_frame* frame, thalweg_error* error) {
    return guarded(error, [&] {
        thalweg_voxels& own = given(voxels, "voxels");
        size_of(frame, "frame");
        own.voxels.flush(own.live->land.ground());
        hand_over(own, frame);
    });
}

thalweg_status thalweg_voxels_read_block(const thalweg_voxels* voxels, const thalweg_block* block,
                                         float* distances_m, thalweg_material* materials, size_t count,
                                         int32_t* contents, thalweg_error* error) {
    return guarded(error, [&] {
        const voxel::VoxelWorld& own = given(voxels, "voxels").voxels;
        const voxel::BlockKey key = key_of(given(block, "block"), own.settings());
        if (distances_m != nullptr || materials != nullptr) check_room(count, voxel::kBlockSamples, "count");
        std::vector<Material> found(materials == nullptr ? 0 : voxel::kBlockSamples);
        const std::span distances(distances_m, distances_m == nullptr ? 0 : voxel::kBlockSamples);
        const voxel::Contents inside = own.read_block(key, distances, found);
        if (materials != nullptr) std::memcpy(materials, found.data(), found.size());
        if (contents != nullptr) *contents = static_cast<std::int32_t>(inside);
    });
}
