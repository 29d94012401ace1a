#include "globe/drift.hpp"

#include <tuple>

namespace thalweg {
namespace {

using Field = Skeleton::Field;
using math::smoothstep;

constexpr int kCells = Skeleton::kCells;
constexpr std::uint8_t kNoPlate = 255;

float between(Seed seed, double lo, double hi) {
    return static_cast<float>(seed.uniform(lo, hi));
}

/// The spin that moves the ground at `at` along `way` at `mm_yr`.
Vec3 spin_for(Vec3 at, Vec3 way, float mm_yr) {
    return at.cross(way).unit() * (mm_yr / kKmPerRadian);
}

/// Shelves and inland seas make the continents larger than the land.
double continental_share(const GlobeParams& params) {
    return params.land_share + 0.235 * params.land_share * (1.0 - params.land_share);
}

/// The planet before the drift.
struct OldWorld {
    Vec3 heartland;
    /// Roughly how far inside a continent; the second has only the broad outline.
    Field continent_km, outline_km;
    Field belt;
    std::vector<std::uint8_t> plate;
    /// For each plate, roughly how far inside it.
    std::vector<Field> inside_km;
};

void gather_continents(const Skeleton& skeleton, Seed seed, const GlobeParams& params,
                       std::span<const Vec3> warped, OldWorld& old) {
    constexpr float kKmPerUnit = 900;
    // A spinning planet tips until its excess mass lies towards the equator (Gold 1955).
    constexpr float kPolarDeficit = 1.1F;
    old.heartland = Vec3::towards(seed["latitude"].uniform(-25, 25), seed["longitude"].uniform(-180, 180));
    old.outline_km = skeleton.noise(seed["outline"], {12000, 2000, 0.55}, warped);
    old.continent_km = skeleton.noise(seed["shore"], {2200, 400, 0.6}, warped);
    const float gathering = between(seed["gathering"], 1.7, 2.7);
    for (int cell = 0; cell < kCells; ++cell) {
        old.outline_km[cell] =
            kKmPerUnit * (old.outline_km[cell] + gathering * warped[cell].dot(old.heartland) -
                          kPolarDeficit * math::square(warped[cell].z));
        old.continent_km[cell] = old.outline_km[cell] + 0.22F * kKmPerUnit * old.continent_km[cell];
    }
    // Collisions will swallow a little.
    const float edge_km = exceeded_by(old.continent_km, std::min(0.97, 1.25 * continental_share(params)));
    old.belt = skeleton.noise(seed["sutures"], {9000, 2000, 0.35});
    const Field kept = skeleton.noise(seed["kept sutures"], {6000, 2000});
    for (int cell = 0; cell < kCells; ++cell) {
        old.outline_km[cell] -= edge_km;
        old.continent_km[cell] -= edge_km;
        old.belt[cell] = math::bump(old.belt[cell] / 0.36F) * smoothstep(-0.5F, 0.5F, kept[cell]);
    }
}

/// A weighted Voronoi diagram, whose edges are arcs, in warped space.
void cut_plates(const Skeleton& skeleton, Seed seed, int count, std::span<const Vec3> warped, OldWorld& old) {
    std::vector<Vec3> cores;
    std::vector<float> head_start_km;
    for (int k = 0; k < count; ++k) {
        // The best of a few candidates (Mitchell 1991). Plates crowd on the continent, which breaks up.
        Vec3 best;
        float most_room = -1;
        for (int candidate = 0; candidate < 12; ++candidate) {
            const Vec3 at = random_direction(seed[k][candidate]);
            float room = 2;
            for (const Vec3 core : cores) room = std::min(room, (core - at).length());
            room *= 1.0F + 0.12F * at.dot(old.heartland);
            if (room > most_room) std::tie(best, most_room) = std::pair(at, room);
        }
        cores.push_back(best);
        head_start_km.push_back(between(seed[k]["size"], 0, 5000) / std::sqrt(static_cast<float>(count)));
    }
    old.plate.resize(kCells);
    old.inside_km.assign(count, Field(kCells));
    skeleton.each([&](int cell) {
        float first = 1e9F;
        float second = 1e9F;
        for (int k = 0; k < count; ++k) {
            const float km = km_between(warped[cell], cores[k]) - head_start_km[k];
            old.inside_km[k][cell] = km;
            second = std::min(second, std::max(first, km));
            if (km < first) old.plate[cell] = static_cast<std::uint8_t>(k);
            first = std::min(first, km);
        }
        for (int k = 0; k < count; ++k)
            old.inside_km[k][cell] =
                0.6F * ((k == old.plate[cell] ? second : first) - old.inside_km[k][cell]);
    });
}

struct Drifter {
    Vec3 middle, spin;
    int cells = 0;
    /// The share that is continent.
    float continent = 0;

    bool oceanic() const { return continent < 0.25F; }
};

/// Sends two plates of the supercontinent into their neighbours, as India and Arabia were.
void stage_collisions(const Skeleton& skeleton, Seed seed, const OldWorld& old,
                      std::vector<Drifter>& drifters) {
    struct Seam {
        int a = 0, b = 0, length = 0;
        Vec3 middle, across;
    };
    const int count = static_cast<int>(drifters.size());
    std::vector<Seam> seams(drifters.size() * drifters.size());
    for (int cell = 0; cell < kCells; ++cell) {
        if (old.continent_km[cell] <= 0) continue;
        for (const int other : skeleton.around(cell)) {
            const int a = old.plate[cell];
            const int b = old.plate[other];
            if (std::pair(drifters[a].cells, a) >= std::pair(drifters[b].cells, b)) continue;
            Seam& seam = seams[a * count + b];
            seam = {a, b, seam.length + 1, seam.middle + skeleton.at(cell),
                    seam.across + skeleton.at(other) - skeleton.at(cell)};
        }
    }
    std::stable_sort(seams.begin(), seams.end(),
                     [](const Seam& a, const Seam& b) { return a.length > b.length; });
    std::vector<bool> taken(count);
    int staged = 0;
    // The longest seam is left to open.
    for (std::size_t rank = seams[1].length > 20 ? 1 : 0; rank < seams.size() && staged < 2; ++rank) {
        const Seam& seam = seams[rank];
        if (seam.length == 0 || taken[seam.a]) continue;
        const float mm_yr = between(seed[staged], 30, 40) * (staged == 0 ? 1.0F : 0.55F);
        drifters[seam.a].spin = drifters[seam.b].spin + spin_for(seam.middle.unit(), seam.across, mm_yr);
        taken[seam.a] = taken[seam.b] = true;
        staged += count >= 8 ? 1 : 2;
    }
}

/// The mantle rises under the supercontinent and under the ocean opposite, and sinks in a ring between them.
std::vector<Drifter> set_adrift(const Skeleton& skeleton, Seed seed, const OldWorld& old) {
    std::vector<Drifter> drifters(old.inside_km.size());
    for (int cell = 0; cell < kCells; ++cell) {
        Drifter& drifter = drifters[old.plate[cell]];
        drifter.middle = drifter.middle + skeleton.at(cell);
        drifter.continent += old.continent_km[cell] > 0 ? 1.0F : 0.0F;
        ++drifter.cells;
    }
    for (int k = 0; k < std::ssize(drifters); ++k) {
        Drifter& drifter = drifters[k];
        drifter.middle = drifter.middle.unit();
        drifter.continent /= static_cast<float>(std::max(drifter.cells, 1));
        // Slabs pull plates of ocean along faster than those with a continent's keel (Forsyth & Uyeda 1975).
        const bool oceanic = drifter.oceanic();
        const float mm_yr = oceanic ? between(seed[k]["speed"], 40, 65) : -between(seed[k]["speed"], 30, 50);
        const Vec3 axis = drifter.middle.cross(old.heartland);
        drifter.spin = axis * (mm_yr / kKmPerRadian / (0.2F + 0.8F * axis.length())) +
                       random_direction(seed[k]["stray"]) * ((oceanic ? 26.0F : 16.0F) / kKmPerRadian);
        if (!oceanic) drifter.spin = {0.7F * drifter.spin.x, 0.7F * drifter.spin.y, 1.1F * drifter.spin.z};
    }
    stage_collisions(skeleton, seed["collisions"], old, drifters);
    return drifters;
}

/// Gives each cell to the plate with the best claim to have drifted there.
PlateMap move_plates(const Skeleton& skeleton, Seed seed, const GlobeParams& params, const OldWorld& old,
                     const std::vector<Drifter>& drifters) {
    const double drift_myr = 72.0 * std::min(1.0, 1.6 * (1.0 - params.land_share));
    PlateMap map{{}, std::vector<std::uint8_t>(kCells), Field(kCells), Field(kCells)};
    std::vector<Rotation> back;
    for (const Drifter& drifter : drifters) {
        map.plates.push_back({drifter.spin});
        back.emplace_back(drifter.spin, -drift_myr);
    }
    const Field offshore = skeleton.noise(seed["offshore"], {9000, 3000});
    const SphereMesh& mesh = skeleton.mesh();
    const auto contest = [&](int cell, std::vector<int>& next_chance) {
        float best = -1e9F;
        float best_inside_km = 0;
        SphereMesh::Place origin{};
        for (std::size_t k = 0; k < drifters.size(); ++k) {
            if (k > 0 && cell < next_chance[k]) continue;
            const auto place = SphereMesh::Place::of(back[k](skeleton.at(cell)));
            const float inside_km = mesh.sample_linear(old.inside_km[k], place);
            const bool oceanic = drifters[k].oceanic();
            float claim =
                inside_km + (oceanic ? 800.0F : 0.0F);  // A plate that is far out of the running sits out the
                                                        // next cells, which lie in a row.
            next_chance[k] = cell + static_cast<int>((-2000 - claim) / (1.6F * Skeleton::kSpacingKm));
            if (claim > 0) {
                // The sea floor ahead of a continent gives way, so trenches come to lie along its shore, or
                // some way off it.
                const float stand_off_km = 60 + 800 * smoothstep(0.2F, 1.2F, offshore[cell]);
                const float afloat =
                    smoothstep(-150.0F, 350.0F, mesh.sample_linear(old.outline_km, place) + stand_off_km);
                claim *= (oceanic ? 1.0F : 0.3F) + (oceanic ? 3.0F : 14.0F) * afloat * afloat;
            }
            if (claim <= best) continue;
            std::tie(best, best_inside_km, origin) = std::tuple(claim, inside_km, place);
            map.plate[cell] = static_cast<std::uint8_t>(k);
        }
        // Crust stretches before it parts.
        map.inland_km[cell] = std::min(mesh.sample_linear(old.continent_km, origin), best_inside_km + 90);
        map.old_belt[cell] = mesh.sample_linear(old.belt, origin);
    };
    const auto band = [&](int first, int end) {
        std::vector<int> next_chance(drifters.size());
        for (int cell = first; cell < end; ++cell) contest(cell, next_chance);
    };
    parallel_bands(skeleton.ctx(), kCells, band, 1000);
    map.inland_km = skeleton.signed_distance(map.inland_km);
    const float edge_km = exceeded_by(map.inland_km, continental_share(params));
    for (float& km : map.inland_km) km -= edge_km;
    return map;
}

/// Drops the plates that the drift has all but consumed.
void drop_remnants(const Skeleton& skeleton, PlateMap& map) {
    mend_plates(skeleton, map.plate);
    std::vector<GlobePlate> kept;
    std::vector<std::uint8_t> renamed;
    for (std::size_t k = 0; k < map.plates.size(); ++k) {
        const bool stays = std::count(map.plate.begin(), map.plate.end(), k) >= 30;
        renamed.push_back(stays ? static_cast<std::uint8_t>(kept.size()) : kNoPlate);
        if (stays) kept.push_back(map.plates[k]);
    }
    if (kept.size() == map.plates.size()) return;
    map.plates = kept;
    for (std::uint8_t& plate : map.plate) plate = renamed[plate];
    mend_plates(skeleton, map.plate);
}

/// Bites small plates out of the edges of others until there are `count`.
void break_off_plates(const Skeleton& skeleton, Seed seed, int count, std::span<const Vec3> warped,
                      PlateMap& map) {
    std::vector<int> edges;
    std::vector<int> cells(count);
    for (int cell = 0; cell < kCells; ++cell) {
        ++cells[map.plate[cell]];
        if (map.plate[skeleton.around(cell)[0]] != map.plate[cell] ||
            map.plate[skeleton.around(cell)[2]] != map.plate[cell])
            edges.push_back(cell);
    }
    if (edges.empty()) edges.push_back(0);
    const double crowding = std::min(1.0, std::sqrt(18.0 / count));
    for (int attempt = 0, failures = 0, made = 0; std::ssize(map.plates) < count; ++attempt, ++failures) {
        const Seed own = seed[attempt];
        const int anchor = failures < 200 ? edges[own["where"].between(0, static_cast<int>(edges.size()) - 1)]
                                          : own["where"].between(0, kCells - 1);
        const std::uint8_t host = map.plate[anchor];
        // Every third is a continent's flank, which rifts away like East Africa.
        const bool flank = made % 3 == 0 && failures < 40;
        const double size = flank ? own["size"].uniform(0.6, 1) : math::square(own["size"].unit());
        const auto radius_km = static_cast<float>((1200 + 2000 * size) * crowding);
        const Vec3 squeezed = random_direction(own["shape"]).level_at(warped[anchor]).unit();
        std::vector<int> bite;
        Vec3 middle;
        float continent = 0;
        for (const int cell : skeleton.mesh().within(skeleton.at(anchor), 1.4 * radius_km / kKmPerRadian)) {
            const Vec3 apart = (warped[cell] - warped[anchor]) * (kKmPerRadian / radius_km);
            if (map.plate[cell] != host || apart.dot(apart) + math::square(apart.dot(squeezed)) > 1) continue;
            bite.push_back(cell);
            middle = middle + skeleton.at(cell);
            continent += map.inland_km[cell] > 0 ? 1.0F : 0.0F;
        }
        const int taken = static_cast<int>(bite.size());
        continent /= static_cast<float>(taken);
        if (taken < 8 || 3 * taken > cells[host] || (flank && continent < 0.45F)) continue;

        middle = middle.unit();
        const Vec3 outward = (skeleton.at(anchor) - middle).level_at(middle).unit();
        const Vec3 way = outward + random_direction(own["way"]) * (flank ? 0.3F : 0.8F);
        const float mm_yr = flank ? between(own["speed"], 7, 10)
                            : continent > 0.3F
                                ? -between(own["speed"], 10, 22)
                                : between(own["speed"], 30, 60) * (made % 3 == 1 ? -1.0F : 1.0F);
        for (const int cell : bite) map.plate[cell] = static_cast<std::uint8_t>(map.plates.size());
        cells[host] -= taken;
        cells[map.plates.size()] = taken;
        map.plates.push_back({map.plates[host].spin + spin_for(middle, way, mm_yr)});
        failures = 0;
        ++made;
    }
    mend_plates(skeleton, map.plate);
}

}  // namespace

void mend_plates(const Skeleton& skeleton, std::vector<std::uint8_t>& plate) {
    std::array<std::span<const int>, 256> largest{};
    std::vector<int> queue;
    queue.reserve(kCells);
    std::vector<std::uint8_t> seen(kCells);
    for (int start = 0; start < kCells; ++start) {
        if (seen[start] != 0 || plate[start] == kNoPlate) continue;
        const std::size_t first = queue.size();
        queue.push_back(start);
        seen[start] = 1;
        for (std::size_t next = first; next < queue.size(); ++next) {
            for (const int other : skeleton.around(queue[next])) {
                if (seen[other] != 0 || plate[other] != plate[start]) continue;
                seen[other] = 1;
                queue.push_back(other);
            }
        }
        std::span<const int> piece = std::span(queue).subspan(first);
        if (piece.size() > largest[plate[start]].size()) std::swap(piece, largest[plate[start]]);
        for (const int cell : piece) plate[cell] = kNoPlate;
    }
    std::vector<int> orphans;
    for (int cell = 0; cell < kCells; ++cell) {
        if (plate[cell] == kNoPlate) orphans.push_back(cell);
    }
    while (!orphans.empty()) {
        const std::vector<std::uint8_t> before = plate;
        for (const int cell : orphans) {
            for (const int other : skeleton.around(cell)) plate[cell] = std::min(plate[cell], before[other]);
        }
        std::erase_if(orphans, [&](int cell) { return plate[cell] != kNoPlate; });
    }
}

PlateMap drift_plates(const Skeleton& skeleton, Seed seed, const GlobeParams& params) {
    const std::vector<Vec3> warped = skeleton.warped(seed["warp"], {10000, 1100, 0.53}, 560);
    OldWorld old;
    gather_continents(skeleton, seed["continents"], params, warped, old);
    cut_plates(skeleton, seed["plates"], std::min({params.plates, 5 + params.plates / 3, 20}), warped, old);
    PlateMap map = move_plates(skeleton, seed, params, old, set_adrift(skeleton, seed["motion"], old));
    drop_remnants(skeleton, map);
    break_off_plates(skeleton, seed["small plates"], params.plates, warped, map);
    return map;
}

}  // namespace thalweg
