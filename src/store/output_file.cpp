#include "store/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "core/error.hpp"
#include "store/flush.hpp"
#include "store/folder_tools.hpp"

namespace thalweg {
namespace {

bool is_disk_full(int error) {
    return error == ENOSPC || error == EDQUOT || error == EFBIG;
}

}  // namespace

bool is_disk_fault(int error) {
    return is_disk_full(error) || error == EIO;
}

void throw_write_error(const std::filesystem::path& path, int error) {
    throw RunError(fmt::format(
        "cannot write {}: {}. {}", detail::unstaged(path).string(), std::generic_category().message(error),
        is_disk_full(error) ? "Free some disk space, or choose another folder with --out."
                            : "Check the folder, or choose another with --out."));
}

void throw_folder_error(const std::filesystem::path& folder, int error) {
    if (is_disk_fault(error)) throw_write_error(folder, error);
    throw InputError(fmt::format("cannot write to {}: {}. Choose a folder that you can write to with --out.",
                                 folder.string(), std::generic_category().message(error)));
}

OutputFile::OutputFile(std::filesystem::path path, Flush flush)
    : path_(std::move(path)),
      descriptor_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)),
      flush_(flush) {
    if (descriptor_ < 0) throw_write_error(path_, errno);
}

OutputFile::~OutputFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

void OutputFile::write(const void* bytes, std::size_t size) {
    constexpr std::size_t kFlushBytes = std::size_t{1} << 20;
    unflushed_bytes_ += size;
    const auto* next = static_cast<const char*>(bytes);
    while (size > 0) {
        const ssize_t written = ::write(descriptor_, next, size);
        if (written < 0 && errno == EINTR) continue;
        if (written < 0) throw_write_error(path_, errno);
        next += written;
        size -= static_cast<std::size_t>(written);
    }
    if (flush_ == Flush::later && unflushed_bytes_ >= kFlushBytes) {
        start_flush(descriptor_);
        unflushed_bytes_ = 0;
    }
}

void OutputFile::seek(std::size_t offset) {
    if (::lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) < 0) throw_write_error(path_, errno);
}

void OutputFile::close() {
    // Small files go to the disk faster together.
    constexpr std::size_t kSmallBytes = std::size_t{256} << 10;
    if (flush_ == Flush::later && unflushed_bytes_ > kSmallBytes) start_flush(descriptor_);
    if (::close(std::exchange(descriptor_, -1)) != 0) throw_write_error(path_, errno);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    OutputFile file(path);
    file.write(bytes.data(), bytes.size());
    file.close();
}

void copy_bytes(const std::filesystem::path& from, const std::filesystem::path& to) {
    std::ifstream in(from, std::ios::binary);
    OutputFile out(to);
    std::string block(std::size_t{1} << 20, '\0');
    while (in.read(block.data(), std::ssize(block)).gcount() > 0) out.write(block.data(), in.gcount());
    if (!in.eof()) throw RunError(from.string() + ": cannot be read to copy it into the world.");
    out.close();
}

}  // namespace thalweg
