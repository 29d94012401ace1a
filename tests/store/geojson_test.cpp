#include "store/geojson.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "core/error.hpp"
#include "support/river_ground.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using testing::HasSubstr;

const Georeference kUtm{.epsg = 32611, .easting_m = 376313.655454263, .northing_m = 3807917.827628375};

class GeoJson : public testing::Test {
protected:
    void write(const Georeference& place) { write_waters(rivers, lakes, place, waters); }
    Waters read(const Georeference& place) { return read_waters(rivers, lakes, ground.frame, place); }
    std::string refusal() {
        return test::message_of<InputError>([&] { read({}); });
    }
    std::string refusal_with(const std::filesystem::path& path, const std::string& from,
                             const std::string& to) {
        write({});
        std::string text = test::read_bytes(path);
        test::write_bytes(path, text.replace(text.find(from), from.size(), to));
        return refusal();
    }

    test::RiverGround ground = test::valley_with_hollow();
    Waters waters = test::waters_of(ground, 300);
    test::ScratchFolder folder;
    std::filesystem::path rivers = folder / kRiversFile;
    std::filesystem::path lakes = folder / kLakesFile;
};

TEST_F(GeoJson, ComesBackBitForBit) {
    ASSERT_FALSE(waters.lakes.empty() || waters.reaches.empty());
    for (const Georeference& place : {Georeference(), kUtm}) {
        waters.lakes[0].closed = place == kUtm;
        write(place);
        EXPECT_TRUE(read(place) == waters);
    }
    waters = {};
    write({});
    EXPECT_TRUE(read({}) == waters);
}

TEST_F(GeoJson, NorthIsUpAndRingsAreClosed) {
    const PolygonFeature square{{{{{0, 0}, {0, 2.5}, {3, 2.5}, {3, 0}}}}, {{"id", 4}, {"area_m2", 7.5, 1}}};
    write_polygons(lakes, {.epsg = 32611, .easting_m = 1000, .northing_m = 2}, {&square, 1});
    const std::string text = test::read_bytes(lakes);
    EXPECT_THAT(text, HasSubstr("urn:ogc:def:crs:EPSG::32611"));
    EXPECT_THAT(text, HasSubstr(R"({"id":4,"area_m2":7.5})"));
    EXPECT_THAT(
        text, HasSubstr("[[[1000.00,2.00],[1000.00,-0.50],[1003.00,-0.50],[1003.00,2.00],[1000.00,2.00]]]"));
}

TEST_F(GeoJson, OgrinfoReadsItWithoutAWarning) {
    if (std::system("command -v ogrinfo >/dev/null") != 0) GTEST_SKIP() << "ogrinfo is not installed";
    for (const Georeference& place : {Georeference(), kUtm}) {
        write(place);
        const std::string command =
            "cd '" + folder.path().string() +
            "' && (ogrinfo -al -so rivers.geojson && ogrinfo lakes.geojson -dialect sqlite "
            "-sql 'select ST_IsValid(geometry) as valid from lakes') >out 2>errors";
        ASSERT_EQ(std::system(command.c_str()), 0);
        EXPECT_EQ(test::read_bytes(folder / "errors"), "");
        const std::string out = test::read_bytes(folder / "out");
        EXPECT_THAT(out, HasSubstr("3D Line String"));
        EXPECT_THAT(out, HasSubstr(place.epsg != 0 ? "UTM zone 11N" : "Thalweg local grid"));
        EXPECT_THAT(out, HasSubstr("valid (Integer) = 1"));
    }
}

TEST_F(GeoJson, DamageIsNamed) {
    EXPECT_THAT(refusal(), HasSubstr("rivers.geojson: it is missing"));
    EXPECT_THAT(refusal_with(rivers, "\n]}", ""), HasSubstr("cut short"));
    EXPECT_THAT(refusal_with(rivers, R"("downstream":null)", R"("downstream":7)"),
                HasSubstr(R"(in feature 0, "downstream")"));
    EXPECT_THAT(refusal_with(rivers, R"("edge")", R"("drain")"), HasSubstr(R"("ends")"));
    EXPECT_THAT(refusal_with(rivers, R"("coordinates":[[)", R"("coordinates":[[9e9,0,0],[)"),
                HasSubstr("rivers.geojson"));
    EXPECT_THAT(refusal_with(lakes, "[[[", "[[[9e9,0],["), HasSubstr("outside the world"));
    EXPECT_THAT(refusal_with(lakes, "[[[", "[[[1,-1],["), HasSubstr("not closed"));
    EXPECT_THAT(refusal_with(lakes, "[[[", std::string(100000, '[')), HasSubstr("nested too deeply"));
    EXPECT_THAT(refusal_with(lakes, R"("features":[)", R"("features":[],"other":[)"),
                HasSubstr("lacks lake 0"));
    for (const char* text : {"", "[]", "7", R"({"features":[3]})", R"({"features":[{}]})"}) {
        test::write_bytes(lakes, text);
        EXPECT_THAT(refusal(), HasSubstr("lakes.geojson: ")) << text;
    }
}

}  // namespace
}  // namespace thalweg
