#include "store/staged_folder.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <set>
#include <thread>

#include "core/error.hpp"
#include "store/file_batch.hpp"
#include "store/output_file.hpp"
#include "support/scratch_folder.hpp"
#include "support/traced_child.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using test::act_and_die;
using test::message_of;
using test::ScratchFolder;
using test::write_bytes;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

#ifdef SYS_unlink
constexpr int kUnlink = SYS_unlink;
#else
constexpr int kUnlink = SYS_unlinkat;
#endif
constexpr FolderKind kKind{"world", "index"};
const Files kOld{{"index", "old"}, {"maps/a", "old"}, {"maps/stale", "old"}, {"gone/stale", "old"}};
const Files kNew{{"index", "new"}, {"maps/a", "new"}, {"fields/b", "new"}};
const Files kUsers{{"notes", "mine"}, {"maps/sketch", "mine"}, {"own/deep/file", "mine"}};

Files operator+(Files a, const Files& b) {
    a.insert(b.begin(), b.end());
    return a;
}

std::vector<std::string> publish(const fs::path& folder, const Files& files) {
    StagedFolder out(folder, kKind);
    for (const auto& [name, bytes] : files) out.write(name, bytes);
    return out.commit();
}

Files visible_files(const fs::path& folder) {
    Files files;
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        if (entry.is_regular_file() && name[0] != '.') files[name] = test::read_bytes(entry);
    }
    return files;
}

int staging_folders(const fs::path& root) {
    int count = 0;
    for (const auto& entry : fs::recursive_directory_iterator(root)) {
        count += entry.path().filename().string().find(".thalweg-") != std::string::npos ? 1 : 0;
    }
    return count;
}

template <class Action>
bool holds_in_child(const Action& action) {
    int status = -1;
    ::waitpid(test::start_child(action), &status, 0);
    return status == 0;
}

/// Permissions do not bind root.
bool become_ordinary_user() {
    return ::geteuid() != 0 || (::setgid(65534) == 0 && ::setuid(65534) == 0);
}

class StagedFolderTest : public testing::Test {
protected:
    void make_used_world() {
        fs::remove_all(world);
        publish(world, kOld);
        for (const auto& [name, bytes] : kUsers) write_bytes(world / name, bytes);
    }

    void kill_at_every_step(const fs::path& from, bool needs_reader) {
        const auto replace = [&] {
            fs::current_path(from);
            publish(world, kNew);
        };
        int call = 0;
        for (make_used_world(); act_and_die(call, replace); ++call, make_used_world()) {
            SCOPED_TRACE(call);
            ASSERT_THAT(visible_files(world), testing::IsSupersetOf(kUsers));
            if (needs_reader && !fs::exists(world / "index")) finish_interrupted_commit(world);
            ASSERT_THAT(visible_files(world), testing::AnyOf(kOld + kUsers, kNew + kUsers));
            publish(world, {{"index", "next"}});
            ASSERT_EQ(visible_files(world), (Files{{"index", "next"}} + kUsers));
            ASSERT_EQ(staging_folders(scratch.path()), 0);
        }
        if (call == 0) GTEST_SKIP() << "this system does not allow ptrace";
        EXPECT_GT(call, 20);
    }

    const test::InMemory in_memory;
    ScratchFolder scratch;
    fs::path world = scratch / "world";
};

TEST_F(StagedFolderTest, ReplacesOurFilesAndKeepsTheUsers) {
    make_used_world();
    fs::create_symlink("nowhere", world / "link");
    fs::create_directory(world / "empty");
    fs::permissions(world, fs::perms::owner_all);
    publish(world, kNew);
    EXPECT_EQ(visible_files(world), kNew + kUsers);
    EXPECT_TRUE(fs::is_symlink(world / "link") && fs::is_directory(world / "empty"));
    EXPECT_FALSE(fs::exists(world / "gone"));
    EXPECT_EQ(fs::status(world).permissions(), fs::perms::owner_all);
    EXPECT_EQ(staging_folders(scratch.path()), 0);
}

TEST_F(StagedFolderTest, AKillAtAnyMomentLeavesOneWholeWorld) {
    kill_at_every_step(scratch.path(), false);
}

TEST_F(StagedFolderTest, AKillInsideTheWorkingDirectoryIsRecovered) {
    kill_at_every_step(world, true);
}

TEST_F(StagedFolderTest, TheNewFilesAreOnTheDiskBeforeTheSwapAndTheSwapBeforeTheOldGo) {
    make_used_world();
    bool swapped = false;
    std::set<fs::path> before, after;
    const auto watch = [&](pid_t child, const __ptrace_syscall_info& info) {
        if (info.entry.nr == SYS_fsync) {
            const fs::path file = fs::read_symlink(fmt::format("/proc/{}/fd/{}", child, info.entry.args[0]));
            (swapped ? after : before).insert(detail::unstaged(file));
        }
        swapped = swapped || (info.entry.nr == SYS_renameat2 && info.entry.args[4] == RENAME_EXCHANGE);
        return swapped && info.entry.nr == kUnlink;
    };
    test::follow([&] { publish(world, kNew); }, watch);
    if (!swapped) GTEST_SKIP() << "this system does not allow ptrace, or cannot swap folders";
    for (const char* name : {"index", "maps/a", "fields/b", ".thalweg", "maps", "own/deep"})
        EXPECT_TRUE(before.contains(world / name)) << name;
    EXPECT_TRUE(after.contains(scratch.path()));
}

TEST_F(StagedFolderTest, AKillInABatchLeavesAllItsFilesOrNoneAndSparesALaterEdit) {
    const auto save = [&](const char* bytes) {
        FileBatch batch(scratch.path());
        for (const char* name : {"art/map", "legend", "index"}) batch.add(scratch / name, bytes);
        batch.commit();
    };
    int halfway = 0;
    int call = 0;
    for (save("old"); act_and_die(call, [&] { save("new"); }); ++call, save("old")) {
        SCOPED_TRACE(call);
        Files left = visible_files(scratch.path());
        const bool edit = left["art/map"] != left["legend"];
        if (edit) write_bytes(scratch / "legend", "by hand");
        halfway += edit ? 1 : 0;
        finish_interrupted_batch(scratch / "index");
        const std::string kept = test::read_bytes(scratch / "index");
        Files expected{{"art/map", kept}, {"legend", edit ? "by hand" : kept}, {"index", kept}};
        if (edit) expected["legend.kept"] = "new";
        ASSERT_EQ(visible_files(scratch.path()), expected);
        ASSERT_EQ(staging_folders(scratch.path()), 0);
        fs::remove(scratch / "legend.kept");
    }
    if (call == 0) GTEST_SKIP() << "this system does not allow ptrace";
    EXPECT_GT(halfway, 0);
}

TEST_F(StagedFolderTest, AnAbandonedRunLeavesNothing) {
    StagedFolder(scratch / "a/b/world", kKind).write("index", "new");
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST_F(StagedFolderTest, AFailedWriteIsARunErrorAndHarmsNothing) {
    make_used_world();
    EXPECT_TRUE(holds_in_child([&] {
        const rlimit two_bytes{2, 2};
        return std::signal(SIGXFSZ, SIG_IGN) != SIG_ERR && ::setrlimit(RLIMIT_FSIZE, &two_bytes) == 0 &&
               message_of<RunError>([&] { publish(world, kNew); }).find("disk space") != std::string::npos;
    }));
    EXPECT_EQ(visible_files(world), kOld + kUsers);
    EXPECT_EQ(staging_folders(scratch.path()), 0);
}

TEST(WriteErrors, AFullDiskIsAFailedRunAndNamesTheFileThatTheUserKnows) {
    EXPECT_THROW(throw_folder_error("Bake_001", EDQUOT), RunError);
    EXPECT_THROW(throw_folder_error("Bake_001", EROFS), InputError);
    EXPECT_THAT(message_of<RunError>([] { throw_write_error("a/.world.thalweg-Ab12Cd/new/new/x", ENOSPC); }),
                HasSubstr(" a/world/new/x: "));
}

TEST_F(StagedFolderTest, RefusesWhatIsNotOurs) {
    write_bytes(scratch / "thesis/index", "mine");
    publish(world, kOld);
    EXPECT_THAT(message_of<InputError>([&] { publish(scratch / "thesis", kNew); }),
                HasSubstr("not a Thalweg world"));
    EXPECT_THAT(message_of<InputError>([&] { publish(scratch / "thesis/index", kNew); }),
                HasSubstr("is a file"));
    EXPECT_THROW(publish(scratch / "thesis/index/world", kNew), InputError);
    EXPECT_THROW(StagedFolder(world, {"tiles"}), InputError);
    EXPECT_EQ(visible_files(scratch / "thesis"), (Files{{"index", "mine"}}));
}

TEST_F(StagedFolderTest, RefusesAFolderThatFillsUpDuringTheRun) {
    StagedFolder out(world, kKind);
    out.write("index", "new");
    write_bytes(world / "index", "mine");
    EXPECT_THROW(out.commit(), InputError);
    EXPECT_EQ(visible_files(world), (Files{{"index", "mine"}}));
}

TEST_F(StagedFolderTest, RenamesAUsersFileThatIsInTheWay) {
    publish(world, kOld);
    write_bytes(world / "height.png", "mine");
    EXPECT_THAT(publish(world, {{"height.png", "new"}}), testing::ElementsAre(HasSubstr("height.kept.png")));
    EXPECT_EQ(visible_files(world), (Files{{"height.png", "new"}, {"height.kept.png", "mine"}}));
}

TEST_F(StagedFolderTest, FollowsLinksAndSlashes) {
    fs::create_directory_symlink("far/world", scratch / "link");
    publish(scratch / "link/", kOld);
    publish(scratch / "link/.", kNew);
    EXPECT_TRUE(fs::is_symlink(scratch / "link"));
    EXPECT_EQ(visible_files(scratch / "far/world"), kNew);
}

TEST_F(StagedFolderTest, LeavesTheWorkingDirectoryUsable) {
    make_used_world();
    EXPECT_TRUE(holds_in_child([&] {
        fs::current_path(world);
        publish(".", kNew);
        return visible_files(".") == kNew + kUsers;
    }));
}

TEST_F(StagedFolderTest, NeedsOnlyTheFolderItselfToBeWritable) {
    fs::create_directory(world);
    fs::permissions(world, fs::perms::all);
    fs::permissions(scratch.path(), fs::perms{0555});
    EXPECT_TRUE(holds_in_child([&] {
        return become_ordinary_user() && publish(world, kOld).empty() && publish(world, kNew).empty() &&
               message_of<InputError>([&] {
                   StagedFolder(scratch / "other", kKind);
               }).starts_with("cannot write");
    }));
    fs::permissions(scratch.path(), fs::perms::owner_all);
    EXPECT_EQ(visible_files(world), kNew);
}

TEST_F(StagedFolderTest, RivalRunsLeaveTheWorldOfOne) {
    std::vector<std::jthread> runs;
    for (const Files* files : {&kOld, &kNew, &kOld, &kNew}) {
        runs.emplace_back([&, files] {
            for (int i = 0; i < 25; ++i) EXPECT_NO_THROW(publish(world, *files));
        });
    }
    runs.clear();
    EXPECT_THAT(visible_files(world), testing::AnyOf(kOld, kNew));
    EXPECT_EQ(staging_folders(scratch.path()), 0);
}

}  // namespace
}  // namespace thalweg
