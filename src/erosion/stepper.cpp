#include "erosion/stepper.hpp"

#include <fmt/core.h>

#include <bit>

#include "core/error.hpp"
#include "core/math.hpp"

namespace thalweg {
namespace {

/// A power of two that keeps a sum of at most `total` within 31 bits.
float unit_for(double total) {
    int exponent = 0;
    std::frexp(std::max(total, 1.0) * (1 + 1e-6), &exponent);
    return std::ldexp(1.0F, 31 - exponent);
}

float largest_multiplier(const Context& ctx, const Grid<float>& grid) {
    return grid.empty() ? 1.0F : largest(ctx, grid);
}

/// The explicit scheme for creep grows a checkerboard where D dt / cell^2 passes 0.375.
int stable_creep_steps(double diffusion_m2_yr, double cell_m, double dt_yr) {
    constexpr double kMostSteps = 1000;
    const double steps = std::max(1.0, std::ceil(diffusion_m2_yr * dt_yr / (0.25 * cell_m * cell_m)));
    if (steps > kMostSteps) {
        throw InputError(fmt::format(
            "soil creep needs {:.0f} sub-steps in each step of {:.0f} yr on cells "
            "of {:.3g} m, and "
            "the limit is {}; lower pipeline.fluvial.diffusion_m2_yr or dt_yr, or use larger cells",
            steps, dt_yr, cell_m, kMostSteps));
    }
    return static_cast<int>(steps);
}

}  // namespace

Stepper::Stepper(const Context& ctx, const Domain& domain, const ForcingGrids& forcing,
                 const FluvialParams& params, double dt_yr)
    : ctx_(&ctx),
      domain_(&domain),
      deposition_(params.deposition),
      creep_steps_(stable_creep_steps(params.diffusion_m2_yr * largest_multiplier(ctx, forcing.soil),
                                      domain.frame().cell_m, dt_yr)),
      ones_(domain.frame().width, 1.0F),
      order_(ctx, domain),
      list_{Buffer<std::uint32_t>(order_.capacity()), Buffer<Way>(order_.capacity())},
      cells_{Grid<std::uint64_t>(domain.frame())} {
    const double cell_m = domain.frame().cell_m;
    const float area_unit =
        unit_for(static_cast<double>(domain.cells()) * largest_multiplier(ctx, forcing.rainfall));
    terms_ = {
        .domain = &domain,
        .forcing = &forcing,
        .receivers = params.receivers,
        .ones = ones_.data(),
        .area_unit = area_unit,
        .m = static_cast<float>(params.m),
        .n = static_cast<float>(params.n),
        .cell_m = static_cast<float>(cell_m),
        .m2_per_area_unit = static_cast<float>(cell_m * cell_m / area_unit),
        .hillslope_area_m2 = static_cast<float>(params.hillslope_area_m2),
        .incision = static_cast<float>(params.k * dt_yr / cell_m),
        .uplift = static_cast<float>(dt_yr / 1000.0),
        .creep = static_cast<float>(params.diffusion_m2_yr * dt_yr / (6.0 * cell_m * cell_m * creep_steps_)),
        .grade_m = static_cast<float>(params.grade * cell_m),
        .gullying = static_cast<float>(params.gullying)};
    if (deposition_ > 0) cells_.sediment = Grid<std::uint32_t>(domain.frame());

    const double steepest =
        params.max_slope_deg < 90.0 ? math::tan(math::radians(params.max_slope_deg)) : 1e12;
    for (int i = 0; i <= kWholeShare; ++i) {
        const double length = math::hypot(1.0F, static_cast<float>(i) / kWholeShare);
        greatest_rise_m_[i] = static_cast<float>(steepest * cell_m * length);
    }
}

void Stepper::step(Grid<float>& height_m, Grid<float>* fill_m) {
    if (fill_m != nullptr && cells_.sediment.empty()) cells_.sediment = Grid<std::uint32_t>(domain_->frame());
    gather(height_m);
    const Grid<float>& crept_m = creep(height_m);
    parallel_rows(*ctx_, height_m.height(),
                  [&](int y) { prepare_update(ctx_->simd, terms_, height_m, crept_m, y, cells_); });
    order_.upstream([&](FlowOrder::Run run) {
        solve_upstream(ctx_->simd, terms_, greatest_rise_m_, cells_, list_, run, height_m);
    });
    if (!cells_.sediment.empty()) measure(height_m, fill_m);
}

void Stepper::assume_balance(const Grid<float>& height_m) {
    if (cells_.sediment.empty()) return;
    const Grid<float>& uplift = terms_.forcing->uplift_mm_yr;
    parallel_rows(*ctx_, height_m.height(), [&](int y) {
        const Domain::Span span = domain_->span(y);
        for (int x = span.first; x < span.end; ++x)
            cells_.sediment(x, y) =
                std::bit_cast<std::uint32_t>(height_m(x, y) + uplift(x, y) * terms_.uplift);
    });
    measure(height_m, nullptr);
}

void Stepper::gather(const Grid<float>& height_m) {
    order_.build([&](const FlowOrder::Turn& turn) {
        return sum_downstream(ctx_->simd, terms_, height_m, turn, cells_, list_);
    });
}

const Grid<float>& Stepper::creep(const Grid<float>& height_m) {
    const Grid<float>* from = &height_m;
    for (int i = 1; i < creep_steps_; ++i) {
        Grid<float>& to = crept_m_[i % 2];
        // Outlets never change, so they are copied once.
        if (to.empty()) to = make_grid(*ctx_, domain_->frame(), [&](int x, int y) { return height_m(x, y); });
        parallel_rows(*ctx_, to.height(), [&](int y) { creep_row(ctx_->simd, terms_, *from, y, to); });
        from = &to;
    }
    return *from;
}

void Stepper::measure(const Grid<float>& height_m, Grid<float>* fill_m) {
    const std::uint64_t bound = parallel_reduce(
        *ctx_, height_m.height(), std::uint64_t{0},
        [&](int first, int end) {
            std::uint64_t sum = 0;
            for (int y = first; y < end; ++y) {
                sum += measure_erosion(ctx_->simd, *domain_, height_m, y, cells_,
                                       fill_m != nullptr ? fill_m->data() : nullptr);
            }
            return sum;
        },
        [](std::uint64_t& total, std::uint64_t part) { total += part; });
    // Half the range is left for rounding.
    terms_.load_unit = unit_for(2.0 * static_cast<double>(bound) * kErosionBoundM);
    terms_.deposition = static_cast<float>(deposition_ * terms_.area_unit / terms_.load_unit);
}

Stepper::Ledger Stepper::ledger(const Grid<float>& height_m) {
    const Frame& frame = domain_->frame();
    // Outside the spans, the sums of earlier steps have piled up.
    Grid<std::uint32_t>& sediment = cells_.sediment;
    std::fill(cells_.slots.begin(), cells_.slots.end(), 0);
    for (std::size_t i = 0; i < sediment.size(); ++i) sediment[i] *= domain_->inside()[i];
    Grid<std::uint32_t> depths = sediment.clone();
    gather(height_m);
    const Grid<std::uint32_t> loads = std::exchange(sediment, std::move(depths));

    const double cell_m2 = frame.cell_m * frame.cell_m;
    Ledger ledger{Grid<float>(frame)};
    for (int y = 0; y < frame.height; ++y) {
        const Domain::Span span = domain_->span(y);
        const Grid<float>& rainfall = terms_.forcing->rainfall;
        for (int x = 0; x < frame.width; ++x) {
            auto area = static_cast<std::uint32_t>(cells_.slots(x, y) >> 32);
            if (domain_->inside()(x, y) != 0) {
                const double eroded = sediment.empty() ? 0.0 : std::bit_cast<float>(sediment(x, y)) * cell_m2;
                (eroded > 0 ? ledger.eroded_m3 : ledger.laid_m3) += std::abs(eroded);
            } else {
                // Within its row's span, an outlet's sum started with rain of its own.
                const float rain = rainfall.empty() ? 1.0F : rainfall(x, y);
                if (x >= span.first && x < span.end)
                    area -= static_cast<std::uint32_t>(rain * terms_.area_unit);
                const auto load = static_cast<std::int32_t>(loads.empty() ? 0 : loads(x, y));
                if (load != 0) ledger.exported_m3 += load * cell_m2 / terms_.load_unit;
            }
            ledger.area_m2(x, y) = static_cast<float>(area) * terms_.m2_per_area_unit;
        }
    }
    return ledger;
}

}  // namespace thalweg
