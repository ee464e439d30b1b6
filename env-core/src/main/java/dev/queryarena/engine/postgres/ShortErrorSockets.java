package dev.queryarena.engine.postgres;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import javax.net.SocketFactory;

/**
 * Unencrypted sockets that cut the server's errors short. An error quotes the value that caused it,
 * however long, and the driver, which limits only results, would hold it several times over in the
 * heap that all grades share. Public for the driver alone.
 */
public final class ShortErrorSockets extends SocketFactory {
  /** More than a query's text, so that an error about a literal keeps its position. */
  private static final int LONGEST_ERROR_BYTES = 1 << 20;

  /** A message is a letter, a length that counts itself, and a body. */
  private static final class Messages extends InputStream {
    private final DataInputStream server;
    private ByteBuffer ready = ByteBuffer.allocate(0);
    private int bytesToPassOn;

    Messages(InputStream server) {
      this.server = new DataInputStream(new BufferedInputStream(server));
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      if (!ready.hasRemaining() && bytesToPassOn == 0) {
        beginMessage();
      }
      if (ready.hasRemaining()) {
        int count = Math.min(length, ready.remaining());
        ready.get(into, offset, count);
        return count;
      }
      int count = server.read(into, offset, Math.min(length, bytesToPassOn));
      bytesToPassOn -= Math.max(0, count);
      return count;
    }

    private void beginMessage() throws IOException {
      byte type = server.readByte();
      int body = server.readInt() - Integer.BYTES;
      if (type == 'E' && body > LONGEST_ERROR_BYTES) {
        byte[] start = server.readNBytes(LONGEST_ERROR_BYTES);
        server.skipNBytes(body - start.length);
        // Two zeros end the field that was cut, and the list of fields.
        ready = header(type, start.length + 2, start.length + 2).put(start).putShort((short) 0);
      } else {
        ready = header(type, body, 0);
        bytesToPassOn = body;
      }
      ready.flip();
    }

    private static ByteBuffer header(byte type, int body, int room) {
      return ByteBuffer.allocate(1 + Integer.BYTES + room).put(type).putInt(Integer.BYTES + body);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public void close() throws IOException {
      server.close();
    }
  }

  /** The driver asks only for an unconnected socket, and once for its input. */
  @Override
  public Socket createSocket() {
    return new Socket() {
      @Override
      public InputStream getInputStream() throws IOException {
        return new Messages(super.getInputStream());
      }
    };
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort) {
    throw new UnsupportedOperationException();
  }
}
