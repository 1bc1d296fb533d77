# Compiler settings, and the rule that makes one library of each source folder.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

if(MSVC)
  add_compile_options(/utf-8 $<$<C_COMPILER_ID:MSVC>:/experimental:c11atomics>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
                      -Wmissing-prototypes -Wvla -Wformat=2 -Wno-missing-field-initializers)
  # Integer constants are enums here, and newer versions of clang warn when one meets a float.
  add_compile_options($<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
  # A fused multiply-add rounds differently, and levels are read in floating point.
  add_compile_options(-ffp-contract=off)
endif()
if(TICKBOX_WERROR)
  add_compile_options(-Werror)
endif()
if(TICKBOX_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined,float-cast-overflow)
endif()
option(TICKBOX_FUZZ "Build the fuzz targets, with clang's libFuzzer" OFF)
if(TICKBOX_FUZZ)
  # Tracing comparisons, most of which are UBSan's, would take over half of the time, and bring in addresses,
  # which differ from run to run.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp,stack-depth,indirect-calls)
endif()

if(TICKBOX_SERVER)
  find_package(PkgConfig REQUIRED)
else()
  find_package(PkgConfig QUIET)
endif()

# tbx_module(FOLDER [LIBRARY ...]) builds FOLDER's sources as tbx_<its last name>. A module sees only the
# headers of the trees that it links, which keeps the SDK and the server apart.
function(tbx_module folder)
  get_filename_component(name ${folder} NAME)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
  add_library(tbx_${name} STATIC ${sources})
  target_include_directories(tbx_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(tbx_${name} PUBLIC ${ARGN})
endfunction()
