// What the viewer's routes take and give. The studio's server does the HTTP.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/vec2.hpp"
#include "pipeline/json.hpp"

namespace thalweg::view {

/// No coordinate of a request is larger.
constexpr double kFarthestM = 1e7;

/// The names and values after a `?`, decoded.
class Query {
public:
    Query() = default;
    explicit Query(std::map<std::string, std::string, std::less<>> values) : values_(std::move(values)) {}
    Query(std::string name, std::string value) { values_.emplace(std::move(name), std::move(value)); }

    bool has(std::string_view name) const { return values_.contains(name); }
    /// Each throws InputError if the value is absent or out of its range.
    const std::string& text(std::string_view name) const;
    double number(std::string_view name, double lo, double hi) const;
    int whole(std::string_view name, int lo, int hi) const;
    /// The place of the value among `names`.
    std::size_t choice(std::string_view name, std::span<const std::string_view> names) const;
    /// Written as "x,y,x,y".
    std::vector<Vec2> places(std::string_view name, std::size_t least, std::size_t most) const;

private:
    std::map<std::string, std::string, std::less<>> values_;
};

struct Reply {
    std::string type = "application/octet-stream";
    std::string body;
    /// Set for a response that goes on. Each call waits a second at most, and gives the next bytes, which may
    /// be none. It returns false at the end.
    std::function<bool(std::string& bytes)> next;

    template <class Array>
    void append(const Array& values) {
        body.append(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(*values.data()));
    }
};

/// A file's name need not be UTF-8, and is repaired.
Reply json_reply(const Json& json);

}  // namespace thalweg::view
