#include "core/buffer.hpp"

#include <atomic>
#include <cstdint>
#include <cstring>
#include <new>

#include "core/sparse.hpp"

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/mman.h>
#define THALWEG_MAP_PAGES 1
#endif

namespace thalweg::detail {
namespace {
constexpr std::align_val_t kCacheLine{64};

#ifdef THALWEG_MAP_PAGES
constexpr std::size_t kHugePage = std::size_t{1} << 21;
constexpr std::size_t kMapFromBytes = kHugePage / 4;

std::size_t whole_pages(std::size_t bytes) {
    return (bytes + kHugePage - 1) / kHugePage * kHugePage;
}

/// Grids that all began on a page's boundary would have each cell at the same low bits of its address. They
/// would then crowd the same sets of the caches, and a load from one would wait for a store to another. So
/// each starts further in, where its last page has room.
std::size_t next_stagger(std::size_t bytes) {
    static std::atomic<std::size_t> count = 0;
    const std::size_t stagger = count.fetch_add(1, std::memory_order_relaxed) % 64 * (4096 + 11 * 64);
    return bytes + stagger <= whole_pages(bytes) ? stagger : 0;
}

void* first_page(void* memory) {
    return static_cast<char*>(memory) - reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
}

/// Whole, aligned huge pages. Faulting small ones in and unmapping them is slow, and mostly on one thread.
void* map_pages(std::size_t bytes) {
    const std::size_t length = whole_pages(bytes);
    void* mapped =
        mmap(nullptr, length + kHugePage, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) throw std::bad_alloc();
    const auto address = reinterpret_cast<std::uintptr_t>(mapped);
    const std::size_t lead = whole_pages(address) - address;
    char* start = static_cast<char*>(mapped) + lead;
    if (lead > 0) munmap(mapped, lead);
    munmap(start + length, kHugePage - lead);
    madvise(start, length, MADV_HUGEPAGE);  // Only advice.
    return start + next_stagger(bytes);
}
#endif

}  // namespace

void* allocate_zeroed(std::size_t bytes) {
#ifdef THALWEG_MAP_PAGES
    if (bytes >= kMapFromBytes) return map_pages(bytes);
#endif
    return std::memset(operator new(bytes, kCacheLine), 0, bytes);
}

void use_small_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes) {
#ifdef THALWEG_MAP_PAGES
    if (bytes >= kMapFromBytes) madvise(first_page(memory), whole_pages(bytes), MADV_NOHUGEPAGE);
#endif
}

void ReleaseZeroed::operator()(void* memory) const {
#ifdef THALWEG_MAP_PAGES
    if (bytes >= kMapFromBytes) {
        munmap(first_page(memory), whole_pages(bytes));
        return;
    }
#endif
    operator delete(memory, kCacheLine);
}

}  // namespace thalweg::detail
