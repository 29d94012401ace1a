// Runs a 3 x 3 stencil along a row of a domain, for Highway kernels.
//
// Included once for each target, so the guard toggles.
#if defined(THALWEG_EROSION_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THALWEG_EROSION_STENCIL_INL
#undef THALWEG_EROSION_STENCIL_INL
#else
#define THALWEG_EROSION_STENCIL_INL
#endif

#include <hwy/cache_control.h>

#include "core/vector_math-inl.hpp"
#include "erosion/domain.hpp"
#include "erosion/way.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// The cells under a vector, and how to reach their neighbours.
struct Place {
    std::ptrdiff_t index;
    std::ptrdiff_t x;
    std::ptrdiff_t west, east, south;
    /// The flag that links from here carry.
    std::uint8_t seam;

    template <int Direction>
    HWY_INLINE std::ptrdiff_t neighbour() const {
        constexpr int kX = kStepX[Direction];
        return index + kStepY[Direction] * south + (kX < 0 ? west : (kX > 0 ? east : 0));
    }
};

/// Calls `body(d, place)` over the span of row `y`, where `d` describes a vector of `T`.
template <class T, class Body>
HWY_INLINE void for_span(const Domain& domain, int y, const Body& body) {
    const std::ptrdiff_t width = domain.frame().width;
    const std::ptrdiff_t row = y * width;
    const Domain::Span span = domain.span(y);
    if (span.first == span.end) return;

    const hn::ScalableTag<T> d;
    const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
    const std::ptrdiff_t first = HWY_MAX(span.first, 1);
    const std::ptrdiff_t inner_end = HWY_MIN(span.end, width - 1);
    std::ptrdiff_t x = first;
    for (; x + lanes <= inner_end; x += lanes) body(d, Place{row + x, x, -1, 1, width, 0});
    constexpr std::ptrdiff_t kFew = sizeof(T) == 1 ? 8 : 4;
    if constexpr (hn::MaxLanes(decltype(d)()) > 2 * kFew) {
        for (; x + kFew <= inner_end; x += kFew)
            body(hn::CappedTag<T, kFew>(), Place{row + x, x, -1, 1, width, 0});
    }

    // What is left goes one lane at a time, as do the columns beside a cylinder's seam.
    const std::ptrdiff_t end = span.end + (first - span.first);
    for (; x < end; ++x) {
        Place place{row + x, x, -1, 1, width, 0};
        if (x == span.end) {
            place = {row, 0, width - 1, 1, width, kLinkFirstColumn};
        } else if (x == width - 1) {
            place = {row + x, x, -1, 1 - width, width, kLinkLastColumn};
        }
        body(hn::CappedTag<T, 1>(), place);
    }
}

/// A byte for each lane of `d`, as 32-bit integers.
template <class D>
HWY_INLINE auto load_bytes(D /*d*/, const std::uint8_t* bytes) {
    return hn::PromoteTo(hn::RebindToSigned<D>(), hn::LoadU(hn::Rebind<std::uint8_t, D>(), bytes));
}

template <class D, class V>
HWY_INLINE void store_bytes(V values, D /*d*/, std::uint8_t* bytes) {
    const hn::Rebind<std::uint8_t, D> d8;
    hn::StoreU(hn::DemoteTo(d8, values), d8, bytes);
}

/// The bits at `from`, as the lanes of `d`.
template <class D>
HWY_INLINE auto load_as(D d, const std::uint32_t* from) {
    return hn::BitCast(d, hn::LoadU(hn::RebindToUnsigned<D>(), from));
}

template <class D, class V>
HWY_INLINE void store_as(V values, D /*d*/, std::uint32_t* to) {
    const hn::RebindToUnsigned<D> du;
    hn::StoreU(hn::BitCast(du, values), du, to);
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

/// A `Route`'s bit for each `direction`.
template <class D, class V>
HWY_INLINE V direction_bit(D di, V direction) {
    // Highway 1.0.3 shifts a single lane by 64 bits of the count.
    if constexpr (hn::MaxLanes(D()) == 1) {
        return hn::Set(di, 1 << (kDirectionsShift + hn::GetLane(direction)));
    } else {
        return hn::Set(di, 1 << kDirectionsShift) << direction;
    }
}

/// The share in each of `ways`, from 0 to 1.
template <class D, class V>
HWY_INLINE auto shares_of(D d, V ways) {
    const auto share = hn::And(hn::ShiftRight<kShareShift>(ways), hn::Set(hn::RebindToSigned<D>(), 255));
    return hn::ConvertTo(d, share) * hn::Set(d, 1.0F / kWholeShare);
}

/// Row `y + 1` of `grid`, or the last. Kernels prefetch it: left to itself, the processor falls behind them.
template <class T>
HWY_INLINE const T* next_row(const Grid<T>& grid, int y) {
    return grid.row(std::min(y + 1, grid.height() - 1));
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
