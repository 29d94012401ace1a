// Reads JSON as people write it: comments, trailing commas, any common encoding, Windows paths with single
// backslashes. Errors are `InputError`s that begin with "NAME:LINE: ".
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

/// Text with no value in it is an empty object. Members with comment keys are dropped, and any other key
/// that an object repeats is an error.
Json parse_lenient_json(std::string_view bytes, const std::string& name);

Json read_lenient_json(const std::filesystem::path& path);

}  // namespace thalweg
