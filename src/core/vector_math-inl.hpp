// Single-precision exp, log and pow for Highway kernels, with the same bits at every width. Relative error
// is a few parts in 1e7 for each unit of the result's binary exponent.
//
// Included once for each target, so the guard toggles.
#if defined(THALWEG_CORE_VECTOR_MATH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THALWEG_CORE_VECTOR_MATH_INL
#undef THALWEG_CORE_VECTOR_MATH_INL
#else
#define THALWEG_CORE_VECTOR_MATH_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// 2^x, with x held within [-120, 120].
template <class D, class V = hn::Vec<D>>
HWY_INLINE V exp2(D d, V x) {
    const hn::RebindToSigned<D> di;
    x = hn::Min(hn::Max(x, hn::Set(d, -120.0F)), hn::Set(d, 120.0F));
    const V whole = hn::Floor(x + hn::Set(d, 0.5F));
    const V r = (x - whole) * hn::Set(d, 0.693147181F);
    V sum = hn::Set(d, 1.0F / 720);
    for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F})
        sum = sum * r + hn::Set(d, term);
    return sum * hn::BitCast(d, hn::ShiftLeft<23>(hn::ConvertTo(di, whole) + hn::Set(di, 127)));
}

/// For normal x > 0; about -127 at 0.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V log2(D d, V x) {
    const hn::RebindToSigned<D> di;
    const auto root_half = hn::Set(di, 0x3f3504f3);
    const auto shifted = hn::BitCast(di, x) - root_half;
    const V mantissa = hn::BitCast(d, hn::And(shifted, hn::Set(di, 0x007fffff)) + root_half);
    const V s = (mantissa - hn::Set(d, 1.0F)) / (mantissa + hn::Set(d, 1.0F));
    V sum = hn::Set(d, 1.0F / 7);
    for (const float term : {0.2F, 1.0F / 3, 1.0F}) sum = sum * (s * s) + hn::Set(d, term);
    return hn::ConvertTo(d, hn::ShiftRight<23>(shifted)) + s * sum * hn::Set(d, 2.88539008F);
}

/// For x >= 0.
template <class D, class V = hn::Vec<D>>
HWY_INLINE V pow(D d, V x, float exponent) {
    return exp2(d, log2(d, x) * hn::Set(d, exponent));
}

/// Calls `body(d, i)` over [first, end): with whole vectors while they fit, then one lane at a time.
template <class T, class Body>
HWY_INLINE void for_lanes(std::size_t first, std::size_t end, const Body& body) {
    const hn::ScalableTag<T> d;
    std::size_t i = first;
    for (; i + hn::Lanes(d) <= end; i += hn::Lanes(d)) body(d, i);
    for (; i < end; ++i) body(hn::CappedTag<T, 1>(), i);
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
