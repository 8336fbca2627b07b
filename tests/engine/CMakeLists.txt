find_package(GTest REQUIRED)

# The checks on each pointer take a quarter of the time to compile, and a wild one is caught by its address.
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
    -fno-sanitize=null,alignment,vptr,object-size,pointer-overflow,nonnull-attribute,returns-nonnull-attribute)
target_compile_options(engine PUBLIC ${sanitizers} -g1 -fno-omit-frame-pointer -UNDEBUG)
target_compile_definitions(engine PUBLIC _GLIBCXX_ASSERTIONS)
target_link_options(engine PUBLIC ${sanitizers})
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  target_compile_options(engine PRIVATE -Og)
else()
  # Not optimised, and with locals on the real stack as under GCC: compiling and running take least time so.
  target_compile_options(engine PUBLIC -fsanitize-address-use-after-return=never)
  # Left to the release build: Clang finds these in libstdc++ 12, and between the enumerators of a batch.
  target_compile_options(engine PUBLIC -Wno-deprecated-declarations -Wno-shadow)
endif()

# Not optimised: GoogleTest's macros compile several times faster so.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(kernel_tests ${tests})
target_link_libraries(kernel_tests PRIVATE engine GTest::gtest_main)

# Whole simulations, for `run_sanitized` in tests/simulation/support.py.
add_executable(sanitized_run sanitized_run.cpp)
target_link_libraries(sanitized_run PRIVATE engine)
