#include "render/pictures.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/hash.hpp"
#include "render/preview.hpp"
#include "render/report.hpp"
#include "support/scene.hpp"

namespace thalweg {
namespace {

using test::Scene;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

using Files = std::map<std::string, std::string>;

Files draw(const Context& ctx, const Scene& scene) {
    Files files;
    draw_pictures(ctx, scene.ground(), measure(ctx, scene.ground(), {}), {"Test"}, {},
                  [&](const std::string& name, std::string_view bytes) { files[name] = bytes; });
    return files;
}

std::vector<std::string> names(const Files& files) {
    std::vector<std::string> result;
    for (const auto& [name, bytes] : files) result.push_back(name);
    return result;
}

Scene island() {
    Scene scene({200, 50, 100.0, true}, [](int x, int y) {
        return 400.0 - 18.0 * std::hypot(((x + 100) % 200 - 100) / 4.0, y - 25.0) +
               Seed(1)[x][y].uniform(0.0, 12.0);
    });
    scene.uplift_mm_yr = scene.field([](int, int y) { return y / 20.0; });
    scene.erodibility = scene.field([](int x, int) { return 5e-5 + 1e-7 * x; });
    return scene;
}

TEST(Pictures, AreAllMadeAndTheSameOnAnyThreadsAndSimd) {
    const Scene scene = island();
    const Files files = draw({.simd = Simd::scalar}, scene);
    EXPECT_THAT(names(files), ElementsAre("maps/basins.png", "maps/class.png", "maps/erodibility.png",
                                          "maps/flow.png", "maps/relief.png", "maps/slope.png",
                                          "maps/uplift.png", "preview.png", "report.html"));
    EXPECT_TRUE(files.at("preview.png").starts_with("\x89PNG"));
    for (const char* part : {"base64,/9j/", "Slope–area, normalised", "Hypsometry", "By uplift class"}) {
        EXPECT_NE(files.at("report.html").find(part), std::string::npos) << part;
    }
    for (const int threads : {2, 7})
        EXPECT_TRUE(draw({make_thread_pool(threads)}, scene) == files) << threads;
}

TEST(Pictures, AreMadeOfLevelDrownedAndThreadlikeGround) {
    for (const Frame& frame : {Frame{9, 2, 8.0}, {2, 5000, 8.0}}) {
        for (const double height_m : {-5.0, 7.0}) {
            Scene scene(frame, [&](int, int) { return height_m; });
            scene.erodibility = Grid<float>(frame, 5e-5F);
            const Files files = draw({}, scene);
            EXPECT_THAT(names(files),
                        ElementsAre("maps/basins.png", "maps/erodibility.png", "maps/flow.png",
                                    "maps/relief.png", "maps/slope.png", "preview.png", "report.html"));
            const std::string page = report_html({}, measure({}, scene.ground(), {}), {}, {});
            EXPECT_THAT(page, Not(testing::ContainsRegex("[ ,\"−-](nan|inf)")));
        }
    }
}

TEST(Preview, ShowsTheGivenRiversAndLakesAcrossTheSeam) {
    const Scene scene({1400, 100, 10.0, true}, [](int, int) { return 50.0; });
    const Statistics statistics = measure({}, scene.ground(), {});
    Waters waters;
    const Canvas bare = draw_preview({}, scene.ground(), statistics, "", {}, &waters);

    waters.reaches.push_back(
        {.drainage_km2 = 50, .width_m = 20, .points = {{{13500, 100}, 0, 20}, {{14500, 100}, 0, 20}}});
    waters.lakes.push_back({.shore = {{{{13600, 400}, {13600, 900}, {14600, 900}, {14600, 400}},
                                       {{14200, 500}, {14400, 500}, {14400, 800}, {14200, 800}}}}});
    const Canvas wet = draw_preview({}, scene.ground(), statistics, "", {}, &waters);
    const Colour lake = wet(1380, 65);
    EXPECT_GT(lake.b, lake.r + 40);
    EXPECT_EQ(wet(10, 65), lake);
    EXPECT_EQ(wet(30, 65), bare(30, 65)) << "an island";
    EXPECT_EQ(wet(80, 65), bare(80, 65));
    for (const int x : {1370, 30}) EXPECT_NEAR(wet(x, 10).r, Palette().rivers.r, 2) << x;
    const auto in_key = [&](const Canvas& sheet) { return std::count(sheet.row(100), sheet.end(), lake); };
    EXPECT_GT(in_key(wet), in_key(bare) + 300);
}

TEST(Report, ListsFurtherSectionsAsText) {
    const std::string page =
        report_html({}, measure({}, island().ground(), {}), {}, {},
                    {{"Coast", {{"Shoreline", "63 km"}}}, {"Empty", {}}, {"<i>", {{"<u>", "&"}}}});
    EXPECT_THAT(page, HasSubstr("<h2>Coast</h2>"));
    EXPECT_THAT(page, HasSubstr("<dt>Shoreline<dd>63 km"));
    EXPECT_THAT(page, Not(testing::ContainsRegex("Empty|<i>|<u>")));
}

TEST(Report, KeepsUsersTextAsTextAndNeedsNothingElse) {
    const std::string hostile = "</title><script>\"{}'&";
    const std::string page = report_html({hostile, {{hostile, hostile}}}, measure({}, island().ground(), {}),
                                         {"a.png", "", "Ma"}, {{"b.png", "", "\xff\xfe\xfd\x01"}});
    EXPECT_THAT(page, HasSubstr("<h1>&#60;/title&#62;&#60;script&#62;&#34;{}&#39;&#38;</h1>"));
    EXPECT_THAT(page, Not(testing::ContainsRegex("<script|http|href")));
    EXPECT_THAT(page, HasSubstr("base64,TWE=\""));
    EXPECT_THAT(page, HasSubstr("base64,//79AQ==\""));
}

}  // namespace
}  // namespace thalweg
