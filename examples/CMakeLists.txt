# Builds classify.cpp against an installed librogsure:
#
#     cmake -S examples -B build-cmake && cmake --build build-cmake
cmake_minimum_required(VERSION 3.16)
project(classify LANGUAGES CXX)

find_package(PkgConfig REQUIRED)
pkg_check_modules(rogsure REQUIRED IMPORTED_TARGET rogsure)

add_executable(classify classify.cpp)
target_compile_features(classify PRIVATE cxx_std_11)
target_link_libraries(classify PRIVATE PkgConfig::rogsure)
