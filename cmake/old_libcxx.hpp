// What the runtime uses of C++20 that libc++ 13, in Debian 12's Emscripten, lacks. Each algorithm hands its
// work to the classic one of that library. With any other release this file is empty.
#pragma once

#include <version>

#if defined(_LIBCPP_VERSION) && _LIBCPP_VERSION < 14000
#include <algorithm>
#include <functional>
#include <initializer_list>
#include <iterator>

namespace std {
template <class To, class From>
constexpr To bit_cast(const From& from) noexcept {
    return __builtin_bit_cast(To, from);
}
}  // namespace std

namespace std::ranges {

#define THALWEG_PLAIN(name)                                            \
    template <class Range, class... Rest>                              \
    constexpr auto name(Range&& range, Rest&&... rest) {               \
        return std::name(std::begin(range), std::end(range), rest...); \
    }
THALWEG_PLAIN(all_of)
THALWEG_PLAIN(any_of)
THALWEG_PLAIN(none_of)
THALWEG_PLAIN(count)
THALWEG_PLAIN(count_if)
THALWEG_PLAIN(find)
THALWEG_PLAIN(find_if)
THALWEG_PLAIN(copy)
THALWEG_PLAIN(fill)
THALWEG_PLAIN(reverse)
THALWEG_PLAIN(replace)
THALWEG_PLAIN(transform)
THALWEG_PLAIN(partition_point)
THALWEG_PLAIN(binary_search)
#undef THALWEG_PLAIN

template <class Less, class Key>
constexpr auto by_key(Less less, Key key) {
    return [=](const auto& a, const auto& b) { return less(std::invoke(key, a), std::invoke(key, b)); };
}

#define THALWEG_ORDERED(name)                                                    \
    template <class Range, class Less = std::less<>, class Key = std::identity>  \
    constexpr auto name(Range&& range, Less less = {}, Key key = {}) {           \
        return std::name(std::begin(range), std::end(range), by_key(less, key)); \
    }
THALWEG_ORDERED(sort)
THALWEG_ORDERED(stable_sort)
THALWEG_ORDERED(min_element)
THALWEG_ORDERED(max_element)
#undef THALWEG_ORDERED

template <class Range>
constexpr auto min(Range&& range) {
    return *min_element(range);
}

template <class Range>
constexpr auto max(Range&& range) {
    return *max_element(range);
}

template <class Range, class Less = std::less<>, class Key = std::identity>
constexpr auto minmax(Range&& range, Less less = {}, Key key = {}) {
    const auto [least, most] = std::minmax_element(std::begin(range), std::end(range), by_key(less, key));
    struct Result {
        std::remove_cvref_t<decltype(*std::begin(range))> min, max;
    };
    return Result{*least, *most};
}

template <class Range, class Iterator>
constexpr void nth_element(Range&& range, Iterator nth) {
    std::nth_element(std::begin(range), nth, std::end(range));
}

template <class Range, class Value, class Less = std::less<>, class Key = std::identity>
constexpr auto lower_bound(Range&& range, const Value& value, Less less = {}, Key key = {}) {
    return std::partition_point(std::begin(range), std::end(range),
                                [&](const auto& each) { return less(std::invoke(key, each), value); });
}

template <class Range, class Value, class Less = std::less<>, class Key = std::identity>
constexpr auto upper_bound(Range&& range, const Value& value, Less less = {}, Key key = {}) {
    return std::partition_point(std::begin(range), std::end(range),
                                [&](const auto& each) { return !less(value, std::invoke(key, each)); });
}

}  // namespace std::ranges
#endif
