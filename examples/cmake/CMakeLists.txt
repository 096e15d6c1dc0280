# cmake -B build -DCMAKE_PREFIX_PATH=WHERE_SPMVLAB_IS_INSTALLED && cmake --build build
cmake_minimum_required(VERSION 4.4)
project(solver C)
set(CMAKE_C_STANDARD 23)

find_package(spmvlab REQUIRED)
add_executable(solver ../conjugate_gradient.c)
target_link_libraries(solver PRIVATE spmvlab::spmvlab m)
