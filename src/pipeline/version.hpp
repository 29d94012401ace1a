#pragma once

#include <string_view>

namespace thalweg {

/// "0.1.0".
std::string_view version();

}  // namespace thalweg
