// Runs a 3 x 3 stencil along a row of a domain, for Highway kernels.
//
// Included once for each target, so the guard toggles.
#if defined(THALWEG_EROSION_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THALWEG_EROSION_STENCIL_INL
#undef THALWEG_EROSION_STENCIL_INL
#else
#define THALWEG_EROSION_STENCIL_INL
#endif

#include "core/vector_math-inl.hpp"
#include "erosion/domain.hpp"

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
    if constexpr (sizeof(T) == 1 && hn::MaxLanes(decltype(d)()) > 8) {
        for (; x + 8 <= inner_end; x += 8) body(hn::CappedTag<T, 8>(), Place{row + x, x, -1, 1, width, 0});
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

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
