#include "pipeline/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <vector>

namespace thalweg {
namespace {

constexpr char32_t kReplacement = 0xfffd;

unsigned byte_at(std::string_view bytes, std::size_t i) {
    return i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U;
}

bool is_continuation(unsigned byte) {
    return (byte & 0xc0U) == 0x80;
}

void append_utf8(std::string& out, char32_t code) {
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    constexpr unsigned kLead[] = {0x00, 0xc0, 0xe0, 0xf0};
    out += static_cast<char>(kLead[more] | (code >> (6 * more)));
    for (int i = more - 1; i >= 0; --i) out += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3fU));
}

/// The length of the valid UTF-8 sequence at the start of `bytes`; 0 if there is none.
std::size_t utf8_length(std::string_view bytes) {
    const unsigned lead = byte_at(bytes, 0);
    if (lead < 0x80) return 1;
    if (lead < 0xc2 || lead > 0xf4) return 0;
    const std::size_t length = 2 + (lead >= 0xe0) + (lead >= 0xf0);
    char32_t code = lead & (0x7fU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if (!is_continuation(byte_at(bytes, i))) return 0;
        code = code << 6 | (byte_at(bytes, i) & 0x3fU);
    }
    constexpr char32_t kLeast[] = {0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= kLeast[length] && code <= 0x10ffff && !surrogate ? length : 0;
}

std::string decode_utf16(std::string_view bytes, bool big_endian) {
    const auto unit = [&](std::size_t i) -> char32_t {
        return byte_at(bytes, i + (big_endian ? 0 : 1)) << 8 | byte_at(bytes, i + (big_endian ? 1 : 0));
    };
    std::string out;
    for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
        char32_t code = unit(i);
        if ((code & 0xfc00U) == 0xd800 && (unit(i + 2) & 0xfc00U) == 0xdc00) {
            i += 2;
            code = 0x10000 + ((code & 0x3ffU) << 10 | (unit(i) & 0x3ffU));
        } else if ((code & 0xf800U) == 0xd800) {
            code = kReplacement;
        }
        append_utf8(out, code);
    }
    return out;
}

}  // namespace

std::string repair_utf8(std::string_view bytes) {
    // Where Windows-1252 departs from Latin-1: bytes 0x80 to 0x9f.
    constexpr std::u32string_view kWindows = U"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
    static_assert(kWindows.size() == 32);
    std::string out;
    while (!bytes.empty()) {
        const std::size_t length = utf8_length(bytes);
        if (length > 0) {
            out += bytes.substr(0, length);
        } else {
            const unsigned byte = byte_at(bytes, 0);
            append_utf8(out, byte < 0xa0 ? kWindows[byte - 0x80] : byte);
        }
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return out;
}

std::u32string code_points(std::string_view bytes) {
    const std::string text = repair_utf8(bytes);
    std::u32string codes;
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t length = utf8_length(rest);
        char32_t code = byte_at(rest, 0) & (length == 1 ? 0x7fU : 0x7fU >> length);
        for (std::size_t i = 1; i < length; ++i) code = code << 6 | (byte_at(rest, i) & 0x3fU);
        codes += code;
        rest.remove_prefix(length);
    }
    return codes;
}

std::string to_utf8(std::u32string_view codes) {
    std::string text;
    for (const char32_t code : codes) append_utf8(text, code);
    return text;
}

std::string decode_text(std::string_view bytes) {
    // Without a BOM, UTF-16 shows itself by the zero half of its first character, which is ASCII.
    const bool big_endian = bytes.starts_with("\xfe\xff") || (bytes.size() >= 2 && bytes[0] == 0);
    const bool little_endian = bytes.starts_with("\xff\xfe") || (bytes.size() >= 2 && bytes[1] == 0);
    const std::string decoded =
        big_endian || little_endian ? decode_utf16(bytes, big_endian) : repair_utf8(bytes);

    std::string_view rest = decoded;
    while (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
    if (rest.ends_with('\x1a')) rest.remove_suffix(1);  // The end-of-file mark that DOS tools append.
    std::string text;
    for (std::size_t i = 0; i < rest.size(); ++i) {
        if (rest[i] != '\r') {
            text += rest[i];
        } else if (byte_at(rest, i + 1) != '\n') {
            text += '\n';
        }
    }
    return text;
}

std::string abridge(std::string_view text) {
    std::size_t length = std::min<std::size_t>(text.size(), 60);
    while (length > 0 && is_continuation(byte_at(text, length))) --length;
    std::string out(text.substr(0, length));
    std::ranges::replace_if(
        out, [](unsigned char letter) { return letter < 0x20; }, ' ');
    return length < text.size() ? out + "..." : out;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) ==
               std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    std::vector cost(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] =
                std::min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

std::string lower_case(std::string text) {
    for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string bytes_text(double bytes) {
    if (bytes >= 1e12) return fmt::format("{:.1f} TB", bytes / 1e12);
    if (bytes >= 1e9) return fmt::format("{:.1f} GB", bytes / 1e9);
    return fmt::format("{:.0f} MB", bytes / 1e6);
}

}  // namespace thalweg
