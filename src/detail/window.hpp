#pragma once

#include <algorithm>
#include <cstddef>

namespace thalweg {

/// A rectangle of a frame's samples. On a cylinder its columns may run past the seam, on either side.
struct SampleWindow {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    int end_x() const { return x + width; }
    int end_y() const { return y + height; }
    std::size_t size() const { return static_cast<std::size_t>(width) * static_cast<std::size_t>(height); }
    SampleWindow grown(int margin) const {
        return {x - margin, y - margin, width + 2 * margin, height + 2 * margin};
    }
    /// Its part from row `first` to before `end`, which may be empty.
    SampleWindow rows(int first, int end) const {
        const int top = std::max(y, first);
        return {x, top, width, std::max(0, std::min(end_y(), end) - top)};
    }
    /// The least rectangle that holds both.
    SampleWindow joined(const SampleWindow& other) const {
        const int left = std::min(x, other.x);
        const int top = std::min(y, other.y);
        return {left, top, std::max(end_x(), other.end_x()) - left, std::max(end_y(), other.end_y()) - top};
    }
    bool operator==(const SampleWindow&) const = default;
};

}  // namespace thalweg
