#include "water/lake_sites.hpp"

#include "core/resample.hpp"
#include "water/streams.hpp"

namespace thalweg {
namespace {

/// Sites are chosen on cells no finer than this, which is quick, and much the same at any size of run.
constexpr double kSiteCellM = 32;
constexpr double kLeastStreamKm2 = 0.3;
/// A steeper valley would fill its basin with gravel at once.
constexpr double kSteepestFloor = 0.06;
constexpr double kLeastRiseM = 4;
/// Against the valley that it blocks, a river drains at least this many times as much.
constexpr double kDammingRatio = 1.5;
constexpr double kFanRatio = 0.1;
constexpr double kLeastDamM = 5;
/// Ground subsides against its surroundings if it rises at under this share of the land's mean rate.
constexpr double kSubsidingShare = 0.1;
constexpr int kSiteSpacing = 8;

}  // namespace

std::vector<LakeSite> find_lake_sites(const Context& ctx, const Frame& frame, Seed seed, double sea_level_m,
                                      const Mask& land, const Grid<float>& height_m,
                                      const Grid<float>& uplift_mm_yr, const Grid<float>& sediment_m) {
    const Frame coarse = frame.cell_m < kSiteCellM ? frame.with_cell(kSiteCellM) : frame;
    const double scale = coarse.cell_m / frame.cell_m;
    const auto fine_cell = [&](std::size_t cell) {
        const std::size_t row = cell / coarse.width;
        return land.index(
            frame.column(static_cast<int>(std::lround(static_cast<double>(cell % coarse.width) * scale))),
            frame.row(static_cast<int>(std::lround(static_cast<double>(row) * scale))));
    };
    const auto value = [&](const Grid<float>& field, std::size_t cell) -> double {
        return field.empty() ? 0.0F : field[fine_cell(cell)];
    };
    const Domain domain(ctx, coarse,
                        make_mask(ctx, coarse, [&](std::size_t i) { return land[fine_cell(i)] != 0; }));
    const Grid<float> ground_m = resample(ctx, frame, height_m, coarse, Interpolation::linear);
    std::vector<Stream> streams = trace_streams(ctx, FlowTree(ctx, domain, ground_m), kLeastStreamKm2);
    smooth_streams(ctx, 1.5, streams);

    double mean_uplift = 0;
    for (std::size_t i = 0; i < coarse.size(); ++i) {
        if (domain.inside()[i] != 0)
            mean_uplift += value(uplift_mm_yr, i) / static_cast<double>(domain.cells());
    }

    std::vector<LakeSite> sites;
    const auto offer = [&](const Stream& stream, std::size_t from, bool dammed, double favour) {
        const std::vector<StreamPoint>& line = stream.points;
        const Seed own = seed[line[from].cell][dammed ? "dam" : "sag"];
        const double size = std::sqrt(std::sqrt(std::min(line[from].area_km2, 30.0F)));
        LakeSite site{.radius_m = std::max(size * own["radius"].uniform(230, 330), 3 * frame.cell_m),
                      .dammed = dammed};
        // The dam is the ground between the larger river and the basin.
        std::size_t foot = from;
        while (dammed && foot < line.size() &&
               (line[foot].at_m - line[from].at_m).length() < 1.2 * site.radius_m)
            ++foot;
        if (foot >= line.size()) return;
        const double foot_m = ground_m[line[foot].cell];
        const double length_m = size * own["length"].uniform(450, 900);
        double rise_m = 0, along_m = 0;
        for (std::size_t i = foot; i < line.size() && along_m < length_m; ++i) {
            along_m = (line[i].at_m - line[foot].at_m).length();
            if (ground_m[line[i].cell] - foot_m > kSteepestFloor * (along_m + 100)) break;
            rise_m = std::max(rise_m, ground_m[line[i].cell] - foot_m);
            site.axis_m.push_back(line[i].at_m);
        }
        if (along_m < 0.4 * length_m || foot_m < sea_level_m + kLeastRiseM) return;
        site.depth_m = 0.8 * rise_m + size * own["depth"].uniform(12, 20);
        // A lake among hills has bays and headlands, which one on a plain lacks.
        double hills = 0;
        const Vec2 middle = (site.axis_m[site.axis_m.size() / 2] - Vec2{frame.origin_x_m, frame.origin_y_m});
        for (int side = 0; side < 8; ++side) {
            const Vec2 at =
                (middle + Vec2::heading(side * math::kPi / 4) * site.radius_m) * (1 / coarse.cell_m);
            const double beside_m =
                sample_linear(coarse, ground_m, static_cast<float>(at.x), static_cast<float>(at.y));
            hills += math::smoothstep(0.0, 40.0, beside_m - foot_m - rise_m) / 8;
        }
        site.score = favour * size * (0.05 + hills * hills) * own["luck"].uniform(0.5, 1);
        sites.push_back(std::move(site));
    };

    for (const Stream& stream : streams) {
        if (stream.parent >= 0) {
            const StreamPoint& trunk = streams[stream.parent].points[stream.joins_at + 1];
            const double dam_m = value(sediment_m, stream.points[0].cell);
            if (trunk.area_km2 >= kDammingRatio * stream.points[0].area_km2 && dam_m >= kLeastDamM)
                offer(stream, 0, true, std::min(1.0, 0.5 + dam_m / 40));
            // A side stream's fan can dam the main valley in turn.
            if (stream.points[0].area_km2 >= kFanRatio * trunk.area_km2 && dam_m >= kLeastDamM)
                offer(streams[stream.parent], stream.joins_at, true, 0.8);
        }
        for (std::size_t i = kSiteSpacing; !uplift_mm_yr.empty() && i < stream.points.size();
             i += kSiteSpacing) {
            const double uplift = value(uplift_mm_yr, stream.points[i].cell);
            if (uplift <= kSubsidingShare * mean_uplift) offer(stream, i, false, uplift <= 0 ? 1.3 : 0.8);
        }
    }
    std::stable_sort(sites.begin(), sites.end(),
                     [](const LakeSite& a, const LakeSite& b) { return a.score > b.score; });
    return sites;
}

}  // namespace thalweg
