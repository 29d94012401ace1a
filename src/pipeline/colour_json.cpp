#include "pipeline/colour_json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "pipeline/text.hpp"

namespace thalweg {
namespace {

std::optional<Colour> read_hex(const std::string& text) {
    std::string digits = lower_case(text);
    std::erase(digits, ' ');
    const bool marked = digits.starts_with('#');
    if (marked) digits.erase(0, 1);
    if (marked && digits.size() == 3) {
        digits = {digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]};
    }
    if (digits.size() == 8 && digits.ends_with("ff")) digits.resize(6);
    std::uint32_t hex = 0;
    const char* end = digits.data() + digits.size();
    if (digits.size() != 6 || std::from_chars(digits.data(), end, hex, 16).ptr != end) return std::nullopt;
    return rgb(hex);
}

bool is_channel(const Json& value) {
    return value.is_number() && value.real >= 0 && value.real <= 255 && value.real == std::floor(value.real);
}

}  // namespace

std::optional<Colour> read_colour(const Json& value) {
    if (value.kind == Json::Kind::text) return read_hex(value.text);
    if (value.kind != Json::Kind::array || value.items.size() != 3) return std::nullopt;
    if (!std::ranges::all_of(value.items, is_channel)) return std::nullopt;
    const auto channel = [&](std::size_t i) { return static_cast<std::uint8_t>(value.items[i].real); };
    return Colour{channel(0), channel(1), channel(2)};
}

std::string colour_text(Colour colour) {
    return fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b);
}

}  // namespace thalweg
