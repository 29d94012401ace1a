#include "cli/program.hpp"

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
