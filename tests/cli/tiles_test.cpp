// The finished maps, whole and in tiles.
#include <fmt/core.h>
#include <png.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "cli/program.hpp"

namespace thalweg::test {
namespace {

using testing::HasSubstr;

struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint16_t> samples;

    int at(int x, int y) const { return samples[static_cast<std::size_t>(y) * width + x]; }
};

class Maps : public Program {
protected:
    /// 1 km at 4 m, so that every pass has something to do.
    void generate(const std::string& flags = "") const {
        run("thalweg generate --set vertices_per_side=261 --set quad_cm=400 --set spawn_pad_m=20 "
            "--set pipeline.water.least_river_km2=0.01 " +
            flags);
    }

    Picture picture(const std::string& name) const {
        const std::string file = here.read(name);
        png_image image{.version = PNG_IMAGE_VERSION};
        if (!png_image_begin_read_from_memory(&image, file.data(), file.size()))
            throw std::runtime_error(name);
        std::vector<std::uint16_t> samples(static_cast<std::size_t>(image.width) * image.height);
        std::vector<std::uint8_t> bytes(samples.size());
        const bool wide = image.format == PNG_FORMAT_LINEAR_Y;
        EXPECT_TRUE(png_image_finish_read(
            &image, nullptr, wide ? static_cast<void*>(samples.data()) : bytes.data(), 0, nullptr))
            << name;
        if (!wide) std::ranges::copy(bytes, samples.begin());
        return {static_cast<int>(image.width), static_cast<int>(image.height), samples};
    }

    /// Compares each map of a tile with the world's, and its shade with that of the one tile in `one/`.
    void expect_tile(const std::string& folder, int cells, int tile_x, int tile_y) const {
        const Json maps = json_at(here.read(folder + "/tiles.json"), "maps");
        ASSERT_GE(maps.items.size(), 13U);
        const int seam_columns = json_at(here.read(folder + "/tiles.json"), "wraps").boolean ? 1 : 0;
        for (const Json& map : maps.items) {
            const std::string name = fmt::format("{}/{}_x{}_y{}.png", folder, map.text, tile_x, tile_y);
            const Picture whole =
                picture(map.text == "shade"              ? "one/shade_x0_y0.png"
                        : map.text.starts_with("layer_") ? "world/layers/" + map.text.substr(6) + ".png"
                                                         : "world/" + map.text + ".png");
            const Picture tile = picture(name);
            ASSERT_EQ(tile.width, std::min(cells + 1, whole.width + (map.text == "shade" ? 0 : seam_columns) -
                                                          tile_x * cells))
                << name;
            ASSERT_EQ(tile.height, std::min(cells + 1, whole.height - tile_y * cells)) << name;
            int wrong = 0;
            for (int y = 0; y < tile.height; ++y) {
                for (int x = 0; x < tile.width; ++x)
                    wrong +=
                        tile.at(x, y) != whole.at((tile_x * cells + x) % whole.width, tile_y * cells + y);
            }
            EXPECT_EQ(wrong, 0) << name;
        }
    }

    /// A picture of 120 x 60 pixels, each `rgba(x, y)`.
    template <class Rgba>
    void draw(const std::string& name, const Rgba& rgba) const {
        std::vector<std::uint8_t> bytes;
        bytes.reserve(std::size_t{120} * 60 * 4);
        for (int i = 0; i < 120 * 60 * 4; ++i)
            bytes.push_back(static_cast<std::uint8_t>(rgba(i / 4 % 120, i / 480) >> (24 - i % 4 * 8)));
        png_image image{.version = PNG_IMAGE_VERSION, .width = 120, .height = 60, .format = PNG_FORMAT_RGBA};
        ASSERT_TRUE(
            png_image_write_to_file(&image, (here.path() / name).c_str(), 0, bytes.data(), 0, nullptr));
    }

    /// 2.4 km round, on 750 final columns to 300 of geology. Ice, desert and a mark lie across the seam.
    void paint_planet() const {
        draw("map.png", [](int x, int y) -> std::uint32_t {
            if (y < 6 || (x > 50 && x < 70)) return 0x0000ffff;
            return y < 24 ? 0xffff00ff : (y < 42 ? 0x00ff00ff : 0xffffffff);
        });
        draw("marks.png", [](int x, int y) -> std::uint32_t {
            return (x < 10 || x >= 110) && y >= 20 && y < 30 ? 0xff0000ff : 0;
        });
        here.write("legend.json",
                   R"({"classes": [{"name": "sea", "color": "#0000ff", "sea": true, "depth_m": 40},
            {"name": "dry, hot", "color": "#ffff00", "peak_m": 60, "slope_deg": 12, "detail": {"droplets_per_cell": 0.01}},
            {"name": "hills", "color": "#00ff00", "peak_m": 150, "slope_deg": 25},
            {"name": "ice", "color": "#ffffff", "peak_m": 50, "slope_deg": 5, "snow": true}]})");
        here.write(
            "marks.json",
            R"({"marks": [{"name": "road", "color": "#00ffff"}, {"name": "town", "color": "#ff0000"}]})");
        here.write("planet.json", R"({"quad_cm": 320, "layers": {"sand": {"also_on": "dry, hot"}},
            "pipeline": {"water": {"least_river_km2": 0.01}},
            "planet": {"template": "map.png", "legend": "legend.json", "circumference_km": 2.4}})");
    }

    void expect_refusal(const std::string& command, int exit_code, const std::string& words) const {
        const auto before = here.contents();
        const Outcome outcome = shell(command);
        EXPECT_EQ(outcome.exit_code, exit_code) << command;
        EXPECT_THAT(outcome.err, HasSubstr(words)) << command;
        EXPECT_EQ(here.contents(), before) << command;
    }
};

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
        EXPECT_EQ(here.contents(folder).size(), 14U);
        expect_tile(folder, cells, x, y);
    }
}

TEST_F(Maps, ShardsThatRunAtOnceMakeThePlainRunsFolder) {
    generate();
    run("thalweg tiles world --tile-cells 100 && thalweg tiles world --out one");
    expect_tile("world/tiles", 100, 1, 2);
    run("for i in 0 1 2; do thalweg tiles world --tile-cells 100 --shard $i/3 --out shared & done; wait");
    EXPECT_EQ(here.contents("shared"), here.contents("world/tiles"));
    EXPECT_EQ(here.contents("shared").size(), 9 * 13 + 1U);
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
    EXPECT_EQ(here.contents("world/tiles").size(), 2 * 13 + 2U);
    expect_refusal("thalweg tiles world --tile-cells 100 --only 1,1 --no-detail", 2, "detail is true");
    expect_refusal("thalweg tiles world --shard 0/2", 2, "tile_cells is 100");
    generate("--seed 8");
    expect_refusal("thalweg tiles world --tile-cells 100 --only 1,1", 2, "made again");
    EXPECT_THAT(run("thalweg tiles world").err, HasSubstr("replaced"));
    EXPECT_EQ(here.contents("world/tiles").size(), 13 + 2U);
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
