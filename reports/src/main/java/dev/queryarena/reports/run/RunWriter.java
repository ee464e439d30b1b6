package dev.queryarena.reports.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.io.AtomicFiles;
import dev.queryarena.io.Json;
import dev.queryarena.io.StoredFormat;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Writes a run so that it can be killed at any moment. Attempts are appended in an order that the
 * input alone decides, so the number of whole lines says where to go on. Not thread-safe.
 */
public final class RunWriter implements AutoCloseable {
  /** What to do with a run that the folder already holds, unless it can be resumed. */
  public enum Existing {
    /** Refuse to touch a run of other input. A complete run of the same input stands. */
    KEEP,
    /**
     * Like {@link #KEEP}, but under any version of QueryArena. For a command that grades no
     * rewrite, and keeps its progress in a versioned file of its own.
     */
    KEEP_ACROSS_VERSIONS,
    REPLACE,
    /** Move a run of the same command to the folder's history, and refuse any other. */
    ARCHIVE
  }

  private final Run run;
  private final FileChannel lock;
  private FileChannel results;
  private long attempts;
  private long offered;

  private RunWriter(Run run, FileChannel lock) throws IOException {
    this.run = run;
    this.lock = lock;
    this.results = FileChannel.open(run.file(RunFile.RESULTS), CREATE, READ, WRITE);
    dropTornLine();
  }

  /** Starts a run, or resumes an unfinished one of the same input, grader and commit. */
  public static RunWriter open(Path folder, RunInfo wanted, Existing existing) throws IOException {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new InputException(folder + ": not a folder");
    }
    Files.createDirectories(folder);
    FileChannel lock = FileChannel.open(folder.resolve(".lock"), CREATE, WRITE);
    try {
      if (!acquire(lock)) {
        throw new InputException(folder + ": another command is writing this run");
      }
      return new RunWriter(claim(folder, wanted, existing), lock);
    } catch (IOException | RuntimeException e) {
      lock.close();
      throw e;
    }
  }

  /** How many attempts the run holds, those from before a restart included. */
  public long attempts() {
    return attempts;
  }

  private Path file(RunFile file) {
    return run.file(file);
  }

  /**
   * Passes over the next attempt if the run has it from before a restart, so that the caller need
   * not compute it again.
   */
  public boolean skipIfDone() {
    boolean done = offered < attempts;
    offered += done ? 1 : 0;
    return done;
  }

  /** Adds the next attempt, unless the run has it from before a restart. */
  public void append(Attempt attempt) {
    if (skipIfDone()) {
      return;
    }
    ByteBuffer line = ByteBuffer.wrap((Json.line(attempt) + "\n").getBytes(UTF_8));
    try {
      while (line.hasRemaining()) {
        results.write(line);
      }
    } catch (IOException e) {
      throw interrupted("cannot write " + file(RunFile.RESULTS) + ": " + e.getMessage(), e);
    }
    offered = ++attempts;
  }

  /** The run as it stands, for a later stage that reads its attempts. */
  public Run soFar() {
    return run;
  }

  /** Replaces every attempt, all at once or not at all. */
  public void amend(UnaryOperator<Attempt> change) throws IOException {
    AtomicFiles.write(
        file(RunFile.RESULTS),
        out -> {
          PrintStream lines = new PrintStream(out, false, UTF_8);
          run.forEachAttempt(attempt -> lines.print(Json.line(change.apply(attempt)) + "\n"));
          if (lines.checkError()) {
            throw new IOException("cannot write " + file(RunFile.RESULTS));
          }
        });
    results.close();
    results = FileChannel.open(file(RunFile.RESULTS), StandardOpenOption.APPEND);
  }

  public void timings(List<Timing> timings) throws IOException {
    run.write(RunFile.TIMINGS, timings);
  }

  public void curves(List<Curve> curves) throws IOException {
    run.write(RunFile.CURVES, curves);
  }

  /** Marks the run complete. */
  public Run finish(List<String> notes) throws IOException {
    results.force(true);
    Run finished = new Run(run.folder(), run.info().finished(notes));
    StoredFormat.write(file(RunFile.INFO), finished.info());
    return finished;
  }

  /** A fault that also tells the user what is safe and how to go on. */
  public HarnessFault interrupted(String cause, Exception failure) {
    return new HarnessFault(
        "%s%n%,d finished attempts are kept in %s. Repeat the command to go on from there."
            .formatted(cause, attempts, run.folder()),
        failure);
  }

  @Override
  public void close() throws IOException {
    try (lock) {
      results.close();
    }
  }

  private static boolean acquire(FileChannel lock) throws IOException {
    try {
      return lock.tryLock() != null;
    } catch (OverlappingFileLockException heldByThisProcess) {
      return false;
    }
  }

  private static Run claim(Path folder, RunInfo wanted, Existing existing) throws IOException {
    if (Files.exists(RunFile.INFO.in(folder))) {
      Run old = Run.read(folder);
      if (existing == Existing.KEEP_ACROSS_VERSIONS && old.info().input().equals(wanted.input())) {
        return old;
      }
      Optional<String> other = otherness(old.info(), wanted);
      if (other.isEmpty() && (!old.info().complete() || existing == Existing.KEEP)) {
        return old;
      }
      if (existing == Existing.ARCHIVE && old.info().command().equals(wanted.command())) {
        archive(old);
      } else if (existing != Existing.REPLACE) {
        throw occupied(folder, other.orElse("a run of another command"));
      }
    }
    for (RunFile file : RunFile.values()) {
      if (existing == Existing.REPLACE) {
        Files.deleteIfExists(file.in(folder));
      } else if (Files.exists(file.in(folder))) {
        throw occupied(folder, "a file named " + file.in(folder).getFileName());
      }
    }
    StoredFormat.write(RunFile.INFO.in(folder), wanted);
    return new Run(folder, wanted);
  }

  /** What kind of run the old one is, if its records cannot stand for the wanted one's. */
  private static Optional<String> otherness(RunInfo old, RunInfo wanted) {
    if (old.graderVersion() != wanted.graderVersion()) {
      return Optional.of(
          "a run of grader version %d, and this is version %d"
              .formatted(old.graderVersion(), wanted.graderVersion()));
    }
    if (!old.input().equals(wanted.input())) {
      return Optional.of("a run of other input or options");
    }
    return Objects.equals(old.commit(), wanted.commit())
        ? Optional.empty()
        : Optional.of("a run made by another commit");
  }

  private static InputException occupied(Path folder, String what) {
    return new InputException(
        folder + " already holds " + what + "; choose another --out, or add --overwrite");
  }

  // run.json goes last, so that the next start finishes a move that was cut short.
  private static void archive(Run old) throws IOException {
    String name = old.info().startedAt().toString().replace(':', '-');
    Path target = Files.createDirectories(old.folder().resolve(Run.HISTORY).resolve(name));
    for (RunFile file : RunFile.values()) {
      if (file != RunFile.INFO && Files.exists(old.file(file))) {
        Files.move(old.file(file), file.in(target), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    Files.move(old.file(RunFile.INFO), RunFile.INFO.in(target), StandardCopyOption.ATOMIC_MOVE);
  }

  private void dropTornLine() throws IOException {
    ByteBuffer block = ByteBuffer.allocate(1 << 16);
    long start = 0;
    long wholeLinesEnd = 0;
    while (results.read(block.clear()) > 0) {
      for (int i = 0; i < block.position(); i++) {
        if (block.get(i) == '\n') {
          attempts++;
          wholeLinesEnd = start + i + 1;
        }
      }
      start += block.position();
    }
    results.truncate(wholeLinesEnd);
  }
}
