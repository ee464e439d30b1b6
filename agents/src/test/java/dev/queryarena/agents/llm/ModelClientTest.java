package dev.queryarena.agents.llm;

import static dev.queryarena.testing.MockProvider.anthropicError;
import static dev.queryarena.testing.MockProvider.completion;
import static dev.queryarena.testing.MockProvider.openAiError;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Throwables;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.testing.MockProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelClientTest {
  private static final String KEY = "made-up-key-0123456789";
  private static final String ANTHROPIC_MESSAGE =
      """
      {"id":"msg_1","type":"message","role":"assistant","model":"mock",
       "content":[{"type":"thinking","thinking":"a draft","signature":"c2ln"},
                  {"type":"text","text":"SELECT 1"}],
       "stop_reason":"end_turn","stop_sequence":null,
       "usage":{"input_tokens":20,"output_tokens":30}}""";

  private static final List<Message> QUESTION =
      List.of(Message.system("Be brief."), Message.user("Größe?"));

  private final MockProvider server = new MockProvider();
  private final List<Duration> pauses = new ArrayList<>();

  ModelClientTest() throws IOException {}

  @AfterEach
  void stop() {
    server.close();
  }

  private ModelSettings.Builder at(Provider provider) {
    return ModelSettings.builder()
        .provider(provider)
        .baseUrl(server.url() + "/v1")
        .model("mock")
        .apiKey(KEY);
  }

  private Reply ask(ModelSettings.Builder choices) {
    return client(choices, Map.of()).reply(QUESTION);
  }

  private LanguageModel client(ModelSettings.Builder choices, Map<String, String> variables) {
    ModelSettings settings = choices.resolve(ProviderVariables.of(variables)).orElseThrow();
    return new ModelClient(settings, new ProviderTransport(settings, pauses::add));
  }

  private List<String> sent(String field) {
    return server.requests.stream().map(request -> request.body().path(field).toString()).toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"OPENAI", "GROQ", "OPENROUTER"})
  void speaksChatCompletions(Provider provider) {
    server.then(200, completion("SELECT 'é'", "length"));

    Reply reply = ask(at(provider).temperature(0.5).maxTokens(99).thinkingBudget(2000));

    assertThat(reply).isEqualTo(new Reply("SELECT 'é'", 11, 7, true));
    MockProvider.Request request = server.requests.get(0);
    assertThat(request.path()).isEqualTo("/v1/chat/completions");
    assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer " + KEY);
    assertThat(request.body().at("/messages/0/role").asText()).isEqualTo("system");
    assertThat(request.body().at("/messages/1/content").asText()).isEqualTo("Größe?");
    // Ollama, behind OpenAI's provider, passes over the newer name in silence.
    String limit = provider == Provider.OPENAI ? "max_tokens" : "max_completion_tokens";
    assertThat(request.body().fieldNames())
        .toIterable()
        .containsExactlyInAnyOrder("model", "messages", "temperature", "stream", limit);
    assertThat(request.body().get(limit).asInt()).isEqualTo(99);
    assertThat(request.body().get("temperature").asDouble()).isEqualTo(0.5);
    assertThat(request.body().has("thinking")).isFalse();
  }

  @Test
  void givesAnthropicRoomToAnswerAfterThinking() {
    server.then(200, ANTHROPIC_MESSAGE);

    Reply reply =
        ask(at(Provider.ANTHROPIC).baseUrl(server.url()).thinkingBudget(4000).maxTokens(500));

    assertThat(reply).isEqualTo(new Reply("SELECT 1", 20, 30, false));
    MockProvider.Request request = server.requests.get(0);
    assertThat(request.path()).isEqualTo("/v1/messages");
    assertThat(request.headers().getFirst("x-api-key")).isEqualTo(KEY);
    assertThat(request.headers().getFirst("anthropic-version")).isEqualTo("2023-06-01");
    assertThat(request.body().at("/thinking/type").asText()).isEqualTo("enabled");
    assertThat(request.body().at("/thinking/budget_tokens").asInt()).isEqualTo(4000);
    assertThat(request.body().get("max_tokens").asInt()).isEqualTo(4500);
    assertThat(request.body().has("temperature")).isFalse();
  }

  @Test
  void anthropicGetsItsSignedThoughtBackWithAToolsResult() {
    String call =
        "{\"type\":\"tool_use\",\"id\":\"t1\",\"name\":\"check\",\"input\":{\"query\":\"q\"}}";
    server
        .then(200, ANTHROPIC_MESSAGE.replace("{\"type\":\"text\",\"text\":\"SELECT 1\"}", call))
        .then(200, ANTHROPIC_MESSAGE);
    LanguageModel model = client(at(Provider.ANTHROPIC).thinkingBudget(4000), Map.of());

    Message turn = model.reply(QUESTION, LanguageModel.Tools.OFFERED).message();
    Message result = Message.tool(turn.toolCalls().get(0), "Fine.");
    model.reply(List.of(QUESTION.get(1), turn, result), LanguageModel.Tools.SPENT);

    assertThat(turn.toolCalls().get(0).function().arguments())
        .isEqualToIgnoringWhitespace("{\"query\":\"q\"}");
    assertThat(sent("tools")).allMatch(tools -> tools.contains("run_on_sample"));
    assertThat(sent("tool_choice")).containsExactly("", "{\"type\":\"none\"}");
    assertThat(sent("messages").get(1))
        .containsSubsequence(
            "\"signature\":\"c2ln\"", "\"tool_use\"", "\"tool_use_id\":\"t1\"", "Fine.");
  }

  @Test
  void leavesThinkingToTheModelUnlessTold() {
    server.then(200, ANTHROPIC_MESSAGE).then(200, ANTHROPIC_MESSAGE);

    ask(at(Provider.ANTHROPIC));
    ask(at(Provider.ANTHROPIC).thinkingBudget(2000).thinkingOff(true));

    assertThat(sent("thinking")).containsExactly("", "{\"type\":\"disabled\"}");
    assertThat(sent("max_tokens")).containsExactly("16000", "16000");
  }

  @Test
  void aModelThatRefusesABudgetThinksAdaptivelyFromThenOn() {
    String refusal =
        "\"thinking.type.enabled\" is not supported for this model. Use \"thinking.type.adaptive\"";
    server.then(400, anthropicError("invalid_request_error", refusal));
    server.then(200, ANTHROPIC_MESSAGE).then(200, ANTHROPIC_MESSAGE);
    LanguageModel model = client(at(Provider.ANTHROPIC).thinkingBudget(4000), Map.of());

    assertThat(model.reply(QUESTION)).isEqualTo(model.reply(QUESTION));
    assertThat(sent("thinking").subList(1, 3)).containsOnly("{\"type\":\"adaptive\"}");
  }

  @Test
  void aModelThatAlwaysThinksStillAnswers() {
    String refusal = "\"thinking.type.disabled\" is not supported for this model.";
    server.then(400, anthropicError("invalid_request_error", refusal)).then(200, ANTHROPIC_MESSAGE);

    assertThat(ask(at(Provider.ANTHROPIC).thinkingOff(true)).text()).isNotEmpty();
    assertThat(sent("thinking")).containsExactly("{\"type\":\"disabled\"}", "");
  }

  @Test
  void aServerThatRefusesMaxTokensGetsTheNewerNameFromThenOn() {
    server.then(400, openAiError("unsupported_parameter", "Use 'max_completion_tokens' instead."));
    server.then(200, completion("ok", "stop")).then(200, completion("ok", "stop"));
    LanguageModel model = client(at(Provider.OPENAI).maxTokens(99), Map.of());

    assertThat(model.reply(QUESTION)).isEqualTo(model.reply(QUESTION));
    assertThat(sent("max_tokens")).containsExactly("99", "", "");
    assertThat(sent("max_completion_tokens")).containsExactly("", "99", "99");
  }

  @ParameterizedTest
  @EnumSource
  void withNoModelItListsTheProvidersOwn(Provider provider) {
    server.then(200, "{\"data\":[{\"id\":\"a\"},{\"id\":\"b\",\"active\":false},{\"id\":\"c\"}]}");
    server.then(401, openAiError("invalid_api_key", "Incorrect API key provided: " + KEY));
    ModelSettings settings =
        at(provider).model(null).resolve(ProviderVariables.of(Map.of())).orElseThrow();

    assertThatThrownBy(() -> ModelClient.connect(settings))
        .isExactlyInstanceOf(InputException.class)
        .hasMessageStartingWith("name a model with --model or " + provider.name() + "_MODEL")
        .hasMessageEndingWith("has:\n  a\n  c");
    assertThat(ModelList.askForOne(settings)).contains("--model", "401").doesNotContain(KEY);
    MockProvider.Request request = server.requests.get(0);
    assertThat(request.path()).isEqualTo("/v1/models");
    assertThat(
            request
                .headers()
                .getFirst(provider == Provider.ANTHROPIC ? "x-api-key" : "Authorization"))
        .endsWith(KEY);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'choices':[{'message':{'content':'SELECT'},'error':{'code':502,'message':'gone'}}]}",
        "{'choices':[{'message':{'content':''},'error':{'code':'server_error'}}]}",
        "{'choices':[{'message':{'content':'SELECT'},'finish_reason':'error'}]}",
        "{'choices':[{'message':{'content':'SELECT'},'finish_reason':'abort'}]}",
        "{'choices':[{'message':{'content':''},'finish_reason':null}],'usage':{'completion_tokens':0}}",
        "{'error':'out of memory','choices':[{'message':{'content':''}}]}",
        "{'type':'error','error':{'type':'overloaded_error','message':'Overloaded'}}",
        "{'choices':[]}",
        "{'choices':[{}]}",
        "{}",
        ""
      })
  void aFailureInsideA200IsNoReply(String body) {
    for (Provider provider : Provider.values()) {
      server.then(200, body.replace('\'', '"'));

      assertThatThrownBy(() -> ask(at(provider).maxRetries(0))).isInstanceOf(HarnessFault.class);
    }
  }

  @Test
  void anErrorFieldThatIsNullIsNoFailure() {
    server.then(
        200, "{\"error\":null,\"choices\":[{\"error\":null,\"message\":{\"content\":\"ok\"}}]}");

    assertThat(ask(at(Provider.OPENROUTER)).text()).isEqualTo("ok");
  }

  /**
   * Answers one request with these words, and returns the request's head when the client leaves.
   */
  private static CompletableFuture<List<String>> answerOnce(ServerSocket listener, String words) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (Socket peer = listener.accept()) {
            var in = new BufferedReader(new InputStreamReader(peer.getInputStream(), UTF_8));
            List<String> head = in.lines().takeWhile(line -> !line.isEmpty()).toList();
            peer.getOutputStream().write(words.getBytes(UTF_8));
            in.transferTo(Writer.nullWriter());
            return head;
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  @Test
  void opensATunnelThroughTheProxyWithItsPassword() throws IOException {
    try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var head = answerOnce(proxy, "HTTP/1.1 407 No\r\nContent-Length: 0\r\n\r\n");
      String target = server.url().replace("http://", "");
      LanguageModel model =
          client(
              at(Provider.OPENAI).baseUrl("https://" + target).maxRetries(0),
              Map.of("HTTPS_PROXY", "http://me:p%40ss@127.0.0.1:" + proxy.getLocalPort()));

      assertThatThrownBy(() -> model.reply(QUESTION)).hasMessageContaining("password of the proxy");
      assertThat(head.join())
          .contains("CONNECT " + target + " HTTP/1.1", "Proxy-Authorization: Basic bWU6cEBzcw==")
          .noneMatch(line -> line.contains(KEY));
    }
  }

  @Test
  void aBodyThatNeverEndsRunsOutOfTime() throws IOException {
    try (ServerSocket stalled = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      var unused = answerOnce(stalled, "HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n ");
      ModelSettings.Builder choices =
          at(Provider.OPENROUTER).baseUrl("http://127.0.0.1:" + stalled.getLocalPort());

      assertThatThrownBy(() -> ask(choices.timeout(Duration.ofMillis(500)).maxRetries(0)))
          .isInstanceOf(HarnessFault.class)
          .hasMessageEndingWith("timed out");
    }
  }

  @Test
  void localServerNeedsNoKeyAndMayCountNoTokens() {
    server.then(200, "{\"choices\":[{\"message\":{\"role\":\"assistant\",\"content\":null}}]}");

    assertThat(ask(at(Provider.OPENAI).apiKey(null))).isEqualTo(Reply.of(""));
    assertThat(server.requests.get(0).headers().containsKey("Authorization")).isFalse();
  }

  @Test
  void refusalIsAReply() {
    server.then(200, "{\"choices\":[{\"message\":{\"role\":\"assistant\",\"refusal\":\"No.\"}}]}");

    assertThat(ask(at(Provider.OPENAI)).text()).isEqualTo("No.");
  }

  @Test
  void waitsAsLongAsTheServerAsks() {
    String limited = anthropicError("rate_limit_error", "slow down");
    server
        .then(429, limited, Map.of("Retry-After", "1"))
        .then(429, limited, Map.of("Retry-After", "9", "retry-after-ms", "40"))
        .then(529, anthropicError("overloaded_error", "Overloaded"), Map.of("Retry-After", "0"))
        .then(200, ANTHROPIC_MESSAGE);

    assertThat(ask(at(Provider.ANTHROPIC)).text()).isEqualTo("SELECT 1");
    assertThat(pauses).extracting(Duration::toMillis).containsExactly(1000L, 40L, 1L);
  }

  @Test
  void backsOffAfterALostConnectionOrAnErrorInsideA200() {
    server
        .thenHangUp()
        .then(200, "{\"error\":{\"code\":502,\"message\":\"Provider returned error\"}}")
        .then(200, completion("ok", "stop"));

    assertThat(ask(at(Provider.OPENROUTER)).text()).isEqualTo("ok");
    assertThat(pauses.get(0).toMillis()).isBetween(250L, 500L);
    assertThat(pauses.get(1).toMillis()).isBetween(500L, 1000L);
  }

  @Test
  void stopsRatherThanWaitUntilTomorrow() {
    String tomorrow =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC).plusDays(1));
    server.then(429, openAiError("rate_limit_exceeded", "daily"), Map.of("Retry-After", tomorrow));

    assertThatThrownBy(() -> ask(at(Provider.GROQ)))
        .isInstanceOf(HarnessFault.class)
        .hasMessageContaining("asks to wait 86");
    assertThat(server.requests).hasSize(1);
  }

  @Test
  void givesUpAfterItsRetries() {
    Map<String, String> soon = Map.of("Retry-After", "0");
    server.then(503, "<html>busy</html>", soon).then(503, "<html>still busy</html>", soon);

    assertThatThrownBy(() -> ask(at(Provider.OPENAI).maxRetries(1)))
        .isInstanceOf(HarnessFault.class)
        .hasMessageContaining("503: <html>still busy");
    assertThat(server.requests).hasSize(2);
  }

  @Test
  void lostConnectionIsAFault() {
    server.thenHangUp();

    assertThatThrownBy(() -> ask(at(Provider.OPENAI).maxRetries(0)))
        .isInstanceOf(HarnessFault.class)
        .hasMessageStartingWith("no answer from mock at " + server.url());
  }

  @Test
  void neverRetriesWhatWaitingCannotMend() {
    server
        .then(429, openAiError("insufficient_quota", "You exceeded your current quota"))
        .then(404, "{\"error\":\"model 'mock' not found\"}")
        .then(400, openAiError("context_length_exceeded", "too long"));

    assertThatThrownBy(() -> ask(at(Provider.OPENAI)))
        .isExactlyInstanceOf(InputException.class)
        .hasMessageContaining("credit");
    assertThatThrownBy(() -> ask(at(Provider.OPENAI)))
        .isExactlyInstanceOf(InputException.class)
        .hasMessageContaining("model 'mock' not found");
    assertThatThrownBy(() -> ask(at(Provider.OPENAI))).isInstanceOf(RequestRejected.class);
    assertThat(pauses).isEmpty();
  }

  @Test
  void keyStaysOutOfErrorsAndRepliesThatEchoIt() {
    server
        .then(401, openAiError("invalid_api_key", "Incorrect API key provided: " + KEY))
        .then(200, "<html>" + KEY)
        .then(200, completion("your key is " + KEY, "stop"));

    assertThatThrownBy(() -> ask(at(Provider.OPENAI)))
        .hasMessageContaining("OPENAI_API_KEY")
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain(KEY));
    assertThatThrownBy(() -> ask(at(Provider.OPENAI)))
        .isInstanceOf(HarnessFault.class)
        .satisfies(e -> assertThat(Throwables.getStackTraceAsString(e)).doesNotContain(KEY));
    assertThat(ask(at(Provider.OPENAI)).text()).isEqualTo("your key is [key]");
  }
}
