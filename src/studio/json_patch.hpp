// Changes one value in a JSON file that a person wrote, and no other byte of it: comments, order, spacing,
// trailing commas, line ends and the encoding all stay.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pipeline/json.hpp"

namespace thalweg::studio {

/// A member's name, or an item's index.
using Step = std::variant<std::string, std::size_t>;
using JsonPath = std::vector<Step>;

// `bytes` must be what `parse_lenient_json` accepts. A path that leads nowhere is an InputError.

/// Adds what is missing on the way. The index after an array's last appends.
std::string with_value(std::string_view bytes, std::span<const Step> path, const Json& value);

/// What is absent already is no error. Comments beside it stay.
std::string without_value(std::string_view bytes, std::span<const Step> path);

}  // namespace thalweg::studio
