#include "paint/overlay.hpp"

#include <fmt/core.h>

#include "core/parallel.hpp"
#include "paint/despeckle.hpp"

namespace thalweg {

MarkSheet classify_marks(const Context& ctx, const Grid<Pixel>& pixels, const MarkLegend& legend) {
    Swatches swatches;
    for (const Mark& mark : legend.marks) swatches.emplace_back(mark.colour);
    Matched matched = match_swatches(ctx, pixels, swatches, legend.match_distance);
    Grid<std::uint8_t>& marks = matched.labels;
    const auto each_pixel = [&](const auto& change) {
        parallel_rows(ctx, pixels.height(), [&](int y) {
            std::transform(marks.row(y), marks.row(y) + marks.width(), pixels.row(y), marks.row(y), change);
        });
    };
    // Where one mark is brushed over another, their blend must not pass for a third.
    if (!swatches.empty())
        resolve_fades(ctx, Frame{pixels.width(), pixels.height()}, pixels, swatches, marks);
    if (matched.far > 0) {
        each_pixel([&](std::uint8_t label, Pixel pixel) {
            const auto near = [&](const Mark& mark) {
                return squared_distance(pixel.colour, mark.colour) <=
                       legend.match_distance * legend.match_distance;
            };
            return label != kUnpainted && std::any_of(legend.marks.begin(), legend.marks.end(), near)
                       ? label
                       : kUnpainted;
        });
    }
    static_assert(static_cast<std::uint8_t>(kUnpainted + 1) == 0);
    each_pixel([](std::uint8_t label, Pixel) { return static_cast<std::uint8_t>(label + 1); });
    return {std::move(marks), matched.far, std::move(matched.strays.colours)};
}

std::vector<std::string> describe(const MarkSheet& sheet, const MarkLegend& legend) {
    std::vector<std::string> lines;
    if (sheet.dropped > 0) {
        lines.push_back(fmt::format("dropped: {} opaque pixel{} further than {} from every mark",
                                    sheet.dropped, sheet.dropped == 1 ? "" : "s", legend.match_distance));
    }
    for (const Stray& stray : sheet.dropped_colours) lines.push_back("dropped colour " + describe(stray));
    if (std::all_of(sheet.marks.begin(), sheet.marks.end(), [](std::uint8_t mark) { return mark == 0; }))
        lines.emplace_back("no pixel is marked. Paint in the legend's colours, at full opacity");
    return lines;
}

Grid<std::uint8_t> sample_marks(const Grid<std::uint8_t>& marks, const Frame& world, const Frame& window) {
    Grid<std::uint8_t> samples(window);
    if (marks.empty()) return samples;
    const Frame sheet{marks.width(), marks.height(), 1.0, world.wraps};
    // A sample on a pixel's edge must fall the same way however its window's origin was rounded.
    const auto pixel = [](double at_m, double extent_m, int pixels) {
        return static_cast<int>(std::floor(at_m * pixels / extent_m + 1e-6));
    };
    std::vector<int> columns(window.width);
    for (int x = 0; x < window.width; ++x)
        columns[x] = sheet.column(pixel(window.x_m(x), world.extent_x_m(), sheet.width));
    for (int y = 0; y < window.height; ++y) {
        const std::uint8_t* row =
            marks.row(sheet.row(pixel(window.y_m(y), world.extent_y_m(), sheet.height)));
        std::transform(columns.begin(), columns.end(), samples.row(y),
                       [row](int column) { return row[column]; });
    }
    return samples;
}

}  // namespace thalweg
