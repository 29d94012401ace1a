#pragma once

#include "render/canvas.hpp"
#include "trial/weather_run.hpp"

namespace thalweg {

/// Temperature above, and rain and snow below: by the day, or for a long run by the month or the year. There
/// must be a day.
Canvas draw_weather_chart(const Context& ctx, std::span<const sky::DayRecord> days, std::string_view title,
                          std::string_view subtitle);

}  // namespace thalweg
