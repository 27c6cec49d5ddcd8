include(${CMAKE_CURRENT_LIST_DIR}/LinkedLibraries.cmake)

# Header-only, and so needed only to build patchlex itself.
find_package(Boost CONFIG QUIET)
find_package(cereal QUIET)
find_package(CLI11 QUIET)
find_package(Eigen3 QUIET NO_MODULE)
find_package(nlohmann_json QUIET)
patchlex_require(Boost_FOUND libboost-dev)
patchlex_require(cereal_FOUND libcereal-dev)
patchlex_require(CLI11_FOUND libcli11-dev)
patchlex_require(Eigen3_FOUND libeigen3-dev)
patchlex_require(nlohmann_json_FOUND nlohmann-json3-dev)

if(PATCHLEX_MISSING)
  list(JOIN PATCHLEX_MISSING " " packages)
  message(FATAL_ERROR "patchlex needs system libraries that are missing. On Debian or Ubuntu:\n"
                      "  sudo apt-get install ${packages}\n")
endif()

if(PATCHLEX_PYTHON)
  find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
  if(NOT Python_FOUND)
    message(FATAL_ERROR "patchlex needs the headers of Python 3.10 or later. On Debian or Ubuntu:\n"
                        "  sudo apt-get install python3-dev\n")
  endif()
  execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_package(nanobind CONFIG REQUIRED)
endif()
