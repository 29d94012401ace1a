// What the stages cost, as measured. The memory checks and the figures that `plan` prints all come from here.
#pragma once

namespace thalweg::cost {

// Memory.

/// The program, its libraries and the pictures, whatever the world's size.
constexpr double kFixedBytes = 64e6;
/// Of a world from a seed or a file: while it is eroded, and while it is drawn, stored and detailed.
constexpr double kBytesPerGeologyCell = 100;
constexpr double kBytesPerStoredCell = 70;
/// While a painting is read and classified.
constexpr double kBytesPerPixel = 8;
/// Of a planet: while its painting is laid on the grid, and from the coast stage on.
constexpr double kBytesPerLaidCell = 4;
constexpr double kBytesPerPlanetCell = 28;
/// What a climate's two fields add to a stored cell.
constexpr double kBytesPerClimateCell = 8;
/// Of a landmass's frame, while it is solved.
constexpr double kBytesPerLandmassCell = 60;
constexpr double kTileBytesPerThread = 120e6;
/// Of a globe: the climate and the debug maps, each region, and each pixel of the full-size maps.
constexpr double kFixedGlobeBytes = 140e6;
constexpr double kBytesPerRegion = 150;
constexpr double kBytesPerGlobePixel = 56;
/// A place on a globe is eroded with a margin.
constexpr double kPlaceMargin = 1.44;

// Seconds of one thread.

constexpr double kSolveSecondsPerLandCell = 1.1e-6;
constexpr double kSolveSecondsPerFrameCell = 0.12e-6;
/// All that follows the solver, for each cell of the geology grid.
constexpr double kFinishSecondsPerCell = 0.4e-6;
constexpr double kTileSecondsPerLandSample = 0.16e-6;
constexpr double kTileSecondsPerSeaSample = 0.035e-6;
/// The share of a bake that more threads do not speed up.
constexpr double kSerialShare = 0.08;

// Disk.

constexpr double kPictureBytes = 6e6;
constexpr double kDiskBytesPerLandCell = 9;
constexpr double kDiskBytesPerSeaCell = 2;
/// Of runtime/: the pyramid, for each cell of the geology, and the sites and waters, for each site on land.
constexpr double kRuntimeDiskBytesPerCell = 0.21;
constexpr double kRuntimeDiskBytesPerLandSite = 7.3;
constexpr double kTileDiskBytesPerLandSample = 4;
constexpr double kTileDiskBytesPerSeaSample = 0.5;

}  // namespace thalweg::cost
