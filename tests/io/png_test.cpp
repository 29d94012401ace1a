#include "io/png.hpp"

#include <gtest/gtest.h>
#include <png.h>
#include <zlib.h>

#include <vector>

#include "core/hash.hpp"
#include "io/deflate_band.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

using Bytes = std::vector<std::uint8_t>;

/// Stretches of noise, of one value and of ramps, of every length up to 700.
Bytes mixed_bytes(std::size_t size) {
    Bytes bytes;
    for (int stretch = 0; bytes.size() < size; ++stretch) {
        for (int i = 0; i < Seed(1)[stretch].between(1, 700); ++i) {
            const int choices[] = {Seed(2)[stretch][i].between(0, 255), stretch, i / 3};
            bytes.push_back(static_cast<std::uint8_t>(choices[stretch % 3]));
        }
    }
    bytes.resize(size);
    return bytes;
}

Bytes decode_with_libpng(const std::string& png, std::uint32_t format) {
    png_image image{.version = PNG_IMAGE_VERSION};
    EXPECT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
    EXPECT_EQ(image.format, format);
    Bytes pixels(PNG_IMAGE_SIZE(image));
    EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
    EXPECT_EQ(image.warning_or_error, 0U) << image.message;
    return pixels;
}

TEST(Png, LibpngReadsEveryFormatAndShapeBack) {
    for (const auto& [format, bytes, libpng_format] :
         {std::tuple<PngFormat, int, std::uint32_t>{PngFormat::grey8, 1, PNG_FORMAT_GRAY},
          {PngFormat::grey16, 2, PNG_FORMAT_LINEAR_Y},
          {PngFormat::rgb8, 3, PNG_FORMAT_RGB}}) {
        for (const auto& [width, height] : {std::pair{1, 1}, {1, 50}, {1024, 512}, {701, 803}, {140000, 3}}) {
            const Bytes pixels = mixed_bytes(static_cast<std::size_t>(width) * height * bytes);
            const std::string png = encode_png({}, {width, height, format}, std::as_bytes(std::span(pixels)));
            EXPECT_TRUE(decode_with_libpng(png, libpng_format) == pixels) << width << " x " << height;
        }
    }
}

TEST(Png, BytesDependOnNeitherThreadsNorBands) {
    const test::ScratchFolder scratch;
    const PngShape shape{4096, 300};
    const Bytes pixels = mixed_bytes(4096 * 300);
    const auto all = std::as_bytes(std::span(pixels));
    const std::string expected = encode_png({}, shape, all);
    const Context ctx{make_thread_pool(7)};
    for (const int rows : {1, 50, 64, 65, 200, 300}) {
        PngWriter writer(scratch / "a.png", shape);
        for (int y = 0; y < 300; y += rows)
            writer.write_rows(ctx, all.subspan(y * 4096, std::min(rows, 300 - y) * 4096));
        writer.finish();
        EXPECT_TRUE(test::read_bytes(scratch / "a.png") == expected) << rows;
    }
    EXPECT_THROW(PngWriter(scratch / "a.png", shape).finish(), std::logic_error);
}

TEST(Png, AFlatPictureIsTiny) {
    const Bytes pixels(1000 * 1000, 77);
    EXPECT_LT(encode_png({}, {1000, 1000}, std::as_bytes(std::span(pixels))).size(), 8000U);
}

TEST(DeflateBand, CopesWithCountsThatWantVeryLongCodes) {
    Bytes bytes(1 << 20);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = static_cast<std::uint8_t>(std::countr_zero(i));
    std::string stream = "\x78\x01";
    deflate_band(bytes, stream);
    stream += std::string{3, 0};
    const uLong adler = adler32(1, bytes.data(), bytes.size());
    for (const int shift : {24, 16, 8, 0}) stream += static_cast<char>(adler >> shift);
    Bytes back(bytes.size());
    uLongf size = back.size();
    EXPECT_EQ(uncompress(back.data(), &size, reinterpret_cast<const Bytef*>(stream.data()), stream.size()),
              Z_OK);
    EXPECT_TRUE(back == bytes);
}

}  // namespace
}  // namespace thalweg
