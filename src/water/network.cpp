#include "water/network.hpp"

#include "core/filters.hpp"
#include "core/noise.hpp"
#include "core/resample.hpp"
#include "core/sparse.hpp"
#include "water/outlines.hpp"
#include "water/profile.hpp"
#include "water/seam.hpp"
#include "water/streams.hpp"

namespace thalweg {
namespace {

constexpr double kSecondsPerYear = 365.25 * 86400;
/// The runoff at which `channel_width_m` holds.
constexpr double kUsualRunoffMmYr = 800;
/// Each pass of 1-2-1 adds half a cell squared to the kernel's variance.
constexpr int kSmoothingPasses = 6;
/// A line is straight where it holds its heading for this many cells each way.
constexpr int kStraightCells = 3;
constexpr std::size_t kStubCells = 4;
/// Lines on coarser cells get their corners cut, since a finer grid will show them.
constexpr double kCoarseCellM = 12;

/// Which lake each sample lies in.
class LakeMap {
public:
    LakeMap(const Frame& frame, const std::vector<Lake>& lakes) : width_(frame.width) {
        for (const Lake& lake : lakes) {
            const std::vector<Regions::Run> own = runs_inside(frame, lake.shore, lake.id);
            runs_.insert(runs_.end(), own.begin(), own.end());
        }
        std::stable_sort(runs_.begin(), runs_.end(), before);
    }

    const std::vector<Regions::Run>& runs() const { return runs_; }
    int at(std::uint32_t cell) const {
        const Regions::Run key{static_cast<int>(cell / width_), static_cast<int>(cell % width_), 0, 0};
        auto run = std::upper_bound(runs_.begin(), runs_.end(), key, before);
        if (run == runs_.begin()) return kNoId;
        --run;
        return run->y == key.y && key.first < run->end ? run->region : kNoId;
    }

private:
    static bool before(const Regions::Run& a, const Regions::Run& b) {
        return std::pair(a.y, a.first) < std::pair(b.y, b.first);
    }

    int width_;
    std::vector<Regions::Run> runs_;
};

double least_river_km2(const Domain& domain, const WaterParams& params) {
    const double cell_km2 = math::square(domain.frame().cell_m) * 1e-6;
    const double land_km2 = static_cast<double>(domain.cells()) * cell_km2;
    return params.least_river_km2.value_or(std::max(0.15, std::min(500 * cell_km2, 0.002 * land_km2)));
}

/// Rows [first, end) of the heights, with the sea at its level.
Grid<float> surface_band_m(const Context& ctx, Frame frame, const Mask& land, const Grid<float>& height_m,
                           float sea_level_m, int first, int end) {
    frame.height = end - first;
    return make_grid(ctx, frame, [&, sea_level_m, first](int x, int y) {
        const float here_m = height_m(x, first + y);
        return land(x, first + y) != 0 ? here_m : sea_level_m;
    });
}

bool has_flats(const Context& ctx, const Domain& domain, const Grid<float>& ground_m) {
    const Frame& frame = domain.frame();
    const std::uint64_t flat_cells = parallel_reduce(
        ctx, frame.height, std::uint64_t{0},
        [&](int first, int end) {
            std::uint64_t count = 0;
            for (std::size_t i = ground_m.index(0, first) + 1; i <= ground_m.index(frame.width - 1, end - 1);
                 ++i)
                count += domain.inside()[i] & static_cast<int>(ground_m[i] == ground_m[i - 1]);
            return count;
        },
        [](std::uint64_t& total, std::uint64_t part) { total += part; });
    return flat_cells * 500 >= domain.cells() && flat_cells > 0;
}

/// Gives dead-flat ground the faintest of shapes: lower away from the slopes around it, with low swells, so
/// that rivers keep to the middle of a flat and wander there rather than follow the grid.
void shape_flats(const Context& ctx, const Domain& domain, const Mask& land, const Grid<float>& height_m,
                 float sea_level_m, Grid<float>& ground_m) {
    constexpr int kRows = 256;
    constexpr int kSigmaCells = 4;
    constexpr int kMargin = 4 * kSigmaCells;
    const Frame& frame = domain.frame();
    const Noise swells(Seed(0)["flats"], {40 * frame.cell_m, 3, 0.5, frame.period_m()});
    const auto shape_band = [&](int first, int end) {
        const int top = std::max(first - kMargin, 0);
        Frame band = frame;
        band.height = std::min(end + kMargin, frame.height) - top;
        const Grid<float> around_m = gaussian_blur(
            {}, band, surface_band_m({}, frame, land, height_m, sea_level_m, top, top + band.height),
            kSigmaCells * frame.cell_m);
        std::vector<float> swell(frame.width);
        for (int y = first; y < end; ++y) {
            swells.row(ctx.simd, frame, 0, y, swell);
            for (int x = 0; x < frame.width; ++x) {
                if (domain.inside()(x, y) == 0) continue;
                const float rise_m = around_m(x, y - top) - ground_m(x, y);
                ground_m(x, y) += 0.1F * rise_m / (1 + std::abs(rise_m)) + 0.02F * std::abs(swell[x]);
            }
        }
    };
    parallel_bands(ctx, frame.height, shape_band, kRows);
}

/// The ground that water is routed over. Each lake is one hollow in it, and so has one way out.
Grid<float> routing_ground(const Context& ctx, const Domain& domain, const Mask& land,
                           const Grid<float>& height_m, float sea_level_m, const std::vector<Lake>& lakes,
                           const LakeMap& lake_map) {
    const Frame& frame = domain.frame();
    Grid<float> ground_m = surface_band_m(ctx, frame, land, height_m, sea_level_m, 0, frame.height);
    if (has_flats(ctx, domain, ground_m)) shape_flats(ctx, domain, land, height_m, sea_level_m, ground_m);
    for (const Regions::Run& run : lake_map.runs()) {
        const auto level_m = static_cast<float>(lakes[run.region].level_m);
        for (int x = run.first; x < run.end; ++x)
            ground_m(x, run.y) = std::min(ground_m(x, run.y), level_m) - 1;
    }
    return ground_m;
}

/// Water ends in a closed lake as it does in the sea.
Domain flowing_ground(const Context& ctx, const Frame& frame, const Mask& land,
                      const std::vector<Lake>& lakes, const LakeMap& lake_map) {
    if (std::ranges::none_of(lakes, [](const Lake& lake) { return lake.closed; })) return {ctx, frame, land};
    Mask flowing = land.clone();
    for (const Regions::Run& run : lake_map.runs()) {
        if (lakes[run.region].closed)
            std::fill(flowing.row(run.y) + run.first, flowing.row(run.y) + run.end, 0);
    }
    return {ctx, frame, flowing};
}

Grid<float> drained_land_m2(const Context& ctx, const Frame& frame, const Mask& land,
                            const Grid<std::uint32_t>& cells) {
    Grid<float> area_m2 = sparse_grid<float>(frame);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (land[i] != 0) area_m2[i] = static_cast<float>(cells[i] * math::square(frame.cell_m));
    });
    return area_m2;
}

float ground_at_m(const Frame& frame, const Grid<float>& height_m, Vec2 at_m) {
    return sample_linear(frame, height_m, static_cast<float>((at_m.x - frame.origin_x_m) / frame.cell_m),
                         static_cast<float>((at_m.y - frame.origin_y_m) / frame.cell_m));
}

/// Sets each point's `runoff_mm_yr`. Ground that drains to it by no stream has the runoff of the point
/// itself.
void gather_runoff(const Runoff& runoff, std::vector<Stream>& streams) {
    constexpr float kLeastMmYr = 1;
    struct Inflow {
        double area_km2 = 0;
        double water = 0;
    };
    std::vector<std::vector<Inflow>> inflows(streams.size());
    for (std::size_t s = 0; s < streams.size(); ++s) inflows[s].resize(streams[s].points.size());
    for (std::size_t s = streams.size(); s-- > 0;) {
        Stream& stream = streams[s];
        Inflow above;
        for (std::size_t i = stream.points.size() - 1; i > 0; --i) {
            StreamPoint& point = stream.points[i];
            const double own_km2 = std::max(point.area_km2 - above.area_km2 - inflows[s][i].area_km2, 0.0);
            above = {point.area_km2,
                     above.water + inflows[s][i].water + own_km2 * std::max(runoff(point.cell), kLeastMmYr)};
            point.runoff_mm_yr = static_cast<float>(above.water / above.area_km2);
        }
        if (stream.parent < 0) continue;
        inflows[stream.parent][stream.joins_at].area_km2 += above.area_km2;
        inflows[stream.parent][stream.joins_at].water += above.water;
    }
}

/// Down an even slope, steepest descent runs dead straight along the grid. This lets such runs sway by a
/// cell or so, where there is no valley side to stop them.
void sway_straights(const Frame& frame, const Grid<float>& height_m, const LakeMap& lakes,
                    std::vector<Stream>& streams) {
    const Noise sway(Seed(0)["sway"], {18 * frame.cell_m, 1, 0.5, frame.period_m()});
    std::vector<Vec2> shifts;
    for (Stream& stream : streams) {
        std::vector<StreamPoint>& line = stream.points;
        shifts.assign(line.size(), {});
        for (std::size_t i = kStraightCells; i + kStraightCells < line.size(); ++i) {
            const Vec2 at = line[i].at_m;
            const Vec2 step = line[i + 1].at_m - at;
            const Vec2 chord = line[i + kStraightCells].at_m - line[i - kStraightCells].at_m;
            if ((chord - step * (2 * kStraightCells)).length() > 0.1 * frame.cell_m ||
                lakes.at(line[i].cell) != kNoId)
                continue;
            const Vec2 shift =
                step.unit().right() * (frame.cell_m * std::clamp(sway.at(at.x, at.y), -1.5F, 1.5F));
            const Vec2 to = (at + shift - Vec2{frame.origin_x_m, frame.origin_y_m}) * (1 / frame.cell_m);
            const bool on_map =
                to.y > 0 && to.y < frame.height - 1 && (frame.wraps || (to.x > 0 && to.x < frame.width - 1));
            const double rise_m = ground_at_m(frame, height_m, at + shift) - height_m[line[i].cell];
            if (on_map)
                shifts[i] = shift * math::smoothstep(0.03 * frame.cell_m, 0.01 * frame.cell_m, rise_m);
        }
        for (std::size_t i = 0; i < line.size(); ++i) line[i].at_m = line[i].at_m + shifts[i];
    }
}

/// Takes the grid's steps out of the lines. Parents go first, so that a tributary bends smoothly to meet
/// one, and points in a lake stay in it.
void smooth_lines(const Frame& frame, const Grid<float>& height_m, const LakeMap& lakes,
                  std::vector<Stream>& streams) {
    std::vector<bool> pinned;
    for (Stream& stream : streams) {
        std::vector<StreamPoint>& line = stream.points;
        if (stream.parent >= 0) line.front().at_m = streams[stream.parent].points[stream.joins_at].at_m;
        pinned.clear();
        for (const StreamPoint& point : line) pinned.push_back(lakes.at(point.cell) != kNoId);
        for (int pass = 0; pass < kSmoothingPasses; ++pass) {
            Vec2 before = line.front().at_m;
            for (std::size_t i = 1; i + 1 < line.size(); ++i) {
                const Vec2 here = line[i].at_m;
                const Vec2 pull = (before + line[i + 1].at_m) * 0.25 - here * 0.5;
                before = here;
                if (pinned[i]) continue;
                // The first pass and the last remove the steps. The rest may not cut through a spur.
                const bool free = pass == 0 || pass == kSmoothingPasses - 1;
                const double rise =
                    (ground_at_m(frame, height_m, here + pull) - height_m[line[i].cell]) / frame.cell_m;
                line[i].at_m = here + pull * (free ? 1.0 : math::smoothstep(0.12, 0.04, rise));
            }
        }
    }
}

/// Whether a stream is only a few cells of hillside, with nothing above it.
std::vector<bool> find_stubs(const LakeMap& lakes, const std::vector<Stream>& streams) {
    std::vector<bool> stubs;
    for (const Stream& stream : streams) {
        stubs.push_back(stream.points.size() <= kStubCells &&
                        std::all_of(stream.points.begin() + 1, stream.points.end(),
                                    [&](const StreamPoint& point) { return lakes.at(point.cell) == kNoId; }));
        if (stream.parent >= 0) stubs[stream.parent] = false;
    }
    return stubs;
}

/// Cuts streams into reaches at confluences and lakes. A point's `bed_m` is the ground's height.
class ReachCutter {
public:
    ReachCutter(const Frame& frame, const WaterParams& params, const Mask& land, const Grid<float>& height_m,
                const LakeMap& lakes)
        : frame_(&frame), params_(&params), land_(&land), height_m_(&height_m), lakes_(&lakes) {}

    void cut(const std::vector<Stream>& streams, Waters& waters) const {
        // The reach that starts at each point; `kJoined` until then, where a tributary joins.
        constexpr int kJoined = -2;
        std::vector<std::vector<int>> starts(streams.size());
        const std::vector<bool> stubs = find_stubs(*lakes_, streams);
        for (std::size_t s = 0; s < streams.size(); ++s) {
            starts[s].assign(streams[s].points.size(), kNoId);
            if (streams[s].parent >= 0 && !stubs[s]) starts[streams[s].parent][streams[s].joins_at] = kJoined;
        }
        for (std::size_t s = 0; s < streams.size(); ++s) {
            if (stubs[s]) continue;
            const Stream& stream = streams[s];
            const std::vector<StreamPoint>& line = stream.points;
            if (stream.parent >= 0) starts[s][0] = starts[stream.parent][stream.joins_at];
            std::size_t foot = 0;
            int foot_lake = lakes_->at(line[0].cell);
            for (std::size_t head = 1; head < line.size(); ++head) {
                const int head_lake = lakes_->at(line[head].cell);
                const bool joined = starts[s][head] == kJoined;
                if (head_lake == kNoId && !joined && head + 1 < line.size()) continue;
                // Water that leaves a lake only to come back has crossed a headland or an island.
                const bool at_mouth = foot == 0 && stream.parent < 0;
                const bool drowned =
                    head_lake != kNoId && (head_lake == foot_lake || (at_mouth && head == 1));
                if (!drowned) {
                    Reach reach = trace(std::span(line).subspan(foot, head - foot + 1));
                    reach.id = starts[s][head] = static_cast<int>(waters.reaches.size());
                    if (foot_lake != kNoId) {
                        reach.ends = ReachEnd::lake;
                        reach.lake = foot_lake;
                    } else if (at_mouth) {
                        reach.ends = (*land_)[line[0].cell] == 0 ? ReachEnd::sea : ReachEnd::edge;
                    } else {
                        reach.ends = ReachEnd::river;
                        reach.downstream = starts[s][foot];
                    }
                    if (head_lake != kNoId) offer_outlet(reach, waters.reaches, waters.lakes[head_lake]);
                    waters.reaches.push_back(std::move(reach));
                }
                foot = head;
                foot_lake = head_lake;
            }
        }
    }

private:
    static void offer_outlet(const Reach& reach, const std::vector<Reach>& reaches, Lake& lake) {
        if (lake.outlet == kNoId || reaches[lake.outlet].drainage_km2 < reach.drainage_km2)
            lake.outlet = reach.id;
    }

    /// `line` runs upstream.
    Reach trace(std::span<const StreamPoint> line) const {
        const auto runoff_mm_yr = [&](std::size_t i) {
            return line[i].runoff_mm_yr > 0 ? line[i].runoff_mm_yr : params_->runoff_mm_yr;
        };
        Reach reach;
        for (std::size_t i = line.size(); i-- > 0;) {
            const StreamPoint& point = line[i];
            // The last point's own area includes the river that this one joins.
            const double area_km2 = line[std::max<std::size_t>(i, 1)].area_km2;
            const double wetness = runoff_mm_yr(std::max<std::size_t>(i, 1)) / kUsualRunoffMmYr;
            const float ground_m = ground_at_m(*frame_, *height_m_, point.at_m);
            // Depth grows more slowly than width (Leopold & Maddock 1953).
            reach.points.push_back(
                {.at_m = point.at_m,
                 .bed_m = (*land_)[line[0].cell] == 0 && i == 1
                              ? (*height_m_)[point.cell]
                              : std::min(ground_m, (*height_m_)[point.cell]),
                 .width_m = std::max(0.1, whole_cm(channel_width_m(static_cast<float>(area_km2 * wetness)))),
                 .depth_m = std::max(0.05, whole_cm(0.45 * math::pow(area_km2 * wetness, 0.3)))});
        }
        reach.drainage_km2 = quantised(line[1].area_km2, 1e4);
        reach.discharge_m3_s = quantised(reach.drainage_km2 * runoff_mm_yr(1) * 1e3 / kSecondsPerYear, 1e4);
        reach.width_m = reach.points.back().width_m;
        reach.depth_m = reach.points.back().depth_m;
        return reach;
    }

    const Frame* frame_;
    const WaterParams* params_;
    const Mask* land_;
    const Grid<float>* height_m_;
    const LakeMap* lakes_;
};

void count_orders(Waters& waters) {
    std::vector<std::vector<int>> feeders(waters.reaches.size());
    for (const Reach& reach : waters.reaches) {
        const int into = reach.lake != kNoId ? waters.lakes[reach.lake].outlet : reach.downstream;
        if (into != kNoId && into < reach.id) feeders[into].push_back(reach.id);
    }
    for (auto reach = waters.reaches.rbegin(); reach != waters.reaches.rend(); ++reach) {
        int highest = 0;
        for (const int feeder : feeders[reach->id]) {
            const int order = waters.reaches[feeder].order;
            reach->order = std::max(reach->order, order == highest ? order + 1 : order);
            highest = std::max(highest, order);
        }
    }
}

/// Chaikin's corner cutting, which keeps the ends, and keeps the bed falling.
void cut_corners(std::vector<RiverPoint>& points) {
    const auto between = [](const RiverPoint& a, const RiverPoint& b) {
        return RiverPoint{a.at_m + (b.at_m - a.at_m) * 0.25, whole_cm(math::lerp(a.bed_m, b.bed_m, 0.25)),
                          whole_cm(math::lerp(a.width_m, b.width_m, 0.25)),
                          whole_cm(math::lerp(a.depth_m, b.depth_m, 0.25))};
    };
    std::vector<RiverPoint> cut{points.front()};
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
        cut.push_back(between(points[i], points[i - 1]));
        cut.push_back(between(points[i], points[i + 1]));
    }
    cut.push_back(points.back());
    points = std::move(cut);
}

}  // namespace

Waters trace_rivers(const Context& ctx, const Frame& frame, const WaterParams& params, double sea_level_m,
                    const Mask& land, const Grid<float>& height_m, std::vector<Lake> lakes,
                    Grid<float>* drainage_m2, Drainage* paths, const Runoff& runoff) {
    Waters waters{{}, std::move(lakes)};
    for (Lake& lake : waters.lakes) lake.outlet = kNoId;
    const LakeMap lake_map(frame, waters.lakes);
    const Domain domain = flowing_ground(ctx, frame, land, waters.lakes, lake_map);
    const FlowTree tree(
        ctx, domain,
        routing_ground(ctx, domain, land, height_m, static_cast<float>(sea_level_m), waters.lakes, lake_map));
    Grid<std::uint32_t> cells = tree.cells_drained();
    std::vector<Stream> streams = trace_streams(ctx, tree, cells, least_river_km2(domain, params));
    if (drainage_m2 != nullptr) *drainage_m2 = drained_land_m2(ctx, frame, land, cells);
    cells = {};
    if (paths != nullptr) *paths = paths_of(ctx, tree, height_m);

    if (runoff) gather_runoff(runoff, streams);
    sway_straights(frame, height_m, lake_map, streams);
    smooth_lines(frame, height_m, lake_map, streams);
    ReachCutter(frame, params, land, height_m, lake_map).cut(streams, waters);
    count_orders(waters);
    fit_beds(sea_level_m, waters);
    for (Reach& reach : waters.reaches) {
        if (frame.cell_m > kCoarseCellM) cut_corners(reach.points);
        for (RiverPoint& point : reach.points) point.at_m = whole_cm(point.at_m);
    }
    if (frame.wraps) cut_at_seam(frame, waters);
    return waters;
}

Drainage drain_through_lakes(const Context& ctx, const Frame& frame, double sea_level_m, const Mask& land,
                             const Grid<float>& height_m, const std::vector<Lake>& lakes) {
    const LakeMap lake_map(frame, lakes);
    const Domain domain = flowing_ground(ctx, frame, land, lakes, lake_map);
    const FlowTree tree(
        ctx, domain,
        routing_ground(ctx, domain, land, height_m, static_cast<float>(sea_level_m), lakes, lake_map));
    Grid<float> area_m2 = drained_land_m2(ctx, frame, land, tree.cells_drained());
    Drainage drainage = paths_of(ctx, tree, height_m);
    drainage.area_m2 = std::move(area_m2);
    return drainage;
}

}  // namespace thalweg
