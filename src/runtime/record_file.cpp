#include "runtime/record_file.hpp"

#include <libdeflate.h>

#include <cstring>
#include <memory>
#include <new>

#include "core/hash.hpp"
#include "runtime/world_error.hpp"

namespace thalweg {
namespace {

/// What a predictor leaves is mostly noise, on which the higher levels gain little.
constexpr int kDeflateLevel = 1;
/// Deflate cannot do better (RFC 1951: 258 bytes for two bits).
constexpr std::uint64_t kBestRatio = 1032;
using Length = std::uint32_t;

}  // namespace

std::uint64_t RecordHead::sum() const {
    return fingerprint(std::array<std::uint64_t, 4>{format, records, label, file_bytes});
}

Bytes deflate_record(const Bytes& plain) {
    if (plain.empty()) return {};
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor);
    if (!compressor) throw std::bad_alloc();
    Bytes stored(sizeof(Length) + libdeflate_deflate_compress_bound(compressor.get(), plain.size()));
    const auto length = static_cast<Length>(plain.size());
    std::memcpy(stored.data(), &length, sizeof(length));
    stored.resize(sizeof(length) + libdeflate_deflate_compress(compressor.get(), plain.data(), plain.size(),
                                                               &stored[sizeof(length)],
                                                               stored.size() - sizeof(length)));
    stored.shrink_to_fit();
    return stored;
}

std::optional<Bytes> inflate_record(std::span<const std::uint8_t> stored) {
    if (stored.empty()) return Bytes();
    Length length = 0;
    if (stored.size() <= sizeof(length)) return std::nullopt;
    std::memcpy(&length, stored.data(), sizeof(length));
    if (length > kBestRatio * stored.size()) return std::nullopt;
    Bytes plain(length);
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> decompressor(
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (!decompressor) throw std::bad_alloc();
    if (libdeflate_deflate_decompress(decompressor.get(), &stored[sizeof(length)],
                                      stored.size() - sizeof(length), plain.data(), plain.size(),
                                      nullptr) != LIBDEFLATE_SUCCESS) {
        return std::nullopt;
    }
    return plain;
}

std::uint32_t crc_of(std::span<const std::byte> bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::uint32_t record_checksum(std::uint64_t label, std::size_t number, const Bytes& stored) {
    return crc_of(std::as_bytes(std::span(stored))) ^ static_cast<std::uint32_t>(mix(label + number));
}

RecordFile::RecordFile(std::filesystem::path path) : InputFile(std::move(path)), head_(read<RecordHead>(0)) {
    check(head_.magic == RecordHead().magic);
    if (head_.format > kRuntimeFormat) throw WorldError(WorldFault::newer, this->path());
    check(head_.checksum == head_.sum() && head_.file_bytes == size());
}

RecordFile::RecordFile(std::filesystem::path path, std::uint64_t label) : RecordFile(std::move(path)) {
    check(head_.label == label);
}

Bytes RecordFile::record(std::size_t number) const {
    check(number < head_.records);
    const auto entry = read<RecordEntry>(sizeof(RecordHead) + std::uint64_t{number} * sizeof(RecordEntry));
    const Bytes stored = read(entry.offset, entry.bytes);
    check(entry.checksum == record_checksum(head_.label, number, stored));
    std::optional<Bytes> plain = inflate_record(stored);
    if (!plain) throw WorldError(WorldFault::damaged, path());
    return std::move(*plain);
}

}  // namespace thalweg
