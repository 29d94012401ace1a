#include "sky/director.hpp"

#include "sky/limits.hpp"

namespace thalweg::sky {
namespace {

constexpr GameTime kScheduledBlendMs = kHourMs / 2;

struct PresetRow {
    double cover;
    CloudType type;
    double visibility_m, precipitation_mm_h, wind_m_s, damp;
};
constexpr std::array<PresetRow, 10> kPresets{{
    {0.05, CloudType::cumulus, 40'000, 0, 2, -0.06},
    {0.4, CloudType::cumulus, 30'000, 0, 4, 0},
    {1, CloudType::stratus, 20'000, 0, 5, 0.2},
    {0.7, CloudType::stratus, 300, 0, 1, 1},
    {0.95, CloudType::stratus, 6000, 0.3, 3, 0.8},
    {1, CloudType::nimbostratus, 3000, 4, 7, 0.85},
    {1, CloudType::cumulonimbus, 1500, 25, 12, 0.85},
    {1, CloudType::stratus, 1500, 1.5, 3, 0.7},
    {1, CloudType::nimbostratus, 200, 3, 18, 0.7},
    {0.2, CloudType::thin, 800, 0, 18, -0.6},
}};

constexpr std::array kWeatherNumbers{&Weather::cloud_cover,
                                     &Weather::extinction_per_m,
                                     &Weather::ground_fog_per_m,
                                     &Weather::scheduled_mm_h,
                                     &Weather::forced_mm_h,
                                     &Weather::forced_snow_mm_h,
                                     &Weather::chill,
                                     &Weather::damp,
                                     &Weather::wind_m_s,
                                     &Weather::dust,
                                     &Weather::strikes_per_min};

Weather blend(Weather from, const Weather& to, double share) {
    for (double Weather::*number : kWeatherNumbers)
        from.*number = math::lerp(from.*number, to.*number, share);
    for (std::size_t i = 0; i < from.clouds.size(); ++i)
        from.clouds[i] = math::lerp(from.clouds[i], to.clouds[i], share);
    return from;
}

/// Smooth noise in time, with a mean of 0 and a standard deviation of 1.
double wander(Seed seed, GameTime time, GameTime period) {
    const std::int64_t knot = whole(time, period);
    const auto value = [&](std::int64_t at) {
        const std::uint64_t bits = seed[at].bits();
        return static_cast<double>((bits >> 32U) + (bits & 0xffffffffU)) * 0x1p-32 - 1;
    };
    const double share = static_cast<double>(time - knot * period) / static_cast<double>(period);
    return 2.842 * math::lerp(value(knot), value(knot + 1), share * share * (3 - 2 * share));
}

}  // namespace

void Weather::keep(Keeper& keeper) {
    for (double Weather::*number : kWeatherNumbers) {
        keeper(this->*number);
        keeper.require(this->*number >= (number == &Weather::damp ? -1 : 0));
    }
    keeper.require(std::max({cloud_cover, extinction_per_m, ground_fog_per_m, chill, damp, dust}) < 1.001 &&
                   std::max({scheduled_mm_h, forced_mm_h, forced_snow_mm_h, wind_m_s, strikes_per_min}) <
                       1e4);
    keeper(clouds);
    for (const double share : clouds) keeper.require(std::abs(share - 0.5) < 0.501);
}

Weather weather_of(Preset preset) {
    const PresetRow& row = kPresets.at(static_cast<std::size_t>(preset));
    const bool snowy = preset == Preset::snow || preset == Preset::blizzard;
    Weather weather{.cloud_cover = row.cover,
                    .extinction_per_m = 3.912 / row.visibility_m,
                    .forced_mm_h = row.precipitation_mm_h,
                    .forced_snow_mm_h = snowy ? row.precipitation_mm_h : 0,
                    .chill = snowy ? 1.0 : 0.0,
                    .damp = row.damp,
                    .wind_m_s = row.wind_m_s,
                    .dust = preset == Preset::dust_storm ? 1.0 : 0.0,
                    .strikes_per_min = preset == Preset::thunderstorm ? 4.0 : 0.0};
    weather.clouds[static_cast<std::size_t>(row.type)] = 1;
    if (preset == Preset::fog) weather.ground_fog_per_m = weather.extinction_per_m - 3.912 / 10'000;
    return weather;
}

Director::Director(Seed seed, const Climate& climate, const Location& location, GameTime now)
    : schedule_(seed["schedule"]),
      intensity_(seed["intensity"]),
      anomaly_(seed["anomaly"]),
      heading_(seed["heading"]),
      chain_{whole(now, kHourMs), {}, {}},
      blend_start_(now) {
    set_climate(climate, location);
}

void Director::set_climate(const Climate& climate, const Location& location) {
    climate_ = climate;
    location_ = location;
    for (int month = 0; month < 12; ++month) months_[month] = plan_month(month);
}

// The chain is reversible: the flow between neighbours i and j is link(i, j) w(i) w(j) in both directions.
// Its long-run shares then have a closed form, so the rates can be scaled to give the month's precipitation
// exactly, in any climate. The weights w come from Sinkhorn's (1964) balancing.
Director::Month Director::plan_month(int month) const {
    using PerState = std::array<double, kStates>;
    // In the order of `State`. Dust never follows rain, and fog comes only out of quiet weather.
    constexpr std::array<PerState, kStates> kLinks{{{0, 1, 0.05, 0.6, 0, 0, 0, 1},
                                                    {1, 0, 1, 0.5, 0.1, 0.3, 1, 1},
                                                    {0.05, 1, 0, 0.5, 1, 1, 0.7, 0},
                                                    {0.6, 0.5, 0.5, 0, 0.2, 0, 0, 0},
                                                    {0, 0.1, 1, 0.2, 0, 1, 0, 0},
                                                    {0, 0.3, 1, 0, 1, 0, 1.5, 0},
                                                    {0, 1, 0.7, 0, 0, 1.5, 0, 0},
                                                    {1, 1, 0, 0, 0, 0, 0, 0}}};
    const Climate& climate = climate_;
    const double summer = summer_at((month + 0.5) / 12, location_.latitude_deg);
    const double month_c = climate.mean_c + climate.seasonal_k * summer;
    const double cold = math::smoothstep(5.0, -3.0, month_c);
    const double rainy = 1 + climate.summer_rain * summer;

    const double wet = climate.precipitation_mm_yr > 0 ? climate.wet_share * math::lerp(1.0, rainy, 0.7) : 0;
    const double stormy = 0.16 * climate.storms * math::smoothstep(2.0, 24.0, month_c) + 0.08 * cold;
    const double drizzly = 0.32 - 0.15 * climate.storms;
    const double fog = 0.06 * climate.fog * (1 - 0.5 * summer);
    const double dust = 0.025 * climate.dust * (1 - cold) / (1 + 30 * wet);
    const double fair = 1 - wet - fog - dust;
    const double cloudy =
        std::clamp(climate.cloudiness + 0.3 * (rainy - 1) * climate.cloudiness - 0.08 * summer, 0.02, 1.0);
    const double overcast = 0.03 + 0.6 * cloudy * math::lerp(0.6, 1.0, cloudy);
    const double clear = 0.75 * math::square(1 - 0.65 * cloudy);
    const PerState wanted{fair * clear,  fair * (1 - clear - overcast), fair * overcast, fog,
                          wet * drizzly, wet * (1 - drizzly - stormy),  wet * stormy,    dust};
    // Clear spells lengthen where there is too little cloud to end them.
    const double clear_h = std::max(12.0, 12 * wanted[0] / wanted[1]);
    const PerState dwell_h{clear_h, 8, 8, 3, 4, math::lerp(4.0, 5.0, cold), math::lerp(1.2, 4.0, cold), 3};

    PerState weights = wanted;
    const auto pull = [&](int state) {
        double sum = 0;
        for (int next = 0; next < kStates; ++next) sum += kLinks[state][next] * weights[next];
        return sum;
    };
    for (int round = 0; round < 40; ++round) {
        for (int state = 0; state < kStates; ++state)
            weights[state] = wanted[state] / (dwell_h[state] * pull(state));
    }

    Month plan{};
    plan.rate_mm_h = {0, 0, 0, 0, 0.3, math::lerp(1.5, 0.6, cold), math::lerp(8.0, 1.25, cold), 0};
    double hours = 0;
    double fallen_mm = 0;
    for (int state = 0; state < kStates; ++state) {
        const double share = dwell_h[state] * weights[state] * pull(state);
        hours += share;
        fallen_mm += share * plan.rate_mm_h[state];
        double chance = 0;
        for (int next = 0; next < kStates; ++next) {
            const double leaves = kLinks[state][next] * weights[next] / pull(state);
            chance += (next == state ? dwell_h[state] - 1 : leaves) / dwell_h[state];
            plan.rows[state][next] = chance;
        }
    }
    // With very few wet hours, the total gives way before the rates become absurd.
    const double wanted_mm = hours * rainy * climate.precipitation_mm_yr / 8766;
    const double scale = fallen_mm > 0 ? std::min(wanted_mm / fallen_mm, 20.0) : 0;
    for (double& rate : plan.rate_mm_h) rate *= scale;
    return plan;
}

void Director::step(Chain& chain) const {
    const GameTime time = ++chain.hour * kHourMs;
    const Month& plan = months_[std::min(static_cast<int>(12 * year_share(time)), 11)];
    const auto& row = plan.rows[static_cast<std::size_t>(chain.now.state)];
    const double draw = schedule_[chain.hour].unit() * row.back();
    std::size_t next = 0;
    while (next + 1 < row.size() && draw >= row[next]) ++next;

    chain.before = chain.now;
    const auto state = static_cast<State>(next);
    // The sun burns fog off, so none starts in the middle of the day.
    const bool burnt_off = state == State::fog && std::abs(hour_of(time) - 13.5) < 4;
    if (state != chain.now.state && !burnt_off) {
        // The factor has a mean of 1, and at its most gives about the rates of forced weather.
        const double factor = 0.3 + 2.1 * math::square(intensity_[chain.hour].unit());
        chain.now = {state, false, factor * plan.rate_mm_h[next]};
    }
    const GameTime middle = time + kHourMs / 2;
    chain.now.frozen = chain.now.rate_mm_h > 0 && day_mean_c(middle) + swing_k(middle, 1) < 1;
}

void Director::restart(GameTime before, GameTime now) {
    chain_ = {whole(now, kHourMs), {}, {}};
    blend_start_ += now - before;
}

void Director::catch_up(GameTime now) {
    while (chain_.hour < whole(now, kHourMs)) step(chain_);
}

void Director::force(std::optional<Preset> preset, GameTime now, GameTime blend) {
    blend_from_ = weather(now);
    forced_ = preset;
    blend_start_ = now;
    blend_ms_ = blend;
}

double Director::season(GameTime time) const {
    return climate_.snow_season ? climate_.snow_season->factor(time) : 1;
}

double Director::swing_k(GameTime time, double cloud_cover) const {
    return climate_.daily_k * (1 - 0.6 * cloud_cover) * math::cos((hour_of(time) - 15) * (math::kPi / 12));
}

double Director::day_mean_c(GameTime time) const {
    const double anomaly =
        0.9 * wander(anomaly_[0], time, 110 * kHourMs) + 0.436 * wander(anomaly_[1], time, 37 * kHourMs);
    return climate_.mean_c + climate_.seasonal_k * summer_at(year_share(time), location_.latitude_deg) +
           climate_.anomaly_k * anomaly;
}

Preset Director::preset_of(const Spell& spell, bool in_season) {
    if (spell.frozen && in_season) return spell.state == State::storm ? Preset::blizzard : Preset::snow;
    if (spell.frozen) return spell.state == State::drizzle ? Preset::drizzle : Preset::rain;
    constexpr std::array<Preset, kStates> kWarm{Preset::clear,        Preset::partly_cloudy, Preset::overcast,
                                                Preset::fog,          Preset::drizzle,       Preset::rain,
                                                Preset::thunderstorm, Preset::dust_storm};
    return kWarm[static_cast<std::size_t>(spell.state)];
}

Weather Director::spell_weather(const Spell& spell, double in_season) const {
    if (spell.frozen && in_season > 0 && in_season < 1)
        return blend(spell_weather(spell, 0), spell_weather(spell, 1), in_season);
    Weather weather = weather_of(preset_of(spell, in_season > 0));
    if (weather.forced_mm_h > 0) {
        // One sees further through a lighter fall.
        constexpr double kOvercastPerM = 3.912 / 20'000;
        const double heavy = std::sqrt(std::min(spell.rate_mm_h / weather.forced_mm_h, 2.0));
        weather.extinction_per_m = math::lerp(kOvercastPerM, weather.extinction_per_m, heavy);
    }
    weather.scheduled_mm_h = spell.rate_mm_h;
    weather.forced_mm_h = weather.forced_snow_mm_h = weather.chill = 0;
    weather.wind_m_s *= climate_.wind_m_s / 4;
    return weather;
}

Preset Director::scheduled(GameTime time) const {
    return preset_of(chain_.now, season(whole(time, kHourMs) * kHourMs + kHourMs / 2) == 1);
}

GameTime Director::next_break(GameTime time) const {
    const GameTime half_hour = (whole(time, kScheduledBlendMs) + 1) * kScheduledBlendMs;
    const GameTime blended = blend_start_ + blend_ms_;
    return blended > time ? std::min(half_hour, blended) : half_hour;
}

Weather Director::weather(GameTime time, double later_ms) const {
    const auto progress = [&](GameTime start, GameTime length) {
        if (time - start >= length) return 1.0;
        return math::smoothstep(0.0, static_cast<double>(length),
                                static_cast<double>(time - start) + later_ms);
    };
    const auto unforced = [&] {
        const double in_season = season(time + static_cast<GameTime>(later_ms));
        const double share =
            chain_.before == chain_.now ? 1 : progress(chain_.hour * kHourMs, kScheduledBlendMs);
        const Weather now = spell_weather(chain_.now, in_season);
        return share < 1 ? blend(spell_weather(chain_.before, in_season), now, share) : now;
    };
    const Weather target = forced_ ? weather_of(*forced_) : unforced();
    const double share = progress(blend_start_, blend_ms_);
    return share < 1 ? blend(blend_from_, target, share) : target;
}

Conditions Director::conditions(const Weather& weather, GameTime time, double rain_factor) const {
    // Snow that the host asks for should also lie.
    constexpr double kChilledC = -3;
    const double swing = swing_k(time, weather.cloud_cover);
    const double usual_c = day_mean_c(time) + swing;
    // The air's vapour stays as it warms and cools through the day.
    const double usual_humidity = std::clamp(climate_.humidity * (1 - 0.035 * swing), 0.03, 1.0);

    Conditions now;
    now.temperature_c = usual_c - weather.chill * std::max(usual_c - kChilledC, 0.0);
    now.reference_m = location_.reference_m;
    now.humidity = usual_humidity + weather.damp * (weather.damp > 0 ? 1 - usual_humidity : usual_humidity);
    now.precipitation_mm_h = weather.precipitation_mm_h(rain_factor);
    now.snow_season = season(time);
    now.forced_snow = now.precipitation_mm_h > 0 ? weather.forced_snow_mm_h / now.precipitation_mm_h : 0;
    now.cloud_cover = weather.cloud_cover;
    now.cloud_type =
        static_cast<CloudType>(std::ranges::max_element(weather.clouds) - weather.clouds.begin());
    now.extinction_per_m = weather.extinction_per_m;
    now.dust = weather.dust;
    return now;
}

Vec2 Director::wind_heading(GameTime time) const {
    const double from_deg = climate_.wind_from_deg + location_.north_deg +
                            42 * wander(heading_[0], time, 31 * kHourMs) +
                            7 * wander(heading_[1], time, kHourMs);
    return Vec2::heading(math::radians(from_deg + 90));
}

std::vector<Outlook> Director::forecast(GameTime now, int hours) const {
    Director ahead = *this;
    std::vector<Outlook> outlooks;
    for (int i = 1; i <= hours; ++i) {
        const GameTime time = (whole(now, kHourMs) + i) * kHourMs;
        ahead.catch_up(time);
        const double cover = ahead.spell_weather(ahead.chain_.before, season(time)).cloud_cover;
        outlooks.push_back({time, ahead.scheduled(time), ahead.chain_.now.rate_mm_h,
                            day_mean_c(time) + swing_k(time, cover)});
    }
    return outlooks;
}

void Director::keep(Keeper& keeper, GameTime now) {
    chain_.hour = whole(now, kHourMs);
    for (Spell* spell : {&chain_.before, &chain_.now}) {
        keeper(spell->state, spell->frozen, spell->rate_mm_h);
        keeper.require(spell->state <= State::dust && spell->rate_mm_h >= 0 && spell->rate_mm_h < 1e4);
    }
    constexpr GameTime kLongest = GameTime{1} << 60U;
    keeper(forced_, blend_from_, blend_start_, blend_ms_);
    keeper.require(forced_.value_or(Preset::clear) <= Preset::dust_storm && blend_start_ <= now &&
                   blend_start_ > -kLongest && blend_ms_ >= 0 && blend_ms_ < kLongest);
}

}  // namespace thalweg::sky
