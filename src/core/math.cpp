#include "core/math.hpp"

#include <array>
#include <cstdint>
#include <limits>

namespace thalweg::math {
namespace {

// Constants split in two, so that a whole multiple of the first part is exact (Cody & Waite).
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
constexpr double kHalfPiHigh = 0x1.921fb544p+0;
constexpr double kHalfPiLow = 0x1.0b4611a626331p-34;

template <int Terms, class Term>
constexpr std::array<double, Terms> series(Term term) {
    std::array<double, Terms> coefficients{};
    for (int k = 0; k < Terms; ++k) coefficients[k] = term(k);
    return coefficients;
}

constexpr double factorial(int n) {
    double product = 1.0;
    for (int k = 2; k <= n; ++k) product *= k;
    return product;
}

// Taylor series; the arguments are first reduced until these terms are enough.
constexpr auto kExp = series<13>([](int k) { return 1.0 / factorial(k); });
constexpr auto kSin = series<8>([](int k) { return 1.0 / factorial(2 * k + 1); });
constexpr auto kCos = series<9>([](int k) { return 1.0 / factorial(2 * k); });
constexpr auto kOddReciprocals = series<10>([](int k) { return 1.0 / (2 * k + 1); });

template <std::size_t Terms>
double polynomial(const std::array<double, Terms>& coefficients, double x) {
    double sum = 0.0;
    for (std::size_t k = Terms; k-- > 0;) sum = sum * x + coefficients[k];
    return sum;
}

/// The sine of `radians` plus `quarters` quarter turns.
double turned_sine(double radians, int quarters) {
    const double turns = std::floor(radians * (2.0 / kPi) + 0.5);
    const double r = (radians - turns * kHalfPiHigh) - turns * kHalfPiLow;
    const std::int64_t quadrant = static_cast<std::int64_t>(turns) + quarters;
    const double value = (quadrant & 1) != 0 ? polynomial(kCos, -r * r) : r * polynomial(kSin, -r * r);
    return (quadrant & 2) != 0 ? -value : value;
}

}  // namespace

double exp(double x) {
    x = std::clamp(x, -750.0, 710.0);
    const double twos = std::floor(x * std::numbers::log2e + 0.5);
    return std::ldexp(polynomial(kExp, (x - twos * kLn2High) - twos * kLn2Low), static_cast<int>(twos));
}

double log(double x) {
    if (!(x > 0.0)) return -std::numeric_limits<double>::infinity();
    int twos = 0;
    double mantissa = std::frexp(x, &twos);
    if (mantissa < std::numbers::sqrt2 / 2.0) {
        mantissa *= 2.0;
        --twos;
    }
    const double s = (mantissa - 1.0) / (mantissa + 1.0);
    return twos * kLn2High + (2.0 * s * polynomial(kOddReciprocals, s * s) + twos * kLn2Low);
}

double log10(double x) {
    return log(x) * std::numbers::log10e;
}

double pow(double x, double y) {
    if (y == 0.0) return 1.0;
    if (y == 1.0) return x;
    if (x == 0.0) return y > 0.0 ? 0.0 : std::numeric_limits<double>::infinity();
    return y == 0.5 ? std::sqrt(x) : exp(y * log(x));
}

double tanh(double x) {
    const double e = exp(-2.0 * std::abs(x));
    return std::copysign((1.0 - e) / (1.0 + e), x);
}

double sin(double radians) {
    return turned_sine(radians, 0);
}

double cos(double radians) {
    return turned_sine(radians, 1);
}

double tan(double radians) {
    return sin(radians) / cos(radians);
}

double atan(double x) {
    if (std::abs(x) > 1.0) return std::copysign(kPi / 2.0, x) - atan(1.0 / x);
    for (int halving = 0; halving < 2; ++halving) x /= 1.0 + std::sqrt(1.0 + x * x);
    return 4.0 * x * polynomial(kOddReciprocals, -x * x);
}

double atan2(double y, double x) {
    if (x == 0.0) return y == 0.0 ? 0.0 : std::copysign(kPi / 2.0, y);
    return x > 0.0 ? atan(y / x) : atan(y / x) + std::copysign(kPi, y);
}

}  // namespace thalweg::math
