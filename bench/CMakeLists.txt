find_package(benchmark REQUIRED)

add_executable(kernel_benchmarks kernels.cc)
target_include_directories(kernel_benchmarks PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kernel_benchmarks PRIVATE patchlex_textures benchmark::benchmark_main hwy::hwy)

add_executable(time_model time_model.cc)
target_link_libraries(time_model PRIVATE patchlex_internals)

if(PATCHLEX_PYTHON)
  nanobind_add_module(_native NB_SUPPRESS_WARNINGS native.cc)
  target_include_directories(_native PRIVATE ${PROJECT_SOURCE_DIR}/python/src
                                             ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(_native PRIVATE patchlex_internals vl)
  set_target_properties(_native PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/python>)
endif()
