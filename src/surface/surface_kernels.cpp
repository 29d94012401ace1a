#include "surface/surface_kernels.hpp"

#include "core/dispatch.hpp"
#include "core/math.hpp"
#include "detail/detailer.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "surface/surface_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

template <class D, class V>
HWY_INLINE V held(D d, V value, float lo, float hi) {
    return hn::Min(hn::Max(value, hn::Set(d, lo)), hn::Set(d, hi));
}

/// A share from 0 to 1 as the nearest of 0 to 255.
template <class D, class V>
HWY_INLINE auto byte_level(D d, V share) {
    return hn::ConvertTo(hn::RebindToSigned<D>(), share * hn::Set(d, 255.0F) + hn::Set(d, 0.5F));
}

template <class D, class Levels>
HWY_INLINE void store_bytes(D /*d*/, Levels levels, std::uint8_t* out) {
    const hn::Rebind<std::uint8_t, D> bytes;
    hn::StoreU(hn::DemoteTo(bytes, levels), bytes, out);
}

/// Within 0.1 degree. The tangent of half the angle is at most 1, where a short polynomial serves.
template <class D, class V>
HWY_INLINE V slope_degrees(D d, V slope) {
    const V one = hn::Set(d, 1.0F);
    const V t = slope / (one + hn::Sqrt(one + slope * slope));
    return t * (hn::Set(d, 114.059F) + t * t * (hn::Set(d, -33.081F) + t * t * hn::Set(d, 9.091F)));
}

void measure_kernel(const DetailMaps& maps, std::size_t first, float sea_level_m, SurfaceRun& run,
                    std::uint8_t* const* planes) {
    const auto per_doubling = static_cast<float>(math::log(2.0) / math::log(kFlowFullM2 / kFlowLeastM2));
    for_lanes<float>(0, run.count, [&](auto d, std::size_t i) HWY_ATTR {
        const auto load = [&](const std::vector<float>& map)
                              HWY_ATTR { return hn::LoadU(d, &map[first + i]); };
        const auto keep = [&](Channel channel, auto value)
                              HWY_ATTR { hn::StoreU(value, d, run[channel] + i); };
        const auto half = hn::Set(d, 0.5F);
        const auto areas = hn::Max(load(maps.flow_m2) * hn::Set(d, 1 / kFlowLeastM2), hn::Set(d, 1.0F));
        const auto flow = held(d, log2(d, areas) * hn::Set(d, per_doubling), 0, 1);
        const auto wear = held(d, load(maps.wear_m) * hn::Set(d, 1 / kWearFullM), 0, 1);
        const auto deposit = held(d, load(maps.deposit_m) * hn::Set(d, 1 / kDepositFullM), 0, 1);
        const auto curvature =
            held(d, load(maps.curvature_per_m) * hn::Set(d, 1 / kCurvatureFullPerM), -1, 1);
        store_bytes(d, byte_level(d, flow), planes[0] + i);
        store_bytes(d, byte_level(d, wear), planes[1] + i);
        store_bytes(d, byte_level(d, deposit), planes[2] + i);
        store_bytes(d, byte_level(d, curvature * half + half), planes[3] + i);

        keep(Channel::height, load(maps.height_m) - hn::Set(d, sea_level_m));
        keep(Channel::slope, slope_degrees(d, load(maps.slope)));
        keep(Channel::curvature, curvature);
        keep(Channel::flow, flow);
        keep(Channel::wear, wear);
        keep(Channel::deposit, deposit);
        keep(Channel::water_distance, load(maps.water_distance_m));
        keep(Channel::sea_distance, load(maps.sea_distance_m));
        keep(Channel::bare_rock, load(maps.bare_rock));
        keep(Channel::moisture, maps.moisture.empty() ? hn::Set(d, kUsualMoisture) : load(maps.moisture));
    });
}

Range<float> range_kernel(const float* values, std::size_t count) {
    const hn::ScalableTag<float> d;
    auto least = hn::Set(d, values[0]);
    auto most = least;
    std::size_t i = 0;
    for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) {
        least = hn::Min(least, hn::LoadU(d, values + i));
        most = hn::Max(most, hn::LoadU(d, values + i));
    }
    Range<float> range{hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, most))};
    for (; i < count; ++i) range = {std::min(range.lo, values[i]), std::max(range.hi, values[i])};
    return range;
}

void confine(std::span<const SoftEdge> edges, SurfaceRun& run, float* cover) {
    for (const SoftEdge& edge : edges) {
        for_lanes<float>(
            0, run.count,
            [cover, noise = run.noise.data(), edge, values = run[edge.channel]](auto d, std::size_t i)
                HWY_ATTR {
                    const auto along = hn::LoadU(d, values + i) * hn::Set(d, edge.scale) +
                                       hn::LoadU(d, noise + i) * hn::Set(d, edge.noise_gain) +
                                       hn::Set(d, edge.offset);
                    const auto t = held(d, along, 0, 1);
                    hn::StoreU(hn::LoadU(d, cover + i) * (t * t * (hn::Set(d, 3.0F) - t - t)), d, cover + i);
                });
    }
}

/// From the top down, each layer takes its share of what is still bare. It is the bare share that is rounded,
/// so the differences sum to 255 whatever the rounding.
void stack_kernel(std::span<const LayerCover> covers, SurfaceRun& run, std::uint8_t* const* planes) {
    const std::size_t count = run.count;
    float* noise = run.noise.data();
    std::array<float, SurfaceRun::kMost> bare{};
    std::array<float, SurfaceRun::kMost> cover{};
    bare.fill(1.0F);
    for_lanes<float>(0, count, [&, patches = run[Channel::patch]](auto d, std::size_t i) HWY_ATTR {
        // Close to the normal distribution's integral, which spreads the noise evenly from 0 to 1.
        const auto half = hn::Set(d, 0.5F);
        const auto patch = hn::LoadU(d, patches + i);
        hn::StoreU(half + half * patch / hn::Sqrt(hn::Set(d, 1.1F) + patch * patch), d, patches + i);
        hn::StoreU(held(d, hn::LoadU(d, noise + i), -kMostEdgeNoise, kMostEdgeNoise), d, noise + i);
    });
    for (std::size_t layer = covers.size() - 1; layer > 0; --layer) {
        std::uint8_t* plane = planes[layer];
        const LayerCover& own = covers[layer];
        if (own.weight == 0) {
            std::fill_n(plane, count, 0);
            continue;
        }
        cover.fill(own.weight);
        const std::span<const SoftEdge> edges(own.edges);
        confine(edges.first(own.lifted_edges), run, cover.data());
        for (std::size_t i = 0; own.also != nullptr && i < count; ++i)
            cover[i] = std::max(cover[i], own.weight * own.also[i]);
        confine(edges.subspan(own.lifted_edges), run, cover.data());
        for (std::size_t i = 0; own.only != nullptr && i < count; ++i) cover[i] *= own.only[i];
        for_lanes<float>(0, count, [&bare, &cover, plane](auto d, std::size_t i) HWY_ATTR {
            const auto before = hn::LoadU(d, &bare[i]);
            const auto after = before * hn::Max(hn::Set(d, 1.0F) - hn::LoadU(d, &cover[i]), hn::Zero(d));
            hn::StoreU(after, d, &bare[i]);
            store_bytes(d, byte_level(d, before) - byte_level(d, after), plane + i);
        });
    }
    for_lanes<float>(0, count, [&bare, plane = planes[0]](auto d, std::size_t i) HWY_ATTR {
        store_bytes(d, byte_level(d, hn::LoadU(d, &bare[i])), plane + i);
    });
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg {

void measure_run(Simd simd, const DetailMaps& maps, std::size_t first, float sea_level_m, SurfaceRun& run,
                 std::uint8_t* const* planes) {
    THALWEG_DISPATCH(simd, measure_kernel)(maps, first, sea_level_m, run, planes);
}

Range<float> range_of(Simd simd, const float* values, std::size_t count) {
    return THALWEG_DISPATCH(simd, range_kernel)(values, count);
}

void stack_run(Simd simd, std::span<const LayerCover> covers, SurfaceRun& run, std::uint8_t* const* planes) {
    if (!covers.empty()) THALWEG_DISPATCH(simd, stack_kernel)(covers, run, planes);
}

}  // namespace thalweg
#endif
