# Takes stop words out of the jars of Apache Lucene's analysers. Nothing of Java is run.

# Writes the lists as the rows of a C++ array. A store keeps the list that it was made with, so any version will do.
function(freshet_write_stop_words output)
  set(unpacked ${CMAKE_CURRENT_BINARY_DIR}/lucene)
  file(REMOVE_RECURSE ${unpacked})
  file(MAKE_DIRECTORY ${unpacked})
  file(GLOB jars ${FRESHET_LUCENE_DIR}/lucene-analy*.jar)
  list(FILTER jars INCLUDE REGEX "-(common|kuromoji|morfologik|stempel)[^/]*$")
  list(SORT jars COMPARE NATURAL) # The newest is unpacked last, over the others.
  foreach(jar IN LISTS jars)
    # It fails for a jar without a list.
    execute_process(COMMAND ${CMAKE_COMMAND} -E tar xf ${jar} *stop*.txt WORKING_DIRECTORY ${unpacked} ERROR_QUIET)
  endforeach()

  set(other_path_cs cz/stopwords.txt)
  set(other_path_da snowball/danish_stop.txt)
  set(other_path_fi snowball/finnish_stop.txt)
  set(other_path_ga snowball/irish_stop.txt)
  set(other_path_hu snowball/hungarian_stop.txt)
  set(other_path_no snowball/norwegian_stop.txt)
  set(other_path_sv snowball/swedish_stop.txt)
  foreach(language ar bg bn ca ckb cs da el et eu fa fi ga gl hi hu hy id ja lt lv no pl ro sv th tr uk)
    unset(path)
    find_file(path NAMES ${language}/stopwords.txt ${other_path_${language}}
              PATHS ${unpacked}/org/apache/lucene/analysis NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE)
    if(NOT path)
      message(STATUS "These jars of Lucene have no stop words for '${language}'")
      continue()
    endif()
    file(READ ${path} words)
    string(REGEX REPLACE "[#|][^\n]*" "" words "${words}")
    string(REGEX REPLACE "[ \t\r\n]+" " " words "${words}")
    string(APPEND rows "{\"${language}\", \"\", R\"list(${words})list\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()
