// Reads a world's own GeoTIFFs without libtiff. It knows only the layout that store/geotiff.cpp writes.
#pragma once

#include "core/frame.hpp"
#include "runtime/input_file.hpp"

namespace thalweg {

class TiffGrid : public InputFile {
public:
    static constexpr int kTileSide = 256;

    /// Reads the list of tiles.
    TiffGrid(std::filesystem::path path, const Frame& frame);

    /// A checksum of the tiles' lengths, which tells this grid from another. It is never 0.
    std::uint32_t seal() const;

    // A whole tile, or nothing where all of it is 0.
    std::vector<float> floats(std::size_t tile) const;
    Bytes bytes(std::size_t tile) const;

private:
    Bytes inflate(std::size_t tile, std::size_t sample_bytes) const;

    std::vector<std::uint64_t> offsets_, lengths_;
};

}  // namespace thalweg
