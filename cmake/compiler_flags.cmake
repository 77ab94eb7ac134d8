# Warnings and sanitizers for every target of the project.
set(transect_warnings -Wall -Wextra -Wshadow)
if(TRANSECT_WERROR)
  list(APPEND transect_warnings -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${transect_warnings}>")

if(TRANSECT_SANITIZE)
  add_compile_options(
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${TRANSECT_SANITIZE};-fno-sanitize-recover=all>")
  add_link_options(-fsanitize=${TRANSECT_SANITIZE})
endif()
