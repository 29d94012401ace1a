// After the TIFF 6.0 specification, its BigTIFF extension, and Adobe's Technical Note 3.
#include "runtime/tiff_grid.hpp"

#include <libdeflate.h>

#include <cstring>
#include <new>

#include "runtime/record_file.hpp"
#include "runtime/tiling.hpp"

namespace thalweg {
namespace {

constexpr std::uint32_t kClassicMagic = 0x002a4949;
constexpr std::uint32_t kBigMagic = 0x002b4949;
constexpr std::uint16_t kTileOffsetsTag = 324;
constexpr std::uint16_t kTileLengthsTag = 325;
constexpr std::uint16_t kShort = 3, kLong = 4, kLong8 = 16;
constexpr std::size_t kSide = TiffGrid::kTileSide;

std::uint64_t number_at(const std::uint8_t* bytes, std::size_t size) {
    std::uint64_t number = 0;
    std::memcpy(&number, bytes, size);
    return number;
}

/// The `count` numbers of a tag of the first image. Offsets take `word` bytes.
std::vector<std::uint64_t> read_tag(const InputFile& file, std::size_t word, std::uint16_t tag,
                                    std::size_t count) {
    const auto number = [&](std::uint64_t at, std::size_t size) {
        return number_at(file.read(at, size).data(), size);
    };
    const std::uint64_t directory = number(word, word);
    const std::size_t count_bytes = word == 8 ? 8 : 2;
    const std::size_t entry_bytes = 4 + 2 * word;
    const Bytes entries = file.read(directory + count_bytes, number(directory, 2) * entry_bytes);
    std::size_t at = 0;
    while (at < entries.size() && number_at(&entries[at], 2) != tag) at += entry_bytes;
    file.check(at < entries.size());

    const std::uint64_t type = number_at(&entries[at + 2], 2);
    file.check((type == kShort || type == kLong || type == kLong8) &&
               number_at(&entries[at + 4], word) == count);
    const std::size_t size = type == kLong8 ? 8 : (type == kLong ? 4 : 2);
    const std::uint8_t* value = &entries[at + 4 + word];
    const Bytes list = std::uint64_t{count} * size <= word
                           ? Bytes(value, value + word)
                           : file.read(number_at(value, word), std::uint64_t{count} * size);
    std::vector<std::uint64_t> numbers(count);
    for (std::size_t i = 0; i < count; ++i) numbers[i] = number_at(&list[i * size], size);
    return numbers;
}

}  // namespace

TiffGrid::TiffGrid(std::filesystem::path path, const Frame& frame) : InputFile(std::move(path)) {
    const auto magic = read<std::uint32_t>(0);
    check(magic == kClassicMagic || magic == kBigMagic);
    const std::size_t word = magic == kBigMagic ? 8 : 4;
    const std::size_t tiles = TileCut(frame, kTileSide).count();
    offsets_ = read_tag(*this, word, kTileOffsetsTag, tiles);
    lengths_ = read_tag(*this, word, kTileLengthsTag, tiles);
}

std::uint32_t TiffGrid::seal() const {
    return std::max<std::uint32_t>(crc_of(std::as_bytes(std::span(lengths_))), 1);
}

std::vector<float> TiffGrid::floats(std::size_t tile) const {
    Bytes plain = inflate(tile, sizeof(float));
    std::vector<float> samples(plain.size() / sizeof(float));
    for (std::size_t first = 0; first < samples.size(); first += kSide) {
        // A row is four planes of bytes, most significant first, as differences.
        std::uint8_t* planes = &plain[first * sizeof(float)];
        std::uint8_t sum = 0;
        for (std::size_t i = 0; i < kSide * sizeof(float); ++i) planes[i] = sum += planes[i];
        float* row = &samples[first];
        for (std::size_t x = 0; x < kSide; ++x) {
            std::uint32_t bits = 0;
            for (std::size_t plane = 0; plane < sizeof(float); ++plane)
                bits = bits << 8U | planes[plane * kSide + x];
            row[x] = std::bit_cast<float>(bits);
        }
    }
    return samples;
}

Bytes TiffGrid::bytes(std::size_t tile) const {
    return inflate(tile, 1);
}

Bytes TiffGrid::inflate(std::size_t tile, std::size_t sample_bytes) const {
    Bytes plain(kSide * kSide * sample_bytes);
    check(lengths_[tile] < 2 * plain.size());
    const Bytes coded = read(offsets_[tile], lengths_[tile]);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    check(libdeflate_zlib_decompress(decompressor.get(), coded.data(), coded.size(), plain.data(),
                                     plain.size(), nullptr) == LIBDEFLATE_SUCCESS);
    if (plain[0] == 0 && std::memcmp(plain.data(), &plain[1], plain.size() - 1) == 0) return {};
    return plain;
}

}  // namespace thalweg
