#include "pipeline/lenient_json.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "pipeline/loading.hpp"

namespace thalweg {
namespace {

using test::refusal;
using testing::AllOf;
using testing::HasSubstr;

std::string reread(std::string_view text) {
    return to_line(parse_lenient_json(text, "m.json"));
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(big_endian ? unit >> 8 : unit);
        bytes += static_cast<char>(big_endian ? unit : unit >> 8);
    }
    return bytes;
}

TEST(LenientJson, TakesCommentsAndTrailingCommas) {
    EXPECT_EQ(reread("// top\n{ \"a\": [1, 2, /* three, */ ], // it's \"odd\n \"b\": \"x//y,}\", }// end"),
              R"({"a": [1, 2], "b": "x//y,}"})");
    EXPECT_EQ(reread(R"({"_": 1, "_": {"x": 2}, "$schema": "s", "a": {"_why": 3}})"), R"({"a": {}})");
}

TEST(LenientJson, ReadsAFileWithNoValueAsAnEmptyObject) {
    for (const char* text : {"", " \r\n", "\xef\xbb\xbf", "\xff\xfe", "// later\n"})
        EXPECT_EQ(reread(text), "{}");
}

TEST(LenientJson, GivesTheSameTextInEveryEncoding) {
    const std::string clean = R"({"a": "Île €"})";
    EXPECT_EQ(reread("\xef\xbb\xbf{\r\n\"a\":\xc2\xa0\"Île €\"\r\n}\r\n\x1a"), clean);
    EXPECT_EQ(reread("{\"a\": \"\xcele \x80\"}"), clean);
    for (const bool big_endian : {false, true}) {
        EXPECT_EQ(reread(utf16(u"\ufeff{\"a\": \"Île €\"}\r\n", big_endian)), clean);
        EXPECT_EQ(reread(utf16(u"{\"a\": \"Île €\"}", big_endian)), clean);
        EXPECT_EQ(reread(utf16(u"[\"🌋\"]", big_endian)), "[\"🌋\"]");
    }
}

TEST(LenientJson, TakesCurlyQuotesRoundTextAndKeepsThoseInIt) {
    const std::string clean = R"({"a": "x//y", "b": "z"})";
    EXPECT_EQ(reread("{“a”: „x//y“, /* “ */ ”b\": “z”} // “"), clean);
    EXPECT_EQ(reread("{\x93"
                     "a\x94: \x93x//y\x94, \"b\": \"z\"}"),
              clean);
    EXPECT_EQ(reread(R"({"a": "the “Alps” \" „"})"), R"({"a": "the “Alps” \" „"})");
    EXPECT_THAT(refusal("{\n“level”: “a,\n}"), AllOf(HasSubstr("m.json:2:"), HasSubstr("closing quote")));
}

TEST(LenientJson, CountsLinesWhateverEndsThem) {
    for (const std::string end : {"\n", "\r\n", "\r"}) {
        std::string text;
        for (const char* line : {"{ /* a", "b */ // c", "\"seed\": 1,", "", "\"seed\": 2}"})
            text += line + end;
        EXPECT_THAT(refusal(text), HasSubstr("m.json:5: repeated key \"seed\", first given on line 3"));
    }
}

TEST(LenientJson, NamesTheLineAndTheCureOfBadSyntax) {
    EXPECT_THAT(refusal("{\n\"seed\": 1\n\"size\": 65\n}"),
                AllOf(HasSubstr("m.json:3:"), HasSubstr("comma")));
    EXPECT_THAT(refusal("{\n\"seed\": 1,\n\n"), AllOf(HasSubstr("m.json:2:"), HasSubstr("ends too soon")));
    EXPECT_THAT(refusal("{\n'seed': 1}"), AllOf(HasSubstr("m.json:2:"), HasSubstr("double quotes")));
    EXPECT_THAT(refusal("{\n\"level\": \"a,\n}"), AllOf(HasSubstr("m.json:2:"), HasSubstr("closing quote")));
    EXPECT_THAT(refusal("{}\n/* a"), AllOf(HasSubstr("m.json:2:"), HasSubstr("*/")));
    EXPECT_THAT(refusal(R"({"quad_cm": 1e999})"), HasSubstr("too large"));
    EXPECT_THAT(refusal(std::string_view("{}  \0{}", 7)), HasSubstr("not a text file"));
    for (const char* text : {"{,}", R"({"seed": 1,,})", "{}{}", R"({"seed": NaN})", "}"}) {
        EXPECT_THAT(refusal(text), HasSubstr("not valid JSON")) << text;
    }
}

TEST(LenientJson, RefusesEveryTruncationOfADocument) {
    const std::string_view text = R"({"level": "a\\b", /* c */ "elevation_m": [-1.5e2, 900]})";
    for (std::size_t length = 1; length < text.size(); ++length) {
        EXPECT_THAT(refusal(text.substr(0, length)), HasSubstr("m.json:1: ")) << length;
    }
}

TEST(LenientJson, StopsAtItsLimitsAndNotBefore) {
    const auto nested = [](int depth) { return std::string(depth, '[') + std::string(depth, ']'); };
    EXPECT_EQ(reread(nested(64)), nested(64));
    EXPECT_THAT(refusal(nested(65)), HasSubstr("limit of 64 levels"));
    EXPECT_EQ(reread("{}" + std::string(kMostJsonBytes - 2, '\n')), "{}");
    EXPECT_THAT(refusal("{}" + std::string(kMostJsonBytes, '\n')), HasSubstr("limit of 4 MB"));
}

TEST(Json, WritesAnyTextSoThatItReadsBack) {
    const std::string text = "a\"b\\c\n\t\x01</script> é";
    EXPECT_EQ(parse_lenient_json(to_document(Json::array({text})), "m.json").items.at(0).text, text);
}

}  // namespace
}  // namespace thalweg
