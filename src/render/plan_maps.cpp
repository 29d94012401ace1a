#include "render/plan_maps.hpp"

#include <fmt/core.h>

#include "core/math.hpp"
#include "render/maps.hpp"
#include "render/preview.hpp"
#include "render/text.hpp"
#include "stats/accumulator.hpp"

namespace thalweg {
namespace {

/// The longer side of a wide map, and of a square one.
constexpr int kLongestPx = 1100;
constexpr int kSidePx = 780;
constexpr float kNumberSize = 17.0F;

/// The survey as finished ground, over a sea floor at the painted depths.
struct SurveyedGround {
    Grid<std::uint8_t> classes;
    Grid<float> height_m;
    Grid<float> erodibility;
    Drainage no_drainage;
    Mask all_raised;

    SurveyedGround(const Context& ctx, const PlanSubject& subject)
        : classes(nearest_samples(ctx, subject.settings.frame, subject.classes, subject.survey.frame)) {
        const Survey& survey = subject.survey;
        height_m = make_grid(ctx, survey.frame, [&](int x, int y) {
            const LegendClass& kind = subject.settings.legend.classes[classes(x, y)];
            const double floor_m = kind.sea ? -kind.depth_m : 0.0;
            return static_cast<float>(subject.sea_level_m +
                                      (survey.land(x, y) != 0 ? survey.height_m(x, y) : floor_m));
        });
        erodibility = make_grid(ctx, survey.frame, [&](int x, int y) {
            return static_cast<float>(survey.erodibility(x, y) * subject.settings.fluvial.k);
        });
    }

    Ground view(const PlanSubject& subject) const {
        const Survey& survey = subject.survey;
        return {survey.frame,        height_m,
                survey.land,         no_drainage,
                subject.sea_level_m, &survey.uplift_mm_yr,
                &erodibility,        PaintedClasses{subject.settings.legend, classes, all_raised}};
    }
};

/// Where a position in the world lies among the pixels, held at their edges.
struct Placer {
    Frame pixels;

    int column(double x_m) const {
        return pixels.column(static_cast<int>(std::lround((x_m - pixels.origin_x_m) / pixels.cell_m)));
    }
    int row(double y_m) const {
        return pixels.row(static_cast<int>(std::lround((y_m - pixels.origin_y_m) / pixels.cell_m)));
    }
};

/// A long run near the middle row. The landmass's centre may lie at sea.
const Regions::Run& run_to_label(const Landmass& landmass, const Frame& frame) {
    const double middle = landmass.centre_m.y / frame.cell_m;
    return *std::ranges::max_element(landmass.runs, {}, [&](const Regions::Run& run) {
        return run.end - run.first - 2 * std::abs(run.y - middle);
    });
}

/// Largest first, and none over another.
void number_landmasses(const PlanSubject& subject, const Placer& place, Canvas& map) {
    constexpr int kHeight = static_cast<int>(kNumberSize);
    // A speck's number would seem to name the shore beside it.
    constexpr double kLeastAreaPx = 25;
    constexpr std::size_t kAlwaysNumbered = 12;
    struct Box {
        int x, y, half_width;
    };
    const Frame& frame = subject.settings.frame;
    std::vector<Box> taken;
    for (std::size_t i = 0; i < subject.landmasses.size(); ++i) {
        const double area_px = static_cast<double>(subject.landmasses[i].cells) *
                               math::square(frame.cell_m / place.pixels.cell_m);
        if (i >= kAlwaysNumbered && area_px < kLeastAreaPx) break;
        const std::string number = std::to_string(subject.first_number + static_cast<int>(i));
        const Regions::Run& run = run_to_label(subject.landmasses[i], frame);
        const int half_width = static_cast<int>(text_width(number, kNumberSize) / 2) + 2;
        const int first = place.column(frame.x_m(run.first));
        const int last = place.column(frame.x_m(run.end - 1));
        // A number stands beside an island that it would hide.
        const int x = last - first > 2 * half_width ? (first + last) / 2 : last + half_width + 1;
        const Box box{
            std::max(std::min(x, map.width() - half_width), half_width),
            std::max(std::min(place.row(frame.y_m(run.y)) + kHeight / 3, map.height() - 2), kHeight),
            half_width};
        const auto overlaps = [&](const Box& other) {
            return std::abs(other.x - box.x) < other.half_width + half_width &&
                   std::abs(other.y - box.y) < kHeight;
        };
        if (std::ranges::any_of(taken, overlaps)) continue;
        taken.push_back(box);
        draw_text(map, static_cast<float>(box.x), box.y, number, {kNumberSize, rgb(0x1c2226), 0.5F});
    }
}

DataMap landmass_map(const PlanSubject& subject, const Frame& pixels) {
    const Ramp hues = even_ramp({0xe6a598, 0xabcf93, 0xedc687, 0xb3a9d9, 0x86c4b2, 0xdba8cb, 0xd6d17a});
    const Frame& frame = subject.settings.frame;
    const Placer place{pixels};
    Canvas map(pixels, kMapSea);
    // From the runs, so that an islet smaller than a pixel still shows.
    for (std::size_t i = 0; i < subject.landmasses.size(); ++i) {
        for (const Regions::Run& run : subject.landmasses[i].runs) {
            Colour* row = map.row(place.row(frame.y_m(run.y)));
            std::fill(row + place.column(frame.x_m(run.first)),
                      row + place.column(frame.x_m(run.end - 1)) + 1, hues[i % hues.size()].colour);
        }
    }
    number_landmasses(subject, place, map);
    return {"landmasses", "",
            make_sheet(map, pixels.cell_m,
                       {"Landmasses",
                        fmt::format("{}, numbered as bake --only takes them", subject.landmasses.size())})};
}

DataMap overlay_map(const MapBase& base, const PlanSubject& subject) {
    const Frame& pixels = base.view.pixels;
    const Grid<std::uint8_t>& raster = subject.marks;
    const std::vector<Mark>& marks = subject.settings.marks.marks;
    Lettering lettering{"Overlay"};
    for (const Mark& mark : marks) lettering.list.push_back({mark.name, mark.colour, kMapCoast});
    Canvas sheet = base.finish(Canvas(pixels, rgb(0xf1efe6)), 0.5F, lettering);

    // Every marked pixel is set down, so that a thin path stays whole.
    const int left = (sheet.width() - pixels.width) / 2;
    const auto span = [](int at, int from, int to) {
        const auto first = static_cast<int>(std::int64_t{at} * to / from);
        return std::pair(first, std::max(static_cast<int>(std::int64_t{at + 1} * to / from) - first, 1));
    };
    for (int y = 0; y < raster.height(); ++y) {
        const auto [top, height] = span(y, raster.height(), pixels.height);
        for (int x = 0; x < raster.width(); ++x) {
            if (raster(x, y) == 0) continue;
            const auto [first, width] = span(x, raster.width(), pixels.width);
            fill_rectangle(sheet, left + first, top, width, height, marks[raster(x, y) - 1].colour);
        }
    }
    return {"overlay", "", std::move(sheet)};
}

}  // namespace

std::string draw_plan(const Context& ctx, const PlanSubject& subject, const std::string& title,
                      const Palette& palette, const FileSink& sink) {
    const SurveyedGround surveyed(ctx, subject);
    const Ground ground = surveyed.view(subject);
    Accumulator extent({});
    extent.add_extent(ctx, ground.height_m, ground.land);
    const Statistics statistics = extent.finish();
    const Waters none;
    sink("preview.png", to_png(ctx, draw_preview(ctx, ground, statistics, title, palette, &none)));

    const auto [shorter, longer] = std::minmax(ground.frame.width, ground.frame.height);
    const int side_px = std::min(kLongestPx, kSidePx * longer / shorter);
    const MapBase base(ctx, ground, make_view(ground.frame, {side_px, side_px}), palette.light);
    const auto publish = [&](const DataMap& map) {
        sink("maps/" + map.name + ".png", to_png(ctx, map.sheet));
    };
    publish(legend_map(base, subject.settings.legend,
                       nearest_samples(ctx, subject.settings.frame, subject.classes, base.view.pixels)));
    publish(uplift_map(base));
    publish(erodibility_map(base));
    publish(landmass_map(subject, base.view.pixels));
    if (!subject.marks.empty()) publish(overlay_map(base, subject));
    return describe_tints(statistics, subject.sea_level_m, palette);
}

}  // namespace thalweg
