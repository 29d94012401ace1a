// Cloud-optimised GeoTIFF (OGC 21-026), from rows that arrive north to south.
#pragma once

#include <filesystem>
#include <memory>
#include <span>

#include "core/context.hpp"
#include "store/world.hpp"

namespace thalweg {

/// `T` is float or std::uint8_t. Overviews halve the picture until one tile holds it. Memory does not grow
/// with the height, and the bytes depend on the samples alone.
template <class T>
class CloudGeotiffWriter {
public:
    /// Until `finish`, the tiles wait in a file beside `path`.
    CloudGeotiffWriter(const std::filesystem::path& path, const Frame& frame, const Georeference& place);
    CloudGeotiffWriter(CloudGeotiffWriter&&) noexcept;
    CloudGeotiffWriter& operator=(CloudGeotiffWriter&&) noexcept;
    ~CloudGeotiffWriter();

    /// Takes the next rows, any number of them.
    void write_rows(const Context& ctx, std::span<const T> samples);
    /// Must be called, after the last row.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg
