#include <png.h>

#include "cli/program.hpp"

namespace thalweg::test {
namespace {

using testing::HasSubstr;

class Globe : public Program {
protected:
    /// An 8-bit grey PNG's pixels.
    std::vector<std::uint8_t> grey(const std::string& name) const {
        png_image image{.version = PNG_IMAGE_VERSION};
        EXPECT_NE(png_image_begin_read_from_file(&image, (here.path() / name).c_str()), 0);
        EXPECT_EQ(image.format, PNG_FORMAT_GRAY);
        std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(image));
        png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr);
        return pixels;
    }

    void expect_refusal(const std::string& command, const std::string& words, int exit_code = 2) const {
        const Outcome outcome = shell(command);
        EXPECT_EQ(outcome.exit_code, exit_code) << command;
        EXPECT_THAT(outcome.err, HasSubstr(words));
    }
};

TEST_F(Globe, WritesAFolderThatItsManifestMakesAgain) {
    const Outcome made = run("thalweg globe --seed 3 --regions 4000 --plates 9 --land 0.4 --size 128 --json");
    EXPECT_NEAR(json_at(made.out, "meta.land_share").real, 0.4, 0.03);
    EXPECT_EQ(json_at(here.read("globe/meta.json"), "regions").integer, 4000);
    EXPECT_GT(json_at(here.read("globe/meta.json"), "climate.land_rain_mm_yr").real, 0);
    const std::string record = here.read("globe/run.json");
    EXPECT_GT(json_at(record, "compute_seconds").real, json_at(record, "stages.climate.seconds").real);
    for (const char* name :
         {"elevation.tif", "koppen.png", "biomes.png", "preview.png", "globe.png", "report.html",
          "maps/plates.png", "maps/stress.png", "maps/age.png", "maps/rain.png"}) {
        EXPECT_TRUE(here.contents("globe").contains(name)) << name;
    }
    EXPECT_THAT(made.err, HasSubstr("thalweg generate globe --at "));

    EXPECT_THAT(run("thalweg globe globe --out again --threads 3 --simd scalar").err,
                testing::Not(HasSubstr("note")));
    EXPECT_EQ(world_files("again"), world_files("globe"));

    here.write("globe/notes.txt", "mine");
    run("thalweg globe --regions 2000 --size 64 --no-climate");
    EXPECT_FALSE(here.contents("globe").contains("koppen.png"));
    EXPECT_EQ(here.read("globe/notes.txt"), "mine");
}

TEST_F(Globe, ItsMiniatureBakes) {
    run("thalweg globe --regions 4000 --size 200 --no-climate");
    const Outcome baked = run("thalweg bake globe/planet.json --size 200 --json");
    EXPECT_NEAR(json_at(baked.out, "stats.land_share").real, 0.33, 0.17);
    EXPECT_TRUE(json_at(here.read("Bake_001/meta.json"), "wraps").boolean);
}

TEST_F(Globe, GivesAClimateToAReliefThatStartsAtAnyLongitude) {
    // Land from 0 to 90 degrees east, in a grid whose left edge is at 0.
    std::string grid = "ncols 72\nnrows 36\nxllcorner 0\nyllcorner -90\ncellsize 5\n";
    for (int i = 0; i < 72 * 36; ++i) grid += i % 72 < 18 ? "300 " : "-3000 ";
    here.write("relief.asc", grid);
    run("thalweg globe --source-file relief.asc --size 72 && rm relief.asc");
    const std::vector<std::uint8_t> koppen = grey("globe/koppen.png");
    ASSERT_EQ(koppen.size(), 72U * 36);
    for (int i = 0; i < 72 * 36; ++i) ASSERT_EQ(koppen[i] != 0, i % 72 >= 36 && i % 72 < 54) << i;
    EXPECT_GE(koppen[45], 17) << "the pole is cold or polar";
    EXPECT_LE(koppen[18 * 72 + 45], 7) << "the equator is tropical or arid";
    EXPECT_TRUE(here.contents("globe").contains("source/relief.asc"));
}

TEST_F(Globe, APlaceIsAWorldThatItsManifestMakesAgain) {
    const Outcome made = run("thalweg generate --set globe.regions=4000 --extent 20 --size 129 --json");
    EXPECT_THAT(made.err, HasSubstr("No place was named"));
    EXPECT_DOUBLE_EQ(json_at(made.out, "final.cell_m").real, 20000.0 / 128);
    EXPECT_NEAR(json_at(made.out, "stats.land_share").real, 0.5, 0.35);
    const std::string manifest = here.read("world/manifest.json");
    EXPECT_EQ(json_at(manifest, "climate.latitude_deg").real, json_at(manifest, "source.latitude_deg").real);
    run("thalweg generate world --out again");
    EXPECT_EQ(world_files("again"), world_files("world"));
}

TEST_F(Globe, OpenSeaNamesALandThatWorks) {
    const std::string command =
        "thalweg generate --set globe.regions=2000 --set globe.land_share=0.02 --set "
        "globe.climate=false --stage forcing --size 65 ";
    const Outcome refused = shell(command + "--at -90 180");
    EXPECT_EQ(refused.exit_code, 2);
    const std::size_t from = refused.err.find("--at ");
    ASSERT_NE(from, std::string::npos) << refused.err;
    run(command + refused.err.substr(from, refused.err.find(". ", from) - from));
}

TEST_F(Globe, RefusesWhatIsWrongBeforeAnyWork) {
    here.write("hill.asc", ascii_grid(hillside));
    here.write("mine/notes.txt", "mine");
    const auto before = here.contents();
    expect_refusal("thalweg globe --regions 10000001", "--regions");
    expect_refusal("thalweg globe --regions 1999", "2000");
    expect_refusal("thalweg globe --size 10", "64 pixels");
    expect_refusal("thalweg globe --out mine", "mine");
    expect_refusal("thalweg globe --source-file hill.asc", "whole planet");
    expect_refusal("thalweg generate --source-file hill.asc --at 0 0", "given relief");
    expect_refusal("thalweg generate --at 91 0", "latitude_deg");
    expect_refusal("thalweg generate --set source.latitude_deg=10", "longitude_deg");
    expect_refusal("thalweg generate --at 0 0 --extent 900 --set globe.radius_km=1000", "500 km");
    EXPECT_EQ(here.contents(), before);
}

}  // namespace
}  // namespace thalweg::test
