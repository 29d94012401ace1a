#include "view/reply.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "core/error.hpp"

namespace thalweg::view {

const std::string& Query::text(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) throw InputError(fmt::format("the request lacks {}. Add it.", name));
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

}  // namespace thalweg::view
