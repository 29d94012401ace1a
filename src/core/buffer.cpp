#include "core/buffer.hpp"

#include <cstring>
#include <new>

#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__)
#include <sys/mman.h>
#define THALWEG_MAP_PAGES 1
#endif

namespace thalweg::detail {
namespace {
constexpr std::align_val_t kCacheLine{64};
[[maybe_unused]] constexpr std::size_t kMapFromBytes = std::size_t{1} << 20;
}  // namespace

void* allocate_zeroed(std::size_t bytes) {
#ifdef THALWEG_MAP_PAGES
    if (bytes >= kMapFromBytes) {
        void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (pages == MAP_FAILED) throw std::bad_alloc();
        madvise(pages, bytes, MADV_HUGEPAGE);  // Only advice: fewer page faults and TLB misses.
        return pages;
    }
#endif
    return std::memset(operator new(bytes, kCacheLine), 0, bytes);
}

void ReleaseZeroed::operator()(void* memory) const {
#ifdef THALWEG_MAP_PAGES
    if (bytes >= kMapFromBytes) {
        munmap(memory, bytes);
        return;
    }
#endif
    operator delete(memory, kCacheLine);
}

}  // namespace thalweg::detail
