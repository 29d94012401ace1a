#include "water/relax.hpp"

#include "core/dispatch.hpp"
#include "core/math.hpp"
#include "core/parallel.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "water/relax.cpp"
#include <hwy/foreach_target.h>

#include "erosion/stencil-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

/// One pass over row `y`. The sea takes the share `swept` of what lies in it.
void relax_row(const Domain& domain, const Grid<float>& rock_m, const Grid<float>& top_m, float swept, int y,
               float* out) {
    const Frame& frame = domain.frame();
    const float* top = top_m.row(y);
    const float* rock = rock_m.row(y);
    const std::uint8_t* inside = domain.inside().row(y);
    const std::ptrdiff_t north = top_m.row(frame.row(y - 1)) - top;
    const std::ptrdiff_t south = top_m.row(frame.row(y + 1)) - top;
    const auto relax = [=](auto d, int x, int west, int east) HWY_ATTR {
        const auto own = hn::LoadU(d, top + x);
        const auto felt = [&](std::ptrdiff_t at) HWY_ATTR {
            const auto level = hn::LoadU(d, top + at);
            return hn::IfThenElse(hn::Or(level > hn::LoadU(d, rock + at), level < own), level, own);
        };
        const auto mean =
            hn::Set(d, 0.2F) * (own + (felt(west) + felt(east)) + (felt(x + north) + felt(x + south)));
        const auto one = hn::Set(d, 1.0F);
        const auto kept = one - hn::Set(d, swept) * (one - hn::ConvertTo(d, load_bytes(d, inside + x)));
        const auto bare = hn::LoadU(d, rock + x);
        hn::StoreU(bare + hn::Max(mean - bare, hn::Zero(d)) * kept, d, out + x);
    };
    const hn::ScalableTag<float> d;
    const auto lanes = static_cast<int>(hn::Lanes(d));
    const int width = frame.width;
    int x = 1;
    const std::ptrdiff_t coming = next_row(top_m, y + 1) - top;
    for (; x + lanes < width; x += lanes) {
        hwy::Prefetch(top + coming + x);
        hwy::Prefetch(rock + coming + x);
        hwy::Prefetch(inside + south + x);
        hwy::Prefetch(out + south + x);
        relax(d, x, x - 1, x + 1);
    }
    for (; x <= width; ++x) {
        const int column = x < width ? x : 0;
        relax(hn::CappedTag<float, 1>(), column, frame.column(column - 1), frame.column(column + 1));
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

void relax_sediment(const Context& ctx, const Domain& domain, const Grid<float>& rock_m, double reach_m,
                    Grid<float>& top_m) {
    const Frame& frame = domain.frame();
    const int passes = static_cast<int>(std::ceil(2.5 * math::square(reach_m / frame.cell_m)));
    const auto swept = static_cast<float>(std::min(1.0, math::square(frame.cell_m / 120)));
    Grid<float> next_m(frame);
    for (int pass = 0; pass < passes; ++pass) {
        parallel_rows(ctx, frame.height, [&](int y) {
            THALWEG_DISPATCH(ctx.simd, relax_row)(domain, rock_m, top_m, swept, y, next_m.row(y));
        });
        std::swap(top_m, next_m);
    }
}

}  // namespace thalweg
#endif
