#include <gmock/gmock.h>

#include <map>

#include "render/maps.hpp"
#include "render/mouths.hpp"
#include "render/plan_maps.hpp"
#include "render/preview.hpp"
#include "render/report.hpp"
#include "support/painted_scene.hpp"

namespace thalweg {
namespace {

using test::PaintedScene;
using testing::HasSubstr;
using testing::Not;

TEST(PaintedPictures, ShowSnowAsIceAtAnyHeight) {
    PaintedScene scene;
    const Statistics statistics = measure({}, scene.painted(), {});
    const Waters none;
    const auto on_ice = [&] {
        const Canvas sheet = draw_preview({}, scene.painted(), statistics, "", {.ice = rgb(0xff00ff)}, &none);
        return sheet(sheet.width() / 2 + 45 * 7, 700);
    };
    EXPECT_LT(on_ice().g, 40);
    scene.legend.classes[2].snow = false;
    EXPECT_GT(on_ice().g, 150);
}

TEST(PaintedPictures, KeyEveryClassHoweverMany) {
    const PaintedScene scene;
    Legend legend;
    for (int i = 0; i < kMostClasses; ++i) {
        legend.classes.push_back({.name = std::string(i % 100 + 1, 'w'), .colour = rgb(0xff0000 + i)});
    }
    const Ground ground = scene.painted();
    const Context ctx;
    const MapBase base(ctx, ground, make_view(scene.frame, {200, 200}), {});
    const Canvas sheet = legend_map(base, legend, scene.classes).sheet;
    std::map<int, int> areas;
    for (const Colour* pixel = sheet.row(200); pixel != sheet.end(); ++pixel) {
        if (pixel->r == 0xff && pixel->g == 0) ++areas[pixel->b];
    }
    EXPECT_EQ(areas.size(), std::size_t{kMostClasses});
    for (const auto& [id, area] : areas) EXPECT_EQ(area, areas[0]) << id;
}

TEST(PaintedPictures, SayWhatTheirColoursMean) {
    const Statistics statistics = measure({}, PaintedScene().painted(), {});
    EXPECT_THAT(describe_tints(statistics, 0, {}), HasSubstr("0 to 400 m, scaled to this world"));
    EXPECT_THAT(describe_tints(statistics, 100, {.land_top_m = 3000}),
                HasSubstr("100 to 3100 m, as the palette"));
}

TEST(PaintedPictures, KeepClassNamesAsTextInTheReport) {
    const std::string page = report_html({}, measure({}, PaintedScene().painted(), {}), {}, {});
    EXPECT_THAT(page, HasSubstr("<th>&#60;b&#62;hills"));
    EXPECT_THAT(page, Not(HasSubstr("<b>hills")));
}

TEST(PaintedPictures, AWidePlanetKeepsMoreOfItsCells) {
    EXPECT_EQ(make_view({12500, 6076, 8.0, true}, {1400, 2400}, 4200).pixels.width, 4167);
    EXPECT_EQ(make_view({12500, 12500, 8.0}, {1400, 2400}, 4200).pixels.width, 2084);
}

TEST(PaintedPictures, OfAPlanHaveAnOverlayOnlyIfThereAreMarks) {
    const PaintedScene scene;
    const PlanetSettings settings{
        .frame = scene.frame, .legend = scene.legend, .marks = {{{"road", rgb(0xff0000)}}}};
    const Survey survey{scene.frame, scene.land.clone(), scene.height_m.clone(),
                        Grid<float>(scene.frame, 0.1F), Grid<float>(scene.frame, 1.0F)};
    const std::vector<Landmass> landmasses{{.runs = find_regions({}, scene.frame, scene.land, 1).runs}};
    const auto files_with = [&](const Grid<std::uint8_t>& marks) {
        std::string names;
        draw_plan({}, {settings, scene.classes, landmasses, survey, marks}, "", {},
                  [&](const std::string& name, std::string_view) { names += name + " "; });
        return names;
    };
    const std::string plain =
        "preview.png maps/class.png maps/uplift.png maps/erodibility.png maps/landmasses.png ";
    EXPECT_EQ(files_with({}), plain);
    EXPECT_EQ(files_with({7, 9, 1}), plain + "maps/overlay.png ");
}

TEST(Mouths, AreWhereEachCellsWaterLeavesTheLand) {
    const test::Scene scene({90, 60, 10.0, true},
                            [](int x, int y) { return 3.0 * y - 10 + Seed(1)[x][y].uniform(0.0, 9.0); });
    const View view = make_view(scene.frame, {30, 30});
    const Grid<std::uint32_t> mouths = find_mouths({}, view, scene.land, scene.drainage);
    for (int i = 0; i < 30 * 20; ++i) {
        int x = i % 30 * 3, y = i / 30 * 3;
        std::size_t last = scene.land.index(x, y);
        for (int way = scene.drainage.direction(x, y); way != kOutlet; way = scene.drainage.direction(x, y)) {
            x = scene.frame.column(x + kStepX[way]);
            y += kStepY[way];
            if (scene.land(x, y) != 0) last = scene.land.index(x, y);
        }
        ASSERT_EQ(mouths[i], last) << i;
    }
}

}  // namespace
}  // namespace thalweg
