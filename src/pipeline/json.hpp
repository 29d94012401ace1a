// The JSON that people write and read: every value knows its line, and members keep their order.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/params.hpp"

namespace thalweg {

struct Json {
    enum class Kind { null, boolean, integer, real, text, array, object };

    Kind kind = Kind::null;
    bool boolean = false;
    std::int64_t integer = 0;
    /// Of an integer too.
    double real = 0.0;
    std::string text;
    /// An array's items or an object's members.
    std::vector<Json> items;
    /// Its name in the object that holds it.
    std::string key;
    /// Where it, or its key, was read; 0 if it came from no file.
    int line = 0;

    // These convert implicitly, so that a document reads as a literal.
    Json() = default;
    Json(bool value) : kind(Kind::boolean), boolean(value) {}
    template <std::integral T>
    Json(T value)
        : kind(Kind::integer), integer(static_cast<std::int64_t>(value)), real(static_cast<double>(value)) {}
    Json(double value) : kind(Kind::real), real(value) {}
    Json(std::string value) : kind(Kind::text), text(std::move(value)) {}
    Json(std::string_view value) : kind(Kind::text), text(value) {}
    Json(const char* value) : kind(Kind::text), text(value) {}
    template <class T>
    Json(const Range<T>& range) : kind(Kind::array), items{Json(range.lo), Json(range.hi)} {}
    template <class T>
    Json(const std::vector<T>& values) : kind(Kind::array), items(values.begin(), values.end()) {}

    static Json array(std::vector<Json> values = {});
    static Json object(std::vector<std::pair<std::string, Json>> members = {});

    bool is_number() const { return kind == Kind::integer || kind == Kind::real; }
    /// The member called `name`; null if there is none.
    const Json* find(std::string_view name) const;
    /// Adds or replaces a member, and returns it.
    Json& set(std::string_view name, Json value);
    /// The same for "a.b.c", making the objects on the way.
    Json& set_path(std::string_view dotted, Json value);
};

/// On one line. Numbers have the fewest digits that read back to the same bits.
std::string to_line(const Json& value);
/// Indented, with a final newline.
std::string to_document(const Json& value);

}  // namespace thalweg
