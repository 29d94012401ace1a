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

template <class D, class Rank, class Direction>
HWY_INLINE void store_link(D d, Rank best, Direction direction, const std::uint8_t* inside, Place at,
                           std::uint8_t* links) {
    const hn::RebindToSigned<D> di;
    const auto drains = hn::And(best > hn::Set(di, 7), load_bytes(d, inside + at.index) > hn::Zero(di));
    store_bytes(hn::IfThenElse(drains, hn::Or(direction, hn::Set(di, at.seam)), hn::Set(di, kOutlet)), d,
                links + at.index);
}

void route_one(const Domain& domain, const float* height, int y, Links& links) {
    const std::uint8_t* inside = domain.inside().data();
    std::uint8_t* first = links.first.data();
    for_span<float>(domain, y, [=](auto d, Place at) HWY_ATTR {
        const auto h = hn::LoadU(d, height + at.index);
        const auto axis = [&](std::ptrdiff_t to, int direction)
                              HWY_ATTR { return ranked(d, h - hn::LoadU(d, height + to), direction); };
        const auto diagonal = [&](std::ptrdiff_t to, int direction) HWY_ATTR {
            return ranked(d, (h - hn::LoadU(d, height + to)) * hn::Set(d, 0.707106781F), direction);
        };
        const auto best =
            hn::Max(hn::Max(hn::Max(axis(at.neighbour<0>(), 0), axis(at.neighbour<2>(), 2)),
                            hn::Max(axis(at.neighbour<4>(), 4), axis(at.neighbour<6>(), 6))),
                    hn::Max(hn::Max(diagonal(at.neighbour<1>(), 1), diagonal(at.neighbour<3>(), 3)),
                            hn::Max(diagonal(at.neighbour<5>(), 5), diagonal(at.neighbour<7>(), 7))));
        const hn::RebindToSigned<decltype(d)> di;
        store_link(d, best, hn::And(best, hn::Set(di, 7)), inside, at, first);
    });
}

void route_two(const Domain& domain, const float* height, int y, Links& links) {
    const std::uint8_t* inside = domain.inside().data();
    std::uint8_t* first = links.first.data();
    std::uint8_t* second = links.second.data();
    std::uint8_t* share = links.share.data();
    for_span<float>(domain, y, [=](auto d, Place at) HWY_ATTR {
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
        store_link(d, best, hn::IfThenElse(part == hn::Set(di, kWholeShare), diagonal, axis), inside, at,
                   first);
        store_link(d, best, hn::IfThenElse(part == hn::Zero(di), axis, diagonal), inside, at, second);
        store_bytes(part, d, share + at.index);
    });
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

Links::Links(const Frame& frame, int receivers) : first(frame, kOutlet) {
    if (receivers == 2) {
        second = Grid<std::uint8_t>(frame, kOutlet);
        share = Grid<std::uint8_t>(frame);
    }
}

void route_row(Simd simd, const Domain& domain, const Grid<float>& height_m, int y, Links& links) {
    const auto route = links.two() ? THALWEG_DISPATCH(simd, route_two) : THALWEG_DISPATCH(simd, route_one);
    route(domain, height_m.data(), y, links);
}

}  // namespace thalweg
#endif
