#include <cpl_json.h>
#include <cpl_minixml.h>

#include "cli/command_fixture.hpp"

namespace transect::test {
namespace {

using Bench = CommandFixture;

TEST_F(Bench, WritesItsRowsAsJsonAndPrintsTheTable) {
  const std::string table = succeed({"bench", "--only", "^clip@1000/", "--seconds", "0",
                                     "--threads", "1", "--backend", "cpu", "-o", "rows.json"});
  EXPECT_TRUE(contains(table, "\nclip ") && contains(table, "the same bytes")) << table;
  CPLJSONDocument document;
  ASSERT_TRUE(document.Load("rows.json"));
  const CPLJSONObject all = document.GetRoot();
  EXPECT_TRUE(all.GetBool("passed"));
  EXPECT_EQ(all.GetInteger("threads"), 1);
  const CPLJSONArray rows = all.GetArray("rows");
  ASSERT_EQ(rows.Size(), 4);
  EXPECT_EQ(rows[2].GetString("operation"), "clip");
  EXPECT_EQ(rows[2].GetString("backend"), "cpu-1-thread");
  EXPECT_EQ(rows[2].GetInteger("bytes"), 1000 * (16 + 4 + 20));
}

TEST_F(Bench, DrawsAChart) {
  const std::string svg = succeed({"bench", "--only", "^join@10/", "--seconds", "0", "-f", "svg"});
  EXPECT_NE(CPLXMLTreeCloser(CPLParseXMLString(svg.c_str())), nullptr);
  EXPECT_TRUE(contains(svg, ">join<"));
}

TEST_F(Bench, RefusesBadOptionsBeforeItStarts) {
  expect_refusal({"bench", "--only", "("}, {"not a regular expression"});
  expect_refusal({"bench", "--only", "nothing", "-o", "rows.json"}, {"no benchmark matches"});
  write_file("rows.json", "kept");
  expect_refusal({"bench", "-o", "rows.json"}, {"--overwrite"});
}

}  // namespace
}  // namespace transect::test
