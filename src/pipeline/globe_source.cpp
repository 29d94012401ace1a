#include "pipeline/globe_source.hpp"

#include <fmt/core.h>

#include "atlas/atlas.hpp"
#include "core/error.hpp"
#include "core/resample.hpp"
#include "pipeline/costs.hpp"
#include "pipeline/memory.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

/// A world with less land than this share is open sea.
constexpr double kLeastLand = 0.01;

void choose_place(const Context& ctx, const Globe& globe, SourceParams& source, RunLog& log) {
    const std::vector<GlobePlace> places = find_places(ctx, globe);
    const GlobePlace place = places.empty() ? GlobePlace{"Sea"} : places.front();
    source.latitude_deg = place.latitude_deg;
    source.longitude_deg = place.longitude_deg;
    log.note(
        {fmt::format("No place was named, so this is the {} at {}. Choose another with --at LAT LON; "
                     "`thalweg globe` lists some.",
                     lower_case(place.name), coordinates_text(place.latitude_deg, place.longitude_deg))});
}

void refuse_open_sea(const Context& ctx, const Globe& globe, const Surroundings& round, const Frame& world,
                     double latitude_deg, double longitude_deg) {
    const Grid<float> height_m = resample(ctx, round.frame, round.height_m,
                                          world.with_cell(world.extent_x_m() / 200), Interpolation::linear);
    const auto land = std::ranges::count_if(height_m, [](float value) { return value > 0; });
    if (static_cast<double>(land) >= kLeastLand * static_cast<double>(height_m.size())) return;

    const Vec3 at = Vec3::towards(latitude_deg, longitude_deg);
    std::string cure = "This globe has no land: raise globe.land_share.";
    if (const std::optional<GlobePlace> shore = nearest_shore(globe, at)) {
        const Vec3 there = Vec3::towards(shore->latitude_deg, shore->longitude_deg);
        const double distance_km = globe.radius_km * math::atan2(at.cross(there).length(), at.dot(there));
        cure = distance_km < world.extent_x_m() / 4000
                   ? "Its island is too small for so wide a world: lower the extent."
                   : fmt::format(
                         "The nearest land is {:.0f} km away: try --at {} {}. `thalweg globe` maps the "
                         "planet and lists good places.",
                         distance_km, shore->latitude_deg, shore->longitude_deg);
    }
    throw InputError(fmt::format("the {:.4g} km round {} are open sea, {:.0f} m deep. {}",
                                 world.extent_x_m() / 1000, coordinates_text(latitude_deg, longitude_deg),
                                 std::max(-globe.mesh.sample(globe.elevation_m, at), 0.0F), cure));
}

/// The place's climate, and the layers that go with it, stand in for every key that was not given.
void adopt_climate(LocalClimate climate, Manifest& manifest) {
    Manifest given = manifest;
    if (given.places.contains("climate.latitude_deg")) climate.latitude_deg = given.climate.latitude_deg;
    for (const auto key :
         {&LocalClimate::wind_from_deg, &LocalClimate::rain_mm_yr, &LocalClimate::temperature_c}) {
        if (given.climate.*key) climate.*key = given.climate.*key;
    }
    set_climate(manifest, climate);
    for (const auto& layer : given.layers) manifest.layers.try_emplace(layer.first);
    const std::vector<Param> settled = declare(manifest);
    for (const Param& param : declare(given)) {
        if (!param.key.starts_with("layers.") || !given.places.contains(param.key)) continue;
        const ParamTarget& target = std::ranges::find(settled, param.key, &Param::key)->target;
        std::visit([&](auto* value) { *std::get<decltype(value)>(target) = *value; }, param.target);
    }
}

}  // namespace

void check_globe_memory(int regions, double pixels, double other_bytes) {
    const MemoryLimit limit = memory_limit();
    const double fixed_bytes = cost::kFixedGlobeBytes + other_bytes;
    const double mesh_bytes = cost::kBytesPerRegion * regions;
    const double map_bytes = cost::kBytesPerGlobePixel * pixels;
    const double spare_bytes = limit.bytes - fixed_bytes;
    if (mesh_bytes + map_bytes <= spare_bytes) return;

    const double fitting_regions =
        std::floor((spare_bytes - map_bytes) / cost::kBytesPerRegion / 1000) * 1000;
    const double fitting_width =
        2 * std::floor(std::sqrt(std::max(spare_bytes - mesh_bytes, 0.0) / cost::kBytesPerGlobePixel / 2));
    std::string cure = "Allow more memory.";
    if (fitting_regions >= 2000 && (mesh_bytes > map_bytes || fitting_width < kLeastMapWidth)) {
        cure = fmt::format("A globe.regions of {:.0f} fits, and is the same planet.", fitting_regions);
    } else if (fitting_width >= kLeastMapWidth) {
        cure = fmt::format("--size {:.0f} fits.", fitting_width);
    } else if (spare_bytes > 0) {
        cure = "Lower both --regions and --size, or allow more memory.";
    }
    throw RunError(fmt::format("too little memory: this globe needs about {}, and {} allows {}. {}",
                               bytes_text(fixed_bytes + mesh_bytes + map_bytes), limit.set_by,
                               bytes_text(limit.bytes), cure));
}

Surroundings visit_globe(const Context& ctx, Manifest& manifest, const Frame& frame, RunLog& log) {
    check_globe_memory(manifest.globe.surface.regions, 0);
    log.begin("globe");
    const Globe globe = make_globe(ctx, Seed(manifest.seed), manifest.globe.surface);
    SourceParams& source = manifest.source;
    if (!source.latitude_deg) choose_place(ctx, globe, source, log);
    const double latitude_deg = source.latitude_deg.value_or(0);
    const double longitude_deg = source.longitude_deg.value_or(0);
    Surroundings round =
        surroundings_of(ctx, globe, latitude_deg, wrapped_longitude_deg(longitude_deg), frame);
    refuse_open_sea(ctx, globe, round, frame, latitude_deg, longitude_deg);
    if (manifest.globe.has_climate) {
        adopt_climate(climate_at(climate_of(ctx, globe, manifest.globe.climate), latitude_deg,
                                 wrapped_longitude_deg(longitude_deg)),
                      manifest);
    }
    if (manifest.has_climate && std::abs(manifest.climate.latitude_deg - latitude_deg) > 1e-3) {
        log.note(
            {"The climate block is of another latitude than the place. Leave it out to take the globe's."});
    }
    return round;
}

Seed seed_of_place(const Manifest& manifest) {
    const SourceParams& source = manifest.source;
    return Seed(manifest.seed)["place"][std::llround(1e6 * source.latitude_deg.value_or(0))]
                              [std::llround(1e6 * wrapped_longitude_deg(source.longitude_deg.value_or(0)))];
}

std::string coordinates_text(double latitude_deg, double longitude_deg) {
    const double east_deg = wrapped_longitude_deg(longitude_deg);
    return fmt::format("{:.6g}° {}, {:.6g}° {}", std::abs(latitude_deg), latitude_deg < 0 ? 'S' : 'N',
                       std::abs(east_deg), east_deg < 0 ? 'W' : 'E');
}

}  // namespace thalweg
