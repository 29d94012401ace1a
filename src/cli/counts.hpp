// The whole numbers in `--only`, `--shard` and `--window`.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/vec2.hpp"
#include "detail/window.hpp"

namespace thalweg {

/// Negative if `text` is not a whole number from 0 up.
int parse_count(std::string_view text);

/// Two of them, on either side of `between`.
std::pair<int, int> parse_pair(std::string_view text, char between);

/// The metres of `--at X,Y`. Throws InputError.
Vec2 parse_place(std::string_view text);

/// I and N of "I/N". Throws InputError.
std::pair<int, int> parse_shard(std::string_view text);

constexpr const char* kSampleWindowExample = "2000 1500 1009 1009";
constexpr const char* kChunkWindowExample = "40 40 16 16";

/// X, Y, W and H, which count `units`. Throws InputError.
SampleWindow parse_window(std::span<const std::string> words, std::string_view units,
                          std::string_view example);

}  // namespace thalweg
