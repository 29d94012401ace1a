#include "stats/legend_classes.hpp"

#include "core/parallel.hpp"
#include "stats/histogram.hpp"
#include "stats/terrain.hpp"

namespace thalweg {
namespace {

constexpr double kPeakQuantile = 0.995;
constexpr int kRows = 128;

struct Tally {
    std::uint64_t cells = 0;
    std::uint64_t at_depth_cells = 0;
    /// Above the sea, or for a sea class below it. Only of the cells that are land or sea as painted.
    LogHistogram from_sea_m;
    /// Of the plain, and of the raised ground.
    std::array<LogHistogram, 2> squared_gradient;
};
using Tallies = std::vector<Tally>;

void merge(Tallies& total, const Tallies& part) {
    for (std::size_t i = 0; i < part.size(); ++i) {
        total[i].cells += part[i].cells;
        total[i].at_depth_cells += part[i].at_depth_cells;
        total[i].from_sea_m.merge(part[i].from_sea_m);
        total[i].squared_gradient[0].merge(part[i].squared_gradient[0]);
        total[i].squared_gradient[1].merge(part[i].squared_gradient[1]);
    }
}

Tallies tally_band(const Ground& ground, const PaintedClasses& painted, int first, int end) {
    const std::vector<LegendClass>& kinds = painted.legend.classes;
    const auto sea_level_m = static_cast<float>(ground.sea_level_m);
    Tallies tallies(kinds.size());
    std::vector<float> squared_gradient(ground.frame.width);
    for (int y = first; y < end; ++y) {
        squared_gradient_row(ground, y, squared_gradient);
        for (int x = 0; x < ground.frame.width; ++x) {
            const std::uint8_t id = painted.classes(x, y);
            Tally& tally = tallies[id];
            ++tally.cells;
            const float above_m = ground.height_m(x, y) - sea_level_m;
            if (kinds[id].sea == (ground.land(x, y) != 0)) continue;
            if (kinds[id].sea) {
                tally.from_sea_m.add(-above_m);
                tally.at_depth_cells +=
                    std::abs(above_m + kinds[id].depth_m) <= kDepthTolerance * kinds[id].depth_m ? 1 : 0;
            } else {
                tally.from_sea_m.add(above_m);
                tally.squared_gradient[painted.raised.empty() || painted.raised(x, y) != 0 ? 1 : 0].add(
                    squared_gradient[x]);
            }
        }
    }
    return tallies;
}

LegendClassFigures figures_of(const LegendClass& kind, const Tally& tally, std::uint64_t all_cells) {
    LegendClassFigures figures{.name = kind.name,
                               .sea = kind.sea,
                               .crater = kind.crater.has_value(),
                               .share = share(tally.cells, all_cells),
                               .as_painted_share = share(tally.from_sea_m.count(), tally.cells)};
    if (kind.sea) {
        figures.asked_depth_m = kind.depth_m;
        figures.median_depth_m = tally.from_sea_m.quantile(0.5);
        figures.at_depth_share = share(tally.at_depth_cells, tally.cells);
        return figures;
    }
    const auto& [plain, raised] = tally.squared_gradient;
    figures.baked = {tally.from_sea_m.quantile(kPeakQuantile),
                     slope_deg((raised.count() > 0 ? raised : plain).quantile(0.5))};
    if (kind.pictured) figures.asked = {kind.pictured->peak_m, kind.pictured->slope_deg};
    figures.raised_share = share(raised.count(), tally.from_sea_m.count());
    figures.floor_slope_deg = slope_deg(plain.quantile(0.5));
    return figures;
}

}  // namespace

PaintingFigures measure_painting(const Context& ctx, const Ground& ground) {
    if (!ground.painted) return {};
    const PaintedClasses& painted = *ground.painted;
    const std::vector<LegendClass>& kinds = painted.legend.classes;
    const Tallies tallies = parallel_reduce(
        ctx, ground.frame.height, Tallies(kinds.size()),
        [&](int first, int end) { return tally_band(ground, painted, first, end); }, merge, kRows);
    PaintingFigures figures;
    std::uint64_t as_painted_cells = 0;
    for (std::size_t i = 0; i < kinds.size(); ++i) {
        figures.classes.push_back(figures_of(kinds[i], tallies[i], ground.frame.size()));
        as_painted_cells += tallies[i].from_sea_m.count();
    }
    figures.as_painted_share = share(as_painted_cells, ground.frame.size());
    return figures;
}

}  // namespace thalweg
