#pragma once

#include "bench/survey.hpp"

// Transect's own rows: on one thread, on all threads and, if there is one, on the GPU.
namespace transect::bench {

void add_segment_rows();
void add_contour_rows();
void add_query_rows();
void add_polygon_index_rows();
void add_shape_rows();

inline void add_backend_rows() {
  add_survey_rows();
  add_segment_rows();
  add_contour_rows();
  add_query_rows();
  add_polygon_index_rows();
  add_shape_rows();
}

}  // namespace transect::bench
