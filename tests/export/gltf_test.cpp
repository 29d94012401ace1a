#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/error.hpp"
#include "core/noise.hpp"
#include "export/fixture.hpp"
#include "export/glb_reader.hpp"
#include "export/mesh_textures.hpp"
#include "export/targets.hpp"
#include "io/painting.hpp"
#include "support/contexts.hpp"
#include "water/water_index.hpp"

namespace thalweg::test {
namespace {

using ::testing::HasSubstr;

constexpr std::array kFiles{"world.glb", "world_lod1.glb", "world_lod2.glb"};

/// The fixture with rough ground, and its rivers and lake carved as a real world's are.
class RoughWorld : public ExportFixture {
public:
    Grid<float> heights;

    RoughWorld(int width, int height, double cell_m) : ExportFixture(width, height, cell_m) {
        const Frame& frame = settings.frame;
        heights = Noise(Seed(3), {.wavelength_m = 24 * cell_m, .octaves = 4}).grid({}, frame);
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x)
                heights(x, y) += static_cast<float>(height_m(x * cell_m, y * cell_m));
        }
        WaterIndex(vectors().waters, frame).carve(0, 0, heights);
    }

    void stream(const Context& ctx, const ExportGrid& grid, bool with_layers,
                const TakeBand& take) const override {
        ExportFixture::stream(ctx, grid, with_layers, [&](GroundBand band) {
            band.height_m = {heights.row(band.first_row), band.height_m.size()};
            take(band);
        });
    }
};

class Exported {
public:
    ExportResult result;

    explicit Exported(const ExportSource& source, const ExportOptions& options = {},
                      const Context& ctx = {}) {
        StagedFolder folder(scratch_ / "out", kFixtureFolder);
        result = export_gltf(ctx, source, options, folder);
        folder.commit();
    }

    std::filesystem::path operator/(const char* name) const { return scratch_ / "out" / name; }
    Grid<Pixel> decode(const std::string& jpeg) const {
        return read_painting({}, write_bytes(scratch_ / "texture.jpg", jpeg)).pixels;
    }

private:
    ScratchFolder scratch_;
};

double worst_error_m(const std::vector<GlbMesh>& ground, const RoughWorld& world) {
    const Grid<double> top = rasterise(ground, world.settings.frame);
    double worst = 0;
    for (std::size_t i = 0; i < top.size(); ++i) worst = std::max(worst, std::abs(top[i] - world.heights[i]));
    return worst;
}

TEST(Gltf, HasRocksAndPlantsAsInstancesInAFileOfTheirOwn) {
    ExportFixture world(61, 41, 20);
    world.scattered = true;
    const Glb file(Exported(world) / "scatter.glb");
    const auto of = [&](const char* kind, const char* attribute) {
        const Json node = file.nodes(kind).at(0);
        const Json* lists = node.find("extensions")->find("EXT_mesh_gpu_instancing")->find("attributes");
        return file.values(Glb::number(*lists, attribute)).at(0);
    };
    EXPECT_THAT(of("oak", "TRANSLATION"),
                testing::ElementsAre(900, static_cast<float>(world.height_m(900, 100)), 100));
    EXPECT_THAT(of("oak", "SCALE"), testing::Each(testing::DoubleNear(0.5, 1e-6)));
    // A quarter turn from east to south, and then 30 degrees towards the east.
    EXPECT_THAT(of("angular_rock", "ROTATION"),
                testing::Pointwise(testing::DoubleNear(0.003), {-0.183, -0.683, -0.183}));
    EXPECT_THAT(of("angular_rock", "SCALE"), testing::Pointwise(testing::DoubleNear(1e-6), {2.0, 0.8, 1.5}));
}

/// Edges that no triangle runs back along, or that two run the same way, other than the world's own.
int cracks(const std::vector<GlbMesh>& ground, const Frame& frame) {
    std::map<std::pair<Point, Point>, int> edges;
    for (const GlbMesh& mesh : ground) {
        for (const auto& corners : mesh.triangles) {
            for (int i = 0; i < 3; ++i)
                ++edges[{mesh.positions[corners[i]], mesh.positions[corners[(i + 1) % 3]]}];
        }
    }
    int count = 0;
    for (const auto& [edge, uses] : edges) {
        const auto outermost = [&own = edge](int axis, double extent_m) {
            const double at = own.first[axis];
            return at == own.second[axis] && (at == 0 || at == static_cast<float>(extent_m));
        };
        const bool outer = outermost(0, frame.extent_x_m()) || outermost(2, frame.extent_y_m());
        count += uses != 1 || edges.contains({edge.second, edge.first}) == outer;
    }
    return count;
}

TEST(Gltf, TheFixtureComesBackTheRightWayUpAndInItsColours) {
    const ExportFixture world;
    const Exported out(world, {.max_error_m = 0.05});
    const Glb file(out / "world.glb");
    const std::vector<GlbMesh> ground = file.meshes("Ground");
    const Grid<double> top = rasterise(ground, world.settings.frame);
    for (int y = 0; y < 201; ++y) {
        for (int x = 0; x < 301; ++x)
            ASSERT_NEAR(top(x, y), world.height_m(4 * x, 4 * y), 0.05) << x << ", " << y;
    }
    for (const int y : {0, 200}) {
        for (const int x : {0, 300}) EXPECT_NEAR(top(x, y), world.height_m(4 * x, 4 * y), 1e-4);
    }
    EXPECT_DOUBLE_EQ(area_m2(ground), 1200.0 * 800.0);

    const Json& material = file.item("materials", ground.at(0).material);
    const Grid<Pixel> picture =
        out.decode(file.image(*material.find("pbrMetallicRoughness")->find("baseColorTexture")));
    const auto colour_at = [&](double x_m, double z_m) {
        const auto& positions = ground[0].positions;
        const auto vertex =
            std::ranges::find_if(positions, [&](Point p) { return p[0] == x_m && p[2] == z_m; });
        const Point uv = ground[0].uvs.at(vertex - positions.begin());
        return picture(static_cast<int>(uv[0] * picture.width()), static_cast<int>(uv[1] * picture.height()))
            .colour;
    };
    const Colour grass = colour_at(0, 0), rock = colour_at(1200, 0), sea = colour_at(0, 800),
                 sand = colour_at(1200, 800);
    EXPECT_GT(grass.g, grass.b + 40);
    EXPECT_NEAR(rock.r, rock.b, 25);
    EXPECT_GT(sea.b, sea.r + 40);
    EXPECT_GT(sand.r, 180);
}

TEST(Gltf, EveryLevelKeepsItsBoundAndMeetsEveryOther) {
    const RoughWorld world(640, 530, 1.1);
    const Exported out(world, {.max_error_m = 0.75});
    const Glb finest(out / kFiles[0]);
    const std::vector<Json> nodes = finest.nodes("Ground");
    ASSERT_EQ(nodes.size(), 4U);

    std::array<std::vector<GlbMesh>, 3> levels;
    for (int level = 0; level < 3; ++level) {
        const double bound_m = 0.75 * (1 << (2 * level));
        std::vector<GlbMesh> listed;
        for (const Json& node : nodes) {
            EXPECT_EQ(node.find("extras")->find("lod_errors_m")->items.at(level).real, bound_m);
            listed.push_back(finest.mesh(
                static_cast<int>(node.find("extras")->find("lod_meshes")->items.at(level).integer)));
        }
        levels[level] = Glb(out / kFiles[level]).meshes("Ground");
        const double error_m = worst_error_m(levels[level], world);
        EXPECT_LE(error_m, bound_m);
        EXPECT_GT(error_m, 0.9 * bound_m) << "it has more triangles than it needs";
        EXPECT_EQ(worst_error_m(listed, world), error_m);
        // So a plain import shows the ground once, face up.
        EXPECT_NEAR(area_m2(levels[level]), 639 * 529 * 1.21, 0.1);
    }
    EXPECT_EQ(cracks(levels[0], world.settings.frame), 0);
    EXPECT_EQ(cracks({levels[2][0], levels[0][1], levels[1][2], levels[2][3]}, world.settings.frame), 0);

    std::map<Point, Point> normals;
    int shared = 0;
    for (const GlbMesh& tile : levels[0]) {
        for (std::size_t i = 0; i < tile.positions.size(); ++i) {
            const auto [known, fresh] = normals.emplace(tile.positions[i], tile.normals[i]);
            shared += !fresh;
            ASSERT_EQ(known->second, tile.normals[i]);
        }
    }
    EXPECT_GT(shared, 50);
}

TEST(Gltf, AnySizeWillDo) {
    for (const auto& [width, height] : {std::pair(2, 2), {3, 514}, {513, 2}, {512, 7}, {1024, 5}}) {
        SCOPED_TRACE(std::to_string(width) + " x " + std::to_string(height));
        const RoughWorld world(width, height, 2.0);
        const std::vector<GlbMesh> ground = Glb(Exported(world) / kFiles[0]).meshes("Ground");
        EXPECT_LE(worst_error_m(ground, world), 1.0);
        EXPECT_EQ(cracks(ground, world.settings.frame), 0);
    }
}

TEST(Gltf, ATileMayHaveMoreVerticesThanSixteenBitsCount) {
    const RoughWorld world(290, 240, 2.0);
    const std::vector<GlbMesh> ground =
        Glb(Exported(world, {.max_error_m = 0.001}) / kFiles[0]).meshes("Ground");
    EXPECT_GT(ground.at(0).positions.size(), 65536U);
    EXPECT_LE(worst_error_m(ground, world), 0.001);
}

TEST(Gltf, TheNormalMapRestoresTheSamplesSlopes) {
    const RoughWorld world(160, 120, 2.0);
    const Exported out(world, {.max_error_m = 2});
    const Glb file(out / kFiles[0]);
    const GlbMesh ground = file.meshes("Ground").at(0);
    const Grid<Pixel> map =
        out.decode(file.image(*file.item("materials", ground.material).find("normalTexture")));
    double plain = 0;
    double mapped = 0;
    for (std::size_t i = 0; i < ground.positions.size(); ++i) {
        const auto x = static_cast<int>(ground.positions[i][0] / 2);
        const auto y = static_cast<int>(ground.positions[i][2] / 2);
        if (world.settings.frame.on_edge(x, y)) continue;
        const Point truth{world.heights(x - 1, y) - world.heights(x + 1, y), 4,
                          world.heights(x, y - 1) - world.heights(x, y + 1)};
        const Point n = ground.normals[i];
        const Point t = ground.tangents[i];
        const Colour texel = map(x, y).colour;
        for (int axis = 0; axis < 3; ++axis) {
            const double b = n[(axis + 1) % 3] * t[(axis + 2) % 3] - n[(axis + 2) % 3] * t[(axis + 1) % 3];
            const double bent =
                ((texel.r - 127.5) * t[axis] + (texel.g - 127.5) * b + (texel.b - 127.5) * n[axis]) / 127.5;
            const double wanted = truth[axis] / std::hypot(truth[0], truth[1], truth[2]);
            plain += math::square(n[axis] - wanted);
            mapped += math::square(bent - wanted);
        }
    }
    EXPECT_LT(mapped, plain / 4);
}

TEST(Gltf, WaterLiesOnTheSimplifiedGround) {
    // The lake, and a river, cross from one tile to the next.
    const RoughWorld world(660, 330, 2.0);
    const Frame& frame = world.settings.frame;
    const Waters waters = world.vectors().waters;
    const Glb file(Exported(world, {.max_error_m = 2}) / kFiles[0]);
    const Grid<double> ground = rasterise(file.meshes("Ground"), frame);
    const Grid<double> sea = rasterise(file.meshes("Sea"), frame);
    const Grid<double> lake = rasterise(file.meshes("Lakes"), frame);
    const Grid<double> rivers = rasterise(file.meshes("Rivers"), frame);

    for (std::size_t i = 0; i < ground.size(); ++i) {
        if (std::abs(world.heights[i]) < 0.21F) continue;
        ASSERT_EQ(sea[i] != kUncovered, world.heights[i] < 0) << i;
        ASSERT_TRUE(sea[i] == kUncovered || std::abs(sea[i]) <= 0.02) << i;
    }

    const Mask in_lake = WaterIndex({.lakes = waters.lakes}, frame).mask(0, 0, frame.width, frame.height);
    const double level_m = waters.lakes[0].level_m;
    for (std::size_t i = 0; i < ground.size(); ++i) {
        if (in_lake[i] != 0 && world.heights[i] < level_m - 0.21) {
            ASSERT_NEAR(lake[i], level_m, 0.021) << i;
        }
        ASSERT_LT(lake[i] == kUncovered ? 0 : ground[i] - level_m, 1e-3) << i;
    }
    EXPECT_NEAR(area_m2(file.meshes("Lakes")) / waters.lakes[0].area_m2, 1, 0.05);
    EXPECT_EQ(lake(528, 250), kUncovered) << "the island";

    for (const Reach& reach : waters.reaches) {
        for (std::size_t i = 1; i + 1 < reach.points.size(); ++i) {
            const RiverPoint& point = reach.points[i];
            const std::size_t at = ground.index(static_cast<int>(std::lround(point.at_m.x / 2)),
                                                static_cast<int>(std::lround(point.at_m.y / 2)));
            EXPECT_GT(rivers[at], ground[at]) << reach.id << ", " << i;
            EXPECT_LT(rivers[at], ground[at] + 2 * point.depth_m) << reach.id << ", " << i;
        }
    }
}

TEST(Gltf, ShallowsStayWetAndFlatsStayDryAtEveryLevel) {
    RoughWorld world(120, 90, 2.0);
    const Frame& frame = world.settings.frame;
    world.heights = Noise(Seed(5), {.wavelength_m = 60}).grid({}, frame);
    const Exported out(world);
    for (const char* name : kFiles) {
        const Grid<double> sea = rasterise(Glb(out / name).meshes("Sea"), frame);
        // North of the lake.
        for (std::size_t i = 0; i < sea.index(0, 50); ++i) {
            if (std::abs(world.heights[i]) < 0.41F) continue;
            ASSERT_EQ(sea[i] != kUncovered, world.heights[i] < 0) << name << ", " << i;
        }
    }
}

TEST(Gltf, TheBytesDependOnNeitherThreadsNorBands) {
    RoughWorld world(530, 40, 2.0);
    const Exported plain(world);
    for (const Context& ctx : every_context()) {
        world.band_rows = ctx.threads();
        const Exported out(world, {}, ctx);
        for (const char* name : kFiles)
            EXPECT_TRUE(read_bytes(out / name) == read_bytes(plain / name)) << describe(ctx);
    }
}

TEST(Gltf, ResamplesToASizeAndSaysSo) {
    const Exported out(ExportFixture(), {.size = 100});
    EXPECT_THAT(out.result.notes.at(0), HasSubstr("301 x 201 to 100 x 67"));
    EXPECT_DOUBLE_EQ(area_m2(Glb(out / kFiles[0]).meshes("Ground")), 1200.0 * 800.0);
}

TEST(Gltf, OddNamesStayText) {
    ExportFixture world(20, 12);
    world.settings.level = "Île \"d'or\" /\\ {0}}\n`x`";
    world.settings.layers = {"a|b {}", "névé"};
    const Exported out(world);
    EXPECT_EQ(Glb(out / kFiles[0]).item("scenes", 0).find("name")->text, world.settings.level);
    EXPECT_THAT(read_bytes(out / "IMPORT.md"),
                ::testing::AllOf(HasSubstr("| `a\\|b {}` |"), HasSubstr("{0}}")));
    std::set<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(out / "."))
        names.insert(entry.path().filename());
    EXPECT_THAT(names, ::testing::ElementsAre(".thalweg", "IMPORT.md", kFiles[0], kFiles[1], kFiles[2]));
}

TEST(Gltf, RefusesWhatCannotBeDone) {
    const auto refusal = [](const ExportFixture& world, const ExportOptions& options) {
        return message_of<InputError>([&] { const Exported out(world, options); });
    };
    EXPECT_THAT(refusal(ExportFixture(90000, 45000), {}),
                ::testing::AllOf(HasSubstr("4 GiB"), HasSubstr("--window")));
    EXPECT_THAT(refusal(ExportFixture(1000000000, 2), {}), HasSubstr("GB, but"));
    EXPECT_THAT(refusal(ExportFixture(), {.size = 1}), HasSubstr("--size"));
    for (const double error_m : {0.0, -1.0, std::nan("")})
        EXPECT_THAT(refusal(ExportFixture(), {.max_error_m = error_m}), HasSubstr("--max-error"));
}

TEST(Gltf, LayersTakeTheirColoursFromTheWordsInTheirNames) {
    EXPECT_EQ(natural_colour("PineForest2"), natural_colour("forest_floor"));
    EXPECT_EQ(natural_colour("beach-grass"), natural_colour("grass"));
    EXPECT_EQ(natural_colour("ROCKY"), natural_colour("rock"));
    EXPECT_NE(natural_colour("sandstone"), natural_colour("sand"));
    EXPECT_LT(natural_colour("black_sand").r, natural_colour("sand").r - 60);
    EXPECT_NE(natural_colour("zone_a"), natural_colour("zone_b"));
}

}  // namespace
}  // namespace thalweg::test
