#pragma once

#include <functional>
#include <vector>

#include "detail/sheet.hpp"
#include "detail/source.hpp"

namespace thalweg {

/// The geology samples that a `Patch` for `area` reads, before they are wrapped or held at the world's edge.
SampleWindow patch_window(const Frame& geology, const Frame& frame, const SampleWindow& area);

/// Gives the place to write a row of the final grid to.
using RowPlaces = std::function<float*(int y)>;

inline RowPlaces rows_of(const Sheet& sheet, Sheet::Plane plane, const SampleWindow& part) {
    return [&sheet, plane, x = part.x](int y) { return &plane[sheet.index(x, y)]; };
}

/// The geology under an area of the final grid, and the means to bring it up to that grid.
class Patch {
public:
    using Values = std::vector<float>;

    Patch(Simd simd, const DetailSource& source, const Frame& frame, const SampleWindow& area);

    /// Of the geology. `Values` has one for each of its samples.
    const SampleWindow& window() const { return window_; }
    /// A rectangle of the area outside which all is sea. It may be empty.
    SampleWindow land_bounds() const;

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

    // These write `part` of the area to `out`.

    /// A cubic B-spline: smooth to the second derivative, and with no negative weight to ring.
    void spline(const Values& values, const SampleWindow& part, const RowPlaces& out) const;
    /// A monotone cubic (Fritsch & Carlson 1980) that passes through the values and never overshoots them.
    void interpolate(const Values& values, const SampleWindow& part, const RowPlaces& out) const;

    /// Where a final column or row lies among the patch's.
    struct Tap {
        int before;
        float share;
    };

private:
    template <class Curve>
    void resample(const Values& values, const SampleWindow& part, const RowPlaces& out) const;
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

}  // namespace thalweg
