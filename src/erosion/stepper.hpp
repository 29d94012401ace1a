#pragma once

#include "erosion/fluvial_params.hpp"
#include "erosion/step_sweeps.hpp"

namespace thalweg {

/// Steps the stream-power law on one grid, implicitly (Braun & Willett 2013).
///
/// It routes on ground without pits, and leaves every cell above its receivers, so the ground never gains
/// a pit and no step has anything to flood. Drainage area is frozen during a step: a long one stays stable
/// but misses river captures. Deposition uses the sediment of the step before (Yuan et al. 2019).
class Stepper {
public:
    /// Where the water and the last step's sediment go on the present ground.
    struct Ledger {
        /// The area, times rainfall, that drains through each cell; at an outlet, what arrives.
        Grid<float> area_m2;
        /// These three need `FluvialParams::deposition` above 0.
        double eroded_m3 = 0;
        double laid_m3 = 0;
        double exported_m3 = 0;
    };

    /// The references must outlive the stepper. Only `params`' physics is read, not its steps and levels.
    Stepper(const Context& ctx, const Domain& domain, const ForcingGrids& forcing,
            const FluvialParams& params, double dt_yr);

    /// Every cell of the domain must have a lower neighbour, as `FlowTree::fill` leaves it. `fill_m`, unless
    /// it is null, keeps the thickness of what has been laid and not eroded again.
    void step(Grid<float>& height_m, Grid<float>* fill_m = nullptr);

    /// Lets the first step deposit as if erosion had been keeping pace with uplift.
    void assume_balance(const Grid<float>& height_m);

    Ledger ledger(const Grid<float>& height_m);

    const StepTerms& terms() const { return terms_; }

private:
    void gather(const Grid<float>& height_m);
    const Grid<float>& creep(const Grid<float>& height_m);
    void measure(const Grid<float>& height_m, Grid<float>* fill_m);

    const Context* ctx_;
    const Domain* domain_;
    double deposition_;
    int creep_steps_;
    GreatestRises greatest_rise_m_{};
    std::vector<float> ones_;
    FlowOrder order_;
    FlowList list_;
    StepCells cells_;
    std::array<Grid<float>, 2> crept_m_;
    StepTerms terms_;
};

}  // namespace thalweg
