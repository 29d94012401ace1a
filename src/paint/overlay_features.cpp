#include <array>
#include <numbers>

#include "core/parallel.hpp"
#include "core/params.hpp"
#include "core/regions.hpp"
#include "paint/overlay.hpp"
#include "paint/overlay_paths.hpp"

namespace thalweg {
namespace {

using Runs = std::vector<Regions::Run>;

/// The first and last row of each value of a raster.
std::array<Range<int>, 256> row_spans(const Grid<std::uint8_t>& marks) {
    std::array<Range<int>, 256> spans;
    spans.fill({marks.height(), -1});
    for (int y = 0; y < marks.height(); ++y) {
        int last = 0;
        for (const std::uint8_t mark : std::span(marks.row(y), marks.width())) {
            if (mark != last) spans[mark] = {std::min(spans[mark].lo, y), y};
            last = mark;
        }
    }
    return spans;
}

/// The column at which a connected patch begins, going east. Its columns are one stretch of the circle.
int west_column(Runs runs) {
    std::sort(runs.begin(), runs.end(),
              [](const Regions::Run& a, const Regions::Run& b) { return a.first < b.first; });
    int reached = runs.front().first;
    for (const Regions::Run& run : runs) {
        if (run.first > reached) return run.first;
        reached = std::max(reached, run.end);
    }
    return runs.front().first;
}

/// From a sheet of pixels, whose row 0 is `top` of the overlay's, to the world.
struct Scale {
    Vec2 pixel_m;
    int top = 0;

    Vec2 operator()(Vec2 at) const { return {at.x * pixel_m.x, (at.y + top) * pixel_m.y}; }
};

Feature measure(const Runs& runs, int columns, const Scale& scale) {
    const int west = west_column(runs);
    int east = west;
    double pixels = 0;
    Vec2 sum;
    for (const Regions::Run& run : runs) {
        const int turn = run.first < west ? columns : 0;
        east = std::max(east, run.end + turn);
        pixels += run.end - run.first;
        sum = sum + Vec2{(run.first + run.end) / 2.0 + turn, run.y + 0.5} * (run.end - run.first);
    }
    const Vec2 centre{sum.x / pixels, sum.y / pixels};
    const double back = centre.x >= columns ? columns : 0;
    const double area_m2 = pixels * scale.pixel_m.x * scale.pixel_m.y;
    return {.centre_m = scale({centre.x - back, centre.y}),
            .area_m2 = area_m2,
            .radius_m = std::sqrt(area_m2 / std::numbers::pi),
            .north_west_m = scale({west - back, runs.front().y + 0.0}),
            .south_east_m = scale({east - back, runs.back().y + 1.0})};
}

CentreLine place(const PixelLine& line, const Scale& scale) {
    CentreLine placed{.from = line.from, .to = line.to};
    for (const Vec2 point : line.points) placed.points_m.push_back(scale(point));
    placed.length_m = polyline_length(placed.points_m);
    // The stroke's area over its length, which holds for pixels that are not square too.
    const double area_m2 = line.width * polyline_length(line.points) * scale.pixel_m.x * scale.pixel_m.y;
    placed.width_m = area_m2 / std::max(placed.length_m, 1e-9);
    return placed;
}

std::vector<Feature> features_of(const Context& ctx, const Frame& sheet, Mask mask, bool path,
                                 const Scale& scale) {
    if (path) fill_pinholes(sheet, mask);
    const Regions found = find_regions(ctx, sheet, mask, 1);
    std::vector<Runs> patches(found.regions.size());
    for (const Regions::Run& run : found.runs) patches[run.region].push_back(run);
    std::vector<Feature> features;
    features.reserve(patches.size());
    for (const Runs& runs : patches) features.push_back(measure(runs, sheet.width, scale));
    if (!path) return features;

    const Mask skeleton = thin(sheet, mask);
    parallel_for(ctx, static_cast<int>(patches.size()), [&](int i) {
        for (const PixelLine& line : trace_lines(sheet, mask, skeleton, patches[i]))
            features[i].lines.push_back(place(line, scale));
    });
    return features;
}

}  // namespace

std::vector<Feature> find_features(const Context& ctx, const Frame& world, const Grid<std::uint8_t>& marks,
                                   const MarkLegend& legend) {
    const std::array<Range<int>, 256> spans = row_spans(marks);
    std::vector<Feature> features;
    for (int mark = 0; mark < std::ssize(legend.marks); ++mark) {
        const Range<int> rows = spans[mark + 1];
        if (rows.hi < rows.lo) continue;
        const Frame sheet{marks.width(), rows.hi - rows.lo + 1, 1.0, world.wraps};
        const std::uint8_t* first = marks.row(rows.lo);
        Mask mask = make_mask(ctx, sheet, [first, mark](std::size_t i) { return first[i] == mark + 1; });
        const Scale scale{{world.extent_x_m() / marks.width(), world.extent_y_m() / marks.height()}, rows.lo};
        for (Feature& feature :
             features_of(ctx, sheet, std::move(mask), legend.marks[mark].kind == "path", scale)) {
            feature.mark = mark;
            features.push_back(std::move(feature));
        }
    }
    return features;
}

}  // namespace thalweg
