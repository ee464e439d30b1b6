package dev.queryarena.sql.bind;

import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.print.SqlPrinter;
import java.util.IdentityHashMap;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A query's model, with what is known of the text that it came from. */
public final class BoundQuery {
  private final Relation root;
  private final IdentityHashMap<Node, Integer> offsets;
  private final Set<Spelling> spellings;
  private final Set<Source> stored;
  private final @Nullable String unqualified;

  BoundQuery(
      Relation root,
      IdentityHashMap<Node, Integer> offsets,
      Set<Spelling> spellings,
      Set<Source> stored,
      @Nullable String unqualified) {
    this.root = root;
    this.offsets = offsets;
    this.spellings = spellings;
    this.stored = stored;
    this.unqualified = unqualified;
  }

  public Relation root() {
    return root;
  }

  /** Where this very node starts in the text. A column's place is where it is declared. */
  public OptionalInt offset(Node node) {
    Integer offset = offsets.get(node);
    return offset == null ? OptionalInt.empty() : OptionalInt.of(offset);
  }

  /** Whether the text itself, and not just a view that it reads, has the shorthand. */
  public boolean uses(Spelling spelling) {
    return spellings.contains(spelling);
  }

  /** Whether the text names this very source as a table or a view, and so has nothing below it. */
  public boolean isStored(Source source) {
    return stored.contains(source);
  }

  /**
   * The text for PostgreSQL, where all of a schema is in one namespace: as it was written, with
   * blanks for the namespaces, or else printed from the model where that would change a meaning.
   */
  public String engineText() {
    return unqualified != null ? unqualified : SqlPrinter.print(root);
  }
}
