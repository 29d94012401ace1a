#include "pipeline/add_coast.hpp"

#include "coast/drowned_floor.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "paint/sea_floor.hpp"

namespace thalweg {
namespace {

PaintedFloor painted_floor(const Context& ctx, const Manifest& manifest, const Geology& geology,
                           double break_m) {
    const CoastParams& coast = manifest.coast;
    const Margin margin{coast.shelf_km, coast.steep_coast_m, break_m, coast.slope_km};
    SeaFloor floor = paint_sea_floor(ctx, geology.frame, manifest.legend, geology.classes, geology.height_m,
                                     geology.sea_level_m, margin, Seed(manifest.seed)["sea floor"]);
    return {floor.frame, std::move(floor.depth_m), floor.shoreface_m};
}

/// A place keeps the depths that the globe gave it.
PaintedFloor own_floor(const Context& ctx, const Geology& geology) {
    constexpr int kCells = 256;
    const Frame frame =
        geology.frame.with_cell(std::max(geology.frame.cell_m, geology.frame.extent_x_m() / kCells));
    const auto sea_level_m = static_cast<float>(geology.sea_level_m);
    const Grid<float> depth_m = make_grid(ctx, geology.frame, [&](int x, int y) {
        return std::max(sea_level_m - geology.height_m(x, y), 2.0F);
    });
    return {frame, resample(ctx, geology.frame, depth_m, frame, Interpolation::linear)};
}

}  // namespace

CoastFigures add_coast(const Context& ctx, const Manifest& manifest, Geology& geology,
                       Grid<float>& sediment_m) {
    const Range<double>& sea_floor_m = manifest.tectonics.continent.sea_floor_m;
    CoastGround ground{.frame = geology.frame,
                       .sea_level_m = geology.sea_level_m,
                       .height_m = geology.height_m,
                       .land = geology.land,
                       .erodibility = geology.field("erodibility"),
                       .ordinary_erodibility = manifest.fluvial.k,
                       .sediment_m = &sediment_m,
                       .deep_m = -sea_floor_m.lo,
                       .auto_break_m = -sea_floor_m.hi};
    PaintedFloor floor;
    if (manifest.painted()) {
        ground.auto_break_m = shelf_break_m(manifest.legend);
        floor = painted_floor(ctx, manifest, geology, manifest.coast.break_m.value_or(ground.auto_break_m));
        ground.painted = &floor;
    } else if (manifest.on_globe()) {
        floor = own_floor(ctx, geology);
        ground.painted = &floor;
    }
    Coast coast = shape_coast(ctx, ground, manifest.coast);
    if (const auto drowned = geology.fields.extract("drowned"))
        show_drowned_ground(ctx, ground, coast.figures.break_m, drowned.mapped());
    if (!coast.exposure.empty()) geology.fields["exposure"] = std::move(coast.exposure);
    return coast.figures;
}

}  // namespace thalweg
