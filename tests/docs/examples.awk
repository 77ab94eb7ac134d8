# Makes one program of the C++ examples on the given pages. Those of a page continue one another, and
# may use `context`. One that opens a GPU is compiled everywhere, but runs only where there is one.
BEGIN {
  print "#undef NDEBUG\n#include <atomic>\n#include <cassert>\n#include <vector>"
  print "#include \"transect/transect.hpp\"\nint main() {\nconst transect::Context context;"
}

function end_page() {
  for (; open_scopes > 0; --open_scopes) print "}"
}

FNR == 1 { end_page() }

/^```$/ && in_example {
  in_example = 0
  ++examples
  if (example ~ /Context::cuda\([^)]*\);/) {
    print "if (!transect::cuda_support().devices.empty()) {\n" example "}"
  } else {
    print "{\n" example
    ++open_scopes
  }
}

in_example { example = example $0 "\n" }

/^```cpp$/ {
  in_example = 1
  example = "#line " FNR + 1 " \"" FILENAME "\"\n"
}

END {
  end_page()
  print "}"
  exit examples == 0
}
