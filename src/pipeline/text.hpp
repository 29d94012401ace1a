#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace thalweg {

/// A text file's bytes as UTF-8 with "\n" line ends and no BOM. It takes UTF-8, UTF-16 in either byte order
/// with or without a BOM, and Windows' Western code page.
std::string decode_text(std::string_view bytes);

/// Reads each byte that is no part of valid UTF-8 as Windows-1252.
std::string repair_utf8(std::string_view bytes);

/// Of `repair_utf8(bytes)`.
std::u32string code_points(std::string_view bytes);
std::string to_utf8(std::u32string_view codes);

/// At most about 60 bytes of a user's text, to quote in a message.
std::string abridge(std::string_view text);

/// The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b);

/// Of A to Z alone.
std::string lower_case(std::string text);

/// "310 MB", "2.4 GB".
std::string bytes_text(double bytes);

}  // namespace thalweg
