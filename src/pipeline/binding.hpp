// Between JSON and declared parameters, in both directions. Nothing here knows what a manifest holds.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "core/params.hpp"
#include "pipeline/json.hpp"

namespace thalweg {

/// For each parameter that was given, where: "island.json:12", "--set".
using Places = std::map<std::string, std::string, std::less<>>;

/// "NAME:LINE", or `name` alone for a value that came from no file.
std::string place_of(const Json& value, const std::string& name);

/// Checks every member of `document` and stores it in its parameter. `name` is the document's, for messages.
/// An unknown key, a wrong type or a number out of range is an `InputError`.
void bind_json(const Json& document, const std::string& name, std::span<const Param> params, Places& places);

/// The document that `key=value` on a command line stands for. Text needs no quotes, nor a list brackets.
Json parse_assignment(std::string_view key, std::string_view value, std::span<const Param> params);

Json value_of(const Param& param);
/// The document that `bind_json` reads back to the present values.
Json values_of(std::span<const Param> params);

/// What a parameter accepts, in words: "a number from 0 to 1".
std::string describe_values(const Param& param);

}  // namespace thalweg
