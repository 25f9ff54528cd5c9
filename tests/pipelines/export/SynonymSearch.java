import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.TokenStream;
import org.apache.lucene.analysis.Tokenizer;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.analysis.synonym.SynonymGraphFilter;
import org.apache.lucene.analysis.synonym.SynonymMap;
import org.apache.lucene.analysis.util.TokenFilterFactory;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;
import org.apache.lucene.util.QueryBuilder;

/**
 * Takes a file of synonyms, a file with a text on each line, a tokenizer and the filters that come before the synonyms.
 * Indexes the texts, and prints for each the numbers of those that a search for it finds.
 */
class SynonymSearch {
  public static void main(String[] arguments) throws Exception {
    CustomAnalyzer.Builder builder = CustomAnalyzer.builder().withTokenizer(arguments[2]);
    for (String filter : Arrays.copyOfRange(arguments, 3, arguments.length)) builder.addTokenFilter(filter);
    QueryBuilder queries = new QueryBuilder(withSynonyms(builder.build(), Path.of(arguments[0])));

    var texts = Files.readAllLines(Path.of(arguments[1]));
    Directory index = new ByteBuffersDirectory();
    try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig(new StandardAnalyzer()))) {
      for (String text : texts) writer.addDocument(Arrays.asList(new TextField("text", text, Field.Store.NO)));
    }
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
    for (String text : texts) {
      var hits = searcher.search(queries.createPhraseQuery("text", text), texts.size()).scoreDocs;
      System.out.println(Arrays.stream(hits).map(hit -> "" + hit.doc).collect(Collectors.joining(" ")));
    }
  }

  /** As Elasticsearch's synonym_graph does, it reads the file through the chain that comes before. */
  static Analyzer withSynonyms(CustomAnalyzer chain, Path file) throws Exception {
    SolrSynonymParser parser = new SolrSynonymParser(true, true, chain);
    parser.parse(Files.newBufferedReader(file));
    SynonymMap synonyms = parser.build();
    return new Analyzer() {
      @Override
      protected TokenStreamComponents createComponents(String field) {
        Tokenizer tokenizer = chain.getTokenizerFactory().create();
        TokenStream stream = tokenizer;
        for (TokenFilterFactory filter : chain.getTokenFilterFactories()) stream = filter.create(stream);
        return new TokenStreamComponents(tokenizer, new SynonymGraphFilter(stream, synonyms, false));
      }
    };
  }
}
