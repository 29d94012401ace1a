#include "runtime/packing.hpp"

#include <algorithm>
#include <array>
#include <cstring>

#include "detail/stored_limits.hpp"

namespace thalweg {
namespace {

using Lengths = std::array<std::uint32_t, 3>;
static_assert(sizeof(WaterPiece) == 56 && sizeof(WaterPatch::LakeRun) == 16 && sizeof(WaterPatch::Bed) == 12,
              "These are stored as they are: a change needs a new kRuntimeFormat.");

bool is_sound(const WaterPiece& piece) {
    constexpr double kMostCells = 1 << 26;
    const auto cells = [](double count) { return std::abs(count) <= kMostCells; };
    return cells(piece.x) && cells(piece.y) && cells(piece.start_x) && cells(piece.start_y) &&
           cells(piece.step_x) && cells(piece.step_y) && cells(piece.half_width) && cells(piece.reach) &&
           piece.channel >= 0 && piece.channel < piece.reach && is_height(piece.height_m) &&
           is_height(piece.fall_m) && is_height(piece.lowest_m) && is_height(piece.highest_m) &&
           is_height(piece.depth_m);
}

bool is_sound(const WaterPatch& patch) {
    const auto all = [](const auto& list, const auto& holds) {
        return std::all_of(list.begin(), list.end(), holds);
    };
    return all(patch.pieces, [](const WaterPiece& piece) { return is_sound(piece); }) &&
           all(patch.lakes, [](const WaterPatch::LakeRun& run) { return is_height(run.level_m); }) &&
           all(patch.beds, [](const WaterPatch::Bed& bed) { return is_height(bed.height_m); });
}

}  // namespace

Bytes pack_heights(const std::uint16_t* samples, std::size_t stride, int width, int height) {
    const std::size_t count = static_cast<std::size_t>(width) * height;
    Bytes packed(2 * count);
    // From the row above, after a 0 for the column before the first.
    std::vector<std::uint16_t> rises(width + 1);
    std::uint16_t* rise = rises.data();
    for (int y = 0; y < height; ++y) {
        const std::uint16_t* row = samples + y * stride;
        if (y == 0) {
            std::copy_n(row, width, rise + 1);
        } else {
            const std::uint16_t* above = row - stride;
            for (int x = 0; x < width; ++x) rise[x + 1] = static_cast<std::uint16_t>(row[x] - above[x]);
        }
        std::uint8_t* low = &packed[static_cast<std::size_t>(y) * width];
        std::uint8_t* high = low + count;
        for (int x = 0; x < width; ++x) {
            // With 128 added, small departures of either sign leave the high byte 0.
            const auto departure = static_cast<std::uint16_t>(rise[x + 1] - rise[x] + 128);
            low[x] = static_cast<std::uint8_t>(departure);
            high[x] = static_cast<std::uint8_t>(departure >> 8U);
        }
    }
    return packed;
}

bool unpack_heights(const Bytes& packed, std::uint16_t* samples, std::size_t stride, int width, int height) {
    const std::size_t count = static_cast<std::size_t>(width) * height;
    if (packed.size() != 2 * count) return false;
    std::vector<std::uint16_t> row(width);
    for (int y = 0; y < height; ++y) {
        const std::uint8_t* low = &packed[static_cast<std::size_t>(y) * width];
        std::uint16_t rise = 0;
        for (int x = 0; x < width; ++x) {
            rise = static_cast<std::uint16_t>(rise + low[x] + 256 * low[count + x] - 128);
            row[x] = static_cast<std::uint16_t>(row[x] + rise);
        }
        std::copy_n(row.data(), width, samples + y * stride);
    }
    return true;
}

void detail::pack_planes(const void* items, std::size_t count, std::size_t item_bytes, std::uint8_t* out) {
    const auto* bytes = static_cast<const std::uint8_t*>(items);
    for (std::size_t plane = 0; plane < item_bytes; ++plane) {
        std::uint8_t before = 0;
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint8_t own = bytes[i * item_bytes + plane];
            *out++ = static_cast<std::uint8_t>(own - before);
            before = own;
        }
    }
}

void detail::unpack_planes(const std::uint8_t* packed, std::size_t count, std::size_t item_bytes,
                           void* items) {
    auto* bytes = static_cast<std::uint8_t*>(items);
    for (std::size_t plane = 0; plane < item_bytes; ++plane) {
        std::uint8_t own = 0;
        for (std::size_t i = 0; i < count; ++i) {
            own += *packed++;
            bytes[i * item_bytes + plane] = own;
        }
    }
}

Bytes pack_waters(const WaterPatch& patch) {
    if (patch.pieces.empty() && patch.lakes.empty() && patch.beds.empty()) return {};
    const std::array lists{pack_list(std::span(patch.pieces)), pack_list(std::span(patch.lakes)),
                           pack_list(std::span(patch.beds))};
    Lengths lengths{};
    Bytes packed(sizeof(lengths));
    for (std::size_t i = 0; i < lists.size(); ++i) {
        lengths[i] = static_cast<std::uint32_t>(lists[i].size());
        packed.insert(packed.end(), lists[i].begin(), lists[i].end());
    }
    std::memcpy(packed.data(), lengths.data(), sizeof(lengths));
    return packed;
}

bool unpack_waters(const Bytes& packed, WaterPatch& patch) {
    patch = {};
    Lengths lengths{};
    if (packed.size() < sizeof(lengths)) return packed.empty();
    std::memcpy(lengths.data(), packed.data(), sizeof(lengths));
    const auto lists = std::span(packed).subspan(sizeof(lengths));
    return std::uint64_t{lengths[0]} + lengths[1] + lengths[2] == lists.size() &&
           unpack_list(lists.first(lengths[0]), patch.pieces) &&
           unpack_list(lists.subspan(lengths[0], lengths[1]), patch.lakes) &&
           unpack_list(lists.last(lengths[2]), patch.beds) && is_sound(patch);
}

}  // namespace thalweg
