#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfInputFile.h>

#include "io/raster.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

/// Grey, else red as game engines take it, else the first that is not alpha.
std::string height_channel(const Imf::ChannelList& channels) {
    for (const char* name : {"Y", "R"}) {
        if (channels.findChannel(name) != nullptr) return name;
    }
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string_view name = channel.name();
        if (name != "A" && !name.ends_with(".A")) return channel.name();
    }
    return {};
}

[[noreturn]] void refuse_damaged(const fs::path& path) {
    refuse_file(path, "the EXR file is cut short or damaged", kFetchAgain);
}

class ExrRaster : public RasterFile {
public:
    explicit ExrRaster(const fs::path& path)
        : path_(path), file_(path.c_str(), 0), channel_(height_channel(file_.header().channels())) {
        const Imath::Box2i& window = file_.header().dataWindow();
        set_raster_size(header, path, std::int64_t{window.max.x} - window.min.x + 1,
                        std::int64_t{window.max.y} - window.min.y + 1);
        if (channel_.empty())
            refuse_file(path, "it has only an alpha channel", "Save the heights as grey or red");
        header.integers = file_.header().channels()[channel_].type == Imf::UINT;
    }

    Grid<float> read(std::vector<std::string>& /*notes*/) override {
        Grid<float> values(header.width, header.height);
        try {
            const Imath::Box2i& window = file_.header().dataWindow();
            Imf::FrameBuffer buffer;
            buffer.insert(channel_, Imf::Slice::Make(Imf::FLOAT, values.data(), window));
            file_.setFrameBuffer(buffer);
            file_.readPixels(window.min.y, window.max.y);
        } catch (const Iex::BaseExc&) {
            refuse_damaged(path_);
        }
        return values;
    }

private:
    fs::path path_;
    Imf::InputFile file_;
    std::string channel_;
};

}  // namespace

std::unique_ptr<RasterFile> open_exr(const fs::path& path) {
    try {
        return std::make_unique<ExrRaster>(path);
    } catch (const Iex::BaseExc&) {
        refuse_damaged(path);
    }
}

}  // namespace thalweg
