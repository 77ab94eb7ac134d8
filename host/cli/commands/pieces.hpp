#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/output/destination.hpp"
#include "cli/run/job.hpp"
#include "transect/reshape.hpp"

// The commands that turn each polygon feature into any number of polygons.
namespace transect::cli {

enum class PieceKind : std::uint8_t { simple, monotone, triangles, convex };

struct DecomposeOptions {
  std::string input{};
  PieceKind into = PieceKind::simple;
  Fill fill = Fill::even_odd;
  bool one_ring = false;
  bool delaunay = false;
  int max_vertices = 0;
};

struct InflateCommandOptions {
  std::string input{};
  double distance = 0;
  InflateOptions inflate{};
};

struct CutCommandOptions {
  std::string input{};
  std::vector<double> line{};  ///< x0, y0, x1, y1.
  CutOptions cut{};
};

void run_decompose(const DecomposeOptions& options, Destination& destination, Job& job);
void run_inflate(const InflateCommandOptions& options, Destination& destination, Job& job);
void run_cut(const CutCommandOptions& options, Destination& destination, Job& job);

}  // namespace transect::cli
