#include "paint/draft_colours.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "paint/swatches.hpp"

namespace thalweg {
namespace {

constexpr double kMostSamples = 1e6;
constexpr std::size_t kMostFills = 48;
constexpr std::size_t kMostInks = 6;

/// The distance from `colour` to the nearest mixture of `a` and `b`.
double distance_to_blend(Colour colour, Colour a, Colour b) {
    const double length2 = squared_distance(a, b);
    const double from_a2 = squared_distance(colour, a);
    const double from_b2 = squared_distance(colour, b);
    if (length2 == 0) return std::sqrt(from_a2);
    const double along = std::clamp((from_a2 - from_b2 + length2) / (2 * length2), 0.0, 1.0);
    return std::sqrt(std::max(0.0, math::lerp(from_a2, from_b2, along) - along * (1 - along) * length2));
}

struct Mean {
    std::array<std::int64_t, 3> sum{};
    std::int64_t count = 0;

    void add(Colour colour, std::int64_t weight = 1) {
        sum[0] += colour.r * weight;
        sum[1] += colour.g * weight;
        sum[2] += colour.b * weight;
        count += weight;
    }
    Colour colour() const {
        const auto channel = [&](int i) {
            return static_cast<std::uint8_t>((sum[i] + count / 2) / std::max<std::int64_t>(count, 1));
        };
        return {channel(0), channel(1), channel(2)};
    }
};

struct Sample {
    Colour raw;
    /// Averaged over grain and dither.
    Colour smooth;
    /// West, east, north and south, a line's width away.
    std::array<Colour, 4> around;
    /// How far those depart from `smooth`.
    std::uint8_t contrast;
    bool blank;
};

Colour smooth_at(const Grid<Pixel>& pixels, int x, int y, int radius) {
    Mean mean;
    for (int dy = -radius; dy <= radius; ++dy) {
        for (int dx = -radius; dx <= radius; ++dx) {
            const Pixel pixel =
                pixels(std::clamp(x + dx, 0, pixels.width() - 1), std::clamp(y + dy, 0, pixels.height() - 1));
            if (is_painted(pixel)) mean.add(pixel.colour);
        }
    }
    return mean.colour();
}

Grid<Sample> take_samples(const Context& ctx, const Grid<Pixel>& pixels) {
    const int side = std::max(pixels.width(), pixels.height());
    // In a tiny painting every pixel is meant.
    const int blur = side < 256 ? 0 : 1;
    const int reach = side < 256 ? 1 : std::max(2, side / 1000);
    const int step =
        static_cast<int>(std::ceil(std::sqrt(static_cast<double>(pixels.size()) / kMostSamples)));
    const Frame frame{std::max(1, pixels.width() / step), std::max(1, pixels.height() / step)};
    return make_grid(ctx, frame, [&](int column, int row) {
        // Staggered, so that no graticule can lie between the samples.
        const int x = std::min(column * step + row % step, pixels.width() - 1);
        const int y = std::min(row * step + column % step, pixels.height() - 1);
        const auto at = [&](int dx, int dy) {
            return smooth_at(pixels, x + dx * reach, y + dy * reach, blur);
        };
        Sample sample{.raw = pixels(x, y).colour,
                      .smooth = at(0, 0),
                      .around = {at(-1, 0), at(1, 0), at(0, -1), at(0, 1)},
                      .contrast = 0,
                      .blank = !is_painted(pixels(x, y))};
        double contrast = 0;
        for (const Colour other : sample.around) {
            contrast = std::max(contrast, colour_distance(other, sample.smooth));
        }
        sample.contrast = static_cast<std::uint8_t>(std::min(contrast, 255.0));
        return sample;
    });
}

/// The contrast that is no more than the paper's grain.
int grain_of(const Grid<Sample>& samples) {
    std::vector<std::uint8_t> contrasts;
    for (const Sample& sample : samples) {
        if (!sample.blank) contrasts.push_back(sample.contrast);
    }
    if (contrasts.empty()) return 0;
    const auto middle = contrasts.begin() + std::ssize(contrasts) / 2;
    std::ranges::nth_element(contrasts, middle);
    return std::clamp(*middle * 3 / 2, 10, 40);
}

struct Cluster {
    Colour colour;
    std::int64_t count = 0;
    /// Most of it is one colour, as in a fill. The steps of a gradient are not.
    bool peaked = false;
};

/// Cubes of 4 levels a side, the fullest first.
std::vector<Cluster> count_colours(const std::vector<Colour>& colours) {
    std::vector<Mean> cubes(std::size_t{64} * 64 * 64);
    for (const Colour each : colours) cubes[(each.r >> 2 << 12) | (each.g >> 2 << 6) | each.b >> 2].add(each);
    std::vector<Cluster> counted;
    for (const Mean& cube : cubes) {
        if (cube.count > 0) counted.push_back({cube.colour(), cube.count});
    }
    std::ranges::stable_sort(counted, std::greater(), &Cluster::count);
    return counted;
}

Mean mean_near(const std::vector<Cluster>& cubes, Colour centre, double radius) {
    Mean mean;
    for (const Cluster& cube : cubes) {
        if (colour_distance(cube.colour, centre) <= radius) mean.add(cube.colour, cube.count);
    }
    return mean;
}

/// The fullest cube takes all within `radius`, then the fullest that is left, and so on. Largest first.
std::vector<Cluster> find_clusters(const std::vector<Colour>& colours, double radius) {
    constexpr std::size_t kMostClusters = 300;
    const std::vector<Cluster> all = count_colours(colours);
    std::vector<Cluster> cubes = all;
    std::vector<Cluster> clusters;
    while (!cubes.empty() && clusters.size() < kMostClusters) {
        const Colour seed = cubes.front().colour;
        const Mean core = mean_near(cubes, seed, radius / 3);
        const Mean whole = mean_near(cubes, seed, radius);
        // Against all, or the sliver of a gradient that two clusters left between them would be a peak.
        const bool peaked = core.count * 3 > mean_near(all, seed, radius).count * 2;
        const bool exact = cubes.front().count * 2 > whole.count;
        clusters.push_back({exact ? seed : (peaked ? core : whole).colour(), whole.count, peaked});
        std::erase_if(cubes,
                      [&](const Cluster& cube) { return colour_distance(cube.colour, seed) <= radius; });
    }
    std::ranges::stable_sort(clusters, std::greater(), &Cluster::count);
    return clusters;
}

/// Whether it is only the skirt of a far commoner colour, or where a soft brush mixed two of them.
bool is_fringe(const Cluster& cluster, const std::vector<Cluster>& fills, double radius) {
    for (const Cluster& a : fills) {
        const double distance = colour_distance(cluster.colour, a.colour);
        if (distance < radius / 2) return true;
        if (distance < 2 * radius && cluster.count * 50 < a.count && !cluster.peaked) return true;
        for (const Cluster& b : fills) {
            const bool rare = cluster.count * 2 < std::min(a.count, b.count) || (a.peaked && b.peaked);
            if (!cluster.peaked && rare && distance_to_blend(cluster.colour, a.colour, b.colour) < radius) {
                return true;
            }
        }
    }
    return false;
}

std::vector<Colour> find_fills(const Grid<Sample>& samples, int grain, double radius) {
    std::vector<Colour> even;
    std::vector<Colour> painted;
    for (const Sample& sample : samples) {
        if (sample.blank) continue;
        painted.push_back(sample.raw);
        if (sample.contrast <= grain) even.push_back(sample.smooth);
    }
    if (even.empty()) even = std::move(painted);

    std::vector<Cluster> clusters = find_clusters(even, radius);
    const auto total = static_cast<double>(even.size());
    const double largest = clusters.empty() ? 0 : static_cast<double>(clusters.front().count);
    std::erase_if(clusters, [&](const Cluster& cluster) {
        return static_cast<double>(cluster.count) < std::min(largest, total * (cluster.peaked ? 1e-4 : 1e-3));
    });
    // True fills come first, so that a broad blend is seen to lie between two of them.
    std::ranges::stable_sort(clusters, std::greater(), &Cluster::peaked);
    std::vector<Cluster> fills;
    for (const Cluster& cluster : clusters) {
        const bool broad = static_cast<double>(cluster.count) > 0.08 * total;
        if (broad || !is_fringe(cluster, fills, radius)) fills.push_back(cluster);
    }
    std::ranges::stable_sort(fills, std::greater(), &Cluster::count);
    std::vector<Colour> colours;
    for (const Cluster& fill : fills) {
        const bool repeated = std::ranges::find(colours, fill.colour) != colours.end();
        if (colours.size() < kMostFills && !repeated) colours.push_back(fill.colour);
    }
    return colours;
}

struct Nearest {
    std::uint8_t index = FoundColours::kUnsure;
    double distance = std::numeric_limits<double>::infinity();
};

Nearest nearest(const std::vector<Colour>& colours, Colour colour) {
    Nearest best;
    for (std::size_t i = 0; i < colours.size(); ++i) {
        const double distance = colour_distance(colours[i], colour);
        if (distance < best.distance) best = {static_cast<std::uint8_t>(i), distance};
    }
    return best;
}

/// Whether it stands out from both sides, and is not merely a narrow place in a fill.
bool is_ink(const Sample& sample, const std::vector<Colour>& fills, double margin) {
    for (const int axis : {0, 2}) {
        const Colour a = sample.around[axis];
        const Colour b = sample.around[axis + 1];
        const double own = brightness(sample.raw);
        const bool stands_out = own < std::min(brightness(a), brightness(b)) - margin / 2 ||
                                own > std::max(brightness(a), brightness(b)) + margin / 2 ||
                                colour_distance(a, b) < margin / 2;
        // A speck of dither stands out too, but averages away.
        const bool lasts = distance_to_blend(sample.smooth, a, b) > margin / 3;
        if (!stands_out || !lasts || distance_to_blend(sample.raw, a, b) < margin) continue;
        const auto explains = [&](Colour fill) {
            return std::min(distance_to_blend(sample.raw, a, fill), distance_to_blend(sample.raw, b, fill)) <
                   margin;
        };
        if (std::ranges::none_of(fills, explains)) return true;
    }
    return false;
}

std::vector<Colour> find_inks(const Grid<Sample>& samples, const std::vector<Colour>& fills, int grain) {
    const double margin = std::max(24, 2 * grain);
    std::vector<Colour> seen;
    for (const Sample& sample : samples) {
        if (!sample.blank && is_ink(sample, fills, margin)) seen.push_back(sample.raw);
    }
    std::vector<Colour> inks;
    for (const Cluster& cluster : find_clusters(seen, 40)) {
        const double from_fills = nearest(fills, cluster.colour).distance;
        // JPEG drains the colour from the narrow places of a fill, so an ink near one needs more evidence.
        const double least_share = from_fills < 70 ? 3e-3 : 3e-4;
        const bool common =
            static_cast<double>(cluster.count) > least_share * static_cast<double>(samples.size());
        const bool distinct = std::min(from_fills, nearest(inks, cluster.colour).distance) >= margin;
        if (common && distinct && inks.size() < kMostInks) inks.push_back(cluster.colour);
    }
    return inks;
}

}  // namespace

double colour_distance(Colour a, Colour b) {
    return std::sqrt(squared_distance(a, b));
}

double brightness(Colour colour) {
    return 0.299 * colour.r + 0.587 * colour.g + 0.114 * colour.b;
}

FoundColours find_colours(const Context& ctx, const Grid<Pixel>& pixels) {
    const Grid<Sample> samples = take_samples(ctx, pixels);
    const int grain = grain_of(samples);
    const double radius = std::max(15, grain);

    FoundColours found;
    found.fills = find_fills(samples, grain, radius);
    found.inks = find_inks(samples, found.fills, grain);
    found.labels = make_grid(ctx, Frame{samples.width(), samples.height()}, [&](int x, int y) {
        const Sample& sample = samples(x, y);
        if (sample.blank) return FoundColours::kBlank;
        const Nearest fill = nearest(found.fills, sample.smooth);
        const double tolerance = sample.contrast <= grain ? 2 * radius : 4;
        return fill.distance < tolerance ? fill.index : FoundColours::kUnsure;
    });
    return found;
}

}  // namespace thalweg
