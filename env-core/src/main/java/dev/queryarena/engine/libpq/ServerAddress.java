package dev.queryarena.engine.libpq;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One of the servers that a connection lists.
 *
 * @param host a name, an IP address or a socket's folder; empty if only {@code ip} was given
 * @param ip where to go without looking the host up, or empty
 */
record ServerAddress(String host, String ip, int port) {
  /** Each build of libpq has its own: the first in Linux distributions, the second elsewhere. */
  private static final String SOCKET_FOLDER =
      Files.isDirectory(Path.of("/var/run/postgresql")) ? "/var/run/postgresql" : "/tmp";

  static List<ServerAddress> listedIn(ConnectionSettings settings) {
    List<String> hosts = Splitter.on(',').splitToList(settings.get(ConnectionKeyword.HOST));
    List<String> ips = Splitter.on(',').splitToList(settings.get(ConnectionKeyword.HOSTADDR));
    List<String> ports =
        Splitter.on(',').trimResults().splitToList(settings.get(ConnectionKeyword.PORT));
    boolean hasHosts = settings.has(ConnectionKeyword.HOST);
    boolean hasIps = settings.has(ConnectionKeyword.HOSTADDR);
    int count = hasIps ? ips.size() : hosts.size();
    if ((hasHosts && hosts.size() != count) || (ports.size() != 1 && ports.size() != count)) {
      throw ConnectionText.refused("the lists host, hostaddr and port differ in length");
    }
    List<ServerAddress> servers = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String host = hasHosts ? hosts.get(i) : "";
      String ip = hasIps ? ips.get(i) : "";
      String port = ports.get(i % ports.size());
      int number = port.isEmpty() ? 5432 : Integer.parseInt(port);
      if (number < 1 || number > 65_535) {
        throw ConnectionText.refused("port must be from 1 to 65535");
      }
      if (!ip.isEmpty() && !InetAddresses.isInetAddress(ip)) {
        throw ConnectionText.refused("hostaddr must be a list of IP addresses");
      }
      servers.add(
          new ServerAddress(host.isEmpty() && ip.isEmpty() ? SOCKET_FOLDER : host, ip, number));
    }
    return servers;
  }

  boolean isSocket() {
    return ip.isEmpty() && (host.startsWith("/") || host.startsWith("@"));
  }

  String socketName() {
    return host + "/.s.PGSQL." + port;
  }

  /** This server at each of its IP addresses. */
  List<ServerAddress> lookUp() throws UnknownHostException {
    if (isSocket() || !ip.isEmpty()) {
      return List.of(this);
    }
    return Arrays.stream(InetAddress.getAllByName(host))
        .map(address -> new ServerAddress(host, address.getHostAddress(), port))
        .toList();
  }

  String name() {
    return host.isEmpty() ? ip : host;
  }

  String nameInPasswordFile() {
    return host.equals(SOCKET_FOLDER) ? "localhost" : name();
  }

  String inUrl() {
    return (name().contains(":") ? "[" + name() + "]" : ConnectionSettings.encode(name()))
        + ":"
        + port;
  }

  @Override
  public String toString() {
    return isSocket()
        ? "the socket " + socketName()
        : name() + (ip.isEmpty() || ip.equals(name()) ? "" : " (" + ip + ")") + ", port " + port;
  }
}
