// libpng's low-level interface. The simplified one applies gamma, and takes 16 bits as linear.
#pragma once

#include <png.h>

#include "io/reading.hpp"

namespace thalweg {

class PngReader {
public:
    /// Reads up to the first pixel. Of the optional chunks it keeps those on colour and orientation, as they
    /// are stored: libpng would unpack every text and profile, at a thousand times its size.
    explicit PngReader(std::filesystem::path path);
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;

    std::int64_t width() const { return png_get_image_width(state_.png, state_.info); }
    std::int64_t height() const { return png_get_image_height(state_.png, state_.info); }
    /// The first of that name; empty if there is none.
    std::string_view chunk(std::string_view name) const;

    /// Calls `work(png, info)`. An error jumps out of it, so it must own nothing.
    template <class Work>
    void guarded(const Work& work) {
        if (setjmp(png_jmpbuf(state_.png)) != 0) refuse();
        work(state_.png, state_.info);
    }

private:
    struct State {
        png_structp png = nullptr;
        png_infop info = nullptr;
        ~State() { png_destroy_read_struct(&png, &info, nullptr); }
    };

    [[noreturn]] void refuse() const;

    std::filesystem::path path_;
    Stream stream_ = open_stream(path_);
    std::string fault_;
    State state_;
};

}  // namespace thalweg
