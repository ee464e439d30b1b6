package dev.queryarena.schema;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function or operator of the user's own that changes nothing, and that queries may call.
 *
 * @param name as the engine stores it; an operator's symbol
 * @param parameterNames one for each parameter, empty where it has none
 * @param strict a NULL argument gives NULL, whatever the body would make of it
 * @param body the expression that it returns, if that is known. It calls none of the user's
 *     functions, and the binder puts it in the place of each call.
 */
public record FunctionDef(
    String name,
    List<String> parameterNames,
    List<Type> parameters,
    Type result,
    boolean strict,
    @Nullable String body) {
  public FunctionDef {
    parameterNames = List.copyOf(parameterNames);
    parameters = List.copyOf(parameters);
  }
}
