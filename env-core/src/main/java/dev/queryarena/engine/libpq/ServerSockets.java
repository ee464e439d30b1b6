package dev.queryarena.engine.libpq;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import javax.net.SocketFactory;
import jdk.net.ExtendedSocketOptions;
import org.newsclub.net.unix.AFUNIXSocket;
import org.newsclub.net.unix.AFUNIXSocketAddress;
import org.postgresql.PGProperty;
import org.postgresql.util.PSQLException;

/**
 * Sockets to the one address of an attempt. It is public for the driver, which makes it by name.
 */
public final class ServerSockets extends SocketFactory {
  private static final Map<ConnectionKeyword, SocketOption<Integer>> KEEPALIVES =
      Map.of(
          ConnectionKeyword.KEEPALIVES_IDLE, ExtendedSocketOptions.TCP_KEEPIDLE,
          ConnectionKeyword.KEEPALIVES_INTERVAL, ExtendedSocketOptions.TCP_KEEPINTERVAL,
          ConnectionKeyword.KEEPALIVES_COUNT, ExtendedSocketOptions.TCP_KEEPCOUNT);

  private final ConnectionSettings settings;
  private final int timeoutMs;

  public ServerSockets(Properties properties) throws PSQLException {
    settings = ConnectionSettings.storedIn(properties);
    timeoutMs = 1000 * PGProperty.CONNECT_TIMEOUT.getInt(properties);
  }

  /** Connected already, so the driver looks up no name. */
  @Override
  public Socket createSocket() throws IOException {
    ServerAddress server = ServerAddress.listedIn(settings).get(0);
    Socket socket = server.isSocket() ? AFUNIXSocket.newInstance() : new Socket();
    try {
      if (server.isSocket()) {
        String name = server.socketName();
        socket.connect(
            name.startsWith("@")
                ? AFUNIXSocketAddress.inAbstractNamespace(name.substring(1))
                : AFUNIXSocketAddress.of(Path.of(name)));
        return socket;
      }
      for (Map.Entry<ConnectionKeyword, SocketOption<Integer>> option : KEEPALIVES.entrySet()) {
        if (settings.number(option.getKey(), 0) > 0) {
          socket.setOption(option.getValue(), settings.number(option.getKey(), 0));
        }
      }
      socket.connect(
          new InetSocketAddress(InetAddresses.forString(server.ip()), server.port()), timeoutMs);
      return socket;
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) {
    throw new UnsupportedOperationException();
  }
}
