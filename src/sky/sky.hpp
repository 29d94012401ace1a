// Time, light and weather, as one deterministic simulation. See docs/weather.md.
#pragma once

#include <functional>

#include "sky/cloud_shadow.hpp"
#include "sky/director.hpp"
#include "sky/history.hpp"
#include "sky/light.hpp"
#include "sky/lightning.hpp"
#include "sky/wind.hpp"

namespace thalweg::sky {

/// The clock, the sun and the moon always run. A system that is off takes no time and no memory, and its
/// queries have no value.
struct SkySystems {
    /// Off, the sky stays clear unless the host forces a preset.
    bool director = true;
    bool history = true;
    bool wind = true;
    bool cloud_shadow = true;
    bool lightning = true;
};

struct SkySettings {
    std::int64_t seed = 0;
    Location location;
    Climate climate;
    RainPattern rain;
    Date date;
    double hour = 12;
    double time_scale = 1;
    int history_days = 31;
    GustParams gusts;
    SkySystems systems;
    /// It changes no result.
    Simd simd = best_simd_level();

    void adopt(WorldClimate world) {
        location = world.location;
        climate = world.climate;
        rain = std::move(world.rain);
    }
};

/// A stretch of game time that lies within one hour of the clock.
struct Piece {
    GameTime start = 0;
    double hours = 0;
    /// Over that time, at the focus. The sum of `hours` times its precipitation does not depend on the step.
    Conditions mean;
    /// The director's own rainfall, for live erosion: the mean over the world, less what is snow at the
    /// reference height.
    double rainfall_mm_h = 0;
};
/// Called for each piece in turn. The clock stands at the piece's end; other queries catch up after the last.
using OnPiece = std::function<void(const Piece&)>;

/// The extinction at an absolute height z is `clear + haze + ground * exp(-max(z - floor, 0) / 50 m)`.
struct Fog {
    static constexpr double kScaleHeightM = 50;

    /// The weather's own share, without `kClearExtinctionPerM`.
    double haze_per_m = 0;
    double ground_per_m = 0;
    /// The ground under the focus.
    double floor_m = 0;

    double extinction_per_m(double height_m) const;
    /// Through all three terms.
    double transmittance(Point3 from, Point3 to) const;
};

/// Metres throughout: x east, y south, z up and absolute. A call that is given a bad value throws InputError
/// and changes nothing. Queries may run on many threads at once, between calls that change it.
class Sky {
public:
    static constexpr double kMostStepS = 3600;
    static constexpr double kMostSkipHours = 100 * 8766.0;
    static constexpr int kMostForecastHours = 8784;

    /// Both may be null, and must outlast it. With no footing the ground is level, at the reference height.
    explicit Sky(SkySettings settings, const Footing* footing = nullptr, const Solids* solids = nullptr);
    void set_solids(const Solids* solids);

    /// The first update only latches the clock: it passes no time. Any other passes `real_s` times the time
    /// scale, but 24 game hours at most.
    void update(double real_s, const OnPiece& on_piece = {});
    /// Passes game time alone, paused or not. Call `refresh_shadows` if they must be right at once.
    void fast_forward(double game_hours, const OnPiece& on_piece = {});
    /// Up to an hour ahead, this is a step. Anything else is a jump, which passes no weather: the schedule
    /// starts again from Clear, and the history gets a gap or loses the days that are now to come.
    void set_time(GameTime time, const OnPiece& on_piece = {});
    void set_time_scale(double scale);
    void set_paused(bool paused) { clock_.paused = paused; }
    void set_focus(Point3 focus);
    void set_location(const Location& location);
    void set_climate(const Climate& climate);
    /// Pins a preset, or with `release` goes back to the schedule, which has run on underneath.
    void force(Preset preset, double blend_hours);
    void release(double blend_hours);
    /// It strikes in the next update. Lightning must be on.
    void strike(Point3 position, int strokes = 1);
    /// Makes the whole shadow grid now, in a few milliseconds.
    void refresh_shadows();

    // Time and light.
    const Clock& clock() const { return clock_; }
    /// The real time that updates have passed.
    double real_s() const { return 1e-6 * static_cast<double>(real_us_); }
    const Location& location() const { return settings_.location; }
    const Climate& climate() const { return settings_.climate; }
    const SkySystems& systems() const { return settings_.systems; }
    Point3 focus() const { return focus_; }
    const Heavens& heavens() const { return heavens_; }
    /// Where the shadow grid has no value, it takes the mean transmittance.
    double illuminance_at(Point3 point) const;
    /// The transmittance: 1 in the light and outside the grid, and nothing before the first refresh.
    std::optional<double> cloud_shadow_at(Point3 point) const;
    /// Of the grid, or without one an estimate from the cover.
    double mean_transmittance() const;
    /// Metered from the mean, so that it holds still as a shadow passes. It has the helpers for lamps.
    Exposure exposure() const;

    // Weather.
    /// At the focus.
    const Conditions& conditions() const { return conditions_; }
    const Weather& weather() const { return weather_; }
    /// The forced preset, or else the scheduled one.
    Preset preset() const { return forced().value_or(scheduled()); }
    Preset scheduled() const { return director_.scheduled(clock_.time); }
    std::optional<Preset> forced() const { return director_.forced(); }
    /// The schedule from the next whole hour on, which forcing does not change. Empty with the director off.
    std::vector<Outlook> forecast(int hours) const;
    /// Completed days, oldest first. The view lasts until time next passes.
    std::span<const DayRecord> recent_days(int count) const { return history_.completed(clock_.time, count); }
    std::optional<ClimateSummary> recent_climate(int days) const { return summarise(recent_days(days)); }
    std::optional<DayRecord> today() const { return history_.today(clock_.time); }
    /// As `Piece::rainfall_mm_h`, at this moment.
    double rainfall_mm_h() const;

    double temperature_at(Point3 point) const { return conditions_.temperature_at(point.z); }
    /// In mm/h of liquid, before any shelter.
    double precipitation_at(Point3 point) const;
    double snow_fraction_at(Point3 point) const { return conditions_.snow_fraction(temperature_at(point)); }
    /// In m/s, with gusts. Nothing outside `Wind::kReachM` of the focus.
    std::optional<Point3> wind_at(Point3 point) const { return wind_ ? wind_->at(point) : std::nullopt; }
    /// Null when it is off.
    const Wind* wind() const { return wind_ ? &*wind_ : nullptr; }
    Fog fog() const;
    double visibility_at(Point3 point) const { return 3.912 / fog().extinction_per_m(point.z); }
    /// 1 near the ground in a dust storm.
    double dust_at(Point3 point) const;
    /// The share of the light from straight above that cloud stops. Nothing with the cloud shadow off.
    std::optional<double> cloud_cover_at(Point3 point) const;

    /// For `cloud_density`. Nothing with the cloud shadow off.
    const std::optional<CloudField>& clouds() const { return clouds_; }
    /// Null when it is off.
    const CloudShadow* cloud_shadow() const { return shadow_ ? &*shadow_ : nullptr; }

    /// The events of the last update.
    std::span<const Strike> strikes() const;
    std::span<const Thunder> thunder() const;
    /// The strike that shines now; its `flash(real_s())` says how brightly.
    std::optional<Strike> flashing() const;

    /// All but the rain pattern, the systems that are on and the SIMD level, which stay those of this object.
    void keep(Keeper& keeper);

private:
    void pass(GameTime duration, const OnPiece& on_piece);
    /// Moves the clock to `end`, over which the weather is smooth, and adds to `sums` where there are any.
    void integrate(GameTime end, Piece* sums);
    void blend_to(std::optional<Preset> preset, double blend_hours);
    void start_systems();
    /// Brings all that follows from the clock up to date.
    void settle();
    double cloud_floor_m() const;
    ShadowView shadow_view() const;

    SkySettings settings_;
    const Footing* footing_;
    const Solids* solids_;

    Clock clock_;
    bool latched_ = false;
    std::int64_t real_us_ = 0;
    Point3 focus_;
    Vec2 drift_m_;
    double boil_m_ = 0;
    Director director_;
    History history_;
    std::optional<Wind> wind_;
    std::optional<CloudShadow> shadow_;
    std::optional<Lightning> lightning_;

    // These follow from the above.
    double ground_m_ = 0;
    double rain_factor_ = 1;
    Heavens heavens_;
    Weather weather_;
    Conditions conditions_;
    std::optional<CloudField> clouds_;
};

}  // namespace thalweg::sky
