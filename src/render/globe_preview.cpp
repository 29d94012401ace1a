#include "render/globe_preview.hpp"

#include "core/parallel.hpp"
#include "core/vec2.hpp"
#include "globe/sphere_noise.hpp"
#include "render/shading.hpp"

namespace thalweg {
namespace {

/// The year's mean over a sea that stays frozen.
constexpr float kPackIceC = -11;
constexpr Colour kSnow = rgb(0xf3f6fa);
constexpr Colour kRiver = rgb(0x2b628f);
constexpr Colour kSpace = rgb(0x070b14);
constexpr Colour kAir = rgb(0x8fc0f0);

/// The sines and cosines of a map's longitudes.
std::vector<Vec3> equator(int columns) {
    std::vector<Vec3> directions(columns);
    for (int x = 0; x < columns; ++x) directions[x] = Vec3::towards(0, column_longitude_deg(x, columns));
    return directions;
}

/// Noise of two or three pixels and more, on land and where the sea may freeze.
Grid<float> grain_of(const Context& ctx, const Atlas& atlas, Seed seed) {
    const Frame frame = atlas.frame();
    const double pixel_km = frame.cell_m / 1000 * kEarthRadiusKm / atlas.radius_km;
    const SphereNoise noise(seed, {14 * pixel_km, 1.7 * pixel_km, 0.7, true});
    const std::vector<Vec3> round = equator(frame.width);
    const auto shows = [&](int x, int y) {
        return atlas.elevation_m(x, y) > 0 ||
               (atlas.climate && std::abs(atlas.climate_maps.temperature_c(x, y) - kPackIceC) < 5);
    };
    Grid<float> grain(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        const Vec3 ring = Vec3::towards(row_latitude_deg(y, frame.height), 0);
        std::vector<Vec3> points;
        for (int x = 0; x < frame.width; ++x) {
            if (shows(x, y)) points.push_back({round[x].x * ring.x, round[x].y * ring.x, ring.z});
        }
        std::vector<float> values(points.size());
        noise.at(ctx.simd, points, values.data());
        for (int x = 0, next = 0; x < frame.width; ++x) {
            if (shows(x, y)) grain(x, y) = values[next++];
        }
    });
    return grain;
}

/// The ground's colour from its warmth and from its rain against what that warmth evaporates, as on
/// Whittaker's diagram but without steps.
class GroundColours {
public:
    Colour operator()(float temperature_c, float rain_mm_yr, float height_m) const {
        const float wetness = std::sqrt(rain_mm_yr / (2 * std::max(220.0F, 430 + 46 * temperature_c)));
        const Colour mild =
            blend(cool_(wetness), hot_(wetness), math::smoothstep(8.0F, 24.0F, temperature_c));
        const Colour grown = blend(boreal_(wetness), mild, math::smoothstep(-1.0F, 8.0F, temperature_c));
        const Colour ground = blend(rgb(0x938b73), grown, math::smoothstep(-11.0F, -3.0F, temperature_c));
        return blend(ground, rgb(0x8f8272), 0.7F * math::smoothstep(1800.0F, 4500.0F, height_m));
    }

private:
    ColourTable hot_{{{0.10, rgb(0xe6cb96)},
                      {0.24, rgb(0xd4af76)},
                      {0.37, rgb(0xb09c5e)},
                      {0.50, rgb(0x81904a)},
                      {0.63, rgb(0x477736)},
                      {0.82, rgb(0x27602e)}}};
    ColourTable cool_{{{0.12, rgb(0xcfbd97)},
                       {0.30, rgb(0xbaa878)},
                       {0.44, rgb(0x99a060)},
                       {0.58, rgb(0x64894a)},
                       {0.82, rgb(0x3a6c3c)}}};
    ColourTable boreal_{
        {{0.18, rgb(0xb3a688)}, {0.40, rgb(0x8c9166)}, {0.60, rgb(0x4f714a)}, {0.90, rgb(0x375c41)}}};
};

/// A line whose ends may lie beyond the seam, kept as the greatest cover of each pixel.
void stroke(Vec2 from, Vec2 to, float strength, Grid<float>& cover) {
    const Frame frame{cover.width(), cover.height(), 1.0, true};
    const Vec2 along = to - from;
    for (int y = static_cast<int>(std::min(from.y, to.y)) - 1; y <= std::max(from.y, to.y) + 1; ++y) {
        if (y != frame.row(y)) continue;
        for (int x = static_cast<int>(std::min(from.x, to.x)) - 1; x <= std::max(from.x, to.x) + 1; ++x) {
            const Vec2 offset = Vec2{1.0 * x, 1.0 * y} - from;
            const double share = std::clamp(offset.dot(along) / std::max(along.dot(along), 1e-9), 0.0, 1.0);
            float& pixel = cover(frame.column(x), y);
            pixel = std::max(pixel, strength * static_cast<float>(1 - (offset - along * share).length()));
        }
    }
}

/// How much of each pixel the great rivers cover. Deserts have few.
Grid<float> river_cover(const Atlas& atlas) {
    const Globe& globe = *atlas.globe;
    const Frame frame = atlas.frame();
    const auto least_km2 = static_cast<float>(
        std::max(9e4 * math::square(atlas.radius_km / kEarthRadiusKm), 8 * globe.region_km2()));
    const auto pixel_of = [&](int region, double near_x) {
        const SphereMesh::Place place = globe.mesh.place(region);
        const double x = place.east * frame.width - 0.5;
        return Vec2{x - frame.width * std::round((x - near_x) / frame.width),
                    place.colatitude * frame.height - 0.5};
    };
    Grid<float> cover(frame);
    for (int region = 0; region < globe.mesh.size(); ++region) {
        if (globe.drainage_km2[region] < least_km2 || std::abs(globe.mesh.centre(region).z) > 0.98F) continue;
        const Vec2 a = pixel_of(region, 0.5 * frame.width);
        const Vec2 b = pixel_of(globe.receiver[region], a.x);
        const Vec2 c = pixel_of(globe.receiver[globe.receiver[region]], b.x);
        const float rain_mm_yr = atlas.climate
                                     ? atlas.climate_maps.rain_mm_yr(frame.column(static_cast<int>(a.x)),
                                                                     frame.row(static_cast<int>(a.y)))
                                     : 800.0F;
        const float flow = globe.drainage_km2[region] / least_km2 * std::min(rain_mm_yr / 800, 1.3F);
        const float strength = std::min(0.3F * (std::sqrt(flow) - 0.8F), 0.9F);
        if (strength <= 0) continue;
        // A parabola from the middle of one reach to the middle of the next hides the regions' corners.
        Vec2 last = (a + b) * 0.5;
        for (const double t : {0.33, 0.67, 1.0}) {
            const Vec2 next =
                (a + b) * (0.5 * math::square(1 - t)) + b * (2 * t * (1 - t)) + (b + c) * (0.5 * t * t);
            stroke(last, next, strength, cover);
            last = next;
        }
    }
    return cover;
}

/// The share of a pixel that lies above the sea, from the slope across it.
float land_cover(const Frame& frame, const Grid<float>& height_m, int x, int y) {
    const float own = height_m(x, y);
    float cover = own > 0 ? 1.0F : 0.0F;
    for (const float other : {height_m(frame.column(x - 1), y), height_m(frame.column(x + 1), y),
                              height_m(x, frame.row(y - 1)), height_m(x, frame.row(y + 1))}) {
        if ((other > 0) != (own > 0))
            cover += (own > 0 ? -0.5F : 0.5F) * std::max(0.55F - own / (own - other), 0.1F);
    }
    return saturate(cover);
}

Colour sample_map(const Canvas& map, SphereMesh::Place place) {
    const Frame frame{map.width(), map.height(), 1.0, true};
    const float column = place.east * static_cast<float>(frame.width) + 0.5F;
    const float row = place.colatitude * static_cast<float>(frame.height) + 0.5F;
    const int x = static_cast<int>(column);
    const int y = static_cast<int>(row);
    const auto along = [&](int at_y) {
        return blend(map(frame.column(x - 1), at_y), map(frame.column(x), at_y),
                     column - static_cast<float>(x));
    };
    return blend(along(frame.row(y - 1)), along(frame.row(y)), row - static_cast<float>(y));
}

/// Where the land's weight lies, kept off the poles.
Vec3 centre_of_land(const Grid<float>& elevation_m) {
    const int step = std::max(1, elevation_m.width() / 180);
    const std::vector<Vec3> round = equator(elevation_m.width());
    Vec3 sum;
    for (int y = step / 2; y < elevation_m.height(); y += step) {
        const Vec3 ring = Vec3::towards(row_latitude_deg(y, elevation_m.height()), 0);
        for (int x = 0; x < elevation_m.width(); x += step) {
            if (elevation_m(x, y) > 0)
                sum = sum + Vec3{round[x].x * ring.x, round[x].y * ring.x, ring.z} * ring.x;
        }
    }
    return Vec3::towards(std::clamp(sum.latitude_deg(), -25.0, 25.0), sum.longitude_deg());
}

}  // namespace

Grid<float> shade_planet(const Context& ctx, const Grid<float>& elevation_m, double radius_km) {
    const Frame frame{elevation_m.width(), elevation_m.height(),
                      2e3 * math::kPi * radius_km / elevation_m.width(), true};
    // Slopes flatten as pixels widen, about as the root of their width.
    const double rise = 0.17 * std::sqrt(frame.cell_m) / frame.cell_m;
    Grid<float> shade(frame);
    parallel_rows(ctx, frame.height, [&](int y) {
        const auto east_rise = static_cast<float>(rise / std::max(row_width(y, frame.height), 0.12));
        const float* own = elevation_m.row(y);
        const float* north = elevation_m.row(frame.row(y - 1));
        const float* south = elevation_m.row(frame.row(y + 1));
        for (int x = 0; x < frame.width; ++x) {
            // Land is not lit by the drop to the sea floor beside it.
            const float floor_m = own[x] > 0 ? 0.0F : -1e5F;
            const auto at = [floor_m](float height_m) { return std::max(height_m, floor_m); };
            const float lit = east_rise * (at(own[frame.column(x + 1)]) - at(own[frame.column(x - 1)])) +
                              static_cast<float>(rise) * (at(south[x]) - at(north[x]));
            shade(x, y) = lit / (1 + std::abs(lit));
        }
    });
    return shade;
}

Canvas draw_planet(const Context& ctx, const Atlas& atlas, Seed seed) {
    const Frame frame = atlas.frame();
    const Grid<float>& height_m = atlas.elevation_m;
    const Grid<float> grain = grain_of(ctx, atlas, seed);
    // No more than the regions leave out, and none on a given relief.
    const double region_px = atlas.globe ? atlas.globe->mesh.spacing() * frame.width / (2 * math::kPi) : 0;
    const auto roughness = static_cast<float>(0.055 * std::min(region_px / 2, 1.0));
    const Grid<float> rough_m = make_grid(ctx, frame, [&](int x, int y) {
        return height_m(x, y) + roughness * grain(x, y) * std::clamp(height_m(x, y), 0.0F, 3000.0F);
    });
    const Grid<float> shade = shade_planet(ctx, rough_m, atlas.radius_km);
    const Grid<float> rivers = atlas.globe ? river_cover(atlas) : Grid<float>(frame);

    const GroundColours ground;
    const ColourTable tints(Palette().ramp);
    const ColourTable depths({{0.00, rgb(0x5aa7bd)},
                              {0.12, rgb(0x3f8ab0)},
                              {0.35, rgb(0x2d6b9e)},
                              {0.54, rgb(0x265d94)},
                              {0.76, rgb(0x16396b)},
                              {1.00, rgb(0x0b1f47)}});
    const ClimateMaps& maps = atlas.climate_maps;
    return make_grid(ctx, frame, [&](int x, int y) {
        const float own_m = height_m(x, y);
        const float cover = land_cover(frame, height_m, x, y);
        const float temperature_c = atlas.climate ? maps.temperature_c(x, y) : 20.0F;
        Colour sea;
        if (cover < 1) {
            sea = illuminate(depths(std::sqrt(std::max(-own_m, 0.0F) / 9000)),
                             (shade(x, y) > 0 ? 0.22F : 0.5F) * shade(x, y));
            const float frost_c = kPackIceC - temperature_c + 0.35F * grain(x, y);
            sea = blend(sea, rgb(0xe2ecf3),
                        0.16F * math::smoothstep(-3.0F, 0.0F, frost_c) +
                            0.62F * math::smoothstep(-0.15F, 0.15F, frost_c) +
                            0.2F * math::smoothstep(0.0F, 3.0F, frost_c));
            if (cover <= 0) return sea;
        }
        Colour land = tints(std::max(own_m, 0.0F) / 5000);
        if (atlas.climate) {
            // The grain breaks up the edges of forest and snow, as crests and valleys do.
            const float crest_c = temperature_c - 0.013F * (rough_m(x, y) - own_m);
            land = blend(ground(crest_c, maps.rain_mm_yr(x, y), own_m), kRiver, rivers(x, y));
            const bool ice = maps.biome(x, y) == static_cast<std::uint8_t>(Biome::ice);
            const float snow =
                std::max(math::smoothstep(-10.0F, -16.0F, crest_c),
                         math::smoothstep(-3.0F, -9.0F, crest_c) * math::smoothstep(1500.0F, 3500.0F, own_m) *
                             math::smoothstep(100.0F, 600.0F, maps.rain_mm_yr(x, y)));
            land = blend(land, kSnow, ice ? 0.5F + 0.5F * snow : 0.9F * snow);
        } else {
            land = blend(land, kRiver, rivers(x, y));
        }
        return blend(sea, illuminate(land, (shade(x, y) > 0 ? 0.55F : 0.85F) * shade(x, y)), cover);
    });
}

Canvas draw_hemispheres(const Context& ctx, const Canvas& map, const Grid<float>& elevation_m) {
    const int side = std::clamp(map.width() * 4 / 9, 240, 1600);
    const float radius = 0.45F * static_cast<float>(side);
    const Vec3 front = centre_of_land(elevation_m);
    const Vec3 east = Vec3{0, 0, 1}.cross(front).unit();
    const Vec3 north = front.cross(east);
    const Vec3 sun = Vec3{-0.42F, 0.36F, 0.83F}.unit();
    return make_grid(ctx, {2 * side, side}, [&](int x, int y) {
        const float facing = x < side ? 1.0F : -1.0F;
        const float right = (static_cast<float>(x % side) - 0.5F * static_cast<float>(side - 1)) / radius;
        const float up = (0.5F * static_cast<float>(side - 1) - static_cast<float>(y)) / radius;
        const float out = math::hypot(right, up);
        const float day = saturate(0.6F + 0.7F * (right * sun.x + up * sun.y));
        const Colour sky =
            blend(kSpace, kAir, 0.6F * day * math::square(math::square(saturate((1.06F - out) / 0.06F))));
        const float cover = saturate((1 - out) * radius + 0.5F);
        if (cover <= 0) return sky;
        const float near = std::sqrt(std::max(1 - out * out, 0.0F));
        const Colour ground =
            sample_map(map, SphereMesh::Place::of((front * near + east * right) * facing + north * up));
        const Colour hazy = blend(ground, kAir, 0.5F * math::square(math::square(1 - near)));
        const float light = std::sqrt(saturate(0.2F + 0.95F * Vec3{right, up, near}.dot(sun)));
        return blend(sky, blend(kSpace, hazy, 0.12F + 0.88F * light), cover);
    });
}

}  // namespace thalweg
