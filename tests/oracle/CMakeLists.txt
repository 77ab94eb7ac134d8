find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)
find_library(GEOS_C_LIBRARY geos_c REQUIRED)

# It sees the library's headers for their plain records, and links none of its code.
add_library(transect_oracle STATIC classes.cpp isolines.cpp overlaps.cpp polygons.cpp regions.cpp segments.cpp simplicity.cpp)
target_include_directories(transect_oracle PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_options(transect_oracle PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(transect_oracle PUBLIC ${GMPXX_LIBRARY} ${GMP_LIBRARY} ${GEOS_C_LIBRARY})
transect_compile_together(transect_oracle 0)
