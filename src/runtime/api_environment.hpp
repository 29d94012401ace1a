// What the calls of environment.h share: the handle, and the host's units.
#pragma once

#include <thalweg/environment.h>

#include <cmath>

#include "environment/environment.hpp"
#include "runtime/api_checks.hpp"

namespace thalweg {

/// Turns the host's lengths into metres, checking each, and back.
struct Units {
    double per_metre = 1;

    double metres(double length, const char* name) const {
        const double length_m = length / per_metre;
        if (std::abs(length_m) <= kMostM) return length_m;
        refuse(THALWEG_BAD_ARGUMENT, "{} is {}. It must be finite, and within {} m of 0.", name, length,
               kMostM);
    }
    Vec2 place(double x, double y) const { return {metres(x, "x"), metres(y, "y")}; }
    Point3 point(const double* theirs, const char* name) const {
        return {metres(given(theirs, name), name), metres(theirs[1], name), metres(theirs[2], name)};
    }

    double length(double length_m) const { return length_m * per_metre; }
    void write(Vec2 ours, double* theirs) const {
        theirs[0] = length(ours.x);
        theirs[1] = length(ours.y);
    }
    void write(Point3 ours, double* theirs) const {
        write(ours.flat(), theirs);
        theirs[2] = length(ours.z);
    }
};

/// What the windows centre on.
struct Aim {
    Point3 eye;
    std::optional<Point3> focus;
    std::uint32_t body = 0;

    void keep(Keeper& keeper) {
        keeper(eye, focus, body);
        for (const Point3 point : {eye, focus.value_or(eye)})
            keeper.require(std::max({std::abs(point.x), std::abs(point.y), std::abs(point.z)}) <= kMostM);
    }
};

}  // namespace thalweg

struct thalweg_env {
    thalweg::Units units;
    /// Null without a world.
    const thalweg_world* world = nullptr;
    /// Null unless the host gave a height function.
    std::unique_ptr<thalweg::Footing> host_ground;
    std::unique_ptr<thalweg::environment::Environment> environment;
    thalweg::Aim aim;
};

namespace thalweg {

/// Calls `work(environment, units)`. It may return whether there was a value, which is no error to be thrown.
template <class Env, class Work>
thalweg_status with_env(Env* env, thalweg_error* error, const Work& work) noexcept {
    using Ours =
        std::conditional_t<std::is_const_v<Env>, const environment::Environment, environment::Environment>;
    bool found = true;
    const thalweg_status status = guarded(error, [&] {
        Ours& ours = *given(env, "env").environment;
        if constexpr (std::is_void_v<decltype(work(ours, env->units))>) {
            work(ours, env->units);
        } else {
            found = work(ours, env->units);
        }
    });
    return found
               ? status
               : report(error, THALWEG_NO_VALUE, "there is no value: the system is off, or has none there.");
}

/// For a call that changes a system, which must be on.
template <class System>
System& switched_on(System* system, const char* name) {
    if (system == nullptr)
        refuse(THALWEG_BAD_ARGUMENT, "this environment has no {}. Create one that has.", name);
    return *system;
}

/// `value` as one of the first `count` members of an enum.
template <class Enum>
Enum one_of(std::int32_t value, std::size_t count, const char* name) {
    if (value < 0 || static_cast<std::size_t>(value) >= count)
        refuse(THALWEG_BAD_ARGUMENT, "{} is {}. Choose from 0 to {}.", name, value, count - 1);
    return static_cast<Enum>(value);
}

template <class List, class Item, class Convert>
void write_list(const List& ours, Item* theirs, std::size_t room, std::size_t* count,
                const Convert& convert) {
    given(count, "count") = ours.size();
    check_room(room, ours.size(), "room");
    if (!ours.empty()) std::transform(ours.begin(), ours.end(), &given(theirs, "the list"), convert);
}

inline thalweg_date to_c(sky::Date date) {
    return {date.year, date.month, date.day};
}

}  // namespace thalweg
