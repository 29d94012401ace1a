// Writes PNG files quickly. The bytes depend on the pixels alone, not on threads or on how rows are handed
// in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "core/context.hpp"

namespace thalweg {

enum class PngFormat {
    grey8,
    grey16,  ///< std::uint16_t samples in the machine's byte order.
    rgb8,    ///< Three bytes a pixel.
    rgba8,   ///< Four.
};

struct PngShape {
    int width = 0;
    int height = 0;
    PngFormat format = PngFormat::grey8;
};

/// `pixels` are whole rows, top first, with no padding: `std::as_bytes(std::span(grid.data(), grid.size()))`.
std::string encode_png(const Context& ctx, const PngShape& shape, std::span<const std::byte> pixels);
void write_png(const Context& ctx, const std::filesystem::path& path, const PngShape& shape,
               std::span<const std::byte> pixels);

/// Writes a picture that is made a band at a time, in memory that does not grow with its height.
class PngWriter {
public:
    PngWriter(const std::filesystem::path& path, const PngShape& shape);
    PngWriter(PngWriter&&) noexcept;
    PngWriter& operator=(PngWriter&&) noexcept;
    ~PngWriter();

    /// Takes the next rows, any number of them, and compresses them in parallel.
    void write_rows(const Context& ctx, std::span<const std::byte> pixels);
    /// Must be called, after the last row.
    void finish();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace thalweg
