package dev.queryarena.agents.llm;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Settings are only resolved here. No client is made, so nothing is contacted. */
class ModelSettingsTest {
  private static final ProviderVariables NONE = ProviderVariables.of(Map.of());

  @TempDir Path folder;

  @Test
  void firstKeyPicksTheProvider() {
    var variables =
        ProviderVariables.of(
            Map.of("ANTHROPIC_API_KEY", " ", "GROQ_API_KEY", "secret", "OPENAI_API_KEY", "other"));

    ModelSettings settings = ModelSettings.builder().resolve(variables).orElseThrow();

    assertThat(settings.provider()).isEqualTo(Provider.GROQ);
    assertThat(settings.toString()).contains("groq").doesNotContain("secret");
    assertThat(settings.namesModel()).isFalse();
    assertThat(ModelSettings.builder().resolve(NONE)).isEmpty();
  }

  @Test
  void compatibleServerGetsNoOtherProvidersKeyOrModelName() {
    var variables = ProviderVariables.of(Map.of("ANTHROPIC_API_KEY", "secret"));
    ModelSettings.Builder local = ModelSettings.builder().baseUrl("http://127.0.0.1:8000/v1/");

    assertThat(local.resolve(variables).orElseThrow().namesModel()).isFalse();
    assertThat(local.model("mine").resolve(variables).orElseThrow().apiKey).isNull();
  }

  @Test
  void namesWhatIsWrongWithoutShowingIt() {
    assertThatThrownBy(() -> ModelSettings.builder().provider(Provider.GROQ).resolve(NONE))
        .hasMessageContaining("set GROQ_API_KEY");
    assertThatThrownBy(() -> ModelSettings.builder().thinkingBudget(1023))
        .hasMessageContaining("at least 1024");
    assertThatThrownBy(
            () -> ModelSettings.builder().baseUrl("http://me:secret@127.0.0.1").resolve(NONE))
        .hasMessageNotContaining("secret");
    assertThatThrownBy(() -> ModelSettings.builder().baseUrl("http://localhost:/v1").resolve(NONE))
        .hasMessageStartingWith("the base URL must look like");
    assertThatThrownBy(
            () ->
                ModelSettings.builder()
                    .resolve(ProviderVariables.of(Map.of("GROQ_API_KEY", "sec\nret"))))
        .hasMessage("GROQ_API_KEY holds a blank or a character that no key has");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "K=a#b=",
        "export K=a#b=",
        "  K = \"a#b=\"  # mine",
        "K='a#b='\r\n",
        "\uFEFF# keys\n\nK=a#b= # mine\n"
      })
  void readsDotEnvAsPeopleWriteIt(String text) throws IOException {
    Path file = Files.writeString(folder.resolve(".env"), text);

    assertThat(ProviderVariables.read(Map.of(), file).get("K")).contains("a#b=");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          https://api.example.test  |                                        | HTTPS_PROXY
          https://api.example.test  | https_proxy=p:1                        | https_proxy
          http://api.example.test   |                                        |
          http://api.example.test   | HTTP_PROXY=p:1                         | HTTP_PROXY
          http://api.example.test   | ALL_PROXY=p:1                          | ALL_PROXY
          http://localhost:11434    | HTTP_PROXY=p:1                         |
          http://[::1]:11434        | HTTP_PROXY=p:1                         |
          https://api.example.test  | NO_PROXY=*                             |
          https://api.example.test  | NO_PROXY=a:b, Example.test             |
          https://api.example.test  | no_proxy=.example.test                 |
          https://api.example.test  | NO_PROXY=*.example.test:443            |
          https://api.example.test  | NO_PROXY=example.test:8443,ample.test  | HTTPS_PROXY
          https://192.0.2.7         | NO_PROXY=192.0.2.0/29                  |
          https://192.0.2.8         | NO_PROXY=192.0.2.0/29,::/0             | HTTPS_PROXY
          https://[::1]:8443        | NO_PROXY=::1                           |
          """)
  void choosesTheProxy(String url, String line, String variable) throws IOException {
    Path file = Files.writeString(folder.resolve(".env"), line == null ? "" : line);
    var variables = ProviderVariables.load(Map.of("HTTPS_PROXY", "http://p:2"), file);

    ProviderProxy proxy =
        ModelSettings.builder().baseUrl(url).resolve(variables).orElseThrow().proxy;

    assertThat(proxy == null ? null : proxy.variable).isEqualTo(variable);
  }

  @Test
  void aFileOfKeysKeepsTheMachinesProxyAndNothingElse() throws IOException {
    Path file = Files.writeString(folder.resolve("keys"), "GROQ_API_KEY=secret");
    var variables =
        ProviderVariables.read(
            Map.of("HTTPS_PROXY", "socks5://me:hush@p:1", "ANTHROPIC_API_KEY", "other"), file);

    assertThat(variables.get("ANTHROPIC_API_KEY")).isEmpty();
    assertThatThrownBy(() -> ModelSettings.builder().resolve(variables))
        .hasMessageStartingWith("HTTPS_PROXY must look like")
        .hasMessageNotContaining("hush");
  }

  @Test
  void environmentWinsOverTheSharedFile() throws IOException {
    Path file =
        Files.writeString(folder.resolve(".env"), "A=file\nB=file\nsecret words\nC= # unset");

    var variables = ProviderVariables.load(Map.of("A", "environment", "B", ""), file);

    assertThat(variables.get("A")).contains("environment");
    assertThat(variables.get("B")).contains("file");
    assertThat(variables.get("C")).isEmpty();
    assertThatThrownBy(() -> ProviderVariables.read(Map.of(), file))
        .hasMessage(file + ":3: expected NAME=value");
  }
}
