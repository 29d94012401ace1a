#include "pipeline/record_writer.hpp"

#include <cstring>

#include "core/parallel.hpp"
#include "io/deflate_band.hpp"
#include "runtime/packing.hpp"
#include "runtime/recipe.hpp"

namespace thalweg {
namespace {

/// Bounds the memory for records that wait their turn.
constexpr std::size_t kRecordsPerBatch = 512;
constexpr int kRecordsPerTask = 4;

/// As `deflate_record`, for bytes that hold only noise and runs, which it takes five times as fast.
Bytes deflate_noise(const Bytes& plain) {
    const auto length = static_cast<std::uint32_t>(plain.size());
    std::string stored(sizeof(length), '\0');
    std::memcpy(stored.data(), &length, sizeof(length));
    deflate_band(plain, stored);
    stored += kLastDeflateBlock;
    return {stored.begin(), stored.end()};
}

}  // namespace

RecordWriter::RecordWriter(std::filesystem::path path, std::uint64_t label, std::size_t records)
    : file_(std::move(path)),
      head_{.records = static_cast<std::uint32_t>(records),
            .label = label,
            .file_bytes = sizeof(RecordHead) + records * sizeof(RecordEntry)},
      index_(records) {
    for (std::size_t number = 0; number < records; ++number)
        index_[number].checksum = record_checksum(label, number, {});
    file_.seek(head_.file_bytes);
}

void RecordWriter::add(std::size_t number, const Bytes& stored) {
    if (stored.empty()) return;
    index_.at(number) = {head_.file_bytes, static_cast<std::uint32_t>(stored.size()),
                         record_checksum(head_.label, number, stored)};
    file_.write(stored.data(), stored.size());
    head_.file_bytes += stored.size();
}

void RecordWriter::add_all(const Context& ctx, std::size_t first, std::size_t count,
                           const std::function<Bytes(std::size_t)>& plain) {
    for (std::size_t done = 0; done < count; done += kRecordsPerBatch) {
        std::vector<Bytes> batch(std::min(kRecordsPerBatch, count - done));
        const auto deflate = [&](int from, int end) {
            for (int i = from; i < end; ++i) batch[i] = deflate_record(plain(done + i));
        };
        parallel_bands(ctx, static_cast<int>(batch.size()), deflate, kRecordsPerTask);
        for (std::size_t i = 0; i < batch.size(); ++i) add(first + done + i, batch[i]);
    }
}

void RecordWriter::finish() {
    head_.checksum = head_.sum();
    file_.seek(0);
    file_.write(&head_, sizeof(head_));
    file_.write(index_.data(), index_.size() * sizeof(RecordEntry));
    file_.close();
}

HeightWriter::HeightWriter(std::filesystem::path path, std::uint64_t identity, const SampleWindow& window)
    : cut_(window, kHeightTileSide),
      file_(std::move(path), label_of(identity, window), cut_.count()),
      next_y_(window.y) {
    held_.reserve(static_cast<std::size_t>(window.width) * std::min(window.height, kHeightTileSide));
}

void HeightWriter::write_rows(const Context& ctx, const std::uint16_t* samples, std::size_t stride,
                              int rows) {
    const SampleWindow& whole = cut_.whole;
    for (int row = 0; row < rows; ++row) {
        held_.insert(held_.end(), samples + row * stride, samples + row * stride + whole.width);
        ++next_y_;
        if (next_y_ % kHeightTileSide != 0 && next_y_ != whole.end_y()) continue;
        const std::size_t first = cut_.number_at(whole.x, next_y_ - 1);
        std::vector<Bytes> records(cut_.columns());
        parallel_for(ctx, cut_.columns(), [&](int column) {
            const SampleWindow tile = cut_.window(first + column);
            records[column] =
                deflate_noise(pack_heights(&held_[tile.x - whole.x], whole.width, tile.width, tile.height));
        });
        for (std::size_t column = 0; column < records.size(); ++column)
            file_.add(first + column, records[column]);
        held_.clear();
    }
    if (next_y_ == whole.end_y()) file_.finish();
}

}  // namespace thalweg
