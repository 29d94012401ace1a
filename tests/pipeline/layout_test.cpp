#include "pipeline/layout.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "pipeline/loading.hpp"
#include "pipeline/scratch.hpp"

namespace thalweg {
namespace {

using test::load;

TEST(Layout, SizeCountsTheLastGridAndKeepsTheGround) {
    const struct {
        const char* manifest;
        int geology_side, final_side;
    } cases[] = {{"{}", 1786, 7141},
                 {R"({"stage": "fluvial"})", 1786, 7141},
                 {R"({"size": 1009})", 253, 1009},
                 {R"({"size": 1000})", 251, 1000},
                 {R"({"size": 65})", 65, 65},
                 {R"({"size": 447, "stage": "fluvial"})", 447, 1785}};
    for (const auto& each : cases) {
        SCOPED_TRACE(each.manifest);
        const Layout layout = lay_out(load(each.manifest));
        EXPECT_EQ(layout.geology.width, each.geology_side);
        EXPECT_EQ(layout.final_grid.width, each.final_side);
        EXPECT_EQ(layout.final_grid.height, each.final_side);
        EXPECT_NEAR(layout.geology.extent_x_m(), 14280, 1e-6);
        EXPECT_NEAR(layout.final_grid.extent_y_m(), 14280, 1e-6);
    }
}

TEST(Layout, NamesTheLargestSizeThatFits) {
    const MemoryLimit limit{2e8, "the test"};
    for (const char* text : {"{}", R"({"stage": "fluvial", "size": 900000})"}) {
        Manifest manifest = load(text);
        std::string message;
        try {
            lay_out_within(manifest, limit);
        } catch (const RunError& error) {
            message = error.what();
        }
        ASSERT_THAT(message, testing::HasSubstr("the test allows 200 MB. --size "));
        manifest.size = std::stoi(message.substr(message.find("--size ") + 7));
        EXPECT_NO_THROW(lay_out_within(manifest, limit));
        ++manifest.size;
        EXPECT_THROW(lay_out_within(manifest, limit), RunError);
    }
}

TEST(Memory, TakesTheTightestCgroupOfEitherVersion) {
    const test::Scratch root;
    EXPECT_EQ(cgroup_memory_bytes(root.path()), std::nullopt);

    root.write("proc/self/cgroup", "0::/jobs/ours\n");
    root.write("sys/fs/cgroup/jobs/ours/memory.max", "max\n");
    EXPECT_EQ(cgroup_memory_bytes(root.path()), std::nullopt);
    root.write("sys/fs/cgroup/jobs/memory.max", "3000\n");
    root.write("sys/fs/cgroup/memory.max", "5000\n");
    EXPECT_EQ(cgroup_memory_bytes(root.path()), 3000);

    root.write("proc/self/cgroup", "5:cpu:/a\n4:memory:/b\n");
    root.write("sys/fs/cgroup/memory/b/memory.limit_in_bytes", "700\n");
    EXPECT_EQ(cgroup_memory_bytes(root.path()), 700);
}

}  // namespace
}  // namespace thalweg
