# Sets `soversion`. A public type changes its layout only by gaining a field at its end, and never loses one, so the
# number of fields rises exactly when it has to.

set(soversion 1)
file(GLOB public_headers ${CMAKE_CURRENT_LIST_DIR}/../include/freshet/*.hpp)
foreach(header IN LISTS public_headers)
  file(STRINGS ${header} fields REGEX "^  [A-Za-z][A-Za-z0-9_:]*(<.*>)?[*&]? [a-z_0-9]+( = [^;]*|{[^;]*})?;")
  list(LENGTH fields count)
  math(EXPR soversion "${soversion} + ${count}")
endforeach()
math(EXPR soversion "${soversion} - 71") # The fields of libfreshet.so.1.
message(VERBOSE "SOVERSION ${soversion}")
