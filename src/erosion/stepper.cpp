#include "erosion/stepper.hpp"

#include <fmt/core.h>

#include <cstring>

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

/// The part of both sums in a slot that goes to the second receiver.
std::uint64_t second_part(std::uint64_t sums, std::int64_t share) {
    static_assert(kWholeShare == 1 << 7);
    const std::uint64_t area = ((sums & 0xffffffffU) * share) >> 7;
    const std::int64_t load = ((static_cast<std::int64_t>(sums) >> 32) * share) >> 7;
    return static_cast<std::uint64_t>(load) << 32 | area;
}

/// The new height of a cell whose receivers' new height is `below`.
float settle(const std::uint64_t& slot, float below, float greatest_rise) {
    float source = 0;
    float kept = 0;
    std::memcpy(&source, &slot, sizeof source);
    std::memcpy(&kept, reinterpret_cast<const char*>(&slot) + sizeof source, sizeof kept);
    return below + std::max(least_rise(below), std::min(greatest_rise, (source - below) * kept));
}

constexpr auto kShareOfWhole = [] {
    std::array<float, kWholeShare + 1> shares{};
    for (int i = 0; i <= kWholeShare; ++i) shares[i] = static_cast<float>(i) / kWholeShare;
    return shares;
}();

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
      links_(domain.frame(), params.receivers),
      order_(ctx, domain),
      slots_(domain.frame()) {
    const double cell_m = domain.frame().cell_m;
    const float area_unit =
        unit_for(static_cast<double>(domain.cells()) * largest_multiplier(ctx, forcing.rainfall));
    terms_ = {
        .domain = &domain,
        .forcing = &forcing,
        .links = &links_,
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
    if (deposition_ > 0) eroded_m_ = Grid<float>(domain.frame());

    const double steepest =
        params.max_slope_deg < 90.0 ? math::tan(math::radians(params.max_slope_deg)) : 1e12;
    for (int i = 0; i <= kWholeShare; ++i) {
        const double length = links_.two() ? math::hypot(1.0F, kShareOfWhole[i]) : step_length(i);
        greatest_rise_m_[i] = static_cast<float>(steepest * cell_m * length);
    }
}

void Stepper::step(Grid<float>& height_m, Grid<float>* fill_m) {
    if (fill_m != nullptr && eroded_m_.empty()) eroded_m_ = Grid<float>(domain_->frame());
    sum_downstream(height_m);
    const Grid<float>& crept_m = creep(height_m);
    parallel_rows(*ctx_, height_m.height(), [&](int y) {
        prepare_update(ctx_->simd, terms_, height_m, crept_m, y, slots_, eroded_m_.data());
    });
    solve_upstream(height_m);
    if (!eroded_m_.empty()) measure(height_m, fill_m);
}

void Stepper::assume_balance(const Grid<float>& height_m) {
    if (eroded_m_.empty()) return;
    const Grid<float>& uplift = terms_.forcing->uplift_mm_yr;
    parallel_cells(*ctx_, domain_->frame(),
                   [&](std::size_t i) { eroded_m_[i] = height_m[i] + uplift[i] * terms_.uplift; });
    measure(height_m, nullptr);
}

void Stepper::sum_downstream(const Grid<float>& height_m) {
    const auto prepare_row = [&](int y) {
        route_row(ctx_->simd, *domain_, height_m, y, links_);
        start_sums(ctx_->simd, terms_, eroded_m_.data(), y, slots_);
    };
    // Pointers are held in locals: for all the compiler knows, a store to a byte changes any member.
    const auto one_receiver = [this](FlowOrder::Cells ready, FlowOrder::Arrivals arrivals) {
        std::uint64_t* slots = slots_.data();
        const std::uint32_t* steps = domain_->steps().data();
        const std::uint8_t* first = links_.first.data();
#pragma GCC unroll 4
        for (std::size_t i = 0; i < ready.size(); ++i) {
            const std::uint32_t cell = ready[i];
            const std::uint32_t receiver = cell + steps[first[cell]];
            slots[receiver] += slots[cell];
            arrivals.note(i, receiver);
        }
    };
    const auto two_receivers = [this](FlowOrder::Cells ready, FlowOrder::Arrivals arrivals) {
        std::uint64_t* slots = slots_.data();
        const std::uint32_t* steps = domain_->steps().data();
        const std::uint8_t* first = links_.first.data();
        const std::uint8_t* second = links_.second.data();
        const std::uint8_t* share = links_.share.data();
        for (std::size_t i = 0; i < ready.size(); ++i) {
            const std::uint32_t cell = ready[i];
            const std::uint32_t a = cell + steps[first[cell]];
            const std::uint32_t b = cell + steps[second[cell]];
            const std::uint64_t sums = slots[cell];
            const std::uint64_t part = second_part(sums, share[cell]);
            slots[a] += sums - part;
            slots[b] += part;
            arrivals.note(2 * i, a);
            arrivals.note(2 * i + 1, b);
        }
    };
    order_.build(links_, prepare_row, links_.two() ? FlowOrder::PassOn(two_receivers) : one_receiver);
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

void Stepper::solve_upstream(Grid<float>& height_m) {
    order_.upstream([&](FlowOrder::Cells cells) {
        float* height = height_m.data();
        const std::uint64_t* slots = slots_.data();
        const std::uint32_t* steps = domain_->steps().data();
        const float* greatest_rise = greatest_rise_m_.data();
        const std::uint8_t* first = links_.first.data();
        const std::uint8_t* second = links_.second.data();
        const std::uint8_t* share = links_.share.data();
        if (second == nullptr) {
#pragma GCC unroll 4
            for (std::size_t i = cells.size(); i-- > 0;) {
                const std::uint32_t cell = cells[i];
                const std::uint8_t link = first[cell];
                height[cell] = settle(slots[cell], height[cell + steps[link]], greatest_rise[link]);
            }
            return;
        }
        for (std::size_t i = cells.size(); i-- > 0;) {
            const std::uint32_t cell = cells[i];
            const float below = math::lerp(height[cell + steps[first[cell]]],
                                           height[cell + steps[second[cell]]], kShareOfWhole[share[cell]]);
            height[cell] = settle(slots[cell], below, greatest_rise[share[cell]]);
        }
    });
}

void Stepper::measure(const Grid<float>& height_m, Grid<float>* fill_m) {
    const std::uint64_t bound = parallel_reduce(
        *ctx_, height_m.height(), std::uint64_t{0},
        [&](int first, int end) {
            std::uint64_t sum = 0;
            for (int y = first; y < end; ++y) {
                sum += measure_erosion(ctx_->simd, *domain_, height_m, y, eroded_m_.data(),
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
    std::fill(slots_.begin(), slots_.end(), 0);
    sum_downstream(height_m);

    const double cell_m2 = frame.cell_m * frame.cell_m;
    Ledger ledger{Grid<float>(frame)};
    for (int y = 0; y < frame.height; ++y) {
        const Domain::Span span = domain_->span(y);
        const Grid<float>& rainfall = terms_.forcing->rainfall;
        for (int x = 0; x < frame.width; ++x) {
            auto area = static_cast<std::uint32_t>(slots_(x, y));
            if (domain_->inside()(x, y) != 0) {
                const double eroded = eroded_m_.empty() ? 0.0 : eroded_m_(x, y) * cell_m2;
                (eroded > 0 ? ledger.eroded_m3 : ledger.laid_m3) += std::abs(eroded);
            } else {
                // Within its row's span, an outlet's sum started with rain of its own.
                const float rain = rainfall.empty() ? 1.0F : rainfall(x, y);
                if (x >= span.first && x < span.end)
                    area -= static_cast<std::uint32_t>(rain * terms_.area_unit);
                const auto load = static_cast<std::int32_t>(slots_(x, y) >> 32);
                if (load != 0) ledger.exported_m3 += load * cell_m2 / terms_.load_unit;
            }
            ledger.area_m2(x, y) = static_cast<float>(area) * terms_.m2_per_area_unit;
        }
    }
    return ledger;
}

}  // namespace thalweg
