#pragma once

#include <cstdint>

#include "core/error.hpp"

namespace thalweg {

/// Ids start at 1, and none is given twice.
inline std::uint32_t next_id(std::uint32_t& last) {
    if (last == UINT32_MAX)
        throw InputError("every id of this kind has been used. Create a new environment.");
    return ++last;
}

}  // namespace thalweg
