#include "erosion/step_kernels.hpp"

#include "core/dispatch.hpp"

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

template <class D, class V>
HWY_INLINE void store_slots(V low, V high, D /*d*/, std::uint64_t* slots) {
    const hn::RebindToSigned<D> di;
    if constexpr (hn::MaxLanes(D()) == 1) {
        const auto bits = [&](V v) HWY_ATTR {
            return static_cast<std::uint32_t>(hn::GetLane(hn::BitCast(di, v)));
        };
        *slots = std::uint64_t{bits(high)} << 32 | bits(low);
    } else {
        hn::StoreInterleaved2(hn::BitCast(di, low), hn::BitCast(di, high), di,
                              reinterpret_cast<std::int32_t*>(slots));
    }
}

template <class D, class V>
HWY_INLINE void load_slots(D di, const std::uint64_t* slots, V& low, V& high) {
    if constexpr (hn::MaxLanes(D()) == 1) {
        low = hn::Set(di, static_cast<std::int32_t>(*slots));
        high = hn::Set(di, static_cast<std::int32_t>(*slots >> 32));
    } else {
        hn::LoadInterleaved2(di, reinterpret_cast<const std::int32_t*>(slots), low, high);
    }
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

void start_kernel(const StepTerms& terms, const float* eroded, int y, std::uint64_t* slots) {
    const float* rain = row_or_ones(terms, terms.forcing->rainfall, y);
    const float area_unit = terms.area_unit;
    const float load_unit = terms.load_unit;
    for_span<float>(*terms.domain, y, [=](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        const auto area = hn::ConvertTo(di, hn::LoadU(d, rain + at.x) * hn::Set(d, area_unit));
        auto load = hn::Zero(di);
        if (eroded != nullptr) {
            const auto exact = hn::LoadU(d, eroded + at.index) * hn::Set(d, load_unit);
            load = hn::ConvertTo(di, hn::Floor(exact + hn::Set(d, 0.5F)));
        }
        store_slots(area, load, di, slots + at.index);
    });
}

void creep_kernel(const StepTerms& terms, const float* height, int y, float* out) {
    const float* soil = row_or_ones(terms, terms.forcing->soil, y);
    const std::uint8_t* inside = terms.domain->inside().data();
    const float creep = terms.creep;
    for_span<float>(*terms.domain, y, [=](auto d, Place at) HWY_ATTR {
        const auto rate = hn::LoadU(d, soil + at.x) * hn::ConvertTo(d, load_bytes(d, inside + at.index));
        const auto change = laplacian(d, height, at) * rate * hn::Set(d, creep);
        hn::StoreU(hn::LoadU(d, height + at.index) + change, d, out + at.index);
    });
}

/// How far each cell of row `y` stands above its receivers.
std::vector<float> drops(const StepTerms& terms, const Grid<float>& height, int y) {
    const Links& links = *terms.links;
    const auto& steps = terms.domain->steps();
    const Domain::Span span = terms.domain->span(y);
    std::vector<float> drop(height.width());
    for (int x = span.first; x < span.end; ++x) {
        const auto cell = static_cast<std::uint32_t>(height.index(x, y));
        float below = height[cell + steps[links.first[cell]]];
        if (links.two()) {
            below += (height[cell + steps[links.second[cell]]] - below) *
                     (static_cast<float>(links.share[cell]) / kWholeShare);
        }
        drop[x] = height[cell] - below;
    }
    return drop;
}

/// With `Plain`, m is 1/2 and n is 1.
template <bool Plain>
void update_terms(const StepTerms& shared, const Grid<float>& height, const float* crept, int y,
                  std::uint64_t* slots, float* uneroded) {
    const StepTerms terms = shared;
    const float* uplift = terms.forcing->uplift_mm_yr.row(y);
    const float* erodibility = row_or_ones(terms, terms.forcing->erodibility, y);
    const float* hillslope = row_or_ones(terms, terms.forcing->hillslope_area, y);
    const float* soil = row_or_ones(terms, terms.forcing->soil, y);
    const std::uint8_t* first = terms.links->first.data();
    const std::uint8_t* share = terms.links->share.data();
    const std::vector<float> drop_row = terms.n != 1.0F ? drops(terms, height, y) : std::vector<float>();
    const float* drop = drop_row.data();
    const float channel_head = kChannelHeadCells * terms.area_unit;

    for_span<float>(*terms.domain, y, [=](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        const auto one = hn::Set(d, 1.0F);
        auto area_sum = hn::Zero(di);
        auto load_sum = hn::Zero(di);
        load_slots(di, slots + at.index, area_sum, load_sum);
        const auto area = hn::ConvertTo(d, hn::Max(area_sum, hn::Set(di, 1)));

        auto source = hn::LoadU(d, crept + at.index) +
                      (hn::LoadU(d, uplift + at.x) * hn::Set(d, terms.uplift) +
                       laplacian(d, crept, at) * hn::LoadU(d, soil + at.x) * hn::Set(d, terms.creep));
        if (uneroded != nullptr) {
            hn::StoreU(source, d, uneroded + at.index);
            source = source +
                     hn::ConvertTo(d, hn::Max(load_sum, hn::Zero(di))) / area * hn::Set(d, terms.deposition);
        }

        // The distance to the receivers, in cells.
        auto length = one;
        if (share != nullptr) {
            const auto tangent =
                hn::ConvertTo(d, load_bytes(d, share + at.index)) * hn::Set(d, 1.0F / kWholeShare);
            length = hn::Sqrt(one + tangent * tangent);
        } else {
            const auto diagonal = hn::TestBit(load_bytes(d, first + at.index), hn::Set(di, 1));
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
                   std::uint64_t* slots, float* uneroded) {
    if (terms.m == 0.5F && terms.n == 1.0F) {
        update_terms<true>(terms, height, crept, y, slots, uneroded);
    } else {
        update_terms<false>(terms, height, crept, y, slots, uneroded);
    }
}

std::uint64_t erosion_kernel(const Domain& domain, const float* height, int y, float* eroded, float* fill) {
    // Keeps a row's sum within 32 bits.
    const float deepest = HWY_MIN(0x1p31F / static_cast<float>(domain.frame().width) * kErosionBoundM, 1e4F);
    const std::uint8_t* inside = domain.inside().data();
    const hn::ScalableTag<std::uint32_t> wide;
    auto lane_sums = hn::Zero(wide);
    std::uint64_t sum = 0;
    for_span<float>(domain, y, [&](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        auto depth = hn::LoadU(d, eroded + at.index) - hn::LoadU(d, height + at.index);
        depth = hn::IfThenElseZero(hn::RebindMask(d, load_bytes(d, inside + at.index) > hn::Zero(di)),
                                   hn::Min(hn::Max(depth, hn::Set(d, -deepest)), hn::Set(d, deepest)));
        hn::StoreU(depth, d, eroded + at.index);
        if (fill != nullptr) {
            hn::StoreU(hn::Max(hn::LoadU(d, fill + at.index) - depth, hn::Zero(d)), d, fill + at.index);
        }
        const auto bound = hn::ConvertTo(di, hn::Ceil(hn::Abs(depth) * hn::Set(d, 1.0F / kErosionBoundM)));
        if constexpr (hn::MaxLanes(decltype(d)()) == 1) {
            sum += static_cast<std::uint32_t>(hn::GetLane(bound));
        } else {
            lane_sums = lane_sums + hn::BitCast(wide, bound);
        }
    });
    return sum + hn::GetLane(hn::SumOfLanes(wide, lane_sums));
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

void start_sums(Simd simd, const StepTerms& terms, const float* eroded_m, int y, Slots& slots) {
    THALWEG_DISPATCH(simd, start_kernel)(terms, eroded_m, y, slots.data());
}

void creep_row(Simd simd, const StepTerms& terms, const Grid<float>& height_m, int y, Grid<float>& out_m) {
    THALWEG_DISPATCH(simd, creep_kernel)(terms, height_m.data(), y, out_m.data());
}

void prepare_update(Simd simd, const StepTerms& terms, const Grid<float>& height_m,
                    const Grid<float>& crept_m, int y, Slots& slots, float* uneroded_m) {
    THALWEG_DISPATCH(simd, update_kernel)(terms, height_m, crept_m.data(), y, slots.data(), uneroded_m);
}

std::uint64_t measure_erosion(Simd simd, const Domain& domain, const Grid<float>& height_m, int y,
                              float* uneroded_m, float* fill_m) {
    return THALWEG_DISPATCH(simd, erosion_kernel)(domain, height_m.data(), y, uneroded_m, fill_m);
}

}  // namespace thalweg
#endif
