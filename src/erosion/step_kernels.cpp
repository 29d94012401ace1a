#include "erosion/step_kernels.hpp"

#include "core/dispatch.hpp"
#include "core/math.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/step_kernels.cpp"
#include <hwy/foreach_target.h>

#include "erosion/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// Counted in cells, so that each level cuts gullies of its own size.
constexpr float kChannelHeadCells = 45;
/// At `gullying` 1, hillslope area shrinks by the first share on spurs and grows by the second in channels.
constexpr float kSpurShelter = 0.25F;
constexpr float kGullyBoost = 1.4F;
/// Beyond this catchment a river needs less and less grade.
constexpr float kLargeRiverM2 = 5e6F;

const float* row_or_ones(const StepTerms& terms, const Grid<float>& grid, int y) {
    return grid.empty() ? terms.ones : grid.row(y);
}

/// Six times the nine-point Laplacian, in cells. Five points would print the grid's axes.
template <class D>
HWY_INLINE auto laplacian(D d, const float* height, Place at) {
    const auto h = hn::LoadU(d, height + at.index);
    const auto pair = [&](std::ptrdiff_t a, std::ptrdiff_t b)
                          HWY_ATTR { return hn::LoadU(d, height + a) + hn::LoadU(d, height + b); };
    const auto axes = pair(at.neighbour<0>(), at.neighbour<4>()) + pair(at.neighbour<2>(), at.neighbour<6>());
    const auto diagonals =
        pair(at.neighbour<1>(), at.neighbour<5>()) + pair(at.neighbour<3>(), at.neighbour<7>());
    const auto four = hn::Set(d, 4.0F);
    return (axes - four * h) * four + (diagonals - four * h);
}

const float* next_row_or_ones(const StepTerms& terms, const Grid<float>& grid, int y) {
    return grid.empty() ? terms.ones : next_row(grid, y);
}

template <class D>
HWY_INLINE void prefetch_slots(D /*d*/, const std::uint64_t* slots) {
    hwy::Prefetch(slots);
    if constexpr (hn::MaxLanes(D()) > 8) hwy::Prefetch(slots + 8);
}

void start_kernel(const StepTerms& terms, const std::array<const Route*, 3>& routes, int y,
                  StepCells& cells) {
    const float* rain = row_or_ones(terms, terms.forcing->rainfall, y);
    const float area_unit = terms.area_unit;
    const float load_unit = terms.load_unit;
    std::uint64_t* slots = cells.slots.data();
    std::uint32_t* sediment = cells.sediment.data();
    const float* next_rain = next_row_or_ones(terms, terms.forcing->rainfall, y);
    for_span<float>(*terms.domain, y, [=](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        // A neighbour's bit for the direction that leads here.
        const auto from = [&](int direction, std::ptrdiff_t sideways) HWY_ATTR {
            return hn::And(load_as(di, routes[1 + kStepY[direction]] + at.x + sideways),
                           hn::Set(di, 1 << (kDirectionsShift + opposite(direction))));
        };
        const auto awaited = from(0, at.east) | from(1, at.east) | from(2, 0) | from(3, at.west) |
                             from(4, at.west) | from(5, at.west) | from(6, 0) | from(7, at.east);
        const auto state =
            hn::AndNot(awaited, load_as(di, routes[1] + at.x) | hn::Set(di, kComplete - kDrains));
        const auto area = hn::ConvertTo(di, hn::LoadU(d, rain + at.x) * hn::Set(d, area_unit));
        store_slots(state, area, di, slots + at.index);
        hwy::Prefetch(next_rain + at.x);
        prefetch_slots(d, slots + at.index + at.south);
        if (sediment == nullptr) return;
        const auto exact = load_as(d, sediment + at.index) * hn::Set(d, load_unit);
        store_as(hn::ConvertTo(di, hn::Floor(exact + hn::Set(d, 0.5F))), di, sediment + at.index);
        hwy::Prefetch(sediment + at.index + at.south);
    });
}

void creep_kernel(const StepTerms& terms, const Grid<float>& height_m, int y, float* out) {
    const float* height = height_m.data();
    const float* coming = next_row(height_m, y + 1);
    const float* next_soil = next_row_or_ones(terms, terms.forcing->soil, y);
    const float* soil = row_or_ones(terms, terms.forcing->soil, y);
    const std::uint8_t* inside = terms.domain->inside().data();
    const float creep = terms.creep;
    for_span<float>(*terms.domain, y, [=](auto d, Place at) HWY_ATTR {
        hwy::Prefetch(coming + at.x);
        hwy::Prefetch(next_soil + at.x);
        hwy::Prefetch(inside + at.index + at.south);
        hwy::Prefetch(out + at.index + at.south);
        const auto rate = hn::LoadU(d, soil + at.x) * hn::ConvertTo(d, load_bytes(d, inside + at.index));
        const auto change = laplacian(d, height, at) * rate * hn::Set(d, creep);
        hn::StoreU(hn::LoadU(d, height + at.index) + change, d, out + at.index);
    });
}

/// How far each cell of row `y` stands above its receivers.
std::vector<float> drops(const Domain& domain, const Grid<float>& height, const std::uint64_t* slots, int y) {
    const WaySteps steps(height.width());
    const Domain::Span span = domain.span(y);
    std::vector<float> drop(height.width());
    for (int x = span.first; x < span.end; ++x) {
        const auto cell = static_cast<std::uint32_t>(height.index(x, y));
        const auto way = static_cast<Way>(slots[cell]);
        drop[x] = height[cell] - math::lerp(height[cell + steps.first(way)], height[cell + steps.second(way)],
                                            share_of(way));
    }
    return drop;
}

/// With `Plain`, m is 1/2 and n is 1.
template <bool Plain>
void update_terms(const StepTerms& shared, const Grid<float>& height, const float* crept, int y,
                  std::uint64_t* slots, std::uint32_t* sediment) {
    const StepTerms terms = shared;
    const float* uplift = terms.forcing->uplift_mm_yr.row(y);
    const float* erodibility = row_or_ones(terms, terms.forcing->erodibility, y);
    const float* hillslope = row_or_ones(terms, terms.forcing->hillslope_area, y);
    const float* soil = row_or_ones(terms, terms.forcing->soil, y);
    const std::vector<float> drop_row =
        terms.n != 1.0F ? drops(*terms.domain, height, slots, y) : std::vector<float>();
    const float* drop = drop_row.data();
    const ForcingGrids& forcing = *terms.forcing;
    const std::array<const float*, 5> coming{
        crept + height.index(0, std::min(y + 2, height.height() - 1)), next_row(forcing.uplift_mm_yr, y),
        next_row_or_ones(terms, forcing.erodibility, y), next_row_or_ones(terms, forcing.hillslope_area, y),
        next_row_or_ones(terms, forcing.soil, y)};
    const float channel_head = kChannelHeadCells * terms.area_unit;

    for_span<float>(*terms.domain, y, [=](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        const auto one = hn::Set(d, 1.0F);
        for (const float* row : coming) hwy::Prefetch(row + at.x);
        prefetch_slots(d, slots + at.index + at.south);
        auto ways = hn::Zero(di);
        auto area_sum = hn::Zero(di);
        load_slots(di, slots + at.index, ways, area_sum);
        const auto area = hn::ConvertTo(d, hn::Max(area_sum, hn::Set(di, 1)));

        auto source = hn::LoadU(d, crept + at.index) +
                      (hn::LoadU(d, uplift + at.x) * hn::Set(d, terms.uplift) +
                       laplacian(d, crept, at) * hn::LoadU(d, soil + at.x) * hn::Set(d, terms.creep));
        if (sediment != nullptr) {
            hwy::Prefetch(sediment + at.index + at.south);
            const auto load_sum = load_as(di, sediment + at.index);
            store_as(source, d, sediment + at.index);
            source = source +
                     hn::ConvertTo(d, hn::Max(load_sum, hn::Zero(di))) / area * hn::Set(d, terms.deposition);
        }

        // The distance to the receivers, in cells.
        auto length = one;
        if (terms.receivers == 2) {
            const auto tangent = shares_of(d, ways);
            length = hn::Sqrt(one + tangent * tangent);
        } else {
            const auto diagonal = hn::TestBit(ways, hn::Set(di, 1));
            length = hn::IfThenElse(hn::RebindMask(d, diagonal), hn::Set(d, step_length(1)), one);
        }

        auto hillslope_m2 = hn::LoadU(d, hillslope + at.x) * hn::Set(d, terms.hillslope_area_m2);
        if (terms.gullying > 0) {
            // Runoff cuts faster once it has gathered into a channel, and a little slower before.
            const auto gathered = area * area / (area * area + hn::Set(d, channel_head * channel_head));
            hillslope_m2 = hillslope_m2 * (hn::Set(d, 1 - kSpurShelter * terms.gullying) +
                                           gathered * hn::Set(d, kGullyBoost * terms.gullying));
        }
        const auto catchment = area * hn::Set(d, terms.m2_per_area_unit) + hillslope_m2;
        auto power = hn::LoadU(d, erodibility + at.x) * hn::Set(d, terms.incision);
        if constexpr (Plain) {
            power = power * hn::Sqrt(catchment);
        } else {
            power = power * pow(d, catchment, terms.m);
            if (drop != nullptr) {
                // S^n about the present slope: its tangent for n > 1 and its chord for n < 1, so that neither
                // overshoots. The steady state is exact either way.
                const auto slope = hn::Max(hn::LoadU(d, drop + at.x) / (length * hn::Set(d, terms.cell_m)),
                                           hn::Set(d, 1e-6F));
                power = power * pow(d, slope, terms.n - 1.0F);
                if (terms.n > 1.0F) {
                    source = source + power * slope * hn::Set(d, (terms.n - 1.0F) * terms.cell_m);
                    power = power * hn::Set(d, terms.n);
                }
            }
        }
        if (terms.grade_m > 0) {
            const auto ease = hn::Sqrt(one + catchment * hn::Set(d, 1 / kLargeRiverM2));
            source = source + power * hn::Set(d, terms.grade_m) / ease;
        }
        store_slots(source, length / (length + power), d, slots + at.index);
    });
}

void update_kernel(const StepTerms& terms, const Grid<float>& height, const float* crept, int y,
                   std::uint64_t* slots, std::uint32_t* sediment) {
    if (terms.m == 0.5F && terms.n == 1.0F) {
        update_terms<true>(terms, height, crept, y, slots, sediment);
    } else {
        update_terms<false>(terms, height, crept, y, slots, sediment);
    }
}

std::uint64_t erosion_kernel(const Domain& domain, const float* height, int y, std::uint32_t* sediment,
                             float* fill) {
    // Keeps a row's sum within 32 bits.
    const float deepest = HWY_MIN(0x1p31F / static_cast<float>(domain.frame().width) * kErosionBoundM, 1e4F);
    const std::uint8_t* inside = domain.inside().data();
    const hn::ScalableTag<std::uint32_t> wide;
    auto lane_sums = hn::Zero(wide);
    std::uint64_t sum = 0;
    for_span<float>(domain, y, [&](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        hwy::Prefetch(sediment + at.index + at.south);
        hwy::Prefetch(height + at.index + at.south);
        hwy::Prefetch(inside + at.index + at.south);
        auto depth = load_as(d, sediment + at.index) - hn::LoadU(d, height + at.index);
        depth = hn::IfThenElseZero(hn::RebindMask(d, load_bytes(d, inside + at.index) > hn::Zero(di)),
                                   hn::Min(hn::Max(depth, hn::Set(d, -deepest)), hn::Set(d, deepest)));
        store_as(depth, d, sediment + at.index);
        if (fill != nullptr) {
            hn::StoreU(hn::Max(hn::LoadU(d, fill + at.index) - depth, hn::Zero(d)), d, fill + at.index);
        }
        const auto bound = hn::ConvertTo(di, hn::Ceil(hn::Abs(depth) * hn::Set(d, 1.0F / kErosionBoundM)));
        if constexpr (hn::MaxLanes(decltype(d)()) == hn::MaxLanes(decltype(wide)())) {
            lane_sums = lane_sums + hn::BitCast(wide, bound);
        } else {
            sum += static_cast<std::uint32_t>(hn::GetLane(hn::SumOfLanes(di, bound)));
        }
    });
    return sum + hn::GetLane(hn::SumOfLanes(wide, lane_sums));
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

void start_sums(Simd simd, const StepTerms& terms, const std::array<const Route*, 3>& routes, int y,
                StepCells& cells) {
    THALWEG_DISPATCH(simd, start_kernel)(terms, routes, y, cells);
}

void creep_row(Simd simd, const StepTerms& terms, const Grid<float>& height_m, int y, Grid<float>& out_m) {
    THALWEG_DISPATCH(simd, creep_kernel)(terms, height_m, y, out_m.data());
}

void prepare_update(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                    const Grid<float>& crept_m, int y, StepCells& cells) {
    THALWEG_DISPATCH(simd, update_kernel)
    (terms, height_m, crept_m.data(), y, cells.slots.data(), cells.sediment.data());
}

std::uint64_t measure_erosion(Simd simd, const Domain& domain, const Grid<float>& height_m, int y,
                              StepCells& cells, float* fill_m) {
    return THALWEG_DISPATCH(simd, erosion_kernel)(domain, height_m.data(), y, cells.sediment.data(), fill_m);
}

}  // namespace thalweg
#endif
