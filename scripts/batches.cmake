# Compiles a target's sources in batches: most of a file's time goes to templates that its neighbours use too.
# A source is compiled alone if one of its private names is another file's too.

# The names declared in the first column, which is where clang-format puts those of a namespace.
function(declared_names text result)
  string(REGEX MATCHALL "\n((inline )?const(expr)? [^(;]*|enum [A-Z:{][^}]*)" constants "${text}")
  string(REGEX MATCHALL "k[A-Z][A-Za-z0-9]*" constants "${constants}")
  string(REGEX REPLACE "\n(#|//|namespace|public:|protected:|private:)[^\n]*" "" text "${text}")
  string(REGEX REPLACE " final|\\[\\[[a-z_]+\\]\\] " "" text "${text}")
  # Lists are split at semicolons, and not within brackets.
  string(REGEX REPLACE " ?[][;={(]| : " "!" text "${text}")
  string(REGEX MATCHALL "\n[A-Za-z][^\n!]* [A-Za-z0-9_]+!" names "${text}")
  list(TRANSFORM names REPLACE "^.* (.+)!$" "\\1")
  list(APPEND names ${constants})
  list(REMOVE_DUPLICATES names)
  list(REMOVE_ITEM names kRegistration)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

function(compile_in_batches target headers)
  set(taken)
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    declared_names("${text}" names)
    list(APPEND taken ${names})
  endforeach()
  get_target_property(sources ${target} SOURCES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources} ${headers})
  foreach(source IN LISTS sources)
    file(READ ${source} text)
    string(REGEX MATCH "\nnamespace {.*\n}  // namespace\n" private "${text}")
    declared_names("${private}" names)
    # A function's constant must not shadow one of another file.
    string(REGEX MATCHALL "\n +(static )?constexpr [^=({;]*" locals "${text}")
    string(REGEX MATCHALL "k[A-Z][A-Za-z0-9]*" locals "${locals}")
    set(all ${names} ${locals})
    set(own ${all})
    list(REMOVE_ITEM own ${taken})
    if("${own}" STREQUAL "${all}")
      list(APPEND taken ${names})
    else()
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  # Every mechanism has a kRegistration, which becomes a macro for a name of its file's own.
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 24
                                             UNITY_BUILD_UNIQUE_ID kRegistration)
  # GCC takes a batch's sources for headers, whose classes must not hold private types.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()
