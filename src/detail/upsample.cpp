#include "detail/upsample.hpp"

#include <cmath>
#include <stdexcept>
#include <utility>

namespace thalweg {
namespace {

/// A cubic reads one sample before and two after, and the values that it reads come from a 3x3 stencil.
constexpr int kBefore = 2;
constexpr int kAfter = 3;

Patch::Tap tap_at(double position) {
    const double whole = std::floor(position);
    return {static_cast<int>(whole), static_cast<float>(position - whole)};
}

Patch::Tap column_tap(const Frame& geology, const Frame& frame, int x) {
    const int column = frame.wraps ? frame.column(x) : x;
    Patch::Tap tap = tap_at(column * (frame.cell_m / geology.cell_m) +
                            (frame.origin_x_m - geology.origin_x_m) / geology.cell_m);
    tap.before += (x - column) / frame.width * geology.width;
    return tap;
}

Patch::Tap row_tap(const Frame& geology, const Frame& frame, int y) {
    return tap_at(y * (frame.cell_m / geology.cell_m) +
                  (frame.origin_y_m - geology.origin_y_m) / geology.cell_m);
}

struct Spline {
    float w0, w2, w3;

    explicit Spline(float t)
        : w0((1 - t) * (1 - t) * (1 - t) / 6), w2((1 + 3 * t * (1 + t * (1 - t))) / 6), w3(t * t * t / 6) {}
    // By differences, so that level ground stays exactly level.
    float operator()(float a, float b, float c, float d) const {
        return b + (w0 * (a - b) + w2 * (c - b) + w3 * (d - b));
    }
};

struct Monotone {
    float rise, first, second;

    explicit Monotone(float t)
        : rise(t * t * (3 - 2 * t)), first(t * (1 - t) * (1 - t)), second(t * t * (t - 1)) {}
    static float tangent(float before, float after) {
        const float most = 3 * greater(lesser(before, after), 0.0F);
        const float least = 3 * lesser(greater(before, after), 0.0F);
        return held(0.5F * (before + after), least, most);
    }
    float operator()(float a, float b, float c, float d) const {
        return b + (rise * (c - b) + first * tangent(b - a, c - b) + second * tangent(c - b, d - c));
    }
};

}  // namespace

SampleWindow patch_window(const Frame& geology, const Frame& frame, const SampleWindow& area) {
    const int x = column_tap(geology, frame, area.x).before - kBefore;
    const int y = row_tap(geology, frame, area.y).before - kBefore;
    return {x, y, column_tap(geology, frame, area.end_x() - 1).before + kAfter + 1 - x,
            row_tap(geology, frame, area.end_y() - 1).before + kAfter + 1 - y};
}

Patch::Patch(Simd simd, const DetailSource& source, const Frame& frame, const SampleWindow& area)
    : simd_(simd), source_(&source), area_(area), window_(patch_window(source.frame, frame, area)) {
    const Frame& world = source.frame;
    const auto checked = [](int place, int count) {
        if (place < 0 || place >= count)
            throw std::out_of_range("detail was given too little of the geology");
        return place;
    };
    for (int x = window_.x; x < window_.end_x(); ++x) {
        source_x_.push_back(checked(source.column(x), source.height_m->width()));
    }
    for (int y = window_.y; y < window_.end_y(); ++y) {
        source_y_.push_back(checked(source.row(y), source.height_m->height()));
    }
    for (int x = area.x; x < area.end_x(); ++x) {
        taps_x_.push_back(column_tap(world, frame, x));
        taps_x_.back().before -= window_.x;
    }
    for (int y = area.y; y < area.end_y(); ++y) {
        taps_y_.push_back(row_tap(world, frame, y));
        taps_y_.back().before -= window_.y;
    }
    height_m_ = read(source.height_m, 0.0F);
}

Patch::Values Patch::read(const Grid<float>* grid, float otherwise) const {
    Values values(window_.size(), otherwise);
    if (grid == nullptr) return values;
    float* out = values.data();
    for (const int y : source_y_) {
        const float* row = grid->row(y);
        for (const int x : source_x_) *out++ = row[x];
    }
    return values;
}

Patch::Values Patch::sunken_land() const {
    Values values(window_.size());
    const auto sea_m = static_cast<float>(source_->sea_level_m);
    std::size_t i = 0;
    for (const int y : source_y_) {
        const std::uint8_t* land = source_->land->row(y);
        for (const int x : source_x_) {
            values[i] = land[x] != 0 && height_m_[i] <= sea_m ? 1.0F : 0.0F;
            ++i;
        }
    }
    return values;
}

SampleWindow Patch::land_bounds() const {
    const auto sea_m = static_cast<float>(source_->sea_level_m);
    std::vector<std::uint8_t> columns(window_.width);
    std::vector<std::uint8_t> rows(window_.height);
    const float* h = height_m_.data();
    for (int y = 0; y < window_.height; ++y) {
        const std::uint8_t* land = source_->land->row(source_y_[y]);
        for (int x = 0; x < window_.width; ++x, ++h) {
            if (*h >= sea_m || land[source_x_[x]] != 0) columns[x] = rows[y] = 1;
        }
    }
    // The first of the taps that read land, and how many there are from it to the last.
    const auto span = [](const std::vector<Tap>& taps, const std::vector<std::uint8_t>& land) {
        const auto reads_land = [&](Tap tap) {
            return (land[tap.before - 1] | land[tap.before] | land[tap.before + 1] | land[tap.before + 2]) !=
                   0;
        };
        const auto first = std::find_if(taps.begin(), taps.end(), reads_land);
        const auto end = std::find_if(taps.rbegin(), taps.rend(), reads_land).base();
        return std::pair(static_cast<int>(first - taps.begin()), std::max(0, static_cast<int>(end - first)));
    };
    const auto [x, width] = span(taps_x_, columns);
    const auto [y, height] = span(taps_y_, rows);
    return {area_.x + x, area_.y + y, width, height};
}

template <class Body>
void Patch::sweep_inside(const Body& body) const {
    const Index width = window_.width;
    for (Index y = 1; y + 1 < window_.height; ++y)
        vector_for(simd_, y * width + 1, (y + 1) * width - 1, body);
}

Patch::Values Patch::sharpened_height_m() const {
    Values values(window_.size());
    const auto sea_m = static_cast<float>(source_->sea_level_m);
    sweep_inside([=, h = height_m_.data(), out = values.data(), s = Index{window_.width}](Index i) {
        const auto lowest = [=](Index at) { return lesser(lesser(h[at - 1], h[at]), h[at + 1]); };
        const auto highest = [=](Index at) { return greater(greater(h[at - 1], h[at]), h[at + 1]); };
        const float lo = lesser(lesser(lowest(i - s), lowest(i)), lowest(i + s));
        const float hi = greater(greater(highest(i - s), highest(i)), highest(i + s));
        const auto up = [=](Index to) { return h[i + to] - h[i]; };
        const float axes = (up(-1) + up(1)) + (up(-s) + up(s));
        const float corners = (up(-s - 1) + up(s + 1)) + (up(1 - s) + up(s - 1));
        // The spline blurs by a sixth of the Laplacian. This stencil of it is the same in all directions.
        const float sharp = held(h[i] - (4 * axes + corners) * (1.0F / 36), lo, hi);
        const float room = 0.5F * std::abs(h[i] - sea_m);
        out[i] = held(sharp, h[i] - room, h[i] + room);
    });
    return values;
}

Patch::Values Patch::slope() const {
    Values values(window_.size());
    const auto per_m = static_cast<float>(1.0 / source_->frame.cell_m);
    sweep_inside([=, h = height_m_.data(), out = values.data(), s = Index{window_.width}](Index i) {
        const auto both_ways = [=](Index to) {
            return (h[i + to] - h[i]) * (h[i + to] - h[i]) + (h[i - to] - h[i]) * (h[i - to] - h[i]);
        };
        const float sum =
            0.25F * (both_ways(1) + both_ways(s)) + 0.125F * (both_ways(s + 1) + both_ways(s - 1));
        out[i] = std::sqrt(sum) * per_m;
    });
    return values;
}

template <class Curve>
void Patch::resample(const Values& values, const SampleWindow& part, const RowPlaces& out) const {
    const Tap* columns = &taps_x_[part.x - area_.x];
    const Index width = part.width;
    std::vector<Curve> curves;
    curves.reserve(width);
    for (Index x = 0; x < width; ++x) curves.emplace_back(columns[x].share);

    // The last four rows of the patch, each widened to the final grid.
    Values widened(4 * width);
    const auto wide_row = [&](int row) { return &widened[(row & 3) * width]; };
    int next_row = 0;
    for (int y = part.y; y < part.end_y(); ++y) {
        const Tap tap = taps_y_[y - area_.y];
        for (next_row = std::max(next_row, tap.before - 1); next_row <= tap.before + 2; ++next_row) {
            const float* row = &values[next_row * Index{window_.width}];
            float* wide = wide_row(next_row);
            for (Index x = 0; x < width; ++x) {
                const float* at = row + columns[x].before;
                wide[x] = curves[x](at[-1], at[0], at[1], at[2]);
            }
        }
        vector_for(simd_, 0, width,
                   [to = out(y), curve = Curve(tap.share), a = wide_row(tap.before - 1),
                    b = wide_row(tap.before), c = wide_row(tap.before + 1),
                    d = wide_row(tap.before + 2)](Index x) { to[x] = curve(a[x], b[x], c[x], d[x]); });
    }
}

void Patch::spline(const Values& values, const SampleWindow& part, const RowPlaces& out) const {
    resample<Spline>(values, part, out);
}

void Patch::interpolate(const Values& values, const SampleWindow& part, const RowPlaces& out) const {
    resample<Monotone>(values, part, out);
}

}  // namespace thalweg
