// Flipping bits seldom turns one number into another that a parser takes and the code behind it cannot.
#include <array>
#include <cfloat>
#include <cmath>
#include <cstring>
#include <random>

#include "fuzz/targets.hpp"

namespace thalweg::fuzz {
namespace {

constexpr std::size_t kNone = std::string::npos;
constexpr std::string_view kDigits = "0123456789";

class Mutator {
public:
    Mutator(std::string input, std::uint64_t seed) : input_(std::move(input)), dice_(seed) {}

    std::string mutated(const Texts& words) {
        const std::size_t body = input_.find('\n') + 1;
        const std::size_t choice = below(10);
        if (input_.empty()) {
            input_ = pick(words);
        } else if (choice == 0) {
            input_[below(input_.size())] = static_cast<char>(dice_());
        } else if (input_.find('\0', body) != kNone) {
            change_binary_number(body);
        } else if (choice < 7) {
            change_written_number();
        } else {
            change_word(choice == 7 ? std::string() : pick(words));
        }
        return input_;
    }

private:
    std::size_t below(std::size_t end) { return dice_() % end; }
    template <class List>
    typename List::value_type pick(const List& list) {
        return list[below(list.size())];
    }

    void change_written_number() {
        constexpr std::array kExtremes{"0",
                                       "1",
                                       "2",
                                       "3",
                                       "-1",
                                       "0.5",
                                       "1e-3",
                                       "1e-9",
                                       "1e-300",
                                       "90",
                                       "255",
                                       "1e3",
                                       "65536",
                                       "1e6",
                                       "-1e6",
                                       "1e9",
                                       "1e17",
                                       "1e39",
                                       "2147483647",
                                       "1e300",
                                       "-1e300",
                                       "4194304",
                                       "9223372036854775807",
                                       "18446744073709551615"};
        std::vector<std::pair<std::size_t, std::size_t>> numbers;
        for (std::size_t at = input_.find_first_of(kDigits); at != kNone;) {
            const std::size_t end = std::min(input_.find_first_not_of("0123456789.e", at), input_.size());
            numbers.emplace_back(at, end - at);
            at = input_.find_first_of(kDigits, end);
        }
        if (numbers.empty()) return;
        const auto [at, length] = pick(numbers);
        input_.replace(at, length, pick(kExtremes));
    }

    /// The one that follows some mark of JSON or of a query.
    void change_word(const std::string& word) {
        constexpr std::string_view kMarks = "{}[]:,=&? \n";
        const std::size_t at =
            input_.find_first_not_of(kMarks, input_.find_first_of(kMarks, below(input_.size())));
        if (at != kNone) input_.replace(at, input_.find_first_of(kMarks, at) - at, word);
    }

    /// Heads come before bulk, so half the places are near the start.
    std::size_t place(std::size_t first, std::size_t end) {
        return first + below(std::min(end - first, below(2) == 0 ? kNone : std::size_t{64} << below(7)));
    }

    /// Numbers are not aligned, so it looks for bytes that read as a likely one.
    template <class Number>
    void overwrite(std::size_t first, Number extreme, double least, double most) {
        if (input_.size() < first + sizeof(Number)) return;
        std::size_t at = 0;
        for (int tries = 1 << below(6); tries > 0; --tries) {
            at = place(first, input_.size() - sizeof(Number) + 1);
            Number found{};
            std::memcpy(&found, &input_[at], sizeof(found));
            if (const double size = std::abs(static_cast<double>(found)); size >= least && size <= most)
                break;
        }
        std::memcpy(&input_[at], &extreme, sizeof(extreme));
    }

    void change_binary_number(std::size_t first) {
        constexpr std::array<double, 14> kReals{0,   DBL_MIN, 1e-30, 1e-6,    0.99,  90,      999,
                                                9e5, 9e8,     1e12,  FLT_MAX, 1e200, DBL_MAX, NAN};
        constexpr std::array<std::int64_t, 9> kWholes{0,       1,         2,          255,      4096,
                                                      1 << 22, INT32_MAX, 1LL << 59U, INT64_MAX};
        const int sign = below(4) == 0 ? -1 : 1;
        const double real = sign * pick(kReals);
        const std::int64_t whole = sign * pick(kWholes);
        switch (below(6)) {
            case 0:
                return overwrite(first, whole, 1, 1e15);
            case 1:
                return overwrite(first, static_cast<std::int32_t>(whole), 1, 1e5);
            case 2:
                return overwrite(first, std::abs(real) > FLT_MAX ? INFINITY : static_cast<float>(real), 1e-4,
                                 1e5);
            default:
                return overwrite(first, real, 1e-7, 1e7);
        }
    }

    std::string input_;
    std::mt19937_64 dice_;
};

}  // namespace

std::string mutate(std::string input, const Texts& words, std::uint64_t seed) {
    return Mutator(std::move(input), seed).mutated(words);
}

}  // namespace thalweg::fuzz
