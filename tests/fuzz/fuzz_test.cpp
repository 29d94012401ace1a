// The fuzzer's targets in an ordinary build: their seeds, all that the fuzzer has found, and a few mutations.
#include <gtest/gtest.h>

#include <map>

#include "fuzz/targets.hpp"
#include "support/scratch_folder.hpp"

namespace thalweg::fuzz {
namespace {

class Fuzzing : public testing::TestWithParam<const Target*> {};

std::string head_of(const std::string& input) {
    return input.substr(0, input.find('\n'));
}

TEST_P(Fuzzing, SeedsAreAcceptedAndTheirMutationsBreakNoPromise) {
    const std::map<std::string_view, std::size_t> counts{{"world", 80}, {"saves", 100}, {"studio", 40}};
    const Target& target = *GetParam();
    const Texts seeds = target.seeds();
    const Texts words = target.words();
    for (const std::string& seed : seeds) {
        SCOPED_TRACE(head_of(seed));
        EXPECT_NO_THROW(EXPECT_TRUE(target.accepts(seed)));
    }
    const std::size_t count = counts.contains(target.name) ? counts.at(target.name) : 200;
    std::size_t accepted = 0;
    for (std::size_t i = 0; i < count; ++i) {
        const std::string input = mutate(seeds[i % seeds.size()], words, i);
        EXPECT_NO_THROW(accepted += target.accepts(input) ? 1 : 0) << i << ": " << head_of(input);
    }
    EXPECT_GT(accepted, count / 10) << "Too few mutations get past the parser to test what lies behind it.";
    EXPECT_LT(accepted, count);
}

INSTANTIATE_TEST_SUITE_P(, Fuzzing, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& each) { return std::string(each.param->name); });

/// Each is findings/TARGET/NAME.accepted or NAME.refused.
TEST(Findings, StayMended) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(source_path("tests/fuzz/findings"))) {
        if (!entry.is_regular_file()) continue;
        SCOPED_TRACE(entry.path());
        const Target* target = target_called(entry.path().parent_path().filename().string());
        ASSERT_NE(target, nullptr);
        EXPECT_NO_THROW(EXPECT_EQ(target->accepts(test::read_bytes(entry.path())),
                                  entry.path().extension() == ".accepted"));
    }
}

}  // namespace
}  // namespace thalweg::fuzz
