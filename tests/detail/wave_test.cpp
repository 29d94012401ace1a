#include "detail/wave.hpp"

#include <gtest/gtest.h>

#include <chrono>
#include <stdexcept>
#include <thread>

#include "detail/shedding.hpp"
#include "detail/talus.hpp"
#include "worlds.hpp"

namespace thalweg::test {
namespace {

constexpr int kRows = 1000;

/// Gives the other threads a chance to overtake.
void dawdle() {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
}

/// Each pass adds to a row what the last one left three rows further south.
std::vector<int> sums_down_a_ring(int threads) {
    constexpr int kPasses = 5;
    constexpr int kReach = 3;
    std::vector<int> ring, sums(kRows);
    const auto at = [&](int y) -> int& { return ring[y % ring.size()]; };
    Wave wave({make_thread_pool(threads)});
    const auto add = [&](int rows, int south, auto row) {
        wave.add("", {0, 0, 1, rows}, {.south = south}, [row](const SampleWindow& strip) {
            for (int y = strip.y; y < strip.end_y(); ++y) row(y);
        });
    };
    add(kRows + kPasses * kReach, 0, [&](int y) { at(y) = y; });
    for (int pass = 1; pass <= kPasses; ++pass) {
        wave.begin_stage(1 << pass);
        add(kRows + (kPasses - pass) * kReach, kReach, [&](int y) { at(y) += at(y + kReach); });
    }
    add(kRows, 0, [&](int y) {
        if (y % 200 == 0) dawdle();
        sums.at(y) = at(y);
    });
    ring.resize(wave.rows());
    wave.run();
    return sums;
}

TEST(Wave, GivesWhatItsPassesWouldOneAfterAnother) {
    std::vector<int> expected(kRows);
    for (int y = 0; y < kRows; ++y) expected[y] = 32 * y + 240;
    for (const int threads : {1, 2, 7}) EXPECT_EQ(sums_down_a_ring(threads), expected) << threads;
}

TEST(Wave, LetsEveryThreadGoWhenAPassThrows) {
    Wave wave({make_thread_pool(4)});
    int last_row = 0;
    wave.add("", {0, 0, 1, kRows}, {}, [&](const SampleWindow& strip) {
        last_row = strip.y;
        if (strip.end_y() <= kRows / 2) return;
        dawdle();
        throw std::runtime_error("the disk is full");
    });
    EXPECT_THROW(wave.run(), std::runtime_error);
    EXPECT_LE(last_row, kRows / 2);
}

/// One pass of talus over every sample but the rim.
void slide_plainly(Grid<float>& h, float stands) {
    Grid<Shed> out(h.width(), h.height());
    const auto inside = [&](const auto& visit) {
        for (int y = 1; y + 1 < h.height(); ++y) {
            for (int x = 1; x + 1 < h.width(); ++x) visit(x, y);
        }
    };
    inside([&](int x, int y) {
        const Shed own = shed(h(x, y) - h(x - 1, y), h(x, y) - h(x + 1, y), h(x, y) - h(x, y - 1),
                              h(x, y) - h(x, y + 1), stands);
        if (std::abs(own.x) + std::abs(own.y) > 0.002F) out(x, y) = own;
    });
    inside([&](int x, int y) {
        h(x, y) += gain(out(x, y), out(x - 1, y).x, out(x + 1, y).x, out(x, y - 1).y, out(x, y + 1).y);
    });
}

// The pillars spread from run to run, and from one word of runs to the next in both directions.
TEST(Talus, PassesOverOnlyWhatWouldNotHaveMoved) {
    const ThermalParams params{.fine_passes = 12, .talus_deg = 45};
    const SampleWindow area{0, 0, 1100, 120};
    const SampleWindow part = area.grown(-talus_reach(params));
    Grid<float> before(area.width, area.height);
    before(1021, 40) = before(1026, 75) = before(95, 50) = before(208, 64) = 3000;
    Grid<float> expected = before.clone();
    for (int pass = 0; pass < params.fine_passes; ++pass) slide_plainly(expected, 1);

    for (const Simd simd : supported_simd_levels()) {
        Sheet sheet{.frame = {area.width, area.height, 1}, .area = area, .simd = simd};
        sheet.hold(area.height);
        sheet.land.assign(area.height, Runs::all(sheet.runs()));
        sheet.set(area, sheet.dry, 1);
        for (int y = 0; y < area.height; ++y)
            std::copy_n(before.row(y), area.width, &sheet.height_m[sheet.index(0, y)]);
        Wave wave({});
        add_talus(params, part, sheet, wave);
        wave.run();
        for (int y = part.y; y < part.end_y(); ++y) {
            ASSERT_TRUE(std::equal(&expected(part.x, y), &expected(part.end_x(), y),
                                   &sheet.height_m[sheet.index(part.x, y)]))
                << simd_name(simd) << ", row " << y;
        }
    }
}

}  // namespace
}  // namespace thalweg::test
