// Histograms add where medians and means do not: merged in any order, they equal one pass over everything.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/params.hpp"

namespace thalweg {

/// 0 of nothing.
inline double share(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0.0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Counts values from 0 up, in bins about 1 % wide. A bin is named by the leading bits of its floats, so
/// finding it takes no logarithm.
class LogHistogram {
public:
    void add(float value) {
        if (!(value >= kSmallest)) {
            ++zeros_;
            return;
        }
        const auto bin = static_cast<int>(std::bit_cast<std::uint32_t>(value) >> kDroppedBits);
        if (static_cast<std::size_t>(bin - first_) >= counts_.size()) cover(bin);
        ++counts_[bin - first_];
    }
    void merge(const LogHistogram& other);

    std::uint64_t count() const;
    /// The value that `share` of the values lie below; 0 if there are none.
    double quantile(double share) const;
    double share_below(double value) const;

private:
    /// Anything less counts as 0.
    static constexpr float kSmallest = 0x1p-40F;
    static constexpr int kDroppedBits = 17;

    static double lower_edge(std::size_t bin);
    void cover(int bin);

    std::uint64_t zeros_ = 0;
    int first_ = 0;
    std::vector<std::uint64_t> counts_;
};

/// Counts values of any size in a few thousand even bins. The bins' width is the least power of two that
/// spans the values, so it depends on their extremes alone, and widening joins whole bins.
class EvenHistogram {
public:
    /// Must be told of values before they are added.
    void cover(Range<double> values);
    void add(float value) { ++counts_[bin(value) - first_]; }
    void merge(const EvenHistogram& other);

    Range<double> range() const { return range_; }
    std::uint64_t count() const;
    double mean() const;
    double share_below(double value) const;

private:
    std::int64_t bin(double value) const {
        const double scaled = value * bins_per_unit_;
        const auto whole = static_cast<std::int64_t>(scaled);
        return whole - static_cast<std::int64_t>(scaled < static_cast<double>(whole));
    }
    /// The part of `range()` that `counts_[i]` covers.
    Range<double> span(std::size_t i) const;
    void add_counts(const EvenHistogram& finer);

    Range<double> range_;
    double bins_per_unit_ = 1.0;
    std::int64_t first_ = 0;
    std::vector<std::uint64_t> counts_;
};

}  // namespace thalweg
