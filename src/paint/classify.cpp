#include "paint/classify.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "paint/despeckle.hpp"
#include "paint/strokes.hpp"

namespace thalweg {
namespace {

/// The class that a transparent background stands for: the first of the deepest seas.
std::optional<std::uint8_t> open_sea(const Legend& legend) {
    std::optional<std::uint8_t> deepest;
    for (std::size_t i = 0; i < legend.classes.size(); ++i) {
        const LegendClass& each = legend.classes[i];
        if (each.sea && !each.stroke && (!deepest || each.depth_m > legend.classes[*deepest].depth_m))
            deepest = i;
    }
    return deepest;
}

void check_seam(const Grid<std::uint8_t>& classes, const Legend& legend, ClassifyReport& report) {
    int run = 0, longest = 0;
    for (int y = 0; y < classes.height(); ++y) {
        const std::uint8_t west = classes(0, y), east = classes(classes.width() - 1, y);
        run = west == east ? 0 : run + 1;
        if (run == 0) continue;
        ++report.seam_rows;
        if (legend.classes[west].sea != legend.classes[east].sea) ++report.seam_shore_rows;
        if (run > longest) report.longest_seam_rows = {y + 1 - run, y};
        longest = std::max(longest, run);
    }
}

}  // namespace

Classified classify(const Context& ctx, const Grid<Pixel>& pixels, const Legend& legend, bool wraps) {
    const Frame frame{pixels.width(), pixels.height(), 1.0, wraps};
    Swatches swatches;
    for (const LegendClass& each : legend.classes) swatches.push_back(each.colour);
    Matched matched = match_swatches(ctx, pixels, swatches, legend.match_distance);
    Grid<std::uint8_t>& classes = matched.labels;
    ClassifyReport report{.width = frame.width,
                          .height = frame.height,
                          .unmatched = std::move(matched.strays),
                          .transparent = matched.unpainted};

    report.despeckled = despeckle(ctx, frame, pixels, swatches, classes);

    std::uint64_t gaps = matched.unpainted;
    if (const std::optional<std::uint8_t> sea = open_sea(legend); sea && gaps > 0) {
        parallel_rows(ctx, frame.height, [&](int y) {
            std::replace(classes.row(y), classes.row(y) + frame.width, kUnpainted, *sea);
        });
        gaps = 0;
    }
    if (gaps > 0 || std::any_of(legend.classes.begin(), legend.classes.end(),
                                [](const LegendClass& each) { return each.stroke; })) {
        report.polar = derive_polar_caps(ctx, frame, legend, classes);
        report.dissolved = dissolve_strokes(ctx, frame, legend, classes) - gaps;
    }
    if (wraps) check_seam(classes, legend, report);
    return {std::move(classes), std::move(report)};
}

std::vector<std::string> describe(const ClassifyReport& report, const Legend& legend) {
    const auto amount = [&](std::uint64_t pixels) {
        const double percent = 100.0 * static_cast<double>(pixels) / report.width / report.height;
        return fmt::format("{} pixel{} ({} %)", pixels, pixels == 1 ? "" : "s",
                           percent < 0.01 ? "under 0.01" : fmt::format("{:.2f}", percent));
    };
    std::vector<std::string> lines;
    if (report.unmatched.pixels > 0) {
        lines.push_back(fmt::format(
            "unmatched: {} further than {} from every colour of the legend. Repaint them, or add a class",
            amount(report.unmatched.pixels), legend.match_distance));
    }
    for (const Stray& stray : report.unmatched.colours)
        lines.push_back(fmt::format("unmatched colour {} is nearest to \"{}\"", describe(stray),
                                    legend.classes[stray.nearest].name));
    if (report.transparent > 0) {
        const std::optional<std::uint8_t> sea = open_sea(legend);
        lines.push_back(fmt::format(
            "transparent: {} taken as {}", amount(report.transparent),
            sea ? fmt::format("\"{}\"", legend.classes[*sea].name) : "the nearest painted class"));
    }
    if (report.dissolved > 0)
        lines.push_back(
            fmt::format("outlines: {} dissolved into the nearest class", amount(report.dissolved)));
    if (report.polar > 0)
        lines.push_back(fmt::format("polar caps: {} given to the derived class", amount(report.polar)));
    if (report.seam_rows > 0) {
        const auto [first, last] = report.longest_seam_rows;
        lines.push_back(fmt::format(
            "seam: the left and right edges disagree in {} of {} rows, {} of them land against sea; the "
            "longest stretch is "
            "rows {} to {}. If it shows, offset the picture by half its width and paint over the join",
            report.seam_rows, report.height, report.seam_shore_rows, first, last));
    }
    return lines;
}

}  // namespace thalweg
