#include "view/reply.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "pipeline/text.hpp"

namespace thalweg::view {

const std::string& Query::text(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) throw InputError(fmt::format("the request lacks {}. Add it.", name));
    if (found->second.find('\0') != std::string::npos)
        throw InputError(fmt::format("{} holds a zero byte. Give it as text.", name));
    return found->second;
}

double Query::number(std::string_view name, double lo, double hi) const {
    const std::string& given = text(name);
    const char* end = given.data() + given.size();
    double value = 0;
    const auto [stop, failure] = std::from_chars(given.data(), end, value);
    if (failure != std::errc() || stop != end || std::isnan(value) || value < lo || value > hi)
        throw InputError(fmt::format("{} is \"{:.40}\". Give a number from {} to {}.", name, given, lo, hi));
    return value;
}

int Query::whole(std::string_view name, int lo, int hi) const {
    const double value = number(name, lo, hi);
    if (value != std::floor(value))
        throw InputError(fmt::format("{} is {}. Give a whole number.", name, value));
    return static_cast<int>(value);
}

std::size_t Query::choice(std::string_view name, std::span<const std::string_view> names) const {
    const auto found = std::ranges::find(names, text(name));
    if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
    throw InputError(fmt::format("{} is \"{:.40}\". Choose from {} or {}.", name, text(name),
                                 fmt::join(names.first(names.size() - 1), ", "), names.back()));
}

std::vector<Vec2> Query::places(std::string_view name, std::size_t least, std::size_t most) const {
    const std::string& given = text(name);
    const auto numbers = static_cast<std::size_t>(std::ranges::count(given, ',')) + 1;
    if (numbers % 2 != 0 || numbers < 2 * least || numbers > 2 * most) {
        throw InputError(
            fmt::format("{} has {} numbers. Give from {} to {} places, as east,south,east,south.", name,
                        numbers, least, most));
    }
    std::size_t start = 0;
    const auto next = [&] {
        const std::size_t end = given.find(',', start);
        const std::string part = given.substr(start, end - start);
        start = end + 1;
        return Query(std::string(name), part).number(name, -kFarthestM, kFarthestM);
    };
    std::vector<Vec2> found(numbers / 2);
    for (Vec2& place : found) place = {next(), next()};
    return found;
}

Reply json_reply(const Json& json) {
    return {"application/json", repair_utf8(to_line(json))};
}

}  // namespace thalweg::view
