// The river and coast families. Each signature is measured on chunks and on the smooth ground that they were
// made from, which is all that upsampling could give.
#include <gtest/gtest.h>

#include <map>

#include "chunk/grounds.hpp"

namespace thalweg::test {
namespace {

using Surface = std::function<double(int, int)>;
using Curve = std::function<double(double)>;

constexpr double kDepthM = 0.6;
constexpr double kLineM = 160;

/// A river that runs south along `x_m(y)` in a symmetrical trough, as detail carves it.
Ground valley(const Curve& x_m, const Curve& level_m, double width_m, int end_m = 1024) {
    Ground ground{.height_m =
                      [=](double x, double y) {
                          const double away_m =
                              std::abs(x - x_m(y)) / std::hypot(1, x_m(y + 0.5) - x_m(y - 0.5));
                          return level_m(y) + std::clamp(0.3 * (away_m - 3) - kDepthM, -kDepthM, 0.6);
                      },
                  .width_m = 320};
    Reach reach{.ends = end_m < 1024 ? ReachEnd::sea : ReachEnd::edge, .drainage_km2 = 4};
    for (int y = 0; y <= end_m; y += 8)
        reach.points.push_back({{x_m(y), 1.0 * y}, level_m(y) - kDepthM, width_m, kDepthM});
    ground.waters.reaches = {reach};
    return ground;
}
double straight(double /*y*/) {
    return kLineM;
}
double winding(double y) {
    return kLineM + 26 * std::sin(y * 2 * math::kPi / 200);
}
Curve falling(double gradient) {
    return [=](double y) { return 5 + gradient * (1024 - y); };
}

/// A straight shore at x = 160, with the sea to the west.
Ground coast(const Curve& profile_m) {
    return {.height_m = [=](double x, double) { return profile_m(x - kLineM); }, .width_m = 448};
}

struct Made {
    explicit Made(const Ground& ground)
        : source(survey(ground)),
          mosaic(source, {0, 0, 5, 16}),
          chunks([this](int x, int y) { return mosaic.height_m(x, y); }),
          smooth(ground.height_m) {}

    const VoxelColumn& at(int x, int y) const { return mosaic.columns(x, y); }
    bool wet(int x, int y) const { return at(x, y).water_m > at(x, y).height_m; }

    double rms_m(Family family) const {
        const double squares = mosaic.mean(0, [&](int x, int y) {
            return at(x, y).family == family ? math::square(chunks(x, y) - smooth(x, y)) : 0.0;
        });
        return std::sqrt(squares / mosaic.share(family));
    }

    MemoryChunkSource source;
    Mosaic mosaic;
    Surface chunks, smooth;
};

/// The mean of `value(y)` over the rows from `first` to before `end`.
template <class Value>
double mean_down(int first, int end, const Value& value) {
    double sum = 0;
    for (int y = first; y < end; ++y) sum += value(y);
    return sum / (end - first);
}

/// How often `holds` turns true.
template <class Holds>
int runs(int first, int end, const Holds& holds) {
    int count = 0;
    for (int i = first; i < end; ++i) count += holds(i) && (i == first || !holds(i - 1)) ? 1 : 0;
    return count;
}

/// Keeps a figure for `--gtest_output`, from which the manual's are taken.
double noted(const char* name, double figure) {
    testing::Test::RecordProperty(name, std::to_string(figure));
    return figure;
}

TEST(MeanderingRiver, CutsItsOuterBankAndLaysABarOnTheInner) {
    const Curve level_m = falling(0.001);
    const Made made(valley(winding, level_m, 9));
    // The outer bank's slope over the inner's, across the waterline, at the apex of each bend.
    const auto asymmetry = [&](const Surface& ground) {
        std::array<double, 2> slopes{};
        for (int y = 150; y < 1000; y += 100) {
            for (const int way : {-1, 1}) {
                auto x = static_cast<int>(std::lround(winding(y)));
                while (ground(x, y) < level_m(y)) x += way;
                slopes[way * (winding(y) - kLineM) > 0 ? 0 : 1] += ground(x + way, y) - ground(x - way, y);
            }
        }
        return slopes[0] / slopes[1];
    };
    EXPECT_GT(noted("asymmetry", asymmetry(made.chunks)), 3);
    EXPECT_LT(noted("smooth", asymmetry(made.smooth)), 1.2);
    EXPECT_LT(made.rms_m(Family::meandering_river), 1);
}

TEST(MeanderingRiver, HasLeveesAndLevelOxbows) {
    const Made made(valley(straight, falling(0.001), 9));
    const auto levee_m = [&](const Surface& ground) {
        return mean_down(100, 1000,
                         [&](int y) { return (ground(152, y) + ground(168, y)) / 2 - ground(80, y); });
    };
    EXPECT_GT(noted("levee_m", levee_m(made.chunks)), 0.12);
    EXPECT_LT(levee_m(made.smooth), 0.01);

    std::map<float, int> ponds;
    for (int y = 1; y < 1023; ++y) {
        for (int x = 90; x < 230; ++x) {
            if (std::abs(x - kLineM) < 12 || !made.wet(x, y) ||
                made.at(x, y).family != Family::meandering_river)
                continue;
            ++ponds[made.at(x, y).water_m];
            for (const auto& [i, j] : {std::pair(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}})
                ASSERT_TRUE(made.wet(i, j) || made.chunks(i, j) >= made.at(x, y).water_m) << x << ", " << y;
        }
    }
    EXPECT_GE(ponds.size(), 2U);
    for (const auto& [level_m, area_m2] : ponds) EXPECT_GT(area_m2, 150) << level_m;
}

double threads(const Surface& ground, const Curve& level_m, int first, int end) {
    return mean_down(first, end, [&](int y) {
        return runs(100, 220, [&](int x) { return ground(x, y) < level_m(y) - 0.02; });
    });
}

TEST(BraidedRiver, RunsInSeveralThreads) {
    const Curve level_m = falling(0.014);
    const Made made(valley(straight, level_m, 9));
    EXPECT_GT(noted("threads", threads(made.chunks, level_m, 150, 1000)), 2.5);
    EXPECT_EQ(threads(made.smooth, level_m, 150, 1000), 1);
    EXPECT_LT(made.rms_m(Family::braided_river), 1);
}

TEST(MountainStream, FallsInStepsBetweenLevelPools) {
    const Made made(valley(straight, falling(0.1), 4));
    const auto steps = [&](const Surface& ground) {
        return runs(100, 1000, [&](int y) { return ground(160, y) - ground(160, y + 1) > 0.25; });
    };
    EXPECT_NEAR(noted("spacing_m", 900.0 / steps(made.chunks)), 8, 2);
    EXPECT_EQ(steps(made.smooth), 0);
    const double level = mean_down(
        100, 1000, [&](int y) { return made.at(160, y).water_m - made.at(160, y + 1).water_m < 0.005; });
    EXPECT_GT(noted("level", level), 0.6);
    EXPECT_GT(made.mosaic.share(Material::boulder), 0.001);
    EXPECT_LT(made.rms_m(Family::mountain_stream), 1);
}

/// Torrent, braids, meanders and delta.
double long_profile_m(double y) {
    return 0.002 * (960 - y) + 0.012 * std::max(480 - y, 0.0) + 0.08 * std::max(200 - y, 0.0) -
           0.05 * std::max(y - 960, 0.0);
}

Ground whole_river() {
    const Curve line = [](double y) { return kLineM + 0.5 * (winding(y) - kLineM); };
    Ground ground = valley(line, long_profile_m, 9, 960);
    // A brook joins from the west.
    constexpr int kJoin = 75;
    Reach upper = ground.waters.reaches[0];
    upper.points.resize(kJoin + 1);
    std::vector<RiverPoint>& lower = ground.waters.reaches[0].points;
    lower.erase(lower.begin(), lower.begin() + kJoin);
    Reach brook{.id = 2, .downstream = 0, .ends = ReachEnd::river, .drainage_km2 = 0.2};
    for (int k = 16; k >= 0; --k) {
        const Vec2 at_m = lower[0].at_m - Vec2{7, 4} * k;
        brook.points.push_back({at_m, long_profile_m(at_m.y) - 0.3, 1.6, 0.3});
    }
    upper.id = 1;
    upper.downstream = 0;
    upper.ends = ReachEnd::river;
    ground.waters.reaches.push_back(upper);
    ground.waters.reaches.push_back(brook);
    ground.height_m = [dry = ground.height_m](double x, double y) {
        const double from_brook_m = std::abs((x - kLineM) * 4 - (y - 600) * 7) / std::hypot(4, 7);
        const bool beside = x > 44 && x < kLineM;
        return std::min(dry(x, y),
                        beside ? long_profile_m(y) - 0.3 + 0.3 * std::max(from_brook_m - 3, 0.0) : 1e9);
    };
    return ground;
}

TEST(Rivers, RunUnbrokenAndDownhillFromEachSourceToTheSea) {
    const Ground ground = whole_river();
    const Made made(ground);
    for (const Family family : {Family::mountain_stream, Family::braided_river, Family::meandering_river})
        EXPECT_GT(made.mosaic.share(family), 0.005) << name_of(family);
    EXPECT_GT(noted("distributaries", threads(made.chunks, long_profile_m, 935, 950)), 3.5);

    for (const Reach& reach : ground.waters.reaches) {
        for (const RiverPoint& point : reach.points)
            EXPECT_TRUE(made.wet(static_cast<int>(std::lround(point.at_m.x)), static_cast<int>(point.at_m.y)))
                << point.at_m.y;
        // Water spreads from side to side of columns, and never to a higher one.
        Grid<std::uint8_t> reached(320, 1024);
        std::vector<std::pair<int, int>> open{{reach.points[0].at_m.x, reach.points[0].at_m.y}};
        while (!open.empty()) {
            const auto [x, y] = open.back();
            open.pop_back();
            for (const auto& [i, j] : {std::pair(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}}) {
                if (i < 0 || j < 0 || i >= 320 || j >= 1024 || reached(i, j) != 0) continue;
                if (!made.wet(i, j) || made.at(i, j).water_m > made.at(x, y).water_m) continue;
                reached(i, j) = 1;
                open.emplace_back(i, j);
            }
        }
        EXPECT_EQ(reached(20, 1020), 1) << "from reach " << reach.id;
    }
}

TEST(Rivers, NoLeveeDamsABrooksMouth) {
    const Curve level_m = [](double y) { return 0.004 * (960 - y); };
    Ground ground = valley(straight, level_m, 2, 960);
    ground.height_m = [land = ground.height_m](double x, double y) {
        return y > 963 ? -0.03 - 0.002 * (y - 963) : land(x, y);
    };
    const Made made(ground);
    ASSERT_EQ(made.at(160, 960).family, Family::meandering_river);
    for (int y = 900; y < 970; ++y) EXPECT_TRUE(made.wet(160, y)) << y;
}

double cliff_m(double inland_m) {
    return inland_m < 0 ? 0.04 * inland_m : std::min(1.4 * inland_m, 35 + 0.02 * inland_m);
}
double fjord_m(double inland_m) {
    return std::clamp(1.1 * inland_m, -60.0, 300.0);
}
double beach_m(double inland_m) {
    return 0.05 * inland_m;
}

TEST(CliffCoast, HasSheerFacesAboveAPlatform) {
    const Made made(coast(cliff_m));
    // The height that is gained at over 68 degrees.
    const auto sheer_m = [&](const Surface& ground) {
        return mean_down(50, 950, [&](int y) {
            double sum = 0;
            for (int x = 160; x < 200; ++x)
                sum += ground(x + 1, y) - ground(x, y) > 2.5 ? ground(x + 1, y) - ground(x, y) : 0;
            return sum;
        });
    };
    const auto platform_m = [&](const Surface& ground) {
        return mean_down(50, 950, [&](int y) {
            int dry = 0;
            for (int x = 110; x < 160; ++x) dry += ground(x, y) > 0 ? 1 : 0;
            return dry;
        });
    };
    EXPECT_GT(noted("sheer_m", sheer_m(made.chunks)), 10);
    EXPECT_EQ(sheer_m(made.smooth), 0);
    EXPECT_GT(noted("platform_m", platform_m(made.chunks)), 6);
    EXPECT_EQ(platform_m(made.smooth), 0);
    EXPECT_GT(made.mosaic.share(Material::boulder), 0.001);
    EXPECT_LT(noted("rms_m", made.rms_m(Family::cliff_coast)), 1);
}

Ground fjord() {
    Ground ground = coast(fjord_m);
    ground.glaciation = 0.9F;
    return ground;
}

TEST(FjordWall, HasBenchesBetweenSlabsAndPlunges) {
    const Made made(fjord());
    const auto benches = [&](const Surface& ground) {
        return mean_down(50, 950, [&](int y) {
            return runs(170, 260, [&](int x) { return ground(x + 2, y) - ground(x, y) < 1.3; });
        });
    };
    const auto depth_m = [&](const Surface& ground) {
        return mean_down(50, 950, [&](int y) { return -ground(158, y); });
    };
    EXPECT_GT(noted("benches", benches(made.chunks)), 1);
    EXPECT_EQ(benches(made.smooth), 0);
    EXPECT_GT(noted("depth_m", depth_m(made.chunks)), depth_m(made.smooth) + 1);
    EXPECT_GT(made.mosaic.share(Material::granite), 0.6 * made.mosaic.share(Family::fjord_wall));
    EXPECT_LT(noted("rms_m", made.rms_m(Family::fjord_wall)), 1);
}

TEST(Beach, HasABermWithCuspsAndBarsOffshore) {
    const Made made(coast(beach_m));
    // Crests, behind which the ground falls inland.
    const auto crests = [&](const Surface& ground, int first, int end) {
        return mean_down(50, 950, [&](int y) {
            return runs(first, end, [&](int x) { return ground(x + 3, y) < ground(x, y); });
        });
    };
    const auto horns = [&](const Surface& ground) {
        return runs(50, 950, [&](int y) {
            return ground(164, y) > std::max(ground(164, y - 4), ground(164, y + 4)) + 0.03;
        });
    };
    const auto face = [&](const Surface& ground) {
        return mean_down(50, 950, [&](int y) { return (ground(167, y) - ground(161, y)) / 6; });
    };
    EXPECT_GT(noted("bars", crests(made.chunks, 90, 155)), 1.2);
    EXPECT_EQ(crests(made.smooth, 90, 155), 0);
    EXPECT_GT(noted("face", face(made.chunks)), 1.7 * face(made.smooth));
    EXPECT_NEAR(noted("cusps_m", 900.0 / horns(made.chunks)), 28, 14);
    EXPECT_EQ(horns(made.smooth), 0);
    EXPECT_LT(made.rms_m(Family::beach), 1);
}

TEST(Shores, StepAtNoBorderOfAChunkOrAFamily) {
    for (const Ground& ground :
         {whole_river(), valley(straight, falling(0.001), 9), coast(cliff_m), fjord(), coast(beach_m)}) {
        const Made made(ground);
        ChunkScratch scratch(Simd::scalar);
        const auto chunk = std::make_unique<Chunk>();
        for (int k = 0; k < 3 * 14; ++k) {
            make_chunk(made.source.world, made.source, 1 + k % 3, 1 + k / 3, scratch, *chunk);
            for (int j = -1; j <= 65; ++j) {
                for (int i = -1; i <= 65; ++i)
                    ASSERT_EQ(chunk->height_m(i, j), made.chunks(64 * chunk->x + i, 64 * chunk->y + j))
                        << chunk->x << ", " << chunk->y;
            }
        }
        // Relief changes no faster across a family's border than inside the shore's families.
        std::array<double, 2> squares{};
        std::array<int, 2> counts{};
        const auto relief_m = [&](int x, int y) { return made.chunks(x, y) - made.smooth(x, y); };
        for (int y = 0; y < 1023; ++y) {
            for (int x = 0; x < 319; ++x) {
                for (const auto& [i, j] : {std::pair(x + 1, y), {x, y + 1}}) {
                    if (std::max(made.at(x, y).family, made.at(i, j).family) < Family::beach) continue;
                    const std::size_t border = made.at(x, y).family != made.at(i, j).family ? 1 : 0;
                    squares[border] += math::square(relief_m(x, y) - relief_m(i, j));
                    ++counts[border];
                }
            }
        }
        EXPECT_LT(squares[1] / counts[1], squares[0] / counts[0]);
    }
}

}  // namespace
}  // namespace thalweg::test
