#include "pipeline/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "pipeline/text.hpp"

namespace thalweg {
namespace {

void write_text(std::string& out, std::string_view text) {
    out += '"';
    for (const char letter : repair_utf8(text)) {
        if (letter == '"' || letter == '\\') {
            out += '\\';
            out += letter;
        } else if (letter == '\n') {
            out += "\\n";
        } else if (static_cast<unsigned char>(letter) < 0x20) {
            out += fmt::format("\\u{:04x}", static_cast<int>(letter));
        } else {
            out += letter;
        }
    }
    out += '"';
}

bool is_nested(const Json& value) {
    return value.kind == Json::Kind::array || value.kind == Json::Kind::object;
}

/// A negative `depth` keeps everything on one line.
void write(std::string& out, const Json& value, int depth);

void write_items(std::string& out, const Json& value, int depth) {
    const bool named = value.kind == Json::Kind::object;
    const bool spread = depth >= 0 && !value.items.empty() &&
                        (named || std::any_of(value.items.begin(), value.items.end(), is_nested));
    out += named ? '{' : '[';
    for (const Json& item : value.items) {
        if (&item != value.items.data()) out += spread ? "," : ", ";
        if (spread) out.append("\n").append(2 * depth + 2, ' ');
        if (named) {
            write_text(out, item.key);
            out += ": ";
        }
        write(out, item, spread ? depth + 1 : -1);
    }
    if (spread) out.append("\n").append(2 * depth, ' ');
    out += named ? '}' : ']';
}

void write(std::string& out, const Json& value, int depth) {
    switch (value.kind) {
        case Json::Kind::null:
            out += "null";
            break;
        case Json::Kind::boolean:
            out += value.boolean ? "true" : "false";
            break;
        case Json::Kind::integer:
            out += std::to_string(value.integer);
            break;
        case Json::Kind::real:
            // Adding 0 turns -0 into 0, which is how it would read back.
            out += std::isfinite(value.real) ? fmt::format("{}", value.real + 0.0) : "null";
            break;
        case Json::Kind::text:
            write_text(out, value.text);
            break;
        case Json::Kind::array:
        case Json::Kind::object:
            write_items(out, value, depth);
            break;
    }
}

}  // namespace

Json Json::array(std::vector<Json> values) {
    Json result;
    result.kind = Kind::array;
    result.items = std::move(values);
    return result;
}

Json Json::object(std::vector<std::pair<std::string, Json>> members) {
    Json result;
    result.kind = Kind::object;
    for (auto& member : members) result.set(member.first, std::move(member.second));
    return result;
}

const Json* Json::find(std::string_view name) const {
    if (kind != Kind::object) return nullptr;
    const auto found = std::ranges::find(items, name, &Json::key);
    return found == items.end() ? nullptr : &*found;
}

Json& Json::set(std::string_view name, Json value) {
    value.key = name;
    const auto found = std::ranges::find(items, name, &Json::key);
    return found == items.end() ? items.emplace_back(std::move(value)) : *found = std::move(value);
}

Json& Json::set_path(std::string_view dotted, Json value) {
    const std::size_t dot = dotted.find('.');
    if (dot == std::string_view::npos) return set(dotted, std::move(value));
    const std::string_view name = dotted.substr(0, dot);
    const auto found = std::ranges::find(items, name, &Json::key);
    Json& inner = found == items.end() ? set(name, object()) : *found;
    return inner.set_path(dotted.substr(dot + 1), std::move(value));
}

std::string to_line(const Json& value) {
    std::string out;
    write(out, value, -1);
    return out;
}

std::string to_document(const Json& value) {
    std::string out;
    write(out, value, 0);
    return out + '\n';
}

}  // namespace thalweg
