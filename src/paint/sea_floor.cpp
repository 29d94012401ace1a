// The floor is a stack of steps, one for each painted depth. A step drops over a ramp that begins where the
// water is painted at least that deep, so every class reaches its own depth and none has an edge. All ramps
// then shrink together, until most of each large sea lies at its depth.
#include "paint/sea_floor.hpp"

#include <array>

#include "core/distance.hpp"
#include "core/filters.hpp"
#include "core/noise.hpp"
#include "core/parallel.hpp"
#include "core/resample.hpp"
#include "core/vec2.hpp"

namespace thalweg {
namespace {

constexpr double kMostCells = 3.1e6;
constexpr std::size_t kMostSteps = 12;
/// The shelf begins at this depth.
constexpr float kShoreDepthM = 3.5F;
/// Of a large sea, this share must come within `kTolerance` of its depth. Canyons then cost a little.
constexpr double kLeastAtDepth = 0.67;
constexpr float kTolerance = 0.1F;

Frame floor_frame(const Frame& frame) {
    const double fewest = std::ceil(std::sqrt(static_cast<double>(frame.size()) / kMostCells));
    const double enough =
        std::floor(std::min(20 / frame.cell_m, std::min(frame.width, frame.height) / 300.0));
    const double factor = std::max(fewest, enough);
    return factor <= 1 ? frame : frame.with_cell(factor * frame.cell_m);
}

/// The sample of `to` that is nearest to column, or row, `i` of `from`.
int nearest_sample(const Frame& from, int i, const Frame& to) {
    return static_cast<int>(std::lround(i * from.cell_m / to.cell_m));
}

template <class T>
Grid<T> pick_samples(const Context& ctx, const Frame& frame, const Grid<T>& values, const Frame& coarse) {
    std::vector<int> columns(coarse.width);
    for (int x = 0; x < coarse.width; ++x) columns[x] = frame.column(nearest_sample(coarse, x, frame));
    Grid<T> picked(coarse);
    parallel_rows(ctx, coarse.height, [&](int y) {
        const T* row = values.row(frame.row(nearest_sample(coarse, y, frame)));
        for (int x = 0; x < coarse.width; ++x) picked(x, y) = row[columns[x]];
    });
    return picked;
}

/// 1 where a coarse cell holds any land, so that the least islet has its own foot.
Mask any_land(const Context& ctx, const Frame& frame, const Legend& legend, const Grid<std::uint8_t>& classes,
              const Frame& coarse) {
    std::array<std::uint8_t, 256> is_land{};
    for (std::size_t i = 0; i < legend.classes.size(); ++i) is_land[i] = legend.classes[i].sea ? 0 : 1;
    std::vector<int> columns(frame.width);
    for (int x = 0; x < frame.width; ++x) columns[x] = coarse.column(nearest_sample(frame, x, coarse));
    std::vector<std::vector<int>> rows(coarse.height);
    for (int y = 0; y < frame.height; ++y) rows[coarse.row(nearest_sample(frame, y, coarse))].push_back(y);
    Mask land(coarse);
    parallel_rows(ctx, coarse.height, [&](int row) {
        std::uint8_t* out = land.row(row);
        for (const int y : rows[row]) {
            const std::uint8_t* in = classes.row(y);
            for (int x = 0; x < frame.width; ++x) {
                if (is_land[in[x]] != 0) out[columns[x]] = 1;
            }
        }
    });
    return land;
}

/// One painted depth, or the break.
struct Step {
    float depth_m = 0;
    std::size_t cells = 0;
    /// From the nearest water that is painted shallower; empty if there is none.
    Grid<float> from_shallows_m;
};

/// Shallowest first. Past `kMostSteps`, the closest depths share a step.
std::vector<Step> list_steps(const Legend& legend, const Grid<std::uint8_t>& classes) {
    std::array<std::size_t, 256> cells{};
    for (const std::uint8_t each : classes) ++cells[each];
    std::vector<Step> steps;
    for (std::size_t i = 0; i < legend.classes.size(); ++i) {
        if (!legend.classes[i].sea || cells[i] == 0) continue;
        steps.push_back({std::max(static_cast<float>(legend.classes[i].depth_m), 0.25F), cells[i]});
    }
    std::ranges::sort(steps, {}, &Step::depth_m);
    const auto ratio = [&](std::size_t i) { return steps[i].depth_m / steps[i - 1].depth_m; };
    while (steps.size() > 1) {
        std::size_t closest = 1;
        for (std::size_t i = 2; i < steps.size(); ++i) closest = ratio(i) < ratio(closest) ? i : closest;
        if (steps.size() <= kMostSteps && ratio(closest) > 1) break;
        steps[closest - 1].cells += steps[closest].cells;
        steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(closest));
    }
    return steps;
}

/// The lesser, with the crease between the two rounded over `width`.
float soft_min(float a, float b, float width) {
    return std::min(a, b) - math::square(std::max(width - std::abs(a - b), 0.0F)) / (4 * width);
}

/// From 0 to 1: steepest just under its edge, and easing into the floor as a continental rise does.
float slope_profile(float along) {
    const float left = std::clamp(1 - along, 0.0F, 1.0F);
    return 1 - left * left * left * (4 - 3 * left);
}

class Bathymetry {
public:
    Bathymetry(const Context& ctx, const Frame& frame, const Margin& margin, Seed seed)
        : ctx_(&ctx),
          frame_(frame),
          margin_(margin),
          seed_(seed),
          stretch_(std::max(frame.cell_m / 100, 1.0)) {}

    /// `steps` must not be empty.
    void lay_steps(const Legend& legend, const Grid<std::uint8_t>& classes, const Mask& land,
                   std::vector<Step> steps) {
        steps_ = std::move(steps);
        const auto break_m = static_cast<float>(margin_.break_m);
        const auto after = std::ranges::lower_bound(steps_, break_m, {}, &Step::depth_m);
        if (after != steps_.end() && after->depth_m > break_m && break_m > kShoreDepthM)
            steps_.insert(after, {break_m});

        std::array<float, 256> depths_m{};
        for (std::size_t i = 0; i < legend.classes.size(); ++i) {
            if (!legend.classes[i].sea) continue;
            depths_m[i] = steps_.front().depth_m;
            for (const Step& step : steps_) {
                if (step.cells > 0 && step.depth_m <= static_cast<float>(legend.classes[i].depth_m))
                    depths_m[i] = step.depth_m;
            }
        }
        painted_m_ = make_grid(*ctx_, frame_, [&](int x, int y) { return depths_m[classes(x, y)]; });

        const Grid<float> wander = noise("wander", 6000, 4, 0.47);
        from_land_m_ = wandering_distance_m(land, wander);
        if (from_land_m_.empty()) from_land_m_ = Grid<float>(frame_, 1e9F);
        for (Step& step : steps_) {
            const auto shallower = [&](std::size_t i) {
                return painted_m_[i] > 0 && painted_m_[i] < step.depth_m;
            };
            step.from_shallows_m = wandering_distance_m(make_mask(*ctx_, frame_, shallower), wander);
        }
    }

    /// How wide the margin would like to be: less in a narrow sea, and its shelf less off high ground.
    void measure_widths(const Mask& land, const Grid<float>& height_m, double sea_level_m) {
        constexpr double kAroundM = 1200;
        constexpr double kHinterlandM = 1400;
        const double around_m = kAroundM * stretch_;
        Grid<float> sea =
            make_grid(*ctx_, frame_, [&](int x, int y) { return land(x, y) != 0 ? 0.0F : 1.0F; });
        squeeze_ = gaussian_blur(*ctx_, frame_, from_land_m_, around_m);
        sea = gaussian_blur(*ctx_, frame_, sea, around_m);
        const Grid<float> luck = noise("shelves", 13000, 4, 0.55);
        const int hinterland = static_cast<int>(std::min(kHinterlandM * stretch_ / frame_.cell_m, 1e6));
        shelf_m_ =
            gaussian_blur(*ctx_, frame_, sliding_max(*ctx_, frame_, height_m, hinterland), 0.6 * around_m);
        parallel_cells(*ctx_, frame_, [&](std::size_t i) {
            const double mean_offshore_m = squeeze_[i] / (sea[i] + 1e-3);
            const double squeeze =
                math::lerp(0.1, 1.0, math::smoothstep(0.0, 1.1 * around_m, mean_offshore_m));
            const double low = std::clamp(1 - (shelf_m_[i] - sea_level_m) / margin_.steep_coast_m, 0.0, 1.0);
            squeeze_[i] = static_cast<float>(squeeze);
            // An islet has shed too little to build a shelf.
            const double bulk = (0.12 + 0.88 * math::smoothstep(0.0, 0.3, 1.0 - sea[i])) *
                                (0.05 + 1.7 * math::smoothstep(-1.0F, 1.7F, luck[i]));
            shelf_m_[i] =
                static_cast<float>(1e3 * stretch_ * squeeze * bulk * margin_.shelf_km.at(low * low));
        });
    }

    /// Swells, fields of abyssal hills and a few seamounts. They only rise, so a painted depth is a bound.
    void raise_relief() {
        const Grid<float> swell = noise("swell", 9000, 3, 0.5);
        const Grid<float> mounts = noise("seamounts", 3600, 4, 0.42);
        relief_ = noise("hills", 1100, 3, 0.5);
        parallel_cells(*ctx_, frame_, [&](std::size_t i) {
            const float province = math::smoothstep(-1.5F, 2.0F, swell[i]);
            const float hills = math::smoothstep(-2.5F, 3.0F, relief_[i]);
            const float mount = math::square(std::max(mounts[i] + 0.4F * swell[i] - 1.6F, 0.0F));
            relief_[i] = 0.004F + 0.03F * province + (0.02F + 0.04F * province) * hills +
                         0.5F * mount / (2 + mount) * (0.75F + 0.5F * hills);
        });
    }

    /// The widest margins that leave enough of each large sea at its depth.
    void fit_scale() {
        if (deep_enough(1)) return;
        Range<double> scale{0, 1};
        for (int round = 0; round < 7; ++round) {
            const double middle = scale.at(0.5);
            (deep_enough(static_cast<float>(middle)) ? scale.lo : scale.hi) = middle;
        }
        scale_ = static_cast<float>(std::max(scale.lo, 0.004));
    }

    SeaFloor finish() const {
        Grid<float> depth_m(frame_);
        parallel_cells(*ctx_, frame_, [&](std::size_t i) { depth_m[i] = depth_at_m(i, scale_, 0); });
        const Grid<float> canyons = gaussian_blur(*ctx_, frame_, cut_canyons(depth_m), 0.7 * frame_.cell_m);
        parallel_cells(*ctx_, frame_, [&](std::size_t i) {
            depth_m[i] =
                (canyons[i] != 0 ? depth_at_m(i, scale_, canyons[i]) : depth_m[i]) * (1 - relief_[i]);
        });
        return {frame_, std::move(depth_m), std::clamp(700.0 * scale_, 15.0, 220.0)};
    }

private:
    /// Octaves that the cells are too coarse for are left out.
    Grid<float> noise(std::string_view purpose, double wavelength_m, int octaves, double gain) const {
        wavelength_m = std::max(wavelength_m * stretch_, 5 * frame_.cell_m);
        while (octaves > 1 && std::ldexp(wavelength_m, 1 - octaves) < 4 * frame_.cell_m) --octaves;
        return Noise(seed_[purpose], {wavelength_m, octaves, gain, frame_.period_m()}).grid(*ctx_, frame_);
    }

    /// Without the creases of a true distance, and stretched and shrunk from place to place so that its
    /// contours do not echo the outline. Empty if nothing is marked.
    Grid<float> wandering_distance_m(const Mask& marked, const Grid<float>& wander) const {
        if (largest(*ctx_, marked) == 0) return {};
        const auto wide_m = static_cast<float>(150 * stretch_);
        Grid<float> distance_m =
            gaussian_blur(*ctx_, frame_, distance_transform(*ctx_, frame_, marked).distance_m, frame_.cell_m);
        const Grid<float> rounded_m = gaussian_blur(*ctx_, frame_, distance_m, wide_m);
        parallel_cells(*ctx_, frame_, [&](std::size_t i) {
            const float far = distance_m[i] / (distance_m[i] + 0.6F * wide_m);
            distance_m[i] = math::lerp(distance_m[i], rounded_m[i], far) *
                            math::square(std::max(1 + 0.13F * wander[i], 0.6F));
        });
        return distance_m;
    }

    /// `canyon` moves the slopes shoreward, by a share of their width.
    float depth_at_m(std::size_t i, float scale, float canyon) const {
        const auto stretch = static_cast<float>(stretch_);
        const auto break_m = static_cast<float>(margin_.break_m);
        // The shelf gives way sooner than the slope.
        const float shelf_m = scale * shelf_m_[i] * (0.25F + 0.35F * scale);
        const float inner_m = 600 * stretch * shelf_m / (600 * stretch + shelf_m);
        const float slope_m = static_cast<float>(1e3 * margin_.slope_km) * stretch * squeeze_[i];
        // A sea too narrow for walls of a natural steepness stays shallow, while the scale allows that.
        const float gentle = std::min(2.5F * scale, 1.0F);
        float above_m = std::min(kShoreDepthM, steps_.front().depth_m);
        float depth_m = above_m;
        for (const Step& step : steps_) {
            const bool on_shelf = step.depth_m <= break_m;
            const float width_m = on_shelf
                                      ? math::hypot(std::min(4 * scale, 1.0F) * 3 * step.depth_m, inner_m)
                                      : math::hypot(gentle * 1.5F * step.depth_m, 0.85F * scale * slope_m);
            float out_m = from_land_m_[i] - (on_shelf ? 0 : shelf_m);
            if (!step.from_shallows_m.empty())
                out_m = soft_min(out_m, step.from_shallows_m[i], 0.3F * width_m);
            float along = out_m / width_m;
            if (on_shelf) {
                along *= 1 + canyon;
            } else {
                along += canyon * math::smoothstep(0.0F, 0.3F, along);
            }
            depth_m += (step.depth_m - above_m) * slope_profile(along);
            above_m = step.depth_m;
        }
        return depth_m;
    }

    bool deep_enough(float scale) const {
        // A prime, so that the samples do not line up in columns.
        const std::size_t stride = frame_.size() > 400000 ? 37 : 1;
        std::vector<double> cells(steps_.size());
        std::vector<double> at_depth(steps_.size());
        for (std::size_t i = 0; i < frame_.size(); i += stride) {
            if (painted_m_[i] == 0) continue;
            const auto k =
                std::ranges::lower_bound(steps_, painted_m_[i], {}, &Step::depth_m) - steps_.begin();
            ++cells[k];
            const float depth_m = depth_at_m(i, scale, 0) * (1 - relief_[i]);
            if (std::abs(depth_m / painted_m_[i] - 1) <= kTolerance) ++at_depth[k];
        }
        // A shelf is often a ribbon along the shore, which would have to be a cliff to reach its depth.
        const double most = std::ranges::max(cells);
        for (std::size_t k = 0; k < steps_.size(); ++k) {
            const bool deep = steps_[k].depth_m > margin_.break_m || k + 1 == steps_.size();
            if (cells[k] >= (deep ? 0.15 : 1.0) * most && at_depth[k] < kLeastAtDepth * cells[k])
                return false;
        }
        return true;
    }

    /// Noise that is drawn out along the lines of steepest descent (Cabral & Leedom 1993), with a canyon
    /// wherever it crosses zero, and the scars and lobes of slides. It is 0 on level floor.
    Grid<float> cut_canyons(const Grid<float>& depth_m) const {
        constexpr int kEachWay = 4;
        const double wavelength_m = std::max(280 + 520.0 * scale_, 9 * frame_.cell_m / stretch_);
        const Grid<float> grain = noise("canyons", wavelength_m, 2, 0.75);
        const Grid<float> slides = noise("slides", 2.6 * wavelength_m, 3, 0.5);
        const Grid<float> dissected = noise("dissected", 7 * wavelength_m, 2, 0.5);
        const Grid<float> smooth_m = gaussian_blur(*ctx_, frame_, depth_m, 0.22 * wavelength_m * stretch_);
        const auto change = [&](int dx, int dy) {
            return map_windows(*ctx_, frame_, smooth_m,
                               [=](Window<float> at) { return at(dx, dy) - at(-dx, -dy); });
        };
        const Grid<float> east = change(1, 0);
        const Grid<float> south = change(0, 1);
        const auto level = static_cast<float>(0.04 * frame_.cell_m / stretch_);
        const auto stride = static_cast<float>(0.14 * wavelength_m * stretch_ / frame_.cell_m);
        return make_grid(*ctx_, frame_, [&](int x, int y) {
            const float steep =
                math::smoothstep(0.2F * level, 5 * level, math::hypot(east(x, y), south(x, y)));
            if (steep == 0) return 0.0F;
            float sum = grain(x, y);
            for (const float way : {-stride, stride}) {
                auto column = static_cast<float>(x);
                auto row = static_cast<float>(y);
                float dx = east(x, y);
                float dy = south(x, y);
                for (int k = 1; k <= kEachWay; ++k) {
                    const float length = way / (math::hypot(dx, dy) + 3 * level);
                    column += dx * length;
                    row += dy * length;
                    sum += sample_linear(frame_, grain, column, row) *
                           (1 - static_cast<float>(k) / (kEachWay + 2));
                    if (k != kEachWay / 2) continue;
                    dx = sample_linear(frame_, east, column, row);
                    dy = sample_linear(frame_, south, column, row);
                }
            }
            const float depth = 0.03F + 0.11F * math::smoothstep(-1.2F, 1.2F, dissected(x, y));
            return steep * (depth * (0.7F - math::hypot(0.3F * sum, 0.25F)) + 0.06F * slides(x, y));
        });
    }

    const Context* ctx_;
    Frame frame_;
    Margin margin_;
    Seed seed_;
    /// Every length grows by this on cells too coarse to show it.
    double stretch_;
    float scale_ = 1;
    std::vector<Step> steps_;
    /// The depth of each cell's step; 0 on land.
    Grid<float> painted_m_;
    Grid<float> from_land_m_;
    Grid<float> squeeze_;
    Grid<float> shelf_m_;
    /// A share of the depth.
    Grid<float> relief_;
};

}  // namespace

double shelf_break_m(const Legend& legend) {
    constexpr double kUsualM = 130;
    constexpr double kDeepestShelfM = 250;
    double deepest_m = 0;
    for (const LegendClass& each : legend.classes)
        deepest_m = std::max(deepest_m, each.sea ? each.depth_m : 0);
    double shelf_m = 0;
    for (const LegendClass& each : legend.classes) {
        if (each.sea && each.depth_m <= std::min(kDeepestShelfM, 0.5 * deepest_m))
            shelf_m = std::max(shelf_m, each.depth_m);
    }
    return shelf_m > 0 ? shelf_m : std::min(kUsualM, 0.25 * deepest_m);
}

SeaFloor paint_sea_floor(const Context& ctx, const Frame& frame, const Legend& legend,
                         const Grid<std::uint8_t>& classes, const Grid<float>& height_m, double sea_level_m,
                         const Margin& margin, Seed seed) {
    const Frame coarse = floor_frame(frame);
    const Grid<std::uint8_t> coarse_classes = pick_samples(ctx, frame, classes, coarse);
    std::vector<Step> steps = list_steps(legend, coarse_classes);
    if (steps.empty()) return {coarse, Grid<float>(coarse, kShoreDepthM), frame.cell_m};

    const Mask land = any_land(ctx, frame, legend, classes, coarse);
    Bathymetry bathymetry(ctx, coarse, margin, seed);
    bathymetry.lay_steps(legend, coarse_classes, land, std::move(steps));
    bathymetry.measure_widths(land, pick_samples(ctx, frame, height_m, coarse), sea_level_m);
    bathymetry.raise_relief();
    bathymetry.fit_scale();
    return bathymetry.finish();
}

}  // namespace thalweg
