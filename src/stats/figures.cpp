#include "stats/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/table.hpp"
#include "stats/verdict.hpp"

namespace thalweg {
namespace {

constexpr std::size_t kLineColumns = 100;
constexpr std::size_t kNameColumns = 26;

std::string span_text(Range<double> metres) {
    const int decimals = metres.hi - metres.lo < 10.0 ? 1 : 0;
    return fmt::format("{0:.{2}f} to {1:.{2}f} m", metres.lo, metres.hi, decimals);
}

std::string fit_text(const SlopeAreaFit& fit) {
    return fit.fitted ? fmt::format("{:.2f}, R² {:.2f}", fit.concavity, fit.r2) : "too few channels";
}

/// `name`, then `text` in a column of its own, broken between words.
std::string labelled_lines(const std::string& name, const std::string& text) {
    std::string lines = fmt::format("  {:<{}}", name, kNameColumns - 3);
    std::size_t column = kNameColumns - 1;
    std::istringstream words(text);
    for (std::string word; words >> word;) {
        if (column + 1 + word.size() > kLineColumns && word != "%") {
            column = kNameColumns - 1;
            lines += '\n' + std::string(column, ' ');
        }
        lines += ' ' + word;
        column += 1 + word.size();
    }
    return lines + '\n';
}

std::string reach_text(const std::optional<PeakAndSlope>& reach) {
    return reach ? fmt::format("{:.0f} m at {:.1f}°", reach->peak_m, reach->slope_deg) : "-";
}

std::vector<std::string> land_row(const LegendClassFigures& each) {
    return {each.name,
            percent_text(each.share),
            each.crater ? "a crater" : (each.asked ? reach_text(each.asked) : "rates"),
            reach_text(each.expected),
            reach_text(each.baked),
            each.raised_share < 1.0 && each.as_painted_share > 0.0
                ? fmt::format("{} at {:.1f}°", percent_text(1.0 - each.raised_share), each.floor_slope_deg)
                : "-"};
}

std::vector<std::string> sea_row(const LegendClassFigures& each) {
    return {each.name, percent_text(each.share), fmt::format("{:.0f} m", each.asked_depth_m),
            fmt::format("{:.0f} m", each.median_depth_m), percent_text(each.at_depth_share)};
}

}  // namespace

std::string percent_text(double share) {
    if (share <= 0.0) return "0 %";
    if (share < 0.0001) return "under 0.01 %";
    return fmt::format("{:.{}f} %", 100.0 * share, share < 0.01 ? 2 : 1);
}

std::vector<Figure> list_figures(const Statistics& statistics) {
    const ExtentFigures& extent = statistics.extent;
    const SlopeFigures& slopes = statistics.slopes;
    std::vector<Figure> figures{{"Land", percent_text(extent.land_share)}};
    if (statistics.painting) {
        figures.push_back({"Land or sea as painted", percent_text(statistics.painting->as_painted_share)});
    }
    if (statistics.measured_cells > 0) {
        figures.insert(
            figures.end(),
            {{"Land measured",
              fmt::format("{:.{}f} km²", statistics.land_km2, statistics.land_km2 < 1.0 ? 4 : 1)},
             {"Land heights", span_text(statistics.land_height_m)},
             {"Hypsometric integral", fmt::format("{:.2f}", statistics.hypsometry.integral)},
             {"Slope", fmt::format("median {:.1f}°, p90 {:.1f}°, p99 {:.1f}°", slopes.median_deg,
                                   slopes.p90_deg, slopes.p99_deg)},
             {"Land under 15°", percent_text(slopes.under_15_share)},
             {"Relief within 500 m",
              fmt::format("median {:.0f} m, p90 {:.0f} m", statistics.local_relief.median_m,
                          statistics.local_relief.p90_m)},
             {"Drainage density", fmt::format("{:.2f} km/km²", statistics.drainage_density_per_km)},
             {"Undrained", percent_text(statistics.undrained_share)},
             {"Concavity", fit_text(statistics.slope_area)}});
        if (statistics.normalised_slope_area) {
            figures.push_back({"Concavity, normalised", fit_text(*statistics.normalised_slope_area)});
        }
    }
    figures.insert(figures.end(), {{"All heights", span_text(extent.height_m)},
                                   {"16-bit ramp used", percent_text(extent.ramp_used_share) + " of " +
                                                            span_text(extent.elevation_m)},
                                   {"Clipped", percent_text(extent.clipped_share)}});
    return figures;
}

std::vector<Table> class_tables(const PaintingFigures& painting) {
    Table land{{"Land class", "Share", "Asked", "Planned", "Baked", "Plain"}};
    Table sea{{"Sea class", "Share", "Asked", "Median depth", "Within 10 %"}};
    for (const LegendClassFigures& each : painting.classes) {
        if (each.share > 0.0) (each.sea ? sea : land).push_back(each.sea ? sea_row(each) : land_row(each));
    }
    std::vector<Table> tables{land, sea};
    std::erase_if(tables, [](const Table& table) { return table.size() == 1; });
    return tables;
}

std::string class_table_text(const Table& table, int indent) {
    std::string alignment(table.front().size(), '>');
    alignment.front() = '<';
    return table_text(table, alignment, indent, 3);
}

std::string statistics_text(const Statistics& statistics) {
    std::string text;
    for (const Figure& figure : list_figures(statistics)) text += labelled_lines(figure.name, figure.value);
    if (!statistics.uplift_classes.empty() && statistics.measured_cells > 0) {
        text += "\n  Uplift class      Land   Median slope   p90 slope   Under 15°   Median relief\n";
        for (const UpliftClassFigures& each : statistics.uplift_classes) {
            if (each.share == 0.0) continue;
            text += fmt::format("  {:<12}{:>8.1f} %{:>14.1f}°{:>11.1f}°{:>10.1f} %{:>14.0f} m\n", each.name,
                                100.0 * each.share, each.slopes.median_deg, each.slopes.p90_deg,
                                100.0 * each.slopes.under_15_share, each.local_relief.median_m);
        }
    }
    if (statistics.painting) {
        for (const Table& table : class_tables(*statistics.painting))
            text += '\n' + class_table_text(table, 2);
    }
    const Verdict verdict = judge(statistics);
    text += '\n' + labelled_lines("Verdict", verdict.summary);
    for (const Finding& finding : verdict.findings) {
        text +=
            labelled_lines(fmt::format("{:<8}{}", grade_name(finding.grade), finding.topic), finding.text);
    }
    return text;
}

}  // namespace thalweg
