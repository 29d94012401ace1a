#include <gtest/gtest.h>

#include "paint/painted.hpp"
#include "paint/relay_painting.hpp"
#include "support/contexts.hpp"

namespace thalweg::test {
namespace {

using Classes = Grid<std::uint8_t>;

constexpr Frame kFlat{401, 401, 8.0};

Classes island() {
    return paint(200, 200, [](int x, int y) {
        return from(x, y, 100, 100) > 70 ? kSea : (x < 100 ? kFirst : kSecond);
    });
}

Classes laid(double jitter_px, const Classes& marks = {}, std::optional<double> multiplier = {}) {
    PlanetSettings settings = planet_of(kFlat);
    settings.params.coast_jitter_px = jitter_px;
    settings.marks.marks = {{.coast_jitter = multiplier}};
    return lay_painting({}, settings, island(), marks);
}

/// Of rows [first, end).
int differences(const Classes& a, const Classes& b, int first = 0, int end = kFlat.height) {
    int count = 0;
    for (std::size_t i = a.index(0, first); i <= a.index(a.width() - 1, end - 1); ++i)
        count += a[i] != b[i] ? 1 : 0;
    return count;
}

TEST(LayPainting, JitterMovesTheShoreAndNothingElse) {
    const Classes plain = laid(0);
    const Classes rough = laid(3);
    EXPECT_GT(differences(plain, rough), 1500);
    for (int y = 0; y < kFlat.height; ++y) {
        for (int x = 0; x < kFlat.width; ++x) {
            if (plain(x, y) == rough(x, y)) continue;
            ASSERT_NEAR(from(x, y, 201, 201), 140, 16) << x << ", " << y;
            if (rough(x, y) != kSea && std::abs(x - 200) > 20) {
                ASSERT_EQ(rough(x, y), x < 200 ? kFirst : kSecond) << "new land takes the class beside it";
            }
        }
    }
}

TEST(LayPainting, LayingAgainAfterAnEditGivesTheSameAsLayingAfresh) {
    // A stripe sweeps the sheet, so it passes just outside every tile, and the seam. The marks make some
    // shores reach further than the rest.
    const Classes marks = paint(55, 55, [](int x, int y) { return (x / 9 + y / 9) % 2; });
    for (const Frame& frame : {Frame{221, 221, 8.0}, Frame{220, 221, 8.0, true}, Frame{70, 71, 8.0, true}}) {
        PlanetSettings settings = planet_of(frame);
        settings.params.coast_jitter_px = 0.6;
        settings.marks.marks = {{.coast_jitter = 2}};
        Classes painted = paint(110, 110, [](int x, int y) { return (x / 23 + y / 17) % 3; });
        Classes kept = lay_painting({}, settings, painted, marks);
        for (int stripe = 0; stripe < 55; ++stripe) {
            Classes next = paint(110, 110, [&](int x, int y) {
                return (frame.wraps ? x : y) / 2 == stripe ? (painted(x, y) + 1) % 3 : painted(x, y);
            });
            kept = relay_painting({}, settings, next, marks, painted, kept);
            ASSERT_TRUE(kept == lay_painting({}, settings, next, marks))
                << frame.width << ", stripe " << stripe;
            painted = std::move(next);
        }
    }
}

TEST(LayPainting, SparesIsletsUnderAnyJitter) {
    PlanetSettings settings = planet_of(kFlat);
    settings.params.coast_jitter_px = 12;
    const Classes islets = paint(200, 200, [](int x, int y) { return from(x % 40, y % 40, 20, 20) < 2.5; });
    const Classes classes = lay_painting({}, settings, islets, {});
    for (int i = 0; i < 25; ++i) EXPECT_EQ(classes(41 + i % 5 * 80, 41 + i / 5 * 80), kFirst) << i;
}

TEST(LayPainting, AMarkOnEitherSidePinsItsShoreAndLeavesTheRest) {
    const Classes plain = laid(0);
    const Classes rough = laid(2);
    for (const bool on_land : {true, false}) {
        const Classes marks =
            paint(200, 200, [&](int x, int y) { return y < 90 && (from(x, y, 100, 100) <= 70) == on_land; });
        const Classes pinned = laid(2, marks, 0);
        EXPECT_EQ(differences(pinned, plain, 0, 170), 0);
        EXPECT_EQ(differences(pinned, rough, 230), 0);
    }
}

TEST(LayPainting, AMarkCanRoughenItsShoreAndAnInertOneChangesNothing) {
    const Classes north = paint(50, 50, [](int /*x*/, int y) { return y < 20; });
    const Classes plain = laid(0);
    const Classes rough = laid(1);
    const Classes chewed = laid(1, north, 4);
    EXPECT_GT(differences(chewed, plain, 0, 150), 2.5 * differences(rough, plain, 0, 150));
    EXPECT_EQ(differences(chewed, rough, 260), 0);
    EXPECT_EQ(laid(1, north), rough);
}

TEST(Landmasses, AreWholeAcrossTheSeamAndComeLargestFirst) {
    const Frame frame{400, 200, 8.0, true};
    const Classes classes = paint(400, 200, [](int x, int y) {
        return y > 180 || from((x + 200) % 400, y, 195, 60) < 30 || from(x, y, 200, 60) < 10;
    });
    const std::vector<Landmass> found = find_landmasses({}, planet_of(frame), classes);
    ASSERT_EQ(found.size(), 3U);
    EXPECT_TRUE(found[0].rings_planet && found[0].touches_edge && found[0].frame.wraps);
    EXPECT_FALSE(found[1].rings_planet || found[1].frame.wraps);
    EXPECT_LT(found[1].frame.width, 120);
    EXPECT_NEAR(found[1].centre_m.x, 395 * 8, 1);
    EXPECT_NEAR(static_cast<double>(found[2].cells), math::kPi * 100, 15);
}

}  // namespace
}  // namespace thalweg::test
