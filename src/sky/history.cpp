#include "sky/history.hpp"

#include "core/keeper.hpp"

namespace thalweg::sky {

void DayRecord::add(const DayRecord& more) {
    if (hours == 0) {
        *this = more;
        return;
    }
    hours += more.hours;
    mean_c += (more.mean_c - mean_c) * more.hours / hours;
    humidity += (more.humidity - humidity) * more.hours / hours;
    low_c = std::min(low_c, more.low_c);
    high_c = std::max(high_c, more.high_c);
    precipitation_mm += more.precipitation_mm;
    snow_mm += more.snow_mm;
}

void DayRecord::keep(Keeper& keeper) {
    keeper(day, hours, mean_c, low_c, high_c, humidity, precipitation_mm, snow_mm);
    keeper.require(day > -10'000'000 && day < 10'000'000 && hours > 0);
}

std::optional<ClimateSummary> summarise(std::span<const DayRecord> days) {
    if (days.empty()) return std::nullopt;
    ClimateSummary summary;
    for (const DayRecord& day : days) {
        ++summary.days;
        summary.wet_days += day.precipitation_mm >= 1 ? 1 : 0;
        summary.frost_days += day.low_c < 0 ? 1 : 0;
        summary.icing_days += day.high_c < 0 ? 1 : 0;
        summary.whole.add(day);
    }
    return summary;
}

void History::record(const DayRecord& stretch) {
    if (!days_.empty() && days_.back().day == stretch.day) {
        days_.back().add(stretch);
        return;
    }
    if (std::ssize(days_) > most_) days_.erase(days_.begin());
    days_.push_back(stretch);
}

void History::rewind(GameTime now) {
    std::erase_if(days_, [&](const DayRecord& record) { return record.day >= whole(now, kDayMs); });
}

std::span<const DayRecord> History::completed(GameTime now, int count) const {
    const std::span<const DayRecord> ended = std::span(days_).first(days_.size() - (today(now) ? 1 : 0));
    return ended.last(std::min<std::size_t>(std::clamp<int>(count, 0, most_), ended.size()));
}

std::optional<DayRecord> History::today(GameTime now) const {
    if (days_.empty() || days_.back().day != whole(now, kDayMs)) return std::nullopt;
    return days_.back();
}

void History::keep(Keeper& keeper) {
    keeper(most_, days_);
    keeper.require(most_ >= 0 && most_ <= kMostDays && std::ssize(days_) <= most_ + 1);
}

}  // namespace thalweg::sky
