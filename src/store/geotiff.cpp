// libtiff keeps the container. It compresses on one thread, so tiles are coded here and pass through it raw.
#include "store/geotiff.hpp"

#include <fmt/core.h>
#include <libdeflate.h>
#include <tiffio.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdarg>
#include <cstdint>
#include <cstring>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "store/geotiff_parts.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::open_tiff;
using detail::set_georeference;
using detail::set_tiff_layout;
using detail::Tiff;
using Bytes = std::vector<std::uint8_t>;

constexpr int kTileSide = detail::kTiffTileSide;
// `Stored` is the type of a sample in the file.
template <class Stored>
constexpr std::size_t kRowBytes = kTileSide * sizeof(Stored);
template <class Stored>
constexpr std::size_t kTileBytes = std::size_t{kTileSide} * kTileSide * sizeof(Stored);
template <class Stored>
constexpr std::uint16_t kSampleFormat =
    std::is_same_v<Stored, float> ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_UINT;
template <class Stored>
constexpr std::uint16_t kPredictor = std::is_same_v<Stored, float> ? PREDICTOR_FLOATINGPOINT : PREDICTOR_NONE;
/// A float's low bytes are noise, so the higher levels take up to twice the time to save one per cent.
constexpr int kDeflateLevel = 1;
constexpr int kTilesPerTask = 4;
/// Bounds the memory for coded tiles.
constexpr int kTilesPerBatch = 256;

/// The samples that a tile covers. The tile itself is always whole, padded with zeros.
struct TileWindow {
    int x, y, width, height;
};

int tiles_along(int samples) {
    return band_count(samples, kTileSide);
}

int tile_count(const Frame& frame) {
    return tiles_along(frame.width) * tiles_along(frame.height);
}

TileWindow tile_window(const Frame& frame, int tile) {
    const int x = tile % tiles_along(frame.width) * kTileSide;
    const int y = tile / tiles_along(frame.width) * kTileSide;
    return {x, y, std::min(kTileSide, frame.width - x), std::min(kTileSide, frame.height - y)};
}

/// Predictor 3 (Adobe's TIFF Technical Note 3): byte planes, most significant first, then differences.
template <class T>
void predict_row(const T* samples, int count, std::uint8_t* out) {
    std::array<std::uint8_t, kRowBytes<float>> planes{};
    for (int x = 0; x < count; ++x) {
        const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(samples[x]));
        for (int p = 0; p < 4; ++p)
            planes[p * kTileSide + x] = static_cast<std::uint8_t>(bits >> (24 - 8 * p));
    }
    out[0] = planes[0];
    for (std::size_t i = 1; i < planes.size(); ++i)
        out[i] = static_cast<std::uint8_t>(planes[i] - planes[i - 1]);
}

void restore_row(const std::uint8_t* differences, int first, int count, float* samples) {
    std::array<std::uint8_t, kRowBytes<float>> planes{};
    std::uint8_t sum = 0;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        sum += differences[i];
        planes[i] = sum;
    }
    for (int x = 0; x < count; ++x) {
        std::uint32_t bits = 0;
        for (int p = 0; p < 4; ++p) bits = bits << 8 | planes[p * kTileSide + first + x];
        samples[x] = std::bit_cast<float>(bits);
    }
}

void restore_row(const std::uint8_t* bytes, int first, int count, std::uint8_t* samples) {
    std::copy_n(bytes + first, count, samples);
}

template <class Stored>
class TileEncoder {
public:
    TileEncoder() {
        if (!compressor_) throw std::bad_alloc();
        coded_ = Buffer<std::uint8_t>(libdeflate_zlib_compress_bound(compressor_.get(), plain_.size()));
    }

    template <class T>
    Bytes encode(const Grid<T>& values, const TileWindow& window) {
        std::fill(plain_.begin(), plain_.end(), 0);
        for (int y = 0; y < window.height; ++y) {
            const T* samples = values.row(window.y + y) + window.x;
            if constexpr (std::is_same_v<Stored, float>) {
                predict_row(samples, window.width, &plain_[y * kRowBytes<Stored>]);
            } else {
                std::copy_n(samples, window.width, &plain_[y * kRowBytes<Stored>]);
            }
        }
        const std::size_t size = libdeflate_zlib_compress(compressor_.get(), plain_.data(), plain_.size(),
                                                          coded_.data(), coded_.size());
        return {coded_.begin(), coded_.begin() + size};
    }

private:
    std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)> compressor_{
        libdeflate_alloc_compressor(kDeflateLevel), libdeflate_free_compressor};
    Buffer<std::uint8_t> plain_{kTileBytes<Stored>};
    Buffer<std::uint8_t> coded_;
};

template <class T>
bool is_blank(const Grid<T>& values, const TileWindow& window) {
    static constexpr std::array<T, kTileSide> kZeros{};
    for (int y = window.y; y < window.y + window.height; ++y) {
        if (std::memcmp(values.row(y) + window.x, kZeros.data(), window.width * sizeof(T)) != 0) return false;
    }
    return true;
}

template <class Stored, class T>
std::vector<Bytes> encode_tiles(const Context& ctx, const Frame& frame, const Grid<T>& values, int first_tile,
                                int count) {
    assert(values.width() == frame.width && values.height() >= frame.height);
    // Most fields are 0 at sea.
    static const Bytes kBlank = TileEncoder<Stored>().encode(Grid<T>(), {});
    std::vector<Bytes> coded(count);
    const auto encode = [&](int first, int end) {
        TileEncoder<Stored> encoder;
        for (int i = first; i < end; ++i) {
            const TileWindow window = tile_window(frame, first_tile + i);
            coded[i] = is_blank(values, window) ? kBlank : encoder.encode(values, window);
        }
    };
    parallel_bands(ctx, count, encode, kTilesPerTask);
    return coded;
}

/// The part of one tile that a window needs.
struct TilePiece {
    int tile;
    /// Within the tile.
    TileWindow from;
    /// Within the window.
    int to_x, to_y;
};

std::vector<TilePiece> pieces_of(const Frame& frame, const SampleWindow& window) {
    assert(window.y >= 0 && window.end_y() <= frame.height);
    assert(frame.wraps || (window.x >= 0 && window.end_x() <= frame.width));
    std::vector<TilePiece> pieces;
    for (int y = window.y, rows = 0; y < window.end_y(); y += rows) {
        rows = std::min(kTileSide - y % kTileSide, window.end_y() - y);
        for (int x = window.x, columns = 0; x < window.end_x(); x += columns) {
            const int column = frame.column(x);
            columns = std::min({kTileSide - column % kTileSide, frame.width - column, window.end_x() - x});
            pieces.push_back({y / kTileSide * tiles_along(frame.width) + column / kTileSide,
                              {column % kTileSide, y % kTileSide, columns, rows},
                              x - window.x,
                              y - window.y});
        }
    }
    return pieces;
}

template <class Stored>
class TileDecoder {
public:
    TileDecoder() {
        if (!decompressor_) throw std::bad_alloc();
    }

    /// False if the tile is damaged, which zlib's checksum shows.
    bool decode(const Bytes& coded, const TilePiece& piece, Grid<Stored>& values) {
        if (libdeflate_zlib_decompress(decompressor_.get(), coded.data(), coded.size(), plain_.data(),
                                       plain_.size(), nullptr) != LIBDEFLATE_SUCCESS) {
            return false;
        }
        for (int y = 0; y < piece.from.height; ++y) {
            restore_row(&plain_[(piece.from.y + y) * kRowBytes<Stored>], piece.from.x, piece.from.width,
                        values.row(piece.to_y + y) + piece.to_x);
        }
        return true;
    }

private:
    std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> decompressor_{
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
    Buffer<std::uint8_t> plain_{kTileBytes<Stored>};
};

template <class Stored>
bool has_our_layout(TIFF* tiff) {
    const auto is = [&]<class T>(std::uint32_t tag, T expected) {
        T value{};
        return TIFFGetField(tiff, tag, &value) == 1 && value == expected;
    };
    return is(TIFFTAG_TILEWIDTH, std::uint32_t{kTileSide}) &&
           is(TIFFTAG_TILELENGTH, std::uint32_t{kTileSide}) &&
           is(TIFFTAG_SAMPLESPERPIXEL, std::uint16_t{1}) &&
           is(TIFFTAG_BITSPERSAMPLE, std::uint16_t{8 * sizeof(Stored)}) &&
           is(TIFFTAG_SAMPLEFORMAT, kSampleFormat<Stored>) &&
           is(TIFFTAG_COMPRESSION, std::uint16_t{COMPRESSION_ADOBE_DEFLATE}) &&
           is(TIFFTAG_PREDICTOR, kPredictor<Stored>);
}

/// `batch_of(first, count)` gives those tiles, coded.
template <class Stored, class Place, class Batch>
void write_tiles(const fs::path& path, const Frame& frame, const Place& place, const Batch& batch_of) {
    const auto check = [&](bool ok) {
        if (!ok) throw_write_error(path, errno != 0 ? errno : EIO);
    };
    const int tiles = tile_count(frame);
    const bool may_pass_4_gb = tiles * kTileBytes<Stored> > std::size_t{4'000'000'000};
    const Tiff tiff = open_tiff(path, may_pass_4_gb ? "wl8" : "wl");
    check(tiff != nullptr);
    set_tiff_layout<Stored>(tiff.get(), frame);
    set_georeference(tiff.get(), frame, place);

    for (int batch = 0; batch < tiles; batch += kTilesPerBatch) {
        const int count = std::min(kTilesPerBatch, tiles - batch);
        std::vector<Bytes> coded = batch_of(batch, count);
        for (int i = 0; i < count; ++i) {
            const auto size = static_cast<tmsize_t>(coded[i].size());
            check(TIFFWriteRawTile(tiff.get(), batch + i, coded[i].data(), size) == size);
        }
    }
    check(TIFFWriteDirectory(tiff.get()) == 1);
}

template <class Stored, class Place, class T>
void write_grid(const Context& ctx, const fs::path& path, const Frame& frame, const Place& place,
                const Grid<T>& values) {
    write_tiles<Stored>(path, frame, place, [&](int first, int count) {
        return encode_tiles<Stored>(ctx, frame, values, first, count);
    });
}

[[noreturn]] void throw_damaged(const fs::path& path, std::string_view fault) {
    throw InputError(
        fmt::format("{} {}. Restore it from a copy, or make the world again from its manifest.json.",
                    path.string(), fault));
}

template <class Stored>
Tiff open_for_reading(const fs::path& path, const Frame& frame) {
    std::error_code error;
    if (!fs::is_regular_file(path, error)) throw_damaged(path, "is missing");
    Tiff tiff = open_tiff(path, "rmO");  // O: only the offsets of the tiles that are read.
    if (!tiff) throw_damaged(path, "is cut short, damaged or unreadable");
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    TIFFGetField(tiff.get(), TIFFTAG_IMAGEWIDTH, &width);
    TIFFGetField(tiff.get(), TIFFTAG_IMAGELENGTH, &height);
    if (std::int64_t{width} != frame.width || std::int64_t{height} != frame.height) {
        throw_damaged(path, fmt::format("has {} x {} samples where meta.json says {} x {}", width, height,
                                        frame.width, frame.height));
    }
    if (!has_our_layout<Stored>(tiff.get()))
        throw_damaged(path, "is damaged, or was saved again by another program");
    return tiff;
}

template <class Stored>
Grid<Stored> read_tiles(const Context& ctx, const fs::path& path, const Frame& frame,
                        const SampleWindow& window) {
    const Tiff tiff = open_for_reading<Stored>(path, frame);
    const auto check = [&](bool ok, int tile) {
        if (!ok) throw_damaged(path, fmt::format("is cut short or damaged at tile {}", tile));
    };
    Grid<Stored> values(window.width, window.height);
    const std::vector<TilePiece> pieces = pieces_of(frame, window);
    const auto tiles = static_cast<int>(pieces.size());
    for (int batch = 0; batch < tiles; batch += kTilesPerBatch) {
        const int count = std::min(kTilesPerBatch, tiles - batch);
        std::vector<Bytes> coded(count);
        for (int i = 0; i < count; ++i) {
            const int tile = pieces[batch + i].tile;
            const auto size = static_cast<tmsize_t>(TIFFGetStrileByteCount(tiff.get(), tile));
            check(size > 0 && size < static_cast<tmsize_t>(2 * kTileBytes<Stored>), tile);
            coded[i].resize(size);
            check(TIFFReadRawTile(tiff.get(), tile, coded[i].data(), size) == size, tile);
        }
        const auto decode = [&](int first, int end) {
            TileDecoder<Stored> decoder;
            for (int i = first; i < end; ++i) {
                check(decoder.decode(coded[i], pieces[batch + i], values), pieces[batch + i].tile);
            }
        };
        parallel_bands(ctx, count, decode, kTilesPerTask);
    }
    return values;
}

}  // namespace

Tiff detail::open_tiff(const fs::path& path, const char* mode) {
    const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                               TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
    return {TIFFOpenExt(path.c_str(), mode, options.get()), TIFFClose};
}

template <class T>
void detail::set_tiff_layout(TIFF* tiff, const Frame& frame) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, frame.width);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, frame.height);
    TIFFSetField(tiff, TIFFTAG_TILEWIDTH, kTileSide);
    TIFFSetField(tiff, TIFFTAG_TILELENGTH, kTileSide);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, int{8 * sizeof(T)});
    TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT, kSampleFormat<T>);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    TIFFSetField(tiff, TIFFTAG_PREDICTOR, kPredictor<T>);
}

template void detail::set_tiff_layout<float>(TIFF*, const Frame&);
template void detail::set_tiff_layout<std::uint8_t>(TIFF*, const Frame&);

template <class T>
std::vector<Bytes> detail::encode_tiff_tiles(const Context& ctx, const Grid<T>& values, int rows) {
    const Frame frame{values.width(), rows};
    return encode_tiles<T>(ctx, frame, values, 0, tile_count(frame));
}
template std::vector<Bytes> detail::encode_tiff_tiles(const Context&, const Grid<float>&, int);
template std::vector<Bytes> detail::encode_tiff_tiles(const Context&, const Grid<std::uint8_t>&, int);

void write_geotiff(const Context& ctx, const fs::path& path, const Frame& frame, const Georeference& place,
                   const Grid<float>& values) {
    write_grid<float>(ctx, path, frame, place, values);
}

void write_geotiff(const Context& ctx, const fs::path& path, const Frame& frame, const Georeference& place,
                   const Mask& values) {
    write_grid<float>(ctx, path, frame, place, values);
}

void write_byte_geotiff(const Context& ctx, const fs::path& path, const Frame& frame,
                        const Georeference& place, const Grid<std::uint8_t>& values) {
    write_grid<std::uint8_t>(ctx, path, frame, place, values);
}

void write_globe_geotiff(const Context& ctx, const fs::path& path, double radius_m,
                         const Grid<float>& values) {
    write_grid<float>(ctx, path, {values.width(), values.height()}, detail::WholeSphere{radius_m}, values);
}

PackedField pack_field(const Context& ctx, const Frame& frame, const Grid<float>& values) {
    return {encode_tiles<float>(ctx, frame, values, 0, tile_count(frame))};
}

void write_geotiff(const fs::path& path, const Frame& frame, const Georeference& place,
                   const PackedField& field) {
    write_tiles<float>(path, frame, place, [&](int first, int count) {
        return std::vector(field.tiles.begin() + first, field.tiles.begin() + first + count);
    });
}

Grid<float> read_geotiff(const Context& ctx, const fs::path& path, const Frame& frame) {
    return read_geotiff(ctx, path, frame, {0, 0, frame.width, frame.height});
}

Grid<float> read_geotiff(const Context& ctx, const fs::path& path, const Frame& frame,
                         const SampleWindow& window) {
    return read_tiles<float>(ctx, path, frame, window);
}

Grid<std::uint8_t> read_byte_geotiff(const Context& ctx, const fs::path& path, const Frame& frame,
                                     const SampleWindow& window) {
    return read_tiles<std::uint8_t>(ctx, path, frame, window);
}

}  // namespace thalweg
