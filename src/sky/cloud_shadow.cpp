// A row of the grid meets each level of the march in a line along x, the tiles' own axis. So the tiles are
// blended once for the whole line, and each sample then needs only a lookup between two neighbours.
#include "sky/cloud_shadow.hpp"

#include "core/dispatch.hpp"
#include "sky/limits.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sky/cloud_shadow.cpp"
#include <hwy/foreach_target.h>

#include "core/vector_math-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace thalweg::HWY_NAMESPACE {

using sky::CloudTiles;
using sky::ShadowGrid;

constexpr int kCloudLevels = 14;
/// An optical depth that counts as letting nothing through.
constexpr float kOpaqueDepth = 12;

/// A place among a tile's texels: the first of two, and the share of the second.
struct TexelPlace {
    int first;
    float share;

    TexelPlace(double metres, double tile_m, int side) {
        const double at = metres * (side / tile_m) - 0.5;
        first = static_cast<int>(static_cast<std::int64_t>(std::floor(at)) & (side - 1));
        share = static_cast<float>(at - std::floor(at));
    }
};

/// Four rows of a tile with their weights, blended from column `first` on. `count` is a multiple of 16.
struct FourRows {
    std::array<const std::uint8_t*, 4> rows;
    std::array<float, 4> weights;

    HWY_INLINE void blend(int first, int count, float* HWY_RESTRICT out) const {
        const hn::ScalableTag<float> d;
        const hn::RebindToSigned<decltype(d)> di;
        const hn::Rebind<std::uint8_t, decltype(d)> d8;
        for (int i = 0; i < count; i += static_cast<int>(hn::Lanes(d))) {
            auto sum = hn::Zero(d);
            for (int k = 0; k < 4; ++k) {
                const auto texels = hn::ConvertTo(d, hn::PromoteTo(di, hn::LoadU(d8, rows[k] + first + i)));
                sum = sum + texels * hn::Set(d, weights[k] * (1.0F / 255));
            }
            hn::StoreU(sum, d, out + i);
        }
    }
};

/// `cloud_density` with no detail, summed along the light for each sample of one row.
void march_row(const sky::ShadowView& view, int row, float* HWY_RESTRICT out) {
    constexpr int kMap = CloudTiles::kMapSide;
    constexpr int kBase = CloudTiles::kBaseSide;
    constexpr auto kMapStep = static_cast<float>(ShadowGrid::kCellM * kMap / CloudTiles::kMapM);
    constexpr auto kBaseStep = static_cast<float>(ShadowGrid::kCellM * kBase / CloudTiles::kBaseM);
    // The map's line is blended in whole blocks, none of which crosses the seam.
    constexpr int kBlock = 16;
    constexpr int kBlocks = static_cast<int>(ShadowGrid::kSide * kMapStep) / kBlock + 3;

    const CloudTiles& tiles = sky::cloud_tiles();
    const sky::CloudShape& shape = view.field.shape;
    const hn::ScalableTag<float> d;
    const hn::RebindToSigned<decltype(d)> di;
    const auto all = [&](float value) HWY_ATTR { return hn::Set(d, value); };
    const auto saturate = [&](auto x) HWY_ATTR { return hn::Min(hn::Max(x, hn::Zero(d)), all(1)); };
    const auto look_up = [&](const float* line, auto at, int mask) HWY_ATTR {
        const auto whole = hn::ConvertTo(di, at);
        const auto first = hn::And(whole, hn::Set(di, mask));
        const auto low = hn::GatherIndex(d, line, first);
        return low + (hn::GatherIndex(d, line + 1, first) - low) * (at - hn::ConvertTo(d, whole));
    };

    std::array<float, std::size_t{kBlocks} * kBlock> map_line;
    std::array<float, kBase + 1> base_line;
    std::fill_n(out, ShadowGrid::kSide, 0.0F);
    for (int level = 0; level < kCloudLevels; ++level) {
        // Levels crowd towards the base, where the small clouds are.
        const auto edge = [](int i) {
            return (0.25F + 0.75F * static_cast<float>(i) / kCloudLevels) * static_cast<float>(i) /
                   kCloudLevels;
        };
        const float h = (edge(level) + edge(level + 1)) / 2;
        const float profile = shape.lift - shape.taper * h + shape.anvil * math::smoothstep(0.62F, 0.85F, h);
        if (profile + shape.cells + shape.towers <= 0) continue;
        const float cap = 1 - math::smoothstep(0.8F, 1.0F, h);
        const auto step_depth = static_cast<float>(shape.extinction * shape.thickness_m *
                                                   (edge(level + 1) - edge(level)) / view.light.z);
        const double above_base_m = h * shape.thickness_m;
        const Point3 start =
            view.origin + view.light * ((shape.base_m + above_base_m - view.origin.z) / view.light.z);
        const Vec2 at = start.flat() + Vec2{0, row * ShadowGrid::kCellM} - view.field.drift_m;

        const TexelPlace map_x(at.x, CloudTiles::kMapM, kMap);
        const TexelPlace map_y(at.y, CloudTiles::kMapM, kMap);
        const std::size_t north = std::size_t{kMap} * map_y.first;
        const std::size_t south = std::size_t{kMap} * ((map_y.first + 1) % kMap);
        const FourRows map{
            {&tiles.cells[north], &tiles.cells[south], &tiles.towers[north], &tiles.towers[south]},
            {shape.cells * (1 - map_y.share), shape.cells * map_y.share, shape.towers * (1 - map_y.share),
             shape.towers * map_y.share}};
        for (int block = 0; block < kBlocks; ++block)
            map.blend((map_x.first / kBlock + block) * kBlock % kMap, kBlock,
                      &map_line[std::size_t{kBlock} * block]);
        const float map_start = static_cast<float>(map_x.first % kBlock) + map_x.share;

        const TexelPlace x(at.x, CloudTiles::kBaseM, kBase);
        const TexelPlace y(at.y, CloudTiles::kBaseM, kBase);
        const TexelPlace z(above_base_m - view.field.boil_m, CloudTiles::kBaseM, kBase);
        const auto base_row = [&](int dy, int dz) {
            return &tiles.base[std::size_t{kBase} *
                               (kBase * ((z.first + dz) % kBase) + (y.first + dy) % kBase)];
        };
        const FourRows billows{{base_row(0, 0), base_row(1, 0), base_row(0, 1), base_row(1, 1)},
                               {(1 - y.share) * (1 - z.share), y.share * (1 - z.share),
                                (1 - y.share) * z.share, y.share * z.share}};
        billows.blend(0, kBase, base_line.data());
        base_line[kBase] = base_line[0];
        const float base_start = static_cast<float>(x.first) + x.share;

        // Skipping a vector changes no lane's result, so every width gives the same bits.
        bool opaque = true;
        for (std::size_t i = 0; i < ShadowGrid::kSide; i += hn::Lanes(d)) {
            const auto depth = hn::LoadU(d, out + i);
            if (hn::AllTrue(d, depth >= all(kOpaqueDepth))) continue;
            opaque = false;
            const auto column = hn::Iota(d, 0.0F) + all(static_cast<float>(i));
            const auto cells = look_up(map_line.data(), all(map_start) + column * all(kMapStep), kMap - 1);
            const auto envelope = saturate(all(profile) + cells) * all(cap);
            const auto inside = envelope > hn::Zero(d);
            if (hn::AllFalse(d, inside)) continue;
            const auto hollow =
                all(1) - look_up(base_line.data(), all(base_start) + column * all(kBaseStep), kBase - 1);
            const auto eroded =
                envelope - all(shape.billow) * hollow + all(shape.detail * (0.5F - shape.detail_zero));
            const auto body = hn::Sqrt(saturate(eroded / hn::Max(envelope, all(1e-9F))));
            const auto fade = saturate((all(h) - all(shape.ragged) * hollow) * all(1 / shape.base_fade));
            const auto density = body * fade * fade * (all(3) - fade - fade);
            hn::StoreU(depth + hn::IfThenElseZero(inside, density * all(step_depth)), d, out + i);
        }
        if (opaque) break;
    }
    for (std::size_t i = 0; i < ShadowGrid::kSide; i += hn::Lanes(d)) {
        const auto depth = hn::LoadU(d, out + i);
        hn::StoreU(hn::IfThenElseZero(depth < all(kOpaqueDepth), exp2(d, depth * all(-1.44269504F))), d,
                   out + i);
    }
}

}  // namespace thalweg::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace thalweg::sky {
namespace {

constexpr int kSide = ShadowGrid::kSide;
/// The sine of 6°. A lower light would throw shadows from far beyond the clouds that one sees.
constexpr double kLowestLight = 0.1045;

/// Makes rows `first` up to `end`. The first of all begins the grid.
void make_rows(Simd simd, ShadowGrid& grid, int first, int end) {
    grid.transmittance.resize(std::size_t{kSide} * kSide);
    if (first == 0) grid.mean = 0;
    for (int y = first; y < end; ++y) {
        float* row = &grid.transmittance[std::size_t{kSide} * y];
        THALWEG_DISPATCH(simd, march_row)(grid.view, y, row);
        std::array<float, 8> sums{};
        for (int x = 0; x < kSide; x += 8) {
            for (int lane = 0; lane < 8; ++lane) sums[lane] += row[x + lane];
        }
        for (const float sum : sums) grid.mean += sum / (kSide * kSide);
    }
}

}  // namespace

ShadowView ShadowView::about(Point3 focus, const CloudField& field, Point3 light) {
    if (light.z < kLowestLight) {
        const Vec2 bearing = light.flat().length() > 1e-9 ? light.flat().unit() : Vec2{1, 0};
        const Vec2 level = bearing * std::sqrt(1 - kLowestLight * kLowestLight);
        light = {level.x, level.y, kLowestLight};
    }
    // Where the ray from a sample enters the cloud is what must stay on a lattice.
    const Vec2 shift = field.drift_m - light.flat() * ((field.shape.base_m - focus.z) / light.z);
    const auto first = [](double centre_m, double shift_m) {
        constexpr double kCellM = ShadowGrid::kCellM;
        return shift_m + kCellM * (std::floor((centre_m - shift_m) / kCellM) - (kSide - 2) / 2.0);
    };
    return {field, {first(focus.x, shift.x), first(focus.y, shift.y), focus.z}, light};
}

void ShadowView::keep(Keeper& keeper) {
    for (float CloudShape::*number : kCloudShapeNumbers) {
        keeper(field.shape.*number);
        keeper.require(std::abs(field.shape.*number) <= kFarthestM);
    }
    keeper(field.drift_m, field.boil_m, origin, light);
    keeper.require(within_reach(origin * 0.5) &&
                   within_reach({field.drift_m.x, field.drift_m.y, field.boil_m}) &&
                   light.z >= kLowestLight && light.length() < 1.01 && field.shape.base_fade > 0 &&
                   field.shape.thickness_m > 0);
}

Point3 ShadowGrid::origin(Vec2 drift_m) const {
    const auto shortest = [](double metres) {
        return metres - kCloudPeriodM * std::floor(metres / kCloudPeriodM + 0.5);
    };
    const Vec2 since = drift_m - view.field.drift_m;
    return view.origin + Point3{shortest(since.x), shortest(since.y), 0};
}

std::optional<double> ShadowGrid::at(Point3 point, Vec2 drift_m) const {
    const Point3 away = point - origin(drift_m);
    const Vec2 at = (away.flat() - view.light.flat() * (away.z / view.light.z)) * (1 / kCellM);
    const bool inside = at.x >= 0 && at.x < kSide - 1 && at.y >= 0 && at.y < kSide - 1;
    if (!inside) return std::nullopt;
    const auto x = static_cast<int>(at.x);
    const auto y = static_cast<int>(at.y);
    const float* north = &transmittance[std::size_t{kSide} * y + x];
    const double below = math::lerp(math::lerp<double>(north[0], north[1], at.x - x),
                                    math::lerp<double>(north[kSide], north[kSide + 1], at.x - x), at.y - y);
    // A peak or an aircraft rises out of the shadow.
    const CloudShape& shape = view.field.shape;
    return math::lerp(below, 1.0, std::clamp((point.z - shape.base_m) / shape.thickness_m, 0.0, 1.0));
}

ShadowGrid make_shadow_grid(Simd simd, const ShadowView& view) {
    ShadowGrid grid{view, {}, 0};
    make_rows(simd, grid, 0, kSide);
    return grid;
}

CloudShadow::CloudShadow(Simd simd) : simd_(simd) {
    // So that no update has to.
    cloud_tiles();
    shown_.transmittance.resize(std::size_t{kSide} * kSide);
    next_.transmittance.resize(std::size_t{kSide} * kSide);
}

void CloudShadow::update(double real_s, const ShadowView& view) {
    rows_owed_ += real_s * kRefreshHz * kSide;
    if (rows_owed_ >= kSide) {
        refresh(view);
        return;
    }
    while (rows_owed_ >= 1) {
        const int rows = std::min(static_cast<int>(rows_owed_), kSide - rows_done_);
        if (rows_done_ == 0) next_.view = view;
        make_rows(simd_, next_, rows_done_, rows_done_ + rows);
        rows_owed_ -= rows;
        rows_done_ = (rows_done_ + rows) % kSide;
        if (rows_done_ > 0) continue;
        std::swap(shown_, next_);
        ++refreshes_;
    }
}

void CloudShadow::refresh(const ShadowView& view) {
    shown_.view = view;
    make_rows(simd_, shown_, 0, kSide);
    rows_done_ = 0;
    rows_owed_ = 0;
    ++refreshes_;
}

void CloudShadow::keep(Keeper& keeper) {
    keeper(shown_.view, next_.view, rows_done_, rows_owed_, refreshes_);
    keeper.require(rows_done_ >= 0 && rows_done_ < kSide && rows_owed_ >= 0 && rows_owed_ < 1 &&
                   refreshes_ >= 0 && refreshes_ < std::int64_t{1} << 60U);
    if (!keeper.restoring()) return;
    if (refreshes_ > 0) make_rows(simd_, shown_, 0, kSide);
    make_rows(simd_, next_, 0, rows_done_);
}

}  // namespace thalweg::sky
#endif
