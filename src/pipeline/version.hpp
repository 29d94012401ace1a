#pragma once

#include <string_view>

namespace thalweg {

/// Such as "0.2.0".
std::string_view version();

/// The first release whose solved landmasses and tiles have the same bits as this one's. Half-finished work
/// from that release on can be finished, so raise it with any change to those bits.
constexpr std::string_view kSameGroundSince = "0.1.0";

}  // namespace thalweg
