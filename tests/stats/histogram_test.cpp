#include "stats/histogram.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/hash.hpp"

namespace thalweg {
namespace {

TEST(LogHistogram, QuantilesLieWithinABinOfTheSortedValues) {
    std::vector<float> values;
    LogHistogram histogram;
    for (int i = 0; i < 5000; ++i) {
        values.push_back(
            i % 10 == 0 ? 0.0F : static_cast<float>(std::ldexp(Seed(i).uniform(1.0, 2.0), i % 37 - 20)));
        histogram.add(values.back());
    }
    std::ranges::sort(values);
    EXPECT_EQ(histogram.quantile(0.05), 0.0);
    for (const int rank : {1000, 2500, 4950}) {
        EXPECT_NEAR(histogram.quantile((rank + 0.5) / 5000.0) / values[rank], 1.0, 0.016);
        EXPECT_NEAR(histogram.share_below(values[rank]), rank / 5000.0, 0.001);
    }
}

TEST(EvenHistogram, PartsOfVeryDifferentSpansMergeIntoTheWhole) {
    EvenHistogram whole;
    EvenHistogram merged;
    whole.cover({-400.0, 9000.0});
    for (const Range<double> span : {Range<double>{3000.0, 3000.5}, {-400.0, -1.0}, {5.0, 9000.0}}) {
        EvenHistogram part;
        part.cover(span);
        for (int i = 0; i <= 1000; ++i) {
            part.add(static_cast<float>(span.at(i / 1000.0)));
            whole.add(static_cast<float>(span.at(i / 1000.0)));
        }
        EXPECT_NEAR(part.mean(), span.at(0.5), (span.hi - span.lo) / 2048.0);
        merged.merge(part);
    }
    EXPECT_EQ(merged.mean(), whole.mean());
    for (const double height : {-200.0, 3000.25, 7000.0})
        EXPECT_EQ(merged.share_below(height), whole.share_below(height));
}

}  // namespace
}  // namespace thalweg
