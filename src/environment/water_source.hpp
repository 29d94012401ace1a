// Where waves and floating bodies learn of the calm water.
#pragma once

#include <optional>

#include "chunk/footing.hpp"

namespace thalweg::environment {

struct WaterPoint {
    /// Of the surface, or of the ground where it is dry. Absolute.
    float level_m = 0;
    float depth_m = 0;
    /// East and south.
    float velocity_x_m_s = 0;
    float velocity_y_m_s = 0;
};

class WaterSource {
public:
    virtual ~WaterSource() = default;
    virtual std::optional<WaterPoint> water_at(Vec2 place) const = 0;
};

/// The world's own water with no current, for waves without ground maps. The footing must outlast it.
class StoredWater final : public WaterSource {
public:
    explicit StoredWater(const Footing& footing) : footing_(footing) {}
    std::optional<WaterPoint> water_at(Vec2 place) const override {
        if (!(std::abs(place.x) < 1e9 && std::abs(place.y) < 1e9)) return std::nullopt;
        const VoxelColumn column = footing_.column(static_cast<int>(std::floor(place.x + 0.5)),
                                                   static_cast<int>(std::floor(place.y + 0.5)));
        const float level_m = std::max(column.water_m, column.height_m);
        return WaterPoint{level_m, level_m - column.height_m};
    }

private:
    const Footing& footing_;
};

}  // namespace thalweg::environment
