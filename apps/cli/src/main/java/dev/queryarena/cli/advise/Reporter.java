package dev.queryarena.cli.advise;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.InputException;
import dev.queryarena.advisor.Advice;
import dev.queryarena.advisor.Advisor;
import dev.queryarena.advisor.QueryAdvice;
import dev.queryarena.advisor.plan.Analysis;
import dev.queryarena.advisor.report.HtmlReport;
import dev.queryarena.advisor.report.JsonReport;
import dev.queryarena.advisor.report.TextReport;
import dev.queryarena.commands.ExitStatus;
import dev.queryarena.commands.OutputOptions;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.io.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Prints what the advisor found, and says which exit status it calls for. */
record Reporter(OutputOptions output, @Nullable Path html) {
  int report(Analysis analysis) {
    print(JsonReport.of(analysis), TextReport.of(analysis), () -> HtmlReport.of(analysis));
    return ExitStatus.OK;
  }

  int report(Advisor.Validations validations) {
    print(JsonReport.of(validations), TextReport.of(validations), () -> HtmlReport.of(validations));
    boolean passed = validations.queries().stream().allMatch(Advisor.Validated::success);
    return Math.max(skipped(validations.skipped()), passed ? ExitStatus.OK : ExitStatus.FINDING);
  }

  int report(Advice advice) {
    print(JsonReport.of(advice), TextReport.of(advice), () -> HtmlReport.of(advice));
    advice.failures().forEach(failure -> output.err().println("error: " + failure));
    int status =
        Math.max(
            skipped(advice.skipped()),
            advice.queries().stream().mapToInt(Reporter::status).max().orElse(ExitStatus.OK));
    return advice.failures().isEmpty() ? status : ExitStatus.FAULT;
  }

  private static int status(QueryAdvice query) {
    if (query.feedback().status() == QueryAdvice.Verdict.ERROR) {
      return ExitStatus.FAULT;
    }
    return query.validation() != null && query.validation().hasErrors()
        ? ExitStatus.FINDING
        : ExitStatus.OK;
  }

  private int skipped(List<Advice.Skipped> skipped) {
    int status = ExitStatus.OK;
    for (Advice.Skipped query : skipped) {
      output.err().println("error: " + query.name() + ": " + query.error());
      status = Math.max(status, query.badInput() ? ExitStatus.BAD_INPUT : ExitStatus.FAULT);
    }
    return status;
  }

  /** The page comes last, so that a bad path does not cost the advice. */
  private void print(List<ObjectNode> objects, String text, Supplier<String> page) {
    if (output.json()) {
      objects.forEach(object -> output.out().println(Json.line(object)));
    } else {
      output.out().println(text);
    }
    if (html != null) {
      try {
        AtomicFiles.write(html, page.get());
      } catch (IOException e) {
        throw new InputException("cannot write " + html + "; give --html a file's name", e);
      }
      output.err().println("Wrote " + html);
    }
  }
}
