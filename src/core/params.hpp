// A parameter is declared once, beside the struct that holds it. Validation, the JSON Schema, the commented
// manifest and the reference page all read that declaration. Its default is the member's initial value.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace thalweg {

/// `[lo, hi]` in a manifest, with lo <= hi.
template <class T>
struct Range {
    T lo{};
    T hi{};

    double at(double share) const { return lo + (hi - lo) * share; }
    bool operator==(const Range&) const = default;
};

struct ParamInfo {
    std::string unit;
    /// Bounds, both allowed, on the number or on each number of a range or list.
    double min = -std::numeric_limits<double>::infinity();
    double max = std::numeric_limits<double>::infinity();
    std::string help;
    /// For text: the only values allowed. Empty allows any.
    std::vector<std::string> choices;
};

/// An empty optional is written "auto". A list holds at least one number.
using ParamTarget =
    std::variant<bool*, int*, std::int64_t*, double*, std::optional<double>*, Range<int>*, Range<double>*,
                 std::optional<Range<double>>*, std::vector<double>*, std::string*>;

struct Param {
    /// The dotted path from the manifest's root: "pipeline.fluvial.k".
    std::string key;
    ParamTarget target;
    ParamInfo info;
};

/// Collects declarations under one key. They point into the structs that were declared.
class ParamGroup {
public:
    explicit ParamGroup(std::vector<Param>& params, std::string prefix = {})
        : params_(&params), prefix_(std::move(prefix)) {}

    void add(const std::string& name, ParamTarget target, ParamInfo info) const {
        params_->push_back({prefix_ + name, target, std::move(info)});
    }
    ParamGroup group(const std::string& name) const { return ParamGroup(*params_, prefix_ + name + "."); }

private:
    std::vector<Param>* params_;
    std::string prefix_;
};

}  // namespace thalweg
