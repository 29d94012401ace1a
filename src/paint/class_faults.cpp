#include "paint/class_faults.hpp"

namespace thalweg {
namespace {

/// More than one fault in so many of the survey's cells could not be told apart.
constexpr double kLeastCellsAFault = 16;

/// How many more samples of the class lie to the fault's right than to its left.
int excess_on_right(const Frame& frame, const Grid<std::uint8_t>& classes, int id, const Fault& fault) {
    int excess = 0;
    for (int along = -3; along <= 3; ++along) {
        for (const int aside : {-3, -2, -1, 1, 2, 3}) {
            const Vec2 offset = fault.strike * (along * 0.12) + fault.strike.right() * (aside * 0.06);
            const Vec2 at = (fault.centre_m + offset * fault.length_m) * (1 / frame.cell_m);
            if (classes(frame.column(static_cast<int>(std::lround(at.x))),
                        frame.row(static_cast<int>(std::lround(at.y)))) == id) {
                excess += aside > 0 ? 1 : -1;
            }
        }
    }
    return excess;
}

}  // namespace

int place_class_faults(const PlanetSettings& settings, const Frame& frame, const Grid<std::uint8_t>& classes,
                       int id, const std::vector<std::uint32_t>& cells, std::vector<FaultTrace>& traces) {
    const LegendClass& kind = settings.legend.classes[id];
    if (!kind.faults || cells.empty()) return 0;
    const ClassFaults& params = *kind.faults;
    const Seed seed = settings.seed["faults"][kind.name];
    const StrikeField strikes(settings.seed["strike"], 1000 * settings.params.fault_grain_km,
                              frame.period_m());

    const auto samples = static_cast<double>(cells.size());
    const double expected = std::min(params.per_1000km2 * samples * frame.cell_m * frame.cell_m * 1e-9,
                                     samples / kLeastCellsAFault);
    const auto count = static_cast<int>(expected + seed["count"].unit());
    for (int i = 0; i < count; ++i) {
        const Seed own = seed[i];
        // One from each equal share of the class, so that they do not bunch.
        const std::uint32_t cell =
            cells[static_cast<std::size_t>((i + own["place"].unit()) * samples / count) % cells.size()];
        const std::uint32_t row = cell / frame.width;
        Fault fault{.centre_m = {frame.x_m(cell % frame.width), frame.y_m(row)},
                    .length_m = 1000 * params.length_km.at(own["length"].unit()),
                    .throw_m = params.throw_m.at(own["throw"].unit())};
        if (frame.wraps) fault.length_m = std::min(fault.length_m, 0.6 * frame.period_m());
        const Vec2 strike = strikes.at(fault.centre_m);
        fault.strike =
            (strike + strike.right() * own["turn"].uniform(-0.25, 0.25)).unit() * own["side"].sign();
        if (excess_on_right(frame, classes, id, fault) < 0) fault.strike = fault.strike * -1.0;
        trace_fault(fault, own["trace"], traces);
    }
    return count;
}

}  // namespace thalweg
