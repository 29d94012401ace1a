// How tiles lie in their records, so that deflate finds small and repeated bytes. An unpacker returns false
// for bytes of the wrong shape.
#pragma once

#include <span>

#include "runtime/input_file.hpp"
#include "water/water_patch.hpp"

namespace thalweg {

/// Each sample's departure from the plane through its neighbours to the west and north: all the low bytes,
/// and then all the high ones.
Bytes pack_heights(const std::uint16_t* samples, std::size_t stride, int width, int height);
bool unpack_heights(const Bytes& packed, std::uint16_t* samples, std::size_t stride, int width, int height);

namespace detail {
void pack_planes(const void* items, std::size_t count, std::size_t item_bytes, std::uint8_t* out);
void unpack_planes(const std::uint8_t* packed, std::size_t count, std::size_t item_bytes, void* items);
}  // namespace detail

/// The first byte of every item, then the second, and so on, each less that of the item before.
template <class Plain>
Bytes pack_list(std::span<const Plain> items) {
    Bytes packed(items.size_bytes());
    detail::pack_planes(items.data(), items.size(), sizeof(Plain), packed.data());
    return packed;
}
template <class Plain>
bool unpack_list(std::span<const std::uint8_t> packed, std::vector<Plain>& items) {
    items.resize(packed.size() / sizeof(Plain));
    detail::unpack_planes(packed.data(), items.size(), sizeof(Plain), items.data());
    return packed.size() % sizeof(Plain) == 0;
}

/// The lengths in bytes of its three lists, and then the lists. An empty patch is no bytes.
Bytes pack_waters(const WaterPatch& patch);
bool unpack_waters(const Bytes& packed, WaterPatch& patch);

}  // namespace thalweg
