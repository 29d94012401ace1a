#include "pipeline/overlay_json.hpp"

#include "pipeline/colour_json.hpp"

namespace thalweg {
namespace {

double hundredths(double value) {
    return std::round(value * 100) / 100 + 0.0;
}

Json point_json(Vec2 at_m) {
    return Json::array({hundredths(at_m.x), hundredths(at_m.y)});
}

Json line_json(const CentreLine& line) {
    Json points = Json::array();
    for (const Vec2 point : line.points_m) points.items.push_back(point_json(point));
    Json json = Json::object({{"from", line.from},
                              {"to", line.to},
                              {"closed", line.from == line.to},
                              {"length_m", hundredths(line.length_m)},
                              {"width_m", hundredths(line.width_m)}});
    json.set("points_m", std::move(points));
    return json;
}

Json feature_json(const Feature& feature, const Mark& mark) {
    Json json = Json::object({{"mark", mark.name},
                              {"index", feature.mark + 1},
                              {"kind", mark.kind},
                              {"centre_m", point_json(feature.centre_m)},
                              {"area_m2", hundredths(feature.area_m2)},
                              {"radius_m", hundredths(feature.radius_m)},
                              {"extent_m", point_json(feature.south_east_m - feature.north_west_m)},
                              {"north_west_m", point_json(feature.north_west_m)},
                              {"south_east_m", point_json(feature.south_east_m)}});
    if (mark.kind != "path") return json;
    Json lines = Json::array();
    double length_m = 0;
    for (const CentreLine& line : feature.lines) {
        lines.items.push_back(line_json(line));
        length_m += line.length_m;
    }
    json.set("length_m", hundredths(length_m));
    json.set("lines", std::move(lines));
    return json;
}

Json mark_json(const Mark& mark, int index, int features) {
    Json json = Json::object({{"index", index},
                              {"name", mark.name},
                              {"color", colour_text(mark.colour)},
                              {"kind", mark.kind},
                              {"features", features}});
    if (mark.coast_jitter) json.set("coast_jitter", *mark.coast_jitter);
    if (mark.kind == "path") json.set("surface", mark.surface);
    if (mark.road_width_m) json.set("road_width_m", *mark.road_width_m);
    return json;
}

}  // namespace

Json overlay_json(const Frame& world, const MarkLegend& legend, const MarkSheet& sheet,
                  const std::vector<Feature>& features) {
    std::vector<int> counts(legend.marks.size());
    Json listed = Json::array();
    for (const Feature& feature : features) {
        ++counts[feature.mark];
        listed.items.push_back(feature_json(feature, legend.marks[feature.mark]));
    }
    Json marks = Json::array();
    for (int i = 0; i < std::ssize(legend.marks); ++i)
        marks.items.push_back(mark_json(legend.marks[i], i + 1, counts[i]));

    Json json = Json::object({{"format_version", 1},
                              {"coordinates", "metres east and south of the world's north-west sample"},
                              {"extent_m", point_json({world.extent_x_m(), world.extent_y_m()})},
                              {"wraps", world.wraps},
                              {"pixels", Json::array({sheet.marks.width(), sheet.marks.height()})},
                              {"dropped_pixels", sheet.dropped}});
    json.set("marks", std::move(marks));
    json.set("features", std::move(listed));
    return json;
}

}  // namespace thalweg
