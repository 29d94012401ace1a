// The header is read through OpenEXR's C interface, which believes no size until it has checked it. The C++
// one allocates for the whole picture as it opens the file, but it alone knows every compression.
#include <IexBaseExc.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>
#include <openexr.h>

#include <span>

#include "io/raster.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using Channels = std::span<const exr_attr_chlist_entry_t>;

/// Grey, else red as game engines take it, else the first that is not alpha. Null if there is none.
const exr_attr_chlist_entry_t* height_channel(Channels channels) {
    for (const std::string_view name : {"Y", "R"}) {
        for (const auto& channel : channels) {
            if (channel.name.str == name) return &channel;
        }
    }
    for (const auto& channel : channels) {
        const std::string_view name = channel.name.str;
        if (name != "A" && !name.ends_with(".A")) return &channel;
    }
    return nullptr;
}

class ExrRaster : public RasterFile {
public:
    explicit ExrRaster(const fs::path& path) : path_(path) {
        exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
        settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
        settings.flags = EXR_CONTEXT_FLAG_STRICT_HEADER;  // Else it skips an attribute longer than the file.
        exr_context_t file = nullptr;
        const std::unique_ptr<exr_context_t, decltype(&exr_finish)> closer(&file, exr_finish);
        check(exr_start_read(&file, path.c_str(), &settings));

        exr_attr_box2i_t window{};
        check(exr_get_data_window(file, 0, &window));
        set_raster_size(header, path, std::int64_t{window.max.x} - window.min.x + 1,
                        std::int64_t{window.max.y} - window.min.y + 1);
        std::uint32_t tile_width = 0;
        std::uint32_t tile_height = 0;
        if (exr_get_tile_descriptor(file, 0, &tile_width, &tile_height, nullptr, nullptr) == EXR_ERR_SUCCESS)
            check_tile_size(path, header.width, header.height, tile_width, tile_height);
        std::uint64_t block_bytes = 0;
        check(exr_get_chunk_unpacked_size(file, 0, &block_bytes));
        // A block as it is stored, as it is unpacked, and twice between; and a row of tiles.
        header.working_bytes = 4 * block_bytes + sizeof(float) * header.width * tile_height;

        const exr_attr_chlist_t* list = nullptr;
        check(exr_get_channels(file, 0, &list));
        const auto* channel = height_channel(Channels(list->entries, list->num_channels));
        if (channel == nullptr)
            refuse_file(path, "it has only an alpha channel", "Save the heights as grey or red");
        channel_ = channel->name.str;
        header.integers = channel->pixel_type == EXR_PIXEL_UINT;
    }

    Grid<float> read(std::vector<std::string>& /*notes*/) override {
        Grid<float> values(header.width, header.height);
        try {
            Imf::InputFile file(path_.c_str(), 0);
            const Imath::Box2i& window = file.header().dataWindow();
            if (window.size() != Imath::V2i(header.width - 1, header.height - 1))
                refuse_damaged(path_, "EXR", "it gives two sizes");
            Imf::FrameBuffer buffer;
            buffer.insert(channel_, Imf::Slice::Make(Imf::FLOAT, values.data(), window));
            file.setFrameBuffer(buffer);
            file.readPixels(window.min.y, window.max.y);
        } catch (const Iex::BaseExc&) {
            refuse_damaged(path_, "EXR", "its pixels cannot be decoded");
        }
        return values;
    }

private:
    void check(exr_result_t result) const {
        if (result != EXR_ERR_SUCCESS) refuse_damaged(path_, "EXR", exr_get_default_error_message(result));
    }

    fs::path path_;
    std::string channel_;
};

}  // namespace

std::unique_ptr<RasterFile> open_exr(const fs::path& path) {
    return std::make_unique<ExrRaster>(path);
}

}  // namespace thalweg
