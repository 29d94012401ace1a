// The voxel world and its seam, as a host sees them.
#include <gtest/gtest.h>

#include <map>
#include <set>

#include "terrains.hpp"
#include "voxel/voxel_world.hpp"

namespace thalweg::voxel::test {
namespace {

/// It knows only what it has been told.
struct Host {
    VoxelWorld voxels;
    std::map<BlockKey, std::shared_ptr<const Mesh>> meshes;

    Host(const Ground& ground, const VoxelSettings& settings, Vec2 focus) : voxels(ground, settings) {
        voxels.set_focus(focus);
        settle(ground);
    }
    std::size_t listen() {
        const std::vector<Change> changes = voxels.take_changes();
        for (const auto& [key, mesh] : changes) {
            meshes[key] = mesh;
            if (!mesh) meshes.erase(key);
        }
        return changes.size();
    }
    std::size_t settle(const Ground& ground) {
        voxels.settle(ground);
        return listen();
    }
    /// Calls `visit(mesh, corners)` for each triangle of the surface, in the world.
    template <class Visit>
    void for_triangles(const Visit& visit) const {
        for (const auto& [key, mesh] : meshes) {
            const Point3 origin_m = key.origin_m(voxels.settings().voxel_m);
            for (std::uint32_t k = 0; k < mesh->surface_indices; k += 3) {
                std::array<Point3, 3> corners;
                for (int n = 0; n < 3; ++n) {
                    const std::array<float, 3>& p = mesh->vertices[mesh->indices[k + n]].place_m;
                    corners[n] = origin_m + Point3{p[0], p[1], p[2]};
                }
                visit(*mesh, corners);
            }
        }
    }
};

double area_from_above(const std::array<Point3, 3>& corners) {
    return (corners[1] - corners[0]).flat().right().dot((corners[2] - corners[0]).flat()) / 2;
}

Ground raised(Ground ground, const SampleWindow& window, const std::function<double(int, int)>& rise_m) {
    std::vector<std::int32_t> grains;
    for_each_in(window,
                [&](int x, int y) { grains.push_back(static_cast<std::int32_t>(rise_m(x, y) / kGrainM)); });
    ground.difference = std::make_shared<Difference>(ground.difference->raised(window, grains));
    return ground;
}

/// A cliff wears back while the shelf behind it stays, in bursts that land in the middle of the cursor's
/// laps.
Audit wear_a_cliff(Vec2 facing, std::uint32_t order, bool marks) {
    const auto out_m = [=](double x, double y) { return (Vec2{x, y} - Vec2{124, 124}).dot(facing); };
    const Terrain cliff(248,
                        [=](double x, double y) { return 10 + std::clamp(-4 * out_m(x, y), 0.0, 20.0); });
    Ground ground = LiveLand(cliff, {.cover_all = false}).ground();
    Host host(ground, {.radius_m = 48, .levels = 1, .cursor_order = order, .mark_neighbours = marks},
              {124, 124});
    for (int burst = 0; burst < 12; ++burst) {
        ground = raised(ground, {0, 0, 32, 32}, [&](int x, int y) {
            const double out = out_m(8 * x, 8 * y);
            return out < 0 || out > 24 ? 0 : (out < 12 ? -0.02 * (1 + (x + y + burst) % 23) : 0.11);
        });
        for (int frame = 0; frame <= burst % 5; ++frame) host.voxels.frame(ground, 0);
    }
    host.settle(ground);
    return host.voxels.audit(false);
}

class Cursor : public testing::TestWithParam<Vec2> {};

TEST_P(Cursor, LeavesNoColumnStaleAtACliffInAnyOrder) {
    for (std::uint32_t order = 0; order < 10; ++order) {
        const Audit audit = wear_a_cliff(GetParam(), order, true);
        EXPECT_GT(audit.columns, 30000U);
        EXPECT_EQ(audit.stale_columns, 0U) << order;
        EXPECT_LE(audit.worst_m, 0.25) << order;
    }
    EXPECT_GT(wear_a_cliff(GetParam(), 0, false).worst_m, 1) << "Without marks on neighbours, a ledge stays.";
}
INSTANTIATE_TEST_SUITE_P(Seam, Cursor,
                         testing::Values(Vec2{1, 0}, Vec2{-1, 0}, Vec2{0, 1}, Vec2{0, -1}, Vec2{0.8, -0.6}),
                         [](const auto& tried) { return "Facing" + std::to_string(tried.index); });

TEST(Seam, RewritesASquareOnlyOnceItHasMovedHalfAVoxelEitherWay) {
    const Terrain terrain(248, hills);
    Ground ground = LiveLand(terrain).ground();
    Host host(ground, {.radius_m = 48, .levels = 1}, {124, 124});
    const auto columns_after = [&](double rise_m) {
        const std::uint64_t before = host.voxels.counts().columns_rewritten;
        ground = raised(ground, {16, 16, 1, 1}, [=](int, int) { return rise_m; });
        const std::size_t told = host.settle(ground);
        const std::uint64_t columns = host.voxels.counts().columns_rewritten - before;
        EXPECT_EQ(told > 0, columns > 0);
        EXPECT_LE(told, 8U);
        return columns;
    };
    EXPECT_EQ(columns_after(0.125), 0U);
    EXPECT_EQ(columns_after(0.125), 9U * 256);
    EXPECT_EQ(columns_after(-0.125), 0U);
    EXPECT_EQ(columns_after(-0.125), 9U * 256);

    ground = raised(ground, {0, 0, 32, 32}, [](int, int) { return 1; });
    const std::uint64_t before = host.voxels.counts().columns_rewritten;
    for (std::uint64_t last = before; last == before || !host.voxels.settled(); host.voxels.work()) {
        host.voxels.frame(ground, 0);
        EXPECT_LE(host.voxels.counts().columns_rewritten - last, 128U * 128) << "A frame with no budget.";
        last = host.voxels.counts().columns_rewritten;
    }
    EXPECT_EQ(host.voxels.counts().columns_rewritten - before, host.voxels.counts().columns_loaded);
}

/// Edges within `reach_m` of the focus that have no twin running the other way.
int open_edges(const Host& host, Vec2 focus, double reach_m) {
    using Edge = std::array<std::int32_t, 6>;
    const double per_m = 256 / host.voxels.settings().voxel_m;
    const auto snap = [&](double metres) { return floor_int(metres * per_m + 0.5); };
    std::vector<Edge> ways;
    std::vector<Edge> backs;
    host.for_triangles([&](const Mesh&, const std::array<Point3, 3>& corners) {
        for (int n = 0; n < 3; ++n) {
            const Point3 a = corners[n];
            const Point3 b = corners[(n + 1) % 3];
            const Edge way{snap(a.x), snap(a.y), snap(a.z), snap(b.x), snap(b.y), snap(b.z)};
            const Edge back{way[3], way[4], way[5], way[0], way[1], way[2]};
            if ((Vec2{1.0 * way[0] + way[3], 1.0 * way[1] + way[4]} * (0.5 / per_m) - focus).length() >
                reach_m)
                continue;
            (way < back ? ways : backs).push_back(std::min(way, back));
        }
    });
    EXPECT_GT(ways.size(), 100000U);
    std::ranges::sort(ways);
    std::ranges::sort(backs);
    std::vector<Edge> open;
    std::ranges::set_symmetric_difference(ways, backs, std::back_inserter(open));
    return static_cast<int>(open.size());
}

class Meshes : public testing::TestWithParam<double> {};

TEST_P(Meshes, MeetExactlyAcrossBlocksAndLevelsThroughCavesAndErosion) {
    const Terrain terrain(
        504, [](double x, double y) { return hills(x, y) + std::clamp(9 * (y - x), 0.0, 30.0); });
    LiveLand land(terrain, {.strength = 40});
    Vec2 focus{251, 247};
    Host host(land.ground(), {.voxel_m = GetParam(), .radius_m = 48, .levels = 3}, focus);
    run(land, 30, {40, 0});
    for (int k = 0; k < 120; ++k) {
        const Vec2 at = focus + Vec2::heading(2.4 * k) * (40 + 0.8 * k);
        land.edit({static_cast<Action>(k % 3),
                   static_cast<Form>(k / 3 % 3),
                   Policy::protect,
                   Material::granite,
                   on(land.ground(), at.x, at.y, k % 7 - 4),
                   0.7 + k % 5,
                   {7, 3, 1},
                   13.0 * k});
    }
    host.settle(land.ground());
    run(land, 10, {40, 0});
    focus = focus + Vec2{21, -9};
    host.voxels.set_focus(focus);
    host.settle(land.ground());
    EXPECT_EQ(open_edges(host, focus, 130), 0);

    std::set<int> levels;
    double overhang_m2 = 0;
    host.for_triangles([&](const Mesh& mesh, const std::array<Point3, 3>& corners) {
        levels.insert(mesh.key.level);
        overhang_m2 += std::max(0.0, -area_from_above(corners));
    });
    EXPECT_EQ(levels.size(), 3U);
    EXPECT_GT(overhang_m2, 1000);
}
INSTANTIATE_TEST_SUITE_P(Voxels, Meshes, testing::Values(0.5, 0.4));

TEST(Voxels, AMovingFocusNeverLeavesAHoleOrTwoGrounds) {
    const Terrain terrain(1000, hills);
    const Ground ground = LiveLand(terrain, {.cover_all = false}).ground();
    Host host(ground, {.radius_m = 48, .levels = 3}, {500, 500});
    for (int frame = 0; frame < 1500 || !host.voxels.settled(); ++frame) {
        // Out and back, faster than the worker can follow.
        if (frame < 1500) host.voxels.set_focus({540 - 40 * zigzag(frame / 250.0), 500 + frame / 50.0});
        host.voxels.frame(ground, 0);
        if (frame % 4 == 0) host.voxels.work();
        if (host.listen() == 0) continue;
        std::set<BlockKey> patches;
        for (const auto& entry : host.meshes)
            patches.insert({entry.first.level, entry.first.x, entry.first.y});
        for_each_in({29, 27, 9, 9}, [&](int x, int y) {
            ASSERT_EQ(patches.count({0, x, y}) + patches.count({1, x / 2, y / 2}) +
                          patches.count({2, x / 4, y / 4}),
                      1U);
        });
    }
    EXPECT_EQ(host.voxels.audit(true).mismatched_blocks, 0U);
}

TEST(Voxels, EditedRebuiltAndReloadedGroundAgreeAndExactlyAfterAFlush) {
    const Terrain terrain(248, valley);
    LiveLand land(terrain, {.strength = 40});
    const VoxelSettings settings{.radius_m = 48, .levels = 2};
    Host host(land.ground(), settings, {124, 124});
    for (int beat = 0; beat < 600; ++beat) {
        if (beat % 200 == 0)
            land.edit(sphere(Action::dig, on(land.ground(), 60 + beat / 4.0, 130), 5,
                             static_cast<Policy>(beat / 200)));
        land.beat({30, 0});
        host.voxels.frame(land.ground(), 0);
        host.voxels.work();
    }
    host.settle(land.ground());
    EXPECT_LT(land.ground().difference->at_m({124, 90}), -5);
    const Audit settled = host.voxels.audit(false);
    EXPECT_GT(settled.worst_m, 0);
    EXPECT_EQ(settled.stale_columns, 0U);

    host.voxels.flush(land.ground());
    host.listen();
    EXPECT_EQ(host.voxels.audit(false).worst_m, 0);
    LiveLand reloaded(terrain);
    Host watching(reloaded.ground(), settings, {124, 124});
    reloaded.restore(land.save());
    watching.voxels.flush(reloaded.ground());
    watching.listen();
    Host rebuilt(land.ground(), settings, {124, 124});
    for (const Host* other : {&watching, &rebuilt}) {
        ASSERT_EQ(other->meshes.size(), host.meshes.size());
        for (const auto& [key, mesh] : other->meshes) ASSERT_TRUE(*host.meshes.at(key) == *mesh);
    }
}

TEST(Voxels, TheShortcutClipsNoHillAndFillsNoValley) {
    const Terrain plain(248, [](double, double) { return 8; });
    LiveLand land(plain);
    land.edit(sphere(Action::build, {120, 152, 104}, 3));
    land.edit(sphere(Action::dig, {120, 152, -104}, 3));
    Ground ground = raised(land.ground(), {10, 13, 5, 5}, [](int, int) { return 48; });
    ground = raised(ground, {17, 13, 5, 5}, [](int, int) { return -48; });
    const Host host(ground, {.radius_m = 48, .levels = 1}, {124, 124});
    const VoxelWorld unloaded(ground, {});
    const auto contents = [&](BlockKey key) {
        std::vector<float> distances_m(kBlockSamples);
        std::vector<float> from_nothing_m(kBlockSamples);
        const Contents quick = host.voxels.read_block(key, {}, {});
        EXPECT_EQ(host.voxels.read_block(key, distances_m, {}), quick);
        EXPECT_EQ(unloaded.read_block(key, from_nothing_m, {}), quick);
        EXPECT_TRUE(distances_m == from_nothing_m);
        EXPECT_EQ(std::ranges::min(distances_m) < 0, quick != Contents::air);
        EXPECT_EQ(std::ranges::max(distances_m) >= 0, quick != Contents::rock);
        EXPECT_EQ(host.meshes.contains(key), quick == Contents::mixed);
        return quick;
    };
    EXPECT_EQ(contents({0, 6, 7, 3}), Contents::mixed) << "The hill's top.";
    EXPECT_EQ(contents({0, 6, 7, 0}), Contents::rock) << "Where the plain was.";
    EXPECT_EQ(contents({0, 9, 7, -3}), Contents::mixed) << "The valley's floor.";
    EXPECT_EQ(contents({0, 9, 7, 0}), Contents::air);
    EXPECT_EQ(contents({0, 7, 9, 6}), Contents::mixed) << "Built in the sky.";
    EXPECT_EQ(contents({0, 7, 9, -7}), Contents::mixed) << "A cave.";
    EXPECT_EQ(contents({0, 7, 9, -5}), Contents::rock);
}

TEST(Voxels, AHoleOfThirtyVoxelsShowsAtEveryLevel) {
    const Terrain plain(4000, [](double, double) { return 50.1; });
    LiveLand land(plain, {.cover_all = false});
    Host host(land.ground(), {.radius_m = 48, .levels = 5}, {2000, 2000});
    const auto x_of = [](int level) { return 2000 + (level == 0 ? 0 : 42 << level); };
    for (int level = 0; level < 5; ++level)
        land.edit(sphere(Action::dig, {1.0 * x_of(level), 2000, 50.1}, 15));
    host.settle(land.ground());
    // Each is wholly or partly in its own level, by the volume that the triangles enclose.
    std::array<double, 5> dug_m3{};
    std::array<bool, 5> in_level{};
    host.for_triangles([&](const Mesh& mesh, const std::array<Point3, 3>& corners) {
        const Point3 middle = (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
        for (int level = 0; level < 5; ++level) {
            if (middle.z > 50 || std::abs(middle.x - x_of(level)) > 20) continue;
            dug_m3[level] += area_from_above(corners) * (50.1 - middle.z);
            in_level[level] |= mesh.key.level == level && middle.z < 40;
        }
    });
    for (int level = 0; level < 5; ++level) {
        EXPECT_TRUE(in_level[level]) << level;
        EXPECT_NEAR(dug_m3[level] / (2 * math::kPi * 15 * 15 * 15 / 3), 1, level < 4 ? 0.06 : 0.25) << level;
    }
}

TEST(Voxels, VerticesHaveTheGroundsNormalsAndMaterials) {
    const Terrain slope(248, [](double x, double) { return 10 + 0.75 * x; });
    LiveLand land(slope);
    const Point3 centre = on(land.ground(), 120, 120);
    land.edit(sphere(Action::dig, centre, 6));
    const Host host(land.ground(), {.radius_m = 48, .levels = 1}, {120, 120});
    std::set<Material> in_the_hole;
    for (const auto& [key, mesh] : host.meshes) {
        for (std::uint32_t k = 0; k < mesh->surface_indices; k += 7) {
            const Vertex& vertex = mesh->vertices[mesh->indices[k]];
            const Point3 place =
                key.origin_m(0.5) + Point3{vertex.place_m[0], vertex.place_m[1], vertex.place_m[2]};
            const Point3 normal =
                Point3{1.0 * vertex.normal[0], 1.0 * vertex.normal[1], 1.0 * vertex.normal[2]}.unit();
            ASSERT_NEAR(land.ground().distance_m(place), 0, 0.01);
            if ((place - centre).length() > 6.1) {
                ASSERT_GT(normal.dot({-0.6, 0, 0.8}), 0.999);
                ASSERT_EQ(vertex.material, Material::grass);
            } else if (place.z < land.ground().height_m(place.flat()) - 0.1) {
                ASSERT_GT(normal.dot((centre - place).unit()), 0.999);
                in_the_hole.insert(vertex.material);
            }
        }
    }
    EXPECT_TRUE(in_the_hole.contains(Material::soil));
    EXPECT_GE(*in_the_hole.rbegin(), Material::shale);
}

}  // namespace
}  // namespace thalweg::voxel::test
