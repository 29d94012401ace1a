#pragma once

#include "core/embedded.hpp"

namespace thalweg {

/// One file: Lato Regular by Łukasz Dziedzic, under the SIL Open Font License 1.1. The build supplies it.
std::span<const EmbeddedFile> font_files();

}  // namespace thalweg
