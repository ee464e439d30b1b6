package dev.queryarena.reports.regression;

import com.google.common.xml.XmlEscapers;
import com.samskivert.mustache.Mustache;
import dev.queryarena.reports.regression.ComparisonLine.Outcome;
import dev.queryarena.reports.text.NumberText;
import dev.queryarena.reports.text.TextColumns;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The ways to show a comparison. */
public enum ComparisonFormat {
  TABLE,
  MARKDOWN,
  JUNIT;

  /** A comment on a pull request holds 65,536 characters. */
  private static final int MAX_MARKDOWN_ROWS = 200;

  private static final String JUNIT_TEMPLATE =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <testsuite name="queryarena" tests="{{tests}}" failures="{{failures}}" errors="0" skipped="{{skipped}}">
      {{#cases}}
        <testcase classname="{{subject}}" name="{{item}}">
          {{#failed}}
          <failure message="{{message}}"/>
          {{/failed}}
          {{#skipped}}
          <skipped message="{{message}}"/>
          {{/skipped}}
        </testcase>
      {{/cases}}
      </testsuite>
      """;

  public String write(RunComparison comparison) {
    List<ComparisonLine> notable =
        comparison.checks().stream().filter(check -> check.outcome() != Outcome.UNCHANGED).toList();
    return switch (this) {
      case TABLE -> text(comparison, notable);
      case MARKDOWN -> markdown(comparison, notable);
      case JUNIT -> junit(comparison);
    };
  }

  private static String text(RunComparison comparison, List<ComparisonLine> notable) {
    return (notable.isEmpty() ? "" : table(notable).text())
        + cautions(comparison)
        + comparison.headline()
        + "\n";
  }

  private static String markdown(RunComparison comparison, List<ComparisonLine> notable) {
    int shown = Math.min(notable.size(), MAX_MARKDOWN_ROWS);
    return "### QueryArena: "
        + comparison.headline()
        + "\n\n"
        + cautions(comparison)
        + (shown == 0 ? "" : "\n" + table(notable.subList(0, shown)).markdown())
        + (shown < notable.size() ? "\nAnd " + (notable.size() - shown) + " more.\n" : "");
  }

  private static String junit(RunComparison comparison) {
    List<TestCase> cases = comparison.checks().stream().map(TestCase::of).toList();
    return Mustache.compiler()
        .withEscaper(XmlEscapers.xmlAttributeEscaper()::escape)
        .compile(JUNIT_TEMPLATE)
        .execute(
            Map.of(
                "cases", cases,
                "tests", cases.size(),
                "failures", comparison.count(Outcome.REGRESSION),
                "skipped", comparison.count(Outcome.NOT_COMPARABLE)));
  }

  private static String cautions(RunComparison comparison) {
    return String.join(
        "", comparison.cautions().stream().map(text -> "Note: " + text + "\n").toList());
  }

  private static TextColumns table(List<ComparisonLine> checks) {
    TextColumns table = new TextColumns("outcome", "of", "item", "baseline", "run", "detail");
    for (ComparisonLine check : checks) {
      table.add(
          check.outcome().toString(),
          check.subject(),
          check.item(),
          figure(check, check.before()),
          figure(check, check.after()),
          check.detail());
    }
    return table;
  }

  // A score keeps all its digits, since any change of it is reported.
  private static String figure(ComparisonLine check, @Nullable Double value) {
    if (value == null) {
      return "-";
    }
    return check.measure() == ComparisonLine.Measure.SCORE
        ? BigDecimal.valueOf(value).stripTrailingZeros().toPlainString()
        : NumberText.rounded(value);
  }

  private record TestCase(
      String subject, String item, boolean failed, boolean skipped, String message) {
    static TestCase of(ComparisonLine check) {
      return new TestCase(
          check.subject(),
          check.item(),
          check.outcome() == Outcome.REGRESSION,
          check.outcome() == Outcome.NOT_COMPARABLE,
          "%s -> %s (%s)"
              .formatted(
                  figure(check, check.before()), figure(check, check.after()), check.detail()));
    }
  }
}
