package dev.queryarena.agents.llm;

import static java.util.Objects.requireNonNullElse;

import com.google.common.math.IntMath;
import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.agent.tool.ToolSpecification;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ChatMessage;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.langchain4j.exception.ContentFilteredException;
import dev.langchain4j.model.anthropic.AnthropicChatModel;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.chat.request.ChatRequest;
import dev.langchain4j.model.chat.request.ToolChoice;
import dev.langchain4j.model.chat.request.json.JsonObjectSchema;
import dev.langchain4j.model.chat.response.ChatResponse;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.langchain4j.model.output.FinishReason;
import dev.langchain4j.model.output.TokenUsage;
import dev.queryarena.HarnessFault;
import dev.queryarena.InputException;
import dev.queryarena.env.rewrite.RewriteTool;
import java.util.Arrays;
import java.util.List;

/** A provider's model, reached through LangChain4j. */
public final class ModelClient implements LanguageModel {
  static final String ANTHROPIC_VERSION = "2023-06-01";

  /** Anthropic requires a limit, which also covers what a model thinks of its own accord. */
  private static final int ANTHROPIC_REPLY_TOKENS = 16_000;

  private static final List<ToolSpecification> TOOLS =
      Arrays.stream(RewriteTool.values()).map(ModelClient::specify).toList();

  private final ModelSettings settings;
  private final ProviderTransport transport;

  /**
   * Newer models refuse a thinking budget, thinking that is turned off, or {@code max_tokens}, and
   * older ones refuse or ignore what replaces them. A name does not tell which a model is, but the
   * refusal does.
   */
  private volatile boolean newForm;

  ModelClient(ModelSettings settings, ProviderTransport transport) {
    this.settings = settings;
    this.transport = transport;
    newForm =
        switch (settings.provider()) {
          case GROQ, OPENROUTER -> true;
          case OPENAI -> settings.baseUrl.equals(Provider.OPENAI.defaultBaseUrl);
          case ANTHROPIC -> false;
        };
  }

  /**
   * Sends nothing until the first reply is asked for, if the settings name a model.
   *
   * @throws InputException with the provider's models, if they name none
   */
  public static LanguageModel connect(ModelSettings settings) {
    if (!settings.namesModel()) {
      throw new InputException(ModelList.askForOne(settings));
    }
    return new ModelClient(settings, new ProviderTransport(settings, pause -> {}));
  }

  private static ToolSpecification specify(RewriteTool tool) {
    return ToolSpecification.builder()
        .name(tool.toString())
        .description(tool.description())
        .parameters(
            JsonObjectSchema.builder()
                .addStringProperty(RewriteTool.ARGUMENT, RewriteTool.ARGUMENT_DESCRIPTION)
                .required(RewriteTool.ARGUMENT)
                .build())
        .build();
  }

  private ChatModel anthropic(boolean adaptive) {
    var builder =
        AnthropicChatModel.builder()
            .httpClientBuilder(transport.asBuilder())
            .maxRetries(0)
            .baseUrl(settings.baseUrl)
            .version(ANTHROPIC_VERSION)
            .returnThinking(true)
            .apiKey(requireNonNullElse(settings.apiKey, "none"))
            .modelName(settings.model())
            .temperature(settings.temperature)
            // The limit covers the thinking too, and must exceed its budget.
            .maxTokens(
                IntMath.saturatedAdd(
                    requireNonNullElse(settings.maxTokens, ANTHROPIC_REPLY_TOKENS),
                    settings.thinkingBudget));
    if (settings.thinkingOff && !adaptive) {
      builder.thinkingType("disabled");
    } else if (settings.thinks() && adaptive) {
      builder.thinkingType("adaptive");
    } else if (settings.thinks()) {
      builder.thinkingType("enabled").thinkingBudgetTokens(settings.thinkingBudget);
    }
    return builder.build();
  }

  private ChatModel openAi(boolean completionTokens) {
    return OpenAiChatModel.builder()
        .httpClientBuilder(transport.asBuilder())
        .maxRetries(0)
        .baseUrl(settings.baseUrl)
        .apiKey(settings.apiKey)
        .modelName(settings.model())
        .temperature(settings.temperature)
        .maxCompletionTokens(completionTokens ? settings.maxTokens : null)
        .maxTokens(completionTokens ? null : settings.maxTokens)
        .build();
  }

  private ChatResponse chat(ChatRequest request, boolean inNewForm) {
    boolean anthropic = settings.provider() == Provider.ANTHROPIC;
    try {
      return (anthropic ? anthropic(inNewForm) : openAi(inNewForm)).chat(request);
    } catch (RequestRejected rejected) {
      String reason = String.valueOf(rejected.getMessage());
      boolean asksForNewForm =
          anthropic
              ? (settings.thinks() || settings.thinkingOff) && reason.contains("thinking.type")
              : settings.maxTokens != null && reason.contains("max_completion_tokens");
      if (inNewForm || !asksForNewForm) {
        throw rejected;
      }
      ChatResponse response = chat(request, true);
      newForm = true;
      return response;
    }
  }

  @Override
  public Reply reply(List<Message> conversation) {
    return reply(conversation, Tools.NONE);
  }

  @Override
  public Reply reply(List<Message> conversation, Tools tools) {
    ChatRequest request =
        ChatRequest.builder()
            .messages(conversation.stream().map(ModelClient::translate).toList())
            .toolSpecifications(tools == Tools.NONE ? List.of() : TOOLS)
            .toolChoice(tools == Tools.SPENT ? ToolChoice.NONE : null)
            .build();
    try {
      return toReply(chat(request, newForm));
    } catch (InputException | HarnessFault explained) {
      throw explained;
    } catch (ContentFilteredException declined) {
      // Declining is the model's answer, and is scored as one.
      return Reply.of(requireNonNullElse(declined.getMessage(), ""));
    } catch (RuntimeException unreadable) {
      // The cause may quote the response, and so a key that the server echoed.
      throw new HarnessFault(
          settings + " sent something other than a chat reply; check the base URL and provider");
    }
  }

  private static ChatMessage translate(Message message) {
    // Providers refuse an empty turn, which a model that only thought can leave behind.
    String content = message.content().isBlank() ? "(nothing)" : message.content();
    return switch (message.role()) {
      case SYSTEM -> SystemMessage.from(content);
      case USER -> UserMessage.from(content);
      case ASSISTANT -> message.original() instanceof AiMessage own ? own : AiMessage.from(content);
      case TOOL -> ToolExecutionResultMessage.from(message.toolCallId(), null, content);
    };
  }

  private static Message.ToolUse toToolUse(ToolExecutionRequest call) {
    return new Message.ToolUse(
        requireNonNullElse(call.id(), ""),
        requireNonNullElse(call.name(), ""),
        requireNonNullElse(call.arguments(), ""));
  }

  private static Reply toReply(ChatResponse response) {
    TokenUsage usage = requireNonNullElse(response.tokenUsage(), new TokenUsage());
    AiMessage said = response.aiMessage();
    List<Message.ToolUse> calls =
        said.toolExecutionRequests().stream().map(ModelClient::toToolUse).toList();
    return new Reply(
        new Message(
            Message.Role.ASSISTANT,
            requireNonNullElse(said.text(), ""),
            calls,
            null,
            calls.isEmpty() ? null : said),
        requireNonNullElse(usage.inputTokenCount(), 0),
        requireNonNullElse(usage.outputTokenCount(), 0),
        response.finishReason() == FinishReason.LENGTH);
  }
}
