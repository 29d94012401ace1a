#include "runtime/api_checks.hpp"

#include <cmath>
#include <new>

#include "core/keeper.hpp"

namespace thalweg {
namespace {

thalweg_status status_of(WorldFault fault) {
    if (fault == WorldFault::missing) return THALWEG_MISSING_WORLD;
    return fault == WorldFault::newer ? THALWEG_NEWER_WORLD : THALWEG_DAMAGED_WORLD;
}

thalweg_status status_of(SaveError::Fault fault) {
    // In the order of the faults.
    constexpr std::array kStatuses{THALWEG_MISSING_SAVE, THALWEG_DAMAGED_SAVE, THALWEG_NEWER_SAVE,
                                   THALWEG_FOREIGN_SAVE};
    return kStatuses[static_cast<std::size_t>(fault)];
}

}  // namespace

thalweg_status report(thalweg_error* error, thalweg_status status, std::string_view message) {
    if (error == nullptr) return status;
    std::size_t size = std::min(message.size(), sizeof(error->message) - 1);
    // Not in the middle of a character.
    while (size > 0 && size < message.size() && (message[size] & 0xc0) == 0x80) --size;
    message.copy(error->message, size);
    error->message[size] = '\0';
    return status;
}

thalweg_status report_exception(thalweg_error* error) noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        return report(error, refusal.status, refusal.message);
    } catch (const WorldError& fault) {
        return report(error, status_of(fault.fault()), fault.what());
    } catch (const SaveError& fault) {
        return report(error, status_of(fault.fault()), fault.what());
    } catch (const InputError& fault) {
        return report(error, THALWEG_BAD_ARGUMENT, fault.what());
    } catch (const std::bad_alloc&) {
        return report(error, THALWEG_OUT_OF_MEMORY, "out of memory. Give the world a smaller cache.");
    } catch (const std::exception& fault) {
        return report(error, THALWEG_FAILED, fault.what());
    } catch (...) {
        return report(error, THALWEG_FAILED, thalweg_status_text(THALWEG_FAILED));
    }
}

double finite(double value, const char* name) {
    if (!std::isfinite(value)) refuse(THALWEG_BAD_ARGUMENT, "{} is {}. It must be finite.", name, value);
    return value;
}

double not_negative(double value, const char* name) {
    if (finite(value, name) < 0) refuse(THALWEG_BAD_ARGUMENT, "{} is {}. It must be 0 or more.", name, value);
    return value;
}

void check_room(std::uint64_t count, std::uint64_t needed, const char* name) {
    if (count < needed) refuse(THALWEG_SHORT_BUFFER, "{} is {}, and {} are needed.", name, count, needed);
}

std::filesystem::path path_named(const char* text, const char* name) {
    if (given(text, name) == '\0') refuse(THALWEG_BAD_ARGUMENT, "{} is empty. Give its name.", name);
    return std::u8string(text, text + std::strlen(text));
}

Simd choose_simd(std::int32_t asked) {
    if (asked == THALWEG_SIMD_BEST) return best_simd_level();
    for (const Simd level : supported_simd_levels()) {
        if (static_cast<int>(level) + 1 == asked) return level;
    }
    refuse(THALWEG_UNSUPPORTED, "desc.simd is {}, which this machine lacks. Use THALWEG_SIMD_BEST.", asked);
}

}  // namespace thalweg
