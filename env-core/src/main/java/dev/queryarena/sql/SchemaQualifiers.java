package dev.queryarena.sql;

import java.util.Arrays;
import net.sf.jsqlparser.parser.ASTNodeAccess;
import net.sf.jsqlparser.parser.Token;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.AllTableColumns;

/** Blanks the {@code public.} of {@code public.orders} and leaves every other character alone. */
final class SchemaQualifiers {
  private SchemaQualifiers() {}

  static String blank(Query query) {
    char[] characters = query.text().toCharArray();
    for (ASTNodeAccess node : query.nodes(ASTNodeAccess.class)) {
      Table table =
          node instanceof Column column
              ? column.getTable()
              : node instanceof AllTableColumns star
                  ? star.getTable()
                  : node instanceof Table itself ? itself : null;
      if (table != null
          && table.getSchemaName() != null
          && !table.getSchemaName().startsWith("pg_")
          && node.getASTNode() != null) {
        Token first = node.getASTNode().jjtGetFirstToken();
        Token name = first;
        for (int part = 1; part < table.getNameParts().size(); part++) {
          name = name.next.next;
        }
        Arrays.fill(characters, QueryParser.offset(first), QueryParser.offset(name), ' ');
      }
    }
    return new String(characters);
  }
}
