package dev.queryarena.learning;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.InputException;
import dev.queryarena.agents.policy.Checkpoint;
import dev.queryarena.commands.train.Evaluation;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.io.Json;
import dev.queryarena.io.StoredFormat;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** What a run needs to go on: a zip of the curve so far and the learner's state. */
final class StateFile {
  static final String FILE_NAME = "training-state.zip";

  private static final StoredFormat FORMAT = new StoredFormat("queryarena-training", 1);

  private record Header(String format, int formatVersion, String input, List<Evaluation> curve) {}

  private final Path file;
  private final String input;

  /** The input is a digest of all that decides the run. */
  StateFile(Path folder, String input) {
    this.file = folder.resolve(FILE_NAME);
    this.input = input;
  }

  void save(LearningCurve curve, Learner learner) throws IOException {
    Header header = new Header(FORMAT.name(), FORMAT.version(), input, curve.points());
    AtomicFiles.write(
        file,
        out -> {
          try (ZipOutputStream zip = new ZipOutputStream(out)) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            zip.putNextEntry(new ZipEntry("header.json"));
            zip.write(Json.MAPPER.writeValueAsBytes(header));
            zip.putNextEntry(new ZipEntry("learner.bin"));
            learner.exchange(Archive.saving(zip));
          }
        });
  }

  /** Restores the learner and returns its curve, which is empty if nothing was saved. */
  LearningCurve restore(Learner learner) {
    if (!Files.exists(file)) {
      return new LearningCurve(List.of());
    }
    try (ZipInputStream zip =
        new ZipInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
      zip.getNextEntry();
      Header header = FORMAT.parse(new String(zip.readAllBytes(), UTF_8), file, Header.class);
      if (!header.input().equals(input)) {
        throw new InputException(
            file + ": belongs to another run; add --overwrite to start afresh");
      }
      zip.getNextEntry();
      learner.exchange(Archive.restoring(zip));
      // Closing the entry checks its CRC.
      zip.closeEntry();
      return new LearningCurve(header.curve());
    } catch (IOException | IndexOutOfBoundsException e) {
      throw new InputException(file + ": cannot be read; add --overwrite to start afresh", e);
    }
  }

  /** Without the state, a run would start afresh and write over the folder's policy. */
  void protectStrayPolicy() {
    Path policy = file.resolveSibling(Checkpoint.FILE_NAME);
    if (Files.exists(policy) && !Files.exists(file)) {
      throw new InputException(policy + " is in the way; choose another --out, or add --overwrite");
    }
  }

  void delete() throws IOException {
    Files.deleteIfExists(file);
  }
}
