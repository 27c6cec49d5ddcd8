# Fails if a file under SOURCE_DIR includes a layer that comes after its own in LAYERS, or a
# library that another layer walls off. Run by the build: see docs/architecture.md.
cmake_minimum_required(VERSION 3.22)

set(owner_of_hwy kernels)
set(owner_of_vips image)
set(owner_of_Eigen linalg)
set(owner_of_oneapi core)
set(owner_of_cereal cluster)

set(later ${LAYERS})
foreach(layer IN LISTS LAYERS)
  list(REMOVE_ITEM later ${layer})
  file(GLOB files ${SOURCE_DIR}/${layer}/*)
  foreach(file IN LISTS files)
    file(STRINGS ${file} includes REGEX "^#include [<\"][^/]+/")
    foreach(line IN LISTS includes)
      string(REGEX REPLACE "^#include .([^/]+)/.*" "\\1" used "${line}")
      if(used IN_LIST later OR (DEFINED owner_of_${used} AND NOT layer STREQUAL owner_of_${used}))
        message(SEND_ERROR "${file}: the layer '${layer}' may not use '${used}'")
      endif()
    endforeach()
  endforeach()
endforeach()
