#include "detail/spawn_pad.hpp"

#include <algorithm>
#include <limits>
#include <vector>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "water/water_index.hpp"

namespace thalweg {
namespace {

/// The reach of the blend, in radii.
constexpr double kReach = 1.7;
/// Sites are tried this many to the world's longer side, at the most.
constexpr int kSitesAcross = 256;
/// A site is surveyed at about this many samples to its reach.
constexpr int kSurveySteps = 12;
constexpr double kLeastFreeboardM = 2.0;
/// Going from the centre to the edge of the world is worth this much less slope.
constexpr double kSlopePerHalfWorld = 0.12;

struct Site {
    double cost = std::numeric_limits<double>::infinity();
    SpawnPad pad;
};

/// 1 where a pad must not be: the sea, its shore, and within `margin_m` of a river or lake.
Mask wet_ground(const Context& ctx, const DetailSource& whole, double margin_m) {
    const Frame& frame = whole.frame;
    Mask wet = make_mask(ctx, frame, [&](std::size_t i) {
        return (*whole.land)[i] == 0 || (*whole.height_m)[i] < whole.sea_level_m + kLeastFreeboardM;
    });
    if (whole.waters == nullptr) return wet;
    const WaterIndex waters(*whole.waters, frame, WaterIndex::Beds::left_out);
    parallel_bands(ctx, frame.height, [&](int first, int end) {
        const Grid<float> distance_m =
            waters.distance_m(0, first, frame.width, end - first, static_cast<float>(2 * margin_m));
        std::uint8_t* band = wet.row(first);
        for (std::size_t i = 0; i < distance_m.size(); ++i) band[i] |= distance_m[i] < margin_m ? 1 : 0;
    });
    return wet;
}

/// The pad at sample (x, y), and how much earth it moves. Its cost is infinite if it meets water.
Site survey(const DetailSource& whole, const Mask& wet, int x, int y, double radius_m, int step) {
    const Frame& frame = whole.frame;
    const double reach_m = kReach * radius_m;
    const int reach = static_cast<int>(reach_m / frame.cell_m) / step * step;
    if (std::min({x, y, frame.width - 1 - x, frame.height - 1 - y}) * frame.cell_m < reach_m) return {};

    double count = 0;
    double sum = 0;
    double squares = 0;
    double wet_blend = 0;
    for (int dy = -reach; dy <= reach; dy += step) {
        for (int dx = -reach; dx <= reach; dx += step) {
            const double from_centre_m = math::hypot<double>(dx, dy) * frame.cell_m;
            if (from_centre_m > reach_m) continue;
            if (wet(x + dx, y + dy) != 0) {
                if (from_centre_m <= radius_m + step * frame.cell_m) return {};
                wet_blend += 1;
            }
            const double h = (*whole.height_m)(x + dx, y + dy);
            count += 1;
            sum += h;
            squares += h * h;
        }
    }
    const double mean_m = sum / count;
    // A plane's heights deviate over a disc by half its slope times the radius.
    const double slope = 2 * std::sqrt(std::max(squares / count - mean_m * mean_m, 0.0)) / reach_m;
    constexpr double kSteepestSite = 0.3;
    if (slope > kSteepestSite) return {};
    const double off_centre = math::hypot(2.0 * x / frame.width - 1, 2.0 * y / frame.height - 1);
    const double level_m = std::round(std::max(mean_m, whole.sea_level_m + kLeastFreeboardM) * 4) / 4;
    return {slope + kSlopePerHalfWorld * off_centre + 2 * wet_blend / count,
            {frame.x_m(x), frame.y_m(y), level_m, radius_m}};
}

}  // namespace

std::optional<SpawnPad> find_spawn_pad(const Context& ctx, const DetailSource& whole, double radius_m) {
    const Frame& frame = whole.frame;
    if (frame.wraps || radius_m <= 0) return std::nullopt;
    const int step = std::max(1, static_cast<int>(kReach * radius_m / frame.cell_m / kSurveySteps));
    const Mask wet = wet_ground(ctx, whole, step * frame.cell_m);

    const int spacing = 1 + std::max(frame.width, frame.height) / kSitesAcross;
    const auto keep_better = [](Site& best, const Site& site) {
        if (site.cost < best.cost) best = site;
    };
    const auto best_of_rows = [&](int first, int end) {
        Site best;
        for (int y = first * spacing; y < end * spacing; y += spacing) {
            for (int x = 0; x < frame.width; x += spacing) {
                if (wet(x, y) == 0) keep_better(best, survey(whole, wet, x, y, radius_m, step));
            }
        }
        return best;
    };
    const Site best =
        parallel_reduce(ctx, band_count(frame.height, spacing), Site{}, best_of_rows, keep_better);
    if (best.pad.radius_m <= 0) return std::nullopt;
    return best.pad;
}

double pad_reach_m(const SpawnPad& pad) {
    return kReach * pad.radius_m;
}

float pad_weight(const SpawnPad& pad, double x_m, double y_m) {
    return static_cast<float>(
        math::smoothstep(pad_reach_m(pad), pad.radius_m, math::hypot(x_m - pad.x_m, y_m - pad.y_m)));
}

}  // namespace thalweg
