// Saves and restores state. One function, `keep(Keeper&)`, lists a type's members for both directions.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/error.hpp"
#include "core/grid.hpp"
#include "core/point3.hpp"

namespace thalweg {

/// A save cannot be restored. The message gives the cure.
class SaveError : public InputError {
public:
    enum class Fault { missing, damaged, newer, foreign };
    SaveError(Fault fault, const std::string& message) : InputError(message), fault_(fault) {}
    Fault fault() const { return fault_; }

private:
    Fault fault_;
};

/// Restore into a fresh object and keep it only if nothing threw: then a damaged save changes nothing.
/// Numbers lie as they do in memory, so use types of a fixed size, never `std::size_t` or `long`.
class Keeper {
public:
    /// Saves.
    Keeper() = default;
    /// Restores. It refuses a number that is not finite, and a list longer than the bytes that are left.
    explicit Keeper(std::span<const std::uint8_t> saved) : restoring_(true), left_(saved) {}

    bool restoring() const { return restoring_; }
    std::vector<std::uint8_t> take_bytes() { return std::move(saved_); }

    template <class... Values>
    void operator()(Values&... values) {
        (one(values), ...);
    }

    /// A named part. Members that an older release did not save at its end keep their values, and so does the
    /// whole if it is absent, which gives false. New members and parts therefore go after the old ones.
    bool part(std::string_view name, const std::function<void()>& members);

    /// For what the types cannot say: an enum's range, an index, a grid's size.
    void require(bool sound) const;

    /// `values` has the same length in both directions.
    template <class Number>
    void numbers(std::span<Number> values) {
        static_assert(std::is_arithmetic_v<Number> || std::is_enum_v<Number>);
        if (!copy(values.data(), values.size_bytes())) return;
        if constexpr (std::is_floating_point_v<Number>) {
            bool finite = true;
            for (const Number value : values) finite &= std::isfinite(value);
            require(finite);
        }
    }

private:
    /// Whether anything was restored.
    bool copy(void* data, std::size_t bytes);
    /// The length of a list whose items take `least_bytes` or more.
    std::size_t length(std::size_t present, std::size_t least_bytes);

    template <class T>
    static constexpr bool kNumber = (std::is_arithmetic_v<T> || std::is_enum_v<T>)&&!std::is_same_v<T, bool>;

    template <class T>
    void many(std::span<T> values) {
        if constexpr (kNumber<T>) {
            numbers(values);
        } else {
            for (T& value : values) one(value);
        }
    }

    template <class T>
    void one(T& value) {
        if constexpr (kNumber<T>) {
            numbers(std::span(&value, 1));
        } else {
            value.keep(*this);
        }
    }
    void one(bool& value);
    void one(Vec2& value) { (*this)(value.x, value.y); }
    void one(Point3& value) { (*this)(value.x, value.y, value.z); }
    void one(std::string& text) {
        text.resize(length(text.size(), 1));
        numbers(std::span(text.data(), text.size()));
    }
    template <class T, std::size_t N>
    void one(std::array<T, N>& values) {
        many(std::span<T>(values));
    }
    template <class T>
    void one(std::vector<T>& values) {
        values.resize(length(values.size(), kNumber<T> ? sizeof(T) : 1));
        many(std::span<T>(values));
    }
    template <class T>
    void one(std::optional<T>& value) {
        bool present = value.has_value();
        one(present);
        if (!present) {
            value.reset();
            return;
        }
        one(value ? *value : value.emplace());
    }
    template <class T>
    void one(Grid<T>& grid) {
        std::int32_t width = grid.width();
        std::int32_t height = grid.height();
        (*this)(width, height);
        if (width != grid.width() || height != grid.height()) {
            require(width >= 0 && height >= 0 &&
                    std::int64_t{width} * height <= static_cast<std::int64_t>(left_.size()));
            grid = Grid<T>(width, height);
        }
        many(std::span<T>(grid.data(), grid.size()));
    }

    bool restoring_ = false;
    int depth_ = 0;
    std::span<const std::uint8_t> left_;
    std::vector<std::uint8_t> saved_;
};

}  // namespace thalweg
