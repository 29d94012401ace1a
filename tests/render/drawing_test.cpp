#include <gmock/gmock.h>

#include <cmath>

#include "render/numbers.hpp"
#include "render/preview.hpp"
#include "render/rivers.hpp"
#include "render/shading.hpp"
#include "render/sheet.hpp"
#include "render/text.hpp"
#include "support/scene.hpp"

namespace thalweg {
namespace {

using test::Scene;
using testing::ElementsAre;

TEST(Numbers, TicksAreRoundAndEncloseTheirValues) {
    std::vector<std::string> labels;
    for (const double tick : round_ticks({-0.13, 0.3}, 5)) labels.push_back(number_text(tick));
    EXPECT_THAT(labels, ElementsAre("−0.2", "−0.1", "0", "0.1", "0.2", "0.3"));
    EXPECT_EQ(length_text(round_down(2160.0)), "2 km");
    EXPECT_EQ(length_text(round_down(999.0)), "500 m");
}

TEST(View, KeepsTheAspectOfAnyGrid) {
    for (const Frame& frame :
         {Frame{65, 65, 223.0}, {1786, 1786, 8.0}, {423, 656, 7.0}, {12500, 6076, 8.0, true}}) {
        const Frame pixels = make_view(frame, {1400, 2400}).pixels;
        EXPECT_THAT(std::max(pixels.width, pixels.height),
                    testing::AllOf(testing::Ge(1400), testing::Le(2400)));
        EXPECT_NEAR(pixels.extent_x_m(), frame.extent_x_m(), pixels.cell_m);
        EXPECT_NEAR(pixels.extent_y_m(), frame.extent_y_m(), pixels.cell_m);
    }
}

TEST(View, PoolsBlocksAndRepeatsTheLastSample) {
    const Frame frame{5, 4, 1.0};
    const Grid<float> values =
        make_grid({}, frame, [](int x, int y) { return static_cast<float>(x + 10 * y); });
    const View view = make_view(frame, {1, 3});
    const auto pooled = [&](Pooling pooling) {
        const Grid<float> grid = pool({}, view, rows_of(values), pooling);
        return std::vector(grid.begin(), grid.end());
    };
    EXPECT_THAT(pooled(Pooling::mean), ElementsAre(5.5F, 7.5F, 9.0F, 25.5F, 27.5F, 29.0F));
    EXPECT_THAT(pooled(Pooling::max), ElementsAre(11.0F, 13.0F, 14.0F, 31.0F, 33.0F, 34.0F));
}

TEST(Shading, LightsTheSideThatFacesTheLight) {
    const Scene cone({201, 201, 10.0},
                     [](int x, int y) { return std::max(300.0 - 6.0 * std::hypot(x - 100, y - 100), 1.0); });
    const Grid<float> shade = shade_relief({}, cone.frame, cone.height_m, {});
    EXPECT_GT(shade(80, 80), 0.2F);
    EXPECT_LT(shade(120, 120), -0.4F);
    EXPECT_NEAR(shade(3, 3), 0.0F, 1e-5F);
    EXPECT_GT(shade_relief({}, cone.frame, cone.height_m, {.azimuth_deg = 135.0})(120, 120), 0.2F);
}

TEST(Rivers, AStaircaseOfCellsIsDrawnStraightAndWidens) {
    const Frame frame{200, 101, 10.0};
    Drainage drainage{Grid<std::uint8_t>(frame, kOutlet), Grid<float>(frame)};
    for (int x = 0; x < frame.width; ++x) {
        if (x + 1 < frame.width) drainage.direction(x, x / 2) = static_cast<std::uint8_t>(x % 2);
        drainage.area_m2(x, x / 2) = 1e4F * static_cast<float>(x + 1);
    }
    const View view = make_view(frame, {1991, 2400});  // Ten pixels to a cell.
    Canvas canvas(view.pixels);
    draw_rivers({}, view, drainage, rgb(0xffffff), canvas);
    std::vector<double> widths;
    for (int x = 200; x < 1900; x += 7) {
        double ink = 0.0;
        double moment = 0.0;
        for (int y = 0; y < canvas.height(); ++y) {
            ink += canvas(x, y).r;
            moment += canvas(x, y).r * y;
        }
        // The cells themselves lie 2.5 pixels to either side of this line.
        EXPECT_NEAR(moment / ink, x / 2.0 - 2.5, 0.4) << x;
        widths.push_back(ink / 255.0);
    }
    EXPECT_GT(widths.back(), 1.4 * widths.front());
}

TEST(Sheet, TheScaleBarIsAsLongAsItsLabel) {
    const Canvas sheet = make_sheet(Canvas(1000, 1), 8.0, {});
    int longest = 0;
    for (int y = 2; y < sheet.height(); ++y) {
        longest = std::max<int>(longest, std::count_if(sheet.row(y), sheet.row(y) + sheet.width(),
                                                       [](Colour c) { return c.r < 60; }));
    }
    EXPECT_EQ(longest, 2000 / 8 + 1);
}

TEST(Text, SurvivesBadBytesAndTheCanvasEdge) {
    const auto drawn = [](std::string_view text) {
        Canvas canvas(60, 12);
        draw_text(canvas, -4.0F, 14, text, {24.0F, rgb(0xffffff)});
        return canvas;
    };
    EXPECT_TRUE(drawn("\xff山\xe2\x82") == drawn("???"));
    EXPECT_FALSE(drawn("é") == drawn("?"));
    const std::string cut = fit_text("Привет, долина", 20.0F, 70.0F);
    EXPECT_THAT(cut, testing::AllOf(testing::StartsWith("При"), testing::EndsWith("…")));
    EXPECT_LE(text_width(cut, 20.0F), 70.0F);
}

TEST(Preview, LowHillsStayGreenUnlessThePaletteSaysOtherwise) {
    // A table of 40 m in the north-west, and sea in the south-east.
    const Scene scene({65, 65, 100.0},
                      [](int x, int y) { return std::clamp(5.0 * (64 - x - y), -30.0, 40.0); });
    const Statistics statistics = measure({}, scene.ground(), {});
    Palette palette;
    const Canvas preview = draw_preview({}, scene.ground(), statistics, "", palette);
    const Colour summit = preview(30, 30);
    EXPECT_GT(summit.g, summit.r + 15);
    EXPECT_GT(summit.g, summit.b + 30);
    const Colour sea = preview(1300, 1300);
    EXPECT_GT(sea.b, sea.g + 20);

    palette.land_top_m = 40.0;
    EXPECT_NEAR(draw_preview({}, scene.ground(), statistics, "", palette)(30, 30).r,
                palette.ramp.back().colour.r, 2);
}

}  // namespace
}  // namespace thalweg
