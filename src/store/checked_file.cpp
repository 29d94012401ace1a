#include "store/checked_file.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <fstream>
#include <random>

#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

struct Header {
    std::uint64_t stamp = 0;
    std::uint64_t checksum = 0;
};

template <class Parts>
std::uint32_t checksum_of(const Parts& parts) {
    std::uint32_t checksum = 0;
    for (const auto& part : parts) {
        if (!part.empty()) checksum = libdeflate_crc32(checksum, part.data(), part.size());
    }
    return checksum;
}

bool read_into(std::ifstream& file, void* bytes, std::size_t size) {
    return static_cast<bool>(file.read(static_cast<char*>(bytes), static_cast<std::streamsize>(size)));
}

}  // namespace

void write_checked_file(const fs::path& path, std::uint64_t stamp,
                        const std::vector<std::span<const std::byte>>& parts) {
    // Jobs on different machines may have the same process id.
    const fs::path draft = fmt::format("{}.{:08x}.part", path.string(), std::random_device()());
    const Header header{stamp, checksum_of(parts)};
    std::error_code error;
    try {
        OutputFile file(draft, OutputFile::Flush::never);  // What a power cut damages is made again.
        file.write(&header, sizeof(header));
        for (const auto& part : parts) file.write(part.data(), part.size());
        file.close();
        fs::rename(draft, path, error);
        if (error) throw_write_error(path, error.value());
    } catch (...) {
        fs::remove(draft, error);
        throw;
    }
}

bool read_checked_file(const fs::path& path, std::uint64_t stamp,
                       const std::vector<std::span<std::byte>>& parts) {
    std::size_t bytes = 0;
    for (const auto& part : parts) bytes += part.size();
    if (!has_checked_file(path, stamp, bytes)) return false;

    std::ifstream file(path, std::ios::binary);
    Header header;
    if (!read_into(file, &header, sizeof(header))) return false;
    for (const auto& part : parts) {
        if (!read_into(file, part.data(), part.size())) return false;
    }
    return header.stamp == stamp && header.checksum == checksum_of(parts);
}

bool has_checked_file(const fs::path& path, std::uint64_t stamp, std::size_t bytes) {
    std::error_code error;
    if (fs::file_size(path, error) != sizeof(Header) + bytes) return false;
    std::ifstream file(path, std::ios::binary);
    Header header;
    return read_into(file, &header, sizeof(header)) && header.stamp == stamp;
}

}  // namespace thalweg
