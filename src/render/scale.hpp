#pragma once

#include <span>

#include "core/parallel.hpp"
#include "render/numbers.hpp"
#include "render/sheet.hpp"

namespace thalweg {

/// Colours for values. The ticks lie evenly along the ramp however they are spaced, and values in between
/// are placed in proportion.
struct Scale {
    std::vector<float> ticks;
    Key key;

    /// `value(tick)` is what the mapped grid holds where the key says `tick`.
    Scale(std::string heading, Ramp ramp, const std::vector<double>& labelled,
          double (*value)(double) = nullptr)
        : key{std::move(heading), std::move(ramp)} {
        for (const double tick : labelled) {
            ticks.push_back(static_cast<float>(value != nullptr ? value(tick) : tick));
            key.labels.push_back(number_text(tick));
        }
    }

    /// Replaces each value with its place on the ramp.
    void place(std::span<float> values) const {
        std::vector<float> places(values.size());
        const float step = 1.0F / static_cast<float>(ticks.size() - 1);
        for (std::size_t tick = 1; tick < ticks.size(); ++tick) {
            const float from = ticks[tick - 1];
            const float per_unit = 1.0F / (ticks[tick] - from);
            for (std::size_t i = 0; i < values.size(); ++i)
                places[i] += step * saturate((values[i] - from) * per_unit);
        }
        std::ranges::copy(places, values.begin());
    }

    Canvas paint(const Context& ctx, Grid<float> values) const {
        const ColourTable colours(key.ramp);
        Canvas map(values.width(), values.height());
        parallel_rows(ctx, map.height(), [&](int y) {
            const std::span row(values.row(y), values.width());
            place(row);
            std::ranges::transform(row, map.row(y), std::cref(colours));
        });
        return map;
    }
};

}  // namespace thalweg
