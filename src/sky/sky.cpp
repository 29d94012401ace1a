#include "sky/sky.hpp"

#include "chunk/footing.hpp"
#include "sky/limits.hpp"

namespace thalweg::sky {
namespace {

/// The wind among the clouds, against that at 10 m.
constexpr double kWindAloft = 2;
constexpr double kBoilMS = 1.2;

SkySettings checked(SkySettings settings) {
    settings.location.check();
    settings.climate.check();
    settings.gusts.check();
    check_within("the time scale", settings.time_scale, 0, Clock::kMostScale);
    check_within("the days of history", settings.history_days, 0, History::kMostDays);
    const RainPattern& rain = settings.rain;
    if (!rain.factors.empty() && (rain.factors.size() != rain.frame.size() || rain.frame.width < 1))
        throw InputError("the rain pattern does not fill its frame. Give a factor for each sample.");
    for (const float factor : rain.factors) check_within("a factor of the rain pattern", factor, 0, 1e4);
    return settings;
}

Seed seed_of(const SkySettings& settings) {
    return Seed(settings.seed)["sky"];
}

double wrapped(double metres) {
    return metres - kCloudPeriodM * std::floor(metres / kCloudPeriodM);
}

/// Kasten & Czeplak (1980). Daylight has about 115 lm in a watt.
double sunlight_w_m2(const Body& sun, const Weather& weather) {
    return sun.lux / 115 * (1 - 0.75 * math::pow(weather.cloud_cover, 3.4)) * (1 - 0.4 * weather.dust);
}

double rainfall_of(const Weather& weather, const Conditions& conditions) {
    return weather.precipitation_mm_h() * (1 - conditions.snow_fraction(conditions.temperature_c));
}

/// What a piece averages over time. The shares of snow go by the amount that falls instead.
constexpr std::array kAveraged{&Conditions::temperature_c,      &Conditions::humidity,
                               &Conditions::precipitation_mm_h, &Conditions::cloud_cover,
                               &Conditions::extinction_per_m,   &Conditions::dust,
                               &Conditions::sunlight_w_m2};

void add(Piece& sums, const Conditions& now, double rainfall_mm_h, double hours) {
    Conditions& sum = sums.mean;
    for (double Conditions::*number : kAveraged) sum.*number += hours * now.*number;
    sum.wind_m_s = sum.wind_m_s + now.wind_m_s * hours;
    sum.snow_season += hours * now.precipitation_mm_h * now.snow_season;
    sum.forced_snow += hours * now.precipitation_mm_h * now.forced_snow;
    sum.cloud_type = now.cloud_type;
    sums.rainfall_mm_h += hours * rainfall_mm_h;
}

Piece empty_sums(GameTime start, GameTime end, double reference_m) {
    Piece sums{
        start, static_cast<double>(end - start) / kHourMs, {.reference_m = reference_m, .snow_season = 0}, 0};
    for (double Conditions::*number : kAveraged) sums.mean.*number = 0;
    return sums;
}

Piece mean_of(Piece piece, const Climate& climate) {
    Conditions& mean = piece.mean;
    if (mean.precipitation_mm_h > 0) {
        mean.snow_season /= mean.precipitation_mm_h;
        mean.forced_snow /= mean.precipitation_mm_h;
    } else {
        mean.snow_season = climate.snow_season ? climate.snow_season->factor(piece.start) : 1;
    }
    for (double Conditions::*number : kAveraged) mean.*number /= piece.hours;
    mean.wind_m_s = mean.wind_m_s * (1 / piece.hours);
    piece.rainfall_mm_h /= piece.hours;
    return piece;
}

}  // namespace

double Fog::extinction_per_m(double height_m) const {
    const double thinned =
        ground_per_m > 0 ? math::exp(-std::max(height_m - floor_m, 0.0) / kScaleHeightM) : 0;
    return kClearExtinctionPerM + haze_per_m + ground_per_m * thinned;
}

double Fog::transmittance(Point3 from, Point3 to) const {
    // The ground fog between the floor and a height, in scale heights.
    const auto column = [&](double height_m) {
        const double up = (height_m - floor_m) / kScaleHeightM;
        return up < 0 ? up : 1 - math::exp(-up);
    };
    const double rise = (to.z - from.z) / kScaleHeightM;
    const double mean_per_m =
        std::abs(rise) < 1e-5
            ? extinction_per_m((from.z + to.z) / 2)
            : kClearExtinctionPerM + haze_per_m + ground_per_m * (column(to.z) - column(from.z)) / rise;
    return math::exp(-mean_per_m * (to - from).length());
}

Sky::Sky(SkySettings settings, const Footing* footing, const Solids* solids)
    : settings_(checked(std::move(settings))),
      footing_(footing),
      solids_(solids),
      clock_{time_of(settings_.date, settings_.hour), settings_.time_scale},
      focus_{0, 0, settings_.location.reference_m},
      drift_m_(Vec2{seed_of(settings_)["east"].unit(), seed_of(settings_)["south"].unit()} * kCloudPeriodM),
      boil_m_(seed_of(settings_)["up"].unit() * kCloudPeriodM),
      director_(seed_of(settings_), settings_.climate, settings_.location, clock_.time),
      history_(settings_.history_days) {
    start_systems();
    set_focus(focus_);
}

void Sky::start_systems() {
    const Seed seed = seed_of(settings_);
    const double level_m = settings_.location.reference_m;
    if (settings_.systems.wind) wind_.emplace(seed["wind"], settings_.gusts, footing_, solids_, level_m);
    if (settings_.systems.cloud_shadow) shadow_.emplace(settings_.simd);
    if (settings_.systems.lightning) lightning_.emplace(seed["lightning"], footing_, level_m);
}

void Sky::set_solids(const Solids* solids) {
    solids_ = solids;
    if (wind_) wind_->set_solids(solids);
}

void Sky::update(double real_s, const OnPiece& on_piece) {
    check_within("the time step", real_s, 0, kMostStepS);
    if (!latched_) real_s = 0;
    if (!clock_.paused) {
        const double due_ms = std::min<double>(clock_.carried_ms + 1000 * real_s * clock_.scale, kDayMs);
        const double whole_ms = std::max(std::floor(due_ms + 0.5), 0.0);
        pass(static_cast<GameTime>(whole_ms), on_piece);
        clock_.carried_ms = due_ms - whole_ms;
    }
    latched_ = true;
    const std::int64_t before_us = real_us_;
    real_us_ += std::llround(1e6 * real_s);
    settle();
    if (wind_) wind_->blow(real_s);
    if (shadow_) shadow_->update(real_s, shadow_view());
    if (lightning_)
        lightning_->update(before_us, real_us_, {weather_.strikes_per_min, temperature_at(focus_), focus_});
}

void Sky::fast_forward(double game_hours, const OnPiece& on_piece) {
    check_within("the number of hours to skip", game_hours, 0, kMostSkipHours);
    pass(std::llround(game_hours * kHourMs), on_piece);
    settle();
}

void Sky::set_time(GameTime time, const OnPiece& on_piece) {
    if (!in_calendar(time))
        throw InputError("the time is outside the calendar. Give one in the years 1 to 9999.");
    const GameTime before = clock_.time;
    if (time >= before && time - before <= kHourMs) {
        pass(time - before, on_piece);
    } else {
        clock_.time = time;
        director_.restart(before, time);
        if (time < before) history_.rewind(time);
    }
    settle();
}

void Sky::pass(GameTime duration, const OnPiece& on_piece) {
    const GameTime end = clock_.time + duration;
    if (!in_calendar(end)) throw InputError("the calendar ends with the year 9999. Set an earlier date.");
    while (clock_.time < end) {
        const GameTime piece_end = std::min(end, (whole(clock_.time, kHourMs) + 1) * kHourMs);
        Piece sums = empty_sums(clock_.time, piece_end, settings_.location.reference_m);
        while (clock_.time < piece_end)
            integrate(std::min(piece_end, director_.next_break(clock_.time)), on_piece ? &sums : nullptr);
        if (settings_.systems.director) {
            director_.catch_up(clock_.time);
        } else {
            director_.restart(clock_.time, clock_.time);
        }
        if (on_piece) on_piece(mean_of(sums, settings_.climate));
    }
}

// Gauss's rule of three points is exact for the blends' cubics, so totals do not depend on the step.
void Sky::integrate(GameTime end, Piece* sums) {
    constexpr std::array<double, 3> kPoints{0.1127016653792583, 0.5, 0.8872983346207417};
    constexpr std::array<double, 3> kWeights{5.0 / 18, 8.0 / 18, 5.0 / 18};
    const GameTime start = clock_.time;
    clock_.time = end;
    if (!settings_.systems.history && !shadow_ && sums == nullptr) return;

    const auto length_ms = static_cast<double>(end - start);
    const GameTime middle = start + (end - start) / 2;
    const Vec2 heading = shadow_ || sums != nullptr ? director_.wind_heading(middle) : Vec2{};
    const Body sun = sums != nullptr ? sun_at(middle, settings_.location) : Body{};
    DayRecord stretch{
        .day = whole(start, kDayMs), .hours = length_ms / kHourMs, .low_c = 1e9, .high_c = -1e9};
    double blown_m = 0;
    for (std::size_t i = 0; i < kPoints.size(); ++i) {
        const double later_ms = kPoints[i] * length_ms;
        const double hours = kWeights[i] * stretch.hours;
        const Weather weather = director_.weather(start, later_ms);
        Conditions now = director_.conditions(weather, start + static_cast<GameTime>(later_ms), rain_factor_);
        stretch.mean_c += kWeights[i] * now.temperature_c;
        stretch.low_c = std::min(stretch.low_c, now.temperature_c);
        stretch.high_c = std::max(stretch.high_c, now.temperature_c);
        stretch.humidity += kWeights[i] * now.humidity;
        stretch.precipitation_mm += hours * now.precipitation_mm_h;
        stretch.snow_mm += hours * now.snow_mm_h(now.reference_m);
        blown_m += 3600 * hours * weather.wind_m_s;
        if (sums == nullptr) continue;
        now.wind_m_s = heading * weather.wind_m_s;
        now.sunlight_w_m2 = sunlight_w_m2(sun, weather);
        add(*sums, now, rainfall_of(weather, now), hours);
    }
    if (settings_.systems.history) history_.record(stretch);
    if (shadow_) {
        const Vec2 drift_m = drift_m_ + heading * (kWindAloft * blown_m);
        drift_m_ = {wrapped(drift_m.x), wrapped(drift_m.y)};
        boil_m_ = wrapped(boil_m_ + kBoilMS * length_ms / 1000);
    }
}

void Sky::settle() {
    heavens_ = heavens_at(clock_.time, settings_.location);
    weather_ = director_.weather(clock_.time);
    conditions_ = director_.conditions(weather_, clock_.time, rain_factor_);
    conditions_.wind_m_s = director_.wind_heading(clock_.time) * weather_.wind_m_s;
    conditions_.sunlight_w_m2 = sunlight_w_m2(heavens_.sun, weather_);
    if (wind_) wind_->follow(conditions_.wind_m_s, focus_.flat());
    if (shadow_)
        clouds_ = {cloud_shape(weather_.cloud_cover, weather_.clouds, cloud_floor_m()), drift_m_, boil_m_};
}

// Clouds keep their height as the focus moves, and most peaks stay under even a low deck.
double Sky::cloud_floor_m() const {
    const double reference_m = settings_.location.reference_m;
    return footing_ != nullptr ? std::max(reference_m, footing_->settings().elevation_m.hi - 500)
                               : reference_m;
}

ShadowView Sky::shadow_view() const {
    return ShadowView::about({focus_.x, focus_.y, ground_m_}, clouds_.value_or(CloudField{}),
                             heavens_.cloud_light().direction);
}

void Sky::refresh_shadows() {
    if (shadow_) shadow_->refresh(shadow_view());
}

void Sky::set_time_scale(double scale) {
    check_within("the time scale", scale, 0, Clock::kMostScale);
    clock_.scale = scale;
}

void Sky::set_focus(Point3 focus) {
    if (!within_reach(focus)) throw InputError("the focus is not in any world. Give finite metres.");
    ground_m_ = footing_ != nullptr
                    ? std::max<double>(footing_->height_m(focus.flat()), footing_->settings().sea_level_m)
                    : settings_.location.reference_m;
    focus_ = focus;
    rain_factor_ = settings_.rain.at(focus.flat());
    settle();
}

void Sky::set_location(const Location& location) {
    location.check();
    settings_.location = location;
    director_.set_climate(settings_.climate, location);
    if (wind_) wind_->set_level(location.reference_m);
    if (lightning_) lightning_->set_level(location.reference_m);
    set_focus(focus_);
}

void Sky::set_climate(const Climate& climate) {
    climate.check();
    settings_.climate = climate;
    director_.set_climate(climate, settings_.location);
    settle();
}

void Sky::force(Preset preset, double blend_hours) {
    check_within("the preset", static_cast<int>(preset), 0, kPresetNames.size() - 1);
    blend_to(preset, blend_hours);
}

void Sky::release(double blend_hours) {
    blend_to(std::nullopt, blend_hours);
}

void Sky::blend_to(std::optional<Preset> preset, double blend_hours) {
    check_within("the blend time", blend_hours, 0, 8784);
    // A host that asks again in every frame must not hold the blend at its start.
    if (preset == director_.forced() && blend_hours > 0) return;
    director_.force(preset, clock_.time, std::llround(blend_hours * kHourMs));
    settle();
}

void Sky::strike(Point3 position, int strokes) {
    if (!lightning_) throw InputError("lightning is off. Turn it on to script a strike.");
    lightning_->script(position, strokes);
}

std::optional<double> Sky::cloud_shadow_at(Point3 point) const {
    const ShadowGrid* grid = shadow_ ? shadow_->grid() : nullptr;
    if (grid == nullptr) return std::nullopt;
    return grid->at(point, drift_m_).value_or(1);
}

double Sky::mean_transmittance() const {
    if (const ShadowGrid* grid = shadow_ ? shadow_->grid() : nullptr) return grid->mean;
    return 1 - weather_.cloud_cover * (1 - weather_.clouds[static_cast<std::size_t>(CloudType::thin)]);
}

double Sky::illuminance_at(Point3 point) const {
    const ShadowGrid* grid = shadow_ ? shadow_->grid() : nullptr;
    const double mean = mean_transmittance();
    return heavens_.illuminance_lux(grid != nullptr ? grid->at(point, drift_m_).value_or(mean) : mean);
}

Exposure Sky::exposure() const {
    return Exposure::metered(heavens_.illuminance_lux(mean_transmittance()));
}

std::vector<Outlook> Sky::forecast(int hours) const {
    check_within("the number of hours to forecast", hours, 0, kMostForecastHours);
    return director_.forecast(clock_.time, settings_.systems.director ? hours : 0);
}

double Sky::rainfall_mm_h() const {
    return rainfall_of(weather_, conditions_);
}

double Sky::precipitation_at(Point3 point) const {
    return weather_.precipitation_mm_h(settings_.rain.at(point.flat()));
}

Fog Sky::fog() const {
    return {weather_.extinction_per_m - weather_.ground_fog_per_m - kClearExtinctionPerM,
            weather_.ground_fog_per_m, ground_m_};
}

double Sky::dust_at(Point3 point) const {
    return weather_.dust * math::smoothstep(2000.0, 200.0, point.z - ground_m_);
}

std::optional<double> Sky::cloud_cover_at(Point3 point) const {
    if (!clouds_ || !within_reach(point)) return std::nullopt;
    return cloud_opacity(*clouds_, point);
}

std::span<const Strike> Sky::strikes() const {
    return lightning_ ? lightning_->strikes() : std::span<const Strike>();
}

std::span<const Thunder> Sky::thunder() const {
    return lightning_ ? lightning_->thunder() : std::span<const Thunder>();
}

std::optional<Strike> Sky::flashing() const {
    return lightning_ ? lightning_->flashing(real_s()) : std::nullopt;
}

void Sky::keep(Keeper& keeper) {
    keeper.require(keeper.part("clock", [&] {
        keeper(clock_, latched_, real_us_, focus_, settings_.seed, settings_.location, settings_.gusts);
        keeper.require(within_reach(focus_) && real_us_ >= 0 && real_us_ < std::int64_t{1} << 60U);
    }));
    keeper.part("climate", [&] { keeper(settings_.climate); });
    if (keeper.restoring()) {
        director_ = Director(seed_of(settings_), settings_.climate, settings_.location, clock_.time);
        history_ = History(settings_.history_days);
        start_systems();
        set_focus(focus_);
    }
    keeper.part("director", [&] { director_.keep(keeper, clock_.time); });
    if (keeper.restoring() && !settings_.systems.director) director_.restart(clock_.time, clock_.time);

    // A system that is off has an empty part, so a save opens whichever systems were on.
    keeper.part("history", [&] {
        if (settings_.systems.history) keeper(history_);
    });
    keeper.part("wind", [&] {
        if (wind_) keeper(*wind_);
    });
    keeper.part("clouds", [&] {
        if (shadow_) keeper(drift_m_, boil_m_, *shadow_);
        keeper.require(within_reach({drift_m_.x, drift_m_.y, boil_m_}));
    });
    keeper.part("lightning", [&] {
        if (lightning_) keeper(*lightning_);
    });
    if (keeper.restoring()) settle();
}

}  // namespace thalweg::sky
