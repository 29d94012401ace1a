// A hand draws a smooth shore, and a real one has bays inside bays. Noise is added to the signed distance
// from the painted waterline, so land juts out and the sea reaches in while nothing away from the shore
// moves.
#include <cmath>
#include <cstring>

#include "core/math.hpp"
#include "core/parallel.hpp"
#include "paint/land.hpp"
#include "paint/planet.hpp"
#include "paint/relay_painting.hpp"
#include "paint/shore_window.hpp"

namespace thalweg {
namespace {

/// The noise levels off at this many standard deviations.
constexpr float kMostDeviations = 2.2F;

/// Where each sample along one axis of the grid falls in the painting, with pixel i centred on i.
std::vector<float> pixel_positions(int samples, int cells, int pixels) {
    std::vector<float> positions(samples);
    for (int i = 0; i < samples; ++i) positions[i] = static_cast<float>(1.0 * i * pixels / cells - 0.5);
    return positions;
}

int nearest(float position) {
    return static_cast<int>(position + 1.5F) - 1;
}

/// A rectangle of samples or pixels: [x0, x1) by [y0, y1).
struct Box {
    int x0, y0, x1, y1;
};

/// A point between four pixels of a window.
struct Between {
    int x, y;
    float east, south;

    template <class Value>
    float of(const Value& value) const {
        return math::lerp(math::lerp(value(x, y), value(x + 1, y), east),
                          math::lerp(value(x, y + 1), value(x + 1, y + 1), east), south);
    }
};

/// The painted shore in one window. Arrays of two are by side: the sea, then the land.
struct Shore {
    Grid<std::uint8_t> classes;
    Mask land;
    /// Squared, from within each side to the other.
    std::array<Shorts, 2> depth;
    /// The largest of those nearby, and further round for the marks that roughen.
    std::array<Shorts, 2> widest, widest_far;
    /// Empty where no mark has a say.
    Shorts jitter_parts;

    /// Positive on land.
    float signed_px(int x, int y) const {
        const std::uint8_t side = land(x, y);
        const float inside = std::sqrt(static_cast<float>(depth[side](x, y))) - 0.5F;
        return side != 0 ? inside : -inside;
    }

    /// The class of the nearest pixel on `side`.
    std::uint8_t nearest_class(int x, int y, int side) const {
        const Shorts& distance = depth[1 - side];
        while (distance(x, y) > 0) {
            const int from_x = x;
            const int from_y = y;
            for (int row = from_y - 1; row <= from_y + 1; ++row) {
                for (int column = from_x - 1; column <= from_x + 1; ++column) {
                    if (distance(column, row) < distance(x, y)) std::tie(x, y) = std::pair(column, row);
                }
            }
            if (x == from_x && y == from_y) break;
        }
        return classes(x, y);
    }
};

class Layer {
public:
    Layer(const PlanetSettings& settings, const Grid<std::uint8_t>& painted, const Grid<std::uint8_t>& marks)
        : frame_(settings.frame),
          canvas_{painted.width(), painted.height(), 1, frame_.wraps},
          painted_(&painted),
          marks_(&marks),
          is_land_(land_table(settings.legend)),
          columns_(pixel_positions(frame_.width, frame_.cells_across(), painted.width())),
          rows_(pixel_positions(frame_.height, frame_.height - 1, painted.height())),
          cell_px_(static_cast<float>(painted.width()) / static_cast<float>(frame_.cells_across())),
          shift_px_(kMostDeviations * static_cast<float>(settings.params.coast_jitter_px)),
          noise_(settings.seed["shore"], shore_noise(settings, painted.width())) {
        mark_parts_.fill(kJitterParts);
        for (std::size_t i = 0; i < settings.marks.marks.size() && !marks.empty(); ++i) {
            const double multiplier = std::min(settings.marks.marks[i].coast_jitter.value_or(1), 64.0);
            mark_parts_[i + 1] = static_cast<std::int16_t>(std::lround(multiplier * kJitterParts));
        }
        const auto [least, most] = std::minmax_element(mark_parts_.begin(), mark_parts_.end());
        marks_act_ = *least != *most;
        reach_px_ = shore_reach_px(shift_px_);
        far_reach_px_ = shore_reach_px(shift_px_ * static_cast<float>(*most) / kJitterParts);
    }

    /// Samples a side, such that the halo is a small part of a window.
    int tile_side() const {
        return std::clamp(static_cast<int>(static_cast<float>(12 * far_reach_px_ + 8) / cell_px_), 4, 512);
    }

    void lay(Simd simd, const Box& tile, Grid<std::uint8_t>& classes) const {
        copy_nearest(tile, classes);
        if (meets_shore(pixels_under(tile, far_reach_px_))) roughen(simd, tile, classes);
    }

    /// Whether every pixel that laying the tile reads is the same in `other`.
    bool reads_the_same(const Box& tile, const Grid<std::uint8_t>& other) const {
        const Box pixels = pixels_read(tile);
        const bool inside = pixels.x0 >= 0 && pixels.x1 <= canvas_.width;
        for (int y = pixels.y0; y < pixels.y1; ++y) {
            const std::uint8_t* own = painted_->row(canvas_.row(y));
            const std::uint8_t* theirs = other.row(canvas_.row(y));
            if (inside && std::memcmp(own + pixels.x0, theirs + pixels.x0, pixels.x1 - pixels.x0) == 0)
                continue;
            for (int x = pixels.x0; x < pixels.x1; ++x) {
                if (own[canvas_.column(x)] != theirs[canvas_.column(x)]) return false;
            }
        }
        return true;
    }

private:
    static NoiseParams shore_noise(const PlanetSettings& settings, int pixels) {
        const Frame& frame = settings.frame;
        const double wavelength_m =
            std::max(24.0, 16 * settings.params.coast_jitter_px) * frame.extent_x_m() / pixels;
        const int octaves = std::clamp(rung_of(wavelength_m / (2 * frame.cell_m)), 1, 9);
        return {wavelength_m, octaves, 0.58, frame.period_m()};
    }

    Box pixels_under(const Box& tile, int halo) const {
        return {nearest(columns_[tile.x0]) - halo, nearest(rows_[tile.y0]) - halo,
                nearest(columns_[tile.x1 - 1]) + halo + 1, nearest(rows_[tile.y1 - 1]) + halo + 1};
    }

    Box pixels_read(const Box& tile) const { return pixels_under(tile, 2 * far_reach_px_ + 3); }

    void copy_nearest(const Box& tile, Grid<std::uint8_t>& classes) const;
    bool meets_shore(const Box& pixels) const;
    Shore read_shore(const Box& pixels) const;
    float shift_px(const Shore& shore, const Between& at, float noise) const;
    void roughen(Simd simd, const Box& tile, Grid<std::uint8_t>& classes) const;

    Frame frame_;
    /// The painting's own pixels.
    Frame canvas_;
    const Grid<std::uint8_t>* painted_;
    const Grid<std::uint8_t>* marks_;
    std::array<std::uint8_t, 256> is_land_;
    std::array<std::int16_t, 256> mark_parts_{};
    bool marks_act_ = false;
    std::vector<float> columns_, rows_;
    float cell_px_;
    /// The furthest that an unmarked shore moves.
    float shift_px_;
    int reach_px_ = 0;
    int far_reach_px_ = 0;
    Noise noise_;
};

bool all_alike(const std::uint8_t* values, int count) {
    return std::memcmp(values, values + 1, count - 1) == 0;
}

void Layer::copy_nearest(const Box& tile, Grid<std::uint8_t>& classes) const {
    const Box pixels = pixels_under(tile, 0);
    const bool inside = pixels.x0 >= 0 && pixels.x1 <= canvas_.width;
    for (int y = tile.y0; y < tile.y1; ++y) {
        const std::uint8_t* in = painted_->row(canvas_.row(nearest(rows_[y])));
        std::uint8_t* out = classes.row(y);
        if (inside && all_alike(in + pixels.x0, pixels.x1 - pixels.x0)) {
            std::fill(out + tile.x0, out + tile.x1, in[pixels.x0]);
        } else {
            for (int x = tile.x0; x < tile.x1; ++x) out[x] = in[canvas_.column(nearest(columns_[x]))];
        }
    }
}

bool Layer::meets_shore(const Box& pixels) const {
    const bool inside = pixels.x0 >= 0 && pixels.x1 <= canvas_.width;
    const std::uint8_t side = is_land_[(*painted_)(canvas_.column(pixels.x0), canvas_.row(pixels.y0))];
    for (int y = pixels.y0; y < pixels.y1; ++y) {
        const std::uint8_t* in = painted_->row(canvas_.row(y));
        const int end =
            inside && all_alike(in + pixels.x0, pixels.x1 - pixels.x0) ? pixels.x0 + 1 : pixels.x1;
        for (int x = pixels.x0; x < end; ++x) {
            if (is_land_[in[canvas_.column(x)]] != side) return true;
        }
    }
    return false;
}

Shore Layer::read_shore(const Box& pixels) const {
    const int width = pixels.x1 - pixels.x0;
    const int height = pixels.y1 - pixels.y0;
    Shore shore{{width, height}, {width, height}};
    if (marks_act_) shore.jitter_parts = Shorts(width, height);
    const auto under = [](int pixel, int from, int to) {
        return static_cast<int>((2LL * pixel + 1) * to / (2LL * from));
    };
    for (int y = 0; y < height; ++y) {
        const int row = canvas_.row(pixels.y0 + y);
        const std::uint8_t* in = painted_->row(row);
        std::uint8_t* classes = shore.classes.row(y);
        std::uint8_t* land = shore.land.row(y);
        for (int x = 0; x < width; ++x) {
            const std::uint8_t id = in[canvas_.column(pixels.x0 + x)];
            classes[x] = id;
            land[x] = is_land_[id];
        }
        if (!marks_act_) continue;
        const std::uint8_t* marks = marks_->row(under(row, canvas_.height, marks_->height()));
        for (int x = 0; x < width; ++x) {
            shore.jitter_parts(x, y) =
                mark_parts_[marks[under(canvas_.column(pixels.x0 + x), canvas_.width, marks_->width())]];
        }
    }
    for (const int side : {0, 1}) {
        shore.depth[side] = squared_distance(shore.land, side == 0 ? 1 : 0, far_reach_px_ + 1);
        shore.widest[side] = widest_within(shore.depth[side], reach_px_);
        if (far_reach_px_ > reach_px_)
            shore.widest_far[side] = widest_within(shore.depth[side], far_reach_px_);
    }
    if (marks_act_) shore.jitter_parts = spread_marks(shore.jitter_parts, reach_px_, far_reach_px_);
    return shore;
}

/// How far the shore moves out to sea. It takes at most two thirds of the widest land or water nearby, which
/// spares islets, spits and straits.
float Layer::shift_px(const Shore& shore, const Between& at, float noise) const {
    float multiplier = 1;
    if (marks_act_) {
        multiplier =
            at.of([&](int x, int y) { return static_cast<float>(shore.jitter_parts(x, y)); }) / kJitterParts;
    }
    const int yielding = noise > 0 ? 0 : 1;
    const bool far = multiplier > 1 && far_reach_px_ > reach_px_;
    const Shorts& widest = far ? shore.widest_far[yielding] : shore.widest[yielding];
    const auto reach = static_cast<float>((far ? far_reach_px_ : reach_px_) + 1);
    const float half_width_px = at.of([&](int x, int y) {
        return std::min(std::sqrt(static_cast<float>(widest(x, y))), reach);
    }) - 0.5F;
    const float room_px = 2.0F / 3 * std::max(half_width_px - 0.5F * std::min(cell_px_, 1.0F), 0.0F);
    return noise / math::hypot(noise, kMostDeviations) *
           std::min({multiplier * shift_px_, room_px, kMostShiftPx});
}

void Layer::roughen(Simd simd, const Box& tile, Grid<std::uint8_t>& classes) const {
    const Box pixels = pixels_read(tile);
    const Shore shore = read_shore(pixels);
    const auto between = [&](int x, int y) {
        const int west = nearest(columns_[x] - 0.5F);
        const int north = nearest(rows_[y] - 0.5F);
        return Between{west - pixels.x0, north - pixels.y0, columns_[x] - static_cast<float>(west),
                       rows_[y] - static_cast<float>(north)};
    };

    std::vector<std::pair<int, int>> near;
    std::vector<float> x_m;
    std::vector<float> y_m;
    for (int y = tile.y0; y < tile.y1; ++y) {
        const int row = nearest(rows_[y]) - pixels.y0;
        const std::int16_t* at_sea = shore.depth[0].row(row);
        const std::int16_t* inland = shore.depth[1].row(row);
        for (int x = tile.x0; x < tile.x1; ++x) {
            const int column = nearest(columns_[x]) - pixels.x0;
            if (at_sea[column] + inland[column] > far_reach_px_ * far_reach_px_) continue;
            near.emplace_back(x, y);
            x_m.push_back(static_cast<float>(frame_.x_m(x)));
            y_m.push_back(static_cast<float>(frame_.y_m(y)));
        }
    }
    std::vector<float> noise(near.size());
    noise_.at(simd, x_m, y_m, noise);

    for (std::size_t i = 0; i < near.size(); ++i) {
        const auto [x, y] = near[i];
        const Between at = between(x, y);
        const float painted_px = at.of([&](int column, int row) { return shore.signed_px(column, row); });
        const float inland_px = painted_px + shift_px(shore, at, noise[i]);
        if (inland_px == 0) continue;
        classes(x, y) = shore.nearest_class(nearest(columns_[x]) - pixels.x0, nearest(rows_[y]) - pixels.y0,
                                            inland_px > 0 ? 1 : 0);
    }
}

template <class Visit>
void for_each_tile(const Context& ctx, const Frame& frame, int side, const Visit& visit) {
    const auto visit_band = [&](int first, int end) {
        for (int x = 0; x < frame.width; x += side)
            visit(Box{x, first, std::min(x + side, frame.width), end});
    };
    parallel_bands(ctx, frame.height, visit_band, side);
}

}  // namespace

Grid<std::uint8_t> lay_painting(const Context& ctx, const PlanetSettings& settings,
                                const Grid<std::uint8_t>& painted, const Grid<std::uint8_t>& marks) {
    const Layer layer(settings, painted, marks);
    Grid<std::uint8_t> classes(settings.frame);
    for_each_tile(ctx, settings.frame, layer.tile_side(),
                  [&](const Box& tile) { layer.lay(ctx.simd, tile, classes); });
    return classes;
}

Grid<std::uint8_t> relay_painting(const Context& ctx, const PlanetSettings& settings,
                                  const Grid<std::uint8_t>& painted, const Grid<std::uint8_t>& marks,
                                  const Grid<std::uint8_t>& was_painted, const Grid<std::uint8_t>& was_laid) {
    const Layer layer(settings, painted, marks);
    Grid<std::uint8_t> classes(settings.frame);
    parallel_rows(ctx, classes.height(),
                  [&](int y) { std::copy_n(was_laid.row(y), classes.width(), classes.row(y)); });
    for_each_tile(ctx, settings.frame, layer.tile_side(), [&](const Box& tile) {
        if (!layer.reads_the_same(tile, was_painted)) layer.lay(ctx.simd, tile, classes);
    });
    return classes;
}

}  // namespace thalweg
