// Writes the files that runtime/record_file.hpp reads.
#pragma once

#include <functional>

#include "core/context.hpp"
#include "runtime/record_file.hpp"
#include "runtime/tiling.hpp"
#include "store/output_file.hpp"

namespace thalweg {

class RecordWriter {
public:
    RecordWriter(std::filesystem::path path, std::uint64_t label, std::size_t records);

    /// `stored` comes from `deflate_record`. Records that are never added are empty.
    void add(std::size_t number, const Bytes& stored);
    /// Makes and deflates `plain(0)` to `plain(count - 1)` on many threads, and adds them from `first` on.
    void add_all(const Context& ctx, std::size_t first, std::size_t count,
                 const std::function<Bytes(std::size_t)>& plain);
    void finish();

private:
    OutputFile file_;
    RecordHead head_;
    std::vector<RecordEntry> index_;
};

/// Takes the 16-bit heights of a window from north to south, and writes them in the runtime's tiles.
class HeightWriter {
public:
    HeightWriter(std::filesystem::path path, std::uint64_t identity, const SampleWindow& window);

    /// The file is finished with the window's last row.
    void write_rows(const Context& ctx, const std::uint16_t* samples, std::size_t stride, int rows);

private:
    TileCut cut_;
    RecordWriter file_;
    /// The rows so far of the present row of tiles.
    std::vector<std::uint16_t> held_;
    int next_y_;
};

}  // namespace thalweg
