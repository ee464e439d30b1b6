package dev.queryarena.agents.policy;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.queryarena.InputException;
import dev.queryarena.env.join.JoinMode;
import dev.queryarena.env.join.JoinSchema;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.io.Json;
import dev.queryarena.io.StoredFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A trained policy: all that playing it takes.
 *
 * @param name the entrant's name on a leaderboard
 * @param steps the environment steps it had learned from
 * @param schema the text of the {@link JoinSchema} that numbers its inputs and actions
 * @param sampled whether it draws its actions from the softmax, or else takes the best
 * @param layers with an ELU between each and the next; the last scores the actions
 * @param search if there is one, the last layer instead predicts the rows of a join
 */
public record Checkpoint(
    String name,
    long steps,
    JoinMode mode,
    String schema,
    boolean logInputs,
    boolean sampled,
    InputEncoder encoder,
    List<Layer> layers,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Search search) {
  public static final String FILE_NAME = "policy.json";

  /** Version 2 adds the search. */
  private static final StoredFormat FORMAT =
      new StoredFormat(
          "queryarena-policy",
          2,
          file -> {
            if (file.get("policy") instanceof ObjectNode policy) {
              policy.putIfAbsent("search", policy.nullNode());
            }
          });

  private record Stored(String format, int formatVersion, Checkpoint policy) {
    Stored {
      requireNonNull(policy, "policy");
    }
  }

  public Checkpoint {
    requireNonNull(name, "name");
    requireNonNull(mode, "mode");
    requireNonNull(schema, "schema");
    requireNonNull(encoder, "encoder");
    layers = List.copyOf(layers);
  }

  /** Reads a checkpoint, or the one in a folder that {@code train} wrote. */
  public static Checkpoint read(Path folderOrFile) {
    Path file = Files.isDirectory(folderOrFile) ? folderOrFile.resolve(FILE_NAME) : folderOrFile;
    Checkpoint policy = FORMAT.read(file, Stored.class).policy();
    if (!policy.layersFit(JoinSchema.parse(policy.schema(), file))) {
      throw new InputException(file + ": the policy is damaged: its layers do not fit together");
    }
    return policy;
  }

  /** On one line, since indenting every weight would only make the file larger. */
  public void write(Path folder) throws IOException {
    Stored stored = new Stored(FORMAT.name(), search == null ? 1 : FORMAT.version(), this);
    AtomicFiles.write(folder.resolve(FILE_NAME), Json.line(stored) + "\n");
  }

  private boolean layersFit(JoinSchema parsed) {
    int width = search == null ? encoder.width() : search.inputCount(encoder);
    for (Layer layer : layers) {
      if (!layer.takes(width)) {
        return false;
      }
      width = layer.outputs();
    }
    return !layers.isEmpty()
        && encoder.fits(parsed)
        && width == (search == null ? parsed.actionCount(mode) : 1);
  }
}
