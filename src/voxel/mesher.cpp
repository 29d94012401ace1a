// Marching cubes (Lorensen & Cline 1987) over columns of sign bits.
//
// Levels meet with no transition cells. Where a patch touches a coarser one, its samples move onto the
// coarser lattice. Its cells there either equal the neighbour's faces or collapse, so both find the same
// edges, and a vertex depends on nothing but the two ends of its edge.
#include <algorithm>
#include <bit>

#include "voxel/blocks.hpp"

namespace thalweg::voxel {
namespace {

constexpr int kAlong = kBlockSide + 1;
/// Bit k is sample k from the bottom of a block.
using Signs = std::uint64_t;
constexpr Signs kAllSigns = (Signs{1} << kAlong) - 1;
/// Vertices lie on a lattice this much finer than the finest voxels, so that neighbours' are equal.
constexpr int kPlacesInVoxel = 256;
constexpr double kHemVoxels = 1.5;

/// An edge of a cube is 3 times its lower corner, x + 2 y + 4 z, plus its axis.
struct Case {
    int count = 0;
    std::array<std::uint8_t, 30> edges{};
};

/// Traces the surface over the six faces, and fills each loop with a fan. On a face, solid corners that only
/// face each other are kept apart, which is the same from both sides.
Case trace_case(unsigned solid) {
    const auto in = [&](unsigned corner) { return (solid >> corner & 1U) != 0; };
    const auto edge = [](unsigned a, unsigned b) {
        return static_cast<int>(3 * (a & b)) + std::countr_zero(a ^ b);
    };
    std::array<int, 24> next{};
    next.fill(-1);
    for (unsigned face = 0; face < 6; ++face) {
        const unsigned first = face % 2 << face / 2;
        unsigned u = 1U << (face / 2 + 1) % 3;
        unsigned v = 1U << (face / 2 + 2) % 3;
        if (face % 2 == 0) std::swap(u, v);
        const std::array ring{first, first | u, first | u | v, first | v};
        for (int k = 0; k < 4; ++k) {
            if (in(ring[k]) || !in(ring[(k + 1) % 4])) continue;
            int last = k + 1;
            while (in(ring[(last + 1) % 4])) ++last;
            next[edge(ring[k], ring[(k + 1) % 4])] = edge(ring[last % 4], ring[(last + 1) % 4]);
        }
    }
    Case traced;
    for (int start = 0; start < 24; ++start) {
        if (next[start] < 0) continue;
        for (int at = std::exchange(next[start], -1); at != start;) {
            const int after = std::exchange(next[at], -1);
            if (after != start) {
                for (const int corner : {start, at, after})
                    traced.edges[traced.count++] = static_cast<std::uint8_t>(corner);
            }
            at = after;
        }
    }
    return traced;
}

const std::array<Case, 256>& cases() {
    static const auto all = [] {
        std::array<Case, 256> traced;
        for (unsigned solid = 0; solid < 256; ++solid) traced[solid] = trace_case(solid);
        return traced;
    }();
    return all;
}

/// Bits `first` to before `end`, held to the block.
Signs signs_between(int first, int end) {
    return (Signs{1} << std::clamp(end, 0, kAlong)) - (Signs{1} << std::clamp(first, 0, kAlong));
}

class Mesher {
public:
    Mesher(const Patch& patch, const Ground& ground, unsigned coarser)
        : patch_(patch), settings_(ground.footing->settings()) {
        constexpr double kAnyHeightM = 1e9;
        stack_solids_ =
            ground.solids_in({x_m(0), y_m(0), -kAnyHeightM}, {x_m(kBlockSide), y_m(kBlockSide), kAnyHeightM});
        const auto side = [](int i) { return i == 0 ? -1 : (i == kBlockSide ? 1 : 0); };
        for (int j = 0; j < kAlong; ++j) {
            for (int i = 0; i < kAlong; ++i) {
                const unsigned touched =
                    side_bit(side(i), 0) | side_bit(0, side(j)) | side_bit(side(i), side(j));
                snapped_[j * kAlong + i] = (coarser & touched & ~side_bit(0, 0)) != 0;
                tops_[j * kAlong + i] = first_at_or_above(patch.height_m(Patch::at(i, j)));
            }
        }
    }

    /// The shortcut: the blocks that the eroded land passes through, or an edit reaches. The rest are all air
    /// or all rock.
    std::vector<int> blocks() const {
        std::vector<int> found;
        const auto add = [&](int lowest, int highest) {
            for (int z = floor_div(lowest - 1, kBlockSide); z <= floor_div(highest, kBlockSide); ++z)
                found.push_back(z);
        };
        add(std::ranges::min(tops_), std::ranges::max(tops_));
        for (const Solid& solid : stack_solids_)
            add(first_at_or_above(solid.least_m().z), first_at_or_above(solid.most_m().z));
        std::ranges::sort(found);
        found.erase(std::unique(found.begin(), found.end()), found.end());
        return found;
    }

    Mesh mesh(int z) {
        z_ = z;
        mesh_ = {{patch_.key.level, patch_.key.x, patch_.key.y, z}};
        on_land_.clear();
        find_signs();
        add_vertices();
        add_triangles();
        mesh_.surface_indices = static_cast<std::uint32_t>(mesh_.indices.size());
        add_hem();
        return std::move(mesh_);
    }

private:
    struct Sample {
        int i, j, k;
    };
    /// The edges along one axis that start in one column and cross the surface, and the first one's vertex.
    struct Crossings {
        Signs edges = 0;
        std::uint32_t first = 0;
    };
    template <class T>
    using ByColumn = std::array<T, std::size_t{kAlong} * kAlong>;

    double x_m(int i) const { return patch_.metres(patch_.key.x, i); }
    double y_m(int j) const { return patch_.metres(patch_.key.y, j); }
    Point3 place_of(Sample s) const { return {x_m(s.i), y_m(s.j), patch_.metres(z_, s.k)}; }

    /// Among samples counted from 0 m.
    int first_at_or_above(double metres) const {
        int sample = floor_int(metres / patch_.step_m());
        while (patch_.metres(0, sample) < metres) ++sample;
        return sample;
    }

    Sample moved(Sample s) const {
        return snapped_[s.j * kAlong + s.i] ? Sample{s.i & ~1, s.j & ~1, s.k & ~1} : s;
    }

    void carve(const Solid& solid) {
        const auto range = [&](double least_m, double most_m, int block) {
            return std::pair{std::max(0, first_at_or_above(least_m) - block * kBlockSide - 1),
                             std::min(kAlong, first_at_or_above(most_m) - block * kBlockSide + 1)};
        };
        const auto [west, east] = range(solid.least_m().x, solid.most_m().x, patch_.key.x);
        const auto [north, south] = range(solid.least_m().y, solid.most_m().y, patch_.key.y);
        const auto [bottom, top] = range(solid.least_m().z, solid.most_m().z, z_);
        const double per_step = 0.99 / patch_.step_m();
        for (int j = north; j < south; ++j) {
            for (int i = west; i < east; ++i) {
                Signs inside = 0;
                for (int k = bottom; k < top;) {
                    // The sign holds for as far as the distance.
                    const double distance_m = solid.distance_m(place_of({i, j, k}));
                    const int run = 1 + static_cast<int>(std::abs(distance_m) * per_step);
                    if (distance_m < 0) inside |= signs_between(k, k + run);
                    k += run;
                }
                Signs& signs = signs_[j * kAlong + i];
                signs = solid.edit.action == Action::dig ? signs & ~inside : signs | inside;
            }
        }
    }

    void find_signs() {
        for (int c = 0; c < kAlong * kAlong; ++c) signs_[c] = signs_between(0, tops_[c] - z_ * kBlockSide);
        solids_.clear();
        for (const Solid& solid : stack_solids_) {
            if (!solid.touches(place_of({0, 0, 0}), place_of({kBlockSide, kBlockSide, kBlockSide}))) continue;
            solids_.push_back(solid);
            carve(solid);
        }
        for (int c = 0; c < kAlong * kAlong; ++c) {
            if (!snapped_[c]) continue;
            const Sample to = moved({c % kAlong, c / kAlong, 0});
            const Signs even = signs_[to.j * kAlong + to.i] & 0x5555555555555555U;
            signs_[c] = (even | even << 1U) & kAllSigns;
        }
    }

    void add_vertices() {
        std::uint32_t count = 0;
        for (int c = 0; c < kAlong * kAlong; ++c) {
            const Signs own = signs_[c];
            crossings_[c][0].edges = c % kAlong < kBlockSide ? own ^ signs_[c + 1] : 0;
            crossings_[c][1].edges = c / kAlong < kBlockSide ? own ^ signs_[c + kAlong] : 0;
            crossings_[c][2].edges = (own ^ own >> 1U) & kAllSigns >> 1U;
            for (Crossings& along : crossings_[c]) {
                along.first = count;
                for (Signs left = along.edges; left != 0; left &= left - 1) ++count;
            }
        }
        mesh_.vertices.reserve(count + count / 6);
        mesh_.indices.reserve(7 * std::size_t{count});
        for (int c = 0; c < kAlong * kAlong && count > 0; ++c) {
            for (int axis = 0; axis < 3; ++axis) {
                for (Signs left = crossings_[c][axis].edges; left != 0; left &= left - 1) {
                    const Sample from{c % kAlong, c / kAlong, std::countr_zero(left)};
                    const Sample to{from.i + (axis == 0 ? 1 : 0), from.j + (axis == 1 ? 1 : 0),
                                    from.k + (axis == 2 ? 1 : 0)};
                    add_vertex(moved(from), moved(to), (signs_[c] >> from.k & 1U) != 0);
                }
            }
        }
    }

    void add_vertex(Sample a, Sample b, bool starts_solid) {
        const int column_a = Patch::at(a.i, a.j);
        const int column_b = Patch::at(b.i, b.j);
        const double height_a = patch_.height_m(column_a);
        const double height_b = patch_.height_m(column_b);
        const Point3 from = place_of(a);
        const Point3 to = place_of(b);
        const auto place_at = [&](double t) { return from + (to - from) * t; };
        const auto height_at = [&](double t) {
            return static_cast<float>(math::lerp(height_a, height_b, t));
        };

        near_.clear();
        for (const Solid& solid : solids_) {
            if (solid.touches({std::min(from.x, to.x), std::min(from.y, to.y), std::min(from.z, to.z)},
                              {std::max(from.x, to.x), std::max(from.y, to.y), std::max(from.z, to.z)}))
                near_.push_back(solid);
        }
        const bool land_crosses = (from.z < height_a) == starts_solid && (to.z < height_b) != starts_solid;
        double t = land_crosses ? (from.z - height_a) / ((from.z - height_a) - (to.z - height_b)) : 0;
        const bool on_land = land_crosses && std::ranges::none_of(near_, [&](const Solid& one) {
                                 return one.holds(place_at(t));
                             });
        const Solid* wall = nullptr;
        Material material = Material::air;
        if (!on_land) {
            // By signs alone, which no edit changes from afar, so it matters not which of them a level culls.
            double in = starts_solid ? 0 : 1;
            double out = 1 - in;
            for (int halving = 0; halving < 10; ++halving) {
                t = (in + out) / 2;
                (is_solid(height_at(t), near_, place_at(t)) ? in : out) = t;
            }
            t = (in + out) / 2;
            for (const Solid& solid : near_) {
                if (solid.holds(place_at(in)) != solid.holds(place_at(out))) wall = &solid;
            }
            Column column = patch_.column(t < 0.5 ? column_a : column_b);
            column.base.height_m += height_at(in) - column.height_m();
            material = material_in(settings_, column, near_, place_at(in));
        }
        if (material <= Material::water) {
            const Column column = patch_.column(t < 0.5 ? column_a : column_b);
            material = land_material(settings_, column, column.height_m());
        }
        const Point3 normal =
            wall != nullptr ? wall->normal(place_at(t)) * (wall->edit.action == Action::dig ? -1 : 1)
                            : (patch_.gradient(column_a) * (1 - t) + patch_.gradient(column_b) * t).unit();

        const int places = kPlacesInVoxel << patch_.key.level;
        const auto along = [&](int start, int end) {
            // Shifted, so that truncation rounds it.
            const int past = static_cast<int>(t * ((end - start) * places) + (2 * places + 0.5)) - 2 * places;
            return static_cast<float>((start * places + past) * (patch_.voxel_m / kPlacesInVoxel));
        };
        const auto byte = [](double part) {
            return static_cast<std::int8_t>(static_cast<int>(127 * part + 128.5) - 128);
        };
        mesh_.vertices.push_back({{along(a.i, b.i), along(a.j, b.j), along(a.k, b.k)},
                                  {byte(normal.x), byte(normal.y), byte(normal.z)},
                                  material});
        on_land_.push_back(wall == nullptr ? 1 : 0);
    }

    std::uint32_t vertex_on(int column, int k, unsigned edge) const {
        const unsigned corner = edge / 3;
        const Crossings& along = crossings_[column + (corner & 1U) + (corner >> 1U & 1U) * kAlong][edge % 3];
        std::uint32_t vertex = along.first;
        // There is seldom more than one, so this beats a population count that may not be an instruction.
        for (Signs below = along.edges & ((Signs{1} << (k + corner / 4)) - 1); below != 0; below &= below - 1)
            ++vertex;
        return vertex;
    }

    void add_triangles() {
        const std::array<Case, 256>& table = cases();
        const auto apart = [&](std::uint32_t a, std::uint32_t b) {
            return mesh_.vertices[a].place_m != mesh_.vertices[b].place_m;
        };
        for (int c = 0; c < kBlockSide * kAlong; ++c) {
            if (c % kAlong == kBlockSide) continue;
            const std::array corners{signs_[c], signs_[c + 1], signs_[c + kAlong], signs_[c + kAlong + 1]};
            const Signs any = corners[0] | corners[1] | corners[2] | corners[3];
            const Signs all = corners[0] & corners[1] & corners[2] & corners[3];
            for (Signs left = (any | any >> 1U) & ~(all & all >> 1U) & kAllSigns >> 1U; left != 0;
                 left &= left - 1) {
                const int k = std::countr_zero(left);
                Signs solid = 0;
                for (unsigned n = 0; n < 4; ++n)
                    solid |= (corners[n] >> k & 1U) << n | (corners[n] >> k & 2U) << (n + 3);
                const Case& found = table[solid];
                for (int n = 0; n < found.count; n += 3) {
                    const std::array v{vertex_on(c, k, found.edges[n]), vertex_on(c, k, found.edges[n + 1]),
                                       vertex_on(c, k, found.edges[n + 2])};
                    if (!apart(v[0], v[1]) || !apart(v[1], v[2]) || !apart(v[2], v[0])) continue;
                    for (const std::uint32_t vertex : v) mesh_.indices.push_back(vertex);
                }
            }
        }
    }

    void add_hem() {
        const auto far_m = static_cast<float>(patch_.metres(0, kBlockSide));
        std::vector<std::uint8_t> sides(mesh_.vertices.size());
        for (std::size_t v = 0; v < sides.size(); ++v) {
            const std::array<float, 3>& p = mesh_.vertices[v].place_m;
            sides[v] = on_land_[v] * ((p[0] == 0 ? 1 : 0) + (p[0] == far_m ? 2 : 0) + (p[1] == 0 ? 4 : 0) +
                                      (p[1] == far_m ? 8 : 0));
        }
        std::vector<std::uint32_t> hung(sides.size());
        const auto under = [&](std::uint32_t vertex) {
            if (hung[vertex] == 0) {
                hung[vertex] = static_cast<std::uint32_t>(mesh_.vertices.size());
                Vertex low = mesh_.vertices[vertex];
                low.place_m[2] -= static_cast<float>(kHemVoxels * patch_.step_m());
                mesh_.vertices.push_back(low);
            }
            return hung[vertex];
        };
        for (std::uint32_t first = 0; first < mesh_.surface_indices; first += 3) {
            for (std::uint32_t n = 0; n < 3; ++n) {
                const std::uint32_t a = mesh_.indices[first + n];
                const std::uint32_t b = mesh_.indices[first + (n + 1) % 3];
                if ((sides[a] & sides[b]) != 0)
                    mesh_.indices.insert(mesh_.indices.end(), {b, a, under(a), b, under(a), under(b)});
            }
        }
    }

    const Patch& patch_;
    const ChunkSettings& settings_;
    Solids stack_solids_;
    ByColumn<bool> snapped_{};
    /// The lowest sample that is above the land.
    ByColumn<int> tops_{};

    // Of the block in hand.
    int z_ = 0;
    Solids solids_;
    Solids near_;
    ByColumn<Signs> signs_{};
    ByColumn<std::array<Crossings, 3>> crossings_;
    std::vector<std::uint8_t> on_land_;
    Mesh mesh_;
};

}  // namespace

std::vector<std::shared_ptr<const Mesh>> mesh_patch(const Patch& patch, const Ground& ground,
                                                    unsigned coarser) {
    const auto mesher = std::make_unique<Mesher>(patch, ground, coarser);
    std::vector<std::shared_ptr<const Mesh>> meshes;
    for (const int z : mesher->blocks()) {
        Mesh mesh = mesher->mesh(z);
        if (!mesh.indices.empty()) meshes.push_back(std::make_shared<Mesh>(std::move(mesh)));
    }
    return meshes;
}

}  // namespace thalweg::voxel
