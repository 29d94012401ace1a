#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace thalweg {

/// Appends `bytes` to `out` as DEFLATE blocks (RFC 1951) that are not final and end on a byte boundary, so
/// that bands coded apart join into one stream. libdeflate cannot leave a stream open, and zlib is too slow.
/// It looks only for runs, which is all that a filtered picture of terrain offers. For up to 2 GB.
void deflate_band(std::span<const std::uint8_t> bytes, std::string& out);

/// An empty final block, which ends such a stream.
constexpr std::string_view kLastDeflateBlock("\3\0", 2);

}  // namespace thalweg
