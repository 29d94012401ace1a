// The whole numbers in `--only` and `--shard`.
#pragma once

#include <string_view>
#include <utility>

namespace thalweg {

/// Negative if `text` is not a whole number from 0 up.
int parse_count(std::string_view text);

/// Two of them, on either side of `between`.
std::pair<int, int> parse_pair(std::string_view text, char between);

/// I and N of "I/N". Throws InputError.
std::pair<int, int> parse_shard(std::string_view text);

}  // namespace thalweg
