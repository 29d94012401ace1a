#include "paint/planet_params.hpp"

namespace thalweg {

void declare(const ParamGroup& group, PlanetParams& params) {
    group.add("template", &params.painting, {.help = "The painting: PNG, JPEG, WebP or TIFF."});
    group.add("legend", &params.legend, {.help = "What each of its colours means."});
    group.add("overlay", &params.overlay,
              {.help = "A second, transparent painting, of roads, towns and the like."});
    group.add("overlay_legend", &params.overlay_legend,
              {.help = "What each of the overlay's colours means."});
    group.add("palette", &params.palette,
              {.help = "The colours of the preview, as `thalweg palette` writes them."});
    group.add("circumference_km", &params.circumference_km,
              {"km", 0.1, 1e5, "The painting's width, on a world that wraps east to west."});
    group.add("width_km", &params.width_km,
              {"km", 0, 1e5, "The painting's width, on a flat world. 0 wraps."});
    group.add("cell_m", &params.cell_m,
              {"m", 0.5, 1e5, "The cell of the geology grid, on which erosion runs."});
    group.add("massif_wavelength_km", &params.massif_wavelength_km,
              {"km", 0.1, 1e5, "From one hill mass to the next. Keep it well below the size of a landmass."});
    group.add("fault_grain_km", &params.fault_grain_km,
              {"km", 0.1, 1e5, "The distance over which the direction of faults turns."});
    group.add(
        "coast_jitter_px", &params.coast_jitter_px,
        {"px", 0, 40, "How far a shore typically strays from the painted line. 0 keeps it as painted."});
}

}  // namespace thalweg
