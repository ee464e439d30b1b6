package dev.queryarena.benchmarks.grading;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** The bundled, model-written answers to some of the library's tasks, at seed 0. */
public final class SampleAnswers {
  public static final String SOUND = "sample-sound";
  public static final String FLAWED = "sample-flawed";

  private SampleAnswers() {}

  /** The SQL by task and agent, in the file's order. */
  public static Map<String, Map<String, String>> read() {
    try {
      String yaml =
          Resources.toString(Resources.getResource(SampleAnswers.class, "samples.yaml"), UTF_8);
      return new YAMLMapper()
          .readValue(yaml, new TypeReference<LinkedHashMap<String, Map<String, String>>>() {});
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
