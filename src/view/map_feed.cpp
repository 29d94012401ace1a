#include "view/map_feed.hpp"

#include <Imath/half.h>

#include <algorithm>

namespace thalweg::view {
namespace {

constexpr int kTile = 32;

std::size_t modulo(std::int64_t at, int side) {
    return static_cast<std::size_t>((at % side + side) % side);
}

}  // namespace

std::vector<Rectangle> MapFeed::changes(const MapWindow& window, std::string& halves) {
    if (window.samples.empty()) return {};
    const int side = window.side;
    const auto channels = static_cast<std::size_t>(window.channels);
    const std::size_t row = side * channels;
    const std::size_t turn = modulo(-window.first[0], side) * channels;
    turned_.resize(window.samples.size());
    for (int y = 0; y < side; ++y) {
        const float* from = &window.samples[y * row];
        std::rotate_copy(from, from + turn, from + row, &turned_[modulo(window.first[1] + y, side) * row]);
    }

    const bool whole = sent_.size() != turned_.size();
    std::vector<Rectangle> rectangles;
    for (int y = 0; y < side; y += kTile) {
        const int height = std::min(kTile, side - y);
        for (int x = 0; x < side; x += kTile) {
            const int width = std::min(kTile, side - x);
            bool differs = whole;
            for (int j = y; j < y + height && !differs; ++j) {
                const std::size_t at = j * row + x * channels;
                differs = !std::equal(&turned_[at], &turned_[at] + width * channels, &sent_[at]);
            }
            if (!differs) continue;
            if (!rectangles.empty() && rectangles.back()[1] == y &&
                rectangles.back()[0] + rectangles.back()[2] == x) {
                rectangles.back()[2] += width;
            } else {
                rectangles.push_back({x, y, width, height});
            }
        }
    }

    std::vector<imath_half_bits_t> line(row);
    for (const auto [x, y, width, height] : rectangles) {
        for (int j = y; j < y + height; ++j) {
            const float* from = &turned_[j * row + x * channels];
            std::transform(from, from + width * channels, line.begin(), [](float value) {
                return imath_float_to_half(std::clamp<float>(value, -HALF_MAX, HALF_MAX));
            });
            halves.append(reinterpret_cast<const char*>(line.data()), width * channels * sizeof(line[0]));
        }
    }
    sent_.swap(turned_);
    return rectangles;
}

}  // namespace thalweg::view
