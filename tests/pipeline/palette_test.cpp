#include <gmock/gmock.h>

#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_palette.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

Palette read(std::string_view text) {
    return read_palette(parse_lenient_json(text, "p.json"), "p.json");
}

std::string refusal(std::string_view text) {
    return test::message_of<InputError>([&] { read(text); });
}

TEST(Palette, ReadsBackAsItWasWritten) {
    const Palette own{.ramp = {{0.0, rgb(0x010203)}, {0.7, rgb(0xa0b0c0)}},
                      .water = {{0.25, rgb(0x0000ff)}},
                      .rivers = rgb(0x111111),
                      .ice = rgb(0x222222),
                      .ice_from_m = 900,
                      .light = {20, 30, 4},
                      .land_top_m = 1200};
    for (const Palette& palette : {own, Palette()}) {
        EXPECT_EQ(palette_text(read(palette_text(palette))), palette_text(palette));
    }
    EXPECT_THAT(palette_text(own), HasSubstr("\n    { \"at\": 0.7, \"color\": \"#a0b0c0\" }\n"));
    EXPECT_EQ(palette_text(read("{}")), palette_text({}));
}

TEST(Palette, TakesShortForms) {
    const Palette palette =
        read(R"({"ramp": [[0, "#FF0000"], [1, [0, 0, 255]],], "water": [1, 2, 3], "land_top_m": 0})");
    EXPECT_EQ(palette.ramp.at(1).colour, rgb(0x0000ff));
    EXPECT_EQ(palette.water.at(0).colour, rgb(0x010203));
    EXPECT_FALSE(palette.land_top_m);
}

TEST(Palette, NamesTheLineOfAMistake) {
    EXPECT_THAT(refusal("{\n\"rivers\": \"bluish\"}"), HasSubstr("p.json:2: rivers must be"));
    EXPECT_THAT(refusal("{\n\"river\": 1}"),
                HasSubstr("p.json:2: unknown key \"river\". Did you mean \"rivers\"?"));
    EXPECT_THAT(refusal("{\"ramp\": [\n[0.5, \"#000\"],\n[0.2, \"#000\"]]}"),
                HasSubstr("p.json:3: the stop at 0.2"));
    EXPECT_THAT(refusal("{\"ramp\": [\n{\"at\": 300, \"color\": \"#000\"}]}"),
                HasSubstr("p.json:2: a stop's \"at\""));
    EXPECT_THAT(refusal(R"({"ramp": [{"at": 0, "colr": "#000"}]})"), HasSubstr("a stop must be"));
    EXPECT_THAT(refusal(R"({"water": []})"), HasSubstr("water must be a list of stops"));
    EXPECT_THAT(refusal(R"({"light": {"altitude_deg": 0}})"), HasSubstr("from 1 to 90"));
    EXPECT_THAT(refusal("[]"), HasSubstr("must be an object"));
}

}  // namespace
}  // namespace thalweg
