// What every call of the C API does: checks each argument, and turns each exception into a status.
#pragma once

#include <fmt/core.h>
#include <thalweg/thalweg.h>

#include <algorithm>
#include <cstring>
#include <functional>

#include "runtime/stored_footing.hpp"

struct thalweg_world : thalweg::FineGround {
    using FineGround::FineGround;
    thalweg::StoredFooting footing{*this};
};

namespace thalweg {

/// No coordinate is larger, so that none overflows on its way to a column.
constexpr double kMostM = 0x1p30 - 0x1p10;

struct Refusal {
    thalweg_status status;
    std::string message;
};

template <class... Values>
[[noreturn]] void refuse(thalweg_status status, fmt::format_string<Values...> text, Values&&... values) {
    throw Refusal{status, fmt::format(text, std::forward<Values>(values)...)};
}

thalweg_status report(thalweg_error* error, thalweg_status status, std::string_view message);
/// Call it while an exception is being handled.
thalweg_status report_exception(thalweg_error* error) noexcept;

template <class Work>
thalweg_status guarded(thalweg_error* error, const Work& work) noexcept {
    try {
        work();
        return report(error, THALWEG_OK, "");
    } catch (...) {
        return report_exception(error);
    }
}

template <class T>
T& given(T* pointer, const char* name) {
    if (pointer == nullptr) refuse(THALWEG_BAD_ARGUMENT, "{} is null.", name);
    return *pointer;
}

double finite(double value, const char* name);
double not_negative(double value, const char* name);
void check_room(std::uint64_t count, std::uint64_t needed, const char* name);
/// From UTF-8.
std::filesystem::path path_named(const char* text, const char* name);
Simd choose_simd(std::int32_t asked);

/// Of the caller's struct, which an older or a newer header may have declared.
template <class Struct>
std::size_t size_of(const Struct* theirs, const char* name) {
    constexpr std::size_t kMostBytes = 4096;
    const std::size_t size = given(theirs, name).struct_size;
    if (size < 8 || size > kMostBytes || size % alignof(Struct) != 0)
        refuse(THALWEG_BAD_ARGUMENT, "{}.struct_size is {}. Start the struct from its _INIT macro.", name,
               size);
    return size;
}

/// Members that the caller lacks are 0.
template <class Struct>
Struct read_struct(const Struct* theirs, const char* name) {
    const std::size_t size = size_of(theirs, name);
    const auto* bytes = reinterpret_cast<const unsigned char*>(theirs);
    if (size > sizeof(Struct) && std::any_of(bytes + sizeof(Struct), bytes + size, std::identity())) {
        refuse(THALWEG_UNSUPPORTED, "{} sets a member that libthalweg {} lacks. Update the library.", name,
               thalweg_version());
    }
    Struct ours{};
    std::memcpy(&ours, theirs, std::min(size, sizeof(Struct)));
    return ours;
}

/// Members that we lack become 0.
template <class Struct>
void write_struct(Struct ours, Struct* theirs, const char* name) {
    const std::size_t size = size_of(theirs, name);
    ours.struct_size = static_cast<std::uint32_t>(size);
    std::memset(theirs, 0, size);
    std::memcpy(theirs, &ours, std::min(size, sizeof(Struct)));
}

}  // namespace thalweg
