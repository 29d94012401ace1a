// What `thalweg chunks` and the voxel export share. Both see a world only as a game does.
#pragma once

#include <filesystem>
#include <thalweg/thalweg.hpp>

#include "core/context.hpp"
#include "core/vec2.hpp"

namespace thalweg {

/// Throws InputError or RunError for any status but success.
void require(const runtime::Status& status);

runtime::World open_runtime(const Context& ctx, const std::filesystem::path& folder);

/// Where to look when the user does not say: at the foot of a high coast, which shows land, water and rock.
Vec2 place_to_start(const runtime::World& world);

/// The first of `count` in a row that are centred on `middle`, but kept among the `all` that there are.
int first_around(double middle, int count, int all);

}  // namespace thalweg
