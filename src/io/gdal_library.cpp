#include "io/gdal_library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>
#include <filesystem>

#include "core/error.hpp"

namespace thalweg {
namespace {

constexpr GIntBig kCacheBytes = 64 << 20;

/// A user's settings for other work must not change the heights, nor hide the files beside them.
constexpr std::array<std::array<const char*, 2>, 9> kSettings{{
    {"GDAL_DISABLE_READDIR_ON_OPEN", "NO"},
    {"GDAL_GEOREF_SOURCES", "PAM,INTERNAL,TABFILE,WORLDFILE"},
    {"GDAL_PAM_ENABLED", "YES"},
    {"GTIFF_FORCE_RGBA", "NO"},
    {"GTIFF_HONOUR_NEGATIVE_SCALEY", "NO"},
    {"GTIFF_IGNORE_READ_ERRORS", "NO"},
    {"GTIFF_LINEAR_UNITS", "DEFAULT"},
    {"GTIFF_POINT_GEO_IGNORE", "NO"},
    {"GTIFF_REPORT_COMPD_CS", "YES"},
}};

void* require(void* found) {
    if (found != nullptr) return found;
    const char* reason = ::dlerror();  // NOLINT(concurrency-mt-unsafe): it is kept for each thread.
    throw RunError(
        fmt::format("this elevation file needs GDAL, which cannot be loaded: {}. "
                    "Install that release of GDAL, or build Thalweg against the one that you have.",
                    reason != nullptr ? reason : ""));
}

GdalLibrary load() {
    const std::filesystem::path built_with = THALWEG_GDAL_LIBRARY;
    void* handle = ::dlopen(built_with.c_str(), RTLD_LAZY);
    if (handle == nullptr) handle = require(::dlopen(built_with.filename().c_str(), RTLD_LAZY));

    GdalLibrary library;
#define THALWEG_LOOK_UP(name) \
    library.name = reinterpret_cast<decltype(library.name)>(require(::dlsym(handle, #name)));
    THALWEG_GDAL_FUNCTIONS(THALWEG_LOOK_UP)
#undef THALWEG_LOOK_UP

    library.CPLSetErrorHandler(library.CPLQuietErrorHandler);
    library.OSRSetPROJEnableNetwork(0);
    library.GDALSetCacheMax64(kCacheBytes);
    // With no other driver, not even a sidecar file can lead to a VRT or to the network.
    library.GDALRegister_GTiff();
    library.GDALRegister_SRTMHGT();
    library.GDALRegister_ENVI();
    library.GDALRegister_EHdr();
    // Last, since the first driver brings in the settings of ~/.gdal/gdalrc.
    for (const auto& [key, value] : kSettings) library.CPLSetConfigOption(key, value);
    return library;
}

}  // namespace

const GdalLibrary& gdal() {
    static const GdalLibrary library = load();
    return library;
}

}  // namespace thalweg
