#pragma once

#include <string>

namespace thalweg {

/// The tables of docs/legend.md.
std::string legend_reference();

}  // namespace thalweg
