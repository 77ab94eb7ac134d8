#include "cli/commands/pieces.hpp"

#include <functional>

#include "cli/batch_geometry.hpp"
#include "cli/commands/derived_layer.hpp"
#include "cli/file_error.hpp"
#include "cli/run/messages.hpp"
#include "transect/decompose.hpp"

namespace transect::cli {
namespace {

using MakePieces = std::function<Pieces(const Context&, const PolygonView&)>;

void run_pieces(const char* name, const std::string& path, Destination& destination, Job& job,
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
  job.write([&] {
    DerivedLayer layer(name, input, {}, pieces.coords, pieces.size(), destination);
    std::size_t vanished = input.features().size();
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      layer.write(pieces.source[i], geometry_at(pieces, i));
      if (i == 0 || pieces.source[i] != pieces.source[i - 1]) --vanished;
    }
    layer.finish();
    if (vanished != 0)
      add_notice(path + ": features that leave no area: " + std::to_string(vanished));
  });
}

}  // namespace

void run_decompose(const DecomposeOptions& options, Destination& destination, Job& job) {
  const auto only_with = [&](bool given, PieceKind kind, const char* message) {
    if (given && options.into != kind) throw InvalidInput(message);
  };
  only_with(options.one_ring, PieceKind::simple, "--one-ring needs --into simple");
  only_with(options.delaunay, PieceKind::triangles, "--delaunay needs --into triangles");
  only_with(options.max_vertices != 0, PieceKind::convex, "--max-vertices needs --into convex");
  run_pieces("pieces", options.input, destination, job,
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

void run_inflate(const InflateCommandOptions& options, Destination& destination, Job& job) {
  run_pieces("inflated", options.input, destination, job,
             [&](const Context& context, const PolygonView& polygons) {
               return inflate(context, polygons, options.distance, options.inflate);
             });
}

void run_cut(const CutCommandOptions& options, Destination& destination, Job& job) {
  const std::vector<double>& line = options.line;
  if (line.size() != 4) throw InvalidInput("--line takes four numbers: x0,y0,x1,y1");
  run_pieces("pieces", options.input, destination, job,
             [&](const Context& context, const PolygonView& polygons) {
               return cut(context, polygons, {{line[0], line[1]}, {line[2], line[3]}}, options.cut);
             });
}

}  // namespace transect::cli
