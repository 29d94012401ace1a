#include "pipeline/statistics_json.hpp"

#include "stats/verdict.hpp"

namespace thalweg {
namespace {

template <class T, class Convert>
Json list_of(const std::vector<T>& values, Convert convert) {
    Json list = Json::array();
    for (const T& value : values) list.items.push_back(convert(value));
    return list;
}

Json slopes_json(const SlopeFigures& slopes) {
    return Json::object({{"median_deg", slopes.median_deg},
                         {"p90_deg", slopes.p90_deg},
                         {"p99_deg", slopes.p99_deg},
                         {"under_15_share", slopes.under_15_share},
                         {"histogram", slopes.histogram}});
}

Json relief_json(const ReliefFigures& relief) {
    return Json::object({{"median_m", relief.median_m}, {"p90_m", relief.p90_m}});
}

Json point_json(const SlopeAreaPoint& point) {
    return Json::object({{"area_m2", point.area_m2},
                         {"slope", point.slope},
                         {"slope_p25", point.slope_p25},
                         {"slope_p75", point.slope_p75},
                         {"cells", point.cells}});
}

Json fit_json(const SlopeAreaFit& fit) {
    return Json::object({{"fitted", fit.fitted},
                         {"concavity", fit.concavity},
                         {"steepness", fit.steepness},
                         {"r2", fit.r2},
                         {"points", list_of(fit.points, point_json)}});
}

Json class_json(const UpliftClassFigures& figures) {
    return Json::object({{"name", figures.name},
                         {"share", figures.share},
                         {"slopes", slopes_json(figures.slopes)},
                         {"local_relief", relief_json(figures.local_relief)}});
}

Json reach_json(const std::optional<PeakAndSlope>& reach) {
    return reach ? Json::object({{"peak_m", reach->peak_m}, {"slope_deg", reach->slope_deg}}) : Json();
}

Json legend_class_json(const LegendClassFigures& figures) {
    Json json = Json::object({{"name", figures.name},
                              {"sea", figures.sea},
                              {"share", figures.share},
                              {"as_painted_share", figures.as_painted_share}});
    if (figures.sea) {
        json.set("median_depth_m", figures.median_depth_m);
        json.set("at_depth_share", figures.at_depth_share);
        json.set("asked", Json::object({{"depth_m", figures.asked_depth_m}}));
    } else {
        json.set("peak_m", figures.baked.peak_m);
        json.set("slope_deg", figures.baked.slope_deg);
        json.set("raised_share", figures.raised_share);
        json.set("floor_slope_deg", figures.floor_slope_deg);
        json.set("asked", reach_json(figures.asked));
        json.set("planned", reach_json(figures.expected));
    }
    return json;
}

Json finding_json(const Finding& finding) {
    return Json::object(
        {{"topic", finding.topic}, {"grade", grade_name(finding.grade)}, {"text", finding.text}});
}

}  // namespace

Json statistics_json(const Statistics& statistics) {
    const ExtentFigures& extent = statistics.extent;
    const Verdict verdict = judge(statistics);
    const auto& normalised = statistics.normalised_slope_area;
    Json json = Json::object({
        {"verdict", Json::object({{"grade", grade_name(verdict.grade)},
                                  {"summary", verdict.summary},
                                  {"findings", list_of(verdict.findings, finding_json)}})},
        {"cell_m", statistics.cell_m},
        {"cells", extent.cells},
        {"land_cells", extent.land_cells},
        {"measured_cells", statistics.measured_cells},
        {"land_share", extent.land_share},
        {"land_km2", statistics.land_km2},
        {"height_m", extent.height_m},
        {"land_height_m", statistics.land_height_m},
        {"relief_m", statistics.relief_m},
        {"elevation_m", extent.elevation_m},
        {"fitting_elevation_m", extent.fitting_elevation_m},
        {"clipped_share", extent.clipped_share},
        {"ramp_used_share", extent.ramp_used_share},
        {"drainage_density_per_km", statistics.drainage_density_per_km},
        {"undrained_share", statistics.undrained_share},
        {"local_relief", relief_json(statistics.local_relief)},
        {"slopes", slopes_json(statistics.slopes)},
        {"hypsometry", Json::object({{"integral", statistics.hypsometry.integral},
                                     {"share_above", statistics.hypsometry.share_above}})},
        {"slope_area", fit_json(statistics.slope_area)},
        {"normalised_slope_area", normalised ? fit_json(*normalised) : Json()},
        {"uplift_classes", list_of(statistics.uplift_classes, class_json)},
    });
    if (statistics.painting) {
        json.set("as_painted_share", statistics.painting->as_painted_share);
        json.set("classes", list_of(statistics.painting->classes, legend_class_json));
    }
    return json;
}

void recall_plan(const Json& stored, PaintingFigures& painting) {
    const Json* classes = stored.find("classes");
    if (classes == nullptr || classes->items.size() != painting.classes.size()) return;
    for (std::size_t i = 0; i < painting.classes.size(); ++i) {
        const Json* planned = classes->items[i].find("planned");
        if (planned == nullptr) continue;
        const Json* peak_m = planned->find("peak_m");
        const Json* slope_deg = planned->find("slope_deg");
        if (peak_m != nullptr && slope_deg != nullptr)
            painting.classes[i].expected = {peak_m->real, slope_deg->real};
    }
}

}  // namespace thalweg
