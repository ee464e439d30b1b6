package dev.queryarena.advisor.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words that name a node in EXPLAIN's text, taken apart into the fields of its JSON. */
final class NodeTitle {
  private static final String NAME = "(?:(?:\"[^\"]*+\")++|[^\\s\".]++)";
  private static final String MODES = "(?:(?:Parallel|Async|Partial|Finalize) )*+";

  private static final String TYPES =
      "Nested Loop(?: [A-Z]\\w+){0,3}|(?:Hash|Merge)(?: [A-Z]\\w+){0,2} Join|(?:Merge )?Append"
          + "|(?:Seq|Sample|Index|Index Only|Bitmap Index|Bitmap Heap|Tid|Tid Range|Subquery|Function"
          + "|Table Function|Values|CTE|Named Tuplestore|WorkTable|Foreign|Custom) Scan"
          + "|(?:Foreign )?(?:Insert|Update|Delete)|Merge|(?:Group|Hash|Mixed)?Aggregate"
          + "|(?:Hash)?SetOp (?:Intersect|Except)(?: All)?|Gather(?: Merge)?|(?:Incremental )?Sort"
          + "|Result|ProjectSet|Recursive Union|BitmapAnd|BitmapOr|Materialize|Memoize|Group"
          + "|WindowAgg|Unique|LockRows|Limit|Hash";

  /** The title of one of PostgreSQL's own nodes, up to the end of the text. */
  static final Pattern KNOWN =
      Pattern.compile(
          ("(?<![A-Za-z_\"])(?<modes>%s)(?<type>%s)(?: \\([^()]*+\\))?(?: Backward)?(?: using (?<index>%3$s))?"
                  + "(?: on (?:%3$s\\.)?(?<object>%3$s)(?: (?<alias>%3$s))?)?$")
              .formatted(MODES, TYPES, NAME));

  private static final Pattern JOIN = Pattern.compile("(Nested Loop|Hash|Merge) ?(.*?) ?(?:Join)?");

  private static final Map<String, String> STRATEGIES =
      Map.of("", "Plain", "Group", "Sorted", "Hash", "Hashed", "Mixed", "Mixed");

  private static final Set<String> WITH_MEMBERS =
      Set.of("Append", "Merge Append", "BitmapAnd", "BitmapOr");

  private static final Set<String> WITH_ONE_INPUT =
      Set.of(
          "Aggregate",
          "Bitmap Heap Scan",
          "Gather",
          "Gather Merge",
          "Group",
          "Hash",
          "Incremental Sort",
          "Limit",
          "LockRows",
          "Materialize",
          "Memoize",
          "ProjectSet",
          "SetOp",
          "Sort",
          "Subquery Scan",
          "Unique",
          "WindowAgg");

  private NodeTitle() {}

  /** A title from an extension or a later version stands whole as the node's type. */
  static void read(String title, ObjectNode node) {
    Matcher parts = KNOWN.matcher(title);
    if (!parts.matches()) {
      node.put("Node Type", title);
      return;
    }
    readType(parts.group("type"), node);
    node.put("Parallel Aware", parts.group("modes").contains("Parallel"));
    if (parts.group("index") != null) {
      node.put("Index Name", unquote(parts.group("index")));
    }
    if (parts.group("object") != null) {
      String object = unquote(parts.group("object"));
      readSource(
          object,
          unquote(Objects.requireNonNullElse(parts.group("alias"), parts.group("object"))),
          node);
    }
  }

  private static void readType(String type, ObjectNode node) {
    Matcher join = JOIN.matcher(type);
    if ((type.startsWith("Nested Loop") || type.endsWith(" Join")) && join.matches()) {
      node.put("Node Type", type.startsWith("Nested") ? "Nested Loop" : join.group(1) + " Join");
      node.put("Join Type", join.group(2).isEmpty() ? "Inner" : join.group(2));
    } else if (type.endsWith("Aggregate")) {
      node.put("Node Type", "Aggregate")
          .put("Strategy", STRATEGIES.get(type.replace("Aggregate", "")));
    } else if (type.contains("SetOp")) {
      node.put("Node Type", "SetOp").put("Strategy", type.startsWith("Hash") ? "Hashed" : "Sorted");
    } else if (type.startsWith("Foreign")) {
      node.put("Node Type", "Foreign Scan");
    } else if (Set.of("Insert", "Update", "Delete", "Merge").contains(type)) {
      node.put("Node Type", "ModifyTable").put("Operation", type);
    } else {
      node.put("Node Type", type);
    }
  }

  private static void readSource(String object, String alias, ObjectNode node) {
    String type = node.path("Node Type").asText();
    String field =
        switch (type) {
          case "Bitmap Index Scan" -> "Index Name";
          case "CTE Scan", "WorkTable Scan" -> "CTE Name";
          case "Function Scan" -> "Function Name";
          case "Table Function Scan" -> "Table Function Name";
          case "Named Tuplestore Scan" -> "Tuplestore Name";
          case "Subquery Scan", "Values Scan" -> "Alias";
          default -> "Relation Name";
        };
    node.put(field, object);
    if (!field.equals("Index Name")) {
      node.put("Alias", alias);
    }
  }

  private static String unquote(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name;
  }

  /** What the JSON calls a node's input at this position, counted from 0. */
  static String relationship(ObjectNode parent, int position) {
    String type = parent.path("Node Type").asText();
    if (WITH_MEMBERS.contains(type)) {
      return "Member";
    }
    return type.equals("Subquery Scan") ? "Subquery" : position == 0 ? "Outer" : "Inner";
  }

  static int fewestInputs(ObjectNode node) {
    String type = node.path("Node Type").asText();
    if (node.has("Join Type") || type.equals("Recursive Union")) {
      return 2;
    }
    return WITH_ONE_INPUT.contains(type) ? 1 : 0;
  }
}
