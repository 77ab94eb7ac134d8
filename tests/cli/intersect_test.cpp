#include <cmath>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

class IntersectCommand : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("b.csv", "x0,y0,x1,y1\n0,4,4,0\n0,1,1,1\n");
  }
};

TEST_F(IntersectCommand, NanAndInfinityMarkOnlyTheirRow) {
  for (const std::string cell : {"nan", "NaN", "-inf", "1e300"}) {
    write_file("a.csv", "x0,y0,x1,y1\n0,0,4,4\n0,0," + cell + ",0\n");
    const Outcome outcome = run({"intersect", "a.csv", "b.csv"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_TRUE(contains(outcome.out, "0,0,cross,0.5,0.5,inside,inside\n1,1,invalid,,,"));
    EXPECT_TRUE(contains(outcome.err, "invalid: 1"));
  }
}

TEST_F(IntersectCommand, EmptyTablesGiveAHeader) {
  write_file("a.csv", "x0,y0,x1,y1\n");
  EXPECT_EQ(succeed({"intersect", "a.csv", "a.csv"}), "a,b,relation,lambda,mu,on_ab,on_cd\n");
}

TEST_F(IntersectCommand, MismatchedLengthsAndMissingFilesAreRefused) {
  write_file("a.csv", "x0,y0,x1,y1\n0,0,4,4\n");
  expect_refusal({"intersect", "a.csv", "b.csv"}, {"b.csv: has 2 segments", "a.csv has 1"});
  expect_refusal({"intersect", "b.csv", "absent.csv"}, {"absent.csv", "No such file"});
  expect_refusal({"intersect", "absent.gpkg", "b.csv"}, {"absent.gpkg", "No such file"});
}

TEST_F(IntersectCommand, DegeneratePairsGetTheirKnownAnswers) {
  REQUIRE_SHARED_DATA();
  const std::string cases = shared_path("cases/pairs-float64.csv");
  const std::string text = read_file(cases);
  const std::string rows = text.substr(std::string_view("ax,ay,bx,by,cx,cy,dx,dy").size());
  write_file("a.csv", "x0,y0,x1,y1,cx,cy,dx,dy" + rows);
  write_file("b.csv", "ax,ay,bx,by,x0,y0,x1,y1" + rows);
  succeed({"intersect", "a.csv", "b.csv", "-o", "out.csv"});

  const auto expected = read_back(cases).features;
  const auto found = read_back("out.csv").features;
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (const char* field : {"relation", "on_ab", "on_cd"}) {
      ASSERT_EQ(found[i].cells.at(field), expected[i].cells.at(field)) << "row " << i;
    }
    for (const char* field : {"lambda", "mu"}) {
      ASSERT_EQ(found[i].cells.at(field).empty(), expected[i].cells.at(field).empty()) << i;
      if (found[i].cells.at(field).empty()) continue;
      const double truth = expected[i].number(field);
      ASSERT_NEAR(found[i].number(field), truth, 1e-12 * std::max(1.0, std::abs(truth))) << i;
    }
  }
}

}  // namespace
}  // namespace transect::test
