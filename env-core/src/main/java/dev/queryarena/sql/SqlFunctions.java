package dev.queryarena.sql;

import dev.queryarena.sql.syntax.SqlText;
import java.util.List;
import java.util.Set;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DateTimeLiteralExpression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.statement.select.TableFunction;

/** What is known about PostgreSQL's functions. Each method takes any node of a syntax tree. */
public final class SqlFunctions {
  private static final Set<String> AGGREGATES =
      words(
          """
          any_value array_agg avg bit_and bit_or bit_xor bool_and bool_or corr count covar_pop \
          covar_samp every json_agg json_object_agg jsonb_agg jsonb_object_agg max min mode \
          percentile_cont percentile_disc regr_avgx regr_avgy regr_count regr_intercept regr_r2 \
          regr_slope regr_sxx regr_sxy regr_syy stddev stddev_pop stddev_samp string_agg sum \
          var_pop var_samp variance""");

  /** Functions whose result depends on their arguments alone, and forms that parse as calls. */
  private static final Set<String> PURE =
      words(
          """
          cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank \
          row_number \
          all any array coalesce cube greatest grouping least nullif num_nonnulls num_nulls rollup \
          row some \
          abs acos asin atan atan2 cbrt ceil ceiling cos cosh cot degrees div exp floor gcd lcm ln \
          log log10 mod pi pow power radians round scale sign sin sinh sqrt tan tanh trim_scale \
          trunc width_bucket \
          ascii bit_length btrim char_length character_length chr concat concat_ws decode encode \
          format initcap left length lower lpad ltrim md5 octet_length overlay position \
          quote_ident quote_literal regexp_count regexp_instr regexp_like regexp_match \
          regexp_matches regexp_replace regexp_split_to_array regexp_split_to_table regexp_substr \
          repeat replace reverse right rpad rtrim split_part starts_with string_to_array \
          string_to_table strpos substr substring to_char to_hex to_number translate trim upper \
          age date date_bin date_part date_trunc extract isfinite justify_days justify_hours \
          justify_interval make_date make_interval make_time make_timestamp make_timestamptz \
          timezone to_date to_timestamp \
          bool float4 float8 int2 int4 int8 text \
          daterange int4range int8range isempty numrange tsrange tstzrange \
          array_append array_cat array_length array_lower array_position array_positions \
          array_prepend array_remove array_replace array_to_string array_upper cardinality \
          generate_series generate_subscripts unnest \
          json_array_elements json_array_elements_text json_array_length json_build_array \
          json_build_object json_extract_path json_extract_path_text json_typeof \
          jsonb_array_elements jsonb_array_elements_text jsonb_array_length jsonb_build_array \
          jsonb_build_object jsonb_extract_path jsonb_extract_path_text jsonb_object_keys \
          jsonb_typeof row_to_json to_json to_jsonb""");

  /** These hold still for a transaction. */
  private static final Set<String> CLOCKS =
      words(
          """
          current_date current_time current_timestamp localtime localtimestamp now \
          transaction_timestamp""");

  private static final Set<String> CLOCK_LITERALS = words("now today tomorrow yesterday");

  private static final Set<String> VOLATILE =
      words(
          """
          array_sample array_shuffle clock_timestamp currval gen_random_uuid lastval nextval rand \
          random random_normal random_uuid setseed setval statement_timestamp timeofday \
          uuid_generate_v4 uuidv4 uuidv7""");

  private SqlFunctions() {}

  /** The name, without its schema, of the function that the node calls; else the empty string. */
  public static String name(Object node) {
    if (node instanceof AnalyticExpression call) {
      return SqlText.name(call.getName());
    }
    // A TableFunction is only the FROM item around its call.
    if (node instanceof Function call && !(node instanceof TableFunction)) {
      List<String> parts = SqlTree.orEmpty(call.getMultipartName());
      return parts.isEmpty() ? "" : SqlText.name(parts.get(parts.size() - 1));
    }
    return "";
  }

  /** A call with OVER. */
  public static boolean isWindow(Object node) {
    return node instanceof AnalyticExpression call
        && (call.getType() == AnalyticType.OVER
            || call.getType() == AnalyticType.WITHIN_GROUP_OVER);
  }

  /** An aggregate over groups, with or without FILTER, but not over a window. */
  public static boolean isAggregate(Object node) {
    return !isWindow(node) && AGGREGATES.contains(name(node));
  }

  /** A call that may give another value each time. */
  public static boolean isVolatile(Object node) {
    return VOLATILE.contains(name(node));
  }

  /** A reading of the transaction's clock, such as {@code now()} or {@code DATE 'today'}. */
  public static boolean readsClock(Object node) {
    if (node instanceof Column column) {
      return column.getTable() == null
          && !column.getColumnName().startsWith("\"")
          && CLOCKS.contains(SqlText.name(column.getColumnName()));
    }
    if (node instanceof CastExpression cast) {
      return cast.getLeftExpression() instanceof StringValue text && namesNow(text.getValue());
    }
    if (node instanceof DateTimeLiteralExpression literal) {
      return namesNow(literal.getValue().replace("'", ""));
    }
    String name = name(node);
    return node instanceof TimeKeyExpression
        || CLOCKS.contains(name)
        || (name.equals("age") && node instanceof Function age && arguments(age) == 1);
  }

  /** A call of one of PostgreSQL's own harmless functions, which untrusted SQL may make. */
  public static boolean isKnown(Object call) {
    String name = name(call);
    return PURE.contains(name) || AGGREGATES.contains(name) || CLOCKS.contains(name);
  }

  private static boolean namesNow(String literal) {
    return CLOCK_LITERALS.contains(SqlText.name(literal.strip()));
  }

  private static int arguments(Function call) {
    return call.getParameters() == null ? 0 : call.getParameters().size();
  }

  private static Set<String> words(String text) {
    return Set.of(text.split(" "));
  }
}
