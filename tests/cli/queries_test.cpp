#include <cpl_minixml.h>

#include <algorithm>

#include "cli/command_fixture.hpp"
#include "cli/read_back.hpp"
#include "cli/sample_files.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

std::ptrdiff_t rows_in(const std::string& table) { return std::ranges::count(table, '\n') - 1; }

std::string level(const std::string& name) { return shared_path("data/levels/" + name + ".csv"); }

class QueryCommands : public CommandFixture {
 protected:
  void SetUp() override {
    CommandFixture::SetUp();
    write_file("walls.csv", "x0,y0,x1,y1\n2,-1,2,1\n2,1,4,1\n3,1,5,1\n3,0,3,2\n");
    write_file("rays.csv", "x0,y0,x1,y1\n0,0,8,0\n0,5,1,5\n0,3,4,-1\n");
    write_file("points.csv", "x,y\n0,0\n2.5,0\n0,4\n9,9\n");
    write_file("rooms.geojson",
               geojson({{R"({"type":"Polygon","coordinates":[[[2,-1],[4,-1],[4,1],[2,1],[2,-1]]]})",
                         R"("room":"hall")"},
                        {R"({"type":"Polygon","coordinates":[[[0,0],[4,0],[0,2],[0,0]]]})",
                         R"("room":"porch")"}}));
  }

  const std::vector<Arguments> all_queries_{
      {"join", "walls.csv"},
      {"join", "rays.csv", "rooms.geojson"},
      {"clip", "rays.csv", "rooms.geojson", "--all"},
      {"raycast", "rooms.geojson", "rays.csv"},
      {"visibility", "rooms.geojson", "points.csv"},
      {"visibility", "rooms.geojson", "points.csv", "--obstacles"},
      {"join", "points.csv", "rooms.geojson", "--within", "2"},
      {"raycast", "rooms.geojson", "rays.csv", "--radius", "0.5"},
      {"nearest", "rooms.geojson", "points.csv"},
      {"visible", "rooms.geojson", "points.csv"},
      {"overlaps", "rays.csv", "rooms.geojson"},
      {"locate", "rooms.geojson", "points.csv", "--all"}};
};

Arguments with(Arguments arguments, const Arguments& more) {
  arguments.insert(arguments.end(), more.begin(), more.end());
  return arguments;
}

TEST_F(QueryCommands, JoinGivesEachPairOnceWithItsFirstCommonPoint) {
  EXPECT_EQ(succeed({"join", "walls.csv"}),
            "a,b,relation,lambda,mu,on_ab,on_cd,x,y\n"
            "0,1,touch,1,0,end,start,2,1\n"
            "1,2,overlap,0.5,0,none,none,3,1\n"
            "1,3,cross,0.5,0.5,inside,inside,3,1\n"
            "2,3,touch,0,0.5,start,inside,3,1\n");
}

TEST_F(QueryCommands, JoinSelectsAndCountsRelations) {
  for (const auto& [words, count] :
       {std::pair("cross,touch", 3), {"t_junction", 1}, {"classic", 2}}) {
    EXPECT_EQ(rows_in(succeed({"join", "walls.csv", "--relations", words})), count) << words;
    EXPECT_EQ(succeed({"join", "--relations", words, "walls.csv", "--count"}),
              std::to_string(count) + '\n');
  }
  EXPECT_EQ(succeed({"join", "walls.csv", "walls.csv", "--count"}), "12\n");
  expect_refusal({"join", "walls.csv", "--relations", "disjoint"}, {"--relations", "cross|touch"});
  expect_refusal({"join", "walls.csv", "--count", "-o", "out.csv"}, {"--count"});
}

TEST_F(QueryCommands, AMeetingPointLiesExactlyOnALevelWallAndOnAnEnd) {
  write_file("a.csv", "0.1,-0.3,0.9,0.7\n0,0,49,49\n");
  write_file("b.csv", "0.3,0.1,5,0.1\n1,1,7,3\n");
  succeed({"join", "a.csv", "b.csv", "-o", "out.fgb"});
  const auto pairs = read_back("out.fgb").features;
  ASSERT_EQ(pairs.size(), 2U);
  EXPECT_EQ(pairs[0].number("y"), 0.1);
  EXPECT_EQ(pairs[1].vertices, (std::vector<Point<double>>{{1, 1}}));
}

TEST_F(QueryCommands, ClipAllGivesEveryHit) {
  EXPECT_EQ(succeed({"clip", "rays.csv", "rooms.geojson", "--all"}),
            "segment,polygon,hit,t_enter,t_exit,edge_enter,edge_exit,room\n"
            "0,0,1,0.25,0.5,3,1,hall\n0,1,1,0,0.5,-1,1,porch\n"
            "2,0,1,0.5,1,2,-1,hall\n2,1,1,0.5,0.75,1,0,porch\n");
}

TEST_F(QueryCommands, RaycastGivesTheFirstWallOrMinusOne) {
  EXPECT_EQ(succeed({"raycast", "walls.csv", "rays.csv"}),
            "ray,wall,t,x,y\n0,0,0.25,2,0\n1,-1,,,\n2,0,0.5,2,1\n");
  EXPECT_EQ(succeed({"raycast", "rooms.geojson", "rays.csv", "--side"}),
            "ray,wall,t,x,y,side,wall_feature,wall_edge,room\n"
            "0,4,0,0,0,,1,0,porch\n1,-1,,,,,,,\n2,2,0.5,2,1,right,0,2,hall\n");
}

TEST_F(QueryCommands, VisibilityGivesEachVisiblePairOnce) {
  EXPECT_EQ(succeed({"visibility", "walls.csv", "points.csv"}), "a,b\n0,2\n0,3\n2,3\n");
}

TEST_F(QueryCommands, APointLayerIsTakenPointByPoint) {
  write_file(
      "items.geojson",
      geojson({{"null", R"("item":"none")"},
               {R"({"type":"MultiPoint","coordinates":[[0,0,7],[0,4,7]]})", R"("item":"key")"}}));
  EXPECT_EQ(succeed({"visibility", "walls.csv", "items.geojson"}),
            "a,b,a_feature,a_item,b_feature,b_item\n0,1,1,key,1,key\n");
  expect_refusal({"visibility", "walls.csv", "rooms.geojson"}, {"feature 0", "points are needed"});
}

TEST_F(QueryCommands, LocateGivesTheFirstPolygonOrAllOfThem) {
  EXPECT_EQ(succeed({"locate", "rooms.geojson", "points.csv"}),
            "point,polygon,room\n0,1,porch\n1,0,hall\n2,-1,\n3,-1,\n");
  EXPECT_EQ(succeed({"locate", "rooms.geojson", "points.csv", "--all"}),
            "point,polygon,room\n0,1,porch\n1,0,hall\n1,1,porch\n");
}

TEST_F(QueryCommands, PagesOfAnySizeGiveTheSameRows) {
  for (const Arguments& query : all_queries_) {
    EXPECT_EQ(succeed(with(query, {"--memory", "16"})), succeed(query)) << query[0];
  }
}

TEST_F(QueryCommands, EachWritesALayerAndAPicture) {
  for (const Arguments& query : all_queries_) {
    succeed(with(query, {"-o", "out.fgb", "--overwrite"}));
    const ReadLayer layer = read_back("out.fgb");
    EXPECT_EQ(std::ssize(layer.features), rows_in(succeed(query))) << query[0];
    EXPECT_EQ(layer.epsg, query.size() == 2 ? "" : "32618") << query[0];
    const CPLXMLTreeCloser picture(CPLParseXMLString(succeed(with(query, {"-f", "svg"})).c_str()));
    EXPECT_NE(CPLGetXMLNode(picture.get(), "=svg.path"), nullptr) << query[0];
  }
}

TEST_F(QueryCommands, EmptyInputGivesAnAnswer) {
  write_file("none.csv", "x0,y0,x1,y1,x,y\n");
  EXPECT_EQ(rows_in(succeed({"join", "none.csv", "walls.csv"})), 0);
  EXPECT_EQ(rows_in(succeed({"join", "walls.csv", "none.csv"})), 0);
  EXPECT_TRUE(contains(succeed({"raycast", "none.csv", "rays.csv"}), "0,-1,,,,,\n"));
  EXPECT_EQ(rows_in(succeed({"visibility", "none.csv", "points.csv"})), 6);
  EXPECT_EQ(rows_in(succeed({"visibility", "walls.csv", "none.csv"})), 0);
  EXPECT_TRUE(contains(succeed({"nearest", "none.csv", "points.csv"}), "3,-1,,,,,"));
  EXPECT_EQ(rows_in(succeed({"visible", "none.csv", "points.csv"})), 4);
  EXPECT_EQ(rows_in(succeed({"overlaps", "walls.csv", "none.csv"})), 0);
}

TEST_F(QueryCommands, InvalidCoordinatesAreRefusedByFileAndNumber) {
  write_file("bad.csv", "x0,y0,x1,y1,x,y\n0,0,1,1,0,0\n0,nan,1,1,inf,0\n");
  expect_refusal({"join", "walls.csv", "bad.csv"}, {"bad.csv: segment 1", "NaN"});
  expect_refusal({"raycast", "walls.csv", "bad.csv"}, {"bad.csv: segment 1"});
  expect_refusal({"clip", "bad.csv", "rooms.geojson", "--all"}, {"bad.csv: segment 1"});
  expect_refusal({"visibility", "walls.csv", "bad.csv"}, {"bad.csv: point 1"});
  expect_refusal({"overlaps", "bad.csv"}, {"bad.csv: segment 1"});
}

TEST_F(QueryCommands, InputsInDifferentCrssAreRefused) {
  write_file("line.geojson",
             geojson({{R"({"type":"LineString","coordinates":[[0,0],[4,4]]})"}}, 4326));
  write_file("point.geojson", geojson({{R"({"type":"Point","coordinates":[0,0]})"}}, 4326));
  for (const Arguments& query :
       std::vector<Arguments>{{"join", "line.geojson", "rooms.geojson", "--count"},
                              {"clip", "line.geojson", "rooms.geojson", "--all"},
                              {"raycast", "rooms.geojson", "line.geojson"},
                              {"visibility", "rooms.geojson", "point.geojson"},
                              {"visibility", "rooms.geojson", "point.geojson", "--obstacles"},
                              {"join", "point.geojson", "rooms.geojson", "--within", "1"},
                              {"nearest", "rooms.geojson", "point.geojson"},
                              {"visible", "rooms.geojson", "point.geojson"},
                              {"overlaps", "line.geojson", "rooms.geojson"},
                              {"locate", "rooms.geojson", "point.geojson"}}) {
    expect_refusal(query, {"CRS", "UTM zone 18N"});
  }
}

TEST_F(QueryCommands, GameLevelsGetTheirKnownAnswers) {
  REQUIRE_SHARED_DATA();
  EXPECT_EQ(succeed({"join", level("e1m1-lines"), "--count"}), "1183\n");
  EXPECT_EQ(rows_in(succeed({"join", level("e1m5-lines"), "--relations", "touch"})), 10419);
  EXPECT_EQ(rows_in(succeed({"visibility", level("e1m1-walls"), level("e1m1-points")})), 5082);
  EXPECT_EQ(rows_in(succeed(
                {"visibility", level("e1m5-walls"), level("e1m5-points"), "--memory", "64K"})),
            4572);

  const std::string cases = shared_path("cases/e1m1-rays.csv");
  succeed({"raycast", level("e1m1-walls"), cases, "-o", "out.csv"});
  const auto expected = read_back(cases).features;
  const auto found = read_back("out.csv").features;
  ASSERT_EQ(found.size(), expected.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    ASSERT_EQ(found[i].cells.at("wall"), expected[i].cells.at("wall")) << i;
    if (found[i].cells.at("wall") == "-1") continue;
    ASSERT_NEAR(found[i].number("t"), expected[i].number("t"), 1e-12) << i;
  }
}

#ifdef NDEBUG  // Half a million edges take too long without optimisation.
TEST_F(QueryCommands, CountriesCrossCountiesAsOftenAsIsKnown) {
  REQUIRE_SHARED_DATA();
  const std::string table = succeed(
      {"join", shared_path("data/maps/countries.fgb"), shared_path("data/maps/us-counties.fgb")});
  EXPECT_EQ(rows_in(table), 8798);
  EXPECT_FALSE(contains(table, ",touch,") || contains(table, ",overlap,"));
}
#endif

}  // namespace
}  // namespace transect::test
