// libthalweg for C++17: ownership and defaults over thalweg.h, which documents each call. Nothing throws.
#pragma once

#include <thalweg/thalweg.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

namespace thalweg::runtime {

/// True on success.
class [[nodiscard]] Status {
public:
    /// Of `function(arguments..., error)`.
    template <class Function, class... Arguments>
    explicit Status(Function* function, Arguments... arguments) : code_(function(arguments..., &error_)) {}

    explicit operator bool() const { return code_ == THALWEG_OK; }
    thalweg_status code() const { return code_; }
    const char* message() const { return error_.message; }

private:
    thalweg_error error_;
    thalweg_status code_;
};

/// A struct of the C API that starts from its _INIT.
#define THALWEG_INITIALISED(Name, base, init) \
    struct Name : base {                      \
        Name() : base init {}                 \
    }
THALWEG_INITIALISED(WorldDesc, thalweg_world_desc, THALWEG_WORLD_DESC_INIT);
THALWEG_INITIALISED(Facts, thalweg_facts, THALWEG_FACTS_INIT);
THALWEG_INITIALISED(ChunkBuffers, thalweg_chunk_buffers, THALWEG_CHUNK_BUFFERS_INIT);
THALWEG_INITIALISED(Window, thalweg_window, THALWEG_WINDOW_INIT);
THALWEG_INITIALISED(Ray, thalweg_ray, THALWEG_RAY_INIT);
THALWEG_INITIALISED(Hit, thalweg_hit, THALWEG_HIT_INIT);
THALWEG_INITIALISED(Region, thalweg_region, THALWEG_REGION_INIT);
THALWEG_INITIALISED(CacheUse, thalweg_cache_use, THALWEG_CACHE_USE_INIT);
#undef THALWEG_INITIALISED

using Column = thalweg_column;

/// Room for a whole chunk: 100 kB.
struct Chunk {
    std::array<Column, THALWEG_CHUNK_COLUMNS> columns;
    std::array<float, THALWEG_SKIRTED_COLUMNS> skirted_m;

    /// For `i` and `j` from 0 to 63.
    const Column& column(int i, int j) const { return columns[j * THALWEG_CHUNK_SIDE + i]; }
    /// For `i` and `j` from -1 to 65.
    float height_m(int i, int j) const { return skirted_m[(j + 1) * THALWEG_SKIRTED_SIDE + i + 1]; }
};

/// Until it is opened, every call returns THALWEG_BAD_ARGUMENT.
class World {
public:
    /// On failure it keeps the world that it had.
    Status open(const char* folder, const thalweg_world_desc& desc = WorldDesc()) {
        thalweg_world* opened = nullptr;
        const Status status(thalweg_world_open, folder, &desc, &opened);
        if (status) world_.reset(opened);
        return status;
    }
    void close() { world_.reset(); }
    thalweg_world* get() const { return world_.get(); }

    /// All 0 until it is opened.
    Facts facts() const {
        Facts facts;
        thalweg_world_facts(get(), &facts, nullptr);
        return facts;
    }

    Status read_chunk(int x, int y, const thalweg_chunk_buffers& buffers) const {
        return Status(thalweg_world_read_chunk, get(), x, y, &buffers);
    }
    Status read_chunk(int x, int y, Chunk& chunk) const {
        ChunkBuffers buffers;
        buffers.columns = chunk.columns.data();
        buffers.count = THALWEG_CHUNK_COLUMNS;
        buffers.skirted_m = chunk.skirted_m.data();
        buffers.skirted_count = THALWEG_SKIRTED_COLUMNS;
        return read_chunk(x, y, buffers);
    }
    Status column_materials(const Column& column, double bottom_m, double step_m, thalweg_material* materials,
                            std::size_t count) const {
        return Status(thalweg_world_column_materials, get(), &column, bottom_m, step_m, materials, count);
    }
    Status read_heights(const thalweg_window& window, float* heights_m, std::size_t count) const {
        return Status(thalweg_world_read_heights, get(), &window, heights_m, count);
    }

    Status height(double x_m, double y_m, float& height_m) const {
        return Status(thalweg_world_height, get(), x_m, y_m, &height_m);
    }
    Status normal(double x_m, double y_m, std::array<float, 3>& normal) const {
        return Status(thalweg_world_normal, get(), x_m, y_m, normal.data());
    }
    Status column(double x_m, double y_m, Column& column) const {
        return Status(thalweg_world_column, get(), x_m, y_m, &column);
    }
    Status water(double x_m, double y_m, float& water_m) const {
        return Status(thalweg_world_water, get(), x_m, y_m, &water_m);
    }
    Status material(double x_m, double y_m, double z_m, thalweg_material& material) const {
        return Status(thalweg_world_material, get(), x_m, y_m, z_m, &material);
    }
    Status cast_ray(const thalweg_ray& ray, thalweg_hit& hit) const {
        return Status(thalweg_world_cast_ray, get(), &ray, &hit);
    }
    Status region(double x_m, double y_m, thalweg_region& region) const {
        return Status(thalweg_world_region, get(), x_m, y_m, &region);
    }

    Status coarse_height(double x_m, double y_m, float& height_m) const {
        return Status(thalweg_world_coarse_height, get(), x_m, y_m, &height_m);
    }
    Status prefetch(double x_m, double y_m, double radius_m, std::int32_t* whole = nullptr) const {
        return Status(thalweg_world_prefetch, get(), x_m, y_m, radius_m, whole);
    }
    /// False too for a chunk outside the world.
    bool chunk_ready(int x, int y) const {
        std::int32_t ready = 0;
        return thalweg_world_chunk_ready(get(), x, y, &ready, nullptr) == THALWEG_OK && ready != 0;
    }
    CacheUse cache_use() const {
        CacheUse use;
        thalweg_world_cache_use(get(), &use, nullptr);
        return use;
    }
    Status set_cache(std::uint64_t cache_bytes) {
        return Status(thalweg_world_set_cache, get(), cache_bytes);
    }

private:
    struct Close {
        void operator()(thalweg_world* world) const { thalweg_world_close(world); }
    };
    std::unique_ptr<thalweg_world, Close> world_;
};

}  // namespace thalweg::runtime
