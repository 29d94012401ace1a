#include "render/pictures.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/hash.hpp"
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
