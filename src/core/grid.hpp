#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "core/buffer.hpp"
#include "core/frame.hpp"

namespace thalweg {

/// Samples row by row, north first, with no padding. A grid does not know where it lies: a `Frame` says so.
/// It starts zeroed and is copied only by `clone`.
template <class T>
class Grid {
public:
    Grid() = default;
    Grid(int width, int height)
        : width_(width),
          height_(height),
          samples_(static_cast<std::size_t>(width) * static_cast<std::size_t>(height)) {}
    Grid(int width, int height, T value) : Grid(width, height) { std::fill(begin(), end(), value); }
    explicit Grid(const Frame& frame) : Grid(frame.width, frame.height) {}
    Grid(const Frame& frame, T value) : Grid(frame.width, frame.height, value) {}

    Grid clone() const {
        if (empty()) return {};
        Grid copy(width_, height_);
        std::copy(begin(), end(), copy.begin());
        return copy;
    }

    int width() const { return width_; }
    int height() const { return height_; }
    std::size_t size() const { return samples_.size(); }
    bool empty() const { return samples_.empty(); }

    std::size_t index(int x, int y) const {
        assert(x >= 0 && x < width_ && y >= 0 && y < height_);
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
    }
    T& operator()(int x, int y) { return samples_[index(x, y)]; }
    const T& operator()(int x, int y) const { return samples_[index(x, y)]; }
    T& operator[](std::size_t i) { return samples_[i]; }
    const T& operator[](std::size_t i) const { return samples_[i]; }
    T* row(int y) { return data() + index(0, y); }
    const T* row(int y) const { return data() + index(0, y); }

    T* data() { return samples_.data(); }
    const T* data() const { return samples_.data(); }
    T* begin() { return samples_.begin(); }
    T* end() { return samples_.end(); }
    const T* begin() const { return samples_.begin(); }
    const T* end() const { return samples_.end(); }

    bool operator==(const Grid& other) const {
        return width_ == other.width_ && std::equal(begin(), end(), other.begin(), other.end());
    }

private:
    int width_ = 0;
    int height_ = 0;
    Buffer<T> samples_;
};

/// 1 where something holds, 0 elsewhere.
using Mask = Grid<std::uint8_t>;

}  // namespace thalweg
