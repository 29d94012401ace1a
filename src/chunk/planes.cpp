#include "chunk/planes.hpp"

#include "core/dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "chunk/planes.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// Lists the runs in which `test` holds for any column, and returns their count.
template <class T, class Test>
HWY_INLINE Index sift(const PlaneRuns& runs, const T* plane, std::int16_t* firsts, const Test& test) {
    const hn::CappedTag<T, kRunLength> d;
    Index count = 0;
    for (Index n = 0, end = runs.size(); n < end; ++n) {
        const Index first = runs[n];
        auto any = test(d, hn::Load(d, plane + first));
        for (std::size_t i = hn::Lanes(d); i < kRunLength; i += hn::Lanes(d))
            any = hn::Or(any, test(d, hn::Load(d, plane + first + i)));
        firsts[count] = static_cast<std::int16_t>(first);
        count += hn::AllFalse(d, any) ? 0 : 1;
    }
    return count;
}

Index runs_above(const PlaneRuns& runs, const float* plane, float least, std::int16_t* firsts) {
    return sift(runs, plane, firsts,
                [=](auto d, auto values) HWY_ATTR { return values > hn::Set(d, least); });
}

Index runs_with(const PlaneRuns& runs, const std::int32_t* plane, std::int32_t value, std::int16_t* firsts) {
    return sift(runs, plane, firsts,
                [=](auto d, auto values) HWY_ATTR { return values == hn::Set(d, value); });
}

float most_times(const float* values, std::size_t count, float sign) {
    const hn::CappedTag<float, kRunLength> d;
    auto most = hn::LoadU(d, values + count - hn::Lanes(d)) * hn::Set(d, sign);
    for (std::size_t i = 0; i + hn::Lanes(d) < count; i += hn::Lanes(d))
        most = hn::Max(most, hn::LoadU(d, values + i) * hn::Set(d, sign));
    return hn::GetLane(hn::MaxOfLanes(d, most));
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

PlaneRuns PlaneRuns::above(Simd simd, const float* plane, float least) const {
    PlaneRuns found;
    found.count_ = THALWEG_DISPATCH(simd, runs_above)(*this, plane, least, found.firsts_.data());
    return found;
}

PlaneRuns PlaneRuns::with(Simd simd, const std::int32_t* plane, std::int32_t value) const {
    PlaneRuns found;
    found.count_ = THALWEG_DISPATCH(simd, runs_with)(*this, plane, value, found.firsts_.data());
    return found;
}

float least_of(Simd simd, std::span<const float> values) {
    return -THALWEG_DISPATCH(simd, most_times)(values.data(), values.size(), -1);
}

float most_of(Simd simd, std::span<const float> values) {
    return THALWEG_DISPATCH(simd, most_times)(values.data(), values.size(), 1);
}

void lay_crossings(Simd simd, const float* xs, const float* ys, float* x, float* y) {
    wide_for(simd, 0, kKnotRows, [=](Index row) {
        loops::exactly<in_whole_runs(kKnotColumns)>(0,
                                                    [=, first = row * kKnotColumns, own = ys[row]](Index i) {
                                                        x[first + i] = xs[i];
                                                        y[first + i] = own;
                                                    });
    });
}

}  // namespace thalweg
#endif
