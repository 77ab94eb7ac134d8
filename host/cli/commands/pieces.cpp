#include <functional>

#include "cli/commands/commands.hpp"
#include "cli/commands/piece_layers.hpp"
#include "cli/file_error.hpp"
#include "transect/decompose.hpp"
#include "transect/reshape.hpp"

// The commands that turn each polygon feature into any number of polygons.
namespace transect::cli {
namespace {

enum class PieceKind : std::uint8_t { simple, monotone, triangles, convex };

struct DecomposeOptions {
  std::string input{};
  PieceKind into = PieceKind::simple;
  Fill fill = Fill::even_odd;
  bool one_ring = false;
  bool delaunay = false;
  int max_vertices = 0;
};

struct CutCommandOptions {
  std::string input{};
  Segment<double> line{};
  CutOptions cut{};
};

using MakePieces = std::function<Pieces(const Context&, const PolygonView&)>;

void run_pieces(const std::string& path, Destination& destination, Job& job,
                const MakePieces& make) {
  // An empty batch has the options checked before the file is read.
  make(job.context(), Polygons{});
  const ShapeInput input = job.read([&] { return read_polygons(path); });
  const Pieces pieces = job.compute_on_cpu([&](const Context& context) {
    try {
      return make(context, input.features());
    } catch (const InvalidInput& error) {
      throw FileError(path, error.what());
    }
  });
  note_vanished(input, pieces);
  job.write([&] { write_each_piece("pieces", input, pieces, destination); });
}

void run_decompose(const DecomposeOptions& options, Destination& destination, Job& job) {
  const auto only_with = [&](bool given, PieceKind kind, const char* message) {
    if (given && options.into != kind) throw InvalidInput(message);
  };
  only_with(options.one_ring, PieceKind::simple, "--one-ring needs --into simple");
  only_with(options.delaunay, PieceKind::triangles, "--delaunay needs --into triangles");
  only_with(options.max_vertices != 0, PieceKind::convex, "--max-vertices needs --into convex");
  run_pieces(options.input, destination, job,
             [&](const Context& context, const PolygonView& polygons) {
               if (options.into == PieceKind::simple) {
                 return decompose_simple(context, polygons, {options.fill, options.one_ring});
               }
               if (options.into == PieceKind::monotone)
                 return decompose_monotone(context, polygons, options.fill);
               if (options.into == PieceKind::triangles) {
                 return decompose_triangles(context, polygons, {options.fill, options.delaunay});
               }
               return decompose_convex(context, polygons, {options.fill, options.max_vertices});
             });
}

void run_cut(const CutCommandOptions& options, Destination& destination, Job& job) {
  run_pieces(options.input, destination, job,
             [&](const Context& context, const PolygonView& polygons) {
               return cut(context, polygons, options.line, options.cut);
             });
}

}  // namespace

void add_decompose(Program& program) {
  auto [command, options] = program.add(
      "decompose", "Divide any polygons into simple, monotone, triangular or convex pieces",
      run_decompose);
  command.add_option("IN", options.input, layer_help)->required();
  add_choice(command, "--into", options.into, "simple|monotone|triangles|convex",
             "The kind of piece")
      ->required();
  command.add_flag("--one-ring", options.one_ring, "Join a simple piece's holes to its shell");
  command.add_flag("--delaunay", options.delaunay, "Constrained Delaunay triangles");
  command.add_option("--max-vertices", options.max_vertices, "In each convex piece")
      ->check(at_least(0));
  add_fill_option(command, options.fill);
}

void add_cut(Program& program) {
  auto [command, options] =
      program.add("cut", "Cut polygons along a line, ray or segment", run_cut);
  command.add_option("IN", options.input, layer_help)->required();
  auto& [start, end] = options.line;
  add_numbers(command, "--line", "X0,Y0,X1,Y1", {&start.x, &start.y, &end.x, &end.y},
              "Two points of the line")
      ->required();
  add_choice(command, "--reach", options.cut.reach, "line|ray|segment",
             "How much of the line cuts");
  add_fill_option(command, options.cut.fill);
}

}  // namespace transect::cli
