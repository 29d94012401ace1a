// Patching, saving and recovery.
#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <set>

#include "core/hash.hpp"
#include "io/png.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_manifest.hpp"
#include "pipeline/text.hpp"
#include "studio/projects.hpp"

namespace thalweg::studio {
namespace {

namespace fs = std::filesystem;
using test::message_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kCommented = R"(// "seed": 1, in a comment {
{
  "seed": 7,      // Chooses all.
  "_note": "a \"seed\": } in text",
  /* "planet": [ */
  "planet": {
    "template": "C:\maps\île.png",
    "cell_m": 8.0 // The last.
  },
  "empty": {
    // "k": 5e-5,
  },
  "range": [1e2, /* to */ 400,],
  "ends": {"min": 1, "max": 2},
  "list": [
    { "name": "a" },
    { "name": "b", "peak_m": 1 }
  ],
}
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
    const std::size_t at = text.find(from);
    EXPECT_NE(at, std::string::npos) << from;
    return text.replace(at, from.size(), to);
}

TEST(JsonPatch, ChangesOnlyWhatItMust) {
    const auto gives = [](const JsonPath& path, const Json& value, const char* from, const char* to) {
        EXPECT_EQ(with_value(kCommented, path, value), replaced(kCommented, from, to));
    };
    gives({"seed"}, 42, ": 7,", ": 42,");
    gives({"planet", "cell_m"}, 8, "8.0", "8.0");
    gives({"range"}, Range<int>{100, 500}, "400", "500");
    gives({"ends"}, Range<int>{1, 3}, ": 2}", ": 3}");
    gives({"list", 1U, "peak_m"}, 2.5, ": 1 }", ": 2.5 }");
    gives({"list", 0U, "massif", "fraction"}, 1, R"("a" })", R"("a", "massif": {"fraction": 1} })");
    gives({"planet", "width_km"}, 3, "    \"cell_m\"", "    \"width_km\": 3,\n    \"cell_m\"");
    gives({"empty", "k"}, 1, "    // \"k\"", "    \"k\": 1\n    // \"k\"");
    gives({"quad_cm"}, 1, "  ],\n}", "  ],\n  \"quad_cm\": 1,\n}");
    gives({"list", 2U}, "\"<c>", "1 }\n", "1 },\n    \"\\\"<c>\"\n");
    EXPECT_EQ(with_value("// Nothing", JsonPath{"a", "b"}, 1), "// Nothing\n{\"a\": {\"b\": 1}}\n");
    EXPECT_THROW(with_value(kCommented, JsonPath{"list", 5U}, 1), InputError);
}

TEST(JsonPatch, StraightensCurlyQuotes) {
    EXPECT_EQ(with_value("{“a”: “x, y”, “b”: 1} // “c”", JsonPath{"b"}, 2),
              R"({"a": "x, y", "b": 2} // “c”)");
}

TEST(JsonPatch, RemovesAKeyAndKeepsItsComment) {
    EXPECT_EQ(without_value(kCommented, JsonPath{"seed"}), replaced(kCommented, "\"seed\": 7,      ", ""));
    EXPECT_EQ(without_value(kCommented, JsonPath{"list", 1U}),
              replaced(kCommented, ",\n    { \"name\": \"b\", \"peak_m\": 1 }", ""));
    EXPECT_EQ(without_value(kCommented, JsonPath{"no", "such"}), kCommented);
    for (const JsonPath& path :
         {JsonPath{"new"}, {"planet", "new"}, {"empty", "new"}, {"ends", "new"}, {"list", 2U}})
        EXPECT_EQ(without_value(with_value(kCommented, path, 1), path), kCommented);
}

TEST(JsonPatch, KeepsTheEncodingAndTheLineEnds) {
    const auto with_line_ends = [](const std::string& text, const char* end) {
        std::string out;
        for (const char letter : text) out += letter == '\n' ? end : std::string(1, letter);
        return out;
    };
    const auto utf16 = [](const std::string& text, bool big_endian) {
        std::string out;
        for (const char32_t code : code_points(text)) {
            for (const bool high : {big_endian, !big_endian})
                out += static_cast<char>(high ? code >> 8U : code);
        }
        return out;
    };
    const std::string bom = "\xef\xbb\xbf";
    const std::vector<std::function<std::string(const std::string&)>> spellings{
        [&](const std::string& text) { return bom + with_line_ends(text, "\r\n"); },
        [&](const std::string& text) { return with_line_ends(text, "\r"); },
        [&](const std::string& text) { return utf16(bom + with_line_ends(text, "\r\n"), false); },
        [&](const std::string& text) { return utf16(text, true); },
        [&](const std::string& text) { return replaced(text, "î", "\xee"); },
        [&](const std::string& text) { return replaced(text, "\"seed\": 7", "\"seed\":\xc2\xa0 7"); }};
    for (const auto& spell : spellings) {
        for (const JsonPath& path : {JsonPath{"planet", "cell_m"}, {"planet", "new"}, {"list", 2U}}) {
            EXPECT_EQ(with_value(spell(kCommented), path, "Ødegård"),
                      spell(with_value(kCommented, path, "Ødegård")));
            EXPECT_EQ(without_value(spell(kCommented), path), spell(without_value(kCommented, path)));
        }
    }
}

TEST(Runs, ComeBackAndNeverLeaveTheSheet) {
    Grid<std::uint8_t> pixels(300, 7);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = mix(i / (i < 900 ? 3 : 400)) % 4;
    const std::string runs = pack_runs(pixels);
    Grid<std::uint8_t> back(300, 7);
    unpack_runs(runs, 4, back);
    EXPECT_EQ(back, pixels);
    EXPECT_THROW(unpack_runs(runs, 3, back), InputError);
    EXPECT_THROW(unpack_runs(runs.substr(0, runs.size() - 1), 4, back), InputError);
    for (const std::string& outside :
         {box(290, 0, 11, 1, 1), box(0, 7, 1, 1, 1), box(0, 5, 1, 3, 1), std::string(12, '\xff')})
        EXPECT_THROW(unpack_rectangles(outside, 4, back), InputError);
}

std::set<std::string> names_in(const fs::path& folder) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder))
        names.insert(entry.path().filename());
    return names;
}

class ProjectTest : public testing::Test {
protected:
    ProjectTest() {
        fs::create_directory(folder);
        start_blank({}, folder, {64, 48, 2, false});
    }

    Project open() const { return {{}, folder / "manifest.json"}; }
    std::string text(const char* name) const { return test::read_bytes(folder / name); }

    test::ScratchFolder scratch;
    fs::path folder = scratch / "world";
    const Change peak{kLegend, {"classes", 3U, "peak_m"}, 350};
};

TEST_F(ProjectTest, OneNumberChangesOneLineOfOneFile) {
    const std::string before = text("legend.json");
    Project project = open();
    project.edit({peak});
    EXPECT_TRUE(project.unsaved());
    EXPECT_THAT(project.save(false).files, ElementsAre("legend.json"));
    EXPECT_EQ(text("legend.json"), replaced(before, "\"peak_m\": 300", "\"peak_m\": 350"));
    EXPECT_FALSE(project.unsaved());
    EXPECT_THAT(project.changed_on_disk(), IsEmpty());
}

TEST_F(ProjectTest, ARefusedEditSaysWhyAndChangesNothing) {
    Project project = open();
    project.paint(kPainting, box(5, 5, 9, 9, 2));
    const Work before = project.work();
    const auto refusal = [&](const Change& change) {
        return message_of<InputError>([&] { project.edit({peak, change}); });
    };
    EXPECT_THAT(refusal({kLegend, {"classes", 3U, "slope_deg"}, 99}),
                testing::StartsWith("slope_deg must be"));
    EXPECT_THAT(refusal({kManifest, {"quad_cm"}, "x"}), testing::StartsWith("quad_cm must be"));
    EXPECT_THAT(refusal({kManifest, {"planet", "template"}, "../other.png"}), HasSubstr("which files"));
    EXPECT_THAT(refusal({kManifest, {"planet"}}), HasSubstr("which files"));
    EXPECT_THAT(refusal({kLegend, {"classes", 1U}}), HasSubstr("no such setting"));
    EXPECT_THAT(
        refusal(
            {kLegend, {"classes", 2U}, Json::object({{"name", "a"}, {"color", "#000"}, {"stroke", true}})}),
        HasSubstr("on the sheet"));
    EXPECT_TRUE(project.work() == before);
}

TEST_F(ProjectTest, SheetsComeBackAfterRecolouringAndRemoving) {
    Project project = open();
    project.paint(kPainting, box(5, 5, 20, 20, 2) + box(10, 10, 5, 1, 3) + box(12, 12, 1, 1, 4));
    project.paint(kOverlay, box(0, 0, 9, 2, 1) + box(3, 9, 2, 2, 3));
    project.save(false);
    project.edit(
        {{kLegend, {"classes", 4U, "color"}, "#123456"}, {kMarks, {"marks", 2U, "color"}, "#00ffff"}});
    project.remove(kLegend, 2, 3);
    project.remove(kMarks, 0, 0);
    EXPECT_THAT(project.save(false).notes, IsEmpty());

    const Project again = open();
    EXPECT_FALSE(again.recovered());
    EXPECT_TRUE(again.work() == project.work());
    const Work& work = again.work();
    EXPECT_THAT((std::array{(*work.classes)(5, 5), (*work.classes)(12, 12), (*work.overlay)(0, 0),
                            (*work.overlay)(3, 9)}),
                ElementsAre(2, 3, 0, 2));
    EXPECT_THAT(names_in(folder),
                ElementsAre("legend.json", "manifest.json", "map.png", "overlay-legend.json", "overlay.png"));
}

TEST_F(ProjectTest, NoticesAFileThatHasChangedOnDisk) {
    Project project = open();
    project.edit({peak});
    test::write_bytes(folder / "legend.json", text("legend.json"));
    EXPECT_THAT(project.changed_on_disk(), IsEmpty());
    const std::string theirs = text("legend.json") + "// Theirs.\n";
    test::write_bytes(folder / "legend.json", theirs);
    EXPECT_THAT(message_of<Conflict>([&] { project.save(false); }), HasSubstr("legend.json has changed"));
    EXPECT_EQ(text("legend.json"), theirs);
    EXPECT_EQ(project.reverted().work().texts[kLegend], theirs);
    project.save(true);
    EXPECT_THAT(text("legend.json"), HasSubstr("350"));
}

TEST_F(ProjectTest, UnsavedWorkOutlivesTheProcessAndStillNoticesAChange) {
    Project project = open();
    project.paint(kPainting, box(5, 5, 9, 9, 2));
    project.paint(kOverlay, box(1, 1, 2, 2, 1));
    project.edit({peak});
    project.keep();
    test::write_bytes(folder / "legend.json", text("legend.json") + "// Theirs.\n");

    Project next = open();
    EXPECT_TRUE(next.recovered());
    EXPECT_TRUE(next.work() == project.work());
    EXPECT_THAT(next.changed_on_disk(), ElementsAre("legend.json"));

    const std::string kept = text(".manifest.json.unsaved");
    test::write_bytes(folder / ".manifest.json.unsaved", kept.substr(0, kept.size() / 2));
    EXPECT_THAT(open().notes(), ElementsAre(HasSubstr("could not be taken up")));
    EXPECT_FALSE(open().unsaved());
}

TEST_F(ProjectTest, OpeningClearsWhatAKilledStudioLeft) {
    const std::set<std::string> clean = names_in(folder);
    test::write_bytes(folder / ".thalweg-Ab12Cd/new/map.png", "half");
    test::write_bytes(folder / ".manifest.json.unsaved.0123abcd.part", "half");
    open();
    EXPECT_EQ(names_in(folder), clean);
}

TEST_F(ProjectTest, ReadsUnsavedWorkOfTheFirstFormat) {
    fs::copy(THALWEG_SOURCE_DIR "/tests/studio/data/format_1.unsaved", folder / ".manifest.json.unsaved");
    const Project project = open();
    ASSERT_TRUE(project.recovered());
    EXPECT_EQ((*project.work().classes)(5, 5), 2);
    EXPECT_EQ((*project.work().overlay)(1, 1), 1);
    EXPECT_THAT(project.work().texts[kLegend], HasSubstr("350"));
}

TEST_F(ProjectTest, NeverOverwritesAPaintingThatItCannotGiveBack) {
    const Grid<Colour> shaded(64, 48, rgb(0x30609f));
    write_png({}, folder / "map.png", {64, 48, PngFormat::rgb8},
              std::as_bytes(std::span(shaded.data(), shaded.size())));
    const std::string original = text("map.png");
    Project project = open();
    project.paint(kPainting, box(5, 5, 9, 9, 2));
    EXPECT_THAT(project.save(false).files, ElementsAre("map-2.png", "manifest.json"));
    EXPECT_EQ(text("map.png"), original);
    EXPECT_TRUE(open().work() == project.work());
}

TEST_F(ProjectTest, WritesNothingOutsideItsFolder) {
    fs::rename(folder / "legend.json", scratch / "shared.json");
    fs::create_symlink(scratch / "shared.json", folder / "legend.json");
    fs::rename(folder / "map.png", scratch / "map.png");
    test::write_bytes(folder / "manifest.json", replaced(text("manifest.json"), "\"map.png", "\"../map.png"));
    const std::string outside = text("../shared.json") + text("../map.png");

    Project project = open();
    project.edit({peak});
    project.paint(kPainting, box(5, 5, 9, 9, 2));
    EXPECT_THAT(project.save(false).notes,
                testing::AllOf(testing::SizeIs(2), testing::Each(HasSubstr("outside"))));
    EXPECT_EQ(text("../shared.json") + text("../map.png"), outside);
    EXPECT_THAT(names_in(scratch.path()), ElementsAre("map.png", "shared.json", "world"));
    EXPECT_TRUE(open().work() == project.work());
}

TEST(Starts, ATracedPresetKeepsItsShoreAndItsHighGround) {
    const test::ScratchFolder folder;
    start_traced({}, folder.path(), "default", "3");
    const Project project({}, folder / "manifest.json");
    const Grid<std::uint8_t>& classes = *project.work().classes;
    const Geology ground = sample_preset({}, "default", "3", 129).geology;
    EXPECT_NEAR(project.frame().extent_x_m(), ground.frame.extent_x_m(), 8);
    int agreed = 0;
    std::map<std::string, std::pair<double, int>> heights_m;
    for (int y = 0; y < 128; ++y) {
        for (int x = 0; x < 128; ++x) {
            const LegendClass& kind = project.manifest().legend.classes[classes(8 * x, 8 * y)];
            agreed += kind.sea == (ground.land(x, y) == 0) ? 1 : 0;
            heights_m[kind.name].first += ground.height_m(x, y);
            ++heights_m[kind.name].second;
        }
    }
    const auto mean_m = [&](const char* name) { return heights_m[name].first / heights_m[name].second; };
    EXPECT_GT(agreed, 0.95 * 128 * 128);
    EXPECT_GT(mean_m("hills"), 2 * mean_m("plain"));
    EXPECT_GT(mean_m("mountains"), 1.5 * mean_m("hills"));
}

TEST(Starts, TellAPaintingFromAnElevationFile) {
    const auto started = [](const auto& pixel, PngFormat format) {
        const test::ScratchFolder folder;
        Grid<decltype(pixel(0.0))> pixels(80, 80);
        for (int y = 0; y < 80; ++y) {
            for (int x = 0; x < 80; ++x)
                pixels(x, y) = pixel(std::max(0.0, 1 - std::hypot(x - 40, y - 40) / 30));
        }
        start_from_file(
            {}, folder.path(), "my map.png",
            encode_png({}, {80, 80, format}, std::as_bytes(std::span(pixels.data(), pixels.size()))), "auto");
        return load_manifest_file(folder / "manifest.json").source.kind;
    };
    EXPECT_EQ(
        started([](double cone) { return static_cast<std::uint16_t>(60000 * cone); }, PngFormat::grey16),
        "file");
    EXPECT_EQ(started([](double cone) -> std::uint8_t { return cone > 0 ? 255 : 0; }, PngFormat::grey8),
              "painting");
    EXPECT_EQ(started([](double cone) { return rgb(cone > 0 ? 0x99cc66 : 0x3366aa); }, PngFormat::rgb8),
              "painting");
}

}  // namespace
}  // namespace thalweg::studio
