#include "water/outlines.hpp"

#include <gtest/gtest.h>

#include "core/hash.hpp"
#include "core/parallel.hpp"

namespace thalweg {
namespace {

int count_crossings(const Polygon& polygon) {
    std::vector<std::pair<Vec2, Vec2>> edges;
    for (const Ring& ring : polygon.rings) {
        for (std::size_t i = 0; i < ring.size(); ++i)
            edges.emplace_back(ring[i], ring[(i + 1) % ring.size()]);
    }
    const auto straddles = [](const auto& edge, const auto& other) {
        const Vec2 normal = (edge.second - edge.first).right();
        return normal.dot(other.first - edge.first) * normal.dot(other.second - edge.first) < -1e-12;
    };
    int crossings = 0;
    for (std::size_t i = 0; i < edges.size(); ++i) {
        for (std::size_t j = 0; j < i; ++j)
            crossings += edges[i].first == edges[j].first ||
                         (straddles(edges[i], edges[j]) && straddles(edges[j], edges[i]));
    }
    return crossings;
}

TEST(Outlines, HoldTheirOwnSamplesAndNeverCross) {
    for (int seed = 0; seed < 20; ++seed) {
        const bool wraps = seed % 2 == 1;
        const Frame frame{30, 24, 2, wraps};
        const Mask mask = make_grid({}, frame, [&](int x, int y) -> std::uint8_t {
            return x != 11 && Seed(seed)[x][y].unit() < 0.3 + 0.025 * seed;
        });
        const Regions regions = find_regions({}, frame, mask, 1);
        const std::vector<Polygon> polygons = outline_regions({}, frame, regions);
        Mask covered(frame);
        for (const Polygon& polygon : polygons) {
            EXPECT_EQ(count_crossings(polygon), 0);
            for (std::size_t i = 0; i < polygon.rings.size(); ++i)
                EXPECT_EQ(signed_area_m2(polygon.rings[i]) > 0, i == 0);
            for (const Regions::Run& run : runs_inside(frame, polygon)) {
                for (int x = run.first; x < run.end; ++x) ++covered(x, run.y);
            }
        }
        EXPECT_TRUE(covered == mask) << "seed " << seed;
    }
}

TEST(Outlines, ADiscComesOutRound) {
    const Frame frame{60, 60, 8};
    const Mask disc = make_grid(
        {}, frame, [](int x, int y) -> std::uint8_t { return math::hypot(x - 30.2, y - 29.6) < 20; });
    const Polygon polygon = outline_regions({}, frame, find_regions({}, frame, disc, 1)).at(0);
    const Ring& ring = polygon.rings.at(0);
    double length_m = 0;
    for (std::size_t i = 0; i < ring.size(); ++i)
        length_m += (ring[i] - ring[(i + 1) % ring.size()]).length();
    // Unsmoothed, marching squares make it 5 % too long.
    EXPECT_NEAR(length_m / (2 * math::kPi * 160), 1, 0.015);
    EXPECT_NEAR(area_m2(polygon) / (math::kPi * 160 * 160), 1, 0.03);
}

TEST(Outlines, AnticlockwiseIsAsSeenWithNorthUp) {
    EXPECT_EQ(signed_area_m2({{0, 0}, {0, 2}, {3, 2}, {3, 0}}), 6);
}

}  // namespace
}  // namespace thalweg
