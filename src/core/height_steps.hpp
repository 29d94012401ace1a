#pragma once

#include <cstdint>
#include <span>

#include "core/params.hpp"

namespace thalweg {

/// Heights as 16-bit samples, the same in every file that has them.
class HeightSteps {
public:
    /// The heights that 0 and 65535 stand for.
    explicit HeightSteps(const Range<double>& elevation_m)
        : lowest_m_(elevation_m.lo), per_m_(kTop / (elevation_m.hi - elevation_m.lo)) {}

    /// The nearest, or 0 or 65535 for a height out of range.
    std::uint16_t operator()(float height_m) const {
        const double half_up = (height_m - lowest_m_) * per_m_ + 0.5;
        const double above = half_up > 0 ? half_up : 0;
        return static_cast<std::uint16_t>(static_cast<int>(above < kTop ? above : kTop));
    }
    void operator()(std::span<const float> height_m, std::uint16_t* out) const {
        for (std::size_t i = 0; i < height_m.size(); ++i) out[i] = (*this)(height_m[i]);
    }

private:
    static constexpr double kTop = 65535;

    double lowest_m_;
    double per_m_;
};

}  // namespace thalweg
