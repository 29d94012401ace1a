#include "atlas/places.hpp"

#include "atlas/atlas.hpp"
#include "core/parallel.hpp"
#include "core/regions.hpp"
#include "core/resample.hpp"
#include "core/vec2.hpp"

namespace thalweg {
namespace {

GlobePlace place_at(const Globe& globe, std::string name, Vec3 at, double extent_km) {
    // Adding 0 turns -0 into 0.
    const auto rounded = [](double degrees) { return std::round(degrees * 1000) / 1000 + 0.0; };
    return {std::move(name), rounded(at.latitude_deg()), rounded(at.longitude_deg()),
            std::round(globe.mesh.sample(globe.elevation_m, at)) + 0.0, extent_km};
}

/// The region of land with the highest `score` above 0; -1 if there is none.
template <class Score>
int best_region(const Context& ctx, const Globe& globe, const Score& score) {
    using Best = std::pair<float, int>;
    const auto band = [&](int first, int end) {
        Best best{0.0F, -1};
        for (int region = first; region < end; ++region) {
            if (globe.elevation_m[region] <= 0) continue;
            if (const float own = score(region); own > best.first) best = {own, region};
        }
        return best;
    };
    const auto keep = [](Best& best, const Best& other) { best = other.first > best.first ? other : best; };
    return parallel_reduce(ctx, globe.mesh.size(), Best{0.0F, -1}, band, keep, 1 << 14).second;
}

/// The waterline between a point on land and one at sea.
Vec3 shore_between(const Globe& globe, Vec3 land, Vec3 sea) {
    for (int i = 0; i < 24; ++i) {
        const Vec3 middle = (land + sea).unit();
        (globe.mesh.sample(globe.elevation_m, middle) > 0 ? land : sea) = middle;
    }
    return land;
}

/// The lowest region beside `region`.
int lowest_neighbour(const Globe& globe, int region) {
    return std::ranges::min(globe.mesh.neighbours(region), {},
                            [&](int other) { return globe.elevation_m[other]; });
}

/// The highest island that fits a world of a few hundred kilometres.
std::optional<GlobePlace> find_island(const Context& ctx, const Globe& globe) {
    constexpr int kColumns = 1080;
    const Frame frame{kColumns, kColumns / 2, 2 * math::kPi * globe.radius_km / kColumns, true};
    const Grid<float> height_m = rasterise(ctx, globe.mesh, globe.elevation_m, frame.width, frame.height);
    const Regions land =
        find_regions(ctx, frame, make_mask(ctx, frame, [&](std::size_t i) { return height_m[i] > 0; }), 1);
    const auto direction = [&](int x, int y) {
        return Vec3::towards(row_latitude_deg(y, frame.height), column_longitude_deg(x, frame.width));
    };
    struct Island {
        std::vector<Vec3> pixels;
        float summit_m = 0;
    };
    std::vector<Island> islands(land.regions.size());
    for (const Regions::Run& run : land.runs) {
        if (land.regions[run.region].cells > 40 || land.regions[run.region].on_edge) continue;
        Island& island = islands[run.region];
        for (int x = run.first; x < run.end; ++x) {
            island.pixels.push_back(direction(x, run.y));
            island.summit_m = std::max(island.summit_m, height_m(x, run.y));
        }
    }
    const auto highest = std::ranges::max_element(islands, {}, &Island::summit_m);
    if (highest == islands.end() || highest->pixels.empty()) return {};
    Vec3 centre;
    for (const Vec3 pixel : highest->pixels) centre = centre + pixel;
    centre = centre.unit();
    float reach = 0;
    for (const Vec3 pixel : highest->pixels) reach = std::max(reach, (pixel - centre).length());
    const double extent_km = 2.3 * (reach * globe.radius_km + frame.cell_m);
    return place_at(globe, "Island", centre, std::min(10 * std::ceil(extent_km / 10), 1000.0));
}

}  // namespace

std::vector<GlobePlace> find_places(const Context& ctx, const Globe& globe) {
    const GlobeContributions& parts = globe.parts;
    const auto& height_m = globe.elevation_m;
    std::vector<GlobePlace> places;
    const auto inland = [&](const char* name, double extent_km, const auto& score) {
        const int region = best_region(ctx, globe, score);
        if (region >= 0) places.push_back(place_at(globe, name, globe.mesh.centre(region), extent_km));
    };
    const auto coastal = [&](const char* name, double extent_km, const auto& score) {
        const int region = best_region(
            ctx, globe, [&](int own) { return height_m[globe.receiver[own]] <= 0 ? score(own) : 0.0F; });
        if (region < 0) return;
        const Vec3 sea = globe.mesh.centre(lowest_neighbour(globe, region));
        places.push_back(
            place_at(globe, name, shore_between(globe, globe.mesh.centre(region), sea), extent_km));
    };
    // Most people would rather not build on ice.
    const auto mild = [&](int region) {
        return std::abs(globe.mesh.centre(region).z) < 0.87F ? 1.0F : 0.01F;
    };

    coastal("Mountain coast", 40,
            [&](int region) { return height_m[region] * globe.uplift_mm_yr[region] * mild(region); });
    inland("Highest range", 40, [&](int region) { return height_m[region]; });
    inland("Plateau", 40, [&](int region) {
        return (parts.plateaus_m[region] - 2 * parts.ranges_m[region] - 500) * mild(region);
    });
    inland("Rift", 250, [&](int region) {
        // One that splits a range does not show.
        const float buried = 1 + (parts.ranges_m[region] + parts.plateaus_m[region]) / 100;
        return std::min(-parts.rifts_m[region] - 100, height_m[region]) * mild(region) / buried;
    });
    coastal("Low coast", 40, [&](int region) {
        return height_m[region] / (1 + math::square(height_m[region] / 150)) * (1 - globe.activity[region]) *
               mild(region);
    });
    if (auto island = find_island(ctx, globe)) places.push_back(std::move(*island));
    inland("Plain", 20, [&](int region) {
        return globe.age_myr[region] * (0.3F - globe.activity[region]) * mild(region) *
               math::bump((height_m[region] - 350) / 300);
    });
    return places;
}

std::optional<GlobePlace> nearest_shore(const Globe& globe, Vec3 from) {
    const int region =
        best_region({}, globe, [&](int own) { return 3 - (globe.mesh.centre(own) - from).length(); });
    if (region < 0) return {};
    // A step at a time, as the sea may be wider than one halving can cross.
    const Vec3 land = globe.mesh.centre(region);
    const Vec3 step = (from - land).level_at(land).unit() * static_cast<float>(0.25 * globe.mesh.spacing());
    Vec3 dry = land;
    Vec3 next = (dry + step).unit();
    for (int i = 0; i < 8 && globe.mesh.sample(globe.elevation_m, next) > 0; ++i) {
        dry = next;
        next = (dry + step).unit();
    }
    return place_at(globe, "Shore", shore_between(globe, dry, next), 0);
}

Surroundings surroundings_of(const Context& ctx, const Globe& globe, double latitude_deg,
                             double longitude_deg, const Frame& world) {
    const Frame frame = surroundings_frame(world);
    // On cells so wide that the rounding of a direction does not show as a slope, with two more all round
    // for the cubic.
    const double cell_m =
        std::clamp(250 * globe.mesh.spacing() * globe.radius_km, frame.cell_m, frame.extent_x_m() / 16);
    Frame coarse = frame.with_cell(cell_m);
    coarse = {coarse.width + 4, coarse.height + 4, coarse.cell_m, false, coarse.x_m(-2), coarse.y_m(-2)};

    const Vec3 up = Vec3::towards(latitude_deg, longitude_deg);
    const Vec3 east = Vec3::towards(0, longitude_deg + 90);
    const Vec3 south = east.cross(up);
    const Grid<Vec3> directions = make_grid(ctx, coarse, [&](int x, int y) {
        const Vec2 offset_m{coarse.x_m(x) - world.extent_x_m() / 2, coarse.y_m(y) - world.extent_y_m() / 2};
        const double angle = offset_m.length() / (1000 * globe.radius_km);
        const Vec2 along = offset_m.unit() * math::sin(angle);
        return up * static_cast<float>(math::cos(angle)) + east * static_cast<float>(along.x) +
               south * static_cast<float>(along.y);
    });
    const auto read = [&](const RegionField<float>& field) {
        const Grid<float> values =
            make_grid(ctx, coarse, [&](int x, int y) { return globe.mesh.sample(field, directions(x, y)); });
        return resample(ctx, coarse, values, frame, Interpolation::cubic);
    };
    return {frame, read(globe.elevation_m), read(globe.uplift_mm_yr)};
}

}  // namespace thalweg
