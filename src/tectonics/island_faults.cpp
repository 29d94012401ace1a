#include "tectonics/island_faults.hpp"

namespace thalweg {

std::vector<FaultTrace> place_faults(double side_m, const std::vector<Boundary>& boundaries,
                                     const std::vector<Belt>& belts, const FaultParams& params, Seed seed) {
    const StrikeField strikes(seed["strike"], 1.5 * side_m, 0);
    const auto anywhere = [&](Seed own) {
        return Vec2{own["x"].uniform(0.15, 0.85), own["y"].uniform(0.15, 0.85)} * side_m;
    };
    std::vector<Fault> faults;

    const int majors = seed["majors"].between(params.major.lo, params.major.hi);
    for (int i = 0; i < majors; ++i) {
        const Seed own = seed["major"][i];
        Fault fault{.centre_m = anywhere(own),
                    .length_m = 1000 * params.length_km.at(own["length"].uniform(0.5, 1)),
                    .throw_m = params.throw_major_m.at(own["throw"].unit())};
        fault.strike = strikes.at(fault.centre_m) * own["side"].sign();
        if (static_cast<std::size_t>(i) < belts.size()) {
            const Belt& belt = belts[(seed["first belt"].bits() % belts.size() + i) % belts.size()];
            const bool range = belt.rate_mm_yr >= 0;
            fault.centre_m = belt.centre_m + belt.along.right() * (belt.width_m * (range ? 0.35 : 0.25));
            fault.strike = belt.along * (range ? -1.0 : 1.0);
        }
        faults.push_back(fault);
    }

    for (std::size_t i = 0; i < boundaries.size(); ++i) {
        const Boundary& boundary = boundaries[i];
        if (boundary.kind() != BoundaryKind::transform || boundary.sliding_cm_yr == 0) continue;
        const double slip_m = params.strike_slip_m.at(seed["slip"][static_cast<std::int64_t>(i)].unit());
        faults.push_back({.centre_m = boundary.at(0.5),
                          .strike = boundary.along(),
                          .length_m = 1.6 * boundary.length_m(),
                          .slip_m = std::copysign(slip_m, boundary.sliding_cm_yr)});
    }

    const int minors = seed["minors"].between(params.minor.lo, params.minor.hi);
    for (int i = 0; i < minors; ++i) {
        const Seed own = seed["minor"][i];
        Vec2 centre_m = anywhere(own);
        if (!faults.empty()) {
            const Fault& beside = faults[own["beside"].bits() % faults.size()];
            const double spacing_m = 1000 * params.spacing_km.at(own["spacing"].unit());
            centre_m = beside.centre_m + beside.strike * (beside.length_m * own["along"].uniform(-0.5, 0.5)) +
                       beside.strike.right() * (spacing_m * own["flank"].sign());
        }
        const Vec2 strike = strikes.at(centre_m);
        faults.push_back({.centre_m = centre_m,
                          .strike = (strike + strike.right() * own["turn"].uniform(-0.25, 0.25)).unit() *
                                    own["side"].sign(),
                          .length_m = 1000 * params.length_km.at(0.5 * math::square(own["length"].unit())),
                          .throw_m = params.throw_minor_m.at(own["throw"].unit())});
    }

    std::vector<FaultTrace> traces;
    for (std::size_t i = 0; i < faults.size(); ++i) {
        trace_fault(faults[i], seed["trace"][static_cast<std::int64_t>(i)], traces);
    }
    return traces;
}

}  // namespace thalweg
