#pragma once

#include <array>
#include <vector>

#include "detail/sheet.hpp"
#include "detail/source.hpp"

namespace thalweg {

/// The geology samples that a `Patch` for `area` reads, before they are wrapped or held at the world's edge.
SampleWindow patch_window(const Frame& geology, const Frame& frame, const SampleWindow& area);

/// The geology under an area of the final grid.
class Patch {
public:
    using Values = std::vector<float>;

    Patch(Simd simd, const DetailSource& source, const Frame& frame, const SampleWindow& area);

    /// Of the geology. `Values` has one for each of its samples.
    const SampleWindow& window() const { return window_; }
    /// A rectangle of the area outside which all is sea. It may be empty.
    SampleWindow land_bounds() const;
    /// `Sheet::land` for the area.
    std::vector<Runs> land_runs() const;

    /// A grid's samples, or `otherwise` everywhere if it is null.
    Values read(const Grid<float>* grid, float otherwise) const;
    const Values& height_m() const { return height_m_; }
    /// Values whose spline follows the heights closely, yet stays within their local range and keeps each
    /// side of the shore on its side of sea level.
    Values sharpened_height_m() const;
    /// Rise over run. A crest or a gully takes the slope of its sides.
    Values slope() const;
    /// 1 on land that lies below sea level.
    Values sunken_land() const;

    /// Where a final column or row lies among the patch's.
    struct Tap {
        int before;
        float share;
    };
    const Tap& column(int x) const { return taps_x_[x - area_.x]; }
    const Tap& row(int y) const { return taps_y_[y - area_.y]; }
    Simd simd() const { return simd_; }

private:
    /// Sets to 1 each column in which row `y` of the window has land, and says whether it has any.
    bool mark_land(int y, std::vector<std::uint8_t>& columns) const;
    template <class Body>
    void sweep_inside(const Body& body) const;

    Simd simd_;
    const DetailSource* source_;
    SampleWindow area_;
    SampleWindow window_;
    /// Of each column and row, in the source's grids.
    std::vector<int> source_x_, source_y_;
    std::vector<Tap> taps_x_, taps_y_;
    Values height_m_;
};

/// A cubic B-spline: smooth to the second derivative, and with no negative weight to ring.
struct Spline {
    float w0, w2, w3;

    explicit Spline(float t);
    float operator()(float a, float b, float c, float d) const;
};

/// A monotone cubic (Fritsch & Carlson 1980) that passes through the values and never overshoots them.
struct Monotone {
    float rise, first, second;

    explicit Monotone(float t);
    float operator()(float a, float b, float c, float d) const;
};

/// Brings values of a patch up to the final grid, for the columns of `part`. It is quickest from north to
/// south.
template <class Curve>
class Upsampler {
public:
    Upsampler(const Patch& patch, Patch::Values values, const SampleWindow& part);

    /// Writes the columns from `first` to before `end`, of row `y`.
    void row(int y, int first, int end, float* out);
    /// Writes each row of `part` to `place(y)`.
    template <class Place>
    void rows(const SampleWindow& part, const Place& place) {
        for (int y = part.y; y < part.end_y(); ++y) row(y, part.x, part.end_x(), place(y));
    }

private:
    const float* widened(int row);

    const Patch* patch_;
    Patch::Values values_;
    int first_x_;
    std::vector<Curve> curves_;
    /// Four rows of the patch, each widened to the final grid, and which they are.
    Patch::Values widened_;
    std::array<int, 4> held_{-1, -1, -1, -1};
};

}  // namespace thalweg
