// Elementary functions that give the same bits on every machine, which the C library's do not. They use
// only +, -, *, / and sqrt, which IEEE 754 rounds exactly. Relative error is about 1e-14.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

namespace thalweg::math {

constexpr double kPi = std::numbers::pi;

double exp(double x);
/// For x > 0; -infinity otherwise.
double log(double x);
double log10(double x);
/// For x >= 0.
double pow(double x, double y);
double tanh(double x);
double sin(double radians);
double cos(double radians);
double tan(double radians);
double atan(double x);
double atan2(double y, double x);

constexpr double radians(double degrees) {
    return degrees * (kPi / 180.0);
}
constexpr double degrees(double radians) {
    return radians * (180.0 / kPi);
}

template <class T>
T hypot(T x, T y) {
    return std::sqrt(x * x + y * y);
}
template <class T>
constexpr T square(T x) {
    return x * x;
}
template <class T>
constexpr T lerp(T a, T b, T t) {
    return a + (b - a) * t;
}
/// 0 at `from`, 1 at `to`, level at both. `from` may be the larger.
template <class T>
constexpr T smoothstep(T from, T to, T x) {
    const T t = std::min(std::max((x - from) / (to - from), T{0}), T{1});
    return t * t * (T{3} - T{2} * t);
}

/// 1 at 0, falling to nothing, with no slope, at -1 and 1.
template <class T>
constexpr T bump(T x) {
    return square(std::max(T{0}, T{1} - x * x));
}

}  // namespace thalweg::math
