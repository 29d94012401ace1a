#include "sky/climate.hpp"

#include "chunk/footing.hpp"
#include "sky/limits.hpp"

namespace thalweg::sky {
namespace {

// By `ClimateKind`, in the order of the members.
constexpr std::array<Climate, 5> kClimates{{
    // mean season day anomaly damp wind from mm    wet   summer cloud storms fog  dust
    {10.2, 8.7, 6.6, 1.5, 0.71, 4.0, 260, 950, 0.085, 0.20, 0.55, 0.30, 0.40, 0},
    {22.6, 11.0, 12.2, 2.9, 0.28, 4.5, 50, 110, 0.009, 0.30, 0.10, 0.50, 0, 0.6},
    {-9.7, 17.4, 4.5, 2.8, 0.68, 5.0, 70, 250, 0.065, 0.30, 0.60, 0.10, 0.35, 0},
    {25.3, 0.5, 7.0, 0.8, 0.88, 3.0, 80, 2350, 0.135, 0.45, 0.60, 0.85, 0.20, 0},
    {0.4, 9.7, 7.1, 2.6, 0.68, 5.0, 280, 1450, 0.115, 0.20, 0.55, 0.40, 0.50, 0},
}};

bool valid(const SnowSeason& season) {
    constexpr int kLeapYear = 2024;
    return Date{kLeapYear, season.first_month, season.first_day}.valid() &&
           Date{kLeapYear, season.last_month, season.last_day}.valid();
}

}  // namespace

double SnowSeason::factor(GameTime time) const {
    const auto inside = [&](GameTime when) {
        const Date date = date_of(when);
        const int day = 32 * date.month + date.day;
        const int first = 32 * first_month + first_day;
        const int last = 32 * last_month + last_day;
        return first <= last ? day >= first && day <= last : day >= first || day <= last;
    };
    if (inside(time)) return 1;
    const double hour = hour_of(time);
    if (hour > 23 && inside(time + kHourMs)) return hour - 23;
    return hour < 1 && inside(time - kHourMs) ? 1 - hour : 0;
}

void SnowSeason::keep(Keeper& keeper) {
    keeper(first_month, first_day, last_month, last_day);
}

void Climate::check() const {
    check_within("the climate's mean temperature", mean_c, -100, 100);
    check_within("the climate's seasonal swing", seasonal_k, 0, 50);
    check_within("the climate's daily swing", daily_k, 0, 30);
    check_within("the climate's anomaly", anomaly_k, 0, 15);
    check_within("the climate's humidity", humidity, 0, 1);
    check_within("the climate's wind", wind_m_s, 0, 30);
    check_within("the climate's wind bearing", wind_from_deg, -360, 360);
    check_within("the climate's precipitation", precipitation_mm_yr, 0, 50'000);
    check_within("the climate's share of wet hours", wet_share, 0, 0.4);
    check_within("the climate's summer rain", summer_rain, -0.9, 0.9);
    check_within("the climate's cloudiness", cloudiness, 0, 1);
    check_within("the climate's storms", storms, 0, 1);
    check_within("the climate's fog", fog, 0, 1);
    check_within("the climate's dust", dust, 0, 1);
    if (snow_season && !valid(*snow_season))
        throw InputError("the snow season starts or ends on a day that does not exist. Give real dates.");
}

void Climate::keep(Keeper& keeper) {
    keeper(mean_c, seasonal_k, daily_k, anomaly_k, humidity, wind_m_s, wind_from_deg, precipitation_mm_yr,
           wet_share, summer_rain, cloudiness, storms, fog, dust, snow_season);
    require_sound(keeper, *this);
}

double summer_at(double share, double latitude_deg) {
    const double northern = math::cos(2 * math::kPi * (share - 0.55));
    return latitude_deg < 0 ? -northern : northern;
}

Climate climate_of(ClimateKind kind) {
    return kClimates.at(static_cast<std::size_t>(kind));
}

double usual_latitude_deg(ClimateKind kind) {
    return std::array<double, 5>{45, 27, 69, 8, 46}.at(static_cast<std::size_t>(kind));
}

std::optional<ClimateKind> parse_climate(std::string_view name) {
    for (std::size_t i = 0; i < kClimateNames.size(); ++i) {
        if (kClimateNames[i] == name) return static_cast<ClimateKind>(i);
    }
    return std::nullopt;
}

double RainPattern::at(Vec2 place) const {
    if (factors.empty()) return 1;
    // Written so that what is not a number goes to an edge.
    const auto line = [&](double metres) { return std::max(-1e9, std::min(1e9, metres / frame.cell_m)); };
    const Vec2 at{line(place.x - frame.origin_x_m), line(place.y - frame.origin_y_m)};
    const auto x = static_cast<int>(std::floor(at.x));
    const auto y = static_cast<int>(std::floor(at.y));
    const auto along = [&](int row) {
        const float* values = &factors[static_cast<std::size_t>(frame.row(row)) * frame.width];
        return math::lerp<double>(values[frame.column(x)], values[frame.column(x + 1)], at.x - x);
    };
    return math::lerp(along(y), along(y + 1), at.y - y);
}

void BakedClimate::keep(Keeper& keeper) {
    Frame& frame = rain.frame;
    keeper(latitude_deg, wind_from_deg, rain_mm_yr, temperature_c, frame.width, frame.height, frame.cell_m,
           frame.wraps, frame.origin_x_m, frame.origin_y_m, rain.factors);
    keeper.require(frame.width > 0 && frame.height > 0 && frame.cell_m > 0 &&
                   std::int64_t{frame.width} * frame.height == std::ssize(rain.factors) && rain_mm_yr >= 0 &&
                   std::abs(latitude_deg) <= 90 && std::abs(temperature_c) <= 100);
}

// A bake knows only the year's means. The rest is what usually goes with them, as in the presets.
WorldClimate world_climate(const BakedClimate& baked, double sea_level_m) {
    const double poleward = std::abs(baked.latitude_deg);
    const double rain_mm = std::min(baked.rain_mm_yr, 50'000.0);
    const double warmth = math::smoothstep(5.0, 26.0, baked.temperature_c);
    // Rain against what the heat could evaporate (Holdridge 1947).
    const double thirst_mm = std::max(59 * baked.temperature_c, 150.0);
    const double dry = math::smoothstep(0.55, 0.08, rain_mm / (rain_mm + thirst_mm));
    const double polar = math::smoothstep(2.0, -10.0, baked.temperature_c);

    Climate climate;
    climate.mean_c = baked.temperature_c;
    climate.seasonal_k = 12 * math::smoothstep(0.0, 66.0, poleward) * (1 + 0.45 * polar) +
                         dry * std::min(0.22 * poleward, 6.0);
    climate.daily_k = math::lerp(5.5 - polar, 9.5, dry);
    climate.anomaly_k = 0.8 + 2 * math::smoothstep(10.0, 70.0, poleward) + 0.8 * dry;
    climate.humidity = math::lerp(0.7 + 0.16 * warmth * warmth, 0.28, dry);
    climate.wind_m_s = 3 + 2 * math::smoothstep(10.0, 70.0, poleward) + dry;
    climate.wind_from_deg = baked.wind_from_deg - 360 * std::floor(baked.wind_from_deg / 360);
    climate.precipitation_mm_yr = rain_mm;
    // Warm air rains harder, and so does a wet climate.
    const double rate_mm_h =
        math::lerp(1.1 - 0.4 * polar, 1.5, warmth) * math::pow(std::max(rain_mm, 1.0) / 950, 0.25);
    climate.wet_share = std::min(rain_mm / (8766 * rate_mm_h), 0.3);
    // Monsoons in the tropics, and dry summers on the poleward side of the deserts.
    climate.summer_rain =
        0.15 + 0.55 * math::bump((poleward - 14) / 14) - 0.7 * math::bump((poleward - 35) / 8);
    climate.cloudiness = math::lerp(0.6, 0.1, dry);
    climate.storms = 0.15 + 0.7 * warmth * (1 - 0.5 * dry);
    climate.fog = (1 - dry) * (0.45 - 0.25 * warmth);
    climate.dust = 0.6 * math::smoothstep(0.5, 1.0, dry) * (1 - polar);
    return {
        {.latitude_deg = baked.latitude_deg, .reference_m = sea_level_m}, climate, baked.rain, std::nullopt};
}

WorldClimate world_climate(const Footing& footing) {
    // Each place may cost a tile of sites.
    constexpr int kAcross = 10;
    const Frame& base = footing.settings().base;
    int land = 0;
    int aridity = 0;
    int ice = 0;
    int slope = 0;
    for (int y = 0; y < kAcross; ++y) {
        for (int x = 0; x < kAcross; ++x) {
            const Site site = footing.site(
                {base.extent_x_m() * (x + 0.5) / kAcross, base.extent_y_m() * (y + 0.5) / kAcross});
            if (site.sea <= 0) continue;
            ++land;
            aridity += site.aridity;
            ice += std::max(site.glaciation, site.snow);
            slope += site.slope;
        }
    }
    ClimateKind kind = ClimateKind::temperate;
    if (aridity > 128 * land) {
        kind = ClimateKind::desert;
    } else if (ice > 50 * land) {
        kind = slope > 15 * land ? ClimateKind::alpine : ClimateKind::tundra;
    }
    // The alpine preset is that of ground well above the sea.
    const double reference_m = footing.settings().sea_level_m + (kind == ClimateKind::alpine ? 600 : 0);
    return {
        {.latitude_deg = usual_latitude_deg(kind), .reference_m = reference_m}, climate_of(kind), {}, kind};
}

}  // namespace thalweg::sky
