// The file holds every directory first, then the tiles from the smallest overview to the full picture. That
// is the reverse of the order in which they can be made, so they are spooled and then copied into place.
#include "store/cloud_geotiff.hpp"

#include <fmt/core.h>
#include <tiffio.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "store/geotiff_parts.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using detail::kTiffTileSide;

/// GDAL's notice, after the header, that a reader may fetch a tile without first fetching its length.
constexpr std::string_view kLayoutNotice =
    "LAYOUT=IFDS_BEFORE_DATA\nBLOCK_ORDER=ROW_MAJOR\nBLOCK_LEADER=SIZE_AS_UINT4\n"
    "BLOCK_TRAILER=LAST_4_BYTES_REPEATED\nKNOWN_INCOMPATIBLE_EDITION=NO\n ";
/// Leaves room for the directories under the 4 GiB of a classic TIFF.
constexpr std::uint64_t kMostClassicBytes = 4'000'000'000;

/// The pixels of a line that one pixel of its overview covers, and the share of each.
struct Cover {
    std::array<int, 3> pixels{};
    std::array<float, 3> shares{};
};

/// A reader stretches an overview over the same ground, so where the length is odd a pixel covers a little
/// under two.
std::vector<Cover> halving(int length) {
    const std::int64_t half = (length + 1) / 2;
    std::vector<Cover> covers(half);
    for (std::int64_t i = 0; i < half; ++i) {
        const std::int64_t last = ((i + 1) * length - 1) / half;
        for (int k = 0; k < 3; ++k) {
            const std::int64_t pixel = i * length / half + k;
            const std::int64_t overlap =
                std::min((i + 1) * length, (pixel + 1) * half) - std::max(i * length, pixel * half);
            covers[i].pixels[k] = static_cast<int>(std::min(pixel, last));
            covers[i].shares[k] =
                static_cast<float>(std::max<std::int64_t>(overlap, 0)) / static_cast<float>(length);
        }
    }
    return covers;
}

/// By differences, so that level ground stays level to the bit.
float mean(const Cover& cover, float a, float b, float c) {
    return a + (cover.shares[1] * (b - a) + cover.shares[2] * (c - a));
}

struct SpooledTile {
    std::uint64_t offset = 0;
    std::uint32_t size = 0;
};

template <class T>
struct Level {
    Frame frame;
    /// The row of tiles in hand. Row y of the picture is its row y, modulo their side.
    Grid<T> rows{frame.width, std::min(frame.height, kTiffTileSide)};
    int rows_taken = 0;
    std::vector<SpooledTile> tiles;

    std::vector<Cover> across = halving(frame.width);
    std::vector<Cover> down = halving(frame.height);
    std::vector<float> blended = std::vector<float>(frame.width);

    T* row(int y) { return rows.row(y % kTiffTileSide); }

    /// Makes row `y` of the next level.
    void halve(int y, T* out) {
        const Cover cover = down[y];
        const std::array<const T*, 3> in{row(cover.pixels[0]), row(cover.pixels[1]), row(cover.pixels[2])};
        float* line = blended.data();
        const int width = frame.width;
        for (int x = 0; x < width; ++x) line[x] = mean(cover, in[0][x], in[1][x], in[2][x]);
        for (const Cover& part : across) {
            const float value = mean(part, line[part.pixels[0]], line[part.pixels[1]], line[part.pixels[2]]);
            *out++ = static_cast<T>(std::is_integral_v<T> ? value + 0.5F : value);
        }
    }
};

}  // namespace

template <class T>
struct CloudGeotiffWriter<T>::State {
    fs::path path;
    Georeference place;
    fs::path spool_path = fs::path(path) += ".tiles";
    OutputFile spool{spool_path};
    std::uint64_t spooled_bytes = 0;
    /// The full picture first.
    std::vector<Level<T>> levels;

    void check(bool ok) const {
        if (!ok) throw_write_error(path, errno != 0 ? errno : EIO);
    }

    /// Follows up the row that has just been put in the first level, and those that it completes in the
    /// others.
    void take_row(const Context& ctx) {
        for (std::size_t index = 0; index < levels.size(); ++index) {
            Level<T>& level = levels[index];
            const int y = level.rows_taken++;
            if (level.rows_taken % kTiffTileSide == 0 || level.rows_taken == level.frame.height) {
                for (const auto& tile : detail::encode_tiff_tiles(ctx, level.rows, y % kTiffTileSide + 1)) {
                    spool.write(tile.data(), tile.size());
                    level.tiles.push_back({spooled_bytes, static_cast<std::uint32_t>(tile.size())});
                    spooled_bytes += tile.size();
                }
            }
            if (index + 1 == levels.size()) return;
            Level<T>& next = levels[index + 1];
            if (level.down[next.rows_taken].pixels[2] > y) return;
            level.halve(next.rows_taken, next.row(next.rows_taken));
        }
    }

    /// Past libtiff, which adds to the file at its end.
    void append(TIFF* tiff, void* bytes, std::size_t size) const {
        TIFFGetSeekProc(tiff)(TIFFClientdata(tiff), 0, SEEK_END);
        const auto count = static_cast<tmsize_t>(size);
        check(TIFFGetWriteProc(tiff)(TIFFClientdata(tiff), bytes, count) == count);
    }

    void write_directories(TIFF* tiff) const {
        std::string notice =
            fmt::format("GDAL_STRUCTURAL_METADATA_SIZE={:06} bytes\n{}", kLayoutNotice.size(), kLayoutNotice);
        append(tiff, notice.data(), notice.size());
        for (const Level<T>& level : levels) {
            detail::set_tiff_layout<T>(tiff, level.frame);
            if (&level == levels.data()) {
                detail::set_georeference(tiff, level.frame, place);
            } else {
                TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
            }
            check(TIFFDeferStrileArrayWriting(tiff) == 1 && TIFFWriteCheck(tiff, 1, "directories") == 1 &&
                  TIFFWriteDirectory(tiff) == 1);
        }
        for (tdir_t index = 0; index < levels.size(); ++index)
            check(TIFFSetDirectory(tiff, index) == 1 && TIFFForceStrileArrayWriting(tiff) == 1);
    }

    void write_tiles(TIFF* tiff) const {
        std::ifstream spooled(spool_path, std::ios::binary);
        std::vector<char> bytes;
        for (auto index = static_cast<tdir_t>(levels.size()); index-- > 0;) {
            check(TIFFSetDirectory(tiff, index) == 1);
            std::uint32_t number = 0;
            for (const auto [offset, size] : levels[index].tiles) {
                bytes.resize(size);
                check(spooled.seekg(static_cast<std::streamoff>(offset)).read(bytes.data(), size).good());
                std::array<std::uint8_t, 4> leader{};
                for (int i = 0; i < 4; ++i) leader[i] = static_cast<std::uint8_t>(size >> (8 * i));
                append(tiff, leader.data(), leader.size());
                check(TIFFWriteRawTile(tiff, number++, bytes.data(), size) == tmsize_t{size});
                append(tiff, &bytes[size - 4], 4);
            }
            check(TIFFForceStrileArrayWriting(tiff) == 1);
        }
    }
};

template <class T>
CloudGeotiffWriter<T>::CloudGeotiffWriter(const fs::path& path, const Frame& frame, const Georeference& place)
    : state_(new State{path, place}) {
    for (Frame level = frame;; level = {(level.width + 1) / 2, (level.height + 1) / 2}) {
        state_->levels.push_back({level});
        if (std::max(level.width, level.height) <= kTiffTileSide) break;
    }
}

template <class T>
CloudGeotiffWriter<T>::CloudGeotiffWriter(CloudGeotiffWriter&&) noexcept = default;
template <class T>
CloudGeotiffWriter<T>& CloudGeotiffWriter<T>::operator=(CloudGeotiffWriter&&) noexcept = default;
template <class T>
CloudGeotiffWriter<T>::~CloudGeotiffWriter() = default;

template <class T>
void CloudGeotiffWriter<T>::write_rows(const Context& ctx, std::span<const T> samples) {
    Level<T>& full = state_->levels.front();
    for (; !samples.empty(); samples = samples.subspan(full.frame.width)) {
        std::copy_n(samples.data(), full.frame.width, full.row(full.rows_taken));
        state_->take_row(ctx);
    }
}

template <class T>
void CloudGeotiffWriter<T>::finish() {
    State& state = *state_;
    assert(state.levels.front().rows_taken == state.levels.front().frame.height);
    state.spool.close();
    const detail::Tiff tiff =
        detail::open_tiff(state.path, state.spooled_bytes > kMostClassicBytes ? "wl8" : "wl");
    state.check(tiff != nullptr);
    state.write_directories(tiff.get());
    state.write_tiles(tiff.get());
    fs::remove(state.spool_path);
}

template class CloudGeotiffWriter<float>;
template class CloudGeotiffWriter<std::uint8_t>;

}  // namespace thalweg
