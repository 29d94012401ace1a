// The format is that of MagicaVoxel-file-format-vox.txt and its extension: tagged parts, little-endian, Z up.
#include "export/vox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/parallel.hpp"
#include "export/names.hpp"
#include "export/runtime_client.hpp"
#include "store/output_file.hpp"

namespace thalweg {
namespace {

constexpr const char* kVoxFile = "world.vox";
constexpr int kModelSide = 256;
/// The editor's world reaches 1000 voxels each way from its origin.
constexpr int kMostSide = 2000;
constexpr int kMostHeight = 1000;
/// Under the lowest ground, or in a hollow export under each column's neighbours.
constexpr int kDepth = 8;
constexpr int kCrustDepth = 3;
constexpr std::int64_t kMostSolidVoxels = 32'000'000;

/// Voxel k lies from k to k + 1 m, and is filled if its middle is.
int top_voxel(float height_m) {
    return static_cast<int>(std::floor(height_m - 0.5F));
}

int ground_top(const runtime::Column& column) {
    return top_voxel(column.height_m);
}

int filled_top(const runtime::Column& column) {
    return top_voxel(std::max(column.height_m, column.water_m));
}

struct Scene {
    /// In world metres.
    SampleWindow place;
    std::vector<runtime::Column> columns;
    /// The lowest voxel, and how many there are from it to the highest.
    int floor = 0;
    int levels = 0;
    bool hollow = false;

    const runtime::Column& at(int x, int y) const {
        return columns[static_cast<std::size_t>(y) * place.width + x];
    }

    /// The lowest voxel of a column's ground or water that can be seen, with a crust below it.
    int bottom(int x, int y, int (*top)(const runtime::Column&)) const {
        if (!hollow || x == 0 || y == 0 || x == place.width - 1 || y == place.height - 1) return floor;
        const int seen = std::min(
            {top(at(x, y)), top(at(x - 1, y)), top(at(x + 1, y)), top(at(x, y - 1)), top(at(x, y + 1))});
        return seen + 1 - kCrustDepth;
    }
};

SampleWindow metres_of(const SampleWindow& window, const runtime::Facts& world) {
    const auto first = [&](int sample) { return static_cast<int>(std::ceil(sample * world.cell_m - 1e-6)); };
    const auto end = [&](int sample, int chunks, bool wraps) {
        const int past = static_cast<int>((sample - 1) * world.cell_m + 1e-6) + 1;
        return wraps ? past : std::min(past, chunks * THALWEG_CHUNK_SIDE);
    };
    const SampleWindow place{first(window.x), first(window.y),
                             end(window.end_x(), world.chunks_across, world.wraps != 0) - first(window.x),
                             end(window.end_y(), world.chunks_down, false) - first(window.y)};
    if (std::max(place.width, place.height) > kMostSide) {
        throw InputError(fmt::format(
            "--window: that is {} x {} voxels of 1 m, and MagicaVoxel holds {} a side. Keep W and H at most "
            "{}.",
            place.width, place.height, kMostSide, static_cast<int>((kMostSide - 1) / world.cell_m) + 1));
    }
    if (std::min(place.width, place.height) < 1)
        throw InputError("--window: that is less than one voxel of 1 m across. Make W and H larger.");
    return place;
}

Scene read_scene(const Context& ctx, const runtime::World& world, const SampleWindow& place) {
    constexpr int kSide = THALWEG_CHUNK_SIDE;
    Scene scene{place, std::vector<runtime::Column>(place.size())};
    const int west = place.x / kSide;
    for (int y = place.y / kSide; y * kSide < place.end_y(); ++y) {
        parallel_for(ctx, (place.end_x() - 1) / kSide - west + 1, [&](int k) {
            const auto chunk = std::make_unique<runtime::Chunk>();
            require(world.read_chunk(west + k, y, *chunk));
            const int first = std::max(place.x, (west + k) * kSide);
            const int count = std::min(place.end_x(), (west + k + 1) * kSide) - first;
            const SampleWindow rows = place.rows(y * kSide, (y + 1) * kSide);
            for (int row = rows.y; row < rows.end_y(); ++row) {
                std::copy_n(&chunk->column(first % kSide, row % kSide), count,
                            &scene.columns[(row - place.y) * place.width + first - place.x]);
            }
        });
        ctx.progress(0.5 * std::max(0, y * kSide - place.y) / place.height);
    }

    int lowest = ground_top(scene.columns[0]);
    int highest = lowest;
    std::int64_t sum = 0;
    for (const runtime::Column& column : scene.columns) {
        lowest = std::min(lowest, ground_top(column));
        highest = std::max(highest, filled_top(column));
        sum += filled_top(column);
    }
    scene.floor = lowest + 1 - kDepth;
    scene.levels = highest + 1 - scene.floor;
    scene.hollow = sum + std::ssize(scene.columns) * (1 - scene.floor) > kMostSolidVoxels;
    if (scene.levels > kMostHeight) {
        throw InputError(
            fmt::format("--window: its ground needs {} voxels of height, and MagicaVoxel holds {}. Choose a "
                        "smaller window.",
                        scene.levels, kMostHeight));
    }
    return scene;
}

struct Model {
    /// In voxels east, north and up from the scene's lowest south-west corner.
    std::array<int, 3> corner;
    std::array<int, 3> size;
    /// Four bytes each: x, y, z and the material, which is its colour's number.
    std::string voxels;
};

/// The models that stand one above another on a square of ground.
std::vector<Model> make_stack(const runtime::World& world, const Scene& scene, int east, int north) {
    const int width = std::min(kModelSide, scene.place.width - east);
    const int depth = std::min(kModelSide, scene.place.height - north);
    std::vector<Model> stack;
    for (int up = 0; up < scene.levels; up += kModelSide)
        stack.push_back({{east, north, up}, {width, depth, std::min(kModelSide, scene.levels - up)}});

    std::vector<thalweg_material> materials(scene.levels);
    for (int j = 0; j < depth; ++j) {
        for (int i = 0; i < width; ++i) {
            const auto put = [&](int voxel, thalweg_material material) {
                const int level = voxel - scene.floor;
                const std::array bytes{static_cast<char>(i), static_cast<char>(j),
                                       static_cast<char>(level % kModelSide), static_cast<char>(material)};
                stack[level / kModelSide].voxels.append(bytes.data(), bytes.size());
            };
            const int x = east + i;
            const int y = scene.place.height - 1 - north - j;
            const runtime::Column& column = scene.at(x, y);
            const int bottom = scene.bottom(x, y, ground_top);
            const int top = ground_top(column);
            require(world.column_materials(column, bottom + 0.5, 1, materials.data(), top - bottom));
            for (int voxel = bottom; voxel < top; ++voxel) put(voxel, materials[voxel - bottom]);
            // The cover is thinner than a voxel, and so is a brook. Either would come and go.
            const bool is_brook = column.water_m != THALWEG_NO_WATER && filled_top(column) == top;
            put(top, is_brook ? thalweg_material{THALWEG_MATERIAL_WATER} : column.cover);
            if (filled_top(column) == top) continue;
            for (int voxel = std::max(top + 1, scene.bottom(x, y, filled_top)); voxel <= filled_top(column);
                 ++voxel)
                put(voxel, THALWEG_MATERIAL_WATER);
        }
    }
    std::erase_if(stack, [](const Model& model) { return model.voxels.empty(); });
    return stack;
}

std::string numbers(std::initializer_list<std::int64_t> values) {
    std::string bytes;
    for (const std::int64_t value : values) {
        for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(value >> shift);
    }
    return bytes;
}

/// From keys and values in turn.
std::string dictionary(std::initializer_list<std::string> words) {
    std::string bytes = numbers({std::ssize(words) / 2});
    for (const std::string& word : words) bytes += numbers({std::ssize(word)}) + word;
    return bytes;
}

std::string part(const char* tag, const std::string& content) {
    return tag + numbers({std::ssize(content), 0}) + content;
}

std::string transform_node(int id, int child, int layer, const std::string& frame) {
    return part("nTRN", numbers({id}) + dictionary({}) + numbers({child, -1, layer, 1}) + frame);
}

/// The scene stands on the editor's floor, centred on its origin. A model is placed by its own middle.
std::string scene_graph(const Scene& scene, const std::vector<Model>& models) {
    std::string group = numbers({1}) + dictionary({}) + numbers({std::ssize(models)});
    std::string nodes;
    for (int k = 0; k < std::ssize(models); ++k) {
        const Model& model = models[k];
        const int id = 2 + 2 * k;
        const std::string middle =
            fmt::format("{} {} {}", model.corner[0] + model.size[0] / 2 - scene.place.width / 2,
                        model.corner[1] + model.size[1] / 2 - scene.place.height / 2,
                        model.corner[2] + model.size[2] / 2);
        group += numbers({id});
        nodes += transform_node(id, id + 1, 0, dictionary({"_t", middle}));
        nodes += part("nSHP", numbers({id + 1}) + dictionary({}) + numbers({1, k}) + dictionary({}));
    }
    return transform_node(0, 1, -1, dictionary({})) + part("nGRP", group) + nodes +
           part("LAYR", numbers({0}) + dictionary({"_name", "ground"}) + numbers({-1}));
}

std::string palette() {
    std::string colours;
    // The first entry is colour 1.
    for (int i = 1; i <= 256; ++i) {
        const std::uint32_t colour = thalweg_material_colour(static_cast<thalweg_material>(i));
        for (const int shift : {16, 8, 0}) colours += static_cast<char>(colour >> shift);
        colours += '\xff';
    }
    return part("RGBA", colours) + part("MATL", numbers({THALWEG_MATERIAL_WATER}) +
                                                    dictionary({"_type", "_glass", "_alpha", "0.5", "_trans",
                                                                "0.5", "_rough", "0.1", "_ior", "0.33"}));
}

void write_models(const std::filesystem::path& path, const Scene& scene, const std::vector<Model>& models) {
    const auto head_of = [](const Model& model) {
        const std::int64_t bytes = std::ssize(model.voxels);
        return part("SIZE", numbers({model.size[0], model.size[1], model.size[2]})) + "XYZI" +
               numbers({4 + bytes, 0, bytes / 4});
    };
    const std::string tail = scene_graph(scene, models) + palette();
    std::int64_t size = std::ssize(tail);
    for (const Model& model : models) size += std::ssize(head_of(model)) + std::ssize(model.voxels);

    OutputFile file(path);
    const auto write = [&](const std::string& bytes) { file.write(bytes.data(), bytes.size()); };
    write("VOX " + numbers({150}) + "MAIN" + numbers({0, size}));
    for (const Model& model : models) {
        write(head_of(model));
        write(model.voxels);
    }
    write(tail);
    file.close();
}

std::string import_page(const ExportFacts& facts, const Scene& scene, std::size_t models,
                        std::size_t voxels) {
    std::string page = fmt::format(
        R"(# {} in MagicaVoxel

Open `{}`, or drop it on the editor's window. Tab shows all of its models together. There is nothing to type.

| Setting | Value |
|---|---|
| Size | {} x {} x {} voxels of 1 m. X is east, Y is north and Z is up |
| Models | {}, with {} voxels |
| Inside | {} |
| The north-west column | {} m east and {} m south of the world's corner. It is at X {}, Y {} |
| The floor, Z 0 | A height of {} m. Sea level is {} m |

Each colour is a material. Water is glass to the renderer.

| Colour | Material |
|---|---|
)",
        markdown_code(facts.level), kVoxFile, scene.place.width, scene.place.height, scene.levels, models,
        voxels, scene.hollow ? "Hollow, but for the four walls" : "Solid, with soil and strata",
        scene.place.x, scene.place.y, -(scene.place.width / 2),
        scene.place.height - 1 - scene.place.height / 2, scene.floor, facts.sea_level_m);
    for (thalweg_material i = 1; thalweg_material_name(i) != nullptr; ++i)
        page += fmt::format("| {} | {} |\n", +i, thalweg_material_name(i));
    return page;
}

}  // namespace

SampleWindow usual_vox_window(const Context& ctx, const std::filesystem::path& world, const Frame& frame) {
    const Vec2 middle_m = place_to_start(open_runtime(ctx, world));
    const int samples = std::max(2, static_cast<int>((kModelSide - 1) / frame.cell_m) + 1);
    const int width = std::min(samples, frame.width);
    const int height = std::min(samples, frame.height);
    return {first_around(middle_m.x / frame.cell_m, width, frame.width),
            first_around(middle_m.y / frame.cell_m, height, frame.height), width, height};
}

ExportResult export_vox(const Context& ctx, const std::filesystem::path& world, const SampleWindow& window,
                        const ExportFacts& facts, const StagedFolder& folder) {
    const runtime::World opened = open_runtime(ctx, world);
    const Scene scene = read_scene(ctx, opened, metres_of(window, opened.facts()));
    const int across = band_count(scene.place.width, kModelSide);
    std::vector<Model> models;
    std::size_t voxels = 0;
    for (int north = 0; north < scene.place.height; north += kModelSide) {
        std::vector<std::vector<Model>> stacks(across);
        parallel_for(ctx, across,
                     [&](int k) { stacks[k] = make_stack(opened, scene, k * kModelSide, north); });
        for (std::vector<Model>& stack : stacks) std::ranges::move(stack, std::back_inserter(models));
        ctx.progress(0.5 + 0.5 * north / scene.place.height);
    }
    for (const Model& model : models) voxels += model.voxels.size() / 4;
    write_models(folder.file(kVoxFile), scene, models);
    folder.write("IMPORT.md", import_page(facts, scene, models.size(), voxels));

    ExportResult result;
    if (scene.hollow) {
        result.notes.push_back(
            fmt::format("The ground is hollow, as it would take over {} million voxels to fill. A smaller "
                        "window is solid.",
                        kMostSolidVoxels / 1'000'000));
    }
    result.figures = Json::object({{"size", std::vector{scene.place.width, scene.place.height, scene.levels}},
                                   {"north_west_m", std::vector{scene.place.x, scene.place.y}},
                                   {"floor_m", scene.floor},
                                   {"models", models.size()},
                                   {"voxels", voxels},
                                   {"hollow", scene.hollow}});
    return result;
}

}  // namespace thalweg
