// Must not compile: the CPU may be asked to call this functor, which would end the process.
#include "transect/trace.hpp"

struct Slope {
  __device__ double operator()(double x, double y) const { return x - y; }
};

int main() { return transect::trace(transect::Context(), Slope{}, {{0, 0, 9, 9}, {1, 1}}).size(); }
