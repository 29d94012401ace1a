#include "export/mesh_textures.hpp"

#include "core/noise.hpp"
#include "render/canvas.hpp"

namespace thalweg {
namespace {

struct Look {
    /// With spaces between them.
    std::string_view words;
    std::uint32_t colour;
};

constexpr std::array kGrounds{
    Look{"grass meadow pasture lawn turf prairie plain lowland", 0x64783e},
    Look{"forest wood tree pine conifer taiga fir", 0x425a32},
    Look{"jungle rainforest mangrove", 0x28542a},
    Look{"moss fern", 0x506c30},
    Look{"reed marsh swamp bog wetland fen peat", 0x5a6438},
    Look{"heath moor tundra scrub shrub bush", 0x6e6a48},
    Look{"savanna steppe straw field farm crop wheat", 0xa89c58},
    Look{"flower blossom", 0x94905c},
    Look{"rock cliff stone granite crag boulder mountain slate", 0x726d66},
    Look{"scree gravel talus pebble shingle rubble", 0x8a8270},
    Look{"sand beach dune desert shore coast", 0xd2bf94},
    Look{"sandstone clay canyon mesa laterite badland", 0xae7450},
    Look{"mud silt riverbed seabed bank", 0x625c48},
    Look{"dirt soil earth path road trail track", 0x82684a},
    Look{"ash basalt lava volcan cinder coal crater obsidian burn", 0x3c3836},
    Look{"chalk salt limestone marble", 0xdcd8ca},
    Look{"snow frost firn", 0xeef2f6},
    Look{"ice glacier", 0xc8e0ec},
    Look{"water river lake sea ocean", 0x3c6c78},
};

constexpr std::array kShades{
    Look{"red rust", 0xa84c30},
    Look{"orange", 0xc87c34},
    Look{"yellow gold dry dead", 0xc0aa58},
    Look{"green lush", 0x48802c},
    Look{"blue", 0x4c70a0},
    Look{"purple violet", 0x745488},
    Look{"pink", 0xd098a0},
    Look{"brown", 0x6c4c30},
    Look{"grey gray", 0x848484},
    Look{"black dark wet", 0x202020},
    Look{"white light pale", 0xf0ece4},
};

/// In lower case. A word ends at anything but an ASCII letter, and before a capital.
std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words(1);
    bool after_small = false;
    for (const char letter : name) {
        const bool capital = letter >= 'A' && letter <= 'Z';
        const bool small = letter >= 'a' && letter <= 'z';
        if (!small && (!capital || after_small)) words.emplace_back();
        if (small || capital) words.back() += static_cast<char>(letter | 0x20);
        after_small = small;
    }
    return words;
}

/// The look with the longest word that begins `word`, as "rock" begins "rocky"; or null.
const Look* look_of(std::span<const Look> looks, std::string_view word) {
    const Look* found = nullptr;
    std::size_t longest = 0;
    for (const Look& look : looks) {
        for (const std::string& known : words_of(look.words)) {
            if (known.size() <= longest || !word.starts_with(known)) continue;
            found = &look;
            longest = known.size();
        }
    }
    return found;
}

struct Tint {
    float r, g, b;

    static constexpr Tint of(Colour colour) {
        return {static_cast<float>(colour.r), static_cast<float>(colour.g), static_cast<float>(colour.b)};
    }
    Tint towards(Tint other, float share) const {
        return {math::lerp(r, other.r, share), math::lerp(g, other.g, share), math::lerp(b, other.b, share)};
    }
};

/// Colours as whole words, in which loops vectorise.
using PackedRow = std::array<std::int32_t, kMeshTileSamples>;

[[gnu::always_inline]] inline std::int32_t pack(float r, float g, float b) {
    const auto byte = [](float value) {
        return static_cast<int>(std::min(std::max(value + 0.5F, 0.0F), 255.0F));
    };
    return byte(r) << 16 | byte(g) << 8 | byte(b);
}

void unpack(const PackedRow& row, int count, Colour* out) {
    for (int x = 0; x < count; ++x) out[x] = rgb(row[x]);
}

/// From -1 to 1, and near `x` where that is small.
float limited(float x) {
    return x / (1 + std::abs(x));
}

/// The sample under each pixel along a side that is thinned out by `step`. The first and last are kept.
std::vector<int> kept_samples(int samples, int step) {
    const int pixels = std::max(2, samples / step);
    std::vector<int> kept(pixels);
    for (int i = 0; i < pixels; ++i) kept[i] = std::min((2 * i + 1) * samples / (2 * pixels), samples - 1);
    kept.front() = 0;
    kept.back() = samples - 1;
    return kept;
}

}  // namespace

Colour natural_colour(std::string_view layer) {
    const Look* ground = nullptr;
    const Look* shade = nullptr;
    // The last word that names a ground wins: "beach_grass" is a grass.
    for (const std::string& word : words_of(layer)) {
        if (const Look* look = look_of(kGrounds, word)) {
            ground = look;
        } else if (const Look* other = look_of(kShades, word)) {
            shade = other;
        }
    }
    const Seed seed = Seed(0)[layer];
    const auto share = [&](std::string_view purpose) { return static_cast<float>(seed[purpose].unit()); };
    const Colour earthy =
        blend(blend(rgb(0x5c7040), rgb(0x9c7450), share("hue")), rgb(0xb0a890), 0.5F * share("tone"));
    const Colour plain = ground != nullptr ? rgb(ground->colour) : earthy;
    return shade != nullptr ? blend(plain, rgb(shade->colour), 0.6F) : plain;
}

Grid<Colour> paint_tile(Simd simd, const MeshTile& tile, const TileWater& water, std::int64_t seed) {
    constexpr Tint kShallows = Tint::of(rgb(0x48b4ac));
    constexpr Tint kDeeps = Tint::of(rgb(0x0c3660));
    constexpr int kReach = MeshTile::kMargin;
    const int width = tile.width();
    const double cell_m = tile.grid.cell_x_m;
    const Noise patches(Seed{seed}["texture"], {.wavelength_m = 500 * cell_m, .octaves = 7, .gain = 0.72});
    const Noise crowns(Seed{seed}["crowns"], {.wavelength_m = 7 * cell_m, .octaves = 2, .gain = 0.8});
    const Frame frame{tile.grid.width, tile.grid.height, cell_m};
    // Coarse cells bend less, so a hollow is judged by its depth against the root of its width.
    const auto per_hollow_m = static_cast<float>(1.5 / std::sqrt(cell_m));

    Grid<Colour> picture(width, tile.height());
    std::array<float, kMeshTileSamples> noise{}, grain{};
    PackedRow row{};
    for (int y = 0; y < tile.height(); ++y) {
        patches.row(simd, frame, tile.first.x, tile.first.y + y, std::span(noise).first(width));
        crowns.row(simd, frame, tile.first.x, tile.first.y + y, std::span(grain).first(width));
        const Colour* layers = tile.colour.row(y);
        for (int x = 0; x < width; ++x) row[x] = layers[x].r << 16 | layers[x].g << 8 | layers[x].b;
        const float* north = tile.padded_row(y - kReach);
        const float* here = tile.padded_row(y);
        const float* south = tile.padded_row(y + kReach);
        const float* levels_m = water.level_m.row(y);
        const std::uint8_t* rivers = water.river.row(y);
        for (int x = 0; x < width; ++x) {
            Tint tint{static_cast<float>(row[x] >> 16), static_cast<float>(row[x] >> 8 & 255),
                      static_cast<float>(row[x] & 255)};
            const float around_m = (north[x] + south[x] + here[x - kReach] + here[x + kReach]) / 4;
            const float crest = limited((here[x] - around_m) * per_hollow_m);
            // Plants yellow on crests and in dry patches. Hollows see less sky.
            const float leafy = std::max(tint.g - tint.r, 0.0F);
            const float dry = 0.9F * limited(0.6F * noise[x]) + 0.7F * crest;
            // Dark green is woodland, which is mottled by its trees' crowns.
            const float wooded =
                math::smoothstep(8.0F, 20.0F, leafy) * math::smoothstep(118.0F, 92.0F, tint.g);
            const float light = 1 + 0.18F * crest + 0.025F * noise[x] + (0.012F + 0.1F * wooded) * grain[x];
            tint = {(tint.r + 1.3F * leafy * dry) * light, (tint.g + 0.4F * leafy * dry) * light,
                    (tint.b + 0.3F * leafy * dry) * light};

            const float depth_m = std::max(levels_m[x] - here[x], 0.0F);
            tint = tint.towards(Tint::of(kRiverColour),
                                static_cast<float>(rivers[x]) / 255 * (1 - limited(4 * depth_m)));
            tint = tint.towards(kShallows, limited(depth_m * (1.2F + 0.2F * depth_m)));
            tint = tint.towards(kDeeps, limited(depth_m * (0.06F + 0.006F * depth_m)));
            row[x] = pack(tint.r, tint.g, tint.b);
        }
        unpack(row, width, picture.row(y));
    }
    return picture;
}

Grid<Colour> thin_out(const Grid<Colour>& picture, int step) {
    const std::vector<int> columns = kept_samples(picture.width(), step);
    const std::vector<int> rows = kept_samples(picture.height(), step);
    const auto pooled = [step](int middle, int samples) {
        if (middle == 0 || middle == samples - 1) return std::pair(middle, middle + 1);
        return std::pair(std::max(middle - step / 2, 0), std::min(middle - step / 2 + step, samples));
    };
    Grid<Colour> thinned(static_cast<int>(columns.size()), static_cast<int>(rows.size()));
    for (int row = 0; row < thinned.height(); ++row) {
        const auto [top, bottom] = pooled(rows[row], picture.height());
        for (int column = 0; column < thinned.width(); ++column) {
            const auto [left, right] = pooled(columns[column], picture.width());
            int r = 0, g = 0, b = 0;
            for (int y = top; y < bottom; ++y) {
                for (int x = left; x < right; ++x) {
                    r += picture(x, y).r;
                    g += picture(x, y).g;
                    b += picture(x, y).b;
                }
            }
            const float share = 1 / static_cast<float>((bottom - top) * (right - left));
            const auto mean = [share](int sum) { return static_cast<float>(sum) * share; };
            thinned(column, row) = rgb(pack(mean(r), mean(g), mean(b)));
        }
    }
    return thinned;
}

Float3 east_tangent(const Float3& normal) {
    const float per_length = 1 / math::hypot(normal[0], normal[1]);
    return {normal[1] * per_length, -normal[0] * per_length, 0};
}

Grid<Colour> bake_normals(const MeshTile& tile, std::span<const MeshPoint> points,
                          std::span<const Float3> normals, std::span<const std::uint32_t> triangles,
                          int step) {
    const std::vector<int> columns = kept_samples(tile.width(), step);
    const std::vector<int> rows = kept_samples(tile.height(), step);
    const auto width = static_cast<int>(columns.size());
    std::vector<int> row_of(tile.height(), -1);
    for (std::size_t row = 0; row < rows.size(); ++row) row_of[rows[row]] = static_cast<int>(row);

    Grid<Float3> shaded(tile.width(), static_cast<int>(rows.size()));
    for (std::size_t first = 0; first < triangles.size(); first += 3) {
        const std::uint32_t* own = &triangles[first];
        const std::array corners{points[own[0]], points[own[1]], points[own[2]]};
        const auto plane = [&](int axis) {
            return MeshPlane(corners, normals[own[0]][axis], normals[own[1]][axis], normals[own[2]][axis]);
        };
        const std::array planes{plane(0), plane(1), plane(2)};
        for_each_span(corners, [&](int y, int first_x, int end_x) {
            if (row_of[y] < 0) return;
            Float3* out = shaded.row(row_of[y]);
            for (int x = first_x; x < end_x; ++x) {
                for (int axis = 0; axis < 3; ++axis) out[x][axis] = static_cast<float>(planes[axis].at(x, y));
            }
        });
    }

    Grid<Colour> picture(width, shaded.height());
    const auto per_x_m = static_cast<float>(0.5 / (step * tile.grid.cell_x_m));
    const auto per_y_m = static_cast<float>(0.5 / (step * tile.grid.cell_y_m));
    std::array<float, kMeshTileSamples> nx{}, ny{}, nz{}, west{}, north{};
    PackedRow packed{};
    for (int row = 0; row < picture.height(); ++row) {
        const float* above = tile.padded_row(rows[row] - step);
        const float* here = tile.padded_row(rows[row]);
        const float* below = tile.padded_row(rows[row] + step);
        for (int i = 0; i < width; ++i) {
            const int x = columns[i];
            nx[i] = shaded(x, row)[0];
            ny[i] = shaded(x, row)[1];
            nz[i] = shaded(x, row)[2];
            west[i] = (here[x - step] - here[x + step]) * per_x_m;
            north[i] = (above[x] - below[x]) * per_y_m;
        }
        for (int i = 0; i < width; ++i) {
            // The true normal is along (west, 1, north). Project it on the tangent, (ny, -nx, 0), on the
            // normal's cross product with that, and on the normal.
            const float flat = nx[i] * nx[i] + ny[i] * ny[i];
            const float per_tangent = 1 / std::sqrt(flat);
            const float per_normal = 1 / std::sqrt(flat + nz[i] * nz[i]);
            const float scale = 127 / std::sqrt(1 + west[i] * west[i] + north[i] * north[i]);
            const float in_plane = west[i] * nx[i] + ny[i];
            packed[i] = pack(128 + scale * per_tangent * (west[i] * ny[i] - nx[i]),
                             128 + scale * per_tangent * per_normal * (nz[i] * in_plane - north[i] * flat),
                             128 + scale * per_normal * std::max(in_plane + north[i] * nz[i], 0.0F));
        }
        unpack(packed, width, picture.row(row));
    }
    return picture;
}

}  // namespace thalweg
