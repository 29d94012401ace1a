#include "globe/skeleton.hpp"

namespace thalweg {

Rotation::Rotation(Vec3 spin, double myr)
    : axis_(spin.unit()),
      cos_(static_cast<float>(math::cos(spin.length() * myr))),
      sin_(static_cast<float>(math::sin(spin.length() * myr))) {}

float exceeded_by(std::span<const float> values, double share) {
    std::vector<float> copy(values.begin(), values.end());
    const auto last = static_cast<double>(copy.size() - 1);
    const auto wanted = copy.begin() + static_cast<std::ptrdiff_t>(std::clamp(1.0 - share, 0.0, 1.0) * last);
    std::nth_element(copy.begin(), wanted, copy.end());
    return *wanted;
}

Skeleton::Skeleton(const Context& ctx) : ctx_(ctx), mesh_(ctx, kCells), around_(kCells), poleward_(kCells) {
    each([&](int cell) {
        const SphereMesh::Neighbours found = mesh_.neighbours(cell);
        for (int k = 0; k < 8; ++k) around_[cell][k] = k < found.count ? found.regions[k] : cell;
        poleward_[cell] = {{{cell, cell}, {cell, cell}}};
        for (const int other : found) {
            if (mesh_.ring_of(other) == mesh_.ring_of(cell)) continue;
            auto& ends = poleward_[cell][other > cell ? 1 : 0];
            ends[ends[0] == cell ? 0 : 1] = other;
        }
    });
}

Skeleton::Field Skeleton::noise(Seed seed, const SphereNoise::Params& params,
                                std::span<const Vec3> points) const {
    const SphereNoise noise(seed, params);
    if (points.empty()) points = mesh_.centres();
    Field field(kCells);
    const auto band = [&](int first, int end) {
        noise.at(ctx_.simd, points.subspan(first, end - first), &field[first]);
    };
    parallel_bands(ctx_, kCells, band, kBand);
    return field;
}

std::vector<Vec3> Skeleton::warped(Seed seed, const SphereNoise::Params& params, float km) const {
    const Field x = noise(seed["x"], params);
    const Field y = noise(seed["y"], params);
    const Field z = noise(seed["z"], params);
    std::vector<Vec3> moved(kCells);
    for (int cell = 0; cell < kCells; ++cell)
        moved[cell] = stepped(at(cell), Vec3{x[cell], y[cell], z[cell]}.level_at(at(cell)), km);
    return moved;
}

void Skeleton::blur(Field& field, int passes) const {
    Field next(kCells);
    for (int pass = 0; pass < passes; ++pass) {
        for (int cell = 0; cell < kCells; ++cell) {
            float sum = 0;
            for (const int other : around_[cell]) sum += field[other];
            next[cell] = sum / 8;
        }
        field.swap(next);
    }
}

// Sites are handed from cell to cell, in a sweep from each pole and both ways round each ring (after
// Danielsson 1980).
std::vector<int> Skeleton::nearest(std::span<const Vec3> sites) const {
    std::vector<int> site_of(kCells, 0);
    Field closeness(kCells);
    for (int cell = 0; cell < kCells; ++cell) closeness[cell] = at(cell).dot(sites[0]);
    const auto offer = [&](int cell, int site) {
        const float offered = at(cell).dot(sites[site]);
        site_of[cell] = offered > closeness[cell] ? site : site_of[cell];
        closeness[cell] = std::max(offered, closeness[cell]);
    };
    for (int site = 0; site < std::ssize(sites); ++site) {
        const int home = mesh_.region_at(sites[site]);
        offer(home, site);
        for (const int cell : around_[home]) offer(cell, site);
    }
    const auto sweep = [&](const SphereMesh::Ring& ring, int side) {
        const int last = ring.first + ring.count - 1;
        for (int cell = ring.first; cell <= last; ++cell) {
            for (const int other : poleward_[cell][side]) offer(cell, site_of[other]);
        }
        const auto pass_on = [&](int cell, int from) {
            if (at(cell).dot(sites[site_of[from]]) > closeness[cell]) offer(cell, site_of[from]);
        };
        for (int cell = ring.first; cell <= last; ++cell) pass_on(cell, around_[cell][1]);
        for (int cell = last; cell >= ring.first; --cell) pass_on(cell, around_[cell][0]);
    };
    const auto rings = mesh_.rings();
    for (const SphereMesh::Ring& ring : rings) sweep(ring, 0);
    for (auto ring = rings.rbegin(); ring != rings.rend(); ++ring) sweep(*ring, 1);
    return site_of;
}

Skeleton::Field Skeleton::signed_distance(const Field& field) const {
    std::vector<Vec3> crossings;
    for (int cell = 0; cell < kCells; ++cell) {
        if (field[cell] <= 0) continue;
        for (const int other : around_[cell]) {
            if (field[other] > 0) continue;
            const float share = field[cell] / (field[cell] - field[other]);
            crossings.push_back((at(cell) + (at(other) - at(cell)) * share).unit());
        }
    }
    if (crossings.empty()) crossings.push_back(at(0));
    const std::vector<int> site_of = nearest(crossings);
    Field distance_km(kCells);
    for (int cell = 0; cell < kCells; ++cell)
        distance_km[cell] = km_between(at(cell), crossings[site_of[cell]]) * (field[cell] > 0 ? 1.0F : -1.0F);
    return distance_km;
}

}  // namespace thalweg
