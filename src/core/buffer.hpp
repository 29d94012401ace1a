#pragma once

#include <cassert>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace thalweg {

namespace detail {
void* allocate_zeroed(std::size_t bytes);
struct ReleaseZeroed {
    std::size_t bytes;
    void operator()(void* memory) const;
};
}  // namespace detail

/// A zeroed array that moves and never copies. Large ones come straight from the operating system, so a
/// page costs nothing until it is touched, on whichever thread touches it, and goes back when freed.
template <class T>
class Buffer {
    static_assert(std::is_trivially_copyable_v<T>);

public:
    Buffer() = default;
    explicit Buffer(std::size_t size)
        : data_(static_cast<T*>(detail::allocate_zeroed(size * sizeof(T))), {size * sizeof(T)}) {}

    std::size_t size() const { return data_ ? data_.get_deleter().bytes / sizeof(T) : 0; }
    bool empty() const { return size() == 0; }
    T* data() { return data_.get(); }
    const T* data() const { return data_.get(); }
    T* begin() { return data(); }
    T* end() { return data() + size(); }
    const T* begin() const { return data(); }
    const T* end() const { return data() + size(); }
    T& operator[](std::size_t i) {
        assert(i < size());
        return data()[i];
    }
    const T& operator[](std::size_t i) const {
        assert(i < size());
        return data()[i];
    }

private:
    std::unique_ptr<T, detail::ReleaseZeroed> data_;
};

}  // namespace thalweg
