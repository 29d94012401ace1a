// Whether two runs have the same inputs. Where a file lies does not count, nor do a legend's comments.
#pragma once

#include <string>

#include "core/frame.hpp"
#include "pipeline/manifest.hpp"

namespace thalweg {

/// Of all that decides a solved landmass on the geology grid `frame`, and of the program's version.
std::string solver_fingerprint(const Manifest& manifest, const Frame& frame);

/// Whether every setting and every file is the same.
bool same_inputs(const Manifest& a, const Manifest& b);

}  // namespace thalweg
