# Takes stop words out of the jars of Apache Lucene's analysers. Nothing of Java is run.

find_path(FRESHET_LUCENE_DIR lucene-analyzers-common-8.7.0.jar PATHS /usr/share/java REQUIRED
          DOC "The jars of Lucene 8.7, from the package liblucene8-java")

# Writes the lists as the rows of a C++ array. Their words are part of a store's fingerprint, hence the exact version.
function(freshet_write_stop_words output)
  set(unpacked ${CMAKE_CURRENT_BINARY_DIR}/lucene)
  foreach(jar common kuromoji morfologik stempel)
    file(ARCHIVE_EXTRACT INPUT ${FRESHET_LUCENE_DIR}/lucene-analyzers-${jar}-8.7.0.jar DESTINATION ${unpacked}
         PATTERNS "*stop*.txt")
  endforeach()

  set(path_cs cz/stopwords.txt)
  set(path_da snowball/danish_stop.txt)
  set(path_fi snowball/finnish_stop.txt)
  set(path_hu snowball/hungarian_stop.txt)
  set(path_no snowball/norwegian_stop.txt)
  set(path_sv snowball/swedish_stop.txt)
  foreach(language ar bg bn ca ckb cs da el et eu fa fi ga gl hi hu hy id ja lt lv no pl ro sv th tr uk)
    if(NOT path_${language})
      set(path_${language} ${language}/stopwords.txt)
    endif()
    file(READ ${unpacked}/org/apache/lucene/analysis/${path_${language}} words)
    string(REGEX REPLACE "[#|][^\n]*" "" words "${words}")
    string(REGEX REPLACE "[ \t\r\n]+" " " words "${words}")
    string(APPEND rows "{\"${language}\", \"\", R\"list(${words})list\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()
