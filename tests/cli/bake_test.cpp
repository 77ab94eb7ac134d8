#include <box2d/box2d.h>
#include <cpl_json.h>
#include <cpl_minixml.h>
#include <gdal.h>

#include <algorithm>
#include <array>
#include <optional>

#include "cli/command_fixture.hpp"
#include "cli/gdal/dataset.hpp"
#include "cli/read_back.hpp"
#include "support/random.hpp"
#include "support/shared_data.hpp"

namespace transect::test {
namespace {

struct PngLayout {
  std::vector<int> blank;  ///< Each band's value where the pixel is not solid.
  std::vector<int> solid;
  GDALDataType type = GDT_Byte;
  std::vector<GDALColorEntry> palette{};
  std::optional<double> nodata{};
  const char* bits = nullptr;
};

const PngLayout rgba{{0, 0, 0, 0}, {9, 9, 9, 255}};

/// From rows in which '#' is solid.
void write_png(const std::string& path, const std::vector<std::string>& rows,
               const PngLayout& layout = rgba) {
  cli::load_gdal_drivers();
  const auto width = static_cast<int>(rows[0].size());
  const auto height = static_cast<int>(rows.size());
  const auto bands = static_cast<int>(layout.blank.size());
  std::vector<int> values;
  for (const std::string& row : rows) {
    for (const char c : row) {
      const std::vector<int>& pixel = c == '#' ? layout.solid : layout.blank;
      values.insert(values.end(), pixel.begin(), pixel.end());
    }
  }
  const cli::Dataset image(
      GDALCreate(GDALGetDriverByName("MEM"), "", width, height, bands, layout.type, nullptr));
  ASSERT_EQ(GDALDatasetRasterIO(image.get(), GF_Write, 0, 0, width, height, values.data(), width,
                                height, GDT_Int32, bands, nullptr, 4 * bands, 4 * bands * width, 4),
            CE_None);
  const cli::Handle<GDALColorTableH, GDALDestroyColorTable> table(GDALCreateColorTable(GPI_RGB));
  for (int i = 0; i < std::ssize(layout.palette); ++i) {
    GDALSetColorEntry(table.get(), i, &layout.palette[i]);
  }
  if (!layout.palette.empty())
    GDALSetRasterColorTable(GDALGetRasterBand(image.get(), 1), table.get());
  for (int i = 1; layout.nodata && i <= bands; ++i) {
    GDALSetRasterNoDataValue(GDALGetRasterBand(image.get(), i), *layout.nodata);
  }
  const std::array<const char*, 2> options{layout.bits, nullptr};
  GDALClose(GDALCreateCopy(GDALGetDriverByName("PNG"), path.c_str(), image.get(), FALSE,
                           options.data(), nullptr, nullptr));
}

const std::vector<std::string> block{".....", ".###.", ".###.", "....."};
const std::string block_outline = "\"POLYGON ((1 1,4 1,4 3,1 3,1 1))\"\n";

struct RealSprite {
  const char* name;
  const char* channel;
  double solid_pixels;  ///< Counted with Pillow.
};
constexpr std::array<RealSprite, 3> real_sprites{
    {{"tree", "alpha", 3214}, {"walker", "alpha", 7273}, {"horse", "dark", 43412}}};

std::string path_of(const RealSprite& sprite) {
  return shared_path(std::string("data/sprites/") + sprite.name + ".png");
}

/// A baked body as a static one in Box2D, with y upwards.
class Scene {
 public:
  /// Checks that Box2D takes each piece as it is.
  explicit Scene(const CPLJSONObject& baked) {
    const b2BodyDef still;
    ground_ = world_.CreateBody(&still);
    double area = 0;
    for (const CPLJSONObject& piece : baked.GetArray("pieces")) {
      std::vector<b2Vec2> corners;
      for (const CPLJSONObject& vertex : piece.GetArray("vertices")) {
        corners.emplace_back(vertex.ToArray()[0].ToDouble(), vertex.ToArray()[1].ToDouble());
      }
      EXPECT_LE(corners.size(), std::size_t{b2_maxPolygonVertices});
      b2PolygonShape shape;
      shape.Set(corners.data(), static_cast<int>(corners.size()));
      EXPECT_TRUE(shape.Validate());
      // Box2D puts a box in the place of a piece that it cannot use.
      for (int i = 0; i < shape.m_count; ++i) {
        EXPECT_EQ(std::ranges::count(corners, shape.m_vertices[i]), 1);
      }
      b2MassData mass{};
      shape.ComputeMass(&mass, 1);
      area += mass.mass;
      ground_->CreateFixture(&shape, 0);
    }
    // It welds vertices that are very close.
    EXPECT_NEAR(area / baked.GetDouble("area"), 1, 0.02);
  }

  struct Fall {
    b2Vec2 end;
    bool touched = false;
    bool entered = false;
  };

  Fall drop_ball(b2Vec2 from, float radius) {
    b2BodyDef moving;
    moving.type = b2_dynamicBody;
    moving.position = from;
    b2Body* ball = world_.CreateBody(&moving);
    b2CircleShape circle;
    circle.m_radius = radius;
    ball->CreateFixture(&circle, 1);
    Fall fall{};
    for (int step = 0; step < 180; ++step) {
      world_.Step(1.0F / 60, 8, 3);
      fall.end = ball->GetPosition();
      for (b2ContactEdge* edge = ball->GetContactList(); edge != nullptr; edge = edge->next) {
        fall.touched = fall.touched || edge->contact->IsTouching();
      }
      for (b2Fixture* piece = ground_->GetFixtureList(); piece != nullptr;
           piece = piece->GetNext()) {
        fall.entered = fall.entered || piece->TestPoint(fall.end);
      }
    }
    world_.DestroyBody(ball);
    return fall;
  }

 private:
  b2World world_{{0, -10}};
  b2Body* ground_;
};

class BakeCommand : public CommandFixture {
 protected:
  CPLJSONObject baked(Arguments arguments) const {
    arguments.insert(arguments.begin(), {"bake", "-o", "out.json", "--overwrite"});
    succeed(arguments);
    CPLJSONDocument document;
    EXPECT_TRUE(document.Load("out.json"));
    return document.GetRoot();
  }
  CPLJSONObject body(const Arguments& arguments) const {
    return baked(arguments).GetArray("bodies")[0];
  }
};

TEST_F(BakeCommand, EveryKindOfImageGivesTheSameBody) {
  constexpr GDALColorEntry white{255, 255, 255, 255};
  constexpr GDALColorEntry black{0, 0, 0, 255};
  const std::vector<PngLayout> with_alpha{
      rgba,
      {{7, 0}, {7, 255}},
      {{0, 0, 0, 0}, {0, 0, 0, 65535}, GDT_UInt16},
      {.blank = {1}, .solid = {0}, .palette = {white, {255, 0, 255, 0}}},
      {.blank = {200}, .solid = {3}, .nodata = 200},
      {.blank = {200, 200, 200}, .solid = {200, 200, 3}, .nodata = 200}};
  const std::vector<PngLayout> dark{{{255}, {0}},
                                    {{255, 255, 255}, {0, 0, 0}},
                                    {{65535}, {0}, GDT_UInt16},
                                    {.blank = {1}, .solid = {0}, .bits = "NBITS=1"},
                                    {.blank = {0}, .solid = {1}, .palette = {white, black}}};
  for (const auto& [channel, layouts] : {std::pair("alpha", with_alpha), std::pair("dark", dark)}) {
    std::filesystem::create_directory(channel);
    std::string expected = "body,name,outline,WKT\n";
    for (std::size_t i = 0; i < layouts.size(); ++i) {
      const std::string name = std::to_string(i);
      write_png(std::filesystem::path(channel) / (name + ".png"), block, layouts[i]);
      expected.append(name).append(",").append(name).append(",0,").append(block_outline);
    }
    write_file(std::filesystem::path(channel) / "credits.txt", "not an image");
    EXPECT_EQ(succeed({"bake", channel, "--channel", channel, "--memory", "1K"}), expected);
  }
}

TEST_F(BakeCommand, TheJsonHoldsBodiesOutlinesAndPieces) {
  write_png("frame.png", {"####.#", "#..#.#", "#..#.#", "####.#"});
  write_png("blank.png", {"."});
  const CPLJSONObject root = baked({"blank.png", "frame.png", "--scale", "2", "--y-up", "--anchor",
                                    "0.5,0", "--origin", "-1,0"});
  EXPECT_EQ(root.GetString("format") + root.GetString("y_axis"), "transect-bodiesup");
  EXPECT_EQ(root.GetInteger("version"), 1);
  EXPECT_EQ(root.GetArray("bodies")[0].GetArray("pieces").Size(), 0);
  const CPLJSONObject frame = root.GetArray("bodies")[1];
  constexpr auto plain = CPLJSONObject::PrettyFormat::Plain;
  EXPECT_EQ(frame.GetString("name"), "frame");
  EXPECT_EQ(frame.GetObj("frame").Format(plain), "[-4,0,8,8]");
  EXPECT_EQ(frame.GetDouble("area"), 64);
  ASSERT_EQ(frame.GetArray("outlines").Size(), 2);
  EXPECT_EQ(frame.GetArray("outlines")[1].GetArray("holes")[0].ToArray().Size(), 4);
  ASSERT_EQ(frame.GetArray("pieces").Size(), 5);
  EXPECT_EQ(frame.GetArray("pieces")[0].Format(plain),
            R"({"outline":0,"vertices":[[6,0],[8,0],[8,8],[6,8]]})");
}

TEST_F(BakeCommand, NamesStayTextInJsonAndPictures) {
  const std::string name = "<a>&\"\\\n\xe9";
  write_png(name + ".png", block);
  EXPECT_EQ(body({name + ".png"}).GetString("name"), "<a>&\"\\\né");
  succeed({"bake", name + ".png", "-o", "out.svg"});
  const CPLXMLTreeCloser picture(CPLParseXMLFile("out.svg"));
  ASSERT_NE(picture, nullptr);
  EXPECT_STREQ(CPLGetXMLValue(picture.get(), "=svg.title", ""), "<a>&\"\\\né.png");
  EXPECT_TRUE(contains(CPLGetXMLValue(picture.get(), "=svg.image.href", ""), "png;base64,iVBOR"));
}

TEST_F(BakeCommand, LossesAndSurprisesGetANotice) {
  write_png("two.png", {"####.#", "####.#", "####.#", "####.#"});
  EXPECT_TRUE(contains(run({"bake", "two.png", "--min-thickness", "2"}).err,
                       "too thin for a physics engine: 4.00 square pixels, 20.000%"));
  EXPECT_TRUE(contains(run({"bake", "two.png", "--min-island", "5"}).err, "islands"));
  EXPECT_TRUE(contains(run({"bake", "two.png", "--channel", "light"}).err, "empty"));
  write_png("full.png", {"##"});
  EXPECT_TRUE(contains(run({"bake", "full.png"}).err, "--channel dark"));
}

TEST_F(BakeCommand, BadInputIsRefusedByName) {
  write_png("good.png", block);
  write_png("rgb.png", block, {{255, 255, 255}, {0, 0, 0}});
  expect_refusal({"bake", "good.png", "rgb.png"}, {"rgb.png", "no alpha", "--channel", "--opaque"});
  EXPECT_EQ(body({"rgb.png", "--opaque"}).GetDouble("area"), 20);
  write_file("cut.png", read_file("good.png").substr(0, 50));
  expect_refusal({"bake", "good.png", "cut.png", "-o", "new.json"}, {"cut.png"});
  write_file("huge.vrt", R"(<VRTDataset rasterXSize="99999" rasterYSize="99999">)"
                         R"(<VRTRasterBand dataType="Byte" band="1"/></VRTDataset>)");
  expect_refusal({"bake", "huge.vrt"}, {"huge.vrt", "limit"});
  expect_refusal({"bake", "good.png", "--threshold", "256"}, {"threshold"});
  expect_refusal({"bake", "good.png", "--origin", "1"}, {"--origin", "X,Y"});
}

TEST_F(BakeCommand, RealSpritesKeepTheirArea) {
  REQUIRE_SHARED_DATA();
  for (const RealSprite& sprite : real_sprites) {
    succeed({"bake", path_of(sprite), "--channel", sprite.channel, "--tolerance", "0.5", "-o",
             "out.fgb", "--overwrite"});
    EXPECT_NEAR(total_area(read_back("out.fgb").features) / sprite.solid_pixels, 1, 0.03)
        << sprite.name;
  }
}

TEST_F(BakeCommand, InBox2DABallComesToRestInABakedCup) {
  write_png("cup.png", {"##....##", "##....##", "########", "########"});
  Scene scene(body({"cup.png", "--y-up", "--scale", "0.5"}));
  const Scene::Fall fall = scene.drop_ball({2, 5}, 0.25F);
  EXPECT_FALSE(fall.entered);
  EXPECT_NEAR(fall.end.x, 2, 0.01);
  EXPECT_NEAR(fall.end.y, 1.25, 0.02);
}

TEST_F(BakeCommand, Box2DLoadsEveryPieceOfNoiseAtAnyScale) {
  Random random(1);
  std::string pixels(40 * 40, '\0');
  for (char& pixel : pixels) pixel = static_cast<char>(random.bits());
  write_file("noise.pgm", "P5 40 40 255\n" + pixels);
  for (const char* scale : {"1", "0.02", "0.005"}) {
    const CPLJSONObject noise =
        body({"noise.pgm", "--channel", "light", "--tolerance", "0.25", "--scale", scale});
    EXPECT_GT(noise.GetArray("pieces").Size(), 50);
    const Scene loaded(noise);
  }
}

TEST_F(BakeCommand, InBox2DBallsStayOutOfRealSprites) {
  REQUIRE_SHARED_DATA();
  for (const RealSprite& sprite : real_sprites) {
    SCOPED_TRACE(sprite.name);
    const CPLJSONObject baked = body({path_of(sprite), "--channel", sprite.channel, "--y-up",
                                      "--scale", "0.03125", "--anchor", "0.5,1"});
    Scene scene(baked);
    const auto width = static_cast<float>(baked.GetDouble("width") / 32);
    for (int i = -5; i <= 5; ++i) {
      const Scene::Fall fall = scene.drop_ball({width * static_cast<float>(i) / 22, 1}, 0.1F);
      EXPECT_TRUE(fall.touched) << i;
      EXPECT_FALSE(fall.entered) << i;
    }
  }
}

}  // namespace
}  // namespace transect::test
