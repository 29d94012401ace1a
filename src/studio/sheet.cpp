#include "studio/sheet.hpp"

#include <algorithm>
#include <cstring>

#include "core/error.hpp"

namespace thalweg::studio {
namespace {

class RunReader {
public:
    RunReader(std::string_view runs, int limit) : rest_(runs), limit_(limit) {}

    bool done() const { return rest_.empty(); }

    static void require(bool sound) {
        if (!sound) throw InputError("these pixels do not fit the sheet or its legend. Load the page again.");
    }

    /// At most `most`.
    std::size_t number(std::size_t most) {
        std::size_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            require(shift < 35);
            const std::uint8_t next = byte();
            value |= std::size_t{next & 127U} << shift;
            if (next < 128) break;
        }
        require(value <= most);
        return value;
    }

    void fill(std::uint8_t* first, std::size_t stride, std::size_t width, std::size_t height) {
        for (std::size_t at = 0, size = width * height; at < size;) {
            const std::uint8_t value = byte();
            require(value < limit_);
            for (const std::size_t end = at + number(size - at); at < end;) {
                const std::size_t count = std::min(end - at, width - at % width);
                std::memset(first + at / width * stride + at % width, value, count);
                at += count;
            }
        }
    }

private:
    std::uint8_t byte() {
        require(!done());
        const auto value = static_cast<std::uint8_t>(rest_.front());
        rest_.remove_prefix(1);
        return value;
    }

    std::string_view rest_;
    int limit_;
};

}  // namespace

Sheet share(Grid<std::uint8_t> pixels) {
    return std::make_shared<const Grid<std::uint8_t>>(std::move(pixels));
}

bool same_pixels(const Sheet& a, const Sheet& b) {
    return a == b || (a && b && *a == *b);
}

std::string pack_runs(const Grid<std::uint8_t>& pixels) {
    constexpr std::ptrdiff_t kStride = 32;
    std::string runs;
    for (const std::uint8_t *run = pixels.begin(), *end = run; run != pixels.end(); run = end) {
        while (pixels.end() - end > kStride && std::memcmp(end, end + 1, kStride) == 0) end += kStride;
        while (end != pixels.end() && *end == *run) ++end;
        runs += static_cast<char>(*run);
        auto count = static_cast<std::size_t>(end - run);
        for (; count > 127; count >>= 7U) runs += static_cast<char>(count | 128U);
        runs += static_cast<char>(count);
    }
    return runs;
}

void unpack_runs(std::string_view runs, int limit, Grid<std::uint8_t>& pixels) {
    RunReader reader(runs, limit);
    reader.fill(pixels.data(), pixels.size(), pixels.size(), 1);
    RunReader::require(reader.done());
}

void unpack_rectangles(std::string_view runs, int limit, Grid<std::uint8_t>& pixels) {
    const std::size_t columns = pixels.width();
    const std::size_t rows = pixels.height();
    // A few bytes can fill the sheet, and so could keep us busy for hours.
    std::size_t allowance = 8 * pixels.size();
    for (RunReader reader(runs, limit); !reader.done();) {
        const std::size_t x = reader.number(columns - 1);
        const std::size_t y = reader.number(rows - 1);
        const std::size_t width = reader.number(columns - x);
        const std::size_t height = reader.number(rows - y);
        RunReader::require(width * height <= allowance);
        allowance -= width * height;
        reader.fill(pixels.data() + y * columns + x, columns, width, height);
    }
}

}  // namespace thalweg::studio
