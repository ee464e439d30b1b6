package dev.queryarena.sql.bind;

import dev.queryarena.InputException;
import dev.queryarena.schema.Schema;
import dev.queryarena.sql.model.Relation;
import dev.queryarena.sql.syntax.Statement;
import dev.queryarena.sql.syntax.Statement.Block;
import dev.queryarena.sql.syntax.StatementParser.Whole;
import dev.queryarena.sql.syntax.Term;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Binds a query's FROM and as much of its WHERE as it can, for a schema that is partly known. */
public final class PartialBinder<T> {
  private final Whole parsed;
  private final Block block;
  private final Schema schema;
  private final Function<Relation, T> reader;

  private PartialBinder(Whole parsed, Block block, Schema schema, Function<Relation, T> reader) {
    this.parsed = parsed;
    this.block = block;
    this.schema = schema;
    this.reader = reader;
  }

  /** A condition for which the reader throws an {@link InputException} is left out too. */
  public static <T> Optional<T> read(Whole parsed, Schema schema, Function<Relation, T> reader) {
    return parsed.statement().body() instanceof Block block
        ? new PartialBinder<>(parsed, block, schema, reader).bind()
        : Optional.empty();
  }

  private Optional<T> bind() {
    Optional<T> whole = bind(block.where());
    if (whole.isEmpty()
        && block.where() instanceof Term.Construct and
        && and.form() == Term.Form.AND) {
      List<Term> parts = and.parts().stream().filter(part -> bind(part).isPresent()).toList();
      return bind(parts.isEmpty() ? null : new Term.Construct(and.at(), and.form(), parts, ""));
    }
    return whole.or(() -> bind(null));
  }

  private Optional<T> bind(@Nullable Term where) {
    Block bare =
        new Block(
            false, List.of(), List.of(), block.from(), where, List.of(), false, null, Map.of());
    Statement statement = new Statement(0, List.of(), false, bare, List.of(), null, null, false);
    Whole query = new Whole(parsed.text(), statement, false, parsed.tables(), parsed.functions());
    try {
      return Optional.of(reader.apply(Binder.bind(query, schema).root()));
    } catch (InputException unbound) {
      return Optional.empty();
    }
  }
}
