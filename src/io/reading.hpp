// What the readers of paintings and of elevation files share: opening, sidecar files, limits and refusals.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace thalweg {

using Stream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
Stream open_stream(const std::filesystem::path& path);

/// A file's first `bytes`, padded with zeros. Refuses one that is missing or empty, calling it a `kind`.
std::string read_signature(const std::filesystem::path& path, std::string_view kind, std::size_t bytes);
bool is_tiff(std::string_view signature);

/// A small text file that describes another.
struct Sidecar {
    std::filesystem::path path;
    /// Without a byte-order mark or the zeros of UTF-16. Empty if there is no such file.
    std::string text;
    /// Whether the file holds `text` and nothing else, as GDAL needs.
    bool plain = true;
};
/// The file named like `path` but for its `extension`, which may be in capitals.
Sidecar read_sidecar(std::filesystem::path path, std::string_view extension);

/// Throws the InputError "PATH: FAULT. CURE."
[[noreturn]] void refuse_file(const std::filesystem::path& path, std::string_view fault,
                              std::string_view cure);
constexpr std::string_view kFetchAgain = "Download or export it again";
[[noreturn]] void refuse_damaged(const std::filesystem::path& path, std::string_view format,
                                 std::string_view detail);

/// Refuses a picture or a grid that is past the limits.
void check_image_size(const std::filesystem::path& path, std::int64_t width, std::int64_t height,
                      std::string_view cure);
/// Refuses tiles that would unpack to far more than the picture.
void check_tile_size(const std::filesystem::path& path, std::int64_t width, std::int64_t height,
                     std::int64_t tile_width, std::int64_t tile_height);

std::string lower_case(std::string_view text);

}  // namespace thalweg
