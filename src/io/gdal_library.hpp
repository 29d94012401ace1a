// GDAL's C interface, loaded on first use. It brings a hundred libraries with it, and linking it would add
// their start-up time and memory to every command.
#pragma once

#include <cpl_conv.h>
#include <cpl_string.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <ogr_srs_api.h>

// clang-format off
#define THALWEG_GDAL_FUNCTIONS(X) \
    X(CPLErrorReset) X(CPLGetLastErrorMsg) X(CPLGetLastErrorNo) X(CPLGetLastErrorType) \
    X(CPLQuietErrorHandler) X(CPLSetConfigOption) X(CPLSetErrorHandler) X(CSLDestroy) \
    X(CSLTokenizeString2) X(GDALClose) X(GDALDataTypeIsComplex) X(GDALDataTypeIsInteger) \
    X(GDALGetBlockSize) X(GDALGetColorEntry) X(GDALGetColorEntryCount) X(GDALGetDataTypeSizeBytes) \
    X(GDALGetGCPCount) X(GDALGetGeoTransform) X(GDALGetMaskBand) X(GDALGetMaskFlags) \
    X(GDALGetMetadataItem) X(GDALGetProjectionRef) X(GDALGetRasterBand) \
    X(GDALGetRasterColorInterpretation) X(GDALGetRasterColorTable) X(GDALGetRasterCount) \
    X(GDALGetRasterDataType) X(GDALGetRasterNoDataValue) X(GDALGetRasterOffset) X(GDALGetRasterScale) \
    X(GDALGetRasterUnitType) X(GDALGetRasterXSize) X(GDALGetRasterYSize) X(GDALOpenEx) X(GDALRasterIO) \
    X(GDALRegister_EHdr) X(GDALRegister_ENVI) X(GDALRegister_GTiff) X(GDALRegister_SRTMHGT) \
    X(GDALSetCacheMax64) X(OCTDestroyCoordinateTransformation) X(OCTNewCoordinateTransformation) \
    X(OCTTransform) X(OSRAutoIdentifyEPSG) X(OSRClone) X(OSRCloneGeogCS) X(OSRDemoteTo2D) \
    X(OSRExportToWkt) X(OSRGetAngularUnits) X(OSRGetAuthorityCode) X(OSRGetAuthorityName) X(OSRGetAxis) \
    X(OSRGetLinearUnits) X(OSRGetName) X(OSRGetSemiMajor) X(OSRGetSemiMinor) X(OSRGetTargetLinearUnits) \
    X(OSRImportFromESRI) X(OSRImportFromWkt) X(OSRIsCompound) X(OSRIsGeographic) X(OSRIsProjected) \
    X(OSRNewSpatialReference) X(OSRRelease) X(OSRSetAxisMappingStrategy) \
    X(OSRSetLinearUnitsAndUpdateParameters) X(OSRSetMercator2SP) X(OSRSetPROJEnableNetwork) \
    X(OSRSetProjCS) X(VSIFree)
// clang-format on

namespace thalweg {

struct GdalLibrary {
// NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator.
#define THALWEG_DECLARE(name) decltype(&::name) name = nullptr;
    THALWEG_GDAL_FUNCTIONS(THALWEG_DECLARE)
#undef THALWEG_DECLARE
};

/// Silent, off the network, and with only the drivers that we read through. Throws RunError if it is missing.
const GdalLibrary& gdal();

}  // namespace thalweg
