// Indexes articles with Lucene, or answers queries with ten results. Both read their lines from standard input.
//
//   LuceneSearch.java index FOLDER    takes an id, a title and a text, separated by tabs
//   LuceneSearch.java search FOLDER   prints the processor seconds of all searches, then each one's ids and titles
//
// It has Lucene's BM25 and English analyser, at their fastest: the index is one segment without positions, hits are not
// counted, so that blocks of postings can be skipped, and the time is that of the best round after the JIT has warmed.

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TopScoreDocCollector;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;
import org.apache.lucene.util.QueryBuilder;

public class LuceneSearch {
  static final int RESULTS = 10;
  static final int ROUNDS = 8;
  static final Analyzer ANALYZER = new EnglishAnalyzer();

  static void index(Directory folder, BufferedReader lines) throws IOException {
    FieldType counted = new FieldType();
    counted.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    try (IndexWriter writer = new IndexWriter(folder, new IndexWriterConfig(ANALYZER).setRAMBufferSizeMB(256))) {
      for (String line; (line = lines.readLine()) != null; ) {
        String[] cells = line.split("\t", 3);
        writer.addDocument(
            List.of(
                new StoredField("name", cells[0] + "\t" + cells[1]),
                new Field("text", cells[1] + "\n" + cells[2], counted)));
      }
      writer.forceMerge(1);
    }
  }

  static ScoreDoc[] best(IndexSearcher searcher, String text) throws IOException {
    Query query = new QueryBuilder(ANALYZER).createBooleanQuery("text", text);
    if (query == null) return new ScoreDoc[0];
    TopScoreDocCollector top = TopScoreDocCollector.create(RESULTS, /* totalHitsThreshold= */ RESULTS);
    searcher.search(query, top);
    return top.topDocs().scoreDocs;
  }

  static void search(Directory folder, List<String> queries) throws IOException {
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(folder));
    List<ScoreDoc[]> answers = new ArrayList<>();
    long nanoseconds = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      answers.clear();
      long start = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
      for (String query : queries) answers.add(best(searcher, query));
      nanoseconds = Math.min(nanoseconds, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - start);
    }
    PrintStream out = new PrintStream(System.out, false, StandardCharsets.UTF_8);
    out.println(nanoseconds / 1e9);
    for (ScoreDoc[] answer : answers) {
      List<String> names = new ArrayList<>();
      for (ScoreDoc hit : answer) names.add(searcher.doc(hit.doc).get("name"));
      out.println(String.join("\t", names));
    }
    out.flush();
  }

  public static void main(String[] arguments) throws IOException {
    Directory folder = new MMapDirectory(Path.of(arguments[1]));
    BufferedReader lines = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    if (arguments[0].equals("index")) {
      index(folder, lines);
    } else {
      search(folder, lines.lines().toList());
    }
  }
}
