find_package(TBB 2021 REQUIRED)
find_package(Threads REQUIRED)

# A source is built by being in one of these folders.
function(transect_sources_in variable extension)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.${extension}")
  file(GLOB found CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${found} PARENT_SCOPE)
endfunction()
transect_sources_in(transect_host_sources cpp
  host/api host/backend host/bake host/cpu host/expression host/polygon host/runtime host/stream)
transect_sources_in(transect_shared_steps cu
  kernels/contours kernels/index kernels/queries kernels/trace)
transect_sources_in(transect_gpu_steps cu kernels/gpu)
set(transect_kernel_sources ${transect_shared_steps} ${transect_gpu_steps})

add_library(transect STATIC ${transect_host_sources})
add_library(transect::transect ALIAS transect)
target_compile_features(transect PUBLIC cxx_std_20)
target_include_directories(transect PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                    PRIVATE host)
target_link_libraries(transect PRIVATE TBB::tbb Threads::Threads)
set_source_files_properties(host/api/context.cpp PROPERTIES
                            COMPILE_DEFINITIONS TRANSECT_VERSION="${PROJECT_VERSION}")
if(TRANSECT_SANITIZE MATCHES address)
  target_compile_definitions(transect PRIVATE TRANSECT_SANITIZE_ADDRESS)
endif()
set_target_properties(transect PROPERTIES POSITION_INDEPENDENT_CODE ON)

# Identical bytes need every rounding to be the one that is written, in users' code too.
target_compile_options(transect PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;--fmad=false;-Xcompiler=-ffp-contract=off>")
# These change no value. They let the compiler compute both arms of a selection, and so vectorise.
target_compile_options(transect PUBLIC
  "$<$<COMPILE_LANGUAGE:CXX>:-fno-trapping-math;-fno-math-errno>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fno-trapping-math,-fno-math-errno>")
target_compile_options(transect PRIVATE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:--param=vect-epilogues-nomask=0;-fno-semantic-interposition>"
  # GCC would otherwise turn the rules' selections into branches before its vectoriser sees them.
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-fno-thread-jumps;-fno-tree-pre;-fno-tree-sink>")

add_subdirectory(host/cpu/steps)
target_sources(transect PRIVATE $<TARGET_OBJECTS:transect_cpu_steps>)

if(TRANSECT_HAS_CUDA)
  # Before 3.31, CMake does not join CUDA files by itself.
  list(LENGTH transect_kernel_sources kernel_count)
  math(EXPR last_kernel "${kernel_count} - 1")
  foreach(first RANGE 0 ${last_kernel} 8)
    list(SUBLIST transect_kernel_sources ${first} 8 unit_sources)
    list(TRANSFORM unit_sources REPLACE ".+" "#include \"\\0\"\n")
    string(JOIN "" unit_text ${unit_sources})
    set(unit ${PROJECT_BINARY_DIR}/kernels_${first}.cu)
    file(CONFIGURE OUTPUT ${unit} CONTENT "${unit_text}")
    set_source_files_properties(${unit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_sources(transect PRIVATE ${unit})
  endforeach()
  set(cuda_layer current_device.cpp runtime.cpp sort.cu support.cu)
  list(TRANSFORM cuda_layer PREPEND kernels/cuda/)
  target_sources(transect PRIVATE ${cuda_layer})
  set_source_files_properties(${cuda_layer} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_include_directories(transect PRIVATE . kernels/cuda kernels/gpu)
  target_link_libraries(transect PRIVATE $<BUILD_INTERFACE:CUDA::cudart_static> ${CMAKE_DL_LIBS})
else()
  target_sources(transect PRIVATE kernels/cuda/without_toolkit.cpp)
endif()

transect_compile_together(transect 10)
