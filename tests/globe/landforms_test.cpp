// Mean cross-sections of the finished elevation. Making twenty planets takes most of the time, so one test
// looks at every landform.
#include <gtest/gtest.h>

#include <functional>

#include "globe/globe.hpp"
#include "globe/skeleton.hpp"

namespace thalweg {
namespace {

using Globes = std::vector<Globe>;
using Kind = PlateBoundary;

/// Straight lines on several planets, each with a point that is kilometre 0.
class Sections {
public:
    void add(const Globe& globe, Vec3 at, Vec3 way) { lines_.push_back({&globe, at, way}); }

    double height_m(float km) const {
        EXPECT_GE(lines_.size(), 50U);
        double sum = 0;
        for (const Line& line : lines_)
            sum += line.globe->mesh.sample(line.globe->elevation_m, stepped(line.at, line.way, km));
        return sum / static_cast<double>(lines_.size());
    }

private:
    struct Line {
        const Globe* globe;
        Vec3 at, way;
    };
    std::vector<Line> lines_;
};

int region_at(const Globe& globe, const BoundaryPoint& point, float km) {
    return globe.mesh.region_at(stepped(point.at, point.across, km));
}

bool continental(const Globe& globe, const BoundaryPoint& point, float km) {
    return globe.crust[region_at(globe, point, km)] == static_cast<int>(Crust::continental);
}

/// Into the upper plate.
Sections across(const Globes& globes, Kind kind,
                const std::function<bool(const Globe&, const BoundaryPoint&)>& wanted) {
    Sections sections;
    for (const Globe& globe : globes) {
        for (const BoundaryPoint& point : globe.boundaries) {
            if (point.kind == kind && wanted(globe, point)) sections.add(globe, point.at, point.across);
        }
    }
    return sections;
}

/// In random directions, from a sample of the regions.
Sections around(const Globes& globes, const std::function<bool(const Globe&, int)>& wanted) {
    Sections sections;
    for (const Globe& globe : globes) {
        for (int region = 0; region < globe.mesh.size(); region += 23) {
            const Vec3 at = globe.mesh.centre(region);
            if (wanted(globe, region))
                sections.add(globe, at, random_direction(Seed(region)).level_at(at).unit());
        }
    }
    return sections;
}

void expect_collision_belts(const Globes& globes) {
    const Sections belt = across(globes, Kind::collision, [](const Globe& globe, const BoundaryPoint& point) {
        return point.closing_mm_yr > 25 && continental(globe, point, -900) && continental(globe, point, 1500);
    });
    const double crest_m = belt.height_m(150);
    EXPECT_GT(crest_m, 3500);
    EXPECT_GT(crest_m - belt.height_m(-100), 2.5 * (crest_m - belt.height_m(400))) << "a steep front";
    EXPECT_GT(belt.height_m(600), 2000) << "a plateau behind";
    EXPECT_GT(belt.height_m(600), belt.height_m(1600) + 1000);
    EXPECT_LT(belt.height_m(-220), belt.height_m(-750) - 150) << "a foreland basin in front";
}

void expect_cratons_and_old_ranges(const Globes& globes) {
    const Sections craton = around(globes, [](const Globe& globe, int i) { return globe.age_myr[i] > 2000; });
    for (const float km : {0.0F, 300.0F}) EXPECT_NEAR(craton.height_m(km), 450, 300);
    const auto roughness_m = [&](const auto& wanted) {
        double sum = 0;
        int count = 0;
        for (const Globe& globe : globes) {
            for (int i = 1; i < globe.mesh.size(); ++i) {
                if (globe.elevation_m[i] <= 0 || !wanted(globe, i)) continue;
                sum += std::abs(globe.elevation_m[i] - globe.elevation_m[i - 1]);
                ++count;
            }
        }
        return sum / count;
    };
    EXPECT_LT(5 * roughness_m([](const Globe& globe, int i) { return globe.age_myr[i] > 2000; }),
              roughness_m([](const Globe& globe, int i) { return globe.activity[i] > 0.7F; }));

    const Sections old = around(globes, [](const Globe& globe, int i) {
        return globe.parts.old_ranges_m[i] > 700 && globe.activity[i] == 0;
    });
    EXPECT_GT(old.height_m(0), old.height_m(600) + 500);
    EXPECT_LT(old.height_m(0), 2000) << "worn down";
}

void expect_rifts(const Globes& globes) {
    const Sections rift = across(globes, Kind::rift, [](const Globe& globe, const BoundaryPoint& point) {
        return point.closing_mm_yr < -4 && continental(globe, point, -700) && continental(globe, point, 700);
    });
    for (const float side : {-1.0F, 1.0F}) {
        EXPECT_GT(rift.height_m(120 * side), rift.height_m(0) + 250) << "a floor";
        EXPECT_GT(rift.height_m(120 * side), rift.height_m(700 * side) + 250) << "shoulders";
    }
}

void expect_subduction_zones(const Globes& globes) {
    const auto fast = [](const BoundaryPoint& point) {
        return point.closing_mm_yr > 30 && point.lower_continent < 0.1F;
    };
    const Sections andes =
        across(globes, Kind::subduction, [&](const Globe& globe, const BoundaryPoint& point) {
            return fast(point) && continental(globe, point, 550) && continental(globe, point, 1200);
        });
    EXPECT_LT(andes.height_m(0), andes.height_m(-300) - 1500) << "a trench";
    EXPECT_GT(andes.height_m(290), 2500) << "a volcanic range";
    EXPECT_GT(andes.height_m(290), andes.height_m(1200) + 2000);

    const Sections islands = across(globes, Kind::subduction, [&](const Globe&, const BoundaryPoint& point) {
        return fast(point) && point.upper_continent < 0.1F;
    });
    EXPECT_LT(islands.height_m(0), islands.height_m(-300) - 1500) << "a trench";
    EXPECT_GT(islands.height_m(205), -1500) << "an island arc";
    EXPECT_LT(islands.height_m(550), -3000);

    const Sections japan =
        across(globes, Kind::subduction, [&](const Globe& globe, const BoundaryPoint& point) {
            return fast(point) && point.upper_continent > 0.9F && !continental(globe, point, 550) &&
                   continental(globe, point, 1100);
        });
    EXPECT_GT(japan.height_m(205), -300) << "an arc torn from its continent";
    EXPECT_LT(japan.height_m(550), -2500) << "a back-arc basin";
    EXPECT_GT(japan.height_m(1100), -300);
}

void expect_hotspot_chains(const Globes& globes) {
    Sections young;
    Sections old;
    for (const Globe& globe : globes) {
        for (const HotspotVolcano& volcano : globe.volcanoes) {
            if (globe.crust[globe.mesh.region_at(volcano.at)] == static_cast<int>(Crust::continental))
                continue;
            const int plate = globe.plate[globe.mesh.region_at(volcano.at)];
            const Vec3 aside = globe.plates[plate].spin.level_at(volcano.at).unit();
            if (volcano.age_myr == 0) young.add(globe, volcano.at, aside);
            if (volcano.age_myr > 20) old.add(globe, volcano.at, aside);
        }
    }
    EXPECT_GT(young.height_m(0), young.height_m(400) + 2500);
    EXPECT_GT(old.height_m(0), old.height_m(400) + 700);
    EXPECT_GT(young.height_m(0), old.height_m(0) + 1500) << "old volcanoes sink";
}

bool open_ridge(const Globe& globe, const BoundaryPoint& point) {
    return point.kind == Kind::ridge && point.sliding_mm_yr < -0.5F * point.closing_mm_yr &&
           point.closing_mm_yr < -20 && !continental(globe, point, -1500) && !continental(globe, point, 1500);
}

void expect_ridges_and_depth_by_age(const Globes& globes) {
    const Sections ridge = across(globes, Kind::ridge, open_ridge);
    EXPECT_NEAR(ridge.height_m(0), -2800, 400);
    for (const float side : {-1.0F, 1.0F}) {
        EXPECT_GT(ridge.height_m(0), ridge.height_m(500 * side) + 500);
        EXPECT_GT(ridge.height_m(500 * side), ridge.height_m(1400 * side) + 300);
    }
    // Stein & Stein's depths are of bare rock; sediment and volcanoes lie on it.
    for (const auto& [myr, bare_m] : {std::pair{10.0F, 3754}, {40.0F, 4837}, {100.0F, 5497}}) {
        const Sections floor = around(globes, [myr = myr](const Globe& globe, int i) {
            return globe.crust[i] == static_cast<int>(Crust::oceanic) && std::abs(globe.age_myr[i] - myr) < 2;
        });
        EXPECT_NEAR(floor.height_m(0), 450 - bare_m, 300) << myr;
    }
}

/// Walks beside each ridge, square to the spreading, to where the age jumps most.
void expect_fracture_zones(const Globes& globes) {
    Sections fracture;
    std::vector<float> jumps_myr;
    for (const Globe& globe : globes) {
        for (const BoundaryPoint& point : globe.boundaries) {
            if (!open_ridge(globe, point)) continue;
            const Vec3 start = stepped(point.at, point.across, 400);
            const Vec3 way =
                (globe.plates[point.upper].spin - globe.plates[point.lower].spin).level_at(start).unit();
            const auto age_myr = [&](int km) {
                return globe.mesh.sample(globe.age_myr, stepped(start, way, static_cast<float>(km)));
            };
            std::pair<float, int> largest{0, 0};
            for (int km = -240; km <= 240; km += 20)
                largest = std::max(largest, {std::abs(age_myr(km + 40) - age_myr(km - 40)), km});
            jumps_myr.push_back(largest.first);
            fracture.add(globe, stepped(start, way, static_cast<float>(largest.second)), way);
        }
    }
    EXPECT_GT(exceeded_by(jumps_myr, 0.5), 4.0F) << "the ridge is offset";
    EXPECT_LT(fracture.height_m(0), 0.5 * (fracture.height_m(-110) + fracture.height_m(110)) - 60)
        << "a scar";
}

/// From the shore towards the nearest deep water.
void expect_margins(const Globes& globes) {
    Sections active;
    Sections passive;
    for (const Globe& globe : globes) {
        for (int i = 1; i < globe.mesh.size(); i += 3) {
            if (globe.elevation_m[i] <= 0 || globe.elevation_m[i - 1] > 0 ||
                globe.crust[i] != static_cast<int>(Crust::continental))
                continue;
            const Vec3 shore = (globe.mesh.centre(i) + globe.mesh.centre(i - 1)).unit();
            std::pair<float, int> deep{1e9F, -1};
            for (const int other : globe.mesh.within(shore, 700 / kKmPerRadian)) {
                if (globe.elevation_m[other] < -3000)
                    deep = std::min(deep, {km_between(shore, globe.mesh.centre(other)), other});
            }
            if (deep.second < 0) continue;
            const Vec3 way = globe.mesh.centre(deep.second).level_at(shore).unit();
            if (globe.parts.trenches_m[deep.second] < -300) active.add(globe, shore, way);
            if (globe.activity[i] == 0) passive.add(globe, shore, way);
        }
    }
    EXPECT_GT(passive.height_m(60), -500) << "a shelf";
    EXPECT_GT(passive.height_m(120), -1700);
    EXPECT_LT(passive.height_m(500), -2800);
    EXPECT_LT(active.height_m(120), -4000);
}

void expect_valleys(const Globes& globes) {
    Sections valley;
    for (const Globe& globe : globes) {
        for (int i = 0; i < globe.mesh.size(); ++i) {
            if (globe.drainage_km2[i] < 1e5F || globe.parts.rivers_m[i] >= 0) continue;
            const Vec3 at = globe.mesh.centre(i);
            valley.add(globe, at, at.cross(globe.mesh.centre(globe.receiver[i])).unit());
        }
    }
    for (const float km : {-60.0F, 60.0F}) EXPECT_GT(valley.height_m(km), valley.height_m(0) + 70);
}

void expect_two_peaks(const Globes& globes) {
    // Per cent of the Earth in each kilometre from -7 km to 4 km, from ETOPO at 20 minutes of arc.
    constexpr std::array kEarth{0.5, 14.1, 23.2, 16.1, 5.9, 3.2, 8.1, 21.4, 4.4, 1.8, 1.4};
    for (const Globe& globe : globes) {
        std::array<double, kEarth.size()> share{};
        for (const float height_m : globe.elevation_m)
            share[static_cast<int>(std::clamp(height_m / 1000 + 7, 0.0F, 10.0F))] +=
                100.0 / globe.mesh.size();
        double common = 0;
        for (std::size_t bin = 0; bin < share.size(); ++bin) common += std::min(share[bin], kEarth[bin]);
        EXPECT_GT(common, 85);
        EXPECT_GT(std::min(share[2], share[7]), 4 * share[5]);
    }
}

/// Land stands on a continent or its edge, an arc or a hotspot, never on bare sea floor.
void expect_no_stray_land(const Globes& globes) {
    for (const Globe& globe : globes) {
        const GlobeContributions& parts = globe.parts;
        int strays = 0;
        for (int i = 0; i < globe.mesh.size(); ++i) {
            const bool founded =
                parts.crust_m[i] > -3000 || parts.arcs_m[i] > 500 || parts.hotspots_m[i] > 500;
            strays += globe.elevation_m[i] > 0 && !founded ? 1 : 0;
        }
        EXPECT_EQ(strays, 0);
    }
}

TEST(Landforms, ShowInMeanSectionsOverTwentyPlanets) {
    const Context ctx{make_thread_pool()};
    Globes globes;
    for (int seed = 1; seed <= 20; ++seed)
        globes.push_back(make_globe(ctx, Seed(seed), {.regions = 160'000}));
    expect_collision_belts(globes);
    expect_cratons_and_old_ranges(globes);
    expect_rifts(globes);
    expect_subduction_zones(globes);
    expect_hotspot_chains(globes);
    expect_ridges_and_depth_by_age(globes);
    expect_fracture_zones(globes);
    expect_margins(globes);
    expect_valleys(globes);
    expect_two_peaks(globes);
    expect_no_stray_land(globes);
}

}  // namespace
}  // namespace thalweg
