package dev.queryarena.engine.libpq;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * {@code .pgpass}. The driver's own reader takes a file that others can read, knows no {@code
 * passfile}, and looks up a list of hosts as one name.
 */
final class PasswordFile {
  private static final String FIELD = "((?:[^:\\\\]++|\\\\.?)*+)";
  private static final Pattern LINE =
      Pattern.compile("\uFEFF?+(?!#)" + (FIELD + ":").repeat(4) + FIELD);

  /** A password, or else why there is none. */
  record Lookup(String password, String whyNone) {}

  private PasswordFile() {}

  static Lookup passwordFor(ServerAddress server, ConnectionSettings settings) {
    if (settings.has(ConnectionKeyword.PASSWORD)) {
      return new Lookup(settings.get(ConnectionKeyword.PASSWORD), "");
    }
    Path file = settings.existingFile(ConnectionKeyword.PASSFILE).orElse(null);
    if (file == null) {
      return new Lookup("", "give one in the connection, in PGPASSWORD or in ~/.pgpass");
    }
    List<String> wanted =
        List.of(
            server.nameInPasswordFile(),
            Integer.toString(server.port()),
            settings.get(ConnectionKeyword.DBNAME),
            settings.get(ConnectionKeyword.USER));
    try {
      if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file)).endsWith("------")) {
        return new Lookup("", file + " is ignored while others have access to it: chmod 600 it");
      }
      // Another server's line in another encoding is no reason to fail.
      return new String(Files.readAllBytes(file), UTF_8)
          .lines()
          .flatMap(line -> passwordIn(line, wanted).stream())
          .findFirst()
          .map(password -> new Lookup(password, "its line in " + file + " has none"))
          .orElse(new Lookup("", file + " has no line for " + String.join(":", wanted)));
    } catch (IOException e) {
      return new Lookup("", file + " cannot be read");
    }
  }

  private static Optional<String> passwordIn(String line, List<String> wanted) {
    Matcher fields = LINE.matcher(line);
    boolean applies =
        fields.lookingAt()
            && IntStream.rangeClosed(1, 4)
                .allMatch(
                    i ->
                        fields.group(i).equals("*")
                            || unescape(fields.group(i)).equals(wanted.get(i - 1)));
    return applies ? Optional.of(unescape(fields.group(5))) : Optional.empty();
  }

  private static String unescape(String field) {
    return field.replaceAll("\\\\(.)", "$1");
  }
}
