#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

namespace thalweg {

/// A sheet's rows are cut into runs of this many samples, each one cache line of a plane.
constexpr int kRun = 16;

/// A set of the runs of one row.
class Runs {
public:
    static constexpr int kInWord = 64;

    Runs() = default;
    explicit Runs(int count) : words_(count / kInWord + 1) {}
    static Runs all(int count) {
        Runs runs(count);
        for (int run = 0; run < count; ++run) runs.add(run);
        return runs;
    }

    /// A bit for each run, from the lowest.
    std::span<std::uint64_t> words() { return words_; }
    std::span<const std::uint64_t> words() const { return words_; }

    bool has(int run) const { return (words_[run / kInWord] >> (run % kInWord) & 1U) != 0; }
    void add(int run) { words_[run / kInWord] |= std::uint64_t{1} << (run % kInWord); }
    void add(const Runs& other) {
        for (std::size_t i = 0; i < words_.size(); ++i) words_[i] |= other.words_[i];
    }

    /// Calls `visit(first, end)` for each series of neighbours.
    template <class Visit>
    void for_each(const Visit& visit) const {
        int first = 0;
        int end = 0;
        for (int i = 0; i < std::ssize(words_); ++i) {
            for (std::uint64_t bits = words_[i]; bits != 0; bits &= bits + (bits & -bits)) {
                const int skipped = std::countr_zero(bits);
                if (const int next = kInWord * i + skipped; next > end) {
                    if (first < end) visit(first, end);
                    first = end = next;
                }
                end += std::countr_one(bits >> skipped);
            }
        }
        if (first < end) visit(first, end);
    }

private:
    std::vector<std::uint64_t> words_;
};

}  // namespace thalweg
