#include "paint/classify.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "core/parallel.hpp"
#include "io/painting.hpp"
#include "support/contexts.hpp"
#include "support/jpeg.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using testing::Contains;
using testing::HasSubstr;
using Classes = Grid<std::uint8_t>;

enum Class : std::uint8_t { kShelf, kOcean, kPlain, kHills, kDesert, kIce, kOutline, kCap };
constexpr Frame kSheet{256, 128};

/// The shelf's colour lies between the ocean's and the ice's.
Legend legend() {
    return {{{.name = "shelf", .colour = rgb(0x98c0dc), .sea = true, .depth_m = 50},
             {.name = "ocean", .colour = rgb(0x2860a8), .sea = true, .depth_m = 500},
             {.name = "plain", .colour = rgb(0x90c860)},
             {.name = "hills", .colour = rgb(0x488840)},
             {.name = "desert", .colour = rgb(0xe8d890)},
             {.name = "ice", .colour = rgb(0xffffff)},
             {.name = "outline", .colour = rgb(0x000000), .stroke = true},
             {.name = "cap", .derived = true}}};
}

template <class Value>
Classes draw(const Value& value) {
    return make_grid({}, kSheet, [&](int x, int y) { return static_cast<std::uint8_t>(value(x, y)); });
}

Grid<Pixel> paint(const Classes& classes) {
    const Legend colours = legend();
    return make_grid({}, kSheet, [&](int x, int y) {
        return Pixel{colours.classes[classes(x, y)].colour.value_or(Colour{})};
    });
}

Grid<Pixel> through_jpeg(const Grid<Pixel>& pixels) {
    const test::ScratchFolder folder;
    return read_painting({}, test::write_bytes(folder / "map.jpg", test::encode_jpeg(pixels, 75))).pixels;
}

double agreement(const Classes& a, const Classes& b) {
    double same = 0;
    for (std::size_t i = 0; i < a.size(); ++i) same += a[i] == b[i] ? 1 : 0;
    return same / static_cast<double>(a.size());
}

Classes islands() {
    return draw([](int x, int y) {
        const double out = std::hypot(x % 85 - 42, y - 64) + 3 * std::sin(y / 5.0);
        if (out > 34) return kOcean;
        if (x < 85) return out < 14 ? kHills : kPlain;
        return x < 170 ? (out > 30 ? kShelf : kDesert) : kIce;
    });
}

TEST(Classify, KeepsEveryPixelThatIsDrawnInAnExactColour) {
    const Classes drawn = draw([](int x, int y) {
        if (x == 100) return kShelf;
        if (x == y + 10 || (x % 20 == 0 && y % 20 == 0)) return kPlain;
        return x < 100 ? kOcean : kIce;
    });
    const Classified found = classify({}, paint(drawn), legend(), false);
    EXPECT_TRUE(found.classes == drawn);
    EXPECT_THAT(describe(found.report, legend()), testing::IsEmpty());
}

TEST(Classify, AJpegGivesTheClassesOfItsOriginal) {
    const Classified found = classify({}, through_jpeg(paint(islands())), legend(), true);
    EXPECT_GE(agreement(found.classes, islands()), 0.998);
    EXPECT_EQ(found.report.unmatched.pixels, 0);
}

TEST(Classify, ABandTwoPixelsWideKeepsItsClassInAJpeg) {
    const Classes drawn = draw([](int x, int y) { return (x + y / 3) % 32 < 2 ? kPlain : kOcean; });
    EXPECT_GE(agreement(classify({}, through_jpeg(paint(drawn)), legend(), true).classes, drawn), 0.995);
}

TEST(Classify, ASoftEdgeIsSplitDownItsMiddleEvenAcrossTheSeam) {
    for (const double width : {1.5, 6.0, 24.0}) {
        const auto inside = [](int x, int y) { return 40.3 - std::hypot((x + 88) % 256 - 128, y - 64); };
        const Grid<Pixel> pixels = make_grid({}, kSheet, [&](int x, int y) {
            const double ice = std::clamp(0.5 + inside(x, y) / width, 0.0, 1.0);
            const auto mix = [&](int sea) {
                return static_cast<std::uint8_t>(std::lround(sea + (255 - sea) * ice));
            };
            return Pixel{{mix(0x28), mix(0x60), mix(0xa8)}};
        });
        const Classes found = classify({}, pixels, legend(), true).classes;
        EXPECT_EQ(std::count(found.begin(), found.end(), kShelf), 0) << width;
        EXPECT_GE(agreement(found, draw([&](int x, int y) { return inside(x, y) > 0 ? kIce : kOcean; })),
                  0.997)
            << width;
    }
}

TEST(Classify, TransparencyIsTheDeepestSeaOrElseTheNearestClass) {
    Grid<Pixel> pixels = paint(draw([](int, int) { return kPlain; }));
    for (int y = 0; y < kSheet.height; ++y) {
        for (int x = 0; x < kSheet.width; ++x) pixels(x, y).alpha = static_cast<std::uint8_t>(x);
    }
    const Classified found = classify({}, pixels, legend(), false);
    EXPECT_TRUE(found.classes == draw([](int x, int) { return x < 128 ? kOcean : kPlain; }));
    EXPECT_THAT(describe(found.report, legend()), Contains(HasSubstr("(50.00 %) taken as \"ocean\"")));

    Legend dry = legend();
    dry.classes[kShelf].sea = dry.classes[kOcean].sea = false;
    EXPECT_TRUE(classify({}, pixels, dry, false).classes == draw([](int, int) { return kPlain; }));
}

TEST(Classify, AStrokeAtAPoleIsACapButAnOutlineThatTouchesItIsNot) {
    const auto ground = [](int x, int y) { return x >= 100 && x < 150 && y < 90 ? kPlain : kOcean; };
    const auto cap = [](int x, int y) { return y < 20 || y >= 126 || (x >= 30 && x < 33 && y < 50); };
    const Grid<Pixel> pixels = paint(draw([&](int x, int y) {
        return cap(x, y) || ground(x - 2, y) != ground(x + 2, y) ? kOutline : ground(x, y);
    }));
    const Classes found = classify({}, pixels, legend(), true).classes;
    EXPECT_EQ(found(5, 19), kCap);
    EXPECT_EQ(found(5, 126), kCap);
    EXPECT_EQ(found(31, 49), kCap);
    for (int y = 26; y < 85; ++y) {
        EXPECT_EQ(found(99, y), kOcean);
        EXPECT_EQ(found(100, y), kPlain);
    }
    const Classes flat = classify({}, pixels, legend(), false).classes;
    EXPECT_EQ(std::count_if(flat.begin(), flat.end(), [](int each) { return each >= kOutline; }), 0);
}

TEST(Classify, ReportsUnmatchedColoursAndTheSeam) {
    Grid<Pixel> pixels =
        paint(draw([](int x, int y) { return x < 9 && y >= 40 && y < 47 ? kPlain : kOcean; }));
    for (int y = 60; y < 65; ++y) std::fill_n(pixels.row(y) + 30, 10, Pixel{rgb(0xff00ff)});
    pixels(200, 7) = {rgb(0xff8000)};
    EXPECT_THAT(
        describe(classify({}, pixels, legend(), true).report, legend()),
        testing::ElementsAre(HasSubstr("51 pixels"), HasSubstr("#ff00ff (50 pixels, as at x 30, y 60)"),
                             HasSubstr("#ff8000 (1 pixel,"),
                             testing::ContainsRegex("7 of 128 rows, 7 of them.*rows 40 to 46")));
    EXPECT_EQ(classify({}, pixels, legend(), false).report.seam_rows, 0);
}

TEST(Classify, OnePixelIsAPainting) {
    EXPECT_EQ(classify({}, Grid<Pixel>(1, 1, {rgb(0xe0d090)}), legend(), true).classes[0], kDesert);
    EXPECT_LT(classify({}, Grid<Pixel>(1, 1, {rgb(0)}), legend(), false).classes[0], kOutline);
}

TEST(Classify, GivesTheSameBitsOnAnyThreads) {
    const Grid<Pixel> pixels = through_jpeg(paint(islands()));
    const Classes expected = classify({}, pixels, legend(), true).classes;
    for (const Context& ctx : test::every_context())
        EXPECT_TRUE(classify(ctx, pixels, legend(), true).classes == expected) << test::describe(ctx);
}

}  // namespace
}  // namespace thalweg
