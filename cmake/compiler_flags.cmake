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

# Compiles a target's files so many at a time, since most of the time goes into their headers. The
# linter sets CMAKE_UNITY_BUILD, to have a command for each file.
function(transect_compile_together target files)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE ${files})
  endif()
endfunction()
