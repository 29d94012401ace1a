#include "io/deflate_band.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <utility>
#include <vector>

namespace thalweg {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int kSymbols = 286;
constexpr int kEndOfBlock = 256;
constexpr std::uint32_t kLongestMatch = 258;
/// One less than DEFLATE allows, so that four codes and an unfinished byte fit in 64 bits.
constexpr int kLongestCode = 14;

using Counts = std::array<std::uint32_t, kSymbols>;
using CodeLengths = std::array<std::uint8_t, kSymbols>;

struct Code {
    std::uint32_t bits = 0;
    std::uint32_t length = 0;
};
using Codes = std::array<Code, kSymbols>;

/// Bytes that repeat the one before them.
struct Run {
    std::uint32_t start;
    std::uint32_t length;
};

std::uint64_t load_word(const std::uint8_t* bytes) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, sizeof word);
    return word;
}

/// Steps eight bytes at a time: a shorter run costs little more as literals.
std::vector<Run> find_runs(std::span<const std::uint8_t> bytes) {
    std::vector<Run> runs;
    const std::uint8_t* data = bytes.data();
    const auto size = static_cast<std::uint32_t>(bytes.size());
    const auto repeats = [&](std::uint32_t i) { return load_word(data + i) == load_word(data + i - 1); };
    for (std::uint32_t i = 1; i + 8 <= size;) {
        if (!repeats(i)) {
            i += 8;
            continue;
        }
        const std::uint32_t start = i;
        const std::uint32_t limit = std::min(size, start + kLongestMatch);
        while (i + 8 <= limit && repeats(i)) i += 8;
        while (i < limit && data[i] == data[i - 1]) ++i;
        runs.push_back({start, i - start});
    }
    return runs;
}

struct LengthSymbol {
    int symbol;
    Code extra;
};

LengthSymbol length_symbol(std::uint32_t length) {
    if (length == kLongestMatch) return {285, {}};
    const std::uint32_t over = length - 3;
    const std::uint32_t extra = over < 8 ? 0 : std::bit_width(over) - 3;
    return {static_cast<int>(257 + 4 * extra + (over >> extra)), {over & ((1U << extra) - 1), extra}};
}

Counts count_symbols(std::span<const std::uint8_t> bytes, const std::vector<Run>& runs) {
    // Several tables, since neighbours are often equal and would wait on one counter.
    std::array<Counts, 4> tables{};
    std::size_t i = 0;
    const auto count_literals = [&](std::size_t end) {
        for (; i + 4 <= end; i += 4) {
            for (int k = 0; k < 4; ++k) ++tables[k][bytes[i + k]];
        }
        for (; i < end; ++i) ++tables[0][bytes[i]];
    };
    for (const Run& run : runs) {
        count_literals(run.start);
        ++tables[0][length_symbol(run.length).symbol];
        i += run.length;
    }
    count_literals(bytes.size());
    Counts counts{};
    for (int s = 0; s < kSymbols; ++s) counts[s] = tables[0][s] + tables[1][s] + tables[2][s] + tables[3][s];
    counts[kEndOfBlock] = 1;
    return counts;
}

/// Huffman's algorithm on two queues (van Leeuwen 1976). No symbol weighs less than `floor`.
CodeLengths huffman_lengths(const Counts& counts, std::uint32_t floor) {
    std::vector<std::pair<std::uint32_t, int>> leaves;
    for (int s = 0; s < kSymbols; ++s) {
        if (counts[s] > 0) leaves.emplace_back(std::max(counts[s], floor), s);
    }
    std::ranges::sort(leaves);
    const int n = static_cast<int>(leaves.size());
    std::array<std::uint64_t, 2 * kSymbols> weight{};
    std::array<int, 2 * kSymbols> parent{};
    for (int i = 0; i < n; ++i) weight[i] = leaves[i].first;
    for (int node = n, leaf = 0, inner = n; node < 2 * n - 1; ++node) {
        for (int side = 0; side < 2; ++side) {
            const int child = leaf < n && (inner == node || weight[leaf] <= weight[inner]) ? leaf++ : inner++;
            weight[node] += weight[child];
            parent[child] = node;
        }
    }
    std::array<std::uint8_t, 2 * kSymbols> depth{};
    for (int node = 2 * n - 3; node >= 0; --node) depth[node] = depth[parent[node]] + 1;
    CodeLengths lengths{};
    for (int i = 0; i < n; ++i) lengths[leaves[i].second] = depth[i];
    return lengths;
}

/// DEFLATE packs a code's first bit lowest.
std::uint32_t reverse_bits(std::uint32_t bits, std::uint32_t length) {
    std::uint32_t reversed = 0;
    for (std::uint32_t i = 0; i < length; ++i) reversed = reversed << 1 | (bits >> i & 1);
    return reversed;
}

Codes make_codes(const Counts& counts, std::size_t total) {
    // Making the rarest symbols less rare flattens the tree, at a cost too small to see.
    auto floor = static_cast<std::uint32_t>(total >> (kLongestCode + 2)) + 1;
    CodeLengths lengths = huffman_lengths(counts, floor);
    while (std::ranges::max(lengths) > kLongestCode) lengths = huffman_lengths(counts, floor *= 2);

    Codes codes{};
    std::uint32_t next = 0;
    for (std::uint32_t length = 1; length <= kLongestCode; ++length, next <<= 1) {
        for (int s = 0; s < kSymbols; ++s) {
            if (lengths[s] == length) codes[s] = {reverse_bits(next++, length), length};
        }
    }
    return codes;
}

/// Writes up to eight bytes past the end of its output.
class BitWriter {
public:
    explicit BitWriter(char* out) : out_(out) {}

    /// Up to 56 bits between flushes.
    void add(Code code) {
        bits_ |= std::uint64_t{code.bits} << count_;
        count_ += code.length;
    }
    void flush() {
        std::memcpy(out_, &bits_, sizeof bits_);
        out_ += count_ / 8;
        bits_ >>= count_ & ~7U;
        count_ %= 8;
    }
    void put(Code code) {
        add(code);
        flush();
    }
    void pad_to_byte() { put({0, (8 - count_) % 8}); }
    char* end() const { return out_; }

private:
    char* out_;
    std::uint64_t bits_ = 0;
    std::uint32_t count_ = 0;
};

/// A block with its own codes. Their lengths go as plain four-bit numbers, 153 bytes in all.
BitWriter begin_block(char* out, const Codes& codes) {
    BitWriter writer(out);
    writer.put({0b100, 3});
    writer.put({kSymbols - 257, 5});
    writer.put({2 - 1, 5});   // Two distance codes, of which only distance 1 is used.
    writer.put({19 - 4, 4});  // The three repeat symbols come first, and are unused.
    for (int i = 0; i < 19; ++i) writer.put({i < 3 ? 0U : 4U, 3});
    for (const Code& code : codes) writer.put({reverse_bits(code.length, 4), 4});
    for (int i = 0; i < 2; ++i) writer.put({reverse_bits(1, 4), 4});
    return writer;
}

}  // namespace

void deflate_band(std::span<const std::uint8_t> bytes, std::string& out) {
    assert(bytes.size() < std::size_t{1} << 31);
    if (bytes.empty()) return;
    const std::vector<Run> runs = find_runs(bytes);
    const Counts counts = count_symbols(bytes, runs);
    const Codes codes = make_codes(counts, bytes.size());

    std::size_t bits = runs.size() * 6;
    for (int s = 0; s < kSymbols; ++s) bits += std::size_t{counts[s]} * codes[s].length;
    const std::size_t start = out.size();
    out.resize(start + bits / 8 + 192);

    BitWriter writer = begin_block(&out[start], codes);
    std::size_t i = 0;
    for (std::size_t r = 0; r <= runs.size(); ++r) {
        const std::size_t end = r < runs.size() ? runs[r].start : bytes.size();
        for (; i + 4 <= end; i += 4) {
            for (int k = 0; k < 4; ++k) writer.add(codes[bytes[i + k]]);
            writer.flush();
        }
        for (; i < end; ++i) writer.put(codes[bytes[i]]);
        if (r == runs.size()) break;
        const LengthSymbol length = length_symbol(runs[r].length);
        writer.add(codes[length.symbol]);
        writer.add(length.extra);
        writer.put({0, 1});
        i += runs[r].length;
    }
    writer.put(codes[kEndOfBlock]);

    // An empty stored block reaches the byte boundary.
    writer.put({0, 3});
    writer.pad_to_byte();
    writer.put({0xffff0000U, 32});
    out.resize(writer.end() - out.data());
}

}  // namespace thalweg
