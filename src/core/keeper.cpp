#include "core/keeper.hpp"

#include <cstring>

#include "core/hash.hpp"

namespace thalweg {

void Keeper::require(bool sound) const {
    if (restoring_ && !sound)
        throw SaveError(SaveError::Fault::damaged, "the save is damaged. Load an earlier one.");
}

bool Keeper::copy(void* data, std::size_t bytes) {
    if (bytes == 0) return false;
    if (!restoring_) {
        const auto* first = static_cast<const std::uint8_t*>(data);
        saved_.insert(saved_.end(), first, first + bytes);
        return false;
    }
    if (left_.empty() && depth_ > 0) return false;
    require(bytes <= left_.size());
    std::memcpy(data, left_.data(), bytes);
    left_ = left_.subspan(bytes);
    return true;
}

std::size_t Keeper::length(std::size_t present, std::size_t least_bytes) {
    std::uint64_t count = present;
    if (copy(&count, sizeof(count))) require(count <= left_.size() / least_bytes);
    return static_cast<std::size_t>(count);
}

void Keeper::one(bool& value) {
    std::uint8_t byte = value ? 1 : 0;
    if (!copy(&byte, 1)) return;
    require(byte <= 1);
    value = byte == 1;
}

bool Keeper::part(std::string_view name, const std::function<void()>& members) {
    // The name's hash, and the bytes that follow.
    std::array<std::uint64_t, 2> head{fingerprint(name), 0};
    if (!restoring_) {
        copy(head.data(), sizeof(head));
        const std::size_t start = saved_.size();
        members();
        head[1] = saved_.size() - start;
        std::memcpy(&saved_[start - sizeof(head)], head.data(), sizeof(head));
        return true;
    }
    if (left_.size() < sizeof(head) || std::memcmp(left_.data(), head.data(), sizeof(head[0])) != 0)
        return false;
    copy(head.data(), sizeof(head));
    require(head[1] <= left_.size());
    const auto size = static_cast<std::size_t>(head[1]);
    const std::span<const std::uint8_t> after = left_.subspan(size);
    left_ = left_.first(size);
    ++depth_;
    members();
    --depth_;
    left_ = after;
    return true;
}

}  // namespace thalweg
