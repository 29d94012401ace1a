#include "Logic/markers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace thalweg::unreal {
namespace {

/// Each corner costs a volume's collision another convex piece. This is half of a zone's usual distance from
/// water.
constexpr double kOutlineToleranceCm = 600;
constexpr double kVolumeBelowCm = 200;
constexpr double kVolumeAboveCm = 3000;
/// A player start stands on its middle.
constexpr double kStartAboveCm = 110;

struct ScatterRecord {
    std::array<float, 3> foot_m;
    std::array<std::uint16_t, 3> size_cm;
    std::uint16_t yaw;
    std::array<std::int8_t, 2> lean;
    std::uint8_t variation;
    std::uint8_t kind;
};
static_assert(sizeof(ScatterRecord) == 24);

class MarkerMaker {
public:
    MarkerMaker(const ImportFile& file, const std::vector<std::uint16_t>& heights, const Placement& encoding)
        : file_(file), heights_(heights), encoding_(encoding) {}

    Marker rivers() const {
        Marker marker = start(Marker::Kind::splines, "Rivers", "Thalweg.Rivers");
        for (const River& river : file_.rivers) {
            Spline spline{"River_" + std::to_string(river.id),
                          {"Order" + std::to_string(river.order)},
                          false,
                          {},
                          river.widths,
                          river.depths};
            for (const Vector& point : river.points) spline.points.push_back(local(point));
            marker.splines.push_back(std::move(spline));
        }
        return marker;
    }

    Marker lakes() const {
        Marker marker = start(Marker::Kind::splines, "Lakes", "Thalweg.Lakes");
        for (const Lake& lake : file_.lakes) {
            for (std::size_t ring = 0; ring < lake.rings.size(); ++ring) {
                // A window can cut one lake into several, so its id alone would not make a name.
                Spline spline{"Lake_" + std::to_string(lake.id) + "_" + std::to_string(marker.splines.size()),
                              {ring == 0 ? "Shore" : "Island"},
                              true,
                              {},
                              {},
                              {}};
                for (const auto& point : lake.rings[ring])
                    spline.points.push_back(local({point[0], point[1], lake.level}));
                marker.splines.push_back(std::move(spline));
            }
        }
        return marker;
    }

    Marker build_zone(std::size_t index) const {
        Marker marker =
            start(Marker::Kind::volume, "BuildZone_" + std::to_string(index), "Thalweg.BuildZone");
        std::vector<Ring> rings = thinned(file_.build_zones[index], kOutlineToleranceCm);
        for (Ring& ring : rings) {
            for (auto& point : ring) {
                const Vector place = local({point[0], point[1], 0});
                point = {place[0], place[1]};
            }
        }
        int lowest = kTopSample;
        int highest = 0;
        for (const Trapezoid& piece : cut_into_trapezoids(rings)) {
            const int west = column(std::floor(std::min(piece.north_west, piece.south_west)));
            const int east = column(std::ceil(std::max(piece.north_east, piece.south_east)));
            for (int y = row(std::floor(piece.north)); y <= row(std::ceil(piece.south)); ++y) {
                for (int x = west; x <= east; ++x) {
                    const int sample = heights_[static_cast<std::size_t>(y) * file_.layout.width() + x];
                    lowest = std::min(lowest, sample);
                    highest = std::max(highest, sample);
                }
            }
        }
        const double bottom = local_z(file_.placement.z_cm(lowest) - kVolumeBelowCm);
        marker.faces = prism_faces(rings, bottom, local_z(file_.placement.z_cm(highest) + kVolumeAboveCm));
        marker.origin = {rings[0][0][0], rings[0][0][1], bottom};
        return marker;
    }

    Marker player_start(const Vector& pad) const {
        Marker marker = start(Marker::Kind::player_start, "PlayerStart", "Thalweg.Spawn");
        marker.origin = local({pad[0], pad[1], pad[2] + kStartAboveCm});
        return marker;
    }

private:
    static Marker start(Marker::Kind kind, std::string label, const char* tag) {
        return {kind, std::move(label), {tag}, {}, {}, {}, {}, {}};
    }
    static int held(double place, int samples) {
        return static_cast<int>(std::clamp(place, 0.0, samples - 1.0));
    }
    int column(double x) const { return held(x, file_.layout.width()); }
    int row(double y) const { return held(y, file_.layout.height()); }

    double local_z(double z_cm) const { return (z_cm - encoding_.location[2]) / encoding_.scale[2]; }
    Vector local(const Vector& cm) const {
        const Placement& from = file_.placement;
        return {(cm[0] - from.location[0]) / from.scale[0], (cm[1] - from.location[1]) / from.scale[1],
                local_z(cm[2])};
    }

    const ImportFile& file_;
    const std::vector<std::uint16_t>& heights_;
    const Placement& encoding_;
};

}  // namespace

std::optional<std::vector<Marker>> make_scatter(const ImportFile& file,
                                                const std::vector<std::uint8_t>& bytes,
                                                const Placement& encoding) {
    constexpr float kRadiansPerStep = 6.2831853F / 65536;
    if (bytes.size() != sizeof(ScatterRecord) * file.scatter.count) return std::nullopt;
    std::vector<Marker> markers;
    markers.reserve(file.scatter.kinds.size());
    for (const ScatterKind& kind : file.scatter.kinds)
        markers.push_back(
            {Marker::Kind::instances, "Scatter_" + kind.name, {"Thalweg.Scatter"}, {}, {}, {}, kind, {}});
    const double per_m = 100 / file.placement.scale[0];
    for (std::size_t at = 0; at < bytes.size(); at += sizeof(ScatterRecord)) {
        ScatterRecord record{};
        std::memcpy(&record, &bytes[at], sizeof(record));
        const auto [east_m, south_m, up_m] = record.foot_m;
        if (record.kind >= markers.size() || !std::isfinite(east_m + south_m + up_m)) return std::nullopt;
        const auto real = [](int whole) { return static_cast<float>(whole); };
        const float east = real(record.lean[0]) / 127;
        const float south = real(record.lean[1]) / 127;
        markers[record.kind].instances.push_back(
            {{east_m * per_m, south_m * per_m, (100.0 * up_m - encoding.location[2]) / encoding.scale[2]},
             {real(record.size_cm[0]), real(record.size_cm[1]), real(record.size_cm[2])},
             kRadiansPerStep * real(record.yaw),
             {east, south, std::sqrt(std::max(0.0F, 1 - east * east - south * south))},
             real(record.variation) / 256});
    }
    std::erase_if(markers, [](const Marker& marker) { return marker.instances.empty(); });
    return markers;
}

std::vector<Marker> make_markers(const ImportFile& file, const std::vector<std::uint16_t>& heights,
                                 const Placement& encoding) {
    const MarkerMaker maker(file, heights, encoding);
    std::vector<Marker> markers;
    // One actor for all rivers: thousands would bury the outliner, and World Partition saves a file for each.
    if (!file.rivers.empty()) markers.push_back(maker.rivers());
    if (!file.lakes.empty()) markers.push_back(maker.lakes());
    for (std::size_t zone = 0; zone < file.build_zones.size(); ++zone)
        markers.push_back(maker.build_zone(zone));
    if (file.spawn) markers.push_back(maker.player_start(*file.spawn));
    return markers;
}

}  // namespace thalweg::unreal
