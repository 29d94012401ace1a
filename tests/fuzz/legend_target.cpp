// The head is "legend", "marks" or "palette", and the body is such a file.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "fuzz/targets.hpp"
#include "paint/classify.hpp"
#include "paint/legend_keys.hpp"
#include "paint/overlay.hpp"
#include "pipeline/class_rules.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/load_legend.hpp"
#include "pipeline/load_palette.hpp"
#include "render/canvas.hpp"

namespace thalweg::fuzz {
namespace {

constexpr int kStripe = 6;

/// An upright stripe of each colour.
Grid<Pixel> stripes(const std::vector<Colour>& colours) {
    Grid<Pixel> pixels(kStripe * static_cast<int>(colours.size()), kStripe);
    for (std::size_t i = 0; i < pixels.size(); ++i) pixels[i] = Pixel{colours[i % pixels.width() / kStripe]};
    return pixels;
}

bool paint_with(const Legend& legend) {
    std::vector<Colour> colours;
    for (const LegendClass& kind : legend.classes) {
        colours.push_back(kind.colour.value_or(Colour{}));
        expect(!kind.pictured || std::isfinite(kind.pictured->peak_m + kind.pictured->slope_deg),
               "a class has a height and a slope");
    }
    Classified read;
    if (!passes([&] { read = classify({}, stripes(colours), legend, false); })) return false;
    describe(read.report, legend);
    for (const std::uint8_t index : read.classes)
        expect(index < legend.classes.size() && !legend.classes[index].stroke, "each pixel gets a class");

    Manifest manifest = default_manifest("painting");
    manifest.legend = legend;
    return passes([&] { detail_rules(manifest); });
}

bool paint_with(const MarkLegend& legend) {
    std::vector<Colour> colours;
    colours.reserve(legend.marks.size());
    for (const Mark& mark : legend.marks) colours.push_back(mark.colour);
    if (colours.empty()) return true;
    const MarkSheet sheet = classify_marks({}, stripes(colours), legend);
    describe(sheet, legend);
    for (int mark = 0; mark < std::ssize(colours); ++mark)
        expect(sheet.marks(kStripe * mark + kStripe / 2, kStripe / 2) == mark + 1, "each mark is told apart");
    return true;
}

bool paint_with(const Palette& palette) {
    const std::string text = palette_text(palette);
    expect(palette_text(read_palette(parse_lenient_json(text, "printed"), "printed")) == text,
           "a palette loads as it was printed");
    for (const Ramp& ramp : {palette.ramp, palette.water}) {
        expect(ramp.front().at == 0 || ColourTable(ramp)(0) == ramp.front().colour,
               "a ramp starts with its first colour");
    }
    return true;
}

template <class Read>
bool read_and_paint(std::string_view body, const Read& read) {
    decltype(read({}, {})) result;
    return passes([&] { result = read(parse_lenient_json(body, "file"), "file"); }) && paint_with(result);
}

bool run(std::string_view head, std::string_view body) {
    if (head == "marks") return read_and_paint(body, read_mark_legend);
    if (head == "palette") return read_and_paint(body, read_palette);
    return read_and_paint(body, read_legend);
}

Texts seeds() {
    return {fmt::format("legend\n{}", source_bytes("examples/painted/legend.json")),
            R"(legend
{"match_distance": 30, "classes": [
  {"name": "ink", "color": [0, 0, 0], "stroke": true},
  {"name": "pole", "derived": true, "snow": true, "peak_m": 300, "lithology_mix": 0},
  {"name": "sea", "color": "#00F", "sea": true},
  {"name": "low", "color": "80c040ff", "uplift_mm_yr": 0.5, "massif": {"floor_mm_yr": 0.1},
   "coastal_plain_km": 1, "coastal_floor_mm_yr": 0.01, "detail": {"amplitude_m": 2}},
  {"name": "high", "color": "#806040", "slope_deg": 20, "massif": {"floor_slope_deg": 3}}]})",
            fmt::format("marks\n{}", source_bytes("examples/painted/overlay-legend.json")),
            R"(marks
{"marks": [{"name": "lane", "color": [9, 9, 9], "kind": "path", "surface": "gravel", "road_width_m": 3}]})",
            fmt::format("palette\n{}", palette_text({})),
            R"(palette
{"ramp": [[0.1, "#123"], [0.5, [1, 2, 3]], [0.5, "#fff"]], "water": "#00f", "land_top_m": null})"};
}

Texts words() {
    Texts all = json_words();
    ClassKeys class_keys;
    MarkKeys mark_keys;
    Legend legend;
    MarkLegend marks;
    for (const auto& params : {declare(class_keys), declare(mark_keys), declare(legend), declare(marks)})
        add_words(params, all);
    all.insert(all.end(), {R"("#000")", R"("#202021")", "[0, 0, 1]", R"("at")", R"("ramp")", R"("light")"});
    return all;
}

}  // namespace

const Target kLegend{"legend", run, seeds, words};

}  // namespace thalweg::fuzz
