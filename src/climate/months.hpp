// A value for each month. The whole year is solved at once, a month to a lane.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace thalweg {

constexpr int kMonths = 12;

struct Months {
    std::array<float, kMonths> of;

    Months() = default;
    Months(float value) { of.fill(value); }  // NOLINT(google-explicit-constructor): it mixes with numbers.

    float& operator[](int month) { return of[month]; }
    float operator[](int month) const { return of[month]; }
    bool operator==(const Months&) const = default;
};

template <class Value>
[[gnu::always_inline]] inline Months each_month(const Value& value) {
    Months result;
    for (int month = 0; month < kMonths; ++month) result[month] = value(month);
    return result;
}

inline Months operator+(const Months& a, const Months& b) {
    return each_month([&](int m) { return a[m] + b[m]; });
}
inline Months operator-(const Months& a, const Months& b) {
    return each_month([&](int m) { return a[m] - b[m]; });
}
inline Months operator*(const Months& a, const Months& b) {
    return each_month([&](int m) { return a[m] * b[m]; });
}
inline Months operator/(const Months& a, const Months& b) {
    return each_month([&](int m) { return a[m] / b[m]; });
}
inline Months operator-(const Months& a) {
    return each_month([&](int m) { return -a[m]; });
}
inline Months& operator+=(Months& a, const Months& b) {
    return a = a + b;
}

inline float larger(float a, float b) {
    return a > b ? a : b;
}
inline float smaller(float a, float b) {
    return a < b ? a : b;
}
inline Months larger(const Months& a, const Months& b) {
    return each_month([&](int m) { return larger(a[m], b[m]); });
}
inline Months smaller(const Months& a, const Months& b) {
    return each_month([&](int m) { return smaller(a[m], b[m]); });
}
inline Months root(const Months& a) {
    return each_month([&](int m) { return std::sqrt(a[m]); });
}

inline float mean(const Months& a) {
    float sum = 0;
    for (const float value : a.of) sum += value;
    return sum / kMonths;
}

/// Close to e^x for the few e-foldings that a climate spans, at a fraction of the cost.
template <class V>
inline V growth(const V& x) {
    V y = 1.0F + smaller(larger(x, -12.0F), 12.0F) * (1.0F / 32);
    for (int i = 0; i < 5; ++i) y = y * y;
    return y;
}

/// 0 at `from`, 1 at `to`, level at both. `from` may be the larger.
template <class V>
inline V ramp(float from, float to, const V& x) {
    const V t = smaller(larger((x - from) * (1 / (to - from)), 0.0F), 1.0F);
    return t * t * (3.0F - 2.0F * t);
}

/// What follows `input` with a memory of `lag_months`, once every year is like the last.
inline Months lagged(const Months& input, float lag_months) {
    const float kept = lag_months / (1 + lag_months);
    float state = 0;
    float faded = 1;
    for (const float value : input.of) {
        state = kept * state + (1 - kept) * value;
        faded *= kept;
    }
    state /= 1 - faded;
    return each_month([&](int m) { return state = kept * state + (1 - kept) * input[m]; });
}

}  // namespace thalweg
