#include "paint/craters.hpp"

namespace thalweg {

std::vector<CraterBasin> stamp_craters(const Context&, const Frame&, const Legend&, const Grid<std::uint8_t>&,
                                       Mask&, double, Seed, Grid<float>&) {
    return {};
}

}  // namespace thalweg
