#include "pipeline/add_coast.hpp"

namespace thalweg {

CoastFigures add_coast(const Context& ctx, const Manifest& manifest, Geology& geology,
                       Grid<float>& sediment_m) {
    const Range<double>& sea_floor_m = manifest.tectonics.continent.sea_floor_m;
    Coast coast = shape_coast(ctx,
                              {.frame = geology.frame,
                               .sea_level_m = geology.sea_level_m,
                               .height_m = geology.height_m,
                               .land = geology.land,
                               .erodibility = geology.field("erodibility"),
                               .ordinary_erodibility = manifest.fluvial.k,
                               .sediment_m = &sediment_m,
                               .deep_m = -sea_floor_m.lo,
                               .auto_break_m = -sea_floor_m.hi},
                              manifest.coast);
    if (!coast.exposure.empty()) geology.fields["exposure"] = std::move(coast.exposure);
    return coast.figures;
}

}  // namespace thalweg
