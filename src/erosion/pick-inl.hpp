// Moves some of a vector's lanes to its front.
//
// Included once for each target, so the guard toggles.
#if defined(THALWEG_EROSION_PICK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef THALWEG_EROSION_PICK_INL
#undef THALWEG_EROSION_PICK_INL
#else
#define THALWEG_EROSION_PICK_INL
#endif

#include <array>
#include <cstdint>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// For each 8-bit mask, the positions of its set bits.
inline constexpr auto kSetBits = [] {
    std::array<std::array<std::uint8_t, 8>, 256> table{};
    for (int mask = 0; mask < 256; ++mask) {
        int count = 0;
        for (std::uint8_t bit = 0; bit < 8; ++bit) {
            if ((mask >> bit & 1) != 0) table[mask][count++] = bit;
        }
    }
    return table;
}();

/// The 32-bit lanes of `values` that are `chosen`, and after them any others. This is Highway's `Compress`,
/// which in 1.0.3 copies its table at every call where the processor has no instruction for it.
template <class D, class V>
HWY_INLINE V pick([[maybe_unused]] D d, [[maybe_unused]] hn::Mask<D> chosen, V values) {
    if constexpr (hn::MaxLanes(D()) == 1) {
        return values;
    } else if constexpr (hn::MaxLanes(D()) > 8) {
        return hn::Compress(values, chosen);
    } else {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(d, chosen, bits.data());
        const auto positions = hn::LoadU(hn::Rebind<std::uint8_t, D>(), kSetBits[bits[0]].data());
        return hn::TableLookupLanes(values, hn::IndicesFromVec(d, hn::PromoteTo(d, positions)));
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
