#pragma once

#include <cstdint>
#include <string_view>

namespace thalweg {

/// Reads text whose layout is known to the letter. After the first surprise it matches nothing more.
class LineScanner {
public:
    explicit LineScanner(std::string_view text) : rest_(text) {}

    /// Whether all of the text was as expected.
    bool finished() const { return !failed_ && rest_.empty(); }

    /// Passes over `text` if it comes next.
    bool skip(std::string_view text) {
        if (!rest_.starts_with(text)) return false;
        rest_.remove_prefix(text.size());
        return true;
    }
    LineScanner& expect(std::string_view text) {
        if (!skip(text)) fail();
        return *this;
    }

    /// A plain decimal from `lo` to `hi`. With at most 15 digits one division rounds it as `strtod` would.
    double number(double lo, double hi) {
        constexpr int kMostDigits = 15;
        const bool negative = skip("-");
        std::int64_t digits = 0;
        std::int64_t scale = 1;
        int count = 0;
        const auto take_digits = [&](int scale_step) {
            const int before = count;
            for (; count < kMostDigits && !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; ++count) {
                digits = 10 * digits + (rest_[0] - '0');
                scale *= scale_step;
                rest_.remove_prefix(1);
            }
            if (count == before) fail();
        };
        take_digits(1);
        if (skip(".")) take_digits(10);
        const double value = static_cast<double>(negative ? -digits : digits) / static_cast<double>(scale);
        if (value < lo || value > hi) fail();
        return failed_ ? lo : value;
    }

private:
    void fail() {
        failed_ = true;
        rest_ = {};
    }

    std::string_view rest_;
    bool failed_ = false;
};

}  // namespace thalweg
