package dev.queryarena.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.datasets.tasks.TaskLibrary;
import dev.queryarena.engine.EngineKind;
import dev.queryarena.engine.Engines;
import dev.queryarena.io.Json;
import dev.queryarena.server.ArenaServer;
import dev.queryarena.server.ServerSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rewrite game's server as a child of Python. It reads a line of options, answers with a line,
 * and serves until its input ends, which happens however its parent dies.
 */
public final class LocalServer {
  /** Its one client would rather wait than be turned away. */
  private static final int ROOM = 65_536;

  private static final Duration IDLE_TIME = Duration.ofDays(1);
  private static final Duration REPLY_TIME = Duration.ofMinutes(5);

  private record Options(String token, EngineKind engine, @Nullable String tasks) {}

  private LocalServer() {}

  public static void main(String[] args) throws IOException {
    BufferedReader parent = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    try {
      say("url", start(Json.parse(parent.readLine(), Options.class)).url().toString());
      parent.transferTo(Writer.nullWriter());
    } catch (InputException | HarnessFault e) {
      say(e instanceof InputException ? "refused" : "fault", String.valueOf(e.getMessage()));
    }
    // Nobody is waiting for a reply, and the engines clean up at exit.
    System.exit(0);
  }

  private static ArenaServer start(Options options) {
    int workers = ServerSettings.defaultWorkers();
    return new ArenaServer(
        new ServerSettings(
            "127.0.0.1", 0, options.token(), List.of(), ROOM, IDLE_TIME, workers, ROOM, REPLY_TIME),
        options.tasks() == null
            ? TaskLibrary.builtIn()
            : TaskLibrary.load(Path.of(options.tasks())),
        Map.of(),
        List.of(options.engine()),
        kind -> kind == EngineKind.H2 ? Engines.h2() : Engines.postgres());
  }

  private static void say(String field, String value) {
    System.out.writeBytes((Json.line(Map.of(field, value)) + "\n").getBytes(UTF_8));
    System.out.flush();
  }
}
