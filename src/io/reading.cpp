#include "io/reading.hpp"

#include <fmt/core.h>

#include <cerrno>

#include "core/error.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

constexpr int kMostSide = 65536;
constexpr std::int64_t kMostPixels = std::int64_t{1} << 30;
constexpr int kMostTilePadding = 4096;
constexpr std::size_t kLongestSidecar = 1 << 16;

std::string read_start(const fs::path& path, std::size_t bytes) {
    std::string start(bytes, '\0');
    start.resize(std::fread(start.data(), 1, bytes, open_stream(path).get()));
    return start;
}

}  // namespace

Stream open_stream(const fs::path& path) {
    Stream stream(std::fopen(path.c_str(), "rb"), [](std::FILE* file) { return std::fclose(file); });
    if (!stream) refuse_file(path, std::generic_category().message(errno), "Check its permissions");
    return stream;
}

std::string read_signature(const fs::path& path, std::string_view kind, std::size_t bytes) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (status.type() == fs::file_type::not_found) {
        refuse_file(path, "there is no such file",
                    fmt::format("Give the path of the {} on this machine", kind));
    }
    if (error) refuse_file(path, error.message(), "Check the path and its permissions");
    if (!fs::is_regular_file(status))
        refuse_file(path, "this is not a plain file", fmt::format("Name the {} itself", kind));
    std::string signature = read_start(path, bytes);
    if (signature.empty()) refuse_file(path, "the file is empty", kFetchAgain);
    signature.resize(bytes);
    return signature;
}

bool is_tiff(std::string_view signature) {
    const std::string_view start = signature.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

Sidecar read_sidecar(fs::path path, std::string_view extension) {
    std::string capitals(extension);
    for (char& letter : capitals) {
        if (letter >= 'a' && letter <= 'z') letter = static_cast<char>(letter - 'a' + 'A');
    }
    std::error_code error;
    for (const std::string_view spelling : {extension, std::string_view(capitals)}) {
        if (!fs::is_regular_file(path.replace_extension(spelling), error)) continue;
        std::string text = read_start(path, kLongestSidecar);
        const std::size_t mark = text.find_first_not_of("\xef\xbb\xbf\xff\xfe");
        const bool plain = text.empty() || (mark == 0 && text.find('\0') > 1);
        std::erase(text.erase(0, mark), '\0');
        return {path, text.erase(0, text.find_first_not_of(" \t\r\n")), plain};
    }
    return {path.replace_extension(extension)};
}

void refuse_file(const fs::path& path, std::string_view fault, std::string_view cure) {
    throw InputError(fmt::format("{}: {}. {}.", path.string(), fault, cure));
}

void refuse_damaged(const fs::path& path, std::string_view format, std::string_view detail) {
    refuse_file(path, fmt::format("this {} file is cut short or damaged ({})", format, detail), kFetchAgain);
}

void check_image_size(const fs::path& path, std::int64_t width, std::int64_t height, std::string_view cure) {
    if (width <= kMostSide && height <= kMostSide && width * height <= kMostPixels) return;
    refuse_file(path,
                fmt::format("{} x {} pixels is past the limit of {} a side and 1 Gpx in all", width, height,
                            kMostSide),
                cure);
}

void check_tile_size(const fs::path& path, std::int64_t width, std::int64_t height, std::int64_t tile_width,
                     std::int64_t tile_height) {
    if (tile_width <= width + kMostTilePadding && tile_height <= height + kMostTilePadding) return;
    refuse_file(
        path,
        fmt::format("its tiles of {} x {} are far larger than its {} x {} pixels, past the limit of {} "
                    "more a side",
                    tile_width, tile_height, width, height, kMostTilePadding),
        "Save it again, in strips or in smaller tiles");
}

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

}  // namespace thalweg
