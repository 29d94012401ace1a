#include "detail/upsample.hpp"

#include <cmath>
#include <cstring>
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

float tangent(float before, float after) {
    const float most = 3 * greater(lesser(before, after), 0.0F);
    const float least = 3 * lesser(greater(before, after), 0.0F);
    return held(0.5F * (before + after), least, most);
}

/// Whether any of `marks` that the taps from `first` to `last` read is set.
bool any_read(const std::vector<std::uint8_t>& marks, const Patch::Tap& first, const Patch::Tap& last) {
    return std::any_of(marks.begin() + first.before - 1, marks.begin() + last.before + 3,
                       [](std::uint8_t mark) { return mark != 0; });
}

}  // namespace

Spline::Spline(float t)
    : w0((1 - t) * (1 - t) * (1 - t) / 6), w2((1 + 3 * t * (1 + t * (1 - t))) / 6), w3(t * t * t / 6) {}

// By differences, so that level ground stays exactly level.
float Spline::operator()(float a, float b, float c, float d) const {
    return b + (w0 * (a - b) + w2 * (c - b) + w3 * (d - b));
}

Monotone::Monotone(float t)
    : rise(t * t * (3 - 2 * t)), first(t * (1 - t) * (1 - t)), second(t * t * (t - 1)) {}

float Monotone::operator()(float a, float b, float c, float d) const {
    return b + (rise * (c - b) + first * tangent(b - a, c - b) + second * tangent(c - b, d - c));
}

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

bool Patch::mark_land(int y, std::vector<std::uint8_t>& columns) const {
    const auto sea_m = static_cast<float>(source_->sea_level_m);
    const float* h = &height_m_[static_cast<std::size_t>(y) * window_.width];
    const std::uint8_t* land = source_->land->row(source_y_[y]);
    const int* from = source_x_.data();
    std::uint8_t* marks = columns.data();
    std::uint8_t any = 0;
    for (int x = 0, width = window_.width; x < width; ++x) {
        const std::uint8_t mark = (h[x] >= sea_m ? 1 : 0) | (land[from[x]] != 0 ? 1 : 0);
        marks[x] |= mark;
        any |= mark;
    }
    return any != 0;
}

SampleWindow Patch::land_bounds() const {
    std::vector<std::uint8_t> columns(window_.width);
    std::vector<std::uint8_t> rows(window_.height);
    for (int y = 0; y < window_.height; ++y) rows[y] = mark_land(y, columns) ? 1 : 0;
    // The first of the taps that read land, and how many there are from it to the last.
    const auto span = [](const std::vector<Tap>& taps, const std::vector<std::uint8_t>& land) {
        const auto reads_land = [&](const Tap& tap) { return any_read(land, tap, tap); };
        const auto first = std::find_if(taps.begin(), taps.end(), reads_land);
        const auto end = std::find_if(taps.rbegin(), taps.rend(), reads_land).base();
        return std::pair(static_cast<int>(first - taps.begin()), std::max(0, static_cast<int>(end - first)));
    };
    const auto [x, width] = span(taps_x_, columns);
    const auto [y, height] = span(taps_y_, rows);
    return {area_.x + x, area_.y + y, width, height};
}

std::vector<Runs> Patch::land_runs() const {
    // The taps at the two ends of the run that starts at `at`, with its margin.
    const auto first = [](const std::vector<Tap>& taps, int at) {
        return taps[std::max(at - Sheet::kShoreMargin, 0)];
    };
    const auto last = [](const std::vector<Tap>& taps, int at) {
        return taps[std::min<std::size_t>(at + kRun + Sheet::kShoreMargin, taps.size()) - 1];
    };
    std::vector<Runs> land;
    for (int y = 0; y < area_.height; y += kRun) {
        std::vector<std::uint8_t> columns(window_.width);
        for (int at = first(taps_y_, y).before - 1; at <= last(taps_y_, y).before + 2; ++at)
            mark_land(at, columns);
        Runs& runs = land.emplace_back((area_.width + kRun - 1) / kRun);
        for (int x = 0; x < area_.width; x += kRun) {
            if (any_read(columns, first(taps_x_, x), last(taps_x_, x))) runs.add(x / kRun);
        }
    }
    return land;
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
Upsampler<Curve>::Upsampler(const Patch& patch, Patch::Values values, const SampleWindow& part)
    : patch_(&patch), values_(std::move(values)), first_x_(part.x), widened_(held_.size() * part.width) {
    curves_.reserve(part.width);
    for (int x = part.x; x < part.end_x(); ++x) curves_.emplace_back(patch.column(x).share);
}

template <class Curve>
const float* Upsampler<Curve>::widened(int row) {
    const Index width = std::ssize(curves_);
    const std::size_t slot = row % held_.size();
    float* wide = &widened_[slot * width];
    if (std::exchange(held_[slot], row) == row) return wide;

    // Each column's four values are first laid side by side, from where whole vectors can take them.
    constexpr Index kBatch = 256;
    alignas(64) std::array<float, 4 * kBatch> fours;  // NOLINT(*-member-init): written before it is read.
    const float* values = &values_[static_cast<std::size_t>(row) * patch_->window().width];
    const Patch::Tap* taps = &patch_->column(first_x_);
    for (Index done = 0; done < width; done += kBatch) {
        const Index count = std::min(kBatch, width - done);
        for (Index x = 0; x < count; ++x)
            std::memcpy(&fours[4 * x], values + taps[done + x].before - 1, 4 * sizeof(float));
        wide_for(patch_->simd(), 0, count,
                 [out = wide + done, curves = &curves_[done], at = fours.data()](Index x) {
                     out[x] = curves[x](at[4 * x], at[4 * x + 1], at[4 * x + 2], at[4 * x + 3]);
                 });
    }
    return wide;
}

template <class Curve>
void Upsampler<Curve>::row(int y, int first, int end, float* out) {
    const Patch::Tap tap = patch_->row(y);
    const auto near = [&](int by) { return widened(tap.before + by) + (first - first_x_); };
    wide_for(patch_->simd(), 0, end - first,
             [out, curve = Curve(tap.share), a = near(-1), b = near(0), c = near(1), d = near(2)](Index x) {
                 out[x] = curve(a[x], b[x], c[x], d[x]);
             });
}

template class Upsampler<Spline>;
template class Upsampler<Monotone>;

}  // namespace thalweg
