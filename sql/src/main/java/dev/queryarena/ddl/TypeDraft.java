package dev.queryarena.ddl;

import dev.queryarena.schema.ColumnType;
import dev.queryarena.schema.QualifiedName;
import dev.queryarena.schema.Type;
import dev.queryarena.sql.syntax.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An enum, a domain, or an opaque type: an extension's, a composite or the like. */
final class TypeDraft extends Declared {
  /**
   * A type where it is used. A declared one may yet be renamed or changed.
   *
   * @param written all of one of PostgreSQL's own types; otherwise only whether it is an array
   * @param samples values that an opaque type takes
   */
  record Usage(ColumnType written, @Nullable TypeDraft declared, List<String> samples) {
    static Usage of(ColumnType builtIn) {
      return new Usage(builtIn, null, List.of());
    }

    static Usage of(TypeDraft declared, boolean array, List<String> samples) {
      return new Usage(ColumnType.of(array ? Type.TEXT.array() : Type.TEXT), declared, samples);
    }

    ColumnType resolve(SchemaDraft schema) {
      if (declared == null) {
        return written;
      }
      ColumnType element = declared.resolve(schema, samples);
      return written.type().isArray()
          ? new ColumnType(element.type().array(), element.modifiers(), element.intervalFields())
          : element;
    }

    /** Those of its domain, and of the domains below that. */
    List<ConstraintDraft> domainConstraints() {
      return declared == null || declared.base == null || written.type().isArray()
          ? List.of()
          : Stream.concat(
                  declared.base.domainConstraints().stream(), declared.value.constraints.stream())
              .toList();
    }

    /** The type below any domains, unless that is PostgreSQL's own. */
    @Nullable TypeDraft root() {
      return declared == null || declared.base == null ? declared : declared.base.root();
    }
  }

  /** A value of an enum, which RENAME VALUE may change. */
  static final class Label {
    String text;

    Label(String text) {
      this.text = text;
    }
  }

  final List<Label> labels = new ArrayList<>();
  boolean isEnum;

  /** A domain's. */
  @Nullable Usage base;

  /** A domain's constraints are those of a table whose one column is VALUE. */
  final TableDraft value;

  /** Values that a composite or a range takes. */
  List<String> samples = List.of();

  TypeDraft(QualifiedName name, int line) {
    super(name, line);
    value = new TableDraft(name, line);
  }

  List<String> labelTexts() {
    return labels.stream().map(label -> label.text).toList();
  }

  ColumnType resolve(SchemaDraft schema, List<String> ofColumn) {
    if (base != null) {
      return base.resolve(schema);
    }
    String identifier = SqlText.identifier(schema.storedName(this));
    return ColumnType.of(
        isEnum
            ? Type.enumeration(identifier, labelTexts())
            : new Type(
                identifier,
                identifier,
                Type.Category.OTHER,
                ColumnType.Kind.OTHER,
                null,
                ofColumn.isEmpty() ? samples : ofColumn));
  }
}
