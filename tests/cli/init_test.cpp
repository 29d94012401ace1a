#include "cli/program.hpp"

#include "runtime/painted_paths.hpp"

namespace thalweg::test {
namespace {

using testing::HasSubstr;

class Init : public Program {
protected:
    void SetUp() override {
        std::filesystem::copy(THALWEG_SOURCE_DIR "/examples/painted", here.path() / "art");
    }
};

TEST_F(Init, ADraftBakesAsItIsWhereverItsFolderMoves) {
    here.write("my \"maps\"/map.png", here.read("art/island.png"));
    const std::string said = run("thalweg init 'my \"maps\"/a' --from my*/map.png --seed 5 --json").out;
    EXPECT_EQ(json_at(said, "classes").items.size(), 7U);
    EXPECT_EQ(to_line(json_at(said, "wraps")), "false");
    run("mv my* moved && thalweg bake moved/a/manifest.json --size 130");
    EXPECT_EQ(json_at(here.read("Bake_001/meta.json"), "seed").integer, 5);
}

TEST_F(Init, SaysWhatItGuessed) {
    const std::string said = run("thalweg init --from art/island.png --set planet.circumference_km=30").out;
    EXPECT_THAT(said, testing::ContainsRegex("#8f6444 .* mountain"));
    EXPECT_THAT(said, HasSubstr("30 km round"));
    EXPECT_EQ(json_at(here.read("manifest.json"), "planet.circumference_km").real, 30);
}

TEST_F(Init, ARefusalLeavesEveryFileAsItWas) {
    here.write("a/manifest.json", "mine");
    here.write("b/legend.json", "mine");
    const auto before = here.contents();
    for (const char* rest : {"a --from art/island.png", "b --from art/island.png", "--from art/legend.json",
                             "--from missing.png", "--from art/island.png --set planet.cell_m=0"}) {
        EXPECT_EQ(shell(std::string("thalweg init ") + rest).exit_code, 2) << rest;
        EXPECT_EQ(here.contents(), before) << rest;
    }
}

TEST_F(Init, ThePaintedExampleBakesWithItsOverlay) {
    EXPECT_THAT(run("thalweg bake art/manifest.json --size 200").err, testing::Not(HasSubstr("unmatched")));
    EXPECT_THAT(here.read("Bake_001/overlay.json"), HasSubstr("road"));
}

TEST_F(Init, PaintedRoadsReachTheRuntimeAsTheirMarkSays) {
    const auto roads = [&](const std::string& keys) {
        here.write("art/overlay-legend.json",
                   R"({"marks": [{"name": "road", "color": "#202020", "kind": "path")" + keys + "}]}");
        run("thalweg bake art/manifest.json --size 129 --out w");
        return painted_paths(here.path() / "w");
    };
    const std::vector<scatter::Path> paved = roads(R"(, "surface": "stone", "road_width_m": 8)");
    ASSERT_FALSE(paved.empty());
    EXPECT_EQ(paved[0].kind, scatter::PathKind::stone);
    EXPECT_EQ(paved[0].half_width_m, 4);
    EXPECT_LT((paved[0].points_m[0] - Vec2{11190, 5110}).length(), 50);
    EXPECT_TRUE(roads(R"(, "surface": "none")").empty());

    // As the first release wrote it.
    here.write("w/overlay.json", R"({"marks": [{"index": 1, "kind": "path"}], "features": [{"index": 1,
    "lines": [{"width_m": 100, "points_m": [[1, 2], [3, 4]]}]}]})");
    EXPECT_THAT(painted_paths(here.path() / "w"), testing::ElementsAre(scatter::Path{{{1, 2}, {3, 4}}}));
    here.write("w/overlay.json", R"({"features": [{"index": 1, "lines": 7}]})");
    EXPECT_THROW(painted_paths(here.path() / "w"), InputError);
}

TEST_F(Init, APoliticalMapIsAnEarth) {
    const std::filesystem::path map = THALWEG_SOURCE_DIR "/../shared/data/maps/political_6000.jpg";
    if (!exists(map)) GTEST_SKIP() << "needs " << map;
    std::filesystem::create_symlink(map, here.path() / "map.jpg");
    const std::string said = run("thalweg init --from map.jpg --json").out;
    double sea = 0;
    for (const Json& each : json_at(said, "classes").items) {
        if (each.find("sea")->boolean) sea += each.find("share")->real;
    }
    EXPECT_NEAR(sea, 0.66, 0.02);
    EXPECT_EQ(json_at(here.read("manifest.json"), "planet.circumference_km").real, 100);
}

}  // namespace
}  // namespace thalweg::test
