package dev.queryarena.sql.print;

import com.google.common.base.Utf8;
import dev.queryarena.sql.model.Column;
import dev.queryarena.sql.model.Cte;
import dev.queryarena.sql.model.Derived;
import dev.queryarena.sql.model.Node;
import dev.queryarena.sql.model.Nodes;
import dev.queryarena.sql.model.Scan;
import dev.queryarena.sql.model.Select;
import dev.queryarena.sql.model.Source;
import dev.queryarena.sql.model.WholeRow;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Chooses the names in one printed query, so that none captures another. */
final class Names {
  private final Map<Column, String> columnNames = new HashMap<>();
  private final Map<Column, String> aliases = new HashMap<>();
  private final Map<Cte.Id, String> cteNames = new HashMap<>();
  private final Set<String> relations = new HashSet<>();

  /** An alias alone stands for a whole row only if no column has its name. */
  private final Set<String> barredAliases = new HashSet<>();

  Names(Node root) {
    for (Node node : root.all(Node.class)) {
      if (node instanceof Scan scan) {
        relations.add(scan.table().name());
      } else if (node instanceof Derived derived && derived.view() != null) {
        relations.add(derived.view());
      } else if (node instanceof WholeRow && barredAliases.isEmpty()) {
        Nodes.declaredColumns(root).forEach(column -> barredAliases.add(column.name()));
      }
    }
  }

  /**
   * Names the sources of a SELECT, apart from each other and from those around it that it reads.
   */
  IdentityHashMap<Source, String> declare(Select select) {
    Set<String> taken = new HashSet<>(barredAliases);
    Nodes.freeColumns(select).forEach(outer -> taken.add(alias(outer)));
    IdentityHashMap<Source, String> chosen = new IdentityHashMap<>();
    for (Source source : select.leaves()) {
      String alias = unique(source.alias().isEmpty() ? "sub" : source.alias(), taken);
      chosen.put(source, alias);
      List<Column> columns = source.columns();
      List<String> names = distinctNames(columns);
      for (int i = 0; i < columns.size(); i++) {
        aliases.put(columns.get(i), alias);
        columnNames.put(columns.get(i), names.get(i));
      }
    }
    return chosen;
  }

  /** The columns' own names, as far as they differ. */
  static List<String> distinctNames(List<Column> columns) {
    Set<String> taken = new HashSet<>();
    return columns.stream().map(column -> unique(column.name(), taken)).toList();
  }

  String name(Column column) {
    return columnNames.getOrDefault(column, column.name());
  }

  /** Empty for a column that the printed text does not declare. */
  String alias(Column column) {
    return aliases.getOrDefault(column, "");
  }

  String name(Cte.Id cte) {
    return cteNames.computeIfAbsent(cte, id -> unique(id.name(), relations));
  }

  private static String unique(String wanted, Set<String> taken) {
    String name = wanted;
    // PostgreSQL cuts a name at 63 bytes, so a long one must make room for its number.
    String stem =
        Utf8.encodedLength(wanted) > 56
            ? wanted.substring(0, wanted.offsetByCodePoints(0, 14))
            : wanted;
    for (int number = 2; !taken.add(name); number++) {
      name = stem + "_" + number;
    }
    return name;
  }
}
