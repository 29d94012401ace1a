#include "store/staged_folder.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <thread>

#include "core/error.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg {
namespace {

namespace fs = std::filesystem;
using test::message_of;
using test::ScratchFolder;
using test::write_bytes;
using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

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
pid_t start_child(const Action& action) {
    const pid_t child = ::fork();
    if (child != 0) return child;
    try {
        ::_exit(action() ? 0 : 1);
    } catch (...) {
        ::_exit(2);
    }
}

template <class Action>
bool holds_in_child(const Action& action) {
    int status = -1;
    ::waitpid(start_child(action), &status, 0);
    return status == 0;
}

/// Whether a traced child is entering a system call that may change a file. A kill before any other call
/// leaves the same files as a kill before the next of these.
bool enters_a_change(pid_t child) {
    __ptrace_syscall_info info{};
    ::ptrace(PTRACE_GET_SYSCALL_INFO, child, sizeof info, &info);
    if (info.op != PTRACE_SYSCALL_INFO_ENTRY) return false;
    if (info.entry.nr == SYS_openat) return (info.entry.args[2] & O_CREAT) != 0;
    constexpr std::array kHarmless{SYS_newfstatat, SYS_statx, SYS_getdents64, SYS_close,
                                   SYS_fcntl,      SYS_read,  SYS_getcwd,     SYS_brk};
    return std::ranges::count(kHarmless, static_cast<int>(info.entry.nr)) == 0;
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

    /// Replaces the world from the working directory `from`, and dies before its change number `call`.
    /// False if the run was over by then, or could not be traced.
    bool publish_and_die(const fs::path& from, int call) {
        const pid_t child = start_child([&] {
            fs::current_path(from);
            if (::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) != 0 || ::raise(SIGSTOP) != 0) return false;
            return publish(world, kNew).empty();
        });
        for (int status = 0; ::waitpid(child, &status, 0) == child && WIFSTOPPED(status);) {
            ::ptrace(PTRACE_SETOPTIONS, child, nullptr, PTRACE_O_TRACESYSGOOD);
            if (enters_a_change(child) && call-- == 0) {
                ::kill(child, SIGKILL);
                return ::waitpid(child, &status, 0) == child;
            }
            ::ptrace(PTRACE_SYSCALL, child, nullptr, nullptr);
        }
        return false;
    }

    void kill_at_every_step(const fs::path& from, bool needs_reader) {
        int call = 0;
        for (make_used_world(); publish_and_die(from, call); ++call, make_used_world()) {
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
