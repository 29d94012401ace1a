#include <png.h>

#include <algorithm>
#include <cmath>

#include "cli/program.hpp"
#include "core/colour.hpp"

namespace thalweg::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr Pixel kSea{rgb(0x3366aa)};
constexpr Pixel kPlain{rgb(0x99cc66)};
constexpr Pixel kHills{rgb(0x996644)};
constexpr int kWidth = 160;
constexpr int kHeight = 80;

/// Three islands, one of them across the seam, and a cap that rings the south pole.
Pixel islands(int x, int y) {
    const auto within = [&](int centre_x, int centre_y, int radius) {
        const int dx = std::min(std::abs(x - centre_x), kWidth - std::abs(x - centre_x));
        return dx * dx + (y - centre_y) * (y - centre_y) < radius * radius;
    };
    if (within(60, 30, 14)) return kHills;
    return within(60, 30, 22) || within(0, 30, 15) || within(115, 25, 8) || y >= 68 ? kPlain : kSea;
}

class Painted : public Program {
protected:
    Painted() {
        paint("map.png", islands);
        write_legend(150);
        write_manifest("m.json", R"("circumference_km": 8)");
    }

    void paint(const std::string& name, Pixel (*pixel)(int, int), int width = kWidth,
               int height = kHeight) const {
        std::vector<Pixel> pixels;
        pixels.reserve(static_cast<std::size_t>(width) * height);
        for (int i = 0; i < width * height; ++i) pixels.push_back(pixel(i % width, i / width));
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        image.width = width;
        image.height = height;
        image.format = PNG_FORMAT_RGBA;
        ASSERT_TRUE(
            png_image_write_to_file(&image, (here.path() / name).c_str(), 0, pixels.data(), 0, nullptr));
    }

    void write_legend(int peak_m) const {
        here.write("legend.json", R"({"classes": [{"name": "sea", "color": "#3366aa", "sea": true},
            {"name": "plain", "color": "#99cc66", "uplift_mm_yr": 0.05},
            {"name": "hills", "color": "#996644", "slope_deg": 18, "peak_m": )" +
                                      std::to_string(peak_m) + "}]}");
    }

    void write_manifest(const std::string& name, const std::string& planet_keys) const {
        here.write(name, R"({"quad_cm": 2000, "planet": {"template": "map.png", "legend": "legend.json",
                             "coast_jitter_px": 0, "cell_m": 40, )" +
                             planet_keys + "}}");
    }

    /// The message of a command that must end with exit code 2.
    std::string refusal(const std::string& command) const {
        const Outcome outcome = shell(command);
        EXPECT_EQ(outcome.exit_code, 2) << command << "\n" << outcome.err;
        return outcome.err;
    }

    /// "WIDTH x HEIGHT" of the grid `key` in a command's JSON.
    static std::string grid(const std::string& json, const std::string& key) {
        return to_line(json_at(json, key + ".width")) + " x " + to_line(json_at(json, key + ".height"));
    }

    bool exists(const std::string& name) const { return fs::exists(here.path() / name); }
};

TEST_F(Painted, EveryWayOfSharingOutABakeGivesThePlainBytes) {
    const std::string plain = run("thalweg bake m.json --out plain --threads 1 --json").out;
    EXPECT_EQ(to_line(json_at(plain, "partial")), "false");
    EXPECT_GT(json_at(here.read("plain/run.json"), "stages.fluvial.cell_steps").integer, 0);
    EXPECT_FALSE(exists("plain/checkpoints"));

    run("thalweg bake m.json --out only --only 3,1 --threads 7 && thalweg bake m.json --out only --resume");
    EXPECT_EQ(world_files("only"), world_files("plain"));

    run("for i in 0 1 2 3 4; do thalweg bake m.json --out shards --shard $i/5 || touch failed & done; wait");
    EXPECT_FALSE(exists("failed"));
    const std::string resumed = run("thalweg bake m.json --out shards --resume --json").out;
    EXPECT_EQ(to_line(json_at(resumed, "run.stages.fluvial.cell_steps")), "0");
    EXPECT_EQ(world_files("shards"), world_files("plain"));

    run("thalweg generate m.json --stage coast --out generated --threads 3");
    EXPECT_EQ(world_files("generated"), world_files("plain"));
}

TEST_F(Painted, ABakeWithAClimateSharesOutAndRunsAgain) {
    const std::string bake = "thalweg bake m.json --set climate.latitude_deg=40 ";
    run(bake + "--out plain --threads 1 && thalweg bake m.json --out dry");
    EXPECT_NE(here.read("plain/geology.tif"), here.read("dry/geology.tif"));
    EXPECT_TRUE(exists("plain/fields/rainfall.tif") && exists("plain/fields/moisture.tif"));
    EXPECT_FALSE(exists("dry/fields/rainfall.tif"));

    run(bake + "--out only --only 0,2 --threads 7");
    refusal(bake + "--out only --resume --set climate.wind_from_deg=90");
    run(bake + "--out only --resume && thalweg bake plain/manifest.json --out again");
    EXPECT_EQ(world_files("only"), world_files("plain"));
    EXPECT_EQ(world_files("again"), world_files("plain"));
}

TEST_F(Painted, APartialBakeSaysSo) {
    const Outcome part = run("thalweg bake m.json --only 1-2 --json");
    EXPECT_THAT(part.err, HasSubstr("Bake_001 is partial: 2 of 4"));
    EXPECT_EQ(to_line(json_at(part.out, "partial")), "true");
    EXPECT_EQ(to_line(json_at(part.out, "solved")), "[1, 2]");
    EXPECT_EQ(to_line(json_at(part.out, "missing")), "[0, 3]");
    const Json listed = json_at(run("thalweg plan m.json --json").out, "landmasses");
    const double cells = listed.items.at(1).find("cells")->real + listed.items.at(2).find("cells")->real;
    EXPECT_NEAR(json_at(part.out, "stats.land_cells").real, cells, 0.02 * cells);

    EXPECT_THAT(refusal("thalweg stats Bake_001"), AllOf(HasSubstr("partial"), HasSubstr("--resume")));
    EXPECT_THAT(refusal("thalweg tiles Bake_001"), HasSubstr("partial"));
    EXPECT_THAT(refusal("thalweg bake m.json --only 4"), HasSubstr("from 0 to 3"));
    for (const std::string flags :
         {"--only 3-1", "--only 1,", "--only -1", "--shard 0/2", "--shard 2/2 --out x"}) {
        refusal("thalweg bake m.json " + flags);
    }
    EXPECT_FALSE(exists("Bake_002"));
}

TEST_F(Painted, ResumeSolvesDamagedCheckpointsAgain) {
    run("thalweg bake m.json --out plain && thalweg bake m.json --out w --only 0-3");
    std::string bytes = here.read("w/checkpoints/landmass_0000.solved");
    bytes.at(bytes.size() / 8) ^= 0x10;
    here.write("w/checkpoints/landmass_0000.solved", bytes);
    run("cd w/checkpoints && truncate -s 100 landmass_0001.solved && touch landmass_0002.solved.0a.part "
        "mine");
    EXPECT_THAT(run("thalweg bake m.json --out w --resume").err,
                AllOf(HasSubstr("0000.solved is damaged"), HasSubstr("2 of 4 landmasses were solved")));
    run("rm w/checkpoints/mine && rmdir w/checkpoints");
    EXPECT_EQ(world_files("w"), world_files("plain"));
}

TEST_F(Painted, ResumeRefusesTheWorkOfOtherInputs) {
    run("thalweg bake m.json --out w --only 1");
    const auto before = here.contents("w");
    for (const std::string flags :
         {"--seed 8", "--size 100", "--set pipeline.fluvial.k=1e-4", "--set pipeline.alluvium.depth_m=1"}) {
        EXPECT_THAT(refusal("thalweg bake m.json --out w --resume " + flags), HasSubstr("checkpoints"));
    }
    write_legend(151);
    refusal("thalweg bake m.json --out w --only 2");
    write_legend(150);
    paint("map.png", [](int x, int y) { return x + y == 0 ? kHills : islands(x, y); });
    refusal("thalweg bake m.json --out w --resume");
    EXPECT_EQ(here.contents("w"), before);

    paint("map.png", islands);
    run("mkdir moved && mv m.json map.png legend.json moved && echo '// A remark.' >> moved/legend.json");
    run("thalweg bake moved/m.json --out w --resume");
    const auto finished = here.contents("w");
    EXPECT_THAT(run("thalweg bake moved/m.json --out w --resume").err, HasSubstr("nothing to do"));
    refusal("thalweg bake moved/m.json --out w --resume --seed 8");
    EXPECT_EQ(here.contents("w"), finished);
}

TEST_F(Painted, AStoppedBakeLeavesThePreviousWorldAndGoesOn) {
    run("thalweg bake m.json --out w && cp -r w old && thalweg bake m.json --seed 8 --out new");
    EXPECT_EQ(shell("thalweg bake m.json --seed 8 --out w --set elevation_m=0,1").exit_code, 1);
    run("diff -r -x checkpoints w old && thalweg stats w");
    EXPECT_THAT(run("thalweg bake m.json --seed 8 --out w --resume").err, HasSubstr("4 of 4"));
    EXPECT_EQ(world_files("w"), world_files("new"));

    run("thalweg bake m.json --seed 8 & pid=$!; "
        "until set -- Bake_001/checkpoints/*.solved; [ -e $1 ] || [ -e Bake_001/meta.json ] || ! kill -0 "
        "$pid; "
        "do :; done; kill -9 $pid; wait; thalweg bake m.json --seed 8 --resume");
    EXPECT_EQ(world_files("Bake_001"), world_files("new"));
}

TEST_F(Painted, BakesAreNumberedAndSpareOtherFolders) {
    run("mkdir Bake_004; thalweg bake m.json --size 65 & thalweg bake m.json --size 65; wait");
    EXPECT_EQ(world_files("Bake_005"), world_files("Bake_006"));

    here.write("mine/checkpoints/model.bin", "precious");
    const auto before = here.contents("mine");
    for (const std::string command : {"bake", "bake --resume", "bake --only 0", "plan"}) {
        EXPECT_THAT(refusal("thalweg " + command + " m.json --out mine"), HasSubstr("left alone"));
    }
    EXPECT_EQ(here.contents("mine"), before);
    refusal("thalweg plan m.json --out Bake_005");

    EXPECT_THAT(refusal("truncate -s 200 map.png && thalweg bake m.json"), HasSubstr("map.png"));
    EXPECT_FALSE(exists("Bake_007"));
}

TEST_F(Painted, AStoredWorldRunsAgainWithoutItsSources) {
    paint("marks.png", [](int x, int y) {
        return Pixel{rgb(0xff0000), std::uint8_t(x % 80 < 9 && y < 40 ? 255 : 0)};
    });
    here.write("marks/legend.json", R"({"marks": [{"name": "town", "color": "#ff0000"}]})");
    write_manifest("marked.json",
                   R"("width_km": 6, "overlay": "marks.png", "overlay_legend": "marks/legend.json")");
    run("thalweg bake marked.json --out w && thalweg bake marked.json --out bare --set planet.overlay=");
    EXPECT_EQ(here.read("w/geology.tif"), here.read("bare/geology.tif")) << "Inert marks change no bit.";
    // The first patch is 9 pixels by 40, of 37.5 m, in the north-west corner.
    const Json town = json_at(here.read("w/overlay.json"), "features").items.at(0);
    EXPECT_EQ(town.find("mark")->text, "town");
    EXPECT_NEAR(town.find("area_m2")->real, 9 * 40 * 37.5 * 37.5, 10000);
    EXPECT_NEAR(town.find("centre_m")->items.at(0).real, 4.5 * 37.5, 20);
    EXPECT_NEAR(town.find("centre_m")->items.at(1).real, 20 * 37.5, 20);
    const Json marks = json_at(run("thalweg plan marked.json --json").out, "overlay.marks");
    EXPECT_EQ(marks.items.at(0).find("pieces")->integer, 2);

    const Outcome again = run("rm -r *.png *.json marks && mv w moved && thalweg bake moved --out again");
    EXPECT_THAT(again.err, Not(HasSubstr("no effect")));
    EXPECT_EQ(world_files("again"), world_files("moved"));
}

TEST_F(Painted, GridsFollowThePaintingsProportions) {
    const std::string round = run("thalweg plan m.json --json --set planet.cell_m=39.95").out;
    EXPECT_EQ(grid(round, "geology"), "200 x 100");
    EXPECT_EQ(json_at(round, "geology.cell_m").real, 40);
    EXPECT_EQ(grid(round, "final"), "400 x 199");

    const std::string flat = run("thalweg plan m.json --json --set planet.width_km=4").out;
    EXPECT_EQ(to_line(json_at(flat, "wraps")), "false");
    EXPECT_EQ(grid(flat, "geology"), "101 x 51");
    EXPECT_EQ(grid(flat, "final"), "201 x 101");
    EXPECT_EQ(grid(run("thalweg plan m.json --json --size 90").out, "geology"), "90 x 45");

    paint("map.png", islands, 50, kHeight);
    EXPECT_EQ(grid(run("thalweg plan m.json --json --size 80").out, "geology"), "50 x 80");
    const std::string tall = run("thalweg generate m.json --json --size 161 --set planet.width_km=4").out;
    EXPECT_EQ(grid(tall, "final"), "101 x 161");
    EXPECT_TRUE(exists("world/height.png"));
}

TEST_F(Painted, PlanListsClassesAndLandmasses) {
    write_legend(3000);
    EXPECT_THAT(run("thalweg plan m.json").out, AllOf(HasSubstr("3000 m at 18°"), HasSubstr("too narrow"),
                                                      HasSubstr("rings the planet, touches a pole")));
    EXPECT_TRUE(exists("plan/maps/class.png"));

    const std::string json = run("thalweg plan m.json --json").out;
    const Json hills = json_at(json, "classes").items.at(2);
    EXPECT_EQ(hills.find("name")->text, "hills");
    EXPECT_NEAR(hills.find("share")->real, 3.14 * 14 * 14 / (kWidth * kHeight), 0.003);
    EXPECT_LT(hills.find("peak_m")->real, 1000);
    EXPECT_EQ(json_at(json, "landmasses").items.size(), 4U);
}

TEST_F(Painted, AllLandAndAllSeaBakeWrappedOrFlat) {
    for (const bool land : {false, true}) {
        paint(
            "map.png", land ? +[](int, int) { return kPlain; } : +[](int, int) { return kSea; });
        for (const std::string flags : {"", "--set planet.width_km=4"}) {
            run("thalweg plan m.json --size 80 " + flags);
            const std::string json = run("thalweg bake m.json --size 80 --json " + flags).out;
            EXPECT_NEAR(json_at(json, "stats.land_share").real, land ? 1 : 0, 0.07) << flags;
        }
    }
}

TEST_F(Painted, GenerateStopsAtAnyStage) {
    for (const std::string stage : {"forcing", "fluvial"}) {
        const std::string json =
            run("thalweg generate m.json --json --set sea_level_m=50 --stage " + stage).out;
        EXPECT_NEAR(json_at(json, "stats.land_share").real, 0.34, 0.03) << stage;
        EXPECT_EQ(json_at(json, "stats.height_m").items.at(0).real, 50) << stage;
    }
}

TEST_F(Painted, MistakesInThePlanetBlockAreNamed) {
    write_manifest("both.json", R"("circumference_km": 8, "width_km": 8)");
    EXPECT_THAT(refusal("thalweg plan both.json"), AllOf(HasSubstr("both.json:2"), HasSubstr("width_km")));
    EXPECT_THAT(refusal("thalweg plan m.json --set planet.template=lost.png"),
                AllOf(HasSubstr("planet.template"), HasSubstr("lost.png")));
    EXPECT_THAT(refusal("thalweg plan m.json --set planet.overlay=map.png"), HasSubstr("overlay_legend"));
    EXPECT_THAT(refusal("thalweg generate m.json --set quad_cm=10"), HasSubstr("thalweg bake"));
    const Outcome huge =
        shell("ulimit -v 4000000; thalweg bake m.json --set planet.cell_m=0.5 --set planet.width_km=20");
    EXPECT_EQ(huge.exit_code, 1);
    EXPECT_THAT(huge.err, AllOf(HasSubstr("too little memory"), HasSubstr("planet.cell_m")));
    EXPECT_FALSE(exists("plan") || exists("Bake_001"));
    EXPECT_THAT(run("thalweg plan m.json --set pipeline.fluvial.steps=3").err,
                HasSubstr("steps has no effect"));
}

TEST_F(Painted, PlanAndBakeTakeAWorldFromASeed) {
    here.write("seed.json", "{}");
    EXPECT_GT(json_at(run("thalweg plan seed.json --size 65 --json").out, "expected.bake.memory_mb").real, 0);
    EXPECT_TRUE(exists("plan/maps/uplift.png"));
    run("thalweg bake seed.json --size 65 && thalweg generate --stage coast --size 65");
    EXPECT_EQ(world_files("Bake_001"), world_files("world"));
    EXPECT_THAT(here.read("world/manifest.json"), Not(HasSubstr("planet")));
    refusal("thalweg bake seed.json --size 65 --only 0");
}

}  // namespace
}  // namespace thalweg::test
