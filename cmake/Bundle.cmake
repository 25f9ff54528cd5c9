# Installs the Python module and the program into the wheel, with every shared library that they need but the system's C
# and C++ runtime. Each library gets a name of its own, since a process loads one library of a name, and other packages
# bring other versions of libcurl and libssl.

cmake_policy(VERSION 3.25)
set(package ${CMAKE_INSTALL_PREFIX}/freshet)
set(native ${package}/native)
file(MAKE_DIRECTORY ${native}/third-party)

file(GET_RUNTIME_DEPENDENCIES MODULES ${module} EXECUTABLES ${program} RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|dl|gcc_s|m|pthread|resolv|rt|stdc\\+\\+)\\.so")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  list(APPEND renamings --replace-needed ${name} freshet-${name})
endforeach()

# One kind of change at a time, as auditwheel makes them.
function(patch)
  execute_process(COMMAND ${patchelf} ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(bundle source destination search_path)
  execute_process(COMMAND ${strip} --strip-unneeded -o ${destination} ${source} COMMAND_ERROR_IS_FATAL ANY)
  patch(${renamings} ${destination})
  # Unlike a RUNPATH, an RPATH leaves Python's own in force, so a conda environment still gets its newer libstdc++.
  patch(--force-rpath --set-rpath ${search_path} ${destination})
endfunction()

cmake_path(GET module FILENAME name)
bundle(${module} ${package}/${name} "$ORIGIN/native")
bundle(${program} ${native}/freshet "$ORIGIN")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  bundle(${library} ${native}/freshet-${name} "$ORIGIN")
  patch(--set-soname freshet-${name} ${native}/freshet-${name})
  list(APPEND patterns */${name})
endforeach()

# The licences, where Debian's package manager can say whose they are.
execute_process(COMMAND dpkg-query --search ${patterns} OUTPUT_VARIABLE owners ERROR_QUIET)
string(REGEX MATCHALL "[a-z0-9.+-]+:[a-z0-9]+: " owners "${owners}")
list(TRANSFORM owners REPLACE ":.*" "")
foreach(owner IN LISTS owners)
  if(EXISTS /usr/share/doc/${owner}/copyright)
    file(COPY_FILE /usr/share/doc/${owner}/copyright ${native}/third-party/${owner}.copyright)
  endif()
endforeach()
