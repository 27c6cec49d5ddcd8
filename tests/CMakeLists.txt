find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(patchlex_tests ${sources})
patchlex_compile_by_folder(patchlex_tests)
target_include_directories(patchlex_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
# Optimising the tests further costs more in compiling than it saves in running.
target_compile_options(patchlex_tests PRIVATE -O1)
# VLFeat, LIBLINEAR and LIBSVM are oracles, and are never linked into the product.
target_link_libraries(patchlex_tests PRIVATE patchlex_textures Eigen3::Eigen GTest::gmock_main
                                             PkgConfig::patchlex_xxhash rapidcheck vl linear svm)

foreach(shard 0 1 2 3)
  add_test(NAME shard_${shard} COMMAND patchlex_tests --gtest_brief=1)
  set_tests_properties(shard_${shard} PROPERTIES
    ENVIRONMENT "GTEST_TOTAL_SHARDS=4;GTEST_SHARD_INDEX=${shard};RC_PARAMS=seed=1 max_success=40")
endforeach()
