// The container of every file in runtime/: a head, an index, and numbered records that are each deflated and
// checked alone. See docs/runtime-files.md.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "runtime/input_file.hpp"

namespace thalweg {

constexpr std::uint32_t kRuntimeFormat = 1;

struct RecordHead {
    std::array<char, 8> magic{'T', 'H', 'A', 'L', 'W', 'E', 'G', '\n'};
    std::uint32_t format = kRuntimeFormat;
    std::uint32_t records = 0;
    /// Says which file of which world this is.
    std::uint64_t label = 0;
    std::uint64_t file_bytes = 0;
    std::uint64_t checksum = 0;

    std::uint64_t sum() const;
};
static_assert(sizeof(RecordHead) == 40);

/// One for each record, straight after the head.
struct RecordEntry {
    std::uint64_t offset = 0;
    std::uint32_t bytes = 0;
    std::uint32_t checksum = 0;
};
static_assert(sizeof(RecordEntry) == 16);

/// A record as it is stored: its length, and then its bytes deflated. An empty one takes no room.
Bytes deflate_record(const Bytes& plain);
/// Nothing, if it is not such a record.
std::optional<Bytes> inflate_record(std::span<const std::uint8_t> stored);
std::uint32_t record_checksum(std::uint64_t label, std::size_t number, const Bytes& stored);
std::uint32_t crc_of(std::span<const std::byte> bytes);

class RecordFile : public InputFile {
public:
    /// Reads and checks only the head.
    explicit RecordFile(std::filesystem::path path);
    /// The same, for a file that must have this label.
    RecordFile(std::filesystem::path path, std::uint64_t label);

    std::uint64_t label() const { return head_.label; }
    std::size_t records() const { return head_.records; }
    Bytes record(std::size_t number) const;

private:
    RecordHead head_;
};

}  // namespace thalweg
