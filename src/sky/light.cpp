#include "sky/light.hpp"

namespace thalweg::sky {
namespace {

constexpr double kLn10 = 2.302585092994046;
constexpr double kLn2 = 0.6931471805599453;

double turned(double degrees) {
    return degrees - 360 * std::floor(degrees / 360);
}
double sine(double degrees) {
    return math::sin(math::radians(turned(degrees)));
}
double cosine(double degrees) {
    return math::cos(math::radians(turned(degrees)));
}
double elevation_deg(Point3 way) {
    return math::degrees(math::atan2(way.z, way.flat().length()));
}

double days_from_2000(GameTime time, const Location& location) {
    return julian_day(time, location) - 2'451'545;
}
double sun_anomaly_deg(double days) {
    return 357.52911 + 0.98560028 * days;
}
/// Meeus 1998, chapter 25, with the aberration.
double sun_longitude_deg(double days) {
    const double anomaly = sun_anomaly_deg(days);
    return 280.46077 + 0.98564736 * days + 1.914602 * sine(anomaly) + 0.019993 * sine(2 * anomaly);
}
double sidereal_deg(double days, const Location& location) {
    return turned(280.46061837 + 360.98564736629 * days + location.longitude_deg);
}

/// From the ecliptic to the map. `parallax` is the Earth's radius over the distance: a near body stands lower
/// than it does from the Earth's centre.
Body place(double longitude_deg, double latitude_deg, double parallax, double days,
           const Location& location) {
    const double tilt_deg = 23.43929 - 3.563e-7 * days;
    const auto turn = [](Vec2 point, double degrees) {
        return point * cosine(degrees) + point.right() * sine(degrees);
    };
    const Vec2 ecliptic = Vec2{cosine(longitude_deg), sine(longitude_deg)} * cosine(latitude_deg);
    const Vec2 tilted = turn({ecliptic.y, sine(latitude_deg)}, tilt_deg);
    // Towards the meridian and the east; then up and north.
    const Vec2 hourly = turn({ecliptic.x, tilted.x}, -sidereal_deg(days, location));
    const Vec2 upright = turn({hourly.x, tilted.y}, -location.latitude_deg);
    const Point3 seen = Point3{hourly.y, -upright.y, upright.x - parallax}.unit();
    const Vec2 mapped = turn(seen.flat(), location.north_deg);
    return {.direction = {mapped.x, mapped.y, seen.z},
            .altitude_deg = elevation_deg(seen),
            .azimuth_deg = turned(math::degrees(math::atan2(seen.x, -seen.y))),
            .declination_deg = elevation_deg({hourly.x, hourly.y, tilted.y})};
}

/// The share of a beam that gets through clear air, by the air mass of Kasten & Young (1989).
double beam(double altitude_deg) {
    if (altitude_deg < -0.5) return 0;
    return math::exp(-0.21 / (sine(altitude_deg) + 0.50572 * math::pow(altitude_deg + 6.07995, -1.6364)));
}

constexpr double kSunLux = 128'000;

double daylight_lux(double altitude_deg) {
    return kSunLux * sine(altitude_deg) * (beam(altitude_deg) + 0.11);
}

}  // namespace

double sun_lux(double altitude_deg) {
    constexpr double kDayDeg = 5;
    if (altitude_deg >= kDayDeg) return daylight_lux(altitude_deg);
    struct Knot {
        double altitude_deg, lux;
    };
    // Below -6° it falls by about e in each degree (Hulburt 1953).
    constexpr std::array<Knot, 5> kTwilight{
        {{0, 730}, {-0.833, 460}, {-6, 3.4}, {-12, 0.008}, {-18, 2.2e-5}}};
    if (altitude_deg < kTwilight.back().altitude_deg) return 0;
    const auto* low =
        std::ranges::find_if(kTwilight, [&](Knot knot) { return altitude_deg >= knot.altitude_deg; });
    const Knot high = low == kTwilight.data() ? Knot{kDayDeg, daylight_lux(kDayDeg)} : low[-1];
    return low->lux * math::pow(high.lux / low->lux,
                                (altitude_deg - low->altitude_deg) / (high.altitude_deg - low->altitude_deg));
}

Body sun_at(GameTime time, const Location& location) {
    const double days = days_from_2000(time, location);
    Body sun = place(sun_longitude_deg(days), 0, 0, days, location);
    sun.lux = sun_lux(sun.altitude_deg);
    sun.direct_lux = kSunLux * beam(sun.altitude_deg);
    return sun;
}

Heavens heavens_at(GameTime time, const Location& location) {
    const double days = days_from_2000(time, location);
    // The largest terms of Meeus 1998, chapter 47.
    const double elongation = 297.85019 + 12.19074912 * days;
    const double anomaly = 134.96340 + 13.06499295 * days;
    const double from_node = 93.27210 + 13.22935024 * days;
    const double longitude_deg = 218.31645 + 13.17639647 * days + 6.2888 * sine(anomaly) +
                                 1.2740 * sine(2 * elongation - anomaly) + 0.6583 * sine(2 * elongation) +
                                 0.2136 * sine(2 * anomaly) - 0.1851 * sine(sun_anomaly_deg(days)) -
                                 0.1143 * sine(2 * from_node);
    const double latitude_deg = 5.1281 * sine(from_node) + 0.2806 * sine(anomaly + from_node) +
                                0.2777 * sine(anomaly - from_node) +
                                0.1732 * sine(2 * elongation - from_node);

    Heavens heavens;
    heavens.sun = sun_at(time, location);
    heavens.sidereal_deg = sidereal_deg(days, location);
    const double ahead_deg = turned(longitude_deg - sun_longitude_deg(days));
    const double apart = cosine(latitude_deg) * cosine(ahead_deg);
    heavens.moon_phase = ahead_deg / 360;
    heavens.moon_lit = (1 - apart) / 2;

    Body& moon = heavens.moon;
    moon = place(longitude_deg, latitude_deg, 1 / 60.3, days, location);
    const double angle_deg = math::degrees(math::atan2(std::sqrt(1 - apart * apart), -apart));
    const double magnitudes = 0.026 * angle_deg + 4e-9 * math::square(angle_deg * angle_deg);
    const double overhead_lux = 0.25 * math::exp(-0.4 * kLn10 * magnitudes);
    moon.lux = overhead_lux * std::max(moon.direction.z, 0.0);
    moon.direct_lux = overhead_lux * beam(moon.altitude_deg) / (beam(90) + 0.11);
    return heavens;
}

Exposure Exposure::metered(double illuminance_lux) {
    const double x = math::log10(0.18 * std::max(illuminance_lux, kNightLux) / math::kPi);
    double threshold = x - 1.255;
    if (x < -3.94) {
        threshold = -2.86;
    } else if (x < -1.44) {
        threshold = math::pow(0.405 * x + 1.6, 2.18) - 2.86;
    } else if (x < -0.0184) {
        threshold = x - 0.395;
    } else if (x < 1.9) {
        threshold = math::pow(0.249 * x + 0.65, 2.7) - 0.72;
    }
    return {0.0309 * math::exp(-kLn10 * threshold)};
}

Exposure Exposure::of_ev100(double ev100) {
    return {math::exp(-kLn2 * ev100) / 1.2};
}

double Exposure::ev100() const {
    return -math::log(1.2 * factor) / kLn2;
}

}  // namespace thalweg::sky
