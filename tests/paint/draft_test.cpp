#include "paint/draft.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "core/math.hpp"
#include "paint/draft_colours.hpp"

namespace thalweg {
namespace {

constexpr Colour kBlue = rgb(0x3366aa);
constexpr Colour kGreen = rgb(0x99cc66);
constexpr Colour kBrown = rgb(0x996644);
constexpr Colour kWhite = rgb(0xffffff);
constexpr Colour kBlack = rgb(0x000000);

using Brush = std::function<Pixel(int x, int y)>;

Draft draft_of(const Brush& brush, int width = 400, int height = 300) {
    Grid<Pixel> pixels(width, height);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) pixels(x, y) = brush(x, y);
    }
    return draft_planet({}, pixels);
}

double radius(int x, int y) {
    return math::hypot(x - 200.0, y - 150.0);
}

Brush island(Pixel land, Pixel sea) {
    return [=](int x, int y) { return radius(x, y) < 110 ? land : sea; };
}

Colour mix(Colour a, Colour b, double share) {
    const auto channel = [&](double from, double to) {
        return static_cast<std::uint8_t>(math::lerp(from, to, std::clamp(share, 0.0, 1.0)));
    };
    return {channel(a.r, b.r), channel(a.g, b.g), channel(a.b, b.b)};
}

/// What a pixel of this colour would become.
Guess guess_for(const Draft& draft, Colour colour) {
    const auto distance = [&](const DraftClass& each) {
        return each.derived ? 1e9 : colour_distance(each.colour, colour);
    };
    return std::ranges::min_element(draft.classes, {}, distance)->guess;
}

TEST(Draft, NamesEachKindOfGroundThroughNoise) {
    const std::pair<Colour, Guess> rings[] = {{kWhite, Guess::ice},           {kBrown, Guess::mountain},
                                              {rgb(0x448844), Guess::forest}, {kGreen, Guess::plain},
                                              {rgb(0xeedd99), Guess::desert}, {rgb(0x99ccdd), Guess::shelf},
                                              {kBlue, Guess::ocean}};
    const Draft draft = draft_of([&](int x, int y) {
        const Colour colour = rings[std::min(6, static_cast<int>(radius(x, y) / 22))].first;
        return Pixel{mix(colour, kBlack, (x * x * 7 + y * y * 13 + x * y) % 11 / 150.0)};
    });
    EXPECT_EQ(draft.classes.size(), 7U);
    for (const auto& [colour, guess] : rings) EXPECT_EQ(guess_for(draft, colour), guess);
}

TEST(Draft, ASoftBrushMakesNoClassOfItsOwn) {
    const Draft draft =
        draft_of([](int x, int y) { return Pixel{mix(kGreen, kBlue, (radius(x, y) - 80) / 40)}; });
    EXPECT_EQ(draft.classes.size(), 2U);
}

TEST(Draft, AGradientIsSeaFromEndToEnd) {
    const auto water = [](int x) { return mix(rgb(0x102060), rgb(0x90d0e0), x / 400.0); };
    const Draft draft = draft_of([&](int x, int y) { return Pixel{radius(x, y) < 90 ? kGreen : water(x)}; });
    EXPECT_EQ(guess_for(draft, water(0)), Guess::ocean);
    EXPECT_EQ(guess_for(draft, water(399)), Guess::shelf);
    EXPECT_EQ(guess_for(draft, kGreen), Guess::land);
}

TEST(Draft, OutlinesGraticulesAndFramesAreStrokes) {
    constexpr Colour kRed = rgb(0xcc2222);
    const Draft draft = draft_of([&](int x, int y) {
        if (std::min({x, y, 399 - x, 299 - y}) < 10) return Pixel{kBrown};
        if (std::abs(radius(x, y) - 110) < 1.5) return Pixel{kBlack};
        return x % 50 == 0 ? Pixel{kRed} : island({kGreen}, {kBlue})(x, y);
    });
    for (const Colour ink : {kBrown, kBlack, kRed}) EXPECT_EQ(guess_for(draft, ink), Guess::line);
    EXPECT_EQ(guess_for(draft, kBlue), Guess::ocean);
}

TEST(Draft, AMasksBorderTellsItsSeaAndOtherwiseWhiteIsLand) {
    EXPECT_EQ(guess_for(draft_of(island({kBlack}, {kWhite})), kBlack), Guess::land);
    EXPECT_EQ(guess_for(draft_of(island({kWhite}, {kBlack})), kBlack), Guess::ocean);
    EXPECT_EQ(guess_for(draft_of([](int x, int) { return Pixel{x < 250 ? kWhite : kBlack}; }), kWhite),
              Guess::land);
}

TEST(Draft, ABlueCountryInAWhiteSeaIsLand) {
    const Colour countries[] = {kBlue, rgb(0xd730d6), kBrown, kGreen};
    const Draft draft =
        draft_of([&](int x, int y) { return island({countries[x / 60 % 4]}, {kWhite})(x, y); });
    EXPECT_EQ(guess_for(draft, kWhite), Guess::ocean);
    for (const Colour country : countries) EXPECT_EQ(guess_for(draft, country), Guess::land);
}

TEST(Draft, TheSeaMayBeALakeTransparentOrAbsent) {
    EXPECT_EQ(guess_for(draft_of(island({kBlue}, {kGreen})), kBlue), Guess::ocean);
    const Draft cut_out = draft_of(island({kGreen}, {kGreen, 0}));
    EXPECT_TRUE(cut_out.classes.at(0).sea());
    EXPECT_EQ(guess_for(cut_out, kGreen), Guess::land);
    EXPECT_TRUE(std::ranges::none_of(draft_of(island({kBrown}, {kGreen})).classes, &DraftClass::sea));
    EXPECT_TRUE(draft_of(island({kGreen, 0}, {kBlue, 0})).classes.empty());
}

TEST(Draft, WrapsOnlyAtTwoToOneWithEdgesThatAgree) {
    EXPECT_TRUE(draft_of(island({kGreen}, {kBlue}), 600, 300).wraps);
    EXPECT_FALSE(draft_of(island({kGreen}, {kBlue}), 400, 300).wraps);
    EXPECT_FALSE(draft_of([](int x, int) { return Pixel{x < 200 ? kGreen : kBlue}; }, 600, 300).wraps);
}

TEST(Draft, ALandmassThatSpansThePaintingMakesASmallerWorld) {
    const auto width_km = [](int slant) {
        const auto brush = [=](int x, int y) {
            return Pixel{std::abs(x - 200 - slant * y * 8 / 5) < 150 ? kGreen : kBlue};
        };
        return draft_of(brush, 2000, 1000).width_km;
    };
    EXPECT_GT(width_km(0), 70);
    EXPECT_LT(width_km(1), 70);
}

}  // namespace
}  // namespace thalweg
