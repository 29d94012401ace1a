#include <array>

#include "coast/deposits.hpp"

namespace thalweg::coast {
namespace {

/// Waves carry off all that a smaller river brings.
constexpr double kLeastDeltaKm2 = 1.0;
constexpr int kArms = 3;
constexpr int kJoints = 7;

struct Layer {
    float thickness_m = 0;
    bool in_channel = false;

    bool operator<(const Layer& other) const {
        return std::pair(thickness_m, in_channel) < std::pair(other.thickness_m, other.in_channel);
    }
};

/// Land along a main channel and two distributaries. In shelter the three make lobes; waves wear them back
/// towards one cusp. Lengths are shares of the main channel's.
class Delta {
public:
    Delta(const Mouth& mouth, Vec2 seaward, double exposure) {
        for (int arm = 0; arm < kArms; ++arm) {
            const double phase = mouth.phase * (1 + 0.6 * arm);
            const double side = arm == 0 ? 0.0 : (arm == 1 ? 1.0 : -1.0);
            const double length = arm == 0 ? 0.84 : (0.75 + 0.15 * math::sin(phase)) * (1 - 0.15 * exposure);
            Vec2 place;
            for (int k = 0; k < kJoints; ++k) {
                const double along = static_cast<double>(k) / (kJoints - 1);
                arms_[arm][k] = {place, math::lerp(0.16 + 0.3 * exposure, 0.16, along)};
                const double turn = side * (0.5 + 0.55 * along) + 0.45 * math::sin(phase + 6 * along);
                const Vec2 way = Vec2::heading(turn);
                place = place + (seaward * way.x + seaward.right() * way.y) * (length / (kJoints - 1));
            }
        }
    }

    /// What a delta `length_m` long lays at `offset_m` from the mouth, on ground `above_m` over the sea.
    Layer layer(double length_m, Vec2 offset_m, float above_m, double cell_m) const {
        const Vec2 p = offset_m * (1 / length_m);
        if (deposit_surface_m(static_cast<float>(length_m - offset_m.length())) <= above_m) return {};
        double inland = -1e9;
        double from_channel = 1e9;
        for (int arm = 0; arm < kArms; ++arm) {
            double own = -1e9;
            for (int k = 1; k < kJoints; ++k) {
                const Joint& a = arms_[arm][k - 1];
                const Joint& b = arms_[arm][k];
                const double share = nearest_share(p, a.place, b.place);
                const double away = (p - a.place - (b.place - a.place) * share).length();
                own = std::max(own, math::lerp(a.half_width, b.half_width, share) - away);
                if (arm == 0) from_channel = std::min(from_channel, away);
            }
            // Rounds the bays between the lobes.
            const double blend = std::max(0.16 - std::abs(inland - own), 0.0);
            inland = std::max(inland, own) + blend * blend / 0.64;
        }
        const auto inland_m = static_cast<float>(inland * length_m);
        if (inland_m <= 0) return {deposit_thickness_m(inland_m, above_m)};
        // The river keeps a low way across, so that it is not dammed.
        const double bank = math::smoothstep(0.3 * cell_m, 20 + cell_m, from_channel * length_m);
        return {deposit_surface_m(inland_m) * static_cast<float>(0.08 + 0.92 * bank) - above_m, bank < 0.1};
    }

private:
    struct Joint {
        Vec2 place;
        double half_width = 0;
    };
    std::array<std::array<Joint, kJoints>, kArms> arms_;
};

/// Calls `visit(cell, layer)` where a delta lays anything.
template <class Visit>
void cover(const Terrain& terrain, const Mouth& mouth, const Delta& delta, double length_m, int stride,
           const Visit& visit) {
    const Frame& frame = terrain.frame;
    mouth.at.around(
        frame, {}, (1.1 * length_m + kFrontM) / frame.cell_m, 0, frame.height,
        [&](std::size_t i, Vec2 p) {
            const Layer layer = delta.layer(length_m, p * frame.cell_m, terrain.above_m(i), frame.cell_m);
            if (layer.thickness_m > 0) visit(i, layer);
        },
        stride);
}

/// The longest delta that `load_m3` can build; 0 for none.
double delta_length_m(const Terrain& terrain, const Mouth& mouth, const Delta& delta, double load_m3,
                      double most_m) {
    const double cell_m = terrain.frame.cell_m;
    Range<double> length_m{0, std::min(most_m, std::sqrt(load_m3))};
    for (int round = 0; round < 6; ++round) {
        const double middle_m = length_m.at(0.5);
        const int stride = std::max(1, static_cast<int>((middle_m + kFrontM) / 12 / cell_m));
        double room_m = 0;
        cover(terrain, mouth, delta, middle_m, stride,
              [&](std::size_t, Layer layer) { room_m += layer.thickness_m; });
        (room_m * math::square(stride * cell_m) < load_m3 ? length_m.lo : length_m.hi) = middle_m;
    }
    return length_m.lo;
}

/// The share of `deposit_reach_m` that each river's delta may use. Off a painted shore it leaves a strait
/// open, and all of them together cover little of the world.
std::vector<double> restraints(const Terrain& terrain, const Shore& shore, const std::vector<Mouth>& mouths) {
    constexpr double kUsualLengthM = 350;
    constexpr double kMostOfWorld = 0.003;
    constexpr double kMostOfWater = 0.6;
    std::vector<double> shares(mouths.size(), 1.0);
    if (terrain.painted == nullptr) return shares;
    const auto count =
        std::ranges::count_if(mouths, [](const Mouth& mouth) { return mouth.area_km2 >= kLeastDeltaKm2; });
    const double most_m = std::sqrt(kMostOfWorld * area_m2(terrain.frame) / static_cast<double>(count + 1));
    for (std::size_t k = 0; k < mouths.size(); ++k) {
        if (mouths[k].area_km2 < kLeastDeltaKm2) continue;
        // The widest water near the mouth, measured from its middle.
        double clear_m = 0;
        const auto look = [&](std::size_t i, Vec2 /*p*/) {
            const std::size_t packed = shore.band.find(i);
            if (packed != Band::kOutside) clear_m = std::max<double>(clear_m, -shore.inland_m[packed]);
        };
        const double radius = 0.7 * kUsualLengthM / terrain.frame.cell_m;
        mouths[k].at.around(terrain.frame, {}, radius, 0, terrain.frame.height, look,
                            1 + static_cast<int>(radius / 16));
        shares[k] = std::min(std::min(most_m, kMostOfWater * clear_m) / kUsualLengthM, 1.0);
    }
    return shares;
}

}  // namespace

Deltas build_deltas(const Context& ctx, const Terrain& terrain, const CoastParams& params, const Shore& shore,
                    Rivers& rivers) {
    const std::vector<Mouth>& mouths = rivers.mouths;
    const std::vector<Vec2> seaward = seaward_normals(ctx, shore.line, 200);
    const std::vector<double> shares = restraints(terrain, shore, mouths);
    Deltas deltas{0, std::vector<double>(mouths.size())};
    // Each is fitted to the ground as it is, and the highest then wins, so their order does not matter.
    std::vector<std::vector<std::pair<std::size_t, Layer>>> layers(mouths.size());
    parallel_for(ctx, static_cast<int>(mouths.size()), [&](int k) {
        const Mouth& mouth = mouths[k];
        double& spare_m3 = deltas.spare_m3[k] = mouth.area_km2 * params.river_m3_per_km2;
        if (mouth.area_km2 < kLeastDeltaKm2 || spare_m3 <= 0 || params.deposit_reach_m <= 0) return;
        const std::uint32_t point = shore.nearest[mouth.at.packed(shore.band)];
        const double exposure = shore.exposure[point];
        const Delta delta(mouth, seaward[point], exposure);
        const double length_m = delta_length_m(terrain, mouth, delta, spare_m3 * (0.98 - 0.2 * exposure),
                                               shares[k] * params.deposit_reach_m);
        if (length_m < terrain.frame.cell_m) return;
        cover(terrain, mouth, delta, length_m, 1, [&](std::size_t i, Layer layer) {
            if (rivers.channel[i] != 0 && terrain.land[i] != 0) return;
            layers[k].emplace_back(i, layer);
            spare_m3 -= layer.thickness_m * math::square(terrain.frame.cell_m);
        });
        spare_m3 = std::max(spare_m3, 0.0);
    });

    std::vector<std::pair<std::size_t, Layer>> all;
    for (const auto& each : layers) all.insert(all.end(), each.begin(), each.end());
    std::sort(all.begin(), all.end());
    for (std::size_t k = 0; k < all.size(); ++k) {
        const auto& [i, layer] = all[k];
        if (k + 1 < all.size() && all[k + 1].first == i) continue;
        deltas.laid += terrain.move_to(i, terrain.height_m[i] + layer.thickness_m);
        if (layer.in_channel) rivers.channel[i] = 1;
    }
    return deltas;
}

}  // namespace thalweg::coast
