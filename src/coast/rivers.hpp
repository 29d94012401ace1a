// Where rivers meet the coast, and what keeps them reaching it.
#pragma once

#include "coast/terrain.hpp"

namespace thalweg::coast {

struct Mouth {
    /// The river's last land cell.
    Anchor at;
    double area_km2 = 0;
    /// Stands in for a random angle. It follows from the ground, and hardly changes with the cell size.
    double phase = 0;
};

struct Rivers {
    std::vector<Mouth> mouths;
    /// Sediment is kept out of these cells, lest it dam them.
    Mask channel;
};

/// `area_m2` may be null.
Rivers find_rivers(const Context& ctx, const Terrain& terrain, const Grid<float>* area_m2);

/// Fills the ponds and sinks the rocks that are too small to be sea or islands, unless they
/// were painted so.
Moved remove_specks(const Context& ctx, const Terrain& terrain);

/// Cuts through whatever holds water back on land.
Moved drain_land(const Context& ctx, const Terrain& terrain);

}  // namespace thalweg::coast
