#include "export/instances.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "export/gltf_file.hpp"
#include "export/targets.hpp"
#include "runtime/painted_paths.hpp"
#include "runtime/stored_climate.hpp"
#include "scatter/plants.hpp"
#include "scatter/rocks.hpp"
#include "scatter/sowing.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

using scatter::Area;
using scatter::kPlantKinds;

static_assert(std::endian::native == std::endian::little);

/// One task: as much as a baked world makes heights for at once.
constexpr int kBlockM = 1024;
/// Against the width of the crown.
constexpr float kStemWidth = 0.07F;

/// The final grid's own ground under one chunk, bilinear.
class Seat {
public:
    Seat(const OpenWorld& world, const Chunk& chunk) : settings_(world.facts().settings) {
        const Frame& frame = settings_.base;
        const auto sample = [&](int chunks) { return static_cast<int>(chunks * kChunkSide / frame.cell_m); };
        window_ = {sample(chunk.x), sample(chunk.y), sample(chunk.x + 1) - sample(chunk.x) + 2,
                   sample(chunk.y + 1) - sample(chunk.y) + 2};
        steps_.resize(window_.size());
        if (window_.end_x() <= frame.width && window_.end_y() <= frame.height) {
            world.chunk_source().heights(window_, steps_.data(), window_.width);
            return;
        }
        std::uint16_t* step = steps_.data();
        for (int y = window_.y; y < window_.end_y(); ++y) {
            for (int x = window_.x; x < window_.end_x(); ++x)
                world.chunk_source().heights({frame.column(x), frame.row(y), 1, 1}, step++, 1);
        }
    }

    double height_m(Vec2 place) const {
        const Vec2 at = place * (1 / settings_.base.cell_m) - Vec2{1.0 * window_.x, 1.0 * window_.y};
        const int i = std::min(static_cast<int>(at.x), window_.width - 2);
        const int j = std::min(static_cast<int>(at.y), window_.height - 2);
        const auto along = [&](int row) {
            const std::uint16_t* west = &steps_[row * window_.width + i];
            return math::lerp<double>(west[0], west[1], at.x - i);
        };
        return settings_.elevation_m.at(math::lerp(along(j), along(j + 1), at.y - j) / 65535);
    }

private:
    const ChunkSettings& settings_;
    SampleWindow window_;
    std::vector<std::uint16_t> steps_;
};

Float3 in_floats(Point3 point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)};
}

Instance packed(Point3 foot_m, std::array<float, 3> size_m, float yaw, float variation, int kind) {
    const auto cm = [](float metres) { return static_cast<std::uint16_t>(std::lround(100 * metres)); };
    return {.foot_m = in_floats(foot_m),
            .size_cm = {cm(size_m[0]), cm(size_m[1]), cm(size_m[2])},
            .yaw = static_cast<std::uint16_t>(std::lround(yaw * Instance::kYawSteps / (2 * math::kPi))),
            .variation = static_cast<std::uint8_t>(256 * variation),
            .kind = static_cast<std::uint8_t>(kind)};
}

std::vector<std::size_t> counts_of(std::span<const Instance> instances) {
    std::vector<std::size_t> counts(instance_kinds().size());
    for (const Instance& instance : instances) ++counts[instance.kind];
    return counts;
}

/// The triangles of a profile of radii and heights that is turned about Y, with flat normals.
SurfaceMesh lathe(std::span<const Vec2> profile) {
    constexpr int kSides = 6;
    SurfaceMesh mesh;
    const auto at = [](Vec2 ring, int side) {
        const Vec2 way = Vec2::heading(2 * math::kPi * (side % kSides) / kSides) * ring.x;
        return Point3{way.x, ring.y, way.y};
    };
    const auto triangle = [&](Point3 a, Point3 b, Point3 c) {
        const Point3 u = b - a;
        const Point3 v = c - a;
        const Point3 across{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
        if (across.length() == 0) return;
        const Point3 normal = across.unit();
        for (const Point3 corner : {a, b, c}) {
            mesh.indices.push_back(mesh.positions.size());
            mesh.positions.push_back(in_floats(corner));
            mesh.normals.push_back(in_floats(normal));
        }
    };
    for (std::size_t ring = 1; ring < profile.size(); ++ring) {
        for (int side = 0; side < kSides; ++side) {
            triangle(at(profile[ring - 1], side), at(profile[ring], side), at(profile[ring], side + 1));
            triangle(at(profile[ring - 1], side), at(profile[ring], side + 1),
                     at(profile[ring - 1], side + 1));
        }
    }
    return mesh;
}

SurfaceMesh stand_in(const InstanceKind& kind) {
    const double radius = kind.width_m / 2;
    const double top = kind.height_m;
    const double fork = kind.stem * top;
    std::vector<Vec2> profile{{kStemWidth * radius, kind.stem > 0 ? -0.5 : 0}, {kStemWidth * radius, fork}};
    if (kind.shape == InstanceKind::Shape::cone) {
        profile.push_back({radius, fork});
    } else {
        profile.push_back({radius, math::lerp(fork, top, 0.3)});
        profile.push_back({0.8 * radius, math::lerp(fork, top, 0.75)});
    }
    profile.push_back({0, top});
    return lathe(profile);
}

}  // namespace

std::span<const InstanceKind> instance_kinds() {
    static const std::vector<InstanceKind> kinds = [] {
        using enum scatter::PlantKind;
        using enum InstanceKind::Shape;
        std::vector<InstanceKind> all;
        for (int number = 0; number < kPlantKinds; ++number) {
            const auto kind = static_cast<scatter::PlantKind>(number);
            const scatter::Species& species = scatter::species_of(kind);
            const bool low = scatter::is_shrub(kind) || kind == cactus;
            const float stem = kind == palm || kind == acacia ? 0.7F : (kind == spruce ? 0.1F : 0.3F);
            all.push_back({species.name, kind == spruce || kind == pine || kind == krummholz ? cone : ball,
                           std::round(10 * species.spread * species.height_m) / 10, species.height_m,
                           low ? 0 : stem, species.colour, low ? 600 : 3000});
        }
        all.push_back({"rounded_rock", ball, 1, 1, 0, rgb(0x8a867c), 600});
        all.push_back({"angular_rock", ball, 1, 1, 0, rgb(0x78746e), 600});
        return all;
    }();
    return kinds;
}

std::array<float, 4> Instance::rotation() const {
    // The turn about Y, and then the shortest from Y to its own up.
    const Vec2 half = Vec2::heading(-math::kPi * yaw / kYawSteps);
    const Vec2 up{lean[0] / kLeanSteps, lean[1] / kLeanSteps};
    const double w = std::sqrt(0.5 + 0.5 * std::sqrt(std::max(0.0, 1 - up.dot(up))));
    const double x = up.y / (2 * w);
    const double z = -up.x / (2 * w);
    return {static_cast<float>(x * half.x - z * half.y), static_cast<float>(w * half.y),
            static_cast<float>(z * half.x + x * half.y), static_cast<float>(w * half.x)};
}

std::array<float, 3> Instance::scale() const {
    const InstanceKind& own = instance_kinds()[kind];
    const auto metres = [&](int axis) { return 0.01F * static_cast<float>(size_cm[axis]); };
    return {metres(0) / own.width_m, metres(2) / own.height_m, metres(1) / own.width_m};
}

std::vector<Instance> find_instances(const Context& ctx, const std::filesystem::path& world, const Area& area,
                                     ScatterLevel level) {
    const FineGround fine(world, OpenWorld::kUsualCacheBytes + (std::size_t{8} << 20U) * ctx.threads(),
                          ctx.simd);
    const StoredFooting footing(fine);
    scatter::Paths paths(footing.settings().base.period_m());
    for (scatter::Path& path : painted_paths(world)) paths.add(std::move(path));
    const scatter::Plants plants(footing, &paths, scatter::warmth_of(stored_climate(footing)));
    const scatter::Rocks rocks(footing, &paths);
    const bool all = level == ScatterLevel::all;

    const auto sow = [&](const Area& block, std::vector<Instance>& out) {
        std::vector<scatter::Plant> grown;
        std::vector<scatter::Rock> lying;
        scatter::for_chunks(footing, block, [&](const Chunk& chunk, double shift_m) {
            grown.clear();
            lying.clear();
            plants.on_chunk(chunk, all, grown);
            rocks.on_chunk(chunk, all ? 0.5F : 1, lying);
            if (grown.empty() && lying.empty()) return;
            const Seat seat(fine.world(), chunk);
            const auto seated = [&](Point3 place) {
                return Point3{place.x + shift_m - area.west_m, place.y - area.north_m,
                              seat.height_m(place.flat())};
            };
            const auto wanted = [&](Point3 place) { return block.holds({place.x + shift_m, place.y}); };
            for (const scatter::Plant& plant : grown) {
                const Point3 foot_m = seated(plant.foot_m);
                if (!wanted(plant.foot_m) || foot_m.z <= footing.settings().sea_level_m) continue;
                out.push_back(packed(foot_m, {plant.width_m, plant.width_m, plant.height_m}, plant.yaw,
                                     plant.variation, static_cast<int>(plant.kind)));
            }
            for (const scatter::Rock& rock : lying) {
                if (!wanted(rock.centre_m)) continue;
                Point3 foot_m = seated(rock.centre_m);
                foot_m.z += rock.rise_m - rock.size_m[2] / 2;
                Instance& instance = out.emplace_back(packed(foot_m, rock.size_m, rock.yaw, rock.variation,
                                                             kPlantKinds + static_cast<int>(rock.kind)));
                for (const int axis : {0, 1})
                    instance.lean[axis] =
                        static_cast<std::int8_t>(std::lround(rock.up[axis] * Instance::kLeanSteps));
            }
        });
    };

    std::vector<Area> blocks;
    const auto first = [](double at_m) { return static_cast<int>(at_m / kBlockM); };
    for (int y = first(area.north_m); y <= first(area.south_m); ++y) {
        for (int x = first(area.west_m); x <= first(area.east_m); ++x) {
            blocks.push_back(
                {std::max(1.0 * x * kBlockM, area.west_m), std::max(1.0 * y * kBlockM, area.north_m),
                 std::min((x + 1.0) * kBlockM, area.east_m), std::min((y + 1.0) * kBlockM, area.south_m)});
        }
    }
    std::vector<Instance> instances;
    const std::size_t batch = std::size_t{16} * ctx.threads();
    for (std::size_t done = 0; done < blocks.size(); done += batch) {
        ctx.progress(0);  // A chance to cancel. The bar belongs to the ground, which comes next.
        std::vector<std::vector<Instance>> found(std::min(batch, blocks.size() - done));
        parallel_for(ctx, static_cast<int>(found.size()), [&](int i) { sow(blocks[done + i], found[i]); });
        for (const auto& part : found) instances.insert(instances.end(), part.begin(), part.end());
    }
    return instances;
}

std::string describe_instances(std::span<const Instance> instances, std::string_view steps,
                               ExportResult& result) {
    if (instances.empty()) return {};
    std::string page = fmt::format(
        "\n## Rocks and plants\n\n{}\n\nMake each model about this size, standing on its origin.\n\n"
        "| Kind | Instances | Width | Height |\n|---|---|---|---|\n",
        steps);
    Json& figures = result.figures.set("scatter", Json::object());
    const std::vector<std::size_t> counts = counts_of(instances);
    for (std::size_t number = 0; number < counts.size(); ++number) {
        if (counts[number] == 0) continue;
        const InstanceKind& kind = instance_kinds()[number];
        figures.set(kind.name, counts[number]);
        page += fmt::format("| `{}` | {} | {} m | {} m |\n", kind.name, counts[number], kind.width_m,
                            kind.height_m);
    }
    return page;
}

void write_instance_list(const std::filesystem::path& path, std::span<const Instance> instances) {
    OutputFile file(path);
    file.write(instances.data(), instances.size_bytes());
    file.close();
}

Json instance_list_json(std::span<const Instance> instances) {
    const auto rounded = [](float value) { return std::round(100.0 * value) / 100; };
    Json kinds = Json::array();
    for (const InstanceKind& kind : instance_kinds()) {
        kinds.items.push_back(
            Json::object({{"name", kind.name},
                          {"shape", kind.shape == InstanceKind::Shape::cone ? "cone" : "ball"},
                          {"width_m", rounded(kind.width_m)},
                          {"height_m", rounded(kind.height_m)},
                          {"stem", rounded(kind.stem)},
                          {"colour", Json::array({kind.colour.r, kind.colour.g, kind.colour.b})},
                          {"seen_m", kind.seen_m}}));
    }
    return Json::object({{"file", kInstanceFile}, {"count", instances.size()}, {"kinds", kinds}});
}

void write_instance_glb(const std::filesystem::path& path, std::span<const Instance> instances) {
    const auto append = [](std::vector<float>& to, const auto& values) {
        to.insert(to.end(), values.begin(), values.end());
    };
    GlbFile file(path, "Scatter", {});
    for (std::size_t number = 0; number < instance_kinds().size(); ++number) {
        MeshCopies copies;
        for (const Instance& instance : instances) {
            if (instance.kind != number) continue;
            append(copies.places, std::array{instance.foot_m[0], instance.foot_m[2], instance.foot_m[1]});
            append(copies.turns, instance.rotation());
            append(copies.scales, instance.scale());
            copies.variations.push_back(static_cast<float>(instance.variation) / 256);
        }
        const InstanceKind& kind = instance_kinds()[number];
        if (!copies.places.empty())
            file.add_copies(std::string(kind.name), PackedMesh::of(stand_in(kind)), kind.colour, copies);
    }
    if (file.bytes() > kLargestGlbBytes) {
        throw InputError(
            fmt::format("{} rocks and plants are too many for a .glb, which holds 4 GiB at most. Export a "
                        "smaller --window, or give --scatter trees.",
                        instances.size()));
    }
    file.finish();
}

void write_instance_csv(const Context& ctx, const std::filesystem::path& path, const Georeference& place,
                        std::span<const Instance> instances) {
    constexpr int kRows = 1 << 14;
    OutputFile file(path);
    const std::string_view head = "X,Y,Z,kind,length_m,breadth_m,height_m,bearing_deg,variation\n";
    file.write(head.data(), head.size());
    while (!instances.empty()) {
        const auto rows = static_cast<int>(std::min<std::size_t>(instances.size(), std::size_t{64} * kRows));
        std::vector<std::string> parts(band_count(rows, kRows));
        const auto print = [&](int first, int end) {
            for (const Instance& each : instances.subspan(first, end - first)) {
                fmt::format_to(
                    std::back_inserter(parts[first / kRows]), "{:.2f},{:.2f},{:.2f},{},{},{},{},{},{}\n",
                    place.easting_m + each.foot_m[0], place.northing_m - each.foot_m[1], each.foot_m[2],
                    instance_kinds()[each.kind].name, each.size_cm[0] / 100.0, each.size_cm[1] / 100.0,
                    each.size_cm[2] / 100.0, (each.yaw * 360 / 65536 + 90) % 360, each.variation);
            }
        };
        parallel_bands(ctx, rows, print, kRows);
        for (const std::string& part : parts) file.write(part.data(), part.size());
        instances = instances.subspan(rows);
    }
    file.close();
}

}  // namespace thalweg
