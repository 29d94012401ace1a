#include "view/texture_plane.hpp"

#include <cmath>
#include <numeric>
#include <vector>

#include "core/math.hpp"

namespace thalweg::view {
namespace {

struct Tap {
    int from;
    float weight;
};

/// For each of `side` texels, those of `length` that it is made of.
std::vector<std::vector<Tap>> tents(int length, int side, Edges edges) {
    const double scale = 1.0 * length / side;
    const double reach = std::max(scale, 1.0);
    std::vector<std::vector<Tap>> all(side);
    for (int i = 0; i < side; ++i) {
        const double centre = (i + 0.5) * scale - 0.5;
        float sum = 0;
        for (int at = static_cast<int>(std::floor(centre - reach)) + 1; at < centre + reach; ++at) {
            const int from = edges == Edges::wrap ? (at + length) % length : std::clamp(at, 0, length - 1);
            all[i].push_back({from, static_cast<float>(1 - std::abs(at - centre) / reach)});
            sum += all[i].back().weight;
        }
        for (Tap& tap : all[i]) tap.weight /= sum;
    }
    return all;
}

}  // namespace

Plane resized(int width, int height, const ReadRow& read, int side, Edges edges) {
    const auto across = tents(width, side, edges);
    Plane narrow(side, height);
    std::vector<float> row(width);
    for (int y = 0; y < height; ++y) {
        read(y, row.data());
        for (int x = 0; x < side; ++x) {
            for (const Tap& tap : across[x]) narrow(x, y) += tap.weight * row[tap.from];
        }
    }
    const auto down = tents(height, side, edges);
    Plane plane(side, side);
    for (int y = 0; y < side; ++y) {
        for (const Tap& tap : down[y]) {
            for (int x = 0; x < side; ++x) plane(x, y) += tap.weight * narrow(x, tap.from);
        }
    }
    return plane;
}

Plane resized(const Plane& plane, int side, Edges edges) {
    const ReadRow read = [&](int y, float* row) { std::copy_n(plane.row(y), plane.width(), row); };
    return resized(plane.width(), plane.height(), read, side, edges);
}

Plane halved(const Plane& plane) {
    Plane half(plane.width() / 2, plane.height() / 2);
    for (int y = 0; y < 2 * half.height(); ++y) {
        for (int x = 0; x < 2 * half.width(); ++x) half(x / 2, y / 2) += 0.25F * plane(x, y);
    }
    return half;
}

double mean_of(const Plane& plane) {
    return std::accumulate(plane.begin(), plane.end(), 0.0) / static_cast<double>(plane.size());
}

Plane tiled(const Plane& plane, int margin) {
    const int side = plane.width() - margin;
    const auto mean = static_cast<float>(mean_of(plane));
    // The squares of a place's own weight and of that of the place one period on sum to 1.
    std::vector<float> own(side, 1);
    std::vector<float> beyond(side, 0);
    for (int i = 0; i < margin; ++i) {
        const double turn = 0.5 * math::kPi * (i + 0.5) / margin;
        own[i] = static_cast<float>(math::sin(turn));
        beyond[i] = static_cast<float>(math::cos(turn));
    }
    const auto faded = [&](int x, int y) {
        return own[x] * (plane(x, y) - mean) + (x < margin ? beyond[x] * (plane(x + side, y) - mean) : 0);
    };
    Plane tile(side, side);
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x)
            tile(x, y) = mean + own[y] * faded(x, y) + (y < margin ? beyond[y] * faded(x, y + side) : 0);
    }
    return tile;
}

}  // namespace thalweg::view
