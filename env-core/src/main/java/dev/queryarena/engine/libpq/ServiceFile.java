package dev.queryarena.engine.libpq;

import dev.queryarena.InputException;
import dev.queryarena.io.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** {@code pg_service.conf}, which gives a name to a set of parameters. */
final class ServiceFile {
  /** Each build of libpq has its own. This is Debian's and Ubuntu's. */
  private static final String SYSTEM_FOLDER = "/etc/postgresql-common";

  private ServiceFile() {}

  /** From the user's file or, if that lacks the service, from the system's. */
  static Map<String, String> find(String service, Function<String, Optional<String>> variables) {
    Optional<Path> named = variables.apply("PGSERVICEFILE").map(Path::of);
    if (named.isPresent() && !Files.exists(named.get())) {
      throw new InputException("PGSERVICEFILE: there is no file " + named.get());
    }
    List<Path> files = new ArrayList<>();
    named
        .or(() -> variables.apply("HOME").map(home -> Path.of(home, ".pg_service.conf")))
        .ifPresent(files::add);
    files.add(Path.of(variables.apply("PGSYSCONFDIR").orElse(SYSTEM_FOLDER), "pg_service.conf"));
    for (Path file : files) {
      List<String> lines =
          Files.exists(file) ? UserFiles.read(file).lines().map(String::strip).toList() : List.of();
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).startsWith("[" + service + "]")) {
          return section(file, lines, i + 1);
        }
      }
    }
    throw new InputException(
        "the service %s is in none of %s; PGSERVICEFILE names another file"
            .formatted(service, files));
  }

  private static Map<String, String> section(Path file, List<String> lines, int start) {
    Map<String, String> parameters = new HashMap<>();
    for (int i = start; i < lines.size() && !lines.get(i).startsWith("["); i++) {
      String line = lines.get(i);
      if (line.isEmpty() || line.startsWith("#")) {
        continue;
      }
      String[] keyAndValue = line.split("\\s+=\\s*|=", 2);
      Optional<ConnectionKeyword> keyword = ConnectionKeyword.named(keyAndValue[0]);
      Optional<String> objection;
      if (line.startsWith("ldap") || keyAndValue[0].equals("service")) {
        objection = Optional.of("a service cannot refer to LDAP or to another service");
      } else if (keyAndValue.length < 2 || !keyAndValue[0].matches("\\w+")) {
        objection = Optional.of("expected name=value");
      } else if (keyword.isEmpty()) {
        objection = Optional.of(keyAndValue[0] + " is not a parameter of libpq");
      } else {
        objection = keyword.get().objection(keyAndValue[1]);
      }
      if (objection.isPresent()) {
        throw InputException.at(file, i + 1, objection.get());
      }
      parameters.putIfAbsent(keyAndValue[0], keyAndValue[1]);
    }
    return parameters;
  }
}
