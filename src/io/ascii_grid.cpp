// Esri ASCII grids. GDAL reads a mistyped number as 0 and names no line, so they are parsed here.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <map>

#include "io/raster.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestWord = 400;
constexpr std::array kKeys{"ncols",     "nrows",    "xllcorner", "yllcorner", "xllcenter",
                           "yllcenter", "cellsize", "dx",        "dy",        "nodata_value"};

/// The words of a text file, with any line ending, in ASCII, UTF-8 or UTF-16.
class WordReader {
public:
    explicit WordReader(const fs::path& path) {
        file_.open(path, std::ios::in | std::ios::binary);
        std::string mark(3, '\0');
        file_.sgetn(mark.data(), 3);
        const bool marked = mark.starts_with("\xff\xfe") || mark.starts_with("\xfe\xff");
        wide_ = marked || mark[0] == 0 || mark[1] == 0;
        const int unmarked_start = mark == "\xef\xbb\xbf" ? 3 : 0;
        file_.pubseekpos(marked ? 2 : unmarked_start);
        ahead_ = next_byte();
    }

    /// Empty at the end of the file.
    const std::string& next() {
        word_.clear();
        while (is_blank(ahead_)) {
            const int blank = ahead_;
            ahead_ = next_byte();
            if (blank == '\n' || (blank == '\r' && ahead_ != '\n')) ++line_;
        }
        for (; ahead_ != kEnd && !is_blank(ahead_) && word_.size() < kLongestWord; ahead_ = next_byte()) {
            word_ += static_cast<char>(ahead_);
        }
        return word_;
    }
    const std::string& word() const { return word_; }
    std::int64_t line() const { return line_; }

private:
    static constexpr int kEnd = std::filebuf::traits_type::eof();
    static constexpr int kDosEndMark = 0x1a;

    static bool is_blank(int byte) {
        return byte == ' ' || (byte >= '\t' && byte <= '\r') || byte == kDosEndMark;
    }
    int next_byte() {
        int byte = file_.sbumpc();
        while (wide_ && byte == 0) byte = file_.sbumpc();
        return byte;
    }

    std::filebuf file_;
    bool wide_ = false;
    int ahead_ = kEnd;
    std::string word_;
    std::int64_t line_ = 1;
};

bool means_missing(std::string_view word) {
    constexpr std::array kSpellings{"*",        "na",      "null",    "nodata", "1.#qnan",
                                    "-1.#qnan", "-1.#ind", "-1.#inf", "1.#inf"};
    return std::ranges::count(kSpellings, lower_case(word)) > 0;
}

class AsciiGrid : public RasterFile {
public:
    explicit AsciiGrid(const fs::path& path) : path_(path), words_(path) {
        read_keys();
        set_raster_size(header, path, count("ncols"), count("nrows"));
        const double dx = spacing("dx");
        const double dy = spacing("dy");
        const double west = corner("xll", dx);
        const double south = corner("yll", dy);
        header.transform = {west, dx, 0.0, south + header.height * dy, 0.0, -dy};
        read_prj(header, path);
        std::error_code error;
        if (fs::file_size(path, error) / 2 < static_cast<std::uintmax_t>(header.width) * header.height) {
            refuse_file(path,
                        fmt::format("it is too short to hold {} x {} heights", header.width, header.height),
                        kFetchAgain);
        }
    }

    Grid<float> read(std::vector<std::string>& /*notes*/) override {
        const float missing =
            keys_.contains("nodata_value") ? static_cast<float>(keys_["nodata_value"]) : kVoid;
        Grid<float> values(header.width, header.height);
        decimal_mark_ = 0;
        for (std::size_t i = 0; i < values.size(); ++i, words_.next()) {
            if (words_.word().empty()) {
                refuse(fmt::format("the file ends after {} of {} heights", i, values.size()), kFetchAgain);
            }
            const auto value = static_cast<float>(number());
            values[i] = value == missing ? kVoid : value;
        }
        if (!words_.word().empty()) {
            refuse(fmt::format("there are more than {} x {} heights", header.width, header.height),
                   "Correct ncols and nrows, or remove what follows the last row");
        }
        return values;
    }

private:
    [[noreturn]] void refuse(std::string_view fault, std::string_view cure) const {
        refuse_file(fmt::format("{}:{}", path_.string(), words_.line()), fault, cure);
    }

    std::string quoted_word() const {
        std::string word = words_.word().substr(0, 24);
        std::ranges::replace_if(
            word, [](char byte) { return byte < ' ' || byte > '~'; }, '?');
        return '"' + word + '"';
    }

    /// The current word, with a decimal point or comma.
    double number() {
        digits_.assign(words_.word(), words_.word().starts_with('+') ? 1 : 0);
        char mark = 0;
        for (char& letter : digits_) {
            if (letter != '.' && letter != ',') continue;
            mark = letter;
            letter = '.';
        }
        double value = 0.0;
        const char* end = digits_.data() + digits_.size();
        const auto [stop, error] = std::from_chars(digits_.data(), end, value);
        if (error != std::errc{} || stop != end) {
            if (means_missing(words_.word())) return kVoid;
            refuse(quoted_word() + " is not a number", "Write plain numbers, with spaces between them");
        }
        if (mark != 0 && decimal_mark_ != 0 && mark != decimal_mark_) {
            refuse(quoted_word() + " has a different decimal mark from the heights before it",
                   "Use one decimal mark, and no thousands separator");
        }
        if (mark != 0) decimal_mark_ = mark;
        return value;
    }

    void read_keys() {
        while (true) {
            std::string key = lower_case(words_.next());
            if (key == "nodata") key = "nodata_value";
            if (key.ends_with("centre")) key.replace(key.size() - 2, 2, "er");
            if (std::ranges::count(kKeys, key) == 0) break;
            if (keys_.contains(key)) refuse(key + " is given twice", "Remove one");
            if (words_.next().empty()) refuse("the file ends within its header", kFetchAgain);
            decimal_mark_ = 0;
            keys_[key] = number();
        }
    }

    double require(const std::string& key) {
        if (!keys_.contains(key) || !std::isfinite(keys_[key])) {
            refuse(fmt::format("the header has no {} before {}", key,
                               words_.word().empty() ? "the end of the file" : quoted_word()),
                   "An Esri grid begins with ncols, nrows, xllcorner, yllcorner and cellsize");
        }
        return keys_[key];
    }

    std::int64_t count(const std::string& key) {
        const double value = require(key);
        if (value < 0 || value > 1e15 || value != std::floor(value)) {
            refuse_file(path_, fmt::format("{} is {}", key, value), "Give a whole number of samples");
        }
        return static_cast<std::int64_t>(value);
    }

    double spacing(const std::string& own_key) {
        const std::string key = keys_.contains(own_key) ? own_key : "cellsize";
        const double value = require(key);
        if (value <= 0) refuse_file(path_, fmt::format("{} is {}", key, value), "Give a size above 0");
        return value;
    }

    double corner(const std::string& axis, double cell) {
        return keys_.contains(axis + "center") ? require(axis + "center") - cell / 2
                                               : require(axis + "corner");
    }

    fs::path path_;
    WordReader words_;
    std::map<std::string, double> keys_;
    std::string digits_;
    char decimal_mark_ = 0;
};

}  // namespace

std::unique_ptr<RasterFile> open_ascii_grid(const fs::path& path) {
    return std::make_unique<AsciiGrid>(path);
}

}  // namespace thalweg
