// Reads JSON as people write it: comments, trailing commas, curly quotes, any common encoding, Windows paths
// with single backslashes. Errors are `InputError`s that begin with "NAME:LINE: ".
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

#include "pipeline/json.hpp"

namespace thalweg {

constexpr std::size_t kMostJsonBytes = std::size_t{4} << 20;
constexpr int kMostJsonDepth = 64;

/// Whether a key is a comment: "$schema", or one that starts with an underscore.
bool is_comment_key(std::string_view key);

/// Where a word processor has curled the quotes round keys and text. Those inside them, and in comments,
/// stay.
std::string straighten_quotes(std::string_view text);

/// Text with no value in it is an empty object. Members with comment keys are dropped, and any other key
/// that an object repeats is an error.
Json parse_lenient_json(std::string_view bytes, const std::string& name);

Json read_lenient_json(const std::filesystem::path& path);

}  // namespace thalweg
