#include "erosion/routing.hpp"

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "erosion/routing.cpp"
#include <hwy/foreach_target.h>

#include "erosion/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// An integer that orders as `steepness` does where that is positive, with `direction` in its low three
/// bits. One maximum then picks the steepest way and breaks ties; a result under 8 means that none descends.
template <class D, class V>
HWY_INLINE auto ranked(D /*d*/, V steepness, int direction) {
    const hn::RebindToSigned<D> di;
    return hn::Or(hn::And(hn::BitCast(di, steepness), hn::Set(di, ~7)), hn::Set(di, direction));
}

template <class D>
HWY_INLINE auto steepest_neighbour(D d, const float* height, Place at) {
    const auto h = hn::LoadU(d, height + at.index);
    const auto axis = [&](std::ptrdiff_t to, int direction)
                          HWY_ATTR { return ranked(d, h - hn::LoadU(d, height + to), direction); };
    const auto diagonal = [&](std::ptrdiff_t to, int direction) HWY_ATTR {
        return ranked(d, (h - hn::LoadU(d, height + to)) * hn::Set(d, 0.707106781F), direction);
    };
    return hn::Max(hn::Max(hn::Max(axis(at.neighbour<0>(), 0), axis(at.neighbour<2>(), 2)),
                           hn::Max(axis(at.neighbour<4>(), 4), axis(at.neighbour<6>(), 6))),
                   hn::Max(hn::Max(diagonal(at.neighbour<1>(), 1), diagonal(at.neighbour<3>(), 3)),
                           hn::Max(diagonal(at.neighbour<5>(), 5), diagonal(at.neighbour<7>(), 7))));
}

template <class D, class V>
HWY_INLINE auto drains(D di, V rank, const std::uint8_t* inside) {
    return hn::And(rank > hn::Set(di, 7), load_bytes(di, inside) > hn::Zero(di));
}

/// A `Route`'s bits for a receiver in `direction`, whose four bits of the way start at `Shift`.
template <int Shift, class D, class V>
HWY_INLINE V receiver_bits(D di, V direction, Place at) {
    const V taken = direction_bit(di, direction);
    if (at.seam != 0) {
        const int across = at.seam == kLinkFirstColumn ? 0b00111000 : 0b10000011;
        const auto stays = (taken & hn::Set(di, across << kDirectionsShift)) == hn::Zero(di);
        direction = direction | hn::IfThenZeroElse(stays, hn::Set(di, kAcrossSeam));
    }
    return taken | hn::ShiftLeft<Shift>(direction);
}

template <class D, class V>
HWY_INLINE V route_of(D di, V first, V second, V share, Place at) {
    return receiver_bits<0>(di, first, at) | receiver_bits<kSecondShift>(di, second, at) |
           hn::ShiftLeft<kShareShift>(share) | hn::Set(di, kDrains);
}

void link_kernel(const Domain& domain, const Grid<float>& height_m, int y, std::uint8_t* links) {
    const float* height = height_m.data();
    const float* coming = next_row(height_m, y + 1);
    const std::uint8_t* inside = domain.inside().data();
    for_span<float>(domain, y, [=](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        hwy::Prefetch(coming + at.x);
        const auto best = steepest_neighbour(d, height, at);
        const auto link = (best & hn::Set(di, 7)) | hn::Set(di, at.seam);
        store_bytes(hn::IfThenElse(drains(di, best, inside + at.index), link, hn::Set(di, kOutlet)), d,
                    links + at.index);
    });
}

void route_one(const Domain& domain, const Grid<float>& height_m, int y, Route* row) {
    const float* height = height_m.data();
    const float* coming = next_row(height_m, y + 1);
    const std::uint8_t* inside = domain.inside().data();
    for_span<float>(domain, y, [=](auto d, Place at) HWY_ATTR {
        const hn::RebindToSigned<decltype(d)> di;
        hwy::Prefetch(coming + at.x);
        hwy::Prefetch(inside + at.index + at.south);
        const auto best = steepest_neighbour(d, height, at);
        const auto direction = best & hn::Set(di, 7);
        const auto share = hn::IfThenElseZero(hn::TestBit(best, hn::Set(di, 1)), hn::Set(di, kWholeShare));
        const auto route = route_of(di, direction, direction, share, at);
        store_as(hn::IfThenElseZero(drains(di, best, inside + at.index), route), di, row + at.x);
    });
}

void route_two(const Domain& domain, const Grid<float>& height_m, int y, Route* row) {
    const float* height = height_m.data();
    const float* coming = next_row(height_m, y + 1);
    const std::uint8_t* inside = domain.inside().data();
    for_span<float>(domain, y, [=](auto d, Place at) HWY_ATTR {
        hwy::Prefetch(coming + at.x);
        hwy::Prefetch(inside + at.index + at.south);
        const hn::RebindToSigned<decltype(d)> di;
        const auto zero = hn::Zero(d);
        const auto h = hn::LoadU(d, height + at.index);
        const auto drop = [&](std::ptrdiff_t to) HWY_ATTR { return h - hn::LoadU(d, height + to); };
        auto best = hn::Zero(di);
        auto best_along = zero;
        auto best_before = zero;
        auto best_after = zero;

        // Of the two facets beside an axis, the one with the lower diagonal is the steeper.
        const auto try_axis = [&](int axis, auto before, auto along, auto after) HWY_ATTR {
            const auto diagonal = hn::Max(hn::Max(before, after), zero);
            const auto across = hn::Max(diagonal - along, zero);
            const auto squared = hn::IfThenElse(across < along, along * along + across * across,
                                                diagonal * diagonal * hn::Set(d, 0.5F));
            const auto rank = ranked(d, squared, axis);
            const auto steeper = hn::RebindMask(d, rank > best);
            best = hn::Max(best, rank);
            best_along = hn::IfThenElse(steeper, along, best_along);
            best_before = hn::IfThenElse(steeper, before, best_before);
            best_after = hn::IfThenElse(steeper, after, best_after);
        };
        const auto south_east = drop(at.neighbour<1>());
        const auto south_west = drop(at.neighbour<3>());
        const auto north_west = drop(at.neighbour<5>());
        const auto north_east = drop(at.neighbour<7>());
        try_axis(0, north_east, drop(at.neighbour<0>()), south_east);
        try_axis(2, south_east, drop(at.neighbour<2>()), south_west);
        try_axis(4, south_west, drop(at.neighbour<4>()), north_west);
        try_axis(6, north_west, drop(at.neighbour<6>()), north_east);

        const auto across = hn::Max(hn::Max(best_before, best_after) - best_along, zero);
        const auto tangent = across / hn::Max(hn::Max(best_along, across), hn::Set(d, 1e-30F));
        const auto part = hn::ConvertTo(di, tangent * hn::Set(d, kWholeShare) + hn::Set(d, 0.5F));
        const auto axis = hn::And(best, hn::Set(di, 7));
        const auto turn =
            hn::IfThenElse(hn::RebindMask(di, best_after > best_before), hn::Set(di, 1), hn::Set(di, 7));
        const auto diagonal = hn::And(axis + turn, hn::Set(di, 7));
        const auto route = route_of(di, hn::IfThenElse(part == hn::Set(di, kWholeShare), diagonal, axis),
                                    hn::IfThenElse(part == hn::Zero(di), axis, diagonal), part, at);
        store_as(hn::IfThenElseZero(drains(di, best, inside + at.index), route), di, row + at.x);
    });
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

void link_row(Simd simd, const Domain& domain, const Grid<float>& height_m, int y,
              Grid<std::uint8_t>& links) {
    THALWEG_DISPATCH(simd, link_kernel)(domain, height_m, y, links.data());
}

void route_row(Simd simd, const Domain& domain, const Grid<float>& height_m, int y, int receivers,
               Route* row) {
    const auto route = receivers == 2 ? THALWEG_DISPATCH(simd, route_two) : THALWEG_DISPATCH(simd, route_one);
    route(domain, height_m, y, row);
}

}  // namespace thalweg
#endif
