#include "io/exr_writer.hpp"

#include <libdeflate.h>

#include <bit>
#include <stdexcept>
#include <string>
#include <string_view>

#include "io/deflate_band.hpp"

namespace thalweg {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Fixed by the format, for ZIP.
constexpr int kBlockRows = 16;
constexpr char kZip = 3;
constexpr int kFloat = 2;

template <class... Numbers>
std::string bytes_of(Numbers... numbers) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
    return bytes;
}

std::string attribute(std::string_view name, std::string_view type, const std::string& value) {
    return std::string(name) + '\0' + std::string(type) + '\0' + bytes_of(static_cast<int>(value.size())) +
           value;
}

std::string header(int width, int height) {
    const std::string window = bytes_of(0, 0, width - 1, height - 1);
    return bytes_of(20000630, 2) +
           attribute("channels", "chlist", bytes_of('R', '\0', kFloat, 0, 1, 1, '\0')) +
           attribute("compression", "compression", bytes_of(kZip)) +
           attribute("dataWindow", "box2i", window) + attribute("displayWindow", "box2i", window) +
           attribute("lineOrder", "lineOrder", bytes_of('\0')) +
           attribute("pixelAspectRatio", "float", bytes_of(1.0F)) +
           attribute("screenWindowCenter", "v2f", bytes_of(0.0F, 0.0F)) +
           attribute("screenWindowWidth", "float", bytes_of(1.0F)) + '\0';
}

/// The format's filter: the even bytes and then the odd, each as a step from the one before.
void filter(const std::uint8_t* bytes, std::size_t half, std::uint8_t* __restrict out) {
    out[0] = bytes[0];
    out[half] = bytes[1] - bytes[2 * half - 2] + 128;
    for (std::size_t i = 1; i < half; ++i) out[i] = bytes[2 * i] - bytes[2 * i - 2] + 128;
    for (std::size_t i = 1; i < half; ++i) out[half + i] = bytes[2 * i + 1] - bytes[2 * i - 1] + 128;
}

}  // namespace

ExrWriter::ExrWriter(const std::filesystem::path& path, int width, int height)
    : file_(path), width_(width), height_(height) {
    const std::string start = header(width, height);
    file_.write(start.data(), start.size());
    table_at_ = start.size();
    end_ = table_at_ + sizeof(std::uint64_t) * ((height + kBlockRows - 1) / kBlockRows);
    file_.seek(end_);
}

void ExrWriter::write_row(std::span<const std::byte> samples) {
    if (samples.size() != sizeof(float) * width_ || rows_taken_ == height_) {
        throw std::logic_error("an EXR was given a row of the wrong length, or too many");
    }
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(samples.data());
    block_.insert(block_.end(), bytes, bytes + samples.size());
    ++rows_taken_;
    if (rows_taken_ % kBlockRows == 0 || rows_taken_ == height_) write_block();
    if (rows_taken_ < height_) return;
    file_.seek(table_at_);
    file_.write(block_offsets_.data(), sizeof(std::uint64_t) * block_offsets_.size());
    file_.close();
}

void ExrWriter::write_block() {
    filtered_.resize(block_.size());
    filter(block_.data(), block_.size() / 2, filtered_.data());
    std::string coded = "\x78\x01";
    deflate_band(filtered_, coded);
    coded += {3, 0};  // An empty final block.
    const std::uint32_t adler = libdeflate_adler32(1, filtered_.data(), filtered_.size());
    for (const int shift : {24, 16, 8, 0}) coded += static_cast<char>(adler >> shift);
    // Readers take a block that is no smaller than its rows for the rows themselves.
    if (coded.size() >= block_.size()) coded.assign(block_.begin(), block_.end());

    const std::string start =
        bytes_of(static_cast<int>(block_offsets_.size()) * kBlockRows, static_cast<int>(coded.size()));
    file_.write(start.data(), start.size());
    file_.write(coded.data(), coded.size());
    block_offsets_.push_back(end_);
    end_ += start.size() + coded.size();
    block_.clear();
}

}  // namespace thalweg
