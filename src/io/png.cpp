// A picture is cut into bands of a fixed number of rows. Each is filtered and coded alone, into one IDAT
// chunk.
#include "io/png.hpp"

#include <libdeflate.h>

#include <cassert>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "core/parallel.hpp"
#include "detail/loops.hpp"
#include "io/deflate_band.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

using Sink = std::function<void(std::string_view)>;

/// Small enough to stay in a core's cache between filtering and coding.
constexpr std::size_t kBandBytes = 256 << 10;
/// Bounds the memory for coded bands.
constexpr std::size_t kBandsPerBatch = 64;
constexpr std::uint8_t kPaethFilter = 4;

int pixel_bytes(PngFormat format) {
    if (format == PngFormat::rgba8) return 4;
    if (format == PngFormat::rgb8) return 3;
    return format == PngFormat::grey16 ? 2 : 1;
}

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string begin_chunk(std::string_view type) {
    return std::string(4, '\0').append(type);
}

void end_chunk(std::string& chunk) {
    chunk.replace(0, 4, big_endian(chunk.size() - 8));
    chunk += big_endian(libdeflate_crc32(0, &chunk[4], chunk.size() - 4));
}

std::string make_chunk(std::string_view type, std::string_view data) {
    std::string chunk = begin_chunk(type).append(data);
    end_chunk(chunk);
    return chunk;
}

/// The Adler-32 of two texts joined, from that of each.
std::uint32_t join_adler(std::uint32_t first, std::uint32_t second, std::size_t second_size) {
    constexpr std::uint64_t kModulus = 65521;
    const std::uint64_t carried = (first & 0xffff) + kModulus - 1;
    const std::uint64_t low = (carried + (second & 0xffff)) % kModulus;
    const std::uint64_t high = ((first >> 16) + (second >> 16) + carried * second_size) % kModulus;
    return static_cast<std::uint32_t>(high << 16 | low);
}

/// Paeth's predictor without branches or wide sums, so that it vectorises on bytes.
std::uint8_t paeth(std::uint8_t left, std::uint8_t above, std::uint8_t corner) {
    const auto gap = [](std::uint8_t a, std::uint8_t b) -> std::uint8_t {
        return (a > b ? a : b) - (a < b ? a : b);
    };
    const std::uint8_t left_error = gap(above, corner);
    const std::uint8_t above_error = gap(left, corner);
    // The corner's error is the sum of those two, and cannot win, unless it lies between its neighbours.
    const bool between = (left < corner) != (above < corner);
    const std::uint8_t corner_error = between ? gap(left_error, above_error) : 255;
    const std::uint8_t side = left_error <= above_error ? left : above;
    const std::uint8_t side_error = left_error <= above_error ? left_error : above_error;
    return side_error <= corner_error ? side : corner;
}

void filter_row(Simd simd, const std::uint8_t* row, const std::uint8_t* above, Index size, Index step,
                std::uint8_t* out) {
    for (Index i = 0; i < step; ++i) out[i] = row[i] - above[i];
    wide_for(simd, step, size,
             [=](Index i) { out[i] = row[i] - paeth(row[i - step], above[i], above[i - step]); });
}

/// PNG is big-endian. The filter treats a sample's two bytes apart, so they can change places after it.
void swap_byte_pairs(Simd simd, std::uint8_t* bytes, Index size) {
    wide_for(simd, 0, size / 2, [bytes](Index i) {
        std::uint16_t pair = 0;
        std::memcpy(&pair, bytes + 2 * i, 2);
        pair = static_cast<std::uint16_t>(pair << 8 | pair >> 8);
        std::memcpy(bytes + 2 * i, &pair, 2);
    });
}

class Encoder {
public:
    Encoder(const PngShape& shape, Sink sink)
        : format_(shape.format),
          row_bytes_(static_cast<std::size_t>(shape.width) * pixel_bytes(shape.format)),
          bytes_left_(row_bytes_ * shape.height),
          sink_(std::move(sink)),
          held_(row_bytes_) {
        if (shape.width < 1 || shape.height < 1) throw std::logic_error("a PNG must have a pixel");
        band_bytes_ = std::max<std::size_t>(1, kBandBytes / row_bytes_) * row_bytes_;
        const char depth = format_ == PngFormat::grey16 ? 16 : 8;
        const int colour = format_ == PngFormat::rgba8 ? 6 : (format_ == PngFormat::rgb8 ? 2 : 0);
        sink_("\x89PNG\r\n\x1a\n" +
              make_chunk("IHDR", big_endian(shape.width) + big_endian(shape.height) +
                                     std::string{depth, static_cast<char>(colour), 0, 0, 0}) +
              make_chunk("IDAT", "\x78\x01"));
    }

    void write_rows(const Context& ctx, std::span<const std::byte> pixels) {
        if (pixels.size() % row_bytes_ != 0 || pixels.size() > bytes_left_) {
            throw std::logic_error("a PNG was given part of a row, or too many rows");
        }
        bytes_left_ -= pixels.size();
        Bytes rest(reinterpret_cast<const std::uint8_t*>(pixels.data()), pixels.size());

        const std::size_t top_up = std::min(rest.size(), row_bytes_ + band_bytes_ - held_.size());
        held_.insert(held_.end(), rest.data(), rest.data() + top_up);
        rest = rest.subspan(top_up);
        if (held_.size() == row_bytes_ || (held_.size() < row_bytes_ + band_bytes_ && bytes_left_ > 0))
            return;

        std::vector<Band> bands{{held_.data(), Bytes(held_).subspan(row_bytes_)}};
        const auto last_row = [&] { return bands.back().rows.last(row_bytes_); };
        while (rest.size() >= band_bytes_ || (!rest.empty() && bytes_left_ == 0)) {
            bands.push_back({last_row().data(), rest.first(std::min(rest.size(), band_bytes_))});
            rest = rest.subspan(bands.back().rows.size());
        }
        write_bands(ctx, bands);
        std::ranges::copy(last_row(), held_.begin());
        held_.resize(row_bytes_);
        held_.insert(held_.end(), rest.begin(), rest.end());
    }

    void finish() {
        if (bytes_left_ > 0) throw std::logic_error("a PNG was finished before its last row");
        sink_(make_chunk("IDAT", std::string(kLastDeflateBlock) + big_endian(adler_)) +
              make_chunk("IEND", ""));
    }

private:
    using Bytes = std::span<const std::uint8_t>;
    struct Band {
        const std::uint8_t* above;
        Bytes rows;
    };
    struct CodedBand {
        std::string chunk;
        std::uint32_t adler = 0;
        std::size_t filtered_size = 0;
    };

    CodedBand encode(Simd simd, const Band& band) const {
        const std::size_t rows = band.rows.size() / row_bytes_;
        const auto size = static_cast<Index>(row_bytes_);
        std::vector<std::uint8_t> filtered(rows * (row_bytes_ + 1));
        for (std::size_t y = 0; y < rows; ++y) {
            const std::uint8_t* row = &band.rows[y * row_bytes_];
            std::uint8_t* out = &filtered[y * (row_bytes_ + 1)];
            *out++ = kPaethFilter;
            filter_row(simd, row, y == 0 ? band.above : row - row_bytes_, size, pixel_bytes(format_), out);
            if (format_ == PngFormat::grey16) swap_byte_pairs(simd, out, size);
        }
        CodedBand coded{begin_chunk("IDAT"), libdeflate_adler32(1, filtered.data(), filtered.size()),
                        filtered.size()};
        deflate_band(filtered, coded.chunk);
        end_chunk(coded.chunk);
        return coded;
    }

    void write_bands(const Context& ctx, const std::vector<Band>& bands) {
        for (std::size_t first = 0; first < bands.size(); first += kBandsPerBatch) {
            std::vector<CodedBand> batch(std::min(kBandsPerBatch, bands.size() - first));
            parallel_for(ctx, static_cast<int>(batch.size()),
                         [&](int i) { batch[i] = encode(ctx.simd, bands[first + i]); });
            for (const CodedBand& coded : batch) {
                sink_(coded.chunk);
                adler_ = join_adler(adler_, coded.adler, coded.filtered_size);
            }
        }
    }

    PngFormat format_;
    std::size_t row_bytes_;
    std::size_t band_bytes_ = 0;
    std::size_t bytes_left_;
    Sink sink_;
    /// The last row that was coded, zeros at first, then the rows of an unfinished band.
    std::vector<std::uint8_t> held_;
    std::uint32_t adler_ = 1;
};

}  // namespace

struct PngWriter::State {
    State(const std::filesystem::path& path, const PngShape& shape)
        : file(path),
          encoder(shape, [this](std::string_view bytes) { file.write(bytes.data(), bytes.size()); }) {}

    OutputFile file;
    Encoder encoder;
};

PngWriter::PngWriter(const std::filesystem::path& path, const PngShape& shape)
    : state_(std::make_unique<State>(path, shape)) {}
PngWriter::PngWriter(PngWriter&&) noexcept = default;
PngWriter& PngWriter::operator=(PngWriter&&) noexcept = default;
PngWriter::~PngWriter() = default;

void PngWriter::write_rows(const Context& ctx, std::span<const std::byte> pixels) {
    state_->encoder.write_rows(ctx, pixels);
}

void PngWriter::finish() {
    state_->encoder.finish();
    state_->file.close();
}

std::string encode_png(const Context& ctx, const PngShape& shape, std::span<const std::byte> pixels) {
    std::string png;
    Encoder encoder(shape, [&](std::string_view bytes) { png += bytes; });
    encoder.write_rows(ctx, pixels);
    encoder.finish();
    return png;
}

void write_png(const Context& ctx, const std::filesystem::path& path, const PngShape& shape,
               std::span<const std::byte> pixels) {
    PngWriter writer(path, shape);
    writer.write_rows(ctx, pixels);
    writer.finish();
}

}  // namespace thalweg
