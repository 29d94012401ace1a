#pragma once

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace thalweg {

/// A file being written. Every failure, a full disk above all, is a RunError that names it.
class OutputFile {
public:
    /// Whether the file is going to be flushed. If so the disk works on it while it is still being written.
    enum class Flush { later, never };

    explicit OutputFile(std::filesystem::path path, Flush flush = Flush::later);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(const void* bytes, std::size_t size);
    /// The next write starts `offset` bytes into the file, which may be past its end.
    void seek(std::size_t offset);
    /// Must be called: some file systems report a full disk only now.
    void close();

private:
    std::filesystem::path path_;
    int descriptor_;
    Flush flush_;
    std::size_t unflushed_bytes_ = 0;
};

void write_file(const std::filesystem::path& path, std::string_view bytes);
/// The copy is an ordinary file of ours, whatever the original's permissions.
void copy_bytes(const std::filesystem::path& from, const std::filesystem::path& to);

/// Throws the RunError for a write to `path` that failed with the `errno` value `error`.
[[noreturn]] void throw_write_error(const std::filesystem::path& path, int error);
/// The same if the disk is full or failing. Otherwise the folder was a bad choice, which is an InputError.
[[noreturn]] void throw_folder_error(const std::filesystem::path& folder, int error);
/// Whether an `errno` value says that the disk is full or failing.
bool is_disk_fault(int error);

}  // namespace thalweg
