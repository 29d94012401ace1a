// The calls of thalweg.h.
#include <fmt/core.h>
#include <thalweg/thalweg.h>

#include <algorithm>
#include <cmath>
#include <new>

#include "runtime/api_columns.hpp"
#include "runtime/api_places.hpp"

namespace thalweg {
namespace {

static_assert(THALWEG_CHUNK_SIDE == kChunkSide && THALWEG_SKIRTED_SIDE == Chunk::kSkirtedSide);
static_assert(THALWEG_NO_WATER == kNoWater);
static_assert(THALWEG_FAMILY_MEANDERING_RIVER == kFamilies - 1 && THALWEG_MATERIAL_GRANITE == kMaterials - 1,
              "thalweg.h must name every family and material");
static_assert(THALWEG_SIMD_NEON == static_cast<int>(Simd::neon) + 1);
static_assert(sizeof(thalweg_column) == 20);

void check_chunk(const thalweg_world* world, int x, int y) {
    const FineGround& ground = given(world, "world");
    const bool across =
        ground.wraps() ? std::abs(1.0 * x * kChunkSide) <= kMostM : x >= 0 && x < ground.chunks_across();
    if (across && y >= 0 && y < ground.chunks_down()) return;
    refuse(THALWEG_OUTSIDE_WORLD,
           "chunk ({}, {}) is outside the world, whose chunks run from (0, 0) to ({}, {}).", x, y,
           ground.chunks_across() - 1, ground.chunks_down() - 1);
}

void check_samples(const FineGround& world, const thalweg_window& window) {
    if (window.lod < 0 || window.lod > OpenWorld::kMostLod)
        refuse(THALWEG_BAD_ARGUMENT, "window.lod is {}. Choose from 0 to {}.", window.lod,
               +OpenWorld::kMostLod);
    if (window.width < 1 || window.height < 1) {
        refuse(THALWEG_BAD_ARGUMENT, "the window is {} x {} samples. Each side must be 1 or more.",
               window.width, window.height);
    }
    if (window.stride != 0 && window.stride < static_cast<std::size_t>(window.width))
        refuse(THALWEG_BAD_ARGUMENT, "window.stride is {}, which is less than its width.", window.stride);
    const double step_m = 1 << window.lod;
    const auto touches = [&](double first, double count, double extent_m, bool wraps) {
        if (first < -kMostM || first + count > kMostM) return false;
        return wraps || (first * step_m <= extent_m && first + count > 0);
    };
    if (touches(window.x, window.width, world.width_m(), world.wraps()) &&
        touches(window.y, window.height, world.height_m(), false)) {
        return;
    }
    refuse(THALWEG_OUTSIDE_WORLD,
           "the window from sample ({}, {}) is outside the world, whose samples at this lod end at ({}, {}).",
           window.x, window.y, std::floor(world.width_m() / step_m), std::floor(world.height_m() / step_m));
}

std::size_t cache_size(std::uint64_t asked) {
    return asked == 0 ? OpenWorld::kUsualCacheBytes
                      : static_cast<std::size_t>(std::min<std::uint64_t>(asked, SIZE_MAX));
}

std::uint32_t packed(Colour colour) {
    return std::uint32_t{colour.r} << 16U | std::uint32_t{colour.g} << 8U | colour.b;
}

VoxelColumn from_c(const thalweg_column& column) {
    for (const float length_m : {column.height_m, column.water_m, column.soil_m, column.bed_lift_m})
        finite(length_m, "a member of column");
    if (column.cover >= kMaterials || column.soil >= kMaterials)
        refuse(THALWEG_BAD_ARGUMENT, "column has no such cover or soil as {} and {}.", +column.cover,
               +column.soil);
    return {column.height_m,
            column.water_m,
            static_cast<Family>(column.family),
            static_cast<Material>(column.cover),
            static_cast<Material>(column.soil),
            column.soil_m,
            column.bed_lift_m};
}

thalweg_material material_in(const FineGround& world, const VoxelColumn& column, double z_m) {
    const auto height_m = static_cast<float>(std::clamp(z_m, -kMostM, kMostM));
    return static_cast<thalweg_material>(material_at(world.settings(), column, height_m));
}

Triple unit_direction(const thalweg_ray& ray) {
    double longest = 0;
    for (const double part : ray.direction)
        longest = std::max(longest, std::abs(finite(part, "ray.direction")));
    if (longest == 0) refuse(THALWEG_BAD_ARGUMENT, "ray.direction is (0, 0, 0). Give it a length.");
    // Scaled first, so that no square overflows.
    const Triple way{ray.direction[0] / longest, ray.direction[1] / longest, ray.direction[2] / longest};
    const double length = std::sqrt(way[0] * way[0] + way[1] * way[1] + way[2] * way[2]);
    return {way[0] / length, way[1] / length, way[2] / length};
}

thalweg_hit cast(const thalweg_world* world, const thalweg_ray& ray) {
    const Vec2 start = place_in(world, ray.origin_m[0], ray.origin_m[1]);
    const Triple direction = check_ray(world, ray);
    const double most_m = ray.max_distance_m;
    const std::optional<double> distance_m =
        world->cast_ray({start.x, start.y, ray.origin_m[2]}, direction, most_m == 0 ? 4 * kMostM : most_m,
                        not_negative(ray.extra_margin_m, "ray.extra_margin_m"));
    thalweg_hit hit{};
    if (!distance_m) return hit;
    hit.found = 1;
    hit.distance_m = *distance_m;
    for (int axis = 0; axis < 3; ++axis)
        hit.position_m[axis] = ray.origin_m[axis] + *distance_m * direction[axis];
    const Vec2 end = world->held_in({hit.position_m[0], hit.position_m[1]});
    std::ranges::copy(world->normal(end.x, end.y), hit.normal);
    hit.column = to_c(world->nearest_column(end.x, end.y));
    return hit;
}

thalweg_region region_at(const ChunkWorld& world, const Vec2& at) {
    const Frame& regions = world.regions;
    const auto nearest = [&](double at_m) { return static_cast<int>(std::lround(at_m / regions.cell_m)); };
    const RegionProfile& profile = world.profiles.at(
        static_cast<std::size_t>(regions.row(nearest(at.y))) * regions.width + regions.column(nearest(at.x)));
    const auto share = [](std::uint8_t value) { return static_cast<float>(value) / 255; };
    return {.river = static_cast<thalweg_family>(profile.river),
            .coast = static_cast<thalweg_family>(profile.coast),
            .flat = static_cast<thalweg_family>(profile.flat),
            .steep = static_cast<thalweg_family>(profile.steep),
            .basin_deg = static_cast<float>((profile.basin + 64) % 256) * (360.0F / 256),
            .relief_m = 8 * static_cast<float>(profile.relief),
            .slope = static_cast<float>(profile.slope) / 100,
            .hardness = share(profile.hardness),
            .wetness = share(profile.wetness),
            .aridity = share(profile.aridity),
            .glaciation = share(profile.glaciation),
            .land_share = share(profile.land)};
}

thalweg_facts facts_of(const FineGround& world) {
    const WorldFacts& facts = world.world().facts();
    const ChunkSettings& settings = facts.settings;
    const std::optional<SpawnPad>& pad = settings.spawn_pad;
    return {.wraps = world.wraps() ? 1 : 0,
            .seed = settings.seed,
            .identity = facts.identity,
            .width_m = world.width_m(),
            .height_m = world.height_m(),
            .chunks_across = world.chunks_across(),
            .chunks_down = world.chunks_down(),
            .cell_m = settings.base.cell_m,
            .lowest_m = settings.elevation_m.lo,
            .highest_m = settings.elevation_m.hi,
            .sea_level_m = settings.sea_level_m,
            .spawn_x_m = pad ? pad->x_m : 0,
            .spawn_y_m = pad ? pad->y_m : 0,
            .spawn_radius_m = pad ? pad->radius_m : 0,
            .easting_m = facts.easting_m,
            .northing_m = facts.northing_m,
            .epsg = facts.epsg,
            .wkt = facts.wkt.c_str()};
}

}  // namespace

Vec2 place_in(const thalweg_world* world, double x_m, double y_m) {
    const FineGround& ground = given(world, "world");
    const bool across = ground.wraps() ? std::abs(finite(x_m, "x")) <= kMostM
                                       : finite(x_m, "x") >= 0 && x_m <= ground.width_m();
    if (finite(y_m, "y") < 0 || y_m > ground.height_m() || !across) {
        refuse(THALWEG_OUTSIDE_WORLD, "({}, {}) is outside the world, which runs from (0, 0) to ({}, {}) m.",
               x_m, y_m, ground.width_m(), ground.height_m());
    }
    return ground.held_in({x_m, y_m});
}

thalweg_column to_c(const VoxelColumn& column) {
    return {column.height_m,
            column.water_m,
            column.soil_m,
            column.bed_lift_m,
            static_cast<thalweg_family>(column.family),
            static_cast<thalweg_material>(column.cover),
            static_cast<thalweg_material>(column.soil),
            0};
}

std::size_t check_window(const FineGround& world, const thalweg_window& window, std::size_t count) {
    check_samples(world, window);
    const std::uint64_t stride = window.stride == 0 ? window.width : window.stride;
    const std::uint64_t later_rows = window.height - 1;
    const bool overflows = later_rows > (UINT64_MAX - window.width) / stride;
    if (overflows) refuse(THALWEG_SHORT_BUFFER, "window.stride is {}, which no buffer holds.", stride);
    check_room(count, later_rows * stride + window.width, "count");
    return static_cast<std::size_t>(stride);
}

Triple check_ray(const thalweg_world* world, const thalweg_ray& ray) {
    place_in(world, ray.origin_m[0], ray.origin_m[1]);
    if (std::abs(finite(ray.origin_m[2], "the ray's height")) > kMostM)
        refuse(THALWEG_OUTSIDE_WORLD, "the ray starts at a height of {} m. Start it nearer.",
               ray.origin_m[2]);
    const Triple direction = unit_direction(ray);
    not_negative(ray.max_distance_m, "ray.max_distance_m");
    return direction;
}

}  // namespace thalweg

using namespace thalweg;  // NOLINT(google-build-using-namespace)

const char* thalweg_version() {
    return THALWEG_VERSION;
}

const char* thalweg_status_text(thalweg_status status) {
    static constexpr std::array kTexts{"done",
                                       "an argument is wrong",
                                       "a buffer is too short",
                                       "the place is outside the world",
                                       "the world is missing or unfinished",
                                       "the world is damaged",
                                       "the world is from a newer release",
                                       "not supported",
                                       "out of memory",
                                       "the call failed",
                                       "the save is missing",
                                       "the save is damaged",
                                       "the save is from a newer release",
                                       "the save is of something else",
                                       "there is no value"};
    return status >= 0 && status < std::ssize(kTexts) ? kTexts[status] : "no such status";
}

const char* thalweg_family_name(thalweg_family family) {
    return family < kFamilies ? name_of(static_cast<Family>(family)).data() : nullptr;
}

const char* thalweg_material_name(thalweg_material material) {
    return material < kMaterials ? name_of(static_cast<Material>(material)).data() : nullptr;
}

uint32_t thalweg_family_colour(thalweg_family family) {
    return family < kFamilies ? packed(colour_of(static_cast<Family>(family))) : 0;
}

uint32_t thalweg_material_colour(thalweg_material material) {
    return material < kMaterials ? packed(colour_of(static_cast<Material>(material))) : 0;
}

thalweg_status thalweg_world_open(const char* folder, const thalweg_world_desc* desc, thalweg_world** world,
                                  thalweg_error* error) {
    return guarded(error, [&] {
        given(world, "world") = nullptr;
        const std::filesystem::path name = path_named(folder, "folder");
        const thalweg_world_desc asked = desc == nullptr ? thalweg_world_desc{} : read_struct(desc, "desc");
        *world = new thalweg_world(name, cache_size(asked.cache_bytes), choose_simd(asked.simd));
    });
}

void thalweg_world_close(thalweg_world* world) {
    delete world;
}

thalweg_status thalweg_world_facts(const thalweg_world* world, thalweg_facts* facts, thalweg_error* error) {
    return guarded(error, [&] { write_struct(facts_of(given(world, "world")), facts, "facts"); });
}

thalweg_status thalweg_world_read_chunk(const thalweg_world* world, int32_t x, int32_t y,
                                        const thalweg_chunk_buffers* buffers, thalweg_error* error) {
    return guarded(error, [&] {
        check_chunk(world, x, y);
        const thalweg_chunk_buffers out = read_struct(buffers, "buffers");
        const bool wants_columns = out.height_m || out.water_m || out.family || out.material || out.columns;
        if (!wants_columns && !out.skirted_m) refuse(THALWEG_BAD_ARGUMENT, "all of the buffers are null.");
        if (wants_columns) check_room(out.count, THALWEG_CHUNK_COLUMNS, "buffers.count");
        if (out.skirted_m) check_room(out.skirted_count, THALWEG_SKIRTED_COLUMNS, "buffers.skirted_count");
        const auto workspace = world->borrow();
        world->world().chunk(x, y, workspace->scratch, workspace->chunk);
        copy_chunk(world->simd(), workspace->chunk, out);
    });
}

thalweg_status thalweg_world_column_materials(const thalweg_world* world, const thalweg_column* column,
                                              double bottom_m, double step_m, thalweg_material* materials,
                                              size_t count, thalweg_error* error) {
    return guarded(error, [&] {
        const FineGround& ground = given(world, "world");
        const VoxelColumn layers = from_c(given(column, "column"));
        finite(bottom_m, "bottom_m");
        finite(step_m, "step_m");
        given(materials, "materials");
        for (std::size_t k = 0; k < count; ++k)
            materials[k] = material_in(ground, layers, bottom_m + static_cast<double>(k) * step_m);
    });
}

thalweg_status thalweg_world_read_heights(const thalweg_world* world, const thalweg_window* window,
                                          float* heights_m, size_t count, thalweg_error* error) {
    return guarded(error, [&] {
        const thalweg_window asked = read_struct(window, "window");
        const std::size_t stride = check_window(given(world, "world"), asked, count);
        given(heights_m, "heights_m");
        world->world().read_heights({asked.x, asked.y, asked.width, asked.height}, asked.lod,
                                    world->borrow()->scratch, heights_m, stride);
    });
}

thalweg_status thalweg_world_height(const thalweg_world* world, double x_m, double y_m, float* height_m,
                                    thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        given(height_m, "height_m") = world->height_m(at.x, at.y);
    });
}

thalweg_status thalweg_world_normal(const thalweg_world* world, double x_m, double y_m, float normal[3],
                                    thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        std::ranges::copy(world->normal(at.x, at.y), &given(normal, "normal"));
    });
}

thalweg_status thalweg_world_column(const thalweg_world* world, double x_m, double y_m,
                                    thalweg_column* column, thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        given(column, "column") = to_c(world->nearest_column(at.x, at.y));
    });
}

thalweg_status thalweg_world_water(const thalweg_world* world, double x_m, double y_m, float* water_m,
                                   thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        given(water_m, "water_m") = world->nearest_column(at.x, at.y).water_m;
    });
}

thalweg_status thalweg_world_material(const thalweg_world* world, double x_m, double y_m, double z_m,
                                      thalweg_material* material, thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        given(material, "material") =
            material_in(*world, world->nearest_column(at.x, at.y), finite(z_m, "z"));
    });
}

thalweg_status thalweg_world_cast_ray(const thalweg_world* world, const thalweg_ray* ray, thalweg_hit* hit,
                                      thalweg_error* error) {
    return guarded(error, [&] { write_struct(cast(world, read_struct(ray, "ray")), hit, "hit"); });
}

thalweg_status thalweg_world_region(const thalweg_world* world, double x_m, double y_m,
                                    thalweg_region* region, thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        write_struct(region_at(world->world().chunk_world(), at), region, "region");
    });
}

thalweg_status thalweg_world_coarse_height(const thalweg_world* world, double x_m, double y_m,
                                           float* height_m, thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        given(height_m, "height_m") = world->world().coarse_height_m(at.x, at.y);
    });
}

thalweg_status thalweg_world_prefetch(const thalweg_world* world, double x_m, double y_m, double radius_m,
                                      int32_t* whole, thalweg_error* error) {
    return guarded(error, [&] {
        const Vec2 at = place_in(world, x_m, y_m);
        const double across_m = std::min(not_negative(radius_m, "radius_m"), world->width_m());
        const double west_m = world->wraps() ? at.x - across_m : std::max(at.x - across_m, 0.0);
        const double east_m = std::min(at.x + across_m, (world->wraps() ? west_m : 0) + world->width_m());
        const double north_m = std::max(at.y - radius_m, 0.0);
        const double south_m = std::min(at.y + radius_m, world->height_m());
        const bool fits = world->world().prefetch({west_m, north_m, east_m - west_m, south_m - north_m});
        if (whole != nullptr) *whole = fits ? 1 : 0;
    });
}

thalweg_status thalweg_world_chunk_ready(const thalweg_world* world, int32_t x, int32_t y, int32_t* ready,
                                         thalweg_error* error) {
    return guarded(error, [&] {
        check_chunk(world, x, y);
        given(ready, "ready") = world->world().ready(x, y) ? 1 : 0;
    });
}

thalweg_status thalweg_world_cache_use(const thalweg_world* world, thalweg_cache_use* use,
                                       thalweg_error* error) {
    return guarded(error, [&] {
        const CacheUse now = given(world, "world").cache_use();
        write_struct({.budget_bytes = now.budget_bytes,
                      .used_bytes = now.used_bytes,
                      .tiles_read = now.tiles_read,
                      .tiles_made = now.tiles_made,
                      .chunks_made = world->chunks_made()},
                     use, "use");
    });
}

thalweg_status thalweg_world_set_cache(thalweg_world* world, uint64_t cache_bytes, thalweg_error* error) {
    return guarded(error, [&] { given(world, "world").set_cache_budget(cache_size(cache_bytes)); });
}
