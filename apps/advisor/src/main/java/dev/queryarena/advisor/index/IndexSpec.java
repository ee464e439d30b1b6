package dev.queryarena.advisor.index;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import dev.queryarena.advisor.live.LiveTable;
import dev.queryarena.sql.syntax.SqlText;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index that could be built. Two are equal if they define the same index.
 *
 * @param keys as SQL, each with any operator class and direction
 * @param included as identifiers
 */
public record IndexSpec(
    LiveTable table,
    String method,
    List<String> keys,
    List<String> included,
    @Nullable String predicate) {

  static final String BTREE = "btree";

  private static final int MAX_STEM = 50;
  private static final CharMatcher PLAIN =
      CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));

  static IndexSpec btree(LiveTable table, List<String> keys) {
    return new IndexSpec(table, BTREE, keys, List.of(), null);
  }

  public boolean isOn(LiveTable other) {
    return table.qualifiedName().equals(other.qualifiedName());
  }

  IndexSpec including(List<String> columns) {
    return new IndexSpec(table, method, keys, columns, predicate);
  }

  IndexSpec where(String condition) {
    return new IndexSpec(table, method, keys, included, condition);
  }

  /** Says what it is on, within PostgreSQL's 63 bytes, with a checksum where that is not enough. */
  public String name() {
    String plain = table.name() + "_" + String.join("_", keys);
    String stem = PLAIN.negate().trimAndCollapseFrom(plain.toLowerCase(Locale.ROOT), '_');
    boolean saysAll =
        stem.equals(plain)
            && stem.length() <= MAX_STEM
            && equals(btree(table, keys))
            && table.indexes().stream().noneMatch(index -> index.name().equals(stem + "_idx"));
    String checksum = Hashing.crc32().hashString(toString(), UTF_8).toString().substring(0, 6);
    return saysAll ? stem + "_idx" : Ascii.truncate(stem, MAX_STEM, "") + "_" + checksum + "_idx";
  }

  /** The statement to run. A partitioned table's index cannot be built concurrently. */
  public String ddl() {
    return table.partitioned() ? blockingDdl() : create("CONCURRENTLY ");
  }

  public String undo() {
    return "DROP INDEX " + (table.partitioned() ? "" : "CONCURRENTLY ") + qualifiedName();
  }

  /** The planner knows nothing of an expression's values until its table is next analysed. */
  public boolean hasExpression() {
    return keys.stream().anyMatch(key -> key.startsWith("("));
  }

  /** For where nothing can size it: a row header and a generous 16 bytes for each column. */
  public long guessedBytes() {
    return (long) (table.rows() * (16 + 16 * (keys.size() + included.size())));
  }

  String blockingDdl() {
    return create("");
  }

  private String create(String how) {
    return "CREATE INDEX " + how + SqlText.identifier(name()) + " ON " + this;
  }

  String qualifiedName() {
    return SqlText.identifier(table.schema()) + "." + SqlText.identifier(name());
  }

  /** What follows the table's name in the statement. */
  String definition() {
    return (method.equals(BTREE) ? "" : "USING " + method + " ")
        + "("
        + String.join(", ", keys)
        + ")"
        + (included.isEmpty() ? "" : " INCLUDE (" + String.join(", ", included) + ")")
        + (predicate == null ? "" : " WHERE " + predicate);
  }

  /** Whether that index, which exists, can do all that this one could. */
  boolean isServedBy(LiveTable.Index existing) {
    return existing.valid() && covers(existing, asIndex());
  }

  /** Whether that index, which exists, would have nothing left to do. */
  public boolean supersedes(LiveTable.Index existing) {
    return !existing.unique() && covers(asIndex(), existing);
  }

  private LiveTable.Index asIndex() {
    return new LiveTable.Index("", method, keys, included, predicate, false, true);
  }

  private static boolean covers(LiveTable.Index wide, LiveTable.Index narrow) {
    return wide.method().equals(narrow.method())
        && Collections.indexOfSubList(wide.keys(), narrow.keys()) == 0
        && Stream.concat(wide.keys().stream(), wide.included().stream())
            .toList()
            .containsAll(narrow.included())
        && (wide.predicate() == null || wide.predicate().equals(narrow.predicate()));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof IndexSpec index && toString().equals(index.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }

  @Override
  public String toString() {
    return table.qualifiedName() + " " + definition();
  }
}
