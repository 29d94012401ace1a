#include "io/picture_file.hpp"

#include <fmt/core.h>

namespace thalweg {

void PictureFile::set_size(std::int64_t columns, std::int64_t rows) {
    check_image_size(path_, columns, rows, "Scale the painting down: the world's size does not depend on it");
    if (columns < 1 || rows < 1) refuse_file(path_, "the picture has no pixels", kFetchAgain);
    width = static_cast<int>(columns);
    height = static_cast<int>(rows);
}

void PictureFile::read_exif(std::string_view exif) {
    // It is a TIFF structure, which a JPEG must label and other formats may.
    const std::string_view tiff = exif.substr(exif.starts_with(kExifLabel) ? kExifLabel.size() : 0);
    const auto number = [&](std::size_t at, std::size_t bytes) {
        std::size_t value = 0;
        for (std::size_t i = 0; i < bytes && at + bytes <= tiff.size(); ++i)
            value = value << 8 | static_cast<std::uint8_t>(tiff[at + (tiff[0] == 'M' ? i : bytes - 1 - i)]);
        return value;
    };
    constexpr std::size_t kOrientationTag = 274, kLongType = 4, kEntryBytes = 12;
    const std::size_t directory = number(4, 4);
    for (std::size_t i = 0; i < number(directory, 2); ++i) {
        const std::size_t entry = directory + 2 + i * kEntryBytes;
        if (number(entry, 2) != kOrientationTag) continue;
        const std::size_t value = number(entry + 8, number(entry + 2, 2) == kLongType ? 4 : 2);
        if (value >= 1 && value <= 8) orientation = static_cast<int>(value);
    }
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

void PictureFile::refuse_variant(std::string_view variant) const {
    refuse_file(path_, fmt::format("this is {}, which cannot be read as a painting", variant),
                "Export it from your editor as an 8-bit PNG");
}

}  // namespace thalweg
