#include "runtime/input_file.hpp"

#include "runtime/world_error.hpp"

namespace thalweg {
namespace {

/// No part of a sound file is nearly so long.
constexpr std::uint64_t kMostReadBytes = 64 << 20;

}  // namespace

bool is_file(const std::filesystem::path& path) {
    std::error_code error;
    return std::filesystem::is_regular_file(path, error);
}

InputFile::InputFile(std::filesystem::path path) : path_(std::move(path)) {
    if (is_file(path_)) stream_.open(path_, std::ios::binary | std::ios::ate);
    if (!stream_.is_open()) throw WorldError(WorldFault::missing, path_);
    const std::streamoff end = stream_.tellg();
    check(end >= 0);
    size_ = static_cast<std::uint64_t>(end);
}

Bytes InputFile::read(std::uint64_t offset, std::uint64_t count) const {
    check(count <= size_ && count <= kMostReadBytes);
    Bytes bytes(static_cast<std::size_t>(count));
    copy(offset, bytes.size(), bytes.data());
    return bytes;
}

void InputFile::check(bool sound) const {
    if (!sound) throw WorldError(WorldFault::damaged, path_);
}

void InputFile::copy(std::uint64_t offset, std::size_t count, void* out) const {
    check(offset <= size_ && count <= size_ - offset);
    if (count == 0) return;
    const std::scoped_lock lock(mutex_);
    stream_.clear();
    stream_.seekg(static_cast<std::streamoff>(offset));
    stream_.read(static_cast<char*>(out), static_cast<std::streamsize>(count));
    check(stream_.good());
}

}  // namespace thalweg
