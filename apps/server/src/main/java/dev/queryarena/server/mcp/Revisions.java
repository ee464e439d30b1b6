package dev.queryarena.server.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.io.BaseEncoding;
import dev.queryarena.server.api.ApiError;
import dev.queryarena.server.api.ApiError.Reason;
import dev.queryarena.server.api.Request;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * MCP's revisions. The older ones agree on a version in a handshake; in the newest, every request
 * states its own, and HTTP headers repeat the body for the sake of gateways.
 */
final class Revisions {
  private static final String STATELESS = "2026-07-28";

  /** Newest first. */
  static final List<String> WITH_HANDSHAKE =
      List.of("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05");

  static final List<String> ALL =
      ImmutableList.<String>builder().add(STATELESS).addAll(WITH_HANDSHAKE).build();

  static final String PREFIX = "io.modelcontextprotocol/";
  private static final String VERSION = PREFIX + "protocolVersion";
  private static final String VERSION_HEADER = "MCP-Protocol-Version";

  private Revisions() {}

  /** Here and below, the headers are null on a WebSocket. */
  private static Optional<String> version(Request rpc, @Nullable Request headers) {
    return meta(rpc)
        .optionalText(VERSION)
        .or(() -> Optional.ofNullable(headers).flatMap(sent -> sent.optionalText(VERSION_HEADER)));
  }

  private static Request meta(Request rpc) {
    return rpc.part("params").part("_meta");
  }

  /** Whether it is neither of a revision with a handshake, nor OpenEnv's, which names none. */
  static boolean isStateless(Request rpc, @Nullable Request headers) {
    return rpc.raw("method").asText().equals("server/discover")
        || version(rpc, headers).filter(named -> !WITH_HANDSHAKE.contains(named)).isPresent();
  }

  static void requireKnown(Request rpc, @Nullable Request headers) {
    String version = version(rpc, headers).orElse(STATELESS);
    if (headers != null && meta(rpc).has(VERSION)) {
      requireHeader(headers, VERSION_HEADER, version);
    }
    if (!ALL.contains(version)) {
      throw new ApiError(
          Reason.UNSUPPORTED_VERSION,
          "Unsupported protocol version",
          Map.of("supported", ALL, "requested", version));
    }
  }

  /** What the stateless revision asks of every request. */
  static void requireEnvelope(Request rpc, @Nullable Request headers) {
    for (String field : List.of(VERSION, PREFIX + "clientCapabilities")) {
      if (!meta(rpc).has(field)) {
        throw meta(rpc).missing(field);
      }
    }
    if (headers != null) {
      requireHeader(headers, "Mcp-Method", rpc.text("method"));
      if (rpc.text("method").equals("tools/call")) {
        requireHeader(headers, "Mcp-Name", rpc.part("params").text("name"));
      }
    }
  }

  private static void requireHeader(Request headers, String name, String value) {
    String sent = headers.optionalText(name).orElse("");
    String encoded = "=?base64?" + BaseEncoding.base64().encode(value.getBytes(UTF_8)) + "?=";
    if (!sent.equals(value) && !(name.equals("Mcp-Name") && sent.equals(encoded))) {
      throw new ApiError(
          Reason.HEADER_MISMATCH,
          "the header " + name + " must be '" + value + "', as in the body");
    }
  }
}
