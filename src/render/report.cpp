#include "render/report.hpp"

#include <fmt/format.h>

#include "render/plots.hpp"
#include "stats/figures.hpp"
#include "stats/verdict.hpp"

namespace thalweg {
namespace {

constexpr std::string_view kStyle = R"css(
:root { color-scheme: light dark; --page: #faf8f3; --card: #fff; --ink: #23292e; --pale: #5c656c;
  --rule: #e2ded4; --data: #2f6fa5; --guide: #c2562e; --good: #2c7347; --note: #2f6fa5; --warning: #b0431c; }
@media (prefers-color-scheme: dark) {
  :root { --page: #15191c; --card: #1d2226; --ink: #e6e4de; --pale: #9ba4ab; --rule: #31383e;
    --data: #72b2e4; --guide: #f09a6b; --good: #7cc796; --note: #72b2e4; --warning: #f09a6b; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; max-width: 1120px; padding: 48px 24px 64px; background: var(--page); color: var(--ink);
  font: 16px/1.5 Lato, system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 40px; line-height: 1.2; font-weight: 600; }
h2 { margin: 48px 0 14px; font-size: 22px; font-weight: 600; }
.brand, .grade { font-size: 12px; font-weight: 700; letter-spacing: .1em; text-transform: uppercase; }
.brand { margin: 0; color: var(--pale); }
.facts { display: flex; flex-wrap: wrap; gap: 2px 28px; margin: 10px 0 24px; padding: 0; list-style: none; }
.facts span, figcaption, th, .aside { color: var(--pale); }
.summary { margin: 0 0 24px; padding: 12px 18px; border-left: 4px solid; background: var(--card); font-size: 19px; }
.summary span { color: var(--ink); }
.good { color: var(--good); } .note { color: var(--note); } .warning { color: var(--warning); }
.pair { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(400px, 100%), 1fr)); gap: 24px; }
figure { margin: 0; overflow: hidden; border: 1px solid var(--rule); border-radius: 6px; background: var(--card); }
body > figure + figure { margin-top: 24px; }
img { display: block; max-width: 100%; margin: auto; }
svg { display: block; margin: 16px 14px 0; }
figcaption { padding: 10px 16px 14px; font-size: 14px; }
figcaption b { color: var(--ink); }
table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 8px 16px 8px 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline;
  overflow-wrap: normal; }
th { font-weight: 400; white-space: nowrap; }
.wide { overflow-x: auto; } .wide + .wide { margin-top: 24px; }
.numbers td, .numbers th + th { padding: 8px 0 8px 16px; text-align: right; }
.figures { columns: 400px; column-gap: 48px; margin: 0; }
.figures div { display: flex; justify-content: space-between; gap: 16px; padding: 8px 0;
  border-bottom: 1px solid var(--rule); break-inside: avoid; }
dt { color: var(--pale); } dd { margin: 0; text-align: right; }
svg text { fill: var(--pale); font-size: 12.5px; }
svg .result { fill: var(--ink); font-size: 14px; font-weight: 600; paint-order: stroke; stroke: var(--card); stroke-width: 5; }
.grid { stroke: var(--rule); } .dot { fill: var(--data); } .area { fill: var(--data); opacity: .16; }
.curve { fill: none; stroke: var(--data); stroke-width: 2; stroke-linejoin: round; }
.guide { stroke: var(--guide); stroke-width: 1.5; stroke-dasharray: 6 4; }
)css";

/// Safe between tags and inside a quoted attribute.
std::string escape(std::string_view text) {
    std::string safe;
    for (const char letter : text) {
        if (std::string_view("&<>\"'").find(letter) != std::string_view::npos) {
            safe += fmt::format("&#{};", static_cast<int>(letter));
        } else {
            safe += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
        }
    }
    return safe;
}

std::string base64(std::string_view bytes) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text((bytes.size() + 2) / 3 * 4, '=');
    for (std::size_t i = 0; i < bytes.size(); i += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - i);
        std::uint32_t bits = 0;
        for (std::size_t k = 0; k < count; ++k)
            bits |= std::uint32_t{static_cast<std::uint8_t>(bytes[i + k])} << (16 - 8 * k);
        for (std::size_t k = 0; k <= count; ++k) text[i / 3 * 4 + k] = kDigits[bits >> (18 - 6 * k) & 63U];
    }
    return text;
}

std::string plate_html(const Plate& plate) {
    return fmt::format(
        "<figure><img alt=\"{0}\" src=\"data:image/jpeg;base64,{2}\">"
        "<figcaption><b>{0}</b> &ensp;{1}</figcaption></figure>\n",
        escape(plate.file), escape(plate.description), base64(plate.jpeg));
}

std::string findings_html(const Verdict& verdict) {
    std::string html = "<h2>Verdict</h2>\n<table>\n";
    for (const Finding& finding : verdict.findings) {
        html += fmt::format("<tr><td class=\"grade {0}\">{0}<th>{1}<td>{2}\n", grade_name(finding.grade),
                            escape(finding.topic), escape(finding.text));
    }
    return html + "</table>\n";
}

std::string figures_html(const FigureSection& section) {
    if (section.figures.empty()) return {};
    std::string html = fmt::format("<h2>{}</h2>\n<dl class=\"figures\">\n", escape(section.heading));
    for (const Figure& figure : section.figures) {
        html += fmt::format("<div><dt>{}<dd>{}</div>\n", escape(figure.name), escape(figure.value));
    }
    return html + "</dl>\n";
}

std::string classes_html(const Statistics& statistics) {
    if (statistics.uplift_classes.empty()) return {};
    std::string html = fmt::format(
        "<h2>By uplift class</h2>\n<p class=\"aside\">Plains rise by less than {} mm a year, and mountains "
        "by {} or more.</p>\n"
        "<div class=\"wide\"><table class=\"numbers\">\n<tr><th>Class<th>Land<th>Median slope<th>p90 "
        "slope<th>Under 15°"
        "<th>Median relief<th>p90 relief\n",
        kUpliftClassBoundsMmYr[0], kUpliftClassBoundsMmYr[1]);
    for (const UpliftClassFigures& each : statistics.uplift_classes) {
        if (each.share == 0.0) continue;
        html += fmt::format("<tr><th>{}<td>{}<td>{:.1f}°<td>{:.1f}°<td>{}<td>{:.0f} m<td>{:.0f} m\n",
                            escape(each.name), percent_text(each.share), each.slopes.median_deg,
                            each.slopes.p90_deg, percent_text(each.slopes.under_15_share),
                            each.local_relief.median_m, each.local_relief.p90_m);
    }
    return html + "</table></div>\n";
}

std::string painting_html(const PaintingFigures& painting) {
    std::string html =
        "<h2>By class</h2>\n<p class=\"aside\">A peak is the 99.5th percentile of a class's heights, and a "
        "slope "
        "the median of its raised ground. The plain is the rest: between massifs, and along the coast.</p>\n";
    for (const Table& table : class_tables(painting)) {
        html += "<div class=\"wide\"><table class=\"numbers\">\n";
        for (const auto& row : table) {
            html += "<tr>";
            for (const std::string& cell : row) {
                html += (&row == table.data() || &cell == row.data() ? "<th>" : "<td>") + escape(cell);
            }
            html += '\n';
        }
        html += "</table></div>\n";
    }
    return html;
}

std::string plots_html(const Statistics& statistics) {
    std::string html = "<h2>Plots</h2>\n<div class=\"pair\">\n";
    const auto add = [&](const std::string& svg, std::string_view title, std::string_view reading) {
        html += fmt::format("<figure>{}<figcaption><b>{}</b> &ensp;{}</figcaption></figure>\n", svg, title,
                            reading);
    };
    if (!statistics.slope_area.points.empty()) {
        add(slope_area_plot(statistics.slope_area, "Channel slope"), "Slope–area",
            "Rivers that have shaped their land fall on a straight line. Dots are medians, and the band "
            "holds the middle half of the channels.");
    }
    if (statistics.normalised_slope_area && !statistics.normalised_slope_area->points.empty()) {
        add(slope_area_plot(*statistics.normalised_slope_area, "Normalised slope"), "Slope–area, normalised",
            fmt::format("Each slope is divided by (U/K)<sup>1/n</sup>, which takes out the differences of "
                        "uplift and rock. "
                        "In balance, and without deposition, the concavity nears m/n, here {:.2f}.",
                        statistics.params.m / statistics.params.n));
    }
    add(hypsometry_plot(statistics), "Hypsometry",
        "A young plateau bulges upward, mature country runs in an S, and a plain with a few peaks sags.");
    add(slope_plot(statistics.slopes), "Slopes",
        "Ground left of the dashed line, at 15°, is easy to walk and to build on.");
    return html + "</div>\n";
}

std::string heading_html(const Caption& caption) {
    std::string html = fmt::format(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
        "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
        "<title>{0} · Thalweg</title>\n<style>{1}</style>\n"
        "<p class=\"brand\">Thalweg report</p>\n<h1>{0}</h1>\n<ul class=\"facts\">\n",
        escape(caption.title), kStyle);
    for (const auto& [name, value] : caption.facts)
        html += fmt::format("<li><span>{}</span> {}\n", escape(name), escape(value));
    return html + "</ul>\n";
}

/// It ends the page.
std::string maps_html(const std::vector<Plate>& maps) {
    std::string html = "<h2>Maps</h2>\n<div class=\"pair\">\n";
    for (const Plate& map : maps) html += plate_html(map);
    return html + "</div>\n</html>\n";
}

}  // namespace

std::string report_html(const Caption& caption, const Statistics& statistics, const Plate& preview,
                        const std::vector<Plate>& maps, const std::vector<FigureSection>& sections) {
    const Verdict verdict = judge(statistics);
    std::string html = heading_html(caption);
    html += fmt::format("<p class=\"summary {}\"><span>{}</span></p>\n", grade_name(verdict.grade),
                        escape(verdict.summary));
    html += plate_html(preview) + findings_html(verdict);
    if (statistics.painting) html += painting_html(*statistics.painting);
    html += figures_html({"Figures", list_figures(statistics)});
    for (const FigureSection& section : sections) html += figures_html(section);
    if (statistics.measured_cells > 0) html += classes_html(statistics) + plots_html(statistics);
    return html + maps_html(maps);
}

std::string globe_report_html(const GlobeReport& report) {
    std::string html = heading_html(report.caption);
    for (const Plate& picture : report.pictures) html += plate_html(picture);
    if (!report.places.empty()) {
        html +=
            "<h2>Places</h2>\n<p class=\"aside\">Run in this folder, each command makes that place at true "
            "scale. Any other latitude and longitude will do.</p>\n<div class=\"wide\"><table>\n";
        for (const auto& row : report.places) {
            html += fmt::format("<tr><th>{}<td>{}<td><code>{}</code>\n", escape(row[0]), escape(row[1]),
                                escape(row[2]));
        }
        html += "</table></div>\n";
    }
    for (const FigureSection& section : report.sections) html += figures_html(section);
    html += fmt::format(
        "<h2>Heights</h2>\n<div class=\"pair\"><figure>{}<figcaption><b>Hypsometry</b> &ensp;The Earth has "
        "two "
        "peaks: its continents just above the sea, and its sea floor 4 to 5 km "
        "down.</figcaption></figure></div>\n",
        report.histogram_svg);
    return html + maps_html(report.maps);
}

}  // namespace thalweg
