#include "io/painting.hpp"

#include <gdal.h>
#include <gmock/gmock.h>
#include <tiffio.h>
#include <webp/encode.h>
#include <zlib.h>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "support/jpeg.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;
using test::read_bytes;
using test::write_bytes;
using testing::HasSubstr;
using Dataset = std::shared_ptr<void>;
using Picture = Grid<Pixel>;

const fs::path kShared = THALWEG_SOURCE_DIR "/../shared/data";

Picture ramps(bool with_alpha) {
    return make_grid({}, Frame{45, 37}, [=](int x, int y) {
        return Pixel{rgb(5 * x << 16 | 6 * y << 8 | (x + y)),
                     static_cast<std::uint8_t>(with_alpha ? 255 - 3 * x : 255)};
    });
}

Picture read(const fs::path& path) {
    return read_painting({}, path).pixels;
}

int worst_difference(const Picture& a, const Picture& b) {
    if (a.width() != b.width() || a.height() != b.height()) return 256;
    int worst = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const Colour p = a[i].colour, q = b[i].colour;
        worst = std::max({worst, std::abs(p.r - q.r), std::abs(p.g - q.g), std::abs(p.b - q.b),
                          std::abs(a[i].alpha - b[i].alpha)});
    }
    return worst;
}

std::string refusal(const fs::path& path) {
    return test::message_of<InputError>([&] { read(path); });
}

/// A second opinion on a PNG or JPEG that is not CMYK.
Picture read_with_gdal(const fs::path& path) {
    const Dataset file(GDALOpen(path.c_str(), GA_ReadOnly), GDALClose);
    const int width = GDALGetRasterXSize(file.get()), height = GDALGetRasterYSize(file.get());
    const int bands = GDALGetRasterCount(file.get());
    std::vector<int> values(static_cast<std::size_t>(width) * height * bands);
    EXPECT_EQ(GDALDatasetRasterIO(file.get(), GF_Read, 0, 0, width, height, values.data(), width, height,
                                  GDT_Int32, bands, nullptr, 4 * bands, 0, 4),
              CE_None);
    GDALRasterBandH first = GDALGetRasterBand(file.get(), 1);
    const char* bits = GDALGetMetadataItem(first, "NBITS", "IMAGE_STRUCTURE");
    const int most =
        (1 << (bits != nullptr ? std::stoi(bits) : GDALGetDataTypeSizeBits(GDALGetRasterDataType(first)))) -
        1;
    std::vector<std::uint8_t> keyed(values.size());
    EXPECT_EQ(GDALRasterIO(GDALGetMaskBand(first), GF_Read, 0, 0, width, height, keyed.data(), width, height,
                           GDT_Byte, 0, 0),
              CE_None);
    return make_grid({}, Frame{width, height}, [&](int x, int y) {
        const int* at = &values[(y * width + x) * bands];
        if (GDALColorTableH palette = GDALGetRasterColorTable(first)) {
            const GDALColorEntry& entry = *GDALGetColorEntry(palette, *at);
            return Pixel{rgb(entry.c1 << 16 | entry.c2 << 8 | entry.c3), static_cast<std::uint8_t>(entry.c4)};
        }
        const auto byte = [&](int band) {
            return static_cast<std::uint8_t>((at[band] * 255 + most / 2) / most);
        };
        return Pixel{bands < 3 ? Colour{byte(0), byte(0), byte(0)} : Colour{byte(0), byte(1), byte(2)},
                     bands % 2 == 0 ? byte(bands - 1) : keyed[y * width + x]};
    });
}

std::string big_endian(std::size_t value) {
    return {static_cast<char>(value >> 24), static_cast<char>(value >> 16), static_cast<char>(value >> 8),
            static_cast<char>(value)};
}

std::string with_chunk(std::string png, const std::string& name_and_data) {
    constexpr std::size_t kAfterHeader = 33;
    const auto sum = crc32(0, reinterpret_cast<const Bytef*>(name_and_data.data()), name_and_data.size());
    return png.insert(kAfterHeader, big_endian(name_and_data.size() - 4) + name_and_data + big_endian(sum));
}

class PaintingFile : public testing::Test {
protected:
    PaintingFile() { GDALAllRegister(); }

    fs::path save(const std::string& bytes, const std::string& name = "map") {
        return write_bytes(folder_ / name, bytes);
    }

    fs::path save_with_gdal(const Picture& picture, const char* driver, int bits,
                            std::vector<const char*> options = {}) {
        const int width = picture.width(), height = picture.height();
        const Dataset memory(GDALCreate(GDALGetDriverByName("MEM"), "", width, height, 4,
                                        bits == 16 ? GDT_UInt16 : GDT_Byte, nullptr),
                             GDALClose);
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(picture.data());
        std::vector<int> values(bytes, bytes + 4 * picture.size());
        // Just under the exact value, so that only rounding brings it back.
        for (int& value : values) value = bits == 16 ? std::max(0, value * 257 - 120) : value;
        EXPECT_EQ(GDALDatasetRasterIO(memory.get(), GF_Write, 0, 0, width, height, values.data(), width,
                                      height, GDT_Int32, 4, nullptr, 16, 0, 4),
                  CE_None);
        options.push_back(nullptr);
        fs::path path = folder_ / (driver + std::to_string(bits));
        GDALClose(GDALCreateCopy(GDALGetDriverByName(driver), path.c_str(), memory.get(), 0, options.data(),
                                 nullptr, nullptr));
        return path;
    }

    fs::path save_webp(const Picture& picture) {
        std::uint8_t* bytes = nullptr;
        const std::size_t size =
            WebPEncodeLosslessRGBA(reinterpret_cast<const std::uint8_t*>(picture.data()), picture.width(),
                                   picture.height(), 4 * picture.width(), &bytes);
        const std::unique_ptr<std::uint8_t, void (*)(void*)> owner(bytes, WebPFree);
        return save({reinterpret_cast<const char*>(bytes), size}, "webp.png");
    }

    /// One row. `more` sets further tags.
    fs::path save_tiff(
        int width, int model, int samples, int bits, std::string row,
        const std::function<void(TIFF*)>& more = [](TIFF*) {}) {
        fs::path path = folder_ / "row";
        const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "w"), TIFFClose);
        for (const auto& [tag, value] : {std::pair{TIFFTAG_IMAGEWIDTH, width},
                                         {TIFFTAG_IMAGELENGTH, 1},
                                         {TIFFTAG_PHOTOMETRIC, model},
                                         {TIFFTAG_SAMPLESPERPIXEL, samples},
                                         {TIFFTAG_BITSPERSAMPLE, bits},
                                         {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG}})
            TIFFSetField(tiff.get(), tag, value);
        more(tiff.get());
        TIFFWriteRawStrip(tiff.get(), 0, row.data(), std::ssize(row));
        return path;
    }

    test::ScratchFolder folder_;
};

TEST_F(PaintingFile, LosslessFormatsGiveTheirPixelsWhateverTheirNames) {
    const Picture picture = ramps(true);
    EXPECT_TRUE(read(save_webp(picture)) == picture);
    for (const int bits : {8, 16}) {
        EXPECT_TRUE(read(save_with_gdal(picture, "PNG", bits)) == picture) << bits;
        for (const char* layout : {"INTERLEAVE=PIXEL", "INTERLEAVE=BAND"}) {
            for (const char* tiled : {"TILED=NO", "TILED=YES"}) {
                EXPECT_TRUE(
                    read(save_with_gdal(picture, "GTiff", bits,
                                        {"PHOTOMETRIC=RGB", "ALPHA=YES", "COMPRESS=LZW", "ENDIANNESS=BIG",
                                         "BLOCKXSIZE=32", "BLOCKYSIZE=16", layout, tiled})) == picture)
                    << bits << layout << tiled;
            }
        }
    }
}

TEST_F(PaintingFile, TiffsOfEveryColourModelGiveTheirColours) {
    EXPECT_EQ(read(save_tiff(2, PHOTOMETRIC_MINISWHITE, 1, 4, "\x0e"))[1], Pixel{rgb(0x111111)});
    EXPECT_EQ(read(save_tiff(1, PHOTOMETRIC_SEPARATED, 4, 8, "\xff\0\0\x33"s))[0], Pixel{rgb(0x00cccc)});
    const auto palette = [](TIFF* tiff) {
        const std::array<std::uint16_t, 2> reds{0, 0xee00}, greens{0, 0xdddd}, blues{0, 0x9999};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, reds.data(), greens.data(), blues.data());
    };
    EXPECT_EQ(read(save_tiff(2, PHOTOMETRIC_PALETTE, 1, 1, "@", palette))[1], Pixel{rgb(0xeedd99)});
    const auto with_extra = [&](std::uint16_t kind) {
        return read(save_tiff(1, PHOTOMETRIC_RGB, 4, 8, "\x33\x11\0\x33"s,
                              [&](TIFF* tiff) { TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &kind); }))[0];
    };
    EXPECT_EQ(with_extra(EXTRASAMPLE_ASSOCALPHA), (Pixel{rgb(0xff5500), 0x33}));
    EXPECT_EQ(with_extra(EXTRASAMPLE_UNSPECIFIED), Pixel{rgb(0x331100)});
}

TEST_F(PaintingFile, AProgressiveJpegIsItsBaselineTwin) {
    const Picture baseline = read(save(test::encode_jpeg(ramps(false), 95)));
    EXPECT_LE(worst_difference(baseline, ramps(false)), 8);
    EXPECT_TRUE(read(save(test::encode_jpeg(ramps(false), 95, true))) == baseline);
}

TEST_F(PaintingFile, ExifTurnsAJpegUpright) {
    const std::string plain = test::encode_jpeg(ramps(false), 95);
    const Picture stored = read(save(plain));
    // Where the stored top left corner goes, as (right, bottom).
    const std::array<std::pair<int, int>, 8> corners{
        {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    for (char turn = 1; turn <= 8; ++turn) {
        std::string exif =
            "\xff\xe1\0\x22"
            "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s;
        exif.append(1, turn).append(6, '\0');
        const fs::path path = save(std::string(plain).insert(2, exif));
        const Picture upright = read(path);
        ASSERT_EQ(upright.width(), turn < 5 ? stored.width() : stored.height());
        EXPECT_EQ(inspect_painting(path).width, upright.width());
        const auto [right, bottom] = corners[turn - 1];
        EXPECT_EQ(upright(right * (upright.width() - 1), bottom * (upright.height() - 1)), stored(0, 0))
            << +turn;
    }
}

TEST_F(PaintingFile, ExifTurnsAPngAndAWebpToo) {
    const std::string half_turn = "MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x03\0\0\0\0\0\0"s;
    const Picture stored = ramps(false);
    std::string webp = "WEBPVP8X\x0a\0\0\0\x08\0\0\0\x2c\0\0\x24\0\0"s +
                       read_bytes(save_webp(stored)).substr(12) + "EXIF\x1a\0\0\0"s + half_turn;
    const std::string length = big_endian(webp.size());
    webp.insert(0, "RIFF" + std::string(length.rbegin(), length.rend()));
    const std::string png = with_chunk(read_bytes(save_with_gdal(stored, "PNG", 8)), "eXIf" + half_turn);
    for (const std::string& file : {png, webp}) EXPECT_EQ(read(save(file))(44, 36), stored(0, 0));
}

TEST_F(PaintingFile, APngsTextIsSkippedAndItsColourSpaceNoted) {
    const std::string plain = read_bytes(save_with_gdal(ramps(true), "PNG", 8));
    const auto notes = [&](const std::string& chunk) {
        const Painting painting = read_painting({}, save(with_chunk(plain, chunk)));
        EXPECT_EQ(worst_difference(painting.pixels, ramps(true)), 0);
        return painting.notes;
    };
    const auto profile = [](const std::string& text) {
        std::string packed(100, 0);
        uLongf length = packed.size();
        compress(reinterpret_cast<Bytef*>(packed.data()), &length,
                 reinterpret_cast<const Bytef*>(text.data()), text.size());
        return "iCCPname\0\0"s + packed.substr(0, length);
    };
    for (const std::string& chunk : {"iTXt" + std::string(9 << 20, 'x'), profile("sRGB IEC61"),
                                     "gAMA" + big_endian(45455), "cICP\x01\x0d\0\x01"s})
        EXPECT_THAT(notes(chunk), testing::IsEmpty());
    for (const std::string& chunk :
         {profile("Display P3"), "gAMA" + big_endian(100000), "cICP\x0c\x0d\0\x01"s})
        EXPECT_THAT(notes(chunk), testing::ElementsAre(HasSubstr("not sRGB")));
}

TEST_F(PaintingFile, CarelessTiffsReadAsLibtiffsOwnToolsReadThem) {
    const auto no_model = [](TIFF* tiff) { TIFFUnsetField(tiff, TIFFTAG_PHOTOMETRIC); };
    EXPECT_EQ(read(save_tiff(1, PHOTOMETRIC_RGB, 3, 8, "\x10\x20\x30", no_model))[0].colour, rgb(0x102030));
    const auto narrow_palette = [](TIFF* tiff) {
        std::array<std::uint16_t, 2> low{0, 0x10}, high{0, 0xf0};
        TIFFSetField(tiff, TIFFTAG_COLORMAP, low.data(), high.data(), low.data());
    };
    EXPECT_EQ(read(save_tiff(1, PHOTOMETRIC_PALETTE, 1, 1, "\x80", narrow_palette))[0].colour, rgb(0x10f010));
}

TEST_F(PaintingFile, OnlyAProfileThatIsNotSrgbIsNoted) {
    const auto notes = [&](const std::string& ten_letters) {
        const std::string marker = "\xff\xe2\0\x1aICC_PROFILE\0\x01\x01"s + ten_letters;
        return read_painting({}, save(test::encode_jpeg(ramps(false), 75).insert(2, marker))).notes;
    };
    EXPECT_THAT(notes("Display P3"), testing::ElementsAre(HasSubstr("not sRGB")));
    EXPECT_THAT(notes("sRGB IEC61"), testing::IsEmpty());
}

TEST_F(PaintingFile, CutAndDamagedFilesAreRefusedByName) {
    const Picture picture = ramps(false);
    for (const std::string& whole :
         {read_bytes(save_with_gdal(picture, "PNG", 8)), read_bytes(save_webp(picture)),
          read_bytes(save_with_gdal(picture, "GTiff", 8, {"COMPRESS=DEFLATE"})),
          test::encode_jpeg(picture, 100), test::encode_jpeg(picture, 100, true)}) {
        for (const std::size_t kept : {std::size_t{14}, whole.size() / 2, whole.size() - 3})
            EXPECT_THAT(refusal(save(whole.substr(0, kept), "cut.png")),
                        testing::ContainsRegex("cut.png: .*cut short"))
                << whole.substr(1, 3) << kept;
        if (whole.starts_with("RIFF")) continue;  // It has no checksum, and nearly any bits decode.
        EXPECT_THAT(
            refusal(save(std::string(whole).replace(whole.size() * 3 / 4, 4, "\xff\xd3\xff\xd9"), "bad.png")),
            testing::ContainsRegex("bad.png: .*damaged"))
            << whole.substr(1, 3);
    }
}

TEST_F(PaintingFile, OtherFilesAreNamedWithTheCure) {
    EXPECT_THAT(refusal(save("8BPS....")), testing::ContainsRegex("Photoshop.*as PNG"));
    EXPECT_THAT(refusal(save("GIF89a")), HasSubstr("GIF"));
    EXPECT_THAT(refusal(save("hello")), HasSubstr("not a PNG"));
    EXPECT_THAT(refusal(save("")), HasSubstr("empty"));
    EXPECT_THAT(refusal(folder_ / "absent.png"), HasSubstr("absent.png: there is no such file"));
    EXPECT_THAT(refusal(save_tiff(1, PHOTOMETRIC_MINISBLACK, 1, 32, "1234")), HasSubstr("elevation"));
}

TEST_F(PaintingFile, SizesPastTheLimitsAreRefusedFromTheHeader) {
    std::string jpeg = test::encode_jpeg(ramps(false), 75);
    jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xa0\0\xa0\0"s);
    for (const fs::path& path :
         {save(jpeg), save_tiff(65537, PHOTOMETRIC_MINISBLACK, 1, 8, std::string(65537, 'x'))})
        EXPECT_THAT(test::message_of<InputError>([&] { inspect_painting(path); }),
                    HasSubstr("limit of 65536"));
}

TEST_F(PaintingFile, EveryPngOfTheSuiteDecodes) {
    if (!fs::exists(kShared / "pngsuite")) GTEST_SKIP() << kShared << " is absent";
    int count = 0;
    for (const fs::path& path : fs::directory_iterator(kShared / "pngsuite")) {
        if (path.extension() != ".png") continue;
        // GDAL swaps the bytes of interlaced 16-bit files, so it reads their plain twins.
        std::string twin = path.filename();
        if (twin[3] == 'i' && twin.ends_with("16.png")) twin = "basn" + twin.substr(4);
        EXPECT_EQ(worst_difference(read(path), read_with_gdal(path.parent_path() / twin)), 0) << path;
        ++count;
    }
    EXPECT_GT(count, 100);
}

TEST_F(PaintingFile, RealJpegsDecode) {
    const fs::path folder = kShared / "jpeg";
    if (!fs::exists(folder)) GTEST_SKIP() << folder << " is absent";
    for (const char* name : {"hopper.jpg", "hopper_gray.jpg", "pil_sample_rgb.jpg"})
        EXPECT_EQ(worst_difference(read(folder / name), read_with_gdal(folder / name)), 0) << name;
    const Painting inked = read_painting({}, folder / "pil_sample_cmyk.jpg");
    EXPECT_LE(worst_difference(inked.pixels, read_with_gdal(folder / "pil_sample_cmyk.jpg")), 1);
    EXPECT_THAT(inked.notes, testing::Contains(HasSubstr("CMYK")));
}

}  // namespace
}  // namespace thalweg
