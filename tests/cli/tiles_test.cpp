// The finished maps, whole and in tiles.
#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "cli/maps.hpp"

namespace thalweg::test {
namespace {

using testing::HasSubstr;

TEST_F(Maps, GenerateWritesEveryFileAndLayersSumTo255) {
    generate("--set layers.snow.weight=0 --set layers.moss.flow=0.3,1");
    const auto files = here.contents("world");
    for (const char* name : {"rivers.geojson", "lakes.geojson", "build_zones.geojson", "height.png",
                             "flow.png", "wear.png", "deposit.png", "curvature.png", "layers/moss.png"}) {
        EXPECT_TRUE(files.contains(name)) << name;
    }
    EXPECT_FALSE(files.contains("layers/snow.png"));
    std::vector<int> sums(std::size_t{261} * 261);
    for (const auto& layer : here.contents("world/layers")) {
        std::ranges::transform(sums, picture("world/layers/" + layer.first).samples, sums.begin(),
                               std::plus<>());
    }
    EXPECT_EQ(std::ranges::count(sums, 255), std::ssize(sums));
}

TEST_F(Maps, AnyTileMadeAloneEqualsThatPartOfTheWhole) {
    // The geology spans several tiles of its files, and the heightmap several bands.
    run("thalweg generate --set vertices_per_side=1301 --set quad_cm=300 --threads 3");
    run("thalweg tiles world --tile-cells 5000 --out one --threads 1");
    expect_tile("one", 5000, 0, 0);
    for (const auto& [cells, x, y] :
         {std::tuple{100, 0, 0}, {333, 3, 3}, {64, 16, 9}, {7, 92, 93}, {1, 1299, 650}}) {
        const std::string folder = fmt::format("t{}", cells);
        run(fmt::format("thalweg tiles world --tile-cells {} --only {},{} --out {}", cells, x, y, folder));
        EXPECT_EQ(here.contents(folder).size(), 15U);
        expect_tile(folder, cells, x, y);
    }
}

TEST_F(Maps, AClimateGivesARidgeAWetAndADrySide) {
    here.write("ridge.asc",
               ascii_grid([](int x, int y) { return 600 - 14 * std::abs(x - 35) + 7 * std::abs(y - 35); }));
    run("thalweg generate --source-file ridge.asc --set source.detail=true --set "
        "pipeline.water.least_river_km2=0.1 "
        "--set climate.wind_from_deg=270 --set climate.rain_mm_yr=700 --set climate.temperature_c=14");
    const auto side = [&](const std::string& layer, bool west) {
        const Picture weights = picture("world/layers/" + layer + ".png");
        const int half = weights.width / 2;
        int sum = 0;
        for (int i = 0; i < half * weights.height; ++i)
            sum += weights.at(i % half + (west ? 0 : half), i / half);
        return sum;
    };
    EXPECT_GT(side("forest_floor", true), 2 * side("forest_floor", false));
    EXPECT_GT(side("dry_grass", false), 2 * side("dry_grass", true));

    // The two valleys are the same size.
    std::array<double, 2> discharge_m3_s{};
    const Json rivers = json_at(here.read("world/rivers.geojson"), "features");
    for (const Json& river : rivers.items) {
        const auto& line = river.find("geometry")->find("coordinates")->items;
        double& most = discharge_m3_s[line.back().items[0].real < line.front().items[0].real ? 0 : 1];
        most = std::max(most, river.find("properties")->find("discharge_m3_s")->real);
    }
    EXPECT_GT(discharge_m3_s[0], 2 * discharge_m3_s[1]);
    EXPECT_GT(discharge_m3_s[1], 0);

    run("thalweg tiles world --tile-cells 5000 --out one && thalweg tiles world --tile-cells 50 --only 2,3 "
        "--out t");
    expect_tile("t", 50, 2, 3);
}

TEST_F(Maps, ShardsThatRunAtOnceMakeThePlainRunsFolder) {
    generate();
    run("thalweg tiles world --tile-cells 100 && thalweg tiles world --out one");
    expect_tile("world/tiles", 100, 1, 2);
    run("for i in 0 1 2; do thalweg tiles world --tile-cells 100 --shard $i/3 --out shared & done; wait");
    EXPECT_EQ(here.contents("shared"), here.contents("world/tiles"));
    EXPECT_EQ(here.contents("shared").size(), 9 * 14 + 1U);
}

TEST_F(Maps, APlanetsTilesEqualItsMapsRightAcrossTheSeam) {
    paint_planet();
    run("thalweg generate planet.json --set planet.overlay=marks.png --set planet.overlay_legend=marks.json");
    run("thalweg generate planet.json --out plain && rm marks.png");
    run("thalweg tiles world --out one && thalweg tiles world --tile-cells 200");
    EXPECT_EQ(json_at(here.read("one/tiles.json"), "tile_cells").integer, 2500);
    expect_tile("one", 2500, 0, 0);
    run("thalweg tiles world --tile-cells 200 --only 3,0 --out alone --threads 3");
    expect_tile("alone", 200, 3, 0);
    run("for i in 0 1 2; do thalweg tiles world --tile-cells 200 --shard $i/3 --out shared & done; wait");
    run("thalweg tiles world --tile-cells 200 --shard 11/12 --out shared");
    EXPECT_TRUE(here.contents("shared") == here.contents("world/tiles"));
    EXPECT_THAT(run("thalweg tiles world --tile-cells 200 --only 1,0 --shard 0/2").err,
                HasSubstr("shard 1/2"));

    const Picture marks = picture("world/overlay.png");
    EXPECT_EQ(marks.at(749, 150), 2);
    EXPECT_EQ(marks.at(200, 150), 0);
    for (const char* name : {"/height.png", "/flow.png", "/layers/snow.png"})
        EXPECT_TRUE(here.read(std::string("world") + name) == here.read(std::string("plain") + name)) << name;

    const auto mean_along = [&](const std::string& layer, int y) {
        const Picture weights = picture("world/layers/" + layer + ".png");
        return std::accumulate(&weights.samples[std::size_t{750} * y],
                               &weights.samples[std::size_t{750} * y + 200], 0) /
               200;
    };
    EXPECT_GT(mean_along("snow", 350), 200);
    EXPECT_EQ(mean_along("snow", 90), 0);
    EXPECT_GT(mean_along("sand", 90), 100);
    expect_refusal("thalweg generate planet.json --set layers.sand.also_on=dunes", 2, "dunes");
}

TEST_F(Maps, AWorldThatStoppedAtTheCoastGivesTheSameTiles) {
    generate();
    generate("--stage coast --out early");
    EXPECT_FALSE(here.contents("early").contains("height.png"));
    run("thalweg tiles early --out one && thalweg tiles early --no-detail --out plain");
    expect_tile("one", 1024, 0, 0);
    EXPECT_NE(here.read("plain/height_x0_y0.png"), here.read("one/height_x0_y0.png"));
}

TEST_F(Maps, TilesAreNeverMixedAndUsersFilesSurvive) {
    generate();
    run("thalweg tiles world --tile-cells 100 --only 2,2 && thalweg tiles world --tile-cells 100 --only 0,1");
    here.write("world/tiles/notes.txt", "mine");
    EXPECT_EQ(here.contents("world/tiles").size(), 2 * 14 + 2U);
    expect_refusal("thalweg tiles world --tile-cells 100 --only 1,1 --no-detail", 2, "detail is true");
    expect_refusal("thalweg tiles world --shard 0/2", 2, "tile_cells is 100");
    generate("--seed 8");
    expect_refusal("thalweg tiles world --tile-cells 100 --only 1,1", 2, "made again");
    EXPECT_THAT(run("thalweg tiles world").err, HasSubstr("replaced"));
    EXPECT_EQ(here.contents("world/tiles").size(), 14 + 2U);
    EXPECT_EQ(here.read("world/tiles/notes.txt"), "mine");
}

TEST_F(Maps, TilesRefusesWhatItCannotDo) {
    generate();
    generate("--stage fluvial --out early");
    here.write("thesis/draft.txt", "mine");
    expect_refusal("thalweg tiles early", 2, "--stage coast");
    expect_refusal("thalweg tiles world --seed 8", 2, "seed is 7");
    expect_refusal("thalweg tiles world --set layers.moss.weight=1", 2, "layers.moss");
    expect_refusal("thalweg tiles world --only 1,0", 2, "0,0 to 0,0");
    expect_refusal("thalweg tiles world --only 1", 2, "X,Y");
    expect_refusal("thalweg tiles world --shard 2/2", 2, "I/N");
    expect_refusal("thalweg tiles world --tile-cells 0", 2, "--tile-cells");
    expect_refusal("thalweg tiles world --out thesis", 2, "draft.txt");
    run("thalweg tiles world --seed 7 --set quad_cm=400");
    expect_refusal("ulimit -f 16; thalweg tiles world --no-detail", 1, "cannot write");
}

TEST_F(Maps, AFrozenWorldStillOpensAndGivesItsGround) {
    std::filesystem::copy(THALWEG_SOURCE_DIR "/tests/cli/data/full_world", here.path() / "world",
                          std::filesystem::copy_options::recursive);
    run("thalweg stats world && thalweg tiles world");
    // Detail may improve from one version to the next, but the ground under it is stored.
    const Picture then = picture("world/height.png");
    const Picture now = picture("world/tiles/height_x0_y0.png");
    ASSERT_EQ(now.samples.size(), then.samples.size());
    constexpr double kStepsPerM = 32;
    double apart_m = 0;
    for (std::size_t i = 0; i < now.samples.size(); ++i)
        apart_m += std::abs(now.samples[i] - then.samples[i]) / kStepsPerM;
    EXPECT_LT(apart_m / static_cast<double>(now.samples.size()), 1.0);
}

TEST_F(Maps, AFrozenWorldsManifestMakesItAgain) {
    const std::string frozen = THALWEG_SOURCE_DIR "/tests/cli/data/full_world";
    std::filesystem::copy(frozen, here.path() / "old", std::filesystem::copy_options::recursive);
    run("thalweg generate old/manifest.json");
    EXPECT_TRUE(picture("world/height.png").samples == picture("old/height.png").samples);
}

TEST_F(Maps, AnElevationFileKeepsItsHeightsUnlessAskedForDetail) {
    here.write("hill.asc", ascii_grid(hillside));
    run("thalweg generate --source-file hill.asc --set elevation_m=0,6553.5");
    const Picture heights = picture("world/height.png");
    ASSERT_EQ(heights.width, 70);
    for (int i = 0; i < 70 * 70; ++i) ASSERT_EQ(heights.samples[i], 10 * hillside(i % 70, i / 70)) << i;
    run("thalweg generate --source-file hill.asc --set source.detail=true");
    EXPECT_EQ(picture("world/height.png").width, 277);
    EXPECT_EQ(json_at(here.read("world/meta.json"), "detail.clipped_share").real, 0);
}

TEST_F(Maps, ClippingByDetailAloneFailsAndNamesARangeThatFits) {
    here.write("hill.asc", ascii_grid(hillside));
    const std::string command =
        "thalweg generate --source-file hill.asc --set source.detail=true "
        "--set pipeline.detail.amplitude_m=300,300 --set elevation_m=";
    expect_refusal(command + "100,342", 1, "The range that fits is [");
    const std::string message = shell(command + "100,342").err;
    const std::size_t start = message.rfind('[');
    run(command + "'" + message.substr(start, message.rfind(']') + 1 - start) + "'");
    EXPECT_EQ(json_at(here.read("world/meta.json"), "detail.clipped_share").real, 0);
}

TEST_F(Maps, AKillOrAFullDiskLeavesThePreviousWorldWhole) {
    generate();
    const auto before = here.contents("world");
    for (const char* file : {"meta.json", "height.png", "geology.tif", "preview.png"}) {
        const Outcome outcome =
            shell(fmt::format("thalweg generate --size 400 --seed 2 & p=$!; "
                              "until test -e .world.thalweg-*/new/{} || test ! -e /proc/$p/exe; do :; done; "
                              "kill -KILL $p; wait $p",
                              file));
        // The last of these files comes so late that the run may be over.
        if (json_at(here.read("world/meta.json"), "seed").integer == 2) {
            EXPECT_EQ(picture("world/height.png").width, 400);
            run("thalweg stats world");
            generate();
        } else {
            EXPECT_EQ(outcome.exit_code, 128 + SIGKILL);
        }
        auto now = here.contents("world");
        now["run.json"] = before.at("run.json");
        EXPECT_EQ(now, before) << file;
        run("rm -rf .world.thalweg-*");
    }
    expect_refusal("ulimit -f 100; thalweg generate --size 400 --seed 2", 1, "cannot write");
}

}  // namespace
}  // namespace thalweg::test
