#include "runtime/save_file.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "core/hash.hpp"
#include "runtime/record_file.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <fcntl.h>
#include <unistd.h>
#endif

namespace thalweg {
namespace {

using Fault = SaveError::Fault;

struct SaveHead {
    std::array<char, 8> magic{'T', 'H', 'A', 'L', 'S', 'A', 'V', '\n'};
    /// Of all that follows it.
    std::uint32_t checksum = 0;
    std::uint32_t format = 0;
    std::uint64_t kind = 0;
    std::uint64_t world = 0;
};
static_assert(sizeof(SaveHead) == 32);

std::uint32_t checksum_of(std::span<const std::uint8_t> sealed) {
    return crc_of(std::as_bytes(sealed.subspan(offsetof(SaveHead, format))));
}

std::string name_of(const std::filesystem::path& file) {
    const std::u8string name = file.u8string();
    return {name.begin(), name.end()};
}

/// Whether every byte reached the disk. If not, `errno` says why.
bool write_through(const std::filesystem::path& file, const Bytes& bytes) {
#ifdef _WIN32
    std::FILE* stream = _wfopen(file.c_str(), L"wb");
    const auto sync = [&] { return _commit(_fileno(stream)); };
#else
    std::FILE* stream = std::fopen(file.c_str(), "wb");
    const auto sync = [&] { return fsync(fileno(stream)); };
#endif
    if (stream == nullptr) return false;
    const bool written = std::fwrite(bytes.data(), 1, bytes.size(), stream) == bytes.size() &&
                         std::fflush(stream) == 0 && sync() == 0;
    return std::fclose(stream) == 0 && written;
}

std::filesystem::path folder_of(const std::filesystem::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

/// So that a new name outlasts a cut in the power. Not every file system can, and the save is whole anyway.
void sync_folder([[maybe_unused]] const std::filesystem::path& folder) {
#ifndef _WIN32
    const int opened = open(folder.c_str(), O_RDONLY | O_CLOEXEC);
    if (opened < 0) return;
    fsync(opened);
    close(opened);
#endif
}

/// Those of writers that were killed. A younger one may have a writer still.
void remove_old_drafts(const std::filesystem::path& file) {
    namespace fs = std::filesystem;
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::minutes(10);
    std::error_code failure;
    for (fs::directory_iterator each(folder_of(file), failure), end; !failure && each != end;
         each.increment(failure)) {
        const fs::path& draft = each->path();
        const std::string mark = name_of(draft.stem().extension());
        if (draft.extension() != ".part" || draft.stem().stem() != file.filename() || mark.size() != 9 ||
            mark.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
            continue;
        std::error_code ignored;
        if (fs::last_write_time(draft, ignored) < long_ago) fs::remove(draft, ignored);
    }
}

}  // namespace

Bytes seal_save(const SaveLabel& label, const Bytes& plain) {
    if (plain.size() > UINT32_MAX)
        throw RunError(fmt::format("the {} passes a save's limit of 4 GiB.", label.kind));
    SaveHead head;
    head.format = label.format;
    head.kind = fingerprint(label.kind);
    head.world = label.world;
    Bytes sealed = deflate_record(plain);
    sealed.insert(sealed.begin(), sizeof(head), 0);
    std::memcpy(sealed.data(), &head, sizeof(head));
    head.checksum = checksum_of(sealed);
    std::memcpy(sealed.data(), &head, sizeof(head));
    return sealed;
}

Bytes unseal_save(const SaveLabel& label, std::span<const std::uint8_t> sealed) {
    const auto damaged = [&] {
        return SaveError(Fault::damaged,
                         fmt::format("the saved {} is damaged. Load an earlier save.", label.kind));
    };
    SaveHead head;
    if (sealed.size() < sizeof(head)) throw damaged();
    std::memcpy(&head, sealed.data(), sizeof(head));
    if (head.magic != SaveHead().magic || head.checksum != checksum_of(sealed)) throw damaged();
    if (head.kind != fingerprint(label.kind))
        throw SaveError(Fault::foreign,
                        fmt::format("this save holds no {}. Load the one that does.", label.kind));
    if (head.format > label.format)
        throw SaveError(Fault::newer,
                        fmt::format("a later release saved this {}. Update Thalweg.", label.kind));
    if (head.world != label.world) {
        throw SaveError(
            Fault::foreign,
            fmt::format("this {} was saved in another world. Open that world first.", label.kind));
    }
    std::optional<Bytes> plain = inflate_record(sealed.subspan(sizeof(head)));
    if (!plain) throw damaged();
    return std::move(*plain);
}

void write_save(const std::filesystem::path& file, const Bytes& sealed) {
    // Two writers of one save must not share a draft.
    const auto now = static_cast<std::uint64_t>(std::chrono::steady_clock::now().time_since_epoch().count());
    std::filesystem::path draft = file;
    draft += fmt::format(".{:08x}.part", mix(now ^ reinterpret_cast<std::uintptr_t>(&draft)) >> 32U);
    remove_old_drafts(file);
    std::error_code failure;
    if (write_through(draft, sealed)) {
        std::filesystem::rename(draft, file, failure);
        if (!failure) return sync_folder(folder_of(file));
    } else {
        failure = {errno, std::generic_category()};
    }
    std::error_code ignored;
    std::filesystem::remove(draft, ignored);
    throw RunError(
        fmt::format("cannot write {}: {}. Any earlier save is whole. Free some room, or save elsewhere.",
                    name_of(file), failure.message()));
}

Bytes read_save(const std::filesystem::path& file) {
    const auto missing = [&] {
        return SaveError(Fault::missing,
                         fmt::format("cannot read {}. Check its name and its permissions.", name_of(file)));
    };
    std::error_code failure;
    const std::uintmax_t size = std::filesystem::file_size(file, failure);
    std::ifstream stream(file, std::ios::binary);
    if (failure || !stream) throw missing();
    // Some other large file is not read into memory.
    std::array<char, 8> magic{};
    if (!stream.read(magic.data(), magic.size()) || magic != SaveHead().magic || size > UINT32_MAX) {
        throw SaveError(Fault::damaged,
                        fmt::format("{} is damaged, or is not a save. Load an earlier one.", name_of(file)));
    }
    Bytes sealed(static_cast<std::size_t>(size));
    if (!stream.seekg(0).read(reinterpret_cast<char*>(sealed.data()), static_cast<std::streamsize>(size)))
        throw missing();
    return sealed;
}

}  // namespace thalweg
