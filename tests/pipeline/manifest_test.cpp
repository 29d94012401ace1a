#include "pipeline/manifest.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>
#include <limits>
#include <sstream>

#include "core/hash.hpp"
#include "pipeline/describe_manifest.hpp"
#include "pipeline/loading.hpp"
#include "pipeline/presets.hpp"
#include "pipeline/scratch.hpp"
#include "pipeline/written_path.hpp"

namespace thalweg {
namespace {

using test::load;
using test::refusal;
using test::settings;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Manifest, NamesTheLineAndTheNearestKey) {
    EXPECT_EQ(
        refusal("{\"pipeline\": {\n\"fluvial\": {\n\"stpes\": 3}}}"),
        R"(maps/m.json:3: unknown key "pipeline.fluvial.stpes". Did you mean "pipeline.fluvial.steps"?)");
    EXPECT_THAT(refusal(R"({"Seed": 1})"), HasSubstr("mean \"seed\""));
    EXPECT_THAT(refusal(R"({"sea_level": 1})"), HasSubstr("mean \"sea_level_m\""));
    EXPECT_THAT(refusal(R"({"fluvial": {}})"), HasSubstr("mean \"pipeline.fluvial\""));
    EXPECT_THAT(refusal(R"({"layers": {"rock": {"slope": [1, 2]}}})"), HasSubstr("layers.rock.slope_deg"));
}

TEST(Manifest, SaysWhatAKeyTakes) {
    EXPECT_EQ(refusal("{\n\"quad_cm\": \"200\"}"),
              R"(maps/m.json:2: quad_cm must be a number from 1 to 1000000, not "200".)");
    for (const char* text :
         {"[]", "null", R"({"seed": 1.5})", R"({"seed": null})", R"({"quad_cm": 0})", R"({"size": 64})",
          R"({"pipeline": 3})", R"({"layers": []})", R"({"source": {"kind": "plate"}})",
          R"({"source": {"flip": 1}})", R"({"elevation_m": [9, 1]})", R"({"elevation_m": [1, 2, 3]})",
          R"({"elevation_m": {"min": 1, "top": 2}})", R"({"pipeline": {"faults": {"major": [1, 2.5]}}})",
          R"({"pipeline": {"lithology": {"k_multipliers": []}}})",
          R"({"pipeline": {"particle": {"inertia": 2}}})"}) {
        EXPECT_THAT(refusal(text), AllOf(HasSubstr("m.json:1: "), HasSubstr("must be"))) << text;
    }
    EXPECT_THAT(refusal(R"({"elevation_m": [5, 5]})"), HasSubstr("high above its low"));
    EXPECT_THAT(refusal(R"({"source": {"kind": "file"}})"), HasSubstr("source.path"));
    EXPECT_THAT(refusal(R"({"layers": {"a.b": {}}})"), HasSubstr("cannot name a layer"));
    EXPECT_THAT(refusal(R"({"layers": {"a\nb": {}}})"), HasSubstr("cannot name a layer"));
    EXPECT_THAT(refusal(R"({"layers": {"Rock": {}}})"), HasSubstr(R"(Did you mean "rock"?)"));
}

TEST(Manifest, TakesEverySeedOf64BitsAndNoOther) {
    EXPECT_EQ(load(R"({"seed": 9223372036854775807})").seed, std::numeric_limits<std::int64_t>::max());
    EXPECT_EQ(load(R"({"seed": -9223372036854775808})").seed, std::numeric_limits<std::int64_t>::min());
    EXPECT_EQ(load(R"({"seed": 12.0})").seed, 12);
    EXPECT_THAT(refusal(R"({"seed": 9223372036854775808})"), HasSubstr("64 bits"));
    EXPECT_THAT(refusal(R"({"seed": -9223372036854775809})"), HasSubstr("64 bits"));
}

TEST(Manifest, TakesElevationInThreeForms) {
    const Range<double> expected{-10, 900};
    EXPECT_EQ(load(R"({"elevation_m": [-10, 900]})").elevation_m, expected);
    EXPECT_EQ(load(R"({"elevation_m": {"max": 900, "min": -10}})").elevation_m, expected);
    EXPECT_EQ(load(R"({"elevation_m": "auto"})").elevation_m, std::nullopt);
}

TEST(Manifest, AssignmentsOverrideItAsAShellUserTypesThem) {
    const Manifest manifest =
        load(R"({"seed": 1, "elevation_m": [-5, 5]})", {{"seed", "+007"},
                                                        {"level", "2024"},
                                                        {"elevation_m.max", "80"},
                                                        {"pipeline.fluvial.m", ".4"},
                                                        {"pipeline.faults.major", "1,2"},
                                                        {"pipeline.relief", R"({"octaves": 3})"},
                                                        {"layers.rock.slope_deg", "[30, 90]"}});
    EXPECT_EQ(manifest.seed, 7);
    EXPECT_EQ(manifest.level, "2024");
    EXPECT_EQ(manifest.elevation_m, (Range<double>{-5, 80}));
    EXPECT_EQ(manifest.fluvial.m, 0.4);
    EXPECT_EQ(manifest.tectonics.faults.major, (Range<int>{1, 2}));
    EXPECT_EQ(manifest.tectonics.relief.octaves, 3);
    EXPECT_EQ(manifest.layers.at("rock").slope_deg, (Range<double>{30, 90}));
    EXPECT_THAT(refusal("", {{"seed", "nan", "--seed"}}), HasSubstr("--seed: seed must be"));
    EXPECT_THAT(refusal("", {{"pipeline.fluvial.kk", "1"}}), HasSubstr("--set: unknown key"));
}

TEST(Manifest, PathsStartWhereTheyWereWritten) {
    for (const std::string path : {R"(dem/tile.tif)", R"(dem\\tile.tif)", R"(dem\tile.tif)"}) {
        EXPECT_EQ(load(R"({"source": {"path": ")" + path + "\"}}").source.path, "maps/dem/tile.tif") << path;
    }
    EXPECT_EQ(load(R"({"source": {"path": "new\up\N46.hgt"}})").source.path, "maps/new/up/N46.hgt");
    EXPECT_EQ(load(R"({"source": {"path": "a.tif"}})", {{"source.path", "b.tif"}}).source.path, "b.tif");
}

TEST(Manifest, PathsAreFoundAsWindowsAndMacOsFindThem) {
    const test::Scratch here;
    const auto found = [&](const std::string& written) {
        return resolve_path(here.path(), written).substr(here.path().string().size() + 1);
    };
    for (const char* name : {"Maps/I\u0302le.PNG", "Maps/\xe9t\xe9.png", "Maps/Twin.png", "Maps/TWIN.png"})
        here.write(name, "");
    EXPECT_EQ(found("maps\\\u00eele.png"), "Maps/I\u0302le.PNG");
    EXPECT_EQ(found("MAPS/\u00c9t\u00e9.png"), "Maps/\xe9t\xe9.png");
    EXPECT_EQ(found("maps/Twin.png"), "Maps/Twin.png");
    for (const char* unknown : {"maps/ile.png", "maps/twin.png"}) EXPECT_EQ(found(unknown), unknown);
}

TEST(Manifest, DefaultsFollowTheSourceAndYieldToTheUser) {
    const Manifest block = load(R"({"pipeline": {"fluvial": {"receivers": 2}}})", {{"source.kind", "block"}});
    EXPECT_EQ(block.fluvial.receivers, 2);
    EXPECT_EQ(block.fluvial.levels, 1);
    EXPECT_EQ(block.fluvial.hillslope_area_m2, 0);
    EXPECT_EQ(block.source.uplift_mm_yr, 0.25);

    const Manifest file = load(R"({"source": {"path": "a.tif"}})");
    EXPECT_EQ(file.source.kind, "file");
    EXPECT_EQ(file.elevation_m, std::nullopt);
    EXPECT_FALSE(file.erodes());
}

TEST(Manifest, ResolvedSettingsReadBackToTheSameBits) {
    for (int trial = 0; trial < 20; ++trial) {
        Manifest manifest = load(R"({"layers": {"snow": {"height_m": [900, 9000]}}})");
        manifest.seed = static_cast<std::int64_t>(Seed(trial).bits());
        manifest.fluvial.k = Seed(trial)["k"].uniform(1e-6, 1e-4);
        manifest.sea_level_m = Seed(trial)["sea"].uniform(-100, 100);
        const Manifest again = load(settings(manifest));
        EXPECT_EQ(again.seed, manifest.seed);
        EXPECT_EQ(again.fluvial.k, manifest.fluvial.k);
        EXPECT_EQ(again.sea_level_m, manifest.sea_level_m);
        EXPECT_EQ(settings(again), settings(manifest));
    }
}

TEST(Manifest, SaysWhichSettingsHaveNoEffect) {
    EXPECT_THAT(idle_settings(load(R"({"pipeline": {"fluvial": {"k": 1e-4}}})")), IsEmpty());
    EXPECT_THAT(idle_settings(load(R"({"pipeline": {"strata": {"contrast": 1}}})")), IsEmpty());
    EXPECT_THAT(
        idle_settings(load(
            R"({"stage": "fluvial", "pipeline": {"fluvial": {"fill_every": 1}, "strata": {"contrast": 1}}})")),
        ElementsAre(AllOf(HasSubstr("fill_every"), HasSubstr("needless")), HasSubstr("pipeline.strata")));
    EXPECT_THAT(
        idle_settings(load(R"({"source": {"path": "a.tif"}, "pipeline": {"fluvial": {"steps": 9}}})")),
        ElementsAre(HasSubstr("source.erode_yr")));
    EXPECT_THAT(idle_settings(load(R"({"pipeline": {"volcanoes": {"radius_km": 2}}})")),
                ElementsAre(HasSubstr("count is 0")));
    EXPECT_TRUE(idle_settings(load(R"({"pipeline": {"volcanoes": {"radius_km": 2, "count": 1}}})")).empty());
}

TEST(Manifest, TheCommentedOneOffersAClimate) {
    std::string text = commented_manifest({});
    EXPECT_FALSE(load(text).has_climate);
    for (const char* line : {R"(// "climate": {)", R"(// "rain_mm_yr")", "// },"}) {
        ASSERT_THAT(text, HasSubstr(line));
        text.erase(text.find(line), 2);
    }
    EXPECT_TRUE(load(text).has_climate && load(text).places.contains("climate.rain_mm_yr"));
}

TEST(Manifest, AStoredOneThatNamesNoEditionIsOfTheFirst) {
    const std::string stored = THALWEG_SOURCE_DIR "/tests/cli/data/full_world/manifest.json";
    const Manifest old = load_manifest_file(stored);
    EXPECT_EQ(old.edition, 1);
    EXPECT_EQ(old.tectonics.continent.drowned, 0);
    EXPECT_EQ(settings(load(settings(old))), settings(old));
    EXPECT_EQ(settings(load(commented_manifest(old))), settings(old));

    const Manifest renewed =
        load_manifest({.document = read_lenient_json(stored), .assignments = {{"edition", "2"}}});
    EXPECT_GT(renewed.tectonics.continent.drowned, 0);
    EXPECT_EQ(load(R"({"seed": 3, "pipeline": {"plates": {"count": 4}}})").edition, kLatestEdition);
    EXPECT_EQ(load(settings(load("{}"))).edition, kLatestEdition);
}

TEST(Manifest, TheCommentedOneHoldsWithItsKeysOnOrOff) {
    for (const Preset& preset : presets()) {
        const ManifestSources sources{.preset = std::string(preset.name), .assignments = {{"quad_cm", "50"}}};
        const std::string expected = settings(load_manifest(sources));
        std::string text = commented_manifest(load_manifest(sources));
        EXPECT_EQ(settings(load(text)), expected);

        // But for a climate that is off, since its braces alone would turn it on.
        if (const std::size_t off = text.find(R"(// "climate")"); off != std::string::npos)
            text.erase(off, text.find("// },") - off);

        std::string switched_on;
        std::istringstream lines(text);
        for (std::string line; std::getline(lines, line);) {
            if (line.find("\": ") != std::string::npos && line.find("// \"") != std::string::npos) {
                line.erase(line.find("//"), 2);
            }
            switched_on += line + '\n';
        }
        EXPECT_TRUE(load(switched_on).places.contains("pipeline.fluvial.k"));
        EXPECT_EQ(settings(load(switched_on)), expected);
    }
}

TEST(Manifest, TheExamplesLoadAndWasteNoSetting) {
    int count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(THALWEG_SOURCE_DIR "/examples")) {
        if (entry.path().extension() != ".json") continue;
        EXPECT_THAT(idle_settings(load_manifest_file(entry.path())), IsEmpty()) << entry.path();
        ++count;
    }
    EXPECT_GE(count, 2);
}

TEST(Manifest, TheReferencePageIsCurrent) {
    std::ostringstream page;
    page << std::ifstream(THALWEG_SOURCE_DIR "/docs/manifest.md").rdbuf();
    EXPECT_TRUE(page.str().ends_with(manifest_tables())) << "Run scripts/update-docs.";
}

}  // namespace
}  // namespace thalweg
