// Marching squares. Each vertex stays on the grid line between a sample inside and one outside, however it
// is smoothed, and that is what keeps rings from crossing or touching.
#include "water/outlines.hpp"

#include <array>

#include "core/parallel.hpp"

namespace thalweg {
namespace {

using Run = Regions::Run;

/// A vertex keeps this share of a cell away from both of its samples.
constexpr double kClearance = 0.06;
constexpr int kSmoothingPasses = 12;
/// East, south, west and north.
constexpr std::array<int, 4> kSideX{1, 0, -1, 0};
constexpr std::array<int, 4> kSideY{0, 1, 0, -1};

/// Where an outline passes between an inside sample and its neighbour on one side.
struct Crossing {
    int x, y, side;
    double share = 0.5;

    Vec2 sample() const { return {static_cast<double>(x), static_cast<double>(y)}; }
    Vec2 outward() const { return {static_cast<double>(kSideX[side]), static_cast<double>(kSideY[side])}; }
    Vec2 at() const { return sample() + outward() * share; }
};

/// On a cylinder, moves the runs west of the region's gap once round, so that it is in one piece.
std::vector<Run> unwrapped(const Frame& frame, std::span<const Run> runs) {
    std::vector<Run> moved(runs.begin(), runs.end());
    if (!frame.wraps) return moved;
    std::sort(moved.begin(), moved.end(),
              [](const Run& a, const Run& b) { return std::pair(a.first, a.y) < std::pair(b.first, b.y); });
    int covered = 0;
    for (auto run = moved.begin(); run != moved.end(); ++run) {
        if (run->first > covered) {
            std::for_each(moved.begin(), run, [&](Run& west) {
                west.first += frame.width;
                west.end += frame.width;
            });
            break;
        }
        covered = std::max(covered, run->end);
    }
    return moved;
}

/// Every closed outline of the runs, with the inside on its left. Samples that meet at a corner are joined.
std::vector<std::vector<Crossing>> walk_outlines(const std::vector<Run>& runs) {
    int west = runs[0].first, east = runs[0].end, north = runs[0].y, south = runs[0].y;
    for (const Run& run : runs) {
        west = std::min(west, run.first);
        east = std::max(east, run.end);
        north = std::min(north, run.y);
        south = std::max(south, run.y);
    }
    // Bit 4 says inside, and the bits below it which sides have been walked.
    Mask state(east - west + 2, south - north + 3);
    const auto cell = [&](int x, int y) -> std::uint8_t& { return state(x - west + 1, y - north + 1); };
    for (const Run& run : runs) std::fill_n(&cell(run.first, run.y), run.end - run.first, 16);

    std::vector<std::vector<Crossing>> outlines;
    for (const Run& run : runs) {
        // Every outline, a hole's too, passes the west end of some run.
        if (cell(run.first - 1, run.y) != 0 || (cell(run.first, run.y) & 4) != 0) continue;
        std::vector<Crossing>& outline = outlines.emplace_back();
        for (Crossing at{run.first, run.y, 2}; (cell(at.x, at.y) & 1 << at.side) == 0;) {
            cell(at.x, at.y) |= static_cast<std::uint8_t>(1 << at.side);
            outline.push_back(at);
            const int ahead = (at.side + 3) % 4;
            const int x = at.x + kSideX[ahead];
            const int y = at.y + kSideY[ahead];
            if (cell(x + kSideX[at.side], y + kSideY[at.side]) != 0) {
                at = {x + kSideX[at.side], y + kSideY[at.side], (at.side + 1) % 4};
            } else if (cell(x, y) != 0) {
                at = {x, y, at.side};
            } else {
                at.side = ahead;
            }
        }
    }
    return outlines;
}

double clear_of_samples(double share) {
    return std::clamp(share, kClearance, 1 - kClearance);
}

/// Slides each vertex towards the chord between its neighbours.
void relax(std::vector<Crossing>& outline) {
    const std::size_t count = outline.size();
    if (count <= 8) return;
    for (int pass = 0; pass < kSmoothingPasses; ++pass) {
        for (std::size_t i = 0; i < count; ++i) {
            Crossing& here = outline[i];
            const Vec2 middle = (outline[(i + count - 1) % count].at() + outline[(i + 1) % count].at()) * 0.5;
            here.share =
                clear_of_samples(math::lerp(here.share, (middle - here.sample()).dot(here.outward()), 0.6));
        }
    }
}

/// Cuts each corner once (Chaikin 1974), and drops the points that lie in line.
Ring rounded_ring(const Frame& frame, const std::vector<Crossing>& outline) {
    const std::size_t count = outline.size();
    Ring ring;
    const auto add = [&](Vec2 at) {
        const Vec2 at_m = whole_cm(Vec2{frame.x_m(at.x), frame.y_m(at.y)});
        if (ring.empty() || (at_m != ring.back() && at_m != ring.front())) ring.push_back(at_m);
    };
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 here = outline[i].at();
        const Vec2 in = here - outline[(i + count - 1) % count].at();
        const Vec2 out = outline[(i + 1) % count].at() - here;
        const double turn = std::abs(in.unit().right().dot(out.unit()));
        if (turn > 0.2) {
            add(here - in * 0.25);
            add(here + out * 0.25);
        } else if (turn > 1e-9) {
            add(here);
        }
    }
    return ring;
}

}  // namespace

bool encloses(const Ring& ring, Vec2 point) {
    bool inside = false;
    Vec2 a = ring.back();
    for (const Vec2 b : ring) {
        if ((a.y > point.y) != (b.y > point.y) &&
            point.x < math::lerp(a.x, b.x, (point.y - a.y) / (b.y - a.y)))
            inside = !inside;
        a = b;
    }
    return inside;
}

Polygon outline_region(const Frame& frame, std::span<const Run> runs,
                       const std::function<float(int, int)>& inward) {
    if (runs.empty()) return {};
    std::vector<Ring> outers, holes;
    for (std::vector<Crossing>& outline : walk_outlines(unwrapped(frame, runs))) {
        if (inward) {
            for (Crossing& at : outline) {
                const double in = inward(frame.column(at.x), at.y);
                const double out =
                    inward(frame.column(at.x + kSideX[at.side]), frame.row(at.y + kSideY[at.side]));
                if (in >= 0 && out < 0) at.share = clear_of_samples(in / (in - out));
            }
        } else {
            relax(outline);
        }
        Ring ring = rounded_ring(frame, outline);
        if (ring.size() >= 3) (signed_area_m2(ring) > 0 ? outers : holes).push_back(std::move(ring));
    }
    if (outers.empty()) return {};
    Polygon polygon{{*std::max_element(outers.begin(), outers.end(), [](const Ring& a, const Ring& b) {
        return signed_area_m2(a) < signed_area_m2(b);
    })}};
    for (Ring& hole : holes) {
        if (outers.size() == 1 || encloses(polygon.rings[0], hole[0]))
            polygon.rings.push_back(std::move(hole));
    }
    return polygon;
}

std::vector<std::vector<Run>> runs_by_region(const Regions& regions) {
    std::vector<std::vector<Run>> runs(regions.regions.size());
    for (const Run& run : regions.runs) runs[run.region].push_back(run);
    return runs;
}

std::vector<Polygon> outline_regions(const Context& ctx, const Frame& frame, const Regions& regions) {
    const std::vector<std::vector<Run>> runs = runs_by_region(regions);
    std::vector<Polygon> polygons(runs.size());
    parallel_for(ctx, static_cast<int>(runs.size()),
                 [&](int i) { polygons[i] = outline_region(frame, runs[i]); });
    return polygons;
}

std::vector<Run> runs_inside(const Frame& frame, const Polygon& polygon, int region) {
    const Vec2 origin{frame.origin_x_m, frame.origin_y_m};
    const auto next_sample = [](double cells) { return static_cast<int>(std::ceil(cells)); };
    // The row, and the first column east of where an edge crosses it.
    std::vector<std::pair<int, int>> crossings;
    for (const Ring& ring : polygon.rings) {
        for (std::size_t i = 0; i < ring.size(); ++i) {
            const Vec2 a = (ring[i] - origin) * (1 / frame.cell_m);
            const Vec2 b = (ring[(i + 1) % ring.size()] - origin) * (1 / frame.cell_m);
            const int end = std::min(frame.height, next_sample(std::max(a.y, b.y)));
            for (int y = std::max(0, next_sample(std::min(a.y, b.y))); y < end; ++y)
                crossings.emplace_back(y, next_sample(math::lerp(a.x, b.x, (y - a.y) / (b.y - a.y))));
        }
    }
    std::sort(crossings.begin(), crossings.end());

    std::vector<Run> runs;
    for (std::size_t i = 0; i + 1 < crossings.size(); i += 2) {
        int first = crossings[i].second;
        int end = crossings[i + 1].second;
        if (!frame.wraps) {
            first = std::max(first, 0);
            end = std::min(end, frame.width);
        }
        while (first < end) {
            const int column = frame.column(first);
            const int length = std::min(end - first, frame.width - column);
            runs.push_back({crossings[i].first, column, column + length, region});
            first += length;
        }
    }
    return runs;
}

}  // namespace thalweg
