// The clouds' transmittance towards the sun or moon, on a grid round the focus.
#pragma once

#include <optional>

#include "core/simd.hpp"
#include "sky/cloud_density.hpp"

namespace thalweg {
class Keeper;
}

namespace thalweg::sky {

/// What a grid is made from.
struct ShadowView {
    CloudField field;
    /// Where sample (0, 0) lay when the grid was begun. The grid is level.
    Point3 origin;
    /// A unit vector towards the light, held at least 6° above the horizon.
    Point3 light{0, 0, 1};

    /// Centred on `focus`, with samples that keep their places in the cloud, so that edges do not crawl.
    static ShadowView about(Point3 focus, const CloudField& field, Point3 light);
    void keep(Keeper& keeper);
};

struct ShadowGrid {
    static constexpr int kSide = 256;
    static constexpr double kCellM = 31.25;

    ShadowView view;
    /// Row by row, north first.
    std::vector<float> transmittance;
    double mean = 1;

    /// Where sample (0, 0) lies now that the clouds have drifted on: the grid moves with them, so shadows
    /// glide between refreshes.
    Point3 origin(Vec2 drift_m) const;
    /// Projects `point` along the light. Nothing outside the grid.
    std::optional<double> at(Point3 point, Vec2 drift_m) const;
};

ShadowGrid make_shadow_grid(Simd simd, const ShadowView& view);

/// Shows one grid while it makes the next, a few rows in each update.
class CloudShadow {
public:
    static constexpr double kRefreshHz = 4;

    explicit CloudShadow(Simd simd);

    /// `view` is that of this moment. It counts when the next grid begins.
    void update(double real_s, const ShadowView& view);
    /// Makes a whole grid at once.
    void refresh(const ShadowView& view);

    /// Null before the first refresh.
    const ShadowGrid* grid() const { return refreshes_ > 0 ? &shown_ : nullptr; }
    /// It changes whenever the grid does.
    std::int64_t refreshes() const { return refreshes_; }

    /// Saves the views alone, and makes the grids again from them.
    void keep(Keeper& keeper);

private:
    Simd simd_;
    ShadowGrid shown_;
    ShadowGrid next_;
    std::int32_t rows_done_ = 0;
    double rows_owed_ = 0;
    std::int64_t refreshes_ = 0;
};

}  // namespace thalweg::sky
