// The weather of the last days, one record for each local date.
#pragma once

#include <span>
#include <vector>

#include "sky/clock.hpp"

namespace thalweg::sky {

/// Temperatures are those of the reference height. Amounts are liquid.
struct DayRecord {
    /// Since 1970-01-01.
    std::int64_t day = 0;
    double hours = 0;
    double mean_c = 0;
    double low_c = 0;
    double high_c = 0;
    double humidity = 0;
    double precipitation_mm = 0;
    /// The part of that which fell as snow.
    double snow_mm = 0;

    Date date() const { return date_of(day * kDayMs); }
    /// Takes in more hours: means are weighted by time.
    void add(const DayRecord& more);
    void keep(Keeper& keeper);
    bool operator==(const DayRecord&) const = default;
};

struct ClimateSummary {
    int days = 0;
    /// With 1 mm or more; with a low under 0 °C; with a high under 0 °C.
    int wet_days = 0;
    int frost_days = 0;
    int icing_days = 0;
    /// The means, extremes and totals of them all. Its `day` is the first.
    DayRecord whole;
};

/// Nothing for no days.
std::optional<ClimateSummary> summarise(std::span<const DayRecord> days);

class History {
public:
    static constexpr int kMostDays = 40'000;

    /// Keeps that many completed days.
    explicit History(int days = 31) : most_(days) {}

    /// `stretch` lies within one day, and after all that came before.
    void record(const DayRecord& stretch);
    /// Forgets the day of `now`, and all after it.
    void rewind(GameTime now);

    /// The last `count` days that ended by `now`, oldest first.
    std::span<const DayRecord> completed(GameTime now, int count) const;
    /// The day of `now` so far.
    std::optional<DayRecord> today(GameTime now) const;

    void keep(Keeper& keeper);
    bool operator==(const History&) const = default;

private:
    std::int32_t most_;
    std::vector<DayRecord> days_;
};

}  // namespace thalweg::sky
