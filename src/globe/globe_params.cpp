#include "globe/globe_params.hpp"

namespace thalweg {

void declare(const ParamGroup& group, GlobeParams& params) {
    group.add("regions", &params.regions,
              {"", 2000, 1e7, "Regions of the mesh. More show the same planet in finer detail."});
    group.add("plates", &params.plates, {"", 4, 100, "Tectonic plates, large and small."});
    group.add("land_share", &params.land_share, {"", 0.02, 0.9, "Share of the surface above the sea."});
    group.add(
        "radius_km", &params.radius_km,
        {"km", 500, 30000, "The planet's radius. Its geography stretches with it; its heights do not."});
    group.add("mountains", &params.mountains, {"", 0, 2, "Height of ranges and plateaus. 1 is the Earth's."});
    group.add("hotspots", &params.hotspots, {"", 0, 200, "Mantle plumes. Each leaves a chain of volcanoes."});
    group.add("erosion", &params.erosion, {"", 0, 10, "How long rivers have cut. 0 leaves no valleys."});
}

}  // namespace thalweg
