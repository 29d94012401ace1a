#pragma once

#include <bit>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <mutex>
#include <vector>

namespace thalweg {

static_assert(std::endian::native == std::endian::little, "Stored numbers are copied as they lie in memory.");

using Bytes = std::vector<std::uint8_t>;

bool is_file(const std::filesystem::path& path);

/// A file of a world, held open so that any thread may read any part. Every failure is a `WorldError`.
class InputFile {
public:
    explicit InputFile(std::filesystem::path path);

    const std::filesystem::path& path() const { return path_; }
    std::uint64_t size() const { return size_; }

    /// Allocates nothing unless the file is long enough.
    Bytes read(std::uint64_t offset, std::uint64_t count) const;
    template <class Plain>
    Plain read(std::uint64_t offset) const {
        Plain value{};
        copy(offset, sizeof(value), &value);
        return value;
    }

    /// Throws unless the file is `sound`.
    void check(bool sound) const;

private:
    void copy(std::uint64_t offset, std::size_t count, void* out) const;

    std::filesystem::path path_;
    mutable std::mutex mutex_;
    mutable std::ifstream stream_;
    std::uint64_t size_ = 0;
};

}  // namespace thalweg
