#include "io/png_reader.hpp"

#include <span>

namespace thalweg {

PngReader::PngReader(std::filesystem::path path) : path_(std::move(path)) {
    const auto on_error = [](png_structp png, png_const_charp message) {
        static_cast<PngReader*>(png_get_error_ptr(png))->fault_ = message;
        png_longjmp(png, 1);
    };
    state_.png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    state_.info = png_create_info_struct(state_.png);
    if (state_.info == nullptr) throw std::bad_alloc();
    guarded([&](png_structp png, png_infop info) {
        png_init_io(png, stream_.get());
        png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // Ours give the better message.
        // By default a damaged tRNS chunk is dropped, and the transparency with it.
        png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
        png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS,
                                    reinterpret_cast<png_const_bytep>("cICP\0iCCP\0sRGB\0gAMA\0eXIf"), 5);
        png_read_info(png, info);
    });
}

std::string_view PngReader::chunk(std::string_view name) const {
    png_unknown_chunkp chunks = nullptr;
    const int count = png_get_unknown_chunks(state_.png, state_.info, &chunks);
    for (const png_unknown_chunk& each : std::span(chunks, count)) {
        if (reinterpret_cast<const char*>(each.name) == name)
            return {reinterpret_cast<const char*>(each.data), each.size};
    }
    return {};
}

void PngReader::refuse() const {
    refuse_damaged(path_, "PNG", std::feof(stream_.get()) != 0 ? "it ends early" : fault_);
}

}  // namespace thalweg
