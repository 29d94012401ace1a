// Bakes the textures of the clouds. Each feature point is drawn into the texels round it, which is many times
// quicker than searching for the points near each texel.
#include <algorithm>

#include "core/hash.hpp"
#include "sky/cloud_density.hpp"

namespace thalweg::sky {
namespace {

using Floats = std::vector<float>;

/// Scales `values` to a mean of 0.5 and that standard deviation.
std::vector<std::uint8_t> standardised(const Floats& values, double deviation) {
    // Every 7th is plenty.
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < values.size(); i += 7) {
        count += 1;
        sum += values[i];
        squares += values[i] * values[i];
    }
    const auto mean = static_cast<float>(sum / count);
    const auto gain = static_cast<float>(255 * deviation / std::sqrt(squares / count - mean * mean));
    std::vector<std::uint8_t> bytes(values.size());
    std::ranges::transform(values, bytes.begin(), [=](float value) {
        return static_cast<std::uint8_t>(std::min(std::max(128 + gain * (value - mean), 0.0F), 255.0F));
    });
    return bytes;
}

/// Lowers `nearest` to the squared distance from `centre`, in cells of `cell` texels, as far as one cell
/// away.
void draw_point(Point3 centre, double cell, int side, Floats& nearest, Floats& across) {
    const auto first = [&](double at) { return static_cast<int>(std::ceil(at - cell)); };
    const auto squared = [&](int line, double at) {
        return static_cast<float>(math::square((line - at) / cell));
    };
    const int count = static_cast<int>(across.size());
    for (int i = 0; i < count; ++i) across[i] = squared(first(centre.x) + i, centre.x);
    const int start = first(centre.x) & (side - 1);
    const int before_seam = std::min(count, side - start);
    for (int z = first(centre.z); z < first(centre.z) + count; ++z) {
        const float up = squared(z, centre.z);
        for (int y = first(centre.y); y < first(centre.y) + count; ++y) {
            const float away = up + squared(y, centre.y);
            if (away >= 1) continue;
            float* row =
                &nearest[static_cast<std::size_t>((z & (side - 1)) * side + (y & (side - 1))) * side];
            for (int i = 0; i < before_seam; ++i) row[start + i] = std::min(row[start + i], away + across[i]);
            for (int i = before_seam; i < count; ++i)
                row[i - before_seam] = std::min(row[i - before_seam], away + across[i]);
        }
    }
}

struct Octave {
    /// Along a side.
    int cells;
    float weight;
};

/// Worley (1996) noise, upside down and squared: round heads with sharp creases between them.
std::vector<std::uint8_t> billows(Seed seed, int side, std::initializer_list<Octave> octaves) {
    Floats sum(static_cast<std::size_t>(side) * side * side);
    Floats nearest(sum.size());
    for (const Octave& octave : octaves) {
        const int cells = octave.cells;
        std::ranges::fill(nearest, 1.0F);
        const double cell = static_cast<double>(side) / cells;
        Floats across(static_cast<std::size_t>(2 * cell) + 1);
        for (int i = 0; i < cells * cells * cells; ++i) {
            const Seed point = seed[cells][i];
            const auto place = [&](int axis, int line) { return cell * (line % cells + point[axis].unit()); };
            draw_point({place(0, i), place(1, i / cells), place(2, i / cells / cells)}, cell, side, nearest,
                       across);
        }
        for (std::size_t i = 0; i < sum.size(); ++i) sum[i] -= octave.weight * nearest[i];
    }
    return standardised(sum, 0.19);
}

constexpr int kSide = CloudTiles::kMapSide;
constexpr double kTexelM = CloudTiles::kMapM / kSide;

/// Raises `map` to a paraboloid that is `height` at its centre and has fallen by `fall` at `radius_m`.
void draw_dome(Vec2 centre_m, double radius_m, double height, double fall, Floats& map) {
    const Vec2 centre = centre_m * (1 / kTexelM);
    const double curve = fall / math::square(radius_m / kTexelM);
    const int reach = static_cast<int>(std::sqrt(height / curve)) + 1;
    const int column = static_cast<int>(centre.x);
    const int row = static_cast<int>(centre.y);
    for (int y = row - reach; y <= row + reach; ++y) {
        for (int x = column - reach; x <= column + reach; ++x) {
            const Vec2 away = Vec2{1.0 * x, 1.0 * y} - centre;
            float& texel = map[(y & (kSide - 1)) * kSide + (x & (kSide - 1))];
            texel = std::max(texel, static_cast<float>(height - curve * away.dot(away)));
        }
    }
}

Vec2 jittered(Seed seed, int index, int across) {
    const int row = index / across;
    return Vec2{index % across + seed["x"].unit(), row + seed["y"].unit()} * (CloudTiles::kMapM / across);
}

/// Small clouds far outnumber large ones (Wood & Field 2011), and each is a cluster of turrets.
Floats cell_map(Seed seed) {
    constexpr double kRim = 0.42;
    constexpr double kRisePerM = 0.00052;
    struct Size {
        int across;
        double radius_m;
        double chance;
    };
    Floats map(std::size_t{kSide} * kSide);
    for (const auto [across, usual_m, chance] : {Size{7, 900, 0.8}, Size{14, 520, 0.7}, Size{30, 260, 0.6}}) {
        for (int i = 0; i < across * across; ++i) {
            const Seed cloud = seed[across][i];
            if (cloud["chance"].unit() > chance) continue;
            const Vec2 centre = jittered(cloud, i, across);
            const double radius_m = usual_m * cloud["radius"].uniform(0.7, 1.25);
            const double rise = kRisePerM * radius_m;
            draw_dome(centre, radius_m, kRim + rise, rise, map);
            for (int k = 0; k < 5; ++k) {
                const Seed turret = cloud[k];
                const Vec2 way = Vec2::heading(turret["way"].uniform(0, 2 * math::kPi));
                const double size = turret["size"].uniform(0.35, 0.65);
                const double out = turret["out"].uniform(0.4, 1.1);
                const double top = rise * size * (2.1 - out);
                draw_dome(centre + way * (out * radius_m), size * radius_m, kRim + top, top, map);
            }
        }
    }
    // Low cells fill the gaps, and show only as the sky closes.
    constexpr int kFillers = 36;
    for (int i = 0; i < kFillers * kFillers; ++i) {
        const Seed cell = seed["filler"][i];
        draw_dome(jittered(cell, i, kFillers), 600, cell["top"].uniform(0.2, 0.42), 0.2, map);
    }
    return map;
}

Floats tower_map(Seed seed) {
    constexpr int kAcross = 3;
    Floats map(std::size_t{kSide} * kSide);
    for (int i = 0; i < kAcross * kAcross; ++i) {
        const double height = seed[i]["height"].uniform(0.55, 1);
        draw_dome(jittered(seed[i], i, kAcross), 5000 * height, height, height, map);
    }
    // With no crease at the foot.
    for (float& texel : map) texel = math::smoothstep(0.0F, 1.0F, texel);
    return map;
}

std::vector<std::uint8_t> bytes_of(const Floats& map) {
    std::vector<std::uint8_t> bytes(map.size());
    std::ranges::transform(map, bytes.begin(), [](float value) {
        return static_cast<std::uint8_t>(std::floor(255 * std::min(value, 1.0F) + 0.5F));
    });
    return bytes;
}

std::array<float, 65> levels_of(const std::vector<std::uint8_t>& map) {
    std::array<double, 256> counts{};
    for (const std::uint8_t texel : map) counts[texel] += 1;
    std::array<float, 65> levels{};
    std::size_t value = 0;
    double below = 0;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        const double wanted = static_cast<double>(map.size() * i) / 64;
        while (counts[value] == 0 || below + counts[value] < wanted) below += counts[value++];
        levels[i] =
            static_cast<float>((static_cast<double>(value) - 0.5 + (wanted - below) / counts[value]) / 255);
    }
    return levels;
}

CloudTiles bake() {
    const Seed seed = Seed(0)["clouds"];
    CloudTiles tiles;
    tiles.cells = bytes_of(cell_map(seed["cells"]));
    tiles.towers = bytes_of(tower_map(seed["towers"]));
    tiles.base = billows(seed["base"], CloudTiles::kBaseSide, {{7, 1}, {15, 0.62F}, {29, 0.34F}});
    tiles.detail = billows(seed["detail"], CloudTiles::kDetailSide, {{6, 1}, {11, 0.6F}, {19, 0.35F}});
    tiles.cell_levels = levels_of(tiles.cells);
    return tiles;
}

}  // namespace

const CloudTiles& cloud_tiles() {
    static const CloudTiles tiles = bake();
    return tiles;
}

}  // namespace thalweg::sky
