#include "view/ground_surround.hpp"

#include "chunk/lattice.hpp"

namespace thalweg::view {
namespace {

struct RimSample {
    Vec2 place;
    float height_m;
    float relief_m;
};

/// About 64 to a side.
std::vector<RimSample> read_rim(const Footing& footing) {
    const Frame& base = footing.settings().base;
    const auto sea_m = static_cast<float>(footing.settings().sea_level_m);
    int lod = 1;
    while ((64 << lod) < std::max(base.extent_x_m(), base.extent_y_m())) ++lod;
    const double cell_m = 1 << lod;
    const int across = static_cast<int>(base.extent_x_m() / cell_m) + 2;
    const int down = static_cast<int>(base.extent_y_m() / cell_m) + 2;
    std::vector<SampleWindow> sides{{0, 0, across, 1}, {0, down - 1, across, 1}};
    if (!base.wraps) sides.insert(sides.end(), {{0, 0, 1, down}, {across - 1, 0, 1, down}});

    std::vector<RimSample> rim;
    for (const SampleWindow& side : sides) {
        std::vector<float> heights_m(side.size());
        footing.read_heights(side, lod, heights_m.data(), side.width);
        const int count = static_cast<int>(heights_m.size());
        for (int k = 0; k < count; ++k) {
            const auto [low, high] = std::ranges::minmax(std::span(heights_m).subspan(
                std::max(k - 5, 0), std::min(k + 6, count) - std::max(k - 5, 0)));
            const int row = side.y + k / side.width;
            const Vec2 place{(side.x + k % side.width) * cell_m, row * cell_m};
            rim.push_back({{std::min(place.x, base.extent_x_m()), std::min(place.y, base.extent_y_m())},
                           heights_m[k],
                           heights_m[k] > sea_m ? 0.3F * (high - greater(low, sea_m)) : 0});
        }
    }
    return rim;
}

}  // namespace

GroundSurround::GroundSurround(const Footing& footing)
    : world_(footing.settings().base),
      hills_(Seed(footing.settings().seed)["surround"], {3600, 7, 0.47, world_.period_m()}) {
    const std::vector<RimSample> rim = read_rim(footing);
    for (const RimSample& sample : rim) {
        far_.height_m += sample.height_m / static_cast<float>(rim.size());
        far_.relief_m += sample.relief_m / static_cast<float>(rim.size());
    }
    // Shepard's (1968) inverse distance weighting: the further from the rim, the more of it is averaged.
    const double step_m = 3 * world_.extent_y_m() / (kSide - 1);
    for (int j = 0; j < kSide; ++j) {
        for (int i = 0; i < kSide; ++i) {
            const Vec2 place{(3.0 * i / (kSide - 1) - 1) * world_.extent_x_m(),
                             j * step_m - world_.extent_y_m()};
            double total = 0;
            Vec2 sum;
            for (const RimSample& sample : rim) {
                Vec2 apart = place - sample.place;
                if (world_.wraps) apart.x = std::remainder(apart.x, world_.period_m());
                const double weight = 1 / math::square(apart.dot(apart) + 0.25 * step_m * step_m);
                total += weight;
                sum = sum + Vec2{sample.height_m, sample.relief_m} * weight;
            }
            lattice_.push_back({static_cast<float>(sum.x / total), static_cast<float>(sum.y / total)});
        }
    }
}

GroundSurround::Land GroundSurround::land_at(Vec2 place) const {
    double east = place.x / world_.extent_x_m();
    if (world_.wraps) east -= std::floor(east);
    const double south = place.y / world_.extent_y_m();
    const auto line = [](double share) { return std::clamp((share + 1) / 3, 0.0, 1 - 1e-9) * (kSide - 1); };
    const auto x = static_cast<int>(line(east));
    const auto y = static_cast<int>(line(south));
    const auto mix = [](const Land& a, const Land& b, double share) {
        const auto t = static_cast<float>(share);
        return Land{math::lerp(a.height_m, b.height_m, t), math::lerp(a.relief_m, b.relief_m, t)};
    };
    const auto row = [&](int j) {
        return mix(lattice_[j * kSide + x], lattice_[j * kSide + x + 1], line(east) - x);
    };
    const double out = std::max(std::abs(east - 0.5), std::abs(south - 0.5));
    return mix(mix(row(y), row(y + 1), line(south) - y), far_, math::smoothstep(0.8, 1.5, out));
}

void GroundSurround::extend(GroundSheet& sheet) const {
    constexpr int kMargin = GroundSheet::kMargin;
    constexpr double kJoinM = 500;
    const auto outside_m = [&](Vec2 place) {
        const double east_m = world_.wraps ? 0 : std::max({-place.x, place.x - world_.extent_x_m(), 0.0});
        return math::hypot(east_m, std::max({-place.y, place.y - world_.extent_y_m(), 0.0}));
    };
    const int end = kGroundTileSide + kMargin;
    if (outside_m(sheet.place(-kMargin, -kMargin)) == 0 && outside_m(sheet.place(end, end)) == 0) return;

    const Frame frame{GroundSheet::kSide,         GroundSheet::kSide,        sheet.cell_m(), false,
                      sheet.place(-kMargin, 0).x, sheet.place(0, -kMargin).y};
    std::array<float, GroundSheet::kSide> hills{};
    for (int j = -kMargin; j < end; ++j) {
        if (far_.relief_m > 0) hills_.row(best_simd_level(), frame, 0, j + kMargin, hills);
        for (int i = -kMargin; i < end; ++i) {
            const double out_m = outside_m(sheet.place(i, j));
            if (out_m == 0) continue;
            const Land land = land_at(sheet.place(i, j));
            // Folded at 0, a noise has valleys that join up.
            const float hill_m = 1.6F * land.relief_m * (std::abs(hills[i + kMargin]) - 0.8F);
            const auto share = static_cast<float>(1 - math::square(1 - std::min(out_m / kJoinM, 1.0)));
            float& height_m = sheet.at(i, j).height_m;
            height_m = math::lerp(height_m, land.height_m + hill_m, share);
        }
    }
}

}  // namespace thalweg::view
