// Chooses the weather: a Markov chain that takes one hashed step each game hour, under whatever the host
// forces. See docs/weather.md.
#pragma once

#include "core/hash.hpp"
#include "sky/climate.hpp"
#include "sky/conditions.hpp"

namespace thalweg::sky {

enum class Preset : std::uint8_t {
    clear,
    partly_cloudy,
    overcast,
    fog,
    drizzle,
    rain,
    thunderstorm,
    snow,
    blizzard,
    dust_storm,
};
constexpr std::array<std::string_view, 10> kPresetNames{"clear",    "partly_cloudy", "overcast",     "fog",
                                                        "drizzle",  "rain",          "thunderstorm", "snow",
                                                        "blizzard", "dust_storm"};

/// The share of each `CloudType`. They sum to 1.
using CloudShares = std::array<double, 5>;

/// The values of a preset, or a blend of several.
struct Weather {
    double cloud_cover = 0;
    CloudShares clouds{};
    /// At the ground, with the clear air's.
    double extinction_per_m = 0;
    /// The part of that which lies in a shallow layer.
    double ground_fog_per_m = 0;
    /// As liquid. What is scheduled varies with the place, and what is forced does not.
    double scheduled_mm_h = 0;
    double forced_mm_h = 0;
    /// The part of `forced_mm_h` that is snow at any temperature.
    double forced_snow_mm_h = 0;
    /// How far forced snow has brought its frost, 0 to 1.
    double chill = 0;
    /// How far the air is from its usual humidity towards saturation. Negative is drier.
    double damp = 0;
    double wind_m_s = 0;
    double dust = 0;
    double strikes_per_min = 0;

    double precipitation_mm_h(double rain_factor = 1) const {
        return scheduled_mm_h * rain_factor + forced_mm_h;
    }
    void keep(Keeper& keeper);
    bool operator==(const Weather&) const = default;
};

/// As it is when forced.
Weather weather_of(Preset preset);

/// One hour of the schedule.
struct Outlook {
    GameTime time = 0;
    Preset preset = Preset::clear;
    /// Once it has blended in, where the rain pattern is 1.
    double precipitation_mm_h = 0;
    /// At the reference height.
    double temperature_c = 0;

    bool operator==(const Outlook&) const = default;
};

class Director {
public:
    Director(Seed seed, const Climate& climate, const Location& location, GameTime now);

    /// The hour that has begun keeps its weather.
    void set_climate(const Climate& climate, const Location& location);
    /// After a jump of the clock from `before`: the chain starts again from Clear, and forcing goes on.
    void restart(GameTime before, GameTime now);
    /// Steps the chain up to the hour of `now`.
    void catch_up(GameTime now);

    /// Blends from the present weather to `preset`, or with none back to the schedule.
    void force(std::optional<Preset> preset, GameTime now, GameTime blend);
    std::optional<Preset> forced() const { return forced_; }

    // `time` lies in the hour that the chain has reached, or at its end.
    Preset scheduled(GameTime time) const;
    /// Until then the weather is one smooth curve. It is half an hour away at most.
    GameTime next_break(GameTime time) const;
    /// `later_ms` is a time after `time`, up to the next break, that need not be whole.
    Weather weather(GameTime time, double later_ms = 0) const;
    /// All but the wind and the sunlight.
    Conditions conditions(const Weather& weather, GameTime time, double rain_factor) const;
    /// A unit vector on the map: where the wind goes to.
    Vec2 wind_heading(GameTime time) const;

    /// The `hours` whole hours after that of `now`.
    std::vector<Outlook> forecast(GameTime now, int hours) const;

    /// `now` is the saved clock's time.
    void keep(Keeper& keeper, GameTime now);

private:
    /// The chain knows how hard something falls; the temperature says what. So it has no snow of its own.
    enum class State : std::uint8_t { clear, partly, overcast, fog, drizzle, steady, storm, dust };
    static constexpr int kStates = 8;

    struct Month {
        /// For each state, the cumulative chance of each next one.
        std::array<std::array<double, kStates>, kStates> rows;
        /// The mean of a spell.
        std::array<double, kStates> rate_mm_h;
    };
    struct Spell {
        State state = State::clear;
        bool frozen = false;
        double rate_mm_h = 0;

        bool operator==(const Spell&) const = default;
    };
    struct Chain {
        std::int64_t hour = 0;
        Spell before;
        Spell now;
    };

    Month plan_month(int month) const;
    void step(Chain& chain) const;
    double season(GameTime time) const;
    /// The temperature is the sum of these two.
    double swing_k(GameTime time, double cloud_cover) const;
    double day_mean_c(GameTime time) const;
    static Preset preset_of(const Spell& spell, bool in_season);
    Weather spell_weather(const Spell& spell, double in_season) const;

    Seed schedule_;
    Seed intensity_;
    Seed anomaly_;
    Seed heading_;
    Climate climate_;
    Location location_;
    std::array<Month, 12> months_{};

    Chain chain_;
    std::optional<Preset> forced_;
    Weather blend_from_;
    GameTime blend_start_ = 0;
    GameTime blend_ms_ = 0;
};

}  // namespace thalweg::sky
