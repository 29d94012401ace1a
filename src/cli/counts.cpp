#include "cli/counts.hpp"

#include <fmt/core.h>

#include <charconv>

#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg {

int parse_count(std::string_view text) {
    while (text.starts_with(' ')) text.remove_prefix(1);
    while (text.ends_with(' ')) text.remove_suffix(1);
    int count = -1;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    return error == std::errc() && end == text.data() + text.size() ? count : -1;
}

std::pair<int, int> parse_pair(std::string_view text, char between) {
    const std::size_t at = text.find(between);
    if (at == std::string_view::npos) return {-1, -1};
    return {parse_count(text.substr(0, at)), parse_count(text.substr(at + 1))};
}

Vec2 parse_place(std::string_view text) {
    const auto [x, y] = parse_pair(text, ',');
    if (x >= 0 && y >= 0) return {1.0 * x, 1.0 * y};
    throw InputError(fmt::format(
        "--at takes whole metres east and south of the north-west corner, as in --at 7000,5200, not {}.",
        abridge(text)));
}

std::pair<int, int> parse_shard(std::string_view text) {
    const auto [shard, shards] = parse_pair(text, '/');
    if (shard < 0 || shard >= shards) {
        throw InputError(fmt::format(
            "--shard: \"{}\" is not I/N with I from 0 to N - 1. Four jobs take 0/4, 1/4, 2/4 and 3/4.",
            abridge(text)));
    }
    return {shard, shards};
}

SampleWindow parse_window(std::span<const std::string> words, std::string_view units,
                          std::string_view example) {
    const auto count = [&](std::size_t i) {
        if (const int number = parse_count(words[i]); number >= 0) return number;
        throw InputError(
            fmt::format("--window: \"{}\" is not a whole number from 0 up. Count {} from 0 0 in the "
                        "north-west, as in --window {}.",
                        abridge(words[i]), units, example));
    };
    return {count(0), count(1), count(2), count(3)};
}

}  // namespace thalweg
