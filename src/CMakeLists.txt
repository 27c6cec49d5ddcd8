# Each layer may use only those before it.
set(layers core kernels linalg image features coding codebook pooling dataset classifier pipeline
           cluster evaluation report)

list(TRANSFORM layers APPEND "/*" OUTPUT_VARIABLE patterns)
file(GLOB sources CONFIGURE_DEPENDS ${patterns})
add_custom_command(
  OUTPUT layers.checked
  COMMAND ${CMAKE_COMMAND} "-DLAYERS=${layers}" -DSOURCE_DIR=${CMAKE_CURRENT_SOURCE_DIR}
          -P ${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake
  COMMAND ${CMAKE_COMMAND} -E touch layers.checked
  DEPENDS ${sources}
  COMMENT "Checking the layers"
  VERBATIM)

# The report's page, style and script become string literals.
foreach(name page.html page.css page.js)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/${name})
  file(READ report/${name} text)
  file(CONFIGURE OUTPUT ${name}.inc CONTENT "R\"literal(@text@)literal\"" @ONLY)
endforeach()

add_library(patchlex STATIC ${sources} layers.checked)
patchlex_compile_by_folder(patchlex)
# Highway includes each kernel's file once per instruction set, and Eigen gets flags of its own.
file(GLOB apart kernels/*.cc linalg/dense.cc)
set_source_files_properties(${apart} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(patchlex::patchlex ALIAS patchlex)
target_compile_features(patchlex PUBLIC cxx_std_20)
target_include_directories(patchlex
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(patchlex PRIVATE
  fmt::fmt hwy::hwy TBB::tbb PkgConfig::patchlex_tiff PkgConfig::patchlex_vips
  PkgConfig::patchlex_xxhash csv
  $<BUILD_INTERFACE:Boost::headers> $<BUILD_INTERFACE:Eigen3::Eigen>
  $<BUILD_INTERFACE:cereal::cereal> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

# The kernels keep arrays of vectors, which need a size that is known at compile time.
target_compile_definitions(patchlex PRIVATE PATCHLEX_VERSION="${PROJECT_VERSION}"
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

if(PATCHLEX_SANITIZE)
  # Instrumenting Eigen and the tests as well would double the time of the build.
  target_compile_options(patchlex PRIVATE -Og -g1 -fsanitize=${PATCHLEX_SANITIZE}
                                          -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  set_source_files_properties(linalg/dense.cc PROPERTIES COMPILE_OPTIONS "-O1;-fno-sanitize=all")
  target_link_options(patchlex INTERFACE -fsanitize=${PATCHLEX_SANITIZE})
endif()

# For the tests, benchmarks and tools, which reach below the public API.
add_library(patchlex_internals INTERFACE)
target_include_directories(patchlex_internals INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(patchlex_internals INTERFACE patchlex fmt::fmt)
