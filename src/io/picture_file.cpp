#include "io/picture_file.hpp"

#include <fmt/core.h>

#include <cerrno>

#include "io/elevation.hpp"
#include "io/raster.hpp"

namespace thalweg {

PictureFile::Stream PictureFile::open_stream() const {
    Stream stream(std::fopen(path_.c_str(), "rb"), [](std::FILE* file) { return std::fclose(file); });
    if (!stream) refuse_file(path_, std::generic_category().message(errno), "Check its permissions");
    return stream;
}

void PictureFile::set_size(std::int64_t width, std::int64_t height) {
    if (width > kMaxImageSide || height > kMaxImageSide || width * height > kMaxImagePixels) {
        refuse_file(path_,
                    fmt::format("{} x {} pixels is past the limit of {} a side and 1 Gpx in all", width,
                                height, kMaxImageSide),
                    "Scale the painting down: the world's size does not depend on it");
    }
    if (width < 1 || height < 1) refuse_file(path_, "the picture has no pixels", kFetchAgain);
    size = {static_cast<int>(width), static_cast<int>(height)};
}

void PictureFile::check_profile(std::string_view profile) {
    // A profile names itself in ASCII or in UTF-16.
    std::string text = lower_case(profile);
    std::erase(text, '\0');
    const auto says = [&](std::string_view word) { return text.find(word) != std::string::npos; };
    if (says("linear") || says("-g10")) {
        note_colour_space("a linear colour profile");
    } else if (!text.empty() && !says("srgb")) {
        note_colour_space("a colour profile that is not sRGB");
    }
}

void PictureFile::note_colour_space(std::string_view space) {
    notes.push_back(fmt::format(
        "it has {}. Its stored values are matched as they are; if colours go unmatched, export it as sRGB",
        space));
}

void PictureFile::note_inks() {
    notes.emplace_back(
        "it is CMYK, so its colours are only approximate; if some go unmatched, export it as RGB");
}

void PictureFile::refuse_damaged(std::string_view format, std::string_view detail) const {
    refuse_file(path_, fmt::format("this {} file is cut short or damaged ({})", format, detail), kFetchAgain);
}

void PictureFile::refuse_variant(std::string_view variant) const {
    refuse_file(path_, fmt::format("this is {}, which cannot be read as a painting", variant),
                "Export it from your editor as an 8-bit PNG");
}

}  // namespace thalweg
