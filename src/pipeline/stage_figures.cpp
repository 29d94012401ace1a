#include "pipeline/stage_figures.hpp"

#include <fmt/core.h>

#include "core/math.hpp"
#include "render/preview.hpp"

namespace thalweg {
namespace {

struct Totals {
    double river_km = 0.0;
    int highest_order = 0;
    double widest_river_m = 0.0;
    double lake_km2 = 0.0;
    double zone_km2 = 0.0;
    double largest_zone_km2 = 0.0;
};

Totals totals_of(const World& world) {
    Totals totals;
    for (const Reach& reach : world.waters.reaches) {
        totals.highest_order = std::max(totals.highest_order, reach.order);
        totals.widest_river_m = std::max(totals.widest_river_m, reach.width_m);
        for (std::size_t i = 1; i < reach.points.size(); ++i) {
            const Vec2 step_m = reach.points[i].at_m - reach.points[i - 1].at_m;
            totals.river_km += math::hypot(step_m.x, step_m.y) / 1000;
        }
    }
    for (const Lake& lake : world.waters.lakes) totals.lake_km2 += lake.area_m2 / 1e6;
    for (const BuildZone& zone : world.build_zones) totals.zone_km2 += zone.area_m2 / 1e6;
    if (!world.build_zones.empty()) totals.largest_zone_km2 = world.build_zones.front().area_m2 / 1e6;
    return totals;
}

Json coast_json(const CoastFigures& coast) {
    return Json::object({{"shoreline_km", coast.shoreline_km},
                         {"backshore_median_m", coast.backshore_median_m},
                         {"backshore_p90_m", coast.backshore_p90_m},
                         {"exposure_p10", coast.exposure_p10},
                         {"exposure_median", coast.exposure_median},
                         {"exposure_p90", coast.exposure_p90},
                         {"break_m", coast.break_m},
                         {"shelf_share", coast.shelf_share},
                         {"land_lost_km2", coast.land_lost_km2},
                         {"land_gained_km2", coast.land_gained_km2},
                         {"river_mouths", coast.river_mouths},
                         {"budget", Json::object({{"cut_m3", coast.budget.cut_m3},
                                                  {"rivers_m3", coast.budget.rivers_m3},
                                                  {"laid_m3", coast.budget.laid_m3},
                                                  {"exported_m3", coast.budget.exported_m3},
                                                  {"imbalance", coast.budget.imbalance()}})}});
}

FigureSection coast_section(const CoastFigures& coast) {
    const auto volume = [](double m3) { return fmt::format("{:.2f} million m³", m3 / 1e6); };
    return {"Coast",
            {{"Shoreline", fmt::format("{:.1f} km", coast.shoreline_km)},
             {"Backshore height", fmt::format("median {:.1f} m, 90th percentile {:.1f} m",
                                              coast.backshore_median_m, coast.backshore_p90_m)},
             {"Exposure", fmt::format("median {:.2f}, from {:.2f} to {:.2f}", coast.exposure_median,
                                      coast.exposure_p10, coast.exposure_p90)},
             {"Shelf",
              fmt::format("{} of the sea, down to {:.0f} m", percent_text(coast.shelf_share), coast.break_m)},
             {"Land lost and gained",
              fmt::format("{:.2f} and {:.2f} km²", coast.land_lost_km2, coast.land_gained_km2)},
             {"Cut by surf", volume(coast.budget.cut_m3)},
             {"Brought by rivers", volume(coast.budget.rivers_m3)},
             {"Laid as beaches and deltas", volume(coast.budget.laid_m3)},
             {"Lost to deep water", volume(coast.budget.exported_m3)},
             {"Unaccounted for", fmt::format("{:.3f} %", 100 * std::abs(coast.budget.imbalance()))}}};
}

std::string painting_summary(const World& world, const PaintingFigures& painting) {
    constexpr int kIndent = 11;
    std::string text =
        fmt::format("  Painting {} is land or sea as painted\n", percent_text(painting.as_painted_share));
    for (const Table& table : class_tables(painting)) text += class_table_text(table, kIndent);
    return text + fmt::format("  Preview  {}\n",
                              describe_tints(world.statistics, world.geology.sea_level_m, world.palette));
}

}  // namespace

Json stage_figures_json(const World& world) {
    Json figures = Json::object();
    if (!world.manifest.runs_coast_stage()) return figures;
    const Totals totals = totals_of(world);
    if (world.coast) figures.set("coast", coast_json(*world.coast));
    figures.set("water", Json::object({{"reaches", world.waters.reaches.size()},
                                       {"river_km", totals.river_km},
                                       {"highest_order", totals.highest_order},
                                       {"widest_river_m", totals.widest_river_m},
                                       {"lakes", world.waters.lakes.size()},
                                       {"lake_km2", totals.lake_km2}}));
    figures.set("build_zones", Json::object({{"count", world.build_zones.size()},
                                             {"area_km2", totals.zone_km2},
                                             {"largest_km2", totals.largest_zone_km2}}));
    return figures;
}

std::vector<FigureSection> stage_sections(const World& world) {
    std::vector<FigureSection> sections;
    if (!world.manifest.runs_coast_stage()) return sections;
    const Totals totals = totals_of(world);
    if (world.coast) sections.push_back(coast_section(*world.coast));
    sections.push_back(
        {"Rivers, lakes and build zones",
         {{"Rivers", fmt::format("{:.0f} km in {} reaches", totals.river_km, world.waters.reaches.size())},
          {"Largest river",
           fmt::format("order {}, {:.1f} m wide", totals.highest_order, totals.widest_river_m)},
          {"Lakes", fmt::format("{}, covering {:.2f} km²", world.waters.lakes.size(), totals.lake_km2)},
          {"Build zones", fmt::format("{}, covering {:.1f} km²", world.build_zones.size(), totals.zone_km2)},
          {"Largest build zone", fmt::format("{:.2f} km²", totals.largest_zone_km2)}}});
    return sections;
}

std::string stage_summary(const World& world) {
    std::string text;
    if (const auto& coast = world.coast) {
        text += fmt::format(
            "  Coast    {:.1f} km of shore, median backshore {:.1f} m, sediment balanced to {:.3f} %\n",
            coast->shoreline_km, coast->backshore_median_m, 100 * std::abs(coast->budget.imbalance()));
    }
    const Totals totals = totals_of(world);
    const auto count = [](std::size_t number, const char* noun) {
        return fmt::format("{} {}{}", number, noun, number == 1 ? "" : "s");
    };
    text += fmt::format("  Water    {:.0f} km of river, {}\n  Building {:.1f} km² in {}\n", totals.river_km,
                        count(world.waters.lakes.size(), "lake"), totals.zone_km2,
                        count(world.build_zones.size(), "zone"));
    if (const auto& painting = world.statistics.painting) text += painting_summary(world, *painting);
    return text;
}

}  // namespace thalweg
