# libthalweg, static and shared, with its headers, CMake package and pkg-config file. See docs/runtime.md.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

target_include_directories(thalweg_runtime PUBLIC ${PROJECT_SOURCE_DIR}/include)
if(WIN32)
    target_compile_definitions(thalweg_runtime PRIVATE THALWEG_BUILDING)
endif()
set_property(SOURCE ${PROJECT_SOURCE_DIR}/src/runtime/api.cpp TARGET_DIRECTORY thalweg_runtime
    APPEND PROPERTY COMPILE_DEFINITIONS THALWEG_VERSION="${PROJECT_VERSION}")

# Both are made of the rooms' own objects, so nothing is compiled twice. The host supplies the threads.
list(TRANSFORM THALWEG_RUNTIME_ROOMS REPLACE "(.+)" "$<FILTER:$<TARGET_OBJECTS:thalweg_\\1>,EXCLUDE,/thread_pool>"
    OUTPUT_VARIABLE objects)
find_package(Threads REQUIRED)
set(needs fmt::fmt hwy::hwy deflate::deflate Threads::Threads)

set(kinds static)
get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(can_share)
    list(APPEND kinds shared)
endif()
foreach(kind ${kinds})
    string(TOUPPER ${kind} type)
    add_library(thalweg_${kind} ${type} ${objects})
    target_include_directories(thalweg_${kind} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(thalweg_${kind} PRIVATE ${needs})
    if(THALWEG_SANITIZE)
        target_link_options(thalweg_${kind} PUBLIC -fsanitize=${THALWEG_SANITIZE})
    endif()
    set_target_properties(thalweg_${kind} PROPERTIES OUTPUT_NAME thalweg LINKER_LANGUAGE CXX)
    install(TARGETS thalweg_${kind} EXPORT thalweg-${kind})
    install(EXPORT thalweg-${kind} NAMESPACE thalweg:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/thalweg)
endforeach()
set_target_properties(thalweg_static PROPERTIES EXPORT_NAME static)
add_library(thalweg::static ALIAS thalweg_static)

if(can_share)
    # The API only ever grows, so the number in the library's name stays.
    set_target_properties(thalweg_shared PROPERTIES EXPORT_NAME thalweg VERSION ${PROJECT_VERSION} SOVERSION 0)
    add_library(thalweg::thalweg ALIAS thalweg_shared)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
        # The standard library's templates ask to be exported, whatever the default visibility.
        target_link_options(thalweg_shared PRIVATE LINKER:--gc-sections LINKER:--as-needed
            LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/libthalweg.map)
        if(NOT THALWEG_SANITIZE)
            target_link_options(thalweg_shared PRIVATE LINKER:--no-undefined)
        endif()
    endif()
endif()

install(DIRECTORY include/thalweg TYPE INCLUDE)

# What a C compiler does not link of itself.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|m)$")
list(REMOVE_DUPLICATES cxx_runtime)

configure_file(packaging/thalweg-config.cmake.in packaging/thalweg-config.cmake @ONLY)
write_basic_package_version_file(packaging/thalweg-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/packaging/thalweg-config.cmake
    ${PROJECT_BINARY_DIR}/packaging/thalweg-config-version.cmake DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/thalweg)

# Its paths are relative to itself, so that a tarball works wherever it is unpacked.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
list(TRANSFORM cxx_runtime PREPEND -l OUTPUT_VARIABLE pc_cxx_runtime)
list(JOIN pc_cxx_runtime " " pc_cxx_runtime)
configure_file(packaging/thalweg.pc.in packaging/thalweg.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/packaging/thalweg.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
