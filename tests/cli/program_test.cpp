#include <cpl_minixml.h>

#include <cstdlib>
#include <sstream>

#include "cli/command_fixture.hpp"
#include "cli/sample_files.hpp"
#include "transect/context.hpp"

namespace transect::test {
namespace {

class Program : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("in.asc", ascii_grid(2, 2, "4 4\n0 0"));
  }
};

TEST_F(Program, InfoNamesTheBackEnds) {
  const std::string info = succeed({"info", "--threads", "1"});
  EXPECT_TRUE(contains(
      info, "cpu: threads 1, instruction set " + std::string(name(instruction_sets().back()))));
  EXPECT_TRUE(
      contains(info, cuda_support().devices.empty() ? "cuda: not available" : "cuda: device 0"));
}

TEST_F(Program, MisuseGetsOneLine) {
  expect_refusal({}, {"command", "--help"});
  expect_refusal({"contours"}, {"contours"});
  expect_refusal({"intersect", "a.csv"}, {"B is required"});
  expect_refusal({"info", "--backend", "gpu"}, {"--backend"});
  expect_refusal({"info", "--memory", "lots"}, {"--memory"});
  EXPECT_TRUE(contains(succeed({"contour", "--help"}), "--interval"));
}

TEST_F(Program, NumbersAreRoundedOnce) {
  // Just above halfway from 1 to the next float64. A long double would round it to halfway, and
  // then to 1.
  const std::string level = "1.00000000000000011102230246251565404236316680908203126";
  for (const char* option : {"--levels", "--interval"}) {
    EXPECT_TRUE(contains(succeed({"contour", "in.asc", option, level}), "1.0000000000000002,"));
  }
  expect_refusal({"contour", "in.asc", "--interval", ""}, {"--interval", "not a number"});
}

TEST_F(Program, TimingsNameEveryStage) {
  const Outcome outcome =
      run({"--timings", "contour", "in.asc", "--levels", "1", "--backend", "cpu"});
  for (const char* stage : {"read ", "upload ", "compute ", "download ", "write ", "(cpu)"}) {
    EXPECT_TRUE(contains(outcome.err, stage)) << outcome.err;
  }
}

TEST_F(Program, QuietSilencesNotices) {
  EXPECT_NE(run({"contour", "in.asc", "--levels", "9"}).err, "");
  EXPECT_EQ(run({"contour", "in.asc", "--levels", "9", "--quiet"}).err, "");
}

TEST_F(Program, CudaIsNeverSilentlyReplaced) {
  const CudaSupport cuda = cuda_support();
  if (!cuda.devices.empty()) GTEST_SKIP() << "needs a machine without a GPU";
  expect_refusal({"contour", "in.asc", "--levels", "1", "--backend", "cuda"}, {cuda.reason});
  expect_refusal({"contour", "in.asc", "--levels", "1", "--verify"}, {"--verify", cuda.reason});
}

TEST_F(Program, VerifyFindsTheBackEndsIdentical) {
  const CudaSupport cuda = cuda_support();
  if (cuda.devices.empty()) GTEST_SKIP() << "needs a GPU: " << cuda.reason;
  const Outcome outcome = run({"contour", "in.asc", "--levels", "1", "--verify"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.err, "identical"));
}

TEST_F(Program, TheManualsConsoleExamplesPrintWhatTheyShow) {
  std::string script = "transect() { '" TRANSECT_PROGRAM "' \"$@\"; }\n";
  std::string shown;
  for (const char* page : {"/command-line.md", "/expressions.md", "/publishing.md"}) {
    std::istringstream text(read_file(std::string(TRANSECT_DOCS) + page));
    bool in_example = false;
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with("```")) {
        in_example = line == "```console";
      } else if (in_example) {
        line.starts_with("$ ") ? script += line.substr(2) + '\n' : shown += line + '\n';
      }
    }
  }
  write_file("examples.sh", script);
  EXPECT_NE(std::system("sh examples.sh > printed.txt 2>&1"), -1);
  EXPECT_TRUE(contains(shown, "ray,wall,t,x,y"));
  EXPECT_EQ(read_file("printed.txt"), shown);
}

TEST_F(Program, TheDemoLeavesPicturesAndPrintsRates) {
  const std::string report = succeed({"demo"});
  for (const char* unit :
       {"cells a second", "vertices a second", "pieces a second", "regions a second",
        "rays a second", "samples a second", "pairs a second", "segments a second"}) {
    EXPECT_TRUE(contains(report, unit)) << report;
  }
  for (const char* file : {"demo/demo.svg", "demo/demo-contours.svg", "demo/demo-bands.svg",
                           "demo/demo-pairs.svg", "demo/demo-clips.svg"}) {
    const CPLXMLTreeCloser picture(CPLParseXMLFile(file));
    ASSERT_NE(picture, nullptr) << file;
    EXPECT_NE(CPLGetXMLNode(picture.get(), "=svg.path"), nullptr) << file;
  }
}

}  // namespace
}  // namespace transect::test
