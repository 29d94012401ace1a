#include "stats/histogram.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace thalweg {
namespace {

/// How much of a bin lies below `value`, if its values are spread evenly.
double part_below(Range<double> bin, double value) {
    if (value <= bin.lo) return 0.0;
    return value >= bin.hi ? 1.0 : (value - bin.lo) / (bin.hi - bin.lo);
}

}  // namespace

double LogHistogram::lower_edge(std::size_t bin) {
    constexpr std::uint32_t kLargestFloat = 0x7f7fffffU;
    return std::bit_cast<float>(std::min(static_cast<std::uint32_t>(bin << kDroppedBits), kLargestFloat));
}

void LogHistogram::cover(int bin) {
    if (counts_.empty()) first_ = bin;
    if (bin < first_) {
        counts_.insert(counts_.begin(), first_ - bin, 0);
        first_ = bin;
    }
    counts_.resize(std::max<std::size_t>(counts_.size(), bin - first_ + 1));
}

void LogHistogram::merge(const LogHistogram& other) {
    zeros_ += other.zeros_;
    if (other.counts_.empty()) return;
    cover(other.first_);
    cover(other.first_ + static_cast<int>(other.counts_.size()) - 1);
    for (std::size_t i = 0; i < other.counts_.size(); ++i)
        counts_[other.first_ - first_ + i] += other.counts_[i];
}

std::uint64_t LogHistogram::count() const {
    return std::accumulate(counts_.begin(), counts_.end(), zeros_);
}

double LogHistogram::quantile(double share) const {
    double left = share * static_cast<double>(count()) - static_cast<double>(zeros_);
    if (left <= 0.0) return 0.0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        const auto here = static_cast<double>(counts_[i]);
        if (left <= here)
            return Range<double>{lower_edge(first_ + i), lower_edge(first_ + i + 1)}.at(left / here);
        left -= here;
    }
    return lower_edge(first_ + counts_.size());
}

double LogHistogram::share_below(double value) const {
    if (value <= 0.0 || count() == 0) return 0.0;
    auto below = static_cast<double>(zeros_);
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        below += static_cast<double>(counts_[i]) *
                 part_below({lower_edge(first_ + i), lower_edge(first_ + i + 1)}, value);
    }
    return below / static_cast<double>(count());
}

void EvenHistogram::cover(Range<double> values) {
    constexpr double kMostBins = 4096.0;
    constexpr double kLargestBinNumber = 0x1p40;
    EvenHistogram wider;
    wider.range_ = values;
    if (!counts_.empty()) wider.range_ = {std::min(values.lo, range_.lo), std::max(values.hi, range_.hi)};
    const auto [lo, hi] = wider.range_;
    wider.bins_per_unit_ = 0x1p20;
    while ((hi - lo) * wider.bins_per_unit_ > kMostBins ||
           std::max(-lo, hi) * wider.bins_per_unit_ > kLargestBinNumber) {
        wider.bins_per_unit_ /= 2.0;
    }
    wider.first_ = wider.bin(lo);
    wider.counts_.resize(wider.bin(hi) - wider.first_ + 1);
    wider.add_counts(*this);
    *this = std::move(wider);
}

void EvenHistogram::add_counts(const EvenHistogram& finer) {
    for (std::size_t i = 0; i < finer.counts_.size(); ++i) {
        counts_[bin(finer.span(i).lo) - first_] += finer.counts_[i];
    }
}

void EvenHistogram::merge(const EvenHistogram& other) {
    if (other.counts_.empty()) return;
    cover(other.range_);
    add_counts(other);
}

Range<double> EvenHistogram::span(std::size_t i) const {
    const double number = static_cast<double>(first_) + static_cast<double>(i);
    return {std::max(number / bins_per_unit_, range_.lo),
            std::min((number + 1.0) / bins_per_unit_, range_.hi)};
}

std::uint64_t EvenHistogram::count() const {
    return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0});
}

double EvenHistogram::mean() const {
    double sum = 0.0;
    for (std::size_t i = 0; i < counts_.size(); ++i) sum += static_cast<double>(counts_[i]) * span(i).at(0.5);
    return sum / std::max(static_cast<double>(count()), 1.0);
}

double EvenHistogram::share_below(double value) const {
    double below = 0.0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
        below += static_cast<double>(counts_[i]) * part_below(span(i), value);
    }
    return below / std::max(static_cast<double>(count()), 1.0);
}

}  // namespace thalweg
