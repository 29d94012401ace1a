// Writes OpenEXR pictures quickly. OpenEXR's own ZIP goes through zlib, which is too slow for an export.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "store/output_file.hpp"

namespace thalweg {

/// Scan lines of one 32-bit float channel, R, with ZIP compression. Every bit is kept, a NaN's too.
class ExrWriter {
public:
    ExrWriter(const std::filesystem::path& path, int width, int height);

    /// The next row, from the top: four bytes a sample. The last row closes the file.
    void write_row(std::span<const std::byte> samples);

private:
    void write_block();

    OutputFile file_;
    int width_;
    int height_;
    int rows_taken_ = 0;
    /// Where the table of `block_offsets_` goes, and the next block.
    std::size_t table_at_ = 0;
    std::size_t end_ = 0;
    std::vector<std::uint64_t> block_offsets_;
    std::vector<std::uint8_t> block_;
    std::vector<std::uint8_t> filtered_;
};

}  // namespace thalweg
