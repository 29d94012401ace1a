// GeoTIFF, .hgt and .bil, through GDAL.
#include <fmt/core.h>
#include <tiffio.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "io/gdal_library.hpp"
#include "io/raster.hpp"
#include "store/geotiff_parts.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr int kStripSamples = 1 << 20;
constexpr int kTallestStrip = 1024;

using Dataset = std::unique_ptr<void, decltype(&GDALClose)>;

std::array<const char*, 3> drivers_for(GdalFormat format) {
    switch (format) {
        case GdalFormat::tiff:
            return {"GTiff"};
        case GdalFormat::hgt:
            return {"SRTMHGT"};
        case GdalFormat::bil:
            return {"ENVI", "EHdr"};
    }
    return {};
}

/// Refuses the file for what GDAL last complained of.
[[noreturn]] void refuse_unreadable(const fs::path& path, std::string_view where) {
    if (gdal().CPLGetLastErrorNo() == CPLE_OutOfMemory) throw std::bad_alloc();
    const std::string reason = gdal().CPLGetLastErrorMsg();
    if (reason.find("codec") != std::string::npos || reason.find("not configured") != std::string::npos) {
        refuse_file(path, "it is compressed in a way that this GDAL cannot read",
                    "Save it with deflate or LZW");
    }
    refuse_file(path, fmt::format("the file is cut short or damaged {}", where), kFetchAgain);
}

/// GDAL would silently pass over the first line of such a file, or all of it.
void require_plain(const Sidecar& sidecar) {
    if (sidecar.plain) return;
    refuse_file(sidecar.path, "it starts with a byte-order mark or is UTF-16, which GDAL misreads",
                "Save it as ANSI, or as UTF-8 without BOM");
}

Dataset open_dataset(const fs::path& path, GdalFormat format) {
    // An absolute path cannot be mistaken for a URL, or for a driver's own syntax.
    const std::string name = fs::absolute(path).string();
    if (name.starts_with("/vsi"))
        refuse_file(path, "GDAL reserves paths that begin with /vsi", "Move the file");
    if (format == GdalFormat::bil) require_plain(read_sidecar(path, ".hdr"));
    gdal().CPLErrorReset();
    Dataset dataset(gdal().GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY,
                                      drivers_for(format).data(), nullptr, nullptr),
                    gdal().GDALClose);
    if (dataset && gdal().GDALGetRasterCount(dataset.get()) > 0) return dataset;

    if (format == GdalFormat::hgt) {
        refuse_file(
            path,
            "this is not a whole SRTM tile of 1201 or 3601 samples a side, with a name like N47E008.hgt",
            "Download it again, and keep its name, which alone says where it lies");
    }
    if (format == GdalFormat::bil) {
        refuse_file(path,
                    fmt::format("it is cut short, or its header {} is missing or wrong",
                                path.filename().replace_extension(".hdr").string()),
                    "Keep the .hdr and .prj files beside it, or download it again");
    }
    refuse_unreadable(path, "in its header");
}

class GdalRaster : public RasterFile {
public:
    GdalRaster(const fs::path& path, GdalFormat format)
        : path_(path), format_(format), dataset_(open_dataset(path, format)), band_(band(1)) {
        set_raster_size(header, path, api_.GDALGetRasterXSize(dataset_.get()),
                        api_.GDALGetRasterYSize(dataset_.get()));
        read_blocks();
        read_sample_type();
        read_georeference();
        if (format == GdalFormat::bil) check_length();
    }

    Grid<float> read(std::vector<std::string>& notes) override {
        const int bands = api_.GDALGetRasterCount(dataset_.get());
        const bool rgb = bands >= 3 && api_.GDALGetRasterColorInterpretation(band_) == GCI_RedBand;
        const bool masked = api_.GDALGetMaskFlags(band_) != GMF_ALL_VALID;
        if (bands > 1 && !rgb && api_.GDALGetRasterColorInterpretation(band(2)) != GCI_AlphaBand) {
            notes.push_back(fmt::format("The first of the file's {} bands was taken as the heights.", bands));
        }
        note_doubts(notes);

        Grid<float> values(header.width, header.height);
        std::vector<double> strip;
        std::vector<double> other;
        for (int y = 0; y < header.height; y += strip_rows_) {
            const int rows = std::min(strip_rows_, header.height - y);
            read_strip(band_, y, rows, strip);
            for (int colour = 2; rgb && header.integers && colour <= 3; ++colour) {
                read_strip(band(colour), y, rows, other);
                for (std::size_t i = 0; i < strip.size(); ++i)
                    require_grey(path_, strip[i], other[i], header.white);
            }
            if (masked) read_strip(api_.GDALGetMaskBand(band_), y, rows, other);
            float* out = values.row(y);
            for (std::size_t i = 0; i < strip.size(); ++i) {
                out[i] = masked && other[i] == 0.0 ? kVoid : decode(strip[i]);
            }
        }
        return values;
    }

private:
    GDALRasterBandH band(int number) const { return api_.GDALGetRasterBand(dataset_.get(), number); }

    void read_sample_type() {
        const GDALDataType type = api_.GDALGetRasterDataType(band_);
        if (api_.GDALDataTypeIsComplex(type) != 0) {
            refuse_file(path_, "it holds complex numbers, not heights", "Export the elevation band");
        }
        scale_ = api_.GDALGetRasterScale(band_, nullptr);
        offset_ = api_.GDALGetRasterOffset(band_, nullptr);
        header.scaled = scale_ != 1.0 || offset_ != 0.0;
        header.integers = api_.GDALDataTypeIsInteger(type) != 0 && !header.scaled;
        if (header.integers && (type == GDT_Byte || type == GDT_UInt16)) {
            const char* stated = api_.GDALGetMetadataItem(band_, "NBITS", "IMAGE_STRUCTURE");
            const long bits = stated != nullptr ? std::strtol(stated, nullptr, 10)
                                                : 8L * api_.GDALGetDataTypeSizeBytes(type);
            header.white = (1 << std::clamp(bits, 1L, 16L)) - 1;
        }
        // Such headers often omit PIXELTYPE, and no ground stands 32 768 m high.
        if (format_ == GdalFormat::bil && type == GDT_UInt16 && !header.scaled) first_negative_ = 32768.0;
        if (api_.GDALGetMetadataItem(band_, "PIXELTYPE", "IMAGE_STRUCTURE") != nullptr && type == GDT_Byte) {
            first_negative_ = 128.0;
        }
        int has_nodata = 0;
        const double nodata = api_.GDALGetRasterNoDataValue(band_, &has_nodata);
        if (has_nodata != 0) nodata_ = nodata;
        white_is_zero_ = api_.GDALGetMetadataItem(dataset_.get(), "MINISWHITE", "IMAGE_STRUCTURE") != nullptr;
    }

    void read_georeference() {
        GeoTransform transform{};
        if (api_.GDALGetGeoTransform(dataset_.get(), transform.data()) == CE_None) {
            header.transform = transform;
            header.crs = api_.GDALGetProjectionRef(dataset_.get());
            header.height_unit = api_.GDALGetRasterUnitType(band_);
            if (format_ != GdalFormat::hgt) read_prj(header, path_);
        } else if (api_.GDALGetGCPCount(dataset_.get()) > 0) {
            refuse_file(path_, "it is placed by control points, not on a grid",
                        "Rectify it with gdalwarp first");
        } else if (const Sidecar world = read_sidecar(path_, ".tfw"); !world.text.empty()) {
            require_plain(world);
            refuse_file(world.path, "this is not a world file of six numbers, one to a line",
                        "Correct or remove it");
        }
    }

    /// GDAL reads what is missing from some raw files as zeros.
    void check_length() const {
        const char* skipped = api_.GDALGetMetadataItem(dataset_.get(), "header_offset", "ENVI");
        const std::uintmax_t needed = (skipped != nullptr ? std::strtoull(skipped, nullptr, 10) : 0) +
                                      static_cast<std::uintmax_t>(header.width) * header.height *
                                          api_.GDALGetRasterCount(dataset_.get()) *
                                          api_.GDALGetDataTypeSizeBytes(api_.GDALGetRasterDataType(band_));
        std::error_code error;
        const std::uintmax_t present = fs::file_size(path_, error);
        if (present < needed) {
            refuse_file(path_, fmt::format("it is cut short, at {} of {} bytes", present, needed),
                        kFetchAgain);
        }
    }

    /// Strips are whole blocks, so that each is decoded once.
    void read_blocks() {
        int block_width = 1;
        int block_rows = 1;
        api_.GDALGetBlockSize(band_, &block_width, &block_rows);
        check_tile_size(path_, header.width, header.height, block_width, block_rows);
        const int rows = std::clamp(block_rows, 1, kTallestStrip);
        strip_rows_ = std::min(rows * std::max(1, kStripSamples / header.width / rows), header.height);
        // GDAL holds a block of every band, besides its cache's copy.
        header.working_bytes = std::uint64_t{2} * block_width * block_rows *
                                   api_.GDALGetRasterCount(dataset_.get()) *
                                   api_.GDALGetDataTypeSizeBytes(api_.GDALGetRasterDataType(band_)) +
                               2 * sizeof(double) * header.width * strip_rows_;
    }

    /// Where other programs would read the file otherwise than GDAL does.
    void note_doubts(std::vector<std::string>& notes) const {
        if (format_ == GdalFormat::bil) {
            const Sidecar sidecar = read_sidecar(path_, ".hdr");
            const std::string keys = lower_case(sidecar.text);
            if (keys.empty() || keys.starts_with("envi") || keys.find("byteorder") != std::string::npos)
                return;
            notes.push_back(
                fmt::format("{} names no byte order, so the samples were read as big-endian. If the ground "
                            "is noise, add the "
                            "line BYTEORDER I.",
                            sidecar.path.filename().string()));
        } else if (format_ == GdalFormat::tiff && !header.transform) {
            std::uint16_t orientation = ORIENTATION_TOPLEFT;
            if (const detail::Tiff tiff = detail::open_tiff(path_, "rmO"))
                TIFFGetField(tiff.get(), TIFFTAG_ORIENTATION, &orientation);
            if (orientation == ORIENTATION_TOPLEFT) return;
            notes.push_back(fmt::format(
                "The rows were taken as stored, not as the orientation tag ({}) asks. source.flip and "
                "source.flip_x mirror them.",
                orientation));
        }
    }

    void read_strip(GDALRasterBandH from, int y, int rows, std::vector<double>& strip) const {
        strip.resize(static_cast<std::size_t>(header.width) * rows);
        api_.CPLErrorReset();
        if (api_.GDALRasterIO(from, GF_Read, 0, y, header.width, rows, strip.data(), header.width, rows,
                              GDT_Float64, 0, 0) != CE_None ||
            api_.CPLGetLastErrorType() >= CE_Failure) {
            refuse_unreadable(path_, fmt::format("between rows {} and {}", y, y + rows - 1));
        }
    }

    float decode(double sample) const {
        if (white_is_zero_ && !header.transform && header.white > 0.0)
            return static_cast<float>(header.white - sample);
        // On a map a palette only colours the heights; in a picture its greys are the heights.
        if (palette_ != nullptr && !header.transform) {
            const int last = api_.GDALGetColorEntryCount(palette_) - 1;
            const GDALColorEntry* colour =
                api_.GDALGetColorEntry(palette_, std::min(static_cast<int>(sample), last));
            if (colour == nullptr) return kVoid;
            require_grey(path_, colour->c1, colour->c2, 255);
            require_grey(path_, colour->c1, colour->c3, 255);
            return static_cast<float>(colour->c1 * (header.white / 255));
        }
        if (first_negative_ > 0.0 && sample >= first_negative_) {
            sample -= 2 * first_negative_;
            if (sample == nodata_) return kVoid;  // GDAL's mask misses it.
        }
        return static_cast<float>(header.scaled ? sample * scale_ + offset_ : sample);
    }

    const GdalLibrary& api_ = gdal();
    fs::path path_;
    GdalFormat format_;
    Dataset dataset_;
    GDALRasterBandH band_;
    GDALColorTableH palette_ = api_.GDALGetRasterColorTable(band_);
    double scale_ = 1.0;
    double offset_ = 0.0;
    /// Where GDAL reads signed samples as unsigned, the first that stands for a negative one; else 0.
    double first_negative_ = 0.0;
    std::optional<double> nodata_;
    bool white_is_zero_ = false;
    int strip_rows_ = 1;
};

}  // namespace

std::unique_ptr<RasterFile> open_with_gdal(const fs::path& path, GdalFormat format) {
    return std::make_unique<GdalRaster>(path, format);
}

}  // namespace thalweg
