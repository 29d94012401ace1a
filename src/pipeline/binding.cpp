#include "pipeline/binding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>

#include "core/error.hpp"
#include "pipeline/lenient_json.hpp"
#include "pipeline/text.hpp"

namespace thalweg {
namespace {

// Each type of parameter has three overloads: `words` says what it accepts, `read` takes it from JSON or
// returns false, and `show` gives it back.

std::string bounds_words(const ParamInfo& info) {
    if (std::isinf(info.min) && std::isinf(info.max)) return {};
    if (std::isinf(info.max)) return fmt::format(" from {} up", info.min);
    if (std::isinf(info.min)) return fmt::format(" up to {}", info.max);
    return fmt::format(" from {} to {}", info.min, info.max);
}

std::string words(const bool& /*type*/, const ParamInfo& /*info*/) {
    return "true or false";
}
std::string words(const int& /*type*/, const ParamInfo& info) {
    return "a whole number" + bounds_words(info);
}
std::string words(const std::int64_t& /*type*/, const ParamInfo& info) {
    return "a whole number of 64 bits" + bounds_words(info);
}
std::string words(const double& /*type*/, const ParamInfo& info) {
    return "a number" + bounds_words(info);
}
std::string words(const std::string& /*type*/, const ParamInfo& info) {
    return info.choices.empty() ? "text" : fmt::format("one of \"{}\"", fmt::join(info.choices, "\", \""));
}
std::string words(const std::vector<double>& /*type*/, const ParamInfo& info) {
    return "a list of numbers" + bounds_words(info);
}
template <class T>
std::string words(const Range<T>& /*type*/, const ParamInfo& info) {
    return fmt::format("[low, high]{}{}", std::integral<T> ? " in whole numbers" : "", bounds_words(info));
}
template <class T>
std::string words(const std::optional<T>& /*type*/, const ParamInfo& info) {
    return words(T{}, info) + ", or \"auto\"";
}

bool read(const Json& json, const ParamInfo& /*info*/, bool& out) {
    out = json.boolean;
    return json.kind == Json::Kind::boolean;
}
bool read(const Json& json, const ParamInfo& info, double& out) {
    out = json.real;
    return json.is_number() && out >= info.min && out <= info.max;
}
bool read(const Json& json, const ParamInfo& info, std::int64_t& out) {
    double real = 0.0;
    if (!read(json, info, real)) return false;
    // 7.0 and 9e6 are whole, but from 2^53 up a double may not hold the digits that were written.
    const bool exact = json.kind == Json::Kind::integer;
    if (!exact && (real != std::floor(real) || std::abs(real) >= 0x1p53)) return false;
    out = exact ? json.integer : static_cast<std::int64_t>(real);
    return true;
}
bool read(const Json& json, const ParamInfo& info, int& out) {
    std::int64_t wide = 0;
    if (!read(json, info, wide) || !std::in_range<int>(wide)) return false;
    out = static_cast<int>(wide);
    return true;
}
bool read(const Json& json, const ParamInfo& info, std::string& out) {
    out = json.text;
    return json.kind == Json::Kind::text &&
           (info.choices.empty() || std::ranges::find(info.choices, out) != info.choices.end());
}
bool read(const Json& json, const ParamInfo& info, std::vector<double>& out) {
    if (json.kind != Json::Kind::array || json.items.empty()) return false;
    out.clear();
    return std::ranges::all_of(json.items,
                               [&](const Json& item) { return read(item, info, out.emplace_back()); });
}
template <class T>
bool read(const Json& json, const ParamInfo& info, Range<T>& out) {
    if (json.items.size() != 2) return false;
    const bool named = json.kind == Json::Kind::object;
    const Json* lo = named ? json.find("min") : &json.items.front();
    const Json* hi = named ? json.find("max") : &json.items.back();
    return lo && hi && read(*lo, info, out.lo) && read(*hi, info, out.hi) && out.lo <= out.hi;
}
template <class T>
bool read(const Json& json, const ParamInfo& info, std::optional<T>& out) {
    out.reset();
    return (json.kind == Json::Kind::text && json.text == "auto") || read(json, info, out.emplace());
}

template <class T>
Json show(const T& value) {
    return value;
}
template <class T>
Json show(const std::optional<T>& value) {
    return value ? Json(*value) : Json("auto");
}

const Param* find_param(std::span<const Param> params, std::string_view key) {
    const auto found = std::ranges::find(params, key, &Param::key);
    return found == params.end() ? nullptr : &*found;
}

std::string_view last_name(std::string_view key) {
    return key.substr(key.rfind('.') + 1);
}

/// The key or group that `group` + `name` was most likely meant to be: a slip of the pen, a name without its
/// unit, or the right name in the wrong group.
std::string_view nearest_key(std::span<const Param> params, std::string_view group, std::string_view name) {
    name = name.substr(0, 64);
    std::string_view nearest;
    std::tuple<std::size_t, bool> least{std::string_view::npos, true};
    for (const Param& param : params) {
        for (std::size_t end = 0; end != std::string_view::npos;) {
            end = param.key.find('.', end + 1);
            const std::string_view key = std::string_view(param.key).substr(0, end);
            const std::string_view last = last_name(key);
            const bool elsewhere = key.substr(0, key.size() - last.size()) != group;
            std::size_t distance = edit_distance(name, last);
            if (last.starts_with(std::string(name) + '_')) distance = 1;
            if (elsewhere && distance > name.size() / 3) continue;
            const std::tuple cost{distance + (elsewhere ? 1 : 0), !elsewhere};
            if (cost < least) std::tie(least, nearest) = std::tie(cost, key);
        }
    }
    return nearest;
}

struct Binder {
    const std::string& name;
    std::span<const Param> params;
    Places& places;

    std::string place(const Json& value) const { return place_of(value, name); }

    [[noreturn]] void refuse(const Json& value, std::string_view what, std::string_view wanted) const {
        throw InputError(
            fmt::format("{}: {} must be {}, not {}.", place(value), what, wanted, abridge(to_line(value))));
    }

    void bind_group(const Json& group, const std::string& prefix) const {
        for (const Json& member : group.items) {
            if (member.key.find('.') != std::string::npos) {
                throw InputError(fmt::format(
                    R"({}: unknown key "{}". A key has no dots: write "a.b" as "a": {{"b": ...}}.)",
                    place(member), abridge(member.key)));
            }
            const std::string key = prefix + member.key;
            const std::string inner = key + '.';
            if (const Param* param = find_param(params, key)) {
                if (!std::visit([&](auto* out) { return read(member, param->info, *out); }, param->target)) {
                    refuse(member, key, describe_values(*param));
                }
                places[key] = place(member);
            } else if (std::ranges::any_of(params,
                                           [&](const Param& p) { return p.key.starts_with(inner); })) {
                if (member.kind != Json::Kind::object) refuse(member, key, "an object, { ... }");
                bind_group(member, inner);
            } else {
                throw InputError(fmt::format(R"({}: unknown key "{}". Did you mean "{}"?)", place(member),
                                             abridge(key), nearest_key(params, prefix, member.key)));
            }
        }
    }
};

/// A number as a shell user types it, where +7, 007 and .5 are fine.
std::optional<Json> parse_number(std::string_view text) {
    if (text.starts_with('+')) text.remove_prefix(1);
    const auto parses = [&](auto& out) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), out);
        return error == std::errc() && end == text.data() + text.size();
    };
    if (std::int64_t integer = 0; parses(integer)) return integer;
    if (double real = 0.0; parses(real) && std::isfinite(real)) return real;
    return std::nullopt;
}

void forget_lines(Json& value) {
    value.line = 0;
    for (Json& item : value.items) forget_lines(item);
}

Json parse_argument(std::string_view text, const Param* param) {
    const bool wants_text = param && std::holds_alternative<std::string*>(param->target);
    if (text.empty() || (wants_text && !text.starts_with('"'))) return text;
    const bool wants_list = param && std::holds_alternative<std::vector<double>*>(param->target);
    if (const auto number = parse_number(text)) return wants_list ? Json::array({*number}) : *number;
    for (const std::string& spelling : {std::string(text), fmt::format("[{}]", text)}) {
        try {
            Json value = parse_lenient_json(spelling, {});
            forget_lines(value);
            return value;
        } catch (const InputError&) {
            // Then it is text, and `bind_json` says what the key takes.
        }
    }
    return text;
}

}  // namespace

std::string place_of(const Json& value, const std::string& name) {
    return value.line > 0 ? fmt::format("{}:{}", name, value.line) : name;
}

void bind_json(const Json& document, const std::string& name, std::span<const Param> params, Places& places) {
    const Binder binder{name, params, places};
    if (document.kind != Json::Kind::object)
        binder.refuse(document, "the file's content", "an object, { ... }");
    binder.bind_group(document, {});
}

Json parse_assignment(std::string_view key, std::string_view value, std::span<const Param> params) {
    if (std::ranges::count(key, '.') >= kMostJsonDepth) {
        throw InputError(fmt::format("\"{}\" is nested deeper than the limit of {} levels.", abridge(key),
                                     kMostJsonDepth));
    }
    Json document = Json::object();
    Json parsed = parse_argument(value, find_param(params, key));

    // "elevation_m.max=2000" moves one end of a range, and the other stays.
    const std::string_view end = last_name(key);
    const Param* range = find_param(params, key.substr(0, key.rfind('.')));
    if (range && (end == "min" || end == "max") && range->key != key) {
        if (Json pair = value_of(*range); pair.items.size() == 2) {
            pair.items[end == "max" ? 1 : 0] = std::move(parsed);
            document.set_path(range->key, std::move(pair));
            return document;
        }
    }
    document.set_path(key, std::move(parsed));
    return document;
}

Json value_of(const Param& param) {
    return std::visit([](const auto* value) { return show(*value); }, param.target);
}

Json values_of(std::span<const Param> params) {
    Json document = Json::object();
    for (const Param& param : params) document.set_path(param.key, value_of(param));
    return document;
}

std::string describe_values(const Param& param) {
    return std::visit([&](const auto* value) { return words(*value, param.info); }, param.target);
}

}  // namespace thalweg
