#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "pipeline/describe_legend.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_legend.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

Legend legend_of(const std::string& classes) {
    return read_legend(parse_lenient_json("{\"classes\": [\n" + classes + "]}", "l.json"), "l.json");
}

std::string class_with(const std::string& keys) {
    return R"({"name": "a", "color": "#102030", )" + keys + "},\n";
}

LegendClass one_class(const std::string& keys) {
    return legend_of(class_with(keys)).classes.at(0);
}

std::string refusal(const std::string& classes) {
    return test::message_of<InputError>([&] { legend_of(classes); });
}

TEST(Legend, EveryKeyReachesItsPlace) {
    const LegendClass read =
        one_class(R"("uplift_mm_yr": 0.5, "k_mult": 2, "lithology_mix": 0.25, "snow": true,
        "massif": {"fraction": 0.4, "pattern": "ranges", "floor_mm_yr": 0.1},
        "coastal_plain_km": 3, "coastal_floor_slope_deg": 1.5,
        "faults": {"per_1000km2": 9, "throw_m": [1, 2], "length_km": [3, 4]},
        "crater": {"rim_m": 50, "floor_m": -5, "rim_at": 0.1, "wall_at": 0.2},
        "detail": {"droplets_per_cell": 0.01, "strata_contrast": 0.9, "amplitude_m": 6})");
    const Massif massif = read.massif.value_or(Massif());
    const ClassFaults faults = read.faults.value_or(ClassFaults());
    const Crater crater = read.crater.value_or(Crater());
    EXPECT_THAT(
        (std::vector{read.uplift_mm_yr, read.k_mult, read.lithology_mix, massif.fraction,
                     massif.floor.uplift_mm_yr.value_or(0), read.coastal_plain_km,
                     read.coastal_floor.slope_deg.value_or(0), faults.per_1000km2, faults.throw_m.hi,
                     faults.length_km.lo, crater.rim_m, crater.floor_m, crater.rim_at, crater.wall_at,
                     read.detail.droplets_per_cell.value_or(0), read.detail.strata_contrast.value_or(0)}),
        testing::ElementsAre(0.5, 2, 0.25, 0.4, 0.1, 3, 1.5, 9, 2, 3, 50, -5, 0.1, 0.2, 0.01, 0.9));
    EXPECT_TRUE(read.snow && !read.pictured && massif.pattern == "ranges");
    EXPECT_TRUE(read.detail.amplitude_m == (Range<double>{6, 6}));
}

TEST(Legend, APartIsOffUntilItIsGiven) {
    const LegendClass read = one_class(R"("faults": {}, "sea": false)");
    EXPECT_TRUE(read.faults && !read.massif && !read.crater && !read.detail.amplitude_m);
}

TEST(Legend, APeakOrASlopeAloneImpliesTheOther) {
    const auto pictured = [](const char* keys) { return one_class(keys).pictured.value_or(Pictured()); };
    EXPECT_NEAR(pictured(R"("peak_m": 700)").slope_deg, 26.57, 0.01);
    EXPECT_EQ(pictured(R"("peak_m": 3000)").slope_deg, 35);
    EXPECT_NEAR(pictured(R"("slope_deg": 45)").peak_m, 1400, 0.01);
    EXPECT_EQ(pictured(R"("peak_m": 300, "slope_deg": 4)").slope_deg, 4);
}

TEST(Legend, ColoursAreReadAsEditorsWriteThem) {
    const auto with = [](const std::string& colour) { return R"({"name": "a", "color": )" + colour + "}"; };
    for (const char* colour :
         {R"("#3366aa")", R"("#3366AA")", R"("3366Aa")", R"("#36a")", R"("#3366aaff")", "[51, 102, 170.0]"}) {
        EXPECT_TRUE(legend_of(with(colour)).classes[0].colour == rgb(0x3366aa)) << colour;
    }
    for (const char* colour : {R"("blue")", R"("#3366a")", R"("#3366ag")", R"("#3366aa80")",
                               "[0.2, 0.4, 0.6]", "[1, 2, 256]", "[1, 2]", "336699", "null"}) {
        EXPECT_THAT(refusal(with(colour)), HasSubstr("l.json:2: color must be")) << colour;
    }
}

TEST(Legend, AMistakeIsRefusedWithItsLineAndItsClass) {
    const std::pair<const char*, const char*> cases[] = {
        {R"("peek_m": 3)", R"(Did you mean "peak_m"?)"},
        {R"("colour": 3)", R"(Did you mean "color"?)"},
        {R"("fraction": 0.3)", R"(Did you mean "massif.fraction"?)"},
        {R"("slope_deg": 90)", "slope_deg must be a number from"},
        {R"("peak_m": 300, "uplift_mm_yr": 1)", "peak_m and uplift_mm_yr contradict"},
        {R"("slope_deg": 3, "k_mult": 1)", "slope_deg and k_mult contradict"},
        {R"("sea": true, "peak_m": 3)", "peak_m is for land"},
        {R"("depth_m": 3)", "depth_m is for a sea"},
        {R"("stroke": true, "sea": true)", "takes no sea"},
        {R"("crater": {"rim_at": 0.55})", "must be less than crater.wall_at"},
        {R"("crater": {"floor_m": 500})", "must be below crater.rim_m"},
        {R"("massif": {"floor_mm_yr": 0, "floor_slope_deg": 1})", "contradict"},
        {R"("slope_deg": 3, "massif": {"floor_slope_deg": 4})", "steeper than"},
        {R"("massif": {"floor_mm_yr": 4})", "more than the massifs'"},
        {R"("coastal_floor_mm_yr": 0.01)", "Add coastal_plain_km"},
    };
    for (const auto& [keys, words] : cases) {
        const std::string message = refusal(class_with(keys));
        EXPECT_THAT(message, HasSubstr(words));
        EXPECT_TRUE(message.starts_with("l.json:2: ") && message.ends_with(R"(class "a".))")) << message;
    }
}

TEST(Legend, ClassesMustDifferAndOneMustTakePixels) {
    const std::string first = class_with(R"("derived": true)");
    const std::pair<std::string, const char*> cases[] = {
        {first + R"({"name": "a", "color": "#000"})", "l.json:3: an earlier class has the same name"},
        {first + R"({"name": "b", "color": [16, 32, 48]})", R"(class "a" has the same colour)"},
        {first + R"({"name": "b", "derived": true})", "derived too"},
        {first + R"({"name": "b"})", "has no colour"},
        {first + R"({"color": "#000"})", "has no name"},
        {first + "7", "must be an object"},
        {class_with(R"("stroke": true)") + R"({"name": "b", "derived": true})", "no class can take a pixel"},
        {"", "no class can take a pixel"},
    };
    for (const auto& [classes, words] : cases) EXPECT_THAT(refusal(classes), HasSubstr(words));
    EXPECT_TRUE(one_class(R"("sea": true)").sea);
}

TEST(Legend, HoldsUpTo254Classes) {
    std::string classes;
    for (int i = 0; i < 254; ++i) {
        classes += R"({"name": ")" + std::to_string(i) + R"(", "color": [0, 0, )" + std::to_string(i) + "]},";
    }
    EXPECT_EQ(legend_of(classes).classes.size(), 254U);
    EXPECT_THAT(refusal(classes + class_with("")), HasSubstr("limit of 254"));
}

TEST(Legend, MarksAreReadAndChecked) {
    const auto read = [](const char* text) { return read_mark_legend(parse_lenient_json(text, "o"), "o"); };
    const MarkLegend legend = read(R"({"match_distance": 9, "marks": [
        {"name": "road", "color": "#000", "kind": "path"}, {"name": "pin", "color": "#f0f", "coast_jitter": 0}]})");
    EXPECT_EQ(legend.match_distance, 9);
    EXPECT_TRUE(legend.marks.at(0).kind == "path" && !legend.marks[0].coast_jitter);
    EXPECT_TRUE(legend.marks.at(1).coast_jitter == 0.0 && legend.marks[1].colour == rgb(0xff00ff));

    const std::pair<const char*, const char*> cases[] = {
        {R"({"mark": []})", R"(Did you mean "marks"?)"},
        {"{}", "needs a list"},
        {R"({"marks": [{"name": "a", "color": "#000", "kind": "line"}]})", R"(one of "area", "path")"},
        {R"({"marks": [{"name": "a", "color": "#000"}, {"name": "b", "color": "#000"}]})", "same colour"},
    };
    for (const auto& each : cases) {
        EXPECT_THAT(test::message_of<InputError>([&] { read(each.first); }), HasSubstr(each.second));
    }
}

TEST(Legend, TheReferencePageIsCurrent) {
    EXPECT_TRUE(test::read_bytes(THALWEG_SOURCE_DIR "/docs/legend.md").ends_with(legend_reference()))
        << "Run scripts/update-docs.";
}

}  // namespace
}  // namespace thalweg
