// The live ground for C++17: ownership and defaults over live.h, which documents each call. Nothing throws.
#pragma once

#include <thalweg/live.h>

#include <thalweg/thalweg.hpp>

namespace thalweg::runtime {

#define THALWEG_INITIALISED(Name, base, init) \
    struct Name : base {                      \
        Name() : base init {}                 \
    }
THALWEG_INITIALISED(LiveDesc, thalweg_live_desc, THALWEG_LIVE_DESC_INIT);
THALWEG_INITIALISED(Ledger, thalweg_ledger, THALWEG_LEDGER_INIT);
THALWEG_INITIALISED(Edit, thalweg_edit, THALWEG_EDIT_INIT);
THALWEG_INITIALISED(VoxelsDesc, thalweg_voxels_desc, THALWEG_VOXELS_DESC_INIT);
#undef THALWEG_INITIALISED

/// A range of the meshes that changed.
struct VoxelFrame : thalweg_frame {
    VoxelFrame() : thalweg_frame THALWEG_FRAME_INIT {}
    const thalweg_mesh* begin() const { return meshes; }
    const thalweg_mesh* end() const { return meshes + mesh_count; }
};

/// Until it is opened, every call returns THALWEG_BAD_ARGUMENT. Its world must outlast it.
class Live {
public:
    /// On failure it keeps what it had.
    Status open(const World& world, const thalweg_live_desc& desc = LiveDesc()) {
        thalweg_live* opened = nullptr;
        const Status status(thalweg_live_open, world.get(), &desc, &opened);
        if (status) live_.reset(opened);
        return status;
    }
    void close() { live_.reset(); }
    thalweg_live* get() const { return live_.get(); }

    Status cover(double x_m, double y_m, std::int32_t* found = nullptr) {
        return Status(thalweg_live_cover, get(), x_m, y_m, found);
    }
    Status set_strength(double strength) { return Status(thalweg_live_set_strength, get(), strength); }
    Status beat(double rain_mm_h, double waves_m = 0) {
        const thalweg_beat forces{sizeof(thalweg_beat), 0, rain_mm_h, waves_m};
        return Status(thalweg_live_beat, get(), &forces);
    }
    Status edit(const thalweg_edit& made) { return Status(thalweg_live_edit, get(), &made); }
    Status ledger(thalweg_ledger& out) const { return Status(thalweg_live_ledger, get(), &out); }
    Status hash(std::uint64_t& out) const { return Status(thalweg_live_hash, get(), &out); }

    Status read_change(const thalweg_window& window, float* change_m, std::size_t count) const {
        return Status(thalweg_live_read_change, get(), &window, change_m, count);
    }
    Status height(double x_m, double y_m, float& height_m) const {
        return Status(thalweg_live_height, get(), x_m, y_m, &height_m);
    }
    Status sample(double x_m, double y_m, double z_m, float* distance_m, thalweg_material* material) const {
        return Status(thalweg_live_sample, get(), x_m, y_m, z_m, distance_m, material);
    }
    Status cast_ray(const thalweg_ray& ray, thalweg_hit& hit) const {
        return Status(thalweg_live_cast_ray, get(), &ray, &hit);
    }

    Status save(const char* file) const { return Status(thalweg_live_save, get(), file); }
    Status load(const char* file) { return Status(thalweg_live_load, get(), file); }
    Status save_bytes(void* bytes, std::size_t room, std::size_t& size) const {
        return Status(thalweg_live_save_bytes, get(), bytes, room, &size);
    }
    Status load_bytes(const void* bytes, std::size_t size) {
        return Status(thalweg_live_load_bytes, get(), bytes, size);
    }

private:
    struct Close {
        void operator()(thalweg_live* live) const { thalweg_live_close(live); }
    };
    std::unique_ptr<thalweg_live, Close> live_;
};

/// Likewise. Its live ground must outlast it.
class Voxels {
public:
    Status open(const Live& live, const thalweg_voxels_desc& desc = VoxelsDesc()) {
        thalweg_voxels* opened = nullptr;
        const Status status(thalweg_voxels_open, live.get(), &desc, &opened);
        if (status) voxels_.reset(opened);
        return status;
    }
    void close() { voxels_.reset(); }
    thalweg_voxels* get() const { return voxels_.get(); }

    Status set_focus(double x_m, double y_m) { return Status(thalweg_voxels_set_focus, get(), x_m, y_m); }
    Status frame(double budget_ms, thalweg_frame& out) {
        return Status(thalweg_voxels_frame, get(), budget_ms, &out);
    }
    Status work(std::int32_t* worked = nullptr) { return Status(thalweg_voxels_work, get(), worked); }
    Status flush(thalweg_frame& out) { return Status(thalweg_voxels_flush, get(), &out); }
    Status read_block(const thalweg_block& block, float* distances_m, thalweg_material* materials,
                      std::size_t count, std::int32_t* contents = nullptr) const {
        return Status(thalweg_voxels_read_block, get(), &block, distances_m, materials, count, contents);
    }

private:
    struct Close {
        void operator()(thalweg_voxels* voxels) const { thalweg_voxels_close(voxels); }
    };
    std::unique_ptr<thalweg_voxels, Close> voxels_;
};

}  // namespace thalweg::runtime
