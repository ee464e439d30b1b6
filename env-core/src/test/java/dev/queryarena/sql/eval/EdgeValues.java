package dev.queryarena.sql.eval;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** For each type, the texts of values at which functions tend to differ. */
final class EdgeValues {
  private static final String MOMENTS =
      "2024-03-10 02:30|2023-11-05 01:30|2023-11-05 06:30|2024-02-29 23:59:59.999999"
          + "|2024-01-31 00:00|2021-01-03 12:00:05.25|1969-12-31 23:59:58.5|2023-03-26 01:00"
          + "|0001-01-01 00:00|9999-12-31 10:00|2000-12-31 08:09:10";

  private static final Map<String, String> BY_TYPE =
      Map.ofEntries(
          Map.entry("bool", "t|f"),
          Map.entry("int2", "0|1|-1|2|7|-7|181|182|32767|-32768"),
          Map.entry("int4", "0|1|-1|2|3|-2|7|12|-7|2024|46341|2147483647|-2147483648"),
          Map.entry(
              "int8", "0|1|-1|3|-7|3037000500|2147483648|9223372036854775807|-9223372036854775808"),
          Map.entry(
              "numeric",
              "0|0.00|1|1.0|-1|2|3|0.5|-2.5|1.50|0.001|0.00012345|9999|10000|99999.995|7.125|10"
                  + "|-123456789.123456789|2147483647.5|1e25|0.1|100.00"),
          Map.entry(
              "float4", "0|-0|1|-1.5|0.1|2.5|3|16777216|1234567|1e-5|3e38|1e-38|NaN|Infinity"),
          Map.entry(
              "float8",
              "0|-0|1|-1.5|0.1|2.5|3|2|0.3333333333333333|2147483647.5|1e15|1e23|1e-5|1e308"
                  + "|1e-300|123456.789|NaN|Infinity|-Infinity"),
          Map.entry("text", "|a|A|ab|b | a b |abcabc|bc|,|a,b,,c|%|_b%|a\\%|é|É😀z|～|12|it's o-k"),
          Map.entry("varchar", "|a|b |1"),
          Map.entry("bpchar", "|a|a  |A| a|ab|a\t"),
          Map.entry("citext", "|a|A|aB|Ab|b|é|É|_|a%|["),
          Map.entry("name", "|a|A|b "),
          Map.entry("mood", "sad|ok|glad"),
          Map.entry(
              "uuid", "a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11|00000000-0000-0000-0000-000000000009"),
          Map.entry(
              "date",
              "2024-01-31|2024-02-29|2023-03-01|2021-01-03|1969-12-31|2000-12-31|0001-01-01"
                  + "|9999-12-31"),
          Map.entry("time", "00:00|12:30:15.5|23:59:59.999999|02:30"),
          Map.entry("timestamp", MOMENTS),
          Map.entry("timestamptz", MOMENTS),
          Map.entry(
              "interval",
              "0|1 day|24 hours|1 mon|30 days|-1 mon|1 year 2 mons -3 days 04:05:06.7|-90 min"
                  + "|-14 mons 1 day|0.000001 sec|1.5 days|100:00"),
          Map.entry("int4[]", "{}|{1}|{1,2}|{2,1,2}|{NULL}|{1,NULL,3}"),
          Map.entry("text[]", "{}|{a}|{a,b}|{b,0}|{-1}|{NULL,a}|{\"a b\",\"\",\"null\",\"\\\"\"}"),
          Map.entry("numeric[]", "{}|{1.0}|{1.00,2}"),
          Map.entry("json", "1|{\"a\":  1, \"a\":2}|[ 1e2 ]"),
          Map.entry(
              "jsonb",
              "null|4|4.0|2.5|\"4\"|\"a\"|true|false|[]|{}|[4]|[4,\"a\",null]|[[4]]|[[]]|{\"a\":4}"
                  + "|{\"a\":null}|{\"a\":{\"b\":[1,2]},\"b\":[\"x\"]}|{\"ab\":1,\"b\":2}"
                  + "|{\"a\":{}}|\"\\n\\u001f\\\"é\"|1e3"));

  private EdgeValues() {}

  static boolean has(String type) {
    return BY_TYPE.containsKey(type);
  }

  static List<String> types() {
    return BY_TYPE.keySet().stream().sorted().toList();
  }

  /** With NULL. */
  static List<@Nullable String> of(String type) {
    List<@Nullable String> texts =
        new ArrayList<>(Splitter.on('|').splitToList(requireNonNull(BY_TYPE.get(type), type)));
    texts.add(null);
    return texts;
  }
}
