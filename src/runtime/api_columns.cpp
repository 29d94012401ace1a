#include "runtime/api_columns.hpp"

#include "chunk/planes.hpp"

namespace thalweg {

void copy_chunk(Simd simd, const Chunk& chunk, const thalweg_chunk_buffers& out) {
    const auto copy = [](const auto& from, void* to) {
        if (to != nullptr) std::memcpy(to, from.data(), sizeof(from));
    };
    copy(chunk.water_m, out.water_m);
    copy(chunk.family, out.family);
    copy(chunk.cover, out.material);
    copy(chunk.skirted_m, out.skirted_m);
    for (int j = 0; j < kChunkSide && out.height_m != nullptr; ++j) {
        std::copy_n(&chunk.skirted_m[(j + 1) * Chunk::kSkirtedSide + 1], kChunkSide,
                    out.height_m + j * kChunkSide);
    }
    if (out.columns != nullptr) copy_columns(simd, chunk, out.columns);
}

void copy_columns(Simd simd, const Chunk& chunk, thalweg_column* out) {
    static_assert(offsetof(thalweg_column, family) == 4 * sizeof(float) &&
                  std::endian::native == std::endian::little);
    wide_for(simd, 0, kChunkSide, [&chunk, out](Index j) {
        const Index first = j * kChunkSide;
        std::array<float, kChunkSide> soil_m, lift_m;  // NOLINT(*-member-init,*-isolate-declaration)
        std::array<std::uint32_t, kChunkSide> kinds;   // NOLINT(*-member-init)
        loops::exactly<kChunkSide>(0, [&](Index i) {
            const VoxelColumn column = chunk.column(static_cast<int>(i), static_cast<int>(j));
            soil_m[i] = column.soil_m;
            lift_m[i] = column.bed_lift_m;
            kinds[i] = static_cast<std::uint32_t>(column.family) |
                       static_cast<std::uint32_t>(column.cover) << 8U |
                       static_cast<std::uint32_t>(column.soil) << 16U;
        });
        const float* height_m = &chunk.skirted_m[(j + 1) * Chunk::kSkirtedSide + 1];
        for (Index i = 0; i < kChunkSide; i += 4) {
            thalweg_column* four = out + first + i;
            turn_square({height_m + i, &chunk.water_m[first + i], &soil_m[i], &lift_m[i]}, four,
                        sizeof(*four));
            for (Index k = 0; k < 4; ++k)
                std::memcpy(reinterpret_cast<char*>(four + k) + 4 * sizeof(float), &kinds[i + k],
                            sizeof(kinds[0]));
        }
    });
}

}  // namespace thalweg
