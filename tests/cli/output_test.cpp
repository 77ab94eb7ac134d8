#include <cpl_minixml.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <random>
#include <thread>

#include "cli/command_fixture.hpp"
#include "cli/file_error.hpp"
#include "cli/output/destination.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"

namespace transect::test {
namespace {

namespace fs = std::filesystem;

const std::array<std::string, 4> lossless_files{"out.gpkg", "out.fgb", "out.geojson", "out.csv"};

/// Writes a grid of noise, whose contours fill several hundred kilobytes.
void write_noise_grid() {
  std::mt19937 random(1);
  std::string body;
  for (int i = 0; i < 100 * 100; ++i) body += std::to_string(random() % 100) + ' ';
  write_file("in.asc", ascii_grid(100, 100, body));
}

Arguments contour_to(const std::string& file) {
  return {"contour", "in.asc", "--interval", "30", "--overwrite", "-o", file};
}

class Output : public CommandFixture {
 protected:
  /// Starts a run that waits for ever with its output staged, since nobody writes to its input.
  [[nodiscard]] pid_t start_stuck(const std::string& output) const {
    mkfifo("pipe.csv", 0600);
    const std::size_t before = claims();
    const pid_t program = start({"join", "pipe.csv", "-o", output, "--overwrite"});
    for (int tries = 0; claims() == before && tries < 6000; ++tries) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    EXPECT_GT(claims(), before);
    return program;
  }

  /// How many staging folders say which output they are for.
  static std::size_t claims() {
    return std::ranges::count_if(folder_listing(), [](const std::string& name) {
      return !read_file(name + "/claim").empty();
    });
  }
};

TEST_F(Output, EveryBitAndTheRowOrderSurvive) {
  // Numbers that rounding to 15 digits, or tidying runs of 0s and 9s, would change.
  std::vector<Point<double>> vertices{{0.1 + 0.2, 1.0000000000000002},
                                      {0.9999999999999999, -1.2345678901234567e-30},
                                      {4503599627370497.0, 1.2345678901234567e+55}};
  std::mt19937 random(1);
  std::uniform_real_distribution<double> anywhere(-1e6, 1e6);
  while (vertices.size() < 200) vertices.push_back({anywhere(random), anywhere(random)});

  for (const std::string& file : lossless_files) {
    SCOPED_TRACE(file);
    cli::Destination destination({.path = file});
    const auto writer =
        destination.open({"lines", {{"x", cli::FieldType::real}}, cli::GeometryKind::line}, {});
    for (std::size_t i = 0; i + 1 < vertices.size(); ++i) {
      writer->write(std::array{cli::Value{vertices[i].x}},
                    {cli::GeometryKind::line, std::span(vertices).subspan(i, 2)}, {});
    }
    writer->finish();

    const auto found = read_back(file).features;
    ASSERT_EQ(found.size(), vertices.size() - 1);
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_EQ(found[i].vertices, (std::vector{vertices[i], vertices[i + 1]})) << "row " << i;
      ASSERT_EQ(found[i].number("x"), vertices[i].x) << "row " << i;
    }
  }
}

TEST_F(Output, PointsAndPolygonsWithHolesAreWritten) {
  const std::vector<Point<double>> coords{{7, 8}, {0, 0}, {9, 0}, {0, 9}, {0, 0},
                                          {1, 1}, {1, 2}, {2, 1}, {1, 1}};
  const std::array<std::int64_t, 3> rings{1, 5, 9};
  const std::vector<std::pair<cli::Geometry, std::string>> shapes{
      {{cli::GeometryKind::point, std::span(coords).first(1)}, "POINT (7 8)"},
      {{cli::GeometryKind::polygon, coords, rings},
       "POLYGON ((0 0,9 0,0 9,0 0),(1 1,1 2,2 1,1 1))"}};
  for (const std::string& file : lossless_files) {
    for (const auto& [shape, wkt] : shapes) {
      cli::Destination destination({.path = file, .overwrite = true});
      const auto writer =
          destination.open({"shapes", {{"n", cli::FieldType::integer}}, shape.kind}, {});
      for (const std::size_t n : {0, 1})
        writer->write(std::array{cli::integer_value(n)}, shape, {});
      writer->finish();
      EXPECT_EQ(read_back(file).features.at(1).wkt, wkt) << file;
    }
  }
}

TEST_F(Output, AttributesKeepTheirTypesAndTheCrs) {
  write_file(
      "a.geojson",
      geojson(
          {{R"({"type":"LineString","coordinates":[[0,0],[1,1],[2,0]]})",
            R"("fid":5,"big":9007199254740993,"lit":true,"built":"2020-02-29","city":"Zürich")"}}));
  write_file("b.csv", "0,0,1,0\n0,0,1,0\n");
  for (const std::string file : {"out.gpkg", "out.geojson"}) {
    succeed({"intersect", "a.geojson", "b.csv", "-o", file});
    const ReadLayer layer = read_back(file);
    EXPECT_EQ(layer.epsg, "32618");
    const auto& cells = layer.features.at(1).cells;
    EXPECT_EQ(cells.at("a_fid"), "5");
    EXPECT_EQ(cells.at("big"), "9007199254740993");
    EXPECT_EQ(cells.at("lit"), "1");
    EXPECT_EQ(cells.at("built"), "2020/02/29");
    EXPECT_EQ(cells.at("city"), "Zürich");
  }
}

TEST_F(Output, UsersTextStaysText) {
  write_file("a&b.geojson",
             geojson({{R"({"type":"LineString","coordinates":[[0,0],[1,1]]})",
                       R"("@sum":"=1+2","code":"-99","<b>":"</title><i a=\"1\">, &")"}}));
  write_file("b.csv", "0,0,1,0\n");
  const std::string table = succeed({"intersect", "a&b.geojson", "b.csv"});
  EXPECT_TRUE(contains(table, ",'@sum,code,<b>\n")) << table;
  EXPECT_TRUE(contains(table, R"(,'=1+2,-99,"</title><i a=""1"">, &")")) << table;

  succeed({"intersect", "a&b.geojson", "b.csv", "-o", "out.svg"});
  const CPLXMLTreeCloser picture(CPLParseXMLFile("out.svg"));
  ASSERT_NE(picture, nullptr);
  EXPECT_STREQ(CPLGetXMLValue(picture.get(), "=svg.title", ""), "a&b.geojson and b.csv");
  EXPECT_TRUE(contains(read_file("out.svg"), "&lt;b&gt;=&lt;/title&gt;&lt;i a="));
}

TEST_F(Output, BytesThatAFormatForbidsNeverReachIt) {
  write_file("a.csv",
             "n,WKT\nZ\xfcrich,\"LINESTRING (0 0,1 1)\"\n\x1b\uFFFF,\"LINESTRING (0 0,1 1)\"\n");
  const std::string picture = succeed({"intersect", "a.csv", "a.csv", "-f", "svg"});
  EXPECT_TRUE(contains(picture, "a_n=Zürich,") && contains(picture, "a_n=?,")) << picture;
  succeed({"intersect", "a.csv", "a.csv", "-o", "out.geojson"});
  EXPECT_TRUE(contains(read_file("out.geojson"), "Zürich"));
}

TEST_F(Output, APictureHasNorthAtTheTop) {
  write_file("in.asc", ascii_grid(2, 2, "4 4\n0 0"));
  // A quarter of the way down a picture 12000 units high, inside a margin of 160.
  EXPECT_TRUE(contains(succeed({"contour", "in.asc", "--levels", "3", "--format", "svg"}),
                       R"(d="M160 3160l0 0 12000 0"><title>level=3</title>)"));
}

TEST_F(Output, TheFormatAndItsOptionsCanBeChosen) {
  write_file("in.asc", ascii_grid(2, 2, "4 4\n0 0"));
  succeed({"contour", "--lco", "SIGNIFICANT_FIGURES=2", "in.asc", "--levels", "3.3333", "-o",
           "out.x", "--format", "geojson"});
  EXPECT_EQ(read_back("out.x").features.at(0).vertices.at(0).y, 1.3);
  expect_refusal(contour_to("out.unknown"), {"out.unknown", "extension"});
  expect_refusal(contour_to("absent/out.gpkg"), {"absent/out.gpkg", "No such file"});
  expect_refusal({"contour", "in.asc", "--levels", "3", "--format", "GPKG"}, {"-o"});
}

TEST_F(Output, FormatsWithoutFieldsOrGeometryGetWhatTheyHold) {
  write_file("in.asc", ascii_grid(2, 2, "4 4\n0 0"));
  succeed({"contour", "in.asc", "--levels", "3", "-o", "out.dxf"});
  EXPECT_EQ(read_back("out.dxf").features.at(0).vertices.size(), 2U);

  write_file("a.csv", "0,0,1,0\n");
  succeed({"intersect", "a.csv", "a.csv", "-o", "out.xlsx"});
  EXPECT_EQ(read_back("out.xlsx").features.at(0).cells.at("relation"), "overlap");
  expect_refusal(contour_to("out.xlsx"), {"no geometry"});
}

TEST_F(Output, AnExistingFileNeedsOverwrite) {
  write_noise_grid();
  write_file("out.gpkg", "old");
  write_file("out.dbf", "old");
  expect_refusal({"contour", "in.asc", "--interval", "30", "-o", "out.gpkg"}, {"--overwrite"});
  expect_refusal({"contour", "in.asc", "--interval", "30", "-o", "out.shp"},
                 {"out.dbf", "--overwrite"});
  EXPECT_EQ(read_file("out.gpkg") + read_file("out.dbf"), "oldold");
}

TEST_F(Output, OverwritingAShapefileLeavesNoStalePart) {
  write_noise_grid();
  for (const char* file : {"out.shp", "out.prj", "out.qix"}) write_file(file, "old");
  succeed(contour_to("out.shp"));
  EXPECT_EQ(folder_listing(),
            (std::set<std::string>{"in.asc", "out.cpg", "out.dbf", "out.shp", "out.shx"}));
  EXPECT_FALSE(read_back("out.shp").features.empty());
}

TEST_F(Output, OverwritingFollowsALinkAndKeepsPermissions) {
  write_noise_grid();
  write_file("real.csv", "old");
  const fs::perms owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions("real.csv", owner_only);
  fs::create_symlink("real.csv", "link.csv");
  succeed(contour_to("link.csv"));
  EXPECT_TRUE(fs::is_symlink("link.csv"));
  EXPECT_TRUE(read_file("real.csv").starts_with("level,WKT"));
  EXPECT_EQ(fs::status("real.csv").permissions(), owner_only);
}

TEST_F(Output, AFailedWriteLeavesTheOldFileWhole) {
  write_noise_grid();
  for (const std::string file :
       {"out.gpkg", "out.fgb", "out.geojson", "out.csv", "out.shp", "out.svg"}) {
    succeed(contour_to(file));
    const std::string old = read_file(file);
    for (const std::size_t room : {std::size_t{1000}, old.size() / 2, old.size() - 1}) {
      expect_refusal(contour_to(file), {file, "cannot write"}, {.largest_file = room});
      EXPECT_TRUE(read_file(file) == old) << file;
    }
  }
}

TEST_F(Output, GeoJsonThatOutgrowsMemoryIsRefused) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer does not start under a memory cap";
#endif
  const auto strip_to = [](const std::string& file) {
    return Arguments{"trace",     "y - 0.5 + sin(x) / 4",
                     "--bounds",  "0,0,300000,1",
                     "--cell",    "1",
                     "--threads", "1",
                     "-o",        file};
  };
  EXPECT_EQ(run(strip_to("out.csv"), {.most_memory = 140'000'000}).status, 0);
  // The JSON library fails in different ways as it gets further.
  for (const rlim_t megabytes : {140, 200, 220}) {
    expect_refusal(strip_to("out.geojson"), {"ut of memory"},
                   {.most_memory = megabytes * 1'000'000});
  }
}

TEST_F(Output, AFeatureThatGdalMightNotReadBackIsRefused) {
  for (const auto& [file, vertices] :
       {std::pair{"out.gpkg", 62'500'000}, {"out.fgb", 62'500'000}, {"out.shp", 31'300'000}}) {
    // Pages that are never written take no memory.
    const std::size_t bytes = vertices * sizeof(Point<double>);
    void* zeros = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ASSERT_NE(zeros, MAP_FAILED);
    const cli::Geometry line{cli::GeometryKind::line,
                             std::span(static_cast<const Point<double>*>(zeros), vertices)};
    cli::Destination destination({.path = file});
    const auto writer = destination.open({"lines", {}, line.kind}, {});
    EXPECT_THROW(writer->write({}, line, {}), cli::FileError) << file;
    munmap(zeros, bytes);
  }
  EXPECT_TRUE(folder_listing().empty());
}

TEST_F(Output, AFullStandardOutputIsAnError) {
  write_file("a.csv", "0,0,1,0\n");
  for (const Arguments& arguments : {Arguments{"intersect", "a.csv", "a.csv"}, Arguments{"info"}}) {
    expect_refusal(arguments, {"standard output", "No space"}, {.standard_output = "/dev/full"});
  }
}

TEST_F(Output, ASignalLeavesTheOldFileAndNothingElse) {
  write_file("out.shp", "old");
  for (const int signal : {SIGINT, SIGTERM}) {
    const pid_t program = start_stuck("out.shp");
    kill(program, signal);
    EXPECT_EQ(wait_for(program).status, -signal);
    EXPECT_EQ(folder_listing(), (std::set<std::string>{"out.shp", "pipe.csv"}));
    EXPECT_EQ(read_file("out.shp"), "old");
  }
}

TEST_F(Output, TheNextRunClearsWhatAKilledOneLeftAndNothingElse) {
  write_file("a.csv", "0,0,1,0\n");
  fs::create_directories(".transect-unfinished-theirs/files");
  const pid_t live = start_stuck("out.csv");
  std::set<std::string> kept = folder_listing();
  const pid_t killed = start_stuck("out.csv");
  kill(killed, SIGKILL);
  EXPECT_EQ(wait_for(killed).status, -SIGKILL);

  succeed({"join", "a.csv", "-o", "other.csv"});
  EXPECT_EQ(claims(), 2U);
  succeed({"join", "a.csv", "-o", "out.csv"});
  kept.insert({"other.csv", "out.csv"});
  EXPECT_EQ(folder_listing(), kept);
  kill(live, SIGTERM);
  EXPECT_EQ(wait_for(live).status, -SIGTERM);
}

}  // namespace
}  // namespace transect::test
