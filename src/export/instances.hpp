// Rocks and plants as lists of instances, and the files that targets keep them in. See
// docs/export-scatter.md.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "core/colour.hpp"
#include "core/context.hpp"
#include "scatter/area.hpp"

namespace thalweg {

struct ExportResult;
struct Georeference;
struct Json;

/// What `--scatter` chooses.
enum class ScatterLevel {
    none,
    /// With rocks of 1 m or more.
    trees,
    /// With shrubs too, and rocks of 0.5 m or more.
    all,
};

/// The plants, by their own numbers, and then the rocks.
struct InstanceKind {
    /// What stands in for it until the user gives a model.
    enum class Shape { cone, ball };

    std::string_view name;
    Shape shape = Shape::ball;
    /// The size that a model should have.
    float width_m = 1;
    float height_m = 1;
    /// The share of its height that is bare stem.
    float stem = 0;
    Colour colour;
    /// From how far it is worth drawing.
    int seen_m = 0;
};
std::span<const InstanceKind> instance_kinds();

/// As it lies in scatter.bin.
struct Instance {
    static constexpr double kYawSteps = 65536;
    static constexpr double kLeanSteps = 127;

    /// The middle of its underside: east and south of the window's north-west sample, and absolute height.
    std::array<float, 3> foot_m{};
    /// Length, breadth and height.
    std::array<std::uint16_t, 3> size_cm{};
    /// Of its length, clockwise from east, before it leans.
    std::uint16_t yaw = 0;
    /// The east and south parts of its own up.
    std::array<std::int8_t, 2> lean{};
    std::uint8_t variation = 0;
    std::uint8_t kind = 0;

    /// With X east, Y up and Z south: a quaternion (x, y, z, w), and the scale of a model of its kind's size.
    std::array<float, 4> rotation() const;
    std::array<float, 3> scale() const;
    bool operator==(const Instance&) const = default;
};
static_assert(sizeof(Instance) == 24);

/// What a game would find in `area` of a stored world, seated on the ground that exports have, which lacks
/// the chunks' landforms. Neighbours lie together in the list.
std::vector<Instance> find_instances(const Context& ctx, const std::filesystem::path& world,
                                     const scatter::Area& area, ScatterLevel level);

/// Adds their counts to the figures, and gives the section of IMPORT.md, of which `steps` is the target's
/// part.
std::string describe_instances(std::span<const Instance> instances, std::string_view steps,
                               ExportResult& result);

constexpr const char* kInstanceFile = "scatter.bin";
/// Writes the file that Unreal's and Unity's importers read.
void write_instance_list(const std::filesystem::path& path, std::span<const Instance> instances);
/// What their import.json says of that file.
Json instance_list_json(std::span<const Instance> instances);

void write_instance_glb(const std::filesystem::path& path, std::span<const Instance> instances);
void write_instance_csv(const Context& ctx, const std::filesystem::path& path, const Georeference& place,
                        std::span<const Instance> instances);

}  // namespace thalweg
