#include "paint/strokes.hpp"

#include "core/distance.hpp"
#include "core/parallel.hpp"
#include "core/regions.hpp"

namespace thalweg {
namespace {

using Classes = Grid<std::uint8_t>;

/// Half the width of the thickest line that counts as an outline.
int outline_reach_px(const Frame& frame) {
    return std::max(4, frame.width / 256);
}

/// The pieces of `mask` that touch the top or bottom row.
Mask polar_pieces(const Context& ctx, const Frame& frame, const Mask& mask) {
    const Regions found = find_regions(ctx, frame, mask, 1);
    Mask polar(frame);
    for (const Regions::Run& run : found.runs) {
        if (found.regions[run.region].on_edge)
            std::fill(polar.row(run.y) + run.first, polar.row(run.y) + run.end, 1);
    }
    return polar;
}

/// What of `polar` a disc wider than any outline can cover, rolling in from a pole.
Mask broad_caps(const Context& ctx, const Frame& frame, const Mask& polar) {
    const int reach = outline_reach_px(frame);
    const auto beyond = [&](const Mask& from, int distance) {
        const DistanceField field = distance_transform(ctx, frame, from);
        return make_mask(ctx, frame,
                         [&](std::size_t i) { return field.distance_m[i] > static_cast<float>(distance); });
    };
    Mask core = beyond(make_mask(ctx, frame, [&](std::size_t i) { return polar[i] == 0; }), reach);
    // A cap may be thin, so long as it lies along the pole.
    for (const int y : {0, frame.height - 1}) {
        for (int x = 0; x < frame.width; ++x) {
            int along = -2 * reach;
            while (along <= 2 * reach && polar(frame.column(x + along), y) != 0) ++along;
            if (along > 2 * reach) core(x, y) = 1;
        }
    }
    const Mask outside = beyond(polar_pieces(ctx, frame, core), reach + 1);
    return make_mask(ctx, frame, [&](std::size_t i) { return polar[i] != 0 && outside[i] == 0; });
}

/// Adds the narrow parts of `polar` that are the cap's own: its corners, and capes with only sea round them.
void add_capes(const Context& ctx, const Frame& frame, const Legend& legend, const Classes& classes,
               const Mask& polar, Mask& caps) {
    const Regions narrow =
        find_regions(ctx, frame, make_mask(ctx, frame, [&](std::size_t i) { return polar[i] > caps[i]; }), 1);
    std::vector<bool> by_land(narrow.regions.size()), by_cap(narrow.regions.size());
    for (const Regions::Run& run : narrow.runs) {
        for (int y = run.y - 1; y <= run.y + 1; ++y) {
            for (int x = run.first - 1; x <= run.end; ++x) {
                const std::size_t i = classes.index(frame.column(x), frame.row(y));
                if (caps[i] != 0) by_cap[run.region] = true;
                if (classes[i] < legend.classes.size() && legend.classes[classes[i]].land())
                    by_land[run.region] = true;
            }
        }
    }
    const auto corner_cells = static_cast<std::uint64_t>(outline_reach_px(frame)) * outline_reach_px(frame);
    for (const Regions::Run& run : narrow.runs) {
        if (by_cap[run.region] && (!by_land[run.region] || narrow.regions[run.region].cells <= corner_cells))
            std::fill(caps.row(run.y) + run.first, caps.row(run.y) + run.end, 1);
    }
}

}  // namespace

std::uint64_t derive_polar_caps(const Context& ctx, const Frame& frame, const Legend& legend,
                                Classes& classes) {
    const auto derived = std::find_if(legend.classes.begin(), legend.classes.end(),
                                      [](const LegendClass& each) { return each.derived; });
    const auto is_stroke = [&](std::uint8_t label) {
        return label < legend.classes.size() && legend.classes[label].stroke;
    };
    const auto has_stroke = [&](int y) {
        return std::any_of(classes.row(y), classes.row(y) + frame.width, is_stroke);
    };
    if (!frame.wraps || derived == legend.classes.end() || !(has_stroke(0) || has_stroke(frame.height - 1)))
        return 0;

    const Mask polar =
        polar_pieces(ctx, frame, make_mask(ctx, frame, [&](std::size_t i) { return is_stroke(classes[i]); }));
    Mask caps = broad_caps(ctx, frame, polar);
    add_capes(ctx, frame, legend, classes, polar, caps);
    parallel_cells(ctx, frame, [&](std::size_t i) {
        if (caps[i] != 0) classes[i] = static_cast<std::uint8_t>(derived - legend.classes.begin());
    });
    return std::count(caps.begin(), caps.end(), 1);
}

std::uint64_t dissolve_strokes(const Context& ctx, const Frame& frame, const Legend& legend,
                               Classes& classes) {
    const auto lasts = [](const LegendClass& each) { return !each.stroke; };
    const Mask lasting = make_mask(ctx, frame, [&](std::size_t i) {
        return classes[i] < legend.classes.size() && lasts(legend.classes[classes[i]]);
    });
    const std::uint64_t count = std::count(lasting.begin(), lasting.end(), 0);
    if (count == classes.size()) {
        const auto first =
            std::find_if(legend.classes.begin(), legend.classes.end(), lasts) - legend.classes.begin();
        std::fill(classes.begin(), classes.end(), static_cast<std::uint8_t>(first));
    } else if (count > 0) {
        const DistanceField field = distance_transform(ctx, frame, lasting);
        parallel_cells(ctx, frame, [&](std::size_t i) {
            if (lasting[i] == 0) classes[i] = classes[field.nearest[i]];
        });
    }
    return count;
}

}  // namespace thalweg
