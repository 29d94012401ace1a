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

template <class Parts>
std::size_t size_of(const Parts& parts) {
    std::size_t bytes = 0;
    for (const auto& part : parts) bytes += part.size();
    return bytes;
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
        const bool spent = !fs::remove(draft, error) && has_checked_file(path, stamp, size_of(parts));
        if (!spent) throw;
    }
}

void remove_spent_drafts(const fs::path& folder, std::string_view prefix) {
    std::error_code error;
    for (fs::directory_iterator each(folder, error), end; !error && each != end; each.increment(error)) {
        const fs::path& draft = each->path();
        const fs::path file = folder / draft.stem().stem();
        std::error_code gone;
        if (draft.extension() == ".part" && file.filename().string().starts_with(prefix) &&
            fs::exists(file, gone))
            fs::remove(draft, gone);
    }
}

bool read_checked_file(const fs::path& path, std::uint64_t stamp,
                       const std::vector<std::span<std::byte>>& parts) {
    if (!has_checked_file(path, stamp, size_of(parts))) return false;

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
