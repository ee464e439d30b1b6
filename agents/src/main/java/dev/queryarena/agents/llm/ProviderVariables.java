package dev.queryarena.agents.llm;

import com.google.common.collect.Maps;
import dev.queryarena.InputException;
import dev.queryarena.io.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keys and other settings, from the environment or a {@code .env} file. Never shows a value. */
public final class ProviderVariables {
  private static final Pattern ASSIGNMENT =
      Pattern.compile(
          "(?:export\\s+)?(?<name>[\\w.-]+)\\s*=\\s*"
              + "(?:\"(?<double>[^\"]*)\"|'(?<single>[^']*)'|(?<bare>.*?))(?:(?<=\\s)#.*|\\s+#.*)?");

  private static final Predicate<String> PROXY =
      Pattern.compile("(?i)(https?|all|no)_proxy").asMatchPredicate();

  private final Map<String, String> values;

  private ProviderVariables(Map<String, String> values) {
    this.values = Map.copyOf(values);
  }

  public static ProviderVariables of(Map<String, String> values) {
    return new ProviderVariables(values);
  }

  /**
   * The environment, and behind it the file if there is one. Other programs share that file, so
   * lines that are not assignments are passed over.
   */
  public static ProviderVariables load(Map<String, String> environment, Path dotEnv) {
    Map<String, String> values = new HashMap<>();
    if (Files.isRegularFile(dotEnv)) {
      UserFiles.read(dotEnv).lines().forEach(line -> assign(line.strip(), values));
    }
    environment.forEach(
        (name, value) -> {
          if (!value.isBlank()) {
            values.put(name, value);
          }
        });
    return new ProviderVariables(values);
  }

  /**
   * A file that must hold only assignments and comments. Of the environment only its proxies count,
   * as they belong to the machine, and only if the file sets none.
   */
  public static ProviderVariables read(Map<String, String> environment, Path file) {
    Map<String, String> values = new HashMap<>();
    List<String> lines = UserFiles.read(file).lines().map(String::strip).toList();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i);
      if (!line.isEmpty() && !line.startsWith("#") && !assign(line, values)) {
        throw InputException.at(file, i + 1, "expected NAME=value");
      }
    }
    if (values.keySet().stream().noneMatch(PROXY)) {
      values.putAll(Maps.filterKeys(environment, PROXY::test));
    }
    return new ProviderVariables(values);
  }

  private static boolean assign(String line, Map<String, String> values) {
    Matcher assignment = ASSIGNMENT.matcher(line);
    if (!assignment.matches()) {
      return false;
    }
    Stream.of("double", "single", "bare")
        .flatMap(quoting -> Stream.ofNullable(assignment.group(quoting)))
        .forEach(value -> values.put(assignment.group("name"), value));
    return true;
  }

  /** A blank value counts as unset. */
  public Optional<String> get(String name) {
    return Optional.ofNullable(values.get(name)).map(String::strip).filter(v -> !v.isEmpty());
  }
}
