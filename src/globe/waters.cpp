#include "globe/waters.hpp"

#include "erosion/fluvial_params.hpp"
#include "globe/skeleton.hpp"

namespace thalweg {
namespace {

constexpr int kBand = 8192;

/// The regions of closed hollows below `level_m` that are smaller than the Aral Sea was.
std::vector<int> find_ponds(const Globe& globe, float level_m) {
    constexpr double kSmallestSeaShare = 1.3e-4;
    constexpr float kOpenSeaM = 1500;
    enum : std::uint8_t { unseen, searched, open };
    const SphereMesh& mesh = globe.mesh;
    const auto most = static_cast<std::size_t>(std::max(1.0, kSmallestSeaShare * mesh.size()));
    Buffer<std::uint8_t> state(mesh.size());
    std::vector<int> ponds;
    for (int start = 0; start < mesh.size(); ++start) {
        // Every pond has a western shore.
        if (globe.elevation_m[start] > level_m || state[start] != unseen ||
            globe.elevation_m[std::max(start - 1, 0)] <= level_m)
            continue;
        const std::size_t first = ponds.size();
        ponds.push_back(start);
        state[start] = searched;
        bool closed = true;
        for (std::size_t next = first; closed && next < ponds.size(); ++next) {
            closed = ponds.size() - first <= most && globe.elevation_m[ponds[next]] > level_m - kOpenSeaM;
            for (const int other : mesh.neighbours(ponds[next])) {
                closed = closed && state[other] != open;
                if (globe.elevation_m[other] > level_m || state[other] != unseen) continue;
                state[other] = searched;
                ponds.push_back(other);
            }
        }
        if (closed) continue;
        for (std::size_t i = first; i < ponds.size(); ++i) state[ponds[i]] = open;
        ponds.resize(first);
    }
    return ponds;
}

/// A queue of regions by height, to the nearest metre, in constant time.
class HeightQueue {
public:
    explicit HeightQueue(int regions) : next_(regions), heads_(kLevels, -1) {}

    void push(int region, float height_m) {
        const int level = std::min(static_cast<int>(height_m), kLevels - 1);
        next_[region] = std::exchange(heads_[level], region);
        lowest_ = std::min(lowest_, level);
    }
    /// -1 when empty.
    int pop() {
        while (lowest_ < kLevels && heads_[lowest_] < 0) ++lowest_;
        return lowest_ == kLevels ? -1 : std::exchange(heads_[lowest_], next_[heads_[lowest_]]);
    }

private:
    static constexpr int kLevels = 16384;

    Buffer<int> next_;
    std::vector<int> heads_;
    int lowest_ = kLevels;
};

/// Floods the land from the shore, lowest first (Barnes, Lehman & Mulla 2014), and sends each region to the
/// steepest of its neighbours that drain already. Returns the land, each region after its receiver.
std::vector<int> route(const Context& ctx, Globe& globe) {
    enum : std::uint8_t { waiting, queued, drains };
    const SphereMesh& mesh = globe.mesh;
    const RegionField<float>& height_m = globe.elevation_m;
    Buffer<std::uint8_t> state(mesh.size());
    const auto find_shore = [&](int first, int end) {
        for (int region = first; region < end; ++region) {
            globe.receiver[region] = region;
            state[region] = height_m[region] > 0 ? waiting : drains;
            if (state[region] == drains) continue;
            for (const int other : mesh.neighbours(region)) {
                if (height_m[other] <= 0) state[region] = queued;
            }
        }
    };
    parallel_bands(ctx, mesh.size(), find_shore, kBand);
    HeightQueue queue(mesh.size());
    for (int region = 0; region < mesh.size(); ++region) {
        if (state[region] == queued) queue.push(region, height_m[region]);
    }

    std::vector<int> order;
    for (int region = queue.pop(); region >= 0; region = queue.pop()) {
        float steepest = -1e30F;
        for (const int other : mesh.neighbours(region)) {
            if (state[other] == waiting) {
                state[other] = queued;
                queue.push(other, height_m[other]);
            } else if (state[other] == drains) {
                // A random handicap keeps rivers from running along the rings (Fairfield & Leymarie 1991).
                const auto luck = static_cast<float>(mix(std::uint64_t{8191} * region + other) >> 56U);
                const float slope = (height_m[region] - std::max(height_m[other], 0.0F)) * (384 + luck) /
                                    (mesh.centre(region) - mesh.centre(other)).length();
                if (slope > steepest) globe.receiver[region] = other;
                steepest = std::max(steepest, slope);
            }
        }
        state[region] = drains;
        order.push_back(region);
    }
    return order;
}

}  // namespace

void pour_sea(const Context& ctx, double land_share, const RegionField<float>& platform, Globe& globe) {
    // Silted ponds count as land, so the sea rises a little to make up for them.
    const auto silted =
        static_cast<double>(find_ponds(globe, exceeded_by(globe.elevation_m, land_share)).size());
    const float level_m = exceeded_by(globe.elevation_m, land_share - silted / globe.mesh.size());
    const std::vector<int> ponds = find_ponds(globe, level_m);
    const auto lower = [&](int first, int end) {
        for (int region = first; region < end; ++region) {
            float height_m = globe.elevation_m[region] - level_m;
            // Sediment keeps shelves within about 200 m of the surface, and lays plains behind the shore.
            const float shaped_m = height_m <= 0 ? height_m * 230 / (330 - height_m)
                                                 : height_m * (height_m + 60) / (height_m + 150);
            height_m = math::lerp(height_m, shaped_m, platform[region]);
            globe.parts.crust_m[region] += height_m - globe.elevation_m[region];
            globe.elevation_m[region] = height_m;
        }
    };
    parallel_bands(ctx, globe.mesh.size(), lower, kBand);
    for (const int region : ponds) {
        const float dry_m = 1 + 200 / (20 - globe.elevation_m[region]);
        globe.parts.rivers_m[region] = dry_m - globe.elevation_m[region];
        globe.elevation_m[region] = dry_m;
    }
}

// One implicit step of dh/dt = -K A^m S (Braun & Willett 2013), from the sea upwards.
void cut_valleys(const Context& ctx, double erosion, Globe& globe) {
    constexpr FluvialParams kLaw;
    static_assert(kLaw.m == 0.5 && kLaw.n == 1.0, "The step below is written for these exponents.");
    const std::vector<int> order = route(ctx, globe);
    const auto region_km2 = static_cast<float>(globe.region_km2());
    for (auto region = order.rbegin(); region != order.rend(); ++region) {
        globe.drainage_km2[*region] += region_km2;
        const int receiver = globe.receiver[*region];
        if (globe.elevation_m[receiver] > 0) globe.drainage_km2[receiver] += globe.drainage_km2[*region];
    }
    if (erosion == 0) return;

    const float spacing_km = std::sqrt(region_km2);
    RegionField<float> river_m(globe.mesh.size());
    for (const int region : order) {
        const int receiver = globe.receiver[region];
        const float before_m = globe.elevation_m[region];
        const float below_m = river_m[receiver];
        float change_m = 0;
        if (before_m > below_m) {
            const float root_area_km = std::sqrt(globe.drainage_km2[region]);
            const float length_km = (globe.mesh.centre(region) - globe.mesh.centre(receiver)).length() *
                                    static_cast<float>(globe.radius_km);
            // K t. Ground that is still rising has been cut for a shorter time.
            const float wear = static_cast<float>(erosion) * 0.9F / (1 + 2.5F * globe.activity[region]);
            const float pull = wear * root_area_km / length_km;
            river_m[region] = (before_m + pull * below_m) / (1 + pull);
            // A valley narrower than the region lowers only its share of it.
            const float valley_km = std::min(6 + 0.13F * root_area_km, 55.0F);
            change_m = (river_m[region] - before_m) * std::min(0.9F, valley_km / spacing_km);
        } else {
            // Closed basins fill most of the way to their sills, unless they are still sinking.
            river_m[region] = below_m;
            change_m = (below_m - before_m) * (globe.uplift_mm_yr[region] < 0 ? 0.1F : 0.6F);
        }
        globe.elevation_m[region] += change_m;
        globe.parts.rivers_m[region] += change_m;
    }
}

}  // namespace thalweg
